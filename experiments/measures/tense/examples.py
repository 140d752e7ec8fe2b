"""Run the commands of docs/tense.md on Russian news, and put their output there."""

import tempfile
from pathlib import Path

from experiments.data import lines_of
from experiments.measures.adapting import transcript
from experiments.results import publish
from factorize.formats.files import write_lines

NEWS = "parallel/news-en-ru/newstest2012-2020.{}.xz"
LINES = slice(6000, 12_000)
CORPUS = "--source corpus.en --target corpus.ru --language ru"
COMMANDS = {
    "prepare": f"prepare {CORPUS} --factor tense --tune-size 200 --test-size 200 -o prepared",
    "project": f"project {CORPUS} -o projected.jsonl",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for code in ("en", "ru"):
            write_lines(folder / f"corpus.{code}", lines_of(NEWS.format(code))[LINES])
        for block, command in COMMANDS.items():
            publish("../tense", block, transcript(command, folder))


if __name__ == "__main__":
    main()
