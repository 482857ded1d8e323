"""What each item does for each build that may use it, found by putting it on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rpglab.analysis.columns import query_reads, undrawn_values
from rpglab.analysis.key_stats import sign_of
from rpglab.engine import (
    CompiledRules,
    EntityId,
    Evaluator,
    Holding,
    Quantity,
    Query,
    ResolvedBuild,
    Rows,
    evaluator_at,
    evaluator_for,
    fight_reads,
    is_trained_in,
    may_hold,
    reached_from,
    reported,
    second_slot_of,
    slot_of,
    stat_query,
    warn_of_lacking_abilities,
)
from rpglab.formula.functions import Numbers
from rpglab.schema.models.entities import Gear


@dataclass(frozen=True)
class ItemGains:
    """What some items add to some stats or formulas. More is always better here."""

    queries: list[Query]
    # By item, build and query. It is NaN where the build may not use the item.
    by_build: Numbers

    @property
    def usable(self) -> Numbers:
        """By item and build, whether that build may use it."""
        return ~np.isnan(self.by_build).any(axis=2)

    @property
    def best(self) -> Numbers:
        """By item and query, the most that any build gains, or 0 if none may use the item.

        A mean would count a bow against the builds that would never buy one, and only where they are allowed to.
        """
        return np.nan_to_num(np.fmax.reduce(self.by_build, axis=1))


def _wearing(resolved: ResolvedBuild, kit: Sequence[Gear]) -> ResolvedBuild:
    others = [holding for holding in resolved.holdings if holding.source.section != "items"]
    worn = [Holding(EntityId("items", gear.name), gear.count) for gear in kit]
    return replace(resolved, gear=tuple(kit), holdings=(*others, *worn))


def _may_wear(compiled: CompiledRules, resolved: ResolvedBuild, items: Sequence[str]) -> bool:
    rows = Rows.of(resolved)
    return all(may_hold(compiled, rows, EntityId("items", item)).all() for item in items)


def _kit_beside(compiled: CompiledRules, resolved: ResolvedBuild, item: str) -> tuple[Gear, ...] | None:
    """The gear that a build keeps on while it tries an item. None if it may not use the item at all.

    That is its gear in the other slots. Where that does not go with the item, as a shield does not go with a
    two-handed sword, it is none.
    """
    slot = slot_of(compiled, item)
    worn = [gear for gear in resolved.gear if gear.equipped and gear.name != item]
    kit = tuple(gear for gear in worn if not slot or slot_of(compiled, gear.name) != slot)
    # The second of a pair takes up room in another slot than its own.
    has_pair_in_slot = (
        slot and sum(gear.count for gear in kit if second_slot_of(compiled, gear.name) == slot) > 1
    )
    kits = [kit, ()] if kit and not has_pair_in_slot else [()]
    for tried in kits:
        names = [item, *(gear.name for gear in tried)]
        if _may_wear(compiled, _wearing(resolved, (*tried, Gear(name=item))), names):
            return tried
    return None


class TryOn:
    """Every build with and without every item that it may use, as the rows of one evaluator."""

    def __init__(
        self, compiled: CompiledRules, builds: Sequence[ResolvedBuild], items: Sequence[str]
    ) -> None:
        self.compiled = compiled
        # By item and build, the row that wears it and the row that does not. Row 0 stands in where it is unusable.
        self._with, self._without = np.zeros((2, len(items), len(builds)), dtype=np.intp)
        self._usable = np.zeros((len(items), len(builds)), dtype=bool)
        variants = [builds[0]]
        for column, resolved in enumerate(builds):
            as_it_is = evaluator_at(compiled, resolved)
            row_of_kit: dict[tuple[Gear, ...], int] = {}
            for place, item in enumerate(items):
                kit = _kit_beside(compiled, resolved, item) if is_trained_in(as_it_is, item) else None
                if kit is None:
                    continue
                if kit not in row_of_kit:
                    row_of_kit[kit] = len(variants)
                    variants.append(_wearing(resolved, kit))
                self._usable[place, column] = True
                self._without[place, column] = row_of_kit[kit]
                self._with[place, column] = len(variants)
                variants.append(_wearing(resolved, (*kit, Gear(name=item))))
        self.evaluator: Evaluator = evaluator_for(
            compiled, Rows.along([(each, [each.level]) for each in variants])
        )

    @property
    def usable_items(self) -> int:
        """How many of the items some build may use."""
        return int(self._usable.any(axis=1).sum())

    def changes(self, query: Query) -> Numbers:
        """By item and build, how much better the item makes a stat or a formula. A rolled stat counts as its mean."""
        values = undrawn_values(self.evaluator, query)
        change = sign_of(self.compiled, query) * (values[self._with] - values[self._without])
        return np.where(self._usable, np.round(change, 9) + 0.0, np.nan)

    def gains(self, queries: Sequence[Query]) -> ItemGains:
        warn_of_lacking_abilities([self.evaluator], queries)
        return ItemGains(list(queries), np.stack([self.changes(query) for query in queries], axis=2))

    def is_raised(self, query: Query) -> bool:
        """Whether it is a number that some item makes better for some build."""
        is_number = reported(self.evaluator, query).dtype.kind in "if"
        return is_number and bool((self.changes(query) > 0).any())


def reached_by(compiled: CompiledRules, queries: Sequence[Query]) -> set[Quantity]:
    """The stats among some queries, and all that the queries may read."""
    return reached_from(compiled, [read for query in queries for read in query_reads(compiled, query)])


def _counts_in_itself(compiled: CompiledRules) -> set[str]:
    """The stats that matter whatever else they feed: those that bind, and those that a fight reads directly."""
    fights = compiled.fights
    formulas = [fights.health, fights.shield, fights.initiative, fights.contest]
    formulas += [
        formula for move in (fights.plain, *fights.moves.values()) if move for formula in move.all_formulas
    ]
    read = {each.name for each in fight_reads(compiled, formulas) if each.kind == "stat"}
    return read | {name for name, stat in compiled.stats.items() if stat.entry.binds}


def default_queries(try_on: TryOn) -> list[Query]:
    """The stats by which the ruleset judges classes, and the others of a sheet that items raise, each counted once."""
    compiled = try_on.compiled
    judged = [stat_query(compiled, stat) for stat in compiled.growth.judged_by]
    others = [stat_query(compiled, stat) for stat in compiled.shown_stats]
    if judged:
        # The game has said what counts, so a stat is added only if it shows a modifier that those stats miss.
        modified = {
            Quantity("stat", stat)
            for stat, modifiers in compiled.modifiers.items()
            if any(modifier.source.section == "items" for modifier in modifiers)
        }
        missed = modified - reached_by(compiled, judged)
        others = [query for query in others if missed & reached_by(compiled, [query])]
    raised = [query for query in others if try_on.is_raised(query)]
    feeding: set[Quantity] = set()
    for query in raised:
        feeding |= reached_by(compiled, [query]) - {Quantity("stat", query.name)}
    own_worth = _counts_in_itself(compiled)
    kept = [
        query for query in raised if query.name in own_worth or Quantity("stat", query.name) not in feeding
    ]
    return [query for query in judged if try_on.is_raised(query)] + kept
