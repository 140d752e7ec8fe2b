"""Reproductions of Loáiciga & Grisot (2016) and Friedrich & Gateva (2017)."""
