"""Scores of other programs, the ranking, failed lines, subsets, and WMT's files."""

import json

import numpy as np
import pytest
from sacrebleu import corpus_bleu

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines

SIZE = 60
SOURCE = [f"The miller said that the wheel of mill {n} was broken again." for n in range(SIZE)]
REFERENCE = [f"Le meunier a dit que la roue du moulin {n} était cassée." for n in range(SIZE)]
OUTPUT = [line.replace("dit", "déclaré") for line in REFERENCE]
BETTER = REFERENCE[:50] + OUTPUT[50:]
PAIR = "--reference reference --baseline baseline --system system"


def around(mean, seed):
    noise = np.random.default_rng(seed).normal(0, 0.02, SIZE)
    return (mean + noise - noise.mean()).tolist()


@pytest.fixture
def pair(run):
    texts = {"reference": REFERENCE, "baseline": OUTPUT, "system": OUTPUT, "source": None}
    return lambda **options: run(**texts | options)


@pytest.fixture
def ranked(pair):
    def rank(outputs=None, **scores):
        candidate = outputs or dict.fromkeys("abcd", OUTPUT)
        of_lines = {
            name: [around(mean, seed) for seed, mean in enumerate(means)]
            for name, means in scores.items()
        }
        return pair(baseline=None, system=None, candidate=candidate, scores=of_lines, samples=None)

    return rank


def test_an_outside_score_leads_and_gates(command, files, tmp_path):
    files(reference=REFERENCE, baseline=OUTPUT, system=OUTPUT)
    write_lines(tmp_path / "old", map(str, around(0.85, 1)))
    write_lines(tmp_path / "new", [f"{n}".replace(".", ",") for n in around(0.8, 2)] + [""])
    options = f"{PAIR} --scores COMET=old --scores COMET=new --fail-if-worse comet --json"
    figures = json.loads(command(options, status=3).stdout)
    comet = figures["subsets"]["all"]["COMET"]
    assert (comet["baseline"], comet["delta"]) == pytest.approx((0.85, -0.05))
    assert "significantly worse than the baseline, by 0.0500 COMET" in figures["verdict"]
    assert "significantly better" in command(f"{options} --lower-is-better COMET").stdout


def test_a_score_that_is_no_metric_reads_as_a_score(command, files, tmp_path):
    files(reference=REFERENCE, baseline=OUTPUT, system=OUTPUT)
    write_lines(tmp_path / "old", map(str, around(2, 1)))
    write_lines(tmp_path / "new", map(str, around(4, 2)))
    printed = " ".join(command(f"{PAIR} --scores human=old --scores human=new").stdout.split())
    assert "in the human score (p" in printed
    assert "Read as the human scores of baseline: old" in printed


def test_a_named_system_is_sent_to_candidate(command, files):
    files()
    with pytest.raises(FactorizeError, match="Write --candidate new=system"):
        command("--reference reference --baseline old=baseline --system new=system")


def test_the_measures_share_the_risk_of_a_false_alarm(pair):
    def risks(**options):
        measures = pair(**options).measurements.measures.values()
        return [1 - each.settings.corrected_level for each in measures]

    assert risks() == pytest.approx([0.025, 0.025])
    assert risks(scores={"comet": [[0] * SIZE] * 2}) == pytest.approx([0.04, 0.005, 0.005])


def test_comets_json_is_matched_by_its_translations(pair, tmp_path):
    scored = {"b.fr": (BETTER, 0.9), "a.fr": (OUTPUT, 0.7)}
    content = {
        name: [{"src": "…", "mt": line, "ref": "…", "COMET": score} for line in lines]
        for name, (lines, score) in scored.items()
    }
    path = tmp_path / "comet.json"
    path.write_text(json.dumps(content, ensure_ascii=False, indent=4), encoding="utf-8")
    for given in (path, [path, path]):
        found = pair(system=BETTER, scores={"comet": given})
        assert found.difference("comet").delta == pytest.approx(0.2)
    with pytest.raises(FactorizeError, match="system:3: this is not the translation"):
        pair(system=[*REFERENCE[:2], *OUTPUT[2:]], scores={"comet": path})


def test_metricx_predictions(pair, tmp_path):
    records = [json.dumps({"hypothesis": line, "prediction": 2.5}) for line in OUTPUT]
    write_lines(tmp_path / "x.jsonl", records)
    write_lines(tmp_path / "y.jsonl", [record.replace("2.5", "3.5") for record in records])
    found = pair(scores={"x": [tmp_path / "x.jsonl", tmp_path / "y.jsonl"]})
    assert "significantly worse than the baseline, by 1.00 in the x score" in found.verdict


def test_a_mute_rival_raises_no_objection(pair):
    found = pair(baseline=["Le"] * 9 + OUTPUT[9:], system=[""] * SIZE)
    assert found.choice == "Choose the baseline: it beats the system in BLEU."


def test_a_score_that_counts_errors_must_be_named_so(pair):
    mixed, errors = [*REFERENCE[:30], *OUTPUT[30:]], [0] * 30 + [5] * 30
    options = {"baseline": mixed, "scores": {"errors": [errors, [5] * SIZE]}}
    with pytest.raises(FactorizeError, match="name it in `lower_is_better`"):
        pair(**options)
    assert "significantly worse" in pair(**options, lower_is_better="errors").verdict


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scores": {"c": [1] * SIZE}}, "has 1 for c, but needs .* baseline, system"),
        ({"scores": {"c": [[1] * SIZE, [1]]}}, "has 1 scores, but .* 60 lines"),
        ({"scores": {"c": [[1] * SIZE, [float("inf")] * SIZE]}}, r"c\[1\]:1: 'inf' is not"),
        ({"scores": {"c": [[], []]}}, "has 0 scores"),
        ({"scores": {"c": [[0.8] * SIZE, [80] * SIZE]}}, "on one scale"),
        ({"scores": {"BLEU": []}}, "cannot name a score"),
        ({"scores": {"../c": []}}, "cannot name a score"),
        ({"lower_is_better": "c"}, "takes a name of `scores`"),
        ({"subsets": ["news"]}, "subsets has 1"),
        ({"subsets": list(map(str, range(SIZE)))}, "limit of 50"),
    ],
)
def test_refusals(pair, options, message):
    with pytest.raises(FactorizeError, match=message):
        pair(**options)


def test_systems_that_cannot_be_told_apart_share_a_group(ranked):
    found = ranked(comet=[0.7, 0.8, 0.701, 0.6])
    assert found.ranking == [["b"], ["c", "a"], ["d"]]
    assert found.choice == "Choose b: it beats every other system in comet."
    assert found.verdict.startswith(found.choice)
    assert found.to_json()["ranking"]["best"] == ["b"]


def test_a_chain_of_small_steps_is_one_group_whose_end_is_not_the_best(ranked):
    found = ranked(comet=[0.8, 0.793, 0.786, 0.779])
    assert found.ranking == [list("abcd")]
    assert found.choice == "The data cannot tell which to choose: a or b."


def test_another_measure_breaks_a_tie_or_objects(ranked):
    outputs = {"a": OUTPUT, "b": BETTER}
    assert ranked(outputs, comet=[0.801, 0.8]).choice == (
        "Choose b: it ties for the lead in comet, and wins that tie in BLEU."
    )
    assert ", though b beats it in BLEU and chrF" in ranked(outputs, comet=[0.9, 0.8]).choice


def test_each_kind_of_failure_is_found(pair, tmp_path):
    failures = [
        "",
        SOURCE[1],
        "Der Müller sagte, dass das Rad der Mühle schon wieder gebrochen war.",
        "Le meunier",
        f"{OUTPUT[4]} {OUTPUT[4]} Et voilà tout.",
        "Le meunier a dit que la roue la roue la roue la roue 5 était cassée.",
        OUTPUT[7],
    ]
    system = [*failures, *OUTPUT[7:]]
    found = pair(system=system, source=SOURCE, report=tmp_path / "report.html").to_json()["lines"]
    assert found["system"]["failed"] == {
        "empty": [1],
        "copied": [2],
        "separator": [],
        "repeated": [],
        "wrong_language": [3],
        "too_short": [4],
        "too_long": [5, 6],
        "numbers": [7],
    }
    assert not any(found["baseline"]["failed"].values())
    bleu = corpus_bleu(system, [REFERENCE])
    assert (found["system"]["length_ratio"], found["system"]["brevity_penalty"]) == (
        bleu.ratio,
        bleu.bp,
    )
    listed = (tmp_path / "report.html").read_text(encoding="utf-8").split('id="failures"')[1]
    assert "Der Müller" in listed.split("In the wrong language")[1].split("Much too short")[0]


def test_what_the_reference_does_too_is_no_failure(pair):
    reference = [SOURCE[0], "Non non non non non.", "Le moulin 1999 était cassé.", *REFERENCE[3:]]
    found = pair(reference=reference, system=reference[:3] + OUTPUT[3:], source=SOURCE).to_json()
    assert not any(found["lines"]["system"]["failed"].values())


@pytest.mark.parametrize(
    ("before", "after", "fails"),
    [
        ([], [""] * 5, True),
        ([""], ["", ""], True),
        (["", ""], ["Le", ""], False),
        ([], ["Le"] * 5, True),
        (["Le"] * 3, ["Le"] * 6, False),
        (["Le"] * 3, ["Le"] * 20, True),
    ],
)
def test_the_gate_on_failures(pair, before, after, fails):
    baseline, system = ([*failed, *OUTPUT[len(failed) :]] for failed in (before, after))
    found = pair(baseline=baseline, system=system, fail_if_worse="failures")
    assert bool(found.failures) == fails == ("has more lines that are" in found.verdict)


def test_every_measure_is_given_for_each_subset(pair):
    names = ["news\tdoc-1"] * 20 + ["speech"] * 38 + ["Speech "] + [""] * 3
    scores = {"comet": [[0.5] * SIZE, [0.9] * 20 + [0.5] * 40]}
    found = pair(system=[*REFERENCE[:20], *OUTPUT[20:]], subsets=names, scores=scores)
    _, news, speech = found.to_json()["subsets"].values()
    assert (news["sentences"], speech["sentences"]) == (20, 39)
    assert (news["comet"]["delta"], speech["comet"]["delta"]) == pytest.approx((0.4, 0))
    assert found.score("chrf", subset="by:news").score == 100


def test_wmts_xml_gives_all_systems_references_and_domains(command, tmp_path):
    write_lines(tmp_path / "scores", ["1"] * 8 + ["0"] * 4)  # with the test suite's lines
    options = "--reference test.xml --system test.xml --no-tense --json"
    options += f" --scores c={tmp_path}/scores" * 2
    figures = json.loads(command(options, case="wmt-all").stdout)["candidates"]
    assert list(figures) == ["first", "second"]
    subsets = figures["first"]["subsets"]
    assert [subsets[name]["sentences"] for name in ("all", "by:news", "by:social")] == [8, 4, 4]
    assert (subsets["all"]["c"]["system"], subsets["simple_past"]["sentences"]) == (1, 8)
    assert figures["first"]["signature"].startswith("nrefs:2|")

    with_baseline = json.loads(
        command(f"{options} --baseline second=test.xml", case="wmt-all").stdout
    )
    (entry,) = with_baseline["candidates"].values()
    assert entry["names"] == {"baseline": "second", "system": "first"}
    with pytest.raises(FactorizeError, match="holds the systems first, second"):
        command(f"{options} --baseline test.xml", case="wmt-all")
