"""Small random games about fights: each as plain data for `slow_fights`, and as a ruleset that says the same."""

import random
from dataclasses import dataclass, field, replace
from typing import NamedTuple

ATTACK = "attack"
TIERS = {1: "low_slots", 2: "high_slots"}
POOLS = ("mp", *TIERS.values())
TYPES = ("fire", "ice")

# The default tactics for the second kind rest on a guess of their worth, so their users get tactics of their own.
PLAIN_MOVES = ("strike", "area", "volley", "drain", "quick", "breath", "spell", "rider", "heal", "revive")
LASTING_MOVES = ("barrier", "poison", "stun", "weaken", "boost", "hold", "trance", "orb")
RULES = ("types", "wards", "initiative", "aim", "priority", "weights", "series")
FEATURES = PLAIN_MOVES + LASTING_MOVES + RULES


class Amount(NamedTuple):
    count: int
    sides: int
    flat: int = 0
    armed: bool = False  # It adds the user's attack, less the target's defence.
    misses: bool = False  # It lands as often as the user's aim says.
    drains: int = 0  # It adds one for each so many points of health that the target has left.


@dataclass(eq=False)
class Condition:
    id: str
    stuns: bool = False
    damage: Amount | None = None
    type: str | None = None
    effects: tuple = ()


@dataclass(eq=False)
class Move:
    id: str
    target: str = "foe"
    reach: int | None = None
    damage: Amount | None = None
    hits: int = 1
    type: str | None = None
    pierces: bool = False
    heal: Amount | None = None
    revives: bool = False
    shield: int = 0
    condition: Condition | None = None
    chance: int = 100
    escape: int = 0
    lasts: int = 1
    again: str | None = None
    sustained: bool = False
    takes: str = "action"
    tier: int = 0  # Each tier of the pool that pays adds a die.
    returns: int = 0
    cost: int = 0
    uses: int | None = None
    recharges: bool = False
    effects: tuple = ()

    def __lt__(self, other):
        return self.id < other.id


@dataclass
class Fighter:
    name: str
    stats: dict
    moves: list
    aim: str
    heal_below: int = 50
    priority: list = field(default_factory=list)
    weights: dict = field(default_factory=dict)


@dataclass
class Game:
    attack: Move
    party: list
    foes: list
    initiative: str | None = None
    concentration: bool = False
    recharging: tuple = ()
    series: tuple = ("fight",)


# Drawing a game


def random_move(rng, kind, name, features):
    pick, between = rng.choice, rng.randint
    element = pick([None, *TYPES]) if "types" in features else None
    dice = Amount(between(1, 2), pick([4, 6, 8]), between(0, 2), rng.random() < 0.5, rng.random() < 0.5)
    small = Amount(1, pick([3, 4]), between(0, 2), misses=rng.random() < 0.5)
    cure = Amount(1, pick([4, 6, 8]), between(2, 6))
    price = pick([{"cost": between(2, 4)}, {"uses": between(1, 2), "recharges": rng.random() < 0.5}])
    harm = {"type": element, "pierces": "wards" in features and rng.random() < 0.3}
    lasting = {"chance": pick([50, 75, 100]), "lasts": between(1, 3), "escape": pick([0, 0, 40])}
    gains = (("atk", between(2, 5)), ("def", between(-2, 2)), ("speed", pick([0, 3])))
    poison = Condition(f"{name}_held", damage=Amount(1, 4, 1), type=element)
    stun = Condition(f"{name}_held", stuns=True)
    weakness = Condition(f"{name}_held", effects=(pick([("atk", -3), ("def", -3), ("aim", -30)]),))
    part = pick(["action", "bonus", "nothing"])
    reach = pick([None, 2, 3])
    keys = {
        "strike": harm | {"damage": dice._replace(flat=4)},
        "area": harm | {"damage": dice, "target": "foes", "reach": reach, "hits": pick([1, 1, 2])},
        "volley": harm | {"damage": dice, "hits": between(2, 3)},
        "drain": harm | {"damage": small._replace(drains=between(2, 4)), "hits": between(1, 2)},
        "quick": harm | {"damage": small, "takes": pick(["bonus", "nothing"])},
        "breath": harm | {"damage": dice._replace(flat=3), "target": "foes", "returns": pick([17, 33, 50])},
        "spell": harm | {"damage": dice._replace(count=1), "tier": between(1, 2)},
        "rider": harm | {"damage": small._replace(misses=False), "takes": "hit", "tier": pick([0, 0, 1])},
        "heal": {"heal": cure, "target": pick(["self", "ally", "allies"]), "takes": part},
        "revive": {"heal": cure, "target": pick(["ally", "allies"]), "revives": True},
        "barrier": {"shield": between(3, 8), "target": "self", "takes": part},
        "poison": harm | lasting | {"damage": dice, "condition": poison},
        "stun": lasting | {"damage": pick([None, small]), "condition": stun},
        "weaken": lasting | {"target": pick(["foe", "foes"]), "condition": weakness, "takes": part},
        "boost": {
            "target": "self",
            "effects": gains,
            "lasts": between(2, 3) - (part != "action"),
            "takes": part,
        },
        "hold": lasting | {"condition": pick([stun, poison, weakness]), "sustained": True, "lasts": 3},
        "trance": {"target": "self", "effects": gains, "lasts": 4, "sustained": True, "takes": part},
        "orb": harm
        | {"damage": dice, "again": part, "lasts": between(2, 4), "sustained": rng.random() < 0.5},
    }[kind]
    return Move(name, **keys, **({} if keys.get("tier") or keys.get("returns") else price))


def random_fighter(rng, name, aim, features):
    stats = {"hp": rng.randint(12, 26), "atk": rng.randint(2, 4), "def": rng.randint(0, 2)}
    stats |= {"aim": rng.choice([60, 75, 90]), "speed": rng.randint(0, 3), "mp": rng.randint(3, 9)}
    stats |= {pool: rng.randint(0, 2) for pool in TIERS.values()}
    stats["ward"] = rng.choice([0, 3, 6]) if "wards" in features else 0
    # Nobody is immune to fire, which the plain attack may be, so that each fight ends.
    stats |= {"fire_taken": rng.choice([0.5, 1, 1, 2]), "ice_taken": rng.choice([0, 0.5, 1, 2])}
    kinds = [kind for kind in features if kind not in RULES]
    kinds = rng.sample(kinds, min(len(kinds), rng.randint(0, 3)))
    moves = [random_move(rng, kind, f"{name.lower()}_{kind}", features) for kind in kinds]
    fighter = Fighter(name, stats, moves, aim)
    if "aim" in features:
        fighter.aim = rng.choice(["weakest", "strongest", "random"])
        fighter.heal_below = rng.choice([30, 50, 80])
    if moves and "weights" in features and rng.random() < 0.4:
        fighter.weights = {move.id: rng.randint(1, 4) for move in moves} | {ATTACK: rng.randint(1, 3)}
    elif set(kinds) & set(LASTING_MOVES) or ("priority" in features and rng.random() < 0.5):
        fighter.priority = [move.id for move in moves]
    return fighter


def random_game(seed, features=None):
    """A game with the features given, or else with about half of them all."""
    rng = random.Random(seed)
    if features is None:
        features = [feature for feature in FEATURES if rng.random() < 0.55]
    damage = Amount(1, rng.choice([4, 6, 8]), 1, armed=True, misses=rng.random() < 0.7)
    game = Game(
        Move(ATTACK, damage=damage, type=rng.choice([None, "fire"]) if "types" in features else None),
        [
            random_fighter(rng, name, "weakest", features)
            for name in ["Ann", "Bob", "Cat"][: rng.randint(1, 3)]
        ],
        [
            random_fighter(rng, name, "random", features)
            for name in ["Elk", "Fox", "Gnu", "Hog"][: rng.randint(1, 4)]
        ],
        concentration=rng.random() < 0.7,
    )
    if "initiative" in features:
        game.initiative = rng.choice(["once", "each round"])
    if "series" in features:
        game.recharging = tuple(pool for pool in ("hp", *POOLS) if rng.random() < 0.4)
        for _ in range(rng.randint(1, 2)):
            game.series += (*rng.choice([(), ("short rest",), ("short rest",), ("long rest",)]), "fight")
    return game


def with_foes_scaled(game, factor):
    foes = [
        replace(foe, stats=foe.stats | {"hp": max(1, round(foe.stats["hp"] * factor))}) for foe in game.foes
    ]
    return replace(game, foes=foes)


def evened(game, chance_to_win):
    """The game with its foes' health set so that the party wins about half of the time."""
    factor, step = (len(game.party) / len(game.foes)) ** 1.5, 2
    for _ in range(5):
        factor *= step if chance_to_win(with_foes_scaled(game, factor)) > 0.5 else 1 / step
        step **= 0.6
    return with_foes_scaled(game, factor)


# The same game as a ruleset


def formula(amount, tiered=False):
    text = f"({amount.count} + tier)" if tiered else str(amount.count)
    text += f"d{amount.sides} + {amount.flat}"
    if amount.armed:
        text += " + atk - foe.def"
    if amount.drains:
        text += f" + floor(foe.health_left / {amount.drains})"
    return f"chance(aim) * ({text})" if amount.misses else text


def modifiers(effects):
    return [{"stat": stat, "add": add} for stat, add in effects]


def stated(keys):
    return {key: value for key, value in keys.items() if value}


def ability_of(move):
    same = ["target", "reach", "hits", "type", "pierces", "revives", "shield", "chance", "escape", "lasts"]
    same += ["again", "sustained", "takes", "tier", "returns"]
    keys = {key: getattr(move, key) for key in same if getattr(move, key) != getattr(Move, key)}
    keys["damage"] = move.damage and formula(move.damage, tiered=move.tier)
    keys["heal"] = move.heal and formula(move.heal, tiered=move.tier)
    keys["condition"] = move.condition and move.condition.id
    return stated(
        {
            "move": stated(keys),
            "cost": move.cost and {"mp": move.cost},
            "uses": move.uses,
            "recharge": move.recharges and "short rest",
            "effects": modifiers(move.effects),
        }
    )


def condition_of(condition):
    damage = condition.damage and formula(condition.damage)
    changes = modifiers(condition.effects)
    return stated({"stuns": condition.stuns, "damage": damage, "type": condition.type, "modifiers": changes})


def build_of(fighter, usual_aim):
    tactics = {
        "priority": fighter.priority,
        "weights": fighter.weights,
        "aim": fighter.aim != usual_aim and fighter.aim,
        "heal_below": fighter.heal_below != 50 and fighter.heal_below,
    }
    abilities = [move.id for move in fighter.moves]
    keys = {"name": fighter.name, "stats": fighter.stats, "abilities": abilities, "tactics": stated(tactics)}
    return stated(keys)


def ruleset_of(game):
    """The ruleset, in which the party is `combat.party` and the series is the encounter `trip`."""
    moves = [move for fighter in game.party + game.foes for move in fighter.moves]
    stats = {stat: {"default": 1} for stat in game.party[0].stats}
    stats["hp"]["binds"] = "health"
    for pool in POOLS:
        stats[pool]["pool"] = True
    for pool in game.recharging:
        stats[pool]["recharge"] = "short rest"
    combat = {
        "damage": f"max(0, {formula(game.attack.damage)})",
        "type": game.attack.type,
        "types": {kind: f"foe.{kind}_taken" for kind in TYPES},
        "shield": "ward",
        "initiative": game.initiative and "speed + 1d4",
        "initiative_each_round": game.initiative == "each round",
        "tiers": {pool: tier for tier, pool in TIERS.items()},
        "concentration": game.concentration and "1d12 >= damage_just_taken",
        "party": [fighter.name for fighter in game.party],
    }
    return {
        "stats": stats,
        "combat": stated(combat),
        "conditions": {move.condition.id: condition_of(move.condition) for move in moves if move.condition},
        "abilities": {move.id: ability_of(move) for move in moves},
        "builds": {fighter.name: build_of(fighter, "weakest") for fighter in game.party},
        "enemies": {fighter.name: build_of(fighter, "random") for fighter in game.foes},
        "encounters": {
            "fight": {"enemies": [fighter.name for fighter in game.foes]},
            "trip": {"series": list(game.series)},
        },
    }
