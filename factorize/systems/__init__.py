"""Phrase-based translation systems: what to run, with Moses or with the embedded engine."""
