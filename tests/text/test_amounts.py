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


PIECES = st.lists(
    st.sampled_from([*"0159,. -万千億多٣²½'", "000", " miles", "ft", "°F", "km", "bn"])
)


@given(PIECES.map("".join), PIECES.map("".join))
def test_any_text_is_judged_and_never_differs_from_itself(english, translation):
    assert amount_changed(english, translation) in (True, False)
    assert not amount_changed(english, english)


@pytest.mark.parametrize(
    ("english", "right", "wrong"),
    [
        ("It earned 5 billion.", "Elle a gagné 5 milliards.", "Elle a gagné 5 millions."),
        ("EU Pledges 5 Billion", "L'UE promet 5 milliards", "L'UE promet 5 millions"),
        ("10 MILES AWAY", "À 16 km", "À 10 km"),
        ("It earned £1.5bn.", "Elle a gagné 1 500 millions.", "Elle a gagné 1,5 million."),
        ("It earned 5 million.", "Ganó 5 millones.", "Ganó 5 mil millones."),
        ("It earned 2 trillion.", "Ganó 2 billones.", "Ganó 2.000 millones."),
        ("It earned 7 billion.", "Она получила 7 млрд.", "Она получила 7 миллионов."),
        ("It earned 7 million.", "ربحت ٧ ملايين.", "ربحت ٧ مليارات."),
        ("It had 3 million people.", "该市有300万人。", "该市有3万人。"),
        ("It earned 5 billion.", "赚了50亿。", "赚了5亿。"),
        ("He walked 10 miles.", "Il a marché 10 miles (16 km).", "Il a marché 10 km."),
        ("He walked 10 miles.", "他走了10英里。", "他走了10公里。"),
        ("A 30-foot wall.", "Un mur de 30 pieds.", "Un mur de 30 mètres."),
        ("It weighed 40 lbs.", "Он весил 40 фунтов.", "Он весил 40 кг."),
    ],
)
def test_the_same_digits_with_another_scale_or_unit_are_another_amount(english, right, wrong):
    assert not amount_changed(english, right)
    assert amount_changed(english, wrong)


@pytest.mark.parametrize(
    ("english", "translation"),
    [
        ("It rose from 5 million to 5 billion.", "De 5 millions à 5 milliards."),
        ("It earned 5 billion.", "Ilipata bilioni 5."),
        ("5 million and 3 MİLLİON", "5 millions et 3 millions"),
        ("It cost 0.6 billion.", "Il a coûté 0, 6 milliard."),
        ("It earned 5 billion.", "Ganhou 5 bilhões."),
        ("We ran 10 miles, and then 10 km.", "Nous avons couru 10 miles, puis 10 km."),
        ("We ran 10 miles, then 16 miles.", "Nous avons couru 16 km, puis 26 km."),
        ("It fell 3 feet in a minute.", "Il a baissé de 3 pieds par minute."),
    ],
)
def test_a_scale_or_unit_that_may_be_right_is_no_change(english, translation):
    assert not amount_changed(english, translation)
