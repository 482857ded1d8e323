import pytest

from rpglab.text import aligned_rows, percent_text


@pytest.mark.parametrize(
    ("chance", "whole", "finer"),
    [
        (0, "0%", "0.0%"),
        (0.0001, "<1%", "<0.1%"),
        (0.004, "<1%", "0.4%"),
        (1 / 3, "33%", "33.3%"),
        (0.996, ">99%", "99.6%"),
        (0.9999, ">99%", ">99.9%"),
        (1 - 1e-15, "100%", "100.0%"),
    ],
)
def test_only_the_impossible_is_0_percent_and_only_the_certain_100(chance, whole, finer):
    assert (percent_text(chance), percent_text(chance, 1)) == (whole, finer)


def test_a_wide_sign_takes_two_columns_and_an_accent_none():
    rows = [("mage", "1"), ("戦士", "20"), ("e\u0301pe\u0301e", "300"), ("ox", "")]
    assert aligned_rows(rows, right_from=1) == ["mage    1", "戦士   20", "e\u0301pe\u0301e  300", "ox"]


def test_aligned_text_is_not_read_as_numbers_or_markup():
    assert aligned_rows([("007", "[b]x"), ("1e3", "1.50")]) == ["007  [b]x", "1e3  1.50"]
    assert aligned_rows([]) == []


def test_a_control_character_costs_no_row_and_moves_no_column():
    assert aligned_rows([("\x01", "a"), ("b\nc", "d")]) == ["\ufffd    a", "b c  d"]
