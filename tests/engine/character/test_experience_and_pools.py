"""Experience, pools, gear and rolled stats, through a build's own methods."""

import itertools

import pytest

import rpglab

GAME = {
    "settings": {"max_level": 10, "slots": {"hand": 1}},
    "stats": {
        "wit": 5,
        "hp": {"formula": "10 + 2 * level", "binds": "health"},
        "mp": {"formula": "2 * wit + 3 * level", "pool": True},
    },
    "classes": {
        "mage": {"learnings": [{"level": 1, "action": "spark"}, {"level": 3, "action": "storm"}]},
        "monk": {"exp_curve": "100 * (level - 1)", "max_level": 4},
        "sage": {"exp_curve": "(level - 1) * 100 / wit"},
    },
    "abilities": {"spark": {}, "storm": {}},
    "items": {
        "staff": {"slot": "hand", "modifiers": [{"stat": "mp", "add": 6}]},
        "wand": {"slot": "hand", "classes": ["mage"], "modifiers": [{"stat": "mp", "add": 2}]},
    },
}


@pytest.fixture(scope="module")
def rules():
    return rpglab.load(GAME)


@pytest.mark.parametrize(
    ("experience", "level"), [(0, 1), (19, 1), (20, 2), (59, 2), (60, 3), (119, 3), (120, 4), (10**9, 10)]
)
def test_the_default_curve_is_20_60_120(rules, experience, level):
    mage = rules.build("mage 1").gain(experience)
    assert (mage.level, mage.classes, mage.experience) == (level, {"mage": level}, experience)
    assert rules.build("mage", experience=experience).level == level


def test_experience_adds_up_from_the_least_for_the_level(rules):
    mage = rules.build("mage 3")
    assert mage.experience == 60
    assert (mage.gain(30).gain(29).level, mage.gain(30).gain(30).level) == (3, 4)
    assert mage.experience == 60


def test_a_class_has_its_own_curve_and_top_level(rules):
    assert [rules.build("monk 1").gain(n).level for n in (99, 100, 250, 5000)] == [1, 2, 3, 4]


def test_a_curve_may_read_the_character(rules):
    assert [rules.build("sage 1", stats={"wit": wit}).gain(40).level for wit in (5, 10)] == [3, 5]


def test_only_a_character_with_a_class_levels_unless_all_do(rules):
    assert (rules.build().gain(120).level, rules.build().gain(120).experience) == (1, 120)
    assert rules.edit({"settings.leveling": "all"}).build().gain(120).level == 4
    assert rules.build(level=4).sheet()["hp"] == 18


def test_the_top_level_is_20_by_default():
    assert rpglab.load({"classes": {"mage": {}}}).build("mage 1").gain(10**6).level == 20


def test_levels_wait_where_there_are_several_classes(rules):
    both = rules.edit({"class_rules.multi": {}}).build("mage 1 / monk 1").gain(100)
    assert (both.level, both.classes) == (4, {"mage": 1, "monk": 1})


def test_learnings_come_with_their_levels(rules):
    mage = rules.build("mage 1")
    assert list(mage.gain(59).abilities()["ability"]) == ["spark"]
    assert list(mage.gain(60).abilities()["ability"]) == ["spark", "storm"]


def test_a_falling_curve_is_refused(rules):
    with pytest.raises(rpglab.Error, match="falls at level 3"):
        rules.edit({"classes.mage.exp_curve": "100 / level"}).build("mage 1").gain(1)


@pytest.mark.parametrize("amount", [-1, True, "5", None, float("nan"), float("inf")])
def test_amounts_are_numbers_from_zero_up(rules, amount):
    with pytest.raises(rpglab.Error, match="from 0 up"):
        rules.build("mage 1").gain(amount)
    with pytest.raises(rpglab.Error, match="from 0 up"):
        rules.build("mage 1").spend("mp", amount)


def test_a_pool_starts_full_and_is_spent_and_restored(rules):
    mage = rules.build("mage 1")
    tired = mage.spend("mp", 4).spend("mp", 5).spend("hp", 2)
    assert (mage.current("mp"), tired.current("mp"), tired.sheet()["mp"]) == (13, 4, 13)
    assert [tired.restore("mp", amount).current("mp") for amount in (3, 50, None)] == [7, 13, 13]
    assert (tired.restore("mp").current("hp"), tired.restore().current("hp")) == (10, 12)


def test_a_pool_refuses_to_overspend(rules):
    mage = rules.build("mage 1")
    assert mage.spend("mp", 13).current("mp") == 0
    with pytest.raises(rpglab.Error, match="4 Mp left, and cannot spend 5"):
        mage.spend("mp", 9).spend("mp", 5)
    with pytest.raises(rpglab.Error):
        rules.build("mage 1", spent={"mp": 14})
    with pytest.raises(rpglab.Error, match="`wit` is not a pool"):
        mage.spend("wit", 1)


def test_what_is_left_is_pencil_arithmetic(rules):
    assert rules.build("mage 1").spend("mp", 12.7).current("mp") == 0.3


def test_a_growing_maximum_fills_the_pool_equally(rules):
    tired = rules.build("mage 1").spend("mp", 10)
    assert tired.gain(20).current("mp") == 6
    assert tired.equip("staff").current("mp") == 9
    assert tired.change(stats={"wit": 6}).current("mp") == 5


@pytest.mark.parametrize(("spent", "left"), [(0, 13), (2, 13), (6, 13), (10, 9), (19, 0)])
def test_a_shrinking_maximum_only_caps_the_pool(rules, spent, left):
    assert rules.build("mage 1", gear=["staff"]).spend("mp", spent).take_off("staff").current("mp") == left


def test_gear_is_put_on_swapped_and_taken_off(rules):
    swapped = rules.build("mage 1").equip("staff").equip("wand")
    assert swapped.sheet()["mp"] == 15
    assert swapped.take_off("wand").sheet()["mp"] == 13
    with pytest.raises(rpglab.Error, match="not wearing Staff"):
        swapped.take_off("staff")
    with pytest.raises(rpglab.Error, match=r"(?i)wand"):
        rules.build("monk 1").equip("wand")


def test_play_survives_a_save(rules, tmp_path):
    played = rules.build("mage 1").gain(70).equip("staff").spend("mp", 5)
    opened = rules.load_build(played.save(tmp_path / "mage.yaml"))
    assert (opened.level, opened.experience, opened.current("mp")) == (3, 70, 20)


@pytest.fixture(scope="module")
def rolled():
    stats = {"hp": {"formula": "(level)d8 + 2", "rolled": True}, "twice": "2 * hp"}
    return rpglab.load({"stats": stats, "classes": {"mage": {}}})


def test_levelling_never_rerolls(rolled):
    for seed in range(4):
        table = rolled.build("mage 6", seed=seed).progression()
        assert all(1 <= b - a <= 8 for a, b in itertools.pairwise([2, *table["hp"]]))
        assert list(table["twice"]) == list(2 * table["hp"])
        assert rolled.build("mage 1", seed=seed).gain(60).sheet()["hp"] == table["hp"][3]


def test_the_seed_decides_the_draw(rolled):
    assert {rolled.build("mage 1", seed=seed).sheet()["hp"] for seed in range(80)} == set(range(3, 11))


def test_the_spread_of_a_rolled_stat(rolled):
    mage = rolled.build("mage 2", seed=3)
    row = mage.spread("hp").loc[2]
    # Of the 64 ways to roll 2d8, 6 give 4 or less and 10 give 5 or less. A d8's variance is 63 / 12.
    assert list(row[["min", "p10", "median", "mean", "p90", "max"]]) == [4, 7, 11, 11, 15, 18]
    assert row["deviation"] == pytest.approx(10.5**0.5)
    assert row["drawn"] == mage.sheet()["hp"]
