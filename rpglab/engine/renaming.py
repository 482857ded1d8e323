"""The edits that give a class another id."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rpglab.engine.model.class_paths import read_path
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import EntityId
from rpglab.engine.model.references import holders, reference
from rpglab.errors import RulesetError
from rpglab.formula.notation import spelt
from rpglab.formula.parse import Formula, parse
from rpglab.formula.tree import Text
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold

# Keys whose values name classes; a class's `parent` and the like, and a pick's `class`.
_NAMING = ("parent", "default_subclass", "scales_with", "classes", "class")


class _Renaming:
    def __init__(self, compiled: CompiledRules, old: str, new: str) -> None:
        self.compiled, self.old, self.new = compiled, old, new

    def formula(self, formula: Formula) -> str:
        text, compiled = formula.text, self.compiled
        for name in sorted(formula.names, key=lambda name: name.span, reverse=True):
            key = reference(compiled, name.id) or ("",)
            if key == ("classlevel", self.old) or (
                key[0] == "has" and holders(compiled, key[1]) == [EntityId("classes", self.old)]
            ):
                at = "@" * text[name.span[0]].startswith("@")
                text = f"{text[: name.span[0]]}{at}{key[0]}.{spelt(self.new)}{text[name.span[1] :]}"
        for call in formula.calls:
            if call.name == "of" and isinstance(build := call.args[0], Text):
                for quote in "'\"":
                    text = text.replace(
                        f"{quote}{build.value}{quote}", f"{quote}{self.path(build.value)}{quote}"
                    )
        return text

    def path(self, text: str) -> str:
        compiled = self.compiled
        if compiled.index["builds"].get(text) and not compiled.index["classes"].get(text):
            return text
        typed = read_path(compiled, text)
        if self.old not in (*dict(typed.steps), *typed.subclasses.values()):
            return text
        steps = [(typed.subclasses.pop(name, name), levels) for name, levels in typed.steps]
        parts = [f"{self.new if name == self.old else name} {levels or ''}".strip() for name, levels in steps]
        return " / ".join(parts + [f"{typed.waiting} waiting"] * bool(typed.waiting))

    def references(self, value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
        if isinstance(value, dict | list):
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
                if path or key not in ("tables", "locales", "phrases"):
                    yield from self.references(inner, (*path, key))
        elif isinstance(value, str) and len(path) > 2:
            field = path[-2] if isinstance(path[-1], int) else path[-1]
            if (
                field in _NAMING
                and path[2] not in ("values", "stats")
                and self.compiled.index["classes"].get(value) == self.old
            ):
                yield path, self.new
            elif path[0] == "goals" and field == "builds":
                yield path, self.path(value)
            elif path[0] == "builds" and (path[2] == "stats" or (path[2] == "modifiers" and field != "stat")):
                yield path, self.formula(parse(value))


def _put(data: Any, path: KeyPath, value: Any) -> Any:
    """A copy of the data with a value put in."""
    if not path:
        return value
    copy = data.copy()
    copy[path[0]] = _put(data[path[0]], path[1:], value)
    return copy


def renaming(compiled: CompiledRules, section: str, old: str, new: str) -> dict[KeyPath, Any]:
    document, classes = compiled.document, compiled.index["classes"]
    if document.resolved(section) != ("classes",):
        raise RulesetError(
            f"Only classes can be renamed, not `{section}`. Give the entry a display `name` instead."
        )
    old = classes.find(old)
    if not isinstance(new, str) or not (new := new.strip()) or "`" in new:
        raise RulesetError("The new id must be some text, without backticks.")
    if classes.by_fold.get(fold(new), old) != old:
        raise RulesetError(f"There is a {classes.noun} `{new}` already. Choose another id.")
    work, data = _Renaming(compiled, old, new), document.data
    changes = [(document.resolved(site.path), work.formula(site.formula)) for site in compiled.sites]
    changes += [
        (("builds", name, "path"), work.path(build.path))
        for name, build in compiled.rules.builds.items()
        if build.path
    ]
    for path, value in [*changes, *work.references(data)]:
        if document.get(path) not in (value, None):
            data = _put(data, path, value)
    data = data | {
        "classes": {new if name == old else name: entry for name, entry in data["classes"].items()}
    }
    return {(key,): value for key, value in data.items() if value is not document.data[key]}
