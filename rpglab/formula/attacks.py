"""The damage of d20 attacks and of spells that allow a save, from rolls as typed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache

from rpglab import dice
from rpglab.dice import Distribution
from rpglab.errors import DiceError
from rpglab.formula.critical import critical_damage
from rpglab.formula.roll import Roll, as_distribution, roll, roll_text, roll_tree
from rpglab.formula.rolls import distribution_of


@dataclass(frozen=True)
class Attack:
    """`count` equal attacks, each d20 + `bonus` against a defence, as in `Attack(7, "2d6+4", count=2)`.

    A natural roll of `crit_range` or more is a critical hit: it rolls the dice of `damage` twice, and adds
    `crit_bonus`.
    """

    bonus: Roll
    damage: str | float
    count: int = 1
    crit_range: int = 20
    _: KW_ONLY
    crit_bonus: str | float = 0
    _strike: dice.Strike = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        damage = _hit_and_critical(_typed(self.damage, "damage"), _typed(self.crit_bonus, "crit_bonus"))
        strike = dice.strike(as_distribution(self.bonus), *damage, self.count, self.crit_range)
        object.__setattr__(self, "_strike", strike)


def _typed(damage: object, what: str) -> str:
    if isinstance(damage, Distribution):
        raise DiceError(f'`{what}` must be text, as in "2d6+4", so that a critical hit can find its dice.')
    return roll_text(damage)


@lru_cache(maxsize=4096)
def _hit_and_critical(damage: str, crit_bonus: str = "0") -> tuple[Distribution, Distribution]:
    # Rolling each part alone first gives a faulty one its own message.
    hit, _ = roll(damage), as_distribution(crit_bonus)
    return hit, distribution_of(critical_damage(roll_tree(damage), roll_tree(crit_bonus)))


def turn_damage(
    attacks: Attack | Iterable[Attack], *, defence: float, once: str | float | None = None, advantage: int = 0
) -> Distribution:
    """The damage of a turn's attacks, in order. A natural 1 misses, a critical hits, and no hit heals.

    `once` is added to the first hit, with its dice doubled if that hit is critical. `advantage` is 1, 0, or
    -1 for disadvantage.
    """
    strikes = []
    for attack in attacks if isinstance(attacks, Iterable) else [attacks]:
        if not isinstance(attack, Attack):
            raise DiceError('`turn_damage` takes attacks, as in `[Attack(bonus=7, damage="2d6+4")]`.')
        strikes.append(attack._strike)  # noqa: SLF001
    extra = None if once is None else _hit_and_critical(_typed(once, "once"))
    return dice.turn(strikes, defence=defence, advantage=advantage, once=extra)


def save_damage(
    damage: Roll, *, dc: float, save: Roll, on_save: float = 0.5, advantage: int = 0
) -> Distribution:
    """Damage, cut to the share `on_save` and rounded down if the target's d20 + `save` reaches `dc`.

    `advantage` is the target's. A natural 1 or 20 means nothing special.
    """
    return dice.save_for(
        as_distribution(damage), dc=dc, save=as_distribution(save), on_save=on_save, advantage=advantage
    )
