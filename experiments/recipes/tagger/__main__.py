"""Rebuild the builtin tagger. A step whose inputs have not changed is not run again."""

import argparse
from pathlib import Path

from experiments.recipes.tagger import verb_forms
from experiments.recipes.tagger.first_stage import first_stage
from experiments.recipes.tagger.quick_stage import quick_stage
from experiments.recipes.tagger.short_stage import short_stage
from factorize.labelling.tagging.builtin import FOLDER


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--first-stage",
        type=Path,
        metavar="FOLDER",
        help="a tagger to go on from, which saves the hours that the first stage takes",
    )
    first = parser.parse_args().first_stage
    verb_forms.main()
    short_stage(first or first_stage(), FOLDER)
    quick_stage(FOLDER)


if __name__ == "__main__":
    main()
