"""The aspect score of professional translators against another one's reference."""

from collections.abc import Iterator

from experiments.data import lines_of
from experiments.results import publish
from factorize.evaluation.aspect import aspect_score
from factorize.evaluation.tense_accuracy import translated_verbs
from factorize.evaluation.texts import Text, Translations
from factorize.formats.printing import Table
from factorize.labelling.source_verbs import label_source
from factorize.tenses import target_language

_WMT14 = "translators/wmt14-en-fr"
_NTREX = "translators/ntrex-en-es"
# Each language's source, reference and other translations.
TEXTS = {
    "fr": (
        f"{_WMT14}/src.en",
        f"{_WMT14}/ref.fr",
        {f"WMT14, translator {n}": f"{_WMT14}/translator-{n}.fr" for n in (2, 3, 5, 6, 8)},
    ),
    "es": (
        "parallel/ntrex/ntrex.en",
        f"{_NTREX}/ntrex.es",
        {"NTREX, Mexican translation": f"{_NTREX}/ntrex.es-MX"},
    ),
}


def rows_for(code: str) -> Iterator[list[str]]:
    source, reference, others = TEXTS[code]
    texts = Translations(
        references=[Text(reference, lines_of(reference))],
        systems={name: [Text(path, lines_of(path))] for name, path in others.items()},
        labelled=label_source(lines_of(source), source),
    )
    language = target_language(code)
    aspect = aspect_score(translated_verbs(texts, language), language)
    assert aspect.score is not None
    counts = [str(count) for count in aspect.verb_counts.values()]
    for name in others:
        yield [language.name, name, *counts, f"{aspect.score.scores[name].score:.1f}"]
    yield [language.name, "Trivial: one tense throughout", *counts, f"{aspect.constant:.1f}"]


def main() -> None:
    header = ["Language", "Translation", "Perfective verbs", "Imperfective verbs", "Aspect score"]
    rows = [row for code in TEXTS for row in rows_for(code)]
    publish("tense", "professionals", Table("", header, rows))


if __name__ == "__main__":
    main()
