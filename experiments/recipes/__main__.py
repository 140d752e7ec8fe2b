"""Rebuild every shipped file, in order. Slow steps are kept, so a run resumes.

The recipes need the `recipes` extra, three of spaCy's pipelines, and the corpora that
experiments/corpora.toml lists. Before any work starts, all that is missing or different is named.
"""

import argparse
import importlib
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from experiments.corpora import CORPORA, faults_of_corpora
from experiments.data import DATA
from factorize.errors import is_installed
from factorize.labelling.classifier.features import encoder, window
from factorize.labelling.classifier.model import SHIPPED_FOLDER

Options = argparse.Namespace
NTREX_SPANISH = DATA / "translators/ntrex-en-es/ntrex.es"


@dataclass(frozen=True)
class Stage:
    run: Callable[[Options], None]
    corpora: set[str]  # entries of corpora.toml
    packages: set[str]  # by the names that import them
    # Users' models depend on this file, so the stage runs only if it has been deleted.
    frozen_file: Path | None = None

    def is_kept(self) -> bool:
        return self.frozen_file is not None and self.frozen_file.exists()


def _recipe(name: str) -> Any:
    """Import a recipe only when its turn comes, as each needs other libraries."""
    return importlib.import_module(f"experiments.recipes.{name}")


def _main_of(recipe: str) -> Callable[[Options], None]:
    return lambda options: _recipe(recipe).main()


def _tagger(options: Options) -> None:
    first = _recipe("tagger.first_stage").first_stage()
    _recipe("tagger.short_stage").short_stage(first, SHIPPED_FOLDER / "tagger")
    _recipe("tagger.quick_stage").quick_stage(SHIPPED_FOLDER / "tagger")


def _dictionary(language: str, options: Options) -> None:
    command = [sys.executable, "-m", "experiments.recipes.dictionary", language]
    if language == "es":
        command += ["--resolutions", str(options.resolutions), "--ntrex", str(NTREX_SPANISH)]
    subprocess.run(command, check=True)


def _feature_set(path: Path, recipe: str, options: Options) -> None:
    _recipe("networks").save_arrays(path, _recipe(f"boundedness.{recipe}").build())


def _classifier(name: str, recipe: str, options: Options) -> None:
    model = _recipe(f"boundedness.{recipe}").build()
    model.save(SHIPPED_FOLDER / name)
    print(f"{len(model.vocabulary):,} named features")


# A recipe reads the held-out texts too, in order to leave out every copy of their lines.
HELD_OUT = {"un-dev", "un-periodic-reviews", "un-reports", "europarl", "ewt", "pud"}
TAGGER_TEXT = HELD_OUT | {"un-test", "novels", "ntrex", "sitent", "masc"}
LABELLED_TEXT = TAGGER_TEXT | {"un-train", "intercorp-study", "news-en-fr", "wordnet"}
CLASSIFIER_TEXT = LABELLED_TEXT | {"intercorp-projection"}
ENCODER_PACKAGES = {"torch", "transformers"}
CLASSIFIER_PACKAGES = ENCODER_PACKAGES | {"lemminflect"}
TAGGER_PACKAGES = {"conllu", "lemminflect", "torch", "spacy", "spacy_curated_transformers"}
PIPELINES = {"en_core_web_trf", "en_core_web_lg", "fr_core_news_md"}

# Each stage reads what those before it wrote.
STAGES = {
    "verb-forms": Stage(_main_of("tagger.verb_forms"), TAGGER_TEXT, {"conllu", "lemminflect"}),
    "tagger": Stage(
        _tagger,
        TAGGER_TEXT | {"un-train"},
        TAGGER_PACKAGES | {"en_core_web_trf", "en_core_web_lg"},
    ),
    "french-dictionary": Stage(partial(_dictionary, "fr"), HELD_OUT | {"novels"}, {"thot"}),
    "spanish-dictionary": Stage(partial(_dictionary, "es"), HELD_OUT | {"ntrex"}, {"thot"}),
    "russian-dictionary": Stage(
        partial(_dictionary, "ru"), HELD_OUT | {"un-resolutions-en-ru"}, {"thot"}
    ),
    "matcher": Stage(
        _main_of("matcher"), {"ntrex", "un-train"}, {"thot", "spacy", "fr_core_news_md"}
    ),
    "noun-classes": Stage(_main_of("boundedness.noun_classes"), {"wordnet"}, set()),
    "roberta-1": Stage(_main_of("boundedness.encoder_statistics"), LABELLED_TEXT, ENCODER_PACKAGES),
    "roberta-2": Stage(
        partial(_feature_set, encoder.ADAPTERS, "adapters"),
        LABELLED_TEXT,
        ENCODER_PACKAGES,
        frozen_file=encoder.ADAPTERS,
    ),
    "boundedness-large": Stage(
        partial(_classifier, "boundedness-large", "teacher"), CLASSIFIER_TEXT, CLASSIFIER_PACKAGES
    ),
    "window-1": Stage(
        partial(_feature_set, window.WEIGHTS, "window"),
        LABELLED_TEXT | {"nltk"},
        CLASSIFIER_PACKAGES | {"spacy", "en_core_web_lg"},
        frozen_file=window.WEIGHTS,
    ),
    "boundedness": Stage(
        partial(_classifier, "boundedness", "student"), CLASSIFIER_TEXT, CLASSIFIER_PACKAGES
    ),
    "telicity": Stage(
        partial(_classifier, "telicity", "telicity"), CLASSIFIER_TEXT, CLASSIFIER_PACKAGES
    ),
}


def unmet_needs(names: Sequence[str], resolutions: Path | None) -> list[str]:
    """Describe all that these stages need, and that is missing or different."""
    stages = [STAGES[name] for name in names if not STAGES[name].is_kept()]
    corpora = {corpus for stage in stages for corpus in stage.corpora}
    unmet = faults_of_corpora(sorted(corpora, key=list(CORPORA).index))
    absent = {each for stage in stages for each in stage.packages if not is_installed(each)}
    if libraries := sorted(absent - PIPELINES):
        unmet.append(f'Not installed: {", ".join(libraries)}. Run: pip install ".[recipes]"')
    unmet += [
        f"Not installed: {pipeline}. Run: python -m spacy download {pipeline}"
        for pipeline in sorted(absent & PIPELINES)
    ]
    if "spanish-dictionary" in names and not (resolutions and any(resolutions.glob("*/Spanish"))):
        unmet.append(
            "The Spanish dictionary needs a checkout of https://github.com/UNxml/GAresolutions. "
            "Give its folder as --resolutions, or --skip spanish-dictionary."
        )
    return unmet


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.recipes", description=__doc__)
    parser.add_argument("--only", action="append", choices=STAGES, help="run just this stage")
    parser.add_argument(
        "--skip", action="append", choices=STAGES, default=[], help="keep its files"
    )
    parser.add_argument("--resolutions", type=Path, help="a checkout of UNxml/GAresolutions")
    options = parser.parse_args(arguments)
    names = [
        name for name in STAGES if name in (options.only or STAGES) and name not in options.skip
    ]
    if unmet := unmet_needs(names, options.resolutions):
        raise SystemExit("\n".join(["Nothing was built, because of the following.", *unmet]))
    for name in names:
        print(f"# {name}", flush=True)
        stage = STAGES[name]
        if stage.is_kept():
            print(f"Kept, as users' models depend on it. To train it, delete {stage.frozen_file}")
        else:
            stage.run(options)


if __name__ == "__main__":
    main()
