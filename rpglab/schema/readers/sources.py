"""Finds a ruleset and all that it extends, and reads each as one layer."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rpglab.audience import advice
from rpglab.errors import LimitError, RulesetError, listed, suggest
from rpglab.schema.models.fields import described
from rpglab.schema.readers.files import SourceFile, read_file
from rpglab.schema.readers.layers import (
    Layer,
    NamedFile,
    RulesetSource,
    absolute,
    bundled,
    located,
    spelt_layer,
    with_tables_found,
)
from rpglab.schema.readers.packs import read_pack
from rpglab.schema.readers.parsing import Parsed
from rpglab.schema.readers.rpg_maker.folders import find_project, refuse_lone_file, refuse_older_maker
from rpglab.text import loose

MAX_EXTENDS_DEPTH = 50


def shell_word(text: str) -> str:
    """A file's name as it is typed in a command. Double quotes work in every shell."""
    return text if re.fullmatch(r"[\w./:-]+", text) else json.dumps(text, ensure_ascii=False)


def find_ruleset(name: str, folder: Path) -> Path:
    """The bundled ruleset of that name, or else the file or pack that it names from the folder."""
    known = bundled()
    for bundled_name, path in known.items():
        if loose(bundled_name) == loose(name):
            return path
    try:
        path = absolute(folder, name)
        if name.strip() and path.exists():
            return path
        beside = [path.name for path in folder.glob("*") if path.suffix.lower() in (".yaml", ".yml", ".json")]
    except (OSError, ValueError, RulesetError):
        beside = []
    same_stem = [file for file in sorted(beside) if loose(Path(file).stem) == loose(name)]
    hint = f" Did you mean `{same_stem[0]}`?" if same_stem else suggest(name, [*known, *beside])
    raise RulesetError(f"There is no ruleset, file or folder `{name[:200]}`.{hint}")


def _read_ruleset_file(path: Path, assumed_encoding: str | None) -> SourceFile:
    """A ruleset's file. One that is a spreadsheet or a part of a pack is refused, with the way to open it."""
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        where = advice(python=", or in Python with `import_table`", screen=" in a terminal, and open that")
        raise RulesetError(
            f"{path.name} is a spreadsheet. Make a ruleset of it with `rpglab import {shell_word(path.name)}`{where}."
        )
    file = read_file(path, assumed_encoding)
    refuse_lone_file(path, file.text)
    parsed = file.parsed
    if isinstance(parsed.data, dict) and {"kind", "items"} <= set(map(loose, parsed.data)):
        raise RulesetError(f"{path.name} is one file of a pack. Load the pack's folder.")
    return file


def _read_layer(source: Path | Mapping[str, Any], assumed_encoding: str | None) -> Layer:
    """One file, pack, RPG Maker project or dict, with full paths for its tables' files and for what it extends."""
    path = source if isinstance(source, Path) else None
    project = find_project(path) if path else None
    if project:
        # Here, so that no other ruleset waits for this reader to load.
        from rpglab.schema.readers.rpg_maker.project import read_project

        return read_project(project, assumed_encoding)
    if path:
        refuse_older_maker(path)
    if path and path.is_dir():
        return read_pack(path, assumed_encoding)
    file = _read_ruleset_file(path, assumed_encoding) if path else None
    layer = spelt_layer(file.parsed if file else Parsed(source, {}), path.name if path else None)
    folder = path.parent if path else Path.cwd()
    data = with_tables_found(layer.data, folder)
    names = map(str, data.pop("extends", None) or ())
    try:
        extends = tuple(NamedFile.of(find_ruleset(name, folder), name, folder) for name in names)
    except RulesetError as problem:
        raise RulesetError(
            listed([*layer.problems, located(layer.places, ("extends",), str(problem))])
        ) from None
    return Layer(data, layer.places, layer.problems, layer.warnings, path, file, extends)


def read_layers(source: RulesetSource, assumed_encoding: str | None) -> list[Layer]:
    """The source last, after all that it extends. A ruleset reached by two ways comes once."""
    layers: dict[Path | None, Layer] = {}

    def visit(current: Path | Mapping[str, Any], chain: tuple[Path | None, ...]) -> None:
        layer = _read_layer(current, assumed_encoding)
        chain = (*chain, layer.path)
        if len(chain) > MAX_EXTENDS_DEPTH:
            raise LimitError(
                f"`extends` goes deeper than the limit of {MAX_EXTENDS_DEPTH} files. Merge some."
            )
        for parent in map(Path, layer.extends):
            if parent in chain:
                loop = " → ".join(path.name for path in (*chain[chain.index(parent) :], parent) if path)
                raise RulesetError(
                    located(layer.places, ("extends",), f"This goes in a circle: {loop}. Remove one.")
                )
            if parent not in layers:
                visit(parent, chain)
        layers[layer.path] = layer

    if isinstance(source, Mapping):
        visit(source, ())
    elif isinstance(source, str | os.PathLike):
        # A path object always means a file or a folder, never a bundled ruleset.
        name = source if isinstance(source, str) else str(Path(source).absolute())
        visit(find_ruleset(name, Path.cwd()), ())
    else:
        raise RulesetError(
            f"`load` takes a ruleset's name, a file, a folder or a dict, not {described(source)}."
        )
    return list(layers.values())
