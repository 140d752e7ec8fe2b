"""Normalising, tokenising and truecasing text, and telling when it is not what it should be."""
