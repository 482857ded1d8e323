"""At level 10, which decides the goal, a scout has 10g + 5v hit points and a guard 1.1 × (40 + 16v)."""

import itertools
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest

import rpglab
from rpglab.analysis.tuning import trials as tuning

GRID = {"growth": [2, 3, 4, 5], "hp_per_vit": [1, 3]}


@pytest.fixture
def rules(skirmish):
    growth = {"value": 2, "min": 2, "max": 4, "step": 0.5}
    return skirmish.edit({"knobs.growth": growth, "classes.scout.values.toughness": "growth * classlevel"})


def test_passing_candidates_come_first_smallest_change_first_and_then_the_closest(rules):
    result = rpglab.tune(rules, GRID)
    assert list(result.columns[:5]) == ["growth", "hp_per_vit", "passed", "change", "margin"]
    tried = list(zip(result["growth"], result["hp_per_vit"], strict=True))
    assert tried == [(4, 3), (3, 1), (5, 3), (4, 1), (5, 1), (3, 3), (2, 1), (2, 3)]
    assert list(result["passed"]) == [True] * 5 + [False] * 3
    assert list(result["change"]) == pytest.approx([(g - 2) / 2 + (3 - v) / 3 for g, v in tried])
    assert list(result["margin"][5:]) == pytest.approx([45 / 48.4 - 1, 25 / 30.8 - 1, 35 / 48.4 - 1])
    assert list(result["failing"]) == [""] * 5 + ["nobody_is_paper"] * 3
    assert "5 of 8 candidates meet the goals. The smallest change is growth 2 → 4." in repr(result)


def test_a_row_leads_to_its_ruleset(rules):
    tuned = rules.edit(rpglab.tune(rules, GRID).loc[0, "edit"])
    assert tuned.build("scout 10").value("hp") == 55
    assert rpglab.check(tuned)["passed"].all()


def test_it_says_when_none_meets_the_goals(rules):
    result = rpglab.tune(rules, {"growth": [1, 3, 2]})
    assert list(result["growth"]) == [3, 2, 1]
    assert "No candidate meets the goals. The closest is growth 2 → 3" in result._repr_html_()


def test_a_goal_out_of_reach_does_not_hide_the_closest(rules):
    result = rpglab.tune(rules.edit({"goals.hopeless": "vit >= 1000"}), {"growth": [2, 4, 3]})
    assert list(result["growth"]) == [4, 3, 2]
    assert list(result["failing"][:2]) == ["hopeless", "nobody_is_paper, hopeless"]


def test_only_the_goals_named(rules):
    result = rpglab.tune(rules.edit({"goals.alive": "hp > 0"}), {"growth": [4, 2]}, goals="alive")
    assert list(result["growth"]) == [2, 4]
    assert "So do the rules as they stand." in result.attrs["note"]


@pytest.mark.parametrize(
    ("knob", "values"),
    [
        ({"value": 2, "min": 2, "max": 4, "step": 0.5}, [2, 2.5, 3, 3.5, 4]),
        ({"value": 0.25, "min": 0.1, "max": 0.3, "step": 0.1}, [0.1, 0.2, 0.25, 0.3]),
        ({"value": 2, "min": 1, "max": 3}, [1, 2, 3]),
        ({"value": 2, "choices": [2, 8]}, [2, 8]),
        ({"value": True}, [False, True]),
    ],
)
def test_a_knobs_own_range(rules, knob, values):
    assert sorted(rpglab.tune(rules.edit({"knobs.growth": knob}), "growth")["growth"]) == values


def test_any_path_from_a_given_inherited_or_default_value(rules):
    percent = rpglab.tune(rules, {"classes.guard.modifiers.0.percent": np.array([-30, 15])})
    assert percent.iloc[:, :3].to_numpy().tolist() == [[-30, True, 4], [15, False, 0.5]]
    inheriting = rules.edit({"class_rules.values.toughness": 20, "classes.scout.values": None})
    assert rpglab.tune(inheriting, {"classes.scout.values.toughness": 30}).loc[0, "change"] == 0.5
    # From 0, a change is a share of the largest candidate.
    assert sorted(rpglab.tune(rules, {("stats", "hp", "default"): [1, 4]})["change"]) == [0.25, 1]


def test_an_invalid_candidate_is_a_last_row_that_says_why(rules):
    result = rpglab.tune(rules, {"classes.scout.values.toughness": ["4 * clas", "1 / 0", "classlevel"]})
    assert list(result.iloc[:, 0]) == ["classlevel", "4 * clas", "1 / 0"]
    assert not result["passed"].any()
    assert "`clas`" in result.loc[1, "problem"]
    assert "zero" in result.loc[2, "problem"]
    assert result["margin"].isna().tolist() == [False, True, True]


def test_a_knob_named_like_a_column(rules):
    result = rpglab.tune(rules.edit({"knobs.margin": 1}), {"margin": [1, 2]})
    assert list(result["knobs.margin"]) == [1, 2]


@pytest.mark.parametrize(
    ("candidates", "message"),
    [
        ({"grwoth": [1]}, "Did you mean `growth`"),
        ({"knobs.grwoth": [1]}, "Did you mean `growth`"),
        ({"classes.scuot.values.toughness": [1]}, "Did you mean `scout`"),
        ({"classes.guard.values.toughnes": [1]}, "Did you mean `toughness`"),
        ({"stats.vit": [1]}, "stats.vit.default"),
        ({"stats.hp.formula": None}, "is no plain number"),
        ({"classes.*.values.toughness": None}, "is no plain number"),
        ({"classes.*.values.toughnes": [1]}, "Did you mean `toughness`"),
        ({"clases.*.values.toughness": [1]}, "Did you mean `classes`"),
        ({"tables.foes.*.hp": [1]}, "no table `foes`"),
        ({"*.guard": [1]}, "cannot start with"),
        ({"knobs.growth.value.*": [1]}, "nothing at"),
        ({"growth": {"min": 1, "max": 2}}, "as a list or a range"),
        ({"growth": []}, "no candidates"),
        ({"growth": [None]}, "number or text"),
        ({"growth": [1], "knobs.growth.value": [2]}, "named twice"),
        ({}, "Say what to tune"),
        ({"growth": range(10**12)}, "1,000,000,000,000 candidates"),
        ({"growth": range(10**30)}, "over 100,000"),
        ({"growth": itertools.count()}, "over 100,000"),
    ],
)
def test_refusals(rules, candidates, message):
    with pytest.raises(rpglab.Error, match=message):
        rpglab.tune(rules, candidates)


def test_refusals_of_goals_and_executors(rules):
    with pytest.raises(rpglab.Error, match="no goals"):
        rpglab.tune(rules.edit({"goals": None}), GRID)
    with pytest.raises(rpglab.Error, match="Did you mean `nobody_is_paper`"):
        rpglab.tune(rules, GRID, goals=["nobody_paper"])
    with pytest.raises(rpglab.Error, match="takes an executor"):
        rpglab.tune(rules, GRID, executor=ProcessPoolExecutor)


def test_an_interrupt_cancels_the_rest_and_leaves_the_ruleset_usable(rules):
    futures = []

    class Interrupted:
        def submit(self, _):
            futures.append(Future())
            if len(futures) == 1:
                futures[0].set_exception(KeyboardInterrupt())
            return futures[-1]

    with pytest.raises(KeyboardInterrupt):
        rpglab.tune(rules, GRID, executor=Interrupted())
    assert [future.cancelled() for future in futures] == [False] + [True] * 7
    assert rpglab.tune(rules, GRID).loc[0, "growth"] == 4


def test_a_progress_bar_shows_once_it_is_slow(rules, capsys, monkeypatch):
    monkeypatch.setattr(tuning, "QUIET_SECONDS", 3600)
    rpglab.tune(rules, {"growth": [2, 3]})
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(tuning, "QUIET_SECONDS", 0)
    rpglab.tune(rules, {"growth": [2, 3]})
    assert "Tuning" in capsys.readouterr().err


def test_a_process_pool(rules):
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        result = rpglab.tune(rules, GRID, executor=pool)
    pd.testing.assert_frame_equal(result, rpglab.tune(rules, GRID))


def test_a_dask_cluster(rules, dask_executor):
    result = rpglab.tune(rules, GRID, executor=dask_executor)
    pd.testing.assert_frame_equal(result, rpglab.tune(rules, GRID))


def test_the_note_sets_a_formula_off_from_its_path():
    game = rpglab.load({"stats": {"hp": "2 * level"}, "goals": {"tough": "hp >= 50"}})
    assert "stats.hp.formula: 2 * level → 60" in rpglab.tune(game, {"stats.hp.formula": [60]}).attrs["note"]


def two_weak_classes(goal, weakest=12):
    hit_points = {"guard": 50, "scout": "grit", "monk": weakest}
    classes = {name: {"values": {"hp": hp}} for name, hp in hit_points.items()}
    game = {"settings": {"max_level": 1}, "knobs": {"grit": 15}, "stats": {"hp": "class.hp"}}
    return rpglab.load(game | {"classes": classes, "goals": {"fair": goal}})


@pytest.mark.parametrize("weakest", [12, 5])
@pytest.mark.parametrize(
    "goal",
    ["hp >= 25", "lowest(hp) >= 25", "lowest(hp) >= 0.5 * highest(hp)", "highest(hp) <= 2 * lowest(hp)"],
)
def test_a_weaker_class_does_not_hide_anothers_progress(goal, weakest):
    result = rpglab.tune(two_weak_classes(goal, weakest), {"grit": [15, 20, 25, 30]})
    assert result.loc[0, "grit"] == 25
    assert "The closest is grit 15 → 25" in result.attrs["note"]


def test_a_grid_says_which_goals_pull_against_each_other(rules):
    goals = {"goals.frail": "of('scout', hp) <= 40", "goals.alive": "hp > 0", "goals.giant": "vit >= 1000"}
    note = rpglab.tune(rules.edit(goals), {"growth": [2, 3, 4]}).attrs["note"]
    assert "Nothing that was tried meets giant." in note
    assert "The goals nobody_is_paper and frail pull against each other" in note


@pytest.mark.parametrize(
    ("knob", "span"),
    [
        (3, (1, 12, 1)),
        (1.5, (0.4, 6, 0.1)),
        (1.0, (0.3, 4, 0.1)),
        (0, (0, 10, 1)),
        (-8, (-32, -2, 1)),
        ({"value": 8, "min": 7}, (7, 32, 1)),
        ({"value": 2, "step": 0.5}, (0.5, 8, 0.5)),
        (120_000, (30_000, 480_000, 100)),
    ],
)
def test_a_number_with_no_range_gets_one_that_is_stated(rules, knob, span):
    result = rpglab.tune(rules.edit({"knobs.x": knob}), "x")
    low, high, step = span
    assert result.attrs["ranges"] == {"x": span}
    assert sorted(result["x"]) == pytest.approx(np.arange(low, high + step / 2, step))
    assert f"it tried x from {low} to {high} by {step}." in result.attrs["note"]


def test_a_path_that_no_goal_depends_on_is_pointed_out(rules):
    idle = rules.edit({"knobs.luck": 2, "stats.charm": "luck"})
    note = rpglab.tune(idle, {"luck": [1, 2], "growth": [2, 4]}).attrs["note"]
    assert "No goal depends on luck, at" in note
    assert "No goal depends" not in rpglab.tune(rules, GRID).attrs["note"]


def test_a_star_stands_for_every_class_but_not_for_subclasses_that_follow():
    classes = {"guard": {"values": {"die": 10}}, "scout": {}, "ranger": {"parent": "scout"}}
    game = {"settings": {"max_level": 1}, "stats": {"hp": "class.die"}, "class_rules": {"values": {"die": 4}}}
    rules = rpglab.load(game | {"classes": classes, "goals": {"fair": "lowest(hp) >= 0.8 * highest(hp)"}})
    result = rpglab.tune(rules, {"classes.*.values.die": [4, 6, 8], "classes.guard.values.die": [10]})
    assert result.loc[0, "edit"] == {"classes.scout.values.die": 8, "classes.guard.values.die": 10}
    assert len(result) == 3


def test_a_star_names_what_it_leaves_out(rules):
    result = rpglab.tune(rules.edit({"classes.guard.values.toughness": 30}), "classes.*.values.toughness")
    assert "Left out, as no plain number: classes.scout.values.toughness." in result.attrs["note"]


def test_numbers_that_are_only_tried_give_no_warning():
    game = {"settings": {"max_level": 1, "lenient": True}, "knobs": {"k": 2}, "stats": {"hp": "12 / k"}}
    rules = rpglab.load(game | {"goals": {"tough": "hp >= 12"}})
    assert rpglab.tune(rules, {"k": [0, 1, 2]}).loc[0, "k"] == 1
    with pytest.warns(rpglab.RulesetWarning, match="divides by zero"):
        rpglab.check(rules.edit({"knobs.k": 0}))


@pytest.mark.parametrize("goal", ["grit - 40 >= 0", "grit - 40 >= 3", "not 40 - grit > 0"])
def test_the_closest_is_found_where_the_sides_have_zero_between_them(goal):
    rules = two_weak_classes(goal)
    assert list(rpglab.tune(rules, {"grit": [15, 39, 5, 30]})["grit"]) == [39, 30, 15, 5]


FOES = {
    "settings": {"max_level": 2},
    "stats": {"attack": 5},
    "tables": {"foes": {"columns": ["name", "level", "hp"], "rows": [["Rat", 1, 10], ["St. Ogre", 2, 90]]}},
    "goals": {"quick": {"table": "foes", "where": "row.level == level", "require": "row.hp / attack <= 5"}},
}


def test_it_says_when_a_goal_is_met_by_leaving_a_case_out():
    rules = rpglab.load(FOES)
    assert "tests only 1 of the 2 cases" in rpglab.tune(rules, "tables.foes.St. Ogre.level").attrs["note"]
    assert "leaves out cases" in rpglab.safe_range(rules, "tables.foes.St. Ogre.level").attrs["note"]
    assert "`where`" not in rpglab.tune(rules, "tables.foes.St. Ogre.hp").attrs["note"]


def test_it_says_when_an_extended_table_would_be_copied(tmp_path):
    own = rpglab.load(FOES)
    extending = rpglab.load({"extends": str(own.save(tmp_path / "game.yaml"))})
    candidates = {"tables.foes.*.hp": [10, 25]}
    result = rpglab.tune(extending, candidates)
    assert extending.edit(result.loc[0, "edit"]).get("tables.foes.St. Ogre.hp") == 25
    assert "its own copy of all rows of `foes`" in result.attrs["note"]
    assert "copy" not in rpglab.tune(own, candidates).attrs["note"]


def test_an_idle_path_is_said_of_the_goals_named_alone(rules):
    note = rpglab.tune(rules.edit({"goals.hale": "vit > 0"}), {"growth": [2, 3]}, goals="hale").attrs["note"]
    assert "No goal that was named depends on growth" in note


def test_a_switch_may_be_given_as_a_number(rules):
    result = rpglab.tune(rules.edit({"knobs.hard": False}), {"hard": [0, 1]})
    assert list(result["change"]) == [0, 1]
