"""Builds the tree of a roll from parts whose names are already numbers, keeping it as short as it can be."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from rpglab.errors import FormulaError, LimitError
from rpglab.formula import tree
from rpglab.formula.functions import ARITHMETIC, why_it_fails
from rpglab.formula.table import Lookup
from rpglab.formula.tree import FAILED, ONE, ZERO, Node, Number, Op, Text
from rpglab.text import fold

MAX_ROLL_DEPTH = 70
MAX_ROLL_TERMS = 10_000


def failed(node: Node) -> bool:
    """Whether the node is NaN, which stands for a failure until it reaches a result."""
    return isinstance(node, Number) and node.value != node.value


def text_misused(text: Text) -> FormulaError:
    """The error for text where a number belongs."""
    return FormulaError(f"'{text.value}' is text. It can only be compared with other text, by `==` or `!=`.")


def of_constants(name: str, args: tuple[Node, ...]) -> Number:
    """An operator's result for numbers or text."""
    texts = [arg for arg in args if isinstance(arg, Text)]
    if len(texts) == 2 and name in ("==", "!="):
        return Number(float((fold(texts[0].value) == fold(texts[1].value)) == (name == "==")))
    if texts:
        raise text_misused(texts[0])
    values = [arg.value for arg in args if isinstance(arg, Number)]
    with np.errstate(all="ignore"):
        result = Number(float(ARITHMETIC[name](*map(np.float64, values))))
    if failed(result):
        raise FormulaError(why_it_fails(name, values))
    return result


def _terms(sign: str, node: Node) -> list[tuple[str, Node]]:
    """A node's terms with their signs, when it is added or subtracted as `sign` says."""
    if not (isinstance(node, Op) and node.name == tree.SUM):
        return [(sign, node)]
    signs = ("+", *node.words)
    return [("+" if inner == sign else "-", arg) for inner, arg in zip(signs, node.args, strict=True)]


def _sum(left: Node, sign: str, right: Node) -> Node:
    """Dice first, and one number at the end."""
    terms = _terms("+", left) + _terms(sign, right)
    total = sum(
        arg.value if term_sign == "+" else -arg.value for term_sign, arg in terms if isinstance(arg, Number)
    )
    terms = [(term_sign, arg) for term_sign, arg in terms if not isinstance(arg, Number)]
    if terms[0][0] == "-":
        terms.insert(0, ("+", Number(float(total))))
    elif total:
        terms.append(("+" if total > 0 else "-", Number(abs(total))))
    if len(terms) > MAX_ROLL_TERMS:
        raise LimitError(f"This roll has more terms than the limit of {MAX_ROLL_TERMS:,}.")
    if len(terms) == 1:
        return terms[0][1]
    return Op(tree.SUM, tuple(arg for _, arg in terms), tuple(term_sign for term_sign, _ in terms[1:]))


def _product(left: Node, sign: str, right: Node) -> Node:
    if right == ONE and sign[0] != "%":
        return left
    if sign == "*" and ZERO in (left, right):
        return ZERO
    if sign == "*" and left == ONE:
        return right
    return Op(tree.PRODUCT, (left, right), (sign,))


@lru_cache(maxsize=20_000)
def applied(name: str, args: tuple[Node, ...], extra: object = None) -> Node:
    """The node for an operator applied to numbers, text or rolls."""
    # These may never reach their later arguments, so a failure there waits until it is rolled.
    if any(map(failed, args[:1] if name in (tree.CHOOSE, tree.LET) else args)):
        return FAILED
    constant = all(isinstance(arg, Number | Text) for arg in args)
    if constant and name in ARITHMETIC:
        return of_constants(name, args)
    if isinstance(extra, Lookup) and isinstance(args[0], Number | Text):
        return extra.of(args[0])
    if name not in ("==", "!=", tree.CHOOSE, tree.LET):
        for arg in args:
            if isinstance(arg, Text):
                raise text_misused(arg)
    if name in ("+", "-"):
        node = _sum(args[0], name, args[1])
    elif name[0] in "*/%":  # Also `/0` and `%0`, which give 0 for a division by zero.
        node = _product(args[0], name, args[1])
    elif name == tree.CHOOSE and isinstance(args[0], Number | Text):
        node = args[2] if of_constants(tree.NOT, args[:1]).value else args[1]
    else:
        node = Op(name, args, extra)
        if name == tree.DICE and args[0] == ZERO and not node.shape.half_step:
            return ZERO
    if isinstance(node, Op) and node.depth > MAX_ROLL_DEPTH:
        raise LimitError(
            f"This roll nests deeper than the limit of {MAX_ROLL_DEPTH}. Use `mean(...)` on a part."
        )
    return node


def repeated(args: tuple[Node, ...]) -> Node:
    """A value added up a number of times. Each time, its dice are rolled again."""
    value, times = args
    if not isinstance(value, Op) or not isinstance(times, Number) or not times.value >= 2:
        return applied("*", args)
    half = repeated((value, Number(times.value // 2)))
    twice = applied("+", (half, half))
    return applied("+", (twice, value)) if times.value % 2 else twice
