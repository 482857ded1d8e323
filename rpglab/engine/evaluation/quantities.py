"""How each kind of quantity is worked out. A key is a name in QUANTITIES, then that function's arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import TYPE_CHECKING

import numpy as np

from rpglab.engine.evaluation import class_values, improvements, stats
from rpglab.engine.evaluation.rows import NOTHING, Rows
from rpglab.engine.evaluation.trace import Part, Read
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import NO_CLASS, EntityId
from rpglab.engine.model.references import holders
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.formula.functions import Numbers
from rpglab.formula.tree import Text
from rpglab.formula.values import Column, Mask, single, where
from rpglab.text import fold

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Evaluator

_ONE = np.float64(1)


def possible_sources(compiled: CompiledRules, rows: Rows) -> set[EntityId]:
    found = {EntityId("classes", name) for name in (NO_CLASS, *rows.class_levels)} | set(rows.holdings)
    found |= {
        EntityId("classes", subclass)
        for resolved in rows.plans
        for name, subclass in resolved.subclasses.items()
        if name in rows.class_levels
    }
    return found | {
        EntityId("abilities", name) for source in found for name, _ in compiled.granted_by.get(source, ())
    }


def _any(columns: Iterable[Numbers]) -> Numbers:
    return np.minimum(reduce(np.maximum, columns, NOTHING), 1)


def _knob(evaluator: Evaluator, name: str) -> Column:
    value = evaluator.compiled.knobs[name]
    return single(Text(value)) if isinstance(value, str) else np.float64(value)


def _class_level(evaluator: Evaluator, name: str) -> Numbers:
    rows, root = evaluator.rows, evaluator.compiled.root(name)
    if name == NO_CLASS:
        return rows.level * evaluator.holds(EntityId("classes", NO_CLASS))
    level = rows.class_levels.get(root, NOTHING)
    return level if root == name else level * evaluator.holds(EntityId("classes", name))


def _class_first(evaluator: Evaluator, name: str) -> Numbers:
    held = evaluator.holds(EntityId("classes", name))
    return held * (evaluator.rows.ranks[name] == 0) if name in evaluator.rows.class_levels else held


def _scaled_level(evaluator: Evaluator, name: str) -> Numbers:
    level = evaluator.get(("classlevel", name))
    return where(level > 0, level, evaluator.rows.level)


def _classes(evaluator: Evaluator) -> Numbers:
    return sum((evaluator.holds(EntityId("classes", name)) for name in evaluator.rows.class_levels), NOTHING)


def _mastered(evaluator: Evaluator) -> Numbers:
    caps = ((levels, evaluator.compiled.cap(name)) for name, levels in evaluator.rows.class_levels.items())
    return sum((levels >= cap for levels, cap in caps if cap), NOTHING)


def _own_holdings(evaluator: Evaluator, source: EntityId) -> Numbers:
    entries = evaluator.rows.holdings.get(source)
    return (
        evaluator.rows.total((resolved, h.times, h.from_level) for resolved, h in entries)
        if entries
        else NOTHING
    )


def _held(evaluator: Evaluator, section: str, name: str) -> Numbers:
    compiled, rows = evaluator.compiled, evaluator.rows
    if section == "abilities":
        replaced = _any(evaluator.get(("learned", other)) for other in compiled.replacers.get(name, ()))
        return evaluator.get(("learned", name)) * (1 - replaced)
    if section != "classes":
        return _own_holdings(evaluator, EntityId(section, name))
    if name == NO_CLASS:
        return _ONE * (evaluator.get(("classes",)) == 0)
    root = compiled.root(name)
    level = rows.class_levels.get(root, NOTHING)
    if root == name:
        return _ONE * (level > 0)
    chosen = next(
        (mask for sub, mask in rows.grouped(lambda p: p.subclasses.get(root)) if sub == name), np.False_
    )
    return _ONE * (chosen & (level >= compiled.class_entry(name).at_level))


def granted(evaluator: Evaluator, source: EntityId, level: int) -> Numbers:
    """1 where a source is held, and has reached the class level at which it grants something."""
    if source.section == "classes" and source in evaluator.possible:
        return _ONE * (evaluator.get(("classlevel", source.id)) >= max(level, 1))
    return np.minimum(evaluator.holds(source), 1)


def _learned(evaluator: Evaluator, name: str) -> Numbers:
    """The ranks held in an ability, even if a later one has replaced it."""
    compiled, source = evaluator.compiled, EntityId("abilities", name)
    if source not in evaluator.possible:
        return NOTHING
    given = sum(
        (granted(evaluator, *g) for g in compiled.grants.get(name, ()) if g[0] in evaluator.possible), NOTHING
    )
    # A pick's gate is checked once, when it is taken, so that it may raise the stat that it asks for.
    if gate := compiled.formulas[source].get(("requires",)):
        given = given * evaluator.test(gate, given > 0)
    ability = compiled.rules.abilities.get(name)
    ranks = np.minimum(given + _own_holdings(evaluator, source), ability.max_ranks if ability else 1)
    if forbidders := compiled.forbidders.get(name):
        return ranks * (1 - _any(evaluator.holds(forbidder) for forbidder in forbidders))
    return ranks


def owners(evaluator: Evaluator, source: EntityId) -> Iterator[tuple[str, Mask]]:
    """The class to which an ability belongs in each row. The first mask that covers a row counts."""
    compiled, rows = evaluator.compiled, evaluator.rows
    if source.section == "abilities":
        for resolved, holding in rows.holdings.get(source, ()):
            if holding.through:
                yield holding.through, rows.following([resolved])
        if scaled := compiled.scales_with.get(source.id):
            yield scaled, rows.class_levels.get(scaled, NOTHING) > 0
        grants = [grant for grant in compiled.grants.get(source.id, ()) if grant[0].section == "classes"]
        for name, mask in stats.earliest(evaluator, [(g[0].id, granted(evaluator, *g) > 0) for g in grants]):
            yield compiled.root(name), mask
    yield evaluator.view.preferred, np.True_


def _has(evaluator: Evaluator, name: str) -> Numbers:
    return reduce(np.maximum, (evaluator.holds(source) for source in holders(evaluator.compiled, name)))


def trains(evaluator: Evaluator, source: EntityId, mode: str) -> Numbers:
    held = evaluator.holds(source)
    return (
        held if mode == "always" else held * (evaluator.get(("classfirst", source.id)) == (mode == "first"))
    )


def _trained(evaluator: Evaluator, tag: str) -> Numbers:
    chosen, trainers = evaluator.rows.skills.get(tag), evaluator.compiled.trainers.get(tag, ())
    found = [evaluator.rows.total((resolved, 1, level) for resolved, level in chosen)] if chosen else []
    return _any(
        found + [trains(evaluator, source, mode) for source, mode in trainers if source in evaluator.possible]
    )


def _of_ability(evaluator: Evaluator, name: str, *field: str) -> Column:
    source = EntityId("abilities", name)
    return evaluator.evaluate(evaluator.compiled.formulas[source][field], evaluator.holds(source) != 0)


def _gear(evaluator: Evaluator, slot: str, name: str) -> Column:
    compiled = evaluator.compiled

    def worn(resolved: ResolvedBuild) -> str | None:
        equipped = (gear.name for gear in resolved.gear if gear.equipped)
        return next((item for item in equipped if fold(compiled.rules.items[item].slot or "") == slot), None)

    def value(item: str, mask: Mask) -> Column:
        site = compiled.formulas[EntityId("items", item)].get(("values", name))
        return evaluator.evaluate(site, mask) if site else np.float64(not name)

    return evaluator.first_of(
        (mask & (evaluator.holds(EntityId("items", item)) > 0), partial(value, item))
        for item, mask in evaluator.rows.grouped(worn)
    )


def _suffix(evaluator: Evaluator, stat: str, suffix: str) -> Column:
    value = evaluator.get(key := ("stat", stat))
    evaluator.note(Part("value", value, None, (Read(stat, evaluator.home_of(key), key),)))
    return evaluator.evaluate(evaluator.compiled.suffixes[suffix], values={"value": value}, stat=stat)


def _usable(evaluator: Evaluator, action: str) -> Numbers:
    entry = evaluator.compiled.rules.actions.get(action)
    if entry is None or not entry.needs_item:
        return _ONE
    return _any(evaluator.holds(source) for source in evaluator.compiled.enablers.get(action, ()))


QUANTITIES: dict[str, Callable[..., Column]] = {
    "stat": stats.final,
    "base": stats.base,
    "improved": improvements.improved,
    "rating": stats.rating,
    "reserve": stats.reserve,
    "usable": _usable,
    "suffix": _suffix,
    "knob": _knob,
    "true": lambda evaluator: _ONE,
    "false": lambda evaluator: NOTHING,
    "level": lambda evaluator: evaluator.rows.level,
    "scaled": _scaled_level,
    "classlevel": _class_level,
    "classfirst": _class_first,
    "classes": _classes,
    "mastered": _mastered,
    "class": class_values.combined,
    "own": class_values.own,
    "place": class_values.place,
    "held": _held,
    "learned": _learned,
    "has": _has,
    "trained": _trained,
    "uses": lambda evaluator, name: _of_ability(evaluator, name, "uses"),
    "ability": lambda evaluator, name, value: _of_ability(evaluator, name, "values", value),
    "gear": _gear,
}
