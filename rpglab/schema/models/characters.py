"""One character's choices, as a named build or a file of its own states them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from rpglab.arguments import name_glimpse
from rpglab.schema.models.entities import (
    ChosenSkill,
    Described,
    Gear,
    ImprovedScore,
    Modifier,
    PickList,
    TakenCard,
    with_improvements_listed,
)
from rpglab.schema.models.fields import (
    AbilityId,
    Amount,
    Budget,
    Count,
    FormulaText,
    Id,
    Label,
    Level,
    Model,
    NonNegative,
    PathText,
    PeopleId,
    StatId,
    StatKey,
    Whole,
    Words,
)
from rpglab.schema.models.moves import Tactics
from rpglab.schema.models.references import RefersTo
from rpglab.text import loose


class Bonus(Model):
    """A lasting addition to one of a character's stats, from a level on."""

    level: Level = 1
    stat: StatId
    add: Amount


class Character(Described):
    """A character's choices: its classes, scores, gear and the rest. Lone text is its `path`, as in `fighter 3`."""

    main_key = "path"
    synonyms: ClassVar[dict[str, str]] = {"classes": "path", "class": "path", "archetype": "path"}
    path: PathText = ""
    level: Level | None = None
    stats: dict[StatKey, FormulaText] = {}
    people: PeopleId | None = None
    estate: Annotated[Id, RefersTo("estates")] | None = None
    gear: tuple[Gear, ...] | None = None
    bonuses: tuple[Bonus, ...] = ()
    improve: tuple[ImprovedScore, ...] = ()
    """Where its improvement points go, in turn. `str +1` takes one point, and `str` takes all up to the cap."""
    skills: tuple[ChosenSkill, ...] = ()
    picks: PickList = ()
    abilities: tuple[AbilityId, ...] = ()
    traits: tuple[TakenCard, ...] = ()
    later_traits: tuple[TakenCard, ...] = ()
    conditions: dict[Annotated[str, RefersTo("conditions")], Count] = {}
    """How many of each. A list of names means one of each."""
    budget: Budget | None = None
    modifiers: tuple[Modifier, ...] = ()
    sample: bool = False
    """Fill in the classes' sample scores and choices."""
    seed: Whole = 0
    experience: NonNegative | None = None
    spent: dict[StatKey, NonNegative] = {}
    """How much of each pool, or of health, is gone."""
    tactics: Tactics | None = None
    unmodelled: tuple[Words, ...] = ()
    """What it can do in the game and not in these rules. The result of a fight names these."""

    @classmethod
    def respelt(cls, data: Mapping[Any, Any]) -> Mapping[Any, Any]:
        """Counts a list of conditions, lists a mapping of improvements, and moves any modifiers out of `traits`."""
        keys = {loose(str(key)): key for key in data}
        changed = with_improvements_listed(data)
        names = data.get(keys.get("conditions"))
        if isinstance(names, list | tuple | str):
            changed[keys["conditions"]] = Counter(
                map(name_glimpse, [names] if isinstance(names, str) else names)
            )
        # `traits` holds cards, and is also another name for `modifiers`.
        traits = data.get(keys.get("traits"))
        if isinstance(traits, list | tuple) and "modifiers" not in keys:
            changed[keys["traits"]] = [entry for entry in traits if not isinstance(entry, Mapping)]
            modifiers = [entry for entry in traits if isinstance(entry, Mapping)]
            if modifiers:
                changed["modifiers"] = modifiers
        return changed


class CharacterFile(Character):
    """A character as it is saved in a file of its own."""

    format: Count = 1
    id: Label = ""
    """Its name, if it has no other."""
    ruleset: Words = ""
    """The name of the ruleset that it was made with."""
