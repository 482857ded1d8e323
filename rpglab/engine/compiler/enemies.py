"""Checks a ruleset's enemies and encounters as it loads. Bundled ones wait until they are used."""

from __future__ import annotations

from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from rpglab.engine.compiler.context import Compiler
from rpglab.engine.model.bestiary import ENEMY_FORMULAS, RESTS, ROW, bestiary_of, table_entry_example
from rpglab.engine.model.keys import Quantity
from rpglab.errors import BuildError, Error, suggest
from rpglab.formula.parse import parse
from rpglab.schema.models.enemies import EncounterSpec, Enemy
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold, loose


def _cells_read(text: str) -> list[str]:
    try:
        return [name.id for name in parse(text).names if name.id.startswith(ROW)]
    except Error:  # Binding it reports that.
        return []


def _check_table(compiler: Compiler, enemy: Enemy, texts: dict[KeyPath, str], path: KeyPath) -> None:
    compiled = compiler.compiled
    name = str(enemy.table)
    if fold(name) not in compiled.tables:
        # A table that is there but broken has its own fault reported.
        if fold(name) not in map(fold, compiled.spec.tables):
            compiler.refuse((*path, "table"), f"There is no table `{name}`.{suggest(name, compiled.tables)}")
        return
    columns = compiled.tables[fold(name)].names
    read = {(place, cell.removeprefix(ROW)) for place, text in texts.items() for cell in _cells_read(text)}
    for place, column in sorted(read):
        if loose(column) not in columns:
            fix = suggest(column, columns.values())
            compiler.refuse(place, f"The table `{name}` has no column `{column}`.{fix}")
    if not read:
        example = table_entry_example(compiled, name)
        compiler.refuse(
            path, f"This reads none of the table's cells. Say which stat each gives: `{example}`."
        )


def _check_enemy(compiler: Compiler, name: str, enemy: Enemy) -> None:
    path = ("enemies", name)
    texts: dict[KeyPath, str] = {
        (*path, key): getattr(enemy, key) for key in ENEMY_FORMULAS if getattr(enemy, key) is not None
    }
    if enemy.table:
        texts |= {(*path, "stats", stat): text for stat, text in enemy.stats.items()}
    for place, text in texts.items():
        cells = _cells_read(text) if enemy.table else ()
        # It feeds nothing until a row is filled in, but it may read `trained` as any base does.
        feeds = Quantity("stat", str(place[-1])) if place[2] == "stats" else None
        compiler.bind(text, place, None, feeds, names=cells, fallback=None)
    if enemy.table and not compiler.compiled.document.is_bundled(path):
        _check_table(compiler, enemy, texts, path)
    if not (enemy.stats or enemy.path or enemy.table or compiler.compiled.document.is_bundled(path)):
        with suppress(Error, KeyError):  # A broken table has its own fault reported.
            if hint := bestiary_of(compiler.compiled).row_like(name):
                compiler.warn(path, path, f"No table has this row, so it is a new enemy with no stats.{hint}")


def _check_encounter(compiler: Compiler, name: str, encounter: EncounterSpec) -> None:
    compiled = compiler.compiled
    for typed in encounter.enemies:
        try:
            bestiary_of(compiled).find(typed)
        except BuildError as problem:
            compiler.refuse(("encounters", name, "enemies", typed), str(problem))
        except (Error, KeyError):  # A broken table has its own fault reported.
            return
    index = compiled.names.index["encounters"]
    for place, typed in enumerate(encounter.series):
        if loose(typed) not in RESTS and index.get(typed) is None:
            fix = suggest(typed, [*compiled.spec.encounters, *RESTS.values()])
            compiler.refuse(("encounters", name, "series", place), f"There is no encounter `{typed}`.{fix}")


def _check_series_end(compiler: Compiler) -> None:
    compiled = compiler.compiled
    find = compiled.names.index["encounters"].get
    parts = {name: filter(None, map(find, entry.series)) for name, entry in compiled.spec.encounters.items()}
    try:
        TopologicalSorter(parts).prepare()
    except CycleError as error:
        loop = error.args[1][::-1]
        compiler.refuse(
            ("encounters", loop[0], "series"), f"This goes in a circle: {' → '.join(loop)}. Remove one."
        )


def check_enemies(compiler: Compiler) -> None:
    compiled = compiler.compiled
    for name, enemy in compiled.spec.enemies.items():
        _check_enemy(compiler, name, enemy)
    for name, encounter in compiled.spec.encounters.items():
        if not compiled.document.is_bundled(("encounters", name)):
            _check_encounter(compiler, name, encounter)
    _check_series_end(compiler)
