"""The recipe keeps held-out text out, and the shipped models reach their published figures."""

import numpy as np
import pytest

from experiments import cache
from experiments.data import (
    EUROPARL,
    NLTK_CORPORA,
    ROOT,
    UN_HELD_OUT,
    UN_REPORTS,
    UN_TRAINING,
    WORDNET,
    fingerprint,
    held_out_europarl,
    lines_of,
    training_lines,
)
from experiments.measures import boundedness as measures
from experiments.papers.corpora import masc
from experiments.recipes import dictionary
from experiments.recipes.boundedness import labelled, pool, written
from experiments.recipes.boundedness.fitting import Design, Knowledge
from experiments.recipes.tagger import texts as tagger_texts
from factorize.formats.printing import markdown
from factorize.labelling.annotations.records import Annotation
from factorize.labelling.classifier.features import Features
from factorize.labelling.tagging.verb_forms import is_past_tense
from factorize.text.escaping import unescape

PAGE = ROOT / "docs" / "results" / "boundedness.md"
NEEDS_WORDNET = "needs WordNet: install wordnet-base, or set WNSEARCHDIR"


@pytest.fixture(autouse=True)
def own_work_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "WORK", tmp_path)


@pytest.fixture(scope="module")
def held_out(data):
    """Gathered here anew, so that a fault in the recipe's own list would show."""
    europarl = lines_of(EUROPARL)
    lines = [*lines_of(UN_HELD_OUT), *(europarl[number - 1] for number in held_out_europarl())]
    for name in ("en_ewt-ud-test", "en_pud-ud-test"):
        comments = [each for each in lines_of(f"treebanks/{name}.conllu.gz") if "# text =" in each]
        lines += [comment.partition("=")[2] for comment in comments]
    for path in UN_REPORTS.values():
        documents = lines_of(f"{path}.docs.xz")
        tenth = set(list(dict.fromkeys(documents))[9::10])
        of_lines = zip(lines_of(f"{path}.en.xz"), documents, strict=True)
        lines += [line for line, document in of_lines if document in tenth]
    return set(map(fingerprint, lines))


def texts_of(annotations):
    return {fingerprint(unescape(" ".join(each.tokens))) for each in annotations}


def test_no_held_out_line_is_among_the_training_lines(held_out):
    assert held_out & set(map(fingerprint, lines_of(UN_TRAINING))), "the file repeats some"
    for name in (UN_TRAINING, EUROPARL, *(f"{path}.en.xz" for path in UN_REPORTS.values())):
        assert held_out.isdisjoint(fingerprint(line.text) for line in training_lines(name))


@pytest.mark.skipif(not WORDNET.is_dir(), reason=NEEDS_WORDNET)
def test_no_held_out_line_reaches_the_classifiers(held_out, monkeypatch):
    monkeypatch.setattr(labelled, "tagged", list)  # tagging is slow, and drops nothing
    offered = [each for read in labelled.SETS.values() for each in read()]
    learnt = labelled.for_training(offered + labelled.model_labelled("un-dev"))
    assert len(learnt) > 0.99 * len(offered)
    assert held_out.isdisjoint(texts_of(learnt))
    test_documents = {verb.document for verb in masc()}
    assert not [each for each in learnt if each.document.partition("_")[2] in test_documents]
    tests = {fingerprint(" ".join(tokens)) for _, tokens, _ in written.everyday_sentences()}
    assert texts_of(learnt).isdisjoint(tests | texts_of(written.free_sentences("papers")))


@pytest.mark.parametrize("text", pool.TEXTS)
def test_no_held_out_line_reaches_the_teacher(held_out, text):
    if text in ("books", "speeches") and not NLTK_CORPORA.is_dir():
        pytest.skip("needs NLTK's corpora: set NLTK_DATA")
    if text == "wordnet" and not WORDNET.is_dir():
        pytest.skip(NEEDS_WORDNET)
    lines = pool.pool_lines(text)
    assert lines
    assert held_out.isdisjoint(map(fingerprint, lines))


def test_no_held_out_line_reaches_the_dictionary(held_out):
    assert held_out.isdisjoint(fingerprint(english) for english, _ in dictionary.french_pairs())


def test_no_held_out_line_reaches_the_tagger(held_out):
    sources = [
        *tagger_texts.general_text().values(),
        *tagger_texts.text_other_than_europarl().values(),
        [" ".join(sentence.words) for sentence in tagger_texts.treebank_sentences()],
    ]
    assert all(sources)
    lines = [line for of_source in sources for line in of_source]
    assert held_out.isdisjoint(map(fingerprint, lines))


def test_a_test_sentence_with_another_subject_is_dropped(data):
    verbs = written.annotations(["Bo ran|U for an hour.", "Bo ran|U for a fortnight."])
    assert written.without_echoes_of_tests(verbs) == verbs[1:]


def test_tagged_verbs_are_not_reused_after_a_change(tmp_path, monkeypatch):
    def ended(label):
        return [Annotation(("It", "ended", "."), (1,), label)]

    assert [labelled.tagged(ended(label))[0].label for label in "ABA"] == list("ABA")
    assert len(list(tmp_path.iterdir())) == 2
    monkeypatch.setattr(labelled, "finder_fingerprint", lambda: "a retrained tagger")
    labelled.tagged(ended("A"))
    assert len(list(tmp_path.iterdir())) == 3


def test_the_models_reach_their_published_figures(data):
    """The large model is left out, as it would take minutes."""
    tables = [
        measures.accuracy_table(measures.held_out_verbs(), measures.MODELS[:1]),
        measures.telicity_table(),
    ]
    published = PAGE.read_text("utf-8")
    for table in tables:
        assert [row for row in markdown(table).splitlines() if row not in published] == []
    # The page's rows go on with the large model's column.
    everyday = markdown(measures.everyday_table(measures.MODELS[:1])).splitlines()
    assert [row for row in everyday if row not in published] == []


def fitted(rows, targets, knowledge=()):
    design = Design(Features(["lemma-1"]), rows, knowledge)
    return design.fit("AB", np.array(targets), np.full(len(rows), 1000.0), c=1)


def test_a_student_learns_its_teachers_doubt():
    model = fitted([["end"], ["own"]], [(0.7, 0.3), (0.1, 0.9)])
    chances = [model.decide([verb]).probability for verb in ("end", "own")]
    assert chances == pytest.approx([0.7, 0.9], abs=0.01)


def test_knowledge_reaches_a_verb_that_no_example_has():
    known = Knowledge(["end", "stop", "own", "owe"], np.array([[1.0], [1], [-1], [-1]]))
    model = fitted([["end"], ["own"]], [(1, 0), (0, 1)], [known])
    assert [model.decide([verb]).label for verb in ("stop", "owe")] == ["A", "B"]


def test_no_line_of_the_development_set_or_the_tests_may_be_learnt(data):
    for name in ("development", "mixed-test", "un-reports-test"):
        verbs = [each for each in labelled.single_verbs(name) if each.document != "news"]
        assert not any(map(labelled.may_be_learnt, texts_of(verbs)))


def test_the_labels_of_the_un_reports_point_at_1000_distinct_verbs(data):
    verbs = labelled.single_verbs("un-reports-test")
    assert len({(verb.tokens, verb.positions) for verb in verbs}) == len(verbs) == 1000
    first_words = [verb.tokens[verb.positions[0]].lower() for verb in verbs]
    assert [word for word in first_words if not (word.endswith("ed") or is_past_tense(word))] == []
