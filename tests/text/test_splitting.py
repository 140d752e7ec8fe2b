import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.text.splitting import split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "As noted in para. 12, Ms. Martin chaired the meeting.",
        "See vol. II, chap. IV, sect. B, art. 5, p. 3, Supp. No. 2 and Smith v. Jones.",
        "12. The U.S. Government and J. Smith agreed. |It ended at 5 p.m. |All left.",
        "It is modern art. |They said no. |Then it was so. |12 States voted.",
        'He asked "Why?" and left. |"Stop!" |(It did.)  |Done',
        "See https://example.org/a.B?C. |A/55/12 says so.",
        '<b>One.</b> |<a title="Two. Three">Four.</a>',
        "<li>one</li>|<li>two</li>|a cell\t|another",
    ],
)
def test_sentences_end_at_the_bars(marked):
    assert split_sentences(marked.replace("|", "")) == marked.split("|")


@given(st.lists(st.sampled_from([*'aA1 .?")\t', "<b>", "</p>", "Mr", "A/1"])).map("".join))
def test_the_sentences_add_up_to_the_paragraph(paragraph):
    assert "".join(split_sentences(paragraph)) == paragraph
