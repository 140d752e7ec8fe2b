"""`factorize train`."""

from functools import partial

from factorize.cli.common import JsonOption, print_json, progress, say, warn
from factorize.training.settings import TrainSettings

verb_progress = partial(progress, unit="verbs")


def train(settings: TrainSettings, as_json: JsonOption = False) -> None:
    """Train a classifier on your own annotations, with any set of labels."""
    from factorize.training.tables import paired_verdict
    from factorize.training.train import train_model

    output, start_from = settings.output, settings.start_from
    model, result = train_model(settings, warn, verb_progress)
    if as_json:
        print_json(result.to_json())
        return
    by_label = ", ".join(f"{count:,} {label}" for label, count in result.verbs.items())
    say(f"Trained on {sum(result.verbs.values()):,} verbs ({by_label}).")
    baselines = f"majority: {result.majority:.1%}"
    if result.starting_accuracy is not None:
        baselines = f"starting model: {result.starting_accuracy:.1%}; {baselines}"
    if result.cross_validated_accuracy is not None:
        say(f"Cross-validated accuracy: {result.cross_validated_accuracy:.1%}; {baselines}.")
    elif start_from:
        say(f"Too few verbs are new to cross-validate. Accuracy of the {baselines}.")
    else:
        say("These are too few to cross-validate, so the probabilities are not calibrated.")
    if result.against_start:
        say(paired_verdict(str(output), str(start_from), result.against_start))
    if model.features.columns:
        say(f"Wrote {output}. It reads columns of a table, so `label` cannot use it.")
    else:
        needs = " --tagger spacy" if model.needs_parse else ""
        say(f"Use it with: factorize label --model {output}{needs}")
