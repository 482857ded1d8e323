"""Who fights: a party and its foes, from all the ways in which a call can give them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from rpglab.arguments import glimpse, require_whole
from rpglab.engine import (
    RESTS,
    Build,
    Builds,
    Ruleset,
    bestiary_of,
    compiled_of,
    enemy_reward,
    named_builds,
    resolved_of,
    state_of,
)
from rpglab.errors import BuildError, Error, LimitError, suggest
from rpglab.party.party import Party, fighting_builds
from rpglab.text import counted, joined, loose

MAX_FIGHTERS = 500
"""In one fight, on both sides together."""
MAX_STAGES = 200
"""The fights and rests of a series."""

# What a call takes for the foes of a party.
Foes: TypeAlias = str | Build | Mapping[str, int] | Mapping[str, Build] | Iterable[Any]


class Foe(NamedTuple):
    """`kind` is the name that it shares with others of its build, and `enemy` its id if it is one of `enemies`."""

    name: str
    kind: str
    build: Build
    enemy: str | None = None

    def reward(self, key: str) -> float:
        return enemy_reward(state_of(self.build), self.enemy, key) if self.enemy else 0.0


class Stage(NamedTuple):
    """One fight; or, with no foes, a rest."""

    title: str
    foes: Sequence[Foe] = ()
    is_long_rest: bool = False


def foes_by_kind(stages: Iterable[Stage]) -> dict[str, Build]:
    return {foe.kind: foe.build for stage in stages for foe in stage.foes}


def build_named(rules: Ruleset, text: str, **choices: Any) -> Build:
    """The build that a ruleset means by a class, a path or a named build. The first two get their classes' samples."""
    names = compiled_of(rules).names
    lone_class = names.index["classes"].get(text)
    if lone_class:
        choices["name"] = names.of("classes", lone_class)
    if lone_class or not names.index["builds"].get(text):
        choices["sample"] = True
    return rules.build(text, check=False, **choices)


def default_party(rules: Ruleset) -> list[Build]:
    compiled = compiled_of(rules)
    if not compiled.fights.entry.party:
        raise BuildError(
            f"{rules.name} has no party of its own. Give some builds, or list them under `combat.party`."
        )
    try:
        return [build_named(rules, text) for text in compiled.fights.entry.party]
    except Error as problem:
        raise type(problem)(compiled.document.located(("combat", "party"), str(problem))) from None


def party_of(party: Builds) -> dict[str, Build]:
    """The members by name. A ruleset stands for its `combat.party`."""
    if isinstance(party, Party):
        party = fighting_builds(party)
    if isinstance(party, str):
        raise BuildError(f"A party is builds, each made with `rules.build(...)`, not {glimpse(party)}.")
    members = named_builds(default_party(party) if isinstance(party, Ruleset) else party)
    require_one_game(list(members.values()))
    return members


def party_at(party: Mapping[str, Build], level: int) -> dict[str, Build]:
    """Each member as it was at a level, or as it will be if it has one class to go on in."""
    members = {}
    for name, build in party.items():
        resolved = resolved_of(build)
        if level > compiled_of(build).classes.top_level() and level > build.level:
            raise BuildError(
                f"This game's top level is {compiled_of(build).classes.top_level()}. Name lower `levels`."
            )
        member = build if level == build.level else build.change(level=level, check=False)
        path = resolved_of(member).path
        if level > build.level and resolved.path and len(path) < level:
            raise BuildError(
                f"{name} has classes for {len(path)} levels, and so none for level {level}. "
                "Build it up to that level, or name lower `levels`."
            )
        members[name] = member
    return members


def require_one_game(builds: Sequence[Build]) -> None:
    first = compiled_of(builds[0])
    for build in builds:
        if compiled_of(build) is not first and compiled_of(build).document.data != first.document.data:
            raise BuildError(
                f"{builds[0].name} and {build.name} come from different rulesets. Build all from the same `rules`."
            )


def _numbered(foes: Sequence[Foe]) -> list[Foe]:
    """Namesakes are told apart, as `Wolf 1` and `Wolf 2`."""
    totals = Counter(foe.kind for foe in foes)
    seen: Counter[str] = Counter()
    numbered = []
    for foe in foes:
        seen[foe.kind] += 1
        separator = " #" if foe.kind[-1:].isdigit() else " "
        numbered.append(
            foe._replace(name=f"{foe.kind}{separator}{seen[foe.kind]}") if totals[foe.kind] > 1 else foe
        )
    return numbered


def _title(foes: Sequence[Foe]) -> str:
    counts = Counter(foe.kind for foe in foes)
    return joined(kind if count == 1 else f"{count} × {kind}" for kind, count in counts.items())


class FoeReader:
    """Reads foes by the names of one ruleset. Each enemy is built once, however often it appears."""

    def __init__(self, rules: Ruleset, party_size: int) -> None:
        self._rules = rules
        self._compiled = compiled_of(rules)
        self._party_size = party_size
        self.foe_named = cache(self._foe_named)

    def _foe_named(self, typed: str) -> Foe:
        bestiary = bestiary_of(self._compiled)
        if not bestiary.index.matches(typed) and self._compiled.names.index["builds"].get(typed):
            build = self._rules.build(typed, check=False)
            return Foe(build.name, build.name, build)
        build = self._rules.enemy(typed)
        return Foe(build.name, build.name, build, bestiary.find(typed))

    def _foe(self, given: object) -> Foe:
        if isinstance(given, Build):
            return Foe(given.name, given.name, given)
        if not isinstance(given, str):
            raise BuildError(f"A foe is an enemy's name or a build, not {glimpse(given)}.")
        return self.foe_named(given)

    def _counted(self, given: object) -> Iterator[tuple[Foe, int]]:
        if not isinstance(given, Mapping):
            yield from ((self._foe(each), 1) for each in (given if isinstance(given, list) else [given]))
            return
        for key, value in given.items():
            if isinstance(value, Build):
                yield Foe(str(key), str(key), value), 1
            else:
                foe = self._foe(key)
                require_whole(f"The number of {foe.name}", value, least=0)
                yield foe, value

    def _fight(self, given: object, title: str = "") -> Stage:
        foes = list(self._counted(given))
        total = self._party_size + sum(count for _, count in foes)
        if total > MAX_FIGHTERS:
            raise LimitError(f"This fight has {total:,} fighters, and the limit is {MAX_FIGHTERS:,}.")
        each = [foe for foe, count in foes for _ in range(count)]
        if not each:
            raise BuildError(
                f"{title or 'This fight'} has no enemies. Name some, with how many there are of each."
            )
        return Stage(title or _title(each), _numbered(each))

    def _named(self, typed: str) -> Iterator[Stage]:
        compiled = self._compiled
        name = compiled.names.index["encounters"].get(typed)
        if name:
            entry = compiled.spec.encounters[name]
            try:
                if not entry.series:
                    yield self._fight(entry.enemies, compiled.names.of("encounters", name))
            except Error as problem:
                raise type(problem)(compiled.document.located(("encounters", name), str(problem))) from None
            for part in entry.series:
                yield from self._named(part)
        elif loose(typed) in RESTS:
            yield Stage(RESTS[loose(typed)].capitalize(), is_long_rest=loose(typed) == "longrest")
        elif compiled.spec.encounters and not self._is_a_foe(typed):
            known = [*compiled.spec.encounters, *bestiary_of(compiled).ids, *RESTS.values()]
            raise BuildError(f"There is no encounter or enemy `{typed[:80]}`.{suggest(typed, known)}")
        else:
            yield self._fight(typed)

    def _is_a_foe(self, given: object) -> bool:
        """Whether an entry of a list is one fighter, and not a whole fight or a rest."""
        indexes = self._compiled.names.index
        if not isinstance(given, str):
            return isinstance(given, Build)
        if indexes["encounters"].get(given) or loose(given) in RESTS:
            return False
        return bool(bestiary_of(self._compiled).index.matches(given) or indexes["builds"].get(given))

    def _stages(self, given: object) -> Iterator[Stage]:
        if isinstance(given, str):
            yield from self._named(given)
        elif isinstance(given, Mapping | Build) or not isinstance(given, Iterable):
            yield self._fight(given)
        else:
            parts = list(given)
            if all(map(self._is_a_foe, parts)):
                yield self._fight(parts)
            else:
                yield from (stage for part in parts for stage in self._stages(part))

    def stages(self, given: object) -> list[Stage]:
        """A list of fighters is one fight. A list with anything else in it is a series."""
        stages = []
        for stage in self._stages(given):
            stages.append(stage)
            if len(stages) > MAX_STAGES:
                raise LimitError(f"This series has more fights and rests than the limit of {MAX_STAGES}.")
        if not any(stage.foes for stage in stages):
            raise BuildError("This series has rests and no fight. Put an encounter between them.")
        return stages

    def _encounter_id(self, given: object) -> str | None:
        return self._compiled.names.index["encounters"].get(given) if isinstance(given, str) else None

    def intended_level(self, given: object) -> int | None:
        """The party's level that a named encounter is meant for, if it says."""
        name = self._encounter_id(given)
        return self._compiled.spec.encounters[name].level if name else None

    def title(self, given: object, stages: Sequence[Stage]) -> str:
        name = self._encounter_id(given)
        if name:
            return self._compiled.names.of("encounters", name)
        fights = [stage for stage in stages if stage.foes]
        return fights[0].title if len(fights) == 1 else counted(len(fights), "fight")
