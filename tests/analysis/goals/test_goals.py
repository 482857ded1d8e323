import math

import pytest

import rpglab
from rpglab.analysis.goals.verdicts import judge_goals, verdicts


def with_goal(rules, **goal):
    return rules.edit({"goals": {"goal": goal}})


def test_a_goal_gives_a_row_per_level_with_figures_and_blame(skirmish):
    result = rpglab.check(skirmish).set_index("level")
    assert result["passed"].tolist() == [True, True] + [False] * 8
    third = result.loc[3]
    assert (third["value"], third["limit"]) == (21, 21.45)
    assert third["figures"] == "lowest(hp) = 21 (Scout), highest(hp) = 42.9 (Guard)"
    assert third["blame"] == "Scout; Guard"
    assert third["margin"] == pytest.approx(-0.45 / 21.45)
    assert result.loc[1, "blame"] == ""


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("average(vit)", 20 / 3),
        ("median(vit)", 7),
        ("of('scout', vit)", 5),
        ("of('scout 1 / guard 1', hp)", 33),
        ("highest(vit - lowest(vit))", 3),
        ("(let twice = 2 * vit in highest(twice))", 16),
    ],
)
def test_looks_across_the_builds(skirmish, formula, value):
    rules = skirmish.edit({"classes.monk.stats.vit": 7})
    result = rpglab.check(with_goal(rules, require=f"{formula} > 0", levels=2))
    assert result["value"].tolist() == [pytest.approx(value)]


def test_a_goal_for_each_build_blames_those_that_fail(skirmish):
    result = rpglab.check(with_goal(skirmish, require="hp >= 0.9 * average(hp)", levels=["2-3", "10+"]))
    assert result[["level", "blame"]].to_numpy().tolist() == [[2, "Scout"], [3, "Scout"], [10, "Scout"]]
    assert result["figures"][0] == "Scout: hp = 19, average(hp) = 27.1"


def test_every_class_needs_three_to_five_hits_for_each_enemy_of_its_level():
    growth = dict(zip("abcdef", (2, 2.2, 2.4, 2.6, 2.8, 3.5), strict=True))
    enemies = [
        [f"{kind} {level}", level, size * level, level]
        for level in range(1, 51)
        for kind, size in (("Rat", 5), ("Ogre", 6))
    ]
    rules = rpglab.load(
        {
            "settings": {"max_level": 50},
            "stats": {"atk": 0},
            "classes": {name: {"stats": {"atk": f"{rate} * level + 1"}} for name, rate in growth.items()},
            "tables": {"enemies": {"columns": ["name", "level", "hp", "def"], "rows": enemies}},
            "goals": {
                "pace": {
                    "table": "enemies",
                    "where": "row.level == level",
                    "require": "between(ceil(enemies.hp / (atk - row.def)), 3, 5)",
                }
            },
        }
    )
    result = rpglab.check(rules)
    assert result["level"].tolist() == list(range(1, 51))
    for level, blame in zip(result["level"], result["blame"], strict=True):
        expected = {
            f"{name.upper()} against {enemy}"
            for name, rate in growth.items()
            for enemy, at, hp, defence in enemies
            if at == level and not 3 <= math.ceil(round(hp / (rate * level + 1 - defence), 9)) <= 5
        }
        assert set(blame.split("; ")) == expected


def test_a_goal_may_name_its_builds_and_scores(skirmish):
    rules = with_goal(skirmish, require="lowest(hp) == 5", builds=["scout 1 / guard 1"], stats={"vit": 1})
    assert rpglab.check(rules)[["passed", "value"]].to_numpy().tolist() == [[True, 5], [False, 9.9]]


def test_a_formula_can_ask_for_a_chance_of_success():
    check = {"inputs": {"difficulty": 4}, "roll": "1d6 + rating", "outcomes": {"hit": "roll >= difficulty"}}
    rules = rpglab.load(
        {
            "settings": {"max_level": 3},
            "checks": {"test": check},
            "actions": {"aim": "level"},
            "goals": {"even": "success('aim', difficulty=6) >= 0.5"},
        }
    )
    assert rpglab.check(rules)["value"].tolist() == pytest.approx([2 / 6, 3 / 6, 4 / 6])


def test_a_named_build_that_an_edit_broke_fails_the_check(skirmish):
    rules = skirmish.edit({"goals": None, "builds.pair": "guard 1 / scout 1"})
    assert rpglab.check(rules).empty
    broken = rpglab.check(rules.edit({"class_rules.multi.max_classes": 1}))
    assert broken[["goal", "passed", "blame"]].to_numpy().tolist() == [["builds_are_legal", False, "Pair"]]


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ({"require": "lowest(hpp) > 0"}, "Did you mean `hp`"),
        ({"require": "lowest(hp, vit) > 0"}, "one formula"),
        ({"require": "hp > 0", "levels": "9-3"}, "not a level or a range"),
        ({"require": "hp > 0", "levels": 11}, "tests nothing"),
        ({"require": "hp > 0", "table": "foes"}, "no table `foes`"),
        ({"require": "of('scout 2', hp) > 0"}, "no level 10"),
        ({"require": "of('scot 2', hp) > 0"}, "Did you mean `scout`"),
        ({"require": "lowest(1 / (vit - 9)) > -9"}, "Guard at level 3.*Division by zero"),
    ],
)
def test_a_faulty_goal_is_refused_even_in_a_lenient_game(skirmish, goal, message):
    rules = skirmish.edit({"settings.lenient": "Division" not in message})
    with pytest.raises(rpglab.Error, match=message):
        rpglab.check(with_goal(rules, **goal))


@pytest.mark.parametrize(
    "formula", ["level == 1 or lowest(10 / (level - 1)) > 0", "level > 2 or of('scout 2', hp) > 0"]
)
def test_a_branch_not_taken_cannot_fail_a_goal(skirmish, formula):
    assert rpglab.check(with_goal(skirmish, require=formula))["passed"].tolist() == [True] * 10


def test_blame_and_figures_see_through_let_and_not(skirmish):
    result = rpglab.check(with_goal(skirmish, require="let h = hp in not lowest(h) < 20", levels=1))
    assert result[["blame", "value", "limit"]].to_numpy().tolist() == [["Scout", 17, 20]]


def test_a_verdict_blames_each_build_once_whatever_its_name():
    names = ["and justice", "Ice; Fire", *(f"Clone {number}" for number in range(11))]
    rules = rpglab.load(
        {
            "settings": {"max_level": 2},
            "stats": {"hp": 1},
            "classes": {f"c{number}": {"name": name} for number, name in enumerate(names)},
            "goals": {"sturdy": "hp > 1"},
        }
    )
    result = rpglab.check(rules)
    assert list(result["blame"]) == ["; ".join([*names[:12], "and 1 more"])] * 2
    assert verdicts(rules, result)["sturdy"].blame == "; ".join([*names[:12], "and 1 more"])


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("1 / (vit - 5) > 0", "zero"),
        ("of('ghost', hp) > 0", "ghost"),
        ({"require": "hp > 0", "builds": ["ghost"]}, "ghost"),
        ({"require": "hp > 0", "where": "vit > 99"}, "applies to no build"),
    ],
)
def test_a_faulty_goal_does_not_hide_the_others(skirmish, goal, message):
    rules = skirmish.edit({"goals.odd": goal, "goals.alive": "hp > 0"})
    standing = judge_goals(rules)
    failing = {name: verdict.failing for name, verdict in standing.verdicts.items()}
    assert failing == {"nobody_is_paper": set(range(3, 11)), "alive": set()}
    assert list(standing.faults) == ["odd"]
    assert standing.faults["odd"].name == "Odd"
    assert message in standing.faults["odd"].message
    with pytest.raises(rpglab.Error, match=message):
        rpglab.check(rules)


def test_a_margin_never_contradicts_its_verdict():
    goals = {"either": "level > 5 or keen", "both": "level < 5 and dull"}
    rules = rpglab.load(
        {"settings": {"max_level": 1}, "knobs": {"keen": True, "dull": False}, "goals": goals}
    )
    assert rpglab.check(rules)[["passed", "margin"]].to_numpy().tolist() == [[True, 0], [False, -1]]


def against_foes(count):
    """The priest needs hp / 5 hits, the monk hp / 10 and the knight hp / 50. Foe n has 10 n hit points."""
    attacks = {"knight": 50, "monk": 10, "priest": 5}
    rows = [[f"Foe {number}", 10 * number] for number in range(1, count + 1)]
    return rpglab.load(
        {
            "settings": {"max_level": 2},
            "stats": {"attack": "class.attack"},
            "classes": {name: {"values": {"attack": attack}} for name, attack in attacks.items()},
            "tables": {"foes": {"columns": ["name", "hp"], "rows": rows}},
            "goals": {"quick": {"table": "foes", "require": "row.hp / attack <= 5"}},
        }
    )


def test_a_row_for_each_case():
    result = rpglab.check(against_foes(3), cases=True)
    assert len(result) == 3 * 2 * 3
    missed = result[~result["passed"]]
    assert missed.drop(columns="margin").to_numpy().tolist() == [
        ["quick", "Priest", level, "Foe 3", False, 6, 5, True] for level in (1, 2)
    ]
    assert list(missed["margin"]) == pytest.approx([-1 / 6] * 2)
    assert result["blamed"].sum() == 2


def test_the_cases_of_a_goal_across_builds_blame_those_at_the_ends(skirmish):
    rules = skirmish.edit(
        {"classes.monk.values.toughness": "5 * classlevel", "builds.giant.path": "guard 11"}
    )
    result = rpglab.check(rules, cases=True)
    at_top = result.query("level == 10")
    assert not at_top["passed"].any()
    assert dict(zip(at_top["build"], at_top["blamed"], strict=True)) == {
        "Guard": True,
        "Scout": True,
        "Monk": False,
    }
    assert result.iloc[-1][["goal", "build", "passed"]].tolist() == ["builds_are_legal", "Giant", False]


def test_a_long_list_of_blame_is_summed_up():
    (verdict,) = judge_goals(against_foes(20)).verdicts.values()
    assert verdict.blame == (
        "Priest against Foe 20, Foe 19, Foe 18 and 15 more; Monk against Foe 20, Foe 19, Foe 18 and 12 more"
    )
