"""From a corpus to a translated document in four commands, with each engine."""

import errno
import itertools
import json
import os
import random
import shutil
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from attrs import evolve

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.systems import progress, translate
from factorize.systems.experiment import processes
from factorize.systems.experiment.disk import check_disk
from factorize.systems.experiment.export import export_system
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.run import run_experiment, stored_settings
from factorize.systems.experiment.runner import Runner
from factorize.systems.settings import ExportSettings, TranslateSettings

HERE = Path(__file__).parent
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
    "Usually the doctor of Rouen opened <b>the report</b> A/55/12 [X|Y].",
]
SYMBOLS = ["A/55/12", "https://example.org/a_b?x=1&y=2", "desk@example.org", "2019/20", "{name}"]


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


def write_corpus(folder):
    english, french = zip(*random.Random(1).sample(list(corpus()), 200), strict=True)
    write_lines(folder / "corpus.en", english)
    write_lines(folder / "corpus.fr", french)


def write_links(prepared, path):
    """Link the words one to one, and the auxiliary of the passé composé to the verb too."""
    rows = []
    for line in read_lines(prepared / "train.fr"):
        words = line.split()
        sources = [j - ("a" in words[:j]) for j in range(len(words))]
        rows.append(" ".join(f"{i}-{j}" for j, i in enumerate(sources)))
    write_lines(path, rows)


def build(tmp_path_factory, cli, options, moses_home=None):
    """Run the README's commands. The system is then moved, and all else put out of its reach."""
    folder = tmp_path_factory.mktemp("commands")
    write_corpus(folder)
    (folder / "report.en").write_bytes("\r\n".join(DOCUMENT).encode("utf-8-sig"))
    moses = ["--moses-home", moses_home] if moses_home else []
    small = "--tune-size 10 --test-size 20"
    cli(*f"prepare --source corpus.en --target corpus.fr -o prepared {small}".split(), cwd=folder)
    write_links(folder / "prepared", folder / "links")
    quick = "--alignment links --runs 1 --iterations 2 --restarts 1"
    experiment = cli(*f"experiment prepared -o run {quick}".split(), *options, *moses, cwd=folder)
    cli("export", "run", "-o", "system", *moses, cwd=folder)
    system = (folder / "system").rename(tmp_path_factory.mktemp("moved") / "it's a system")
    away = folder.rename(folder.with_name(f"{folder.name}-away"))
    cli("translate", system, "report.en", "-o", "report.fr", *moses, cwd=away)
    away.rename(folder)
    return SimpleNamespace(folder=folder, system=system, output=experiment, moses_home=moses_home)


@pytest.fixture(scope="module", params=["thot", "moses"])
def tense(request, tmp_path_factory, cli, spacy_model, thot):
    spacy_model("fr_core_news_md")
    if request.param == "thot":
        return build(tmp_path_factory, cli, ["--system", "tense", "--engine", "thot"])
    # On ten toy sentences, MERT finds wild weights that outweigh any tense.
    options = ["--system", "tense", "--weights", HERE.parent / "moses" / "checked" / "baseline.ini"]
    return build(tmp_path_factory, cli, options, request.getfixturevalue("real_moses"))


@pytest.fixture(scope="module")
def baseline(tmp_path_factory, cli, stand_in_moses):
    return build(tmp_path_factory, cli, ["--system", "baseline"], stand_in_moses)


def translated(system, moses_home, lines, folder, say=print, **options):
    write_lines(folder / "in", lines)
    files = {"system": system, "source": folder / "in", "output": folder / "out"}
    settings = TranslateSettings(**files, moses_home=moses_home, **options)
    translate.translate_file(settings, say, print)
    return list(read_lines(folder / "out"))


def test_a_document_keeps_its_lines_and_gets_the_tenses_of_the_corpus(tense):
    paragraph, empty, blank, marked_up = read_lines(tense.folder / "report.fr")
    assert paragraph == (
        "Habituellement le juge de Lyon signait une lettre. "
        "Hier le maire de Paris a ouvert ce dossier."
    )
    assert (empty, blank) == ("", " \t")
    assert "ouvrait <b>le rapport</b> A/55/12 [X|Y]" in marked_up


def test_the_tense_system_beats_the_baseline_and_the_constant(tense):
    figures = json.loads((tense.folder / "run/results/test/tense/comparison.json").read_bytes())
    tenses = figures["tense"]["labels"]["all"]
    assert tenses["agreement"]["system"] == 100
    assert max(tenses["agreement"]["baseline"], tenses["commonest_share"]) < 90
    assert "Constant" in tense.output.stdout
    assert "IMP" in (tense.folder / "run/results/test/tense/report.html").read_text()


def test_the_test_set_is_translated_as_in_the_experiment(tense, tmp_path, monkeypatch):
    monkeypatch.setattr(translate, "BATCH_CHARACTERS", 700)
    source = read_lines(tense.folder / "prepared" / "test.raw.en")
    measured = read_lines(tense.folder / "run/translations/test/tense-1/text")
    assert translated(tense.system, tense.moses_home, source, tmp_path) == list(measured)


def test_values_and_subtitles_survive_a_real_decoder(tense, tmp_path):
    cue = ["2", "00:00:04,000 --> 00:00:06,250"]
    lines = [*cue, "AT&T signed -3.5 per cent of $4,000 at 4.45 p.m."]
    *unchanged, sentence = translated(tense.system, tense.moses_home, lines, tmp_path)
    assert unchanged == cue
    for value in "AT&T", "-3,5 %", "4 000 $", "16 h 45":
        assert value in sentence.replace("\u00a0", " ")


def test_the_exported_system_needs_no_spacy(tense, cli, tmp_path):
    write_lines(tmp_path / "spacy.py", ["raise ImportError('spaCy is not installed')"])
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    options = ["--moses-home", tense.moses_home] if tense.moses_home else []
    english, hidden = "Yesterday the judge signed a letter.\n", os.environ | {"PYTHONPATH": path}
    done = cli("translate", tense.system, *options, stdin=english, env=hidden)
    assert done.stdout == "Hier le juge a signé une lettre.\n"


def test_an_overlong_sentence_loses_no_word(tense, tmp_path):
    (translation,) = translated(tense.system, tense.moses_home, ["the report " * 110], tmp_path)
    assert translation.count("rapport") == 110


def test_experiment_export_and_translate_run_on_the_stand_in_for_moses(baseline):
    first, _, _, marked_up = read_lines(baseline.folder / "report.fr")
    assert first.startswith("Habituellement le juge de Lyon ")
    assert marked_up.endswith(" <b>le rapport</b> A/55/12 [X|Y].")


@pytest.mark.parametrize("programs", ["stand_in_moses", "real_moses"])
def test_a_system_of_an_earlier_release_keeps_what_is_not_language(request, programs, tmp_path):
    with tarfile.open(HERE / "system-v1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    lines = ["<html><p>Usually the judge of Lyon</p>", *read_lines(HERE.parent / "verbatim.en")]
    page, *rest = translated(
        tmp_path / "system", request.getfixturevalue(programs), lines, tmp_path
    )
    assert page == "<html><p>Habituellement le juge de Lyon</p>"
    text = "\n".join(rest)
    for piece in *SYMBOLS, " %d ", " <b>le log</b>", "5\u00a0€", "\u00a0: «\u00a0le vote":
        assert piece in text


@pytest.mark.parametrize("programs", ["stand_in_moses", "real_moses"])
def test_a_tense_system_of_an_earlier_release_translates_as_it_did(request, programs, tmp_path):
    with tarfile.open(HERE / "tense-system-v1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    english = [
        "Usually the judge of Lyon signed a letter.",
        "Yesterday the mayor opened this file.",
    ]
    french = [
        "Habituellement le juge de Lyon signait une lettre.",
        "Hier le maire a ouvert ce dossier.",
    ]
    home = request.getfixturevalue(programs)
    assert translated(tmp_path / "system", home, english, tmp_path) == french


@pytest.mark.parametrize(
    ("line", "message"),
    [("He|NULL ran|BOUNDED", "in:2: this line has factors"), ("a " * 50_001, "in:2: .* limit")],
    ids=["factored", "long"],
)
def test_unusable_input_leaves_no_output(baseline, tmp_path, line, message):
    with pytest.raises(FactorizeError, match=message):
        translated(baseline.system, baseline.moses_home, ["Fine.", line], tmp_path)
    assert not (tmp_path / "out").exists()


def edited(system, folder, name, edit):
    copy = shutil.copytree(system, folder / "copy")
    (copy / name).write_text(edit((copy / name).read_text()))
    return copy


def test_plain_text_is_refused_by_a_system_whose_corpus_came_tokenised(baseline, tmp_path):
    def edit(text):
        return text.replace('"tokenize": true', '"tokenize":false')

    system = edited(baseline.system, tmp_path, "source/manifest.json", edit)
    with pytest.raises(FactorizeError, match="prepared with --no-tokenize"):
        translated(system, baseline.moses_home, ["the report."], tmp_path)
    assert translated(system, baseline.moses_home, ["the report ."], tmp_path) == ["le rapport."]


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("system.json", lambda text: text.replace('version": 2', 'version": 9'), "Upgrade"),
        ("system.json", lambda text: text.replace('"factors": 1', '"factors": null'), "factors"),
        ("system.json", lambda text: "[]", "damaged"),
        ("system.json", lambda text: "[" * 100_000, "nests deeper"),
        ("model/phrases", lambda text: text[:100], "phrases: missing, or not of"),
        ("weights", lambda text: "", "weights: "),
    ],
)
def test_a_damaged_system_is_refused(baseline, tmp_path, name, damage, message):
    system = edited(baseline.system, tmp_path, name, damage)
    with pytest.raises(FactorizeError, match=message):
        translated(system, baseline.moses_home, ["Fine."], tmp_path)


def test_export_links_the_tables_or_else_copies_them(baseline, tmp_path, monkeypatch):
    def exported_table(name):
        options = {"run_folder": baseline.folder / "run", "moses_home": baseline.moses_home}
        export_system(ExportSettings(output=tmp_path / name, **options), print, print)
        return tmp_path / name / "model" / "phrases"

    def refuse(*_):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    kept = baseline.folder / "run" / "unfiltered" / "baseline" / "phrases"
    assert exported_table("near").samefile(kept)
    monkeypatch.setattr(os, "link", refuse)
    copy = exported_table("far")
    assert not copy.samefile(kept)
    assert copy.read_bytes() == kept.read_bytes()


def test_export_to_a_full_disk_says_so_and_leaves_nothing(baseline, tmp_path, monkeypatch):
    copy_file = shutil.copyfile

    def fill_up_at_the_tables(source, destination):
        if Path(source).name == "phrases":
            raise OSError(errno.ENOSPC, "No space left on device", str(source))
        return copy_file(source, destination)

    monkeypatch.setattr(os, "link", fill_up_at_the_tables)
    monkeypatch.setattr(shutil, "copyfile", fill_up_at_the_tables)
    options = {"run_folder": baseline.folder / "run", "moses_home": baseline.moses_home}
    with pytest.raises(FactorizeError, match=r"system: .* No space left on device. Its tables"):
        export_system(ExportSettings(output=tmp_path / "system", **options), print, print)
    assert not list(tmp_path.iterdir())


def test_a_long_translation_says_how_far_it_has_come(baseline, tmp_path, monkeypatch):
    monkeypatch.setattr(translate, "BATCH_CHARACTERS", 20)
    monkeypatch.setattr(processes, "_SECONDS_BETWEEN_LOOKS", 0.01)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    said = []
    translated(
        baseline.system, baseline.moses_home, ["The judge signed."] * 3, tmp_path, said.append
    )
    assert said[0].startswith("lines 1 to 2: part ")
    assert "2 lines are translated." in said
    assert said[-1].startswith("lines 3 to 3: part ")


def test_a_disk_that_may_be_too_small_gets_a_warning(baseline, tmp_path, monkeypatch):
    _, stored = stored_settings(baseline.folder / "run", "baseline")
    plan = Plan(evolve(stored, output=tmp_path, systems=("aspect",)))
    text = sum(plan.layout.plain("train", code).stat().st_size for code in ("en", "fr"))
    one_table = text * max(step.peak_disk for step in plan.steps)

    def warnings(free, jobs):
        monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free))
        found = []
        check_disk(plan, plan.steps, Runner(tmp_path), jobs, found.append)
        return found

    assert not warnings(1.5 * one_table, jobs=1)
    (without_margin,) = warnings(one_table, jobs=1)
    assert "--jobs" not in without_margin
    (for_two_tables,) = warnings(1.5 * one_table, jobs=8)
    assert "With --jobs 1, it needs" in for_two_tables
    assert not warnings(3 * one_table, jobs=8)


@pytest.fixture
def nearly_full_disk(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))


def test_a_small_disk_is_refused_before_any_step(baseline, tmp_path, nearly_full_disk):
    def run(output, **options):
        _, stored = stored_settings(baseline.folder / "run", "baseline")
        settings = evolve(stored, output=output, moses_home=baseline.moses_home, **options)
        run_experiment(Plan(settings))

    with pytest.raises(FactorizeError, match=r"tables needs about .* its disk has"):
        run(tmp_path / "new")
    assert not (tmp_path / "new" / "text").exists()
    run(tmp_path / "new", force=True)
    run(tmp_path / "new")  # finished steps need no room
    assert (tmp_path / "new" / "models" / "baseline" / "phrases").exists()


def test_export_refuses_a_small_disk_unless_its_tables_are_built(
    baseline, tmp_path, nearly_full_disk
):
    run = shutil.copytree(baseline.folder / "run", tmp_path / "run")

    def export(name, **options):
        options |= {"run_folder": run, "moses_home": baseline.moses_home}
        export_system(ExportSettings(output=tmp_path / name, **options), print, print)

    export("built")
    # What a killed export left must not count against the next one.
    left = (run / "unfiltered" / "baseline").rename(run / "unfiltered" / "baseline.partial.x")
    with pytest.raises(FactorizeError, match="tables needs about"):
        export("refused")
    assert not left.exists() and not (tmp_path / "refused").exists()
    export("forced", force=True)
    assert (tmp_path / "forced" / "model" / "phrases").exists()


def test_export_refuses_what_was_not_measured(baseline, tmp_path):
    def refused(message, output=tmp_path / "out", **options):
        settings = ExportSettings(run_folder=baseline.folder / "run", output=output, **options)
        with pytest.raises(FactorizeError, match=message):
            export_system(settings, print, print)

    refused("one of its own: baseline", system="aspect")
    refused("runs 1 to 1", run=2)
    refused("not an empty folder", output=baseline.system)
    (baseline.folder / "run/tuning/baseline-1/weights").write_text("1\n")
    refused("tuning/baseline-1 is missing or out of date")
    assert not (tmp_path / "out").exists()
