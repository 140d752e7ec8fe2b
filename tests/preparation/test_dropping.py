from collections import Counter
from pathlib import Path

import pytest

from factorize import prepare
from factorize.errors import FactorizeError
from factorize.preparation.cleaning import Decision, judge
from factorize.preparation.manifest import read_dropped
from factorize.preparation.settings import Limits

TESTS = Path(__file__).parent.parent
PLAIN = {"label": False, "truecase": False, "tune_size": 0, "test_size": 0, "raw": True}
GOOD = ("The mayor opened the school.", "Le maire a ouvert l'école.")
BAD = {
    "is empty": ("The staff left.", ""),
    "times as long": ("The staff of the mill left the town before the first snow fell.", "Non"),
    "has a tag": ("It closed.", "<p>Il a fermé.</p>"),
}


@pytest.mark.parametrize(
    ("case", "kept", "dropped"),
    [
        ("preparation/cases/unit-conversion/pairs.tsv", 5, {6: "numbers"}),
        ("formats/cases/unconfirmed-matches/doc.sdlxliff", 1, {5: "unconfirmed", 6: "unconfirmed"}),
        ("formats/cases/icu-messages/messages.fr.xlf", 1, {4: "markup"}),
        ("formats/cases/placeholder-lost/messages.fr.xlf", 4, {}),
    ],
)
def test_the_cases(out, case, kept, dropped):
    manifest = prepare(corpus=TESTS / case, output=out, **PLAIN)
    assert manifest.pairs_kept == kept
    assert +Counter(manifest.dropped) == Counter(dropped.values())
    assert {pair.line: pair.reason for pair in read_dropped(out)} == dropped


def test_show_gives_the_state_of_an_unconfirmed_segment(cli, out):
    prepare(corpus=TESTS / "formats/cases/unconfirmed-matches/doc.sdlxliff", output=out, **PLAIN)
    shown = cli("show", out, "--dropped", "unconfirmed").stdout
    assert "The meeting ended early." in shown
    assert 'conf="RejectedTranslation": La réunion a commencé tard.' in shown


@pytest.mark.parametrize(
    ("target", "decision"),
    [
        ("市长昨天早上在河边为新学校举行了开学典礼", Decision.TRAIN),
        ("市長は昨日の朝川のそばで新しい学校を開いた", Decision.TRAIN),
        ("นายกเทศมนตรีเปิดโรงเรียนใหม่ริมแม่น้ำเมื่อเช้าวานนี้", Decision.TRAIN),
        ("是", Decision.RATIO),
        ("Oui", Decision.RATIO),
    ],
)
def test_a_clause_without_spaces_is_not_one_word(target, decision):
    source = "The mayor opened the new school by the river yesterday morning ."
    assert judge([source], [target], Limits()).tolist() == [decision]


def test_the_refusal_counts_and_names_every_reason(run):
    with pytest.raises(FactorizeError, match="3 of its 5 pairs are bad") as refusal:
        run([GOOD, GOOD, *BAD.values()], label=False)
    assert all(cause in str(refusal.value) for cause in BAD)


def test_blank_rows_and_a_tightened_limit_are_no_cause_for_refusal(out, tmp_path):
    path = tmp_path / "a.tsv"
    short = "It ran.\tIl courut.\n\t\n\t\n\t\n"
    path.write_text("\t".join(GOOD) + "\n" + short * 3, encoding="utf-8")
    assert prepare(corpus=path, output=out, min_tokens=5, **PLAIN).pairs_kept == 1
