"""The damage of d20 attacks, and of spells that allow a save."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from math import floor
from operator import add
from typing import NamedTuple

from rpglab.arguments import glimpse
from rpglab.dice import limits
from rpglab.dice.blows import Blow
from rpglab.dice.cache import with_bounded_cache
from rpglab.dice.combining import mixture
from rpglab.dice.distribution import (
    Distribution,
    constant,
    cut_off_among,
    cut_off_in,
    from_table,
    running_weights,
    table_of,
)
from rpglab.dice.numbers import GivenNumber, Outcome, as_count, exact
from rpglab.dice.table import ZERO, check_sum
from rpglab.errors import DiceError

_NOTHING = constant(0)
_MOST_ADVANTAGE = 2


def _natural_rolls(advantage: int) -> dict[int, int]:
    """The weight of each face as the highest of some d20, or with disadvantage as the lowest."""
    dice = 1 + abs(advantage)
    ranked = range(1, 21) if advantage >= 0 else range(20, 0, -1)
    return {face: rank**dice - (rank - 1) ** dice for rank, face in enumerate(ranked, 1)}


_D20_WAYS = {extra: _natural_rolls(extra) for extra in range(-_MOST_ADVANTAGE, _MOST_ADVANTAGE + 1)}

Once = tuple[Distribution, Distribution]
"""Extra damage for the first hit of a turn: on a normal hit, and on a critical one."""


class Strike(NamedTuple):
    """`count` equal attacks. `critical` is all the damage of a natural roll of `crit_range` or more."""

    bonus: Distribution
    hit: Distribution
    critical: Distribution
    count: int = 1  # type: ignore[assignment]
    crit_range: int = 20


def strike(
    bonus: Distribution, hit: Distribution, critical: Distribution, count: int, crit_range: int
) -> Strike:
    """A Strike whose numbers have been checked."""
    return Strike(
        bonus, hit, critical, as_count(count, "The number of attacks"), _lowest_critical(crit_range)
    )


def _lowest_critical(crit_range: GivenNumber) -> int:
    if exact(crit_range) not in range(2, 21):
        raise DiceError(
            f"`crit_range` is the lowest natural roll that is critical, 2 to 20, not {crit_range}."
        )
    return int(crit_range)


class _Swing(NamedTuple):
    """A strike against a known defence, with the weights of its three results."""

    misses: int
    hits: int
    crits: int
    hit: Distribution
    critical: Distribution
    times: int

    @property
    def total(self) -> int:
        return self.misses + self.hits + self.crits


def turn(
    strikes: Sequence[Strike], *, defence: GivenNumber, advantage: int = 0, once: Once | None = None
) -> Distribution:
    """The damage of a turn. A natural 1 misses, a critical hits, and a hit with its `once` is at least 0."""
    swings = _aim_strikes(strikes, defence, advantage)
    rolls = [strike.bonus for strike in strikes]
    for swing in swings:
        rolls += (swing.hit, swing.critical)
    if once is not None:
        rolls += once
    if not any(roll.cut_off for roll in rolls):
        return _cached_turn(swings, once)
    # Equal rolls may differ in their cut-offs, so these cannot share the cache.
    damage = _turn(swings, once)
    # A bonus adds no damage, but its dice too may be cut off, once for each attack.
    aiming = [from_table(ZERO, cut_off_among(int(strike.count), strike.bonus.cut_off)) for strike in strikes]
    return from_table(table_of(damage), cut_off_in(damage, *aiming))


def turn_mean(
    strikes: Sequence[Strike], *, defence: GivenNumber, advantage: int = 0, once: Once | None = None
) -> Fraction:
    """The mean of `turn(...)`, without its distribution."""
    return _mean(_aim_strikes(strikes, defence, advantage), once)


def separate_attacks(
    strikes: Sequence[Strike], *, defence: GivenNumber, advantage: int = 0, once: Once | None = None
) -> list[Blow]:
    """The attacks of `turn(...)`, one by one."""
    blows: list[Blow] = []
    for swing in _aim_strikes(strikes, defence, advantage):
        damage = first = (swing.hit, swing.critical)
        if once is not None:
            first = (swing.hit + once[0], swing.critical + once[1])
        blow = Blow(swing.misses, swing.hits, swing.crits, damage, first).with_damage(_at_least_zero)
        for _ in range(swing.times):
            blows.append(blow._replace(starts_run=not blows))
    return blows


@lru_cache(maxsize=4096)
def _mean(swings: tuple[_Swing, ...], once: Once | None) -> Fraction:
    mean = Fraction(0)
    all_missed = Fraction(1)  # The chance that no earlier attack has hit.
    for swing in swings:
        usual = (
            swing.hits * _at_least_zero(swing.hit).mean()
            + swing.crits * _at_least_zero(swing.critical).mean()
        )
        mean += usual * swing.times / swing.total
        if once is not None:
            on_hit = _mean_with(swing.hit, once[0])
            on_critical = _mean_with(swing.critical, once[1])
            first = swing.hits * on_hit + swing.crits * on_critical
            still_missed = all_missed * Fraction(swing.misses, swing.total) ** swing.times
            mean += (all_missed - still_missed) * (first - usual) / (swing.hits + swing.crits)
            all_missed = still_missed
    return mean


def save_for(
    damage: Distribution,
    *,
    dc: GivenNumber,
    save: Distribution,
    on_save: GivenNumber = Fraction(1, 2),
    advantage: int = 0,
) -> Distribution:
    """Damage, at least 0, cut to the share `on_save` and rounded down if d20 + `save` reaches `dc`."""
    share = exact(on_save)
    target = exact(dc)
    ways = _d20_ways(advantage)
    if not 0 <= share <= 1:
        raise DiceError(f"The share of damage taken on a save runs from 0 to 1, not {on_save}. Half is 0.5.")
    bonuses = running_weights(save)
    fails = sum(weight * bonuses.under(target - face) for face, weight in ways.items())
    saves = sum(ways.values()) * bonuses.total - fails
    full = _at_least_zero(damage)
    reduced = full if share == 1 else full.map(lambda amount: floor(amount * share))
    return mixture([(fails, full), (saves, reduced)], after=save)


def _d20_ways(advantage: int) -> dict[int, int]:
    # An array cannot be hashed, and `in` would compare each of its entries.
    if not isinstance(advantage, Hashable) or advantage not in _D20_WAYS:
        raise DiceError(
            "`advantage` is 0, 1 for the best of two d20 or 2 for the best of three, and -1 or -2 for the "
            f"worst, not {glimpse(advantage)}."
        )
    return _D20_WAYS[advantage]


def _aim_strikes(strikes: Sequence[Strike], defence: GivenNumber, advantage: int) -> tuple[_Swing, ...]:
    """The strikes against one defence, without those that make no attacks."""
    _d20_ways(advantage)  # Refuses a bad `advantage`, even where there are no strikes.
    target = exact(defence)
    swings = []
    attacks = 0
    for bonus, hit, critical, count, crit_range in strikes:
        chances = _chances(bonus, target, advantage, exact(crit_range))
        times = as_count(count, "The number of attacks")
        if times:
            swings.append(_Swing(*chances, hit, critical, times))
            attacks += times
    limits.check(attacks, limits.MAX_ATTACKS, "attacks", "Use fewer attacks.")
    return tuple(swings)


@lru_cache(maxsize=4096)
def _chances(
    bonus: Distribution, defence: Outcome, advantage: int, crit_range: Outcome
) -> tuple[int, int, int]:
    """The weights of a miss, a normal hit and a critical hit."""
    ways = _D20_WAYS[advantage]
    lowest = _lowest_critical(crit_range)
    bonuses = running_weights(bonus)
    total = bonuses.total
    hits = 0
    for face in range(2, lowest):
        enough_bonus = total - bonuses.under(defence - face)
        hits += ways[face] * enough_bonus
    crits = total * sum([ways[face] for face in range(lowest, 21)])
    return total * sum(ways.values()) - hits - crits, hits, crits


def _at_least_zero(damage: Distribution) -> Distribution:
    return damage if damage.min() >= 0 else damage.map(lambda amount: max(0, amount))


def _mean_with(damage: Distribution, extra: Distribution) -> Fraction:
    """The mean of a hit with its extra damage, which together deal at least 0."""
    if damage.min() + extra.min() >= 0:
        return damage.mean() + extra.mean()
    return _at_least_zero(damage + extra).mean()


def _turn(swings: tuple[_Swing, ...], once: Once | None) -> Distribution:
    if not swings:
        return _NOTHING
    attacks = [
        mixture(
            [
                (swing.misses, _NOTHING),
                (swing.hits, _at_least_zero(swing.hit)),
                (swing.crits, _at_least_zero(swing.critical)),
            ]
        )
        for swing in swings
    ]
    parts = [(table_of(attack), swing.times) for swing, attack in zip(swings, attacks, strict=True)]
    if once is None:
        check_sum(parts, len(swings) - 1)
        return reduce(
            add, [attack.repeat(swing.times) for swing, attack in zip(swings, attacks, strict=True)]
        )
    check_sum([*parts, (table_of(once[1]), 1)], 2 * sum([swing.times for swing in swings]) - 2)
    # From the last attack back: the rest of the turn is `armed` while the extra is unspent, then `plain`.
    plain = armed = following = _NOTHING
    for swing, attack in zip(swings[::-1], attacks[::-1], strict=True):
        first = mixture(
            [
                (swing.hits, _at_least_zero(swing.hit + once[0])),
                (swing.crits, _at_least_zero(swing.critical + once[1])),
            ]
        )
        for _ in range(swing.times):
            plain, following = plain + following, attack
            armed = mixture([(swing.misses, armed), (swing.hits + swing.crits, first + plain)])
    return armed


_cached_turn = with_bounded_cache(_turn)
