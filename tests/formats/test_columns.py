"""Which column or field is read."""

import json
from pathlib import Path

import pytest

from factorize.errors import FactorizeError
from factorize.formats.corpus import read_pairs
from factorize.formats.sentences import read_sentences, read_texts
from factorize.formats.table_options import TableOptions, TableReading

CASES = Path(__file__).with_name("cases")


def test_a_systems_name_picks_its_column():
    path = CASES / "systems-in-columns/all.csv"
    files = [(path, "reference"), (path, "translation"), (path, "translation")]
    texts = read_texts(files, systems=["", "engine_b", "Engine_A"])
    assert texts.columns == ["reference", "engine_b", "engine_a"]
    assert [each.lines[1] for (each,) in texts.of_file] == [
        "Mon oncle a ouvert la porte verte.",
        "Mon oncle a ouvert la porte verte.",
        "Mon oncle a poussé un portail vert.",
    ]


def test_a_field_named_for_a_language_is_no_systems_output():
    files = [(CASES / "columns/hub.jsonl", "translation")]
    with pytest.raises(FactorizeError, match=r"translation\.en, translation\.fr, generated"):
        read_texts(files, language="fr")
    ((output,),) = read_texts(files, language="fr", systems=["generated"]).of_file
    assert output.lines[0] == "Le boulanger a repeint une paroi en cuisine."


ROWS = [
    ("The baker left.", "Le boulanger est parti.", "Le boulanger s'en alla."),
    ("A nurse came in.", "Une infirmière est entrée.", "Il entra une infirmière."),
    ("We sold the piano.", "Nous avons vendu le piano.", "On vendit le piano."),
]
PAIRS = [row[:2] for row in ROWS]


@pytest.fixture
def table(tmp_path):
    def write(header, rows=ROWS):
        lines = [header, *map(",".join, rows)] if header else map(",".join, rows)
        (tmp_path / "a.csv").write_text("\n".join(lines) + "\n", "utf-8")
        return tmp_path / "a.csv"

    return write


def texts(path, columns=None, **options):
    tables = TableReading(TableOptions(**options))
    return [pair[1:3] for pair in read_pairs(path, "fr", columns=columns, tables=tables)]


def test_a_machine_translation_is_not_trained_on_unasked():
    path = CASES / "columns/post-edits.csv"
    with pytest.raises(FactorizeError, match=r"It has: source, mt, human\. .*--columns"):
        texts(path)
    assert texts(path, ["source", "human"])[0][1] == "Le boulanger a peint le mur de la cuisine."


@pytest.mark.parametrize(
    "header",
    [
        "src,mt,ht",
        "source,target,deepl",
        "source,translation,post_edit",
        "en,output_fr,agency",
        "en,fr,corrected",
        "English,French,Second French",
        "",
    ],
)
def test_a_second_translation_is_asked_about(table, header):
    with pytest.raises(FactorizeError, match="cannot tell which columns"):
        texts(table(header))


@pytest.mark.parametrize(
    "header", ["en,fr,mt", "en,fr,de", "en,fr,fr_note", "source,target,comment"]
)
def test_a_column_that_is_plainly_something_else_is_passed_over(table, header):
    tables = TableReading()
    assert [pair[1:3] for pair in read_pairs(table(header), "fr", tables=tables)] == PAIRS
    assert list(tables.columns.values()) == [header.split(",")[:2]]


@pytest.mark.parametrize(
    "header", ["source,target,human", "source,target,other", "source,mt,human"]
)
def test_a_reference_in_doubt_is_asked_about(table, header):
    with pytest.raises(FactorizeError, match="which field holds the reference"):
        read_texts([(table(header), "reference")], language="fr")


def test_the_columns_of_systems_leave_no_doubt_about_the_reference(table):
    path = table("source,target,tuned")
    read = read_texts([(path, "reference"), (path, "translation")], systems=["", "tuned"])
    assert read.columns == ["target", "tuned"]
    with pytest.raises(FactorizeError, match="both tuned and target could hold"):
        read_texts([(path, "translation")], systems=["tuned"], field="target")


@pytest.mark.parametrize("heading", ["fr", "French", "en", "source", "reference"])
def test_the_only_text_is_no_output_if_it_is_named_for_the_test_set(table, heading):
    path = table(f"id,{heading}", [(str(n), row[1]) for n, row in enumerate(ROWS)])
    with pytest.raises(FactorizeError, match="which field holds the translation"):
        read_texts([(path, "translation")], language="fr")


def test_a_field_that_says_where_a_text_comes_from_is_not_the_source(table):
    path = table("source,content", [("europarl", row[0]) for row in ROWS])
    assert list(read_sentences(path)) == [row[0] for row in ROWS]


def test_an_unfamiliar_header_is_no_pair(table):
    pairs = texts(CASES / "csv-header/pairs.csv")
    assert (len(pairs), pairs[0][0]) == (5, "The baker painted the kitchen wall.")
    assert texts(table("0,1", PAIRS)) == PAIRS
    menu = [("Open", "Ouvrir"), ("Save as", "Enregistrer sous")]
    assert texts(table("prompts,gold_label", menu)) == menu
    with pytest.raises(FactorizeError, match="is a header"):
        texts(table("term,equivalent", menu))


@pytest.mark.parametrize(
    "first",
    ["Prompt,Answer", "Column A,Column B", "Chapter one,Chapitre un", "Text to be sent,What came"],
)
def test_a_first_row_that_could_be_a_header_is_asked_about(table, first):
    path = table(first, PAIRS)
    with pytest.raises(FactorizeError, match=r"a\.csv:1: .* is a header.*--header.*--no-header"):
        texts(path)
    assert texts(path, header=True) == PAIRS
    assert texts(path, header=False) == [tuple(first.split(",")), *PAIRS]


@pytest.mark.parametrize(
    "rows",
    [
        [("Resumption of the session", "Reprise de la session"), *PAIRS],
        [("The piano", "Le piano"), *PAIRS],
        [("Go!", "Va !"), *PAIRS],
        [("Open", "Ouvrir"), ("Save as", "Enregistrer sous"), ("Close", "Fermer")],
    ],
)
def test_a_first_row_like_the_others_is_a_pair(table, rows):
    assert texts(table("", rows)) == rows


def test_the_summaries_and_the_manifest_name_the_columns(table, tmp_path, cli):
    path = table("English,French,de")
    assert f"Read the column English of {path}." in cli("label", path).stderr
    options = [
        "--tune-size",
        "0",
        "--test-size",
        "0",
        "--no-label",
        "--jobs",
        "1",
        "-o",
        tmp_path / "o",
    ]
    for given in ["--corpus", path], ["--source", path, "--target", path]:
        printed = cli("prepare", *given, *options).stderr
        assert f"Read the columns English and French of {path}." in printed
        manifest = json.loads((tmp_path / "o/manifest.json").read_text())
        assert manifest["columns"] == {str(path): ["English", "French"]}


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("pairs", [PAIRS, [("Nobody came home.", "Personne n'est rentré.")]])
def test_of_two_columns_without_a_header_the_english_one_is_the_source(table, pairs, step):
    path = table("", [pair[::step] for pair in pairs])
    assert list(read_sentences(path)) == [english for english, _ in pairs]
    assert list(read_sentences(path, "reference")) == [french for _, french in pairs]


def test_two_columns_without_a_header_that_are_both_french_are_asked_about(table):
    with pytest.raises(FactorizeError, match=r"which field holds the reference.*--field"):
        list(read_sentences(table("", [row[1:] for row in ROWS]), "reference"))


@pytest.mark.parametrize("second", ["Source text,Translated text", "English,French", "Text,Texte"])
def test_a_second_row_of_headings_is_no_pair(table, second):
    path = table(f"en,fr\n{second}", PAIRS)
    pairs = list(read_pairs(path, "fr", warn=lambda _: None))
    assert "a.csv:2: it looks like a second row of headings" in pairs[0].flaw
    assert [pair[1:3] for pair in pairs[1:]] == PAIRS
    assert texts(path, header=True) == [tuple(second.split(",")), *PAIRS]


def test_a_short_pair_below_the_header_is_a_pair(table):
    for rows in [("Chapter one", "Chapitre un"), *PAIRS], [("Input", "Entrée"), ("Open", "Ouvrir")]:
        assert texts(table("en,fr", rows)) == rows


@pytest.mark.parametrize("start", ["", "doc-"])
def test_row_numbers_are_not_indonesian(table, start):
    path = table("id,en,ms", [(f"{start}{n}", *pair) for n, pair in enumerate(PAIRS)])
    with pytest.raises(FactorizeError, match=r"which columns hold en and id\. It has: id, en, ms"):
        list(read_pairs(path, "id"))


def test_a_refused_corpus_says_which_columns_were_read(table, tmp_path, cli):
    path = table("en,fr", [(english, "#NOM?") for english, _ in PAIRS])
    options = ["--no-label", "--jobs", "1", "-o", tmp_path / "o"]
    result = cli("prepare", "--corpus", path, *options, status=1)
    assert "3 of its 3 pairs are bad. In 3, a side is empty." in result.stderr
    assert f"Read the columns en and fr of {path}." in result.stderr


@pytest.mark.parametrize(
    ("heading", "french", "spanish"),
    [
        ("lp", "en-fr", "en-es"),
        ("lp", "en-fr_FR", "en-es_MX"),
        ("task", "eng_Latn-fra_Latn", "eng_Latn-spa_Latn"),
        ("direction", "EN>FR", "EN>ES"),
        ("Language pair", "English-French", "English-Spanish"),
        ("lang", "fr-CA", "es"),
    ],
)
def test_a_row_that_names_other_languages_is_no_pair(table, heading, french, spanish):
    path = table(f"src,ref,{heading}", [(*PAIRS[0], french), ("He left.", "Se fue.", spanish)])
    assert texts(path) == [PAIRS[0], ("He left.", None)]
    assert list(read_sentences(path)) == [PAIRS[0][0], "He left."]
    with pytest.raises(FactorizeError, match=rf"a\.csv:3: the column {heading} says"):
        list(read_sentences(path, "reference"))


def test_a_row_in_the_other_direction_is_turned_round(table):
    path = table("src,ref,lp", [(*PAIRS[0], "en-fr"), (*PAIRS[1][::-1], "fr-en")])
    assert texts(path) == PAIRS[:2]


@pytest.mark.parametrize("value", ["en-US", "en-us", "en-gb", "to-do"])
def test_a_column_that_only_looks_like_a_language_pair_is_passed_over(table, value):
    assert texts(table("src,ref,tag", [(*pair, value) for pair in PAIRS])) == PAIRS


@pytest.mark.parametrize("late", [("en", "fr"), ("Reference", "Ref.")])
def test_pairs_above_a_row_like_a_header_are_not_lost(table, late):
    rows = [*PAIRS, late, PAIRS[0]]
    path = table("", rows)
    for header in None, True:
        with pytest.raises(FactorizeError, match=r"a\.csv:4: .* line 1 above it.*--no-header"):
            texts(path, [1, 2], header=header)
    assert texts(path, [1, 2], header=False) == rows
    assert texts(table("source,target", rows), [1, 2]) == rows


def test_a_title_above_the_header_is_skipped_and_no_header_is_obeyed(table):
    assert texts(table("Our corpus,\n\nen,fr", PAIRS)) == PAIRS
    assert texts(table("Reference,Ref.", PAIRS), [1, 2], header=False)[0] == ("Reference", "Ref.")


def test_a_numeral_that_could_name_or_count_a_column_is_asked_about(table):
    path = table("0,1", PAIRS)
    assert texts(path, [0, 1]) == texts(path, [1, 2]) == PAIRS
    with pytest.raises(FactorizeError, match=r"column:2 for .* headed 1, or column:1 to count"):
        list(read_sentences(path, field="1"))
    for field in "0", "column:1":
        assert list(read_sentences(path, field=field)) == [english for english, _ in PAIRS]
    path = table("0,1,2")
    with pytest.raises(FactorizeError, match="name of one column and the number of another"):
        texts(path, [1, 2])
    assert texts(path, ["column:1", "column:2"]) == PAIRS


@pytest.mark.parametrize("heading", ["language", "target_language"])
def test_a_column_headed_language_that_names_none_is_passed_over(table, heading):
    rows = [(*pair, value) for pair, value in zip(PAIRS, ["formal", "informal", ""], strict=True)]
    assert texts(table(f"source,target,{heading}", rows)) == PAIRS


@pytest.mark.parametrize(
    ("heading", "value"), [("lp", "en-de"), ("lang", "de"), ("locale", "de_DE.UTF-8")]
)
def test_a_table_of_other_languages_names_them(table, heading, value):
    path = table(f"src,ref,{heading}", [("He left.", "Er ging.", value)])
    with pytest.raises(FactorizeError, match=r"Its languages are: de.*en\. Check --language"):
        texts(path)
