"""Class pages and tables into `srd51`. Expected numbers are the SRD's, or are worked out by hand."""

import io
import warnings
from contextlib import redirect_stderr
from typing import NamedTuple

import pytest

import rpglab
from rpglab.engine import compiled_of, new_sample

WARDEN = """# Warden
A warden's strength is in the land.

#### Quick Build
First, make Dexterity your highest ability score, followed by Wisdom.

<div class='classTable wide'>

##### The Warden
| Level | Proficiency Bonus | Features | Thorn Die | Speed | Cantrips Known | 1st | 2nd |
|:-:|:-:|:--|:-:|:-:|:-:|:-:|:-:|
| 1st | +2 | Thorns (1 use), Second Wind, Unarmored Defense | 1d4 | +5 ft. | 1 | — | — |
| 2nd | +2 | Spellcasting, Fighting Style | 1d4 | +5 ft. | 1 | 2 | — |
| 3rd | +2 | Ability Score Improvement | 1d4 | +5 ft. | 1 | 3 | — |
| 4th | +2 | Thorns improvement | 1d4 | +5 ft. | 2 | 3 | — |
| 5th | +3 | Extra Attack | 1d6 | +10 ft. | 2 | 4 | 2 |
</div>

- **Hit Dice:** 1d10 per warden level
- **Armor:** Light and medium armor
- **Weapons:** Simple weapons, rapiers, firearms
- **Saving Throws:** Constitution, Wisdom
- **Skills:** Choose two from Animal Handling, Nature,
  and Survival

### Multiclassing
You must have a Dexterity score of 13 and a Wisdom score of 15.

### Level 1 - Unarmored Defense
Out of armor, your AC equals 10 + your Dexterity modifier + your Wisdom modifier.

### Thorns
*1st-level warden feature*

Your blows tear.

#### Spellcasting Ability
Wisdom is your spellcasting ability, for the strength of your roots.

| Level | Spells |
|-|-|
| 3rd | entangle |

# Druid
| Level | Features | Cantrips Known | Spell Slots | Slot Level |
|-|-|-|-|-|
| 1 | Pact Magic | 2 | 1 | 1st |
| 2 | — | 2 | 3 | 2nd |

**Hit Die:** :: d6
"""
SEER = """Level,Features,1st,2nd,3rd,4th,5th,6th,7th,8th,9th
1st,Rage,2,-,-,-,-,-,-,-,-
2nd,,3,-,-,-,-,-,-,-,-
3rd,,4,2,-,-,-,-,-,-,-
4th,Ability Score Improvement,4,3,-,-,-,-,-,-,-
5th,Extra Attack,4,3,2,-,-,-,-,-,-
"""
# Half a caster that rounds up, but for a slot of the 3rd level.
ODD = "Level,1st,2nd,3rd\n1,2,0,0\n2,2,0,0\n3,3,0,1\n"


class Imported(NamedTuple):
    rules: rpglab.Ruleset
    warned: str
    printed: str


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for name, text in {"page.md": WARDEN, "seer.csv": SEER, "odd.csv": ODD}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def result(folder):
    with warnings.catch_warnings(record=True) as caught, redirect_stderr(io.StringIO()) as printed:
        warnings.simplefilter("always")
        rules = rpglab.import_table(
            [folder / name for name in ("seer.csv", "odd.csv", "page.md")], into="srd51"
        )
    return Imported(rules, "\n".join(str(each.message) for each in caught), printed.getvalue())


def values(rules, path, *stats, **choices):
    build = rules.build(path, check=False, **choices)
    return [build.value(stat) for stat in stats]


def test_a_page_gives_the_hit_die_training_and_gate(result):
    assert values(result.rules, "warden 5", "hp", "save_wis", "save_str") == [10 + 4 * 6, 3, 0]
    warden = result.rules.get("classes.warden")
    assert warden["trained"] == {
        "save": ["con", "wis"],
        "armor": ["light", "medium"],
        "weapon": ["simple", "rapier"],
    }
    assert warden["skills"] == {"count": 2, "from": ["animal_handling", "nature", "survival"]}
    assert warden["multiclass"] == "dex >= 13 and wis >= 15"
    assert "line 21, this is not understood, and is left out: “firearms”" in result.warned


def test_a_page_gives_attacks_improvements_and_casting(result):
    scores = {"dex": 14, "wis": 16, "cha": 20}
    assert values(result.rules, "warden 4", "attacks", "asi", "cantrips") == [1, 1, 2]
    assert values(result.rules, "warden 3", "asi") == [1]
    assert values(result.rules, "warden 5", "attacks", "spell_dc", "ac", stats=scores) == [
        2,
        8 + 3 + 3,
        10 + 2 + 3,
    ]
    # Half of 5, rounded down, and 1 make a caster of level 3.
    assert values(result.rules, "warden 5 / wizard 1", "slots_1", "slots_2") == [4, 2]


def test_only_its_own_columns_are_stored_and_a_namesake_is_not_the_rulesets(result):
    columns = result.rules.get("tables.warden_table.columns")
    assert columns == ["level", "thorn_die", "warden_speed", "cantrips"]
    assert values(result.rules, "warden 5", "speed", "warden_speed", "thorn_die") == [30, 10, 3.5]
    assert values(result.rules, "warden 5", "has.second_wind", "has.warden_second_wind") == [0, 1]
    assert "do not get its numbers: Second Wind (`second_wind`)" in result.warned
    assert "leaves out 1 other table" in result.warned


def test_it_ends_with_the_features_that_have_no_numbers(result):
    assert (
        "  [ ] Thorns, at levels 1 and 4: `abilities.warden_thorns`\n"
        "  [ ] Second Wind, at level 1: `abilities.warden_second_wind`\nHomebrew Druid"
    ) in result.printed


def test_its_sample_has_its_main_score_trained_gear_and_spells(result):
    sample = result.rules.build("warden 5", sample=True)
    assert (sample.value("dex"), sample.value("wis")) == (15 + 1 + 2, 14 + 1)
    assert sample.value("has.scale_mail and has.fighting_style_archery and has.hunters_mark")
    assert sample.value("has.light_crossbow or has.rapier")
    assert "Warden: Which lists does it pick from? Those of Druid and Ranger are assumed" in result.warned


def test_a_sample_with_another_main_score_gets_a_weapon_for_that(result):
    archer = {
        "values": {"hit_die": 10},
        "multiclass": "str >= 13 or dex >= 13",
        "trained": {
            "armor": ["light", "medium", "heavy"],
            "weapon": ["simple", "martial"],
            "save": ["str", "con"],
        },
        "sample_choices": {"improve": ["dex"]},
    }
    sample = new_sample(compiled_of(result.rules.edit({"classes.archer": archer})), "archer")
    assert sample.model == "fighter"
    assert sample.changes["classes", "archer", "sample"]["dex"] == 15
    assert {"rapier", "longbow"} & set(sample.changes["classes", "archer", "sample_choices", "gear"])


def test_a_second_class_has_its_own_part_of_the_page_and_leaves_the_books_alone(result):
    assert values(result.rules, "homebrew_druid 2", "hp", "pact_slots", "pact_level", "slots_1") == [
        10,
        3,
        2,
        0,
    ]
    assert values(result.rules, "druid 2", "hp", "slots_1") == [13, 3]
    assert result.rules.get("classes.homebrew_druid.trained") is None
    assert "Homebrew Druid: Which saves is it trained in?" in result.warned


def test_a_table_alone_gives_two_attacks_its_slots_and_a_question(result):
    assert values(result.rules, "seer 5", "attacks", "slots_1", "slots_2", "slots_3", "slots_4") == [
        2,
        4,
        3,
        2,
        0,
    ]
    assert values(result.rules, "seer 5 / cleric 2", "slots_3", "slots_4") == [3, 1]
    assert "Seer: What is its hit die?" in result.warned
    assert "`8`, is assumed. To answer in the rules, set `classes.seer.values.hit_die`" in result.warned
    assert "Warden: What is its hit die?" not in result.warned
    assert "with its numbers: Rage (which follows the level in Barbarian)" in result.warned


def test_slots_that_match_nothing_hold_alone_and_are_asked_about(result):
    assert values(result.rules, "odd 3", "slots_1", "slots_2", "slots_3", "top_slot") == [3, 0, 1, 3]
    # Three first-level slots of 1d8 and one of 3d8, with no modifier.
    assert values(result.rules, "odd 3", "day_healing", picks=["cure_wounds"]) == [6 * 4.5]
    # Half of 3, rounded up, and 1.
    assert values(result.rules, "odd 3 / wizard 1", "slots_1", "slots_2", "slots_3") == [4, 2, 0]
    assert "The closest is “half caster rounding up”, which differs at level 3." in result.warned


def test_the_words_stand_in_the_way_of_no_deletion(result):
    rules = result.rules
    features = [{"level": 1, "abilities": ["eldritch_blast"]}]
    owners = dict.fromkeys(["classes.warlock.features", "classes.homebrew_druid.features"], features)
    edited = rules.edit(owners | {"abilities.pact_magic": None})
    assert edited.get("abilities.pact_magic") is None
