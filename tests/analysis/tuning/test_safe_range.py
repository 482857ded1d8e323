"""Attacks are 12 and 17. A foe with the defence d takes 3 to 5 hits from both at 2 (17 - d) + 1 to 5 (12 - d) hp."""

import random
from concurrent.futures import ThreadPoolExecutor
from math import inf

import pandas as pd
import pytest
from tunable_games import TunableGame

import rpglab

ROWS = [["Orc", 40, 2], ["Troll", 30, 4], ["Rat", 50, 0]]
GAME = {
    "settings": {"max_level": 1},
    "stats": {"attack": "class.attack"},
    "classes": {"knight": {"values": {"attack": 12}}, "mage": {"values": {"attack": 17}}},
    "tables": {"foes": {"columns": ["name", "hp", "defence"], "rows": ROWS}},
    "goals": {
        "quick": {"table": "foes", "require": "ceil(row.hp / (attack - row.defence)) <= 5"},
        "lasting": {"table": "foes", "require": "ceil(row.hp / (attack - row.defence)) >= 3"},
    },
}


@pytest.fixture
def rules():
    return rpglab.load(GAME)


def ends(result):
    return result[["low", "high"]].to_numpy().tolist()


def one_knob(knob, goal):
    return rpglab.load({"settings": {"max_level": 1}, "knobs": {"k": knob}, "goals": {"goal": goal}})


def test_a_whole_table(rules):
    result = rpglab.safe_range(rules, "tables.foes.*.hp")
    assert list(result["path"]) == [f"tables.foes.{name}.hp" for name, _, _ in ROWS]
    assert list(result["value"]) == [40, 30, 50]
    assert ends(result) == [[31, 50], [27, 40], [35, 60]]
    assert (set(result["below"]), set(result["above"])) == ({"lasting"}, {"quick"})


def test_a_table_in_a_file(tmp_path):
    (tmp_path / "foes.csv").write_text("Name,HP,Defence\nOrc,40,2\nTroll,30,4\n")
    rules = rpglab.load(GAME | {"tables": {"foes": {"file": str(tmp_path / "foes.csv")}}})
    assert ends(rpglab.safe_range(rules, "tables.foes.*.hp")) == [[31, 50], [27, 40]]
    with pytest.raises(rpglab.Error, match="has its rows in foes"):
        rpglab.tune(rules, "tables.foes.*.hp")


def test_broken_rules_give_the_range_that_mends_them_or_none(rules):
    result = rpglab.safe_range(rules.edit({"tables.foes.Orc.hp": 70}), "tables.foes.*.hp")
    assert ends(result)[0] == [31, 50]
    assert result.loc[1:, ["low", "high"]].isna().all(axis=None)
    assert "fail quick" in result.attrs["note"]
    assert "There is no range for tables.foes.Troll.hp or tables.foes.Rat.hp" in result.attrs["note"]


def test_only_the_goals_named(rules):
    result = rpglab.safe_range(rules, "tables.foes.Orc.hp", goals="lasting")
    assert ends(result) == [[31, inf]]
    assert "`inf` means" in result.attrs["note"]


@pytest.mark.parametrize(
    ("knob", "goal", "expected"),
    [
        (1.5, "between(k, 0.77, 2.31)", [0.8, 2.3]),
        ({"value": 2, "step": 0.25}, "between(k, 0.77, 2.31)", [1, 2.25]),
        ({"value": 2, "min": 1, "max": 9}, "k < 5", [1, 4]),
        ({"value": 6, "choices": [12, 4, 6, 8]}, "k > 4", [6, 12]),
        (50, "k != 187 and k != -3", [-2, 186]),
        (5000, "between(k, 1234, 98765)", [1234, 98765]),
        (1.0, "between(k, 1.1, 1.4)", [1.1, 1.4]),
        (0, "k == 0", [0, 0]),
        (0, "k == 640 or k == -700", [640, 640]),
    ],
)
def test_the_ends_are_found_to_the_numbers_own_step(knob, goal, expected):
    assert ends(rpglab.safe_range(one_knob(knob, goal), "k")) == [expected]


def test_a_step_of_the_users():
    assert ends(rpglab.safe_range(one_knob(2, "between(k, 0.77, 2.31)"), "k", step=0.05)) == [[0.8, 2.3]]


def test_a_value_that_cannot_be_worked_out_ends_the_range():
    result = rpglab.safe_range(one_knob(3, "12 / k > 1"), "k")
    assert result.loc[0, ["low", "high", "below"]].tolist() == [1, 11, "cannot be worked out"]


def test_a_number_that_no_goal_depends_on_is_pointed_out(rules):
    result = rpglab.safe_range(rules.edit({"knobs.luck": 3}), ["luck", "classes.*.values.attack"])
    assert ends(result) == [[-inf, inf], [10, 18], [10, 18]]
    assert "No goal depends on luck, at" in result.attrs["note"]


@pytest.mark.parametrize("seed", range(6))
def test_both_ends_pass_and_one_step_beyond_fails(seed):
    game = TunableGame(seed, classes=2, values=32)
    rng = random.Random(seed)
    for name, knob in game.knobs.items():
        knob["value"] = rng.choice([4, 4.25]) if name.endswith("hp") else rng.choice([2.5, 2.75])
        del knob["min"], knob["max"]
    game.share, game.spread = 0.6, 1.8
    rules = rpglab.load(game.data)
    result = rpglab.safe_range(rules, ["knobs.*", f"tables.foes.Foe {seed + 1}.hp"])
    assert result["low"].notna().all()
    for path, _, low, high, step, *_ in result.itertuples(index=False):
        path = path if "." in path else f"knobs.{path}"
        found = [rpglab.check(rules.edit({path: value})) for value in (low - step, low, high, high + step)]
        assert [table["passed"].all() for table in found] == [False, True, True, False]


def test_an_executor_gives_the_same(rules):
    with ThreadPoolExecutor(2) as pool:
        result = rpglab.safe_range(rules, "tables.foes.Orc.*", executor=pool)
    pd.testing.assert_frame_equal(
        result, rpglab.safe_range(rules, ["tables.foes.Orc.hp", "tables.foes.Orc.defence"])
    )


@pytest.mark.parametrize(
    ("paths", "options", "message"),
    [
        ("tables.foes.*.hpp", {}, "Did you mean `hp`"),
        ("tables.foes.Ork.*", {}, "Did you mean `Orc`"),
        ("tables.foes.*.name", {}, "is no plain number"),
        ("stats.attack.formula", {}, "is no plain number"),
        ({"tables.foes.*.hp": [1, 2]}, {}, "by their paths alone"),
        ([], {}, "Say which numbers"),
        (None, {}, "A path is text"),
        ("tables.foes.*.hp", {"step": 0}, "`step` is a number above 0"),
    ],
)
def test_refusals(rules, paths, options, message):
    with pytest.raises(rpglab.Error, match=message):
        rpglab.safe_range(rules, paths, **options)


def test_a_faulty_goal_is_refused_as_check_does():
    with pytest.raises(rpglab.Error, match="zero"):
        rpglab.safe_range(one_knob(0, "1 / k > 0"), "k")
