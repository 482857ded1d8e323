"""From a document to a book, reporting all of a ruleset's faults at once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rpglab.dice import HALF_STEP_RULES
from rpglab.engine.compiler.combat import compile_combat
from rpglab.engine.compiler.context import Compiler
from rpglab.engine.compiler.entities import compile_entities, compile_families, compile_learning
from rpglab.engine.compiler.goals import GOAL_CALLS, compile_goals
from rpglab.engine.compiler.slips import warn_of_slips
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import cycle_problems
from rpglab.engine.model.records import NO_CLASS, BoundFormula, CompiledCheck, CompiledStat
from rpglab.engine.model.references import RESERVED, checked
from rpglab.engine.model.tables import compile_tables
from rpglab.errors import RulesetError, listed, suggest
from rpglab.formula.functions import SIGNATURES
from rpglab.formula.notation import looks_like_dice
from rpglab.schema.document import Document
from rpglab.schema.models.ruleset import Action, Check
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold


def _check_ids(compiler: Compiler) -> None:
    rules = compiler.compiled.rules
    taken: dict[str, str] = {}
    for section in ("knobs", "stats", "actions", "tables"):
        for name in getattr(rules, section):
            key, path = fold(name), (section, name)
            if looks_like_dice(key):
                compiler.refuse(
                    path, f"`{name}` would be read as dice. Rename it, to `{name}_value` for example."
                )
            elif section == "tables":
                if key in SIGNATURES or key in ("using", "success", *GOAL_CALLS):
                    compiler.refuse(
                        path, f"`{name}` is a function. Rename the table, to `{name}_table` for example."
                    )
            elif key.partition(".")[0] in RESERVED:
                compiler.refuse(path, f"`{name}` is a reserved name. Rename it, to `my_{name}` for example.")
            elif taken.setdefault(key, section) != section:
                compiler.refuse(path, f"`{name}` is also in `{taken[key]}`. Rename one of the two.")
    half_step = compiler.compiled.knobs.get("half_step", "extra_die")
    if isinstance(half_step, str) and fold(half_step) not in HALF_STEP_RULES:
        message = f"`{half_step}` is not a half-step rule.{suggest(half_step, HALF_STEP_RULES)}"
        compiler.refuse(("knobs", "half_step"), message)


def _compile_tables(compiler: Compiler, earlier: CompiledRules | None) -> None:
    compiled = compiler.compiled
    if earlier and all(
        earlier.rules.tables.get(name) is table for name, table in compiled.rules.tables.items()
    ):
        compiled.tables = {name: earlier.tables[name] for name in map(fold, compiled.rules.tables)}
    else:
        compiled.tables = compile_tables(compiled.document, compiler.problems)


def _in_groups(compiler: Compiler, groups: Sequence[str], path: KeyPath) -> list[str]:
    stats = compiler.compiled.stats
    known = {fold(stat.group): stat.group for stat in stats.values() if stat.group}
    for group in groups:
        if fold(group) not in known:
            compiler.refuse(path, f"No stat has the group `{group}`.{suggest(group, known.values())}")
    return [name for name, stat in stats.items() if fold(stat.group) in map(fold, groups)]


def _compile_stats(compiler: Compiler) -> None:
    compiled = compiler.compiled
    bound: dict[str, str] = {}
    for name, stat in compiled.rules.stats.items():
        feeds, field = ("stat", name), "default" if stat.formula is None else "formula"
        compiled.stat_rules[name] = CompiledStat(
            compiler.site(getattr(stat, field), ("stats", name, field), None, feeds, fallback=stat.default),
            compiler.optional(stat.min, ("stats", name, "min"), None, feeds),
            compiler.optional(stat.max, ("stats", name, "max"), None, feeds, fallback="1e300"),
        )
        if stat.binds and bound.setdefault(stat.binds, name) != name:
            compiler.refuse(
                ("stats", name, "binds"), f"`{bound[stat.binds]}` binds {stat.binds} already. Keep one."
            )
    for name, suffix in compiled.rules.suffixes.items():
        _in_groups(compiler, suffix.group, ("suffixes", name, "group"))
        path = ("suffixes", name, "formula")
        compiled.suffixes[fold(name)] = compiler.site(
            suffix.formula, path, None, ("suffix", fold(name)), names=["value"]
        )


def _compile_check(compiler: Compiler, name: str, check: Check) -> None:
    compiled, path = compiler.compiled, ("checks", name)
    names = ["rating"]

    def sites(key: str, texts: dict[str, str], *, binds: bool = True) -> dict[str, BoundFormula]:
        found = {}
        for part, text in texts.items():
            at = (*path, key, part) if key != part else (*path, key)
            found[part] = compiler.site(text, at, None, ("check", name), names=names)
            names.extend([part] * binds)
        return found

    compiled.checks[name] = CompiledCheck(
        compiler.site(check.rating, (*path, "rating"), None, ("check", name), names=["value"]),
        compiler.optional(check.ceiling, (*path, "ceiling"), None, ("check", name)),
        sites("inputs", check.inputs),
        sites("rolls", check.rolls) | sites("roll", {"roll": check.roll}),
        sites("outcomes", check.outcomes, binds=False),
    )
    for stat in _in_groups(compiler, check.groups, (*path, "groups")):
        compiled.check_of.setdefault(stat, name)
    for outcome in check.successes:
        if outcome not in (outcomes := [*check.outcomes, check.otherwise]):
            compiler.refuse(
                (*path, "successes"), f"There is no outcome `{outcome}`.{suggest(outcome, outcomes)}"
            )


def _compile_action(compiler: Compiler, name: str, action: Action) -> None:
    compiled, path, feeds = compiler.compiled, ("actions", name), ("stat", name)
    check = (
        compiler.find("checks", action.check, (*path, "check"))
        if action.check
        else next(iter(compiled.checks), None)
    )
    ceiling, inputs = None, {}
    if check:
        compiled.check_of[name] = check
        if compiled.checks[check].ceiling:
            ceiling = compiler.optional(
                compiled.rules.checks[check].ceiling, ("checks", check, "ceiling"), None, feeds
            )
        inputs = {fold(key): key for key in compiled.checks[check].inputs}
    compiled.stat_rules[name] = CompiledStat(
        compiler.site(action.base, (*path, "base"), None, feeds),
        compiler.optional(action.min, (*path, "min"), None, feeds),
        compiler.optional(action.max, (*path, "max"), None, feeds) or ceiling,
        is_action=True,
    )
    compiled.action_inputs[name] = {}
    for key, text in action.inputs.items():
        at = (*path, "inputs", key)
        compiled.action_inputs[name][fold(key)] = compiler.site(
            text, at, None, ("check", name), names=["rating"]
        )
        if fold(key) not in inputs:
            compiler.refuse(at, f"The action's check has no input `{key}`.{suggest(key, inputs.values())}")


def _compile_class_rules(compiler: Compiler) -> None:
    compiled, rules = compiler.compiled, compiler.compiled.rules.class_rules
    for name, text in rules.values.items():
        path, feeds = ("class_rules", "values", name), ("own", NO_CLASS, fold(name))
        compiled.class_values[fold(name)][NO_CLASS] = compiler.site(text, path, None, feeds, in_class=True)
    for name, how in compiled.multi.combine.items():
        compiled.combine[fold(name)] = how
        if fold(name) not in compiled.class_values:
            message = f"No class has a value `{name}`.{suggest(name, compiled.class_values)}"
            compiled.warn_once(
                ("combine", name),
                compiled.document.located(("class_rules", "multi", "combine", name), message),
            )
    own = compiled.formulas[None]
    own["exp_curve",] = compiler.site(compiled.settings.exp_curve, ("settings", "exp_curve"))
    if compiled.multi.picks:
        own["picks",] = compiler.site(
            compiled.multi.picks.count, ("class_rules", "multi", "picks", "count"), in_class=True
        )
    if rules.improvements:
        in_groups = _in_groups(compiler, rules.improvements.group, ("class_rules", "improvements", "group"))
        compiled.improvable = in_groups or list(compiled.stats)
        for key, formula in (("points", rules.improvements.points), ("cap", rules.improvements.cap)):
            if site := compiler.optional(
                formula, ("class_rules", "improvements", key), None, ("improvements",)
            ):
                own["improvements", key] = site
    compile_learning(compiler, compiled.rules.learning, None)
    start = rules.start
    if start.min_classes > min(
        start.level, start.max_classes or start.level, compiled.multi.max_classes or start.level
    ):
        compiler.refuse(
            ("class_rules", "start"), "`min_classes` is more than the start's level or limits allow."
        )
    if start.level > compiled.settings.max_level:
        compiler.refuse(
            ("class_rules", "start", "level"), "The start is above `settings.max_level`. Lower it."
        )


def _differ_only_in_numbers(old: object, new: object) -> bool:
    if old is new or (type(old) in (int, float) and type(new) in (int, float)):
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        return list(old) == list(new) and all(map(_differ_only_in_numbers, old.values(), new.values()))
    return old == new


def compile_document(
    document: Document, reported: Iterable[object] = (), earlier: CompiledRules | None = None
) -> CompiledRules:
    """`earlier` is the book that the document is an edit of."""
    compiled = CompiledRules(document, reported)
    compiler = Compiler(compiled)
    for warning in document.warnings:
        compiled.warn_once(warning, warning)
    _check_ids(compiler)
    _compile_tables(compiler, earlier)
    _compile_stats(compiler)
    for name, check in compiled.rules.checks.items():
        _compile_check(compiler, name, check)
    for name, action in compiled.rules.actions.items():
        _compile_action(compiler, name, action)
    compile_families(compiler)
    compile_entities(compiler)
    _compile_class_rules(compiler)
    compile_combat(compiler)
    compile_goals(compiler)
    compiled.sites = [site for site in compiler.sites if site.formula.names or site.formula.calls]
    problems = [*document.problems, *compiler.problems]
    if earlier and _differ_only_in_numbers(earlier.document.data, document.data):
        # A slider's edit cannot change what reads what.
        compiled.references, compiled.wiring = earlier.references, earlier.wiring
    else:
        problems += [
            *(p for site in compiled.sites for p in checked(compiled, site)),
            *cycle_problems(compiled),
        ]
    if problems:
        raise RulesetError(listed(problems))
    warn_of_slips(compiler)
    return compiled
