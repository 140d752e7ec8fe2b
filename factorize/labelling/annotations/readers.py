"""Reading users' annotations: tables, and the JSON lines of `label` and `project`."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from factorize.errors import FactorizeError
from factorize.formats.lines import name_of, read_lines
from factorize.formats.tables import FORMULA_STARTS, TableRow, fold, is_skipped, read_table
from factorize.labelling.annotations.records import Annotation
from factorize.labelling.simple_past import FoundVerb, find_verbs
from factorize.labelling.tagging import Tagger
from factorize.labelling.tagging.penn import penn_words
from factorize.labels import is_safe_label
from factorize.text.escaping import unescape
from factorize.text.tokenizer import tokenizer_for

MAX_SENTENCE_TOKENS = 2000
MAX_VERB_WORDS = 20
# How many words may stand between two words of a verb cell, as in `cut the supply off`.
_GAP = 15
_EMPHASIS = re.compile(r"\*+([^*\s](?:[^*]*[^*\s])?)\*+|<[ib]>([^<]+)</[ib]>")
_BRACKETS = re.compile(r"\[\[([^\[\]]+)\]\]")  # as `sheet new` marks a verb
_SPACES_AND_DASHES = re.compile(r"[\s‐–—-]+")
SENTENCE_HEADINGS = ("source", "english", "text")
VERB_HEADINGS = ("verbs", "verb group")
_LABEL_HEADINGS = ("label", "boundedness", "telicity")


def label_in(cell: str) -> str | None:
    """Give a cell's label in one spelling: `Non narrative` and `non-narrative` are the same.

    None stands for a verb left without a label.
    """
    text = unicodedata.normalize("NFKC", cell).upper().strip().rstrip(". ")
    label = _SPACES_AND_DASHES.sub("-", text)
    return None if is_skipped(label) else label


def clean_label(text: str, where: str) -> str | None:
    """Give a cell's label as `label_in` does, and refuse one that cannot be a factor."""
    label = label_in(text)
    if label and not is_safe_label(label):
        raise FactorizeError(
            f"{where}: {text[:50]!r} cannot be a label. Use up to 40 letters, digits and _ + . -, "
            "or leave it empty to skip the verb."
        )
    return label


def read_jsonl(path: Path) -> Iterator[Annotation | None]:
    """Give each verb of the file, or None if it has no label."""
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        where = f"{name_of(path)}:{number}"
        try:
            record = json.loads(line)
            yield from [_json_verb(record, verb, where) for verb in record["verbs"]]
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            cause = f"no {error}" if isinstance(error, KeyError) else str(error)
            raise FactorizeError(
                f"{where}: not a line as `label --format jsonl` writes it ({cause}). Each line is "
                'one object: {"tokens": [...], "verbs": [{"indices": [1], "label": "BOUNDED"}]}.'
            ) from error


def _json_verb(record: dict[str, Any], verb: dict[str, Any], where: str) -> Annotation | None:
    tokens, indices, text = record["tokens"], verb["indices"], verb["label"]
    if not isinstance(tokens, list) or not all(isinstance(t, str) and t for t in tokens):
        raise TypeError("tokens must be a list of words")
    if not indices or not all(type(i) is int and 0 <= i < len(tokens) for i in indices):
        raise ValueError(f"indices must count the line's {len(tokens)} tokens from 0")
    if not isinstance(text, str | None):
        raise TypeError("a label must be text")
    "".join(tokens).encode()  # JSON can spell half a surrogate pair, which is no text
    _check_length(tokens, where)
    if not (label := clean_label(text or "", where)):
        return None
    columns = {fold(name): value for name, value in verb.items() if isinstance(value, str)}
    del columns["label"]
    document = str(record.get("document") or "")
    return Annotation(tuple(tokens), tuple(sorted(set(indices))), label, document, columns, where)


def _check_length(tokens: Sequence[str], where: str) -> None:
    if len(tokens) > MAX_SENTENCE_TOKENS:
        raise FactorizeError(
            f"{where}: the sentence is longer than the limit of {MAX_SENTENCE_TOKENS:,} tokens. "
            "Give the verb's own sentence alone."
        )


def read_verb_rows(path: Path, label_columns: Sequence[str] = ()) -> list[TableRow]:
    """Read a table of verbs. Without `label_columns`, the label is under one of its usual names."""
    labels: dict[str, Sequence[str]] = dict.fromkeys(label_columns, ())
    required = {"sentence": SENTENCE_HEADINGS, **(labels or {"label": _LABEL_HEADINGS})}
    optional = {"verb": VERB_HEADINGS, "document": ("doc", "document id", "file")}
    return read_table(path, required, optional)


def read_annotation_table(
    path: Path, label_columns: Sequence[str], tagger: Tagger
) -> Iterator[Annotation | None]:
    """Give each row's verb, or None if it has no label. The labels of several columns are joined.

    The tagger helps where the words of a verb cell occur twice in the sentence.
    """
    rows = read_verb_rows(path, label_columns)
    labels = list(dict.fromkeys(label_columns)) or ["label"]
    # Rows that repeat a sentence and a verb stand for its occurrences, from left to right.
    row_counts = Counter(map(_verb_key, rows))
    rows_seen: Counter[tuple[str, str, str]] = Counter()
    for row in rows:
        key = _verb_key(row)
        occurrence = rows_seen[key]
        rows_seen[key] += 1
        parts = [clean_label(row[name], row.address(name)) for name in labels]
        if not all(parts):
            yield None
            continue
        tokens, places = _places(row, tagger)
        if len(places) not in (1, row_counts[key]):
            raise FactorizeError(
                f"{row.address('sentence')}: {len(places)} verbs of this sentence fit the row. "
                "Put asterisks around the one that is meant, as in: She *said* so."
            )
        label = "+".join(filter(None, parts))
        positions = places[0] if len(places) == 1 else places[occurrence]
        cells = _other_cells(row, labels)
        yield Annotation(tokens, positions, label, row["document"], cells, row.address(labels[0]))


def _verb_key(row: TableRow) -> tuple[str, str, str]:
    return row["document"], row["sentence"], row["verb"].lower()


def _other_cells(row: TableRow, labels: Sequence[str]) -> dict[str, str]:
    """Give the row's further cells. The label's is left out, so that it cannot be a feature."""
    taken = {row.header.positions[name] for name in ("sentence", *labels)}
    cells = [*row.cells, *[""] * len(row.header.headings)]
    return {
        fold(heading): cells[position].strip()
        for position, heading in enumerate(row.header.headings)
        if position not in taken and fold(heading)
    }


def _tokenize(text: str) -> tuple[str, ...]:
    return tuple(tokenizer_for("en").tokenize(text))


def _marks(sentence: str) -> re.Pattern[str]:
    """Give the pattern of the marks around the verb. Beside brackets, asterisks are only text."""
    return _BRACKETS if _BRACKETS.search(sentence) else _EMPHASIS


def _within(mark: re.Match[str]) -> str:
    return next(filter(None, mark.groups()))


def without_formula_guard(cell: str) -> str:
    """Remove the apostrophe that keeps a CSV cell from being read as a formula."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def sentence_of(row: TableRow) -> str:
    """Give a row's sentence without the marks around its verb."""
    sentence = without_formula_guard(row["sentence"])
    return _marks(sentence).sub(_within, sentence)


def _places(row: TableRow, tagger: Tagger) -> tuple[tuple[str, ...], list[tuple[int, ...]]]:
    """Give the sentence's tokens, and each group of them that may be the row's verb."""
    sentence = row["sentence"]
    tokens = _tokenize(sentence_of(row))
    _check_length(tokens, row.address("sentence"))
    words = [word for word in _words(_tokenize(row["verb"])) if any(map(str.isalnum, word))]
    marked = _marked_positions(sentence, tokens)
    is_bracketed = fold(row["verb"]) == fold(" ".join(_BRACKETS.findall(sentence)))
    if marked and (is_bracketed or not words):
        return tokens, [marked]
    places = _occurrences(words, tokens) if 0 < len(words) <= MAX_VERB_WORDS else []
    places = [place for place in places if set(place) & set(marked)] or places
    if len(places) > 1 or not words:
        (found,) = find_verbs(tagger, [tokens])
        places = _simple_pasts(places, found) if words else [verb.positions for verb in found]
    if not places:
        missing = f"the verb {row['verb'][:50]!r} is not" if words else "no Simple Past verb is"
        raise FactorizeError(
            f"{row.address('sentence')}: {missing} in this sentence. Give the verb as the "
            "sentence spells it, in a column headed 'verb'."
        )
    return tokens, places


def _words(tokens: Sequence[str]) -> list[str]:
    return [word.lower() for word in penn_words(tokens).words]


def _letter_count(text: str) -> int:
    return sum(map(str.isalnum, unescape(text)))


def _marked_positions(sentence: str, tokens: Sequence[str]) -> tuple[int, ...]:
    """Find the tokens that stand between brackets, asterisks or tags.

    Letters and digits are counted, not tokens, as a mark can change how its neighbours split.
    """
    is_marked: list[bool] = []
    plain_from = 0
    for mark in _marks(sentence).finditer(sentence):
        is_marked += [False] * _letter_count(sentence[plain_from : mark.start()])
        is_marked += [True] * _letter_count(_within(mark))
        plain_from = mark.end()
    positions, start = [], 0
    for position, token in enumerate(tokens):
        end = start + _letter_count(token)
        if any(is_marked[start:end]):
            positions.append(position)
        start = end
    return tuple(positions)


def _occurrences(wanted: list[str], tokens: Sequence[str]) -> list[tuple[int, ...]]:
    """Find where the words stand in order. Of two places that end alike, the shorter is kept."""
    words, positions = _words(tokens), penn_words(tokens).positions
    by_end: dict[int, tuple[int, ...]] = {}
    for start in (index for index, word in enumerate(words) if word == wanted[0]):
        indices = [start]
        for word in wanted[1:]:
            ahead = words[indices[-1] + 1 : indices[-1] + 2 + _GAP]
            if word not in ahead:
                break
            indices.append(indices[-1] + 1 + ahead.index(word))
        else:
            by_end[indices[-1]] = tuple(dict.fromkeys(positions[index] for index in indices))
    return list(by_end.values())


def _simple_pasts(places: list[tuple[int, ...]], found: list[FoundVerb]) -> list[tuple[int, ...]]:
    heads = {verb.head_position for verb in found}
    return [place for place in places if heads.intersection(place)] or places
