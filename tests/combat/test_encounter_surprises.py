"""What a newcomer may type or expect: it works, or a note, a warning or an error says why not."""

import numpy as np
import pytest
from den import den

import rpglab

SMITE = {"cost": {"mp": 1}, "move": {"takes": "hit", "damage": 6}}
BOLT = {"cost": {"mp": 1}, "move": 8}
SURGE = {"uses": 1, "effects": [{"stat": "atk", "add": 4}], "move": {"target": "self", "takes": "nothing"}}


def uses(fight):
    return fight.moves.query("side == 'party'").set_index("move")["uses"].to_dict()


def test_a_plain_attack_with_its_rider_beats_a_spell_that_beats_the_bare_attack():
    rules = den(smite=SMITE, bolt=BOLT)
    fight = rpglab.encounter(rules.build(abilities=["smite", "bolt"]), "wolf", runs=5)
    assert uses(fight) == {"attack": 1, "smite": 1}  # 6 + 6 fell the wolf, and a bolt's 8 would not


def test_a_boost_to_the_plain_attack_is_kept_while_an_area_move_deals_more():
    story = rpglab.encounter(den(surge=SURGE).build(abilities=["surge", "fire"]), "den", runs=1).log()
    assert story.query("move == 'Surge'")["round"].tolist() == [2]  # fire deals 14, and a boosted blow 10


def test_a_rulesets_party_fights_at_the_level_of_the_encounter_or_of_the_call():
    rules = den(
        {
            "stats.hp": "20 + 10 * level",
            "classes.hero": {},
            "combat.party": ["hero"],
            "encounters.den.level": 2,
        }
    )
    fight = rpglab.encounter(rules, "den", runs=1)
    assert fight.members["health"].tolist() == [40]
    assert "The party is at level 2." in fight.notes
    assert rpglab.encounter(rules, "den", level=3, runs=1).members["health"].tolist() == [50]
    assert rpglab.encounter(rules, "wolf", runs=1).members["health"].tolist() == [220]


def test_notes_name_a_harmless_attack_and_tactics_that_cannot_be_followed():
    rules = den({"combat.damage": "if foe.speed == 1 then 0 else atk", "enemies.wolf.tactics": ["fire"]})
    notes = rpglab.encounter(rules.build(name="Ann"), "wolf", runs=1).notes
    assert "The plain attack of Ann does nothing to Wolf." in notes
    assert "The tactics of Wolf name Fire, which it does not have." in notes


def test_a_caster_with_no_picks_is_pointed_out():
    srd = rpglab.load("srd51")
    assert "No picks are spent for Wizard 5" in rpglab.day(srd.build("wizard 5")).attrs["note"]
    for build in (srd.build("wizard 5", sample=True), srd.build("barbarian 5")):
        assert "No picks" not in rpglab.day(build).attrs["note"]


def test_the_move_table_has_what_a_move_goes_on_dealing():
    rules = den(
        {"conditions.poisoned": {"damage": "1d4"}},
        sting={"move": {"damage": 1, "condition": "poisoned", "chance": 40, "lasts": 3}},
        orb={"move": {"damage": 5, "again": "bonus", "lasts": 3}},
    )
    table = rpglab.move_table(rules.build(abilities=["sting", "orb"]), "wolf").set_index("move")
    assert table["lingering"].to_dict() == {"attack": 0, "sting": 2.5, "orb": 5}


def test_a_list_with_a_rest_in_it_is_one_row_of_an_encounter_table():
    table = rpglab.encounter_table(den().build(), ["wolf", "short rest", "wolf"], runs=1)
    assert table["mean_rounds"].tolist() == [4]


def test_a_list_of_enemies_may_have_counts():
    rules = den({"encounters.pack": {"enemies": [{"wolf": 1}, "wolf"]}})
    assert rpglab.encounter(rules.build(), "pack", runs=1).mean_rounds == 4


STUN = {"conditions.dazed": {"stuns": True}}
TABLE = {
    "tables.beasts": {"columns": ["name", "health"], "rows": [["Cave spider", 5]]},
    "enemies.beasts": {"table": "beasts", "stats": {"hp": "row.health"}},
}


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({**STUN, "abilities.x.move": {"condition": "dazed", "chance": 0.35}}, "0.35%. Did you mean 35"),
        ({"abilities.fire.move.returns": "1 / 4"}, "Did you mean 25"),
        ({"abilities.x.move": {"heal": 5}}, "target: ally"),
        ({"abilities.fire.uses": 1, "abilities.fire.recharge": "per fight"}, "counts as a long rest"),
        ({**TABLE, "enemies.cave_spidr": {"abilities": ["fire"]}}, "Did you mean `Cave spider`"),
    ],
)
def test_a_likely_slip_is_warned_of(edits, words):
    with pytest.warns(rpglab.RulesetWarning, match=words):
        den(edits)


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({**STUN, "abilities.x.move": {"condition": "dazed", "chance": 160}}, "not from 0 to 100"),
        ({"abilities.fire.move.damage": "10-20"}, r"rand\(10, 20\)"),
        ({"combat.tactics": {"heal_below": 0.5}}, "Write 50"),
        ({"encounters.pack": {"enemies": "3 wolves"}}, "number after the name"),
        ({"abilities.fire.damage": 3}, "`move`"),
    ],
)
def test_a_sure_slip_is_refused(edits, words):
    with pytest.raises(rpglab.Error, match=words):
        den(edits)


def test_the_kind_of_creature_counts_in_srd51():
    srd = rpglab.load("srd51")

    def damage(path, move, foe):
        return rpglab.move_table(srd.build(path, sample=True), foe).set_index("move").loc[move, "damage"]

    assert [damage("paladin 5", "divine_smite", foe) for foe in ("ogre", "zombie", "vrock")] == [
        9,
        13.5,
        13.5,
    ]
    assert damage("druid 11", "blight", "zombie") == damage("druid 11", "blight", "animated_armor") == 0
    monk = srd.build("monk 11", sample=True)
    assert "stunning_strike" not in uses(rpglab.encounter(monk, "swarm_of_quippers", runs=50))


IMMUNE = {"combat.types.fire": 0, "combat.type": "fire"}


@pytest.mark.parametrize("damage", [4, "1d2 + 2"])
def test_a_blow_that_is_wholly_resisted_carries_no_rider(damage):
    rules = den(IMMUNE | {"combat.damage": damage}, smite={"move": {"takes": "hit", "damage": 5}})
    hero = rules.build(abilities="smite")
    assert rpglab.day(hero)["damage"].sum() == 0
    assert rpglab.encounter(hero, "wolf", runs=20, max_rounds=5).win == 0


def test_a_fight_goes_on_while_a_condition_could_still_hurt():
    sting = {"move": {"condition": "poison", "chance": 50, "lasts": 5}}
    rules = den({"combat.damage": 0, "conditions.poison": {"damage": 5}}, sting=sting)
    assert rpglab.encounter(rules.build(abilities="sting"), "wolf", runs=50).win == 1
    harmless = rules.edit({"abilities.sting.move.chance": 0})
    assert rpglab.encounter(harmless.build(abilities="sting"), "wolf", runs=5).draw == 1


def test_a_duel_says_that_it_leaves_out_a_move_that_everyone_has():
    nap = {"move": {"takes": "rest", "target": "self", "heal": 2}, "cost": {"mp": 1}}
    hero = den({"combat.common": ["zap", "nap"]}, zap={"move": 9}, nap=nap).build(name="Hero")
    assert "It leaves out Zap for Hero" in repr(rpglab.duel(hero, hero))


def test_a_table_takes_numpy_counts():
    table = rpglab.encounter_table(den().build(), {"wolf": np.int64(2)}, levels=1, runs=1)
    assert table["encounter"].tolist() == ["2 × Wolf"]
