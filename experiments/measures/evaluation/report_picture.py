"""Make docs/report.png: the top of the report on Moses with and without the tense factor."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from experiments.data import DATA, ROOT
from factorize.evaluation.compare import compare

EUROPARL = DATA / "judged" / "europarl"
PICTURE = ROOT / "docs" / "report.png"
# The picture ends above the examples, since the corpus' sentences are not ours to publish.
WIDTH, HEIGHT = 1200, 600


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        raise SystemExit("the picture needs Chromium")
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.html")
        compare(
            reference=EUROPARL / "reference.fr.xz",
            source=EUROPARL / "source.en.xz",
            baseline=EUROPARL / "baseline.fr.xz",
            candidate={"tense": EUROPARL / "balance-0.5.fr.xz"},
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
