"""Small experiments on Spanish and Russian news, with the Moses in MOSES_HOME."""

import argparse
import os
from pathlib import Path

from attrs import evolve

import factorize
from experiments.data import WORK, lines_of
from experiments.measures.translation import tables, trials
from experiments.measures.translation.corpus import STORED_WEIGHTS
from experiments.measures.translation.judging import ask_about_test_set, store_answers
from experiments.results import publish
from factorize.formats.files import write_lines
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.results import summary_table
from factorize.systems.experiment.run import run_experiment
from factorize.systems.experiment.settings import ExperimentSettings
from factorize.tenses import DEFAULT_BALANCE

NEWS = {
    "es": "parallel/news-en-es/newstest2008-2013.{}.xz",
    "ru": "parallel/news-en-ru/newstest2012-2020.{}.xz",
}
SPANISH_TRIALS: list[trials.Trial] = [(1, 6, 100), (0.5, 6, 100), (0.25, 6, 100), (0, 6, 100)]
RUSSIAN_VERBS = 200


def prepare(language: str, tune_size: int, test_size: int) -> ExperimentSettings:
    """Prepare the news, and give the settings of one run with Europarl's first weights."""
    folder = WORK / f"news-{language}"
    for side in "en", language:
        write_lines(folder / side, lines_of(NEWS[language].format(side)))
    factorize.prepare(
        source=folder / "en",
        target=folder / language,
        language=language,
        test_with="simple-past",
        tune_size=tune_size,
        test_size=test_size,
        output=folder / "prepared",
    )
    return ExperimentSettings(
        prepared=folder / "prepared",
        output=folder / "run",
        moses_home=Path(os.environ["MOSES_HOME"]),
        weights=STORED_WEIGHTS[:1],
        pop_limit=100,
        jobs=os.cpu_count() or 1,
    )


def spanish() -> None:
    settings = prepare("es", tune_size=1200, test_size=100)
    translations = trials.translate_tuning_set(settings, SPANISH_TRIALS)
    trials.ask_about_differences(settings, translations, "es", "spanish")


def russian() -> None:
    settings = prepare("ru", tune_size=100, test_size=500)
    plan = Plan(evolve(settings, systems=("tense", "shared-weights")))
    publish(tables.PAGE, "russian-scores", summary_table(run_experiment(plan)))
    ask_about_test_set(plan, "russian", RUSSIAN_VERBS, {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("spanish", "russian", "answers"))
    part = parser.parse_args().part
    if part == "spanish":
        spanish()
    elif part == "russian":
        russian()
    else:
        store_answers("spanish")
        store_answers("russian")
        trials.publish_trials("spanish", (DEFAULT_BALANCE, 6, 100))
        tables.publish_wrong_verbs("russian")


if __name__ == "__main__":
    main()
