"""Tag training text with en_core_web_trf, for the builtin tagger to learn from.

Resumable: each finished part stays in the work folder.
"""

import json
import re
import tarfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from experiments.data import DATA, UN_TRAINING, WORK, is_held_out, training_lines
from factorize.corpus.lines import read_lines
from factorize.corpus.tokenizer import tokenizer_for
from factorize.files import json_line, write_lines
from factorize.tagging import TaggedSentence, Tagger
from factorize.tagging.penn import penn_words
from factorize.tagging.spacy_tagger import SpacyTagger

FOLDER = WORK / "teacher"
PART_SENTENCES = 1000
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


@cache
def teacher() -> Tagger:
    import torch

    tagger = SpacyTagger("en_core_web_trf")
    # bfloat16 is three times as fast where the processor has it, and gives the same tags.
    for node in tagger.pipeline.get_pipe("transformer").model.walk():
        for shim in node.shims:
            for layer in shim._model.modules():
                if isinstance(layer, torch.nn.Linear):
                    layer.to(torch.bfloat16)
    return tagger


def keep(name: str, sentences: Iterable[TaggedSentence]) -> None:
    write_lines(FOLDER / f"{name}.jsonl", (json_line([s.words, s.tags]) for s in sentences))


def teach(source: str, sentences: Sequence[Sequence[str]]) -> None:
    import torch

    for part, start in enumerate(range(0, len(sentences), PART_SENTENCES)):
        name = f"{source}-{part:03}"
        if not (FOLDER / f"{name}.jsonl").exists():
            # Sorted, so that little of a batch is padding.
            batch = sorted(sentences[start : start + PART_SENTENCES], key=len)
            with torch.autocast("cpu", dtype=torch.bfloat16):
                keep(name, teacher().tag(batch))
            print(name, sum(map(len, batch)), "words", flush=True)


def taught(source: str) -> list[TaggedSentence]:
    return [
        TaggedSentence(*json.loads(line))
        for path in sorted(FOLDER.glob(f"{source}-*.jsonl"))
        for line in read_lines(path)
    ]
