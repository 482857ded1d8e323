"""The exact odds of a roll: a tree with no names left but those of its own `let`s."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, trunc
from typing import Any, NamedTuple

from rpglab import dice
from rpglab.dice import Distribution, Outcome, limits
from rpglab.dice.cache import with_bounded_cache
from rpglab.dice.inside.pools import Pool
from rpglab.errors import DiceError
from rpglab.formula import tree
from rpglab.formula.functions import exact
from rpglab.formula.rolling.cases import NODE_STEPS, RollCase, as_odds, bounded
from rpglab.formula.rolling.chains import total_of, value_of_chain
from rpglab.formula.rolling.critical import critical_damage, double_dice
from rpglab.formula.rolling.dice_terms import (
    COMPARE,
    RollValue,
    as_whole,
    dice_arguments,
    die_of,
    member_count,
    modifiers_of,
    term_odds,
)
from rpglab.formula.symbols import of_constants, text_misused
from rpglab.formula.table import Lookup
from rpglab.formula.tree import Name, Node, Number, Op, Text
from rpglab.text import number_text

# Operators that Python itself works out exactly. The arithmetic ones take Distributions too.
_EXACT: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    tree.NEGATE: operator.neg,
    "*": operator.mul,
    **COMPARE,
}

_SHORT_DENOMINATOR = 1000
# Functions that are worked out exactly on numbers whose denominators are at most `_SHORT_DENOMINATOR`.
_RATIONAL: dict[str, Callable[..., Outcome]] = {
    tree.NOT: lambda x: int(not x),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "abs": abs,
    "floor": floor,
    "ceil": ceil,
}


class _KnownOdds(NamedTuple):
    odds: Distribution
    # Equal odds are equal whatever their cut-offs, and a cache of nodes must tell those apart.
    cut_off: Fraction


def known_roll(odds: Distribution) -> Op:
    """A node for odds that are worked out already, such as those of a term that only another tool can write."""
    return Op("(known)", (), _KnownOdds(odds, odds.cut_off))


def _rand(low: Outcome, high: Outcome) -> Distribution:
    first, last = ceil(low), floor(high)
    if first > last:
        raise DiceError(f"`rand` has no whole number from {number_text(low)} to {number_text(high)}.")
    return dice.uniform(first, last)


def _chance(percent: Outcome) -> RollValue:
    if percent <= 0 or percent >= 100:
        return int(percent > 0)
    return dice.from_weights({1: percent, 0: 100 - percent})


def _apply_function(name: str, values: Sequence[Any]) -> Outcome:
    """A function or operator applied to numbers: exactly where it can be, and in floats where not."""
    # A long fraction may stand for a root, and so needs the tolerance of the floats below.
    if name in _RATIONAL and max([value.denominator for value in values]) <= _SHORT_DENOMINATOR:
        return _RATIONAL[name](*values)
    if name[0] == "%" and values[1]:
        rest: Outcome = values[0] - values[1] * trunc(Fraction(values[0], values[1]))
        return rest
    if name[0] == "/" and values[1]:
        ratio = Fraction(values[0]) / values[1]
        return int(ratio) if ratio.denominator == 1 else ratio
    if name == "^" and values[1] == int(values[1]) and 0 <= values[1] <= 64 and -(2**53) < values[0] < 2**53:
        power: Outcome = values[0] ** int(values[1])
        return power
    return exact(of_constants(name, tuple(Number(float(value)) for value in values)).value)


class _Rolling(RollCase):
    """Works a roll out, given what its enclosing `let`s came up as."""

    def of(self, node: Node) -> RollValue:
        """A node's value. One that reads no enclosing `let` is the same in every case, so it is cached."""
        if isinstance(node, Name):
            named = self.lets[node.id]
            return total_of(self, named) if isinstance(named, Pool) else named
        if isinstance(node, Number):
            return exact(node.value)
        if isinstance(node, Text):
            raise text_misused(node)
        limits.spend(NODE_STEPS * len(node.args))
        return bounded(self.work(node)) if node.free else _closed_value(node)

    def work(self, node: Op) -> RollValue:
        """An operator's value, worked out afresh."""
        name, args = node.name, node.args
        if isinstance(node.extra, _KnownOdds):
            return node.extra.odds
        if name in (tree.LET, tree.POOL):
            return value_of_chain(self, node)
        if name == tree.CHOOSE:
            test = self.of(args[0])
            if not isinstance(test, Distribution):
                return self.of(args[1] if test else args[2])
            test = self._operate("!=", [test, 0])
            return self.for_each_case([test], lambda case, holds: case.of(args[1] if holds[0] else args[2]))
        if name == tree.DICE:
            numbers = [self.of(arg) for arg in dice_arguments(node)]
            return self.for_each_case(numbers, lambda _, rolled: term_odds(node, rolled))
        if name in ("turn_damage", "save_damage", "attack"):
            return self._combat(node)
        values = [self.of(arg) for arg in args]
        if name == tree.GROUP:
            members = [as_odds(value) for value in values[: member_count(node)]]
            return self.for_each_case(
                values[len(members) :], lambda _, rolled: dice.group(members, modifiers_of(node, rolled))
            )
        if name == tree.SUM and Distribution in map(type, values):
            signed = zip(("+", *node.words), values, strict=True)
            return dice.sum_rolls([as_odds(value if sign == "+" else -value) for sign, value in signed])
        if name in (tree.SUM, tree.PRODUCT):
            total = values[0]
            for sign, value in zip(node.words, values[1:], strict=True):
                total = self._operate(sign, [total, value])
            return total
        lookup = node.extra
        if isinstance(lookup, Lookup):
            return self.for_each_case(values, lambda case, key: case.of(lookup.of(Number(float(key[0])))))
        if name == "mean":
            return as_odds(values[0]).mean()
        if name == "rand":
            return self.for_each_case(values, lambda _, rolled: _rand(*rolled))
        if name == "chance":
            return self.for_each_case(values, lambda _, rolled: _chance(*rolled))
        return self._operate(name, values)

    def _operate(self, name: str, values: list[RollValue]) -> RollValue:
        rolled = Distribution in map(type, values)
        if name in tree.COMPARISONS and rolled:
            return dice.compare(name, *map(as_odds, values))
        if name in _EXACT:
            result: RollValue = _EXACT[name](*values)
            return int(result) if isinstance(result, bool) else result
        if name in ("min", "max") and rolled:
            pick = dice.highest if name == "max" else dice.lowest
            return pick(*map(as_odds, values))
        return self.for_each_case(values, lambda _, outcomes: _apply_function(name, outcomes))

    def _strikes(self, attacks: Sequence[Node]) -> Iterator[dice.Strike]:
        for attack in attacks:
            if attack == tree.ZERO:
                continue
            if not (isinstance(attack, Op) and attack.name == "attack"):
                raise DiceError("`turn_damage` takes attacks, as in `turn_damage(15, attack(7, 2d6 + 4))`.")
            bonus, damage, count, crit_range, crit_bonus = attack.args
            yield dice.Strike(
                as_odds(self.of(bonus)),
                as_odds(self.of(damage)),
                as_odds(self.of(critical_damage(damage, crit_bonus))),
                as_whole(self.of(count), "The number of attacks", least=0),
                as_whole(self.of(crit_range), "The critical range"),
            )

    def turn(self, node: Op) -> tuple[list[dice.Strike], dict[str, Any]]:
        """The strikes and the keywords for `dice.turn`, from a call of `turn_damage`."""
        defence, *attacks, once, advantage = node.args
        return list(self._strikes(attacks)), {
            "defence": self._number(defence, "The defence"),
            "advantage": as_whole(self.of(advantage), "`advantage`"),
            "once": None
            if once == tree.ZERO
            else (as_odds(self.of(once)), as_odds(self.of(double_dice(once)))),
        }

    def _number(self, node: Node, what: str) -> Outcome:
        """A number that need not be whole, but cannot be a roll."""
        value = self.of(node)
        return as_whole(value, what) if isinstance(value, Distribution) else value

    def _combat(self, node: Op) -> Distribution:
        if node.name == "attack":
            raise DiceError("An attack needs a target. Write `turn_damage(defence, attack(...))`.")
        if node.name == "turn_damage":
            strikes, options = self.turn(node)
            return dice.turn(strikes, **options)
        damage, dc, save, on_save, advantage = node.args
        return dice.save_for(
            as_odds(self.of(damage)),
            dc=self._number(dc, "`dc`"),
            save=as_odds(self.of(save)),
            on_save=Fraction(self._number(on_save, "`on_save`")),
            advantage=as_whole(self.of(advantage), "`advantage`"),
        )


@with_bounded_cache
def _closed_value(node: Op) -> RollValue:
    return bounded(_Rolling().work(node))


def distribution_of(node: Node) -> Distribution:
    """The exact odds of a roll, with all its parts held to one limit on work."""
    with limits.count_steps():
        return as_odds(_Rolling().of(node))


def attacks_in(turn: Op) -> list[dice.Blow]:
    """The attacks of a call of `turn_damage`, one by one."""
    with limits.count_steps():
        strikes, options = _Rolling().turn(turn)
        return dice.separate_attacks(strikes, **options)


@lru_cache(maxsize=16384)
def mean_of(node: Node) -> Fraction:
    """The mean, without the whole distribution where there is a shorter way."""
    if isinstance(node, Op) and node.name == tree.SUM:
        total = Fraction()
        for sign, arg in zip(("+", *node.words), node.args, strict=True):
            total += mean_of(arg) if sign == "+" else -mean_of(arg)
        return total
    if isinstance(node, Op) and node.name == "turn_damage":
        with limits.count_steps():
            strikes, options = _Rolling().turn(node)
            return dice.turn_mean(strikes, **options)
    if isinstance(node, Op) and node.name == tree.DICE and not (node.shape.modifiers or node.shape.half_step):
        count, sides = node.args
        if isinstance(count, Number) and isinstance(sides, Number):
            dice_count, die, _ = die_of(node, [exact(count.value), exact(sides.value)])
            return dice_count * die.mean()
    return distribution_of(node).mean()
