"""Damage that `chance` and `rand` spread over many outcomes, and formulas that fighters share."""

import pytest
from den import den

import rpglab

POST = {"enemies.post": {"stats": {"hp": 100, "atk": 0}}}


def first_round(damage, runs, **more):
    rules = den(
        {"enemies.post": {"stats": {"hp": 1e12, "atk": 0}}, "conditions.marked": {}},
        jab={"move": {"damage": damage, **more}},
    )
    return rpglab.encounter(rules.build(abilities="jab"), "post", runs=runs, max_rounds=1, tactics=["jab"])


def test_a_roll_with_millions_of_outcomes_is_fought():
    fight = first_round("chance(75) ? 1000000 + rand(0, 4000000) + rand(0, 2000000) : 0", 20_000)
    assert fight.members.loc[0, "damage"] == pytest.approx(0.75 * 4_000_000, rel=0.015)


@pytest.mark.parametrize(("health", "share"), [(3, 8 / 9), (4, 6 / 9), (5, 3 / 9), (6, 1 / 9), (7, 0)])
def test_two_ranges_are_drawn_apart_from_each_other(health, share):
    rules = den(
        {"enemies.post": {"stats": {"hp": health, "atk": 0}}, "combat.damage": "rand(1, 3) + rand(1, 3)"}
    )
    fight = rpglab.encounter(rules.build(), "post", runs=10_000, max_rounds=1)
    assert fight.win == pytest.approx(share, abs=0.02)


def test_a_draw_of_nothing_is_a_miss():
    fight = first_round("rand(0, 1) + rand(0, 1)", 12, condition="marked")
    stories = {tuple(fight.log(run).query("move == 'Jab'")["outcome"]) for run in range(12)}
    assert ("no damage",) in stories
    assert all(len(story) == 2 for story in stories - {("no damage",)})


def test_a_move_that_is_allowed_in_only_some_runs():
    """The foe's first blow deals 1 or 21. She mends herself by 2, and only after the heavy one."""
    foe = {"stats": {"hp": 999, "atk": "1 + 20 * chance(50)", "speed": 99}}
    mend = {"target": "self", "heal": "atk / 3", "when": "health_left < 20"}
    rules = den({"enemies.post": foe}, mend={"move": mend})
    fight = rpglab.encounter(rules.build(abilities="mend"), "post", runs=4000, max_rounds=1)
    assert fight.members.loc[0, "healing"] == pytest.approx(1, abs=0.06)


def test_fighters_share_a_result_only_where_all_that_it_reads_is_the_same():
    functions = {"functions.power": {"of": ["factor"], "formula": "factor * speed"}, "settings.max_level": 9}
    rules = den(POST | functions, jab={"move": "max(power(atk), foe.atk)"}, grow={"move": "max(level, 0)"})

    def damage(**choices):
        return rpglab.move_table(rules.build(abilities=["jab", "grow"], **choices), against="post")[
            "damage"
        ].tolist()

    assert damage(level=1, stats={"atk": 2, "speed": 3}) == [2, 6, 1]
    assert damage(level=2, stats={"atk": 2, "speed": 5}) == [2, 10, 2]
    assert damage(level=2, stats={"atk": 4, "speed": 5}) == [4, 20, 2]
