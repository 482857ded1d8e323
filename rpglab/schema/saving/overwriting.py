"""Writes a ruleset or a character, unless that would destroy something which its author has not seen."""

from __future__ import annotations

import os
from pathlib import Path

from rpglab.audience import advice
from rpglab.errors import OverwriteError, RulesetError
from rpglab.schema.readers.files import SourceFile, fingerprint, read_bytes, write_atomically
from rpglab.schema.readers.rpg_maker.folders import is_project_data
from rpglab.schema.saving.kinds import FileKind, kind_of_file

# For each file and each content that this process has saved in it: the content from elsewhere that it descends from.
# That is None if it was not loaded from that file at all. Contents are known by their fingerprints.
_origins: dict[tuple[Path, str], str | None] = {}


def _origin(path: Path, content: str) -> str | None:
    return _origins.get((path, content), content)


def _objection(path: Path, kind: FileKind, loaded: SourceFile | None) -> str | None:
    """What would be lost by writing a file of this kind there, if anything."""
    if not os.path.isfile(path):  # noqa: PTH113 - never raises
        return None
    found = kind_of_file(path)
    if found is FileKind.EMPTY:
        return None
    if loaded:
        origin = _origin(path, fingerprint(read_bytes(path)))
        if origin and origin == _origin(path, loaded.fingerprint):
            return None
        if origin:
            return f"{path.name} has changed on disk since it was loaded, and saving would undo that change."
    if found is not kind:
        return f"{path.name} {found}, and saving would replace it with a {kind.name.lower()}."
    return None


def _check_spares_projects(path: Path) -> None:
    """This is no `OverwriteError`, since nothing overrides it."""
    if is_project_data(path):
        raise RulesetError(
            f"{path.name} would go among the data of an RPG Maker project, which rpglab never changes. "
            "Write it beside the project's folder."
        )


def check_holds_no_rules(path: Path) -> None:
    """Refuses a JSON file as the place for a result, if it is a ruleset, a character or a game's own data."""
    _check_spares_projects(path)
    found = kind_of_file(path)
    if found not in (FileKind.EMPTY, FileKind.OTHER, FileKind.UNREADABLE):
        raise OverwriteError(f"{path.name} {found}, and a result would replace it.", "Choose another name.")


def write_safely(
    path: Path, content: str, kind: FileKind, source: SourceFile | None, *, overwrite: bool
) -> None:
    """Writes the text of a ruleset or a character.

    Args:
        path: Where to write it.
        content: The text.
        kind: Which of the two it is.
        source: The file that it was loaded from, if any.
        overwrite: Whether to replace whatever is there.

    Raises:
        OverwriteError: If the file is of another kind, or is the source and has been changed by something else.
    """
    _check_spares_projects(path)
    loaded = source if source and source.path == path else None
    reason = None if overwrite else _objection(path, kind, loaded)
    if reason:
        fix = advice(python="Choose another name, or pass overwrite=True to replace it all the same.")
        raise OverwriteError(reason, fix)
    origin = _origin(path, loaded.fingerprint) if loaded else None
    write_atomically(path, content)
    _origins[path, fingerprint(content.encode())] = origin
