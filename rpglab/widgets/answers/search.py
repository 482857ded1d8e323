"""The strongest builds, as characters that the Builds tab can open."""

from __future__ import annotations

from typing import NamedTuple

from rpglab.analysis.strongest.strongest import strongest
from rpglab.engine import Build, Ruleset, compiled_of, resolved_of
from rpglab.schema.models.characters import Character
from rpglab.text import brief, first_of_many, percent_text, titled
from rpglab.widgets.work.characters import character_of

# What a build's line names, beside its classes.
_HOLDINGS = ("peoples", "traits", "items")


class FoundBuild(NamedTuple):
    name: str
    value: str
    choices: str
    character: Character


class FoundBuilds(NamedTuple):
    heading: str
    builds: tuple[FoundBuild, ...]
    note: str


def _choices_text(build: Build, character: Character) -> str:
    names = compiled_of(build).names
    resolved = resolved_of(build)
    held = [
        [names.of(section, each) for each in dict.fromkeys(resolved.held(section))] for section in _HOLDINGS
    ]
    scores = [f"{names.of('stats', stat)} {base.text}" for stat, base in resolved.stats.items()]
    picks = [names.of("abilities", pick.ability) for pick in character.picks]
    skills = [titled(skill) for skill in character.skills]
    parts = (list(dict.fromkeys(words)) for words in (*held, scores, picks, skills) if words)
    return "; ".join(first_of_many(words, most=6) for words in parts)


def strongest_builds(
    rules: Ruleset, stat: str | None, level: int, include: str | None, where: str
) -> FoundBuilds:
    """With no `stat`, a game of actions is searched for the best mean chance."""
    table = strongest(rules, stat, level=level, include=include or (), where=where or None)
    builds = []
    for build, value in zip(table["build"], table.iloc[:, 1], strict=True):
        character = character_of(build)
        figure = brief(value) if stat else percent_text(value, 1)
        builds.append(FoundBuild(build.name, figure, _choices_text(build, character), character))
    compiled = compiled_of(rules)
    label = compiled.names.of("stats", stat) if stat else "Mean chance"
    heading = f"{label} at level {level}" if compiled.classes.top_level() > 1 else label
    if len(table) > 1:
        heading += ". Of builds that tie, one is shown."
    return FoundBuilds(heading, tuple(builds), table.attrs["note"])
