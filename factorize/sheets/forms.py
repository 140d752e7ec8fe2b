"""What a blank sheet says: the rows, drop-downs and instructions for evaluators or annotators."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from factorize.evaluation.marking import MarkedSentence, readable
from factorize.labelling.annotations.guideline import GUIDELINE, explain_labels
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.sheets import layout
from factorize.sheets.key import Key
from factorize.sheets.layout import BETTER, DIFFERENCE, IDENTIFIED, LABEL_RIGHT, RIGHT_LABEL

Cell = int | str | MarkedSentence | None
Topic = tuple[str, str]  # a title and its text

_TEXTS = tomllib.loads(Path(__file__).with_name("instructions.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Column:
    heading: str
    width: int  # in characters
    answers: Sequence[str] = ()  # for a drop-down
    prompt: str = ""


@dataclass(frozen=True)
class Form:
    columns: Sequence[Column]
    rows: Sequence[Mapping[str, Cell]]  # by heading; a missing cell is empty
    instructions: Sequence[Topic]
    shows_brackets: bool = False  # around the verb, even where it can be shown in colour


def evaluation_form(key: Key, language: str) -> Form:
    """Lay out a sheet for evaluators. `language` is that of the translations."""
    columns = [
        Column(layout.ITEM, 7),
        Column(layout.SOURCE, 36),
        Column(layout.VERB, 12),
        Column(layout.LABEL, 14),
        Column(layout.REFERENCE, 34),
        Column(layout.TRANSLATION_A, 34),
        Column(layout.TRANSLATION_B, 34),
        *(
            Column(each.heading, 14, list(each.answers) or key.labels, each.prompt)
            for each in key.questions
        ),
        Column(layout.COMMENT, 18),
        Column(layout.SHEET_CODE, 19),
    ]
    rows: list[dict[str, Cell]] = [
        {
            layout.ITEM: number,
            layout.SOURCE: item.marked,
            layout.VERB: item.marked.verb,
            layout.LABEL: readable(item.label),
            **item.translations,
            layout.SHEET_CODE: key.row_code(number),
        }
        for number, item in enumerate(key.items, 1)
    ]
    instructions = [
        ("The task", _TEXTS["evaluators"]["task"]),
        (IDENTIFIED.title, f"{IDENTIFIED.prompt}\n{GUIDELINE['simple_past']}"),
        (LABEL_RIGHT.title, f"{LABEL_RIGHT.prompt} The labels mean:"),
        *_label_topics(key.labels, language),
        *([(RIGHT_LABEL.title, RIGHT_LABEL.prompt)] if RIGHT_LABEL in key.questions else []),
        (BETTER.title, f"{BETTER.prompt} The reference is a guide, not the only right answer."),
        (DIFFERENCE.title, DIFFERENCE.prompt),
        ("Saving", _TEXTS["evaluators"]["saving"]),
    ]
    return Form(columns, rows, instructions)


def annotation_form(
    verbs: Sequence[tuple[int, MarkedSentence]], labels: Sequence[str], language: str
) -> Form:
    """Lay out verbs, each with its line, for annotators. The model's labels would sway them."""
    columns = [
        Column("Line", 9),
        Column("Sentence", 90),
        Column(layout.VERB, 20),
        Column(layout.LABEL, 18, labels, "Which label fits the marked verb in this sentence?"),
        Column(layout.COMMENT, 30),
    ]
    rows: list[dict[str, Cell]] = [
        {"Line": line, "Sentence": sentence, layout.VERB: sentence.verb} for line, sentence in verbs
    ]
    instructions = [
        ("The task", _TEXTS["annotators"]["task"]),
        *_label_topics(labels, language),
        ("The marked words", GUIDELINE["simple_past"]),
        ("Saving", _TEXTS["annotators"]["saving"]),
    ]
    return Form(columns, rows, instructions, shows_brackets=True)


def _label_topics(labels: Sequence[str], language: str) -> list[Topic]:
    """Explain each label under its own title, and say how to tell boundedness."""
    meanings = explain_labels(labels, language)
    topics = []
    for label in labels:
        parts = [meanings[part] for part in label.split("+") if part in meanings]
        parts = parts or [_TEXTS["unexplained_label"]]
        topics.append((label, "\n".join(text[0].upper() + text[1:] for text in parts)))
    if meanings.keys() >= {BOUNDED, UNBOUNDED}:
        topics.append(("Three tests", GUIDELINE["boundedness_tests"]))
        topics.append(("Cases that recur", GUIDELINE["boundedness_cases"]))
    return topics
