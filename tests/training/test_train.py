import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from factorize import label, train
from factorize.errors import FactorizeError, FactorizeWarning
from factorize.labelling.classifier.features import Features
from factorize.labelling.classifier.model import SHIPPED_FOLDER, SHIPPED_MODEL, AspectModel
from factorize.training.data import load_examples
from factorize.training.settings import DataSettings

NOUNS = "clerk judge mayor board guard nurse choir crowd team owner tenant club pupil"
HEADER = ("Sentence", "Verb", "Narrativity", "Boundedness")
ROWS = [
    (f"The {noun} {verb} the hall.", verb, narrativity, boundedness)
    for noun in NOUNS.split()
    for verb, narrativity, boundedness in [
        ("entered", "narrative", "bounded"),
        ("visited", "non-narrative", "bounded"),
        ("guarded", "narrative", "Unbounded "),
        ("owned", "non narrative", "unbounded"),
    ]
]


def table(path, rows=ROWS, header=HEADER):
    if path.suffix == ".xlsx":
        workbook = Workbook()
        for row in (header, *rows):
            workbook.active.append(row)
        workbook.save(path)
    else:
        separator = "\t" if path.suffix == ".tsv" else ","
        path.write_text("".join(separator.join(row) + "\n" for row in (header, *rows)), "utf-8")
    return path


def read(path, features=("clause-1",), warn=print, **settings):
    return load_examples(DataSettings(path, **settings), Features(features), warn)[0]


def test_a_trained_model_writes_a_second_factor(tmp_path, cli):
    data, model = table(tmp_path / "verbs.csv"), tmp_path / "model"
    done = cli("train", data, "-o", model, "--label-column", "narrativity", "--json")
    figures = json.loads(done.stdout)
    assert figures["verbs"] == {"NARRATIVE": 26, "NON-NARRATIVE": 26}
    assert figures["cross_validated_accuracy"] > figures["majority"]
    assert train(data, output=tmp_path / "again", label_column="narrativity").to_json() == figures
    both = ("--model", "builtin", "--model", model)
    done = cli("label", "--tokenized", *both, stdin="She entered it .")
    assert "entered|BOUNDED|NARRATIVE " in done.stdout


def test_two_columns_give_four_classes_and_the_same_model_each_time(tmp_path):
    data = [table(tmp_path / "verbs.tsv")]
    columns = ["narrativity", "boundedness"]
    results = [train(data, output=tmp_path / name, label_column=columns) for name in "ab"]
    first, second = (AspectModel.load(result.output) for result in results)
    assert len(first.labels) == 4
    assert first.fingerprint == second.fingerprint
    (sentence,) = label(["A duke owned the hall."], models=[tmp_path / "a"])
    assert sentence.verbs[0].label == "NON-NARRATIVE+UNBOUNDED"


def test_every_kind_of_table_gives_the_same_examples(tmp_path):
    csv, tsv, xlsx = (read(table(tmp_path / f"v.{kind}")) for kind in ("csv", "tsv", "xlsx"))
    assert csv == tsv == xlsx
    assert len(csv) == len(ROWS)


def test_corrections_adjust_the_shipped_model_and_leave_the_rest(tmp_path):
    lines = [
        f"The {noun} signed the form." for noun in ["clerk", "judge", "mayor", "nurse", "guard"]
    ]
    path = tmp_path / "corrected.jsonl"
    record = {"verbs": [{"indices": [2], "label": "unbounded"}]}
    path.write_text("".join(json.dumps(record | {"tokens": s.split()}) + "\n" for s in lines * 3))
    train(path, output=tmp_path / "model", start_from=SHIPPED_MODEL)
    others = ["Prices doubled in May.", "The bridge collapsed on Monday.", "Ann won the race."]
    signed, *rest = (
        each.verbs[0] for each in label([lines[0], *others], models=[tmp_path / "model"])
    )
    assert signed.label == "UNBOUNDED"
    assert all(verb.label == "BOUNDED" and verb.probability > 0.8 for verb in rest)


@pytest.mark.parametrize("is_flipped", [False, True])
def test_the_starting_models_score_shows_what_was_gained(tmp_path, is_flipped):
    sentences = label([row[0] for row in ROWS], models=["boundedness-1"])
    other = {"BOUNDED": "UNBOUNDED", "UNBOUNDED": "BOUNDED"}
    rows = []
    for row, sentence in zip(ROWS, sentences, strict=True):
        own = sentence.verbs[0].label
        rows.append((*row[:3], other[own] if is_flipped and row[1] == "visited" else own))
    data = table(tmp_path / "v.csv", rows)
    result = train(data, output=tmp_path / "model", start_from="boundedness-1")
    assert result.starting_accuracy == (0.75 if is_flipped else 1)
    assert result.cross_validated_accuracy == 1
    assert result.against_start.only_first_right == (13 if is_flipped else 0)


def test_hard_verbs_do_not_make_the_starting_model_doubt_the_rest(tmp_path):
    labels = random.Random(0).choices(["bounded", "unbounded"], k=len(ROWS))
    data = table(
        tmp_path / "v.csv", [(*row[:3], each) for row, each in zip(ROWS, labels, strict=True)]
    )
    model = train(data, output=tmp_path / "model", start_from="boundedness").output
    (sentence,) = label(["It was cold."], models=[model])
    assert sentence.verbs[0].probability > 0.95


def test_python_gets_warnings_and_errors_in_its_own_words(tmp_path):
    data = table(tmp_path / "v.csv", [*ROWS[:4], ("He left.", "left", "", "")])
    with pytest.warns(FactorizeWarning, match="lack of a label: 1"):
        assert train([data], output=tmp_path / "m").verbs == {"BOUNDED": 2, "UNBOUNDED": 2}
    table(data, ROWS[:4])
    with pytest.raises(FactorizeError, match="without `start_from`"):
        train(data, output=tmp_path / "m", start_from="builtin", label_column="narrativity")
    with pytest.raises(FactorizeError, match="`corpus_labels` cannot be"):
        train(data, output=tmp_path / "m", corpus_labels="tense")
    with pytest.raises(TypeError, match="`data` takes a name"):
        train({"sentence": []}, output=tmp_path / "m")


@pytest.mark.parametrize("folder", ["builtin", SHIPPED_FOLDER / "telicity"])
def test_a_shipped_model_is_not_overwritten(tmp_path, folder):
    with pytest.raises(FactorizeError, match="reserved"):
        train(tmp_path / "absent.csv", output=folder)


@pytest.mark.parametrize(
    ("sentence", "verbs", "positions"),
    [
        ("She cut the power off.", ["cut off"], [(1, 4)]),
        ("They didn't go.", ["did go"], [(1, 3)]),
        ("They didn &apos;t go .", ["didn't go"], [(1, 3)]),
        ("It was not signed.", ["SIGNED"], [(1, 3)]),
        ("He said she *said* so.", ["said"], [(3,)]),
        ("He said she <i>said</i> so.", [""], [(3,)]),
        ("He said she said so.", ["said", "said"], [(1,), (3,)]),
        ("He *said* she [[said]] so.", ["said"], [(5,)]),
        ("He came and went.", ["", ""], [(1,), (3,)]),
        ("She has signed what he signed.", ["signed"], [(5,)]),
        ("She has signed it.", ["signed"], [(2,)]),
    ],
)
def test_a_row_finds_its_verb(tmp_path, sentence, verbs, positions):
    path = table(tmp_path / "v.tsv", [(sentence, verb, "", "bounded") for verb in verbs])
    assert [example.verb.positions for example in read(path)] == positions


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (
            ("He said she said so.", "said", "", "bounded"),
            r"v.tsv:2: cell A2: 2 verbs .* asterisks",
        ),
        (("He left.", "went", "", "bounded"), "'went' is not in this sentence"),
        (("It is cold.", "", "", "bounded"), "no Simple Past verb"),
        (("He left.", "left", "", "a|b"), "cell D2: 'a|b' cannot be a label"),
        (("He left.", "left", "", ""), "no labelled verb"),
        (("He left " * 1001, "left", "", "bounded"), "limit of 2,000 tokens"),
        (("He left.", "left", "", "bounded"), "from 2 to 50 different labels"),
    ],
    ids=range(7),
)
def test_a_faulty_table_writes_no_model(tmp_path, row, message):
    with pytest.raises(FactorizeError, match=message):
        train(table(tmp_path / "v.tsv", [row]), output=tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_skipped_verbs_are_counted(tmp_path):
    rows = [*ROWS[:2], ("He left.", "left", "", "NULL"), ("He has left.", "left", "", "bounded")]
    warnings = []
    read(table(tmp_path / "v.csv", rows), warn=warnings.append)
    unlabelled, not_found = warnings
    assert "lack of a label: 1" in unlabelled
    assert "1 of 3" in not_found


def test_a_column_can_be_a_feature_but_the_label_cannot(tmp_path):
    path = table(tmp_path / "v.csv")
    model = AspectModel.load(
        train(path, output=tmp_path / "m", features="column:Narrativity").output
    )
    assert "column:Narrativity=non narrative" in model.vocabulary
    with pytest.raises(FactorizeError, match="plain text lacks"):
        list(label(["He left."], models=[tmp_path / "m"]))
    with pytest.raises(FactorizeError, match="no column 'boundedness'"):
        read(path, ["column:boundedness"])


def test_a_model_with_parser_features_names_its_tagger(tmp_path, spacy_model):
    spacy_model("en_core_web_sm")
    data, model = [table(tmp_path / "v.csv", ROWS[:20])], tmp_path / "m"
    train(data, output=model, tagger="spacy", features="loaiciga-grisot-1")
    with pytest.raises(FactorizeError, match=r"needs a parse.* spacy"):
        list(label(["He left."], models=[model]))
    (sentence,) = label(["A duke owned the hall."], models=[model], tagger="spacy")
    assert sentence.verbs[0].label == "UNBOUNDED"


def test_another_programs_config_is_not_overwritten(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(FactorizeError, match="belongs to no model"):
        train(table(tmp_path / "v.csv"), output=tmp_path)
    assert (tmp_path / "config.json").read_text() == "{}"


def test_a_stand_off_corpus_gives_either_task(data):
    study = data / "aspect/telicity/InterCorp_agreement_study"
    telicity = read(study, corpus_labels="telicity")
    assert sum(example.label == "TELIC" for example in telicity) == 1622
    assert {(e.label, e.is_simple_past) for e in read(study)} == {
        ("BOUNDED", True),
        ("UNBOUNDED", True),
    }


TEXT = st.sampled_from(["left", "He", "did", "n't", "'", "", " ", "\ud800", "|", "*", "NULL"])
VALUES = st.recursive(st.none() | st.booleans() | st.integers(-1, 3) | TEXT, st.lists, max_leaves=4)
VERBS = st.fixed_dictionaries({"indices": st.lists(st.integers(0, 2)) | VALUES, "label": VALUES})
RECORDS = st.fixed_dictionaries(
    {"tokens": st.lists(TEXT) | VALUES, "verbs": st.lists(VERBS) | VALUES}
)


@given(RECORDS | VALUES)
def test_any_json_gives_verbs_or_a_message(tmp_path, record):
    (path := tmp_path / "v.jsonl").write_text(json.dumps(record))
    try:
        assert all(Features().of(example.verb) for example in read(path))
    except FactorizeError as error:
        assert str(error).startswith(str(path))


CELLS = st.lists(
    st.sampled_from(
        ["left", "He", "did", "n't", "'", "*", "**", "<i>", "</i>", "&amp;", ".", "…", "é"]
        + [" "] * 6
    )
)


@given(CELLS.map("".join), CELLS.map(lambda parts: "".join(parts[:2])))
def test_any_row_gives_a_verb_or_a_message(tmp_path, sentence, verb):
    path = table(tmp_path / "v.tsv", [(sentence, verb, "", "bounded")])
    try:
        (example,) = read(path)
        assert Features().of(example.verb)
    except FactorizeError as error:
        assert str(error).startswith(f"{path}:2: ")


def test_a_label_with_a_loose_accent_is_the_same_label(tmp_path):
    rows = [("He left.", "left", "", "born\u00e9"), ("She won.", "won", "", "borne\u0301")]
    examples = read(table(tmp_path / "v.csv", rows))
    assert [example.label for example in examples] == ["BORN\u00c9"] * 2


def test_verbs_that_the_starting_model_has_learnt_count_in_no_accuracy(tmp_path):
    first = train(table(tmp_path / "a.csv", ROWS[:48]), output=tmp_path / "first").output
    flipped = [(*row[:3], "bounded") for row in ROWS[48:]]
    data = table(tmp_path / "b.csv", [*ROWS[:48], *flipped])
    with pytest.warns(FactorizeWarning, match="only the 4 verbs"):
        result = train(data, output=tmp_path / "second", start_from=first)
    assert (result.starting_accuracy, result.majority) == (0.5, 1)
