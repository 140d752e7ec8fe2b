"""Labelled verbs to learn from: tables, stand-off corpora, and labels read off a translation."""
