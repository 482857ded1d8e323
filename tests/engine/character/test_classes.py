import pytest

import rpglab

HIT_POINTS = "@classfirst * (floor(@own.hit_die / 2) - 1) + @classlevel * (floor(@own.hit_die / 2) + 1)"
GAME = {
    "stats": {
        "str": {"name": "Strength", "default": 10},
        "dex": {"name": "Dexterity", "default": 10},
        "int": {"name": "Intelligence", "default": 10},
        "hp": "@class.hit_points",
        "attacks": "class.attacks",
        "die": "class.hit_die",
        "focus": 0,
        "zap": 0,
        "stealth": "trained",
        "lore": "trained",
    },
    "classRules": {
        "values": {"hit_die": "8", "hit_points": HIT_POINTS},
        "multi": {
            "firstOnly": ["trained"],
            "combine": {"attacks": "max", "hit_die": "first"},
            "max_classes": 3,
        },
    },
    "classes": {
        "fighter": {
            "multiclass": "str >= 13 or dex >= 13",
            "values": {"hit_die": 10, "attacks": "if classlevel >= 5 then 2 else 1"},
            "default_subclass": "champion",
            "gear": ["sword"],
        },
        "champion": {"parent": "fighter", "atLevel": 3},
        "giant": {
            "name": "Giant Knight",
            "parent": "fighter",
            "atLevel": 3,
            "values": {"attacks": "classlevel"},
        },
        "wizard": {
            "multiclass": "int >= 13",
            "values": {"hit_die": 6},
            "formulas": {"focus": "int"},
            "features": [{"level": 2, "abilities": ["spark"]}],
            "skills": {"from": ["lore", "stealth"], "count": 1},
            "gear": ["staff"],
        },
        "old/witch": {
            "formulas": {"focus": "dex"},
            "peoples": ["elf"],
            "skills": {"from": ["lore"], "later_count": 1},
        },
        "paragon": {"requires": "classlevel.fighter >= 2"},
    },
    "abilities": {"spark": {"tags": ["magic"], "modifiers": [{"stat": "zap", "add": "focus"}]}},
    "peoples": {"elf": {"modifiers": [{"stat": "int", "add": 1}]}, "golem": {"forbids": ["magic"]}},
    "items": {"sword": {}, "staff": {}},
}
ABLE = {"str": 13, "dex": 12, "int": 15}


@pytest.fixture(scope="module")
def rules():
    return rpglab.load(GAME)


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("fighter 3 / wizard 2", "Fighter 3 / Wizard 2"),
        ("Fighter 3, Wizard 2", "Fighter 3 / Wizard 2"),
        ("fighter3/wizard2", "Fighter 3 / Wizard 2"),
        ("  FIG 3 + wiz 2 ", "Fighter 3 / Wizard 2"),
        ("3 fighter and 2 wizard", "Fighter 3 / Wizard 2"),
        ("ｆｉｇｈｔｅｒ ３ wizard 2", "Fighter 3 / Wizard 2"),
        ({"fighter": 3, "wizard": 2}, "Fighter 3 / Wizard 2"),
        ("fighter 1 / wizard 4 / fighter 2", "Fighter 1 / Wizard 4 / Fighter 2"),
        ("Fighter (Giant Knight) 3", "Fighter (Giant Knight) 3"),
        ("fighter 3 (giant)", "Fighter (Giant Knight) 3"),
        ("giant knight fighter 4", "Fighter (Giant Knight) 4"),
        ("old/witch 3/wizard 1", "Witch 3 / Wizard 1"),
        ("witch 3", "Witch 3"),
        ("wizard", "Wizard 20"),
    ],
)
def test_a_path_is_read_as_people_type_it_and_reads_back(rules, typed, path):
    build = rules.build(typed, stats=ABLE)
    assert build.path == path
    assert rules.build(str(build), stats=ABLE).sheet()["attacks"] == build.sheet()["attacks"]
    assert rules.build(str(build), stats=ABLE).classes == build.classes


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("figther 3", "Did you mean `fighter`"),
        ("wi 3", "could be `wizard` or `old/witch`"),
        ("fighter / wizard 2", "how many levels `fighter` takes"),
        ("fighter 0", "at least 1 level"),
        ("fighter 2.5", "missing here"),
        ("fighter -3", "no class `-`"),
        ("fighter 99999999999", "limit of 10,000"),
        ("wizard (champion) 3", "not a subclass of `wizard`"),
        ("champion 3 / giant 1", "subclass `champion` already"),
        ("fighter 21", "Level 21: The top level is 20"),
        ("giant 2", "Level 2: Giant Knight is chosen at Fighter level 3"),
        ("fighter 2 / wizard 1 / witch 1 / paragon 1", "Level 5: A character holds at most 3 classes"),
        ("fighter 1 / paragon 1 / fighter 1", "Level 2: Taking Paragon needs Fighter level 2"),
    ],
)
def test_a_faulty_path_is_refused_with_its_reason(rules, typed, message):
    with pytest.raises(rpglab.Error, match=message):
        rules.build(typed, stats=ABLE)


def test_a_gate_is_checked_both_ways_and_its_refusal_shows_the_scores_that_pass(rules):
    with pytest.raises(rpglab.Error) as refusal:
        rules.build("fighter 3 / wizard 2", stats={"dex": 12}, people="elf")
    message = str(refusal.value)
    assert "Level 4: Leaving Fighter for another class needs Strength or Dexterity 13" in message
    assert (
        "Level 4: Taking Wizard beside another class needs Intelligence 13, and it has Intelligence 11"
        in message
    )
    assert 'stats={"dex": 13, "int": 12}' in message
    assert len(rules.build("fighter 3 / wizard 2", check=False).problems) == 2


def test_a_gate_sees_only_the_bonuses_of_earlier_levels(rules):
    choices = {"stats": {"str": 13, "int": 12}, "bonuses": [{"level": 4, "stat": "int", "add": 1}]}
    assert rules.build("fighter 4 / wizard 1", **choices).problems == []
    assert rules.build("fighter 3 / wizard 2", check=False, **choices).problems


def test_values_combine_among_the_classes_that_have_them(rules):
    assert [
        rules.build(path, stats=ABLE).value("hp") for path in ("fighter 1 / wizard 1", "wizard 1 / fighter 1")
    ] == [14, 12]
    table = rules.build("wizard 1 / giant 4", stats=ABLE).progression()
    assert table["attacks"].tolist() == [0, 1, 1, 3, 4]
    assert table["die"].tolist() == [6] * 5
    assert table["gained"].tolist() == ["", "", "", "Giant Knight", ""]
    assert rules.build(level=3).value("hp") == 8 + 5 + 5


def test_a_class_s_abilities_use_its_own_formula_and_the_sheet_the_earliest(rules):
    build = rules.build("witch 1 / wizard 2", stats=ABLE)
    assert (build.value("focus"), build.value("zap"), build.value("focus", as_class="wizard")) == (12, 15, 15)


def test_a_people_may_be_barred_from_a_class_or_from_magic(rules):
    assert rules.build("wizard 2", people="golem").abilities().empty
    assert rules.build("wizard 2", people="elf").value("zap") == 11
    with pytest.raises(rpglab.Error, match="Level 1: Witch is not open to Golem, only to Elf"):
        rules.build("witch 1", people="golem")


def test_only_a_starting_class_brings_gear(rules):
    build = rules.build("wizard 1 / fighter 1", stats=ABLE)
    assert (build.value("has.staff"), build.value("has.sword")) == (1, 0)
    both = rules.edit({"class_rules.start": {"level": 2, "min_classes": 2}}).build(
        "wizard 3 / fighter 1", stats=ABLE
    )
    assert both.value("has.staff + has.sword") == 2


def test_skills_come_from_the_class_that_offers_them(rules):
    table = rules.build("wizard 1 / witch 1", stats=ABLE, skills=["lore", "stealth"]).progression()
    assert table[["stealth", "lore"]].to_numpy().tolist() == [[1, 0], [1, 1]]
    with pytest.raises(rpglab.Error, match="Stealth is one too many"):
        rules.build("wizard 2", skills=["lore", "stealth"])


def test_waiting_levels_all_go_into_a_first_class(rules):
    assert str(rules.build(level=5).level_up("wizard")) == "Wizard 5"
    with pytest.raises(rpglab.Error, match="Intelligence 13"):
        rules.build("wizard 1").level_up("witch")


def test_default_builds_list_subclasses_and_leave_out_what_cannot_stand_alone(rules):
    names = [build.name for build in rules.default_builds()]
    assert names == ["Fighter (Champion)", "Fighter (Giant Knight)", "Wizard", "Witch"]


def test_without_multiclassing_a_character_has_one_class(rules):
    with pytest.raises(rpglab.Error, match="Level 2: This game allows one class"):
        rules.edit({"class_rules.multi": None}).build("fighter 1 / wizard 1", stats=ABLE)


def test_a_class_value_that_nothing_reads_draws_a_warning(rules):
    with pytest.warns(
        rpglab.RulesetWarning, match="Nothing reads the class value `attack`. Did you mean `attacks`"
    ):
        rules.edit({"classes.wizard.values.attack": 1})


def test_improvements_follow_a_priority_list_up_to_the_cap():
    rules = rpglab.load(
        {
            "stats": {"a": 16, "b": 10},
            "peoples": {"big": {"modifiers": [{"stat": "a", "add": 1}]}},
            "class_rules": {"improvements": {"points": "2 * (level - 1)", "cap": 20}},
        }
    )
    table = rules.build(level=4, people="big", improve=["a", "b"]).progression(["a", "b"])
    assert table.to_numpy().tolist() == [[17, 10], [19, 10], [20, 11], [20, 13]]
    assert rules.build(level=4).value("a") == 16
