"""The output formats, by name."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from factorize.errors import FactorizeError
from factorize.factors.marian import MarianWriter
from factorize.factors.moses import OPENNMT_SEPARATOR
from factorize.factors.writer import FactorWriter, Writer, beside
from factorize.files import encode_lines, json_line
from factorize.labels import LabelledSentence, LabelledVerb, Prediction

# Sockeye splits at any Unicode space, and OpenNMT strips those at the ends of a line.
# To Moses they are part of a token, so unescaped they would shift the factors.
_INNER_SPACE = re.compile(r"[^\S \n]")
_FACTORS = re.compile(r"\|[^ \n]*")


def _escape_inner_spaces(text: str) -> str:
    return _INNER_SPACE.sub(lambda space: f"&#{ord(space[0])};", text)


class MosesWriter(FactorWriter):
    def convert(self, factored: str) -> list[bytes]:
        return [factored.encode()]


class SockeyeWriter(FactorWriter):
    """The words in one file, and each model's factors in another."""

    def paths(self, output: Path) -> list[Path]:
        numbers = range(1, len(self.label_sets) + 1)
        return [output, *(beside(output, f".factor{n}", compressed_alike=True) for n in numbers)]

    def convert(self, factored: str) -> list[bytes]:
        words = _escape_inner_spaces(_FACTORS.sub("", factored))
        lines = [line.replace("|", " ").split(" ") for line in factored.split("\n")]
        width = len(self.label_sets) + 1
        factors = (
            "\n".join([" ".join(fields[which::width]) for fields in lines])
            for which in range(1, width)
        )
        return [text.encode() for text in (words, *factors)]


class OpenNmtWriter(FactorWriter):
    def convert(self, factored: str) -> list[bytes]:
        text = factored.replace(OPENNMT_SEPARATOR, f"&#{ord(OPENNMT_SEPARATOR)};")
        return [_escape_inner_spaces(text).replace("|", OPENNMT_SEPARATOR).encode()]


class JsonlWriter(Writer):
    def encode(self, sentences: Sequence[LabelledSentence]) -> list[bytes]:
        lines = (
            json_line({"tokens": sentence.tokens, "verbs": list(map(_verb_json, sentence.verbs))})
            for sentence in sentences
        )
        return [encode_lines(lines)]


def _verb_json(verb: LabelledVerb) -> dict[str, object]:
    described = {"indices": verb.indices, "lemma": verb.lemma, "pattern": verb.pattern}
    predictions = list(map(_prediction_json, verb.predictions))
    return described | predictions[0] | ({"labels": predictions} if predictions[1:] else {})


def _prediction_json(prediction: Prediction) -> dict[str, object]:
    described = {"label": prediction.label, "probability": round(prediction.probability, 4)}
    if prediction.reasons:
        described["reasons"] = [
            {"feature": feature, "weight": round(weight, 4)}
            for feature, weight in prediction.reasons
        ]
    return described


FACTOR_WRITERS: dict[str, type[FactorWriter]] = {
    "moses": MosesWriter,
    "sockeye": SockeyeWriter,
    "marian": MarianWriter,
    "opennmt": OpenNmtWriter,
}
WRITERS: dict[str, type[Writer]] = {**FACTOR_WRITERS, "jsonl": JsonlWriter}


def writer_for(name: str, label_sets: Iterable[Iterable[str]]) -> Writer:
    """`label_sets` has the labels of each model, in the order of the factors."""
    if name not in WRITERS:
        raise FactorizeError(f"there is no format '{name}'. Choose from {', '.join(WRITERS)}.")
    return WRITERS[name](tuple(map(tuple, label_sets)))
