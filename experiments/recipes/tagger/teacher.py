"""The text that the builtin tagger learns from, and its tags, by annotators or en_core_web_trf."""

import re
import tarfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from importlib.metadata import version

import torch

from experiments.cache import cached
from experiments.data import DATA, TRAINING_TREEBANK, UN_TRAINING, is_held_out, training_lines
from experiments.treebanks import gold_sentences
from factorize.labelling.tagging import TaggedSentence, Tagger
from factorize.labelling.tagging.penn import penn_words
from factorize.labelling.tagging.spacy_tagger import SpacyTagger
from factorize.text.tokenizer import tokenizer_for

TEACHER = "en_core_web_trf"
PART_SENTENCES = 250
MOST_WORDS = 90
ESSAY_SENTENCES = 7000
# A past tense or participle that no auxiliary or article settles.
AMBIGUOUS = re.compile(
    r"(?<!has)(?<!have)(?<!had)(?<!\bbe)(?<!been)(?<!being)(?<!\bis)(?<!\bare)(?<!the) "
    r"([a-z]+[a-df-z]ed|agreed|made|said|held|set|put|met|led|sent|found|left|brought|paid|spent"
    r"|kept|lost|built|told|felt|meant|sought|cut|laid|won|read|heard|thought|did)\b"
)


def essays_and_articles() -> Iterator[str]:
    """Sentences of SitEnt's documents, without the MASC texts that test the classifier."""
    tested = [path.stem for path in (DATA / "aspect/telicity/MASC").rglob("*.txt")]
    with tarfile.open(DATA / "aspect/sitent/annotated_corpus.tar.xz") as archive:
        for member in archive:
            name = member.name.removesuffix(".txt")
            is_text = name.startswith("raw_text/") and not name.endswith(tuple(tested))
            if is_text and (file := archive.extractfile(member)):
                text = " ".join(file.read().decode(errors="replace").split())
                yield from re.split(r"(?<=[a-z)\"][.?!]) (?=[A-Z\"])", text)


def sentences_of(lines: Iterable[str]) -> list[list[str]]:
    sentences = (penn_words(tokenizer_for("en").tokenize(line)).words for line in lines)
    return [words for words in sentences if 0 < len(words) <= MOST_WORDS]


def treebank_sentences() -> list[TaggedSentence]:
    return [
        TaggedSentence(penn.words, [gold.tags[position] for position in penn.positions])
        for gold in gold_sentences(TRAINING_TREEBANK)
        if not is_held_out(" ".join(gold.words))
        for penn in [penn_words(gold.words)]
    ]


def general_text() -> dict[str, list[str]]:
    def of(name: str) -> list[str]:
        return [line.text for line in training_lines(name)]

    essays = [s for s in essays_and_articles() if AMBIGUOUS.search(s) and not is_held_out(s)]
    return {
        "un": of(UN_TRAINING),
        "ntrex": of("parallel/ntrex/ntrex.en"),
        "novels": of("parallel/novels/novels.en"),
        "sitent": essays[:ESSAY_SENTENCES],
    }


def in_bfloat16() -> torch.autocast:
    """Compute in bfloat16 where the processor has it, which is three times as fast."""
    # oneDNN also "supports" it on older processors, by an emulation that is slower than float32.
    is_native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast("cpu", dtype=torch.bfloat16, enabled=is_native)


@cache
def _teacher() -> Tagger:
    return SpacyTagger(TEACHER)


def _tags_of(sentences: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    with in_bfloat16():
        return [sentence.tags for sentence in _teacher().tag(sentences)]


def teach(sentences: Sequence[Sequence[str]]) -> list[TaggedSentence]:
    """Tag the sentences with the teacher, in parts that are kept, so that a rerun resumes."""
    # Sorted, so that little of a batch is padding.
    ordered = sorted(sentences, key=len)
    taught: list[TaggedSentence] = []
    for start in range(0, len(ordered), PART_SENTENCES):
        part = ordered[start : start + PART_SENTENCES]
        tags = cached("teacher-tags", partial(_tags_of, part), part, version(TEACHER))
        taught += map(TaggedSentence, part, tags)
        print(f"teacher: {len(taught):,} of {len(ordered):,} sentences", flush=True)
    return taught
