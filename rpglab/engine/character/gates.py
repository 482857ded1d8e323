"""A gate in words, and the least scores that would pass it."""

from __future__ import annotations

from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import number, numbers, stat_query
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.references import holders, reference
from rpglab.formula import tree
from rpglab.formula.show import shown
from rpglab.formula.tree import Name, Node, Number, Op
from rpglab.text import joined, number_text

_WITHOUT = "a character without "


def passes(evaluator: Evaluator, gate: BoundFormula) -> bool:
    """Whether the frame's one row passes."""
    return bool(numbers(evaluator, lambda at: at.test(gate), gate.formula.text))


def _threshold(compiled: CompiledRules, node: Node) -> tuple[tuple[str, ...], float] | None:
    """The quantity and the number in `str >= 13` or `str > 12`. The number may be a knob."""
    if not (isinstance(node, Op) and node.name in (">=", ">") and isinstance(node.args[0], Name)):
        return None
    limit = node.args[1]
    least = (
        limit.value
        if isinstance(limit, Number)
        else compiled.knobs.get(limit.id)
        if isinstance(limit, Name)
        else None
    )
    if (key := reference(compiled, node.args[0].id)) is None or not isinstance(least, int | float):
        return None
    return (key, least) if node.name == ">=" else (key, least + 1) if least == int(least) else None


def _subject(compiled: CompiledRules, key: tuple[str, ...]) -> str | None:
    if key[0] == "stat":
        return compiled.name("stats", key[1])
    if key[0] == "classlevel" and len(key) == 2:
        return f"{compiled.name('classes', key[1])} level"
    return "level" if key == ("level",) else None


def in_words(compiled: CompiledRules, node: Node, *, nested: bool = False) -> str:
    """`Strength or Dexterity 13`. What has no plain wording is shown as its formula."""
    if isinstance(node, Op) and node.name in (tree.AND, tree.OR):
        word = "and" if node.name == tree.AND else "or"
        limits = [
            found for arg in node.args if (found := _threshold(compiled, arg)) and found[0][0] == "stat"
        ]
        if len(limits) == len(node.args) and len({least for _, least in limits}) == 1:
            text = f"{joined((compiled.name('stats', key[1]) for key, _ in limits), word)} {number_text(limits[0][1])}"
        else:
            text = joined((in_words(compiled, arg, nested=True) for arg in node.args), word)
        return f"({text})" if nested else text
    if (limit := _threshold(compiled, node)) and (subject := _subject(compiled, limit[0])):
        return f"{subject} {number_text(limit[1])}"
    if limit and limit[0] == ("mastered",):
        word = compiled.rules.class_rules.word
        return f"a mastered {word}" if limit[1] == 1 else f"mastery of {number_text(limit[1])}"
    negated = isinstance(node, Op) and node.name == tree.NOT
    name = node.args[0] if isinstance(node, Op) and negated else node
    if isinstance(name, Name) and (key := reference(compiled, name.id)) and key[0] == "has":
        return _WITHOUT * negated + compiled.name(*holders(compiled, key[1])[0])
    return f"`{shown(node)}`"


def demand(compiled: CompiledRules, gate: BoundFormula) -> str:
    """`needs Intelligence 13`, or `is ruled out by Sprite`."""
    words, node = in_words(compiled, gate.formula.tree), gate.formula.tree
    if isinstance(node, Op) and node.name == tree.NOT and words.startswith(_WITHOUT):
        return f"is ruled out by {words.removeprefix(_WITHOUT)}"
    return f"needs {words}"


def _stats_read(compiled: CompiledRules, gate: BoundFormula) -> list[str]:
    keys = (reference(compiled, name.id) for name in gate.formula.names)
    return list(dict.fromkeys(key[1] for key in keys if key and key[0] in ("stat", "suffix")))


def need(evaluator: Evaluator, gate: BoundFormula, when: str = "") -> str:
    """`needs Intelligence 13, and it has Intelligence 10`."""
    compiled = evaluator.compiled
    has = [
        f"{compiled.name('stats', s)} {number_text(number(evaluator, stat_query(compiled, s)))}"
        for s in _stats_read(compiled, gate)
    ]
    has += [f"level {evaluator.rows.level:.0f}"] * any(name.id == "level" for name in gate.formula.names)
    return demand(compiled, gate) + (f", and {when}it has {joined(has)}" if has else "")


def scores_to_pass(evaluator: Evaluator, node: Node) -> dict[str, float]:
    """A guess at own scores that would pass, from the gate's `stat >= number` parts. The caller must try it."""
    compiled = evaluator.compiled

    def final(stat: str, kind: str = "stat") -> float:
        return number(evaluator, stat_query(compiled, stat, kind))

    if isinstance(node, Op) and node.name in (tree.AND, tree.OR):
        options = [scores_to_pass(evaluator, arg) for arg in node.args]
        if node.name == tree.AND:
            return {stat: score for option in options for stat, score in option.items()}
        if any(
            (limit := _threshold(compiled, arg)) and limit[0][0] == "stat" and not o
            for arg, o in zip(node.args, options, strict=True)
        ):
            return {}
        costs = [(sum(score - final(s, "base") for s, score in o.items()), o) for o in options if o]
        return min(costs, key=lambda cost: cost[0])[1] if costs else {}
    if (
        (limit := _threshold(compiled, node))
        and limit[0][0] == "stat"
        and final(stat := limit[0][1]) < limit[1]
    ):
        return {stat: final(stat, "base") + limit[1] - final(stat)}
    return {}
