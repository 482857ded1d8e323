import pytest

import rpglab


def ranked(lists, **more):
    return {"lists": [lists], "max_ranks": 10, **more}


HEROIC = {"atLevels": [10], "count": 1, "label": "A heroic skill", "lists": ["heroic"]}
GAME = {
    "settings": {"max_level": 50},
    "stats": {"hp": "class.hp", "might": 12},
    "classRules": {
        "required": True,
        "start": {"level": 5, "min_classes": 2, "max_classes": 3},
        "multi": {"maxLevel": 10, "maxOpen": 3, "picks": {"count": 1, "label": "A skill"}},
    },
    "classes": [
        {"id": "sentinel", "lists": ["sentinel"], "values": {"hp": "5"}, "learning": {"picks": [HEROIC]}},
        {"id": "spellweaver", "lists": ["spellweaver"]},
        {"id": "tinker", "lists": ["tinker"]},
        {"id": "idler", "learning": {"picks": []}},
    ],
    "abilities": {
        "tough": ranked("sentinel", modifiers=[{"stat": "hp", "add": 3}]),
        "brawn": {
            "lists": ["sentinel"],
            "requires": "might >= 13",
            "modifiers": [{"stat": "might", "add": 1}],
        },
        "guard": {"lists": ["sentinel"], "modifiers": [{"stat": "hp", "add": 1}]},
        "bulwark": {"lists": ["sentinel"], "replaces": ["guard"], "modifiers": [{"stat": "hp", "add": 10}]},
        "shared": {"lists": ["sentinel", "spellweaver"]},
        "spark": ranked("spellweaver"),
        "unbreakable": {"lists": ["heroic"], "requires": "@classlevel.sentinel >= 10"},
        "paragon": {"lists": ["heroic"], "requires": "@mastered >= 2"},
    },
}


@pytest.fixture(scope="module")
def rules():
    return rpglab.load(GAME)


def test_a_start_in_several_classes_takes_a_level_of_each_first(rules):
    build = rules.build("sentinel 10 / spellweaver 3")
    assert build.path == "Sentinel 1 / Spellweaver 1 / Sentinel 9 / Spellweaver 2"
    assert str(build) == "Sentinel 10 (mastered), Spellweaver 3"
    assert build.progression().index.tolist() == list(range(5, 14))


def test_waiting_levels_are_mentioned_read_back_and_placed(rules):
    build = rules.build("sentinel 2 / tinker 1")
    assert (build.level, str(build)) == (5, "Sentinel 2, Tinker 1, 2 levels waiting")
    assert str(rules.build(str(build))) == str(build)
    assert str(build.level_up("tinker")) == "Sentinel 2, Tinker 2, 1 level waiting"


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("sentinel 11 / tinker 1", "Level 12: Sentinel is mastered at 10"),
        ("sentinel 5", "Level 5: A character starts at level 5 in at least 2 classes"),
        ("sentinel 3 / tinker 2 / idler 1 / spellweaver 1", "Level 7: .*at most 3 unmastered classes"),
        ("sentinel 1 / tinker 1 / idler 1 / spellweaver 2", "Level 4: A character starts in at most 3"),
        ("", "requires a class"),
    ],
)
def test_an_illegal_step_names_its_rule_and_level(rules, path, message):
    with pytest.raises(rpglab.Error, match=message):
        rules.build(path)
    assert rules.build(path, check=False).problems


def test_mastery_opens_a_fourth_class(rules):
    options = rules.build("sentinel 9 / tinker 1 / idler 1").next_classes().set_index("class")
    assert options["allowed"].to_dict() == {
        "sentinel": True,
        "tinker": True,
        "idler": True,
        "spellweaver": False,
    }
    assert "Master Sentinel, Tinker or Idler" in options.loc["spellweaver", "reason"]
    options = rules.build("sentinel 10 / tinker 1 / idler 1").next_classes().set_index("class")
    assert options.index[~options["allowed"]].tolist() == ["sentinel"]


def test_picks_wait_class_by_class_with_their_labels(rules):
    picks = rules.build("spellweaver 1 / idler 2 / sentinel 10").picks()
    assert picks["label"].tolist() == [
        "Spellweaver: A skill",
        *["Sentinel: A skill"] * 10,
        "Sentinel: A heroic skill",
    ]
    assert picks["options"].iloc[0] == ["shared", "spark"]
    assert picks["options"].iloc[-1] == ["unbreakable"]


def test_what_picks_give_shows_from_the_level_of_each(rules):
    build = rules.build("tinker 4 / sentinel 4", picks=["tough", "bulwark", "guard", "tough"])
    assert build.progression()["hp"].tolist() == [8, 9, 12, 21]


def test_a_pick_moves_over_to_make_room_for_a_choosier_one(rules):
    picks = rules.build("sentinel 1 / spellweaver 1 / idler 3", picks=["shared", "guard"]).picks()
    assert picks["ability"].tolist() == ["guard", "shared"]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"picks": ["spark"]}, r"Level \d+: Spark is not on offer"),
        ({"picks": ["paragon"]}, "Level 11: Paragon needs mastery of 2"),
        ({"picks": ["bulwark"]}, "Bulwark needs Guard first"),
        ({"picks": ["brawn"]}, "Brawn needs Might 13, and it has Might 12"),
        ({"picks": ["guard", "guard"]}, "Guard is held already"),
        ({"picks": ["guard"], "abilities": ["guard"]}, "own abilities"),
        ({"picks": ["guard", *["tough"] * 10]}, "Tough is one pick too many"),
    ],
)
def test_a_wrong_pick_is_refused_and_gives_nothing(rules, choices, message):
    with pytest.raises(rpglab.Error, match=message):
        rules.build("sentinel 10 / tinker 1", **choices)
    kept = rules.build("sentinel 10 / tinker 1", check=False, **choices)
    assert kept.picks()["ability"].notna().sum() == len(choices["picks"]) - 1


def test_a_pick_s_highest_level_is_read_at_its_class_s_level():
    rules = rpglab.load(
        {
            "learning": {"picks": [{"count": 1, "label": "A spell"}], "max_level": "ceil(level / 2)"},
            "class_rules": {"multi": {}},
            "classes": {"fighter": {"learning": {"picks": []}}, "wizard": {"lists": ["arcane"]}},
            "abilities": {f"spell{n}": {"lists": ["arcane"], "level": n} for n in (1, 2, 3)},
        }
    )
    assert rules.build("fighter 5 / wizard 3", picks=["spell2"]).picks()["level"].tolist() == [6, 7, 8]
    with pytest.raises(rpglab.Error, match=r"Level 8: Spell3 is of level 3.*reaches level 2"):
        rules.build("fighter 5 / wizard 3", picks=["spell3"])
    assert rules.build(level=5, picks=["spell3"]).value("has.spell3") == 1


@pytest.mark.parametrize("name", ["hero.yaml", "hero.json"])
def test_a_saved_character_opens_whole(rules, tmp_path, name):
    build = rules.build(
        "sentinel 4 / tinker 2", level=8, picks=["guard", {"ability": "tough", "level": 6}], name="Ёж"
    )
    opened = rules.load_build(build.save(tmp_path / name))
    assert (opened.name, str(opened)) == ("Ёж", "Sentinel 4, Tinker 2, 2 levels waiting")
    assert opened.progression().equals(build.progression())


def test_a_one_class_character_s_spent_picks_count_against_that_class(rules, tmp_path):
    (tmp_path / "old.json").write_text('{"class": "sentinel", "level": 3, "picks": ["guard", "tough"]}')
    build = rules.edit({"class_rules.start": None}).load_build(tmp_path / "old.json")
    assert str(build) == "Sentinel 3"
    assert build.picks()["ability"].isna().tolist() == [False, False, True]


def test_going_back_to_an_earlier_level_drops_the_picks_of_later_ones(rules):
    build = rules.build("tinker 4 / sentinel 4", picks=["guard", "tough", "tough", "bulwark"]).change(level=6)
    assert (str(build), build.picks()["ability"].dropna().tolist()) == (
        "Tinker 4, Sentinel 2",
        ["guard", "tough"],
    )


def studious(**abilities):
    picks = [{"label": "Any", "lists": ["all"]}, {"label": "Odd", "lists": ["odd"], "at_levels": [2, 3]}]
    return rpglab.load(
        {
            "stats": {"wit": 1},
            "classes": {"sage": {"learning": {"picks": picks, "max_level": "wit"}}},
            "abilities": {name: {"lists": ["all"]} | entry for name, entry in abilities.items()},
        }
    )


def test_a_pick_may_raise_the_level_that_later_picks_reach():
    rules = studious(study={"modifiers": [{"stat": "wit", "add": 1}]}, lore={"level": 2})
    assert rules.build("sage 2", picks=["study", "lore"]).problems == []
    assert "Lore is of level 2" in rules.build("sage 2", picks=["lore"], check=False).problems[0]


def test_a_pick_of_a_stated_level_may_change_slots_after_another_needs_it():
    # The slots are Any at levels 1, 2 and 3, and Odd at 2 and 3. `late` takes Any 3, which leaves `root` Any 2. The
    # last two need Any 1 and 2, so `root` has to move to Any 3, and `late` to an Odd.
    abilities = {
        "late": {"lists": ["all", "odd"]},
        "root": {},
        "leaf": {"lists": ["odd"], "requires": "has.root"},
    }
    rules = studious(**abilities, first={}, second={})
    levels = {"late": 3, "root": 3, "leaf": 3, "first": 2, "second": 2}
    picks = [{"ability": name, "level": level} for name, level in levels.items()]
    assert rules.build("sage 3", picks=picks).problems == []
