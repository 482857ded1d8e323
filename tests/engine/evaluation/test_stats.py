import pickle

import pytest

import rpglab


def game(**sections):
    return rpglab.load(sections)


def test_a_multiclass_sheet_adds_class_values_and_percents(skirmish):
    assert skirmish.build("guard 2 / scout 1").sheet()["hp"] == 40.7


def test_a_progression_follows_the_path(skirmish):
    table = skirmish.build("scout 1 / guard 2").progression()
    assert table.index.tolist() == [1, 2, 3]
    assert table["class"].tolist() == ["scout", "guard", "guard"]
    assert table["vit"].tolist() == [5, 8, 9]
    assert table["hp"].tolist() == [17, 33, 40.7]


def test_the_base_is_own_then_earliest_class_then_formula_then_default():
    rules = game(
        stats={"a": {"default": 1}, "b": {"default": 1, "formula": "a + 1"}},
        class_rules={"multi": {}},
        classes={"plain": {}, "x": {"stats": {"b": 10}}, "y": {"stats": {"b": "20 + level"}}},
    )
    assert dict(rules.build().sheet()) == {"a": 1, "b": 2}
    assert rules.build("plain 1 / y 1 / x 1").value("b") == 23
    assert rules.build("plain 1 / x 1 / y 1").value("b") == 10
    assert rules.build("x 2", stats={"b": "a * level"}).value("b") == 2


def test_adds_come_before_percents_which_add_up_and_limits_come_last():
    modifiers = [
        {"stat": "a", "percent": 10},
        {"stat": "a", "add": 3},
        {"stat": "a", "percent": 40},
        {"stat": "a", "formula": "level"},
        {"stat": "a", "add": 100, "when": "level > 3"},
    ]
    rules = game(stats={"a": {"default": 10, "max": 50}}, classes={"k": {"Traits": modifiers}})
    build = rules.build("k 4", bonuses=[{"level": 2, "stat": "a", "add": 1}])
    assert build.progression()["a"].tolist() == [14 * 1.5, 16 * 1.5, 17 * 1.5, 50]


def test_rounding_applies_to_reports_and_tests_but_formulas_read_unrounded_values():
    rules = game(
        settings={"round": True},
        stats={"a": 2.5, "b": "a * 2", "c": 0},
        classes={"k": {"modifiers": [{"stat": "c", "add": 1, "when": "a >= 3"}]}},
    )
    build = rules.build("k 1")
    assert dict(build.sheet()) == {"a": 3, "b": 5, "c": 1}
    assert build.value("a >= 3") == 1


def test_hidden_stats_are_computed_but_not_listed():
    sheet = game(stats={"a": {"default": 2, "hidden": True}, "b": "a + 1"}).build().sheet()
    assert (list(sheet), sheet["a"], sheet["b"]) == (["b"], 2, 3)
    assert "nothing" not in sheet


def test_a_division_by_zero_names_stat_build_and_level():
    build = game(stats={"a": "10 / (level - 3)", "b": "a + 1"}, classes={"k": {}}).build("k 5")
    assert build.value("a") == 5
    with pytest.raises(rpglab.Error, match=r"(?s)`b`.* K 5 at level 3.*stats\.a\.formula: Division by zero"):
        build.progression("b")


def test_a_branch_not_taken_cannot_fail_even_through_another_stat():
    rules = game(
        stats={"a": {"formula": "6 / (level - 1)", "hidden": True}, "b": "if level > 1 then a else 0"}
    )
    assert rules.build(level=3).progression()["b"].tolist() == [0, 6, 3]


def test_a_lenient_ruleset_reports_each_fault_once():
    stats = {"a": "nothing + 1", "b": "nothing + 5 / 0", "c": {"formula": "1 +", "default": 7}}
    with pytest.warns(rpglab.RulesetWarning) as caught:
        sheets = [
            dict(build.sheet()) for build in [game(settings={"lenient": True}, stats=stats).build()] * 2
        ]
    assert sheets == [{"a": 1, "b": 0, "c": 7}] * 2
    assert len(caught) == 3


def test_a_cycle_shows_its_loop():
    with pytest.raises(rpglab.Error, match=r"(a → b → c → a|b → c → a → b|c → a → b → c)"):
        game(stats={"a": "b", "b": "c", "c": "a"})


def test_two_classes_may_read_each_other_s_way_round_until_one_build_holds_both():
    rules = game(
        stats={"a": 1, "b": 2},
        class_rules={"multi": {}},
        classes={"x": {"stats": {"a": "b * 10"}}, "y": {"stats": {"b": "a * 10"}}},
    )
    table = rpglab.compare([rules.build("x 1"), rules.build("y 1")])
    assert table[["a", "b"]].to_numpy().tolist() == [[20, 2], [1, 10]]
    with pytest.raises(rpglab.Error, match=r"X 1, Y 1 at level 2.*a → b → a"):
        rules.build("x 1 / y 1").progression()


def test_a_build_s_own_formula_may_close_a_cycle():
    with pytest.raises(rpglab.Error, match="a → b → a"):
        game(stats={"a": 1, "b": "a"}).build(stats={"a": "b"}).sheet()


def test_a_chain_of_a_thousand_stats_is_worked_out_and_explained():
    stats = {f"s{n}": f"s{n + 1} + 1" for n in range(1000)} | {"s1000": "level"}
    build = game(stats=stats).build(level=2)
    assert build.progression("s0")["s0"].tolist() == [1001, 1002]
    assert "explain this on its own" in str(build.explain("s0"))


def test_a_stat_with_dice_is_a_roll_that_each_reader_rolls():
    build = game(stats={"str": 3, "damage": "1d8 + str", "twice": "damage + damage"}).build()
    assert build.sheet()["damage"] == 7.5
    assert "1d8 + 3 (mean 7.5)" in str(build.sheet())
    assert build.roll("twice") == rpglab.roll("2d8 + 6")
    assert build.value("prob(damage >= 10)") == 0.25


def test_a_rolled_stat_is_drawn_from_the_seed_and_levelling_never_rerolls():
    rules = game(stats={"hp": {"formula": "(level)d8", "rolled": True}})
    drawn = {seed: rules.build(level=20, seed=seed).progression()["hp"] for seed in range(5)}
    for seed, hp in drawn.items():
        assert hp.diff().dropna().between(1, 8).all()
        assert rules.build(level=7, seed=seed).sheet()["hp"] == hp[7]
    assert len({hp[20] for hp in drawn.values()}) > 1
    spread = rules.build(level=2).spread("hp").loc[2]
    assert spread[["mean", "min", "median", "max"]].tolist() == [9, 2, 9, 16]


def test_text_can_be_a_stat():
    rules = game(
        knobs={"era": "Iron"}, stats={"metal": "if era == 'iron' and level > 1 then 'steel' else 'bronze'"}
    )
    assert rules.build(level=2).progression()["metal"].tolist() == ["bronze", "steel"]


def test_effects_hold_only_while_an_ability_is_in_use():
    rules = game(
        stats={"hit": 5, "burst": "using('fury', hit * 2)"},
        abilities={"fury": {"uses": "level - 1", "effects": [{"stat": "hit", "add": 2}]}},
        classes={"k": {"abilities": ["fury"]}},
    )
    assert rules.build("k 2").progression()[["hit", "burst"]].to_numpy().tolist() == [[5, 10], [5, 14]]


def test_the_highest_set_replaces_the_base_and_gear_gives_values():
    rules = game(
        stats={"ac": "10 + gear.body.bonus"},
        items={
            "mail": {"slot": "body", "values": {"bonus": 6}},
            "ring": {"modifiers": [{"stat": "ac", "add": 1}]},
        },
        abilities={
            name: {"modifiers": [{"stat": "ac", "set": value, "when": "not gear.body"}]}
            for name, value in {"skin": 13, "dodge": 14}.items()
        },
    )
    assert rules.build(abilities=["dodge", "skin"], gear=["ring"]).value("ac") == 15
    assert (
        rules.build(abilities=["dodge"], gear=["mail", {"name": "ring", "equipped": False}]).value("ac") == 16
    )


def test_an_explanation_shows_each_part_with_its_source(skirmish):
    explanation = skirmish.build("guard 2 / scout 1").explain("hp")
    steps = explanation.to_frame().set_index("step")
    assert explanation.value == 40.7
    assert steps.loc["percent", ["value", "source"]].tolist() == ["10", "Guard"]
    assert steps.loc["Guard: toughness", "value"] == "8"
    assert "skirmish.yaml, line 20, classes.guard.stats.vit" in steps.loc["base", "place"].tolist()


def test_names_stay_text_in_html():
    name = "<b>$5 & $10</b>"
    rules = game(
        name=name, stats={"a": {"name": name, "description": f'"{name}'}}, classes={"k": {"name": name}}
    )
    build = rules.build(f"{name} 2")
    for shown in (rules, build, build.explain("a")):
        html = shown._repr_html_()
        assert "&lt;b&gt;<span>$</span>5 &amp; <span>$</span>10&lt;/b&gt;" in html
        assert "<b>$" not in html


def test_an_edit_leaves_the_original_and_both_travel_between_processes(skirmish):
    tuned = skirmish.edit({"knobs.hp_per_vit": 4})
    builds = [pickle.loads(pickle.dumps(rules.build("scout 1"))) for rules in (skirmish, tuned)]
    assert [build.value("hp") for build in builds] == [17, 22]


def test_compare_tells_namesakes_apart(skirmish):
    paths = ["guard 1 / scout 1 / guard 1", "guard 2 / scout 1", "guard 2 / scout 1"]
    table = rpglab.compare([skirmish.build(path) for path in paths], ["hp", "hp / level"])
    assert table.columns.tolist() == ["build", "level", "hp", "hp / level"]
    assert table["build"].unique().tolist() == [
        "Guard 1 / Scout 1 / Guard 1",
        "Guard 2 / Scout 1",
        "Guard 2 / Scout 1 (2)",
    ]


def test_a_chance_of_success_is_explained_as_that_chance():
    check = {"roll": "1d6 + rating", "outcomes": {"success": "roll >= 6"}}
    build = rpglab.load({"checks": {"plain": check}, "actions": {"leap": 2}}).build()
    assert build.explain("success('leap')").to_frame().loc[0, "value"] == "0.5"  # 4, 5 or 6 on the die
