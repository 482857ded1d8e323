"""The section on the most that a player can get out of the rules."""

from __future__ import annotations

from math import comb
from typing import NamedTuple

import numpy as np
import pandas as pd

from rpglab.analysis.findings.measuring import (
    MEAN_CHANCE,
    Measure,
    Measured,
    measure,
    measures_of,
    without_luck,
)
from rpglab.analysis.findings.summary import figure_text
from rpglab.analysis.key_stats import main_stats
from rpglab.analysis.strongest.guide import guide
from rpglab.analysis.strongest.strongest import strongest
from rpglab.engine import Build, CompiledRules, Quantity, Ruleset, compiled_of, fight_reads, reached_from
from rpglab.report.parts import Section, usual_level
from rpglab.text import joined

_TITLE = "Strongest builds"
_MOST_AIMS, _BUILDS_SHOWN = 2, 3
# So many builds are asked for, in order that one of a single class is among them.
_BUILDS_FOUND = 8
# A search gets its usual effort from so many pairs of classes up. Above this level it gets less, as each build is
# then slower to make.
_PAIRS_FOR_FULL_EFFORT, _HIGHEST_LEVEL_FOR_FULL_EFFORT = 66, 11
_LEAST_EFFORT = 0.1
# A mix of classes with so many times the number of the best single class is one to look at.
_ALARMING_LEAD = 1.2


class Podium(NamedTuple):
    """The answer of one search, as the page tells it."""

    title: str
    lead: str
    # Each build's name and number, and the lines that say how the first is made.
    places: list[tuple[str, str]]
    recipe: list[str]
    note: str


def _plans_days(compiled: CompiledRules, stat: str) -> bool:
    return Quantity("day") in reached_from(compiled, [Quantity("stat", stat)])


def _damage_stat(measured: Measured) -> list[Measure]:
    """The main stat that says most about the plain attack's damage, if there is one."""
    compiled = measured.compiled
    plain = compiled.fights.plain
    dealt = {
        read for read in fight_reads(compiled, plain.all_formulas if plain else []) if read.kind == "stat"
    }
    reach = {
        stat: reached_from(compiled, [Quantity("stat", stat.name)])
        for stat in main_stats(list(measured.builds.values()))
        if compiled.stats[stat.name].entry.binds in (None, "attack") and not _plans_days(compiled, stat.name)
    }
    fitting = [stat for stat in reach if reach[stat] & dealt or compiled.stats[stat.name].entry.binds]
    return measures_of(compiled, sorted(fitting, key=lambda stat: -len(reach[stat]))[:1])


def _aims(measured: Measured) -> tuple[list[Measure], list[str]]:
    """What to search for, and the names of the stats that the game judges by but that are not searched."""
    compiled = measured.compiled
    judged = [
        each
        for each in measured.measures
        if each.query.name in compiled.stats or (each.query.name == MEAN_CHANCE and compiled.spec.actions)
    ]
    quick = [each for each in judged if each.is_chance or not _plans_days(compiled, each.query.name)]
    # Damage is what players seek first. It also stands in for a day's damage, which is slow to search.
    is_of_actions = all(each.is_chance for each in measured.measures)
    if (measured.is_guessed and not is_of_actions) or len(quick) < len(judged):
        quick = _damage_stat(measured) + quick
    aims = list({each.query.name: each for each in quick}.values())[:_MOST_AIMS]
    searched = {each.query.name for each in aims}
    return aims, [each.label for each in judged if each.query.name not in searched]


def _best_sample(measured: Measured, aim: Measure, level: int) -> tuple[str, float] | None:
    rules = next(iter(measured.builds.values())).rules
    own = measured if aim.is_chance else measure(rules, [aim.query])
    if level >= own.by_level.shape[1]:
        return None
    place = [each.query.name for each in own.measures].index(aim.query.name)
    values = own.by_level[:, level, place]
    if np.isnan(values).all():
        return None
    best = int(np.nanargmax(aim.sign * values))
    return own.names[best], float(values[best])


def _name(build: Build) -> str:
    """By its classes in the order in which it takes them, or else by its cards."""
    return build.path if build.classes else build.name


def _recipe(build: Build) -> list[str]:
    steps = guide(build)
    chosen = [f"Level {row['level']}: {row['choose']}." for row in steps.to_dict("records") if row["choose"]]
    return [*steps.attrs["note"].splitlines(), *chosen]


def _podium(aim: Measure, found: pd.DataFrame, sample: tuple[str, float] | None, noun: str) -> Podium:
    builds: list[Build] = list(found["build"][:_BUILDS_SHOWN])
    figures = [figure_text(value, is_chance=aim.is_chance) for value in found[aim.query.name][:_BUILDS_SHOWN]]
    lead = f"The strongest that was found has {figures[0]}."
    if sample:
        lead += f" The best {noun} is {sample[0]}, with {figure_text(sample[1], is_chance=aim.is_chance)}."
    note = "Every build that could differ was tried."
    if not found.attrs["exact"]:
        note = "This was a search, so a stronger build may exist."
    # The second line of the note says what was chosen, and its later sentences name keys of the file.
    note += " " + found.attrs["note"].splitlines()[1].partition(". ")[0].removesuffix(".") + "."
    places = [(_name(build), figure) for build, figure in zip(builds, figures, strict=True)]
    return Podium(aim.label, lead, places, _recipe(builds[0]), note)


def _dangerous_mix(aim: Measure, found: pd.DataFrame) -> list[str]:
    """A mix is set against the best single class of the same search, since any search beats a sample."""
    places = list(zip(found["build"], found[aim.query.name], strict=True))
    build, value = places[0]
    single, rival = next((place for place in places if len(place[0].classes) == 1), places[0])
    if aim.sign < 0 or not value >= _ALARMING_LEAD * rival > 0:
        return []
    own, other = (figure_text(number, is_chance=aim.is_chance) for number in (value, rival))
    return [
        f"{_name(build)} can reach {own} in {aim.label}. The best single class that was found, {_name(single)}, "
        f"has {other}."
    ]


def strongest_builds(rules: Ruleset) -> Section | None:
    steady = without_luck(rules)
    compiled = compiled_of(steady)
    classes, spec = compiled.classes, compiled.spec
    can_mix = classes.can_mix and len(classes.roots) > 1 and classes.top_level() > 1
    if not (can_mix or spec.point_buy or spec.traits or spec.peoples or compiled.growth.wealth):
        return None
    measured = measure(steady, None)
    aims, unsearched = _aims(measured)
    if not aims:
        return None
    level = usual_level(compiled, classes.top_level())
    when = f" at level {level}" if classes.top_level() > 1 else ""
    noun = "sample" if measured.are_classes else "named build"
    pairs = comb(len(classes.roots), 2) if can_mix else 0
    effort = min(pairs / _PAIRS_FOR_FULL_EFFORT, 1) * min(_HIGHEST_LEVEL_FOR_FULL_EFFORT / level, 1)
    effort = max(effort, _LEAST_EFFORT)
    podiums, concerns = [], []
    for aim in aims:
        objective = None if aim.is_chance else aim.query.name
        found = strongest(steady, objective, level=level, top=_BUILDS_FOUND, effort=effort)
        podiums.append(_podium(aim, found, _best_sample(measured, aim, level), noun))
        concerns += _dangerous_mix(aim, found)
        # The first aim matters most.
        effort = max(effort / 2, _LEAST_EFFORT)
    about = (
        f"The most that a player can get out of the rules{when}, over all that is theirs to choose. "
        "Each build is made for one number, and may be poor in everything else."
    )
    blocks: list[tuple[str, object]] = [("podiums", podiums)]
    if unsearched:
        blocks.append(("footnote", f"To save time, there was no search for {joined(unsearched, 'or')}."))
    return Section(_TITLE, about, blocks, concerns=concerns)
