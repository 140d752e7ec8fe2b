import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.data import lines_of
from factorize.text.pairing import Mispairing, describe_mispairing, find_mispairing


def invented_pairs(count, seed=1):
    """Two sides that share no word, so that only their lengths tell."""
    chance = random.Random(seed)
    lengths = [chance.randint(3, 45) for _ in range(count)]
    return ["abc " * n for n in lengths], ["xyz " * n + "w" * chance.randint(0, 4) for n in lengths]


def numbered_pairs(count):
    """Two sides of one length throughout, so that only their numbers tell."""
    numbers = range(1000, 1000 + count)
    return [f"Item {n} was adopted." for n in numbers], [f"Le point {n} a passé." for n in numbers]


@pytest.mark.parametrize("pairs", [invented_pairs, numbered_pairs])
def test_a_lost_line_is_found_where_it_was_lost(pairs):
    left, right = pairs(500)
    assert find_mispairing(left, right) == []
    (found,) = find_mispairing(left, right[:399] + right[400:] + right[-1:])
    assert found.offset == -1
    assert abs(found.first_line - 400) <= 2


@settings(max_examples=25)
@given(st.integers(0, 270), st.integers(1, 5), st.integers(1, 10**6))
def test_a_shift_is_found_at_any_place(start, offset, first_line):
    left, right = numbered_pairs(310)
    right[start + offset : start + offset + 30] = right[start : start + 30]
    (found,) = find_mispairing(left, right, first_line)
    assert found.offset == offset
    assert first_line + start <= found.first_line <= first_line + start + offset


@given(st.lists(st.text(max_size=30), max_size=40))
def test_a_text_is_paired_with_itself(lines):
    assert find_mispairing(lines, lines) == []


def test_a_shuffled_file_is_one_stretch_with_no_offset():
    left, right = invented_pairs(300)
    random.Random(2).shuffle(right)
    (found,) = find_mispairing(left, right)
    assert found.offset is None
    assert found.last_line - found.first_line > 280


def test_empty_and_repeated_lines_are_no_fault():
    left, right = invented_pairs(300)
    right[50:120] = [""] * 70
    left[200:260], right[200:260] = ["Applause"] * 60, ["Applaudissements"] * 60
    assert find_mispairing(left, right) == []


def test_the_warning_joins_shards_and_names_the_first_line():
    found = [Mispairing(4990, 5000, -1), Mispairing(5001, 6000, -1), Mispairing(9000, 9100, None)]
    warning = describe_mispairing(found, "a.en", "a.fr")
    assert warning.startswith("a.fr:4990: from about line 4990 to 6000")
    assert "line 4991 belongs with line 4990" in warning
    assert warning.endswith("lines 9000-9100.")
    assert describe_mispairing([], "a.en", "a.fr") is None


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("name", ["src.en", "hyp.bloom.fr", "hyp.bloom-7b1.fr", "hyp.mt0-xxl.fr"])
def test_real_output_alarms_only_when_it_is_shifted(name):
    reference, lines = (lines_of(f"system-outputs/wmt14-en-fr/{each}") for each in ("ref.fr", name))
    assert find_mispairing(reference, lines) == []
    (found,) = find_mispairing(reference[:500], lines[:399] + lines[400:500] + lines[499:500])
    assert abs(found.first_line - 400) <= 2


def test_short_lines_sorted_by_length_are_no_fault_unless_one_side_alone_is_sorted():
    chance = random.Random(3)
    lengths = sorted(chance.randint(8, 30) for _ in range(2000))
    left = ["a" * n for n in lengths]
    right = ["z" * round(n * chance.lognormvariate(0, 0.3)) for n in lengths]
    assert find_mispairing(left, right) == find_mispairing(right, left) == []

    left, right = invented_pairs(600)
    found = find_mispairing(sorted(left), right)
    assert sum(each.last_line - each.first_line for each in found) > 500


def test_chinese_with_latin_names_in_it_is_measured_fairly():
    chance = random.Random(4)
    sizes = [(chance.randint(1, 12), chance.choice([0, 0, 8])) for _ in range(500)]
    left = ["abc" * words + "x y " * names for words, names in sizes]
    right = ["字" * words + "x y " * names for words, names in sizes]
    assert find_mispairing(left, right) == []
    (found,) = find_mispairing(left, right[:299] + right[300:] + right[-1:])
    assert abs(found.first_line - 300) <= 3
