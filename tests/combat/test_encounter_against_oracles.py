"""`encounter` against a slow simulator, against `duel`, against an exact recursion and against its own logs.

`FIGHTS=300 pytest tests/combat/test_encounter_against_oracles.py` tries more random games.
"""

import math
import os
import random
from collections import Counter
from functools import cache
from itertools import permutations
from statistics import fmean, pvariance

import fighting_games
import pytest
import slow_fights
from bundled import load

import rpglab

SEEDS = range(int(os.environ.get("FIGHTS", "8")))
RUNS = 2000
SLOW_RUNS = 250
# A sound result is this far out in fewer than one comparison in 100,000, and a game makes about 25.
STANDARD_ERRORS = 4.5
MEASURES = ("falls", "health_left", "damage", "healing")


def is_near_chance(share, chance, runs):
    """The 1 / runs is for rare events, whose counts are far from normal."""
    error = math.sqrt(max(0, chance * (1 - chance)) / runs) + 1 / runs
    return abs(share - chance) <= STANDARD_ERRORS * error


# Against the slow simulator


@cache
def even_game(seed, features):
    game = fighting_games.random_game(seed, features)
    return fighting_games.evened(game, lambda trial: fmean(slow_fights.sample(trial, 10)["win"]))


def encounter_of(game, runs, seed):
    return rpglab.encounter(rpglab.load(fighting_games.ruleset_of(game)), "trip", runs=runs, seed=seed)


@cache
def fast_result(seed, features):
    fight = encounter_of(even_game(seed, features), RUNS, seed)
    found = {"win": fight.win, "rounds": fight.mean_rounds}
    for row in fight.members.itertuples():
        found |= {f"{row.member} {measure}": getattr(row, measure) for measure in MEASURES}
    return found | {f"{row.fighter} uses {row.move}": row.uses for row in fight.moves.itertuples()}


def disagreements(seed, features=None):
    fast = fast_result(seed, features)
    found = {}
    for key, values in slow_fights.sample(even_game(seed, features), SLOW_RUNS, f"runs {seed}").items():
        gap = abs(fmean(values) - fast.get(key, 0))
        # What the slow runs seldom meet has too little spread in them. So the variance is at least what it would be if
        # the gap came from rare events of a usual size.
        usual_size = 5 if key.endswith(("health_left", "damage", "healing")) else 1
        variance = max(pvariance(map(float, values)), gap * usual_size)
        if gap > STANDARD_ERRORS * math.sqrt(variance * (1 / SLOW_RUNS + 1 / RUNS)):
            found[key] = f"{fast.get(key, 0):.3f}, and not {fmean(values):.3f}"
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_game_goes_as_in_the_slow_simulator(seed):
    assert disagreements(seed) == {}


def test_so_does_a_game_with_the_moves_that_the_first_few_games_lack():
    features = ("orb", "spell", "barrier")
    games = [even_game(0, features), *(even_game(seed, None) for seed in SEEDS)]
    moves = [move for game in games for fighter in game.party + game.foes for move in fighter.moves]
    kinds = {move.id.partition("_")[2] for move in moves}
    assert kinds == {*fighting_games.PLAIN_MOVES, *fighting_games.LASTING_MOVES}
    assert disagreements(0, features) == {}


def test_most_of_the_random_games_could_go_either_way():
    assert fmean(0.1 < fast_result(seed, None)["win"] < 0.9 for seed in SEEDS) > 0.7


def test_the_comparison_notices_a_simulator_that_ignores_resistance(monkeypatch):
    features = ("strike", "area", "types")
    assert not disagreements(0, features)
    monkeypatch.setattr(slow_fights.Body, "share", lambda self, kind: 1)
    assert disagreements(0, features)


# Small cases of what the random games have found


def tiny_game(health, damage, combat=None, **sections):
    stats = {"hp": {"binds": "health"} | health, "speed": 0}
    combat = {"damage": damage, "initiative": "speed"} | (combat or {})
    return rpglab.load({"stats": stats, "combat": combat} | sections)


def test_a_short_rest_that_brings_back_health_leaves_the_fallen_down():
    rules = tiny_game(
        {"default": 5, "recharge": "short rest"},
        damage=5,
        enemies={"orc": {"stats": {"speed": 1}}},
        encounters={"ambush": {"enemies": "orc"}},
    )
    party = [rules.build(name="Ann"), rules.build(name="Bob")]
    # Each orc fells one member before anyone can answer.
    assert rpglab.encounter(party, ["ambush", "short rest", "ambush"], runs=10).win == 0


def test_a_random_aim_favours_nobody_once_its_first_target_has_fallen():
    rules = tiny_game(
        {"default": 1},
        damage=1,
        abilities={"jab": {"move": {"damage": 1, "takes": "bonus"}}},
        enemies={"orc": {"stats": {"speed": 1}, "abilities": ["jab"]}},
    )
    fight = rpglab.encounter(
        [rules.build(name=name) for name in ("Ann", "Bob", "Cat")], {"orc": 1}, runs=RUNS
    )
    assert list(fight.members["falls"]) == pytest.approx([2 / 3] * 3, abs=0.05)


@pytest.mark.parametrize("hits", [1, 5])
def test_a_condition_that_is_put_on_again_is_as_easy_to_escape(hits):
    daze = {"damage": 1, "hits": hits, "condition": "dazed", "lasts": 20, "escape": 50}
    rules = tiny_game(
        {"default": 100},
        damage=1,
        conditions={"dazed": {"stuns": True}},
        abilities={"daze": {"uses": 1, "move": daze}},
        enemies={"orc": {"stats": {"speed": -1}}},
    )
    fight = rpglab.encounter(
        rules.build(abilities="daze"), {"orc": 1}, tactics=["daze"], max_rounds=20, runs=RUNS
    )
    # With an even chance to escape after each lost turn, the orc loses 2 of its 20 turns on average.
    assert fight.members.loc[0, "health_left"] == pytest.approx(100 - 18, abs=0.15)


def test_a_priority_list_passes_over_a_move_that_can_only_miss():
    rules = tiny_game(
        {"default": 10},
        damage=5,
        combat={"types": {"ice": 0}},
        conditions={"frozen": {"stuns": True}},
        abilities={"chill": {"move": {"damage": 3, "type": "ice", "condition": "frozen"}}},
        enemies={"orc": {"stats": {"speed": -1}}},
    )
    assert rpglab.encounter(rules.build(abilities="chill"), {"orc": 1}, tactics=["chill"], runs=10).win == 1


def test_a_priority_list_raises_a_shield_against_a_foe_whose_plain_attack_is_harmless():
    rules = tiny_game(
        {"default": 10},
        damage="5 * speed",
        abilities={
            "barrier": {"uses": 1, "move": {"target": "self", "shield": 10, "takes": "bonus"}},
            "bolt": {"uses": 1, "move": {"damage": 10}},
        },
        enemies={"witch": {"abilities": ["bolt"]}},
    )
    ann = rules.build(abilities="barrier", stats={"speed": 1})
    assert rpglab.encounter(ann, {"witch": 1}, tactics=["barrier"], runs=10).win == 1


# Against duels

BLOWS = {
    "dice": {"damage": "max(0, chance(40 + 8 * skill) * (1d6 + skill - foe.armour))"},
    "halves": {"damage": "1d6 / 2 + skill / 4"},
    "attacks": {
        "damage": "turn_damage(11 + foe.armour, attack(skill, 1d6 + 1, count=2, crit_range=18), "
        "attack(skill - 2, 1d4, crit_bonus=2), once=2d4, advantage=edge)"
    },
    "contest": {"contest": "2d6 + skill", "damage": "max(1, 1d6 - foe.armour)"},
    "wounds": {"contest": "2d6 + skill", "condition": "wound", "health": "2 + armour"},
    "wounding dice": {"damage": "chance(50 + 5 * skill) * 1d2", "condition": "wound", "health": "4 + armour"},
}


def random_duellists(seed, kind):
    rng = random.Random(f"{kind} {seed}")
    combat = dict(BLOWS[kind])
    if "condition" not in combat:
        if seed % 3 != 1:
            combat["shield"] = "ward"
        if seed % 3 != 2:
            combat |= {"type": "fire", "types": {"fire": "foe.fire_taken"}}
    stats = {
        "hp": {"default": 1, "binds": "health"},
        "skill": 0,
        "armour": 0,
        "ward": 0,
        "edge": 0,
        "fire_taken": 1,
    }
    conditions = {"wound": {"modifiers": [{"stat": "skill", "add": -1}]}}
    rules = rpglab.load({"stats": stats, "combat": combat, "conditions": conditions})

    def duellist(name):
        share = rng.choice([0.5, 1, 2]) if "type" in combat else 1
        own = {"hp": rng.randint(12, 16) * share, "skill": rng.randint(2, 4), "armour": rng.randint(0, 2)}
        own |= {"ward": rng.randint(1, 4), "edge": rng.randint(-1, 1), "fire_taken": share}
        return rules.build(name=name, stats=own)

    return duellist("Ann"), duellist("Bob")


def assert_goes_as_a_duel(one, other):
    runs = 4000
    exact, sampled = rpglab.duel(one, other), rpglab.encounter(one, other, runs=runs)
    assert is_near_chance(sampled.win, exact.win, runs)
    assert is_near_chance(sampled.lose, exact.lose, runs)
    for ending in ("win", "lose", "draw"):
        for number, chance in exact.rounds[ending].items():
            assert is_near_chance(sampled.rounds[ending].get(number, 0), chance, runs), (ending, number)
    ends = exact.rounds.sum(axis=1)
    variance = sum(chance * (number - exact.mean_rounds) ** 2 for number, chance in ends.items())
    error = math.sqrt(variance / runs)
    assert sampled.mean_rounds == pytest.approx(exact.mean_rounds, abs=STANDARD_ERRORS * error + 1e-9)


@pytest.mark.parametrize("kind", BLOWS)
@pytest.mark.parametrize("seed", range(max(3, len(SEEDS) // len(BLOWS))))
def test_one_against_one_with_plain_attacks_is_a_duel(seed, kind):
    assert_goes_as_a_duel(*random_duellists(seed, kind))


@pytest.mark.parametrize("wounds", [0, 1])
def test_so_is_a_fight_between_two_hands_of_cards(wounds):
    deck = load("trait-deck")
    veteran = deck.build(traits=["fighter", "strong"], conditions={"wound": wounds} if wounds else {})
    assert_goes_as_a_duel(veteran, deck.build(traits=["fighter"]))


# Against an exact recursion

# Two members, and then two enemies.
HEALTH, DAMAGE, PERCENT_TO_HIT = (4, 3, 5, 2), (2, 1, 2, 1), (60, 80, 50, 70)


def after_a_turn(health, who):
    """Each way that the healths can be after a turn, with its chance."""
    standing = [foe for foe in ((2, 3) if who < 2 else (0, 1)) if health[foe]]
    if not health[who] or not standing:
        return [(health, 1)]
    targets = [min(standing, key=health.__getitem__)] if who < 2 else standing
    hit = PERCENT_TO_HIT[who] / 100
    ways = [(health, 1 - hit)]
    for target in targets:
        hurt = (*health[:target], max(0, health[target] - DAMAGE[who]), *health[target + 1 :])
        ways.append((hurt, hit / len(targets)))
    return ways


@cache
def exact_means(health, order):
    """From the start of a round: the chance to win, the rounds to go, and each member's fall and health at the end."""
    if not any(health[:2]) or not any(health[2:]):
        return (any(health[:2]), 0, health[0] == 0, health[1] == 0, *health[:2])
    chances = {health: 1}
    for who in order:
        before, chances = chances, Counter()
        for state, chance in before.items():
            for after, share in after_a_turn(state, who):
                chances[after] += chance * share
    # A round in which everyone misses leads back here, which the division sums up.
    moves_on = 1 - chances.pop(health)
    means = [0, 1, 0, 0, 0, 0]
    for state, chance in chances.items():
        means = [mean + chance * later for mean, later in zip(means, exact_means(state, order), strict=True)]
    return tuple(mean / moves_on for mean in means)


@pytest.mark.parametrize("speeds", [(0, 0, 0, 0), (1, 3, 2, 0), (1, 0, 1, 0)])
def test_two_against_two_goes_as_an_exact_recursion_says(speeds):
    rules = rpglab.load(
        {
            "stats": {"hp": {"default": 1, "binds": "health"}, "atk": 0, "aim": 0, "speed": 0},
            "combat": {"damage": "atk * chance(aim)"} | ({"initiative": "speed"} if any(speeds) else {}),
        }
    )
    fighters = [
        rules.build(name=name, stats={"hp": hp, "atk": atk, "aim": aim, "speed": speed})
        for name, hp, atk, aim, speed in zip("ABCD", HEALTH, DAMAGE, PERCENT_TO_HIT, speeds, strict=True)
    ]
    orders = [tuple(sorted(drawn, key=lambda who: -speeds[who])) for drawn in permutations(range(4))]
    win, rounds, *members = map(fmean, zip(*(exact_means(HEALTH, order) for order in orders), strict=True))
    runs = 40_000
    fight = rpglab.encounter(fighters[:2], fighters[2:], runs=runs)
    assert 0.1 < win < 0.9
    assert is_near_chance(fight.win, win, runs)
    assert fight.error == pytest.approx(math.sqrt(win * (1 - win) / runs), rel=0.05)
    for share, chance in zip(fight.members["falls"], members[:2], strict=True):
        assert is_near_chance(share, chance, runs)
    # Neither the rounds nor a member's health have a standard deviation above 2.
    allowed = STANDARD_ERRORS * 2 / math.sqrt(runs)
    assert fight.mean_rounds == pytest.approx(rounds, abs=allowed)
    assert list(fight.members["health_left"]) == pytest.approx(members[2:], abs=allowed)


# Against its own logs


@pytest.mark.parametrize("seed", range(max(3, len(SEEDS) // 6)))
def test_the_logs_of_all_runs_add_up_to_the_totals(seed):
    features = tuple(feature for feature in fighting_games.FEATURES if feature != "series")
    game = even_game(seed, features)
    runs = 8
    fight = encounter_of(game, runs, seed)
    logs = [fight.log(run) for run in range(runs)]
    assert fmean("The party wins" in str(log) for log in logs) == pytest.approx(fight.win)
    assert fmean(log["round"].max() for log in logs) == pytest.approx(fight.mean_rounds)
    for member in fight.members.itertuples():
        healths = [[member.health, *log["health_left"][log["target"] == member.member]] for log in logs]
        assert fmean(health[-1] for health in healths) == pytest.approx(member.health_left)
        assert fmean(0 in health for health in healths) == pytest.approx(member.falls)
        outcomes = [outcome for log in logs for outcome in log["outcome"][log["fighter"] == member.member]]
        healed = sum(float(outcome.split()[1]) for outcome in outcomes if outcome.startswith("heals"))
        assert healed / runs == pytest.approx(member.healing)
