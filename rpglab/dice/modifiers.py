"""What may follow a die, as in `4d6ro1kh3`, and in which order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rpglab.dice import limits
from rpglab.dice.distribution import Distribution
from rpglab.dice.numbers import COMPARISONS, Outcome, as_count, exact
from rpglab.errors import DiceError, suggest
from rpglab.text import number_text

KEEPS = ("kh", "kl", "dh", "dl")
REROLLS = ("ro", "rr")
EXPLOSIONS = ("!", "!!")
CLAMPS = ("min", "max")
COUNTS = ("cs", "cf", "cd")
NAMES = KEEPS + REROLLS + EXPLOSIONS + CLAMPS + COUNTS
_EXAMPLES = {"ro": "ro1", "rr": "rr1", "min": "min2", "max": "max5", "cs": "cs>=5", "cf": "cf1", "cd": "cd10"}


class PoolModifier(NamedTuple):
    """One modifier as typed: `cs>=8` is `PoolModifier("cs", ">=", 8)`."""

    name: str
    compare: str | None = None
    value: Outcome | None = None

    def __str__(self) -> str:
        return f"{self.name}{self.compare or ''}{'' if self.value is None else number_text(self.value)}"


class CheckedModifier(NamedTuple):
    """A modifier that has been checked, with its defaults filled in."""

    name: str
    compare: str
    value: Outcome

    def matches(self, face: Outcome) -> bool:
        return COMPARISONS[self.compare](face, self.value)

    def clamp(self, face: Outcome) -> Outcome:
        return max(face, self.value) if self.name == "min" else min(face, self.value)


class ModifierStages(NamedTuple):
    """Modifiers in three stages: change each die, keep some of them, and score those that are kept."""

    changes: tuple[CheckedModifier, ...]
    keeps: tuple[CheckedModifier, ...]
    scoring: tuple[CheckedModifier, ...]

    def window(self, count: int) -> tuple[int, int]:
        """The slice that is kept, of `count` dice in rising order."""
        low, high = 0, count
        for step in self.keeps:
            number = min(int(step.value), high - low)
            if step.name == "kh":
                low = high - number
            elif step.name == "kl":
                high = low + number
            elif step.name == "dh":
                high -= number
            else:
                low += number
        return low, high

    def score(self, face: Outcome) -> Outcome:
        """What one kept die adds to the result."""
        counted: dict[str, int] = {}
        for step in self.scoring:
            if step.name in CLAMPS:
                face = step.clamp(face)
            else:
                counted[step.name] = int(step.matches(face))
        if not counted:
            return face
        if "cs" not in counted:
            return counted["cf"]
        return counted["cs"] * (1 + counted.get("cd", 0)) - counted.get("cf", 0)


def check_pool(count: int, depth: int) -> tuple[int, int]:
    """The number of dice and the explosion depth, as whole numbers within their limits."""
    count = as_count(count, "The number of dice")
    depth = as_count(depth, "The explosion depth")
    limits.check(count, limits.MAX_DICE, "dice")
    limits.check(depth, limits.MAX_DEPTH, "explosions of one die")
    return count, depth


def sort_into_stages(modifiers: Sequence[PoolModifier], die: Distribution | None) -> ModifierStages:
    """Check the modifiers of a pool of `die`, or those of a group where it is None."""
    steps = [_check_modifier(modifier, die) for modifier in modifiers]
    _check_repeats(modifiers)
    _check_order(modifiers)
    # `min` and `max` never swap two dice, so after a keep they can wait until all the keeping is done.
    split = next((at for at, step in enumerate(steps) if step.name in KEEPS + COUNTS), len(steps))
    return ModifierStages(
        tuple(steps[:split]),
        tuple([step for step in steps[split:] if step.name in KEEPS]),
        tuple([step for step in steps[split:] if step.name not in KEEPS]),
    )


def _check_modifier(modifier: PoolModifier, die: Distribution | None) -> CheckedModifier:
    name, compare, value = modifier
    if name not in NAMES:
        raise DiceError(f"`{name}` is not a dice modifier.{suggest(name, NAMES)}")
    if compare is not None and compare not in COMPARISONS:
        raise DiceError(f"`{compare}` is not a comparison.{suggest(compare, COMPARISONS)}")
    if compare is not None and name in KEEPS + CLAMPS:
        raise DiceError(f"`{name}` takes a plain number, with no `{compare}`, as in `{name}2`.")
    if name in KEEPS:
        return CheckedModifier(
            name, "=", as_count(1 if value is None else value, f"The number after `{name}`")
        )
    if value is None and compare is None and name in EXPLOSIONS and die is not None:
        value = die.max()
    if die is None and name in REROLLS + EXPLOSIONS:
        raise DiceError(
            f"A group cannot take `{modifier}`. Put it on the dice inside, as in `{{d8!, d6ro1}}kh1`."
        )
    if value is None:
        raise DiceError(f"`{modifier}` needs a number, as in `{_EXAMPLES.get(name, name + '>=5')}`.")
    step = CheckedModifier(name, compare or "=", exact(value))
    if die is not None and name in ("rr", *EXPLOSIONS):
        _check_it_ends(modifier, step, die)
    return step


def _check_it_ends(modifier: PoolModifier, step: CheckedModifier, die: Distribution) -> None:
    if not (step.matches(die.min()) and step.matches(die.max())):
        return
    if step.name == "rr":
        ending = "is rerolled. Leave out a face, or reroll once with `ro`."
    else:
        ending = "explodes. Leave out a face."
    raise DiceError(f"`{modifier}` never ends, since every face of the die {ending}")


def _check_repeats(modifiers: Sequence[PoolModifier]) -> None:
    seen: dict[str, PoolModifier] = {}
    for modifier in modifiers:
        kind = "!" if modifier.name in EXPLOSIONS else modifier.name
        if kind in seen and kind not in KEEPS + CLAMPS:
            example = f"{modifier.name}{'<=2' if kind in (*REROLLS, 'cf') else '>=5'}"
            raise DiceError(
                f"`{seen[kind]}` with `{modifier}` could mean either at once or one after the other. "
                f"Use one of them, with a comparison, as in `{example}`."
            )
        seen[kind] = modifier
    if "cd" in seen and "cs" not in seen:
        raise DiceError(f"`{seen['cd']}` doubles successes, so say what a success is, as in `cs>=7cd10`.")


def _check_order(modifiers: Sequence[PoolModifier]) -> None:
    latest = None
    for modifier in modifiers:
        if modifier.name in CLAMPS and (latest is None or latest.name not in COUNTS):
            continue
        if latest is not None and stage_of(modifier.name) < stage_of(latest.name):
            in_order = sorted(modifiers, key=lambda each: stage_of(each.name))
            raise DiceError(
                f"`{modifier}` cannot come after `{latest}`. Dice are rerolled and exploded, then kept, "
                f"then counted. If that is what you mean, write `{''.join(map(str, in_order))}`."
            )
        latest = modifier


def stage_of(name: str) -> int:
    """When a modifier acts: changes come first, then keeps, then counts."""
    if name in COUNTS:
        return 2
    return 1 if name in KEEPS else 0
