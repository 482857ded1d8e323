"""What a search says besides its rows: its progress, what was shut out, and what it did not look at."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd
from tqdm import tqdm

from rpglab.analysis.columns import query_reads
from rpglab.analysis.search.dependence import Dependence
from rpglab.analysis.search.orders import Orders
from rpglab.analysis.search.space import Space, SplitBatch
from rpglab.engine import EntityId, Quantity, Query, warn_unless_held
from rpglab.errors import RulesetWarning
from rpglab.noted_frame import with_note
from rpglab.text import joined


def with_progress(space: Space, batches: Sequence[SplitBatch] | None = None) -> Iterator[SplitBatch]:
    """The batches, by default all of the space's, with a progress bar if they take long."""
    every = (batch for size in range(1, space.most + 1) for batch in space.batches(size))
    total = sum(space.counts) if batches is None else sum(len(batch.classes) for batch in batches)
    with tqdm(total=total, delay=5, mininterval=1, unit=" splits", unit_scale=True, leave=False) as bar:
        for batch in every if batches is None else batches:
            yield batch
            bar.update(len(batch.classes))


def warn_of_abilities_out_of_reach(dependence: Dependence, wanted: Sequence[Query]) -> None:
    """Warns of `using` an ability that no split can have, such as one that only a pick gives."""
    space = dependence.space

    def is_held(ability: EntityId) -> bool:
        if ability in dependence.possible:
            return True
        # `dependence` leaves out what a class gains only when it takes every level.
        classes = {*space.classes, *map(space.resolved.subclasses.get, space.classes)}
        grants = space.compiled.abilities[ability.id].granted_by
        return any(each.giver.id in classes and each.level <= space.level for each in grants)

    warn_unless_held(space.compiled, wanted, is_held, "No split has")


def caveats(dependence: Dependence, wanted: Sequence[Query]) -> Iterator[str]:
    """Where a split's numbers are only one of several that it could have."""
    space = dependence.space
    rolled = {Quantity("stat", name) for name, stat in space.compiled.stats.items() if stat.entry.rolled}
    for query in wanted:
        reads = query_reads(space.compiled, query)
        if space.most > 2 and dependence.depends_on_order(reads):
            yield f"`{query.name}` depends on the order of the later classes, and each split was tried in one order."
        if rolled and not rolled.isdisjoint(dependence.reach(reads)):
            yield f"`{query.name}` is drawn from seed {space.resolved.seed}. Another `seed` gives other numbers."


def not_searched(space: Space) -> Iterator[str]:
    """The choices that this game gives a player, and that every split has the same of."""
    compiled = space.compiled
    spec = compiled.spec
    learnings = (compiled.growth.learning, *(each.learning for each in compiled.classes.by_id.values()))
    kinds = {
        "subclasses": any(len(each) > 1 for each in compiled.classes.subclasses.values()),
        "scores": spec.point_buy,
        "people": spec.peoples,
        "improvements": compiled.growth.improvable,
        "picks": compiled.growth.class_picks or any(learning.picks for learning in learnings),
        "skills": compiled.names.index["skills"].by_fold,
        "gear": spec.items,
        "cards": spec.traits,
    }
    if left_out := [kind for kind, exists in kinds.items() if exists]:
        yield f"Not searched: {joined(left_out)}. `strongest` searches those too."


def with_gate_note(frame: pd.DataFrame, orders: Orders, legal: int, extra: Iterable[str]) -> pd.DataFrame:
    """The table with a note on how many splits are legal. It warns where mere default scores shut some out."""
    shut_out = {gate: count for gate, count in orders.shut_out.most_common() if count}
    lines = [f"{legal:,} of {orders.total:,} splits of level {orders.space.level} are legal.", *extra]
    lines += [f"{gate}: shuts out {count:,}." for gate, count in shut_out.items()]
    gates_read_stats = any(quantity.kind == "stat" for quantity in orders.all_reads)
    if shut_out and gates_read_stats and not orders.space.resolved.stats:
        message = (
            f"With the default scores, gates shut out {orders.total - legal:,} of {orders.total:,} splits."
        )
        warnings.warn(f"{message} Pass `stats=` to search those too.", RulesetWarning, stacklevel=4)
    return with_note(frame, "\n".join(lines), splits=orders.total, legal=legal, shut_out=shut_out)


def smaller_search(space: Space, splits: float) -> str:
    """The argument that would bring a search within so many splits."""
    most = space.most_classes_within(splits)
    return f"`max_classes={most}`" if any(space.counts[: most + 1]) else "fewer `classes` or a lower `level`"
