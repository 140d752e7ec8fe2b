"""`factorize compare`."""

import typer

from factorize.cli.common import JsonOption, print_json, say, warn
from factorize.evaluation.settings import WORSE_STATUS, CompareSettings


def compare(settings: CompareSettings, as_json: JsonOption = False) -> None:
    """Score several translations of a test set, and tell which system to choose.

    It computes BLEU and chrF as sacrebleu does, and takes any scores of your own. It tests whether
    the differences are significant, and counts the lines that a system failed to translate. With
    --source, it also tells what became of each Simple Past verb.
    """
    from factorize.evaluation.compare import run_comparison
    from factorize.evaluation.report.terminal import describe_inputs, print_comparison

    comparison = run_comparison(settings, warn)
    for path in filter(None, [*settings.output_files, settings.plots]):
        say(f"Wrote {path}")
    if as_json:
        for line in describe_inputs(comparison.measurements):
            say(line)
        print_json(comparison.to_json())
    else:
        print_comparison(comparison.measurements)
    for failure in comparison.failures:
        say(f"failed: {failure}")
    if comparison.failures:
        raise typer.Exit(WORSE_STATUS)
