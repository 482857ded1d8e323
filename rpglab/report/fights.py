"""The sections on fighting: the party against each encounter, and each build's damage over a day."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

from rpglab.analysis.findings.measuring import without_luck
from rpglab.analysis.findings.summary import figure_text
from rpglab.combat.day import day
from rpglab.combat.encounter import NO_MAP
from rpglab.combat.encounter_table import SAFE_WIN
from rpglab.engine import Build, CompiledRules, Ruleset, compiled_of, levels_of, named_builds, resolved_of
from rpglab.errors import RulesetWarning
from rpglab.report.fight_trials import ROUNDS, RUNS, FightTrials
from rpglab.report.parts import GridCell, Section, ShadedGrid, evenly_spaced, usual_level
from rpglab.text import first_of_many, joined, percent_text

# A fight that the party wins less often than this is one to look at.
_EVEN = 0.5
_MOST_DAYS = 30
# A day's bar names so many moves, and the style sheet has a colour for each.
_MOST_MOVES = 5


def _win_cell(win: float, marks: str = "") -> GridCell:
    tone = "good" if win >= _EVEN else "bad"
    return GridCell(percent_text(win), f"{tone} {marks}".strip(), abs(win - _EVEN) / _EVEN * 0.8)


def _troubled(trials: FightTrials) -> list[str]:
    """The encounters that are mostly not won at the level that they are meant for, or else at the highest."""
    fought = [name for name in trials.fought if trials.rows[name]]
    return [name for name in fought if trials.rows[name][trials.first_level(name)].win < _EVEN]


def _chances(compiled: CompiledRules, trials: FightTrials, shown: list[str]) -> ShadedGrid:
    rows = []
    for name in shown:
        level = trials.meant_for.get(name) or trials.safe_level(name) or trials.first_level(name)
        row = trials.rows[name][level]
        cells = [
            GridCell(str(level)),
            _win_cell(row.win),
            GridCell("" if pd.isna(row.mean_rounds) else f"{row.mean_rounds:.1f}"),
            GridCell(f"{row.falls:.1f}"),
            GridCell("" if pd.isna(row.health_left) else percent_text(row.health_left)),
        ]
        rows.append((compiled.names.of("encounters", name), cells))
    unstated = "the lowest level at which it was found safe, or else at the highest"
    where = f"Each is at the level that it is meant for. One that states none is at {unstated}."
    if all(name in trials.meant_for for name in shown):
        where = "Each is at the level that it is meant for."
    elif not trials.meant_for:
        where = f"Each is at {unstated}."
    caption = f"{where} The rounds, the members who fall and the party's health left are means over all runs."
    headings = ["Encounter", "Level", "Won", "Rounds", "Fallen", "Health left"]
    if trials.levels == [1]:
        headings.remove("Level")
        rows = [(name, cells[1:]) for name, cells in rows]
        caption = caption.removeprefix(f"{where} ")
    return ShadedGrid(headings, rows, "How each fight goes", caption, "records")


def _by_level(compiled: CompiledRules, trials: FightTrials, shown: list[str]) -> ShadedGrid:
    def cell(name: str, level: int) -> GridCell:
        if level not in trials.rows[name]:
            is_safe = level > (trials.safe_level(name) or trials.levels[-1])
            return GridCell("·", "quiet good" if is_safe else "quiet bad", 0.2, "Not fought")
        marks = "framed" if level == trials.safe_level(name) else ""
        return _win_cell(trials.rows[name][level].win, marks)

    levels = sorted({level for name in shown for level in trials.rows[name]})
    rows = [
        (compiled.names.of("encounters", name), [cell(name, level) for level in levels]) for name in shown
    ]
    caption = (
        f"The frame marks the lowest of these levels at which the fight is safe, which is to say won {SAFE_WIN:.0%} "
        "of the time. A dot was not fought, since the party is safe at a lower level (faint blue) or mostly loses at "
        "a higher one (faint orange)."
    )
    return ShadedGrid(
        ["Party's level", *map(str, levels)], rows, "The chance to win, level by level", caption
    )


def _concerns(compiled: CompiledRules, trials: FightTrials) -> list[str]:
    meant, endless, lost = [], [], []
    for name in _troubled(trials):
        title, level = compiled.names.of("encounters", name), trials.first_level(name)
        row = trials.rows[name][level]
        if row.unresolved + row.draw > row.lose:
            endless.append(title)
        elif name in trials.meant_for:
            how_often = f"only {percent_text(row.win)} of the time" if row.win else f"in none of {RUNS} runs"
            meant.append(f"{title} is meant for level {level}, where the party wins {how_often}.")
        else:
            lost.append(title)
    top = f", even at level {trials.levels[-1]}" if trials.levels[-1] > 1 else ""
    broken = [compiled.names.of("encounters", name) for name in trials.faults]
    concerns = []
    if lost:
        concerns.append(f"The party loses more often than it wins against {first_of_many(lost)}{top}.")
    concerns += meant
    if endless:
        concerns.append(f"Mostly nobody wins within {ROUNDS} rounds against {first_of_many(endless)}.")
    if broken:
        concerns.append(f"{first_of_many(broken)} could not be fought.")
    return concerns


def _sampling(trials: FightTrials, count: int, shown: list[str]) -> list[str]:
    """What was left out, and how sure the rest is."""
    sentences = []
    if len(trials.fought) < count:
        sentences.append(
            f"Of {count} encounters, {len(trials.fought)} were fought, at even steps through the list."
        )
    if len(shown) + len(trials.faults) < len(trials.fought):
        sentences.append(
            f"Only {len(trials.followed)} were fought at more than one level. The tables have those, and the second "
            "also has every other that the party mostly does not win."
        )
    # Twice the standard error of an even chance, in percentage points.
    error = round(100 / RUNS**0.5)
    return [
        *sentences,
        f"Each chance is from {RUNS} runs, and so is within about {error} percentage points. A fight is stopped after "
        f"{ROUNDS} rounds, and then counts as not won. {NO_MAP}",
    ]


def encounters(rules: Ruleset) -> Section | None:
    compiled = compiled_of(rules)
    if not rules.encounters:
        return None
    if not compiled.fights.entry.party:
        reason = "The game has encounters but names no party, so none was fought."
        return Section("Fights", f"{reason} A party is listed under Combat › Party.", basis=[reason])
    trials = FightTrials(rules)
    trials.run()
    for name, message in trials.faults.items():
        title = compiled.names.of("encounters", name)
        warnings.warn(f"The report lacks fights against {title}. {message}", RulesetWarning, stacklevel=2)
    wanted = {*trials.followed, *_troubled(trials)}
    shown = [name for name in trials.fought if name in wanted]
    blocks: list[tuple[str, object]] = []
    if len(trials.levels) > 1 and trials.followed:
        blocks.append(("grid", _by_level(compiled, trials, trials.followed)))
    if shown:
        blocks.append(("grid", _chances(compiled, trials, shown)))
    faults = [f"{compiled.names.of('encounters', name)}: {why}" for name, why in trials.faults.items()]
    blocks.append(("listings", {"Could not be fought": faults} if faults else {}))
    blocks.append(("footnote", " ".join(_sampling(trials, len(rules.encounters), shown))))
    # A member's name has its level, which here differs from fight to fight.
    members = joined(name.removesuffix(f" {build.level}") for name, build in trials.party.items())
    concerns = _concerns(compiled, trials)
    which = "every fight" if len(trials.fought) == len(rules.encounters) else "every fight that was tried"
    when = " at the level that it is meant for" if trials.meant_for else ""
    if len(trials.meant_for) < len(trials.fought) and trials.levels != [1]:
        when += f"{', or else' if when else ''} at level {trials.levels[-1]}"
    return Section(
        "Fights",
        f"How the game's own party ({members}) fares against each encounter, starting fresh.",
        blocks,
        concerns=concerns,
        all_clear="" if concerns else f"The party mostly wins {which}{when}.",
        basis=["Fights are simulated with simple tactics and no map."],
    )


class BarPart(NamedTuple):
    """One move of a day. `width` is a percentage of the longest bar, and `colour` a number of the style sheet's."""

    name: str
    amount: str
    width: float
    colour: int


def _day_bar(moves: list[dict[Any, Any]], longest: float) -> list[BarPart]:
    ordered = sorted((move for move in moves if move["damage"] > 0), key=lambda move: -move["damage"])
    parts = [(move["name"], move["damage"]) for move in ordered]
    if len(parts) > _MOST_MOVES:
        parts[_MOST_MOVES - 1 :] = [("Other moves", sum(damage for _, damage in parts[_MOST_MOVES - 1 :]))]
    return [
        BarPart(name, figure_text(damage), round(100 * damage / longest, 2), colour)
        for colour, (name, damage) in enumerate(parts)
    ]


def _shared_level(compiled: CompiledRules, builds: Iterable[Build]) -> int | None:
    """Of the levels that all the builds can have, the nearest to the usual one."""
    spans = [levels_of(compiled_of(build), resolved_of(build)) for build in builds]
    lowest, highest = max(span[0] for span in spans), min(span[-1] for span in spans)
    if lowest > highest:
        return None
    usual = usual_level(compiled, max(span[-1] for span in spans))
    return min(max(usual, lowest), highest)


def days(rules: Ruleset) -> Section | None:
    compiled = compiled_of(rules)
    if not (compiled.fights.moves and compiled.fights.plain):
        return None
    everyone = named_builds(without_luck(rules))
    builds = dict(evenly_spaced(list(everyone.items()), _MOST_DAYS))
    level = _shared_level(compiled, builds.values())
    table = day(builds, levels=level)
    moves: dict[str, list[dict[Any, Any]]] = {}
    for row in table.to_dict("records"):
        moves.setdefault(row["build"], []).append(row)
    totals = {name: sum(move["damage"] for move in own) for name, own in moves.items()}
    longest = max(totals.values(), default=0)
    if longest <= 0:
        return None
    bars = [
        (name, figure_text(totals[name]), _day_bar(moves[name], longest))
        for name in sorted(totals, key=lambda name: -totals[name])
    ]
    when = f" at level {level}" if level and compiled.classes.top_level() > 1 else ""
    guide = (
        f"The most damage that each build can deal{when} over a whole day, when it spends all that it has in the best "
        "way, and the moves that deal it."
    )
    # The note's further lines list the features with no numbers, as the standings do.
    note = f"The day has {table.attrs['note'].splitlines()[0]} The foes never fall or strike back."
    if len(builds) < len(everyone):
        note += f" These are {len(builds)} of the {len(everyone)} builds."
    return Section("A day's damage", guide, [("bars", bars), ("footnote", note)])
