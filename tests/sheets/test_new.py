from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.labelling.classifier.features import Features
from factorize.sheets.new_table import new_table, sample_lines
from factorize.sheets.settings import NewTableSettings
from factorize.training.agreement_files import measure_agreement
from factorize.training.data import load_examples
from factorize.training.settings import AgreementSettings, DataSettings

CLAUSES = ["was late", "signed the lease", "played", "talked to them", "ran it", "held talks"]
TEXT = [f"In 199{n}, she {clause}." for n in range(10) for clause in CLAUSES]


@pytest.fixture
def draw(tmp_path):
    def table(name="table.csv", lines=TEXT, warn=print, **options):
        write_lines(tmp_path / "text.en", lines)
        settings = NewTableSettings(text=tmp_path / "text.en", output=tmp_path / name, **options)
        return new_table(settings, warn).verbs

    return table


def read_back(*paths, warn=print):
    return load_examples(DataSettings(paths), Features(["lemma-1"]), warn)[0]


def labelled(rows, labels):
    return [row | {"Label": label} for row, label in zip(rows, labels, strict=True)]


def test_the_workbook_has_the_guideline_and_no_label_to_sway_anyone(tmp_path, draw, sheets):
    draw("t.xlsx", size=5)
    workbook = load_workbook(tmp_path / "t.xlsx")
    (drop_down,) = workbook["Verbs"].data_validations.dataValidation
    assert (str(drop_down.sqref), drop_down.formula1) == ("D2:D6", '"BOUNDED,UNBOUNDED"')
    assert dict(workbook["Instructions"].values).keys() > {"BOUNDED", "UNBOUNDED", "Three tests"}
    for row in sheets.read(tmp_path / "t.xlsx"):
        assert (
            row["Sentence"].replace(f"[[{row['Verb']}]]", row["Verb"]) == TEXT[int(row["Line"]) - 1]
        )
        assert row["Label"] == ""


CLAUSE = st.sampled_from(["He said she said so .", "They didn't go.", "We didn &apos;t cut it off"])
MARK = st.sampled_from(["*a*", "[[b]]", "<i>c</i>", "&amp;", "_x000D_", *'[]=-"\t|'])


@settings(max_examples=30)
@given(st.lists(CLAUSE | MARK, max_size=5).map(" ".join), st.sampled_from(["t.csv", "t.xlsx"]))
def test_train_reads_back_the_verbs_that_were_drawn(tmp_path, draw, sheets, line, name):
    (tmp_path / name).unlink(missing_ok=True)
    drawn = draw(name, [f"{line} and then she left.", "It ended."])
    rows = labelled(sheets.read(tmp_path / name), ["bounded"] * len(drawn))
    examples = read_back(sheets.save(tmp_path / "filled.csv", rows))
    assert [each.verb.positions for each in examples] == [each.verb.indices for each in drawn]
    assert all(each.is_simple_past for each in examples)


def test_every_line_is_as_likely_to_be_sampled():
    samples = [sample_lines("abcdefghij", 3, seed) for seed in range(1000)]
    counts = Counter(pair for sample in samples for pair in sample)
    assert sorted(counts) == list(enumerate("abcdefghij", 1))
    assert all(250 < count < 350 for count in counts.values())


def test_repeated_and_excluded_sentences_are_left_out(tmp_path, draw):
    first = draw("a.xlsx", size=20)
    warnings = []
    second = draw("b.csv", TEXT * 2, warnings.append, exclude=[tmp_path / "a.xlsx"])
    assert sorted(each.text for each in first + second) == sorted(TEXT)
    assert warnings == ["the table holds all 40 verbs that were found, not 200."]


def test_copies_vote_in_training_and_give_kappa(tmp_path, draw, sheets):
    draw(size=4)
    rows = sheets.read(tmp_path / "table.csv")
    first = sheets.save(tmp_path / "a.csv", labelled(rows, ["X", "X", "Y", "Y"]))
    second = sheets.save(
        tmp_path / "b.csv", labelled(rows, ["x", "Y", "Y", ""])[::-1], delimiter=";"
    )
    warnings = []
    examples = read_back(first, second, warn=warnings.append)
    assert [each.label for each in examples] == ["X", "Y", "Y"]
    assert "votes are tied: 1." in warnings[-1]
    (pair,) = measure_agreement(AgreementSettings([first, second]), print).annotators
    assert (pair.verbs, pair.agreed, pair.kappa) == (3, 2, pytest.approx(0.4))
    with pytest.raises(FactorizeError, match="a copy of the table for each annotator"):
        measure_agreement(AgreementSettings([first]), print)


def test_only_the_same_blank_table_is_written_again(tmp_path, draw):
    assert draw("t.xlsx", size=3) == draw("t.xlsx", size=3)
    workbook = load_workbook(path := tmp_path / "t.xlsx")
    workbook["Verbs"]["D2"] = "BOUNDED"
    workbook.save(path)
    with pytest.raises(FactorizeError, match="may hold someone's answers"):
        draw("t.xlsx", size=3)
    assert len(read_back(path)) == 1


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "no Simple Past verb"),
        (["It is cold."], "no Simple Past verb"),
        (["", "It|NULL ended|BOUNDED"], "text.en:2: this line already has factors"),
        (["Le Conseil a adopté le texte."] * 100, "does not look English"),
    ],
)
def test_a_refused_text_writes_nothing(tmp_path, draw, lines, message):
    with pytest.raises(FactorizeError, match=message):
        draw(lines=lines)
    assert [path.name for path in tmp_path.iterdir()] == ["text.en"]
