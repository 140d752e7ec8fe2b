"""Thot's model files, made from the shared word alignment."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from factorize.corpus.escaping import split_tokens
from factorize.corpus.lines import read_aligned, read_lines
from factorize.files import write_lines
from factorize.smt.phrases import MAX_PHRASE_LENGTH, phrases_in

# Thot finds a model's files by their common prefix.
LM_FOLDER, MODEL_FOLDER = "counts", "tables"
LM, MODEL = f"{LM_FOLDER}/lm", f"{MODEL_FOLDER}/model"
_SETTINGS = {
    "lambda": "0.7 0.7",
    "srcsegmlentable": "Uniform",
    "trgcutstable": "0.999",
    "trgsegmlentable": "Geometric",
}
_ORDER = 3
_LEXICON_PASSES = 4
_MAX_TRANSLATIONS = 20


def count_ngrams(texts: list[Path]) -> None:
    """Count the 3-grams of the target text."""
    counts: Counter[tuple[str, ...]] = Counter()
    seen: set[str] = set()
    for line in chain.from_iterable(map(read_lines, texts)):
        words = ["<s>"]
        for word in split_tokens(line):
            # Each word's first use stands for the words that the model will not know.
            words.append(word if word in seen else "<unk>")
            seen.add(word)
        words.append("</s>")
        counts[()] += len(words)
        for order in range(1, _ORDER + 1):
            counts.update(zip(*(words[start:] for start in range(order)), strict=False))
    ngrams = sorted(filter(None, counts), key=len)
    write_lines(Path(LM), (f"{' '.join(g)} {counts[g[:-1]]} {counts[g]}" for g in ngrams))
    # The order, then 3 buckets of history counts, 10 wide, each with its interpolation weight.
    write_lines(Path(f"{LM}.weights"), [f"{_ORDER} 3 10" + " 0.5" * 3 * _ORDER])
    write_lines(Path(f"{LM}.wp"), ["unused"])  # for word prediction; Thot requires the file


def _giza_lines(source: Path, target: Path, links: Path) -> Iterator[str]:
    """Thot's phrase model is an inverse one: its source is our target."""
    for source_line, target_line, link_line in read_aligned(source, target, links):
        words = split_tokens(target_line)
        linked: list[list[str]] = [[] for _ in words]
        for link in link_line.split():
            i, j = map(int, link.split("-"))
            linked[j].append(str(i + 1))
        entries = (f"{word} ({{ {' '.join(to)} }})" for word, to in zip(words, linked, strict=True))
        yield from ("# 1", source_line, " ".join(["NULL ({ })", *entries]))


def _train_lexicon(source: Path, target: Path, prefix: str) -> None:
    import thot

    model = thot.alignment.FastAlignModel()
    for pair in read_aligned(source, target):
        model.add_sentence_pair(*map(split_tokens, pair))
    model.start_training()
    for _ in range(_LEXICON_PASSES):
        model.train()
    model.end_training()
    model.print(prefix)


def train(source: Path, target: Path, links: Path, texts: list[Path]) -> None:
    """Train the lexicons and the phrase table, keeping the phrases of the tuning and test set."""
    import thot

    Path(MODEL_FOLDER).mkdir()
    _train_lexicon(source, target, f"{MODEL}_invswm")
    _train_lexicon(target, source, f"{MODEL}_swm")
    write_lines(Path("giza"), _giza_lines(source, target, links))
    parameters = thot.translation.PhraseExtractParameters()
    parameters.max_target_phrase_length = MAX_PHRASE_LENGTH
    model = thot.translation.PhraseModel()
    model.build("giza", parameters, pseudo_ml=False)
    model.print_phrase_table("table", n=_MAX_TRANSLATIONS)
    usable = phrases_in(texts)
    rows = (row for row in read_lines(Path("table")) if row.split(" ||| ")[1].encode() in usable)
    write_lines(Path(f"{MODEL}.ttable"), rows)
    for suffix, setting in _SETTINGS.items():
        write_lines(Path(f"{MODEL}.{suffix}"), [setting])
