"""What a character is made of: classes, peoples, abilities, items, cards and conditions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from rpglab.arguments import name_glimpse
from rpglab.schema.models.fields import (
    AbilityId,
    ActionId,
    CardCost,
    ClassId,
    Condition,
    Count,
    FormulaText,
    Id,
    Label,
    Level,
    Model,
    NonNegative,
    OwnKey,
    PeopleId,
    StatKey,
    Words,
)
from rpglab.schema.models.moves import Move, Tactics
from rpglab.schema.models.references import Form, RefersTo
from rpglab.text import loose, titled

MAX_RANKS = 1_000
MODIFIER_KINDS = ("add", "formula", "percent", "multiply", "set")

# What is trained, by kind.
Training = dict[OwnKey, tuple[Annotated[Id, RefersTo("stats", Form.TRAINED)], ...]]
ChosenSkill = Annotated[Id, RefersTo("stats", Form.CHOSEN_SKILL)]
ImprovedScore = Annotated[Id, RefersTo("stats", Form.IMPROVEMENT)]
TakenCard = Annotated[Id, RefersTo("traits", Form.CARD)]


class Described(Model):
    """Anything that may have a name and a description for people to read."""

    name: Words = ""
    """The name to show, or a key of the locale tables. By default it is made from the id."""
    description: Words = ""


def name_key(identifier: str, name: str) -> dict[str, str]:
    """The `name` key of an entry, unless its id says as much."""
    return {} if name in (identifier, titled(identifier)) else {"name": name}


class Modifier(Model):
    """A change to one stat or action, as in `{stat: hp, add: 2}`. With `when`, it counts only while that holds."""

    stat: Annotated[Id, RefersTo("stats", Form.TARGET)]
    """A stat or an action; `all_actions`; or `chosen`, the action named when a card is taken."""
    add: FormulaText | None = None
    formula: FormulaText | None = None
    """Added, like `add`."""
    percent: FormulaText | None = None
    multiply: FormulaText | None = None
    """Applied after `add` and `percent`. Several multiply together."""
    set: FormulaText | None = None
    """Replaces the base, unless the character has its own entry. Of several, the highest counts."""
    type: Label | None = None
    """Such as `status`. Of one type on one stat, only the best bonus and the worst penalty count."""
    when: Condition | None = None

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if all(getattr(self, kind) is None for kind in MODIFIER_KINDS):
            raise ValueError(
                "A modifier needs `add`, `percent`, `multiply`, `formula` or `set`, as in `{stat: hp, add: 2}`."
            )
        return self

    @model_validator(mode="after")
    def _has_one_amount_to_compare(self) -> Self:
        if self.type and all(getattr(self, kind) is None for kind in MODIFIER_KINDS if kind != "set"):
            raise ValueError(
                "A `type` does nothing for `set`, since only the highest `set` counts anyway. Remove the `type`."
            )
        if self.type and self.add is not None and self.formula is not None:
            raise ValueError(
                "With a `type`, `add` and `formula` would compete with each other. Write their sum in `add`."
            )
        return self


class Gear(Model):
    """An item that a character has, equipped unless it says otherwise. A lone id is its `name`."""

    main_key = "name"
    name: Annotated[Id, RefersTo("items")]
    equipped: bool = True
    count: Level = 1
    when: Condition | None = None
    """Brought only if this holds. It may read knobs alone."""


class Entity(Described):
    """Anything that a character can have and that can change its numbers."""

    synonyms: ClassVar[dict[str, str]] = {"traits": "modifiers"}
    modifiers: tuple[Modifier, ...] = ()
    trained: Training = {}
    """Where `trained` is 1, by kind: `{save: [str, con]}`."""
    enables: tuple[ActionId, ...] = ()
    """The actions for which this counts as the needed item."""
    tags: tuple[Label, ...] = ()
    requires: Condition | None = None
    """Who may have this."""


class Bearer(Entity):
    """Something that a character can have, such as an item. It may bring abilities, or rule some out."""

    abilities: tuple[AbilityId, ...] = ()
    forbids: tuple[Annotated[Id, RefersTo("abilities", Form.ID_OR_TAG)], ...] = ()
    """Abilities that its owner can never have, by id, tag or list."""


class CharacterCondition(Bearer):
    """A passing state, such as a wound or a blessing. A build can start with it, and a move can put it on."""

    stuns: bool = False
    """Its holder loses its turns."""
    damage: FormulaText | None = None
    """What its holder takes at the start of each of its turns."""
    type: FormulaText | None = None
    """The type of that damage, from `combat.types`."""


class Origin(Bearer):
    """Where a character comes from, such as a people or an estate. It may set the bases of stats."""

    stats: dict[StatKey, FormulaText] = {}
    """Bases that replace a stat's own formula or default."""


class Ability(Entity):
    """A feature, spell or technique, which is granted or picked."""

    scales_with: ClassId | None = None
    """A class. While it is held, `level` in this ability is the level in that class."""
    uses: FormulaText | None = None
    recharge: Words = ""
    """With `short rest`, its uses come back at any rest. Otherwise they come back at a long one."""
    cost: dict[StatKey, FormulaText] = {}
    """What one use takes from each pool."""
    effects: tuple[Modifier, ...] = ()
    """Modifiers that hold only while the ability is in use."""
    move: Move | None = None
    """What it does in a fight."""
    values: dict[OwnKey, FormulaText] = {}
    """Read as `ability.<id>.<name>`."""
    lists: tuple[Label, ...] = ()
    level: Count = 0
    """A pick takes this only where its class's `learning.max_level` reaches it."""
    needs: tuple[AbilityId, ...] = ()
    replaces: tuple[AbilityId, ...] = ()
    """Abilities that this needs, and then takes the place of."""
    max_ranks: Level = 1
    """How often it can be picked or granted. Its modifiers count once for each rank."""


class Item(Bearer):
    """A weapon, a piece of armour or other gear. It counts only while it is equipped."""

    slot: Label | None = None
    second_slot: Label | None = None
    """Two items that have this may share a slot that holds one. The second takes up room in this slot instead."""
    values: dict[OwnKey, FormulaText] = {}
    """Read as `gear.<slot>.<name>`, from the first item equipped in the slot."""
    classes: tuple[ClassId, ...] = ()
    """The classes that may equip it. By default anyone may."""
    price: NonNegative | None = None
    """What a search pays for it, out of `settings.wealth`."""


class Trait(Bearer):
    """A card, bought from a budget at its `cost`. A flaw has a negative cost."""

    cost: CardCost
    """A number or a formula. A list gives the card ranks, with what each costs: `[1, 2, 4]`."""
    max_ranks: Level | None = Field(default=None, le=MAX_RANKS)
    """How many ranks a card with one `cost` has. A formula there can read `rank`."""
    excludes: tuple[Annotated[Id, RefersTo("traits")], ...] = ()
    gear: tuple[Gear, ...] = ()
    """Brought when the card is taken at creation."""

    @property
    def costs(self) -> tuple[float | str, ...]:
        """The costs as they are written: one for each rank, or one for all."""
        return self.cost if isinstance(self.cost, tuple) else (self.cost,)

    @model_validator(mode="after")
    def _has_one_number_of_ranks(self) -> Self:
        listed = len(self.costs)
        if listed > MAX_RANKS:
            raise ValueError(f"This card has {listed:,} ranks, and the limit is {MAX_RANKS:,}.")
        if listed > 1 and self.max_ranks not in (None, listed):
            raise ValueError(
                f"`cost` lists {listed} ranks, and `max_ranks` is {self.max_ranks}. "
                "Remove `max_ranks`, or give one cost."
            )
        return self


class Feature(Model):
    """The abilities that a class grants at one of its own levels."""

    level: Level
    abilities: tuple[AbilityId, ...]


class Learned(Model):
    """An action that a class learns at one of its own levels."""

    level: Level
    action: AbilityId


class SkillChoice(Model):
    """The skills on offer, and how many of them a character chooses to be trained in."""

    options: tuple[Annotated[Id, RefersTo("stats", Form.OFFERED_SKILL)], ...] = Field(
        default=(), alias="from"
    )
    """By default, every skill that some class or people lists."""
    count: Count = 0


class Skills(SkillChoice):
    """The skills that a class offers, and how many of them a character chooses to be trained in."""

    later_count: Count = 0
    """How many the class gives when it is taken after creation."""


class Picks(Model):
    """A rule for picking abilities: at which class levels, how many, and from which lists."""

    at_levels: tuple[Level, ...] | None = None
    """By default, every level."""
    count: FormulaText = "1"
    label: Words = "A pick"
    lists: tuple[Label, ...] = ()
    """By default, the class's own."""


class Learning(Model):
    """How a class picks its abilities. The ruleset's own `learning` serves each class that sets none."""

    picks: tuple[Picks, ...] | None = None
    max_level: FormulaText | None = None
    """The highest ability level that a pick may take. `level` in it is the level in the class."""


class People(Origin):
    """A people, such as the dwarves. It may leave some choices to the player."""

    skills: SkillChoice = SkillChoice()
    picks: tuple[Picks, ...] = ()
    """Picks by the character's level, whatever its classes."""


class Pick(Model):
    """An ability that a character has picked. A lone id is its `ability`."""

    main_key = "ability"
    ability: AbilityId
    through: ClassId | None = Field(default=None, alias="class")
    level: Level | None = None
    """The character level at which it is taken. By default, the first that allows it."""
    ranks: Level = Field(default=1, le=MAX_RANKS)


def _one_rank_each(picks: tuple[Pick, ...]) -> tuple[Pick, ...]:
    return tuple(pick.model_copy(update={"ranks": 1}) for pick in picks for _ in range(pick.ranks))


# Picks in the order in which they are taken. One with several ranks stands once for each.
PickList = Annotated[tuple[Pick, ...], AfterValidator(_one_rank_each)]


def _improvements_in(entry: object) -> list[object]:
    """One entry of `improve`, spelt out. `{str: 1, con: 1}` and `[str, con]` both give `str +1` and `con +1`."""
    if isinstance(entry, Mapping):
        return [f"{name_glimpse(stat)} +{name_glimpse(points)}" for stat, points in entry.items()]
    if isinstance(entry, list | tuple):
        return [f"{name_glimpse(stat)} +1" for stat in entry]
    return [entry]


def with_improvements_listed(data: Mapping[Any, Any]) -> dict[Any, Any]:
    """A character's choices, with a text for each score in `improve`."""
    changed = dict(data)
    for key, typed in data.items():
        if loose(str(key)) == "improve" and isinstance(typed, Mapping | list | tuple):
            entries = [typed] if isinstance(typed, Mapping) else typed
            changed[key] = [each for entry in entries for each in _improvements_in(entry)]
    return changed


class SampleChoices(Model):
    """The choices that a class's default build makes."""

    people: PeopleId | None = None
    skills: tuple[ChosenSkill, ...] = ()
    improve: tuple[ImprovedScore, ...] = ()
    picks: PickList = ()
    gear: tuple[Gear, ...] | None = None

    @classmethod
    def respelt(cls, data: Mapping[Any, Any]) -> Mapping[Any, Any]:
        return with_improvements_listed(data)


class CharacterClass(Origin):
    """A class, in which a character gains levels. With a `parent`, it is a subclass."""

    values: dict[OwnKey, FormulaText] = {}
    """Read as `class.<name>`."""
    formulas: dict[StatKey, FormulaText] = {}
    """Replacements for stats' formulas. The class's own abilities always use its own."""
    later_trained: Training = {}
    """What the class trains in place of `trained`, where only the first class gives that."""
    skills: Skills = Skills()
    features: tuple[Feature, ...] = ()
    learnings: tuple[Learned, ...] = ()
    lists: tuple[Label, ...] = ()
    learning: Learning = Learning()
    gear: tuple[Gear, ...] = ()
    peoples: tuple[PeopleId, ...] = ()
    """The peoples that may take the class. By default all may."""
    multiclass: Condition | None = None
    """What it takes to hold this class beside another."""
    max_level: Level | None = None
    exp_curve: FormulaText | None = None
    """The total experience at which `level` is reached."""
    parent: ClassId | None = None
    at_level: Level = 1
    default_subclass: ClassId | None = None
    sample: dict[StatKey, FormulaText] = {}
    """The scores of the class's default build."""
    sample_choices: SampleChoices = SampleChoices()
    tactics: Tactics | None = None
    """How a character who began in this class fights."""
