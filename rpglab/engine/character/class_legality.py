"""The rules about levels and classes: the start and the top, the limits on mixing, and the gates on the way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from rpglab.engine.character.gates import Breach, failing, reads_level
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.quantities import evaluator_for
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import EntityId
from rpglab.engine.model.problems import FailedGate, Problem, ProblemKind
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.formula.functions import Numbers, some
from rpglab.formula.values import Mask


def _class_id(name: str) -> EntityId:
    return EntityId("classes", name)


def top_level(compiled: CompiledRules, resolved: ResolvedBuild) -> int:
    """The highest level that a build may reach. Where classes do not mix, its class may have its own."""
    has_own_top = resolved.path and not compiled.classes.can_mix
    return compiled.classes.top_level(resolved.path[0] if has_own_top else None)


def broken_limits(
    compiled: CompiledRules, levels: Numbers, caps: Numbers, new_cap: Numbers
) -> Iterator[tuple[ProblemKind, int, Mask]]:
    """Each limit that the game has on taking a further class, with its number and the rows that would break it.

    Along their last axis, `levels` has the levels in the classes held so far, and `caps` has the levels at which
    those are mastered. `new_cap` is that of the further class. A class with no cap has one that is out of reach.
    """
    classes = compiled.classes
    held = np.count_nonzero(levels, axis=-1)
    if most := classes.multi.max_classes:
        yield (
            ProblemKind.TOO_MANY_CLASSES if classes.can_mix else ProblemKind.ONE_CLASS_ONLY,
            most,
            held >= most,
        )
    if most := classes.multi.max_open:
        unmastered = np.count_nonzero((levels > 0) & (levels < caps), axis=-1)
        # A class of one level is mastered as it is taken.
        yield ProblemKind.TOO_MANY_UNMASTERED, most, (unmastered >= most) & (new_cap != 1)
    if most := classes.start.max_classes:
        yield (
            ProblemKind.TOO_MANY_AT_START,
            most,
            (held >= most) & (levels.sum(axis=-1) < classes.start.level),
        )


def _limit_problems(compiled: CompiledRules, held: Mapping[str, int], name: str) -> Iterator[Problem]:
    classes = compiled.classes
    caps = np.array([classes.cap(each) or np.inf for each in (*held, name)])
    for kind, limit, is_broken in broken_limits(compiled, np.array(list(held.values())), caps[:-1], caps[-1]):
        if is_broken:
            others = list(held)
            if kind is ProblemKind.TOO_MANY_UNMASTERED:
                others = [other for other in held if not classes.is_mastered(other, held[other])]
            yield Problem(kind, _class_id(name), limit=limit, others=tuple(map(_class_id, others)))


def people_problem(compiled: CompiledRules, resolved: ResolvedBuild, name: str) -> Problem | None:
    """The problem of a build whose people may not take a class."""
    found = map(compiled.names.index["peoples"].get, compiled.classes[name].entry.peoples)
    allowed = [people for people in found if people]
    for people in resolved.held("peoples"):
        if allowed and people not in allowed:
            others = tuple(EntityId("peoples", each) for each in (people, *allowed))
            return Problem(ProblemKind.PEOPLE_BARRED, _class_id(name), others=others)
    return None


def _gate_breaches(before: Evaluator, name: str, kind: ProblemKind) -> Iterator[Breach]:
    record = before.compiled.classes[name]
    gate = record.requires if kind is ProblemKind.CLASS_GATE else record.multiclass
    if gate is None:
        return
    rows = failing(before, gate)
    if some(rows):
        resolved = before.rows.build
        is_earlier = bool(resolved.bonuses or resolved.improve or reads_level(gate))
        yield Breach(
            Problem(kind, _class_id(name), gate=FailedGate(gate, is_earlier=is_earlier)), rows, before
        )


def _entry_breaches(before: Evaluator, name: str) -> Iterator[Breach]:
    """Whether the character may have a class or subclass at all."""
    if problem := people_problem(before.compiled, before.rows.build, name):
        yield Breach(problem)
    yield from _gate_breaches(before, name, ProblemKind.CLASS_GATE)


def step_breaches(
    compiled: CompiledRules, rows: Rows, held: Mapping[str, int], name: str
) -> Iterator[Breach]:
    """What stands against putting the next level into a class, after the build's first levels gave `held`."""
    classes = compiled.classes
    start = classes.start
    level = sum(held.values()) + 1
    if name in held and held[name] == classes.cap(name):
        yield Breach(Problem(ProblemKind.CLASS_MASTERED, _class_id(name), limit=held[name]))
    # This is the level after which the rest of the start is too short for the classes still needed.
    if name in held and level <= start.level and len(held) + start.level - level == start.min_classes - 1:
        yield Breach(Problem(ProblemKind.TOO_FEW_AT_START, _class_id(name), limit=start.min_classes))

    subclass = rows.build.subclasses.get(name)
    gains_subclass = subclass and classes.begins_at(subclass) == held.get(name, 0) + 1
    if name in held and not gains_subclass:
        return
    before = evaluator_for(compiled, rows.at_level(level - 1))
    if name not in held:
        if held:
            yield from map(Breach, _limit_problems(compiled, held, name))
        yield from _entry_breaches(before, name)
        if held and classes.can_mix:
            for other in held:
                yield from _gate_breaches(before, other, ProblemKind.LEAVING_GATE)
            yield from _gate_breaches(before, name, ProblemKind.JOINING_GATE)
    if subclass and gains_subclass:
        yield from _entry_breaches(before, subclass)


def _level_problems(compiled: CompiledRules, resolved: ResolvedBuild) -> Iterator[Problem]:
    start = compiled.classes.start.level
    top = top_level(compiled, resolved)
    if compiled.spec.class_rules.required and not resolved.path and compiled.classes.roots:
        yield Problem(ProblemKind.CLASS_REQUIRED)
    if resolved.level < start:
        yield Problem(ProblemKind.BELOW_START, level=resolved.level, limit=start)
    if resolved.level > top:
        yield Problem(ProblemKind.ABOVE_TOP, level=top + 1, limit=top)
    for bonus in resolved.bonuses:
        if bonus.level > top:
            yield Problem(ProblemKind.BONUS_ABOVE_TOP, level=bonus.level, limit=top)


def class_breaches(compiled: CompiledRules, rows: Rows) -> Iterator[Breach]:
    """All that is wrong with the levels and classes of rows that follow one build."""
    resolved = rows.build
    yield from map(Breach, _level_problems(compiled, resolved))
    held: Counter[str] = Counter()
    for level, name in enumerate(resolved.path, 1):
        for breach in step_breaches(compiled, rows, held, name):
            yield breach._replace(problem=replace(breach.problem, level=level))
        held[name] += 1
    for name, subclass in resolved.named_subclasses.items():
        needed = compiled.classes.begins_at(subclass)
        if held[name] < needed:
            last_level = resolved.level_of(name, held[name])
            yield Breach(
                Problem(ProblemKind.SUBCLASS_TOO_EARLY, _class_id(subclass), last_level, held[name], needed)
            )
