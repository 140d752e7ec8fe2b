"""What the shipped models make of sentences that no training set holds."""

import shutil
from pathlib import Path

import pytest

from experiments.recipes.boundedness.written import DEMO, free_sentences
from factorize import FactorizeError, label
from factorize.errors import is_installed
from factorize.formats.lines import read_lines
from factorize.labelling.classifier.features import encoder
from factorize.labelling.classifier.model import SHIPPED_FOLDER, SHIPPED_NAMES, AspectModel
from factorize.labelling.labeller import Labeller, LabelSettings

DEMO_LABELS = "B U U B B U B - BU - U B U B - U"


def labels_of(lines, model="boundedness"):
    return [[verb.label for verb in each.verbs] for each in label(lines, models=[model])]


def wrong_verbs(name, model):
    """List the verbs of a file of written sentences that are found, and get another label."""
    wanted = free_sentences(name)
    lines = [" ".join(each.tokens) for each in wanted]
    return [
        (line, verb.label)
        for each, line, sentence in zip(
            wanted, lines, label(lines, tokenized=True, models=[model]), strict=True
        )
        for verb in sentence.verbs
        if each.positions[0] in verb.indices and verb.label != each.label
    ]


def check_papers_examples(model):
    examples = free_sentences("papers")
    found = labels_of([" ".join(each.tokens) for each in examples], model)
    assert found == [[each.label] for each in examples]


def check_demo(model):
    found = labels_of(list(read_lines(DEMO)), model)
    initials = ["".join(name[0] for name in of_line) or "-" for of_line in found]
    assert initials == DEMO_LABELS.split()


def test_the_papers_examples():
    check_papers_examples("boundedness")


def test_the_demos_sentences():
    check_demo("boundedness")


def test_the_development_sentences_are_mostly_right():
    assert len(wrong_verbs("development", "boundedness")) < 0.07 * len(
        free_sentences("development")
    )


@pytest.mark.parametrize(
    ("bounded", "unbounded"),
    [
        pytest.param(
            "Lena sewed the dress in two days.",
            "Lena sewed the dress for two days.",
            marks=pytest.mark.xfail(
                strict=True, reason="a known miss: the second is BOUNDED at 51%"
            ),
        ),
        ("Omar cooked a stew.", "Omar cooked stews."),
        ("Lena checked the boiler yesterday.", "Lena usually checked the boiler."),
        ("Omar cleaned the van.", "Omar cleaned the van every morning."),
        ("Lena paddled to the jetty.", "Lena paddled along the reeds."),
        ("Omar sat down on the crate.", "Omar sat on the crate."),
    ],
)
def test_the_clause_decides_and_not_the_verb(bounded, unbounded):
    assert labels_of([bounded, unbounded]) == [["BOUNDED"], ["UNBOUNDED"]]


def test_telicity_has_three_classes():
    lines = ["Omar owned a mill.", "Omar built a mill.", "Omar worked in a mill."]
    assert labels_of(lines, "telicity") == [["STATIVE"], ["TELIC"], ["ATELIC"]]


@pytest.mark.parametrize("name", SHIPPED_NAMES)
def test_each_name_has_a_model_and_a_card(name):
    assert len(AspectModel.load(Path(name)).labels) >= 2
    assert (SHIPPED_FOLDER / name / "README.md").read_text("utf-8").startswith(f"# `{name}`")


def test_all_models_together_are_small():
    files = [path for path in SHIPPED_FOLDER.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 25_000_000


def test_a_users_folder_wins_over_a_shipped_name(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "fixtures" / "model-1", tmp_path / "telicity")
    monkeypatch.chdir(tmp_path)
    assert labels_of(["It ended."], "telicity") == [["EVENT"]]


@pytest.mark.skipif(is_installed("torch", "transformers"), reason="the extra is installed")
def test_without_the_extra_one_line_says_what_to_install(cli):
    done = cli("label", "--model", "boundedness-large", stdin="It ended.\n", status=1)
    assert "large]" in done.stderr
    assert len(done.stderr.splitlines()) == 1


class TestWithTheRealEncoder:
    @pytest.fixture(autouse=True)
    def loaded(self):
        try:
            encoder.load_encoder()
        except FactorizeError as error:
            pytest.skip(str(error))

    def test_real_encoder_labels_the_papers_examples_and_the_demo(self):
        check_papers_examples("boundedness-large")
        check_demo("boundedness-large")

    def test_real_encoder_gives_a_line_the_same_labels_in_any_batch(self):
        lines = ["It rained.", "She said that " + "the old and " * 40 + "new bells rang.", ""]
        together = list(label(lines, models=["boundedness-large"]))
        for line, sentence in zip(lines, together, strict=True):
            (alone,) = label([line], models=["boundedness-large"])
            chances = [verb.probability for verb in sentence.verbs]
            assert [verb.probability for verb in alone.verbs] == pytest.approx(chances, abs=1e-3)
        assert [len(sentence.verbs) for sentence in together] == [1, 2, 0]

    @pytest.mark.parametrize("adapted", [False, True])
    def test_real_encoder_in_8_bits_stays_close_to_the_exact_one(self, adapted):
        passages = [tuple(line.split()) for line in read_lines(DEMO)]
        exact = dict(encoder.Encoder(None, adapted, exact=True).word_vectors(passages))
        for passage, vectors in encoder.load_encoder(adapted).word_vectors(passages):
            spread = exact[passage].std(axis=0).mean()
            assert abs(vectors - exact[passage]).mean() < 0.15 * spread

    def test_real_encoder_is_among_the_reasons(self):
        settings = LabelSettings(models=(Path("boundedness-large"),), explain=True)
        (sentence,) = Labeller(settings).label_lines(["The track ran south."], tokenized=False)
        assert "encoder=the verb" in dict(sentence.verbs[0].predictions[0].reasons)

    def test_real_encoder_in_a_wrong_folder_is_refused(self, tmp_path, monkeypatch):
        monkeypatch.setenv(encoder.FOLDER_VARIABLE, str(tmp_path))
        with pytest.raises(FactorizeError, match=r"holds no config\.json.*hf download"):
            labels_of(["It ended."], "boundedness-large")
