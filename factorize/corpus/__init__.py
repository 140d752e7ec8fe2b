"""Corpus files and their tokens."""
