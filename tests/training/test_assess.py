import json
from pathlib import Path

import pytest

from factorize.errors import FactorizeError
from factorize.training.assess import assess_files
from factorize.training.cv import cross_validate_files
from factorize.training.settings import AssessSettings, CvSettings
from factorize.training.tables import model_tables, paired_verdict
from factorize.training.train import train

CLAUSES = [
    ("signed the lease", "signed", "bounded", "PC"),
    ("knew the way", "knew", "unbounded", "IMP"),
    ("was a nurse", "was", "unbounded", "IMP"),
    ("played there", "played", "bounded", "PC"),
    ("played chess", "played", "unbounded", "IMP"),
]


@pytest.fixture
def table(tmp_path):
    rows = [
        f"Tenant {n} {clause}.,{verb},{label},{tense},diary {n % 3}"
        for n in range(18)
        for clause, verb, label, tense in CLAUSES
    ]
    path = tmp_path / "verbs.csv"
    path.write_text("\n".join(["Sentence,Verb,Boundedness,FR tense,Document", *rows]))
    return path


def cv(table, warn=pytest.fail, **options):
    return cross_validate_files(CvSettings(table, **options), warn)


def assess(table, *models, warn=pytest.fail, **options):
    return assess_files(AssessSettings(table, model=models, **options), warn)


def test_oracle_columns_beat_the_lemma(cli, table, tmp_path):
    plot = tmp_path / "ablation.PNG"
    done = cli(
        "cv", table, "--features", "oracle", "--against", "lemma-1", "--plot", plot, "--json"
    )
    figures = json.loads(done.stdout)
    assert figures["features"] == ["column:fr tense", "column:verb"]
    assert (figures["verbs"], figures["folds"], figures["folds_by"]) == (90, 3, "document")
    assert figures["model"]["accuracy"] == 1
    accuracies = {name: each["scores"]["accuracy"] for name, each in figures["baselines"].items()}
    assert accuracies.items() > {"against": 0.8, "majority": 0.6, "be/have": 0.6}.items()
    assert figures["ablation"]["column:fr tense"]["scores"]["accuracy"] == 0.8
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_a_folds_penalty_is_chosen_without_its_test_verbs(table):
    def penalties():
        return cv(table, features=("lemma-1",)).fold_c

    before = penalties()
    swapped = {",bounded,": ",unbounded,", ",unbounded,": ",bounded,"}
    lines = table.read_text().split("\n")
    table.write_text(
        "\n".join(
            next(line.replace(a, b) for a, b in swapped.items() if a in line)
            if line.endswith("diary 0")
            else line
            for line in lines
        )
    )
    # Only the fold that tests the spoilt document never sees it.
    assert sum(old == new for old, new in zip(before, penalties(), strict=True)) == 1


def test_the_papers_sets_run_on_a_parse(table, spacy_model):
    tagger = {"tagger": "spacy", "tagger_model": spacy_model("en_core_web_sm")}
    result = cv(
        table,
        print,
        features=("loaiciga-grisot-1",),
        against=("friedrich-gateva-1",),
        c=1,
        **tagger,
    )
    assert min(result.model.accuracy, result.baselines["against"].scores.accuracy) > 0.9


def test_faults_are_named_and_leave_no_plot(table, tmp_path):
    with pytest.raises(FactorizeError, match="--c is a number from"):
        cv(table, c=float("nan"))
    with pytest.raises(FactorizeError, match="ends in"):
        cv(table, plot=table)
    with pytest.raises(FactorizeError, match="--tagger spacy"):
        cv(table, against=("loaiciga-grisot-1",), plot=tmp_path / "plot.svg")
    assert list(tmp_path.iterdir()) == [table]


def test_models_are_scored_on_the_same_verbs_and_tested_in_pairs(table, tmp_path):
    lemma, oracle = tmp_path / "lemma", tmp_path / "oracle"
    train(table, output=lemma, features="lemma-1")
    train(table, output=oracle, features="column:FR tense")
    table.write_text(table.read_text().replace("Tenant", "Lodger"))
    scores = assess(table, lemma, oracle)
    assert [each.accuracy for each in scores.models.values()] == [0.8, 1]
    assert scores.models[str(lemma)].interval == pytest.approx((0.706, 0.870), abs=0.001)
    assert [scores.baselines[name].accuracy for name in ("majority", "be/have")] == [0.6, 0.6]
    (test,) = scores.model_tests
    assert (test.model, test.difference) == (str(oracle), 0.2)
    assert test.mcnemar.p_value == pytest.approx(2 * 0.5**18)
    assert "b is better than a: 18 won, 0 lost" in paired_verdict("b", "a", test.mcnemar)
    assert model_tables(scores)[1].rows[0][2:] == ["+20.0", "18", "0", "< 0.001"]
    assert len(scores.baseline_tests) == 6


def test_a_model_is_not_scored_on_its_training_sentences(table, tmp_path, monkeypatch):
    model = train(table, output=tmp_path / "model", features="lemma-1").output
    with pytest.raises(FactorizeError, match="model learnt from many of these sentences"):
        assess(table, model)
    assert assess(table, model, force=True, warn=print).verbs == 90

    table.write_text(table.read_text().replace("Tenant", "Lodger", 80))
    warnings = []
    assert assess(table, model, warn=warnings.append).verbs == 80
    assert warnings == ["verbs left out, as a model was trained on their sentences: 10."]
    monkeypatch.setattr("factorize.training.overlap.REMEMBERED_SENTENCES", 90)
    with pytest.raises(FactorizeError, match="learnt from many"):
        assess(table, model)


def test_a_model_of_other_labels_is_not_scored(table):
    with pytest.raises(FactorizeError, match="the data has IMP, PC"):
        assess(table, Path("builtin"), label_column="FR tense")
    table.write_text(table.read_text().replace(",bounded,", ",bonded,", 1))
    with pytest.raises(FactorizeError, match="BONDED has only 1"):
        assess(table)


def test_a_table_that_names_only_some_documents_is_refused(table):
    table.write_text(table.read_text().replace("diary 0", ""))
    with pytest.raises(FactorizeError, match=r"verbs.csv:2: .* 30 verbs name no document"):
        cv(table)


def test_a_sentence_is_tested_in_one_document_only(table):
    table.write_text(table.read_text().replace("Tenant 1 ", "Tenant 0 "))
    warnings = []
    assert cv(table, warnings.append, features=("lemma-1",), c=1).verbs == 85
    assert warnings == ["verbs left out, as an earlier document has their sentence: 5."]
