"""Describe what programs rely on in the factorize that Python imports.

To record a release, run this with that release installed:
`python tests/promises/interface.py > tests/promises/releases/COMMIT.json`.
"""

import enum
import inspect
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
import typing
from pathlib import Path

import typer

import factorize
from factorize.cli import app

TABLE = Path(__file__).with_name("annotated.csv")
STORED_SHEET = Path(__file__).parents[1] / "sheets" / "version-1"
TEXTS = "--source source.en --reference reference.fr --baseline baseline.fr --system aspect.fr"
# Run in this order in the demo's folder.
JSON_OUTPUTS = {
    "label": "label source.en -o source.factored --json",
    "label --format jsonl": "label source.en --format jsonl --explain",
    "check": "check source.factored --json",
    "prepare": (
        "prepare --source source.en --target reference.fr -o prepared "
        "--tune-size 2 --test-size 2 --json"
    ),
    "compare": f"compare {TEXTS} --no-tense --json",
    "sheet score": "sheet score stored/sheet.csv --json",
    "train": "train annotated.csv -o model --json",
    "cv": "cv annotated.csv --folds 2 --ablate --json",
    "agreement": "agreement annotated.csv --annotator label --annotator second --json",
}
# These need the `tense` extra and the French pipeline.
FRENCH_JSON_OUTPUTS = {
    "compare --tense": f"compare {TEXTS} --tense --json",
    "project": "project --source source.en --target reference.fr --language fr -o p.jsonl --json",
    "prepare for experiment": (
        "prepare --source toy.en --target toy.fr -o toy --tune-size 4 --test-size 4 --json"
    ),
    "experiment": "experiment toy -o run --engine thot --runs 1 --json",
}
# Translated phrase by phrase, so that an experiment needs no tuning.
TOY_PHRASES = [
    {"The judge": "Le juge", "The mayor": "Le maire", "My friend": "Mon ami"},
    {"signed": "signa", "opened": "ouvrit", "liked": "aimait"},
    {"the report": "le rapport", "this file": "ce dossier", "a letter": "une lettre"},
    {"in Paris.": "à Paris.", "with care.": "avec soin.", "at home.": "à domicile."},
]


def choices_in(annotation):
    if typing.get_origin(annotation) is typing.Literal:
        return list(typing.get_args(annotation))
    if isinstance(annotation, enum.EnumType):
        return [member.value for member in annotation]
    return [choice for part in typing.get_args(annotation) for choice in choices_in(part)]


def describe_parameter(parameter, command):
    annotations = typing.get_type_hints(inspect.unwrap(command.callback))
    default = parameter.default
    return {
        "flag": bool(getattr(parameter, "is_flag", False)),
        "repeats": bool(parameter.multiple) or parameter.nargs == -1,
        "required": parameter.required,
        "choices": choices_in(annotations.get(parameter.name)),
        "default": default if isinstance(default, int | float | None) else str(default),
    }


def commands(command=None, name="factorize"):
    """Each command's options by every spelling, and its arguments by position."""
    command = command or typer.main.get_command(app)
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    described = {
        f"argument {n}": describe_parameter(each, command) for n, each in enumerate(arguments, 1)
    }
    for option in command.params:
        if option not in arguments:
            for spelling in option.opts + option.secondary_opts:
                described[spelling] = describe_parameter(option, command)
    found = {name: described}
    for child_name, child in getattr(command, "commands", {}).items():
        found |= commands(child, f"{name} {child_name}")
    return found


def public_names():
    """Each public name's parameters and, for a class, its attributes."""
    found = {}
    for name in factorize.__all__:
        value = getattr(factorize, name)
        is_record = hasattr(value, "__dataclass_fields__")
        takes_parameters = is_record or inspect.isfunction(value)
        parameters = inspect.signature(value).parameters if takes_parameters else {}
        found[name] = {
            "parameters": {
                each.name: {
                    "by_position": each.kind is not each.KEYWORD_ONLY,
                    "default": None if each.default is each.empty else repr(each.default),
                }
                for each in parameters.values()
            },
            "attributes": [each for each in dir(value) if is_record and each[0] != "_"],
        }
    return found


def key_paths(value, prefix=""):
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, f"{prefix}[]")}
    if not isinstance(value, dict):
        return set()
    paths = {f"{prefix}/{key}" for key in value}
    return paths.union(*(key_paths(item, f"{prefix}/{key}") for key, item in value.items()))


def write_toy_corpus(folder):
    english = TOY_PHRASES
    french = [phrases.values() for phrases in TOY_PHRASES]
    for name, slots in ("toy.en", english), ("toy.fr", french):
        lines = [" ".join(phrases) + "\n" for phrases in itertools.product(*slots)]
        (folder / name).write_text("".join(lines), "utf-8")


def json_keys(outputs, folder):
    def run(arguments):
        command = [sys.executable, "-m", "factorize", *arguments.split()]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    if not (folder / "source.en").exists():
        run("demo -o .")
        write_toy_corpus(folder)
        shutil.copy(TABLE, folder)
        shutil.copytree(STORED_SHEET, folder / "stored")
    found = {}
    for name, arguments in outputs.items():
        text = run(arguments).stdout
        documents = text.splitlines() if "jsonl" in name else [text]
        found[name] = sorted(set().union(*(key_paths(json.loads(each)) for each in documents)))
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        keys = json_keys(JSON_OUTPUTS | FRENCH_JSON_OUTPUTS, Path(scratch))
    print(json.dumps({"commands": commands(), "names": public_names(), "json": keys}, indent=1))
