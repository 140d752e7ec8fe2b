import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.text.amounts import amount_changed


@pytest.mark.parametrize(
    ("english", "right", "wrong"),
    [
        ("We drove 50 miles.", "Nous avons roulé 80 km.", "Nous avons roulé 30 km."),
        ("It weighed 110 pounds.", "Il pesait 50 kg.", "Il pesait 75 kg."),
        ("Dig 3 to 5 inches.", "Creusez de 7,5 à 13 cm.", "Creusez de 7,5 à 19 cm."),
        ("Bake at 350°F.", "Cuire à 180 °C.", "Cuire à 240 °C."),
        ("She was 5ft 4.", "Elle mesurait 1,63 m.", "Elle mesurait 1,93 m."),
        ("A 2,000-foot hill.", "Холм высотой 610 м.", "Холм высотой 900 м."),
        ("We ran 6 miles in 1998.", "10 km en 1998.", "10 km en 1989."),
        ("It cost 20 million.", "花了2000 万。", "花了200万。"),
        ("It cost 135 million.", "１億３５００万円だった。", "1億5300万円だった。"),
        ("It cost 3.5 billion.", "35억이 들었다.", "53억이 들었다."),
        ("Over 45,000 came.", "4万5千人が来た。", "4万6千人が来た。"),
        ("Over 45,500 came.", "4만 5,500명이 왔다.", "4만 6,500명이 왔다."),
        ("Over 700,000 came.", "来了70多万人。", "来了80多万人。"),
        ("It cost 25 lakh.", "Il a coûté 2,5 millions.", "Il a coûté 3,5 millions."),
        ("Sales fell 30%.", "売上は3割減った。", "売上は4割減った。"),
        ("In May, 12 left.", "5月に十二人が去った。", "5月に47人が去った。"),
        ("Built in the 1700s.", "建于18世纪。", "建于15世纪。"),
        ("Call 0161 496 0123.", "Appelez le 01 61 49 60 12 3.", "Appelez le 01 61 49 70 12 3."),
    ],
)
def test_an_amount_may_be_converted_but_not_changed(english, right, wrong):
    assert not amount_changed(english, right)
    assert amount_changed(english, wrong)


def test_only_a_measure_is_converted():
    assert amount_changed("We sold 50 chairs.", "Nous avons vendu 80 chaises.")
    assert amount_changed("We sold 50 in May.", "Nous en avons vendu 127 en mai.")


@given(st.integers(10_000, 10**12 - 1))
def test_any_number_in_ten_thousands(value):
    groups = [(value // 10**8, "億"), (value // 10**4 % 10**4, "万"), (value % 10**4, "")]
    written = "".join(f"{count}{scale}" for count, scale in groups if count)
    assert not amount_changed(f"It cost {value:,} yen.", f"{written}円だった。")


PIECES = st.lists(st.sampled_from([*"0159,. -万千億多٣²½'", "000", " miles", "ft", "°F"]))


@given(PIECES.map("".join), PIECES.map("".join))
def test_any_text_is_judged_and_never_differs_from_itself(english, translation):
    assert amount_changed(english, translation) in (True, False)
    assert not amount_changed(english, english)
