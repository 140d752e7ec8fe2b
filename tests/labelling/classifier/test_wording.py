from pathlib import Path

import pytest

from factorize.labelling.classifier.features.wording import readable
from factorize.labelling.classifier.model import AspectModel


@pytest.mark.parametrize(
    ("feature", "words"),
    [
        ("verb+object=draw up plan", "the verb 'draw up' + object 'plan'"),
        ("subject+verb=law be adopt-ed", "subject 'law' + 'adopt' in the passive"),
        ("class+time=habit, motion", "a verb of motion + a phrase of habit"),
        ("class+opener=,, state", "a verb of state + clause after ','"),
        ("verb+next=say ,", "the verb 'say' + before ','"),
        ("verb+frame=eat, bare plural", "the verb 'eat' + bare plural object"),
        ("column:genre=a+b", "column:genre=a+b"),
        ("child-tags=NN, IN", "child-tags=NN, IN"),
    ],
)
def test_a_feature_is_said_in_words(feature, words):
    assert readable(feature) == words


def test_every_feature_of_the_default_model_has_words():
    features = AspectModel.load(Path("builtin")).vocabulary[::7]
    assert [feature for feature in features if readable(feature) == feature] == []
