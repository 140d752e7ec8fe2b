"""Checks on `factorize compare`."""
