import random

from factorize.formats.files import write_lines
from factorize.formats.lines import read_lines
from factorize.systems import word_classes


def test_words_with_like_neighbours_share_a_class(tmp_path, monkeypatch):
    monkeypatch.setattr(word_classes, "_OWN_CLASSES", 3)
    monkeypatch.setattr(word_classes, "_CLUSTERS", 2)
    nouns, verbs, chance = ["chat", "chien", "rat"], ["dort", "mange", "court"], random.Random(1)
    lines = [f"le {chance.choice(nouns)} qui {chance.choice(verbs)} ." for _ in range(200)]
    write_lines(tmp_path / "text", [*lines, "rare"])
    word_classes.cluster_words(tmp_path / "text", str(tmp_path / "classes"))
    class_of = word_classes.read_classes(tmp_path / "classes")
    (of_nouns,), (of_verbs,) = ({class_of[word] for word in kind} for kind in (nouns, verbs))
    assert len({of_nouns, of_verbs, class_of["le"], class_of["qui"], class_of["."]}) == 5
    assert "rare" not in class_of


def test_a_table_gets_the_class_of_each_target_word(tmp_path):
    write_lines(tmp_path / "classes", ["a c1"])
    write_lines(tmp_path / "table", ["said|PC ||| a dit ||| 1 1 ||| 0-1"])
    word_classes.add_classes(tmp_path / "classes", [str(tmp_path / "table")])
    assert list(read_lines(tmp_path / "table")) == ["said|PC ||| a|c1 dit|c0 ||| 1 1 ||| 0-1"]
