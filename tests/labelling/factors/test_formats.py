import gzip
import json
import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.labelling.factors.formats import WRITERS, writer_for
from factorize.labels import LabelledSentence, LabelledVerb, Prediction
from factorize.text.escaping import escape_reserved, split_tokens

ASPECT = ("BOUNDED", "UNBOUNDED")
TWO_MODELS = (ASPECT, ("NARRATIVE", "OTHER"))
BOUNDED, NARRATIVE = Prediction("BOUNDED", 0.970001), Prediction("NARRATIVE", 0.6)


def cut_off(*predictions):
    verb = LabelledVerb((1, 3), 1, "cut", "simple", predictions)
    return LabelledSentence(["They", "cut", "it", "off", ":"], [verb], len(predictions))


def encoded(name, sentences, label_sets=(ASPECT,)):
    writer = pickle.loads(pickle.dumps(writer_for(name, label_sets)))
    return [block.decode() for block in writer.encode(sentences)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("moses", ["They|NULL cut|BOUNDED it|NULL off|BOUNDED :|NULL"]),
        ("sockeye", ["They cut it off :", "NULL BOUNDED NULL BOUNDED NULL"]),
        ("opennmt", ["They￨NULL cut￨BOUNDED it￨NULL off￨BOUNDED :￨NULL"]),
        ("marian", [r"They|f1.NULL cut|f1.BOUNDED it|f1.NULL off|f1.BOUNDED \x3a|f1.NULL"]),
    ],
)
def test_each_syntax_and_an_empty_line(name, expected):
    sentences = [LabelledSentence([]), cut_off(BOUNDED)]
    assert encoded(name, sentences) == [f"\n{line}\n" for line in expected]


def test_jsonl():
    assert encoded("jsonl", [cut_off(BOUNDED)]) == [
        '{"tokens": ["They", "cut", "it", "off", ":"], "verbs": [{"indices": [1, 3], '
        '"lemma": "cut", "pattern": "simple", "label": "BOUNDED", "probability": 0.97}]}\n'
    ]


def test_jsonl_with_two_models_and_reasons():
    explained = Prediction("BOUNDED", 0.9, (("particle=off", 1.5),))
    (verb,) = json.loads(encoded("jsonl", [cut_off(explained, NARRATIVE)], TWO_MODELS)[0])["verbs"]
    assert verb["reasons"] == [{"feature": "particle=off", "weight": 1.5}]
    assert [each["label"] for each in verb["labels"]] == [verb["label"], "NARRATIVE"]


def test_sockeye_gets_a_file_a_factor(tmp_path):
    writer = writer_for("sockeye", TWO_MODELS)
    writer.write(tmp_path / "a.en.gz", [writer.encode([cut_off(BOUNDED, NARRATIVE)])])
    assert {path.name: gzip.decompress(path.read_bytes()) for path in tmp_path.iterdir()} == {
        "a.en.gz": b"They cut it off :\n",
        "a.en.factor1.gz": b"NULL BOUNDED NULL BOUNDED NULL\n",
        "a.en.factor2.gz": b"NULL NARRATIVE NULL NARRATIVE NULL\n",
    }


def test_marians_vocabulary_has_unseen_labels_and_frequent_words_first(tmp_path):
    writer = writer_for("marian", [ASPECT])
    writer.write(tmp_path / "a.en", map(writer.convert, ["#|NULL set|NULL\n", "set|BOUNDED\n"]))
    assert (tmp_path / "a.en.fsv").read_text().split("\n") == [
        *("# factors", "_lemma", "_f1."),
        *("f1.BOUNDED : _f1.", "f1.NULL : _f1.", "f1.UNBOUNDED : _f1.", "_has_f1."),
        *("# lemmas", "</s> : _lemma", "<unk> : _lemma"),
        *("set : _lemma _has_f1.", r"\x23 : _lemma _has_f1.", ""),
    ]


@pytest.mark.parametrize("name", ["sockeye", "marian"])
def test_several_files_need_a_name(name):
    with pytest.raises(FactorizeError, match="with -o"):
        writer_for(name, [ASPECT]).paths(Path("-"))


@pytest.mark.parametrize("name", WRITERS)
def test_a_failure_leaves_no_file(tmp_path, name):
    writer = writer_for(name, [ASPECT])

    def batches():
        yield writer.encode([cut_off(BOUNDED)])
        raise FactorizeError("line 2")

    with pytest.raises(FactorizeError):
        writer.write(tmp_path / "a.en", batches())
    assert not list(tmp_path.iterdir())


TRICKY = st.sampled_from([*" |￨#:_\\\xa0\x1c\x85\u2028\r", "f1.NULL", "<unk>", r"\x23"])
LINES = st.lists(TRICKY | st.characters(codec="utf-8")).map("".join)


@given(st.lists(LINES, max_size=4))
def test_words_and_factors_stay_paired_as_each_toolkit_splits_them(lines):
    words = [split_tokens(escape_reserved(line)) for line in lines]
    lengths = list(map(len, words))

    def files(name):
        sentences = [LabelledSentence(tokens, (), 2) for tokens in words]
        return [text.split("\n")[:-1] for text in encoded(name, sentences, TWO_MODELS)]

    for file in files("sockeye"):
        assert [len(line.split()) for line in file] == lengths
    for line, length in zip(*files("opennmt"), lengths, strict=True):
        assert [token.split("￨")[1:] for token in line.split()] == [["NULL", "NULL"]] * length
    for line, tokens in zip(*files("marian"), words, strict=True):
        lemmas = [token.removesuffix("|f1.NULL|f2.NULL") for token in split_tokens(line)]
        assert not any(re.search(r"[#:_|]|f1\.NULL|\\(?!x)", lemma) for lemma in lemmas)
        assert [re.sub(r"\\x(..)", lambda m: chr(int(m[1], 16)), w) for w in lemmas] == tokens
    assert [json.loads(line)["tokens"] for line in "\n".join(*files("jsonl")).splitlines()] == words


def test_factor_files_of_an_earlier_text_are_removed(tmp_path):
    def names_after_writing(name, label_sets):
        writer_for(name, label_sets).write(tmp_path / "out", [])
        return sorted(path.name for path in tmp_path.iterdir())

    assert names_after_writing("sockeye", TWO_MODELS) == ["out", "out.factor1", "out.factor2"]
    assert names_after_writing("sockeye", [ASPECT]) == ["out", "out.factor1"]
    assert names_after_writing("moses", [ASPECT]) == ["out"]
