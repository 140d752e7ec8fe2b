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

# Results lie in `user_data` as plain data, under keys of the form that spaCy gives a token's
# attributes, since only those move with their tokens in `Span.as_doc` and `Doc.from_docs`. spaCy
# also moves the keys of tokens that were cut off, so each key names its word.
_ASPECT, _VERBS = "factorize.aspect:", "factorize.verbs:"
# spaCy's norms for the end of `didn't`, and of `didn ' t`.
_ENDS_OF_CONTRACTION = ("not", "t")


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
                force=True,  # one foreign Doc must not stop an English pipeline
            )
            for doc in batch:
                for key in _keys_in(doc, _ASPECT) + _keys_in(doc, _VERBS):
                    del doc.user_data[key]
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
    Token.set_extension("aspect", getter=_aspect_of, setter=_set_aspect, force=True)
    Doc.set_extension("simple_past", getter=_verbs_of, force=True)


def _key(kind: str, token: Token) -> tuple[str, str, int, None]:
    return "._.", kind + token.text, token.idx, None


def _keys_in(doc: Doc, kind: str) -> list[tuple[str, str, int, None]]:
    keys = (key for key in doc.user_data if isinstance(key, tuple) and key[:1] == ("._.",))
    return [key for key in keys if key[1].startswith(kind)]


def _aspect_of(token: Token) -> str | None:
    return token.doc.user_data.get(_key(_ASPECT, token))


def _set_aspect(token: Token, label: str | None) -> None:
    token.doc.user_data[_key(_ASPECT, token)] = label


def _sentences(doc: Doc) -> list[Span]:
    """Split at punctuation, whatever a parser says, so that every pipeline gives like labels."""
    (are_starts,) = Sentencizer().predict([doc])
    starts = [index for index, is_start in enumerate(are_starts) if is_start]
    return [doc[start:end] for start, end in zip(starts, [*starts[1:], len(doc)], strict=False)]


def _record(verb: LabelledVerb, sentence: Span) -> None:
    """Store a verb under its main word, with its spans counted from there."""
    doc, spans = sentence.doc, _shifted(verb.spans, sentence.start_char)
    head = doc[_token_indices(doc, [spans[verb.indices.index(verb.head)]])[-1]]
    stored = asdict(replace(verb, spans=_shifted(spans, -head.idx)))
    doc.user_data.setdefault(_key(_VERBS, head), []).append(stored)
    for index in _token_indices(doc, spans):
        doc[index]._.aspect = None if verb.label == NULL else verb.label


def _shifted(spans: Iterable[Sequence[int]], by: int) -> tuple[tuple[int, int], ...]:
    return tuple((start + by, end + by) for start, end in spans)


def _token_indices(doc: Doc, spans: Iterable[Sequence[int]]) -> tuple[int, ...]:
    """Find spaCy's tokens in the spans: `didn't` gives `did`, and `re-elected` both words."""
    indices = []
    for start, end in spans:
        first, *others = doc.char_span(start, end, alignment_mode="expand")
        inside = [token for token in others if token.idx + len(token) <= end]
        words = (t for t in inside if not t.is_punct and t.norm_ not in _ENDS_OF_CONTRACTION)
        indices += [first.i, *(token.i for token in words)]
    return tuple(dict.fromkeys(indices))


def _verbs_of(doc: Doc) -> list[LabelledVerb]:
    """Give the groups whose main verb is in the Doc, with those of their words that are too."""
    text = doc.text
    return [
        _restored(stored, doc, start, len(text))
        for mark, name, start, end in sorted(_keys_in(doc, _VERBS), key=lambda key: key[2])
        if start >= 0 and text.startswith(name.removeprefix(_VERBS), start)
        for stored in doc.user_data[mark, name, start, end]
    ]


def _restored(stored: dict[str, Any], doc: Doc, head_start: int, length: int) -> LabelledVerb:
    spans = _shifted(stored["spans"], head_start)
    spans = tuple((start, end) for start, end in spans if start >= 0 and end <= length)
    predictions = tuple(
        Prediction(each["label"], each["probability"], tuple(map(tuple, each["reasons"])))
        for each in stored["predictions"]
    )
    return LabelledVerb(
        indices=_token_indices(doc, spans),
        head=_token_indices(doc, [(head_start, head_start + 1)])[0],
        lemma=stored["lemma"],
        pattern=stored["pattern"],
        predictions=predictions,
        text=stored["text"],
        spans=spans,
    )
