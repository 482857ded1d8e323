"""Checks a ruleset's goals as it loads. analysis/goals.py works them out."""

from __future__ import annotations

from rpglab.engine.compiler.context import Compiler
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import BoundFormula, EntityId
from rpglab.engine.model.references import reference
from rpglab.errors import suggest
from rpglab.formula.tree import CHOOSE, LET, Name, Node, Op, Text, is_condition
from rpglab.schema.models.goals import Goal
from rpglab.text import fold, loose

AGGREGATES = ("lowest", "highest", "average", "median")
GOAL_CALLS = (*AGGREGATES, "of")
HAND_NAMES = ("rating", "reserve", "points", "budget", "action")


def row_names(compiled: CompiledRules, table: str) -> dict[str, str]:
    """Each name by which a goal can read a column of its table, with that column."""
    columns = compiled.tables[fold(table)].names
    spellings = (
        (spelling, key)
        for key, name in columns.items()
        for spelling in (fold(name), fold(name).replace(" ", "_"))
    )
    return {f"{prefix}.{spelling}": key for spelling, key in spellings for prefix in ("row", fold(table))}


def _check_calls(compiler: Compiler, site: BoundFormula) -> None:
    for call in site.formula.calls:
        if call.name in AGGREGATES and (len(call.args) != 1 or any(call.words)):
            usage = f"Write it as `{call.name}(hp)`: one formula, taken over all the builds."
        elif call.name == "of" and (
            len(call.args) != 2 or any(call.words) or not isinstance(call.args[0], Text)
        ):
            usage = "Write it as `of('name', hp)`: a build in quotes, then a formula."
        else:
            continue
        compiler.refuse(site.path, site.formula.pointed(call.span, usage))


def _is_arithmetic(node: Node) -> bool:
    """Whether a formula is plainly a number. Any but 0 would pass for true."""
    if not isinstance(node, Op) or is_condition(node):
        return False
    if node.name in (LET, CHOOSE, "using"):
        return _is_arithmetic(node.args[-1])
    return not (
        node.name in ("lowest", "highest", "of", "min", "max") and node.args and is_condition(node.args[-1])
    )


def _compile_goal(compiler: Compiler, name: str, goal: Goal) -> None:
    compiled, path, names = compiler.compiled, ("goals", name), list[str]()
    if goal.table and fold(goal.table) not in compiled.tables:
        if fold(goal.table) not in map(fold, compiled.rules.tables):
            compiler.refuse(
                (*path, "table"), f"There is no table `{goal.table}`.{suggest(goal.table, compiled.tables)}"
            )
        return
    if goal.table:
        names += row_names(compiled, goal.table)
    if goal.hands is not None:
        names += HAND_NAMES
        compiler.find_all("actions", goal.hands.actions, (*path, "hands", "actions"))
        for budget in goal.hands.budgets:
            if loose(budget) not in map(loose, compiled.rules.budgets):
                message = f"There is no budget `{budget}`.{suggest(budget, compiled.rules.budgets)}"
                compiler.refuse((*path, "hands", "budgets"), message)
    for key, text in (("require", goal.require), ("where", goal.where)):
        # A broken goal never falls back to a number: it would pass or fail for no reason.
        if site := compiler.optional(text, (*path, key), names=names, calls=GOAL_CALLS, fallback=None):
            compiled.formulas[EntityId("goals", name)][key,] = site
            _check_calls(compiler, site)
            root = site.formula.tree
            key_read = reference(compiled, root.id) if isinstance(root, Name) else None
            if key == "require" and (_is_arithmetic(root) or (key_read and key_read[0] == "stat")):
                compiler.refuse(
                    site.path,
                    "This is a number, not a condition. Compare it, as in `x >= 3` or `between(x, 3, 5)`.",
                )
    for stat, text in goal.stats.items():
        compiler.find("stats", stat, (*path, "stats", stat))
        compiler.site(text, (*path, "stats", stat))


def compile_goals(compiler: Compiler) -> None:
    for name, goal in compiler.compiled.rules.goals.items():
        _compile_goal(compiler, name, goal)
