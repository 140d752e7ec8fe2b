"""The text that the builtin tagger learns from, without the held-out lines."""

import re
import tarfile
from collections.abc import Iterable, Iterator

from experiments.data import DATA, TRAINING_TREEBANK, UN_TRAINING, is_held_out, training_lines
from experiments.treebanks import gold_sentences
from factorize.labelling.tagging import TaggedSentence
from factorize.labelling.tagging.penn import penn_words
from factorize.text.tokenizer import tokenizer_for

UN_EXCERPTS = "parallel/un/un-train.en.xz"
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


def distinct_lines(name: str) -> list[str]:
    return list(dict.fromkeys(line.text for line in training_lines(name)))


def text_other_than_europarl() -> dict[str, list[str]]:
    """Give what the later stages read: the general text, with all of SitEnt and more UN text."""
    return general_text() | {
        "sitent": [line for line in essays_and_articles() if not is_held_out(line)],
        "un-excerpts": distinct_lines(UN_EXCERPTS),
    }
