"""A roll of damage as the separate blows that it is made of, so that each can miss, take a target or be resisted."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache, reduce
from math import floor, prod
from operator import add

from rpglab import dice
from rpglab.dice import Blow, Distribution, Outcome
from rpglab.formula import tree
from rpglab.formula.functions import Numbers, exact
from rpglab.formula.rolling.spreads import mean_of_spreads, spreads_of
from rpglab.formula.rolls import attacks_in, distribution_of, mean_of
from rpglab.formula.tree import Node, Number, Op
from rpglab.formula.values import Column, by_item


def _turns_in(node: Node) -> tuple[Op, ...]:
    """The calls of `turn_damage` that a roll adds up, if it is nothing else."""
    is_sum = isinstance(node, Op) and node.name == tree.SUM and "-" not in node.words
    terms = node.args if isinstance(node, Op) and is_sum else (node,)
    turns = tuple(term for term in terms if isinstance(term, Op) and term.name == "turn_damage")
    return turns if len(turns) == len(terms) else ()


def is_never_negative(node: Node) -> bool:
    if _turns_in(node) or spreads_of(node) or (isinstance(node, Op) and node.name == "save_damage"):
        return True
    return distribution_of(node).min() >= 0


def getting_through(amount: Outcome, share: Outcome) -> Outcome:
    """The share of an amount that is not resisted. A whole amount stays whole, and is rounded down."""
    return floor(amount * share) if amount == int(amount) else amount * share


def _reduced(damage: Distribution, share: Outcome) -> Distribution:
    return damage if share == 1 else damage.map(lambda amount: getting_through(amount, share))


@lru_cache(maxsize=4096)
def blows_of(node: Node, share: float = 1) -> tuple[Blow, ...]:
    """A blow for each attack of a `turn_damage`. Any other roll is one blow, which lands if any gets through."""
    turns = _turns_in(node)
    if not turns:
        return (dice.plain_blow(_reduced(distribution_of(node), exact(share))),)
    blows = (blow for turn in turns for blow in attacks_in(turn))
    return tuple(blow.with_damage(lambda damage: _reduced(damage, exact(share))) for blow in blows)


def total_damage(node: Node, share: float = 1) -> Distribution:
    """What all the blows of a roll deal to one target."""
    if share == 1 and is_never_negative(node):
        return distribution_of(node)
    turns = _turns_in(node) or (node,)
    return reduce(add, (dice.damage_of_blows(blows_of(turn, share)) for turn in turns))


@lru_cache(maxsize=16384)
def mean_damage(node: Node, share: float = 1) -> Fraction | float:
    """The mean of `total_damage`."""
    if share == 1 and spreads_of(node):
        return mean_of_spreads(spreads_of(node))
    return mean_of(node) if share == 1 and is_never_negative(node) else total_damage(node, share).mean()


def hit_figure(rolls: Column, figure: str, share: Numbers) -> Numbers:
    """Of each row's roll of damage: its mean `hits`, its mean `crits`, or its chance of `any` hit.

    `share` is how much of the damage gets through. A plain roll of which nothing does is a miss.
    """

    def of_roll(nodes: tuple[Node, ...]) -> Node:
        assert isinstance(nodes[1], Number)
        blows = blows_of(nodes[0], nodes[1].value)
        if figure == "any":
            return Number(1 - prod(1 - blow.chance for blow in blows))
        return Number(float(sum(blow.chance if figure == "hits" else blow.critical_chance for blow in blows)))

    return by_item(of_roll, [rolls, share])
