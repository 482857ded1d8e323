"""What an ability does in a fight, and how a fighter chooses among its moves."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from rpglab.schema.models.fields import (
    AbilityId,
    Amount,
    Condition,
    FormulaText,
    Id,
    Keyword,
    Label,
    Model,
    StatKey,
)
from rpglab.schema.models.references import RefersTo

# What a move uses up: a part of the turn, none of it, a hit of the plain attack, or the time between fights.
Timing: TypeAlias = Literal["action", "bonus", "nothing", "hit", "rest"]
Aim: TypeAlias = Literal["weakest", "strongest", "random"]

# Each key that means nothing without another.
_NEEDS = {
    "type": "damage",
    "pierces": "damage",
    "hits": "damage",
    "revives": "heal",
    "chance": "condition",
    "escape": "condition",
    "again": "lasts",
}


class Move(Model):
    """How an ability is used in a fight. A lone formula is its `damage`, and `false` keeps it out of fights."""

    synonyms: ClassVar[dict[str, str]] = {"duration": "lasts"}
    target: Annotated[Literal["foe", "foes", "ally", "allies", "self"], Keyword] = "foe"
    reach: FormulaText | None = None
    """How many `foes` or `allies` it reaches at most. By default all."""
    when: Condition | None = None
    """It can be used only while this holds."""
    damage: FormulaText | None = None
    """What one hit deals. The target's stats are `foe.<name>`, and present health is `health_left`."""
    type: FormulaText | None = None
    """One of `combat.types`, or a formula that gives one."""
    pierces: bool = False
    """The damage passes a shield."""
    hits: FormulaText | None = None
    """How many times it strikes. Each hit on a `foe` takes its own target."""
    heal: FormulaText | None = None
    """What each target regains. A move that is aimed at foes heals its user."""
    revives: bool = False
    """It can heal an ally who has fallen."""
    shield: FormulaText | None = None
    """A shield for each target, in place of a smaller one. A move that is aimed at foes shields its user."""
    condition: Annotated[Id, RefersTo("conditions")] | None = None
    """Put on each target that it does not miss."""
    chance: FormulaText | None = None
    """The percentage of times that the condition takes hold. By default 100."""
    escape: FormulaText | None = None
    """The percentage of times that a target shakes the condition off at the end of its turn."""
    lasts: FormulaText | None = None
    """For how many rounds its condition and the ability's `effects` hold. By default 1."""
    again: Annotated[Literal["action", "bonus", "nothing"], Keyword] | None = None
    """While it lasts, it can be used again each turn at no cost, and then takes this."""
    sustained: bool = False
    """A fighter keeps up one such move at a time, and it ends when the fighter falls or is stunned."""
    takes: Annotated[Timing, Keyword] = "action"
    """A turn has one `action` and one `bonus`. `hit` rides on a hit of the plain attack, and `rest` is for rests."""
    one_a_turn: Label | None = None
    """A word. Of all the moves that have it, only one can be used in a turn."""
    tier: Amount | None = None
    """It also takes one point from any pool of `combat.tiers` that is this high. Its formulas read that as `tier`."""
    uses: FormulaText | None = None
    """How many of the ability's `uses` it takes. By default 1."""
    returns: FormulaText | None = None
    """Once used, it comes back at the start of a turn this percentage of times."""
    buys: dict[StatKey, FormulaText] = {}
    """At a short rest it buys back spent points of these pools, each point for so many times its `cost`."""

    @classmethod
    def spelt_out(cls, value: object) -> dict[str, Any]:
        return {"when": value} if isinstance(value, bool) else {"damage": value}

    @property
    def is_aimed_at_foes(self) -> bool:
        return self.target in ("foe", "foes")

    @property
    def is_area(self) -> bool:
        return self.target in ("foes", "allies")

    @property
    def is_ruled_out(self) -> bool:
        return self.when == "0"

    @model_validator(mode="after")
    def _has_no_idle_key(self) -> Self:
        for key, needed in _NEEDS.items():
            if getattr(self, key) and getattr(self, needed) is None:
                raise ValueError(f"`{key}` does nothing without `{needed}`. Add that, or remove `{key}`.")
        if self.reach is not None and not self.is_area:
            raise ValueError("`reach` is for a move on several. Write `target: foes` or `target: allies`.")
        if self.damage is not None and not self.is_aimed_at_foes:
            raise ValueError("`damage` goes to foes. For a price in health, give the ability a `cost`.")
        return self

    @model_validator(mode="after")
    def _fits_its_timing(self) -> Self:
        if self.takes == "hit" and (self.target != "foe" or self.again or self.hits):
            raise ValueError(
                "A move that rides on a hit has that hit's target. Remove `target`, `hits` and `again`."
            )
        is_for_a_fight = self.damage or self.shield or self.again or self.returns or self.lasts
        if self.takes == "rest" and (is_for_a_fight or (self.condition and self.is_aimed_at_foes)):
            raise ValueError(
                "A rest has no foes and no rounds. A move there can have `heal`, `buys`, the ability's `effects`, "
                "or a `condition` with `target: self`, `ally` or `allies`."
            )
        if self.buys and self.takes != "rest":
            raise ValueError("Points are bought back between fights. Write `takes: rest`.")
        return self


class Preference(Model):
    """A place in a list of priorities. A lone id is its `move`."""

    main_key = "move"
    move: AbilityId
    """An ability with a move, or `attack` for the plain attack."""
    when: Condition | None = None
    """It is passed over unless this holds."""


class Tactics(Model):
    """How a fighter chooses its moves and its targets. A lone list is its `priority`."""

    main_key = "priority"
    priority: tuple[Preference, ...] = ()
    """It uses the first of these that it can and that would do something, and else the plain attack."""
    weights: dict[Annotated[str, RefersTo("abilities")], FormulaText] = {}
    """It draws among these moves, each as often as its weight says. `attack` is the plain attack."""
    blind: bool = False
    """It takes the move that its `priority` or `weights` give, even where that would do no good."""
    aim: Annotated[Aim, Keyword] | None = None
    """Whom it strikes, by health left. By default the party strikes the weakest, and enemies at random."""
    heal_below: Amount | None = Field(default=None, ge=0, le=100)
    """Healing is called for when someone has less than this percentage of health. By default 50."""

    @model_validator(mode="after")
    def _has_one_way_to_choose(self) -> Self:
        if self.priority and self.weights:
            raise ValueError("Tactics go by `priority` or by `weights`, not both. Remove one.")
        if self.blind and not (self.priority or self.weights):
            raise ValueError(
                "`blind` does nothing without `priority` or `weights`. Add one, or remove `blind`."
            )
        return self

    @model_validator(mode="after")
    def _has_a_percentage(self) -> Self:
        if self.heal_below and self.heal_below < 1:
            raise ValueError(
                f"`heal_below` is a percentage. Write {100 * self.heal_below:g} for that share of health."
            )
        return self
