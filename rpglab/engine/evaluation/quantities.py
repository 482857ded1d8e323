"""How each kind of quantity is worked out. A key is a name in QUANTITIES, then that function's arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import TYPE_CHECKING

import numpy as np

from rpglab.engine.evaluation import class_values, improvements, stats
from rpglab.engine.evaluation.rows import NOTHING, Rows
from rpglab.engine.evaluation.trace import Part, Read
from rpglab.engine.model.compiled_rules import Book
from rpglab.engine.model.records import NO_CLASS, Source
from rpglab.engine.model.references import holders
from rpglab.engine.model.resolved_build import Plan
from rpglab.formula.functions import Numbers
from rpglab.formula.tree import Text
from rpglab.formula.values import Column, Mask, single, where
from rpglab.text import fold

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Frame

_ONE = np.float64(1)


def possible_sources(book: Book, rows: Rows) -> set[Source]:
    found = {Source("classes", name) for name in (NO_CLASS, *rows.class_levels)} | set(rows.holdings)
    found |= {
        Source("classes", subclass)
        for plan in rows.plans
        for name, subclass in plan.subclasses.items()
        if name in rows.class_levels
    }
    return found | {
        Source("abilities", name) for source in found for name, _ in book.granted_by.get(source, ())
    }


def _any(columns: Iterable[Numbers]) -> Numbers:
    return np.minimum(reduce(np.maximum, columns, NOTHING), 1)


def _knob(frame: Frame, name: str) -> Column:
    value = frame.book.knobs[name]
    return single(Text(value)) if isinstance(value, str) else np.float64(value)


def _class_level(frame: Frame, name: str) -> Numbers:
    rows, root = frame.rows, frame.book.root(name)
    if name == NO_CLASS:
        return rows.level * frame.holds(Source("classes", NO_CLASS))
    level = rows.class_levels.get(root, NOTHING)
    return level if root == name else level * frame.holds(Source("classes", name))


def _class_first(frame: Frame, name: str) -> Numbers:
    held = frame.holds(Source("classes", name))
    return held * (frame.rows.ranks[name] == 0) if name in frame.rows.class_levels else held


def _scaled_level(frame: Frame, name: str) -> Numbers:
    level = frame.get(("classlevel", name))
    return where(level > 0, level, frame.rows.level)


def _classes(frame: Frame) -> Numbers:
    return sum((frame.holds(Source("classes", name)) for name in frame.rows.class_levels), NOTHING)


def _mastered(frame: Frame) -> Numbers:
    caps = ((levels, frame.book.cap(name)) for name, levels in frame.rows.class_levels.items())
    return sum((levels >= cap for levels, cap in caps if cap), NOTHING)


def _own_holdings(frame: Frame, source: Source) -> Numbers:
    entries = frame.rows.holdings.get(source)
    return frame.rows.total((plan, h.times, h.from_level) for plan, h in entries) if entries else NOTHING


def _held(frame: Frame, section: str, name: str) -> Numbers:
    book, rows = frame.book, frame.rows
    if section == "abilities":
        replaced = _any(frame.get(("learned", other)) for other in book.replacers.get(name, ()))
        return frame.get(("learned", name)) * (1 - replaced)
    if section != "classes":
        return _own_holdings(frame, Source(section, name))
    if name == NO_CLASS:
        return _ONE * (frame.get(("classes",)) == 0)
    root = book.root(name)
    level = rows.class_levels.get(root, NOTHING)
    if root == name:
        return _ONE * (level > 0)
    chosen = next(
        (mask for sub, mask in rows.grouped(lambda p: p.subclasses.get(root)) if sub == name), np.False_
    )
    return _ONE * (chosen & (level >= book.class_entry(name).at_level))


def granted(frame: Frame, source: Source, level: int) -> Numbers:
    """1 where a source is held, and has reached the class level at which it grants something."""
    if source.section == "classes" and source in frame.possible:
        return _ONE * (frame.get(("classlevel", source.id)) >= max(level, 1))
    return np.minimum(frame.holds(source), 1)


def _learned(frame: Frame, name: str) -> Numbers:
    """The ranks held in an ability, even if a later one has replaced it."""
    book, source = frame.book, Source("abilities", name)
    if source not in frame.possible:
        return NOTHING
    given = sum((granted(frame, *g) for g in book.grants.get(name, ()) if g[0] in frame.possible), NOTHING)
    # A pick's gate is checked once, when it is taken, so that it may raise the stat that it asks for.
    if gate := book.formulas[source].get(("requires",)):
        given = given * frame.test(gate, given > 0)
    ability = book.rules.abilities.get(name)
    ranks = np.minimum(given + _own_holdings(frame, source), ability.max_ranks if ability else 1)
    if forbidders := book.forbidders.get(name):
        return ranks * (1 - _any(frame.holds(forbidder) for forbidder in forbidders))
    return ranks


def owners(frame: Frame, source: Source) -> Iterator[tuple[str, Mask]]:
    """The class to which an ability belongs in each row. The first mask that covers a row counts."""
    book, rows = frame.book, frame.rows
    if source.section == "abilities":
        for plan, holding in rows.holdings.get(source, ()):
            if holding.through:
                yield holding.through, rows.following([plan])
        if scaled := book.scales_with.get(source.id):
            yield scaled, rows.class_levels.get(scaled, NOTHING) > 0
        grants = [grant for grant in book.grants.get(source.id, ()) if grant[0].section == "classes"]
        for name, mask in stats.earliest(frame, [(g[0].id, granted(frame, *g) > 0) for g in grants]):
            yield book.root(name), mask
    yield frame.view.preferred, np.True_


def _has(frame: Frame, name: str) -> Numbers:
    return reduce(np.maximum, (frame.holds(source) for source in holders(frame.book, name)))


def trains(frame: Frame, source: Source, mode: str) -> Numbers:
    held = frame.holds(source)
    return held if mode == "always" else held * (frame.get(("classfirst", source.id)) == (mode == "first"))


def _trained(frame: Frame, tag: str) -> Numbers:
    chosen, trainers = frame.rows.skills.get(tag), frame.book.trainers.get(tag, ())
    found = [frame.rows.total((plan, 1, level) for plan, level in chosen)] if chosen else []
    return _any(
        found + [trains(frame, source, mode) for source, mode in trainers if source in frame.possible]
    )


def _of_ability(frame: Frame, name: str, *field: str) -> Column:
    source = Source("abilities", name)
    return frame.evaluate(frame.book.formulas[source][field], frame.holds(source) != 0)


def _gear(frame: Frame, slot: str, name: str) -> Column:
    book = frame.book

    def worn(plan: Plan) -> str | None:
        equipped = (gear.name for gear in plan.gear if gear.equipped)
        return next((item for item in equipped if fold(book.rules.items[item].slot or "") == slot), None)

    def value(item: str, mask: Mask) -> Column:
        site = book.formulas[Source("items", item)].get(("values", name))
        return frame.evaluate(site, mask) if site else np.float64(not name)

    return frame.first_of(
        (mask & (frame.holds(Source("items", item)) > 0), partial(value, item))
        for item, mask in frame.rows.grouped(worn)
    )


def _suffix(frame: Frame, stat: str, suffix: str) -> Column:
    value = frame.get(key := ("stat", stat))
    frame.note(Part("value", value, None, (Read(stat, frame.home_of(key), key),)))
    return frame.evaluate(frame.book.suffixes[suffix], values={"value": value}, stat=stat)


def _usable(frame: Frame, action: str) -> Numbers:
    entry = frame.book.rules.actions.get(action)
    if entry is None or not entry.needs_item:
        return _ONE
    return _any(frame.holds(source) for source in frame.book.enablers.get(action, ()))


QUANTITIES: dict[str, Callable[..., Column]] = {
    "stat": stats.final,
    "base": stats.base,
    "improved": improvements.improved,
    "rating": stats.rating,
    "reserve": stats.reserve,
    "usable": _usable,
    "suffix": _suffix,
    "knob": _knob,
    "true": lambda frame: _ONE,
    "false": lambda frame: NOTHING,
    "level": lambda frame: frame.rows.level,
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
    "uses": lambda frame, name: _of_ability(frame, name, "uses"),
    "ability": lambda frame, name, value: _of_ability(frame, name, "values", value),
    "gear": _gear,
}
