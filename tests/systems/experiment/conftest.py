"""A toy corpus in which only the label tells which French tense is right."""

import json
import os
import random
from pathlib import Path

import pytest

from factorize.formats.files import write_lines
from factorize.preparation.manifest import MANIFEST, Manifest, SplitCounts

SUBJECTS = {
    "the minister": "le ministre",
    "the judge": "le juge",
    "the author": "l&apos; auteur",
    "my neighbour": "mon voisin",
    "our teacher": "notre professeur",
}
VERBS = {
    "signed": ("a signé", "signait"),
    "opened": ("a ouvert", "ouvrait"),
    "wrote": ("a écrit", "écrivait"),
    "studied": ("a étudié", "étudiait"),
}
OBJECTS = {
    "the report": "le rapport",
    "a letter": "une lettre",
    "this file": "ce dossier",
    "a book": "un livre",
    "his diary": "son journal",
}
PLACES = {"in Paris": "à Paris", "at home": "chez lui", "with care": "avec soin"}
SIZES = {"train": 300, "tune": 20, "test": 20}


def toy_pair(chance, split):
    subject, verb, thing, place = (chance.choice([*d]) for d in (SUBJECTS, VERBS, OBJECTS, PLACES))
    unbounded = chance.random() < 0.5
    # Tuning has something to find: the longer ending is rare in training and usual elsewhere.
    ending = "tout de même ." if split != "train" or chance.random() < 0.15 else "."
    french = [SUBJECTS[subject], VERBS[verb][unbounded], OBJECTS[thing], PLACES[place], ending]
    label = "UNBOUNDED" if unbounded else "BOUNDED"
    words = f"{subject} {verb} {thing} {place} .".split()
    return [f"{word}|{label if word == verb else 'NULL'}" for word in words], " ".join(french)


def as_raw(line):
    text = line.replace("&apos; ", "'").replace(" .", ".").replace("&#91; x &#93;", "[x]")
    return text[:1].upper() + text[1:]


def write_prepared(folder, further_test_pairs=()):
    chance, counts = random.Random(1), {}
    for split, size in SIZES.items():
        pairs = [toy_pair(chance, split) for _ in range(size)]
        pairs += further_test_pairs if split == "test" else ()
        english = [" ".join(token.split("|")[0] for token in tokens) for tokens, _ in pairs]
        french = [line for _, line in pairs]
        files = {
            "en": english,
            "fr": french,
            "factored.en": [" ".join(tokens) for tokens, _ in pairs],
            "factored.fr": french,
            "raw.en": map(as_raw, english),
            "raw.fr": map(as_raw, french),
        }
        for suffix, lines in files.items():
            write_lines(folder / f"{split}.{suffix}", lines)
        counts[split] = SplitCounts(len(pairs), 0, 0, {})
    models = [{"name": "toy", "sha256": "", "labels": ["BOUNDED", "UNBOUNDED"]}]
    sizes = {path.name: path.stat().st_size for path in folder.iterdir()}
    manifest = Manifest("0", "fr", {}, {"truecase": True}, models, 0, {}, counts, None, sizes)
    (folder / MANIFEST).write_text(json.dumps(manifest.as_json()))
    return folder


@pytest.fixture(scope="session")
def make_prepared():
    return write_prepared


@pytest.fixture
def prepared(tmp_path):
    return write_prepared(tmp_path / "prepared")


@pytest.fixture(scope="session")
def thot():
    return pytest.importorskip("thot", reason="needs the thot extra")


@pytest.fixture(scope="session")
def moses_home(thot):
    if not os.environ.get("MOSES_HOME"):
        pytest.skip("needs Moses: set MOSES_HOME")
    return Path(os.environ["MOSES_HOME"])
