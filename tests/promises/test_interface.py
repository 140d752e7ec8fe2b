"""A program written against a release keeps working: its commands, JSON keys and public names."""

import json
from pathlib import Path

import pytest

from tests.promises import interface

RECORDS = sorted(Path(__file__).with_name("releases").glob("*.json"))


@pytest.fixture(params=RECORDS, ids=lambda path: path.stem)
def release(request):
    return json.loads(request.param.read_bytes())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("demo")


def keeps_choices(then, now):
    """An empty set of choices means that any value is taken."""
    return not now or (bool(then) and then <= now)


def broken_promises(then, now):
    """List the changes to a released option that a script would notice."""
    if now is None:
        return ["is gone"]
    kept = {
        "is a flag or takes a value": now["flag"] == then["flag"],
        "repeats": now["repeats"] or not then["repeats"],
        "is optional": then["required"] or not now["required"],
        "has its choices": keeps_choices(set(then["choices"]), set(now["choices"])),
        # With no default of its own, a command may work the value out from its other options.
        "has its default": then["required"] or now["default"] in (then["default"], None),
    }
    return [f"no longer {promise}" for promise, holds in kept.items() if not holds]


def test_commands_keep_their_options(release):
    today = interface.commands()
    broken = [
        f"{command} {name} {fault}"
        for command, options in release["commands"].items()
        for name, then in options.items()
        for fault in broken_promises(then, today.get(command, {}).get(name))
    ]
    assert broken == []


def test_no_command_requires_a_new_option(release):
    today = interface.commands()
    for command, options in release["commands"].items():
        assert {name for name, now in today[command].items() if now["required"]} <= options.keys()


def test_public_names_keep_their_parameters_and_attributes(release):
    today = interface.public_names()
    for name, then in release["names"].items():
        old, new = then["parameters"], today[name]["parameters"]
        assert {each: new.get(each) for each in old} == old, name
        by_position = [each for each in old if old[each]["by_position"]]
        assert list(new)[: len(by_position)] == by_position, name
        assert all(new[each]["default"] is not None for each in new.keys() - old.keys()), name
        assert set(then["attributes"]) <= set(today[name]["attributes"]), name


def missing_keys(release, today):
    missing = {name: set(release["json"][name]) - set(keys) for name, keys in today.items()}
    return {name: keys for name, keys in missing.items() if keys}


def test_json_keeps_its_keys(release, folder):
    assert missing_keys(release, interface.json_keys(interface.JSON_OUTPUTS, folder)) == {}


def test_json_about_french_keeps_its_keys(release, folder, spacy_model):
    spacy_model("fr_core_news_md")
    pytest.importorskip("thot")
    assert missing_keys(release, interface.json_keys(interface.FRENCH_JSON_OUTPUTS, folder)) == {}
