"""Compiles what holds for all classes: their families, default values, picks, improvements and start."""

from __future__ import annotations

from collections.abc import Sequence

from rpglab.engine.compiler.context import Compiler
from rpglab.engine.model.keys import NO_CLASS, EntityId, Quantity
from rpglab.engine.model.records import ClassValue, CompiledLearning, PickRule
from rpglab.errors import suggest
from rpglab.schema.models.entities import Learning
from rpglab.schema.models.fields import read_number
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold

# What a subclass cannot have, since it comes after its class was taken and has no levels of its own.
_CLASS_ONLY = ("gear", "multiclass", "max_level", "exp_curve", "default_subclass", "later_trained")


def compile_families(compiler: Compiler) -> None:
    """Puts each subclass under its class."""
    classes = compiler.compiled.classes
    index = compiler.compiled.names.index["classes"]
    for name, entry in compiler.compiled.spec.classes.items():
        path = ("classes", name)
        if entry.parent is None:
            if "at_level" in entry.model_fields_set:
                compiler.refuse((*path, "at_level"), "Only a subclass has `at_level`. Name its `parent`.")
            continue
        parent = index.get(entry.parent)
        if parent is None:
            compiler.refuse((*path, "parent"), index.complaint(entry.parent))
        elif parent not in classes.subclasses:
            compiler.refuse((*path, "parent"), f"`{parent}` is a subclass itself. Name a class.")
        else:
            classes.parents[name] = parent
            classes.subclasses[parent].append(name)
            for key in entry.model_fields_set.intersection(_CLASS_ONLY):
                compiler.refuse((*path, key), f"A subclass cannot have `{key}`. Put it on `{parent}`.")
            if entry.skills.later_count:
                message = f"A subclass gives its `count` whenever it begins. Put `later_count` on `{parent}`."
                compiler.refuse((*path, "skills", "later_count"), message)

    for name, options in classes.subclasses.items():
        typed = classes[name].entry.default_subclass
        named = index.get(typed) if typed else None
        if named and named in options:
            classes.default_subclasses[name] = named
        elif typed:
            message = f"`{typed}` is not a subclass of `{name}`.{suggest(typed, options)}"
            compiler.refuse(("classes", name, "default_subclass"), message)
        elif len(options) == 1:
            classes.default_subclasses[name] = options[0]


def compile_learning(compiler: Compiler, learning: Learning, source: EntityId | None) -> CompiledLearning:
    """How a class hands out picks; or, with no source, how the ruleset does."""
    path = (*(source or ()), "learning")
    rules = [
        PickRule(picks, compiler.bind(picks.count, (*path, "picks", place, "count"), source, in_class=True))
        for place, picks in enumerate(learning.picks or ())
    ]
    max_level = compiler.bind_optional(learning.max_level, (*path, "max_level"), source, in_class=True)
    return CompiledLearning(None if learning.picks is None else rules, max_level)


def _compile_default_values(compiler: Compiler) -> None:
    compiled = compiler.compiled
    for name, text in compiled.spec.class_rules.values.items():
        feeds = Quantity("own", fold(name), NO_CLASS)
        formula = compiler.bind(text, ("class_rules", "values", name), None, feeds, in_class=True)
        compiled.class_values.setdefault(fold(name), ClassValue()).formulas[NO_CLASS] = formula
    for name, how in compiled.classes.multi.combine.items():
        if fold(name) in compiled.class_values:
            compiled.class_values[fold(name)].combine = how
        else:
            message = f"No class has a value `{name}`.{suggest(name, compiled.class_values)}"
            compiler.warn(("combine", name), ("class_rules", "multi", "combine", name), message)


def _compile_growth(compiler: Compiler) -> None:
    compiled = compiler.compiled
    growth = compiled.growth
    growth.exp_curve = compiler.bind(compiled.settings.exp_curve, ("settings", "exp_curve"))
    if picks := compiled.classes.multi.picks:
        count = compiler.bind(picks.count, ("class_rules", "multi", "picks", "count"), in_class=True)
        growth.class_picks = PickRule(picks, count)
    if improvements := compiled.spec.class_rules.improvements:
        path = ("class_rules", "improvements")
        feeds = Quantity("improvements")
        growth.improvable = compiler.stats_in_groups(improvements.group, (*path, "group")) or list(
            compiled.stats
        )
        growth.improvement_points = compiler.bind(improvements.points, (*path, "points"), None, feeds)
        growth.improvement_cap = compiler.bind_optional(improvements.cap, (*path, "cap"), None, feeds)
    growth.learning = compile_learning(compiler, compiled.spec.learning, None)


def _stats_listed(compiler: Compiler, typed: Sequence[str], path: KeyPath) -> list[str]:
    """A bundled list does without a stat that the user has deleted."""
    if typed and not compiler.compiled.document.is_bundled(path):
        return list(dict.fromkeys(compiler.find_all("stats", typed, path)))
    return list(filter(None, map(compiler.compiled.names.index["stats"].get, typed)))


def _compile_allowances(compiler: Compiler) -> None:
    compiled = compiler.compiled
    growth = compiled.growth
    growth.wealth = compiler.bind_optional(compiled.settings.wealth, ("settings", "wealth"))
    growth.judged_by = _stats_listed(compiler, compiled.settings.judged_by, ("settings", "judged_by"))
    if point_buy := compiled.spec.point_buy:
        growth.bought_scores = _stats_listed(compiler, point_buy.stats, ("point_buy", "stats"))
        costs = sorted((cost, float(read_number(score) or 0)) for score, cost in point_buy.costs.items())
        growth.score_costs = {score: cost for cost, score in costs}


def _check_start(compiler: Compiler) -> None:
    classes = compiler.compiled.classes
    start = classes.start
    limits = (start.level, start.max_classes, classes.multi.max_classes)
    if start.min_classes > min(limit for limit in limits if limit):
        compiler.refuse(
            ("class_rules", "start"), "`min_classes` is more than the start's level or limits allow."
        )
    if start.level > classes.top_level():
        compiler.refuse(
            ("class_rules", "start", "level"), "The start is above `settings.max_level`. Lower it."
        )


def compile_class_rules(compiler: Compiler) -> None:
    _compile_default_values(compiler)
    _compile_growth(compiler)
    _compile_allowances(compiler)
    _check_start(compiler)
