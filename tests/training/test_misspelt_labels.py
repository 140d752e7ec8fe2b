import pytest

import factorize


@pytest.fixture
def table(tmp_path):
    rows = ["She signed it.,BOUNDED", "It was cold.,UNBOUNDED"] * 3 + ["He left.,BOUNDD"]
    (tmp_path / "verbs.csv").write_text("\n".join(["sentence,label", *rows]))
    return tmp_path / "verbs.csv"


def test_a_label_that_the_starting_model_lacks_is_refused_with_its_place(table, tmp_path):
    table.write_text(table.read_text().replace("BOUNDD", "HABIT"))
    with pytest.raises(factorize.FactorizeError, match=r"HABIT, first at \S*verbs.csv\D+8"):
        factorize.train(table, output=tmp_path / "model", start_from="boundedness")


def test_a_rare_label_that_resembles_another_is_refused_unless_forced(table, tmp_path):
    with pytest.raises(factorize.FactorizeError, match=r"^the label BOUNDD has only 1 .*cell B8"):
        factorize.train(table, output=tmp_path / "model")
    with pytest.warns(factorize.FactorizeWarning, match="BOUNDD"):
        assert factorize.train(table, output=tmp_path / "model", force=True).verbs["BOUNDD"] == 1


def test_a_remark_among_the_two_aspects_is_no_third_label(table, tmp_path):
    rows = ["She signed it.,BOUNDED", "It was cold.,UNBOUNDED"] * 5 + ["He left.,unsure"]
    table.write_text("\n".join(["sentence,label", *rows]))
    with pytest.raises(factorize.FactorizeError, match="UNSURE has only 1"):
        factorize.train(table, output=tmp_path / "model")
