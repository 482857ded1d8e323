"""The JSON Schema with which editors complete and check a ruleset, made from the models.

`python -m rpglab.schema.json_schema docs` writes the published copy.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

from rpglab.schema.models.characters import Character
from rpglab.schema.models.fields import Model
from rpglab.schema.models.ruleset import RulesetSpec
from rpglab.schema.readers.shapes import Shape, shape_of
from rpglab.text import one_line

SCHEMA_FILE = "ruleset.schema.json"

# A JSON Schema, or a part of one. A "strict" one is pydantic's, which knows only the one spelling.
Schema = dict[str, Any]

_NULL: Schema = {"type": "null"}
_ID: Schema = {"type": ["string", "integer"]}
# What `read_number` reads: `+2`, `0,5`, `1/2`, `1st`.
_TYPED_NUMBER = r"^\s*[-+−]?[0-9.,/ ¼-¾]+(st|nd|rd|th)?\s*$"


def _reference(pointer: str) -> Schema:
    return {"$ref": f"#/definitions/{pointer}"}


def _any_case(key: str) -> str:
    """Matches `class_rules`, `classRules` and `ClassRules`."""
    return "^" + "[_ -]?".join(f"[{word[0].upper()}{word[0]}]{word[1:]}" for word in key.split("_")) + "$"


def _leaf(strict: Schema) -> Schema:
    """The schema of a single value, widened to the ways in which people type one."""
    schema = {key: value for key, value in strict.items() if key not in ("title", "default", "description")}
    if schema.get("type") in ("number", "integer"):
        return schema | {"type": [schema["type"], "string"], "pattern": _TYPED_NUMBER}
    if "enum" in schema:
        return schema | {"enum": [*schema["enum"], "defense"]} if "defence" in schema["enum"] else schema
    return schema | {"type": ["string", "number"]} if schema.get("type") == "string" else schema


class _Writer:
    """Widens pydantic's schema to all that `Speller` reads. No key is required, since a base may have it."""

    def __init__(self) -> None:
        strict = RulesetSpec.model_json_schema()
        self._strict = strict["$defs"] | {"RulesetSpec": strict}
        self.definitions: dict[str, Schema] = {}

    def schema(self, shape: Shape, strict: Schema) -> Schema:
        """The schema of a place of any shape."""
        if strict.get("anyOf", [])[1:] == [_NULL]:
            strict = strict["anyOf"][0]
        if shape.kind == "leaf":
            return _leaf(strict)
        if shape.kind == "model":
            return self.model(shape.model)
        if shape.kind == "list":
            entry = self.schema(shape.child(0), strict["items"])
            return {"anyOf": [{"type": "array", "items": entry}, entry]} if entry else {"type": "array"}
        inner = strict["additionalProperties"]
        entry = self.schema(shape.child(""), inner if isinstance(inner, dict) else {})
        by_id: Schema = {"type": "object", "additionalProperties": {"anyOf": [entry, _NULL]}}
        if shape.child("").kind != "model":
            return by_id
        has_id = {"type": "object", "anyOf": [{"required": [key]} for key in ("id", "Id", "ID")]}
        return by_id | {"type": ["object", "array"], "items": {"allOf": [entry, has_id]}}

    def model(self, model: type[Model]) -> Schema:
        """A reference to a model's definition, which is added when it is first needed."""
        name = model.__name__
        if name not in self.definitions:
            # Its place is taken first, so that a model stands above those inside it.
            self.definitions[name] = {}
            self.definitions[name] = self._definition(model)
        return _reference(name)

    def _definition(self, model: type[Model]) -> Schema:
        name = model.__name__
        strict = self._strict[name]
        keys = {key: self._key(model, key, strict["properties"][key]) for key in shape_of(model).keys()}  # noqa: SIM118
        spellings = model.synonyms | {key: key for key in keys}
        patterns = {
            _any_case(typed): _reference(f"{name}/properties/{key}") for typed, key in spellings.items()
        }
        if model is RulesetSpec:
            patterns[r"^\$schema$"] = {}
        else:
            patterns["^[Ii][Dd]$"] = _ID
        return {
            # The model's docstring, without the line breaks of the source.
            "description": one_line(strict["description"]),
            "type": ["object", "string", "number", "boolean"] if model.spelt_out("") else "object",
            "properties": keys,
            "patternProperties": patterns,
            "additionalProperties": False,
        }

    def _key(self, model: type[Model], key: str, strict: Schema) -> Schema:
        """The schema of a model's key. Any key may be null, which deletes it."""
        options = [self.schema(shape_of(model).child(key), strict), _NULL]
        if issubclass(model, Character) and key in ("conditions", "traits"):
            options.insert(1, {"type": ["array", "string"]})  # see `Character.respelt`
        if key == "improve":
            options.insert(1, {"type": ["array", "object"]})  # points by score, which `respelt` lists
        shown = {word: strict[word] for word in ("description", "default") if strict.get(word)}
        return {word: text for word, text in shown.items() if not isinstance(text, dict)} | {"anyOf": options}


def ruleset_schema() -> Schema:
    """The whole schema, as data."""
    writer = _Writer()
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "An rpglab ruleset",
        "allOf": [writer.model(RulesetSpec)],
        "definitions": writer.definitions,
    }


def _json_text(value: Any, depth: int = 0) -> str:
    """A line for each key of each model, so that a change to one shows as that in a diff."""
    if not isinstance(value, dict) or depth > 3:
        return json.dumps(value, ensure_ascii=False)
    lines = (
        f"{'  ' * (depth + 1)}{json.dumps(key)}: {_json_text(inner, depth + 1)}"
        for key, inner in value.items()
    )
    return "{\n" + ",\n".join(lines) + f"\n{'  ' * depth}}}"


def schema_text() -> str:
    """The whole schema, as it is published."""
    return _json_text(ruleset_schema()) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1], SCHEMA_FILE).write_bytes(schema_text().encode())
