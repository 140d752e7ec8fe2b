"""Sentences that a language model wrote and labelled, for contrasts that real text seldom has."""

import random
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from experiments.data import EVERYDAY, FINDER_CASES, LABELS, ROOT
from factorize.formats.lines import read_lines
from factorize.labelling.annotations.records import Annotation
from factorize.labels import BOUNDED, NULL, UNBOUNDED
from factorize.text.tokenizer import tokenizer_for

FOLDER = LABELS / "written"
DEMO = ROOT / "factorize" / "sample" / "source.en"
SHORTEST_ECHO = 4  # tokens: a verb, two words and a full stop
_LABEL_OF_MARK = {"B": BOUNDED, "U": UNBOUNDED}
_BRACKETS = re.compile(r"\[([^]]+)]([BU])")
_MARK = re.compile(r"\|([BU])")
_SLOT = re.compile(r"{(\w+)}")

# A slot takes a filler of that name from phrases.toml. `{verb}` and `{rest}` are the verb phrase.
_ONCE = [
    "{subject} {verb}|B {rest}.",
    "{subject} {verb}|B {rest} {occasions}.",
    "{subject} {verb}|B {rest} {occasions}.",
    "{occasions} {subject} {verb}|B {rest}.",
    "{subject} {sudden} {verb}|B {rest}.",
]
_HABIT = [
    "{subject} {frequencies} {verb}|U {rest}.",
    "{subject} {frequencies} {verb}|U {rest}.",
    "{subject} {verb}|U {rest} {recurrences}.",
    "{subject} {verb}|U {rest} {recurrences}.",
    "{subject} {verb}|U {rest} {recurrences}.",
    "{recurrences} {subject} {verb}|U {rest}.",
    "{eras}, {subject} {verb}|U {rest}.",
]
_PLAINLY_UNBOUNDED = ["{subject} {verb}|U {rest}."]
_LASTING = [
    "{subject} {verb}|U {rest} {durations}.",
    "{subject} {verb}|U {rest} {durations}.",
    "{durations} {subject} {verb}|U {rest}.",
    "{subject} {verb}|U {rest} {occasions}.",
]
_COMPLETED = ["{subject} {verb}|B {rest} {deadlines}."]
_TO_A_GOAL = [
    "{subject} {verb}|B {rest} {goals}.",
    "{subject} {verb}|B {rest} {goals} {occasions}.",
]
_ON_A_PATH = ["{subject} {verb}|U {rest} {paths}."]
# For each kind of verb phrase: one sentence is drawn from each of these lists of templates.
TEMPLATES = {
    "deeds": [_ONCE, _ONCE, _HABIT],
    "happenings": [_ONCE, _ONCE, _HABIT],
    "changes": [_ONCE, _ONCE],
    "activities": [_PLAINLY_UNBOUNDED, _LASTING],
    "gestures": [_ONCE, _LASTING[:3]],
    "processes": [_PLAINLY_UNBOUNDED, _LASTING],
    "states": [_PLAINLY_UNBOUNDED],
    "scenes": [_PLAINLY_UNBOUNDED],
    "measured": [_ONCE, _ONCE + _COMPLETED * 5 + _HABIT],
    "unmeasured": [_PLAINLY_UNBOUNDED, _PLAINLY_UNBOUNDED + _LASTING[:3]],
    "motion": [
        _TO_A_GOAL,
        _TO_A_GOAL,
        _ON_A_PATH,
        _ON_A_PATH,
        ["{subject} {verb}|B {distances}.", "{subject} {verb}|B {distances} {deadlines}."],
        ["{subject} {verb}|U {goals} {recurrences}.", "{subject} {verb}|U {durations}."],
    ],
    "moving": [_TO_A_GOAL, _TO_A_GOAL, _ON_A_PATH, _PLAINLY_UNBOUNDED + _LASTING[:3]],
}
# The phrases of these kinds begin with their own subject.
_OF_THINGS = ("happenings", "processes", "scenes")


def annotations(lines: Iterable[str]) -> list[Annotation]:
    """Read sentences in which each verb is followed by |B or |U. `# name` opens a section."""
    tokenize, section, found = tokenizer_for("en").tokenize, "", []
    for line in lines:
        if line.startswith("#"):
            section = line.lstrip("# ")
            continue
        tokens = tuple(tokenize(_MARK.sub("", line)))
        for mark in _MARK.finditer(line):
            position = len(tokenize(_MARK.sub("", line[: mark.start()]))) - 1
            found.append(Annotation(tokens, (position,), _LABEL_OF_MARK[mark[1]], section))
    return found


def free_sentences(*names: str) -> list[Annotation]:
    return [each for name in names for each in annotations(read_lines(FOLDER / f"{name}.txt"))]


def _listed(text: str) -> list[str]:
    return [phrase.strip() for phrase in text.split(",")]


def _verb_phrases(verbs: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Yield each verb phrase with its kind."""
    for kind, text in verbs.items():
        if kind != "incremental":
            yield from ((kind, phrase) for phrase in _listed(text))
    for line in verbs["incremental"].splitlines():
        verb, measured, unmeasured = line.split(": ")
        yield from (("measured", f"{verb} {target}") for target in measured.split(" / "))
        yield from (("unmeasured", f"{verb} {target}") for target in unmeasured.split(" / "))


def _filled(template: str, fillers: dict[str, list[str]], rng: random.Random) -> str:
    text = _SLOT.sub(lambda slot: rng.choice(fillers[slot[1]]), template)
    text = " ".join(text.split()).replace(" .", ".")
    return text[0].upper() + text[1:]


def templated_sentences(seed: int) -> list[Annotation]:
    """Put every verb phrase into a few templates. Each seed gives other sentences.

    A sentence's document is `habit`, or else the kind of its verb phrase.
    """
    rng = random.Random(seed)
    phrases = tomllib.loads((FOLDER / "phrases.toml").read_text(encoding="utf-8"))
    fillers = {slot: _listed(text) for slot, text in phrases["fillers"].items()}
    lines: list[str] = []
    for kind, phrase in _verb_phrases(phrases["verbs"]):
        words = phrase.split()
        subjects = [f"the {words.pop(0)}"] if kind in _OF_THINGS else fillers["people"]
        own = {"subject": subjects, "verb": words[:1], "rest": [" ".join(words[1:])]}
        for templates in TEMPLATES[kind]:
            template = rng.choice(templates)
            is_habit = template in _HABIT or "{recurrences}" in template
            lines += f"# {'habit' if is_habit else kind}", _filled(template, fillers | own, rng)
    return annotations(lines)


def everyday_sentences() -> list[tuple[str, list[str], list[str]]]:
    """Read the test of plain sentences: each one's kind, its tokens, and their factors."""
    tokenize, sentences = tokenizer_for("en").tokenize, []
    for kind, marked in [line.split("\t") for line in read_lines(EVERYDAY)][1:]:
        tokens = tokenize(_BRACKETS.sub(r"\1", marked))
        factors = [NULL] * len(tokens)
        for mark in _BRACKETS.finditer(marked):
            position = len(tokenize(_BRACKETS.sub(r"\1", marked[: mark.start()])))
            factors[position] = _LABEL_OF_MARK[mark[2]]
        sentences.append((kind, tokens, factors))
    return sentences


def _endings(tokens: Sequence[str]) -> set[tuple[str, ...]]:
    """Give the sentence, and each of its endings that has a few words."""
    words = tuple(token.lower() for token in tokens)
    return {words, *(words[start:] for start in range(len(words) - SHORTEST_ECHO + 1))}


@cache
def endings_of_tests() -> set[tuple[str, ...]]:
    """Give the written sentences that measure a model, and their endings, in lower case."""
    tokenize = tokenizer_for("en").tokenize
    tests: list[Sequence[str]] = [each.tokens for each in free_sentences("development", "papers")]
    tests += [tokenize(line) for line in read_lines(DEMO)]
    tests += [line.split("\t")[0].split() for line in read_lines(FINDER_CASES)]
    tests += [tokens for _, tokens, _ in everyday_sentences()]
    return set().union(*map(_endings, tests))


def without_echoes_of_tests(written: Iterable[Annotation]) -> list[Annotation]:
    """Drop each verb whose sentence is a test's, or is a test's from the verb on.

    One language model wrote both, and it tends to write the same plain sentences twice.
    """
    endings = endings_of_tests()

    def is_echo(verb: Annotation) -> bool:
        words = tuple(token.lower() for token in verb.tokens)
        return words in endings or words[verb.positions[0] :] in endings

    return [verb for verb in written if not is_echo(verb)]
