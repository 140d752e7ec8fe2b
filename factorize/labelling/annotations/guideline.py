"""What the labels mean and how to choose one, for those who read a report or fill in a sheet."""

import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path

from factorize.formats.languages import base_language

GUIDELINE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _label_sets(labels: Collection[str], language: str) -> list[dict[str, str]]:
    """List the sets of labels that may be meant, the smaller of two nested ones first."""
    labelled, tensed = GUIDELINE["labels"], GUIDELINE["tenses"]
    # IMP and PRES are tenses of every language. Any other tense tells its language by itself.
    asked_first = [tensed.get(base_language(language), {}), *tensed.values()]
    tenses = max(asked_first, key=lambda known: len(known.keys() & labels))
    telicity, narrativity = labelled["telicity"], labelled["narrativity"]
    lexical_aspect = telicity | labelled["stativity"]
    return [labelled["boundedness"], telicity, lexical_aspect, narrativity, tenses]


def explain_labels(labels: Iterable[str], language: str = "fr") -> dict[str, str]:
    """Give each label's meaning, in the order given. `language` is that of the translations.

    A joined label such as NARRATIVE+BOUNDED is explained by its parts. A user's own is left out.
    """
    parts = [part for label in labels for part in label.split("+")]
    known = {label: text for each in _label_sets(parts, language) for label, text in each.items()}
    return {part: known[part] for part in parts if part in known}


def whole_label_set(found: Collection[str], language: str = "fr") -> list[str]:
    """Complete the labels found in a text with those of the same set that it happens to lack."""
    fitting = (each for each in _label_sets(found, language) if set(found) <= each.keys())
    return sorted(next(fitting, found))
