import pytest

import factorize


@pytest.fixture
def table(tmp_path):
    rows = ["She signed it.,BOUNDED", "It was cold.,UNBOUNDED"] * 3 + ["He left.,BOUNDD"]
    (tmp_path / "verbs.csv").write_text("\n".join(["sentence,label", *rows]))
    return tmp_path / "verbs.csv"


def test_a_label_that_the_starting_model_lacks_is_refused_with_its_place(table, tmp_path):
    with pytest.raises(factorize.FactorizeError, match=r"BOUNDD, first at \S*verbs.csv\D+8"):
        factorize.train(table, output=tmp_path / "model", start_from="boundedness")


def test_only_the_rare_label_that_resembles_another_gets_a_warning(table, tmp_path):
    with pytest.warns(factorize.FactorizeWarning) as caught:
        factorize.train(table, output=tmp_path / "model")
    (doubt,) = [str(each.message) for each in caught if "misspelt" in str(each.message)]
    assert "BOUNDD has only 1" in doubt
