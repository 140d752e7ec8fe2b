"""Rebuild every shipped file, in order. Slow steps are kept, so a run resumes.

It needs the `recipes` extra; spaCy's en_core_web_trf, en_core_web_lg and
fr_core_news_md; the public corpora (FACTORIZE_DATA); WordNet 3.0 (WNSEARCHDIR); and NLTK's corpora
`gutenberg` and `state_union`, unpacked (NLTK_DATA).
"""

import argparse
import importlib
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from factorize.labelling.classifier.features import encoder, window
from factorize.labelling.classifier.model import SHIPPED_FOLDER

Options = argparse.Namespace


def _recipe(name: str) -> Any:
    """Import a recipe only when its turn comes, as each needs other libraries."""
    return importlib.import_module(f"experiments.recipes.{name}")


def _tagger(options: Options) -> None:
    first = _recipe("tagger.first_stage").first_stage()
    _recipe("tagger.short_stage").short_stage(first, SHIPPED_FOLDER / "tagger")
    _recipe("tagger.quick_stage").quick_stage(SHIPPED_FOLDER / "tagger")


def _dictionary(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "experiments.recipes.dictionary", *arguments], check=True)


def _spanish_dictionary(options: Options) -> None:
    _dictionary("es", "--resolutions", str(options.resolutions), "--ntrex", str(options.ntrex))


def _feature_set(path: Path, recipe: str, options: Options) -> None:
    if path.exists():
        print(f"Kept, as users' models depend on it. To train it again, delete {path}")
    else:
        _recipe("networks").save_arrays(path, _recipe(f"boundedness.{recipe}").build())


def _classifier(name: str, recipe: str, options: Options) -> None:
    model = _recipe(f"boundedness.{recipe}").build()
    model.save(SHIPPED_FOLDER / name)
    print(f"{len(model.vocabulary):,} named features")


# Each stage reads what those before it wrote.
STAGES: dict[str, Callable[[Options], None]] = {
    "verb-forms": lambda _: _recipe("tagger.verb_forms").main(),
    "tagger": _tagger,
    "french-dictionary": lambda _: _dictionary("fr"),
    "spanish-dictionary": _spanish_dictionary,
    "russian-dictionary": lambda _: _dictionary("ru"),
    "matcher": lambda _: _recipe("matcher").main(),
    "noun-classes": lambda _: _recipe("boundedness.noun_classes").main(),
    "roberta-1": lambda _: _recipe("boundedness.encoder_statistics").main(),
    "roberta-2": partial(_feature_set, encoder.ADAPTERS, "adapters"),
    "boundedness-large": partial(_classifier, "boundedness-large", "teacher"),
    "window-1": partial(_feature_set, window.WEIGHTS, "window"),
    "boundedness": partial(_classifier, "boundedness", "student"),
    "telicity": partial(_classifier, "telicity", "telicity"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.recipes", description=__doc__)
    parser.add_argument("--only", action="append", choices=STAGES, help="run just this stage")
    parser.add_argument(
        "--skip", action="append", choices=STAGES, default=[], help="keep its files"
    )
    parser.add_argument("--resolutions", type=Path, help="a checkout of UNxml/GAresolutions")
    parser.add_argument("--ntrex", type=Path, help="NTREX's newstest2019-ref.spa.txt")
    options = parser.parse_args()
    names = [
        name for name in STAGES if name in (options.only or STAGES) and name not in options.skip
    ]
    if "spanish-dictionary" in names and not (options.resolutions and options.ntrex):
        parser.error("give --resolutions and --ntrex, or --skip spanish-dictionary")
    for name in names:
        print(f"# {name}", flush=True)
        STAGES[name](options)


if __name__ == "__main__":
    main()
