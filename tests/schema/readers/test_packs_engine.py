"""Packs follow their engine. The expected values are worked out by hand from its rules."""

import json
import warnings

import pytest

import rpglab
from rpglab.engine.model.references import RESERVED
from rpglab.schema.readers.packs.stat_sources import RESERVED_IDS

STATS = [
    {"Id": "life", "Default": 10, "Binds": "health"},
    {"Id": "might", "Default": 5, "Binds": "attack"},
    {"Id": "ward", "Default": 5, "Binds": "defence"},
    {"Id": "mp", "Default": 4, "Pool": True},
]


@pytest.fixture
def put(write):
    def written(kind, *items, file=None):
        write(f"moor/{file or kind}.json", json.dumps({"Kind": kind, "Items": items}, indent=1))

    written("stat", *STATS, file="battle")
    return written


def action(identifier, *values, kind="ToEnemy"):
    return {"Id": identifier, "Type": kind, "Values": ["RequiredPoint=1", *values]}


def loaded_with_warnings(source="moor"):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rules = rpglab.load(source)
    return rules, "\n".join(str(warning.message) for warning in caught)


def turns_of(fighter, foe, name, **options):
    """What one fighter does in a fight, turn by turn."""
    log = rpglab.encounter(fighter, foe, runs=1, **options).log()
    return log[log["fighter"] == name]


def test_defence_is_a_shield(put):
    fighter = rpglab.load("moor").build()
    # 5 for the shield, and twice 5 for the health.
    fight = rpglab.duel(fighter, fighter, first="a")
    assert (fight.win, fight.mean_rounds) == (1, 3)


def test_an_action_is_a_move(put):
    put(
        "action",
        action("moor/slash", "Formula=a.might * 1.5 + rnd(0, 2)"),
        action("moor/bolt", "Formula=A.Level + b.hp_max - b.defence", "Cost=mp:2", "Pierce=1"),
        action("moor/tap", "Formula=a.attack - 9"),
        action("moor/mend", "Formula=b.life / 4", "Effect=heal", kind="ToSelf"),
    )
    put("archetype", {"Id": "seer", "Learnings": [{"Level": 2, "Action": "moor/bolt"}]})
    rules = rpglab.load("moor")
    seer = rules.build("seer 2", abilities=["slash", "tap", "mend"])
    moves = rpglab.move_table(seer, against=rules.build(stats={"life": 30})).set_index("name")
    # 7.5, 8.5 and 9.5 are rounded up; 2 + 30 - 5; never below 0; and a quarter of its own 10, rounded.
    assert moves.loc[["Slash", "Bolt", "Tap"], "damage"].tolist() == [9, 27, 0]
    assert moves.loc["Mend", ["target", "heal"]].tolist() == ["self", 3]
    assert moves.loc["Bolt", "casts_from_full"] == 2
    # One bolt of 30 fells this foe only if it passes the shield.
    pierced = rpglab.move_table(seer, against=rules.build(stats={"life": 30, "ward": 2})).set_index("name")
    assert pierced.loc["Bolt", ["damage", "casts_to_kill"]].tolist() == [30, 1]


def test_a_formula_reads_unrounded_stats_and_whole_battle_numbers(put):
    put(
        "action",
        action("fine", "Formula=a.might * 10 + b.ward * 100"),
        action("whole", "Formula=a.attack * 10"),
    )
    rules = rpglab.load("moor")
    hero = rules.build(stats={"might": 2.5}, abilities=["fine", "whole"])
    moves = rpglab.move_table(hero, against=rules.build(stats={"ward": 1.25}))
    assert moves["damage"].tolist() == [3, 150, 30]


def test_a_formula_reads_what_is_left_of_health_and_defence(put):
    put("action", action("rend", "Formula=b.hp / 2 + b.defence"))
    rules = rpglab.load("moor")
    ann = rules.build(name="Ann", abilities="rend", stats={"life": 99})
    turns = turns_of(ann, rules.build(stats={"life": 40}), "Ann", tactics=["rend"], max_rounds=3)
    assert turns["health_left"].tolist() == [20, 10, 5]


def test_a_state_is_a_condition(put):
    put(
        "action",
        action("daze", "Formula=1", "State=effect/physics/stun", "StateTurns=2", "StateChance=35"),
        action("lull", "Formula=0", "State=sleep"),
    )
    put("status_effect", {"Id": "sleep", "Type": "Stun", "Duration": 4})
    rules = rpglab.load("moor")
    daze = rules.get("abilities.daze.move")
    assert (daze["lasts"], daze["chance"], rules.get(("conditions", daze["condition"], "stuns"))) == (
        2,
        35,
        True,
    )
    # With no damage it would count as a miss.
    assert rules.get("abilities.lull.move") == {"target": "foe", "condition": "sleep", "lasts": 4}
    ann = rules.build(name="Ann", abilities="lull", stats={"life": 99})
    fight = rpglab.encounter(ann, rules.build(), runs=20, tactics=["lull", "attack"])
    # At worst the foe strikes first, and then only at her shield.
    assert (fight.win, fight.members.loc[0, "health_left"]) == (1, 99)


def test_enemies_pay_nothing_and_heroes_do(put):
    put("action", action("bolt", "Formula=20", "Cost=mp:4", "Pierce=1"))
    put("character", {"Id": "witch", "Stats": {"life": 500}, "Actions": "bolt"})
    rules = rpglab.load("moor")
    wall = rules.build(name="Wall", stats={"life": 80, "might": 0})
    assert turns_of(wall, "witch", "Witch")["move"].tolist() == ["Bolt"] * 4
    assert turns_of(rules.build("witch"), wall, "Witch", max_rounds=2)["move"].tolist() == ["Bolt", "Attack"]


def test_a_character_is_an_enemy(put, write):
    put("archetype", {"Id": "moor/beast", "Stats": {"life": "10 * level", "might": 1}})
    wolf = {
        "Id": "wolf",
        "Level": 3,
        "Exp": 4,
        "Health": 1,
        "Archetype": "moor/beast",
        "Stats": {"might": "level + 1"},
    }
    rat = {"Id": "rat", "Health": 6, "Attack": 2, "Exp": 1, "Actions": "physics/attack, physics/defence"}
    put("character", wolf | {"Traits": [{"Stat": "life", "Percent": 10}]}, rat)
    rules = rpglab.load("moor")
    assert dict(rules.enemy("wolf").sheet()) == {"life": 33, "might": 4, "ward": 5, "mp": 4}
    # With no sheet, its own numbers count.
    assert dict(rules.enemy("rat").sheet()) == {"life": 6, "might": 2, "ward": 0, "mp": 4}
    assert rpglab.encounter(rules.build(stats={"might": 50}), "wolf", runs=1).experience == 3 * 4
    # The rat guards in half of its turns, and each time adds 4 to its shield.
    patient = rules.build(stats={"life": 999, "might": 1})
    moves = rpglab.encounter(patient, "rat", runs=400, max_rounds=4).moves.query("side == 'enemies'")
    assert moves["uses"].tolist() == pytest.approx([2, 2], abs=0.2)
    shields = turns_of(patient, "rat", "Rat", max_rounds=2, tactics={"enemies": ["physics/defence"]})[
        "outcome"
    ]
    assert shields.tolist() == ["a shield of 4", "a shield of 7"]


def test_formulas_read_a_stat_that_nothing_declares(put):
    put("stat", {"Id": "fury", "Formula": "rage * 2 + grit"})
    traits = [{"Stat": "Grit", "Add": 1}, {"Stat": "mihgt", "Add": 1}]
    put("archetype", {"Id": "reaver", "Stats": {"rage": "level + 1"}, "Traits": traits})
    rules, said = loaded_with_warnings()
    assert (rules.build("reaver 2").sheet()["fury"], rules.build().sheet()["fury"]) == (7, 0)
    assert said.endswith("No stat declares `mihgt`, and no formula reads it. Did you mean `might`?")
    assert set(RESERVED_IDS) == set(RESERVED)


def test_a_patch_appends_removes_and_merges(put, write):
    traits = [{"Stat": "life", "Add": 1}, {"Stat": "life", "Add": 2}]
    put("archetype", {"Id": "reaver", "Stats": {"might": 7, "ward": 8, "mp": 9}, "Traits": traits})
    patch = {
        "Id": "Reaver",
        "Traits$add": [{"Stat": "life", "Add": 40}],
        "traits$remove": [{"stat": "life", "add": 1}],
        "Stats": {"Ward": 1, "mp": None},
    }
    write("moor/patches/archetype/one.json", json.dumps({"Items": [patch]}))
    assert dict(rpglab.load("moor").build("reaver").sheet()) == {"life": 52, "might": 7, "ward": 1, "mp": 4}
    patch = {
        "Id": "reaver",
        "Stats$set": {"mp": 2},
        "Traits$add": [{"Stat": "life", "Formula": "nope"}],
        "$delete": True,
    }
    write("moor/patches/archetype/two.json", json.dumps({"Items": [patch]}))
    rules, said = loaded_with_warnings()
    assert dict(rules.build("reaver").sheet()) == {"life": 52, "might": 5, "ward": 5, "mp": 2}
    assert "patches/archetype/two.json, line 1, classes.reaver.modifiers" in said
    assert "the key `$delete`: patches/archetype/two.json" in said


def test_battle_numbers_have_other_names_and_are_never_below_0(put):
    binds = {"a": "HP", "b": "atk", "c": "def", "e": "ap"}
    stats = [{"Id": name, "Default": 9 if name == "a" else -3, "Binds": to} for name, to in binds.items()]
    put("stat", *stats, {"Id": "twice", "Formula": "b * 2"}, file="battle")
    rules = rpglab.load("moor")
    weak = rules.build()
    assert rpglab.Party({"weak": weak}).battle().iloc[0, :4].tolist() == [9, 0, 0, 0]
    # The sheet and its formulas keep the sign.
    assert (weak.sheet()["b"], weak.sheet()["twice"]) == (-3, -6)
    fight = rpglab.duel(rules.build(stats={"b": 3}), weak)
    assert (fight.win, fight.mean_rounds) == (1, 3)


def test_other_rulesets_keep_their_rules():
    stats = {"hp": {"default": 9, "binds": "health"}, "atk": {"default": -2.5, "binds": "attack"}}
    rules = rpglab.load(
        {"settings": {"round": True}, "stats": stats, "abilities": {"hit": {"move": "-10 * atk"}}}
    )
    hero = rules.build(abilities="hit")
    assert rpglab.Party({"hero": hero}).battle().loc["hero", "attack"] == -3
    assert rpglab.move_table(hero, against=hero)["damage"].tolist() == [0, 30]


def test_thresholds_are_rounded_half_to_even(put, write):
    put("archetype", {"Id": "one", "ExpCurve": "level * 7.2"}, {"Id": "other"})
    write("moor/collection.json", '{"settings": {"stats.exp_curve": "level * 15 / 2"}}')
    rules = rpglab.load("moor")
    # 14.4 and 21.6; and 15, 22.5, 30 and 37.5.
    assert [rules.build(f"one {level}").value("experience") for level in (2, 3)] == [14, 22]
    assert rules.build("other 5").progression(["experience"])["experience"].tolist() == [0, 15, 22, 30, 38]
    assert rules.build("one", experience=14).level == 2


def test_a_class_with_no_top_level_stops_at_99(put):
    put("archetype", {"Id": "mortal"}, {"Id": "god", "MaxLevel": 120})
    assert [build.level for build in rpglab.load("moor").default_builds()] == [99, 120]


def test_a_trait_reads_its_own_stat_as_0(put):
    put("item", {"Id": "axe", "Traits": [{"Stat": "might", "Formula": "Might / 2 + ward"}]})
    rules, said = loaded_with_warnings()
    assert rules.build(gear="axe").sheet()["might"] == 5 + 0 + 5
    assert said.startswith("item.json, line 9")
    assert "that read counts as 0" in said


def test_functions_take_what_the_engines_take(put):
    formulas = {
        "root": "sqrt(-4) + SQRT(mp)",
        "held": "clamp(5, 10, 1) + clamp(50, 10, 1)",
        "die": "rand(6, 1)",
        "narrow": "rand(1.2, 1.8)",
    }
    put("stat", *({"Id": name, "Formula": text} for name, text in formulas.items()))
    rules = rpglab.load("moor")
    sheets = [rules.build(seed=seed).sheet() for seed in range(40)]
    assert [{sheet[name] for sheet in sheets} for name in formulas] == [{2}, {15}, {1, 2, 3, 4, 5, 6}, {2}]


def test_arithmetic_stays_that_of_a_pencil(put):
    put("stat", {"Id": "cut", "Formula": "floor(100 * 1.15)"})
    put("archetype", {"Id": "one", "Stats": {"life": 50}, "Traits": [{"Stat": "life", "Percent": 15}]})
    sheet = rpglab.load("moor").build("one").sheet()
    assert (sheet["cut"], sheet["life"]) == (115, 58)


def test_an_items_cost_is_its_price(put):
    put("item", {"Id": "axe", "Cost": 30}, {"Id": "key", "Cost": 0})
    assert rpglab.load("moor").get("items") == {"axe": {"price": 30}, "key": {}}


def test_no_fault_of_an_action_or_a_character_stops_the_load(put, write):
    reasons = {
        "has no `Formula`": action("a"),
        "has a broken formula": action("b", "Formula=1 +"),
        "calls the unknown function `pow`": action("c", "Formula=pow(2, 2)"),
        "costs `rage`": action("e", "Formula=1", "Cost=rage:1"),
        "has `0.35` for its `StateChance`": action("f", "Formula=1", "State=x", "StateChance=0.35"),
        "hurts its own side": action("g", "Formula=1", kind="ToSelf"),
        "has the `Type` `Passive`": action("h", "Formula=1", kind="Passive"),
        "needs a stat that binds point": action("i", "Formula=a.point"),
    }
    people = {
        "has the unknown `Archetype` `none`": {"Id": "j", "Archetype": "none"},
        "has faulty `Stats` or `Traits`": {"Id": "k", "Traits": [{"Add": 1}]},
        "has the broken formula `2 *`": {"Id": "l", "Stats": {"life": "2 *"}},
        "is above the top level": {"Id": "m", "Level": 500},
        "names `level`": {"Id": "n", "Stats": {"level": 3}},
    }
    put("action", *reasons.values(), action("a"), {"Name": "x"}, action("typo", "Formula=a.mihgt + 2"))
    put("character", *people.values(), {"Id": "ogre", "Stats": {}, "Actions": ["a", "lost"]})
    write("moor/torn.json", '{"Kind": "character", "Items": [}')
    rules, said = loaded_with_warnings()
    for reason, entry in (reasons | people).items():
        assert f"`{entry['Id']}`, which {reason}" in said
    for words in ("`a` is given twice", "has no id", "torn.json is left out", "Did you mean `a.might`?"):
        assert words in said
    assert rules.enemies == ["ogre"]
    assert rpglab.encounter(rules.build(), "ogre", runs=1).unmodelled == {"Ogre": ["A", "lost"]}


@pytest.fixture
def game(put):
    put("archetype", {"Id": "seer", "Stats": {"rage": 1}}, {"Id": "reaver"})
    put("action", action("bolt", "Formula=a.might * 2", "Cost=mp:4"))
    put("character", {"Id": "witch", "Archetype": "seer", "Stats": {"ward": 1}, "Actions": "bolt"})


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        ({"stats": {"mp": None}}, "the move of `bolt`, which needs the pool `mp`"),
        ({"stats": {"mp": {"pool": False}}}, "the move of `bolt`, which needs the pool `mp`"),
        ({"stats": {"might": None}}, "the move of `bolt`, which needs the stat `might`"),
        ({"stats": {"ward": None}}, "the character `witch`, which needs the stat `ward`"),
        ({"classes": {"seer": None}}, "the character `witch`, which needs the class `seer`"),
        ({"classes": {"witch": {}}}, "the character `witch`, which needs a name that no class has"),
        ({"builds": {"witch": "reaver 3"}}, "takes nothing from the pack's `witch`"),
        ({"knobs": {"rage": 2}}, "There is no stat `rage`"),
        ({"combat": {"damage": "max(1, might - foe.ward)"}}, "so it counts twice"),
        ({"combat": {"contest": "2d6"}}, "For one wound, write `damage: 1`"),
    ],
)
def test_a_file_from_before_the_packs_fights_were_read_still_opens(game, changes, warning):
    rules, said = loaded_with_warnings({"format": 1, "extends": "moor", **changes})
    assert warning in said
    assert rules.build("reaver").sheet()["life"] == 10


def test_fights_follow_stats_that_such_a_file_renamed(put):
    stats = {"might": None, "ward": None, "power": {"default": 5, "binds": "attack"}}
    stats["guard"] = {"default": 10, "binds": "defence"}
    fighter = rpglab.load({"extends": "moor", "stats": stats}).build()
    assert rpglab.duel(fighter, fighter).mean_rounds == (10 + 10) / 5


def test_renamed_stats_are_saved_with_the_moves_that_read_them(game):
    renamed = rpglab.load("moor").rename("stats", "might", "power").rename("stats", "mp", "mana")
    renamed = renamed.rename("stats", "ward", "guard").rename("classes", "seer", "sage")
    rules = rpglab.load(renamed.save("mine.yaml"))
    moves = rpglab.move_table(rules.build("witch"), against="witch")
    assert moves[["damage", "cost", "casts_to_kill"]].to_numpy().tolist() == [[5, 0, 3], [10, 4, 2]]
