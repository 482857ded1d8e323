"""A stat, from its base to its final value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from rpglab.engine.evaluation.rows import NOTHING
from rpglab.engine.evaluation.trace import Part
from rpglab.engine.model.records import ALL_ACTIONS, Rule, Site
from rpglab.formula.draw import drawn
from rpglab.formula.evaluate import each_item, mean
from rpglab.formula.functions import Numbers, every, some
from rpglab.formula.symbols import repeated
from rpglab.formula.values import Coded, Column, Mask, where

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Frame

# A modifier, and how many times each row holds it.
Held: TypeAlias = tuple[Rule, Numbers]


def earliest(frame: Frame, classes: Sequence[tuple[str, Mask]]) -> list[tuple[str, Mask]]:
    """Each class's mask, cut to the rows where it is the earliest. A subclass comes just before its class."""
    classes = [(name, mask) for name, mask in classes if some(mask)]
    if len(classes) < 2:
        return classes
    root, ranks = frame.book.root, frame.rows.ranks
    places = [
        np.where(mask, ranks.get(root(name), 0) - (root(name) != name) / 2, np.inf) for name, mask in classes
    ]
    first = reduce(np.minimum, places)
    return [(name, mask & (place == first)) for (name, mask), place in zip(classes, places, strict=True)]


def times_held(frame: Frame, rule: Rule) -> Numbers:
    book, source = frame.book, rule.source
    times = frame.holds(source)
    if rule.is_effect and ("uses",) in book.formulas[source]:
        return times * frame.operate(">", mean(frame.get(("uses", source.id)), strict=frame.strict), NOTHING)
    if source.section == "classes" and source.id in book.subclasses and "modifiers" in book.multi.first_only:
        return frame.get(("classfirst", source.id))
    return times


def _modifiers(
    frame: Frame, targets: Iterable[str], kinds: tuple[str, ...], section: str = ""
) -> Iterator[Held]:
    for target in targets:
        for rule in frame.book.modifiers.get(target, ()):
            wanted = (
                rule.kind in kinds and rule.source in frame.possible and section in ("", rule.source.section)
            )
            if wanted and (not rule.is_effect or rule.source.id in frame.view.active):
                yield rule, times_held(frame, rule)
        for plan, rule in frame.rows.modifiers.get(target, ()):
            if rule.kind in kinds and not section:
                yield rule, np.float64(1) * frame.rows.following([plan])


def _targets(frame: Frame, name: str) -> tuple[str, ...]:
    return (name, ALL_ACTIONS) if frame.book.stat_rules[name].is_action else (name,)


def applied(frame: Frame, rule: Rule, times: Numbers, stat: str) -> tuple[Mask, Column]:
    """The rows to which a modifier applies, and what it comes to there."""
    if rule.when and some(times != 0):
        times = times * frame.test(rule.when, times != 0, stat=stat)
    if not some(mask := times != 0):
        return mask, NOTHING
    amount = frame.evaluate(rule.amount, mask, role=rule.kind, stat=stat)
    if rule.kind == "set":
        times = np.minimum(times, 1)
    if every(times == mask):
        return mask, amount
    frame.note(Part("times", times))
    if isinstance(amount, Coded):
        return mask, each_item(repeated, [amount, times], strict=frame.strict)
    return mask, frame.operate("*", amount, times)


def _highest_set(frame: Frame, name: str, modifiers: Iterable[Held]) -> tuple[Mask, Column]:
    covered, best = np.False_, NOTHING
    for rule, times in modifiers:
        mask, value = applied(frame, rule, times, name)
        wins = mask
        if some(mask & covered):
            old, new = (mean(column, strict=frame.strict) for column in (best, value))
            wins = mask & (~covered | (new > old) | np.isnan(new))
        covered, best = covered | mask, where(wins, value, best)
    return covered, best


def _base_options(frame: Frame, name: str) -> Iterator[tuple[Mask, Callable[[Mask], Column]]]:
    book = frame.book

    def of(site: Site) -> Callable[[Mask], Column]:
        return partial(frame.evaluate, site, role="base", stat=name)

    if name in frame.rows.own_stats:
        yield from ((mask, of(site)) for site, mask in frame.rows.grouped(lambda plan: plan.stats.get(name)))
    if setters := list(_modifiers(frame, _targets(frame, name), ("set",))):
        covered, value = _highest_set(frame, name, setters)
        yield covered, lambda _: value
    if entries := {s: site for s, site in book.bases.get(name, {}).items() if s in frame.possible}:
        classes = [(s.id, frame.holds(s) > 0) for s in entries if s.section == "classes"]
        replacing = book.replacements.get(name, {})
        preferred = [c for c in classes if c[0] in replacing and book.root(c[0]) == frame.view.preferred]
        for owner, mask in (*earliest(frame, preferred), *earliest(frame, classes)):
            yield mask, of(next(site for s, site in entries.items() if s == ("classes", owner)))
        yield from ((frame.holds(s) > 0, of(site)) for s, site in entries.items() if s.section != "classes")
    yield np.True_, of(book.stat_rules[name].base)


def _drawn(frame: Frame, name: str, value: Column) -> Column:
    if not (isinstance(value, Coded) and frame.book.stats[name].rolled and frame.view.drawn):
        return value

    def draw(seed: int, _: Mask) -> Column:
        return each_item(lambda nodes: drawn(nodes[0], f"{seed}|{name}"), [value], strict=frame.strict)

    result = frame.first_of(
        (mask, partial(draw, seed)) for seed, mask in frame.rows.grouped(lambda p: p.seed)
    )
    frame.note(Part("drawn", result))
    return result


def base(frame: Frame, name: str) -> Column:
    return _drawn(frame, name, _undrawn_base(frame, name))


def _bonuses(frame: Frame, name: str) -> Numbers:
    return frame.rows.total((plan, *bonus) for plan, bonus in frame.rows.bonuses.get(name, ()))


def permanent(frame: Frame, name: str) -> Numbers:
    """A score as a cap on improvements sees it: its base, its bonuses and what its people adds."""
    inborn = [applied(frame, *held, name)[1] for held in _modifiers(frame, [name], ("add",), "peoples")]
    parts = (mean(part, strict=frame.strict) for part in (frame.get(("base", name)), *inborn))
    return sum(parts, _bonuses(frame, name))


def _modified(frame: Frame, name: str, value: Column, targets: tuple[str, ...]) -> Column:
    percents = []
    for rule, times in _modifiers(frame, targets, ("add", "percent")):
        mask, amount = applied(frame, rule, times, name)
        if some(mask) and rule.kind == "add":
            value = frame.operate("+", value, amount)
        elif some(mask):
            percents.append(amount)
    if percents:
        hundred = np.float64(100)
        value = frame.operate(
            "*", value, frame.operate("/", reduce(partial(frame.operate, "+"), percents, hundred), hundred)
        )
    return value


def _undrawn_base(frame: Frame, name: str) -> Column:
    book, rows = frame.book, frame.rows
    rules = book.stat_rules[name]
    if rules.is_action or any(
        name in other for other in (rows.own_stats, rows.modifiers, book.bases, book.set_stats)
    ):
        return frame.first_of(_base_options(frame, name))
    return frame.evaluate(rules.base, role="base", stat=name)


def _unlimited(frame: Frame, name: str) -> Column:
    value = _undrawn_base(frame, name)
    if name in frame.rows.bonuses:
        frame.note(Part("bonuses", bonuses := _bonuses(frame, name)))
        value = frame.operate("+", value, bonuses)
    if name in frame.rows.improved_stats:
        frame.note(Part("improvements", points := frame.get(("improved", name))))
        value = frame.operate("+", value, points)
    return _modified(frame, name, value, _targets(frame, name))


def _limited(frame: Frame, name: str, value: Column, lowest: Site | None, highest: Site | None) -> Column:
    if not (lowest or highest):
        return value
    low, high = (
        site and frame.evaluate(site, role=r, stat=name) for site, r in ((lowest, "min"), (highest, "max"))
    )
    if lowest and highest:
        return frame.operate("clamp", value, low, high)
    return frame.operate("max", value, low) if lowest else frame.operate("min", value, high)


def final(frame: Frame, name: str) -> Column:
    rules = frame.book.stat_rules[name]
    return _drawn(frame, name, _limited(frame, name, _unlimited(frame, name), rules.lowest, rules.highest))


def _unlimited_rating(frame: Frame, name: str) -> tuple[Column, Site | None]:
    rules = frame.book.stat_rules[name]
    if rules.is_action:
        return _unlimited(frame, name), rules.highest
    value, check = frame.get(("stat", name)), frame.book.checks.get(frame.book.check_of.get(name, ""))
    if check:
        value = frame.evaluate(check.rating, values={"value": value}, stat=name)
    return _modified(frame, name, value, (ALL_ACTIONS,)), check.ceiling if check else None


def rating(frame: Frame, name: str) -> Column:
    """What a check is rolled with: an action's own number, or a stat's as its check reads it."""
    if frame.book.stat_rules[name].is_action:
        return frame.get(("stat", name))
    value, ceiling = _unlimited_rating(frame, name)
    return _limited(frame, name, value, None, ceiling)


def reserve(frame: Frame, name: str) -> Column:
    """How much of a rating the ceiling cuts off, and so how many penalties it can absorb."""
    surplus = frame.operate("-", _unlimited_rating(frame, name)[0], frame.get(("rating", name)))
    return frame.operate("max", surplus, NOTHING)
