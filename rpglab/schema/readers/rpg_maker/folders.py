"""Tells a project from other folders, and finds its files whatever their letter case."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from rpglab.errors import RulesetError

PROJECT_FILE_ENDINGS = (".rpgproject", ".rmmzproject")
DATABASE_FILES = ("System", "Actors", "Classes", "Skills", "Weapons", "Armors", "States", "Enemies", "Troops")
# The project files, data files and archives of the earlier makers, which keep their data as Ruby objects.
_OLDER_MAKERS = {
    "XP": (".rxproj", ".rxdata", ".rgssad"),
    "VX": (".rvproj", ".rvdata", ".rgss2a"),
    "VX Ace": (".rvproj2", ".rvdata2", ".rgss3a"),
}
# A pack may have a Classes.json or a Skills.json, so it takes more than that to make a database.
_LEAST_DATABASE_FILES = 3


def _contents(folder: Path | None) -> dict[str, Path]:
    """By name in lower case. What is no folder, or cannot be listed, has none."""
    try:
        return {path.name.lower(): path for path in sorted(folder.iterdir())} if folder else {}
    except OSError:
        return {}


def inside(folder: Path, *names: str) -> Path | None:
    """The file or folder at the end of some names, if there is one."""
    found: Path | None = folder
    for name in names:
        found = _contents(found).get(name.lower())
    return found


def _is_database(folder: Path | None) -> bool:
    contents = _contents(folder)
    present = [name for name in DATABASE_FILES if f"{name.lower()}.json" in contents]
    is_telling = "Troops" in present or {"System", "Actors"} <= set(present)
    return is_telling and len(present) >= _LEAST_DATABASE_FILES


class ProjectFolder(NamedTuple):
    """`named` is the folder that the user meant, and `data` the one with the database."""

    named: Path
    data: Path


def find_project(path: Path) -> ProjectFolder | None:
    """The project that a folder or a project file stands for, if any."""
    is_project_file = path.suffix.lower() in PROJECT_FILE_ENDINGS and not path.is_dir()
    folder = path.parent if is_project_file else path
    for data in (inside(folder, "data"), inside(folder, "www", "data"), folder):
        if data and _is_database(data):
            return ProjectFolder(folder, data)
    if any(name.endswith(PROJECT_FILE_ENDINGS) for name in _contents(folder)):
        raise RulesetError(
            f"{folder.name} is an RPG Maker project with no `data` folder that holds Troops.json and the rest. "
            "Copy the whole project, or open and save it in the editor."
        )
    return None


def is_project_data(path: Path) -> bool:
    """Whether a path is in a project's `data` folder, or is another JSON file that the game itself has."""
    if _is_database(path.parent) and (path.parent.name.lower() == "data" or _is_named_like_data(path)):
        return True
    return path.name.lower() == "package.json" and any(
        _is_database(inside(path.parent, *names)) for names in (["data"], ["www", "data"])
    )


def _is_named_like_data(path: Path) -> bool:
    return path.suffix.lower() == ".json" and path.stem.capitalize() in DATABASE_FILES


def refuse_older_maker(path: Path) -> None:
    """Says what to do with a project or a file of RPG Maker XP, VX or VX Ace."""
    names = [path.name.lower(), *_contents(path), *_contents(inside(path, "data"))]
    for maker, endings in _OLDER_MAKERS.items():
        if any(name.endswith(endings) for name in names):
            raise RulesetError(
                f"{path.name} is from RPG Maker {maker}, and only MV and MZ projects can be read. "
                "Convert its database to MV, or put its tables in a spreadsheet and use `rpglab import`."
            )


def refuse_lone_file(path: Path, text: str) -> None:
    """Says what to do with one JSON file of a project, be it in its place or copied out."""
    start = "".join(text[:200].split())
    is_database_list = start.startswith("[null,") and _is_named_like_data(path)
    is_system = '"gameTitle"' in text and '"partyMembers"' in text
    is_in_place = _is_database(path.parent) and path.parent.name.lower() == "data" and '"format"' not in text
    if path.suffix.lower() == ".json" and (is_database_list or is_system or is_in_place):
        raise RulesetError(
            f"{path.name} is one file of an RPG Maker project, and means little without the others. "
            "Load the project's folder, or its `data` folder."
        )
