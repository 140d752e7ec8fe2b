"""Training a classifier, and measuring classifiers and annotators."""
