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
        ({"hp_per_vit": None}, "has no `min` and `max`"),
        ({"stats.vit.default": None}, "is not a knob"),
        ({"growth": []}, "no candidates"),
        ({"growth": [None]}, "number or text"),
        ({"growth": [1], "knobs.growth.value": [2]}, "named twice"),
        ({}, "Say what to tune"),
        (
            {"growth": range(200), "hp_per_vit": range(300)},
            r"60,000 candidates \(200 × 300\), and the limit is",
        ),
        ({"growth": range(10**12)}, "1,000,000,000,000 candidates"),
        ({"growth": range(10**30)}, "over 10,000"),
        ({"growth": itertools.count()}, "over 10,000"),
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
