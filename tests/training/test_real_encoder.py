"""`train`, `cv` and `--start-from` with the features of the pretrained encoder."""

import pytest

from factorize import FactorizeError, label, train
from factorize.formats.files import write_lines
from factorize.labelling.classifier.features.encoder import load_encoder
from factorize.labelling.classifier.model import AspectModel
from factorize.training.assess import assess_files
from factorize.training.cv import cross_validate_files
from factorize.training.settings import AssessSettings, CvSettings

STATES = ["owned", "needed", "lacked", "liked", "knew", "wanted", "loved", "feared"]
EVENTS = ["broke", "opened", "dropped", "sold", "smashed", "grabbed", "threw", "locked"]


@pytest.fixture(scope="module", autouse=True)
def encoder():
    try:
        load_encoder()
    except FactorizeError as error:
        pytest.skip(str(error))


def table(path, state_label, event_label):
    """Each verb is a document, so that no fold has met the verbs that it is tested on."""
    rows = [
        f"She {verb} the {noun}.,{verb},{verb_label},{verb}"
        for verbs, verb_label in [(STATES, state_label), (EVENTS, event_label)]
        for verb in verbs
        for noun in ("box", "lamp")
    ]
    write_lines(path, ["Sentence,Verb,Label,Document", *rows])
    return path


def test_the_encoder_labels_verbs_that_the_lemma_has_not_met(tmp_path):
    data = table(tmp_path / "verbs.csv", "state", "event")
    settings = CvSettings(data, features=("roberta-1",), against=("lemma-1",), folds=4, c=1.0)
    result = cross_validate_files(settings, print)
    assert result.model.accuracy > 0.8 > result.baselines["against"].scores.accuracy

    model = train(data, output=tmp_path / "model", features="roberta-1").output
    sentences = label(["He hated the chair.", "He kicked the chair."], models=[model])
    assert [sentence.verbs[0].label for sentence in sentences] == ["STATE", "EVENT"]


def test_a_model_is_adjusted_through_the_encoder(tmp_path):
    data = table(tmp_path / "verbs.csv", "bounded", "bounded")  # which no shipped model says
    result = train(data, output=tmp_path / "model", start_from="builtin", features="roberta-1")
    assert AspectModel.load(result.output).needs_encoder
    scores = assess_files(AssessSettings(data, model=(result.output,), force=True), print)
    assert scores.models[str(result.output)].accuracy > result.starting_accuracy
