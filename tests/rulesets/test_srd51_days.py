"""Days of `srd51` worked by hand, and the move of each spell against the SRD's text."""

import functools
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

import rpglab

TURNS = 4 * 4


@pytest.fixture(scope="module")
def rules():
    return rpglab.load("srd51")


@functools.cache
def totals(dice):
    """The chance of each total of a roll such as "2d8 + 4d6 + 3"."""
    chances = Counter({0: 1.0})
    for term in dice.split(" + "):
        count, _, sides = term.partition("d")
        for faces in [range(1, int(sides) + 1)] * int(count) if sides else [[int(count)]]:
            before, chances = chances, Counter()
            for total, chance in before.items():
                for face in faces:
                    chances[total + face] += chance / len(faces)
    return chances


def mean(dice):
    return sum(total * chance for total, chance in totals(dice).items())


def mean_of_half(dice):
    return sum(total // 2 * chance for total, chance in totals(dice).items())


def assert_day(build, rows):
    """`rows` has the uses and the damage of each move."""
    day = rpglab.day(build).set_index("move")
    assert day.uses.to_dict() == pytest.approx({move: uses for move, (uses, _) in rows.items()})
    assert day.damage.to_dict() == pytest.approx({move: damage for move, (_, damage) in rows.items()})
    assert build.value("day_dpr") == pytest.approx(sum(damage for _, damage in rows.values()) / TURNS)


# At level 5 the target has AC 14 and saves at +2. Each sample has 18 in its main score, so it attacks at +7 and hits
# on 7 to 20, which is 14 times in 20. Two short rests cut the day into three stretches.


def test_fighter_5(rules):
    # A longsword deals 1d8 + 4. A champion rolls the die again on 19 and 20.
    swing = 0.7 * (4.5 + 4) + 0.1 * 4.5
    rows = {"attack": (TURNS, TURNS * 2 * swing), "action_surge": (3, 3 * 2 * swing)}
    assert_day(rules.build("fighter 5", sample=True), rows)


def test_paladin_5(rules):
    swing = 0.7 * (4.5 + 4) + 0.05 * 4.5
    # There are four 1st-level slots and two 2nd-level ones. Divine Favor adds 1d4 to a fight's eight swings, which
    # is 15. A smite from the same slot would add 2d8, which is 9.6 with the one hit in 14 that is critical.
    favor = 8 * (0.7 + 0.05) * 2.5
    smite = 3 * 4.5 * (1 + 1 / 14)
    # Sacred Weapon would lose two swings to make six others hit 2 more times in 20, so it is not used.
    rows = {
        "attack": (TURNS, TURNS * 2 * swing),
        "divine_favor": (4, 4 * favor),
        "divine_smite": (2, 2 * smite),
    }
    assert_day(rules.build("paladin 5", sample=True), rows)


def test_wizard_5(rules):
    # The DC is 15, so the target fails on 1 to 12. The slots are 4, 3 and 2, and Arcane Recovery has 3 levels.
    fire_bolt = (0.7 + 0.05) * 11
    magic_missile = 3 * 3.5
    scorching_ray = 3 * (0.7 + 0.05) * 7
    # Flaming Sphere strikes in each of a fight's four rounds. Half of a roll, rounded down, loses 1/4 on average.
    small_sphere = 4 * (0.6 * 7 + 0.4 * 3.25)
    large_sphere = 4 * (0.6 * 10.5 + 0.4 * 5)
    # Over the Fire Bolt that it displaces, a slot gains:
    #   1st level: Magic Missile 2.25
    #   2nd level: a sphere 13.75, or Scorching Ray 7.5
    #   3rd level: a sphere 24.95, or Fireball 14.05
    # There can be one sphere in each fight. Recovering a 3rd-level slot gives three large spheres, a small one, two
    # rays and four missiles: 112.6. A 2nd and a 1st would give two of each sphere, two rays and five missiles: 103.65.
    rows = {
        "attack": (6, 6 * fire_bolt),
        "flaming_sphere": (4, 3 * large_sphere + small_sphere),
        "scorching_ray": (2, 2 * scorching_ray),
        "magic_missile": (4, 4 * magic_missile),
        "arcane_recovery": (1, 0),
    }
    assert_day(rules.build("wizard 5", sample=True), rows)


def test_a_berserker_frenzies_in_one_fight(rules):
    # Rage takes the first bonus action, so three turns have the extra attack. It is reckless, with 1d12 + 4 + 2.
    swing = (1 - 0.3**2) * (6.5 + 4 + 2) + (1 - 0.95**2) * 6.5
    day = rpglab.day(rules.build("barbarian 5", sample=True), fights=1)
    assert day.damage.sum() == pytest.approx((4 * 2 + 3) * swing)


# Spells. The figures below are those of the SRD's text.


class Spell(NamedTuple):
    level: int
    classes: str
    # "attack", "sure", "heal", or a save and what is left if it succeeds, as in "dex half" and "dex none".
    how: str
    type: str | None
    # The roll from a slot of its own level, and from one above. A cantrip's are at levels 1 and 5. "3 x" is three hits.
    own: str
    above: str | None
    takes: str = "action"


ARCANE = "sorcerer wizard"
# The caster's modifier is 4. "fiend" is the expanded list of the warlock's patron.
SPELLS = {
    "acid_splash": Spell(0, ARCANE, "dex none", "acid", "1d6", "2d6"),
    "chill_touch": Spell(0, f"{ARCANE} warlock", "attack", "necrotic", "1d8", "2d8"),
    "eldritch_blast": Spell(0, "warlock", "attack", "force", "1d10", "2 x 1d10"),
    "fire_bolt": Spell(0, ARCANE, "attack", "fire", "1d10", "2d10"),
    "poison_spray": Spell(0, f"{ARCANE} druid warlock", "con none", "poison", "1d12", "2d12"),
    "produce_flame": Spell(0, "druid", "attack", "fire", "1d8", "2d8"),
    "ray_of_frost": Spell(0, ARCANE, "attack", "cold", "1d8", "2d8"),
    "sacred_flame": Spell(0, "cleric", "dex none", "radiant", "1d8", "2d8"),
    "shocking_grasp": Spell(0, ARCANE, "attack", "lightning", "1d8", "2d8"),
    "vicious_mockery": Spell(0, "bard", "wis none", "psychic", "1d4", "2d4"),
    "burning_hands": Spell(1, f"{ARCANE} fiend", "dex half", "fire", "3d6", "4d6"),
    "cure_wounds": Spell(1, "bard cleric druid paladin ranger", "heal", None, "1d8 + 4", "2d8 + 4"),
    "guiding_bolt": Spell(1, "cleric", "attack", "radiant", "4d6", "5d6"),
    "healing_word": Spell(1, "bard cleric druid", "heal", None, "1d4 + 4", "2d4 + 4", "bonus"),
    "inflict_wounds": Spell(1, "cleric", "attack", "necrotic", "3d10", "4d10"),
    "magic_missile": Spell(1, ARCANE, "sure", "force", "3 x 1d4 + 1", "4 x 1d4 + 1"),
    "thunderwave": Spell(1, f"{ARCANE} bard druid", "con half", "thunder", "2d8", "3d8"),
    "flaming_sphere": Spell(2, "druid wizard", "dex half", "fire", "2d6", "3d6"),
    "moonbeam": Spell(2, "druid", "con half", "radiant", "2d10", "3d10"),
    "prayer_of_healing": Spell(2, "cleric", "heal", None, "2d8 + 4", "3d8 + 4", "rest"),
    "scorching_ray": Spell(2, f"{ARCANE} fiend", "attack", "fire", "3 x 2d6", "4 x 2d6"),
    "shatter": Spell(2, f"{ARCANE} bard warlock", "con half", "thunder", "3d8", "4d8"),
    "spiritual_weapon": Spell(2, "cleric", "attack", "force", "1d8 + 4", "1d8 + 4", "bonus"),
    "call_lightning": Spell(3, "druid", "dex half", "lightning", "3d10", "4d10"),
    "fireball": Spell(3, f"{ARCANE} fiend", "dex half", "fire", "8d6", "9d6"),
    "lightning_bolt": Spell(3, ARCANE, "dex half", "lightning", "8d6", "9d6"),
    "mass_healing_word": Spell(3, "cleric", "heal", None, "1d4 + 4", "2d4 + 4", "bonus"),
    "spirit_guardians": Spell(3, "cleric", "wis half", "radiant", "3d8", "4d8"),
    "blight": Spell(4, f"{ARCANE} druid warlock", "con half", "necrotic", "8d8", "9d8"),
    "ice_storm": Spell(4, f"{ARCANE} druid", "dex half", "cold", "2d8 + 4d6", "3d8 + 4d6"),
    "arcane_hand": Spell(5, "wizard", "attack", "force", "4d8", "6d8"),
    "cone_of_cold": Spell(5, ARCANE, "con half", "cold", "8d8", "9d8"),
    "flame_strike": Spell(5, "cleric fiend", "dex half", "radiant", "4d6 + 4d6", "4d6 + 5d6"),
    "mass_cure_wounds": Spell(5, "bard cleric druid", "heal", None, "3d8 + 4", "4d8 + 4"),
    "chain_lightning": Spell(6, ARCANE, "dex half", "lightning", "10d8", "10d8"),
    "circle_of_death": Spell(6, f"{ARCANE} warlock", "con half", "necrotic", "8d6", "10d6"),
    "disintegrate": Spell(6, ARCANE, "dex none", "force", "10d6 + 40", "13d6 + 40"),
    "harm": Spell(6, "cleric", "con half", "necrotic", "14d6", "14d6"),
    "heal": Spell(6, "cleric druid", "heal", None, "70", "80"),
    "sunbeam": Spell(6, f"{ARCANE} druid", "con half", "radiant", "6d8", "6d8"),
    "delayed_blast_fireball": Spell(7, ARCANE, "dex half", "fire", "12d6", "13d6"),
    "finger_of_death": Spell(7, f"{ARCANE} warlock", "con half", "necrotic", "7d8 + 30", "7d8 + 30"),
    "fire_storm": Spell(7, "cleric druid sorcerer", "dex half", "fire", "7d10", "7d10"),
    "incendiary_cloud": Spell(8, ARCANE, "dex half", "fire", "10d8", "10d8"),
    "sunburst": Spell(8, f"{ARCANE} druid", "con half", "radiant", "12d6", "12d6"),
    # Its 700 hit points are taken to be shared among four.
    "mass_heal": Spell(9, "cleric", "heal", None, "175", None),
    "meteor_swarm": Spell(9, ARCANE, "dex half", "fire", "20d6 + 20d6", None),
}
# Those that roll no damage and no healing: the level, the classes, and the part of a turn.
OTHER_SPELLS = {
    "bless": (1, "cleric paladin", "action"),
    "divine_favor": (1, "paladin", "bonus"),
    "faerie_fire": (1, "bard druid", "action"),
    "false_life": (1, ARCANE, "action"),
    "hunters_mark": (1, "ranger", "bonus"),
    "mage_armor": (1, ARCANE, "rest"),
    "shield_of_faith": (1, "cleric paladin", "bonus"),
    "blur": (2, ARCANE, "action"),
    "hold_person": (2, f"{ARCANE} bard cleric druid warlock", "action"),
    "haste": (3, ARCANE, "action"),
    "greater_invisibility": (4, f"{ARCANE} bard", "action"),
    "hold_monster": (5, f"{ARCANE} bard warlock", "action"),
    "power_word_kill": (9, f"{ARCANE} bard warlock", "action"),
}
ALL_SPELLS = {
    name: (spell.level, spell.classes, spell.takes) for name, spell in SPELLS.items()
} | OTHER_SPELLS
ARCANA = {"arcanum_circle_of_death": "circle_of_death", "arcanum_finger_of_death": "finger_of_death"}

AC = 15
SAVES = {"str": -2, "dex": 1, "con": 4, "int": -1, "wis": 7, "cha": 0}
TYPES = sorted({spell.type for spell in SPELLS.values() if spell.type})


FOE = {"ac": AC, "hp": 100} | {f"save_{score}": save for score, save in SAVES.items()}


@pytest.fixture(scope="module")
def school():
    """The game with a class that has no feature which changes a spell, and with foes to try spells on."""
    enemies = {"post": {"stats": FOE}, "thick_post": {"stats": FOE | {"hp": 101}}}
    enemies |= {f"{kind}_proof_post": {"stats": FOE | {f"{kind}_share": 0}} for kind in TYPES}
    return rpglab.load(
        {"extends": "srd51", "classes": {"adept": {"values": {"casting": 1}}}, "enemies": enemies}
    )


@functools.cache
def table_of(school, level, against):
    caster = school.build(f"adept {level}", stats={"int": 18}, abilities=list(ALL_SPELLS))
    return rpglab.move_table(caster, against=against, upcast=True)


def row_of(school, name, *, level=20, slot=None, against="post"):
    table = table_of(school, level, against)
    rows = table[table.move == name]
    return (rows[rows.pool == f"slots_{slot}"] if slot else rows).iloc[0]


def mean_effect(spell, roll, proficiency):
    hits, _, dice = roll.rpartition(" x ")
    bonus = proficiency + 4
    if spell.how in ("sure", "heal"):
        one = mean(dice)
    elif spell.how == "attack":
        rolled_again = sum(mean(term) for term in dice.split(" + ") if "d" in term)
        one = (21 - (AC - bonus)) / 20 * mean(dice) + rolled_again / 20
    else:
        score, left = spell.how.split()
        fails = (8 + bonus - SAVES[score] - 1) / 20
        one = fails * mean(dice) + (1 - fails) * (mean_of_half(dice) if left == "half" else 0)
    return int(hits or 1) * one


@pytest.mark.parametrize("name", SPELLS)
def test_a_spell_has_the_dice_and_the_save_of_the_srd(school, name):
    spell = SPELLS[name]
    if spell.level == 0:
        castings = [({"level": 1}, spell.own, 2), ({"level": 5}, spell.above, 3)]
    else:
        castings = [({"slot": spell.level}, spell.own, 6), ({"slot": spell.level + 1}, spell.above, 6)]
    for casting, roll, proficiency in castings:
        if roll:
            row = row_of(school, name, **casting)
            effect = row.heal if spell.how == "heal" else row.damage
            assert effect == pytest.approx(mean_effect(spell, roll, proficiency)), roll


@pytest.mark.parametrize("name", [name for name, spell in SPELLS.items() if spell.type])
def test_a_spell_has_the_type_of_the_srd(school, name):
    assert row_of(school, name, against=f"{SPELLS[name].type}_proof_post").damage == 0


@pytest.mark.parametrize("name", ALL_SPELLS)
def test_a_spell_has_the_level_the_lists_and_the_casting_time_of_the_srd(school, written, name):
    level, classes, takes = ALL_SPELLS[name]
    row = row_of(school, name)
    assert (row.pool, row.takes) == (f"slots_{level}" if level else "", takes)
    assert written[name].get("level", 0) == level
    assert set(written[name]["lists"]) == {
        owner if level else f"{owner}_cantrips" for owner in classes.split()
    }


@pytest.fixture(scope="module")
def written():
    """The abilities as the two files write them, with the keys of `srd51` over those of its base."""
    abilities = {}
    for name in ("classic-d20", "srd51"):
        text = (Path(__file__).parents[2] / "rulesets" / f"{name}.yaml").read_text(encoding="utf-8")
        for key, ability in yaml.safe_load(text)["abilities"].items():
            abilities[key] = abilities.get(key, {}) | ability
    return abilities


def test_every_spell_with_a_move_is_checked(written):
    on_a_list = {name for name, ability in written.items() if ability.get("move") and ability.get("lists")}
    assert on_a_list == {*ALL_SPELLS, *ARCANA}


@pytest.mark.parametrize("name", ARCANA)
def test_a_mystic_arcanum_is_its_spell_once_a_day(school, name):
    warlock = school.build("warlock 13", stats={"cha": 18}, abilities=[name])
    row = rpglab.move_table(warlock, against="post").set_index("move").loc[name]
    spell = SPELLS[ARCANA[name]]
    assert row.damage == pytest.approx(mean_effect(spell, spell.own, proficiency=5))
    assert row.casts_from_full == 1


def test_power_word_kill_fells_a_foe_with_at_most_100_hit_points(school):
    assert row_of(school, "power_word_kill").damage == 100
    assert not row_of(school, "power_word_kill", against="thick_post").usable


def test_spiritual_weapon_gains_a_die_for_every_two_levels(school):
    expected = mean_effect(SPELLS["spiritual_weapon"], "2d8 + 4", proficiency=6)
    assert row_of(school, "spiritual_weapon", slot=4).damage == pytest.approx(expected)
