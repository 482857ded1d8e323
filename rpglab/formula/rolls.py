"""The exact odds of a roll: a tree with no names left but those of its own `let`s."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product
from math import ceil, floor, prod, trunc
from typing import Any, TypeAlias

from rpglab import dice
from rpglab.dice import Distribution, Outcome, limits
from rpglab.dice.cache import with_bounded_cache
from rpglab.dice.cost import megabytes, steps_to_read
from rpglab.errors import DiceError, LimitError
from rpglab.formula import tree
from rpglab.formula.critical import critical_damage, doubled
from rpglab.formula.functions import exact
from rpglab.formula.symbols import of_constants, text_misused
from rpglab.formula.table import Lookup
from rpglab.formula.tree import Name, Node, Number, Op, Text
from rpglab.text import number_text

MAX_CASES = 100_000
_LARGEST, _FINEST = limits.MAX_MAGNITUDE, 10**1000
# The cost of working out one operand or one case, in the steps that rpglab.dice.limits counts.
_NODE_STEPS = 4_000

RollValue: TypeAlias = Outcome | Distribution

_EXACT: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    tree.NEGATE: operator.neg,
    "*": operator.mul,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


_SHORT = 1000
_RATIONAL: dict[str, Callable[..., Outcome]] = {
    tree.NOT: lambda x: int(not x),
    "min": lambda *xs: min(xs),
    "max": lambda *xs: max(xs),
    "abs": abs,
    "floor": floor,
    "ceil": ceil,
}


def _spread(value: RollValue) -> Distribution:
    return value if isinstance(value, Distribution) else dice.constant(value)


def _bounded(value: RollValue) -> RollValue:
    """A number that is fed back into itself, as in `let x = x * x`, doubles in length each time."""
    if isinstance(value, Distribution):
        limits.spend(steps_to_read(value))
    elif not -_LARGEST <= value <= _LARGEST or value.denominator > _FINEST:
        raise LimitError(
            "A number in this roll is beyond the limit of 100 digits, or of 1,000 in a denominator. "
            "Use smaller numbers, or round them."
        )
    return value


def whole(value: RollValue, what: str, *, least: int | None = None) -> int:
    if isinstance(value, Distribution):
        raise DiceError(f"{what} cannot be a roll here. Roll it first, as in `let n = 1d4 in ...`.")
    if value != int(value):
        raise DiceError(
            f"{what} is {number_text(value)}, and must be whole. Use `floor(...)` or `round(...)`."
        )
    if least is not None and value < least:
        raise DiceError(f"{what} is {number_text(value)}, and must be at least {least}.")
    return int(value)


def die_of(node: Op, values: Sequence[Outcome]) -> tuple[int, Distribution, Sequence[Outcome]]:
    """A dice term's count, its die and its modifiers' values, from its flattened arguments."""
    count = whole(values[0], "The number of dice", least=0)
    faces = node.args[1]
    if isinstance(faces, Op) and faces.name == tree.FACES:
        end = 1 + len(faces.args)
        return count, dice.from_weights(Counter(values[1:end])), values[end:]
    return count, dice.uniform(1, whole(values[1], "A die's number of sides", least=1)), values[2:]


def dice_arguments(node: Op) -> list[Node]:
    parts = [arg.args if isinstance(arg, Op) and arg.name == tree.FACES else (arg,) for arg in node.args]
    return [part for group in parts for part in group]


def modifiers_of(node: Op, values: Sequence[Outcome]) -> tuple[dice.PoolModifier, ...]:
    given = iter(values)
    return tuple(
        dice.PoolModifier(m.name, m.compare, next(given) if m.has_value else None)
        for m in node.shape.modifiers
    )


def explode_depth(node: Op) -> int:
    return dice.DEFAULT_DEPTH if node.shape.explode_depth is None else node.shape.explode_depth


def member_count(group: Op) -> int:
    return len(group.args) - sum(modifier.has_value for modifier in group.shape.modifiers)


# Equal dice share an entry, which is safe because a plain die has no cut-off.
_pool = with_bounded_cache(dice.pool)


def _dice_term(node: Op, values: Sequence[Outcome]) -> Distribution:
    count, die, rest = die_of(node, values)
    if node.shape.half_step:
        return dice.half_step(count, die, node.shape.half_step)
    return _pool(count, die, modifiers_of(node, rest), depth=explode_depth(node))


def _rand(low: Outcome, high: Outcome) -> Distribution:
    first, last = ceil(low), floor(high)
    if first > last:
        raise DiceError(f"`rand` has no whole number from {number_text(low)} to {number_text(high)}.")
    return dice.uniform(first, last)


def _chance(percent: Outcome) -> RollValue:
    if percent <= 0 or percent >= 100:
        return int(percent > 0)
    return dice.from_weights({1: percent, 0: 100 - percent})


def _function(name: str, values: Sequence[Any]) -> Outcome:
    # A long fraction may stand for a root, and so needs the tolerance of the floats below.
    if name in _RATIONAL and max([value.denominator for value in values]) <= _SHORT:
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


@dataclass(frozen=True)
class _Rolling:
    """Works a roll out, given what its enclosing `let`s came up as."""

    lets: Mapping[str, Outcome] = field(default_factory=dict)
    # How many cases the enclosing rolls have been split into.
    cases: int = 1

    def of(self, node: Node) -> RollValue:
        if isinstance(node, Name):
            return self.lets[node.id]
        if isinstance(node, Number):
            return exact(node.value)
        if isinstance(node, Text):
            raise text_misused(node)
        limits.spend(_NODE_STEPS * len(node.args))
        return _bounded(self.work(node)) if node.free else _closed_value(node)

    def work(self, node: Op) -> RollValue:
        name, args = node.name, node.args
        if name == tree.LET:
            return self._each(
                [self.of(args[0])],
                lambda at, rolled: _Rolling({**at.lets, str(node.extra): rolled[0]}, at.cases).of(args[1]),
            )
        if name == tree.CHOOSE:
            if not isinstance(test := self.of(args[0]), Distribution):
                return self.of(args[1] if test else args[2])
            test = self._operate("!=", [test, 0])
            return self._each([test], lambda at, holds: at.of(args[1] if holds[0] else args[2]))
        if name == tree.DICE:
            return self._each([self.of(a) for a in dice_arguments(node)], lambda _, v: _dice_term(node, v))
        if name in ("turn_damage", "save_damage", "attack"):
            return self._combat(node)
        values = [self.of(arg) for arg in args]
        if name == tree.GROUP:
            members = [_spread(value) for value in values[: member_count(node)]]
            return self._each(values[len(members) :], lambda _, v: dice.group(members, modifiers_of(node, v)))
        if name == tree.SUM and Distribution in map(type, values):
            signed = zip(("+", *node.words), values, strict=True)
            return dice.sum_rolls([_spread(value if sign == "+" else -value) for sign, value in signed])
        if name in (tree.SUM, tree.PRODUCT):
            steps = zip(node.words, values[1:], strict=True)
            return reduce(lambda total, step: self._operate(step[0], [total, step[1]]), steps, values[0])
        if isinstance(lookup := node.extra, Lookup):
            return self._each(values, lambda at, key: at.of(lookup.of(Number(float(key[0])))))
        if name == "mean":
            return _spread(values[0]).mean()
        if name in ("rand", "chance"):
            return self._each(values, lambda _, v: _rand(*v) if name == "rand" else _chance(*v))
        return self._operate(name, values)

    def _operate(self, name: str, values: list[RollValue]) -> RollValue:
        rolled = Distribution in map(type, values)
        if name in tree.COMPARISONS and rolled:
            return dice.compare(name, *map(_spread, values))
        if name in _EXACT:
            result: RollValue = _EXACT[name](*values)
            return int(result) if isinstance(result, bool) else result
        if name in ("min", "max") and rolled:
            return (dice.highest if name == "max" else dice.lowest)(*map(_spread, values))
        return self._each(values, lambda _, outcomes: _function(name, outcomes))

    def _each(
        self, values: Sequence[RollValue], work: Callable[[_Rolling, Sequence[Outcome]], RollValue]
    ) -> RollValue:
        """The mixture of `work` over every way that the values can come up."""
        fixed = [value for value in values if not isinstance(value, Distribution)]
        if len(fixed) == len(values):
            return work(self, fixed)
        ways = [dice.weights(_spread(value)) for value in values]
        inner = _Rolling(self.lets, self.cases * prod(map(len, ways)))
        if inner.cases > MAX_CASES:
            raise LimitError(
                f"This roll splits into {inner.cases:,} cases, and the limit is {MAX_CASES:,}. "
                "Use smaller dice, or fewer `let`s and functions of rolls."
            )
        # Rolls with equal odds are equal, so their cut-offs must be told apart here.
        weight_of: Counter[tuple[RollValue, Outcome]] = Counter()
        # The largest case is the likeliest to be past a limit, so it comes first.
        held = 0.0
        for case in product(*map(reversed, ways)):
            limits.spend(4 * _NODE_STEPS)
            result = _bounded(work(inner, [outcome for outcome, _ in case]))
            cut_off: Outcome = 0
            if isinstance(result, Distribution) and (result, cut_off := result.cut_off) not in weight_of:
                limits.check(held := held + megabytes(result), limits.MAX_MEGABYTES, "or more megabytes")
            weight_of[result, cut_off] += prod(weight for _, weight in case)
        parts = [(weight, _spread(result)) for (result, _), weight in weight_of.items()]
        choosers = [value * 0 for value in values if isinstance(value, Distribution) and value.cut_off]
        return dice.mixture(parts, after=dice.sum_rolls(choosers) if choosers else None)

    def _strikes(self, attacks: Sequence[Node]) -> Iterator[dice.Strike]:
        for attack in attacks:
            if attack == tree.ZERO:
                continue
            if not (isinstance(attack, Op) and attack.name == "attack"):
                raise DiceError("`turn_damage` takes attacks, as in `turn_damage(15, attack(7, 2d6 + 4))`.")
            bonus, damage, count, crit_range, crit_bonus = attack.args
            yield dice.Strike(
                _spread(self.of(bonus)),
                _spread(self.of(damage)),
                _spread(self.of(critical_damage(damage, crit_bonus))),
                whole(self.of(count), "The number of attacks", least=0),
                whole(self.of(crit_range), "The critical range"),
            )

    def turn(self, node: Op) -> tuple[list[dice.Strike], dict[str, Any]]:
        defence, *attacks, once, advantage = node.args
        return list(self._strikes(attacks)), {
            "defence": self._number(defence, "The defence"),
            "advantage": whole(self.of(advantage), "`advantage`"),
            "once": None if once == tree.ZERO else (_spread(self.of(once)), _spread(self.of(doubled(once)))),
        }

    def _number(self, node: Node, what: str) -> Outcome:
        value = self.of(node)
        return whole(value, what) if isinstance(value, Distribution) else value

    def _combat(self, node: Op) -> Distribution:
        if node.name == "attack":
            raise DiceError("An attack needs a target. Write `turn_damage(defence, attack(...))`.")
        if node.name == "turn_damage":
            strikes, options = self.turn(node)
            return dice.turn(strikes, **options)
        damage, dc, save, on_save, advantage = node.args
        return dice.save_for(
            _spread(self.of(damage)),
            dc=self._number(dc, "`dc`"),
            save=_spread(self.of(save)),
            on_save=Fraction(self._number(on_save, "`on_save`")),
            advantage=whole(self.of(advantage), "`advantage`"),
        )


@with_bounded_cache
def _closed_value(node: Op) -> RollValue:
    return _bounded(_Rolling().work(node))


def distribution_of(node: Node) -> Distribution:
    with limits.count_steps():
        return _spread(_Rolling().of(node))


@lru_cache(maxsize=16384)
def mean_of(node: Node) -> Fraction:
    """The mean, without the whole distribution where there is a shorter way."""
    if isinstance(node, Op) and node.name == tree.SUM:
        signs = ("+", *node.words)
        return sum(
            (mean_of(a) if s == "+" else -mean_of(a) for s, a in zip(signs, node.args, strict=True)),
            Fraction(),
        )
    if isinstance(node, Op) and node.name == "turn_damage":
        with limits.count_steps():
            strikes, options = _Rolling().turn(node)
            return dice.turn_mean(strikes, **options)
    if isinstance(node, Op) and node.name == tree.DICE and not (node.shape.modifiers or node.shape.half_step):
        count, sides = node.args
        if isinstance(count, Number) and isinstance(sides, Number):
            count_of, die, _ = die_of(node, [exact(count.value), exact(sides.value)])
            return count_of * die.mean()
    return distribution_of(node).mean()
