"""The two exact tables, against arithmetic."""

import math

import pytest
from den import den

import rpglab
from rpglab.errors import LimitError


def moves_of(rules, **options):
    build = rules.build(abilities=list(rules.get("abilities")))
    return rpglab.move_table(build, **options).set_index("move")


def test_damage_cost_and_casts():
    table = moves_of(den({"stats.mp.default": 13}, coin={"move": "12 * chance(25)"}), against="wolf")
    assert table["damage"].to_dict() == {"attack": 6, "fire": 7, "coin": 3}
    assert table.loc["fire", ["cost", "pool", "damage_per_cost"]].tolist() == [4, "mp", 1.75]
    assert table["casts_to_kill"].to_dict() == pytest.approx({"attack": 2, "fire": 2, "coin": 4})
    assert table["casts_from_full"].to_dict() == {"attack": math.inf, "fire": 3, "coin": math.inf}


def test_damage_is_never_below_zero_and_is_resisted_hit_by_hit():
    rules = den(
        {"combat.types": {"cold": 0.5}},
        weak={"move": "1d4 - 2"},
        hail={"move": {"damage": "1d4", "hits": 3, "type": "cold"}},
        dud={"move": {"damage": 0, "when": "foe.hp > 99"}},
    )
    table = moves_of(rules, against="wolf")
    assert table.loc[["weak", "hail"], "damage"].tolist() == [(1 + 2) / 4, 3 * (0 + 1 + 1 + 2) / 4]
    assert table.loc["dud", ["usable", "casts_to_kill"]].tolist() == [False, math.inf]


def test_healing_boosts_and_tiers():
    edits = {f"stats.slot_{tier}": {"default": 2, "pool": True} for tier in (1, 2)}
    rules = den(
        edits | {"combat.tiers": {"slot_1": 1, "slot_2": 2}},
        mend={"move": {"target": "ally", "tier": 1, "heal": "(tier)d8"}},
        fury={"effects": {"stat": "atk", "percent": 50}},
    )
    assert moves_of(rules).loc["mend", ["heal", "pool", "casts_from_full"]].tolist() == [4.5, "slot_1", 4]
    assert moves_of(rules, upcast=True).loc["mend", "heal"].tolist() == [4.5, 9]
    assert moves_of(rules).loc["fury", "boost"] == 3


def test_classic_rpg_has_the_packs_four_moves():
    rules = rpglab.load("classic-rpg")
    # A warrior 3 has Strength 13 and Attack 16, and a wolf has Defence 3. A mage 2 has Magic 14 and 35 mana.
    warrior = rpglab.move_table(rules.build("warrior 3"), "Wolf").set_index("move")
    assert warrior["damage"].to_dict() == {"attack": 13, "power_strike": 24 + 3, "guard_break": 16 + 6}
    mage = rpglab.move_table(rules.build("mage 2"), "Wolf").set_index("move")
    assert mage.loc["fireball", ["damage", "cost", "casts_from_full"]].tolist() == [31.5, 4, 8]
    assert mage.loc["heal", ["heal", "cost"]].tolist() == [32, 3]


def six_turns(mp, short_rests=0, **abilities):
    rules = rpglab.load(
        {"stats": {"mp": {"default": mp, "pool": True}}, "combat": {"damage": 5}, "abilities": abilities}
    )
    build = rules.build(abilities=list(abilities))
    table = rpglab.day(build, fights=2, rounds=3, short_rests=short_rests)
    assert build.value(f"day(2, 3, {short_rests})") == table["damage"].sum()
    return table["damage"].sum(), table.set_index("move")["uses"].to_dict()


def test_three_days_of_six_turns():
    big, small = {"cost": {"mp": 4}, "move": 12}, {"cost": {"mp": 3}, "move": 11}
    assert six_turns(8, big=big) == (44, {"attack": 4, "big": 2})
    assert six_turns(10, big=big, small=small) == (49, {"attack": 3, "big": 1, "small": 2})
    once = {"uses": 1, "recharge": "short rest", "move": 12}
    assert six_turns(0, 1, once=once) == (44, {"attack": 4, "once": 2})
    assert six_turns(0, 9, once=once)[0] == 44


def test_a_boost_is_credited_with_what_it_adds():
    fury = {
        "uses": 1,
        "effects": {"stat": "atk", "add": 2},
        "move": {"target": "self", "takes": "bonus", "lasts": 3},
    }
    table = rpglab.day(den(fury=fury).build(abilities="fury"))
    assert table[["move", "uses", "damage"]].values.tolist() == [["attack", 16, 96], ["fury", 1, 6]]


def test_a_days_foe_is_a_character_with_no_class_unless_the_game_gives_a_target():
    rules = den({"stats.def": "level", "combat.damage": "max(0, atk - foe.def)", "classes.wall.stats.def": 9})
    table = rpglab.day(rules.build("wall 2"), levels=[1, 2])
    assert table[["level", "damage"]].values.tolist() == [[1, 16 * 5], [2, 16 * 4]]
    assert rules.edit({"combat.target.def": "atk / 2"}).build().value("day()") == 16 * 3


def test_goals_and_knobs_read_a_day():
    rules = den({"knobs.fights": 1, "goals.lasting": "day(fights, 2) >= 30", "settings.max_level": 1})
    assert rpglab.tune(rules, {"fights": [1, 2, 3, 4]}).loc[0, "fights"] == 3


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"fights": 0}, rpglab.Error, "`fights` must be a whole number from 1 up"),
        ({"short_rests": 0.5}, rpglab.Error, "`short_rests` must be a whole number from 0 up"),
        ({"rounds": "4"}, rpglab.Error, "`rounds` must be a whole number"),
        ({"levels": 3}, rpglab.Error, "no level 3"),
        ({"rounds": 10**6}, LimitError, "the limit is 1,000"),
    ],
)
def test_bad_days(options, kind, message):
    with pytest.raises(kind, match=message):
        rpglab.day(den().build(), **options)


def test_a_move_cannot_read_its_own_day():
    with pytest.raises(rpglab.Error, match="in a circle"):
        den(
            {
                "stats.stamina": "day()",
                "abilities.fire.move.damage": "stamina",
                "classes.mage.abilities": "fire",
            }
        )
    with pytest.raises(rpglab.Error, match="in a circle"):
        den().build(stats={"atk": "day()"}).value("atk")
