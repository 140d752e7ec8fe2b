"""Moses' truecaser, over whole texts of tokenised lines, with a model that Moses can read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.formats.lines import read_lines

_OPENERS = ("(", "[", '"', "'", "&apos;", "&quot;", "&#91;", "&#93;")
# A sentence starts after a line end or one of the tokens . : ? ! and any opening marks.
_SENTENCE_START = re.compile(
    r"([\n.:?!](?:(?<=\n)|(?<=[ \n].) )(?:(?:[.:?!]|{}) )*)([^ \n]+)".format(
        "|".join(map(re.escape, _OPENERS))
    )
)
_MODEL_LINE = re.compile(r"\S+ \([\d.]+/[\d.]+\)(?: \S+ \([\d.]+\))*")


def tokens_of(text: str) -> list[str]:
    return text.replace("\n", " ").split(" ")


def count_forms(text: str) -> tuple[dict[str, int], set[str]]:
    """Count each cased form inside sentences, where its case is its own.

    Also give the forms that start a sentence.
    """
    counts = Counter(tokens_of(text))
    first_words = Counter([word for _, word in _SENTENCE_START.findall(f"\n{text}")])
    counts.subtract(first_words)
    inside = {
        form: count
        for form, count in counts.items()
        # A form with a no-break space could not be told from two in the model's file.
        if count and form.lower() != form.upper() and form.isprintable() and form not in _OPENERS
    }
    return inside, set(first_words)


def model_lines(counts: Mapping[str, int]) -> Iterator[str]:
    """Write the model, a word a line, as in `the (90/100) The (10)`. Lower case wins a tie."""
    for _, group in groupby(sorted(counts, key=str.lower), key=str.lower):
        forms = list(group)
        if len(forms) > 1:
            forms.sort(key=lambda form: (counts[form], form), reverse=True)
        line = f"{forms[0]} ({counts[forms[0]]}/{sum(map(counts.__getitem__, forms))})"
        for form in forms[1:]:
            line += f" {form} ({counts[form]})"
        yield line


@dataclass(frozen=True)
class Recasing:
    """The part of a model that one text needs, which is small enough to travel with it."""

    first: dict[str, str]  # forms that change at the start of a sentence
    anywhere: dict[str, str]  # those of them never seen inside one

    def apply(self, text: str) -> str:
        if self.anywhere:
            tokens = text.replace("\n", " \n ").split(" ")
            text = " ".join(map(self.anywhere.get, tokens, tokens)).replace(" \n ", "\n")
        recase = self.first.get
        return _SENTENCE_START.sub(lambda m: m[1] + recase(m[2], m[2]), f"\n{text}")[1:]


class Truecaser:
    def __init__(self, lines: Iterable[str], name: str = "truecaser") -> None:
        self._best: dict[str, str] = {}
        self._rarer: set[str] = set()
        for number, line in enumerate(lines, 1):
            if not _MODEL_LINE.fullmatch(line):
                raise FactorizeError(
                    f"{name}:{number}: not a line of a truecasing model, such as "
                    "`the (90/100) The (10)`. Run `factorize prepare` again."
                )
            best, *others = line.split(" ")[::2]
            self._best[best if best == best.lower() else best.lower()] = best
            self._rarer.update(others)

    @classmethod
    def load(cls, path: Path) -> "Truecaser":
        return cls(read_lines(path), str(path))

    def recasing(self, vocabulary: Iterable[str]) -> Recasing:
        """Take from the model what it says about these forms."""
        best_of = self._best.get
        first = {form: best for form in vocabulary if (best := best_of(form.lower(), form)) != form}
        return Recasing(first, {form: first[form] for form in first if form not in self._rarer})

    def recasing_of_training(self, first_words: Iterable[str]) -> Recasing:
        """Take what the model's own training text needs, given the forms that start a sentence.

        The model has seen every other form of that text, and so leaves it as it is.
        """
        return Recasing(self.recasing(first_words).first, anywhere={})

    def truecase(self, text: str) -> str:
        return self.recasing(set(tokens_of(text))).apply(text)
