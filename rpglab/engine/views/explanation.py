"""Where a number comes from: a tracing frame's record, as a plain tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from rpglab.engine.evaluation.evaluator import Evaluator, View
from rpglab.engine.evaluation.results import Query, Reported, one
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.evaluation.trace import Part, Read
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import CHARACTER, NO_CLASS, BoundFormula, Key
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.errors import Error
from rpglab.formula.rolls import mean_of
from rpglab.formula.show import shown
from rpglab.formula.tree import Name, Number, Op
from rpglab.formula.values import Column, item
from rpglab.markup import rendered
from rpglab.text import number_text

_DEEPEST = 30
_ROLES = {
    "base": "base",
    "add": "add",
    "percent": "percent",
    "set": "set to",
    "when": "if",
    "times": "times",
    "min": "at least",
    "max": "at most",
    "drawn": "drawn from the seed",
}


@dataclass(frozen=True)
class ExplanationStep:
    label: str
    value: str
    formula: str = ""
    # Whose rule it is, and where that is written.
    source: str = ""
    place: str = ""
    steps: tuple[ExplanationStep, ...] = ()

    def walk(self, depth: int = 0) -> Iterator[tuple[int, ExplanationStep]]:
        yield depth, self
        for step in self.steps:
            yield from step.walk(depth + 1)


class Explanation:
    """Where a number comes from. It shows as a tree, in a notebook and in a terminal."""

    def __init__(self, value: Reported, title: str, root: ExplanationStep) -> None:
        self.value, self._title, self._root = value, title, root

    def to_frame(self) -> pd.DataFrame:
        """A row for each step, in reading order."""
        rows = [(depth, s.label, s.value, s.formula, s.source, s.place) for depth, s in self._root.walk()]
        return pd.DataFrame(rows, columns=["depth", "step", "value", "formula", "source", "place"])

    def __repr__(self) -> str:
        lines = [self._title]
        for depth, step in self._root.walk():
            formula, source = (
                f"  ←  {step.formula}" * bool(step.formula),
                f"  [{step.source}]" * bool(step.source),
            )
            lines.append(f"{'  ' * depth}{step.label} = {step.value}{formula}{source}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return rendered("explanation.html", title=self._title, root=self._root)


def value_text(column: Column) -> str:
    """A number; or a roll with its mean."""
    node = item(column)
    if not isinstance(node, Op) or node.free:
        return shown(node)
    try:
        return f"{shown(node)} (mean {number_text(mean_of(node))})"
    except Error:  # An attack has no mean before it has a target.
        return shown(node)


class _Telling:
    def __init__(self, compiled: CompiledRules) -> None:
        self.compiled = compiled
        self.told: set[tuple[View, Key]] = set()

    def origin(self, site: BoundFormula) -> tuple[str, str]:
        source, path = site.source, site.path
        if source == CHARACTER or path[:1] == ("build",):
            return "the build's own", ""
        place = self.compiled.document.located(path, "").removesuffix(": ")
        if source:
            return self.compiled.name(source.section, source.id.partition(":")[0]), place
        return "default" if path[-1:] == ("default",) or path[:2] == ("class_rules", "values") else "", place

    def reads(self, reads: Sequence[Read], depth: int) -> tuple[ExplanationStep, ...]:
        once = {
            (read.evaluator.view, read.key): read for read in reads if read.key[0] not in ("true", "false")
        }
        return tuple(self.quantity(read, depth) for read in once.values())

    def part(self, part: Part, depth: int, label: str = "") -> ExplanationStep:
        label, value = label or _ROLES.get(part.role, part.role) or "value", value_text(part.value)
        if part.site is None:
            return self.quantity(part.reads[0], depth) if part.reads else ExplanationStep(label, value)
        formula = part.site.formula
        if part.role == "when":
            value = "no" if item(part.value) == Number(0.0) else "yes"
        text = "" if isinstance(formula.tree, Number) else " ".join(formula.text.split())
        source, place = self.origin(part.site)
        source = "" if label.startswith(f"{source}:") else source
        return ExplanationStep(label, value, text, source, place, self.reads(part.reads, depth + 1))

    def quantity(self, read: Read, depth: int) -> ExplanationStep:
        evaluator, key = read.evaluator, read.key
        label, value = read.name, value_text(evaluator.known[key])
        if key[0] == "own" and depth and key[1] != NO_CLASS:
            label = f"{self.compiled.name('classes', key[1])}: {key[2]}"
        if not (parts := evaluator.parts[key]):
            return ExplanationStep(label, value, source="knob" if key[0] == "knob" else "")
        if (evaluator.view, key) in self.told or depth > _DEEPEST:
            return ExplanationStep(
                label, value, source="as above" if depth <= _DEEPEST else "explain this on its own"
            )
        self.told.add((evaluator.view, key))
        if len(parts) == 1 and parts[0].site and parts[0].role in ("", "base"):
            return self.part(parts[0], depth, label)
        if key[0] == "suffix":
            return self.part(parts[1]._replace(reads=parts[0].reads + parts[1].reads), depth, label)
        how = {"max": "the highest class's", "first": "the earliest class's", "sum": "the sum over classes"}
        formula = how[parts[0].role] if key[0] == "class" else ""
        return ExplanationStep(
            label, value, formula, steps=tuple(self.part(part, depth + 1) for part in parts)
        )


def explained(compiled: CompiledRules, resolved: ResolvedBuild, level: int, wanted: Query) -> Explanation:
    evaluator = Evaluator(compiled, Rows.along([(resolved, [level])]), tracing=True)
    value, telling = one(evaluator, wanted), _Telling(compiled)
    parts = evaluator.traced(wanted.work, wanted.name)[1]
    if not parts:
        evaluator.result(partial(Evaluator.get, key=("stat", wanted.name)), wanted.name)
        root = telling.quantity(Read(wanted.name, evaluator, ("stat", wanted.name)), 0)
    elif parts[0].site and isinstance(parts[0].site.formula.tree, Name) and parts[0].reads:
        root = telling.quantity(parts[0].reads[0], 0)
    else:
        root = ExplanationStep(
            wanted.name, value_text(parts[0].value), steps=telling.reads(parts[0].reads, 1)
        )
    if (
        compiled.settings.round
        and not isinstance(value, str)
        and "mean" not in root.value
        and number_text(value) != root.value
    ):
        root = ExplanationStep(root.label, number_text(value), "rounded", steps=(root,))
    at_level = f", at level {level}" if compiled.settings.max_level > 1 else ""
    return Explanation(value, f"{wanted.label} of {resolved.name}{at_level}", root)
