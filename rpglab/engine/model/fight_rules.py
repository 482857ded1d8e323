"""What a ruleset says about fights, once compiled: its `combat` section and its moves."""

from __future__ import annotations

from dataclasses import dataclass, field

from rpglab.engine.model.keys import EntityId
from rpglab.engine.model.records import BoundFormula
from rpglab.formula.functions import Signature
from rpglab.schema.models.combat import Combat
from rpglab.schema.models.moves import Move

# What stands before each name that is read from the other fighter.
FOE = "foe."
# What the formulas of a move or of tactics can read about the moment. The first two can be read of the foe too.
HEALTH_LEFT = "health_left"
SHIELD_LEFT = "shield_left"
FOES_LEFT = "foes_left"
ROUND_NUMBER = "round_number"
MOMENT_NAMES = (HEALTH_LEFT, SHIELD_LEFT, FOES_LEFT, ROUND_NUMBER, FOE + HEALTH_LEFT, FOE + SHIELD_LEFT)
# The tier of the pool that pays for a move; whether a rider's hit was critical; and what tests concentration.
TIER = "tier"
CRITICAL = "critical"
DAMAGE_JUST_TAKEN = "damage_just_taken"
# What tactics and tables call the plain attack.
PLAIN_ATTACK = "attack"

DAY = "day"
DAY_SIGNATURE = Signature((), (("fights", 4), ("rounds", 4), ("short_rests", 2), ("targets", 1)))


@dataclass(frozen=True, eq=False)
class CompiledMove:
    """Something that is done in a fight: an ability's move, the plain attack, or a condition's damage."""

    # None for the plain attack.
    source: EntityId | None
    entry: Move
    # By the key of the entry.
    formulas: dict[str, BoundFormula]
    # These two go by the id of the pool.
    cost: dict[str, BoundFormula] = field(default_factory=dict)
    buys: dict[str, BoundFormula] = field(default_factory=dict)
    condition: EntityId | None = None
    # Whether using it puts the ability's `effects` in force.
    has_effects: bool = False
    # An ability with `effects` and no `move` is taken to cost no time, and to last one round for each use.
    is_assumed: bool = False
    # Whether everyone has the move, without holding its ability.
    is_common: bool = False

    @property
    def all_formulas(self) -> list[BoundFormula]:
        return [*self.formulas.values(), *self.cost.values(), *self.buys.values()]

    @property
    def is_lasting(self) -> bool:
        """Whether something of it stays with its user."""
        return self.has_effects or self.entry.again is not None


@dataclass
class FightRules:
    """`health` and `plain` are None in a game that does not say how it fights."""

    entry: Combat
    health: BoundFormula | None = None
    plain: CompiledMove | None = None
    shield: BoundFormula | None = None
    contest: BoundFormula | None = None
    initiative: BoundFormula | None = None
    concentration: BoundFormula | None = None
    # The condition in which damage is counted.
    wound: EntityId | None = None
    # These three go by the id of the stat.
    stats: dict[str, BoundFormula] = field(default_factory=dict)
    target: dict[str, BoundFormula] = field(default_factory=dict)
    tiers: dict[str, BoundFormula] = field(default_factory=dict)
    # The id of each pool, by the name under which a formula reads what is left of it, such as `mp_left`.
    pools_left: dict[str, str] = field(default_factory=dict)
    # By folded name.
    types: dict[str, BoundFormula] = field(default_factory=dict)
    # By ability, and by condition.
    moves: dict[str, CompiledMove] = field(default_factory=dict)
    tolls: dict[str, CompiledMove] = field(default_factory=dict)
    # What is wrong with the bundled part of all this, because a ruleset that extends it has deleted something. Such
    # a ruleset still loads, and hears of these only when it fights.
    postponed_faults: list[str] = field(default_factory=list)

    def toll_of(self, move: CompiledMove) -> CompiledMove | None:
        """The damage of the condition that a move puts on foes, if that deals any."""
        return self.tolls.get(move.condition.id) if move.condition and move.entry.is_aimed_at_foes else None
