"""`rpglab fight`: its words as a party and its foes, and its result for a terminal."""

from __future__ import annotations

import io
import os
import re
import signal
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import pandas as pd

from rpglab.cli.terminal import emit, note, say
from rpglab.combat.encounter import encounter
from rpglab.combat.encounter_frames import story_texts
from rpglab.combat.encounter_table import EncounterRow, default_levels, encounter_row, encounter_table
from rpglab.combat.sides import FoeReader, build_named, default_party, party_at, party_of
from rpglab.engine import RESTS, Build, Ruleset, compiled_of
from rpglab.errors import BuildError, Error, listed
from rpglab.exchange.export import as_text
from rpglab.schema.models.goals import level_range
from rpglab.schema.readers.files import file_path, write_atomically
from rpglab.text import aligned_rows, loose, percent_text

# A worker loads the rules anew for each level, which pays only if it then has many encounters to fight.
_LEAST_ENCOUNTERS_FOR_WORKERS = 20
_MOST_WORKERS = 8


def _read_party(rules: Ruleset, members: list[str]) -> list[Build]:
    if not members and not compiled_of(rules).fights.entry.party:
        raise BuildError(
            f"{rules.name} has no `combat.party`. Name each member with --party, such as a class or a build."
        )
    classes = compiled_of(rules).names.index["classes"]
    for text in members:
        parts = [part.strip() for part in text.split(",")]
        if len(parts) > 1 and all(map(classes.get, parts)):
            options = " ".join(f"--party {part}" for part in parts)
            raise BuildError(f"Each --party names one member. For several, write {options}.")
    party = [build_named(rules, text) for text in members] or default_party(rules)
    for typed, build in zip(members, party, strict=False):
        if build.problems and typed not in rules.enemies:
            raise BuildError(f"{typed}: {listed(build.problems)}")
    return party


def _read_levels(rules: Ruleset, text: str) -> list[int]:
    """`3`, `1-10`, `11+`, or several with commas between them."""
    top = compiled_of(rules).classes.top_level()
    try:
        spans = [level_range(part.replace("+", f"-{top}")) for part in text.split(",")]
    except ValueError:
        raise Error(f"`--level` takes a level or a range, such as 3 or 1-10, not `{text}`.") from None
    if any(span.stop - 1 > top for span in spans):
        raise Error(f"The top level of {rules.name} is {top}. Give `--level` a lower one.")
    return [level for span in spans for level in span]


def _read_foes(rules: Ruleset, words: list[str]) -> list[Any]:
    """Each word is an encounter, a rest, or an enemy as in `ogre` or `ogre=2`. Enemies in a row fight together."""
    stages: list[Any] = []
    for word in words:
        if compiled_of(rules).names.index["encounters"].get(word) or loose(word) in RESTS:
            stages.append(word)
            continue
        with_count = re.fullmatch(r"(.+?)\s*=\s*(\d{1,9})", word)
        if not with_count and (word.isdecimal() or "=" in word):
            raise Error(f"`{word}` is no enemy. Put a whole number after the name, as in `goblin=3`.")
        if not (stages and isinstance(stages[-1], Counter)):
            stages.append(Counter())
        enemy, count = with_count.groups() if with_count else (word, "1")
        stages[-1][enemy] += int(count)
    return stages


def _table_text(table: pd.DataFrame) -> str:
    """The chance to win, with a line for each encounter; or for each level, if there are many."""
    wins = table.pivot_table(index="encounter", columns="level", values="win", sort=False)
    wins = wins.rename(index=table.attrs["titles"])
    if len(wins.columns) > max(len(wins), 12):
        wins = wins.T
    rows = [["Level", *map(str, wins.columns)]]
    rows += [[str(name), *map(percent_text, chances)] for name, chances in wins.iterrows()]
    return "\n".join(
        ["Chance that the party wins", *aligned_rows(rows, right_from=1), "", table.attrs["note"]]
    )


def _log_text(story: pd.DataFrame) -> str:
    return "\n".join([*aligned_rows(story_texts(story)), story.attrs["note"]])


def _write_picture(table: pd.DataFrame, path: Path) -> None:
    # Here, since only a picture needs matplotlib.
    from rpglab.plots import encounters

    picture = io.BytesIO()
    figure = encounters(table).get_figure(root=True)
    assert figure
    figure.savefig(picture, format="png", dpi=150)
    write_atomically(path, picture.getvalue())
    note(f"Wrote {path}.")


def _own_level(rules: Ruleset, stages: list[Any], members: list[str]) -> list[int] | None:
    """A party whose members are just classes has the level that its first encounter is meant for."""
    compiled = compiled_of(rules)
    typed = members or compiled.fights.entry.party
    if not stages or not all(map(compiled.names.index["classes"].get, typed)):
        return None
    level = FoeReader(rules, len(typed)).intended_level(stages[0])
    if level is None and compiled.classes.top_level() > 1:
        raise Error(
            "The party has no level. Give it one, as in `--level 3`, or a range, as in `--level 1-10`."
        )
    return [level or 1]


def _workers(encounters: int, levels: int) -> AbstractContextManager[Executor | None]:
    """Processes that share the levels of a large table. Ctrl-C ends them without a word."""
    count = min(os.cpu_count() or 1, levels, _MOST_WORKERS)
    if count < 2 or encounters < _LEAST_ENCOUNTERS_FOR_WORKERS:
        return nullcontext()
    return ProcessPoolExecutor(count, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL))


def run_fight(
    rules: Ruleset,
    foes: list[str],
    members: list[str],
    level: str | None,
    options: dict[str, Any],
    *,
    log: bool,
    picture: str | None,
    format: str,
) -> None:
    """One fight; or a table, if there are no foes, several levels or a picture. `options` are keywords of both."""
    path = file_path(picture, "fights.png") if picture else None
    if path and path.suffix.lower() != ".png":
        raise Error(f"The heat map is a PNG, so `{path.name}` must end in .png. For a table, use --format.")
    party = party_of(_read_party(rules, members))
    stages = _read_foes(rules, foes)
    levels = _read_levels(rules, level) if level else _own_level(rules, stages, members)
    against = stages[0] if len(stages) == 1 else stages
    if not stages or picture or len(levels or ()) > 1:
        if log:
            raise Error("`--log` tells one fight. Name its foes and at most one `--level`, and no picture.")
        levels = levels or default_levels(party, is_the_games_own=not members)
        with _workers(1 if stages else len(rules.encounters), len(levels)) as executor:
            table = encounter_table(
                party, [against] if stages else None, levels=levels, executor=executor, **options
            )
        if format == "text":
            say(_table_text(table))
        else:
            emit(as_text(table, format))
        if path:
            _write_picture(table, path)
        return

    party = party_at(party, levels[0]) if levels else party
    fight = encounter(party, against, **options)
    highest = max(build.level for build in party.values())
    if format == "text":
        say("\n\n".join([repr(fight), *([_log_text(fight.log())] if log else [])]))
    else:
        row = encounter_row(" ".join(foes), highest, party, fight)
        emit(as_text(fight.log() if log else pd.DataFrame([row], columns=list(EncounterRow._fields)), format))
