"""`tune` where there are too many candidates to list."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from tunable_games import TunableGame

import rpglab
from rpglab.analysis.tuning import trials, tuner


def passes(rules, edit):
    return rpglab.check(rules.edit(edit))["passed"].all()


@pytest.fixture
def quick(monkeypatch):
    """For tests that are not about how good the answer is."""
    monkeypatch.setattr(tuner, "THOROUGH", replace(tuner.THOROUGH, population=20, patience=3, restarts=0))


@pytest.fixture
def sheet():
    """As an import leaves a game: with no knobs. The Orc takes 3 to 5 hits from an attack of 10 to 21."""
    attacks = {"knight": 12, "mage": 28, "priest": 6}
    return rpglab.load(
        {
            "settings": {"max_level": 1},
            "stats": {"attack": "class.attack", "hp": 10},
            "classes": {name: {"values": {"attack": attack}} for name, attack in attacks.items()},
            "tables": {"foes": {"columns": ["name", "hp", "defence"], "rows": [["Orc", 40, 2]]}},
            "goals": {
                "pace": {"table": "foes", "require": "between(ceil(row.hp / (attack - row.defence)), 3, 5)"}
            },
        }
    )


# The first four need a small change, a large one, or cannot be mended. Set GAMES for more.
@pytest.mark.parametrize("seed", range(int(os.environ.get("GAMES", "4"))))
def test_it_comes_within_a_tenth_of_the_smallest_change(seed):
    game = TunableGame(seed)
    rules = rpglab.load(game.data)
    result = rpglab.tune(rules, "knobs.*")
    (best,) = result.to_dict("records")
    smallest = game.smallest_change()
    assert not result.attrs["exact"]
    assert best["passed"] == np.isfinite(smallest) == passes(rules, best["edit"])
    if best["passed"]:
        assert smallest - 1e-9 <= best["change"] <= 1.1 * smallest
        for path in best["edit"]:
            assert not passes(rules, {other: value for other, value in best["edit"].items() if other != path})


def test_raising_one_class_is_found_where_lowering_all_others_would_do():
    classes = {f"c{number}": {"values": {"hp": 20}} for number in range(9)} | {"frail": {"values": {"hp": 4}}}
    game = {"settings": {"max_level": 1}, "stats": {"hp": "class.hp"}, "classes": classes}
    rules = rpglab.load(game | {"goals": {"fair": "lowest(hp) >= 0.5 * highest(hp)"}})
    assert rpglab.tune(rules, "classes.*.values.hp").loc[0, "edit"] == {"classes.frail.values.hp": 10}


def test_scale_gives_round_percentages_to_the_classes_that_need_them(sheet):
    result = rpglab.tune(sheet, scale=["attack"])
    # The least is -22% and +67%. Rounding both would cost more than a twentieth, so just the first is rounded.
    assert result.loc[0, "edit"] == {
        "classes.mage.modifiers.0": {"stat": "attack", "percent": -25},
        "classes.priest.modifiers.0": {"stat": "attack", "percent": 67},
    }
    assert result.attrs["ranges"]["knight attack %"] == (-75, 300, 1)
    assert "This was a search of" in result.attrs["note"]
    assert passes(sheet, result.loc[0, "edit"])


@pytest.mark.usefixtures("quick")
def test_scale_keeps_other_modifiers_and_turns_its_own_again(sheet):
    own = [{"stat": "hp", "add": 1}, {"stat": "attack", "percent": 10}]
    rules = sheet.edit({"classes.priest.modifiers": own, "classes.mage.modifiers": own[:1]})
    result = rpglab.tune(rules, scale=["hp", "attack"])
    tuned = rules.edit(result.loc[0, "edit"])
    assert [len(tuned.get(f"classes.{name}.modifiers") or ()) for name in rules.classes] == [0, 2, 2]
    assert tuned.get("classes.priest.modifiers.1.percent") in (67, 70)
    assert "priest attack +10% → +" in result.attrs["note"]
    assert "No goal depends on knight hp %, mage hp % or priest hp %" in result.attrs["note"]


@pytest.mark.usefixtures("quick")
def test_a_number_that_matters_only_beside_another_is_not_called_idle():
    game = {"knobs": {"blows": 0, "damage": 90, "luck": 90}, "goals": {"deadly": "blows * damage >= 180"}}
    result = rpglab.tune(rpglab.load(game | {"settings": {"max_level": 1}}), "knobs.*")
    assert result.loc[0, "edit"] == {"knobs.blows": 2}
    assert "No goal depends on luck, at" in result.attrs["note"]


def test_rules_that_meet_their_goals_are_left_alone(sheet):
    result = rpglab.tune(sheet.edit({"goals.pace.require": "attack > 0"}), scale="attack")
    assert result.loc[0, ["passed", "change", "edit"]].tolist() == [True, 0, {}]
    assert result.attrs["note"] == "The rules meet the goals as they stand."


@pytest.mark.usefixtures("quick")
def test_it_says_which_goals_pull_against_each_other(sheet):
    goals = {"mighty": "of('mage', attack) >= 25", "armed": "attack > 3", "immortal": "hp > 99"}
    result = rpglab.tune(sheet.edit({f"goals.{name}": goal for name, goal in goals.items()}), scale="attack")
    assert not result.loc[0, "passed"]
    assert "The goals pace and mighty pull against each other" in result.attrs["note"]
    assert "Nothing that was tried meets immortal." in result.attrs["note"]
    assert "immortal: Worst: Knight: hp = 10." in result.attrs["note"]


@pytest.mark.usefixtures("quick")
def test_the_seed_and_not_the_executor_decides_the_result(sheet, dask_executor):
    alone = rpglab.tune(sheet, scale="attack", seed=3)
    with ThreadPoolExecutor(2) as pool:
        assert rpglab.tune(sheet, scale="attack", seed=3, executor=pool).attrs == alone.attrs
    on_dask = rpglab.tune(sheet, scale="attack", seed=3, executor=dask_executor)
    pd.testing.assert_frame_equal(on_dask, alone)
    assert rpglab.tune(sheet, scale="attack", seed=4).attrs["note"] != alone.attrs["note"]


def interrupt_after(batches, monkeypatch):
    scores = trials.Trials.scores
    left = iter(range(batches))

    def interrupted(*given):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return scores(*given)

    monkeypatch.setattr(trials.Trials, "scores", interrupted)


def test_an_interrupted_search_gives_the_best_so_far(sheet, monkeypatch):
    interrupt_after(3, monkeypatch)
    result = rpglab.tune(sheet, scale="attack")
    assert "interrupted" in result.attrs["note"]
    assert result.loc[0, "passed"]
    assert passes(sheet, result.loc[0, "edit"])


def test_an_interrupt_before_anything_was_tried_is_raised(sheet, monkeypatch):
    interrupt_after(0, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        rpglab.tune(sheet, scale="attack")


def test_the_winner_is_judged_by_the_ordinary_check(sheet, monkeypatch):
    monkeypatch.setattr(tuner, "check", lambda *_: rpglab.check(sheet))
    assert not rpglab.tune(sheet, scale="attack").loc[0, "passed"]


def test_a_goal_over_encounters():
    """Nobody rolls, so a foe lasts as many rounds as the hero needs blows: hp / 10, rounded up."""
    rules = rpglab.load(
        {
            "settings": {"max_level": 1},
            "stats": {"hp": {"default": 500, "binds": "health"}, "attack": 10},
            "classes": {"hero": {}},
            "combat": {"damage": "attack", "party": ["hero"]},
            "tables": {"foes": {"columns": ["name", "hp"], "rows": [["Rat", 20], ["Ogre", 90], ["Orc", 35]]}},
            "enemies": {"wild": {"table": "foes", "stats": {"hp": "row.hp", "attack": 1}}},
            "encounters": {name: {"enemies": {name: 1}} for name in ("Rat", "Ogre", "Orc")},
            "goals": {"pace": {"fights": {"runs": 2}, "require": "win == 1 and between(rounds, 3, 5)"}},
        }
    )
    edit = rpglab.tune(rules, "tables.foes.*.hp").loc[0, "edit"]
    assert edit == {"tables.foes.Rat.hp": 21, "tables.foes.Ogre.hp": 50}
    ranges = rpglab.safe_range(rules.edit(edit), "tables.foes.Orc.hp")
    assert ranges.loc[0, ["low", "high"]].tolist() == [21, 50]
    assert "in strides" in ranges.attrs["note"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scale": "atack"}, "Did you mean `attack`"),
        ({"scale": {"attack": (-10, 10)}}, "takes stats alone"),
        ({"scale": []}, "Say what to tune"),
        ({}, "Say what to tune"),
        ({"scale": "attack", "seed": -1}, "`seed` must be"),
    ],
)
def test_refusals(sheet, options, message):
    with pytest.raises(rpglab.Error, match=message):
        rpglab.tune(sheet, **options)


def test_scale_needs_classes(sheet):
    with pytest.raises(rpglab.Error, match="has no classes"):
        rpglab.tune(sheet.edit({"stats.attack": 3, "classes": None}), scale="attack")
