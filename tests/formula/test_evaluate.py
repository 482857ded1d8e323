"""The column evaluator, against worked values and against fractions."""

from fractions import Fraction as F

import numpy as np
import pencil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpglab import Error, roll
from rpglab.formula.evaluate import Scope, evaluate
from rpglab.formula.parse import parse
from rpglab.formula.show import shown


class Names(Scope):
    def __init__(self, names, *, strict=False):
        self.names, self.strict = names, strict

    def read(self, name, at):
        return self.names[name.id] if name.id in self.names else super().read(name, at)


def value(text, **names):
    return evaluate(parse(text), Names({name: np.float64(x) for name, x in names.items()}, strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2^3^2", 512), ("2^-1", 0.5), ("-2^2", -4), ("5/2", 2.5), ("-7 % 3", -1), ("7 % -3", 1),
        ("1 + 2 * 3", 7), ("10 - 3 - 2", 5), ("24 / 4 / 2", 3), ("2 * 7 % 4", 2), ("2 × 6 ÷ 4 − 1", 2),
        ("1 < 2", 1), ("2 ≤ 1", 0), ("true + true + false", 2), ("not 1 == 2", 1), ("!1 == 2", 0),
        ("1 or 0 and 0", 1), ("not 0 and 0", 0), ("5 || 0", 1), ("5 && 7", 1), ("0 or 1 ? 4 : 5", 4),
        ("if 0 then 1 else if 0 then 2 else 3", 3), ("0 ? 1 : 1 ? 2 : 3", 2), ("IF 1 THEN 2 ELSE 3 + 4", 2),
        ("if(0, 1, 2) + 1", 3), ("if (0) then 1 else 2", 2), ("if (1) + 1 > 1 then 4 else 5", 4),
        ("round(2.5)", 3), ("round(-2.5)", -3), ("round(0.285 * 100)", 29), ("floor(-0.5)", -1),
        ("ceil(0.1 * 3 * 10)", 3), ("floor(100 * 1.15)", 115), ("0.1 + 0.2 == 0.3", 1), ("0.1 + 0.2 > 0.3", 0),
        ("0.3 % 0.1", 0), ("abs(-3)", 3), ("sqrt(16)", 4), ("sqrt(2)^2 == 2", 1), ("min(3, 1, 2)", 1),
        ("MAX(3, 1, 2)", 3), ("clamp(7, 1, 5)", 5), ("between(5, 1, 5)", 1), ("reached(8, 4, 8, 12)", 2),
        ("'Elf' == 'elf'", 1), ("“elf” != ‘orc’", 1), ("1e3 + .5", 1000.5), ("let x = 3 in x * x", 9),
        ("mean(2d6)", 7), ("mean(rand(1, 4))", 2.5), ("mean(chance(25))", 0.25), ("prob(1d20 >= 16)", 0.25),
        ("if 0 > 0 then 10 / 0 else 0", 0), ("0 and 1 / 0", 0), ("1 or 1 / 0", 1),
    ],
)  # fmt: skip
def test_worked_values(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("text", "wording"),
    [
        ("1 / 0", "Division by zero"),
        ("1 % (0.1 + 0.2 - 0.3)", "Division by zero"),
        ("0^-1", "0 is raised to a negative power"),
        ("sqrt(-1)", "root of a negative number"),
        ("(-8)^0.5", "root of a negative number"),
        ("9^9^9^9", "too large"),
        ("clamp(1, 5, 2)", "lower bound"),
        ("'elf' + 1", "'elf' is text"),
        ("flor(2)", "Did you mean `floor`"),
    ],
)
def test_what_has_no_value_says_why(text, wording):
    with pytest.raises(Error, match=wording):
        value(text)


def test_the_caret_points_at_the_division_that_fails():
    with pytest.raises(Error) as refusal:
        value("6 / x + 6 / y", x=1, y=0)
    assert str(refusal.value).splitlines()[1:] == ["    6 / x + 6 / y", "              ^"]


def test_a_long_formula_works():
    assert value(" + ".join(["x * 2"] * 700), x=0.1) == pytest.approx(140)
    ladder = "".join(f"if x == {n} then {n * n} else " for n in range(300)) + "0"
    assert len(ladder) > 5000
    assert value(ladder, x=299) == 299 * 299


NUMBERS = st.sampled_from(["0", "1", "2", "3", "7", "-1", "-4", "0.1", "0.2", "0.3", "0.5", "1.15", "-2.5"])


def formulas(depth):
    leaves = st.sampled_from(["x", "y"]) | NUMBERS
    if not depth:
        return leaves
    part = formulas(depth - 1)
    return st.one_of(
        st.tuples(st.sampled_from("+-*/%"), part, part),
        st.tuples(st.sampled_from(["<", "<=", ">", ">=", "==", "!=", "and", "or", "min", "max"]), part, part),
        st.tuples(st.sampled_from(["negate", "not", "floor", "ceil", "round", "abs"]), part),
        st.tuples(st.sampled_from(["if", "if", "clamp", "between"]), part, part, part),
        st.tuples(st.just("^"), leaves, st.sampled_from(["-1", "0", "2"])),
        leaves,
    )


def expected(formula, x, y):
    try:
        return pencil.value(formula, {"x": x, "y": y})
    except pencil.Undefined:
        return None


@settings(max_examples=300)
@given(formulas(3), st.booleans(), NUMBERS)
def test_columns_and_single_rows_agree_with_fractions(formula, symbols, y):
    text, xs = pencil.text(formula, symbols=symbols), ["0", "1", "-3", "0.1", "2.5"]
    column = evaluate(parse(text), Names({"x": np.array(xs, dtype=float), "y": np.float64(y)}))
    for x, found in zip(xs, np.broadcast_to(column, len(xs)), strict=True):
        right = expected(formula, x, y)
        if right is None:
            assert np.isnan(found)
            with pytest.raises(Error):
                value(text, x=x, y=y)
        else:
            assert found == pytest.approx(float(right), abs=1e-9)
            assert value(text, x=x, y=y) == found
            assert value(shown(parse(text).tree), x=x, y=y) == pytest.approx(found, abs=1e-9)


@settings(max_examples=200)
@given(formulas(3))
def test_formulas_of_rolls_agree_with_fractions(formula):
    text = f"let x = d{{0, 1, 2.5}} in let y = d{{-1, 0.1}} in {pencil.text(formula)}"
    cases = [expected(formula, x, y) for x in ("0", "1", "2.5") for y in ("-1", "0.1")]
    if None in cases:
        with pytest.raises(Error):
            roll(text)
    else:
        odds = roll(text)
        assert [odds.probability(case) for case in cases] == [F(cases.count(case), 6) for case in cases]
