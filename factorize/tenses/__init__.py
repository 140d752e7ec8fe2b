"""What a translation tells about a verb. This module has the table of target languages.

docs/tense.md says how to add one.
"""

import pkgutil
from collections.abc import Iterable

from factorize.errors import FactorizeError
from factorize.formats.languages import base_language
from factorize.tenses.language import OTHER, TargetLanguage, TargetVerb

__all__ = [
    "LANGUAGES",
    "OTHER",
    "TargetLanguage",
    "TargetVerb",
    "has_tenses",
    "language_codes",
    "language_names",
    "target_language",
]

# The record of French is `FRENCH` in french.py. It is imported only when it is asked for.
LANGUAGES = {
    "fr": "French",
    "es": "Spanish",
    "ru": "Russian",
}
# How far the tense predictor favours the rarer aspect: 0 chooses each verb's likeliest tense, and
# 1 lets both aspects weigh the same. docs/results/translation.md has the trials behind it.
DEFAULT_BALANCE = 0.25


def has_tenses(code: str) -> bool:
    return base_language(code) in LANGUAGES


def target_language(code: str) -> TargetLanguage:
    if not has_tenses(code):
        raise FactorizeError(
            f"factorize cannot read the tenses of the language {code!r}. "
            f"It reads {language_codes('and')}."
        )
    name = LANGUAGES[base_language(code)]
    language: TargetLanguage = pkgutil.resolve_name(f"{__name__}.{name.lower()}:{name.upper()}")
    return language


def language_codes(conjunction: str = "or") -> str:
    """The languages for a message or a help text, as in `fr, es or ru`."""
    return _listed(LANGUAGES, conjunction)


def language_names(conjunction: str = "or") -> str:
    """The languages for a message or a help text, as in `French, Spanish or Russian`."""
    return _listed(LANGUAGES.values(), conjunction)


def _listed(words: Iterable[str], conjunction: str) -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}"
