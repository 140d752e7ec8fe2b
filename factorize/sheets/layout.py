"""The columns and questions of both kinds of evaluation sheet."""

from collections.abc import Mapping
from dataclasses import dataclass

from factorize.evaluation.marking import readable

# Far beyond a sentence, and within the 32,767 UTF-16 units of an Excel cell.
MAX_CELL_CHARACTERS = 10_000

ITEM = "Item"
SOURCE = "Source"
VERB = "Verb"
LABEL = "Label"
REFERENCE = "Reference"
# The heading of each translation's column, by its letter: up to five systems and the reference.
TRANSLATION = {letter: f"Translation {letter}" for letter in "ABCDEF"}
TRANSLATION_A, TRANSLATION_B = TRANSLATION["A"], TRANSLATION["B"]
EARLIER_ANSWERS = "The evaluators' answers"  # on the adjudicator's sheet
COMMENT = "Comment"
# On every row, since nothing else outlives sorting and saving as CSV.
SHEET_CODE = "Sheet code"

YES, NO = "yes", "no"
A, B, SAME = "A", "B", "same"
IMPROVED, UNCHANGED, WORSENED = "improved", "unchanged", "worsened"


@dataclass(frozen=True, eq=False)
class Question:
    name: str  # in JSON
    title: str
    answers: Mapping[str, tuple[str, ...]]  # each with the other ways in which people write it
    prompt: str  # Excel shows up to 255 characters
    lists_answers: bool = True  # in its heading

    @property
    def heading(self) -> str:
        return f"{self.title} ({' / '.join(self.answers)})" if self.lists_answers else self.title


_YES_OR_NO = {
    YES: ("y", "true", "1", "correct", "right", "oui", "vrai"),
    NO: ("n", "false", "0", "incorrect", "wrong", "non", "faux"),
}
IDENTIFIED = Question(
    "identified",
    "Whole verb identified?",
    _YES_OR_NO,
    "Are the marked words exactly one Simple Past verb, with its did, was or were and its "
    "particle? If not, answer no and skip the other questions.",
)
LABEL_RIGHT = Question(
    "label",
    "Label right?",
    _YES_OR_NO,
    "Does the label fit this verb in this sentence?",
)
# Asked where there are more than two labels. Its answers are the labels in the sheet's key.
RIGHT_LABEL = Question(
    "right_label",
    "If not, which label?",
    {},
    "If the label does not fit, choose the one that does.",
    lists_answers=False,
)
BETTER = Question(
    "translation",
    "Better translation",
    {A: (), B: (), SAME: ("equal", "tie", "=")},
    "Which translation renders the marked verb better? Judge that verb, not the rest of the "
    "sentence. Answer same if they are equally good or equally bad.",
)
DIFFERENCE = Question(
    "difference",
    "Optional: why?",
    {"tense": (), "word choice": ("word", "words", "lexical"), "both": ()},
    "If A or B is better: did the tense make the difference, the choice of word, or both?",
)
MAIN_QUESTIONS = (IDENTIFIED, LABEL_RIGHT, BETTER)
QUESTIONS = (IDENTIFIED, LABEL_RIGHT, RIGHT_LABEL, BETTER, DIFFERENCE)

# A sheet of errors asks one question, of each translation in the row.
RIGHT = "right"
FAULTS = ("aspect", "tense", "form", "missing")
VERB_IN = {
    letter: Question(
        f"verb_in_{letter.lower()}",
        f"Verb in {letter}",
        {RIGHT: ("ok", "correct"), **dict.fromkeys(FAULTS, ())},
        f"Judge only the verb of translation {letter}. right: you would leave its tense. "
        "aspect: a past in the wrong aspect. tense: another wrong tense or mood. form: broken. "
        "missing: not rendered.",
        lists_answers=False,
    )
    for letter in TRANSLATION
}


def as_cell(translation: str) -> str:
    text = readable(translation)
    return text if len(text) <= MAX_CELL_CHARACTERS else f"{text[:MAX_CELL_CHARACTERS]}…"
