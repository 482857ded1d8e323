"""The edits that give a class another id."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import EntityId, Quantity
from rpglab.engine.model.path_reading import read_path
from rpglab.engine.model.references import holders, reference
from rpglab.errors import RulesetError
from rpglab.formula.notation import spelt
from rpglab.formula.parse import Formula, parse
from rpglab.formula.tree import Text
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold

# Keys whose values name classes: a class's `parent` and the like, and a pick's `class`.
_NAMING = ("parent", "default_subclass", "scales_with", "classes", "class")
# Sections that hold only text and numbers of the user's own, whatever their keys are called.
_OPAQUE = ("tables", "locales", "phrases")


class _Renaming:
    """Rewrites each kind of place in which a class can be named."""

    def __init__(self, compiled: CompiledRules, old: str, new: str) -> None:
        self.compiled = compiled
        self.old = old
        self.new = new

    def is_about_old(self, quantity: Quantity) -> bool:
        if quantity.kind == "has":
            return holders(self.compiled, quantity.name) == [EntityId("classes", self.old)]
        return quantity == Quantity("classlevel", self.old)

    def in_formula(self, formula: Formula) -> str:
        text = formula.text
        # From the end, so that the places of the earlier names stay true.
        for name in sorted(formula.names, key=lambda name: name.span, reverse=True):
            quantity = reference(self.compiled, name.id)
            if quantity and self.is_about_old(quantity):
                start, end = name.span
                sign = "@" if text[start] == "@" else ""
                text = f"{text[:start]}{sign}{quantity.kind}.{spelt(self.new)}{text[end:]}"
        for call in formula.calls:
            if call.name == "of" and isinstance(call.args[0], Text):
                build = call.args[0].value
                for quote in "'\"":
                    text = text.replace(f"{quote}{build}{quote}", f"{quote}{self.in_path(build)}{quote}")
        return text

    def in_path(self, text: str) -> str:
        indexes = self.compiled.names.index
        if indexes["builds"].get(text) and not indexes["classes"].get(text):
            return text
        typed = read_path(self.compiled, text)
        if self.old not in (*dict(typed.steps), *typed.subclasses.values()):
            return text
        parts = []
        for root, levels in typed.steps:
            name = typed.subclasses.pop(root, root)
            parts.append(f"{self.new if name == self.old else name} {levels or ''}".strip())
        if typed.waiting:
            parts.append(f"{typed.waiting} waiting")
        return " / ".join(parts)

    def in_data(self, value: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
        """The new text for each place inside a value that the compiled formulas do not cover."""
        if isinstance(value, dict | list):
            entries = value.items() if isinstance(value, dict) else enumerate(value)
            for key, inner in entries:
                yield from self.in_data(inner, (*path, key))
        elif isinstance(value, str) and len(path) > 2:
            section, part = path[0], path[2]
            key = path[-2] if isinstance(path[-1], int) else path[-1]
            names_a_class = key in _NAMING and part not in ("values", "stats")
            if names_a_class and self.compiled.names.index["classes"].get(value) == self.old:
                yield path, self.new
            elif section == "goals" and key == "builds":
                yield path, self.in_path(value)
            elif section == "builds" and (part == "stats" or (part == "modifiers" and key != "stat")):
                yield path, self.in_formula(parse(value))

    def changes(self) -> Iterator[tuple[KeyPath, Any]]:
        document = self.compiled.document
        for formula in self.compiled.formulas:
            if formula.names or formula.calls:
                yield document.resolved(formula.path), self.in_formula(formula.parsed)
        for name, build in self.compiled.spec.builds.items():
            if build.path:
                yield ("builds", name, "path"), self.in_path(build.path)
        for section, entries in document.data.items():
            if section not in _OPAQUE:
                yield from self.in_data(entries, (section,))


def _with_value(data: Any, path: KeyPath, value: Any) -> Any:
    """A copy of the data with a value put in."""
    if not path:
        return value
    copy = data.copy()
    copy[path[0]] = _with_value(data[path[0]], path[1:], value)
    return copy


def renaming_edits(compiled: CompiledRules, section: str, old: str, new: str) -> dict[KeyPath, Any]:
    """The changed sections, as `Ruleset.edit` takes them."""
    document = compiled.document
    classes = compiled.names.index["classes"]
    if document.resolved(section) != ("classes",):
        raise RulesetError(
            f"Only classes can be renamed, not `{section}`. Give the entry a display `name` instead."
        )
    old = classes.find(old)
    if not isinstance(new, str) or not new.strip() or "`" in new:
        raise RulesetError("The new id must be some text, without backticks.")
    new = new.strip()
    if classes.by_fold.get(fold(new), old) != old:
        raise RulesetError(f"There is a {classes.noun} `{new}` already. Choose another id.")
    data = document.data
    for path, value in _Renaming(compiled, old, new).changes():
        if document.get(path) not in (value, None):
            data = _with_value(data, path, value)
    data = data | {
        "classes": {new if name == old else name: entry for name, entry in data["classes"].items()}
    }
    return {(key,): value for key, value in data.items() if value is not document.data[key]}
