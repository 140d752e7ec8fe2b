from dataclasses import replace
from pathlib import Path

import pytest

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.labelling.factors.moses import split_factors
from factorize.preparation.manifest import read_manifest
from factorize.systems.experiment import systems
from factorize.systems.experiment.plan import Plan
from factorize.systems.experiment.run import run_experiment
from factorize.systems.experiment.settings import ExperimentSettings
from factorize.systems.experiment.systems import System, VerbTools, choose_systems


def thot_plan(prepared, output, **options):
    return Plan(ExperimentSettings(prepared=prepared, output=output, engine="thot", **options))


def test_systems_are_chosen_by_name():
    assert choose_systems(["shared-weights", "mine+backoff", "baseline"], ["mine", "other"]) == [
        System("baseline", "baseline", tuned=True),
        System("shared-weights", "aspect"),
        System("mine+backoff", "mine", backoff=True),
        System("other", "other"),
    ]
    tuned = choose_systems(["backoff", "shuffled", "shared-weights"], tune_all=True)
    assert [system.tuned for system in tuned] == [True, True, True, False]


@pytest.mark.parametrize(
    ("names", "variants"),
    [
        (["aspects"], []),
        (["baseline+backoff"], []),
        ([], ["../up"]),
        ([], ["oracle"]),
        (["tense+backoff"], []),
    ],
)
def test_unknown_systems_and_unusable_names_are_refused(names, variants):
    with pytest.raises(FactorizeError, match=(names or variants)[0].replace("+", ".")):
        choose_systems(names, variants)


def test_a_variant_named_tense_replaces_the_built_in_system(prepared, tmp_path):
    def steps(**options):
        plan = thot_plan(prepared, tmp_path, systems=("tense",), **options)
        return {step.folder.relative_to(plan.folder).as_posix() for step in plan.steps}

    built_in, variant = steps(), steps(variants={"tense": prepared})
    assert built_in - variant == {
        "tenses/train",
        "tenses/predictor",
        "tenses/scores",
        "tenses/word-lists",
        "text/tense.roles",
        "inputs/test/tense.roles",
    }
    assert variant - built_in == {"models/tense", "inputs/test/tense"}


def test_the_tense_system_reads_no_reference_but_the_training_sets(prepared, tmp_path):
    plan = thot_plan(prepared, tmp_path, systems=("tense",))
    own = [s for s in plan.steps if "tenses" in s.folder.parts or s.folder.name.startswith("tense")]
    read = {path for step in own if "results" not in step.folder.parts for path in step.inputs()}
    assert {path for path in read if "_target" in path.parts} == {plan.shared.target["train"]}
    assert not any(path.suffix == ".fr" for path in read)


def test_a_changed_tagger_changes_the_inputs_of_the_steps_that_find_verbs(
    prepared, tmp_path, monkeypatch
):
    def arguments():
        steps = thot_plan(prepared, tmp_path, systems=("tense",)).steps
        return {step.folder: repr(list(step.arguments())) for step in steps}

    before = arguments()
    monkeypatch.setattr("factorize.systems.experiment.plan.tagger_sha256", lambda _: "another")
    changed = {folder for folder, after in arguments().items() if after != before[folder]}
    assert changed == {tmp_path / "tenses" / name for name in ("train", "predictor")}


def splits(prepared, suffix):
    return [prepared / f"{split}.{suffix}" for split in ("train", "tune", "test")]


def labels_of(path):
    return [label for line in read_lines(path) for (label,) in split_factors(line)[1]]


def test_shuffling_moves_labels_among_the_verbs_alone(prepared, monkeypatch):
    monkeypatch.chdir(prepared)
    systems.shuffle_labels(splits(prepared, "factored.en"))
    real, shuffled = labels_of(prepared / "train.factored.en"), labels_of(prepared / "train")
    assert sorted(real) == sorted(shuffled)
    assert [label == "NULL" for label in real] == [label == "NULL" for label in shuffled]
    assert 100 < sum(a != b for a, b in zip(real, shuffled, strict=True)) < 200


def test_the_oracle_reads_labels_off_the_french(prepared, monkeypatch, spacy_model, thot):
    spacy_model("fr_core_news_md")
    right = labels_of(prepared / "train.factored.en")
    labelled = prepared / "train.factored.en"
    write_lines(labelled, [line.replace("UNBOUNDED", "BOUNDED") for line in read_lines(labelled)])
    monkeypatch.chdir(prepared)
    pair = prepared / "train.en", prepared / "train.fr"
    systems.project_split(*pair, VerbTools("fr"), 1, "shards", "projected")
    systems.keep_tenses([prepared / "projected"] * 3)
    (prepared / "train").rename("tenses")
    assert {"PC", "IMP"} <= set(labels_of(prepared / "tenses"))
    systems.label_from_tenses([labelled] * 3, [prepared / "tenses"] * 3, "fr")
    assert sum(a != b for a, b in zip(right, labels_of(prepared / "train"), strict=True)) <= 15


def test_a_folder_of_tenses_gives_its_own_labels_and_no_aspect(prepared, tmp_path):
    manifest = read_manifest(prepared)
    replace(manifest, settings=manifest.settings | {"factor": "tense"}).save(prepared)
    plan = thot_plan(prepared, tmp_path)
    assert [system.name for system in plan.systems] == ["baseline", "tense"]
    assert not any(step.folder.name == "predictor" for step in plan.steps)
    with pytest.raises(FactorizeError, match="its labels are tenses"):
        thot_plan(prepared, tmp_path, systems=("shuffled",))
    with pytest.raises(FactorizeError, match="has its tenses already"):
        run_experiment(thot_plan(prepared, tmp_path, tense_balance=0))


def test_tense_is_the_default_unless_the_user_brings_labels(prepared, tmp_path, spacy_model, thot):
    def names(**options):
        return [system.name for system in thot_plan(prepared, tmp_path, **options).systems[1:]]

    spacy_model("fr_core_news_md")
    assert names() == ["aspect"]
    manifest = read_manifest(prepared)
    replace(manifest, models=[manifest.models[0] | {"name": "builtin"}]).save(prepared)
    assert names() == ["tense"]
    assert names(variants={"mine": prepared}) == ["aspect", "mine"]


def test_verdicts_are_corrected_for_the_systems_that_a_user_could_choose(prepared, tmp_path):
    plan = thot_plan(prepared, tmp_path, systems=("tense", "aspect", "shuffled"))
    judged = [step.actions[0].arguments[0] for step in plan.steps if "results" in step.folder.parts]
    assert [each.rivals for each in judged] == [2, 2, 2]


def test_given_weights_decide_whether_there_are_word_classes(prepared, tmp_path, stand_in_moses):
    without = Path(__file__).parents[1] / "moses" / "checked" / "baseline.ini"
    tuned_with = tmp_path / "weights"
    tuned_with.write_text(without.read_text() + "LM1= 0.1\n")

    def classes(**options):
        folders = {"prepared": prepared, "output": tmp_path / "run", "moses_home": stand_in_moses}
        return Plan(ExperimentSettings(**folders, **options)).word_classes

    assert classes() and classes(weights=(tuned_with,))
    assert not (classes(word_classes=False) or classes(weights=(without,)))
    with pytest.raises(FactorizeError, match="tuned with word classes"):
        classes(weights=(tuned_with, without))


def test_stored_settings_of_format_1_keep_their_unbalanced_predictor(prepared, tmp_path):
    search = {"tune_size": 9, "iterations": 3, "pop_limit": 50, "restarts": 2}
    values = {"prepared": str(prepared), "lm": None, "variants": {"a": "b"}, "search": search}
    read = ExperimentSettings.from_json({"format_version": 1, "settings": values}, tmp_path)
    assert (read.tense_balance, read.pop_limit, read.variants) == (0, 50, {"a": Path("b")})
    assert not (read.whole_verbs or read.word_classes)
    assert ExperimentSettings.from_json(read.as_json(), tmp_path).search == read.search
