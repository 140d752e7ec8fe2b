import json

import pytest
from pytest import approx
from scipy.stats import fisher_exact

from factorize.errors import FactorizeError
from factorize.labelling.classifier.features import Features
from factorize.tenses.french import FRENCH
from factorize.training.agreement import pair_agreements, tense_analysis
from factorize.training.agreement_files import measure_agreement
from factorize.training.data import load_examples
from factorize.training.settings import AgreementSettings, DataSettings

ROWS = (
    ["bounded,bounded,bounded,PC"] * 20
    + ["Bounded,BOUNDED,unbounded,passe simple"] * 10
    + ["bounded,bounded,n/a,Imparfait"] * 5
    + ["unbounded,unbounded,unbounded,IMP"] * 25
    + ["unbounded,unbounded,bounded,Passé composé"] * 10
    + ["unbounded,,,PRES"] * 12
    + ["bounded,,,-"]
)


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "verbs.csv"
    path.write_text("\n".join(["Boundedness,First,Second,FR tense", *ROWS]), encoding="utf-8")
    return path


def agreement(data, **options):
    return measure_agreement(AgreementSettings(data, **options), pytest.fail)


def test_the_command_gives_kappa_and_the_tense_table(cli, table):
    done = cli("agreement", table, "--annotator", "first", "--annotator", "second", "--json")
    report = json.loads(done.stdout)
    chance = (30 * 30 + 35 * 35) / 65**2
    (pair,) = report["annotators"]
    assert (pair["verbs"], pair["agreed"]) == (65, 45)
    assert pair["kappa"] == approx((45 / 65 - chance) / (1 - chance))
    assert report["tense"]["counts"]["BOUNDED"] == {
        "imparfait": 5,
        "passé composé": 20,
        "présent": 0,
        "passé simple": 10,
    }
    match = report["tense"]["match"]
    assert (match["verbs"], match["matching"]) == (70, 55)
    yates = 70 * (abs(30 * 25 - 5 * 10) - 35) ** 2 / (35 * 35 * 40 * 30)
    assert match["chi_square"]["statistic"] == approx(yates)
    assert "lack of a label or a tense: 1" in done.stderr


def test_columns_can_be_named(table):
    report = agreement(table, label_column="Second", tense_column="fr_tense")
    assert report.tense.counts["BOUNDED"]["passé composé"] == 30
    assert report.annotators == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"annotators": ["First"]}, "two columns or more"),
        ({"annotators": ["First", "Third"]}, "no column headed 'Third'"),
        ({"annotators": ["First", "Second"], "tense_column": "Temps"}, "no column headed 'Temps'"),
    ],
)
def test_faults_are_named(table, options, message):
    with pytest.raises(FactorizeError, match=message):
        agreement(table, **options)


def test_undefined_figures_are_none():
    assert pair_agreements([{"a": "X", "b": "X"}, {"c": "X"}])[0].kappa is None
    analysis = tense_analysis([("NARRATIVE", "imparfait"), ("NARRATIVE", "présent")], FRENCH)
    assert analysis.chi_square is analysis.match is None


def test_train_and_agreement_clean_a_label_alike(tmp_path):
    rows = [
        "He left.,non narrative,Non-Narrative",
        "She won.,NON-NARRATIVE.,non  narrative",
        "He sat.,non–narrative,Non - narrative",
        "We met.,narrative,Narrative",
        "It fell.,NULL,NULL",
        "It rose.,NA,NA",
        "It sank.,narrative,null",
    ]
    path = tmp_path / "verbs.csv"
    path.write_text("\n".join(["Sentence,First,Second", *rows]))
    (pair,) = agreement(path, annotators=("First", "Second")).annotators
    assert (pair.verbs, pair.agreed) == (4, 4)
    settings, warnings = DataSettings(path, label_column="Second"), []
    examples, _ = load_examples(settings, Features(["lemma-1"]), warnings.append)
    assert [each.label for each in examples] == ["NON-NARRATIVE"] * 3 + ["NARRATIVE"]
    assert "lack of a label: 3" in warnings[0]


def test_a_tense_that_r_left_out_is_no_tense(tmp_path):
    path = tmp_path / "verbs.csv"
    path.write_text("Label,Tense\nbounded,PC\nunbounded,IMP\nbounded,NA\n")
    report = agreement(path)
    assert report.incomplete_rows == 1
    assert list(report.tense.counts["BOUNDED"]) == ["imparfait", "passé composé"]


def test_a_copy_is_no_second_annotator(table, tmp_path):
    (tmp_path / "copy.csv").write_bytes(table.read_bytes())
    with pytest.raises(FactorizeError, match="this is a copy of"):
        agreement([table, tmp_path / "copy.csv"])


def test_labels_written_in_two_ways_are_refused(tmp_path):
    (path := tmp_path / "verbs.csv").write_text("First,Second\nbounded,B\nunbounded,U\n")
    with pytest.raises(FactorizeError, match="BOUNDED, UNBOUNDED, and Second has B, U"):
        agreement(path, annotators=("First", "Second"))


def test_few_verbs_get_the_p_value_of_an_exact_test():
    pairs = [("A", "x")] * 4 + [("B", "y")] * 4
    exact = fisher_exact([[4, 0], [0, 4]]).pvalue
    assert tense_analysis(pairs, FRENCH).chi_square.p_value == approx(exact, abs=0.004)


@pytest.mark.parametrize(
    ("heading", "options", "tenses", "language"),
    [
        ("Spanish tense", {}, ("Preterito", "IMP"), "es"),
        ("RU tense", {}, ("PF", "imperfective past"), "ru"),
        ("Tense", {"language": "Russian"}, ("PF", "IPF"), "ru"),
        ("Tiempo", {"language": "es-MX", "tense_column": "tiempo"}, ("PRET", "IMP"), "es"),
    ],
)
def test_the_tenses_may_be_of_any_language(tmp_path, heading, options, tenses, language):
    path = tmp_path / "verbs.csv"
    path.write_text("label,{}\nbounded,{}\nunbounded,{}\n".format(heading, *tenses))
    analysis = agreement(path, **options).tense
    assert (analysis.language, analysis.match.verbs, analysis.match.matching) == (language, 2, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("label,tense\nbounded,PRET\nunbounded,IMP\n", "they look Spanish. Give --language es"),
        ("label,ES tense,RU tense\nbounded,PRET,PF\n", r"several languages \(es, ru\)"),
    ],
)
def test_the_language_of_the_tenses_is_not_guessed(tmp_path, text, message):
    (tmp_path / "verbs.csv").write_text(text)
    with pytest.raises(FactorizeError, match=message):
        agreement(tmp_path / "verbs.csv")


def test_a_file_with_tenses_of_another_language_is_not_dropped(tmp_path):
    (tmp_path / "fr.csv").write_text("label,French tense\nbounded,PC\nunbounded,IMP\n")
    (tmp_path / "es.csv").write_text("label,Spanish tense\nbounded,PRET\nunbounded,IMP\n")
    with pytest.raises(FactorizeError, match=r"several languages \(fr, es\)"):
        agreement([tmp_path / "fr.csv", tmp_path / "es.csv"])
