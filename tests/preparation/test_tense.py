import pytest

from factorize.errors import FactorizeError
from factorize.formats.lines import read_lines
from factorize.jobs.workers import local_workers
from factorize.preparation.input_settings import InputSettings
from factorize.preparation.manifest import SPLITS
from factorize.preparation.new_text import prepare_new_text

ENGLISH = ("The Council adopted the report {}.", "The country had {} problems.")
TRANSLATIONS = {
    "fr": ("Le Conseil a adopté le rapport {}.", "Le pays avait {} problèmes."),
    "es": ("El Consejo aprobó el informe {}.", "El país tenía {} problemas."),
}
PIPELINES = {"fr": "fr_core_news_md", "es": "es_core_news_md"}


def pairs(language, numbers, swapped=False):
    targets = TRANSLATIONS[language][::-1] if swapped else TRANSLATIONS[language]
    return [(ENGLISH[n % 2].format(n), targets[n % 2].format(n)) for n in numbers]


def verbs_of(path):
    return {token for token in path.read_text().split() if "|NULL" not in token}


@pytest.mark.parametrize(
    ("language", "expected"),
    [("fr", {"adopted|PC", "had|IMP"}), ("es", {"adopted|PRET", "had|IMP"})],
)
def test_every_split_and_format_gets_the_tense_of_the_training_references(
    run, write_corpus, tmp_path, spacy_model, language, expected
):
    spacy_model(PIPELINES[language])
    write_corpus(tmp_path / "corpus", pairs(language, range(2, 62)))
    # These references would teach the opposite, if they were read.
    source, target = write_corpus(tmp_path / "test", pairs(language, range(100, 300), swapped=True))
    supplied = {"test_source": source, "test_target": target, "test_size": None}
    done = run(**supplied, factor="tense", language=language, format="sockeye")
    assert "56 verbs in 56 training pairs" in done.tense_summary
    assert done.manifest.factor == done.manifest.models[0]["name"] == "tense"
    out = (tmp_path / "out").rename(tmp_path / "moved")
    assert set.union(*(verbs_of(out / f"{split}.factored.en") for split in SPLITS)) == expected
    for split in SPLITS:
        labels = set((out / f"{split}.sockeye.en.factor1").read_text().split()) - {"NULL"}
        assert labels == {verb.split("|")[1] for verb in verbs_of(out / f"{split}.factored.en")}
    prepare_new_text(
        InputSettings(folder=out, source=source, output=tmp_path / "new", format="moses"), print
    )
    assert (tmp_path / "new").read_bytes() == (out / "test.factored.en").read_bytes()


def test_workers_get_the_learnt_model_and_other_models_follow_it(
    run, write_corpus, tmp_path, contents, spacy_model
):
    spacy_model(PIPELINES["fr"])
    write_corpus(tmp_path / "corpus", pairs("fr", range(2, 62)))
    options = {"factor": "tense", "models": ["boundedness"]}
    run(**options, output=tmp_path / "one")
    with local_workers(2) as workers:
        run(**options, output=tmp_path / "two", workers=workers)
    assert contents(tmp_path / "one") == contents(tmp_path / "two")
    assert "adopted|PC|BOUNDED" in next(read_lines(tmp_path / "two/train.factored.en"))


def test_a_language_without_tenses_is_refused_before_any_work(run, tmp_path):
    with pytest.raises(FactorizeError, match="de"):
        run(factor="tense", language="de")
    assert not (tmp_path / "out").exists()
