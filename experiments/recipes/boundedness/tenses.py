"""The French tense of Simple Past verbs in the parallel corpora, kept in the work folder."""

import json
import random
from collections.abc import Sequence

from experiments.data import (
    EUROPARL,
    EUROPARL_FRENCH,
    UN_HELD_OUT,
    WORK,
    held_out_europarl,
    lines_of,
    training_lines,
)
from factorize.annotation.projection import UNALIGNED, SourceSentence, project_french
from factorize.annotation.records import Annotation
from factorize.corpus.lines import read_lines
from factorize.corpus.normalizer import normalize
from factorize.corpus.tokenizer import tokenizer_for
from factorize.files import json_line, write_lines
from factorize.simple_past import find_verbs
from factorize.tagging import load_tagger

FOLDER = WORK / "aspect"
EUROPARL_LINES = 200_000
TEXTS = {
    "novels": ("parallel/novels/novels.en", "parallel/novels/novels.fr"),
    "ntrex": ("parallel/ntrex/ntrex.en", "parallel/ntrex/ntrex.fr"),
    "europarl": (EUROPARL, EUROPARL_FRENCH),
    "held-out-un": (UN_HELD_OUT, "parallel/un/un-dev.fr"),
    "held-out-europarl": (EUROPARL, EUROPARL_FRENCH),
}
TRAINING_TEXTS = ("novels", "ntrex", "europarl")


def _line_numbers(name: str) -> Sequence[int]:
    english = TEXTS[name][0]
    if name == "held-out-europarl":
        return sorted(held_out_europarl())
    if name == "held-out-un":
        return range(1, len(lines_of(english)) + 1)
    distinct = sorted({line.text: line.number for line in training_lines(english)}.values())
    return sorted(random.Random(1).sample(distinct, min(len(distinct), EUROPARL_LINES)))


def _project(name: str) -> list[str]:
    english, french = map(lines_of, TEXTS[name])
    numbers, kept, sentences = _line_numbers(name), [], []
    for start in range(0, len(numbers), 4000):
        batch = numbers[start : start + 4000]
        tokens = [tokenizer_for("en").tokenize(english[number - 1]) for number in batch]
        for number, words, verbs in zip(
            batch, tokens, find_verbs(load_tagger(), tokens), strict=True
        ):
            if verbs:
                (line,) = normalize([french[number - 1]], "fr")
                kept.append(number)
                sentences.append(SourceSentence(words, tokenizer_for("fr").tokenize(line), verbs))
    return [
        json_line([number, sentence.english, each.verb.positions, each.evidence])
        for number, sentence, found in zip(kept, sentences, project_french(sentences), strict=True)
        for each in found
    ]


def verbs_with_tense(name: str, *, unaligned: bool = False) -> list[Annotation]:
    """Each annotation's label is a French tense, and its document the line's number."""
    path = FOLDER / f"tenses-{name}.jsonl"
    if not path.exists():
        write_lines(path, _project(name))
    return [
        Annotation(tuple(tokens), tuple(positions), tense, str(number))
        for number, tokens, positions, tense in map(json.loads, read_lines(path))
        if unaligned or tense != UNALIGNED
    ]


if __name__ == "__main__":
    for text in TRAINING_TEXTS:
        print(text, len(verbs_with_tense(text)), "verbs", flush=True)
