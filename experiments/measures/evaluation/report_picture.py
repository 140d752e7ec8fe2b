"""Make docs/report.png: the top of the report on Moses with and without the tense factor.

It compares the translations that `python -m experiments.measures.translation` leaves.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from experiments.data import ROOT, WORK
from factorize.evaluation.compare import compare

EXPERIMENT = WORK / "translation"
PICTURE = ROOT / "docs" / "report.png"
# The picture ends above the examples, since the corpus' sentences are not ours to publish.
WIDTH, HEIGHT = 1200, 560


def runs_of(system: str) -> list[Path]:
    runs = sorted(EXPERIMENT.glob(f"run/translations/test/{system}-[0-9]/text"))
    if not runs:
        raise SystemExit("the picture needs: python -m experiments.measures.translation")
    return runs


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        raise SystemExit("the picture needs Chromium")
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.html")
        compare(
            reference=EXPERIMENT / "prepared" / "test.raw.fr",
            source=EXPERIMENT / "prepared" / "test.factored.en",
            baseline=runs_of("baseline"),
            candidate={"tense": runs_of("tense")},
            paired_runs=True,
            tense=True,
            report=report,
        )
        options = ["--headless", "--disable-gpu", "--hide-scrollbars"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # Chromium refuses root its sandbox
            options.append("--no-sandbox")
        options += ["--disable-background-networking", f"--user-data-dir={folder}/profile"]
        options += [f"--window-size={WIDTH},{HEIGHT}", f"--screenshot={PICTURE}"]
        subprocess.run([chromium, *options, report.as_uri()], check=True, capture_output=True)


if __name__ == "__main__":
    main()
