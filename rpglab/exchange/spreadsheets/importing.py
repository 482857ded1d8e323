"""A ruleset from a designer's spreadsheet."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable
from functools import reduce
from pathlib import Path
from typing import Any

from rpglab.arguments import as_list
from rpglab.engine import Ruleset, compiled_of, load
from rpglab.errors import RulesetError, RulesetWarning, listed, suggest
from rpglab.exchange.spreadsheets.classes import class_list, class_table
from rpglab.exchange.spreadsheets.decks import deck
from rpglab.exchange.spreadsheets.enemies import enemies
from rpglab.exchange.spreadsheets.headings import as_formula_name, meaning
from rpglab.exchange.spreadsheets.imported_table import Import, ImportedTable
from rpglab.exchange.starter import is_example, without_example
from rpglab.schema.readers import layers
from rpglab.schema.readers.files import file_path
from rpglab.schema.readers.grids import Grid, read_csv
from rpglab.schema.readers.shapes import KeyPath
from rpglab.schema.readers.workbooks import read_workbook
from rpglab.text import counted, joined, loose, titled

KINDS: dict[str, Callable[[ImportedTable], None]] = {
    "class_table": class_table,
    "class_list": class_list,
    "enemies": enemies,
    "deck": deck,
}
_ENCODING_FIX = 'Save it again as "CSV UTF-8", or name its encoding, as in `encoding="cp1252"`.'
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


def _sheets(path: Path, sheet: str | None, encoding: str | None, left_out: list[str]) -> dict[str, Grid]:
    """Each table by the title of its sheet, which a CSV file has none of."""
    ending = path.suffix.lower()
    if ending in (".xls", ".ods", ".numbers", ".xlsb", ".yaml", ".yml", ".json"):
        raise RulesetError(
            f"{path.name} cannot be imported. Save a spreadsheet as .xlsx or .csv, or `load` a ruleset."
        )
    if ending not in (".xlsx", ".xlsm"):
        if sheet is not None:
            raise RulesetError(f"{path.name} is not a workbook, so it has no sheets. Leave `sheet` out.")
        return {"": read_csv(path, encoding=encoding, fix=_ENCODING_FIX)}
    sheets = read_workbook(path, hidden=sheet is not None)
    if sheet is not None:
        if not (wanted := [title for title in sheets if loose(title) == loose(sheet)]):
            raise RulesetError(
                f"{path.name} has no sheet `{sheet}` with anything in it.{suggest(sheet, sheets)}"
            )
        sheets = {title: sheets[title] for title in ([sheet] if sheet in wanted else wanted)}
    left_out += [
        f"{path.name}: The sheet {t} has no table, and is left out." for t in sheets if not sheets[t]
    ]
    if not (grids := {title: grid for title, grid in sheets.items() if grid}):
        raise RulesetError(f"{path.name} has no table. It needs a row that names two columns or more.")
    return grids


def _kind(grid: Grid, title: str) -> str:
    """The kind of a table, where its headings leave no doubt."""
    has = {meaning(heading) for heading in grid.header}
    has_names, of_enemies = has & {"name", "id", "card"}, has & {"enemy", "challenge"}
    fits = {
        "class_table": "level" in has and not has_names and not of_enemies,
        "class_list": "class" in has and not has & {"level", "card"} and not of_enemies,
        "enemies": of_enemies,
        "deck": "cost" in has and has_names and "level" not in has,
    }
    if len(kinds := [kind for kind in KINDS if fits[kind]]) == 1:
        # By their headings, enemies by level look just like a class.
        is_about_enemies = any(word in loose(title) for word in ("enem", "monster", "bestiar"))
        if not (kinds == ["class_table"] and "class" not in has and is_about_enemies):
            return kinds[0]
    options = joined((f'"{kind}"' for kind in KINDS), "or")
    raise RulesetError(
        f"{grid.place}: The headings ({', '.join(grid.header[:8])}) do not show what this table is. "
        f"Say so with `kind`: {options}." + " Or choose a `sheet`." * (", sheet " in grid.place)
    )


def _name(kind: str, title: str, path: Path, into: Import, *, several: bool, several_files: bool) -> str:
    if kind == "enemies" and not several:
        # Imported again, alone or not, a file must replace its table and not leave a stale twin.
        tables = into.compiled.spec.tables
        is_own = as_formula_name(path.stem) in tables or (several_files and "enemies" not in tables)
        return path.stem if is_own else "enemies"
    is_named = title and loose(title).rstrip("0123456789") not in _UNNAMED_SHEETS
    return title if several or is_named else path.stem


def _set_levels(into: Import) -> None:
    compiled, cut = into.compiled, dict[tuple[int, str], list[str]]()
    top = compiled.settings.max_level
    is_unset = not compiled.classes.roots and compiled.document.get("settings.max_level") is None
    if (into.is_new and (into.top_level or not into.has_open_levels)) or (is_unset and into.last_levels):
        into.changes["settings", "max_level"] = top = into.top_level or 1
    elif into.top_level > top and set(compiled.classes.roots) <= set(into.last_levels):
        # With other classes about, more levels would take them where their rules were never meant to go.
        into.warnings.append(
            f"`settings.max_level` is raised from {top} to {into.top_level}, to fit the tables."
        )
        into.changes["settings", "max_level"] = top = into.top_level
    for name, last in into.last_levels.items():
        entry = into.compiled.spec.classes.get(name)
        cap = (
            compiled.classes.top_level(name)
            if entry and (compiled.classes.cap(name) or entry.max_level)
            else top
        )
        if last < cap and not (entry and entry.parent):
            into.changes["classes", name, "max_level"] = last
            if entry:
                into.warnings.append(
                    f"The table of `{name}` ends at level {last}, so now the class does too."
                )
        elif last > cap:
            key = (
                "settings.max_level"
                if cap >= top and not (entry and entry.max_level)
                else f"classes.{name}.max_level"
            )
            cut.setdefault((cap, key), []).append(name)
    for (cap, key), names in cut.items():
        last = max(into.last_levels[name] for name in names)
        into.warnings.append(
            f"The rows for {joined(f'`{name}`' for name in names)} go to level {last}, and the ruleset stops at "
            f"{cap}. To use them all, raise `{key}` to {last}."
        )


def _nested(changes: dict[KeyPath, Any]) -> dict[str, Any]:
    data: dict[Any, Any] = {}
    for (*parents, key), value in changes.items():
        reduce(lambda inside, parent: inside.setdefault(parent, {}), parents, data)[key] = value
    return data


def _read(
    files: dict[Path, dict[str, Grid]], base: Ruleset, kind: str | None, name: str | None, *, is_new: bool
) -> Import:
    found = Import(compiled_of(base), is_new, is_alone=is_new and sum(map(len, files.values())) == 1)
    for path, grids in files.items():
        for title, grid in grids.items():
            found.problems += grid.problems
            try:
                own_kind = kind or _kind(grid, f"{title} {path.stem}")
                if not grid.rows and not grid.problems:
                    raise RulesetError(f"{grid.place}: There are no rows below these headings. Add some.")
                own_name = name or _name(
                    own_kind, title, path, found, several=len(grids) > 1, several_files=len(files) > 1
                )
                if grid.rows:
                    KINDS[own_kind](ImportedTable(grid, own_name, found))
            except RulesetError as problem:
                found.problems.append(str(problem))
    for message, (place, *others) in found.left_out.items():
        also = f", and {counted(len(others), 'other table')}" if others else ""
        found.warnings.append(f"{place}{also}: {message}")
    return found


def import_table(
    file: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    into: Ruleset | layers.RulesetSource | None = None,
    kind: str | None = None,
    name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Ruleset:
    """A ruleset from a CSV file, an .xlsx workbook or a list of them: a new one, or `into` with the tables added.

    `kind` is "class_table", "class_list", "enemies" or "deck", and is needed only if the headings do not show it.
    `name` names the class of a table that has no `class` column, or the table of enemies.
    """
    for option, value in {"kind": kind, "name": name, "sheet": sheet, "encoding": encoding}.items():
        if value is not None and not (isinstance(value, str) and value.strip()):
            raise RulesetError(f"`{option}` takes a name in quotes, not {value!r}.")
    if kind is not None and (kind := next((k for k in KINDS if loose(k) == loose(kind)), kind)) not in KINDS:
        raise RulesetError(f"There is no kind `{kind}`.{suggest(kind, KINDS)}")
    if not (paths := [file_path(each, "classes.xlsx") for each in as_list(file)]):
        raise RulesetError("The list of files is empty. Name at least one.")
    base = into if isinstance(into, Ruleset) else load({} if into is None else into)
    notes: list[str] = []
    files = {path: _sheets(path, sheet, encoding, notes) for path in paths}
    if name and len(files) > 1:
        raise RulesetError("`name` names one table, and there are several files. Import that one alone.")
    if name and len(files[paths[0]]) > 1:
        raise RulesetError(
            f"{paths[0].name} has several sheets, each with its own name. Leave `name` out, or choose a `sheet`."
        )
    found = _read(files, base, kind, name, is_new=into is None)
    if any(path[0] == "classes" for path in found.changes) and is_example(base):
        notes.append(
            "The example game of `rpglab new` was unchanged, so its classes, stats, knob and goal make way for yours."
        )
        base = without_example(base)
        found = _read(files, base, kind, name, is_new=False)
    if found.problems:
        raise RulesetError(listed(found.problems))
    _set_levels(found)
    if found.is_new:
        found.changes["name",] = titled(paths[0].stem)
    changes = dict(sorted(found.changes.items(), key=lambda change: _SECTION_ORDER.index(str(change[0][0]))))
    try:
        rules = load(_nested(changes)) if found.is_new else base.edit(changes)
    except RulesetError as problem:
        raise RulesetError(f"{joined(path.name for path in files)}: {problem}") from None
    if notes := notes + found.warnings:
        warnings.warn("\n".join(dict.fromkeys(notes)), RulesetWarning, stacklevel=2)
    return rules
