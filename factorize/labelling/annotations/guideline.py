"""What the labels mean and how to choose one, for those who read a report or fill in a sheet."""

from collections.abc import Collection, Iterable

from factorize.formats.languages import base_language
from factorize.labels import BOUNDED, UNBOUNDED

SIMPLE_PAST = (
    "A Simple Past verb is marked with its did, was or were and its particle: she [wrote]; they "
    "[did] not [agree]; it [was] finally [adopted]; we [cut] it [off]. Negation, adverbs and "
    "subjects stay unmarked. In “came and went”, each verb stands alone.\n"
    "These are not Simple Past: had left; was leaving; could; the measures adopted by the Council."
)
# The tests are those of Loáiciga & Grisot (2016), section 3.1.
BOUNDEDNESS_TESTS = (
    "Judge the verb with its subject, objects and adverbials. The majority of three tests "
    "decides.\n"
    "1. Does it go with “in an hour”, or happen at an instant? BOUNDED. Does it go with “for an "
    "hour”? UNBOUNDED.\n"
    "2. Does it have stages, or is it a change? BOUNDED. Is any part like the whole? UNBOUNDED.\n"
    "3. Stopped halfway, has it not happened? BOUNDED. Has it happened all the same? UNBOUNDED."
)
BOUNDEDNESS_CASES = (
    "Habits and general truths are UNBOUNDED, also in reported speech (she said that the law "
    "[protected] minors).\n"
    "One act of speech or decision is BOUNDED (said, urged, decided). A standing attitude is "
    "UNBOUNDED (supported the text).\n"
    "A passive is BOUNDED for an event (was adopted) and UNBOUNDED for a state (was based on).\n"
    "A negation or a question has the label of the situation itself: “did not reply” is BOUNDED, "
    "and “did not know” is UNBOUNDED.\n"
    "Began, stopped and completed are BOUNDED. Continued and kept are UNBOUNDED."
)

# Each meaning completes "LABEL: ...".
_BOUNDEDNESS = {
    BOUNDED: (
        "the sentence presents the event as having reached its end "
        "(she signed the treaty; he read the report in an hour)."
    ),
    UNBOUNDED: (
        "the sentence presents a state, a habit or an activity with no end point of its own "
        "(the hall was cold; he read reports all day)."
    ),
}
_TELICITY = {
    "ATELIC": "an activity that could stop at any moment (she wrote letters; they talked).",
    "TELIC": (
        "an event with an end point of its own, whether or not it was reached "
        "(she wrote a letter; the train arrived)."
    ),
}
_LEXICAL_ASPECT = _TELICITY | {
    "STATIVE": "a state, in which nothing happens (he knew the way; the box held ten files)."
}
_NARRATIVITY = {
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
    "es": {
        "PRET": "the Spanish verb should be in the pretérito indefinido (ella firmó).",
        "PERF": "the Spanish verb should be in the pretérito perfecto (ella ha firmado).",
        "IMP": "the Spanish verb should be in the imperfecto (ella firmaba).",
        "PRES": "the Spanish verb should be in the presente (ella firma).",
        "PLUS": "the Spanish verb should be in the pluscuamperfecto (ella había firmado).",
    },
}


def _label_sets(labels: Collection[str], language: str) -> list[dict[str, str]]:
    """List the sets of labels that may be meant, the smaller of two nested ones first."""
    # IMP and PRES are tenses of every language. Any other tense tells its language by itself.
    asked_first = [_TENSES.get(base_language(language), {}), *_TENSES.values()]
    tenses = max(asked_first, key=lambda known: len(known.keys() & labels))
    return [_BOUNDEDNESS, _TELICITY, _LEXICAL_ASPECT, _NARRATIVITY, tenses]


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
