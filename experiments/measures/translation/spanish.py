"""A small experiment on English-Spanish news, with the Moses in MOSES_HOME."""

import os
from pathlib import Path

import factorize
from experiments.data import WORK, lines_of
from experiments.results import publish
from factorize.formats.files import write_lines
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.results import summary_table
from factorize.systems.experiment.run import run_experiment
from factorize.systems.experiment.settings import ExperimentSettings

FOLDER = WORK / "spanish"
NEWS = "parallel/news-en-es/newstest2008-2013.{}.xz"
PAIRS = 6000


def main() -> None:
    for language in "en", "es":
        write_lines(FOLDER / language, lines_of(NEWS.format(language))[:PAIRS])
    factorize.prepare(
        source=FOLDER / "en",
        target=FOLDER / "es",
        language="es",
        test_with="simple-past",
        tune_size=100,
        test_size=400,
        output=FOLDER / "prepared",
    )
    settings = ExperimentSettings(
        prepared=FOLDER / "prepared",
        output=FOLDER / "run",
        moses_home=Path(os.environ["MOSES_HOME"]),
        runs=1,
        iterations=4,
        restarts=2,
        pop_limit=50,
    )
    publish("translation", "spanish", summary_table(run_experiment(Plan(settings))))


if __name__ == "__main__":
    main()
