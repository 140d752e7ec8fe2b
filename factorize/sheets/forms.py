"""What a blank sheet says: the rows, drop-downs and instructions for evaluators or annotators."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from factorize.evaluation.marking import MarkedSentence
from factorize.labelling.annotations.guideline import GUIDELINE
from factorize.labels import BOUNDED, UNBOUNDED
from factorize.sheets import layout
from factorize.sheets.key import ErrorKey, Key, PaperKey
from factorize.sheets.layout import BETTER, DIFFERENCE, IDENTIFIED, LABEL_RIGHT, RIGHT_LABEL
from factorize.tenses import has_tenses, target_language
from factorize.tenses.meanings import explain_labels

Cell = int | str | MarkedSentence | None
Topic = tuple[str, str]  # a title and its text

TEXTS = tomllib.loads(Path(__file__).with_name("instructions.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Column:
    heading: str
    width: int  # in characters
    answers: Sequence[str] = ()  # for a drop-down
    prompt: str = ""
    only_beside: str = ""  # a heading: a row without that cell does not use this column


@dataclass(frozen=True)
class Form:
    columns: Sequence[Column]
    rows: Sequence[Mapping[str, Cell]]  # by heading; a missing cell is empty
    instructions: Sequence[Topic]
    shows_brackets: bool = False  # around the verb, even where it can be shown in colour


def evaluation_form(
    key: Key,
    items: Iterable[int],
    recipient: str = "",
    earlier_answers: Mapping[int, str] | None = None,
) -> Form:
    """Lay out some items of a key. An adjudicator also sees the earlier answers to each."""
    columns, instructions = _error_layout(key) if isinstance(key, ErrorKey) else _paper_layout(key)
    instructions.append(("Saving", TEXTS["evaluators"]["saving"]))
    if earlier_answers:
        columns.insert(0, Column(layout.EARLIER_ANSWERS, 26))
        instructions.insert(0, ("Adjudicating", TEXTS["adjudicator"]["task"]))
    rows: list[dict[str, Cell]] = [
        {
            layout.ITEM: number,
            **key.items[number - 1].cells,
            layout.EARLIER_ANSWERS: (earlier_answers or {}).get(number),
            layout.SHEET_CODE: key.row_code(number, recipient),
        }
        for number in items
    ]
    first = [Column(layout.ITEM, 7), Column(layout.SOURCE, 36), Column(layout.VERB, 12)]
    last = [Column(layout.COMMENT, 18), Column(layout.SHEET_CODE, 19)]
    return Form([*first, *columns, *last], rows, instructions)


def _paper_layout(key: PaperKey) -> tuple[list[Column], list[Topic]]:
    columns = [
        Column(layout.LABEL, 14),
        Column(layout.REFERENCE, 34),
        Column(layout.TRANSLATION_A, 34),
        Column(layout.TRANSLATION_B, 34),
        *(
            Column(each.heading, 14, list(each.answers) or key.labels, each.prompt)
            for each in key.questions
        ),
    ]
    instructions = [
        ("The task", TEXTS["evaluators"]["task"]),
        (IDENTIFIED.title, f"{IDENTIFIED.prompt}\n{GUIDELINE['simple_past']}"),
        (LABEL_RIGHT.title, f"{LABEL_RIGHT.prompt} The labels mean:"),
        *_label_topics(key.labels, key.language),
        *([(RIGHT_LABEL.title, RIGHT_LABEL.prompt)] if RIGHT_LABEL in key.questions else []),
        (BETTER.title, f"{BETTER.prompt} The reference is a guide, not the only right answer."),
        (DIFFERENCE.title, DIFFERENCE.prompt),
    ]
    return columns, instructions


def _error_layout(key: ErrorKey) -> tuple[list[Column], list[Topic]]:
    columns = []
    for letter in key.letters:
        heading, question = layout.TRANSLATION[letter], layout.VERB_IN[letter]
        columns += [
            Column(heading, 38, only_beside=heading),
            Column(question.heading, 11, list(question.answers), question.prompt, heading),
        ]
    texts = TEXTS["errors"]
    answers = texts["answers"] | {"aspect": texts["answers"]["aspect"] + _aspects(key.language)}
    instructions = [("The task", texts["task"]), *answers.items()]
    if key.has_marks:
        instructions.append(("The marks", texts["marks"]))
    return columns, [*instructions, ("When to skip a row", texts["skipping"])]


def _aspects(code: str) -> str:
    """Name the tenses of each aspect, in a language whose tenses are known."""
    if not has_tenses(code):
        return ""
    language = target_language(code)
    past = [tense for tense in language.main_tenses if tense.name in language.past_boundedness]
    perfective, imperfective = (
        " or ".join(
            f"the {tense.name} ({tense.example})" for tense in past if tense.boundedness == label
        )
        for label in (BOUNDED, UNBOUNDED)
    )
    return f" In {language.name}, that is a change between {imperfective} and {perfective}."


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
        ("The task", TEXTS["annotators"]["task"]),
        *_label_topics(labels, language),
        ("The marked words", GUIDELINE["simple_past"]),
        ("Saving", TEXTS["annotators"]["saving"]),
    ]
    return Form(columns, rows, instructions, shows_brackets=True)


def _label_topics(labels: Sequence[str], language: str) -> list[Topic]:
    """Explain each label under its own title, and say how to tell boundedness."""
    meanings = explain_labels(labels, language)
    topics = []
    for label in labels:
        parts = [meanings[part] for part in label.split("+") if part in meanings]
        parts = parts or [TEXTS["unexplained_label"]]
        topics.append((label, "\n".join(text[0].upper() + text[1:] for text in parts)))
    if meanings.keys() >= {BOUNDED, UNBOUNDED}:
        topics.append(("Three tests", GUIDELINE["boundedness_tests"]))
        topics.append(("Cases that recur", GUIDELINE["boundedness_cases"]))
    return topics
