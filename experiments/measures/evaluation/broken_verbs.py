"""How often blind judgements agree with what `compare` says became of a verb."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

from experiments.data import DATA
from experiments.measures.evaluation import wmt14
from experiments.results import publish
from factorize.evaluation.compare import compare
from factorize.evaluation.comparison import Comparison
from factorize.evaluation.verb_outcomes import NOT_WHOLE, TITLES, WHOLE
from factorize.formats.lines import read_lines
from factorize.formats.printing import NO_VALUE, Table

EUROPARL = DATA / "judged" / "europarl"
TRANSLATORS = DATA / "translators" / "wmt14-en-fr"
PROFESSIONALS = ["translator-2", "translator-3", "translator-5"]
LANGUAGE_MODELS = ["bloom", "mt0-xxl"]

# For each system: the outcome that `compare` gives one verb, and whether it was judged wrong.
JudgedVerb = dict[str, tuple[str, bool]]


def europarl() -> Comparison:
    return compare(
        reference=EUROPARL / "reference.fr.xz",
        source=EUROPARL / "source.en.xz",
        candidate={name: EUROPARL / f"{name}.fr.xz" for name in ("baseline", "balance-0.5")},
        tense=True,
    )


def news() -> Comparison:
    numbers = list(map(int, read_lines(TRANSLATORS / "lines.txt")))
    outputs = {name: list(read_lines(TRANSLATORS / f"{name}.fr")) for name in PROFESSIONALS}
    for name in LANGUAGE_MODELS:
        lines = list(read_lines(wmt14.SYSTEMS[name]))
        outputs[name] = [lines[number - 1] for number in numbers]
    return compare(
        reference=TRANSLATORS / "ref.fr",
        source=TRANSLATORS / "src.en",
        candidate=outputs,
        tense=True,
    )


def judged_verbs(comparison: Comparison, judgements: Path) -> Iterator[JudgedVerb]:
    """Pair the verbs that were drawn at random with their rows in the comparison."""
    rows, seen = {}, Counter[tuple[str, str]]()
    for row in comparison.verbs:
        key = str(row["line"]), str(row["verb"])
        seen[key] += 1
        rows[*key, str(seen[key])] = row
    for judged in csv.DictReader(read_lines(judgements), delimiter="\t"):
        found = rows.get((judged["line"], judged["verb"], judged["occurrence"]))
        systems = comparison.measurements.texts.systems
        answers = {judged[name] for name in systems}
        is_judged = answers <= {"right", "aspect", "tense", "form", "missing"}
        if found and is_judged and judged["drawn"] == "random":
            yield {
                name: (str(found[f"{name}_outcome"]), judged[name] != "right") for name in systems
            }


def share(answers: list[bool]) -> str:
    return f"{sum(answers)} of {len(answers)}" if answers else NO_VALUE


def column(verbs: list[JudgedVerb], systems: list[str]) -> list[str]:
    answers = [verb[name] for verb in verbs for name in systems]
    cells = [share([wrong for outcome, wrong in answers if outcome == kind]) for kind in TITLES]
    confirmed = [
        verb[broken][1] and not verb[whole][1]
        for verb in verbs
        for whole, broken in permutations(systems, 2)
        if verb[whole][0] in WHOLE and verb[broken][0] in NOT_WHOLE
    ]
    return [*cells, share([wrong for _, wrong in answers]), share(confirmed)]


def main() -> None:
    of_moses = list(judged_verbs(europarl(), EUROPARL / "verbs.tsv"))
    of_news = list(judged_verbs(news(), DATA / "judged" / "wmt14.tsv"))
    columns = {
        "Verbs judged wrong": [*TITLES.values(), "All verbs", "Listed as broken, and confirmed"],
        "Moses": column(of_moses, ["baseline", "balance-0.5"]),
        "bloom and mt0-xxl": column(of_news, LANGUAGE_MODELS),
        "Three professionals": column(of_news, PROFESSIONALS),
    }
    rows = list(zip(*columns.values(), strict=True))
    publish("evaluation", "broken-verbs", Table("", list(columns), rows))


if __name__ == "__main__":
    main()
