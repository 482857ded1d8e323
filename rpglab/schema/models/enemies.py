"""Whom a party fights: enemies, and the encounters that they make up."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import model_validator

from rpglab.arguments import is_number, name_glimpse
from rpglab.schema.models.characters import Character
from rpglab.schema.models.entities import Described
from rpglab.schema.models.fields import Count, FormulaText, Id, Level
from rpglab.schema.models.references import Form, RefersTo
from rpglab.text import loose


class Enemy(Character):
    """A foe, with the keys of a named build. With `table`, it stands for one enemy for each row."""

    synonyms: ClassVar[dict[str, str]] = Character.synonyms | {
        "xp": "experience",
        "exp": "experience",
        "gold": "money",
        "moves": "abilities",
    }
    table: Annotated[Id, RefersTo("tables", Form.ID)] | None = None
    """Each row is an enemy, named by its key. The other keys here read the row's cells as `row.<column>`."""
    level: FormulaText | None = None  # type: ignore[assignment]
    experience: FormulaText | None = None  # type: ignore[assignment]
    """What felling it gives."""
    money: FormulaText | None = None
    """What felling it gives."""


def _counted(entries: Sequence[object]) -> dict[str, object]:
    """A list of enemies, each a name or a name with its count, as one mapping."""
    counts: dict[str, Any] = {}
    for entry in entries:
        for typed, count in entry.items() if isinstance(entry, Mapping) else [(entry, 1)]:
            name = name_glimpse(typed)
            earlier = counts.get(name, 0)
            # What is no number is kept, for validation to refuse.
            counts[name] = earlier + count if is_number(earlier) and is_number(count) else [earlier, count]
    return counts


class EncounterSpec(Described):
    """A group of enemies who are fought together, or a series of such fights. A lone enemy is its `enemies`."""

    enemies: dict[Annotated[str, RefersTo("enemies")], Count] = {}
    """How many of each. A list of names means one of each."""
    series: tuple[Annotated[Id, RefersTo("encounters")], ...] = ()
    """Other encounters in turn, with `short rest` and `long rest` between them."""
    level: Level | None = None
    """The party's level that it is meant for. A goal that names no levels is tested there."""

    @classmethod
    def spelt_out(cls, value: object) -> dict[str, Any]:
        return {"enemies": {name_glimpse(value): 1}}

    @classmethod
    def respelt(cls, data: Mapping[Any, Any]) -> Mapping[Any, Any]:
        """Counts a list of enemies."""
        changed = dict(data)
        for key, names in data.items():
            if loose(str(key)) == "enemies" and isinstance(names, list | tuple | str):
                changed[key] = _counted([names] if isinstance(names, str) else names)
        return changed

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if self.enemies and self.series:
            raise ValueError("An encounter has `enemies` or a `series`, not both. Remove one.")
        return self
