import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.measures.finder import mistaken, plain_sentence
from factorize.labelling.tagging import TaggedSentence, load_tagger
from factorize.labelling.tagging.corrections import corrected

BUSY = "I know that you are all very busy at this time of the year, but"
COSTS = (
    "The costs of the project are likely to be far higher than the government is willing to admit"
)


@pytest.mark.parametrize(
    "text",
    [
        "We [didnt] really [want] to go.",
        "[Didnt] you [see] the sign?",
        "They [werent] [invited] to the party.",
        "He wasnt listening.",
        "I hadnt seen it before.",
        "I havent finished it.",
        "theyve changed the menu",
        "I [read] it last night.",
        "I [read] it when I [was] a child.",
        "They [broadcast] the match last Sunday.",
        f"{BUSY} we [cut] the grass two days ago.",
        f"{BUSY} last week they [quit] the team.",
        f"{BUSY} we cut the grass every week.",
        f"{BUSY} we want to read the letter from last week.",
        f"{COSTS}, the ministry [said].",
        f"{COSTS}, sources [confirmed].",
        f"{COSTS}, a spokesman [announced] on Friday.",
        f"{COSTS}, an idea confirmed by the polls.",
        "teenager stabbed in park",
        "Cyclist Seriously Injured In Crash",
        "Woman found dead in flat",
        "Gunman [killed] at least ten",
        "Study [found] that coffee helps",
        "Prices [rose] in May",
        "Scientists [found] in 2010 that smoking kills.",
        "Skies [cleared] after lunch.",
        "The court [found] in favour of the tenant.",
    ],
)
def test_informal_text_and_news(text):
    assert mistaken(load_tagger(), [plain_sentence("", text)]) == []


def tagged(text):
    return TaggedSentence(*zip(*(token.rsplit("/", 1) for token in text.split()), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "we/PRP set/VBP targets/NNS for/IN last/JJ year/NN",
        "we/PRP put/VBP last/JJ year/NN 's/POS figures/NNS here/RB",
        "I/PRP bet/VBP he/PRP left/VBD yesterday/NN",
        "did/VBD you/PRP read/VB it/PRP yesterday/NN",
        "it/PRP is/VBZ a/DT wood/NN ,/, declared/VBN a/DT park/NN in/IN 1990/CD",
        "it/PRP is/VBZ calm/JJ ,/, with/IN no/DT incidents/NNS reported/VBN ./.",
        "costs/NNS ,/, incidents/NNS reported/VBN",
        "the/DT man/NN they/PRP arrested/VBD in/IN May/NNP",
    ],
)
def test_right_tags_are_left_alone(text):
    assert list(corrected(tagged(text)).tags) == list(tagged(text).tags)


WORDS = (
    "read/VBP read/VB said/VBN found/VBD we/PRP ,/, ./. \"/'' yesterday/NN when/WRB is/VBZ in/IN"
)


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1))
def test_only_the_tags_of_listed_verbs_change(tokens):
    before = tagged(" ".join(tokens))
    after = corrected(before)
    assert after.words == before.words
    pairs = zip(before.words, before.tags, after.tags, strict=True)
    assert {word for word, old, new in pairs if old != new} <= {"read", "said", "found"}
