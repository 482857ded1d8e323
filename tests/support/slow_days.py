"""Small random games, and the best day in each, found by trying every turn. Nothing here imports rpglab.

The rules are those of docs/day.md and docs/moves.md. Where those leave the order within a turn open, this is the
reading: all that a turn starts is in force for the whole of that turn, and all that it replaces ends as it begins.
A move with `again` is not begun anew while it lasts, and its `when` is asked only when it is begun.
"""

import functools
import itertools
import random
from dataclasses import dataclass, field

# Each `when` as a formula, and as the same test of the stats in force.
GATES = {
    "atk >= 5": lambda stats: stats["atk"] >= 5,
    "atk <= 5": lambda stats: stats["atk"] <= 5,
    "mag > 99": lambda stats: stats["mag"] > 99,
    "mag > 3": lambda stats: stats["mag"] > 3,
}


@dataclass
class Pool:
    size: int
    short_rest: bool = False
    tier: int = 0


@dataclass
class Move:
    name: str
    takes: str = "action"
    cost: dict[str, int] = field(default_factory=dict)
    uses: int | None = None
    uses_taken: int = 1
    short_rest: bool = False
    tier: int = 0
    when: str | None = None
    one_a_turn: str | None = None
    # One hit deals `damage`, and the stat that it `reads`, and `per_tier` for each tier of the pool that pays.
    damage: int = 0
    reads: str | None = None
    per_tier: int = 0
    hits: int = 1
    area: bool = False
    reach: int | None = None
    # A boost is a list of modifiers, given as "effects", as a "condition", or as "effects alone" with no move.
    boost: list[dict] = field(default_factory=list)
    boost_by: str = "effects"
    lasts: int = 1
    again: str | None = None
    sustained: bool = False


@dataclass
class Game:
    pools: dict[str, Pool]
    moves: list[Move]
    fights: int
    rounds: int
    short_rests: int = 0
    targets: int = 1
    atk: int = 5
    mag: int = 3

    @property
    def options(self):
        return {name: getattr(self, name) for name in ("fights", "rounds", "short_rests", "targets")}


# Making games.


def random_game(seed):
    rng = random.Random(seed)
    pools = {
        name: Pool(rng.randint(1, 6), short_rest=rng.random() < 0.4)
        for name in ["mp", "ki"][: rng.randint(1, 2)]
    }
    if rng.random() < 0.35:
        pools["low_slots"] = Pool(rng.randint(0, 2), short_rest=rng.random() < 0.2, tier=1)
        pools["high_slots"] = Pool(1, short_rest=rng.random() < 0.4, tier=rng.randint(2, 3))
    moves = [random_move(rng, f"move_{letter}", pools) for letter in "abcd"[: rng.randint(2, 4)]]
    return Game(
        pools,
        moves,
        fights=rng.randint(1, 5),
        rounds=rng.randint(1, 4),
        short_rests=rng.randint(0, 3),
        targets=rng.randint(1, 4),
    )


def random_move(rng, name, pools):
    kind = rng.choices(["strike", "again", "rider", "boost", "effects alone"], [6, 3, 2, 6, 1])[0]
    move = Move(name, takes=rng.choice(["action", "action", "bonus", "nothing"]))

    plain_pools = [pool for pool in pools if not pools[pool].tier]
    for pool in rng.sample(plain_pools, min(len(plain_pools), rng.choice([0, 1, 1, 2]))):
        move.cost[pool] = rng.randint(1, 3)
    if rng.random() < (0.25 if move.cost else 0.7):
        move.uses = rng.randint(1, 3)
        move.short_rest = rng.random() < 0.5

    if kind == "effects alone":
        move.takes, move.boost_by, move.boost = "nothing", kind, random_boost(rng)
        return move

    if move.uses and rng.random() < 0.15:
        move.uses_taken = 2
    if "low_slots" in pools and rng.random() < 0.6:
        move.tier = rng.randint(1, 2)
    if rng.random() < 0.3:
        move.one_a_turn = rng.choice(["spell", "spell", "stance"])

    if kind == "boost":
        move.boost_by, move.boost = rng.choice(["effects", "condition"]), random_boost(rng)
        move.lasts = rng.choice([1, 2, 3, 10])
        move.sustained = rng.random() < 0.4
        return move

    if rng.random() < 0.2:
        move.when = rng.choice(list(GATES))
    move.damage = rng.randint(1, 12)
    move.reads = rng.choice([None, "atk", "mag"])
    move.per_tier = rng.randint(0, 4) if move.tier else 0
    if kind == "rider":
        move.takes = "hit"
        return move

    move.hits = rng.choice([1, 1, 1, 2, 3])
    if rng.random() < 0.3:
        move.area, move.reach = True, rng.choice([None, 2, 3])
    if kind == "again":
        move.again = rng.choice(["action", "bonus", "nothing"])
        move.lasts = rng.choice([2, 3, 10])
        move.sustained = rng.random() < 0.6
        # If a boost could forbid it, the day might begin it before the boost, and the search has no order in a turn.
        move.when = move.when if move.when == "mag > 3" else None
    return move


def random_boost(rng):
    stat, other = rng.choice([("atk", "mag"), ("atk", "mag"), ("mag", "atk")])
    boost = [
        {"stat": stat, "multiply": 2} if rng.random() < 0.35 else {"stat": stat, "add": rng.randint(1, 6)}
    ]
    if rng.random() < 0.25:
        boost.append({"stat": other, "add": rng.choice([-1, 2])})
    return boost


# Writing a game as a ruleset.


def as_ruleset(game):
    stats = {"atk": game.atk, "mag": game.mag}
    for name, pool in game.pools.items():
        stats[name] = {"default": pool.size, "pool": True}
        if pool.short_rest:
            stats[name]["recharge"] = "short rest"
    tiers = {name: pool.tier for name, pool in game.pools.items() if pool.tier}
    return {
        "stats": stats,
        "combat": {"damage": "atk", "tiers": tiers},
        "conditions": {
            f"under_{move.name}": {"modifiers": move.boost}
            for move in game.moves
            if move.boost_by == "condition"
        },
        "abilities": {move.name: as_ability(move) for move in game.moves},
    }


def as_ability(move):
    ability = {"cost": move.cost, "uses": move.uses, "recharge": "short rest" if move.short_rest else None}
    keys = {
        "takes": move.takes,
        "tier": move.tier,
        "when": move.when,
        "one_a_turn": move.one_a_turn,
        "again": move.again,
        "sustained": move.sustained,
        "reach": move.reach,
    }
    for key, number in [("uses", move.uses_taken), ("hits", move.hits), ("lasts", move.lasts)]:
        if number != 1:
            keys[key] = number

    if move.boost:
        keys["target"] = "self"
        if move.boost_by == "condition":
            keys["condition"] = f"under_{move.name}"
        else:
            ability["effects"] = move.boost
    else:
        keys["target"] = "foes" if move.area else "foe"
        terms = [str(move.damage), move.reads, f"{move.per_tier} * tier" if move.per_tier else None]
        keys["damage"] = " + ".join(term for term in terms if term)

    if move.boost_by != "effects alone":
        ability["move"] = {key: value for key, value in keys.items() if value}
    return {key: value for key, value in ability.items() if value}


# Trying every turn.


def stretches(fights, short_rests):
    """How many fights there are between one rest and the next."""
    count = min(short_rests, fights - 1) + 1
    return [len(range(start, fights, count)) for start in range(count)]


def stats_under(game, boosts):
    modifiers = [modifier for move in boosts for modifier in move.boost]
    stats = {"atk": game.atk, "mag": game.mag}
    for modifier in modifiers:
        stats[modifier["stat"]] += modifier.get("add", 0)
    for modifier in modifiers:
        stats[modifier["stat"]] *= modifier.get("multiply", 1)
    return stats


def damage_of(game, move, tier, stats):
    hit = max(0, move.damage + stats.get(move.reads, 0) + move.per_tier * tier)
    foes = min(game.targets, move.reach or game.targets) if move.area else 1
    return hit * move.hits * foes


@dataclass
class Use:
    """One move in one turn: paid for anew, or repeated while it lasts."""

    move: Move
    takes: str
    tier: int
    price: dict[str, int]
    anew: bool


def ways_to_use(game, move, running):
    if move.again and move.name in running:
        _, tier = running[move.name]
        yield Use(move, move.again, tier, {}, anew=False)
        return
    price = dict(move.cost)
    if move.uses:
        price[move.name] = move.uses_taken
    if not move.tier:
        yield Use(move, move.takes, 0, price, anew=True)
    for name, pool in game.pools.items():
        if move.tier and pool.tier >= move.tier:
            yield Use(move, move.takes, pool.tier, price | {name: 1}, anew=True)


def play_turn(game, uses, running):
    """The damage of a turn with these uses and what runs on after it, or None if the turn is illegal.

    `running` has, for each move that still lasts, its turns left and its tier.
    """
    moves = {move.name: move for move in game.moves}
    parts = [use.takes for use in uses]
    started = [use for use in uses if use.anew]
    words = [use.move.one_a_turn for use in started if use.move.one_a_turn]
    sustained = [use for use in started if use.move.sustained]
    if parts.count("action") > 1 or parts.count("bonus") > 1:
        return None
    if len(words) > len(set(words)) or len(sustained) > 1:
        return None
    if "hit" in parts and "action" in parts:
        return None  # A rider needs the plain attack.

    if sustained and any(
        moves[name].sustained and (moves[name].boost or moves[name].again) for name in running
    ):
        return None
    running = dict(running)
    if any(use.move.name not in running for use in uses if not use.anew):
        return None
    for use in started:
        running[use.move.name] = (use.move.lasts, use.tier)

    stats = stats_under(game, [moves[name] for name in running])
    if any(use.move.when and not GATES[use.move.when](stats) for use in started):
        return None
    damage = sum(damage_of(game, use.move, use.tier, stats) for use in uses if not use.move.boost)
    if "action" not in parts:
        damage += max(0, stats["atk"])
    after = {name: (left - 1, tier) for name, (left, tier) in running.items() if left > 1}
    return damage, tuple(sorted(after.items()))


def best_day(game):
    """The most damage that any sequence of legal turns deals."""
    stores = {name: (pool.size, pool.short_rest) for name, pool in game.pools.items()}
    stores |= {move.name: (move.uses, move.short_rest) for move in game.moves if move.uses}
    full = tuple(size for size, _ in stores.values())
    rests_after = set(itertools.accumulate(stretches(game.fights, game.short_rests)))

    @functools.cache
    def legal_turns(running):
        running = dict(running)
        turns = []
        for chosen in itertools.product(*([None, *ways_to_use(game, move, running)] for move in game.moves)):
            uses = [use for use in chosen if use]
            if outcome := play_turn(game, uses, running):
                price = tuple(sum(use.price.get(name, 0) for use in uses) for name in stores)
                turns.append((price, *outcome))
        return turns

    @functools.cache
    def best_from(fights_done, rounds_done, left, running):
        if fights_done == game.fights:
            return 0
        if rounds_done == game.rounds:
            if fights_done + 1 in rests_after:
                left = tuple(
                    size if refills else points
                    for points, (size, refills) in zip(left, stores.values(), strict=True)
                )
            return best_from(fights_done + 1, 0, left, ())
        best = 0
        for price, damage, running_after in legal_turns(running):
            left_after = tuple(points - paid for points, paid in zip(left, price, strict=True))
            if all(points >= 0 for points in left_after):
                best = max(best, damage + best_from(fights_done, rounds_done + 1, left_after, running_after))
        return best

    return best_from(0, 0, full, ())
