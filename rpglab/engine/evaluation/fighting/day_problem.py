"""One character's adventuring day in plain numbers, with nothing of the engine left in it."""

from __future__ import annotations

from typing import NamedTuple

from rpglab.engine.model.keys import EntityId

# The lasting effects and conditions that raise a character's damage and are in force at one time, as bits.
Stance = int


class DayShape(NamedTuple):
    fights: int
    rounds: int
    short_rests: int
    # How many foes an area move reaches.
    targets: int


class OfferShape(NamedTuple):
    """What decides when a move can be used in a fight, apart from what it costs."""

    # The ability's id. It is empty for the plain attack.
    move: str
    takes: str
    one_a_turn: str | None
    # The stances in which its `when` holds.
    allowed: frozenset[Stance]
    # For how many rounds of a fight it goes on. It is 0 for a move that is over at once.
    lasts: int = 0
    brings: Stance = 0
    is_sustained: bool = False
    again: str | None = None


class Offer(NamedTuple):
    """A way to add damage to the day."""

    shape: OfferShape
    cost: tuple[tuple[EntityId, float], ...]
    # Of one use, by stance.
    damage: tuple[float, ...]
    # What its condition deals in each round.
    toll: float = 0
    # How often it can be used in a fight on average, if it comes back on a roll.
    most_per_fight: float | None = None


class Stock(NamedTuple):
    """A pool, or an ability's uses."""

    id: EntityId
    size: float
    returns_at_short_rest: bool


class BuyBack(NamedTuple):
    """Spent points of a pool that can be bought back at a short rest."""

    move: str
    pool: EntityId
    cost: tuple[tuple[EntityId, float], ...]
    most: float


class DayProblem(NamedTuple):
    shape: DayShape
    # The plain attack is the first.
    offers: tuple[Offer, ...]
    stocks: tuple[Stock, ...]
    buy_backs: tuple[BuyBack, ...]
    # By stance: how many hits a plain attack makes on average, and the chance that it makes any.
    hits: tuple[tuple[float, float], ...]


class Spending(NamedTuple):
    """What a move does in the best day."""

    uses: float
    damage: float
