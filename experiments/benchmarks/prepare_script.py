"""The yardstick: the steps of `prepare`, as an engineer would script them.

sacremoses normalises, tokenises and truecases; spaCy's small model tags, without its parser. Every
step that costs time runs on all the cores given. Past tense tags get one label, with no verb groups
and no classifier, so the script does less than `prepare`.
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from sacremoses import MosesPunctNormalizer, MosesTokenizer, MosesTruecaser

from factorize.text.escaping import unescape

LANGUAGES = ("en", "fr")
CHUNK = 500
Tokens = list[str]
Pair = tuple[Tokens, ...]


@cache
def _tools(language: str) -> tuple[Any, Any]:
    return MosesPunctNormalizer(language), MosesTokenizer(language)


@cache
def _truecaser(path: Path | None = None) -> Any:
    return MosesTruecaser(load_from=path and str(path))


@cache
def _tagger() -> Any:
    import spacy

    return spacy.load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer", "attribute_ruler"])


def _tokenize(pair: tuple[str, str]) -> Pair:
    return tuple(
        tokenizer.tokenize(normalizer.normalize(line))
        for line, (normalizer, tokenizer) in zip(pair, map(_tools, LANGUAGES), strict=True)
    )


def _count_casings(sentences: list[Tokens]) -> Counter[str]:
    weights = chain.from_iterable(map(_truecaser().learn_truecase_weights, sentences))
    return Counter(form for _, form, _ in weights)


def _finish(folder: Path, pairs: list[Pair]) -> list[tuple[str, str, str]]:
    from spacy.tokens import Doc

    english, french = (_truecaser(folder / f"truecase-model.{code}") for code in LANGUAGES)
    docs = _tagger().pipe(Doc(_tagger().vocab, list(map(unescape, pair[0]))) for pair in pairs)
    rows = []
    for (source, target), doc in zip(pairs, docs, strict=True):
        words = english.truecase(" ".join(source), use_known=True)
        labels = ["BOUNDED" if token.tag_ == "VBD" else "NULL" for token in doc]
        factored = " ".join(map("|".join, zip(words, labels, strict=True)))
        translation = french.truecase(" ".join(target), return_str=True, use_known=True)
        rows.append((" ".join(words), factored, translation))
    return rows


def _chunks(items: list[Any]) -> list[list[Any]]:
    return [items[start : start + CHUNK] for start in range(0, len(items), CHUNK)]


def _clean_and_split(pairs: Iterable[Pair]) -> dict[str, list[Pair]]:
    kept = {}
    for pair in pairs:
        shorter, longer = sorted(map(len, pair))
        if shorter >= 1 and longer <= min(80, 9 * shorter):
            kept[tuple(map(" ".join, pair))] = pair
    shuffled = random.Random(1).sample(list(kept.values()), len(kept))
    held_out = {tuple(pair[0]) for pair in shuffled[:5500]}
    train = [pair for pair in shuffled[5500:] if tuple(pair[0]) not in held_out]
    return {"train": train, "tune": shuffled[:3000], "test": shuffled[3000:5500]}


def _learn_truecaser(pool: ProcessPoolExecutor, sentences: list[Tokens], path: Path) -> None:
    casing: dict[str, Counter[str]] = defaultdict(Counter)
    for counts in pool.map(_count_casings, _chunks(sentences)):
        for form, count in counts.items():
            casing[form.lower()][form] += count
    truecaser = MosesTruecaser()
    truecaser.model = {"casing": casing}
    truecaser.save_model(str(path))


def main(source: Path, target: Path, folder: Path, jobs: int) -> None:
    folder.mkdir()
    sides = (path.read_text(encoding="utf-8").split("\n")[:-1] for path in (source, target))
    with ProcessPoolExecutor(jobs) as pool:
        splits = _clean_and_split(pool.map(_tokenize, zip(*sides, strict=True), chunksize=CHUNK))
        for side, language in enumerate(LANGUAGES):
            sentences = [pair[side] for pair in splits["train"]]
            _learn_truecaser(pool, sentences, folder / f"truecase-model.{language}")
        for split, pairs in splits.items():
            rows = list(chain.from_iterable(pool.map(partial(_finish, folder), _chunks(pairs))))
            for column, suffix in enumerate(("en", "factored.en", "fr")):
                text = "".join(f"{row[column]}\n" for row in rows)
                (folder / f"{split}.{suffix}").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
