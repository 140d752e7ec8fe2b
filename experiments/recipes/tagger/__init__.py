"""The recipe of the builtin tagger."""
