"""The other files that a ruleset names, and how a saved one writes them: as typed, wherever that leads to them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from rpglab.schema.document import Document
from rpglab.schema.readers.layers import NamedFile, bundled, named_path, shipped
from rpglab.text import loose


def relative_name(path: Path, folder: Path) -> str:
    """The way from a folder to a file, going by their names alone."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another Windows drive
        return path.as_posix()


def files_from_outside(document: Document) -> list[str]:
    """The tables' files and extended rulesets that are neither in a ruleset's folder nor bundled, named from there."""
    own = document.own.path
    folder = Path.cwd() if own is None else own.parent
    tables = document.rules().tables.values()
    files = [*document.inherited_files, *(Path(table.file) for table in tables if table.file)]
    inside = (folder, shipped("rulesets"))
    outside = (file for file in dict.fromkeys(files) if not any(map(file.is_relative_to, inside)))
    return [relative_name(file, folder) for file in outside]


def _spellings(file: NamedFile, folder: Path) -> Iterator[str]:
    yield file.typed
    yield relative_name(file.folder / file.typed.replace("\\", "/"), folder)


def file_name(file: NamedFile, folder: Path) -> str:
    """What a ruleset in the folder writes for a file. Links are followed only if nothing else leads there."""
    path = Path(file)
    leading_there = (name for name in _spellings(file, folder) if named_path(folder, name) == path)
    return next(leading_there, None) or relative_name(path, folder)


def extended_name(parent: Path | NamedFile, folder: Path) -> str:
    """What a ruleset in the folder writes after `extends`."""
    known = {loose(name): path for name, path in bundled().items()}
    path = Path(parent)
    if isinstance(parent, NamedFile):
        if known.get(loose(parent.typed)) == path:
            return parent.typed
        name = file_name(parent, folder)
    elif path in known.values():
        return path.stem
    else:
        name = relative_name(path, folder)
    # A bundled ruleset's name would outrank a folder's.
    return f"./{name}" if loose(name) in known else name
