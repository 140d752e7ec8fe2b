"""How often the matcher finds the verb that translates an English one, on model-labelled verbs."""

from collections.abc import Iterator
from dataclasses import dataclass

from experiments.measures.tense.labels import TEST, LabelledText
from experiments.results import publish
from factorize.formats.printing import Table
from factorize.tenses import TargetVerb, target_language
from factorize.tenses.matching import AlignedPair, EnglishVerb
from factorize.tenses.translations import aligned_pairs

NAMES = {
    "news-fr": "News, French",
    "un-fr": "UN, French",
    "news-es": "News, Spanish",
    "un-es": "UN, Spanish",
    "news-ru": "News, Russian",
}
SURE = 0.9


@dataclass(frozen=True)
class Answer:
    label: int | None
    match: TargetVerb | None
    trivial: TargetVerb | None


def is_right(match: TargetVerb | None, label: int | None) -> bool:
    return label in match.indices if match else label is None


def nearest_finite(aligned: AlignedPair, verb: EnglishVerb) -> TargetVerb | None:
    """The finite verb that stands at most nearly the same share of its sentence."""
    place = verb.head / len(aligned.pair.english) * len(aligned.pair.target)
    finite = (other for other in aligned.candidates if other.finite)
    return min(finite, key=lambda other: abs(other.indices[-1] - place), default=None)


def answers(text: LabelledText) -> Iterator[Answer]:
    """The text is aligned as `compare` aligns a reference."""
    pairs, labels = text.pairs(), text.labels()
    aligned = aligned_pairs([*pairs.values()], target_language(text.language), map, len(pairs))
    for line, each in zip(pairs, aligned, strict=True):
        for verb, match in zip(each.pair.verbs, each.matches(), strict=True):
            if (line, verb.head) in labels:
                yield Answer(labels[line, verb.head], match, nearest_finite(each, verb))


def row(name: str, some: list[Answer]) -> list[str]:
    right = sum(is_right(each.match, each.label) for each in some)
    trivial = sum(is_right(each.trivial, each.label) for each in some)
    return [
        name,
        str(len(some)),
        f"{100 * right / len(some):.1f}",
        f"{100 * trivial / len(some):.1f}",
    ]


def main() -> None:
    by_text = {NAMES[text.name]: list(answers(text)) for text in TEST}
    every = [answer for some in by_text.values() for answer in some]
    groups = by_text | {
        "**All**": every,
        f"Confidence of {SURE} or more": [
            a for a in every if a.match and a.match.confidence >= SURE
        ],
        "Lower confidence": [a for a in every if a.match and a.match.confidence < SURE],
        "No verb was chosen": [a for a in every if not a.match],
    }
    header = ["Verbs of", "Count", "Right, %", "Trivial: the nearest finite verb, %"]
    publish("tense", "matching", Table("", header, [row(*group) for group in groups.items()]))


if __name__ == "__main__":
    main()
