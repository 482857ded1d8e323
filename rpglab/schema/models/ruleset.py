"""The model of a whole ruleset."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from rpglab.schema.models.characters import Character
from rpglab.schema.models.combat import Combat
from rpglab.schema.models.enemies import EncounterSpec, Enemy
from rpglab.schema.models.entities import (
    Ability,
    CharacterClass,
    CharacterCondition,
    Described,
    Item,
    Learning,
    Origin,
    People,
    Picks,
    Trait,
)
from rpglab.schema.models.fields import (
    Amount,
    Budget,
    Condition,
    Count,
    FormulaText,
    GroupId,
    Id,
    Keyword,
    Label,
    Level,
    Model,
    OwnKey,
    Setting,
    StatId,
    StatKey,
    Words,
    read_number,
)
from rpglab.schema.models.goals import Goal
from rpglab.schema.models.imports import ImportRecord
from rpglab.schema.models.phrases import Phrase
from rpglab.schema.models.references import NO_ENTRY, Form, RefersTo

# The version of the file format that this rpglab reads and writes.
FORMAT = 1
MAX_LEVEL = 10_000
# The ids that count where the settings name none.
USUAL_BUDGET = "standard"
USUAL_LOCALE = "en"

# A number, a roll or text, as a table holds it. It reads no names.
Cell = Annotated[FormulaText, NO_ENTRY]


class Settings(Model):
    """What holds for the whole game, such as the top level and the experience curve."""

    max_level: Level = Field(default=20, le=MAX_LEVEL)
    round: bool = False
    """Round values wherever they are reported, bound or tested."""
    lenient: bool = False
    """Count unknown names and divisions by zero as 0, with a warning."""
    leveling: Annotated[Literal["classes", "all"], Keyword] = "classes"
    """Who gains levels from experience."""
    exp_curve: FormulaText = "10 * level * (level - 1)"
    budget: Budget | None = None
    """The budget of a build that names none. By default `standard`, if there is one."""
    max_flaws: Count | None = None
    """How many cards of negative cost may be taken at creation."""
    slots: dict[OwnKey, Level] = {}
    """How many items each slot holds. A slot not named here holds any number."""
    locale: Annotated[Id, RefersTo("locales", Form.ID)] | None = None
    wealth: FormulaText | None = None
    """What a search may spend on gear. By default there is no limit."""
    judged_by: tuple[StatId, ...] = ()
    """The stats that say how strong a class is. By default a few are chosen."""


class PointBuy(Model):
    """The scores that a search may choose, and what they cost."""

    stats: tuple[StatId, ...] = Field(min_length=1)
    budget: Amount
    costs: dict[OwnKey, Amount] = Field(min_length=1)
    """Each score that can be bought, with its whole cost."""

    @model_validator(mode="after")
    def _can_be_afforded(self) -> Self:
        for score in self.costs:
            if read_number(score) is None:
                raise ValueError(
                    f"`costs` goes by score, as in `{{8: 0, 9: 1}}`, and `{score}` is no number."
                )
        least = min(self.costs.values()) * len(self.stats)
        if least > self.budget:
            raise ValueError(f"The cheapest scores cost {least:g} together. Raise `budget` to that at least.")
        return self


class Knob(Described):
    """A named constant that formulas read, and that sliders and tuning can move. A lone value is its `value`."""

    main_key = "value"
    value: Setting
    min: Amount | None = None
    max: Amount | None = None
    step: Amount | None = None
    choices: tuple[Setting, ...] = ()

    @model_validator(mode="after")
    def _is_allowed(self) -> Self:
        allowed = [str(choice).casefold() for choice in self.choices]
        if allowed and str(self.value).casefold() not in allowed:
            raise ValueError(
                f"`{self.value}` is not one of its choices: {', '.join(map(str, self.choices))}."
            )
        return self


class Stat(Described):
    """A number or a roll that every character has. A lone number is its `default`, and lone text its `formula`."""

    short: Words = ""
    group: Label = ""
    order: Amount | None = None
    default: FormulaText = "0"
    formula: FormulaText | None = None
    min: FormulaText | None = None
    max: FormulaText | None = None
    pool: bool = False
    recharge: Words = ""
    """With `short rest`, a pool or health comes back at any rest. Otherwise it comes back at a long one."""
    binds: Annotated[Literal["health", "attack", "defence", "point"], Keyword] | None = None
    hidden: bool = False
    hide_zero: bool = False
    """Leave it off the displayed sheet while it is 0."""
    better: Annotated[Literal["higher", "lower", "neither"], Keyword] = "higher"
    """Which way is stronger, for patch notes, findings and searches."""
    rolled: bool = False
    """Draw its dice from the build's seed, in place of keeping them as a roll."""

    @classmethod
    def spelt_out(cls, value: object) -> dict[str, Any]:
        """A lone number also deletes any formula that the stat inherits, which would outrank it."""
        return {"formula": value} if isinstance(value, str) else {"default": value, "formula": None}


class Suffix(Model):
    """A formula that every stat of a group gets, such as the `mod` in `str.mod`."""

    group: tuple[GroupId, ...]
    formula: FormulaText
    """`value` is the stat that the suffix is put on."""


class Function(Described):
    """A formula with arguments, which any other formula can call, as in `degree(roll, 15)`."""

    of: tuple[Label, ...] = ()
    """The names of its arguments. A roll that is given for one is rolled once."""
    formula: FormulaText


class Table(Described):
    """Values that formulas look up by a key, from `rows` or from a CSV `file`."""

    key: Label | None = None
    """The key column. By default the first."""
    match: Annotated[Literal["exact", "step"], Keyword] = "exact"
    columns: tuple[Label, ...] = ()
    rows: tuple[Any, ...] = ()
    """Each a list in the order of `columns`, or a mapping by column."""
    file: Words | None = None
    """A CSV file, relative to the ruleset; or the name of a bundled table."""
    below: Cell | None = None
    above: Cell | None = None
    otherwise: Cell | None = None


class Check(Described):
    """A way to roll for success: the dice, and the outcomes that they can give."""

    groups: tuple[GroupId, ...] = ()
    """The groups of stats that can be rolled with this check."""
    rating: FormulaText = "value"
    """The rating of such a stat, whose own number is `value`."""
    ceiling: FormulaText | None = None
    """The highest rating, applied after all penalties."""
    inputs: dict[OwnKey, FormulaText] = {}
    """What `odds` may be told, such as `difficulty`, with the defaults."""
    group_inputs: dict[Annotated[str, RefersTo(None, Form.GROUP)], dict[OwnKey, FormulaText]] = {}
    """Other defaults, for the stats of a group."""
    stat_inputs: dict[StatKey, dict[OwnKey, FormulaText]] = {}
    """Other defaults for single stats, which go before those of their group."""
    rolls: dict[OwnKey, FormulaText] = {}
    """Parts rolled once, in order, that `roll` and the outcomes read by name."""
    roll: FormulaText
    outcomes: dict[OwnKey, Condition] = {}
    """The first that holds is the outcome. The total is `roll`."""
    otherwise: Label = "failure"
    successes: tuple[Label, ...] = ()
    """The outcomes that count as success. By default all of `outcomes`."""


class Action(Described):
    """Something that a character can try, with a rating that a check rolls. A lone formula is its `base`."""

    main_key = "base"
    base: FormulaText = "0"
    """The rating before modifiers."""
    group: Label = "actions"
    check: Annotated[Id, RefersTo("checks")] | None = None
    """By default the ruleset's first check."""
    inputs: dict[OwnKey, FormulaText] = {}
    needs_item: bool = False
    min: FormulaText | None = None
    max: FormulaText | None = None
    """By default the check's ceiling."""
    weight: Amount = Field(default=1, ge=0)
    """How often it comes up in play, against the other actions."""


class Multiclassing(Model):
    """Lets a character hold several classes, and sets the limits and how their values combine. `{}` is enough."""

    max_level: Level | None = None
    max_classes: Level | None = None
    max_open: Level | None = None
    first_only: tuple[Annotated[Literal["trained", "skills", "modifiers"], Keyword], ...] = ()
    combine: dict[OwnKey, Annotated[Literal["sum", "max", "first"], Keyword]] = {}
    picks: Picks | None = None


class Start(Model):
    """The level at which a new character starts, and with how many classes."""

    level: Level = 1
    min_classes: Level = 1
    max_classes: Level | None = None


class Improvements(Model):
    """Points that a character earns with its levels, and spends on raising its scores."""

    points: FormulaText
    """How many points a build has had to spend so far."""
    cap: FormulaText | None = None
    """No point raises a score above this."""
    group: tuple[GroupId, ...] = ()
    """The groups of stats that points can be spent on."""


class ClassRules(Model):
    """What holds for all classes: their default values, multiclassing, and how a character starts."""

    word: Words = "class"
    """What the game calls a class."""
    required: bool = False
    values: dict[OwnKey, FormulaText] = {}
    multi: Multiclassing | None = None
    start: Start = Start()
    improvements: Improvements | None = None


class RulesetSpec(Described):
    """A game's rules. With `extends`, it holds only what differs from other rulesets."""

    synonyms: ClassVar[dict[str, str]] = {"archetypes": "classes"}
    format: Count = FORMAT
    extends: tuple[Words, ...] = ()
    settings: Settings = Settings()
    knobs: dict[str, Knob] = {}
    stats: dict[str, Stat] = {}
    suffixes: dict[str, Suffix] = {}
    functions: dict[str, Function] = {}
    tables: dict[str, Table] = {}
    checks: dict[str, Check] = {}
    actions: dict[str, Action] = {}
    class_rules: ClassRules = ClassRules()
    point_buy: PointBuy | None = None
    learning: Learning = Learning()
    classes: dict[str, CharacterClass] = {}
    abilities: dict[str, Ability] = {}
    peoples: dict[str, People] = {}
    items: dict[str, Item] = {}
    budgets: dict[str, Amount] = {}
    estates: dict[str, Origin] = {}
    traits: dict[str, Trait] = {}
    conditions: dict[str, CharacterCondition] = {}
    builds: dict[str, Character] = {}
    combat: Combat | None = None
    enemies: dict[str, Enemy] = {}
    encounters: dict[str, EncounterSpec] = {}
    goals: dict[str, Goal] = {}
    phrases: dict[str, Phrase] = {}
    locales: dict[str, dict[OwnKey, Words]] = {}
    imports: tuple[ImportRecord, ...] = ()
    """Kept by rpglab, so that importing a file again follows its changes. Leave it as it is."""
