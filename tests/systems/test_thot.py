import resource
from pathlib import Path

import pytest

from factorize.errors import FactorizeError
from factorize.formats.files import write_lines
from factorize.systems import thot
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
