"""A project's files, read and checked, with an id for each entry."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from rpglab.errors import RulesetError, listed
from rpglab.schema.readers.files import read_source_text
from rpglab.schema.readers.parsing import parse_text
from rpglab.schema.readers.rpg_maker import records
from rpglab.schema.readers.rpg_maker.folders import DATABASE_FILES, ProjectFolder, inside
from rpglab.schema.readers.rpg_maker.naming import EditorListing, Naming, namings
from rpglab.text import encodable, joined, one_line

RecordT = TypeVar("RecordT", bound=records.NamedRecord, covariant=True)
CheckedT = TypeVar("CheckedT", bound=BaseModel)
_FILE_OF_KIND = {
    "actor": "Actors",
    "class": "Classes",
    "skill": "Skills",
    "weapon": "Weapons",
    "armor": "Armors",
    "state": "States",
    "enemy": "Enemies",
    "troop": "Troops",
}
_MOST_FAULTS = 10


@dataclass(frozen=True, eq=False)
class DatabaseEntry(Generic[RecordT]):
    """A record, with the id and the name that it has in the ruleset."""

    kind: str
    number: int
    id: str
    name: str
    record: RecordT

    @property
    def place(self) -> str:
        return f"{_FILE_OF_KIND[self.kind]}.json, {self.kind} {self.number}"


# Any entry at all.
Owner = DatabaseEntry[records.NamedRecord]


def _plain_name(name: str | None) -> str:
    return one_line(encodable(name or ""))


class _Files:
    """Reads the files of a `data` folder, and gathers their faults."""

    def __init__(self, folder: ProjectFolder, assumed_encoding: str | None) -> None:
        self.assumed_encoding = assumed_encoding
        found = {name: inside(folder.data, f"{name}.json") for name in DATABASE_FILES}
        missing = [f"{name}.json" for name, path in found.items() if path is None]
        if missing:
            raise RulesetError(
                f"The RPG Maker project {folder.named.name} lacks {joined(missing)}. Copy its whole `data` folder."
            )
        self.paths = {name: path for name, path in found.items() if path}
        self.faults: list[str] = []

    def data(self, name: str) -> Any:
        path = self.paths[name]
        text = read_source_text(path, self.assumed_encoding)
        if not text.lstrip().startswith(("[", "{", "/")):
            raise RulesetError(
                f"{path.name} is empty, or is not JSON. "
                "If the game is compressed or encrypted, load the editor's project."
            )
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            # That reader is far slower, but it excuses slips and says on which line a fault is.
            return parse_text(text, path.name).data

    def checked(self, model: type[CheckedT], data: Any, place: str) -> CheckedT | None:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, first["loc"]))
            fault = first["msg"] if key else "This must hold keys and values"
            self.faults.append(f"{place}{f', `{key}`' if key else ''}: {fault}.")
            return None

    def entries(self, kind: str, model: type[CheckedT], used: Collection[int] = ()) -> dict[int, CheckedT]:
        """By number. An entry with no name is padding, unless it is `used` or is a troop with members."""
        name = _FILE_OF_KIND[kind]
        data = self.data(name)
        if not isinstance(data, list):
            raise RulesetError(
                f"{name}.json must be a list, as the editor writes it. Restore it from a copy."
            )
        found = {}
        for number, entry in enumerate(data):
            has_nothing = isinstance(entry, dict) and not (
                str(entry.get("name") or "").strip() or entry.get("members")
            )
            if entry is None or (has_nothing and number not in used):
                continue
            place = f"{name}.json, {kind} {number}"
            if isinstance(entry, dict) and entry.get("id", number) != number:
                self.faults.append(
                    f"{place}: Its `id` is {entry['id']}. Each entry must stand at the place of its id."
                )
            elif record := self.checked(model, entry, place):
                found[number] = record
        return found

    def refuse_faults(self) -> None:
        if self.faults:
            unlisted = len(self.faults) - _MOST_FAULTS
            more = f"\nThere are {unlisted:,} more." if unlisted > 0 else ""
            fix = "The editor does not write that. Mend it there, or restore the file from a copy."
            raise RulesetError(f"{listed(self.faults[:_MOST_FAULTS])}{more}\n{fix}")


def _named(
    reserved: Iterable[str] = (), **kinds: dict[int, RecordT]
) -> list[dict[int, DatabaseEntry[RecordT]]]:
    """The entries of some kinds that share a section of the ruleset."""
    listings = [
        EditorListing(kind, number, _plain_name(record.name))
        for kind, found in kinds.items()
        for number, record in found.items()
    ]
    entries: dict[str, dict[int, DatabaseEntry[RecordT]]] = {kind: {} for kind in kinds}
    for (kind, number, _), naming in zip(listings, namings(listings, reserved), strict=True):
        entries[kind][number] = DatabaseEntry(kind, number, *naming, kinds[kind][number])
    return list(entries.values())


class TypeNames:
    """One of the lists on the editor's Types page, such as the elements."""

    def __init__(self, kind: str, names: list[str | None]) -> None:
        self.kind = kind
        listings = [EditorListing(kind, number, _plain_name(name)) for number, name in enumerate(names)]
        self._namings = dict(enumerate(namings(listings)))

    def __getitem__(self, number: int) -> Naming:
        """The engine never looks at these names, so a number beyond the list is as good as any."""
        return self._namings.get(number) or namings([EditorListing(self.kind, number, "")])[0]


class Database:
    """All of a project's entries, each kind by number."""

    def __init__(self, folder: ProjectFolder, assumed_encoding: str | None) -> None:
        files = _Files(folder, assumed_encoding)
        system = files.checked(records.SystemRecord, files.data("System"), "System.json")
        files.refuse_faults()
        assert system
        self.system = system
        self.is_mz = bool(system.model_fields_set & {"advanced", "battle_system"}) or bool(
            inside(folder.data.parent, "game.rmmzproject")
            or inside(folder.data.parent, "js", "rmmz_objects.js")
        )
        self.elements = TypeNames("element", system.elements)
        self.skill_types = TypeNames("type", system.skill_types)
        self.weapon_types = TypeNames("type", system.weapon_types)
        self.armor_types = TypeNames("type", system.armor_types)
        self.slots = TypeNames("slot", system.equip_types)

        # Each file is read after those that may use its entries.
        troops = files.entries("troop", records.TroopRecord)
        members = {member.enemy_id for troop in troops.values() for member in troop.members}
        enemies = files.entries("enemy", records.EnemyRecord, members)
        actors = files.entries("actor", records.ActorRecord, system.party_members)
        classes = files.entries("class", records.ClassRecord, {actor.class_id for actor in actors.values()})
        first_gear = {number or 0 for actor in actors.values() for number in actor.equips[:2]}
        other_gear = {number or 0 for actor in actors.values() for number in actor.equips[1:]}
        weapons = files.entries("weapon", records.GearRecord, first_gear)
        armors = files.entries("armor", records.GearRecord, other_gear)
        bearers = [*actors.values(), *classes.values(), *weapons.values(), *armors.values()]
        skills = files.entries("skill", records.SkillRecord, set(_skills_used(bearers, enemies.values())))
        effects = (effect for skill in skills.values() for effect in skill.effects)
        states = files.entries(
            "state",
            records.StateRecord,
            {effect.data_id for effect in effects if effect.code == records.EffectCode.ADD_STATE},
        )
        files.refuse_faults()

        (self.classes,) = _named((), **{"class": classes})
        class_names = [word for entry in self.classes.values() for word in (entry.id, entry.name)]
        (self.actors,) = _named(class_names, actor=actors)
        self.weapons, self.armors = _named(weapon=weapons, armor=armors)
        # Tactics call the plain attack `attack`, so no other skill may have that id.
        (self.skills,) = _named(["attack"], skill=skills)
        (self.states,) = _named(state=states)
        (self.enemies,) = _named(enemy=enemies)
        (self.troops,) = _named(["short rest", "long rest"], troop=troops)

    def everything(self) -> list[Owner]:
        kinds: list[Any] = [self.actors, self.classes, self.skills, self.weapons, self.armors, self.states]
        return [entry for kind in (*kinds, self.enemies, self.troops) for entry in kind.values()]


def _skills_used(
    bearers: Iterable[records.NamedRecord], enemies: Iterable[records.EnemyRecord]
) -> Iterator[int]:
    yield records.ATTACK_SKILL
    for bearer in bearers:
        yield from (trait.data_id for trait in bearer.traits if trait.code == records.TraitCode.ADD_SKILL)
        if isinstance(bearer, records.ClassRecord):
            yield from (learning.skill_id for learning in bearer.learnings)
    yield from (action.skill_id for enemy in enemies for action in enemy.actions)
