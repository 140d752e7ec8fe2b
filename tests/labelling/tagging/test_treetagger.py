import re
import sys

import pytest

from factorize.errors import FactorizeError
from factorize.labelling.simple_past import find_groups, find_verbs
from factorize.labelling.tagging import TaggedSentence, treetagger
from factorize.labelling.tagging.treetagger_tags import penn_tags, read_tagged

STAND_IN = """
import sys, time
TAGS = {"They": "PP", "did": "VVD", "n't": "RB", "go": "VV", "had": "VHD", "left": "VVN"}
for line in sys.stdin:
    word = line.rstrip("\\n")
    if word == "crash":
        sys.exit(3)
    if word == "hang":
        time.sleep(60)
    if word.startswith("<"):
        print(word, flush=True)
    elif word != "lose":
        print(word, TAGS.get(word, "NN"), "<unknown>", sep="\\t", flush=True)
"""


@pytest.fixture
def stand_in(tmp_path):
    """A folder like TreeTagger's, whose program speaks its protocol."""
    try:
        treetagger._import_wrapper()
    except FactorizeError:
        pytest.skip("needs the treetagger extra")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "english.par").touch()
    (tmp_path / "bin").mkdir()
    program = tmp_path / "bin" / "tree-tagger"
    program.write_text(f"#!{sys.executable}{STAND_IN}")
    program.chmod(0o755)
    return str(tmp_path)


@pytest.mark.parametrize(
    "tags",
    ["PP VBD RB VVN RP IN DT NP SENT", "PNP VBD XX0 VVN AVP PRP AT0 NP0 SENT"],
    ids=["Penn variant", "BNC"],
)
def test_both_tag_sets_map_to_penn(tags):
    assert " ".join(penn_tags(tags.split())) == "PRP VBD RB VBN RP IN DT NNP ."


def test_verb_tags_keep_their_form():
    assert " ".join(penn_tags(["VHD", "VDD", "VV", "VVI", "VVB", "VHZ"])) == "VBD VBD VB VB VBP VBZ"


def test_label_calls_it_through_the_real_wrapper(cli, stand_in):
    text = "They didn't go.\n\nThey had left <b>.\n"
    done = cli("label", "--tagger", "treetagger", "--tagger-model", stand_in, stdin=text)
    lines = done.stdout.split("\n")
    assert [re.findall(r"(\S+)\|\w*BOUNDED", line) for line in lines] == [
        ["didn", "go"],
        [],
        [],
        [],
    ]


@pytest.mark.parametrize(
    ("word", "message"), [("crash", "stopped"), ("hang", "no answer"), ("lose", "do not match")]
)
def test_a_faulty_tagger_gives_a_message(stand_in, monkeypatch, word, message):
    if word == "hang":
        monkeypatch.setattr(treetagger, "PATIENCE_SECONDS", 0.5)
    with pytest.raises(FactorizeError, match=message):
        find_verbs(treetagger.TreeTagger(stand_in), [["They", word]])


def test_a_missing_installation_says_how_to_get_it(cli, stand_in):
    done = cli("label", "--tagger", "treetagger", "--tagger-model", f"{stand_in}/no", status=1)
    assert "install-tagger.sh" in done.stderr


def test_stored_output_is_labelled_with_its_own_tags(cli):
    stored = (
        "<s>\nIt\tPP\tit\nzorbed\tVVD\t<unknown>\n|\tSYM\t|\n.\tSENT\t.\n</s>\n\nYes\tUH\tyes\n"
    )
    done = cli("label", "--input-format", "treetagger", stdin=stored)
    assert re.fullmatch(
        r"It\|NULL zorbed\|\w*BOUNDED &#124;\|NULL \.\|NULL\nYes\|NULL\n", done.stdout
    )
    refused = cli("label", "--input-format", "treetagger", stdin="It rained.\n", status=1)
    assert "stdin:1: expected a word, a tab" in refused.stderr


def test_real_output_keeps_every_token(data):
    path = data / "treetagger/sample_text_treetagged.txt"
    sentences = [sentence.split("\t") for sentence in read_tagged(path)]
    tags = [tag for fields in sentences for tag in penn_tags(fields[1::2])]
    assert (len(sentences), tags.count("VBD")) == (17, 1)
    assert not {"NP", "PP$", "SENT"} & set(tags)


def test_the_finder_agrees_with_builtin_on_real_treetagger_tags(data):
    from xml.etree import ElementTree

    from factorize.labelling.tagging import load_tagger

    document = ElementTree.parse(data / "treetagger/opus-europarl/en/ep-00-12-15.xml")
    sentences = [
        TaggedSentence([w.text for w in words], penn_tags([w.get("tree", "") for w in words]))
        for words in (list(sentence.iter("w")) for sentence in document.iter("s"))
    ]
    theirs = {(n, g.indices) for n, s in enumerate(sentences) for g in find_groups(s)}
    found = find_verbs(load_tagger(), [sentence.words for sentence in sentences])
    ours = {(n, verb.positions) for n, verbs in enumerate(found) for verb in verbs}
    assert len(theirs) > 100
    assert len(theirs & ours) > 0.8 * len(theirs | ours)
