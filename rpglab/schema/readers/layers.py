"""One file's part of a ruleset: its data in the one spelling, and the place of each key."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

from rpglab.audience import place_text
from rpglab.errors import RulesetError
from rpglab.schema.models.fields import described
from rpglab.schema.models.ruleset import FORMAT, RulesetSpec
from rpglab.schema.readers.files import SourceFile, file_path
from rpglab.schema.readers.parsing import Parsed
from rpglab.schema.readers.shapes import KeyPath, Shape, Speller, folded, shape_of
from rpglab.text import loose

# The shape of a whole ruleset.
RULES = shape_of(RulesetSpec)

# What `load` takes: a bundled ruleset's name, a file, a pack's folder, or the data itself.
RulesetSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]


def shipped(folder: str) -> Path:
    """`rulesets` or `notebooks`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).resolve().parents[2]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def bundled() -> dict[str, Path]:
    """The rulesets that come with rpglab, by name."""
    return {path.stem: path for path in sorted(shipped("rulesets").glob("*.yaml"))}


def bundled_tables() -> dict[str, Path]:
    """The CSV files that come with rpglab, by name. Any ruleset can name one, wherever it is kept."""
    return {path.stem: path for path in shipped("rulesets").glob("tables/*.csv")}


class NamedFile(str):
    """The full path of a file that a ruleset names, which remembers how it was typed and in which folder.

    It is the path's text, so it goes wherever an edit or a renaming takes it, and `save` still finds its spelling.
    """

    typed: str
    folder: Path

    @classmethod
    def of(cls, path: Path, typed: str, folder: Path) -> NamedFile:
        named = cls(path)
        named.typed = typed
        named.folder = folder
        return named


@dataclass(frozen=True)
class Layer:
    """What one file, pack or dict says, before it is laid over those that it extends."""

    data: dict[str, Any]
    # "file, line N" for each key path, with ids folded.
    places: dict[KeyPath, str] = field(default_factory=dict)
    problems: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    # The file or folder. A dict has none.
    path: Path | None = None
    # The file, whose text `save` edits. A pack or a dict has none.
    source: SourceFile | None = None
    extends: tuple[NamedFile, ...] = ()
    # Whether it is a stat pack, whose fights follow its own engine.
    is_pack: bool = False


def located(places: Mapping[KeyPath, str], path: KeyPath, message: str) -> str:
    """The message, after its key path and the nearest place that is known on that path."""
    key = folded(path)
    place = next((places[key[:end]] for end in range(len(key), 0, -1) if key[:end] in places), "")
    where = ", ".join(part for part in (place, place_text(path)) if part)
    return f"{where}: {message}" if where else message


def check_format(version: object, name: str) -> None:
    """Refuses a format newer than this one. What is no version at all is left for validation to report."""
    if not isinstance(version, str | Real):
        return
    found = re.match(r"(?i)\s*v?(\d{1,9}(?:\.\d+)?)", str(version))
    if found and float(found[1]) > FORMAT:
        raise RulesetError(
            f"{name} is in format {version}, from a newer rpglab. "
            f"This one reads format {FORMAT}. Upgrade rpglab to open it."
        )


def spelt_layer(parsed: Parsed, name: str | None, shape: Shape = RULES) -> Layer:
    """A file's data in the one spelling, with the line of each key."""
    if not isinstance(parsed.data, Mapping):
        raise RulesetError(
            f"{name} must hold keys and values, as in `stats: ...`, and is {described(parsed.data)}."
        )
    version = next((value for key, value in parsed.data.items() if loose(str(key)) == "format"), FORMAT)
    check_format(version, name or "This ruleset")
    speller = Speller()
    # `$schema` tells an editor where the JSON Schema is.
    data = speller.spell({key: value for key, value in parsed.data.items() if key != "$schema"}, shape)
    lines = parsed.lines
    places = {path: f"{name}, line {lines[at]}" for path, at in speller.typed_at.items() if at in lines}
    return Layer(
        data, places, (*parsed.problems, *(located(places, *problem) for problem in speller.problems))
    )


def with_table_files(data: dict[str, Any], change: Callable[[Any], str]) -> dict[str, Any]:
    """The data with a function applied to each table's `file`."""
    if not data.get("tables"):
        return data
    tables = dict(data["tables"])
    for name, table in data["tables"].items():
        if table and isinstance(table.get("file"), str):
            file = change(table["file"])
            # A table that stays the same object is not validated or compiled again.
            tables[name] = table if file is table["file"] else table | {"file": file}
    return data | {"tables": tables}


def with_tables_found(data: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The data with a `NamedFile` for each table's `file` that is still as it was typed in the folder."""

    def found(file: str) -> NamedFile:
        return file if isinstance(file, NamedFile) else NamedFile.of(named_path(folder, file), file, folder)

    return with_table_files(data, found)


def named_path(folder: Path, typed: str) -> Path:
    """The full path of a bundled table, or else of the file that a ruleset in the folder names."""
    return bundled_tables().get(typed) or absolute(folder, typed)


def absolute(folder: Path, typed: str) -> Path:
    """The full path of a file that a ruleset in the folder names, with either kind of slash."""
    return file_path(folder / os.path.expanduser(typed.replace("\\", "/")), "table.csv")  # noqa: PTH111 - never raises
