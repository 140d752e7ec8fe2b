"""Factored text: its writers and its checker."""
