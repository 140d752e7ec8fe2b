"""Aspect labels: features, the MaxEnt model, annotated data and cross-validation."""
