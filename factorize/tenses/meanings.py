"""What each label means, for those who read a report or fill in a sheet."""

from collections.abc import Collection, Iterable

from factorize.formats.languages import base_language
from factorize.labelling.annotations.guideline import GUIDELINE
from factorize.tenses import LANGUAGES, target_language


def _tense_meanings(code: str) -> dict[str, str]:
    language = target_language(code)
    return {
        tense.label: f"the {language.name} verb should be in the {tense.name} ({tense.example})."
        for tense in language.main_tenses
    }


def _label_sets(labels: Collection[str], language: str) -> list[dict[str, str]]:
    """List the sets of labels that may be meant, the smaller of two nested ones first."""
    # Several languages have IMP and PRES. Any other tense tells its language by itself.
    asked_first = sorted(LANGUAGES, key=lambda code: code != base_language(language))
    tenses = max(map(_tense_meanings, asked_first), key=lambda known: len(known.keys() & labels))
    labelled = GUIDELINE["labels"]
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
