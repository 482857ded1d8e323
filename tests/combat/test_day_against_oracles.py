"""The adventuring day, against a search of every turn, against the simulation, and on columns against single builds."""

import itertools
import os

import pytest
from slow_days import Game, Move, Pool, as_ruleset, best_day, random_game

import rpglab

# Set GAMES for a longer run.
SEEDS = range(int(os.environ.get("GAMES", "120")))


def formula_for(options):
    return "day({})".format(", ".join(f"{name} = {value}" for name, value in options.items()))


def assert_day_is(game, expected):
    hero = rpglab.load(as_ruleset(game)).build(abilities=[move.name for move in game.moves])
    assert rpglab.day(hero, **game.options).damage.sum() == pytest.approx(expected), game
    assert hero.value(formula_for(game.options)) == pytest.approx(expected), game


# Against a search of every turn. The plain attack deals `atk`, which is 5, and `mag` is 3.

BLAST = Move("blast", cost={"mp": 4}, damage=12)
BOLT = Move("bolt", cost={"mp": 3}, damage=11)
FOCUS = Move("focus", takes="bonus", boost=[{"stat": "mag", "add": 1}], lasts=10)
FURY = Move("fury", takes="bonus", boost=[{"stat": "atk", "add": 1}, {"stat": "mag", "add": 1}], lasts=10)

WORKED_BY_HAND = {
    "one move": (Game({"mp": Pool(8)}, [BLAST], fights=2, rounds=3), 2 * 12 + 4 * 5),
    "two moves share a pool": (
        Game({"mp": Pool(10)}, [BLAST, BOLT], fights=2, rounds=3),
        12 + 2 * 11 + 3 * 5,
    ),
    "a short rest refills uses": (
        Game({}, [Move("blast", uses=1, short_rest=True, damage=12)], fights=2, rounds=3, short_rests=1),
        2 * 12 + 4 * 5,
    ),
    # The mana pays for three bolts between rests, but the two stretches have only two turns and one.
    "uneven stretches": (
        Game({"mp": Pool(9, short_rest=True)}, [BOLT], fights=3, rounds=1, short_rests=1),
        3 * 11,
    ),
    "a boost lets a move be used": (
        Game({}, [FOCUS, Move("nova", when="mag > 3", damage=20)], fights=1, rounds=2),
        2 * 20,
    ),
    # With fury a turn deals 6, and with the spell 10 + 3. It cannot have both, which would be 10 + 4.
    "a boost forbids a move": (
        Game({}, [FURY, Move("spell", when="atk <= 5", damage=10, reads="mag")], fights=1, rounds=2),
        2 * 13,
    ),
    # The orb can be begun only before the fury, so it deals 10 + 3, and not 10 + 4.
    "a lasting move gains nothing from a boost that forbids it": (
        Game(
            {},
            [FURY, Move("orb", when="atk <= 5", damage=10, reads="mag", again="bonus", lasts=10)],
            fights=1,
            rounds=1,
        ),
        13,
    ),
    # Both are begun in the first turn. The second turn has one bonus action, so it repeats just one of them.
    "two repeats cannot share a bonus action": (
        Game(
            {},
            [
                Move("orb", uses=1, damage=10, again="bonus", lasts=10),
                Move("blade", takes="nothing", uses=1, damage=10, again="bonus", lasts=10),
            ],
            fights=1,
            rounds=2,
        ),
        (10 + 10) + (10 + 5),
    ),
    # The trance helps the one spell and hinders the plain attack, so it is best begun in the last turn.
    "a boost with a price is begun late": (
        Game(
            {},
            [
                Move(
                    "trance",
                    takes="bonus",
                    boost=[{"stat": "mag", "add": 9}, {"stat": "atk", "add": -4}],
                    lasts=10,
                ),
                Move("spell", uses=1, damage=10, reads="mag"),
            ],
            fights=1,
            rounds=3,
        ),
        2 * 5 + (10 + 3 + 9),
    ),
    "a sustained move gives way to another": (
        Game(
            {},
            [Move(name, uses=1, damage=20, lasts=10, sustained=True) for name in ("frost", "flame")],
            fights=1,
            rounds=2,
        ),
        2 * 20,
    ),
}


@pytest.mark.parametrize("case", WORKED_BY_HAND)
def test_the_search_finds_days_worked_by_hand(case):
    game, expected = WORKED_BY_HAND[case]
    assert best_day(game) == expected


@pytest.mark.parametrize("case", WORKED_BY_HAND)
def test_day_finds_days_worked_by_hand(case):
    assert_day_is(*WORKED_BY_HAND[case])


@pytest.mark.parametrize("seed", SEEDS)
def test_day_is_the_best_of_all_sequences_of_turns(seed):
    game = random_game(seed)
    assert_day_is(game, best_day(game))


# Against the simulation. In each of these days, a fighter who spends as soon as it can makes the best choices.


def sparring(abilities, *, plain="atk", conditions=None):
    return {
        "stats": {
            "hp": {"default": 1_000_000, "binds": "health"},
            "mp": {"default": 6, "pool": True},
            "ki": {"default": 2, "pool": True, "recharge": "short rest"},
            "low_slots": {"default": 2, "pool": True},
            "high_slots": {"default": 1, "pool": True},
            "atk": 5,
            "armed": 1,
        },
        "combat": {"damage": f"if armed then {plain} else 0", "tiers": {"low_slots": 1, "high_slots": 3}},
        "conditions": conditions or {},
        "abilities": abilities,
        "enemies": {"post": {"stats": {"armed": 0}}},
    }


def simulate(hero, *, rounds, targets=1, runs=1):
    """The mean damage of one fight. It is never won, so a series would not go on to a second."""
    fight = rpglab.encounter(hero, {"post": targets}, max_rounds=rounds, runs=runs)
    return fight.members.damage.sum()


STRONG = {"strong": {"modifiers": [{"stat": "atk", "multiply": 2}]}}
PLUS_FOUR = [{"stat": "atk", "add": 4}]

# Each has its ruleset, and the damage of five rounds against three foes.
SURE_FIGHTS = {
    "a pool": (sparring({"bolt": {"cost": {"mp": 3}, "move": 11}}), 2 * 11 + 3 * 5),
    "two pools": (sparring({"bolt": {"cost": {"mp": 1, "ki": 2}, "move": 11}}), 11 + 4 * 5),
    "an area": (
        sparring({"wave": {"uses": 2, "move": {"target": "foes", "reach": 2, "damage": 4, "hits": 2}}}),
        2 * (2 * 2 * 4) + 3 * 5,
    ),
    "tiers": (sparring({"ray": {"move": {"tier": 1, "damage": "6 + 2 * tier"}}}), 12 + 2 * 8 + 2 * 5),
    "all parts of a turn": (
        sparring(
            {
                "jab": {"cost": {"ki": 1}, "move": {"takes": "bonus", "damage": 3}},
                "spark": {"uses": 9, "move": {"takes": "nothing", "damage": 1}},
            }
        ),
        5 * 5 + 2 * 3 + 5 * 1,
    ),
    "short effects": (
        sparring(
            {
                "fury": {
                    "uses": 1,
                    "effects": PLUS_FOUR,
                    "move": {"target": "self", "takes": "bonus", "lasts": 2},
                }
            }
        ),
        2 * 9 + 3 * 5,
    ),
    "effects with no move": (sparring({"fury": {"uses": 3, "effects": PLUS_FOUR}}), 3 * 9 + 2 * 5),
    "a condition on oneself": (
        sparring(
            {
                "swell": {
                    "uses": 1,
                    "move": {"target": "self", "takes": "bonus", "condition": "strong", "lasts": 3},
                }
            },
            conditions=STRONG,
        ),
        3 * 10 + 2 * 5,
    ),
    "a condition that deals damage": (
        sparring(
            {"sting": {"uses": 1, "move": {"damage": 6, "condition": "poisoned", "lasts": 3}}},
            conditions={"poisoned": {"damage": 2}},
        ),
        6 + 3 * 2 + 4 * 5,
    ),
    "again": (
        sparring(
            {"orb": {"uses": 1, "move": {"damage": 7, "again": "bonus", "lasts": 3, "sustained": True}}}
        ),
        3 * 7 + 4 * 5,
    ),
    # The orb cannot be begun anew while it lasts, and to repeat it would take the action from a better attack.
    "again is not a second casting": (
        sparring({"orb": {"move": {"takes": "bonus", "damage": 2, "again": "action", "lasts": 10}}}),
        2 + 5 * 5,
    ),
    # The fury, which allows the orb, is over after a round. The orb goes on.
    "again does not ask when": (
        sparring(
            {
                "fury": {"uses": 1, "effects": PLUS_FOUR},
                "orb": {
                    "uses": 1,
                    "move": {"when": "atk > 5", "takes": "bonus", "damage": 7, "again": "bonus", "lasts": 5},
                },
            }
        ),
        9 + 4 * 5 + 5 * 7,
    ),
    "a rider": (
        sparring({"smite": {"cost": {"mp": 2}, "move": {"takes": "hit", "damage": 4}}}),
        5 * 5 + 3 * 4,
    ),
}


@pytest.mark.parametrize("case", SURE_FIGHTS)
def test_day_and_the_simulation_agree_exactly_without_dice(case):
    data, expected = SURE_FIGHTS[case]
    hero = rpglab.load(data).build(abilities=list(data["abilities"]))
    assert rpglab.day(hero, fights=1, rounds=5, targets=3).damage.sum() == pytest.approx(expected)
    assert simulate(hero, rounds=5, targets=3) == pytest.approx(expected)


# Two attacks at +5 against 14. Each hits on 9 to 20, which is 12 in 20, and one of those 12 is critical.
TWO_SWINGS = "turn_damage(14, attack(5, 1d8 + 3, count = 2))"
SWING = 0.6 * 7.5 + 0.05 * 4.5
SMITE = {"takes": "hit", "damage": "((1 + critical) * 2)d8"}

# Each has its ruleset, and the mean damage of eight rounds.
DICE_FIGHTS = {
    "dice": (
        sparring({"bolt": {"cost": {"mp": 2}, "move": "3d6"}}, plain="1d8 + 1"),
        3 * 10.5 + 5 * 5.5,
    ),
    # Of 1d6 - 3, only 1, 2 and 3 count.
    "a roll that can be below 0": (
        sparring({"dart": {"move": {"takes": "bonus", "damage": "1d6 - 3", "hits": 2}}}),
        8 * (5 + 2 * (1 + 2 + 3) / 6),
    ),
    "a boost to a turn of attacks": (
        sparring(
            {
                "aim": {
                    "uses": 1,
                    "effects": PLUS_FOUR,
                    "move": {"target": "self", "takes": "bonus", "lasts": 3},
                }
            },
            plain="turn_damage(14, attack(atk, 1d8 + 3, count = 2))",
        ),
        8 * 2 * SWING + 3 * 2 * 0.2 * 7.5,
    ),
    "a rider on every hit": (
        sparring({"smite": {"move": SMITE}}, plain=TWO_SWINGS),
        8 * 2 * (SWING + (0.6 + 0.05) * 9),
    ),
    # Sixteen swings all but surely hit twice.
    "a rider on two hits": (
        sparring({"smite": {"cost": {"ki": 1}, "move": SMITE}}, plain=TWO_SWINGS),
        8 * 2 * SWING + 2 * 9 * (1 + 1 / 12),
    ),
    # It is ready in the first round, and in each later one half of the time.
    "a move that returns": (
        sparring({"breath": {"move": {"damage": "4d6", "returns": 50}}}),
        14 + 7 * (14 + 5) / 2,
    ),
}


@pytest.mark.parametrize("case", DICE_FIGHTS)
def test_day_is_the_mean_of_the_simulation(case):
    data, expected = DICE_FIGHTS[case]
    hero = rpglab.load(data).build(abilities=list(data["abilities"]))
    assert rpglab.day(hero, fights=1, rounds=8).damage.sum() == pytest.approx(expected)
    # No fight's standard deviation is over a third of its mean, so this allows five standard errors or more.
    assert simulate(hero, rounds=8, runs=12_000) == pytest.approx(expected, rel=0.015)


def test_day_and_a_simulated_series_agree_on_what_rests_bring_back():
    # A series goes on only after a win. So each foe here has just the health that the day expects to be dealt to it,
    # and a fighter who dealt less or more in a turn would need another number of rounds.
    data = sparring(
        {
            "bolt": {"cost": {"mp": 6}, "move": 20},
            "jab": {"cost": {"ki": 1}, "move": {"takes": "bonus", "damage": 7}},
            "spark": {"uses": 1, "recharge": "short rest", "move": {"takes": "nothing", "damage": 6}},
        }
    )
    healths = {"first": 20 + 2 * 5 + 2 * 7 + 6, "tired": 3 * 5, "rested": 3 * 5 + 2 * 7 + 6}
    data["enemies"] = {name: {"stats": {"armed": 0, "hp": health}} for name, health in healths.items()}
    hero = rpglab.load(data).build(abilities=list(data["abilities"]))

    series = rpglab.encounter(hero, [{"first": 1}, {"tired": 1}, "short rest", {"rested": 1}], runs=1)
    day = rpglab.day(hero, fights=3, rounds=3, short_rests=1)

    assert series.mean_rounds == 3 * 3
    assert series.members.damage.sum() == sum(healths.values())
    assert day.damage.sum() == pytest.approx(sum(healths.values()))
    used = series.moves[series.moves.side == "party"]
    assert dict(zip(day.move, day.uses, strict=True)) == dict(zip(used.move, used.uses, strict=True))


# On columns.

GUILDS = {
    "settings": {"max_level": 5},
    "stats": {
        "hp": {"formula": "class.health", "binds": "health"},
        "mp": {"formula": "class.mana", "pool": True},
        "ki": {"formula": "classlevel.monk", "pool": True, "recharge": "short rest"},
        "atk": "3 + class.skill",
        "power": 1,
        "stamina": "day(fights = 3, rounds = 3, short_rests = 1, targets = 2)",
    },
    "combat": {"damage": "atk"},
    "class_rules": {"multi": {"max_classes": 3}, "values": {"health": 0, "mana": 0, "skill": 0}},
    "classes": {
        "brute": {
            "values": {"health": "9 * classlevel", "skill": "classlevel"},
            "features": [{"level": 1, "abilities": ["fury"]}, {"level": 3, "abilities": ["crush"]}],
        },
        "mage": {
            "values": {"health": "3 * classlevel", "mana": "3 * classlevel"},
            "formulas": {"power": "4 + classlevel.mage"},
            "features": [{"level": 1, "abilities": ["bolt"]}, {"level": 3, "abilities": ["storm"]}],
        },
        "monk": {
            "values": {"health": "6 * classlevel", "mana": "classlevel", "skill": "floor(classlevel / 2)"},
            "formulas": {"power": "2"},
            "features": [{"level": 1, "abilities": ["jab"]}, {"level": 2, "abilities": ["trance"]}],
        },
    },
    "conditions": {"entranced": {"modifiers": [{"stat": "atk", "multiply": 2}, {"stat": "power", "add": 3}]}},
    "abilities": {
        "fury": {
            "scales_with": "brute",
            "uses": "ceil(level / 2)",
            "effects": [{"stat": "atk", "add": "1 + level"}],
            "move": {"target": "self", "takes": "bonus", "lasts": "1 + level"},
        },
        "crush": {"cost": {"mp": 1}, "move": {"takes": "hit", "damage": "2 * power"}},
        "bolt": {"scales_with": "mage", "cost": {"mp": 2}, "move": "2 * power + level"},
        "storm": {
            "cost": {"mp": 5},
            "move": {"target": "foes", "damage": "power", "again": "bonus", "lasts": 3, "sustained": True},
        },
        "jab": {
            "scales_with": "monk",
            "cost": {"ki": 1},
            "move": {"takes": "bonus", "damage": "power + level"},
        },
        "trance": {
            "cost": {"ki": 2},
            "move": {
                "target": "self",
                "takes": "nothing",
                "condition": "entranced",
                "lasts": 2,
                "sustained": True,
            },
        },
    },
}


def path_of(levels):
    return ", ".join(f"{name} {count}" for name, count in levels.items())


@pytest.fixture(scope="module")
def guilds():
    return rpglab.load(GUILDS)


@pytest.fixture(scope="module")
def one_by_one(guilds):
    """The health and the day of each path of five levels, by its classes in order with their levels."""
    found = {}
    for count in (1, 2, 3):
        for order in itertools.permutations(GUILDS["classes"], count):
            for levels in itertools.product(range(1, 6), repeat=count):
                if sum(levels) == 5:
                    path = dict(zip(order, levels, strict=True))
                    build = guilds.build(path_of(path))
                    found[tuple(path.items())] = (build.value("hp"), round(build.value("stamina"), 6))
    return found


def test_a_multiclass_day_uses_each_class_own_level_and_formulas(one_by_one):
    # The monk's `power` is 2, and the mage's is 4 + 4. So a jab deals 2 + 1, a bolt 2 * 8 + 4, and a storm 8 to each
    # of two foes. There are 1 + 12 mana and 1 ki, and the plain attack deals 3.
    game = Game(
        {"mp": Pool(13), "ki": Pool(1, short_rest=True)},
        [
            Move("jab", takes="bonus", cost={"ki": 1}, damage=3),
            Move("bolt", cost={"mp": 2}, damage=20),
            Move("storm", cost={"mp": 5}, damage=8, area=True, again="bonus", lasts=3, sustained=True),
        ],
        fights=3,
        rounds=3,
        short_rests=1,
        targets=2,
        atk=3,
    )
    assert one_by_one[("monk", 1), ("mage", 4)][1] == best_day(game)
    assert one_by_one[("mage", 4), ("monk", 1)][1] == best_day(game)


def test_splits_give_the_day_of_each_build(guilds, one_by_one):
    table = rpglab.splits(guilds, columns=["hp", "stamina"])
    for row in table.to_dict("records"):
        levels = {name: row[f"classlevel.{name}"] for name in GUILDS["classes"] if row[f"classlevel.{name}"]}
        same_split = {
            values
            for path, values in one_by_one.items()
            if dict(path) == levels and path[0][0] == row["first"]
        }
        assert (row["hp"], round(row["stamina"], 6)) in same_split, row
    assert set(zip(table.hp, table.stamina.round(6), strict=True)) == set(one_by_one.values())


def test_best_finds_the_best_days(guilds, one_by_one):
    table = rpglab.best(guilds, "stamina", top=8)
    days = sorted({day for _, day in one_by_one.values()}, reverse=True)
    assert table.stamina.tolist() == pytest.approx(days[:8])
    assert [guilds.build(path).value("stamina") for path in table.build] == pytest.approx(days[:8])


def test_frontier_finds_the_unbeaten_days(guilds, one_by_one):
    points = set(one_by_one.values())
    unbeaten = {
        (hp, day)
        for hp, day in points
        if not any(other_hp >= hp and other_day >= day for other_hp, other_day in points - {(hp, day)})
    }
    table = rpglab.frontier(guilds, ["hp", "stamina"])
    assert len(unbeaten) > 2
    assert sorted(zip(table.hp, table.stamina.round(6), strict=True)) == sorted(unbeaten)
