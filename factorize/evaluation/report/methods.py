"""What a comparison read, and how it measured, in sentences."""

from factorize.evaluation.measuring import Measurements
from factorize.evaluation.report.verdict import tense_constant


def tense_summary(results: Measurements) -> str:
    """Say which verbs were scored, and what a constant would get on them."""
    if not (results.tense and results.aspect):
        return ""
    tense, overall, counts = results.tense, results.tense.overall, results.aspect.verb_counts
    matched = (
        f"Of {overall.verbs:,} Simple Past verbs, {tense.matched_share():.0%} were matched with a "
        f"{tense.language.name} verb in the reference."
    )
    if not overall.scored:
        return f"{matched} None can be scored."
    rule = {
        "wrong": "A verb that is not found counts against the system",
        "skip": "Verbs that are not found in every output are left out",
    }
    return (
        f"{matched} The aspect score is the mean of two shares: how often a system has the "
        "reference's aspect in the "
        f"{counts['perfective']:,} perfective and the {counts['imperfective']:,} imperfective "
        f"ones. Always choosing one aspect would score {results.aspect.constant:.3g}. The score "
        "rewards a literal translation, so it does not rank good systems. Tense accuracy is the "
        f"share of {len(overall.scored):,} verbs that have exactly the reference's tense, which is "
        f"often a matter of style. {rule[tense.unmatched]}, and {tense_constant(results)}."
    )


def inputs(results: Measurements) -> dict[str, list[str]]:
    """Name the file, and the column or part of it, that was read for each purpose."""
    texts = results.texts
    read = {"source": [texts.source.name]} if texts.source else {}
    read["reference"] = [text.name for text in texts.references]
    read |= {name: [run.name for run in runs] for name, runs in texts.systems.items()}
    owners = [name for name, runs in texts.systems.items() for _ in runs]
    for measure, scores in texts.segment_scores.items():
        for owner, origin in zip(owners, scores.origins, strict=True):
            read.setdefault(f"the {measure} scores of {owner}", []).append(origin)
    return read


def signatures(results: Measurements) -> list[str]:
    return [f"{results.scales[metric].title}|{text}" for metric, text in results.signatures.items()]


def method(results: Measurements) -> str:
    settings = results.resampling
    drawing = f"{settings.samples:,} samples and seed {settings.seed}"
    if len(results.texts.systems) == 1:
        return f"Intervals come from a bootstrap, with {drawing}."
    test = "the same samples" if settings.test == "bootstrap" else "approximate randomisation"
    return (
        f"Intervals come from a paired bootstrap with {drawing}, and the two-sided p from {test}. "
        "Tests ignore typography, and are corrected for the number of systems and measures "
        "(Bonferroni)."
    )
