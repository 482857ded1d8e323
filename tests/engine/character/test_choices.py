"""What people pass to `build` and `change`, and slips that must not pass in silence."""

import pandas as pd
import pytest

import rpglab


def game(**sections):
    return rpglab.load(sections)


@pytest.mark.parametrize("seed", range(8))
def test_levelling_never_rerolls_when_another_formula_takes_over(seed):
    rules = game(
        stats={
            "hp": {
                "formula": "class.dice + (if level < 3 then (level)d100 else (level)d100 + 5)",
                "rolled": True,
            }
        },
        classes={
            "a": {"values": {"dice": "(classlevel)d100"}},
            "s": {"parent": "a", "at_level": 5, "values": {"dice": "1 + (classlevel)d100"}},
        },
    )
    assert rules.build("a 12", seed=seed).progression()["hp"].diff().dropna().between(2, 205).all()


@pytest.mark.parametrize(
    ("kind", "stat"), [("save", "save_str"), ("saves", "save_str"), ("save", "str_save")]
)
def test_training_finds_its_stat_however_it_is_named(kind, stat):
    rules = game(stats={"str": 10, stat: "trained"}, classes={"a": {"trained": {kind: ["str"]}}})
    assert rules.build("a 1").value(stat) == 1


def test_training_that_nothing_reads_draws_a_warning():
    with pytest.warns(rpglab.RulesetWarning, match="trains `str`, and nothing reads that"):
        game(stats={"str": 10, "fortitude": "trained"}, classes={"a": {"trained": {"save": ["str"]}}})


def test_experience_gives_the_level_only_where_none_is_stated(skirmish, tmp_path):
    assert skirmish.build("guard", experience=130).classes == {"guard": 4}
    assert (
        skirmish.build("guard", level=2, experience=130).level
        == skirmish.build("guard 2", experience=130).level
        == 2
    )
    (tmp_path / "bob.json").write_text('{"id": "bob", "class": "guard"}')
    assert repr(skirmish.load_build(tmp_path / "bob.json")) == "<Build bob: Guard 1>"


def test_a_change_merges_by_what_a_name_means():
    wound = {"modifiers": [{"stat": "con", "add": -1}]}
    rules = game(
        stats={"con": {"name": "Constitution", "default": 10}}, conditions={"wound": wound, "chill": wound}
    )
    build = rules.build(stats={"con": 14}, conditions={"wound": 1})
    assert build.change(stats={"Constitution": None}).value("con") == 9
    assert build.change(stats={"Constitution": 16}, conditions=["chill"]).value("con") == 14
    with pytest.raises(rpglab.Error, match="Did you mean `con`"):
        build.change(stats={"conn": None})


@pytest.mark.parametrize(
    "choices",
    [
        {"archetype": "guard", "level": 2.0},
        {"classes": [{"id": "guard", "level": 2}]},
        {"path": "guard 2", "stats": pd.Series({"vit": 8}), "gear": (name for name in ())},
    ],
)
def test_other_shapes_of_a_choice_are_read(skirmish, choices):
    assert skirmish.build(**choices).sheet(level=2.0)["hp"] == 35.2


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"vit": 8}, 'stats={"vit": 8}'),
        ({"race": "elf"}, "people="),
        ({"bonuses": [{"level": 30, "stat": "vit", "add": 1}]}, "would never come"),
    ],
)
def test_a_guessed_choice_is_put_right(skirmish, choices, message):
    with pytest.raises(rpglab.Error, match=message):
        skirmish.build("guard 1", **choices)


def test_an_item_for_a_class_counts_only_once_that_is_held():
    item = {"slot": "head", "classes": ["sub"], "values": {"b": 2}, "modifiers": [{"stat": "a", "add": 1}]}
    rules = game(
        stats={"a": "gear.head.b"},
        classes={"k": {}, "sub": {"parent": "k", "at_level": 3}},
        items={"hat": item},
    )
    assert rules.build("k 3", gear=["hat"]).progression()["a"].tolist() == [0, 0, 3]
    with pytest.raises(rpglab.Error, match="Only Sub may equip Hat"):
        rules.build("k 2", gear=["hat"])


def test_a_class_may_bring_two_of_an_item():
    rules = game(classes={"k": {"gear": ["dagger", "dagger"]}}, items={"dagger": {}})
    assert rules.build("k 1").value("has.dagger") == 2


def test_a_gate_on_the_level_says_when_it_is_read(skirmish):
    with pytest.raises(
        rpglab.Error, match="Level 4: Taking Scout needs level 4, and before that level it has level 3"
    ):
        skirmish.edit({"classes.scout.requires": "level >= 4"}).build("guard 3 / scout 1")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tables.t": {"columns": ["k", "v"], "rows": [["1-3", 10]], "otherwise": 0}}, "is a range"),
        ({"stats.vit": {"min": 7, "max": 3}}, r"lower bound \(7\) is above the upper bound \(3\)"),
        ({"stats.vit.formula": "roundup(2.2, 0)"}, r"Write `ceil\(x\)`"),
        ({"tables.t": {"columns": ["k", "v"], "rows": [[1, 10]], "otherwise": "vit"}}, "would be text"),
        ({"builds.scout": "guard 1"}, "also names a class"),
        ({"stats.vit.formula": "class.grit"}, "No class has a value `grit`"),
        ({"goals.g": "ceil(hp / 3)"}, "a number, not a condition"),
        ({"goals.g": "lowest(hp)"}, "a number, not a condition"),
        ({"goals.g": "row.hp > 3"}, "Add `table: "),
    ],
)
def test_a_slip_in_the_rules_is_not_passed_over(skirmish, change, message):
    with pytest.raises(rpglab.Error, match=message):
        skirmish.edit(change).build("scout 1").sheet()


def test_a_default_value_reads_each_class_s_own_replacement_formula():
    rules = game(
        stats={"int": 16, "wis": 8, "cast": 0, "prepared": "class.prepared"},
        class_rules={"multi": {}, "values": {"prepared": "cast"}},
        classes={"wizard": {"formulas": {"cast": "int"}}, "cleric": {"formulas": {"cast": "wis"}}},
    )
    assert rules.build("wizard 1 / cleric 1").value("prepared") == 16 + 8


@pytest.mark.parametrize("count", [1, 2, 5])
def test_dice_from_something_held_several_times_are_rolled_each_time(count):
    rules = game(stats={"extra": 0}, items={"charm": {"modifiers": [{"stat": "extra", "add": "1d6 + 1"}]}})
    assert rules.build(gear=[{"name": "charm", "count": count}]).roll("extra") == rpglab.roll(
        f"{count}d6 + {count}"
    )


def test_an_improvement_stays_where_it_was_spent_when_a_bonus_comes_later():
    rules = game(
        stats={"a": 17, "b": 10}, class_rules={"improvements": {"points": "2 * (level - 1)", "cap": 20}}
    )

    def scores(level):
        build = rules.build(level=4, improve=["a", "b"], bonuses=[{"level": level, "stat": "a", "add": 2}])
        return build.progression(["a", "b"]).to_numpy().tolist()

    assert scores(4) == [[17, 10], [19, 10], [20, 11], [22, 13]]
    assert scores(2) == [[17, 10], [20, 11], [20, 13], [20, 15]]


def test_an_ability_may_be_picked_before_a_feature_grants_it_and_features_add_ranks():
    features = [{"level": level, "abilities": ["knack"]} for level in (3, 4)]
    rules = game(
        classes={"k": {"lists": ["l"], "learning": {"picks": [{"at_levels": [1]}]}, "features": features}},
        abilities={"knack": {"lists": ["l"]}, "flair": {"needs": ["knack"]}},
    )
    assert rules.build("k 4", picks=["knack"]).progression("has.knack")["has.knack"].tolist() == [1, 1, 1, 1]
    ranked = rules.edit({"abilities.knack.max_ranks": 3}).build("k 4", picks=["knack"])
    assert ranked.progression("has.knack")["has.knack"].tolist() == [1, 1, 2, 3]
    with pytest.raises(rpglab.Error, match="Flair needs Knack first"):
        rules.build("k 2", abilities=["flair"])


def test_a_sample_build_gets_its_later_picks_as_it_levels():
    rules = game(
        classes={"k": {"lists": ["l"], "learning": {"picks": [{}]}, "sample_choices": {"picks": ["x", "y"]}}},
        abilities={name: {"lists": ["l"]} for name in "xy"},
    )
    build = rules.build("k 1", sample=True)
    assert [
        b.value("has.y") for b in (build, build.level_up(), build.level_up().change(level=1).level_up())
    ] == [0, 1, 1]


def test_a_misspelt_list_draws_a_warning():
    with pytest.warns(rpglab.RulesetWarning, match="Did you mean `arcane`"):
        game(classes={"k": {"lists": ["arcnae"]}}, abilities={"x": {"lists": ["arcane"]}})


def test_an_empty_file_is_not_a_character(skirmish, tmp_path):
    (tmp_path / "hero.yaml").write_text("")
    with pytest.raises(rpglab.Error, match="is empty"):
        skirmish.load_build(tmp_path / "hero.yaml")


def test_a_new_level_or_path_never_takes_experience_away(skirmish):
    build = skirmish.build("guard 2", experience=130)
    assert [
        b.experience for b in (build.level_up(), build.change(level=4), build.change(path="scout 2"))
    ] == [130] * 3
    # Level 5 needs 10 * 5 * 4, and level 1 nothing.
    assert [build.change(level=level).experience for level in (5, 1)] == [200, 0]
