"""One blow of a fight: how often it misses, hits and is critical, and what it then deals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rpglab.dice.combining import mixture
from rpglab.dice.distribution import Distribution, constant, from_weights, weights

_NOTHING = constant(0)


class Blow(NamedTuple):
    """`misses`, `hits` and `crits` are weights. `damage` has what a hit deals, and what a critical hit does."""

    misses: int
    hits: int
    crits: int
    damage: tuple[Distribution, Distribution]
    # The same, if it is the first of its run of blows to land, and so carries a sneak attack or the like.
    first_damage: tuple[Distribution, Distribution]
    starts_run: bool = True

    @property
    def chance(self) -> float:
        """That it lands."""
        return (self.hits + self.crits) / (self.misses + self.hits + self.crits)

    @property
    def critical_chance(self) -> float:
        return self.crits / (self.misses + self.hits + self.crits)

    def with_damage(self, change: Callable[[Distribution], Distribution]) -> Blow:
        return self._replace(
            damage=(change(self.damage[0]), change(self.damage[1])),
            first_damage=(change(self.first_damage[0]), change(self.first_damage[1])),
        )


def plain_blow(roll: Distribution) -> Blow:
    """Any roll as a blow, which misses where it is not above 0."""
    landing = {amount: weight for amount, weight in weights(roll) if amount > 0}
    misses = sum(weight for amount, weight in weights(roll) if amount <= 0)
    damage = from_weights(landing) if landing else _NOTHING
    return Blow(misses, sum(landing.values()), 0, (damage, damage), (damage, damage))


def damage_of_blows(blows: Sequence[Blow]) -> Distribution:
    """The total of one run of blows."""
    # From the last blow back: what the rest deal while none has landed yet, and once one has.
    before_any_landed = after_one_landed = _NOTHING
    for blow in reversed(blows):
        first_hit, first_critical = (damage + after_one_landed for damage in blow.first_damage)
        before_any_landed = mixture(
            [(blow.misses, before_any_landed), (blow.hits, first_hit), (blow.crits, first_critical)]
        )
        hit, critical = blow.damage
        after_one_landed += mixture([(blow.misses, _NOTHING), (blow.hits, hit), (blow.crits, critical)])
    return before_any_landed
