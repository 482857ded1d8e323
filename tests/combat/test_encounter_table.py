"""Ann has 10 health for each level. The den costs her 16, and a lone wolf 4."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pandas as pd
import pytest
from den import den

import rpglab

GROWING = {
    "settings": {"leveling": "all", "max_level": 3},
    "stats.hp.formula": "10 * level",
    "enemies.wolf.experience": 7,
    "enemies.wolf.money": "1d4",
    "encounters.stray": "wolf",
}
DICEY = GROWING | {"combat.damage": "1d(2 * atk)", "classes.guard": {}, "combat.party": ["guard"]}


def test_a_row_for_each_encounter_and_level_with_its_pacing():
    table = rpglab.encounter_table(den(GROWING).build(level=3), runs=5)
    assert table[["encounter", "level", "win", "experience", "money"]].values.tolist() == [
        *(["den", level, win, 14, 5] for level, win in ((1, 0), (2, 1), (3, 1))),
        *(["stray", level, 1, 7, 2.5] for level in (1, 2, 3)),
    ]
    # The levels take 20 and then 40 more.
    assert table["fights_to_level"].fillna(0).tolist() == [2, 3, 0, 3, 6, 0]
    assert table["health_left"].tolist()[:3] == pytest.approx([0, 4 / 20, 14 / 30])
    assert "90% win: Den at level 2 and Stray at level 1." in table.attrs["note"]


@pytest.mark.parametrize(("rule", "each"), [("shared", 7), ("each", 14)])
def test_experience_is_shared_unless_the_game_says_otherwise(rule, each):
    rules = den(GROWING | {"combat.experience": rule})
    assert rpglab.encounter_table([rules.build()] * 2, "den", runs=1)["experience"].tolist() == [each]


def test_encounters_can_be_given_in_the_call():
    ann = den(GROWING).build()
    assert rpglab.encounter_table(ann, [{"wolf": 3}, "stray"], runs=1)["encounter"].tolist() == [
        "3 × Wolf",
        "stray",
    ]
    named = rpglab.encounter_table(ann, {"trip": ["stray", "short rest", "stray"]}, levels=[3, 1], runs=1)
    assert named[["encounter", "level", "mean_rounds"]].values.tolist() == [["trip", 1, 4], ["trip", 3, 4]]


def test_a_row_is_the_encounter_of_that_level():
    rules = den(DICEY)
    table = rpglab.encounter_table(rules, "den", levels=2, runs=300, seed=3)
    assert (
        0 < table.loc[0, "win"] == rpglab.encounter(rules.build("guard 2"), "den", runs=300, seed=3).win < 1
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"levels": [0]}, "from 1 up"),
        ({"levels": []}, "`levels` is empty"),
        ({"levels": [4]}, "top level is 3"),
        ({"encounters": []}, "`encounters` is empty"),
        ({"executor": 4}, "takes an executor"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(rpglab.Error, match=message):
        rpglab.encounter_table(den(GROWING).build(), **options)


def test_a_member_with_several_classes_is_not_guessed_beyond_its_level():
    rules = den(GROWING | {"classes": {"guard": {}, "mage": {}}, "class_rules.multi": {}})
    with pytest.raises(rpglab.Error, match="has classes for 2 levels"):
        rpglab.encounter_table(rules.build("guard 1 / mage 1"), levels=[3])


def test_a_process_pool():
    rules = den(DICEY)
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        table = rpglab.encounter_table(rules, runs=50, executor=pool)
    pd.testing.assert_frame_equal(table, rpglab.encounter_table(rules, runs=50))


def test_a_dask_cluster(dask_executor):
    rules = rpglab.load("srd51")
    options = {"encounters": "goblin_ambush", "levels": [1, 2], "runs": 30, "tactics": {"heal_below": 60}}
    table = rpglab.encounter_table(rules, **options, executor=dask_executor)
    pd.testing.assert_frame_equal(table, rpglab.encounter_table(rules, **options))


def with_goal(edits, **goal):
    return den(
        edits | {"builds.ann": {"level": 3}, "goals.fair": {"fights": {"party": "ann", "runs": 200}} | goal}
    )


def test_a_goal_ranges_over_encounters():
    result = rpglab.check(with_goal(GROWING, require="win >= 0.9 and rounds <= 4", levels="1-2"))
    assert result[["level", "passed", "blame"]].values.tolist() == [[1, False, "Den"], [2, True, ""]]
    assert result.loc[0, "figures"].startswith("Den: win = 0")
    at_their_levels = with_goal(GROWING | {"encounters.den.level": 2}, require="highest(falls) == 0")
    assert rpglab.check(at_their_levels)[["level", "passed"]].values.tolist() == [[2, True], [3, True]]


def test_a_goal_over_fights_reads_no_stat():
    with pytest.raises(rpglab.Error, match="about a whole party"):
        with_goal(GROWING, require="hp > 3")
    with pytest.raises(rpglab.Error, match="not a condition"):
        with_goal(GROWING, require="win")


def test_candidates_share_their_dice():
    rules = with_goal(
        DICEY | {"knobs.bonus": 0, "stats.hp.formula": "10 * level + bonus"}, require="win >= 2", levels=1
    )
    # With the same dice, more health can never lose a fight that less has won.
    steps = [step / 2 for step in range(24)]
    margins = rpglab.tune(rules, {"bonus": steps}).sort_values("bonus")["margin"]
    assert margins.is_monotonic_increasing
    assert margins.nunique() > 8


@pytest.mark.parametrize(
    ("top", "expected"), [(4, [1, 2, 3, 4]), (45, [1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 40, 45])]
)
def test_a_games_own_party_goes_on_to_the_top_level(top, expected):
    rules = rpglab.load(
        {
            "settings": {"max_level": top},
            "stats": {"hp": {"default": 1, "binds": "health"}},
            "classes": {"hero": {}},
            "builds": {"ann": "hero 2"},
            "combat": {"damage": 1, "party": ["ann"]},
            "enemies": {"rat": {"stats": {"hp": 1}}},
            "encounters": {"cellar": "rat"},
        }
    )
    assert rpglab.encounter_table(rules, runs=1)["level"].tolist() == expected
    assert rpglab.encounter_table(rules.build("ann"), runs=1)["level"].tolist() == [1, 2]
