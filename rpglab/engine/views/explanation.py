"""Where a number comes from: a tracing evaluator's record, as a plain tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.memory import Contest, FunctionUse, Memory, Part, Read
from rpglab.engine.evaluation.results import Query, Reported, one_value
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import CHARACTER, NO_CLASS, Quantity
from rpglab.engine.model.records import BoundFormula
from rpglab.errors import Error
from rpglab.formula.rolls import mean_of
from rpglab.formula.show import has_functions_written_out, shown
from rpglab.formula.tree import ZERO, Name, Number, Op
from rpglab.formula.values import Coded, Column, item
from rpglab.markup import rendered
from rpglab.text import number_text, one_line

_DEEPEST = 30
# The words for the roles of an evaluator's parts, where they are not the roles themselves.
_ROLES = {"set": "set to", "when": "if", "min": "at least", "max": "at most", "drawn": "drawn from the seed"}
_COMBINING = {"max": "the highest class's", "first": "the earliest class's", "sum": "the sum over classes"}


@dataclass(frozen=True)
class ExplanationStep:
    """One line of an explanation, with the lines that it rests on."""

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
    """Where a number comes from. `Build.explain` makes one, and it shows as a tree in a notebook or a terminal.

    Attributes:
        value: The number that is explained, as `Build.value` gives it.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({"stats": {"con": 3, "hp": "10 + 2 * con"}})
        >>> rules.build().explain("hp")
        Hp of Level 1, no class, at level 1
        hp = 16  ←  10 + 2 * con
          con = 3  [default]
    """

    def __init__(self, value: Reported, title: str, root: ExplanationStep) -> None:
        self.value = value
        self._title = title
        self._root = root

    def to_frame(self) -> pd.DataFrame:
        """The tree as a table.

        Returns:
            A row for each step, in reading order: its `depth` in the tree, its name as `step`, its `value` as text,
            its `formula`, the `source` whose rule it is, and the `place` where that is written.
        """
        rows = [
            (depth, step.label, step.value, step.formula, step.source, step.place)
            for depth, step in self._root.walk()
        ]
        return pd.DataFrame(rows, columns=["depth", "step", "value", "formula", "source", "place"])

    def __repr__(self) -> str:
        lines = [self._title]
        for depth, step in self._root.walk():
            formula = f"  ←  {step.formula}" if step.formula else ""
            source = f"  [{step.source}]" if step.source else ""
            lines.append(f"{'  ' * depth}{step.label} = {step.value}{formula}{source}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return rendered("explanation.html", title=self._title, root=self._root)


def value_text(column: Column) -> str:
    """The only row's number; or its roll, with the mean."""
    node = item(column)
    text = "a roll" if has_functions_written_out(node) else shown(node)
    if not isinstance(node, Op) or node.free:
        return text
    try:
        return f"{text} (mean {number_text(mean_of(node))})"
    except Error:  # An attack has no mean before it has a target.
        return text


class _Telling:
    """Turns traced parts into steps. It remembers what it has told, so that each quantity is unfolded once."""

    def __init__(self, compiled: CompiledRules) -> None:
        self.compiled = compiled
        self.told: set[tuple[Memory, Quantity]] = set()

    def origin(self, formula: BoundFormula) -> tuple[str, str]:
        """Whose rule a formula is, and where it is written."""
        source, path = formula.source, formula.path
        if source == CHARACTER or path[:1] == ("build",):
            return "the build's own", ""
        place = self.compiled.document.located(path, "").removesuffix(": ")
        if source:
            return self.compiled.names.of(source.section, source.id.partition(":")[0]), place
        is_default = path[-1:] == ("default",) or path[:2] == ("class_rules", "values")
        return "default" if is_default else "", place

    def tell_reads(self, reads: Sequence[Read | FunctionUse], depth: int) -> tuple[ExplanationStep, ...]:
        once: dict[object, Read | FunctionUse] = {}
        for read in reads:
            if isinstance(read, FunctionUse):
                once[read.call, *map(item, read.arguments.values()), item(read.value)] = read
            elif read.quantity.kind not in ("true", "false"):
                once[read.memory, read.quantity] = read
        return tuple(self.tell_read(read, depth) for read in once.values())

    def tell_use(self, use: FunctionUse, depth: int) -> ExplanationStep:
        arguments = [
            ExplanationStep(name, value_text(value), source="argument")
            for name, value in use.arguments.items()
        ]
        steps = (*arguments, *self.tell_reads(use.reads, depth + 1))
        _, place = self.origin(use.body)
        formula = one_line(use.body.text)
        return ExplanationStep(shown(use.call), value_text(use.value), formula, "function", place, steps)

    def tell_typed(self, part: Part, contest: Contest, depth: int) -> ExplanationStep:
        """A typed modifier is one step, whose value is what it competes with."""
        if len(contest.parts) == 1:
            step = self.tell_part(contest.parts[0], depth)
        else:
            inner = tuple(self.tell_part(each, depth + 1) for each in contest.parts)
            step = replace(self.tell_part(part._replace(contest=None), depth), formula="", steps=inner)
        label = f"{step.label} ({contest.type})"
        winner = contest.beaten_by
        if winner is None or winner.formula is None:
            return replace(step, label=label)
        source = f"{step.source}, beaten by {value_text(winner.value)} from {self.origin(winner.formula)[0]}"
        return replace(step, label=f"not counted: {label}", source=source)

    def tell_part(self, part: Part, depth: int, label: str = "", owner: str = "") -> ExplanationStep:
        """`owner` is a name that the label has already, and that need not be repeated as the source."""
        if part.contest:
            return self.tell_typed(part, part.contest, depth)
        label = label or _ROLES.get(part.role, part.role) or "value"
        value = value_text(part.value)
        if part.formula is None:
            return self.tell_read(part.reads[0], depth) if part.reads else ExplanationStep(label, value)
        if part.role == "when":
            value = "no" if item(part.value) == ZERO else "yes"
        text = "" if isinstance(part.formula.tree, Number) else one_line(part.formula.text)
        source, place = self.origin(part.formula)
        steps = self.tell_reads(part.reads, depth + 1)
        return ExplanationStep(label, value, text, "" if source == owner else source, place, steps)

    def tell_read(self, read: Read | FunctionUse, depth: int) -> ExplanationStep:
        if isinstance(read, FunctionUse):
            return self.tell_use(read, depth)
        label, memory, quantity = read
        value = value_text(memory.columns[quantity])
        parts = memory.parts[quantity]
        owner = ""
        if quantity.kind == "own" and depth and quantity.owner != NO_CLASS:
            owner = self.compiled.names.of("classes", quantity.owner)
            label = f"{owner}: {quantity.name}"
        if not parts:
            return ExplanationStep(label, value, source="knob" if quantity.kind == "knob" else "")
        if depth > _DEEPEST:
            return ExplanationStep(label, value, source="explain this on its own")
        if (memory, quantity) in self.told:
            return ExplanationStep(label, value, source="as above")
        self.told.add((memory, quantity))
        if len(parts) == 1 and parts[0].formula and parts[0].role in ("", "base"):
            return self.tell_part(parts[0], depth, label, owner)
        if quantity.kind == "suffix":
            stat, suffix = parts
            return self.tell_part(suffix._replace(reads=stat.reads + suffix.reads), depth, label)
        formula = _COMBINING[parts[0].role] if quantity.kind == "class" else ""
        return ExplanationStep(
            label, value, formula, steps=tuple(self.tell_part(part, depth + 1) for part in parts)
        )


def _root_step(evaluator: Evaluator, wanted: Query) -> ExplanationStep:
    telling = _Telling(evaluator.compiled)
    if wanted.formula is None:
        return telling.tell_read(evaluator.read_of(wanted.name, Quantity("stat", wanted.name)), 0)
    # The formula is the last step. Any before it belong to a check that `success` rolls.
    whole = evaluator.traced(wanted.work, wanted.name)[-1]
    root = wanted.formula.tree
    if isinstance(root, Name) and whole.reads:
        return telling.tell_read(whole.reads[0], 0)
    if isinstance(root, Op) and root.name in wanted.formula.functions and len(whole.reads) == 1:
        return telling.tell_read(whole.reads[0], 0)
    return ExplanationStep(wanted.name, value_text(whole.value), steps=telling.tell_reads(whole.reads, 1))


def explain(evaluator: Evaluator, wanted: Query) -> Explanation:
    """The explanation, from a tracing evaluator of one row."""
    compiled = evaluator.compiled
    value = one_value(evaluator, wanted)
    root = _root_step(evaluator, wanted)
    column = evaluator.result(wanted.work, wanted.name)
    is_a_number = not isinstance(column, Coded) or isinstance(item(column), Number)
    if compiled.settings.round and is_a_number and number_text(float(value)) != root.value:
        root = ExplanationStep(root.label, number_text(float(value)), "rounded", steps=(root,))
    at_level = f", at level {evaluator.rows.level:.0f}" if compiled.settings.max_level > 1 else ""
    return Explanation(value, f"{wanted.label} of {evaluator.rows.build.name}{at_level}", root)
