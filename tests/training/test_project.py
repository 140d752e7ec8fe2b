import gzip
import json

import pytest

from factorize.errors import FactorizeError
from factorize.labelling.classifier.features import Features
from factorize.tenses.czech import read_dictionary
from factorize.training.data import load_examples
from factorize.training.project import MISALIGNED, project_corpus
from factorize.training.settings import DataSettings, ProjectSettings

FRENCH = [
    ("The Council adopted the report.", "Le Conseil a adopté le rapport."),
    ("", ""),
    ("The text contained three errors.", "Le texte contenait trois erreurs."),
    ("She said that the law was clear.", "Elle a dit que la loi est claire."),
]
SPANISH = [
    ("The Council adopted the report.", "El Consejo aprobó el informe."),
    ("The text contained three errors.", "El texto contenía tres errores."),
    ("She said that the law was clear.", "Ella ha dicho que la ley es clara."),
]
CZECH = [
    ("Eva wrote letters.", "Eva psala dopisy."),
    ("Adam wrote books.", "Adam psal knihy."),
    ("Adam bought letters.", "Adam koupil dopisy."),
    ("Eva bought books.", "Eva koupila knihy."),
    ("Eva is buying books.", "Eva kupuje knihy."),
    ("Adam writes letters.", "Adam píše dopisy."),
]


def files(folder, pairs):
    for name, lines in zip(("source", "target"), zip(*pairs, strict=True), strict=True):
        (folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return folder / "source", folder / "target", folder / "out.jsonl"


def project(source, target, output, **options):
    settings = ProjectSettings(source=source, target=target, output=output, **options)
    return project_corpus(settings, pytest.fail, lambda count: None)


def labels_in(path):
    lines = map(json.loads, path.read_text("utf-8").splitlines())
    return [[verb["label"] for verb in line["verbs"]] for line in lines]


@pytest.fixture
def czech(tmp_path):
    pytest.importorskip("thot")
    pytest.importorskip("simplemma")
    (tmp_path / "lexicon").write_text("impf psát\npf koupit\nimpf kupovat\n", "utf-8")
    return {"language": "cs", "lexicon": tmp_path / "lexicon"}


def test_french_tenses_become_training_data(tmp_path, cli, spacy_model):
    spacy_model("fr_core_news_md")
    pytest.importorskip("thot")
    source, target, output = files(tmp_path, FRENCH)
    done = cli(
        "project", "--source", source, "--target", target, "--language=fr", "-o", output, "--json"
    )
    assert labels_in(output) == [["BOUNDED"], [], ["UNBOUNDED"], ["BOUNDED"]]
    assert json.loads(done.stdout)["coverage"] == 0.75
    examples = load_examples(DataSettings(output), Features(), print)[0]
    assert [example.verb.group.lemma for example in examples] == ["adopt", "contain", "say"]


@pytest.mark.parametrize(
    ("option", "labels"),
    [
        ("present_unbounded", [["BOUNDED"], [], ["UNBOUNDED"], ["BOUNDED", "UNBOUNDED"]]),
        ("tense_labels", [["PC"], [], ["IMP"], ["PC", "PRES"]]),
    ],
)
def test_other_readings_of_the_french_tense(tmp_path, spacy_model, option, labels):
    spacy_model("fr_core_news_md")
    pytest.importorskip("thot")
    source, target, output = files(tmp_path, FRENCH)
    project(source, target, output, language="fr", **{option: True})
    assert labels_in(output) == labels


def test_spanish_tenses_whatever_the_region(tmp_path, spacy_model):
    spacy_model("es_core_news_md")
    pytest.importorskip("thot")
    paths = files(tmp_path, SPANISH)
    project(*paths, language="es_MX", tense_labels=True)
    assert labels_in(paths[2]) == [["PRET"], ["IMP"], ["PERF", "PRES"]]
    project(*paths, language="es")
    assert labels_in(paths[2]) == [["BOUNDED"], ["UNBOUNDED"], ["BOUNDED"]]


def test_another_language_is_refused_with_the_choices(tmp_path):
    with pytest.raises(FactorizeError, match="fr, es, ru or cs"):
        project(*files(tmp_path, FRENCH), language="de")


def test_workers_give_the_same_file(tmp_path, czech, monkeypatch):
    monkeypatch.setattr("factorize.training.project.PART_PAIRS", 30)
    paths = files(tmp_path, CZECH * 10)
    alone = project(*paths, **czech), paths[2].read_bytes()
    spread = project(*paths, **czech, jobs=2), paths[2].read_bytes()
    assert spread == alone
    assert alone[0].pairs == 60


def test_czech_aspect_gives_telicity_without_progressives(tmp_path, czech):
    paths = files(tmp_path, CZECH * 10)
    coverage = project(*paths, **czech, all_tenses=True)
    assert labels_in(paths[2])[:6] == [["ATELIC"], ["ATELIC"], ["TELIC"], ["TELIC"], [], ["ATELIC"]]
    assert coverage.evidence["progressive"] == 10


def test_the_dictionary_drops_pairs_that_it_does_not_list(tmp_path, czech):
    (tmp_path / "words.tsv").write_text("to buy\tkoupit, kupovat\r\n\r\nwrite\tnapsat\r\n", "utf-8")
    coverage = project(*files(tmp_path, CZECH * 10), **czech, dictionary=tmp_path / "words.tsv")
    assert coverage.evidence == {"perfective": 20, "not in the dictionary": 20}


def test_a_dictd_dictionary_is_read_by_its_index(tmp_path):
    entries = ["buy <v>\nkoupit (něco)\n".encode().ljust(64), b"give up\n[hovor] vzdat\n"]
    (tmp_path / "d.dict.dz").write_bytes(gzip.compress(b"".join(entries)))
    (tmp_path / "d.index").write_text("buy\tA\tBA\ngive up\tBA\tW\n")
    assert read_dictionary(tmp_path / "d.index") == {"buy": {"koupit"}, "give": {"vzdat"}}


@pytest.mark.parametrize(
    ("source_text", "message"),
    [
        ("It is one.\n", "no verb to label"),
        ("One.\nTwo.\n", "different numbers of lines"),
        ("It|NULL ended|BOUNDED\n", "has factors"),
    ],
)
def test_faulty_text_leaves_no_output(tmp_path, czech, source_text, message):
    source, target, output = files(tmp_path, CZECH[:1])
    source.write_text(source_text)
    with pytest.raises(FactorizeError, match=message):
        project(source, target, output, **czech)
    assert not output.exists()


def test_czech_says_that_it_needs_a_lexicon(tmp_path):
    with pytest.raises(FactorizeError, match="needs --lexicon"):
        project(*files(tmp_path, CZECH), language="cs")


def test_lines_out_of_step_give_no_label(tmp_path, czech):
    english, target = zip(*(CZECH[:4] * 30), strict=True)
    numbers = [*range(100, 190), *range(191, 221)]  # the last 30 are shifted by a line
    pairs = [
        (f"{e} {100 + n}", f"{t} {numbers[n]}")
        for n, (e, t) in enumerate(zip(english, target, strict=True))
    ]
    paths = files(tmp_path, pairs)
    assert 29 <= project(*paths, **czech).evidence[MISALIGNED] <= 32
    assert all(labels_in(paths[2])[:88]) and not any(labels_in(paths[2])[90:119])


def test_swapped_sides_are_refused(tmp_path, czech):
    paths = files(tmp_path, [pair[::-1] for pair in FRENCH])
    with pytest.raises(FactorizeError, match="looks like the language 'fr', not 'en'"):
        project(*paths, **czech)
