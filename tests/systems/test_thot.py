from pathlib import Path

import pytest

from factorize.formats.files import write_lines
from factorize.systems import thot
from factorize.systems.tuning import Candidates


def test_the_tuner_gets_scores_that_do_not_depend_on_the_weights(tmp_path, monkeypatch):
    pytest.importorskip("thot", reason="needs the thot extra")
    source, target, links = (tmp_path / name for name in ("source", "target", "links"))
    write_lines(source, ["the judge signed", "the author wrote"] * 3)
    write_lines(target, ["le juge signait", "cet auteur écrivait"] * 3)
    write_lines(links, ["0-0 1-1 2-2"] * 6)
    monkeypatch.chdir(tmp_path)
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
