"""The parts of a ruleset once compiled: each entry with its formulas parsed and its references followed.

The compiler fills these records in, and nothing changes them afterwards. `entry` is always what the file says.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from rpglab.engine.model.keys import EntityId, Quantity
from rpglab.formula.functions import Signature
from rpglab.formula.parse import Formula, parse
from rpglab.formula.table import Lookup
from rpglab.formula.tree import Name, Node, Op
from rpglab.schema.models.entities import Ability, CharacterClass, Gear, Item, Picks, Trait
from rpglab.schema.models.ruleset import Check, Stat
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import loose

# How the values of several classes become one.
Combining: TypeAlias = Literal["sum", "max", "first"]
# When a trainer gives its training: whenever it is held, only as the first class, or only as a later one.
TrainingMode: TypeAlias = Literal["always", "first", "later"]


@dataclass(frozen=True, slots=True, eq=False)
class BoundFormula:
    """A formula together with where it stands, which decides what its names mean and where an error points."""

    parsed: Formula
    path: KeyPath
    # The entity that it belongs to.
    source: EntityId | None = None
    # The quantity that it is a part of.
    feeds: Quantity | None = None
    # Names that mean something only here, such as `value` in a suffix.
    locals: frozenset[str] = frozenset()
    # Whether `classlevel`, `classfirst` and `own` mean something here.
    in_class: bool = False
    # Functions that mean something only here, such as `lowest` in a goal.
    local_calls: tuple[str, ...] = ()
    # The ruleset's own functions that it calls, even by way of others, by folded name.
    functions: Mapping[str, CompiledFunction] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return self.parsed.text

    @property
    def tree(self) -> Node:
        return self.parsed.tree

    @property
    def names(self) -> tuple[Name, ...]:
        """All that it reads, in its functions too. Only those of `parsed.names` have a place in its own text."""
        if not self.functions:
            return self.parsed.names
        bodies = [function.body for function in self.functions.values()]
        inside = (name for body in bodies for name in body.parsed.names if name.id not in body.locals)
        return (*self.parsed.names, *inside)

    @property
    def calls(self) -> tuple[Op, ...]:
        """As `names`, for calls."""
        inside = (call for function in self.functions.values() for call in function.body.parsed.calls)
        return (*self.parsed.calls, *inside) if self.functions else self.parsed.calls

    @property
    def depth(self) -> int:
        """How deeply it may nest, with its functions written out."""
        if not self.functions:
            return self.parsed.depth
        return self.parsed.depth + max(function.depth for function in self.functions.values())

    def giving_result(self, node: Node) -> Node:
        """The part whose value a node has: the node itself, or the formula of the function that it calls."""
        while isinstance(node, Op) and node.name in self.functions:
            node = self.functions[node.name].body.tree
        return node


@dataclass(frozen=True, eq=False)
class CompiledFunction:
    """One of a ruleset's own functions. Its arguments are the local names of its `body`."""

    id: str
    signature: Signature
    body: BoundFormula

    @cached_property
    def depth(self) -> int:
        return self.body.depth + 1


# Holds a formula's place until the compiler comes to it.
_UNFILLED = BoundFormula(parse("0"), ())


@dataclass(frozen=True, slots=True)
class CompiledModifier:
    """One change to one stat. A modifier of the file with both `add` and `percent` is two of these."""

    source: EntityId
    # "add", "percent", "multiply" or "set".
    kind: str
    amount: BoundFormula
    when: BoundFormula | None
    # An effect holds only while its ability is in use.
    is_effect: bool = False
    # As it is written. It is empty for a modifier that always stacks.
    type: str = ""
    # A card's modifier that reads `rank` is worked out for each rank in turn.
    is_by_rank: bool = False

    @property
    def neutral(self) -> float:
        """The amount that changes nothing. A bonus is above it, and a penalty below."""
        return float(self.kind == "multiply")

    @property
    def rivalry(self) -> tuple[str, str]:
        """The typed modifiers of a stat that agree in this compete with each other."""
        return self.kind, loose(self.type)


@dataclass(slots=True)
class CompiledStat:
    """A stat, or an action's rating, with all that can give it a base or a bound."""

    entry: Stat
    is_action: bool = False
    base: BoundFormula = _UNFILLED
    lowest: BoundFormula | None = None
    highest: BoundFormula | None = None
    # The bases that classes, peoples and estates give it in place of its own.
    bases: dict[EntityId, BoundFormula] = field(default_factory=dict)
    # The classes whose base is a replacement formula, which their own abilities read even beside another class.
    replaced_by: set[str] = field(default_factory=set)
    # Of an action: its own inputs to its check, and what counts as its needed item.
    inputs: dict[str, BoundFormula] = field(default_factory=dict)
    enablers: list[EntityId] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class CompiledCheck:
    """A way of rolling a stat. `rolls` ends with the total, which is called `roll`."""

    entry: Check
    rating: BoundFormula
    ceiling: BoundFormula | None
    inputs: dict[str, BoundFormula]
    rolls: dict[str, BoundFormula]
    outcomes: dict[str, BoundFormula]


@dataclass(frozen=True, slots=True)
class CompiledTable:
    """A table, column by column. Each dict goes by the column's name in the form of `text.loose`."""

    key: str
    # As the table spells them.
    names: dict[str, str]
    cells: dict[str, tuple[Node, ...]]
    # For every column but the key.
    lookups: dict[str, Lookup]


@dataclass(slots=True)
class ClassValue:
    """What formulas read as `class.<name>`, gathered from all the classes that set it."""

    # By class or subclass. The default is under NO_CLASS.
    formulas: dict[str, BoundFormula] = field(default_factory=dict)
    combine: Combining = "sum"


class Grant(NamedTuple):
    """An entity gives an ability. A class does so from a class level on; for anything else the level is 0."""

    giver: EntityId
    ability: str
    level: int


class Trainer(NamedTuple):
    """Something that makes `trained.<tag>` true."""

    source: EntityId
    mode: TrainingMode


class StartingItem(NamedTuple):
    """An item that a class or card brings, perhaps only under some setting of the knobs."""

    gear: Gear
    when: BoundFormula | None


class PickRule(NamedTuple):
    """A rule that gives picks, with the formula for how many."""

    entry: Picks
    amount: BoundFormula


@dataclass(slots=True)
class CompiledLearning:
    """How a class, or the ruleset for all its classes, hands out picks."""

    # None where it does not say, which is not the same as giving none.
    picks: list[PickRule] | None = None
    max_level: BoundFormula | None = None


@dataclass(slots=True, kw_only=True)
class CompiledEntity:
    """What anything that a character can hold may have. Its modifiers are filed under the stats that they change."""

    requires: BoundFormula | None = None
    grants: list[Grant] = field(default_factory=list)
    gear: tuple[StartingItem, ...] = ()
    # The skills that a class or a people lists.
    skill_options: Sequence[str] = ()


@dataclass(slots=True)
class CompiledClass(CompiledEntity):
    """A class or a subclass. Its values and bases are filed under what they give a number to."""

    entry: CharacterClass
    multiclass: BoundFormula | None = None
    exp_curve: BoundFormula | None = None
    learning: CompiledLearning = field(default_factory=CompiledLearning)


@dataclass(slots=True)
class CompiledAbility(CompiledEntity):
    """An ability, with all that gives it, forbids it or takes its place."""

    entry: Ability
    granted_by: list[Grant] = field(default_factory=list)
    forbidden_by: list[EntityId] = field(default_factory=list)
    replaced_by: list[str] = field(default_factory=list)
    # Those that it replaces are among them.
    needs: list[str] = field(default_factory=list)
    scales_with: str | None = None
    uses: BoundFormula | None = None
    values: dict[str, BoundFormula] = field(default_factory=dict)
    # By pool, as typed.
    cost: dict[str, BoundFormula] = field(default_factory=dict)


@dataclass(slots=True)
class CompiledItem(CompiledEntity):
    """An item, with the values that formulas read as `gear.<slot>.<name>`."""

    entry: Item
    values: dict[str, BoundFormula] = field(default_factory=dict)


@dataclass(slots=True)
class CompiledCard(CompiledEntity):
    """A trait card."""

    entry: Trait
    # Whichever of the two cards says so.
    excludes: set[str] = field(default_factory=set)
    # Such a card is taken as `experienced:melee`, and may be taken again for another action.
    names_an_action: bool = False
    # One for each rank, or one for all.
    costs: tuple[float | BoundFormula, ...] = ()
    ranks: int = 1


@dataclass(slots=True)
class Growth:
    """What levels bring to every character, whatever its classes."""

    exp_curve: BoundFormula = _UNFILLED
    learning: CompiledLearning = field(default_factory=CompiledLearning)
    # The picks that every class gives in a game with multiclassing.
    class_picks: PickRule | None = None
    # By people, for those that give picks.
    people_picks: dict[str, list[PickRule]] = field(default_factory=dict)
    improvement_points: BoundFormula | None = None
    improvement_cap: BoundFormula | None = None
    improvable: list[str] = field(default_factory=list)
    # The point buy: its stats, and the cost of each score from the cheapest up.
    bought_scores: list[str] = field(default_factory=list)
    score_costs: dict[float, float] = field(default_factory=dict)
    wealth: BoundFormula | None = None
    judged_by: list[str] = field(default_factory=list)


class CompiledGoal(NamedTuple):
    """The condition that a goal requires, and the one that says in which cases."""

    require: BoundFormula
    where: BoundFormula | None
