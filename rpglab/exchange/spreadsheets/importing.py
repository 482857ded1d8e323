"""A ruleset from a designer's spreadsheet."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from rpglab.arguments import as_list, glimpse
from rpglab.engine import Ruleset, compiled_of, load, samples_for_new_classes
from rpglab.errors import RulesetError, RulesetWarning, listed, suggest
from rpglab.exchange.spreadsheets.classes import read_class_list, read_class_table
from rpglab.exchange.spreadsheets.decks import read_deck
from rpglab.exchange.spreadsheets.enemies import read_enemies
from rpglab.exchange.spreadsheets.headings import as_formula_name, meaning
from rpglab.exchange.spreadsheets.imported_table import Import, ImportedTable
from rpglab.exchange.spreadsheets.level_caps import fit_level_caps
from rpglab.exchange.starter import is_example, without_example
from rpglab.schema.readers import layers
from rpglab.schema.readers.files import file_path
from rpglab.schema.readers.grids import Grid, read_csv
from rpglab.schema.readers.shapes import KeyPath
from rpglab.schema.readers.workbooks import read_workbook
from rpglab.text import counted, joined, loose, titled

# By kind of table, the function that turns one into edits.
KINDS: dict[str, Callable[[ImportedTable], None]] = {
    "class_table": read_class_table,
    "class_list": read_class_list,
    "enemies": read_enemies,
    "deck": read_deck,
}
# What spreadsheet programs call a sheet that nobody has named.
_UNNAMED_SHEETS = (
    "sheet",
    "result",
    "лист",
    "tabelle",
    "feuil",
    "feuille",
    "hoja",
    "foglio",
    "arkusz",
    "シート",
    "ورقة",
)
_SECTION_ORDER = ("name", "settings", "stats", "classes", "abilities", "traits", "builds", "tables")


def _read_sheets(path: Path, sheet: str | None, encoding: str | None, left_out: list[str]) -> dict[str, Grid]:
    """Each table by the title of its sheet, which a CSV file has none of. Warnings go into `left_out`."""
    ending = path.suffix.lower()
    if ending in (".xls", ".ods", ".numbers", ".xlsb", ".yaml", ".yml", ".json"):
        raise RulesetError(
            f"{path.name} cannot be imported. Save a spreadsheet as .xlsx or .csv, or `load` a ruleset."
        )
    if ending not in (".xlsx", ".xlsm"):
        if sheet is not None:
            raise RulesetError(f"{path.name} is not a workbook, so it has no sheets. Leave `sheet` out.")
        return {"": read_csv(path, encoding=encoding)}
    sheets = read_workbook(path, hidden=sheet is not None)
    if sheet is not None:
        wanted = [title for title in sheets if loose(title) == loose(sheet)]
        if not wanted:
            raise RulesetError(
                f"{path.name} has no sheet `{sheet}` with anything in it.{suggest(sheet, sheets)}"
            )
        sheets = {title: sheets[title] for title in ([sheet] if sheet in wanted else wanted)}
    left_out += [
        f"{path.name}: The sheet {title} has no table, and is left out."
        for title, grid in sheets.items()
        if not grid
    ]
    grids = {title: grid for title, grid in sheets.items() if grid}
    if not grids:
        raise RulesetError(f"{path.name} has no table. It needs a row that names two columns or more.")
    return grids


def _guess_kind(grid: Grid, title: str, *, is_sheet: bool) -> str:
    """The kind of a table, where its headings leave no doubt."""
    has = {meaning(heading) for heading in grid.header}
    has_names = has & {"name", "id", "card"}
    of_enemies = has & {"enemy", "challenge"}
    fits = {
        "class_table": "level" in has and not has_names and not of_enemies,
        "class_list": "class" in has and not has & {"level", "card"} and not of_enemies,
        "enemies": of_enemies,
        "deck": "cost" in has and has_names and "level" not in has,
    }
    kinds = [kind for kind in KINDS if fits[kind]]
    if len(kinds) == 1:
        # By their headings, enemies by level look just like a class.
        is_about_enemies = any(word in loose(title) for word in ("enem", "monster", "bestiar"))
        if not (kinds == ["class_table"] and "class" not in has and is_about_enemies):
            return kinds[0]
    options = joined((f'"{kind}"' for kind in KINDS), "or")
    other_way = " Or choose a `sheet`." if is_sheet else ""
    raise RulesetError(
        f"{grid.place}: The headings ({', '.join(grid.header[:8])}) do not show what this table is. "
        f"Say so with `kind`: {options}.{other_way}"
    )


def _default_name(
    kind: str, title: str, path: Path, into: Import, *, several_sheets: bool, several_files: bool
) -> str:
    """What to call a lone class or a table of enemies, after its sheet or its file."""
    if kind == "enemies" and not several_sheets:
        # Imported again, alone or not, a file must replace its table and not leave a stale twin.
        tables = into.compiled.spec.tables
        is_own = as_formula_name(path.stem) in tables or (several_files and "enemies" not in tables)
        return path.stem if is_own else "enemies"
    is_named = title and loose(title).rstrip("0123456789") not in _UNNAMED_SHEETS
    return title if several_sheets or is_named else path.stem


def _nested(changes: dict[KeyPath, Any]) -> dict[str, Any]:
    """Edits by path, as the data of a new ruleset."""
    data: dict[Any, Any] = {}
    for (*parents, key), value in changes.items():
        inside = data
        for parent in parents:
            inside = inside.setdefault(parent, {})
        inside[key] = value
    return data


def _read_tables(
    files: dict[Path, dict[str, Grid]], base: Ruleset, kind: str | None, name: str | None, *, is_new: bool
) -> Import:
    """The edits that all the tables make to `base`, with every problem and warning."""
    found = Import(compiled_of(base), is_new, is_alone=is_new and sum(map(len, files.values())) == 1)
    for path, grids in files.items():
        for title, grid in grids.items():
            found.problems += grid.problems
            try:
                own_kind = kind or _guess_kind(grid, f"{title} {path.stem}", is_sheet=bool(title))
                if not grid.rows and not grid.problems:
                    raise RulesetError(f"{grid.place}: There are no rows below these headings. Add some.")
                own_name = name or _default_name(
                    own_kind, title, path, found, several_sheets=len(grids) > 1, several_files=len(files) > 1
                )
                if grid.rows:
                    KINDS[own_kind](ImportedTable(grid, own_name, found))
            except RulesetError as problem:
                found.problems.append(str(problem))
    for message, (place, *others) in found.left_out.items():
        also = f", and {counted(len(others), 'other table')}" if others else ""
        found.warnings.append(f"{place}{also}: {message}")
    return found


def _known_kind(typed: str) -> str:
    for kind in KINDS:
        if loose(kind) == loose(typed):
            return kind
    raise RulesetError(f"There is no kind `{typed}`.{suggest(typed, KINDS)}")


def import_table(
    file: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    into: Ruleset | layers.RulesetSource | None = None,
    kind: str | None = None,
    name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Ruleset:
    """Makes a ruleset from spreadsheets, or adds them to one.

    A table has a row for each level of a class, for each class, for each enemy or for each card; see
    docs/spreadsheets.md. What is assumed or left out comes as a `RulesetWarning`. No file is written.

    Args:
        file: A CSV file, an .xlsx workbook, or a list of them.
        into: The ruleset to add the tables to, or anything that `load` takes. By default a new one is made.
        kind: "class_table", "class_list", "enemies" or "deck". It is needed only if the headings do not show it.
        name: The class of a table that has no `class` column, or the id of a table of enemies. By default the sheet
            or the file names the class, and a lone table of enemies is `enemies`.
        sheet: The one sheet of a workbook to read. By default all visible sheets are read.
        encoding: That of a CSV file, such as "cp1252". By default it is UTF-8, or else is guessed with a warning.

    Returns:
        A new ruleset, which holds the numbers themselves. `into` stays as it is. Keep the result with `save`.

    Raises:
        Error: A file cannot be read, its headings do not show its kind, or cells are faulty. The message lists each
            faulty cell with its row.

    Example:
        >>> import rpglab
        >>> from pathlib import Path
        >>> _ = Path("monk.csv").write_text("Level,Hit Points\\n1,8\\n2,13\\n")
        >>> rules = rpglab.import_table("monk.csv")
        >>> rules.build("monk 2").value("hit_points")
        13
    """
    for option, value in {"kind": kind, "name": name, "sheet": sheet, "encoding": encoding}.items():
        if value is not None and not (isinstance(value, str) and value.strip()):
            raise RulesetError(f"`{option}` takes a name in quotes, not {glimpse(value)}.")
    if kind is not None:
        kind = _known_kind(kind)
    paths = [file_path(each, "classes.xlsx") for each in as_list(file)]
    if not paths:
        raise RulesetError("The list of files is empty. Name at least one.")
    base = into if isinstance(into, Ruleset) else load({} if into is None else into)
    notes: list[str] = []
    files = {path: _read_sheets(path, sheet, encoding, notes) for path in paths}
    if name and len(files) > 1:
        raise RulesetError("`name` names one table, and there are several files. Import that one alone.")
    if name and len(files[paths[0]]) > 1:
        raise RulesetError(
            f"{paths[0].name} has several sheets, each with its own name. Leave `name` out, or choose a `sheet`."
        )
    found = _read_tables(files, base, kind, name, is_new=into is None)
    if any(path[0] == "classes" for path in found.changes) and is_example(base):
        notes.append(
            "The example game of `rpglab new` was unchanged, so its classes, stats, knob and goal make way for yours."
        )
        base = without_example(base)
        found = _read_tables(files, base, kind, name, is_new=False)
    if found.problems:
        raise RulesetError(listed(found.problems))
    fit_level_caps(found)
    if found.is_new:
        found.changes["name",] = titled(paths[0].stem)
    changes = dict(sorted(found.changes.items(), key=lambda change: _SECTION_ORDER.index(str(change[0][0]))))
    try:
        rules = load(_nested(changes)) if found.is_new else base.edit(changes)
    except RulesetError as problem:
        raise RulesetError(f"{joined(path.name for path in files)}: {problem}") from None
    if samples := samples_for_new_classes(compiled_of(base), compiled_of(rules)):
        rules = rules.edit(samples)
    notes += found.warnings
    if notes:
        warnings.warn("\n".join(dict.fromkeys(notes)), RulesetWarning, stacklevel=2)
    return rules
