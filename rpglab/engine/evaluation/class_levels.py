"""The quantities that say which classes a character has, in which order, and what its level has taken."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.rows import NOTHING, ONE
from rpglab.engine.model.keys import NO_CLASS, EntityId, Quantity
from rpglab.formula.functions import Numbers, some
from rpglab.formula.values import Column, Mask, put, where


def class_held(evaluator: Evaluator, name: str) -> Numbers:
    """1 where a class is held, or a subclass has begun. NO_CLASS is held by those who have no other."""
    rows = evaluator.rows
    classes = evaluator.compiled.classes
    if name == NO_CLASS:
        return ONE * (evaluator.get(Quantity("classes")) == 0)
    root = classes.root(name)
    level = rows.class_levels.get(root, NOTHING)
    if root == name:
        return ONE * (level > 0)
    choosing = [
        number for number, resolved in enumerate(rows.builds) if resolved.subclasses.get(root) == name
    ]
    return ONE * (rows.following(choosing) & (level >= classes.begins_at(name)))


def class_level(evaluator: Evaluator, name: str) -> Numbers:
    rows = evaluator.rows
    if name == NO_CLASS:
        return rows.level * evaluator.holds(EntityId("classes", NO_CLASS))
    root = evaluator.compiled.classes.root(name)
    level = ONE * rows.class_levels.get(root, NOTHING)
    return level if root == name else level * evaluator.holds(EntityId("classes", name))


def class_first(evaluator: Evaluator, name: str) -> Numbers:
    held = evaluator.holds(EntityId("classes", name))
    return held * (evaluator.rows.ranks[name] == 0) if name in evaluator.rows.class_levels else held


def scaled_level(evaluator: Evaluator, name: str) -> Numbers:
    """The level in a class; or the character's, where it lacks the class."""
    level = evaluator.get(Quantity("classlevel", name))
    return where(level > 0, level, evaluator.rows.level)


def classes_held(evaluator: Evaluator) -> Numbers:
    return ONE * sum((levels > 0 for levels in evaluator.rows.class_levels.values()), np.int16(0))


def classes_mastered(evaluator: Evaluator) -> Numbers:
    count = NOTHING
    for name, levels in evaluator.rows.class_levels.items():
        if cap := evaluator.compiled.classes.cap(name):
            count = count + (levels >= cap)
    return count


def _curve_of(evaluator: Evaluator, first_class: str, mask: Mask) -> Column:
    """The total that an experience curve asks for, as if all of a character's levels were in its first class."""
    compiled = evaluator.compiled
    places = np.flatnonzero(np.broadcast_to(mask, evaluator.rows.size))
    rows = evaluator.rows.only(places)
    formula = compiled.growth.exp_curve
    if first_class != NO_CLASS:
        formula = compiled.classes[first_class].exp_curve or formula
        rows = replace(rows, class_levels={first_class: rows.level}, ranks={first_class: NOTHING})
    totals = evaluator.over(rows).result(lambda at: at.evaluate(formula, at.rows.level > 1), "exp_curve")
    return put(NOTHING, places, totals, evaluator.rows.size)


def experience(evaluator: Evaluator) -> Column:
    """What a build says that it has, at its own level; and otherwise the least that the level takes."""
    rows = evaluator.rows
    totals = evaluator.first_of(
        (evaluator.get(Quantity("classfirst", name)) > 0, partial(_curve_of, evaluator, name))
        for name in (*rows.class_levels, NO_CLASS)
    )
    stated = rows.grouped(lambda each: None if each.experience is None else (each.level, each.experience))
    for (level, total), mask in stated:
        totals = where(mask & (rows.level == level), np.float64(total), totals)
    return totals


def earliest(evaluator: Evaluator, options: Sequence[tuple[str, Mask]]) -> list[tuple[str, Mask]]:
    """Each class's mask, cut to the rows where it is the earliest. A subclass comes just before its class."""
    options = [(name, mask) for name, mask in options if some(mask)]
    if len(options) < 2:
        return options
    places = []
    for name, mask in options:
        root = evaluator.compiled.classes.root(name)
        rank = evaluator.rows.ranks.get(root, 0)
        places.append(np.where(mask, rank if root == name else rank - 0.5, np.inf))
    first = reduce(np.minimum, places)
    return [(name, mask & (place == first)) for (name, mask), place in zip(options, places, strict=True)]
