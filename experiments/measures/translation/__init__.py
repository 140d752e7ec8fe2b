"""Loáiciga & Grisot's translation experiment, with Moses on Europarl."""
