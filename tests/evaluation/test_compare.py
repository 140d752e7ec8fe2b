import json
import subprocess
import sys
import unicodedata

import pytest

from experiments.measures.evaluation.wmt14 import REFERENCE, SYSTEMS
from factorize.corpus.lines import read_lines
from factorize.corpus.tokenizer import tokenizer_for
from factorize.errors import FactorizeError, MissingDependencyError
from factorize.evaluation import comparison as comparison_module
from factorize.evaluation.report.tables import metric_tables
from factorize.evaluation.texts import Text, Translations, suspicions
from factorize.files import write_lines
from factorize.labels import LabelledSentence
from factorize.workflows.compare import compare_files


def options(paths):
    return [part for name, path in paths.items() for part in (f"--{name}", path)]


def bleu(comparison, subset="all"):
    return comparison.subsets[subset].metrics["bleu"]


def test_the_table_ends_in_the_verdict(cli, files):
    *table, verdict = cli("compare", *options(files()), "--no-tense").stdout.splitlines()
    assert verdict.startswith("The system is significantly better than the baseline, by ")
    assert sum("tuning noise is not covered" in line for line in table) == 1
    assert sum(line.startswith("UNBOUNDED verb") for line in table) == 2


def test_json_equals_the_sacrebleu_command(cli, files, lines, tmp_path):
    paths = files(baseline=["", *lines["baseline"][1:]])
    second = tmp_path / "second"
    write_lines(second, [line.replace("Le", "Ce") for line in lines["baseline"]])
    extra = ["--reference", second, "--ter", "--no-tense", "--json"]
    figures = json.loads(cli("compare", *options(paths), *extra).stdout)
    theirs = [paths["reference"], second, "-i", paths["baseline"], "-w", "6"]
    printed = subprocess.check_output(
        [sys.executable, "-m", "sacrebleu", *theirs, "-m", "bleu", "chrf", "ter"]
    )
    for metric, wanted in zip(["bleu", "chrf", "ter"], json.loads(printed), strict=True):
        assert round(figures["subsets"]["all"][metric]["baseline"], 6) == wanted["score"]
        assert figures["signatures"][metric] == wanted["signature"]
    assert figures["signature"].startswith("nrefs:2|")
    assert {"system", "delta", "interval", "p_value"} < set(figures["subsets"]["all"]["bleu"])
    sizes = {name: subset["sentences"] for name, subset in figures["subsets"].items()}
    assert sizes == {"all": 7, "simple_past": 6, "no_simple_past": 1, "bounded": 2, "unbounded": 4}


def test_real_systems(data, tmp_path):
    from sacrebleu import corpus_bleu, corpus_chrf

    texts = {tmp_path / p.name: list(read_lines(p))[::20] for p in (REFERENCE, *SYSTEMS.values())}
    for path, text in texts.items():
        write_lines(path, text)
    reference, *outputs = texts
    found = compare_files(references=[reference], baselines=outputs[:2], systems=outputs[2:])
    for name, score in (("bleu", corpus_bleu), ("chrf", corpus_chrf)):
        difference = found.subsets["all"].metrics[name]
        wanted = [score(texts[output], [texts[reference]]).score for output in outputs]
        assert difference.baseline.runs + difference.system.runs == pytest.approx(wanted, abs=1e-9)
    assert (found.resampling.test, found.notes) == ("randomization", [])
    assert not any("looks" in warning for warning in found.warnings)


def test_a_subset_scores_as_its_lines_alone_do(run, lines):
    alone = run(**{name: text[:4] for name, text in lines.items()})
    assert bleu(run(), "unbounded") == bleu(alone)


def test_a_plain_source_is_labelled(run, lines):
    plain = [" ".join(t.partition("|")[0] for t in line.split()) for line in lines["source"]]
    assert run(source=plain).subsets["simple_past"].sentences == 6


def test_other_labels_get_subsets(run, lines):
    found = run(source=[line.replace("|UNBOUNDED", "|ALL") for line in lines["source"]])
    assert (found.subsets["all"].sentences, found.subsets["label:ALL"].sentences) == (7, 4)


def test_an_empty_subset_is_reported_as_empty(run, lines):
    found = run(source=[lines["source"][-1]] * 7, preset="paper", tense=None)
    assert found.to_json()["subsets"]["simple_past"] == {"sentences": 0, "bleu": None, "chrf": None}
    assert metric_tables(found)[0].rows[1][:3] == ["Simple Past (empty)", "0", "–"]
    assert "no small samples" in found.warnings[0]


def test_the_papers_preset_leaves_the_verdict_alone(run):
    usual, paper = run(samples=None), run(samples=None, preset="paper")
    samples = paper.small_samples
    assert (len(samples.deltas), samples.size, samples.level) == (100, 300, 0.9)
    assert (paper.verdict, paper.subsets) == (usual.verdict, usual.subsets)
    assert "only 6 sentences" in paper.warnings[0]
    assert run(samples=None, sample_size=3).subsets == usual.subsets


def test_identical_outputs(run, lines):
    found = run(system=lines["baseline"], source=None)
    assert found.verdict == "The system and the baseline have the same BLEU."


def test_a_worse_system(run, lines):
    assert "significantly worse" in run(system=lines["baseline"], baseline=lines["system"]).verdict


def test_moses_output_is_noticed_and_restored(run, lines):
    tokens = list(map(tokenizer_for("fr").tokenize_to_text, lines["system"]))
    (warning,) = run(system=tokens).warnings
    assert "system looks tokenised and escaped" in warning
    restored = run(system=tokens, detokenize=True)
    assert (restored.warnings, restored.subsets) == ([], run().subsets)


def test_lower_case_is_noticed_and_can_be_ignored(run, lines):
    lower = list(map(str.lower, lines["system"]))
    assert "Add --lowercase" in run(system=lower).warnings[0]
    assert run(system=lower, lowercase=True).subsets == run(lowercase=True).subsets


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "Le ministre had|UNBOUNDED une idée.",
            "system:2: factors (word|LABEL) are left in 1 line",
        ),
        ("Le|DET ministre|N avait|V", "system:2: factors"),
        ("", "system:2: no text in 1 line"),
        ("Le mini@@ stre", "subword marks"),
    ],
)
def test_slips_are_pointed_out_and_scored(run, lines, line, message):
    found = run(system=[lines["system"][0], line, *lines["system"][2:]])
    assert message in found.warnings[0]
    assert found.subsets["all"].sentences == 7
    assert bleu(found).system.score < bleu(run()).system.score


def test_loose_accents_are_pointed_out(run, lines):
    loose = [unicodedata.normalize("NFD", line) for line in lines["system"]]
    assert "encode accents differently" in run(system=loose).warnings[0]


def test_mispaired_files_are_pointed_out(data):
    folder = data / "system-outputs/wmt14-en-fr"
    reference, source, *outputs = (
        Text(path.name, list(read_lines(path)))
        for pattern in ("ref*", "src*", "hyp*bloom*")
        for path in folder.glob(f"*{pattern}")
    )
    assert not any(output.looks_unpaired_with(reference) for output in outputs)
    shifted = Text("shifted", [*outputs[0].lines[5:], *outputs[0].lines[:5]])
    french = [LabelledSentence(line.split()) for line in reference.lines]
    found = suspicions(
        Translations([source], outputs, [shifted], reference, french), lowercase=False
    )
    assert any("shifted do not follow" in warning for warning in found)
    assert "languages swapped" in found[-1]


def test_a_stray_bar_is_no_factor(run, lines):
    assert run(system=["Accueil | Contact et/ou|ou.", *lines["system"][1:]]).warnings == []


def test_different_lengths_are_refused_with_both_counts(cli, files, lines):
    done = cli("compare", *options(files(system=lines["system"][:5])), status=1)
    assert "reference has 7" in done.stderr
    assert "system has 5" in done.stderr


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"source": None, "preset": "paper"}, "Add --source"),
        ({"source": None, "tense": True}, "Add --source"),
        ({"tense": True, "language": "de"}, "French alone"),
        ({"level": 95}, "write 0.9"),
        ({"level": float("nan")}, "write 0.9"),
        ({"samples": 0}, "--samples"),
        ({"sample_size": 10**9}, "limit"),
        ({"ter": True, "system": ["a " * 1001] * 7}, "system:1: .* TER's limit"),
        ({"source": [" ".join(f"w|L{n}" for n in range(30))] * 7}, "30 different labels"),
        (dict.fromkeys(["source", "reference", "baseline", "system"], ()), "files are empty"),
    ],
)
def test_refusals(run, changes, message):
    with pytest.raises(FactorizeError, match=message):
        run(**changes)


def test_too_few_samples_are_pointed_out(run):
    assert "Raise --samples" in run(samples=20).warnings[0]


def test_an_input_is_never_overwritten(run, tmp_path, lines):
    with pytest.raises(FactorizeError, match="also an input"):
        run(report=tmp_path / "system")
    assert list(read_lines(tmp_path / "system")) == lines["system"]


def test_without_the_tense_extra_the_rest_runs(run, monkeypatch):
    def missing(texts):
        raise MissingDependencyError("install it")

    monkeypatch.setattr(comparison_module, "translated_verbs", missing)
    assert run(tense=None).notes[-1] == "Tense accuracy was left out: install it"
    with pytest.raises(MissingDependencyError):
        run(tense=True)


def test_tense_accuracy(run, tense_extra):
    tense = run(tense=True).to_json()["tense"]
    assert tense["matched"] == {"reference": 1, "baseline": 1, "system": 1}
    overall = tense["labels"]["all"]
    assert (overall["gained"], overall["lost"], overall["commonest_tense"]) == (5, 0, "imparfait")
    agreement = {label: group["agreement"] for label, group in tense["labels"].items()}
    assert (agreement["UNBOUNDED"]["baseline"], agreement["UNBOUNDED"]["system"]) == (0, 100)
    assert (agreement["BOUNDED"]["baseline"], agreement["BOUNDED"]["system"]) == (50, 100)
    row = tense["confusion"]["baseline"]["imparfait"]
    assert {name: n for name, n in row.items() if n} == {"passé composé": 3, "présent": 1}


def test_tense_of_identical_and_of_empty_outputs(run, lines, tense_extra, tmp_path):
    same = run(tense=True, system=lines["baseline"]).tense.by_label["all"]
    assert (same.gained, same.lost, same.difference.p_value) == (0, 0, 1)
    empty = run(tense=True, system=[""] * 7, report=tmp_path / "report.html").tense
    assert (empty.matched["system"], empty.by_label["all"].difference) == (0, None)
    assert empty.confusion["system"]["imparfait"]["unmatched"] == 4
