"""Every figure in the README is the one that stands in its place on a results page."""

import re

import pytest

from experiments.data import ROOT

README = (ROOT / "README.md").read_text("utf-8")
NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
# Code, the targets of links, versions and years hold numbers that are no results.
NO_RESULTS = re.compile(
    r"```.*?```|`.*?`|\]\(.*?\)|(?:Python|version|BY-SA) \d[\d.]*|\(\d{4}\)|\bF1\b", re.DOTALL
)


def wrong_verbs(system):
    return "translation", rf"<!-- europarl -->.*?\n\| {system} \| (N)"


def f1(tagger, column):
    earlier_cells = r"[^|]+\|" * column
    return "finder", rf"\n\| {tagger} \|{earlier_cells} N / N / (N)"


def accuracy(text, classifier):
    return "boundedness", rf"<!-- accuracy -->.*?\n\| {text} \(.*?\| {classifier} \| (N)"


def accuracies(text):
    classifiers = "`boundedness`", "`boundedness-large`", r"\*be\*/\*have\* rule"
    return [accuracy(text, classifier) for classifier in classifiers]


def bleu(system):
    return "translation", rf"<!-- scores -->.*?\*\*BLEU\*\*.*?\| {system} \| (N)"


def speed(program):
    return "speed", rf"Thousand tokens a second: {program} \| (N)"


SPACY = "`spacy`, en_core_web_sm"
# For each line of the README that has figures: a pattern that finds the line, and where each of its
# figures comes from. That is a results page, and a pattern in which N stands for a number.
SOURCES = {
    r"tense factor, Moses gets": [wrong_verbs("tense"), wrong_verbs("baseline")],
    r"^A language model judged": [("translation", r"<!-- europarl -->\n\| (N) verbs")],
    r"^\| Moses without a factor": [wrong_verbs("baseline")],
    r"^\| The +system of": [wrong_verbs("tense of 0.3.0")],
    r"^\| The +system \|": [wrong_verbs("tense")],
    r"^\| The human reference": [wrong_verbs("reference")],
    r"^BLEU hardly moves": [bleu("baseline"), bleu("`tense`")],
    r"^\| UN text[^|]*\| 0\.": [f1("`builtin`", 2), f1(SPACY, 2)],
    r"^\| The PUD treebank": [f1("`builtin`", 1), f1(SPACY, 1)],
    r"^\| UN reports": accuracies("UN reports"),
    r"^\| Other UN text": accuracies("UN"),
    r"^\| MASC": accuracies("MASC"),
    r"thousand tokens a second": [speed("factorize"), speed("the parser script")],
    r"training pairs": [("translation", r"Training has (N) pairs")],
    r"is extrapolated from": [("experiment", r"<!-- time -->\n[^\n]*\| (N) pairs \|\n")],
}
LINES = [line for line in NO_RESULTS.sub("", README).splitlines() if re.search(NUMBER, line)]


def measured(page, pattern):
    text = (ROOT / "docs" / "results" / f"{page}.md").read_text("utf-8")
    found = re.search(re.sub(r"\bN\b", lambda _: NUMBER, pattern), text, re.DOTALL)
    assert found, f"docs/results/{page}.md has nothing like {pattern}"
    return float(found[1].replace(",", ""))


@pytest.mark.parametrize("line", LINES, ids=lambda line: line[:30])
def test_the_figures_of_a_line(line):
    sources = [each for pattern, each in SOURCES.items() if re.search(pattern, line)]
    assert len(sources) == 1, "say in SOURCES where the figures of this line come from"
    for figure, source in zip(re.findall(NUMBER, line), sources[0], strict=True):
        decimals = len(figure.partition(".")[2])
        assert figure == f"{measured(*source):,.{decimals}f}"


def test_every_source_has_its_line():
    assert [each for each in SOURCES if not any(re.search(each, line) for line in LINES)] == []
