"""Encounters and days. The baseline for encounters is a plain Python loop that fights one fight at a time."""

import random
import resource
import subprocess
import sys
from collections import Counter
from time import process_time

import rpglab

RUNS = 10_000
# Each is a name, its health, attack, defence and speed. A blow deals 1d8 + attack - defence, and at least 1.
PARTY = [("knight", 44, 5, 3, 2), ("thief", 30, 6, 1, 6), ("priest", 36, 3, 2, 3), ("mage", 24, 7, 0, 4)]
ENEMIES = [("ogre", 60, 7, 1, 1), ("orc", 36, 5, 2, 3), ("wolf", 30, 4, 1, 7), ("imp", 26, 5, 0, 5)]
STATS = ("hp", "atk", "def", "speed")
SRD_FIGHTS = {
    3: {"orc": 3, "ogre": 1},
    11: {"frost_giant": 2, "winter_wolf": 2},
    20: {"adult_red_dragon": 1, "fire_giant": 3},
}


def plain_loop(runs):
    """What an encounter reports: the share of wins, the mean rounds, and each member's falls, health and damage."""
    rng = random.Random(0)
    totals = Counter()
    for _ in range(runs):
        sides = [
            [dict(zip(("name", *STATS), numbers, strict=True), side=side) for numbers in fighters]
            for side, fighters in enumerate((PARTY, ENEMIES))
        ]
        order = sorted(
            sides[0] + sides[1], key=lambda each: (-each["speed"] - rng.randint(1, 20), rng.random())
        )
        while all(any(each["hp"] > 0 for each in side) for side in sides):
            totals["rounds"] += 1
            for fighter in order:
                foes = [foe for foe in sides[1 - fighter["side"]] if foe["hp"] > 0]
                if fighter["hp"] > 0 and foes:
                    foe = rng.choice(foes) if fighter["side"] else min(foes, key=lambda each: each["hp"])
                    damage = min(foe["hp"], max(1, rng.randint(1, 8) + fighter["atk"] - foe["def"]))
                    foe["hp"] -= damage
                    totals[fighter["name"], "uses"] += 1
                    totals[fighter["name"], "damage"] += damage
        totals["win"] += any(each["hp"] > 0 for each in sides[0])
        for member in sides[0]:
            totals[member["name"], "falls"] += member["hp"] == 0
            totals[member["name"], "health_left"] += member["hp"]
    return {key: total / runs for key, total in totals.items()}


def plain_game():
    rules = rpglab.load(
        {
            "stats": {"hp": {"default": 1, "binds": "health"}, "atk": 0, "def": 0, "speed": 0},
            "combat": {"damage": "max(1, 1d8 + atk - foe.def)", "initiative": "1d20 + speed"},
            "enemies": {
                name: {"stats": dict(zip(STATS, numbers, strict=True))} for name, *numbers in ENEMIES
            },
        }
    )
    party = [rules.build(name=name, stats=dict(zip(STATS, numbers, strict=True))) for name, *numbers in PARTY]
    return party, [name for name, *_ in ENEMIES]


def timed(work):
    start = process_time()
    result = work()
    return process_time() - start, result


def plain_attacks():
    party, foes = plain_game()
    ours, theirs = [], []
    for _ in range(5):
        ours.append(timed(lambda: rpglab.encounter(party, foes, runs=RUNS)))
        theirs.append(timed(lambda: plain_loop(RUNS)))
    (our_time, fight), (their_time, means) = (min(each, key=lambda pair: pair[0]) for each in (ours, theirs))
    assert abs(fight.win - means["win"]) < 5 * fight.error
    assert abs(fight.mean_rounds - means["rounds"]) < 0.1
    for member in fight.members.itertuples():
        assert abs(member.damage - means[member.member, "damage"]) < 1
    print(
        f"4 against 4, plain attacks, {RUNS:,} runs of {fight.mean_rounds:.1f} rounds: {our_time:.3f} s; "
        f"the loop {their_time:.2f} s, {RUNS / their_time:,.0f} a second; {their_time / our_time:.1f}× (target 15×)"
    )


def with_spells(level):
    rules = rpglab.load("srd51")
    party = [rules.build(f"{name} {level}", sample=True) for name in ("fighter", "cleric", "rogue", "wizard")]
    encounter = rpglab.encounter
    seconds, fight = timed(lambda: encounter(party, SRD_FIGHTS[level], runs=RUNS))
    print(
        f"srd51, level {level}, {RUNS:,} runs of {fight.mean_rounds:.1f} rounds: {seconds:.2f} s (target 2 s)"
    )


def a_million_runs():
    party, foes = plain_game()
    for runs in (100_000, 1_000_000):
        seconds, _ = timed(lambda runs=runs: rpglab.encounter(party, foes, runs=runs))
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            1e6 if sys.platform == "darwin" else 1e3
        )
        print(f"{runs:,} runs: {seconds:.1f} s, and {megabytes:.0f} MB for the whole process")


def days():
    rules = rpglab.load("srd51")
    builds = rules.default_builds()
    rules.build("wizard 1", sample=True).value("day_dpr")  # This imports scipy.
    seconds, table = timed(lambda: rpglab.compare(builds, ["day_dpr"]))
    print(f"day_dpr of 12 classes at 20 levels, {len(table)} rows: {seconds:.2f} s")


# Each runs in a fresh process, so that none profits from another's caches.
PARTS = {
    "plain": plain_attacks,
    **{f"spells{level}": lambda level=level: with_spells(level) for level in SRD_FIGHTS},
    "million": a_million_runs,
    "days": days,
}

if __name__ == "__main__":
    if len(sys.argv) > 1:
        PARTS[sys.argv[1]]()
    else:
        for part in PARTS:
            subprocess.run([sys.executable, __file__, part], check=True)
