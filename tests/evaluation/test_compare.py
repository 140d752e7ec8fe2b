import json
import re
import shutil
import subprocess
import sys

import pytest

from experiments.data import ROOT
from experiments.measures.evaluation.wmt14 import REFERENCE, SYSTEMS
from factorize.errors import FactorizeError, FactorizeWarning
from factorize.evaluation.compare import compare
from factorize.evaluation.report.tables import metric_tables
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.text.tokenizer import tokenizer_for

PAIR = "--reference reference --baseline baseline --system system"
SOURCE = "--source source --no-tense"


def subsets(comparison):
    return comparison.to_json()["subsets"]


def test_the_terminal_shows_one_table_and_the_verdict(command, files):
    files()
    *table, verdict = command(f"{PAIR} {SOURCE}").stdout.splitlines()
    assert verdict.startswith("The system is significantly better than the baseline, by ")
    assert sum("tuning noise is not covered" in line for line in table) == 1
    assert sum("───" in line for line in table) == 1
    several = "".join(f" --candidate {name}=system" for name in "abcd")
    printed = command(f"--reference reference --baseline baseline {several} {SOURCE}").stdout
    assert sum("───" in line for line in printed.splitlines()) == 1


def test_figures_that_were_asked_for_are_printed(command, files):
    files(domains=["news"] * 4 + ["speech"] * 3)
    printed = command(f"{PAIR} --subsets domains --sample-size 5").stdout
    assert re.search(r"speech +3 ", printed)
    assert "samples of 5 sentences" in printed


def test_json_equals_the_sacrebleu_command(command, files, lines, tmp_path):
    paths = files(baseline=["", *lines["baseline"][1:]])
    second = tmp_path / "second"
    write_lines(second, [line.replace("Le", "Ce") for line in lines["baseline"]])
    plus = "--chrf-word-order 2"
    figures = json.loads(command(f"{PAIR} {SOURCE} --reference second --ter {plus} --json").stdout)
    theirs = [paths["reference"], second, "-i", paths["baseline"], "-w", "6", "-cw", "2"]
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


def test_real_systems_are_not_taken_for_tuning_runs(data):
    from sacrebleu import corpus_bleu, corpus_chrf

    reference, *outputs = (list(read_lines(p))[::20] for p in (REFERENCE, *SYSTEMS.values()))
    texts = {"reference": reference, "baseline": outputs[3], "system": outputs[:3], "samples": 99}
    with (
        pytest.warns(FactorizeWarning, match=r"system\[2\]: these were averaged.*`candidate`"),
        pytest.warns(FactorizeWarning, match="baseline looks like the language 'en'"),
        pytest.warns(FactorizeWarning, match="have a prompt's separator"),
    ):
        found = compare(**texts)
    for name, score in (("bleu", corpus_bleu), ("chrf", corpus_chrf)):
        difference = found.difference(name)
        wanted = [score(output, [reference]).score for output in outputs]
        assert difference.system.runs + difference.baseline.runs == pytest.approx(wanted, abs=1e-9)
    assert found.to_json()["resampling"]["test"] == "randomization"
    assert sum("looks" in warning for warning in found.warnings) == 1


def test_identical_runs_do_not_cover_tuning_noise(run, lines):
    def notes(other_run):
        baseline = [lines["baseline"], [line.replace("ce ", "un ") for line in lines["baseline"]]]
        return run(baseline=baseline, system=[lines["system"], other_run]).to_json()["notes"]

    assert notes([line.replace("cité", "rue") for line in lines["system"]]) == []
    assert "tuning noise is not covered" in notes(lines["system"])[0]


def test_a_subset_scores_as_its_lines_alone_do(run, lines):
    alone = run(**{name: text[:4] for name, text in lines.items()})
    assert run().difference(subset="unbounded") == alone.difference()


def test_a_plain_source_is_labelled(run, lines):
    plain = [" ".join(t.partition("|")[0] for t in line.split()) for line in lines["source"]]
    assert subsets(run(source=plain))["simple_past"]["sentences"] == 6


def test_other_labels_get_subsets(run, lines):
    found = run(source=[line.replace("|UNBOUNDED", "|ALL") for line in lines["source"]])
    assert [subsets(found)[name]["sentences"] for name in ("all", "label:ALL")] == [7, 4]


def test_an_empty_subset_is_reported_as_empty(run, lines):
    found = run(source=[lines["source"][-1]] * 7, preset="paper", tense=None)
    assert found.to_json()["subsets"]["simple_past"] == {"sentences": 0, "bleu": None, "chrf": None}
    assert metric_tables(found.measurements)[0].rows[1][:3] == ["Simple Past (empty)", "0", "–"]
    assert "no small samples" in found.to_json()["notes"][-1]


def test_the_papers_preset_leaves_the_verdict_alone(run):
    usual, paper = run(samples=None), run(samples=None, preset="paper")
    samples = paper.to_json()["small_samples"]
    assert (len(samples["deltas"]), samples["size"], samples["level"]) == (100, 300, 0.9)
    assert (paper.verdict, subsets(paper)) == (usual.verdict, subsets(usual))
    assert "only 6 sentences" in paper.to_json()["notes"][-1]
    assert subsets(run(samples=None, sample_size=3)) == subsets(usual)


def test_identical_outputs(run, lines):
    found = run(system=lines["baseline"], source=None)
    assert found.verdict == "The system has the same BLEU as the baseline."


def test_a_worse_system(run, lines):
    assert "significantly worse" in run(system=lines["baseline"], baseline=lines["system"]).verdict


def test_moses_output_is_noticed_and_restored(run, lines):
    tokens = list(map(tokenizer_for("fr").tokenize_to_text, lines["system"]))
    (warning,) = run(system=tokens).warnings
    assert re.search("typography of system is not.*add `detokenize`", warning)
    restored = run(system=tokens, detokenize=True)
    assert (restored.warnings, subsets(restored)) == ([], subsets(run()))


def test_lower_case_is_noticed_and_can_be_ignored(run, lines):
    lower = list(map(str.lower, lines["system"]))
    assert "add `lowercase`" in run(system=lower).warnings[0]
    assert subsets(run(system=lower, lowercase=True)) == subsets(run(lowercase=True))


def test_different_lengths_are_refused_with_both_counts(cli, files, lines, tmp_path):
    files(system=lines["system"][:5])
    done = cli("compare", *PAIR.split(), cwd=tmp_path, status=1)
    assert "reference has 7" in done.stderr
    assert "system has 5" in done.stderr


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"source": None, "preset": "paper"}, "Add `source`"),
        ({"source": None, "tense": True}, "Add `source`"),
        ({"tense": True, "language": "de"}, "de"),
        ({"level": 95}, "write 0.9"),
        ({"level": float("nan")}, "write 0.9"),
        ({"samples": 0}, "`samples`"),
        ({"system": ["Un."]}, "reference has 7.*system has 1"),
        ({"system": None, "baseline": None}, "nothing to score"),
        ({"candidate": {"a": ["Un."] * 7}}, "not both"),
        ({"system": None, "candidate": {"baseline": ["Un."] * 7}}, "another name"),
        ({"system": None, "candidate": {"a\tb": ["Un."] * 7}}, "cannot name a system"),
        ({"system": None, "candidate": {f"s{n}": ["Un."] * 7 for n in range(50)}}, "limit of 50"),
        ({"fail_if_worse": "bleu,comet"}, "not 'comet'"),
        ({"fail_if_worse": "tense"}, "turned off"),
        ({"fail_if_worse": "bleu", "baseline": None}, "needs both"),
        ({"paired_runs": True, "system": [["Un."] * 7] * 2}, "as many runs"),
        ({"verbs": "verbs.tsv"}, "turned off"),
        ({"test": "t"}, "Give bootstrap"),
        ({"sample_size": 10**9}, "to 1000000"),
        ({"ter": True, "system": ["a " * 1001] * 7}, "system:1: .* TER's limit"),
        ({"source": [" ".join(f"w|L{n}" for n in range(30))] * 7}, "30 different labels"),
        (dict.fromkeys(["source", "reference", "baseline", "system"], ()), "files are empty"),
    ],
)
def test_refusals(run, changes, message):
    with pytest.raises(FactorizeError, match=message):
        run(**changes)


def test_too_few_samples_are_made_enough(run):
    found = run(samples=20)
    assert found.to_json()["resampling"]["samples"] == 81
    assert "significantly better" in run(samples=20, level=0.9).verdict


def test_an_input_is_never_overwritten(run, files, tmp_path, lines):
    with pytest.raises(FactorizeError, match="also an input"):
        run(**files(), report=tmp_path / "system")
    assert list(read_lines(tmp_path / "system")) == lines["system"]


def test_candidates_get_a_row_each_and_corrected_tests(command, files):
    files()
    pair = json.loads(command(f"{PAIR} --json").stdout)
    options = "--reference reference --baseline old=baseline --candidate new=system"
    options += " --candidate copy=baseline --candidate perfect=reference"
    figures = json.loads(command(f"{options} --json").stdout)["candidates"]
    assert list(figures) == ["new", "copy", "perfect"]
    assert figures["new"].keys() == pair.keys() - {"ranking"}
    one, of_three = (each["subsets"]["all"]["bleu"] for each in (pair, figures["new"]))
    assert (of_three["delta"], of_three["intervals"]) == (one["delta"], one["intervals"])
    assert of_three["p_value"] == pytest.approx(3 * one["p_value"])
    assert (
        of_three["interval"][0] < one["interval"][0] < one["interval"][1] < of_three["interval"][1]
    )

    printed = command(f"{options} --level 0.85").stdout.splitlines()
    assert printed[-5].startswith("new is significantly better than old, by ")
    assert printed[-4] == "copy has the same BLEU as old."
    assert printed[-1] == "The data cannot tell which to choose: perfect or new."


def test_a_repeated_name_means_runs(command, files):
    files()
    options = "--reference reference --candidate a=system --candidate b=baseline"
    figures = json.loads(command(f"{options} --candidate a=reference --json").stdout)
    assert [entry["runs"]["system"] for entry in figures["candidates"].values()] == [2, 1]


def test_a_baseline_whose_file_has_an_equals_sign(command, files, tmp_path):
    files()["baseline"].rename(tmp_path / "lr=0.1")
    figures = json.loads(command(PAIR.replace(" baseline", " lr=0.1") + " --json").stdout)
    assert figures["names"] == {"baseline": "baseline", "system": "system"}


@pytest.mark.parametrize("option", ["--system", "--baseline"])
def test_one_system_alone(command, files, run, option):
    files()
    figures = json.loads(command(f"--reference reference {option} system {SOURCE} --json").stdout)
    bleu = figures["subsets"]["all"]["bleu"]
    assert (bleu["system"], bleu["baseline"], bleu["delta"]) == (run().score().score, None, None)
    assert bleu["intervals"]["system"][0] < bleu["system"] < bleu["intervals"]["system"][1]
    assert f"scores {bleu['system']:.2f} BLEU" in figures["verdict"]


def test_fail_if_worse_has_its_own_status(command, files, lines):
    files()
    assert "failed" not in command(f"{PAIR} --fail-if-worse bleu,chrF,ter").stderr
    files(baseline=lines["system"], system=lines["baseline"])
    command(PAIR)
    done = command(f"{PAIR} --fail-if-worse ter --json", status=3)
    assert "failed: The system is significantly worse in TER (+" in done.stderr
    assert len(json.loads(done.stdout)["failures"]) == 1


def test_the_verdict_mentions_a_measure_that_disagrees(run):
    reference = [f"il a vu le n° {n} extraordinairement rapidement" for n in range(12)]
    short_words = [line.partition(" extra")[0] + " très vite" for line in reference]
    long_words = [line.replace("a vu le", "à lu la") + "s" for line in reference]
    found = run(reference=reference, baseline=long_words, system=short_words, source=None)
    assert "significantly better" in found.verdict
    assert ". But its chrF is significantly worse (-" in found.verdict
    assert "chrF" not in run().verdict


def test_an_interval_off_zero_that_is_not_significant_is_explained(command, files, lines):
    files(system=[*lines["system"][:4], *lines["baseline"][4:]])
    *table, verdict = command(PAIR).stdout.splitlines()
    assert "not significantly different" in verdict
    assert "the interval leaves out zero, but too few sentences differ" in verdict
    assert any(line.startswith("BLEU ") and "†" in line for line in table)
    assert any(line.startswith("† Not significant") for line in table)


def test_python_gives_the_commands_json(command, files, lines):
    paths = files()
    printed = json.loads(command(f"{PAIR} {SOURCE} --sample-size 5 --json").stdout)
    as_read = {
        name: ["\ufeff" + text[0], *(f"{s}\r\n" for s in text[1:])] for name, text in lines.items()
    }
    mixed = lines | {"system": str(paths["system"]), "baseline": [paths["baseline"]]}
    for texts in (lines, paths, as_read, mixed):
        assert compare(**texts, tense=False, sample_size=5).to_json() == printed


def test_the_result_in_python(run, lines):
    found = run(system=None, candidate={"<b>": lines["system"], "same": lines["baseline"]})
    assert found.difference("chrf", "same").delta == 0
    assert found.score("bleu", "baseline").score == found.score("bleu", "same").score
    assert "<td>&lt;b&gt;</td>" in found._repr_html_()
    assert repr(found).endswith(found.verdict)
    with pytest.raises(FactorizeError, match="one of <b>, same"):
        found.score()
    with pytest.raises(FactorizeError, match="only for bleu, chrf"):
        found.score("tense", "same")


@pytest.mark.parametrize("system", [{"a": "b"}, ["Un.", None], [["Un."], 3], {"Un."}, [__file__]])
def test_what_is_no_text_is_a_type_error(run, system):
    with pytest.raises(TypeError, match="system"):
        run(system=system)


def test_jobs_change_nothing(run, monkeypatch):
    alone = run().to_json()
    monkeypatch.setattr("factorize.evaluation.metrics._SHARD_LINES", 3)
    assert run(jobs=2).to_json() == alone


@pytest.mark.parametrize("language", ["zh", "zh-TW"])
def test_the_tokeniser_follows_the_language(command, language):
    options = f"--reference zh.ref --baseline zh.baseline --system zh.system --language {language}"
    figures = json.loads(command(f"{options} --json", case="chinese").stdout)
    assert round(figures["subsets"]["all"]["bleu"]["system"], 1) == 78.2
    assert "tok:zh" in figures["signature"]
    unnamed = options.partition(" --language")[0]
    assert json.loads(command(f"{unnamed} --json", case="chinese").stdout) == figures
    assert "tok:13a" in command(f"{options} --tokenize 13a", case="chinese").stdout


def test_a_wmt_test_set_is_scored_without_its_tags(command):
    options = "--reference ref.fr.sgm --baseline hyp.fr.sgm --system hyp.fr.sgm --json"
    whole = json.loads(command(options, case="wmt").stdout)["subsets"]["all"]
    assert (whole["sentences"], round(whole["bleu"]["system"], 2)) == (3, 2.57)


def test_latex_on_stdout_is_appended_to_a_file(files, tmp_path):
    files()
    log = tmp_path / "log"
    log.write_text("earlier\n")
    arguments = [sys.executable, "-m", "factorize", "compare", *PAIR.split()]
    with log.open("ab") as appended:
        subprocess.run([*arguments, "--latex", "/dev/stdout"], stdout=appended, cwd=tmp_path)
    text = log.read_text(encoding="utf-8")
    assert text.startswith("earlier\n% Needs")
    assert "The system is significantly better" in text.split(r"\end{table*}")[-1]


@pytest.mark.skipif(not shutil.which("just"), reason="needs just")
def test_mt_eval_passes_names_and_the_status_on(files, tmp_path):
    files()
    recipe = ["just", "--justfile", ROOT / "justfile", "mt-eval", "reference", "new=system"]
    recipe += ["old one=baseline", "b=system", "b=reference", "source"]
    options = ["--no-tense", "--json", "--fail-if-worse", "chrf", "--test", "bootstrap"]
    done = subprocess.run([*recipe, *options, "--level", "0.9"], cwd=tmp_path, capture_output=True)
    old, b = json.loads(done.stdout)["candidates"].values()
    assert old["names"] == {"baseline": "new", "system": "old one"}
    assert (b["runs"]["system"], b["subsets"]["simple_past"]["sentences"]) == (2, 6)
    assert done.returncode == 3
