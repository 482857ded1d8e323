"""Puts like items on one shelf, and judges each price against the others there."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rpglab.analysis.deck.prices import LEEWAY
from rpglab.analysis.items.curves import FEWEST_ITEMS, fitted_curve, fitted_rates, rated_stats
from rpglab.analysis.items.gains import ItemGains
from rpglab.analysis.items.unmeasured import UnmeasuredEffect
from rpglab.engine import CompiledRules, slot_of, training_for
from rpglab.formula.functions import TOLERANCE, Numbers
from rpglab.text import fold, joined, titled

FAIR, UNDERPRICED, OVERPRICED = "fair", "underpriced", "overpriced"
NOT_MEASURED, TOO_FEW, NO_PATTERN, FREE = "not measured", "too few to compare", "no pattern", "free"
# As logarithms of factors: how far a fair price may be from the curve, in a tidy shop and at most.
_LEAST_LEEWAY = -np.log(1 - LEEWAY)
_MOST_LEEWAY = np.log(4)
_DEVIATIONS_ALLOWED = 2.5
_MOST_RIVALS = 3
# By what factor a gain may lie beyond those of the fairly priced items, and still be given a fair price.
_REACH = 1.5
# By what factor a stat's rate may be off where it is only guessed.
_DOUBT_OF_A_GUESS = 6


@dataclass
class Shop:
    """All the items that have a price. Each list and array has an entry for each of them, in one order."""

    compiled: CompiledRules
    items: list[str]
    prices: Numbers
    gains: ItemGains
    unmeasured: list[tuple[UnmeasuredEffect, ...]]

    @cached_property
    def changes(self) -> Numbers:
        """By item and query."""
        return self.gains.best

    @cached_property
    def slots(self) -> Numbers:
        return np.array([slot_of(self.compiled, item) for item in self.items])

    @cached_property
    def usual_changes(self) -> Numbers:
        """For each query, the median size of the changes that items make to it."""
        sizes = [np.abs(column[column != 0]) for column in self.changes.T]
        return np.array([np.median(each) if len(each) else 1.0 for each in sizes])

    def main_query(self, item: int) -> int:
        """What an item is bought for. In a slot it is the commonest there of all that the item raises much.

        Items with no slot are of all kinds, so there it is what the item raises most, by the usual change.
        """
        sizes = self.changes[item] / self.usual_changes
        if not self.slots[item]:
            return int(sizes.argmax())
        popularity = (self.changes[self.slots == self.slots[item]] > 0).sum(axis=0)
        raised_much = np.flatnonzero(sizes >= sizes.max() / 3)
        return int(max(raised_much, key=lambda query: (popularity[query], sizes[query])))

    def training(self, item: int) -> tuple[str, ...]:
        """The tags that say who is trained in an item, such as `heavy`."""
        name = self.items[item]
        return tuple(
            sorted(each.name for each in training_for(self.compiled, name) if each.name != fold(name))
        )

    def is_as_good_otherwise(self, rival: int, item: int) -> bool:
        """Whether a rival is sure to match an item in all that is not measured."""
        own, theirs = (self.compiled.items[self.items[each]].entry for each in (item, rival))
        extra = set(self.unmeasured[rival]) - set(self.unmeasured[item])
        return (
            set(self.unmeasured[item]) <= set(self.unmeasured[rival])
            and not any(effect.may_harm for effect in extra)
            # A value such as `ranged` makes an item another kind of thing, whatever it adds to the numbers.
            and own.values.keys() <= theirs.values.keys()
            and theirs.requires in (None, own.requires)
        )

    def cheaper_and_no_worse(self, item: int) -> list[int]:
        """The items of its slot that cost less, and do as much in every stat for every build that may use it."""
        users = self.gains.usable[item]
        if not (self.changes[item] > 0).any():
            return []
        cheaper = np.flatnonzero(
            (self.slots == self.slots[item]) & (self.prices > 0) & (self.prices < self.prices[item])
        )
        by_build = self.gains.by_build
        # A comparison with NaN fails, as it should where a user of this item may not use the other.
        is_no_worse = (by_build[cheaper][:, users] >= by_build[item, users] - TOLERANCE).all(axis=(1, 2))
        return sorted(cheaper[is_no_worse].tolist(), key=lambda rival: self.prices[rival])

    def dominators(self, item: int) -> tuple[str, ...]:
        """The cheapest few of the items that leave no reason to buy this one."""
        found = []
        for rival in self.cheaper_and_no_worse(item):
            if self.is_as_good_otherwise(rival, item):
                found.append(self.items[rival])
            if len(found) == _MOST_RIVALS:
                break
        return tuple(found)


class Shelf:
    """Items of one slot, bought for one stat and by those with one training. Its arrays go by its `members`."""

    def __init__(self, shop: Shop, members: Sequence[int], main: int) -> None:
        self.shop = shop
        self.members = np.array(members)
        self.query = shop.gains.queries[main]
        self._main = main
        self._changes = shop.changes[self.members]
        self._prices = shop.prices[self.members]
        # By query, what a point of it counts for. Until the prices say more, a usual change of each counts the same.
        self.rates = shop.usual_changes[main] / shop.usual_changes
        self._guides = self._guiding_items()
        self._rated = rated_stats(self._changes[self._guides], main)
        self.rates = fitted_rates(
            self._changes[self._guides], self._prices[self._guides], self.rates, self._rated
        )
        self.gains = np.round(self._changes @ self.rates, 9)
        self.fair_prices = np.full(len(members), np.nan)
        self.verdicts = np.full(len(members), TOO_FEW, dtype=object)
        if self._guides.sum() >= FEWEST_ITEMS:
            self._judge()
        self.verdicts[self.gains <= 0] = NOT_MEASURED
        # The price of just a part of what an item does is no fair price for it.
        self.fair_prices[self.verdicts == NOT_MEASURED] = np.nan

    @property
    def title(self) -> str:
        """Such as `Armor (heavy), for Effective hit points`."""
        first = self.members[0]
        slot = self.shop.compiled.items[self.shop.items[first]].entry.slot
        training = joined(self.shop.training(first))
        return f"{titled(slot or 'items')}{f' ({training})' if training else ''}, for {self.query.label}"

    @property
    def side_rates(self) -> dict[str, float]:
        """By label, the rate of each other stat that an item here changes."""
        changed = np.flatnonzero(self._changes.any(axis=0))
        return {
            self.shop.gains.queries[each].label: self.rates[each] for each in changed if each != self._main
        }

    def _guiding_items(self) -> Numbers:
        """Those from which the curve is fitted: the items that are measured in full, if there are enough of them."""
        are_for_sale = (self._prices > 0) & (self._changes @ self.rates > 0)
        are_plain = are_for_sale & np.array([not self.shop.unmeasured[item] for item in self.members])
        return are_plain if are_plain.sum() >= FEWEST_ITEMS else are_for_sale

    def _doubt(self) -> tuple[Numbers, Numbers]:
        """The least and the most that each gain may be. The fewer items change a stat, the less sure is its rate."""
        factors = np.full(len(self.rates), _DOUBT_OF_A_GUESS, dtype=float)
        factors[self._rated] = 1 + 2 / np.count_nonzero(self._changes[self._guides][:, self._rated], axis=0)
        factors[self._main] = 1
        ends = np.array([self._changes * self.rates * factors, self._changes * self.rates / factors])
        return np.maximum(ends.min(axis=0).sum(axis=1), TOLERANCE), ends.max(axis=0).sum(axis=1)

    def _judge(self) -> None:
        gains, prices = self.gains[self._guides], self._prices[self._guides]
        curve = fitted_curve(gains, prices)
        leeway = max(_LEAST_LEEWAY, _DEVIATIONS_ALLOWED * curve.scatter(gains, prices)) + TOLERANCE
        # The curve says nothing of gains beyond those of the items that lie on it.
        on_curve = gains[curve.misses(gains, prices) <= leeway]
        if leeway > _MOST_LEEWAY or (not curve.slope and on_curve.max() > _REACH * on_curve.min()):
            self.verdicts[:] = NO_PATTERN
            return
        places = np.flatnonzero((self.gains > 0) & (self._prices > 0))
        gains, paid = self.gains[places], np.log(self._prices[places])
        fair = curve.log_prices(gains)
        is_dear, is_cheap = paid > fair + leeway, paid < fair - leeway
        is_in_reach = (gains <= _REACH * on_curve.max()) & (gains >= on_curve.min() / _REACH)
        self.fair_prices[places[is_in_reach]] = [float(f"{price:.3g}") for price in np.exp(fair[is_in_reach])]
        self.verdicts[places] = FAIR

        # Past the top of the curve, a price need not rise at all, or may rise much faster. Below it, any may be cheap.
        least, most = (each[places] for each in self._doubt())
        lowest = np.where(
            gains < on_curve.min(), -np.inf, curve.log_prices(np.minimum(least, on_curve.max()))
        )
        highest = curve.log_prices(np.maximum(most, on_curve.min())) + leeway * (gains > on_curve.max())
        highest[gains > _REACH * on_curve.max()] = np.inf
        ordinary = self._ordinary_effects(self.members[places[~is_dear & ~is_cheap]])
        for row in np.flatnonzero(is_dear | is_cheap):
            item = self.members[places[row]]
            special = set(self.shop.unmeasured[item]) - ordinary
            if is_dear[row]:
                is_sure = paid[row] > highest[row] + leeway
                verdict = self._verdict_on_dear(item, is_special=bool(special), is_sure=is_sure)
            elif any(effect.may_harm for effect in special):
                verdict = NOT_MEASURED
            else:
                # Much more gain for no more than the best of the rest costs is a bargain on any curve.
                margin = leeway if is_in_reach[row] else 0
                verdict = UNDERPRICED if paid[row] <= lowest[row] - margin + TOLERANCE else TOO_FEW
            self.verdicts[places[row]] = verdict

    def _ordinary_effects(self, fair_items: Numbers) -> set[UnmeasuredEffect]:
        """An unmeasured effect explains no price if several items have the very same one at a fair price."""
        counts = Counter(effect for item in fair_items for effect in set(self.shop.unmeasured[item]))
        return {effect for effect, count in counts.items() if count > 1}

    def _is_unusual(self, item: int) -> bool:
        """Whether it has a value that most here lack, such as `ranged`. Its worth need not show in the gain."""
        entries = self.shop.compiled.items
        others = [entries[self.shop.items[each]].values for each in self.members]
        own = entries[self.shop.items[item]].values
        return any(sum(key in values for values in others) < len(others) / 2 for key in own)

    def _verdict_on_dear(self, item: int, *, is_special: bool, is_sure: bool) -> str:
        """Of an item well above the curve.

        `is_special` says that it has an unmeasured effect which is not ordinary, and `is_sure` that it is above the
        curve at any likely rates of the stats.
        """
        shop = self.shop
        rivals = shop.dominators(item)
        if rivals and (
            is_sure or shop.prices[shop.items.index(rivals[0])] < (1 - LEEWAY) * shop.prices[item]
        ):
            return OVERPRICED
        # A cheaper item that does as much, and yet does not outdo it, has some drawback that this one is free of.
        lacks_drawback = not rivals and shop.cheaper_and_no_worse(item)
        if is_special or self._is_unusual(item) or lacks_drawback:
            return NOT_MEASURED
        return OVERPRICED if is_sure else TOO_FEW


def shelves_of(shop: Shop) -> list[Shelf]:
    """An item that raises nothing is on none."""
    members = defaultdict(list)
    for item in range(len(shop.items)):
        if (shop.changes[item] > 0).any():
            members[shop.slots[item], shop.training(item), shop.main_query(item)].append(item)
    return [Shelf(shop, items, main) for (_, _, main), items in members.items()]
