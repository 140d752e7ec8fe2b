"""Any English spaCy pipeline as a tagger."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from factorize.errors import PYTHON, FactorizeError, MissingDependencyError, import_extra
from factorize.labelling.tagging.protocol import TaggedSentence, Tagger

DEFAULT_PIPELINE = "en_core_web_sm"


def load_pipeline(name: str, *, exclude: Sequence[str], needed_for: str) -> Any:
    """Load a spaCy pipeline by name or folder."""
    spacy = import_extra("spacy", extra="spacy", needed_for=needed_for)
    try:
        return spacy.load(name, exclude=list(exclude))
    except OSError as error:
        if Path(name).exists() or not name.isidentifier():
            raise FactorizeError(
                f"{name}: not a spaCy pipeline. Name the folder that holds its config.cfg."
            ) from error
        raise MissingDependencyError(
            f"{needed_for} needs the spaCy pipeline {name}. Run: {PYTHON} -m spacy download {name}"
        ) from error


class SpacyTagger(Tagger):
    def __init__(self, pipeline: str = DEFAULT_PIPELINE, *, parse: bool = False) -> None:
        unused = ["ner", "senter"] + ([] if parse else ["parser", "lemmatizer"])
        self.pipeline = load_pipeline(pipeline, exclude=unused, needed_for="the spacy tagger")
        self._parse = parse
        needed = ["tagger", "parser"] if parse else ["tagger"]
        if self.pipeline.lang != "en" or not all(map(self.pipeline.has_pipe, needed)):
            raise FactorizeError(
                f"{pipeline}: not an English pipeline with a {' and a '.join(needed)}. "
                f"Try {DEFAULT_PIPELINE}."
            )

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[TaggedSentence]:
        from spacy.tokens import Doc

        # Outside a memory zone, spaCy keeps every word that it has ever seen.
        with self.pipeline.memory_zone():
            docs = (Doc(self.pipeline.vocab, words=list(words)) for words in sentences)
            tagged = zip(sentences, self.pipeline.pipe(docs, batch_size=64), strict=True)
            return [self._record(words, doc) for words, doc in tagged]

    def _record(self, words: Sequence[str], doc: Any) -> TaggedSentence:
        tags = [token.tag_ for token in doc]
        if not self._parse:
            return TaggedSentence(words, tags)
        return TaggedSentence(
            words,
            tags,
            heads=[token.head.i for token in doc],
            relations=[token.dep_ for token in doc],
            lemmas=[token.lemma_ for token in doc],
        )
