import os
import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacremoses import MosesTruecaser

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.text.truecaser import Truecaser, count_forms, model_lines

WORDS = ["the", "The", "THE", "été", "Été", "Paris", "us", "US", "İ", "Mr.", "a:b", "1", ","]
MARKS = [".", ":", "?", "!", "(", "&quot;", "&apos;", "&#91;"]
LINE = st.lists(st.sampled_from(WORDS + MARKS), max_size=8).map(" ".join)
LINES = st.lists(LINE, min_size=1, max_size=6)
# sacremoses takes a sentence with no word in it to hold one, so it counts the next first word.
WORDLESS_SENTENCE = re.compile(r"(^| [.:?!] )((\(|&\S+;) )*[.:?!]( |$)")
REFERENCE = MosesTruecaser()


def learn(*lines):
    return list(model_lines(count_forms("\n".join(lines))[0]))


@given(st.lists(LINE.filter(lambda line: not WORDLESS_SENTENCE.search(line))))
def test_counts_equal_those_of_sacremoses(lines):
    casing = REFERENCE.train([line.split() for line in lines])["casing"]
    expected = {form: count for forms in casing.values() for form, count in forms.items()}
    assert count_forms("\n".join(lines))[0] == expected


@given(training=LINES, lines=LINES)
def test_sacremoses_reads_the_model_and_recases_alike(tmp_path_factory, training, lines):
    path = tmp_path_factory.getbasetemp() / "truecase-model"
    path.write_text("".join(f"{line}\n" for line in learn(*training)), encoding="utf-8")
    reference = MosesTruecaser(load_from=str(path))
    expected = [reference.truecase(line, return_str=True, use_known=True) for line in lines]
    assert Truecaser.load(path).truecase("\n".join(lines)).split("\n") == expected


@given(LINES)
def test_its_own_training_text_needs_only_the_first_words(lines):
    text = "\n".join(lines)
    counts, first_words = count_forms(text)
    truecaser = Truecaser(model_lines(counts))
    assert truecaser.recasing_of_training(first_words).apply(text) == truecaser.truecase(text)


def test_moses_reads_the_model_and_recases_alike(tmp_path):
    script = Path(os.environ.get("MOSES_HOME", "-"), "scripts/recaser/truecase.perl")
    if not script.is_file():
        pytest.skip("needs Moses: set MOSES_HOME")
    model = tmp_path / "model"
    write_lines(model, learn("So the US told us the été of us in Paris"))
    text = "The US : &quot; US , THE PARIS Été Rome\n\n( Été . paris\n"
    done = subprocess.run(
        ["perl", script, "--model", model], input=text.encode(), capture_output=True
    )
    assert Truecaser.load(model).truecase(text) == done.stdout.decode() != text


def test_first_words_teach_nothing_and_lower_case_wins_a_tie():
    assert learn("The Bank saw a bank . Then") == ["a (1/1)", "bank (1/2) Bank (1)", "saw (1/1)"]


def test_a_token_with_a_no_break_space_stays_out_of_the_model():
    assert learn("See New\u00a0York now") == ["now (1/1)"]


def test_a_damaged_model_is_refused_with_its_line():
    with pytest.raises(FactorizeError, match="model:2: not a line"):
        Truecaser(["a (1/1)", "the (2/"], "model")
