from hypothesis import given
from hypothesis import strategies as st

from factorize.formats.printing import p_phrase, p_text


def test_p_values_are_rounded_up():
    values = [1e-12, 1 / 1001, 0.0011, 0.0491, 0.05, 1, None]
    assert list(map(p_text, values)) == [
        "< 0.001",
        "0.001",
        "0.002",
        "0.050",
        "0.050",
        "1.000",
        "–",
    ]


def test_a_phrase_has_one_sign():
    assert (p_phrase(1e-9), p_phrase(0.03)) == ("p < 0.001", "p = 0.030")


@given(st.floats(0, 1))
def test_a_p_value_never_reads_smaller_than_it_is(p_value):
    assert float(p_text(p_value).removeprefix("< ")) >= p_value - 1e-9
