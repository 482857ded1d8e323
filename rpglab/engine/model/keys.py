"""How the engine names things: what a character can hold, and what can be worked out about one."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

# Two targets of a modifier that are not stats: every action at once, and the action that a card is taken for.
ALL_ACTIONS = "all_actions"
CHOSEN = "chosen"
# What a card's own formulas call the rank in question.
RANK = "rank"
# What a character may gain and lose in play, and what a card's cost therefore never sees.
PASSING_SECTIONS = ("items", "conditions")
# Stands in for the class of a character that has none, and owns the class values' defaults.
NO_CLASS = ""
# The knob that says what the `+` in `2d6+` does.
HALF_STEP_KNOB = "half_step"

# The kinds of quantity. evaluation/quantities.py leads from each to the function that works it out.
QuantityKind: TypeAlias = Literal[
    # Of the stat `name`: its final value, its base, its improvement points, what its check is rolled with, what the
    # ceiling cuts off, and whether a needed item is at hand.
    "stat",
    "base",
    "improved",
    "rating",
    "reserve",
    "usable",
    # The suffix `name` on the stat `owner`, as in `str.mod`. With no owner it stands for the suffix's formula.
    "suffix",
    # Names of the language.
    "knob",
    "true",
    "false",
    "level",
    "classes",
    "mastered",
    "experience",
    # Of the class `name`: its level, whether it came first, the level by which its abilities scale, and where its
    # values stand in their look-up tables.
    "classlevel",
    "classfirst",
    "scaled",
    "place",
    # The class value `name`: combined over all classes, or that of the class `owner` alone.
    "class",
    "own",
    # How many of the entity `name` in the section `owner` are held; and of anything called `name`.
    "held",
    "has",
    # Of the ability `name`: its ranks, even if another has replaced it, and its uses.
    "learned",
    "uses",
    # The value `name` of the ability `owner`, or of the item in the slot `owner`.
    "ability",
    "gear",
    "trained",
    # These have no column. Each stands for a group of formulas, so that dependencies can lead through them.
    "check",
    "success",
    "improvements",
    # All that a call of `day` reads, and the part of that which is for the move of the ability `name`.
    "day",
    "move",
]


class Quantity(NamedTuple):
    """Something that has a value for each character, such as `Quantity("stat", "hp")`.

    It is the key under which an evaluator remembers a column, and a node of the dependency graph.
    """

    kind: QuantityKind
    name: str = ""
    owner: str = ""

    def __str__(self) -> str:
        """The quantity as a formula would name it."""
        if self.kind in ("held", "learned"):
            return f"has.{self.name}"
        if self.kind == "own":
            return f"own.{self.name}"
        prefix = "" if self.kind in ("stat", "knob", "suffix") else self.kind
        return ".".join(filter(None, (prefix, self.owner, self.name)))


class EntityId(NamedTuple):
    """An entry of the ruleset, by its section and id. Ids alone will not do, as two sections may share one."""

    section: str
    id: str

    @property
    def held(self) -> Quantity:
        return Quantity("held", self.id, self.section)


LEVEL = Quantity("level")
EXPERIENCE = Quantity("experience")
# The source of the modifiers that a build gives itself.
CHARACTER = EntityId("character", "")
