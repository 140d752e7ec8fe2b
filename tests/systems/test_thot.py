import resource
from pathlib import Path

import pytest

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.systems import thot
from factorize.systems.engine import Model, SearchSettings, TenseScore, WholeVerbs
from factorize.systems.tuning import Candidates


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """Write the rows of a corpus as the files of its source, its target and its links."""
    pytest.importorskip("thot", reason="needs the thot extra")
    monkeypatch.chdir(tmp_path)

    def write(rows):
        files = [tmp_path / name for name in ("source", "target", "links")]
        for file, lines in zip(files, zip(*rows, strict=True), strict=True):
            write_lines(file, lines)
        return files

    return write


@pytest.mark.parametrize(("words", "cut"), [(40, "lexicon"), (8, "table")])
def test_a_model_that_was_cut_short_is_refused(corpus, words, cut):
    """Long sentences give a lexicon above the limit, and short ones only such a phrase table."""
    links = " ".join(f"{i}-{i}" for i in range(words))
    lines = [" ".join(f"word{n}of{i}" for i in range(words)) for n in range(40)]
    files = corpus([(line, line.upper(), links) for line in lines])
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (80_000, before[1]))
    try:
        with pytest.raises(FactorizeError, match=f"{cut}.* was cut short"):
            thot.train(*files, None)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_the_tuner_gets_scores_that_do_not_depend_on_the_weights(corpus, tmp_path, monkeypatch):
    pairs = ("the judge signed", "le juge signait"), ("the author wrote", "cet auteur écrivait")
    source, target, links = corpus([(*pair, "0-0 1-1 2-2") for pair in pairs] * 3)
    thot.count_ngrams([target])
    thot.train(source, target, links, None)

    iterations = [{}]

    def remember(self, sentence, translation, scores):
        iterations[-1].setdefault((sentence, translation), list(scores))

    def doubled(self, weights, bounds, seed):
        iterations.append({})
        return [2 * weight for weight in weights]

    monkeypatch.setattr(Candidates, "add", remember)
    monkeypatch.setattr(Candidates, "best_weights", doubled)
    Path("tuning").mkdir()
    monkeypatch.chdir("tuning")
    folders = [tmp_path / thot.LM_FOLDER, tmp_path / thot.MODEL_FOLDER]
    thot.tune(folders, source, target, size=2, iterations=2, seed=1)
    first, second = (scores[0, "le juge signait"] for scores in iterations)
    assert any(first)
    assert second == pytest.approx(first, abs=1e-3)


def decoded(tmp_path, monkeypatch, lines, tense_scores=None):
    """Translate a file of labelled lines with the model in `tmp_path`."""
    write_lines(tmp_path / "weights", map(str, thot.UNTUNED))
    (tmp_path / "decoding").mkdir()
    monkeypatch.chdir(tmp_path / "decoding")
    model = Model(tmp_path, tmp_path / thot.LM_FOLDER, 2, tense=tense_scores)
    step = thot.Thot(SearchSettings()).translate(Path(), model, tmp_path / "weights", lines)
    for action in step.actions:
        action.function(*action.arguments)
    return list(read_lines(Path("tokens")))


def test_a_label_that_training_never_gave_a_word_does_not_hide_it(corpus, tmp_path, monkeypatch):
    files = corpus(
        [
            ("he|N sang|A", "il chanta", "0-0 1-1"),
            ("he|N sang|B", "il chantait", "0-0 1-1"),
            ("he|N ran|A", "il courut", "0-0 1-1"),
            ("he|N gave|A up|A", "il renonça", "0-0 1-1 2-1"),
        ]
    )
    text = tmp_path / "text"
    write_lines(text, ["he|N sang|B", "he|N ran|B", "he|N gave|B up|B", "he|N swam|A"])
    thot.count_ngrams([files[1]])
    thot.train_labelled(*files, [text])
    french = ["il chantait", "il courut", "il renonça", "il swam"]
    assert decoded(tmp_path, monkeypatch, text) == french


def test_a_verb_with_no_translation_in_its_tense_is_still_translated(corpus, tmp_path, monkeypatch):
    files = corpus(
        [("he ran", "il courut", "0-0 1-1"), ("he gave up", "il renonça", "0-0 1-1 2-1")] * 3
    )
    text, scores = tmp_path / "text", tmp_path / "scores"
    write_lines(text, ["he|NULL ran|IMP", "he|NULL gave|IMP up|NULL"])
    write_lines(scores, ["ran ||| courut ||| 0 ||| PS=1.00"])
    thot.count_ngrams([files[1]])
    thot.train(*files, None)
    french = ["il courut", "il renonça"]
    assert decoded(tmp_path, monkeypatch, text, TenseScore(scores, weight=6)) == french


def test_a_participle_gets_an_auxiliary_that_the_language_model_knows(
    corpus, tmp_path, monkeypatch
):
    files = corpus([("he ran", "il a couru", "0-0 1-1 1-2"), ("signed", "signé", "0-0")] * 3)
    text, scores, lists = tmp_path / "text", tmp_path / "scores", tmp_path / "lists"
    write_lines(text, ["France|NULL signed|PC"])
    write_lines(scores, ["signed ||| signé ||| 0 ||| PC=0.20"])
    write_lines(lists, ['{"verb": ["avoir", "signer"], "noun": [], "adj": [], "adv": []}'])
    thot.count_ngrams([files[1]])
    thot.train(*files, None)
    tense = TenseScore(scores, 6, WholeVerbs("fr", lists, n_best=1))
    assert decoded(tmp_path, monkeypatch, text, tense) == ["France a signé"]
