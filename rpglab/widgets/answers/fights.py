"""A party against some foes: the chances, each level, the day's damage, and one fight told turn by turn."""

from __future__ import annotations

from typing import NamedTuple

from rpglab import plots
from rpglab.combat.day import day
from rpglab.combat.encounter import Encounter, encounter
from rpglab.combat.encounter_frames import story_texts
from rpglab.combat.encounter_table import default_levels, encounter_table
from rpglab.combat.sides import build_named, party_at, party_of
from rpglab.engine import Build, EntityId, Ruleset, build_from, compiled_of
from rpglab.errors import BuildError, listed
from rpglab.markup import escaped
from rpglab.plots.pictures import Picture
from rpglab.schema.models.characters import Character
from rpglab.widgets.answers.drawing import picture_then_close
from rpglab.widgets.controls.basics import table_html


class LineUp(NamedTuple):
    """Who fights. A member is a class, a path or a named build, or else a character."""

    party: tuple[str | Character, ...]
    # None leaves each member at its own.
    level: int | None
    # The id of an encounter; or enemies, classes and named builds, each as often as it fights.
    foes: str | tuple[EntityId, ...]


class NotedPicture(NamedTuple):
    picture: Picture
    note: str


def _members(rules: Ruleset, line_up: LineUp) -> dict[str, Build]:
    builds = [
        build_named(rules, each) if isinstance(each, str) else build_from(rules, each)
        for each in line_up.party
    ]
    for build in builds:
        if build.problems:
            raise BuildError(f"{build.name} breaks a rule, and so cannot fight. {listed(build.problems)}")
    return party_of(builds)


def _party(rules: Ruleset, line_up: LineUp) -> dict[str, Build]:
    members = _members(rules, line_up)
    # Named anew, since one that goes by its path is now at another level.
    return party_of(list(party_at(members, line_up.level).values())) if line_up.level else members


def _foes(rules: Ruleset, line_up: LineUp, level: int) -> str | list[Build | str]:
    """A class that stands on the other side has the party's level."""
    if isinstance(line_up.foes, str):
        return line_up.foes
    foes: list[Build | str] = []
    for section, name in line_up.foes:
        if section == "classes":
            foes.append(build_named(rules, name, level=level))
        else:
            foes.append(name if section == "enemies" else rules.build(name, check=False))
    return foes


def _fight(rules: Ruleset, line_up: LineUp) -> Encounter:
    party = _party(rules, line_up)
    return encounter(party, _foes(rules, line_up, max(build.level for build in party.values())))


def chances_html(rules: Ruleset, line_up: LineUp) -> str:
    return _fight(rules, line_up)._repr_html_()


def by_level(rules: Ruleset, line_up: LineUp) -> NotedPicture:
    """With no foes, it has every encounter. Foes that are classes stay at the line-up's level."""
    party = _members(rules, line_up)
    level = line_up.level or max(build.level for build in party.values())
    foes = [_foes(rules, line_up, level)] if line_up.foes else None
    table = encounter_table(party, foes, levels=default_levels(party, is_the_games_own=True))
    note = table.attrs["note"]
    if any(isinstance(foe, EntityId) and foe.section == "classes" for foe in line_up.foes):
        note = f"The foes stay at level {level}.\n{note}"
    return NotedPicture(picture_then_close(plots.encounters(table), table), note)


def days_damage(rules: Ruleset, line_up: LineUp) -> NotedPicture:
    table = day(_party(rules, line_up))
    note = f"This is against the game's standard target, and not any one enemy. {table.attrs['note']}"
    return NotedPicture(picture_then_close(plots.day(table), table), note)


def log_html(rules: Ruleset, line_up: LineUp, run: int | str) -> str:
    """`run` is as `Encounter.log` takes it."""
    fight = _fight(rules, line_up)
    if isinstance(run, str) and not getattr(fight, run):
        return f"<p>None of the {fight.runs:,} fights ended so.</p>"
    story = fight.log(run)
    headings, *rows = ([escaped(text) for text in row] for row in story_texts(story))
    return f"<p><b>{escaped(story.attrs['note'])}</b></p>{table_html(headings, rows)}"


def encounter_titles(rules: Ruleset) -> dict[str, str]:
    """By id, what each encounter is called."""
    return {name: compiled_of(rules).names.of("encounters", name) for name in rules.encounters}
