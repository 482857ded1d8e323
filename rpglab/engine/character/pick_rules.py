"""The rules of picks, on columns: which picks a build gets, and what stands against spending one on an ability.

`picks_fit` applies them to many rows whose picks each state a class and a level. picks.py applies them to one build,
and also finds a class and a level for the picks that state none.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from rpglab.engine.character.gates import Breach, failing
from rpglab.engine.character.matching import can_be_matched
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.quantities import evaluator_for
from rpglab.engine.evaluation.results import numbers, numbers_of
from rpglab.engine.evaluation.rows import ONE, Rows
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import reached_by
from rpglab.engine.model.keys import NO_CLASS, EntityId, Quantity
from rpglab.engine.model.problems import FailedGate, PickSlot, Problem, ProblemKind
from rpglab.engine.model.records import BoundFormula, PickRule
from rpglab.engine.model.resolved_build import Holding, ResolvedBuild
from rpglab.errors import BuildError, LimitError
from rpglab.formula.functions import Numbers, floor, order, some
from rpglab.formula.values import Mask
from rpglab.text import fold, number_text

MAX_PICKS = 10_000


def _family(resolved: ResolvedBuild, owner: str) -> list[str]:
    """A class, and then its subclass if the build has one. Each may say how the class learns."""
    return [name for name in (owner, resolved.subclasses.get(owner)) if name]


def _pick_rules(
    compiled: CompiledRules, resolved: ResolvedBuild, owner: str
) -> Iterator[tuple[PickRule, int]]:
    """Each rule that gives a class picks, with the class level from which it holds."""
    growth = compiled.growth
    own = compiled.classes[owner].learning.picks if owner else None
    # A class that lists no picks has none at all, and one that lists its own has those in place of the ruleset's.
    if owner and growth.class_picks and own != []:
        yield growth.class_picks, 1
    if own is None:
        for rule in growth.learning.picks or ():
            yield rule, 1
    for name in _family(resolved, owner):
        for rule in compiled.classes[name].learning.picks or ():
            yield rule, compiled.classes.begins_at(name)


def _slots_given(
    compiled: CompiledRules, resolved: ResolvedBuild, owner: str, rule: PickRule, first: int
) -> Iterator[PickSlot]:
    """One slot for each level at which a rule gives picks."""
    classes = compiled.classes
    levels = [level for level, name in enumerate(resolved.path, 1) if name == owner]
    label = compiled.names.translated(rule.entry.label)
    if owner:
        label = f"{compiled.names.of('classes', owner)}: {label}"
    for class_level, level in enumerate(levels or range(1, resolved.level + 1), 1):
        if class_level >= first and (rule.entry.at_levels is None or class_level in rule.entry.at_levels):
            begun = [name for name in _family(resolved, owner) if class_level >= classes.begins_at(name)]
            lists = rule.entry.lists or tuple(each for name in begun for each in classes[name].entry.lists)
            yield PickSlot(owner, level, class_level, label, lists)


def _slots_by_owner(
    compiled: CompiledRules, resolved: ResolvedBuild
) -> Iterator[tuple[str, list[tuple[PickRule, list[PickSlot]]]]]:
    """Each class with its rules and their slots. Those of the people come first, and belong to no class."""
    for people in resolved.held("peoples"):
        of_people = []
        for rule in compiled.growth.people_picks.get(people, ()):
            slots = _slots_given(compiled, resolved, NO_CLASS, rule, 1)
            name = compiled.names.of("peoples", people)
            of_people.append((rule, [slot._replace(label=f"{name}: {slot.label}") for slot in slots]))
        yield NO_CLASS, of_people
    for owner in resolved.classes() or [NO_CLASS]:
        rules = _pick_rules(compiled, resolved, owner)
        yield (
            owner,
            [(rule, list(_slots_given(compiled, resolved, owner, rule, first))) for rule, first in rules],
        )


def _by_class_level(
    evaluator: Evaluator, formula: BoundFormula, owner: str, levels: Sequence[int]
) -> Numbers:
    """A formula in which `level` is the class's, in the rows at these character levels."""

    def work(at: Evaluator) -> Numbers:
        return at.evaluate(formula, np.isin(at.rows.level, levels)[()], owner=owner, by_class_level=True)

    return numbers(evaluator, work, formula.text)


def slot_counts(compiled: CompiledRules, rows: Rows) -> list[tuple[PickSlot, Numbers]]:
    """The slots of rows that follow one build, each with how many of it every row has.

    The people's come first. The others come class by class in the order taken, and then level by level.
    """
    resolved = rows.build
    history = evaluator_for(compiled, rows.through_levels())
    found: list[tuple[PickSlot, Numbers]] = []
    total = np.zeros(rows.size)
    for owner, rules in _slots_by_owner(compiled, resolved):
        own = []
        for rule, slots in rules:
            given = _by_class_level(history, rule.amount, owner, [slot.level for slot in slots])
            given = np.broadcast_to(given, history.rows.size).reshape(rows.size, resolved.level)
            counts = floor(given)
            is_faulty = (order(given, counts) != 0) | (given < 0)
            if some(is_faulty):
                row, step = np.argwhere(is_faulty)[0]
                class_level = next(slot.class_level for slot in slots if slot.level == step + 1)
                amount = number_text(given[row, step])
                message = f"At level {class_level} this gives {amount} picks. Make it whole, and at least 0."
                raise BuildError(compiled.document.located(rule.amount.path, message))
            total += counts.sum(axis=1)
            if total.max() > MAX_PICKS:
                raise LimitError(f"This build has more picks than the limit of {MAX_PICKS:,}.")
            own += [(slot, counts[:, slot.level - 1]) for slot in slots]
        found += sorted(own, key=lambda entry: entry[0].level)
    return found


@lru_cache(maxsize=4096)
def _share_a_list(some_lists: tuple[str, ...], other_lists: tuple[str, ...]) -> bool:
    return not set(map(fold, some_lists)).isdisjoint(map(fold, other_lists))


def is_on_offer(compiled: CompiledRules, slot: PickSlot, ability: str) -> bool:
    """Whether a slot takes from one of an ability's lists. With no class and no lists, it takes anything."""
    return not (slot.lists or slot.owner) or _share_a_list(
        compiled.abilities[ability].entry.lists, slot.lists
    )


def _level_limits(
    compiled: CompiledRules, resolved: ResolvedBuild, owner: str
) -> list[tuple[BoundFormula, int]]:
    """Each limit on the level of what a class picks, with the character level from which it takes over."""
    rules = [(compiled.growth.learning, resolved.level_of(owner) if owner else 1)]
    for name in _family(resolved, owner):
        rules.append(
            (compiled.classes[name].learning, resolved.level_of(owner, compiled.classes.begins_at(name)))
        )
    return [(learning.max_level, since) for learning, since in rules if learning.max_level and since]


def highest_pick_level(evaluator: Evaluator, owner: str) -> Numbers:
    """The highest ability level that a class may pick in each row. The rows follow one build."""
    resolved = evaluator.rows.build
    highest = np.full(evaluator.rows.size, np.inf)
    for formula, since in _level_limits(evaluator.compiled, resolved, owner):
        own = _by_class_level(evaluator, formula, owner, range(since, resolved.level + 1))
        highest = np.where(evaluator.rows.level >= since, own, highest)
    return highest


def level_limit_reads_picks(compiled: CompiledRules, resolved: ResolvedBuild, owner: str) -> bool:
    """Whether one pick may change how high the next can be. In most games none does, and that saves much work."""
    limits = _level_limits(compiled, resolved, owner)
    reads = (quantity for formula, _ in limits for quantity in reached_by(compiled, formula, owner))
    return resolved.has_own_formulas or any(quantity.kind == "learned" for quantity in reads)


def is_above(ability_level: int, highest: Numbers) -> Mask:
    return order(ability_level, highest) > 0


def depends_on_holdings(compiled: CompiledRules, name: str) -> bool:
    """Whether anything but the slot can stand against picking an ability."""
    ability = compiled.abilities[name]
    return bool(ability.needs or ability.granted_by or ability.forbidden_by or ability.requires)


def pick_breaches(evaluator: Evaluator, name: str) -> Iterator[Breach]:
    """Each rule on picking an ability that does not depend on the slot, with the rows that would break it, if any."""
    ability = evaluator.compiled.abilities[name]
    subject = EntityId("abilities", name)
    for other in ability.forbidden_by:
        is_forbidden = numbers(evaluator, partial(Evaluator.holds, source=other), name) > 0
        yield Breach(Problem(ProblemKind.ABILITY_FORBIDDEN, subject, others=(other,)), is_forbidden)
    for needed in ability.needs:
        lacks = numbers_of(evaluator, Quantity("learned", needed)) == 0
        yield Breach(
            Problem(ProblemKind.ABILITY_NEEDED, subject, others=(EntityId("abilities", needed),)), lacks
        )
    if ability.granted_by:
        ranks = numbers_of(evaluator, Quantity("learned", name))
        yield Breach(Problem(ProblemKind.ABILITY_HELD, subject), ranks >= ability.entry.max_ranks)
    if gate := ability.requires:
        yield Breach(Problem(ProblemKind.GATE, subject, gate=FailedGate(gate)), failing(evaluator, gate))


def _slots_suffice(compiled: CompiledRules, bare: Rows, picks: Sequence[tuple[Holding, Mask]]) -> Mask:
    """The rows in which each pick can have a slot of its own."""
    slots = slot_counts(compiled, bare)
    # Picks that fit the same slots are alike here, so only their number matters.
    wanted: dict[tuple[int, ...], Numbers] = defaultdict(lambda: np.zeros(bare.size))
    for pick, is_made in picks:
        fitting = (
            place
            for place, (slot, _) in enumerate(slots)
            if slot.owner == pick.through
            and slot.level <= pick.from_level
            and is_on_offer(compiled, slot, pick.source.id)
        )
        wanted[tuple(fitting)] += is_made
    return can_be_matched(wanted, [counts for _, counts in slots])


def _is_blocked(
    compiled: CompiledRules, bare: Rows, pick: Holding, placed: Iterable[tuple[Holding, Mask]]
) -> Mask:
    """The rows in which something stands against a pick, given those that they have placed."""
    name = pick.source.id
    ability_level = compiled.abilities[name].entry.level
    rows = bare.at_level(pick.from_level)
    if depends_on_holdings(compiled, name) or level_limit_reads_picks(compiled, bare.build, pick.through):
        rows = rows.holding((other, ONE * is_placed) for other, is_placed in placed if some(is_placed))
    evaluator = evaluator_for(compiled, rows)
    is_blocked = np.zeros(rows.size, dtype=bool)
    if ability_level:
        is_blocked |= is_above(ability_level, highest_pick_level(evaluator, pick.through))
    for breach in pick_breaches(evaluator, name):
        is_blocked |= breach.rows
    return is_blocked


def _can_be_placed(compiled: CompiledRules, bare: Rows, picks: Sequence[tuple[Holding, Mask]]) -> Mask:
    """The rows in which the picks can be taken in this order, going round again for those that needed later ones."""
    placed = [(pick, np.zeros(bare.size, dtype=bool)) for pick, _ in picks]
    has_moved = True
    while has_moved:
        has_moved = False
        for (pick, is_made), (_, is_placed) in zip(picks, placed, strict=True):
            asking = np.flatnonzero(is_made & ~is_placed)
            if len(asking):
                so_far = ((other, column[asking]) for other, column in placed)
                is_placed[asking] = ~_is_blocked(compiled, bare.only(asking), pick, so_far)
                has_moved = has_moved or some(is_placed[asking])
    return np.all(
        [is_made == is_placed for (_, is_made), (_, is_placed) in zip(picks, placed, strict=True)], axis=0
    )


def _needed_first(
    compiled: CompiledRules, picks: Sequence[tuple[Holding, Mask]]
) -> list[tuple[Holding, Mask]]:
    """The same picks, with those that another pick of the same row needs moved to the front."""
    is_needed: dict[str, Mask] = defaultdict(lambda: np.False_)
    for pick, is_made in picks:
        for name in compiled.abilities[pick.source.id].needs:
            is_needed[name] = is_needed[name] | is_made
    front = [(pick, is_made & is_needed[pick.source.id]) for pick, is_made in picks]
    return front + [(pick, is_made & ~is_needed[pick.source.id]) for pick, is_made in picks]


def _within_limits(compiled: CompiledRules, bare: Rows, picks: Sequence[tuple[Holding, Mask]]) -> Mask:
    """The rows in which no pick is above the build's level, one rank too many, or the character's own already."""
    fits = np.ones(bare.size, dtype=bool)
    ranks: dict[str, Numbers] = defaultdict(lambda: np.zeros(bare.size))
    for pick, is_made in picks:
        name = pick.source.id
        ranks[name] += is_made
        fits &= ranks[name] <= compiled.abilities[name].entry.max_ranks
        if name in bare.build.held("abilities") or pick.from_level > bare.build.level:
            fits &= ~is_made
    return fits


def picks_fit(compiled: CompiledRules, rows: Rows) -> Mask:
    """The rows of one build in which every pick can be taken, with the class and at the level that it states."""
    fits = np.ones(rows.size, dtype=bool)
    all_picks = [
        (holding, np.broadcast_to(counts, rows.size)) for holding, counts in rows.holdings if holding.is_pick
    ]
    # As with one build, the rules of picks are not so much as read for a row that has none.
    picking = np.flatnonzero(np.logical_or.reduce([counts > 0 for _, counts in all_picks], axis=0))
    if not len(picking):
        return fits
    bare = rows.only(picking).without(lambda holding: holding.is_pick)
    # Each rank is a pick of its own.
    picks = [
        (pick, counts[picking] > rank) for pick, counts in all_picks for rank in range(int(counts.max()))
    ]
    may_fit = _within_limits(compiled, bare, picks) & _slots_suffice(compiled, bare, picks)
    is_placed = _can_be_placed(compiled, bare, [(pick, is_made & may_fit) for pick, is_made in picks])
    if not is_placed.all():
        unplaced = [(pick, is_made & ~is_placed) for pick, is_made in picks]
        is_placed = _can_be_placed(compiled, bare, _needed_first(compiled, unplaced))
    fits[picking] = may_fit & is_placed
    return fits
