"""A commented ruleset to start a game from."""

from __future__ import annotations

import json
import math
import os
import re
import textwrap
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from rpglab.analysis.compare import compare
from rpglab.engine import Ruleset, compiled_of, load
from rpglab.errors import RulesetError
from rpglab.formula.notation import spelt
from rpglab.schema.json_schema import SCHEMA_FILE, schema_text
from rpglab.schema.readers.files import write_atomically
from rpglab.schema.readers.parsing import packaged_data
from rpglab.schema.readers.sources import shell_word
from rpglab.schema.save import destination_path
from rpglab.schema.saving.paths import extended_name
from rpglab.schema.saving.writing import dumped
from rpglab.text import titled

_EXAMPLE_SECTIONS = ("settings", "knobs", "stats", "class_rules", "classes", "goals")


def _yaml_text(text: str) -> str:
    """A text as a YAML value, in quotes unless it is surely safe without."""
    is_plain = re.fullmatch(r"(?i)(?!(null|true|false)$)[^\W\d][\w ./>=-]*\w", text)
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def _about_base(rules: Ruleset) -> dict[str, str]:
    """An example and a goal, both about the stat that binds health or else the first."""
    compiled = compiled_of(rules)
    table = compare(rules)
    numbers = table.select_dtypes("number")
    stats = [name for name in rules.stats if name in numbers and name in compiled.spec.stats]
    stat = next(
        (name for name in stats if compiled.stats[name].entry.binds == "health"),
        stats[0] if stats else "level",
    )
    least = math.floor(table[stat].min())
    example = {"stats": {stat: {"min": least + 1}} if stats else {"hp": "10 + 2 * level"}}
    return {
        "example": textwrap.indent(dumped(example, as_json=False), "# ").rstrip(),
        "goal": _yaml_text(f"{spelt(stat)} >= {least}"),
    }


@cache
def _example() -> Ruleset:
    return load(packaged_data(__package__, "starter.yaml"))


def is_example(rules: Ruleset) -> bool:
    """Whether these are the rules of `new_ruleset`'s small game, with nothing but a name and tables added."""
    data = compiled_of(rules).document.data
    if set(data) - {"format", "name", "description", "tables", "imports"} != set(_EXAMPLE_SECTIONS):
        return False
    return all(data[section] == _example().get(section) for section in _EXAMPLE_SECTIONS)


def without_example(rules: Ruleset) -> Ruleset:
    """The rules with the small game's sections removed."""
    return rules.edit(dict.fromkeys(_EXAMPLE_SECTIONS))


def new_ruleset(file: str | os.PathLike[str], based_on: str | os.PathLike[str] | None = None) -> Path:
    """Write a small game, or one that extends `based_on`, with the JSON Schema beside it. Nothing is overwritten."""
    path = destination_path(file)
    if not path.suffix:
        path = path.with_name(f"{path.name}.yaml")
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise RulesetError(f"`{path.name}` must end in .yaml, since a new ruleset has comments.")
    if os.path.lexists(path):
        raise RulesetError(f"{path} is there already, and is left as it is. Choose another name.")
    blanks = {"name": _yaml_text(titled(path.stem.replace("-", " "))), "file": shell_word(path.name)}
    if based_on is not None:
        rules = load(based_on)
        base = compiled_of(rules).document.own.path
        if base is None:
            raise RulesetError(
                "A new ruleset can be based on a bundled ruleset, a file or a folder. Name one."
            )
        extended = extended_name(base, path.parent)
        blanks |= _about_base(rules) | {"base": _yaml_text(extended), "old": shell_word(extended)}
    template = files(__package__) / ("starter.yaml" if based_on is None else "starter_extending.yaml")
    write_atomically(path, Template(template.read_text(encoding="utf-8")).safe_substitute(blanks))
    schema = path.with_name(SCHEMA_FILE)
    if not os.path.lexists(schema):
        write_atomically(schema, schema_text())
    return path
