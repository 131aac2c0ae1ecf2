import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.readers import Ambiguous, parse_cell
from engine.readers.grid import Block
from engine.readers.numerals import parse_numerals
from tests.engine.readers.tables import NAN, assert_numbers, notes, table


def in_bulk(texts, decimal="."):
    block = Block.of([[text] for text in texts], 1)
    return parse_numerals(block.data, block.starts.ravel(), block.ends.ravel(), decimal)


@pytest.mark.parametrize(
    ("text", "decimal", "number"),
    [
        ("0,435", ",", 0.435),
        (",00", ",", 0),
        ("1.234.567,5", ",", 1234567.5),
        ("1,234.5", ".", 1234.5),
        ("12,34,567", ".", 1234567),
        ("1\u202f234,5", ",", 1234.5),
        ("1'234.5", ".", 1234.5),
        ("−2,5E-3", ",", -0.0025),
        ("1.5D+02", ".", 150),
        ("12,5 %", ",", 12.5),
        ("-$1,200", ".", -1200),
        ("$-3", ".", -3),
        ("S/ 40.5", ".", 40.5),
        ("3,5 €", ",", 3.5),
        ("(1,200.50)", ".", -1200.5),
        ("2.25-", ".", -2.25),
        ("１．５", ".", 1.5),
    ],
)
def test_spellings_of_a_number(text, decimal, number):
    assert parse_cell(text, decimal) == number


@pytest.mark.parametrize("text", ["", "NA", "n/a", "s/d", "n.d.", "-", ".", "#N/A", "#¡DIV/0!", "#¿NOMBRE?", "—", "?"])
def test_spellings_of_missing(text):
    assert math.isnan(parse_cell(text, ","))


@pytest.mark.parametrize(
    "text", ["0,435", "1,5", "1,23,4", "12 cm", "<0.01", "inf", "1e999", "1_000", "1-2", "e5", "$"]
)
def test_other_text_is_no_number(text):
    assert parse_cell(text, ".") is None


@pytest.mark.parametrize("spelling", ["%.17g", "%.18e", "%.4f", "%.3E", "%r"])
@pytest.mark.parametrize("decimal", ".,")
def test_numerals_give_the_nearest_double(spelling, decimal):
    random = np.random.default_rng(1)
    powers = random.integers(-6, 9, 20_000) if spelling == "%.4f" else random.integers(-200, 200, 20_000)
    texts = [spelling % value for value in (random.normal(size=20_000) * 10.0**powers).tolist()]
    values, valid = in_bulk([text.replace(".", decimal) for text in texts], decimal)
    assert valid.all()
    assert values.tolist() == list(map(float, texts))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text("0123456789" * 3 + "+-.,eE x", max_size=32), min_size=1, max_size=20), st.sampled_from(".,"))
def test_the_bulk_parser_accepts_nothing_that_a_single_cell_would_read_otherwise(texts, decimal):
    for text, value, valid in zip(texts, *in_bulk(texts, decimal), strict=True):
        assert not valid or value == parse_cell(text, decimal)


def test_numerals_beyond_the_bulk_parser_are_still_exact():
    texts = ["0." + "0" * 30 + "12345", "123456789012345678901234", "4.9e-324", "1.7976931348623157e308"]
    assert table("a,b\n" + "".join(f"{text},1\n" for text in texts)).numbers[:, 0].tolist() == list(map(float, texts))


def test_one_column_settles_the_mark_for_another():
    dataset = table("a;b\n1.234;0,5\n987;2,25\n12.000;3\n")
    assert_numbers(dataset, [[1234, 0.5], [987, 2.25], [12000, 3]])
    assert "thousands in a" in notes(dataset)


def test_columns_may_differ_in_their_mark():
    dataset = table("a;b\n1.5;0,5\n2.125;2,125\n")
    assert_numbers(dataset, [[1.5, 0.5], [2.125, 2.125]])
    assert dataset.notes[0].warning


@pytest.mark.parametrize("text", ["a;b\n1.234;5\n987;7\n", 'a,b\n"1,234",5\n987,7\n', "a\tb\n1,234\t5\n987\t7\n"])
def test_decimals_or_thousands_is_asked(text):
    with pytest.raises(Ambiguous) as raised:
        table(text)
    assert {table(text, **remedy.options).numbers[0, 0] for remedy in raised.value.remedies} == {1.234, 1234}


def test_odd_cells_are_kept_for_the_user_with_the_number_in_them():
    dataset = table("a;b\n1,5;12,5 cm\n2,5;3\n<0,01;4\n4.5;5\n6,5;broken\n")
    assert_numbers(dataset, [[1.5, NAN], [2.5, 3], [NAN, 4], [NAN, 5], [6.5, NAN]])
    assert {row: cell.number for row, cell in dataset.odd_cells["a"].items()} == {2: 0.01, 3: 4.5}
    assert dataset.odd_cells["b"][0].number == 12.5
    assert math.isnan(dataset.odd_cells["b"][4].number)


def test_a_column_mostly_below_the_detection_limit_is_still_numeric():
    assert len(table("a,b\n<0.1,2\n<0.1,7\n0.3,4\n<0.1,1\n").odd_cells["a"]) == 3


def test_declared_missing_codes():
    dataset = table("a;b\n99;1,5\n2;-999,0\nlost;3\n", missing_codes=("99", "-999", "lost"))
    assert_numbers(dataset, [[NAN, 1.5], [2, NAN], [NAN, 3]])
    assert not dataset.odd_cells
