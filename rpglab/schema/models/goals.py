"""A balance goal: a condition over builds and levels."""

from __future__ import annotations

import re
from typing import Annotated, Self

from pydantic import AfterValidator, model_validator

from rpglab.formula.notation import plain_signs
from rpglab.schema.models.entities import Described
from rpglab.schema.models.fields import (
    ActionId,
    Condition,
    Count,
    FormulaText,
    Id,
    Level,
    Model,
    StatKey,
    Words,
)
from rpglab.schema.models.references import Form, RefersTo


def level_range(text: str) -> range:
    """The levels that `5`, `5-10` or `11+` stands for."""
    found = re.fullmatch(r"(\d{1,6})(?:\s*(?:-|\.\.|to)\s*(\d{1,6})|\s*(\+))?", plain_signs(text).strip())
    if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
        raise ValueError(
            f"`{text}` is not a level or a range. Write `5`, `5-10` or `11+`, or a list of these."
        )
    first, last, and_above = found.groups()
    return range(int(first), 10**6 if and_above else int(last or first) + 1)


def _checked_levels(text: str) -> str:
    level_range(text)
    return text


class Hands(Model):
    """The actions and budgets whose best hands of cards a goal is about. By default all of them."""

    actions: tuple[ActionId, ...] = ()
    budgets: tuple[Annotated[Id, RefersTo("budgets", Form.BUDGET)], ...] = ()


class GoalFights(Model):
    """The encounters that a goal is about, and the party that fights them."""

    encounters: tuple[Annotated[Id, RefersTo("encounters")], ...] = ()
    """By default all."""
    party: tuple[Annotated[Words, RefersTo(None, Form.BUILD)], ...] = ()
    """Classes, paths or named builds. By default `combat.party`."""
    runs: Level = 1000
    """How often each is fought."""
    seed: Count = 0


class Goal(Described):
    """Something that must be true of a balanced game. A lone formula is its `require`."""

    main_key = "require"
    require: Condition
    """It must hold for each build. `lowest`, `highest`, `average`, `median` and `of` look across the builds."""
    builds: tuple[Annotated[Words, RefersTo(None, Form.BUILD)], ...] = ()
    """Paths or named builds. By default, the default builds."""
    levels: tuple[Annotated[Words, AfterValidator(_checked_levels)], ...] = ()
    stats: dict[StatKey, FormulaText] = {}
    """Given to every build."""
    table: Annotated[Id, RefersTo("tables", Form.ID)] | None = None
    """It must hold for each row of this table too, which it reads as `row.<column>`."""
    hands: Hands | None = None
    """In place of builds: the best hand for each action and budget. `{}` means all of them."""
    fights: GoalFights | None = None
    """In place of builds: a party in each encounter. The goal reads `win` and `rounds`. `{}` means all of them."""
    where: Condition | None = None
    """Only the cases in which this holds take part."""

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if self.hands is not None and (self.builds or self.stats):
            raise ValueError("A goal over `hands` has no `builds` or `stats`. Remove one or the other.")
        if self.fights is not None and (self.builds or self.table or self.hands is not None):
            raise ValueError(
                "A goal over `fights` has no `builds`, `table` or `hands`. Name its builds in `fights.party`."
            )
        return self
