import pytest

from experiments import cache


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "WORK", tmp_path / "work")


def test_a_step_runs_again_only_when_an_input_changes(tmp_path):
    tagger, runs = tmp_path / "tagger", []
    tagger.mkdir()

    def step(*settings, version=1):
        return cache.cached(
            "step", lambda: runs.append(1) or len(runs), tagger, *settings, version=version
        )

    (tagger / "weights").write_text("old")
    assert [step(["a line"]), step(["a line"]), step(["another"])] == [1, 1, 2]
    (tagger / "weights").write_text("retrained")
    assert step(["a line"]) == 3
    assert [step(["a line"], version=2), step(["a line"], version=2)] == [4, 4]


def test_an_interrupted_step_leaves_nothing():
    def interrupted(path):
        path.write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.cached_path("text", interrupted)
    assert not list(cache.WORK.iterdir())
    assert cache.cached_path("text", lambda path: path.write_text("whole")).read_text() == "whole"
