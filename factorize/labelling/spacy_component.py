"""`nlp.add_pipe("factorize")`. spaCy imports this by its entry point for every pipeline, so the
labeller is imported only when it is used."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

import factorize
from factorize.errors import FactorizeError
from factorize.labels import NULL, LabelledVerb, Prediction

# The verbs are stored here as plain data, so that a Doc can be saved or sent between processes.
_VERBS = "factorize.verbs"


@Language.factory(
    "factorize",
    default_config={"models": [], "min_confidence": 0.0, "explain": False},
    assigns=["token._.aspect", "doc._.simple_past"],
)
def make_component(
    nlp: Language, name: str, models: list[str], min_confidence: float, explain: bool
) -> "AspectComponent":
    if nlp.lang not in ("en", "xx"):
        raise FactorizeError(f"factorize labels English, but this pipeline is for '{nlp.lang}'.")
    return AspectComponent(models, min_confidence, explain)


class AspectComponent:
    """Sets `token._.aspect` and `doc._.simple_past`, from the text alone."""

    def __init__(self, models: Sequence[str], min_confidence: float, explain: bool) -> None:
        self.models = [Path(model) for model in models]
        self.min_confidence = min_confidence
        self.explain = explain
        _add_extensions()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        _add_extensions()  # a new worker process has none yet
        for batch in minibatch(docs, batch_size):
            sentences = [sentence for doc in batch for sentence in _sentences(doc)]
            results = factorize.label(
                [sentence.text for sentence in sentences],
                models=self.models,
                min_confidence=self.min_confidence,
                explain=self.explain,
            )
            for doc in batch:
                doc.user_data[_VERBS] = []
            for sentence, result in zip(sentences, results, strict=True):
                for verb in result.verbs:
                    _record(verb, sentence)
            yield from batch

    def to_disk(self, path: Path, exclude: Iterable[str] = ()) -> None:
        """Save the chosen models with the pipeline, so that it can be moved."""
        from factorize.labelling.classifier.model import AspectModel

        for number, model in enumerate(self.models, 1):
            AspectModel.load(model).save(Path(path, str(number)))

    def from_disk(self, path: Path, exclude: Iterable[str] = ()) -> "AspectComponent":
        numbers = range(1, len(self.models) + 1)
        self.models = [Path(path, str(number)).resolve() for number in numbers]
        return self


def _add_extensions() -> None:
    if not Token.has_extension("aspect"):
        Token.set_extension("aspect", default=None)
    Doc.set_extension("simple_past", getter=_verbs_of, force=True)


def _sentences(doc: Doc) -> list[Span]:
    """Split at punctuation, whatever a parser says, so that every pipeline gives like labels."""
    (are_starts,) = Sentencizer().predict([doc])
    starts = [index for index, is_start in enumerate(are_starts) if is_start]
    return [doc[start:end] for start, end in zip(starts, [*starts[1:], len(doc)], strict=False)]


def _record(verb: LabelledVerb, sentence: Span) -> None:
    doc, offset = sentence.doc, sentence.start_char
    spans = tuple((offset + start, offset + end) for start, end in verb.spans)
    head_span = spans[verb.indices.index(verb.head)]
    doc.user_data[_VERBS].append(asdict(replace(verb, spans=spans)) | {"head": head_span})
    for index in _token_indices(doc, spans):
        doc[index]._.aspect = None if verb.label == NULL else verb.label


def _token_indices(doc: Doc, spans: Iterable[Sequence[int]]) -> tuple[int, ...]:
    """Find spaCy's tokens for Moses' ones: `didn` gives `did`, and `re-elected` both words."""
    indices = []
    for start, end in spans:
        first, *others = doc.char_span(start, end, alignment_mode="expand")
        inside = [token for token in others if token.idx + len(token) <= end]
        indices += [first.i, *(token.i for token in inside if not token.is_punct)]
    return tuple(dict.fromkeys(indices))


def _verbs_of(doc: Doc) -> list[LabelledVerb]:
    """Give the groups, with indices into the Doc's tokens and spans in its text."""
    return [_restored(stored, doc) for stored in doc.user_data.get(_VERBS, ())]


def _restored(stored: dict[str, Any], doc: Doc) -> LabelledVerb:
    predictions = tuple(
        Prediction(each["label"], each["probability"], tuple(map(tuple, each["reasons"])))
        for each in stored["predictions"]
    )
    return LabelledVerb(
        indices=_token_indices(doc, stored["spans"]),
        head=_token_indices(doc, [stored["head"]])[-1],
        lemma=stored["lemma"],
        pattern=stored["pattern"],
        predictions=predictions,
        text=stored["text"],
        spans=tuple((start, end) for start, end in stored["spans"]),
    )
