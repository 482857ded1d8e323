"""The splits of a level: counted, listed in batches, and turned into rows for the engine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import combinations, islice
from math import comb
from typing import Any, NamedTuple

import numpy as np

from rpglab.arguments import as_list, require_whole
from rpglab.engine import (
    CompiledRules,
    ResolvedBuild,
    Rows,
    Ruleset,
    card_id,
    compiled_of,
    cost_reads,
    default_subclasses,
    depends_on_history,
    holding_problems,
    problem_texts,
    resolve_choices,
    runs_text,
    with_holdings,
)
from rpglab.errors import BuildError, listed
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Integers, Mask
from rpglab.schema.character_files import character_from
from rpglab.schema.models.characters import Character

# About so many splits are worked out at a time, which keeps a search's memory bounded.
BATCH = 40_000
# The choices that only make sense for one path.
_PER_PATH = {"path", "picks", "skills", "sample", "experience", "spent", "name"}
_ABOUT_CLASSES = ("class", "own", "classlevel", "classfirst", "classes", "mastered")


class SplitBatch(NamedTuple):
    """Splits into equally many classes. A row has their numbers in the order taken, and the levels of each."""

    classes: Integers
    levels: Integers
    # How many splits each row stands for.
    weight: Numbers

    def only(self, rows: Integers | Mask) -> SplitBatch:
        return SplitBatch(self.classes[rows], self.levels[rows], self.weight[rows])

    def followed_by(self, wider: SplitBatch) -> SplitBatch:
        """Both batches as one. Splits with fewer classes are filled up with the class -1, at 0 levels."""
        padding = ((0, 0), (0, wider.classes.shape[1] - self.classes.shape[1]))
        return SplitBatch(
            np.concatenate([np.pad(self.classes, padding, constant_values=-1), wider.classes]),
            np.concatenate([np.pad(self.levels, padding), wider.levels]),
            np.concatenate([self.weight, wider.weight]),
        )


@dataclass(frozen=True)
class Space:
    """All the ways to divide one level among some classes, within the caps and the limit on their number.

    A split is a first class and a level for each class. Classes go by their place in `classes`.
    """

    compiled: CompiledRules
    character: Character
    # What all splits share. It has no classes, and so no starting gear.
    resolved: ResolvedBuild
    classes: tuple[str, ...]
    # For each class, the most levels that it can have: alone, and beside others.
    alone: tuple[int, ...]
    beside: tuple[int, ...]
    # How many classes a split may have.
    fewest: int
    most: int
    _starts: dict[tuple[int, ...], ResolvedBuild] = field(default_factory=dict, compare=False)

    @property
    def level(self) -> int:
        return self.resolved.level

    @cached_property
    def counts(self) -> list[int]:
        """How many splits there are into 0, 1, 2 ... classes."""
        level = self.level
        # The ways for so many of the classes so far to take so many levels, in Python's unbounded integers.
        ways = np.zeros((self.most + 1, level + 1), dtype=object)
        ways[0, 0] = 1
        for cap in self.beside:
            running = np.cumsum(ways[:-1], axis=1)
            ways[1:, 1:] += running[:, :-1]
            ways[1:, cap + 1 :] -= running[:, : max(level - cap, 0)]
        # Any of a split's classes may be its first.
        counts = [size * ways[size, level] for size in range(self.most + 1)]
        counts[1] = sum(cap >= level for cap in self.alone)
        return [count if size >= self.fewest else 0 for size, count in enumerate(counts)]

    def most_classes_within(self, splits: float) -> int:
        """The highest limit on classes under which there are no more than so many splits."""
        return int(np.searchsorted(np.cumsum(self.counts, dtype=float), splits, side="right")) - 1

    def batches(self, size: int) -> Iterator[SplitBatch]:
        """All splits into so many classes, with those after the first in the ruleset's order."""
        if size < self.fewest:
            return
        caps = np.array(self.alone if size == 1 else self.beside)
        usable = np.flatnonzero(caps).tolist()
        for parts in _compositions(self.level, size, int(caps.max())):
            orders = _orders(usable, size)
            orders_per_batch = max(BATCH // len(parts), 1)
            while chosen := list(islice(orders, orders_per_batch)):
                classes = np.repeat(chosen, len(parts), axis=0)
                levels = np.tile(parts, (len(chosen), 1))
                batch = SplitBatch(classes, levels, np.ones(len(classes)))
                if caps[usable].min() < caps.max():
                    batch = batch.only((levels <= caps[classes]).all(axis=1))
                if len(batch.classes):
                    yield batch

    def is_reordered(self, levels: Integers) -> Mask:
        """The splits whose start takes one level of each of their first classes, to have enough of them."""
        start = self.compiled.classes.start
        return levels[:, : start.min_classes - 1].sum(axis=1) >= start.level

    def build_starting_in(self, classes: tuple[int, ...]) -> ResolvedBuild:
        """What all splits share, with the gear that these classes bring. A negative number stands for none."""
        if classes not in self._starts:
            path = tuple(self.classes[number] for number in classes if number >= 0)
            equipped = with_holdings(self.compiled, replace(self.resolved, path=path), self.character)
            self._starts[classes] = replace(equipped, path=())
        return self._starts[classes]

    def _starting_classes(self, batch: SplitBatch) -> tuple[list[tuple[int, ...]], Integers]:
        """The sets of classes in which splits start, and which of them each row's is."""
        start = self.compiled.classes.start
        if start.level == 1:
            return [(number,) for number in range(len(self.classes))], batch.classes[:, 0].copy()
        levels_before = batch.levels.cumsum(axis=1) - batch.levels
        is_among_first = np.arange(batch.levels.shape[1]) < start.min_classes
        is_in_start = np.where(
            self.is_reordered(batch.levels)[:, None], is_among_first, levels_before < start.level
        )
        starts, which = distinct_rows(np.where(is_in_start, batch.classes, -1))
        return list(map(tuple, starts.tolist())), which

    def rows(self, batch: SplitBatch, levels: Integers | None = None) -> Rows:
        """The splits as characters; or, with other `levels`, as they were on the way."""
        size = len(batch.classes)
        held = batch.levels if levels is None else levels
        # Most of these are zeros, and small ones are quicker to make and to read. The last is for the class -1.
        class_levels, ranks = np.zeros((2, len(self.classes) + 1, size), dtype=np.int16)
        for place in range(held.shape[1]):
            cells = batch.classes[:, place] * size + np.arange(size)
            class_levels.ravel()[cells] = held[:, place]
            ranks.ravel()[cells] = place
        present = np.flatnonzero(class_levels[:-1].any(axis=1))
        starts, which = self._starting_classes(batch)
        return Rows(
            size,
            tuple(map(self.build_starting_in, starts)),
            which,
            np.float64(self.level) if levels is None else np.maximum(levels.sum(axis=1), 1).astype(float),
            {self.classes[number]: class_levels[number] for number in present},
            {self.classes[number]: ranks[number] for number in present},
        )

    def text(self, classes: Sequence[int], levels: Sequence[int]) -> str:
        """A split as `Ruleset.build` reads it."""
        held = Counter({self.classes[number]: count for number, count in zip(classes, levels, strict=True)})
        subclasses = self.compiled.classes.begun(self.resolved.named_subclasses, held)
        return runs_text(self.compiled, held.items(), subclasses)


def with_small_ones_joined(batches: Iterable[SplitBatch]) -> Iterator[SplitBatch]:
    """The same splits in fewer batches, since a batch of a dozen costs almost as much as one of thousands."""
    waiting: SplitBatch | None = None
    for batch in batches:
        if waiting is not None and len(waiting.classes) + len(batch.classes) <= BATCH // 4:
            waiting = waiting.followed_by(batch)
        elif len(batch.classes):
            if waiting is not None:
                yield waiting
            waiting = batch
    if waiting is not None:
        yield waiting


def distinct_rows(table: Integers) -> tuple[Integers, Integers]:
    """The distinct rows of a table of small whole numbers, and which of them each row is.

    It packs each row into one number, which is many times quicker than `np.unique(table, axis=0)`.
    """
    codes = np.zeros(len(table), dtype=np.int64)
    for column in table.T:
        if int(codes.max()) > 2**40:
            codes = np.unique(codes, return_inverse=True)[1]
        codes = codes * (int(column.max()) - int(column.min()) + 1) + (column - column.min())
    _, examples, which = np.unique(codes, return_index=True, return_inverse=True)
    return table[examples], which


def _orders(classes: Sequence[int], size: int) -> Iterator[tuple[int, ...]]:
    for first in classes:
        for rest in combinations([other for other in classes if other != first], size - 1):
            yield first, *rest


def _first_parts(total: int, parts: int, cap: int) -> range:
    """What the first part can be, from the largest, so that the others can make up the total."""
    return range(min(cap, total - parts + 1), max(total - cap * (parts - 1), 1) - 1, -1)


def _after(first: int, tails: Integers) -> Integers:
    return np.column_stack([np.full(len(tails), first, dtype=tails.dtype), tails])


@lru_cache(maxsize=256)
def _all_compositions(total: int, parts: int, cap: int) -> Integers:
    firsts = _first_parts(total, parts, cap)
    if parts <= 2:
        table = np.array([(first, total - first)[:parts] for first in firsts], dtype=np.int32)
        return table.reshape(-1, parts)
    tables = [_after(first, _all_compositions(total - first, parts - 1, cap)) for first in firsts]
    return np.concatenate([np.empty((0, parts), np.int32), *tables])


def _compositions(total: int, parts: int, cap: int) -> Iterator[Integers]:
    """Every way to write the total as so many parts from 1 to the cap, a bounded number at a time."""
    if min(comb(total - 1, parts - 1), cap ** (parts - 1)) > BATCH:
        for first in _first_parts(total, parts, cap):
            for tails in _compositions(total - first, parts - 1, cap):
                yield _after(first, tails)
    elif len(_all_compositions(total, parts, cap)):
        yield _all_compositions(total, parts, cap)


def _chosen_classes(
    compiled: CompiledRules, typed: str | Iterable[str] | None
) -> tuple[list[str], dict[str, str]]:
    """The classes that are named, in the ruleset's order; and by class, the subclasses that are."""
    classes = compiled.classes
    names = [compiled.names.index["classes"].find(name) for name in as_list(() if typed is None else typed)]
    subclasses: dict[str, str] = {}
    for name in names:
        if name in classes.parents and subclasses.setdefault(classes.root(name), name) != name:
            raise BuildError(
                f"A search takes one subclass of `{classes.root(name)}` at a time. Run it once for each."
            )
    return [name for name in classes.roots if name in map(classes.root, names)], subclasses


def shared_character(choices: Mapping[str, Any], level: int | None, max_classes: int | None) -> Character:
    """The choices that a search gives to all its builds, checked together with its limit on classes."""
    character = character_from({**choices, "level": level})
    if refused := _PER_PATH & character.model_fields_set:
        raise BuildError(
            f"`{min(refused)}` belongs to one build, so a search cannot give it to all. Leave it out."
        )
    if max_classes is not None:
        require_whole("max_classes", max_classes, least=1)
    return character


def require_level(compiled: CompiledRules, level: int, classes: Iterable[str]) -> None:
    start = compiled.classes.start.level
    top = max(map(compiled.classes.top_level, [None, *classes]))
    if not start <= level <= top:
        raise BuildError(f"This game has the levels {start} to {top}, and no level {level}.")


def _require_same_costs(compiled: CompiledRules, shared: ResolvedBuild) -> None:
    """The cards are checked once for all splits, which is right only if they cost the same in each."""
    if shared.budget is None and compiled.settings.max_flaws is None:
        return
    for card in dict.fromkeys(card_id(compiled, taken) for taken in shared.cards):
        for read in cost_reads(compiled, shared, card):
            if read.kind in _ABOUT_CLASSES or (read.kind, read.owner) == ("held", "classes"):
                raise BuildError(
                    f"The cost of `{card}` depends on a character's classes, so a search cannot buy it for all. "
                    "Give it in `later_traits`, where it costs nothing."
                )


def space_of(
    rules: Ruleset,
    level: int | None,
    max_classes: int | None,
    classes: Iterable[str] | None,
    subclasses: Iterable[str] | None,
    choices: Mapping[str, Any],
) -> Space:
    """The space that the arguments of `splits` ask for."""
    if not isinstance(rules, Ruleset) or not rules.classes:
        raise BuildError("A search needs a ruleset with classes. For a deck of cards, use `best_hands`.")
    compiled = compiled_of(rules)
    character = shared_character(
        choices, compiled.settings.max_level if level is None else level, max_classes
    )
    names, named = _chosen_classes(compiled, classes)
    names = names or compiled.classes.roots
    named |= _chosen_classes(compiled, subclasses)[1]
    shared = resolve_choices(compiled, character)
    if depends_on_history(compiled, shared):
        raise BuildError(
            "A search cannot `improve` a score that also grows in other ways. Fix it with `stats=`."
        )
    _require_same_costs(compiled, shared)
    if problems := holding_problems(compiled, shared):
        raise BuildError(listed(problem_texts(compiled, problems)))
    shared = replace(
        shared, name="", subclasses=default_subclasses(compiled, names) | named, named_subclasses=named
    )
    require_level(compiled, shared.level, names)

    alone = tuple(min(compiled.classes.top_level(name), shared.level) for name in names)
    beside = tuple(min(cap, shared.level - 1) for cap in alone)
    most = min(filter(None, (max_classes, compiled.classes.multi.max_classes, len(names), shared.level)))
    space = Space(
        compiled,
        character,
        shared,
        tuple(names),
        alone,
        beside,
        compiled.classes.start.min_classes,
        int(most),
    )
    if not any(space.counts):
        raise BuildError(
            f"No split reaches level {shared.level} within the caps and limits. Lower `level`, or allow more classes."
        )
    return space
