"""Rewrites a pack's formulas wherever the engine would work them out in another way than we do.

A formula is changed only where it has to be, so that most stay as their author typed them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from rpglab.formula import tree
from rpglab.formula.parse import Formula, parse_or_none
from rpglab.formula.tree import Node, Number, Op, Span
from rpglab.schema.readers.packs.entries import Pack

# The engine's own versions of functions. A pack's ruleset gets those that it calls.
_FUNCTIONS: dict[str, dict[str, Any]] = {
    "sqrt_or_zero": {"of": ["x"], "formula": "sqrt(max(0, x))"},
    "clamp_either_way": {"of": ["x", "low", "high"], "formula": "clamp(x, min(low, high), max(low, high))"},
    # With no whole number between its bounds, it gives the next one above them.
    "rand_either_way": {
        "of": ["low", "high"],
        "formula": "rand(min(low, high), max(low, high, ceil(min(low, high))))",
    },
    "round_to_even": {"of": ["x"], "formula": "if abs(x % 1) == 0.5 then 2 * round(x / 2) else round(x)"},
}
_STAND_INS = {"sqrt": "sqrt_or_zero", "clamp": "clamp_either_way", "rand": "rand_either_way"}


def names_read(texts: Iterable[object]) -> set[str]:
    formulas = filter(None, map(parse_or_none, texts))
    return {name.id for formula in formulas for name in formula.names}


def with_parts_replaced(text: str, parts: Mapping[Span, str]) -> str:
    for (start, end), new in sorted(parts.items(), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def with_rand(value: Any) -> Any:
    """Packs also write `rand` as `rnd`."""
    if isinstance(value, dict):
        return {key: with_rand(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [with_rand(inner) for inner in value]
    return re.sub(r"\brnd(?=\s*\()", "rand", value) if isinstance(value, str) else value


def engine_function(pack: Pack, name: str) -> str:
    """Gives the ruleset one of the engine's functions, and returns its name."""
    pack.data["functions"].setdefault(name, dict(_FUNCTIONS[name]))
    return name


def _is_whole(node: Node) -> bool:
    return isinstance(node, Number) and node.value.is_integer()


def _cannot_fail(call: Op) -> bool:
    """Whether the bounds of a call are plain numbers which our own function takes."""
    if call.name == "sqrt":
        return isinstance(call.args[0], Number)
    low, high = call.args[-2:]
    is_in_order = isinstance(low, Number) and isinstance(high, Number) and low.value <= high.value
    return is_in_order and (call.name == "clamp" or _is_whole(low) or _is_whole(high))


def with_engine_functions(pack: Pack, text: Any) -> Any:
    """The formula, with the engine's `sqrt`, `clamp` and `rand` wherever ours could refuse the arguments."""
    formula = parse_or_none(text)
    if formula is None:
        return text
    calls = [node for node in tree.walk(formula.tree) if isinstance(node, Op) and node.name in _STAND_INS]
    changes = {
        call.span: engine_function(pack, _STAND_INS[call.name]) for call in calls if not _cannot_fail(call)
    }
    return with_parts_replaced(text, changes)


def _may_be_fractional(formula: Formula) -> bool:
    """A formula of nothing but `level` and whole numbers, with no division, always comes to a whole number."""
    for node in tree.walk(formula.tree):
        if isinstance(node, Op):
            is_sum_or_product = node.name in (tree.SUM, tree.PRODUCT) and "/" not in node.words
            is_whole = is_sum_or_product or (node.name == "^" and _is_whole(node.args[1]))
        else:
            is_whole = _is_whole(node) or node == tree.Name("level")
        if not is_whole:
            return True
    return False


def as_thresholds(pack: Pack, curve: Any) -> Any:
    """An experience curve whose totals are whole, as the engine makes them: a half goes to the even number."""
    formula = parse_or_none(str(curve) if isinstance(curve, float) else curve)
    if formula is None or not _may_be_fractional(formula):
        return curve
    return f"{engine_function(pack, 'round_to_even')}({with_engine_functions(pack, formula.text)})"
