"""The score for whether a phrase's translation has the labelled tense."""

from pathlib import Path

import pytest

from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.systems import tense_score


@pytest.fixture
def learn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def learn(*corpus):
        files = [tmp_path / name for name in ("tenses", "target", "links")]
        for file, lines in zip(files, zip(*corpus, strict=True), strict=True):
            write_lines(file, lines)
        tense_score.list_uses(*files, "uses")
        write_lines(Path("uses"), sorted(read_lines(Path("uses"))))
        tense_score.average_uses("uses", "table")
        return tmp_path / "table"

    return learn


def test_the_pairs_are_those_consistent_with_the_links(learn):
    table = learn(("he|NULL|- saw|PC|2-3 it|NULL|-", "il l&apos; a vu", "0-0 1-3 2-1"))
    assert [line.split(" ||| ")[:3] for line in read_lines(table)] == [
        ["he saw it", "il l&apos; a vu", "1"],
        ["saw it", "l&apos; a vu", "0"],
        ["saw", "a vu", "0"],
        ["saw", "vu", "0"],
    ]


def test_a_translation_in_another_tense_is_penalised_and_no_phrase_is_lost(learn):
    table = learn(
        *[("he|NULL|- sang|PC|1-2", "il a chanté", "0-0 1-1 1-2")] * 3,
        *[("he|NULL|- sang|IMP|1-1", "il chantait", "0-0 1-1")] * 3,
    )
    write_lines(Path("text"), ["he|NULL sang|IMP", "sang|PS"])
    entries = ["he ||| il", "sang ||| a chanté", "sang ||| chantait"]
    write_lines(
        Path("phrases"), [f"{entry} ||| 1 1 1 1 ||| 0-0 ||| 3 3 3 ||| |||" for entry in entries]
    )
    tense_score.add_to_moses_table("text", table, "phrases")
    rows = [line.split(" ||| ") for line in read_lines(Path("phrases"))]
    scores = {(source, target): float(row.split()[4]) for source, target, row, _ in rows}
    assert scores["he|NULL", "il"] == 1
    assert scores["sang|IMP", "chantait"] > 10 * scores["sang|IMP", "a chanté"]
    assert scores["sang|PS", "chantait"] == scores["sang|PS", "a chanté"] > 0


def scorer(table, *sources):
    scores = tense_score.TenseTable(table, [source.encode() for source in sources])
    return lambda source, target: scores.score(source.encode(), target.encode())


def test_a_verb_of_one_word_needs_the_whole_translating_verb(learn):
    table = learn(
        *[("he|NULL|- sang|PC|1-2", "il a chanté", "0-0 1-2")] * 9,
        *[("he|NULL|- sang|PC|1-3", "il a bien chanté", "0-0 1-1")] * 9,
    )
    score = scorer(table, "sang")
    assert score("sang|PC", "a chanté") == 1
    for part in "chanté", "a":
        assert 0.5 > score("sang|PC", part) > score("sang|IMP", part)


def test_two_phrases_share_a_passive_as_auxiliary_and_participle(learn):
    source = "it|NULL|- was|PC|1-3 sung|PC|1-3 .|NULL|-"
    table = learn(*[(source, "il a été chanté .", "0-0 1-1 1-2 2-3 3-4")] * 9)
    score = scorer(table, "was", "sung", "was sung")
    assert score("was|PC.be", "a été") == 1 > score("was|IMP.be", "a été")
    assert score("sung|PC.main", "chanté") == score("sung|IMP.main", "chanté") == 1
    assert score("was|PC.be sung|PC.main", "a été chanté") == 1
    assert score("was|PC", "a été") < 0.1  # as a verb of its own, it was never seen


def test_a_stored_table_without_roles_scores_the_finite_word(tmp_path):
    write_lines(tmp_path / "table", ["was ||| a été ||| 0 ||| PC=0.40"])
    assert scorer(tmp_path / "table", "was")("was|PC", "a été") == 0.5
