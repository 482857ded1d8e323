"""The small records that a compiled ruleset is made of."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from rpglab.formula.parse import Formula
from rpglab.schema.readers.shapes import KeyPath

# A quantity that formulas can read, such as ("stat", "hp") or ("class", "hit_die"). quantities.py has them all.
Key: TypeAlias = tuple[str, ...]

ALL_ACTIONS, CHOSEN = "all_actions", "chosen"
# Stands in for the class of a character that has none.
NO_CLASS = ""


class EntityId(NamedTuple):
    """Something that a character can hold: a section of the ruleset, and an id in it."""

    section: str
    id: str

    @property
    def held(self) -> Key:
        return ("held", self.section, self.id)


CHARACTER = EntityId("character", "")


@dataclass(frozen=True, slots=True, eq=False)
class BoundFormula:
    """A formula in its place."""

    formula: Formula
    path: KeyPath
    source: EntityId | None = None
    # The quantity that it is a part of.
    feeds: Key | None = None
    # Names that mean something only here, such as `value` in a suffix.
    locals: frozenset[str] = frozenset()
    # Whether `classlevel`, `classfirst` and `own` mean something here.
    in_class: bool = False
    # Functions that mean something only here, such as `lowest` in a goal.
    calls: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class CompiledModifier:
    """One modifier of one stat."""

    source: EntityId
    kind: str
    amount: BoundFormula
    when: BoundFormula | None
    # An effect holds only while its ability is in use.
    is_effect: bool = False


@dataclass(frozen=True, slots=True)
class CompiledStat:
    base: BoundFormula
    lowest: BoundFormula | None
    highest: BoundFormula | None
    is_action: bool = False


@dataclass(frozen=True, slots=True)
class CompiledCheck:
    rating: BoundFormula
    ceiling: BoundFormula | None
    inputs: dict[str, BoundFormula]
    rolls: dict[str, BoundFormula]
    outcomes: dict[str, BoundFormula]
