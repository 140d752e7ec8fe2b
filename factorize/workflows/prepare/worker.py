"""What a worker does with one shard. Each step is a pure function of its job and its parcel."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from factorize.corpus.cleaning import Fate, Limits, judge, keys_of, sentence_keys, token_counts
from factorize.corpus.escaping import escape_reserved, split_tokens
from factorize.corpus.lines import in_batches
from factorize.corpus.manifest import SPLITS
from factorize.corpus.normalizer import normalize
from factorize.corpus.tokenizer import tokenizer_for
from factorize.corpus.truecaser import Recasing, count_forms, tokens_of
from factorize.factors.formats import FACTOR_WRITERS
from factorize.files import encode_lines
from factorize.labels import LabelledSentence
from factorize.workflows.prepare.fingerprints import PinnedLabelling, pinned_labeller
from factorize.workflows.prepare.settings import TextSettings
from factorize.workflows.prepare.store import Parcel

SIDES = ("source", "target")


@dataclass(frozen=True)
class Labelling:
    pinned: PinnedLabelling
    format: str


def decode_lines(block: bytes) -> list[str]:
    return block.decode().split("\n")[:-1]


def encode_json(value: object) -> bytes:
    return json.dumps(value).encode()


def tokenized(lines: Sequence[str], language: str, settings: TextSettings) -> list[str]:
    """Lines of escaped tokens with one space between them."""
    language = language.replace("-", "_").partition("_")[0]
    if settings.normalize:
        lines = normalize(lines, language, settings.normalizer_version)
    if settings.tokenize:
        return list(map(tokenizer_for(language).tokenize_to_text, lines))
    return [" ".join(split_tokens(escape_reserved(line))) for line in lines]


def _with_vocabulary(side: str, lines: Sequence[str]) -> Parcel:
    vocabulary = sorted(set(tokens_of(" ".join(lines))))
    return {side: encode_lines(lines), f"{side}.vocabulary": encode_lines(vocabulary)}


def tokenize_pairs(job: tuple[TextSettings, Limits | None], parcel: Parcel) -> Parcel:
    settings, limits = job
    sources, targets = (
        tokenized(decode_lines(parcel[f"{side}.raw"]), language, settings)
        for side, language in zip(SIDES, settings.languages, strict=True)
    )
    fates = judge(sources, targets, limits) if limits else np.zeros(len(sources), np.uint8)
    fates[np.frombuffer(parcel["unaligned"], bool)] = Fate.UNALIGNED
    return {
        **parcel,
        **_with_vocabulary("source", sources),
        **_with_vocabulary("target", targets),
        "fates": fates.tobytes(),
        "source.keys": sentence_keys(sources).tobytes(),
        "pair.keys": keys_of(map("\n".join, zip(sources, targets, strict=True))).tobytes(),
        "document.keys": keys_of(decode_lines(parcel["documents"])).tobytes(),
    }


def lines_of_split(block: bytes, fates: bytes, split: str) -> list[str]:
    chosen = np.frombuffer(fates, np.uint8) == Fate[split.upper()]
    if not chosen.any():
        return []
    return list(map(bytes.decode, compress(block.split(b"\n"), chosen.tolist())))


def count_casings(_: None, parcel: Parcel) -> Parcel:
    texts = {
        side: "\n".join(lines_of_split(parcel[side], parcel["fates"], "train")) for side in SIDES
    }
    return {side: encode_json(count_forms(text)) for side, text in texts.items()}


def _recased(lines: list[str], parcel: Parcel, side: str) -> list[str]:
    stored = parcel.get(f"{side}.recasing")
    if not (stored and lines):
        return lines
    return Recasing(**json.loads(stored)).apply("\n".join(lines)).split("\n")


def try_tagger(pinned: PinnedLabelling) -> None:
    """A tagger that is not installed should stop the run now, not at its last pass."""
    pinned_labeller(pinned).label_tokens([["It", "worked", "."]])


def labelled(
    lines: Sequence[str], recased: Sequence[str], pinned: PinnedLabelling
) -> tuple[bytes, Counter[str]]:
    """Tag `lines`, which still have their case, and put the labels on the recased tokens."""
    labeller = pinned_labeller(pinned)
    factored: list[str] = []
    verbs: Counter[str] = Counter()
    for batch in in_batches(lines):
        sentences = labeller.label_tokens([line.split(" ") if line else [] for line in batch.lines])
        for number, sentence in enumerate(sentences, batch.first_line - 1):
            if recased[number] != lines[number]:
                tokens = recased[number].split(" ")
                sentence = LabelledSentence(tokens, sentence.verbs, sentence.factor_count)
            factored.append(sentence.factored)
        verbs.update(verb.label for sentence in sentences for verb in sentence.verbs)
    return encode_lines(factored), verbs


def converted(factored: bytes, job: Labelling) -> list[bytes]:
    return FACTOR_WRITERS[job.format](job.pinned.label_sets).convert(factored.decode())


def finish_pairs(job: Labelling | None, parcel: Parcel) -> Parcel:
    result: Parcel = {}
    counts = {}
    for split in SPLITS:
        lines = {side: lines_of_split(parcel[side], parcel["fates"], split) for side in SIDES}
        recased = {side: _recased(lines[side], parcel, side) for side in SIDES}
        result |= {f"{split}.{side}": encode_lines(recased[side]) for side in SIDES}
        verbs: Counter[str] = Counter()
        if job:
            factored, verbs = labelled(lines["source"], recased["source"], job.pinned)
            result[f"{split}.factored"] = factored
            if job.format != "moses":
                blocks = enumerate(converted(factored, job))
                result |= {f"{split}.converted.{n}": block for n, block in blocks}
        tokens = {f"{side}_tokens": int(token_counts(lines[side]).sum()) for side in SIDES}
        counts[split] = {"pairs": len(lines["source"]), **tokens, "verbs": verbs}
    return result | {"counts": encode_json(counts)}


def tokenize_monolingual(settings: TextSettings, parcel: Parcel) -> Parcel:
    lines = tokenized(decode_lines(parcel["target.raw"]), settings.language, settings)
    return _with_vocabulary("target", lines)


def finish_monolingual(_: None, parcel: Parcel) -> Parcel:
    """A language model that has seen the references would flatter every system."""
    lines = decode_lines(parcel["target"])
    full = list(filter(None, lines))
    unseen = ~np.isin(sentence_keys(full), np.frombuffer(parcel["references"], "<u8"))
    kept = _recased(list(compress(full, unseen.tolist())), parcel, "target")
    counts = {
        "lines": len(kept),
        "tokens": int(token_counts(kept).sum()),
        Fate.EMPTY.label: len(lines) - len(full),
        Fate.HELD_OUT.label: len(full) - len(kept),
    }
    return {"target": encode_lines(kept), "counts": encode_json(counts)}
