"""Measure the shipped classifiers on verbs that they never saw, for docs/results/boundedness.md."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from experiments.cache import cached
from experiments.data import DATA, UN_HELD_OUT, lines_of
from experiments.papers.corpora import masc_simple_past
from experiments.recipes.boundedness import written
from experiments.recipes.boundedness.labelled import (
    finder_fingerprint,
    masc_verbs,
    model_labelled,
    single_verbs,
    tagged,
)
from experiments.recipes.boundedness.telicity import telicity_of
from experiments.recipes.boundedness.vectors import rows_of
from experiments.results import publish
from factorize import label
from factorize.formats.printing import Table, p_text
from factorize.labelling.annotations.records import Annotation, Example
from factorize.labelling.classifier.cross_validation import be_have_rule
from factorize.labelling.classifier.model import AspectModel
from factorize.labels import BOUNDED, NULL, UNBOUNDED, Prediction
from factorize.statistics import cohen_kappa, mcnemar
from factorize.tenses.french import FRENCH
from factorize.tenses.matching import WEIGHTS_PATH
from factorize.tenses.projection import project_tensed
from factorize.training.project import source_sentences
from factorize.training.scores import are_right, score

PAGE = "boundedness"
MODELS = ("boundedness", "boundedness-large")
UN_FRENCH = "parallel/un/un-dev.fr"
THRESHOLDS = (0.5, 0.7, 0.9)


@cache
def held_out_verbs() -> dict[str, list[Example]]:
    """Every annotated verb counts, those that the finder misses too."""
    sets = {
        "UN reports": single_verbs("un-reports-test"),
        "UN": model_labelled("un-dev"),
        "MASC": masc_verbs(),
        "Mixed": single_verbs("mixed-test"),
    }
    return {name: tagged(annotations) for name, annotations in sets.items()}


def predictions(model_name: str, examples: Sequence[Example]) -> list[Prediction]:
    model = AspectModel.load(Path(model_name))
    return [model.decide(row) for row in rows_of(model.features, [e.verb for e in examples])]


def labels_by(model_name: str, examples: Sequence[Example]) -> list[str]:
    return [prediction.label for prediction in predictions(model_name, examples)]


def _baselines(examples: Sequence[Example]) -> dict[str, list[str]]:
    return {
        "Always BOUNDED": [BOUNDED] * len(examples),
        "*be*/*have* rule": [be_have_rule(each.verb.group.lemma) for each in examples],
    }


def _accuracy(gold: list[str], predicted: list[str]) -> str:
    scores = score(gold, predicted)
    low, high = scores.interval
    return f"{100 * scores.accuracy:.1f} [{100 * low:.1f}, {100 * high:.1f}]"


def _p_value(gold: list[str], first: list[str], second: list[str]) -> str:
    return p_text(mcnemar(are_right(gold, first), are_right(gold, second)).p_value)


def _accuracy_rows(
    title: str, examples: Sequence[Example], models: Sequence[str]
) -> Iterator[tuple[str, ...]]:
    gold = [each.label for each in examples]
    systems = _baselines(examples) | {f"`{name}`": labels_by(name, examples) for name in models}
    above = None
    for system, labels in systems.items():
        yield (
            "" if above else f"{title} ({len(gold):,})",
            system,
            _accuracy(gold, labels),
            f"{score(gold, labels).classes[UNBOUNDED].f1:.3f}",
            _p_value(gold, labels, above) if above else "",
        )
        above = labels


def accuracy_table(sets: Mapping[str, Sequence[Example]], models: Sequence[str] = MODELS) -> Table:
    rows = [row for title in sets for row in _accuracy_rows(title, sets[title], models)]
    header = ("Verbs", "Classifier", "Accuracy, %", "F1 of UNBOUNDED", "p against the row above")
    return Table("", header, rows)


def _everyday_verbs() -> list[Example]:
    return tagged(
        [
            Annotation(tuple(tokens), (position,), factor)
            for _, tokens, factors in written.everyday_sentences()
            for position, factor in enumerate(factors)
            if factor != NULL
        ]
    )


def change_table(earlier_checkout: Path) -> Table:
    """Set each model beside that of an earlier version. Both are given the same verbs."""
    sets = held_out_verbs() | {"Plain sentences": _everyday_verbs()}
    rows = []
    for name, (title, examples) in product(MODELS, sets.items()):
        gold = [each.label for each in examples]
        earlier = labels_by(str(earlier_checkout / "factorize" / "models" / name), examples)
        now = labels_by(name, examples)
        systems = _baselines(examples)["*be*/*have* rule"], earlier, now
        errors = [str(len(gold) - sum(are_right(gold, labels))) for labels in systems]
        p_value = _p_value(gold, now, earlier)
        rows.append((f"`{name}`", f"{title} ({len(gold):,})", *errors, p_value))
    header = ("Model", "Verbs", "Errors of the rule", "Errors before", "Errors now", "p")
    return Table("", header, rows)


def everyday_table(models: Sequence[str] = MODELS) -> Table:
    """Count whole sentences: those whose groups are right, and of those, whose labels are too."""
    sentences = written.everyday_sentences()
    lines = [" ".join(tokens) for _, tokens, _ in sentences]
    gold = [factors for _, _, factors in sentences]
    by_model = {
        f"`{name}`": [list(each.factors()) for each in label(lines, tokenized=True, models=[name])]
        for name in models
    }
    found = by_model[f"`{models[0]}`"]
    has_right_groups = np.array(
        [_all_bounded(wanted) == _all_bounded(got) for wanted, got in zip(gold, found, strict=True)]
    )
    systems = {"Always BOUNDED": list(map(_all_bounded, found))} | by_model
    is_right = {
        system: np.array([wanted == got for wanted, got in zip(gold, factors, strict=True)])
        for system, factors in systems.items()
    }
    shares = [f"{100 * each[has_right_groups].mean():.1f}" for each in is_right.values()]
    row = (str(len(sentences)), str(has_right_groups.sum()), *shares)
    return Table("", ("Sentences", "With the right groups", *systems), [row])


def _all_bounded(factors: list[str]) -> list[str]:
    return [factor if factor == NULL else BOUNDED for factor in factors]


def confidence_table() -> Table:
    examples = [each for of_set in held_out_verbs().values() for each in of_set]
    predicted = predictions("boundedness", examples)
    right = np.array(are_right([e.label for e in examples], [p.label for p in predicted]))
    chances = np.array([prediction.probability for prediction in predicted])
    rows = []
    for threshold in THRESHOLDS:
        kept = chances >= threshold
        shares = [f"{100 * each.mean():.1f}" for each in (kept, chances[kept], right[kept])]
        rows.append((f"{threshold}", *shares))
    return Table("", ["--min-confidence", "Kept, %", "Mean probability, %", "Right, %"], rows)


def telicity_table() -> Table:
    examples = tagged(
        [
            Annotation(tuple(each.tokens), (each.head_position,), telicity)
            for each in masc_simple_past()
            if (telicity := telicity_of(each.verb))
        ]
    )
    gold = [each.label for each in examples]
    is_be_or_have = [each.verb.group.lemma in ("be", "have") for each in examples]
    systems = {
        "Always TELIC": ["TELIC"] * len(gold),
        "STATIVE for *be* and *have*": ["STATIVE" if each else "TELIC" for each in is_be_or_have],
        "`telicity`": labels_by("telicity", examples),
    }
    classes = sorted(set(gold))
    rows = []
    for system, labels in systems.items():
        f1 = [f"{score(gold, labels).classes[name].f1:.3f}" for name in classes]
        rows.append((system, _accuracy(gold, labels), *f1))
    columns = [f"F1 of {name} ({gold.count(name):,})" for name in classes]
    return Table("", ["Classifier", "Accuracy, %", *columns], rows)


def _projected_un_verbs() -> list[Example]:
    pairs = list(zip(lines_of(UN_HELD_OUT), lines_of(UN_FRENCH), strict=True))
    sentences = [each for each in source_sentences(pairs, "fr") if each.verbs]
    return [
        Example(each.verb, each.label)
        for of_sentence in project_tensed(sentences, FRENCH, FRENCH.past_boundedness)
        for each in of_sentence
        if each.label
    ]


def french_table() -> Table:
    matcher = WEIGHTS_PATH, FRENCH.dictionary_path
    inputs = finder_fingerprint(), *matcher, DATA / UN_HELD_OUT, DATA / UN_FRENCH
    examples = cached("un-tenses", _projected_un_verbs, *inputs)
    return accuracy_table({"UN": examples}, ["boundedness"])


def consistency() -> str:
    first, second = (
        {(each.document.split()[1], each.positions): each.label for each in model_labelled(name)}
        for name in ("un-dev-pass1", "un-dev-pass2")
    )
    shared = sorted(first.keys() & second.keys())
    labels = [first[verb] for verb in shared], [second[verb] for verb in shared]
    return (
        f"Two readings of the UN text mark {len(first)} and {len(second)} groups, {len(shared)} of "
        f"them alike. On those, {sum(are_right(*labels))} labels agree: "
        f"κ = {cohen_kappa(*labels):.2f}."
    )


def main() -> None:
    publish(PAGE, "accuracy", accuracy_table(held_out_verbs()))
    publish(PAGE, "everyday", everyday_table())
    publish(PAGE, "confidence", confidence_table())
    publish(PAGE, "telicity", telicity_table())
    publish(PAGE, "consistency", consistency())
    publish(PAGE, "french", french_table())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--earlier", type=Path, metavar="CHECKOUT", help="a version to score too")
    earlier = parser.parse_args().earlier
    main()
    if earlier:
        publish(PAGE, "change", change_table(earlier))
