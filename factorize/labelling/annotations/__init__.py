"""Verbs that people or models have labelled, and the guideline that they follow."""
