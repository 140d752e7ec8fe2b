"""Blind judgements of verbs: writing the questions, and storing and reading the answers.

A judge sees an English sentence with one verb marked, and its distinct translations in random
order, with no system's name. JUDGING.md is the judge's guideline.
"""

import csv
import json
import random
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

import factorize
from experiments.data import WORK
from factorize.formats.files import write_lines, write_text
from factorize.formats.lines import read_lines
from factorize.formats.printing import p_text
from factorize.sheets.layout import FAULTS, RIGHT
from factorize.statistics import mcnemar
from factorize.systems.experiment.plan import Plan

NO_VERB = "no-verb"  # the finder was wrong, so there is nothing to judge
JUDGEMENTS = Path(__file__).with_name("judgements")
QUESTIONS = WORK / "judging"  # a folder for each round, in which the judge leaves the answers
REFERENCE = "reference"

Translations = Mapping[str, Sequence[str]]  # each system's lines
JudgedVerb = dict[str, str]  # a row of a file of judgements


@dataclass(frozen=True)
class Verb:
    line: int  # from 1
    number: int  # among the verbs of its line, from 1
    marked: str  # the sentence, with each word of the verb in [[brackets]]


def verbs_in(source: Sequence[str]) -> list[Verb]:
    verbs = []
    for line, (text, sentence) in enumerate(zip(source, factorize.label(source), strict=True), 1):
        for number, verb in enumerate(sentence.verbs, 1):
            marked = text
            for start, end in reversed(verb.spans):
                marked = f"{marked[:start]}[[{marked[start:end]}]]{marked[end:]}"
            verbs.append(Verb(line, number, marked))
    return verbs


def write_questions(name: str, verbs: Iterable[Verb], translations: Translations) -> None:
    """Write questions.txt for the judge, and beside the folder a key that only we read."""
    folder = QUESTIONS / name
    chance, questions, key = random.Random(1), [], []
    for question, verb in enumerate(verbs, 1):
        shown = {system: lines[verb.line - 1] for system, lines in translations.items()}
        distinct = sorted(set(shown.values()))
        chance.shuffle(distinct)
        letters = dict(zip(distinct, ascii_uppercase, strict=False))
        questions += [f"{question}. {verb.marked}", *(f"{letters[t]}: {t}" for t in distinct), ""]
        systems = {system: letters[text] for system, text in shown.items()}
        key.append({"line": verb.line, "verb": verb.number, "systems": systems})
    write_lines(folder / "questions.txt", questions)
    write_text(folder.with_suffix(".key.json"), json.dumps(key))


def ask_about_test_set(plan: Plan, name: str, size: int, others: Translations) -> None:
    """Write questions on random verbs, with each system's first run and these other outputs."""
    verbs = verbs_in(list(read_lines(plan.settings.prepared / "test.raw.en")))
    drawn = sorted(random.Random(31).sample(range(len(verbs)), size))
    outputs = {
        system.name: list(read_lines(plan.translations[system.name][0]))
        for system in plan.systems
        if not system.is_oracle
    }
    reference = {REFERENCE: list(read_lines(plan.reference))}
    write_questions(name, [verbs[n] for n in drawn], {**outputs, **others, **reference})


def store_answers(name: str) -> None:
    """Turn the lines `17 A=right B=form` of a round's answers*.txt into a table by system.

    Without any answers, the stored table stays.
    """
    folder = QUESTIONS / name
    answers = {
        int(line.split()[0]): dict(re.findall(r"([A-Z])=([\w-]+)", line))
        for file in sorted(folder.glob("answers*.txt"))
        for line in read_lines(file)
        if line.strip()
    }
    if not answers:
        return
    key = json.loads(folder.with_suffix(".key.json").read_text("utf-8"))
    rows = [["line", "verb", *key[0]["systems"]]]
    for question, entry in enumerate(key, 1):
        row = [answers[question][letter] for letter in entry["systems"].values()]
        if unknown := set(row) - {RIGHT, NO_VERB, *FAULTS}:
            raise ValueError(f"question {question} has the answers {unknown}")
        rows.append([str(entry["line"]), str(entry["verb"]), *row])
    write_lines(JUDGEMENTS / f"{name}.tsv", map("\t".join, rows))


def read_judgements(name: str) -> list[JudgedVerb]:
    """Give the rows of the words that the judge took for Simple Past verbs."""
    rows = csv.DictReader(read_lines(JUDGEMENTS / f"{name}.tsv"), delimiter="\t")
    return [row for row in rows if NO_VERB not in row.values()]


def paired_test_cells(judged: Sequence[JudgedVerb], first: str, second: str) -> list[str]:
    """Give the counts of verbs that only the first or only the second has right, and their p."""
    test = mcnemar(*([row[system] == RIGHT for row in judged] for system in (first, second)))
    return [str(test.only_first_right), str(test.only_second_right), p_text(test.p_value)]
