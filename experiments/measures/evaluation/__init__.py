"""Checks on `factorize compare`, and the recipe of its English-French dictionary."""
