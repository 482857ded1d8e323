"""The splits of a level: counted, listed in batches, and turned into rows for the engine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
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
    compiled_of,
    default_subclasses,
    depends_on_history,
    holding_problems,
    path_text,
    problem_texts,
    resolve_choices,
    with_holdings,
)
from rpglab.errors import BuildError, listed
from rpglab.formula.values import Integers, Mask
from rpglab.schema.character_files import character_from
from rpglab.schema.models.entities import Character

BATCH = 40_000
_PER_PATH = {"path", "picks", "skills", "sample", "experience", "spent", "name"}


class SplitBatch(NamedTuple):
    """Splits into equally many classes. A row has their numbers in the order taken, and the levels of each."""

    classes: Integers
    levels: Integers
    # How many splits each row stands for.
    weight: Any

    def only(self, rows: Integers | Mask) -> SplitBatch:
        return SplitBatch(self.classes[rows], self.levels[rows], self.weight[rows])


@dataclass(frozen=True)
class Space:
    compiled: CompiledRules
    character: Character
    # What all splits share. It has no classes, and so no starting gear.
    resolved: ResolvedBuild
    classes: tuple[str, ...]
    # For each class, the most levels that it can have: alone, and beside others.
    alone: tuple[int, ...]
    beside: tuple[int, ...]
    fewest: int
    most: int
    _plans: dict[tuple[int, ...], ResolvedBuild] = field(default_factory=dict, compare=False)

    @property
    def level(self) -> int:
        return self.resolved.level

    def counts(self) -> list[int]:
        """How many splits there are into 0, 1, 2 ... classes."""
        level = self.level
        ways = np.zeros((self.most + 1, level + 1), dtype=object)
        ways[0, 0] = 1
        for cap in self.beside:
            running = np.cumsum(ways[:-1], axis=1)
            ways[1:, 1:] += running[:, :-1]
            ways[1:, cap + 1 :] -= running[:, : max(level - cap, 0)]
        counts = [size * ways[size, level] for size in range(self.most + 1)]
        counts[1] = sum(cap >= level for cap in self.alone)
        return [count * (size >= self.fewest) for size, count in enumerate(counts)]

    def batches(self, size: int) -> Iterator[SplitBatch]:
        """All splits into so many classes, with those after the first in the ruleset's order."""
        caps = np.array(self.alone if size == 1 else self.beside)
        usable = np.flatnonzero(caps).tolist()
        for parts in _compositions(self.level, size, int(caps.max())) if size >= self.fewest else ():
            orders = (
                (first, *rest)
                for first in usable
                for rest in combinations([k for k in usable if k != first], size - 1)
            )
            while chosen := list(islice(orders, max(BATCH // len(parts), 1))):
                classes, levels = np.repeat(chosen, len(parts), axis=0), np.tile(parts, (len(chosen), 1))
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
        if classes not in self._plans:
            path = tuple(self.classes[number] for number in classes if number >= 0)
            equipped = with_holdings(self.compiled, replace(self.resolved, path=path), self.character)
            self._plans[classes] = replace(equipped, path=())
        return self._plans[classes]

    def _starters(self, batch: SplitBatch) -> tuple[list[tuple[int, ...]], Integers]:
        start = self.compiled.classes.start
        if start.level == 1:
            return [(number,) for number in range(len(self.classes))], batch.classes[:, 0]
        before, place = batch.levels.cumsum(axis=1) - batch.levels, np.arange(batch.levels.shape[1])
        starts = np.where(
            self.is_reordered(batch.levels)[:, None], place < start.min_classes, before < start.level
        )
        kinds, index = distinct_rows(np.where(starts, batch.classes, -1))
        return list(map(tuple, kinds.tolist())), index

    def rows(self, batch: SplitBatch, levels: Integers | None = None) -> Rows:
        """The splits as characters; or, with other `levels`, as they were on the way."""
        size, starters = len(batch.classes), self._starters(batch)
        held = batch.levels if levels is None else levels
        by_class, ranks = np.zeros((2, len(self.classes), size))
        for place in range(held.shape[1]):
            at = batch.classes[:, place] * size + np.arange(size)
            by_class.ravel()[at], ranks.ravel()[at] = held[:, place], place
        present = np.flatnonzero(by_class.any(axis=1))
        return Rows(
            size,
            tuple(map(self.build_starting_in, starters[0])),
            starters[1],
            np.float64(self.level) if levels is None else np.maximum(levels.sum(axis=1), 1).astype(float),
            {self.classes[number]: by_class[number] for number in present},
            {self.classes[number]: ranks[number] for number in present},
        )

    def text(self, classes: Sequence[int], levels: Sequence[int]) -> str:
        """A split as `Ruleset.build` reads it."""
        held = Counter({self.classes[k]: count for k, count in zip(classes, levels, strict=True)})
        return path_text(
            self.compiled,
            list(held.elements()),
            self.compiled.classes.begun(self.resolved.named_subclasses, held),
        )


def distinct_rows(table: Integers) -> tuple[Integers, Integers]:
    """The distinct rows of a table of small whole numbers, and which of them each row is."""
    codes = np.zeros(len(table), dtype=np.int64)
    for column in table.T:
        if int(codes.max()) > 2**40:
            codes = np.unique(codes, return_inverse=True)[1]
        codes = codes * (int(column.max()) - int(column.min()) + 1) + (column - column.min())
    _, examples, index = np.unique(codes, return_index=True, return_inverse=True)
    return table[examples], index


@lru_cache(maxsize=256)
def _table(total: int, parts: int, cap: int) -> Integers:
    if parts == 1:
        return np.array([[total]], dtype=np.int32)[: 1 <= total <= cap]
    tails = [(first, _table(total - first, parts - 1, cap)) for first in _firsts(total, parts, cap)]
    return np.concatenate(
        [np.empty((0, parts), np.int32), *(np.insert(tail, 0, first, axis=1) for first, tail in tails)]
    )


def _firsts(total: int, parts: int, cap: int) -> range:
    return range(min(cap, total - parts + 1), max(total - cap * (parts - 1), 1) - 1, -1)


def _compositions(total: int, parts: int, cap: int) -> Iterator[Integers]:
    """Every way to write the total as so many parts from 1 to the cap, a bounded number at a time."""
    if min(comb(total - 1, parts - 1), cap ** (parts - 1)) <= BATCH:
        if len(table := _table(total, parts, cap)):
            yield table
        return
    for first in _firsts(total, parts, cap):
        yield from (
            np.insert(tail, 0, first, axis=1) for tail in _compositions(total - first, parts - 1, cap)
        )


def _chosen_classes(
    compiled: CompiledRules, typed: str | Iterable[str] | None
) -> tuple[list[str], dict[str, str]]:
    names = [compiled.names.index["classes"].find(name) for name in as_list(() if typed is None else typed)]
    subclasses: dict[str, str] = {}
    for name in names:
        if (
            name in compiled.classes.parents
            and subclasses.setdefault(compiled.classes.root(name), name) != name
        ):
            raise BuildError(
                f"A search takes one subclass of `{compiled.classes.root(name)}` at a time. Run it once for each."
            )
    return [name for name in compiled.classes.roots if name in map(compiled.classes.root, names)], subclasses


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
    start, top = compiled.classes.start.level, max(map(compiled.classes.top_level, [None, *classes]))
    if not start <= level <= top:
        raise BuildError(f"This game has the levels {start} to {top}, and no level {level}.")


def space_of(
    rules: Ruleset,
    level: int | None,
    max_classes: int | None,
    classes: Iterable[str] | None,
    subclasses: Iterable[str] | None,
    choices: Mapping[str, Any],
) -> Space:
    if not isinstance(rules, Ruleset) or not (compiled := compiled_of(rules)).classes:
        raise BuildError("A search needs a ruleset with classes. For a deck of cards, use `best_hands`.")
    character = shared_character(
        choices, compiled.settings.max_level if level is None else level, max_classes
    )
    names, named = _chosen_classes(compiled, classes)
    names, named = names or compiled.classes.roots, named | _chosen_classes(compiled, subclasses)[1]
    resolved = resolve_choices(compiled, character)
    if depends_on_history(compiled, resolved):
        raise BuildError(
            "A search cannot `improve` a score that also grows in other ways. Fix it with `stats=`."
        )
    if problems := holding_problems(compiled, resolved):
        raise BuildError(listed(problem_texts(compiled, problems)))
    resolved = replace(
        resolved, name="", subclasses=default_subclasses(compiled, names) | named, named_subclasses=named
    )
    require_level(compiled, resolved.level, names)
    start = compiled.classes.start
    caps = [min(compiled.classes.top_level(name), resolved.level) for name in names]
    most = min(
        max_classes or len(names),
        compiled.classes.multi.max_classes or len(names),
        len(names),
        resolved.level,
    )
    beside = tuple(min(cap, resolved.level - 1) for cap in caps)
    space = Space(
        compiled, character, resolved, tuple(names), tuple(caps), beside, start.min_classes, int(most)
    )
    if not any(space.counts()):
        raise BuildError(
            f"No split reaches level {resolved.level} within the caps and limits. Lower `level`, or allow more classes."
        )
    return space
