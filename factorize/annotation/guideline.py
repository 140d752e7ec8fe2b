"""What the labels mean, for the people who read a report or fill in a sheet."""

from collections.abc import Iterable

from factorize.labels import BOUNDED, UNBOUNDED

# Each text completes "LABEL: ...".
_ASPECTS = {
    BOUNDED: (
        "the sentence presents the event as having reached its end "
        "(she signed the treaty; he read the report in an hour)."
    ),
    UNBOUNDED: (
        "the sentence presents a state, a habit or an activity with no end point of its own "
        "(the hall was cold; he read reports all day)."
    ),
    "TELIC": (
        "an event with an end point of its own, whether or not it was reached "
        "(she wrote a letter; the train arrived)."
    ),
    "ATELIC": "an activity that could stop at any moment (she wrote letters; they talked).",
    "STATIVE": "a state, in which nothing happens (he knew the way; the box held ten files).",
    "NARRATIVE": "the event moves a story on: it follows the event before it.",
    "NON-NARRATIVE": "the event does not move a story on: it is background or comment.",
}
_TENSES = {
    "fr": {
        "PC": "the French verb should be in the passé composé (elle a signé).",
        "PS": "the French verb should be in the passé simple (elle signa).",
        "IMP": "the French verb should be in the imparfait (elle signait).",
        "PRES": "the French verb should be in the présent (elle signe).",
        "PQP": "the French verb should be in the plus-que-parfait (elle avait signé).",
    },
}


def explain_labels(labels: Iterable[str], language: str = "fr") -> dict[str, str]:
    """Give each label's meaning, in the order given. `language` is that of the translations.

    A joined label such as NARRATIVE+BOUNDED is explained by its parts. A user's own is left out.
    """
    known = _ASPECTS | _TENSES.get(language[:2].lower(), {})
    parts = (part for label in labels for part in label.split("+"))
    return {part: known[part] for part in parts if part in known}
