"""The damage of d20 attacks, and of spells that allow a save."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from math import floor
from operator import add
from typing import NamedTuple

from rpglab.dice import limits
from rpglab.dice.cache import remembering
from rpglab.dice.distribution import Distribution, constant, cut_off_among, cut_off_in, from_table, mixture
from rpglab.dice.numbers import GivenNumber, Outcome, exact, whole
from rpglab.dice.table import check_sum
from rpglab.errors import DiceError

_NOTHING = constant(0)
_D20_WAYS = {
    -1: {face: 41 - 2 * face for face in range(1, 21)},
    0: dict.fromkeys(range(1, 21), 1),
    1: {face: 2 * face - 1 for face in range(1, 21)},
}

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
    return Strike(bonus, hit, critical, whole(count, "The number of attacks"), _lowest_critical(crit_range))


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
    swings = _swings(strikes, defence, advantage)
    rolls = [roll for swing in swings for roll in (swing.hit, swing.critical)] + list(once or ())
    if not any(roll._cut_off for roll in rolls + [strike.bonus for strike in strikes]):
        return _shared_turn(swings, once)
    # Equal rolls may differ in their cut-offs, so these cannot share the cache.
    damage = _turn(swings, once)
    aiming = [from_table(_NOTHING._table, cut_off_among(int(s.count), s.bonus.cut_off)) for s in strikes]
    return from_table(damage._table, cut_off_in(damage, *aiming))


def turn_mean(
    strikes: Sequence[Strike], *, defence: GivenNumber, advantage: int = 0, once: Once | None = None
) -> Fraction:
    """The mean of `turn(...)`, without its distribution."""
    return _mean(_swings(strikes, defence, advantage), once)


@lru_cache(maxsize=4096)
def _mean(swings: tuple[_Swing, ...], once: Once | None) -> Fraction:
    mean, all_missed = Fraction(0), Fraction(1)
    for swing in swings:
        usual = swing.hits * _dealt(swing.hit).mean() + swing.crits * _dealt(swing.critical).mean()
        mean += usual * swing.times / swing.total
        if once is not None:
            first = swing.hits * _mean_with(swing.hit, once[0]) + swing.crits * _mean_with(
                swing.critical, once[1]
            )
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
    share, target, ways = exact(on_save), exact(dc), _d20_ways(advantage)
    if not 0 <= share <= 1:
        raise DiceError(f"The share of damage taken on a save runs from 0 to 1, not {on_save}. Half is 0.5.")
    fails = sum(weight * save._weight_under(target - face) for face, weight in ways.items())
    saves = sum(ways.values()) * save._table.total - fails
    full = _dealt(damage)
    reduced = full if share == 1 else full.map(lambda amount: floor(amount * share))
    return mixture([(fails, full), (saves, reduced)], after=save)


def _d20_ways(advantage: int) -> dict[int, int]:
    # An array cannot be hashed, and `in` would compare each of its entries.
    if not isinstance(advantage, Hashable) or advantage not in (-1, 0, 1):
        raise DiceError(f"`advantage` is 1, 0, or -1 for disadvantage, not {advantage!r}.")
    return _D20_WAYS[advantage]


def _swings(strikes: Sequence[Strike], defence: GivenNumber, advantage: int) -> tuple[_Swing, ...]:
    _d20_ways(advantage)
    target, swings, attacks = exact(defence), [], 0
    for bonus, hit, critical, count, crit_range in strikes:
        chances = _chances(bonus, target, advantage, exact(crit_range))
        if times := whole(count, "The number of attacks"):
            swings.append(_Swing(*chances, hit, critical, times))
            attacks += times
    limits.check(attacks, limits.MAX_ATTACKS, "attacks", "Use fewer attacks.")
    return tuple(swings)


@lru_cache(maxsize=4096)
def _chances(
    bonus: Distribution, defence: Outcome, advantage: int, crit_range: Outcome
) -> tuple[int, int, int]:
    """The weights of a miss, a normal hit and a critical hit."""
    ways, total, lowest = _D20_WAYS[advantage], bonus._table.total, _lowest_critical(crit_range)
    hits = sum([ways[face] * (total - bonus._weight_under(defence - face)) for face in range(2, lowest)])
    crits = total * sum([ways[face] for face in range(lowest, 21)])
    return total * sum(ways.values()) - hits - crits, hits, crits


def _dealt(damage: Distribution) -> Distribution:
    return damage if damage.min() >= 0 else damage.map(lambda amount: max(0, amount))


def _mean_with(damage: Distribution, extra: Distribution) -> Fraction:
    if damage.min() + extra.min() >= 0:
        return damage.mean() + extra.mean()
    return _dealt(damage + extra).mean()


def _turn(swings: tuple[_Swing, ...], once: Once | None) -> Distribution:
    if not swings:
        return _NOTHING
    attacks = [
        mixture([(s.misses, _NOTHING), (s.hits, _dealt(s.hit)), (s.crits, _dealt(s.critical))])
        for s in swings
    ]
    parts = [(attack._table, s.times) for s, attack in zip(swings, attacks, strict=True)]
    if once is None:
        check_sum(parts, len(swings) - 1)
        return reduce(add, [attack.repeat(s.times) for s, attack in zip(swings, attacks, strict=True)])
    check_sum([*parts, (once[1]._table, 1)], 2 * sum([s.times for s in swings]) - 2)
    # From the last attack back: the rest of the turn is `armed` while the extra is unspent, then `plain`.
    plain = armed = following = _NOTHING
    for swing, attack in zip(swings[::-1], attacks[::-1], strict=True):
        first = mixture(
            [(swing.hits, _dealt(swing.hit + once[0])), (swing.crits, _dealt(swing.critical + once[1]))]
        )
        for _ in range(swing.times):
            plain, following = plain + following, attack
            armed = mixture([(swing.misses, armed), (swing.hits + swing.crits, first + plain)])
    return armed


_shared_turn = remembering(_turn)
