"""The pool functions in the tree: their arguments, and which names they take for pools."""

from __future__ import annotations

from functools import lru_cache
from math import inf
from typing import NamedTuple

from rpglab.formula import tree
from rpglab.formula.functions import POOL_SIGNATURES, arranged
from rpglab.formula.tree import Name, Node, Number, Op

_OF_TWO_POOLS = ("pairs_won", "pairs_tied", "cancel")
GIVING_POOLS = ("cancel", "reroll_lowest")


class PoolCall(NamedTuple):
    """Which function a `tree.POOL` node calls. The node's arguments are its pools, and then its numbers."""

    function: str
    # Of `count`: a comparison or `between`, and whether the faces are first divided for their remainder.
    test: str = ""
    has_modulus: bool = False

    @property
    def pool_count(self) -> int:
        return 2 if self.function in _OF_TWO_POOLS else 1


def call_of(node: Op) -> PoolCall:
    assert isinstance(node.extra, PoolCall)
    return node.extra


def _read_count(test: Node) -> tuple[PoolCall, tuple[Node, ...]]:
    if not tree.is_condition(test):
        return PoolCall("count"), (test,)
    assert isinstance(test, Op)
    if test.name not in (*tree.COMPARISONS, "between"):
        raise ValueError(
            "`count` takes one test, as in `count(pool >= 8)` or `count(between(pool, 2, 4))`. "
            "For several, add their counts up."
        )
    subject, *numbers = test.args
    if isinstance(subject, Op) and subject.name == tree.PRODUCT and subject.words == ("%",):
        return PoolCall("count", test.name, has_modulus=True), (*subject.args, *numbers)
    return PoolCall("count", test.name), test.args


def read_pool_call(call: Op) -> tuple[PoolCall, tuple[Node, ...]]:
    """A call as typed, as the function and its arguments. Raises ValueError with the usage."""
    if call.name == "count":
        if call.words != ("",):
            raise ValueError("`count` takes one argument. Write it as `count(pool >= 8)`, or `count(pool)`.")
        return _read_count(call.args[0])
    args = arranged(call, POOL_SIGNATURES[call.name])
    # A bound that is left out is no number at all.
    return PoolCall(call.name), tuple(arg for arg in args if arg != Number(inf))


def pool_call_fault(call: Op) -> str | None:
    """What is wrong with a call's arguments, if anything."""
    try:
        read_pool_call(call)
    except ValueError as problem:
        return str(problem)
    return None


def as_typed(node: Op) -> Op:
    """A `tree.POOL` node as the call that it was read from."""
    function, test, has_modulus = call_of(node)
    args = node.args
    if has_modulus:
        args = (Op(tree.PRODUCT, args[:2], ("%",)), *args[2:])
    return Op(function, (Op(test, args),) if test else args)


@lru_cache(maxsize=20_000)
def names_of_pools(node: Node, is_pool: bool = False) -> frozenset[str]:
    """The free names in a node that must stand for dice, and not just for their total.

    `is_pool` says that the node itself is looked into.
    """
    if not isinstance(node, Op):
        return frozenset([node.id] if is_pool and isinstance(node, Name) else [])
    if not node.free:
        return frozenset()
    if node.name == tree.LET:
        value, body = node.args
        in_body = names_of_pools(body, is_pool)
        return names_of_pools(value, node.extra in in_body) | (in_body - {node.extra})
    if node.name == tree.POOL:
        pool_places = range(call_of(node).pool_count)
    elif is_pool and node.name == tree.SUM:
        pool_places = range(len(node.args))
    elif is_pool and node.name == tree.CHOOSE:
        pool_places = range(1, len(node.args))  # its branches, and not its test
    else:
        pool_places = range(0)
    found = (names_of_pools(arg, place in pool_places) for place, arg in enumerate(node.args))
    return frozenset[str]().union(*found)
