"""From a corpus to a translated document in four commands, with each engine."""

import itertools
import json
import random
import shutil
from types import SimpleNamespace

import pytest

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.systems import translate
from factorize.systems.experiment.export import export_system
from factorize.systems.translate import Translator, translate_file

# The opening decides the tense, from further away than a phrase or the language model can see.
OPENINGS = {"Yesterday": "Hier", "Usually": "Habituellement"}
SUBJECTS = {"minister": "ministre", "judge": "juge", "doctor": "médecin", "mayor": "maire"}
TOWNS = ["Paris", "Lyon", "Nantes", "Rouen"]
VERBS = {"signed": ("a signé", "signait"), "opened": ("a ouvert", "ouvrait")}
OBJECTS = {"the report": "le rapport", "a letter": "une lettre", "this file": "ce dossier"}
ENDINGS = {"": "", " at home": " à domicile", " with care": " avec soin"}
DOCUMENT = [
    "Usually the judge of Lyon signed a letter. Yesterday the mayor of Paris opened this file.",
    "",
    " \t",
    "Usually the doctor of Rouen opened the report [X|Y].",
]


def corpus():
    for opening, subject, town, verb, thing, ending in itertools.product(
        OPENINGS, SUBJECTS, TOWNS, VERBS, OBJECTS, ENDINGS
    ):
        tensed = VERBS[verb][opening == "Usually"]
        french = f"le {SUBJECTS[subject]} de {town} {tensed} {OBJECTS[thing]}{ENDINGS[ending]}"
        yield (
            f"{opening} the {subject} of {town} {verb} {thing}{ending}.",
            f"{OPENINGS[opening]} {french}.",
        )


@pytest.fixture(scope="module", params=["thot", "moses"])
def built(request, tmp_path_factory, cli, spacy_model, thot):
    """The README's commands. The system is then moved, and all else is put out of its reach."""
    spacy_model("fr_core_news_md")
    moses_home = request.getfixturevalue("moses_home") if request.param == "moses" else None
    folder = tmp_path_factory.mktemp("commands")
    english, french = zip(*random.Random(1).sample(list(corpus()), 200), strict=True)
    write_lines(folder / "corpus.en", english)
    write_lines(folder / "corpus.fr", french)
    (folder / "report.en").write_bytes("\r\n".join(DOCUMENT).encode("utf-8-sig"))

    def factorize(line):
        return cli(*line.split(), cwd=folder)

    small = "--tune-size 10 --test-size 20"
    factorize(f"prepare --source corpus.en --target corpus.fr -o prepared {small}")
    quick = f"--engine {request.param} --runs 2 --iterations 2 --restarts 1"
    experiment = factorize(f"experiment prepared -o run --system tense {quick}")
    factorize("export run --system tense -o system")
    system = (folder / "system").rename(tmp_path_factory.mktemp("moved") / "it's a system")
    away = folder.rename(folder.with_name(f"{folder.name}-away"))
    cli("translate", system, "report.en", "-o", "report.fr", cwd=away)
    away.rename(folder)
    return SimpleNamespace(folder=folder, system=system, output=experiment, moses_home=moses_home)


def test_a_document_keeps_its_lines_and_gets_the_tenses_of_the_corpus(built):
    paragraph, empty, blank, unknown = read_lines(built.folder / "report.fr")
    assert paragraph == (
        "Habituellement le juge de Lyon signait une lettre. "
        "Hier le maire de Paris a ouvert ce dossier."
    )
    assert empty == blank == ""
    assert "ouvrait le rapport [X | Y]" in unknown


def test_the_tense_system_beats_the_baseline_and_the_constant(built):
    figures = json.loads((built.folder / "run/results/test/tense/comparison.json").read_bytes())
    tenses = figures["tense"]["labels"]["all"]
    assert tenses["agreement"]["system"] == 100
    assert max(tenses["agreement"]["baseline"], tenses["commonest_share"]) < 90
    assert "Constant" in built.output.stdout
    assert "IMP" in (built.folder / "run/results/test/tense/report.html").read_text()


def test_the_test_set_is_translated_as_in_the_experiment(built, tmp_path, monkeypatch):
    monkeypatch.setattr(translate, "BATCH_CHARACTERS", 700)
    source = built.folder / "prepared" / "test.raw.en"
    translate_file(built.system, source, tmp_path / "out", moses_home=built.moses_home)
    measured = built.folder / "run/translations/test/tense-1/text"
    assert (tmp_path / "out").read_bytes() == measured.read_bytes()


def test_an_overlong_sentence_loses_no_word(built):
    translator = Translator(built.system, built.moses_home)
    (translation,) = translator.translate_paragraphs(["the report " * 150])
    assert translation.count("rapport") == 150


@pytest.mark.parametrize(
    ("line", "message"),
    [("He|NULL ran|BOUNDED", "in:2: this line has factors"), ("a " * 50_001, "in:2: .* limit")],
    ids=["factored", "long"],
)
def test_unusable_input_leaves_no_output(built, tmp_path, line, message):
    write_lines(tmp_path / "in", ["Fine.", line])
    with pytest.raises(FactorizeError, match=message):
        translate_file(built.system, tmp_path / "in", tmp_path / "out", moses_home=built.moses_home)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("system.json", lambda text: text.replace('version": 1', 'version": 9'), "Upgrade"),
        ("system.json", lambda text: text.replace('"factors": 2', '"factors": null'), "factors"),
        ("system.json", lambda text: "[]", "damaged"),
        ("tense-scores", lambda text: text[:100], "tense-scores: missing, or not of"),
        ("weights", lambda text: "", "weights: "),
    ],
)
def test_a_damaged_system_is_refused(built, tmp_path, name, damage, message):
    copy = shutil.copytree(built.system, tmp_path / "copy")
    (copy / name).write_text(damage((copy / name).read_text()))
    with pytest.raises(FactorizeError, match=message):
        Translator(copy, built.moses_home)


def test_export_refuses_what_was_not_measured(built, tmp_path):
    run = built.folder / "run"
    with pytest.raises(FactorizeError, match="one of its own: baseline, tense"):
        export_system(run, "aspect", tmp_path / "out")
    with pytest.raises(FactorizeError, match="runs 1 to 2"):
        export_system(run, None, tmp_path / "out", run=3)
    with pytest.raises(FactorizeError, match="not an empty folder"):
        export_system(run, "tense", built.system)
    (run / "tuning" / "baseline-2" / "weights").write_text("1\n")
    with pytest.raises(FactorizeError, match="tuning/baseline-2 is missing or out of date"):
        export_system(run, "tense", tmp_path / "out", run=2)
    assert not (tmp_path / "out").exists()
