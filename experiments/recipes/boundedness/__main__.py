"""Rebuild the shipped classifiers. Slow steps are kept in the work folder, so a run resumes."""

import argparse

from experiments.recipes.boundedness import student, teacher, telicity
from factorize.labelling.classifier.model import SHIPPED_FOLDER

# In order: the large model teaches the default one.
RECIPES = {"boundedness-large": teacher, "boundedness": student, "telicity": telicity}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=RECIPES, help="build just this model")
    for name in parser.parse_args().only or RECIPES:
        print(f"# {name}", flush=True)
        model = RECIPES[name].build()
        model.save(SHIPPED_FOLDER / name)
        print(f"{len(model.vocabulary):,} named features", flush=True)


if __name__ == "__main__":
    main()
