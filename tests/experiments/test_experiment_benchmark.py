import sys

import pytest

from experiments.benchmarks import enlarged_corpus
from experiments.benchmarks.enlarged_corpus import AlignedFiles, write_resized
from experiments.benchmarks.step_costs import measure_steps, read_costs
from factorize.formats.files import write_lines
from factorize.formats.lines import read_aligned

NOUNS = {"cat": "chat", "dog": "chien", "wolf": "loup", "rat": "rat"}


def test_copies_have_new_words_and_phrases_that_still_translate_each_other(tmp_path, monkeypatch):
    monkeypatch.setattr(enlarged_corpus, "_COMMON_WORDS", 1)
    pairs = [(f"the {noun} , the {noun}", f"le {nom} , le {nom}") for noun, nom in NOUNS.items()]
    pairs.append(("the end", "le terme"))
    links = ["0-0 1-1 2-2 3-3 4-4"] * len(NOUNS) + ["0-0"]
    small, large = (AlignedFiles(*(tmp_path / f"{n}.{x}" for x in "efa")) for n in (1, 2))
    for path, lines in zip(small, [*zip(*pairs, strict=True), links], strict=True):
        write_lines(path, lines)

    write_resized(small, 18, large)
    rows = list(read_aligned(*large))
    assert len(rows) == 18 and rows[:5] == list(read_aligned(*small))
    assert [rows[9][:2], rows[14][:2]] == [("the xend", "le xterme"), ("the xxend", "le xxterme")]
    animals = [(english.split(), french.split()) for english, french, _ in rows if "," in english]
    assert any(english[1] != english[4] for english, _ in animals)
    assert all(NOUNS[english[i]] == french[i] for english, french in animals for i in (1, 4))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_failed_command_keeps_the_costs_of_its_finished_steps(tmp_path):
    record = tmp_path / "costs.json"
    script = "echo 'a: running' >&2; echo 'a: done, 0 CPU seconds' >&2; echo 'b: running' >&2"
    with pytest.raises(SystemExit, match="this failed"):
        measure_steps(["sh", "-c", f"{script}; exit 1"], tmp_path, record, "rest")
    assert list(read_costs(record)) == ["a"]
    measure_steps(["sh", "-c", "echo 'a: finished earlier' >&2"], tmp_path, record, "rest")
    assert list(read_costs(record)) == ["a", "rest"]
