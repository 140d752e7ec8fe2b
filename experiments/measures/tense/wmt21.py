"""The aspect score of WMT21's English-Russian translations, beside their raters' ranking."""

import json
import subprocess
from typing import Any

from experiments.data import DATA, ROOT
from experiments.results import publish
from factorize.formats.printing import NO_VALUE, Table

FOLDER = DATA / "system-outputs" / "wmt21-en-ru"
# As WMT's raters ranked them, the best first.
RANKED = [
    "ref-B",
    "Online-W",
    "ref-A",
    "Online-B",
    "Facebook-AI",
    "NiuTrans",
    "Online-G",
    "Online-Y",
]
REFERENCES = ("ref-A", "ref-B")


def compared_with(reference: str) -> dict[str, Any]:
    """Score all the other translations in one run. The last is its baseline."""
    *candidates, baseline = (name for name in RANKED if name != reference)
    files = [f"{reference}.ru.xz", f"{baseline}.ru.xz"]
    files += [*(f"{name}={name}.ru.xz" for name in candidates), "source.en.xz"]
    options = ["--json", "--jobs", "1"]
    command = ["just", "--justfile", str(ROOT / "justfile"), "mt-eval", *files, *options]
    results: dict[str, Any] = json.loads(subprocess.check_output(command, cwd=FOLDER))["candidates"]
    return results


def aspect_scores(reference: str) -> dict[str, float]:
    aspects = {name: result["aspect"] for name, result in compared_with(reference).items()}
    scores = {name: aspect["score"]["system"] for name, aspect in aspects.items()}
    first = next(iter(aspects.values()))
    return scores | {RANKED[-1]: first["score"]["baseline"], "constant": first["constant"]}


def main() -> None:
    columns = [aspect_scores(reference) for reference in REFERENCES]
    titles = {name: f"{rank}. {name}" for rank, name in enumerate(RANKED, 1)}
    rows = [
        [title, *(f"{scores[name]:.1f}" if name in scores else NO_VALUE for scores in columns)]
        for name, title in (titles | {"constant": "Trivial: one aspect throughout"}).items()
    ]
    header = ["In the raters' order", *(f"Aspect score against {name}" for name in REFERENCES)]
    publish("tense", "wmt21", Table("", header, rows))


if __name__ == "__main__":
    main()
