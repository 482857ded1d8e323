"""A stat, from its base to its final value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from rpglab.engine.evaluation.rows import NOTHING
from rpglab.engine.evaluation.trace import Part
from rpglab.engine.model.records import ALL_ACTIONS, BoundFormula, CompiledModifier
from rpglab.formula.draw import drawn
from rpglab.formula.evaluate import each_item, mean
from rpglab.formula.functions import Numbers, every, some
from rpglab.formula.symbols import repeated
from rpglab.formula.values import Coded, Column, Mask, where

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Evaluator

# A modifier, and how many times each row holds it.
Held: TypeAlias = tuple[CompiledModifier, Numbers]


def earliest(evaluator: Evaluator, classes: Sequence[tuple[str, Mask]]) -> list[tuple[str, Mask]]:
    """Each class's mask, cut to the rows where it is the earliest. A subclass comes just before its class."""
    classes = [(name, mask) for name, mask in classes if some(mask)]
    if len(classes) < 2:
        return classes
    root, ranks = evaluator.compiled.root, evaluator.rows.ranks
    places = [
        np.where(mask, ranks.get(root(name), 0) - (root(name) != name) / 2, np.inf) for name, mask in classes
    ]
    first = reduce(np.minimum, places)
    return [(name, mask & (place == first)) for (name, mask), place in zip(classes, places, strict=True)]


def times_held(evaluator: Evaluator, rule: CompiledModifier) -> Numbers:
    compiled, source = evaluator.compiled, rule.source
    times = evaluator.holds(source)
    if rule.is_effect and ("uses",) in compiled.formulas[source]:
        return times * evaluator.operate(
            ">", mean(evaluator.get(("uses", source.id)), strict=evaluator.strict), NOTHING
        )
    if (
        source.section == "classes"
        and source.id in compiled.subclasses
        and "modifiers" in compiled.multi.first_only
    ):
        return evaluator.get(("classfirst", source.id))
    return times


def _modifiers(
    evaluator: Evaluator, targets: Iterable[str], kinds: tuple[str, ...], section: str = ""
) -> Iterator[Held]:
    for target in targets:
        for rule in evaluator.compiled.modifiers.get(target, ()):
            wanted = (
                rule.kind in kinds
                and rule.source in evaluator.possible
                and section in ("", rule.source.section)
            )
            if wanted and (not rule.is_effect or rule.source.id in evaluator.view.active):
                yield rule, times_held(evaluator, rule)
        for resolved, rule in evaluator.rows.modifiers.get(target, ()):
            if rule.kind in kinds and not section:
                yield rule, np.float64(1) * evaluator.rows.following([resolved])


def _targets(evaluator: Evaluator, name: str) -> tuple[str, ...]:
    return (name, ALL_ACTIONS) if evaluator.compiled.stat_rules[name].is_action else (name,)


def applied(evaluator: Evaluator, rule: CompiledModifier, times: Numbers, stat: str) -> tuple[Mask, Column]:
    """The rows to which a modifier applies, and what it comes to there."""
    if rule.when and some(times != 0):
        times = times * evaluator.test(rule.when, times != 0, stat=stat)
    if not some(mask := times != 0):
        return mask, NOTHING
    amount = evaluator.evaluate(rule.amount, mask, role=rule.kind, stat=stat)
    if rule.kind == "set":
        times = np.minimum(times, 1)
    if every(times == mask):
        return mask, amount
    evaluator.note(Part("times", times))
    if isinstance(amount, Coded):
        return mask, each_item(repeated, [amount, times], strict=evaluator.strict)
    return mask, evaluator.operate("*", amount, times)


def _highest_set(evaluator: Evaluator, name: str, modifiers: Iterable[Held]) -> tuple[Mask, Column]:
    covered, best = np.False_, NOTHING
    for rule, times in modifiers:
        mask, value = applied(evaluator, rule, times, name)
        wins = mask
        if some(mask & covered):
            old, new = (mean(column, strict=evaluator.strict) for column in (best, value))
            wins = mask & (~covered | (new > old) | np.isnan(new))
        covered, best = covered | mask, where(wins, value, best)
    return covered, best


def _base_options(evaluator: Evaluator, name: str) -> Iterator[tuple[Mask, Callable[[Mask], Column]]]:
    compiled = evaluator.compiled

    def of(site: BoundFormula) -> Callable[[Mask], Column]:
        return partial(evaluator.evaluate, site, role="base", stat=name)

    if name in evaluator.rows.own_stats:
        yield from (
            (mask, of(site))
            for site, mask in evaluator.rows.grouped(lambda resolved: resolved.stats.get(name))
        )
    if setters := list(_modifiers(evaluator, _targets(evaluator, name), ("set",))):
        covered, value = _highest_set(evaluator, name, setters)
        yield covered, lambda _: value
    if entries := {s: site for s, site in compiled.bases.get(name, {}).items() if s in evaluator.possible}:
        classes = [(s.id, evaluator.holds(s) > 0) for s in entries if s.section == "classes"]
        replacing = compiled.replacements.get(name, {})
        preferred = [
            c for c in classes if c[0] in replacing and compiled.root(c[0]) == evaluator.view.preferred
        ]
        for owner, mask in (*earliest(evaluator, preferred), *earliest(evaluator, classes)):
            yield mask, of(next(site for s, site in entries.items() if s == ("classes", owner)))
        yield from (
            (evaluator.holds(s) > 0, of(site)) for s, site in entries.items() if s.section != "classes"
        )
    yield np.True_, of(compiled.stat_rules[name].base)


def _drawn(evaluator: Evaluator, name: str, value: Column) -> Column:
    if not (isinstance(value, Coded) and evaluator.compiled.stats[name].rolled and evaluator.view.drawn):
        return value

    def draw(seed: int, _: Mask) -> Column:
        return each_item(lambda nodes: drawn(nodes[0], f"{seed}|{name}"), [value], strict=evaluator.strict)

    result = evaluator.first_of(
        (mask, partial(draw, seed)) for seed, mask in evaluator.rows.grouped(lambda p: p.seed)
    )
    evaluator.note(Part("drawn", result))
    return result


def base(evaluator: Evaluator, name: str) -> Column:
    return _drawn(evaluator, name, _undrawn_base(evaluator, name))


def _bonuses(evaluator: Evaluator, name: str) -> Numbers:
    return evaluator.rows.total(
        (resolved, *bonus) for resolved, bonus in evaluator.rows.bonuses.get(name, ())
    )


def permanent(evaluator: Evaluator, name: str) -> Numbers:
    """A score as a cap on improvements sees it: its base, its bonuses and what its people adds."""
    inborn = [
        applied(evaluator, *held, name)[1] for held in _modifiers(evaluator, [name], ("add",), "peoples")
    ]
    parts = (mean(part, strict=evaluator.strict) for part in (evaluator.get(("base", name)), *inborn))
    return sum(parts, _bonuses(evaluator, name))


def _modified(evaluator: Evaluator, name: str, value: Column, targets: tuple[str, ...]) -> Column:
    percents = []
    for rule, times in _modifiers(evaluator, targets, ("add", "percent")):
        mask, amount = applied(evaluator, rule, times, name)
        if some(mask) and rule.kind == "add":
            value = evaluator.operate("+", value, amount)
        elif some(mask):
            percents.append(amount)
    if percents:
        hundred = np.float64(100)
        value = evaluator.operate(
            "*",
            value,
            evaluator.operate("/", reduce(partial(evaluator.operate, "+"), percents, hundred), hundred),
        )
    return value


def _undrawn_base(evaluator: Evaluator, name: str) -> Column:
    compiled, rows = evaluator.compiled, evaluator.rows
    rules = compiled.stat_rules[name]
    if rules.is_action or any(
        name in other for other in (rows.own_stats, rows.modifiers, compiled.bases, compiled.set_stats)
    ):
        return evaluator.first_of(_base_options(evaluator, name))
    return evaluator.evaluate(rules.base, role="base", stat=name)


def _unlimited(evaluator: Evaluator, name: str) -> Column:
    value = _undrawn_base(evaluator, name)
    if name in evaluator.rows.bonuses:
        evaluator.note(Part("bonuses", bonuses := _bonuses(evaluator, name)))
        value = evaluator.operate("+", value, bonuses)
    if name in evaluator.rows.improved_stats:
        evaluator.note(Part("improvements", points := evaluator.get(("improved", name))))
        value = evaluator.operate("+", value, points)
    return _modified(evaluator, name, value, _targets(evaluator, name))


def _limited(
    evaluator: Evaluator, name: str, value: Column, lowest: BoundFormula | None, highest: BoundFormula | None
) -> Column:
    if not (lowest or highest):
        return value
    low, high = (
        site and evaluator.evaluate(site, role=r, stat=name)
        for site, r in ((lowest, "min"), (highest, "max"))
    )
    if lowest and highest:
        return evaluator.operate("clamp", value, low, high)
    return evaluator.operate("max", value, low) if lowest else evaluator.operate("min", value, high)


def final(evaluator: Evaluator, name: str) -> Column:
    rules = evaluator.compiled.stat_rules[name]
    return _drawn(
        evaluator, name, _limited(evaluator, name, _unlimited(evaluator, name), rules.lowest, rules.highest)
    )


def _unlimited_rating(evaluator: Evaluator, name: str) -> tuple[Column, BoundFormula | None]:
    rules = evaluator.compiled.stat_rules[name]
    if rules.is_action:
        return _unlimited(evaluator, name), rules.highest
    value, check = (
        evaluator.get(("stat", name)),
        evaluator.compiled.checks.get(evaluator.compiled.check_of.get(name, "")),
    )
    if check:
        value = evaluator.evaluate(check.rating, values={"value": value}, stat=name)
    return _modified(evaluator, name, value, (ALL_ACTIONS,)), check.ceiling if check else None


def rating(evaluator: Evaluator, name: str) -> Column:
    """What a check is rolled with: an action's own number, or a stat's as its check reads it."""
    if evaluator.compiled.stat_rules[name].is_action:
        return evaluator.get(("stat", name))
    value, ceiling = _unlimited_rating(evaluator, name)
    return _limited(evaluator, name, value, None, ceiling)


def reserve(evaluator: Evaluator, name: str) -> Column:
    """How much of a rating the ceiling cuts off, and so how many penalties it can absorb."""
    surplus = evaluator.operate("-", _unlimited_rating(evaluator, name)[0], evaluator.get(("rating", name)))
    return evaluator.operate("max", surplus, NOTHING)
