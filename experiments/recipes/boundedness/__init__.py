"""The recipe of the shipped classifier, and its measurements."""
