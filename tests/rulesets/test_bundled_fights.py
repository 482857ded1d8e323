"""The bundled games' enemies and moves, against the figures of their sources."""

import pytest

import rpglab
from rpglab.engine import compiled_of


@pytest.fixture(scope="module")
def srd():
    return rpglab.load("srd51")


def damage_by_move(build, against):
    return rpglab.move_table(build, against).set_index("move")["damage"]


@pytest.mark.parametrize(
    "name", ["srd51", "classic-rpg", "trait-deck", "trait-deck-social", "trait-deck-fantasy"]
)
def test_each_encounter_can_be_fought_and_is_in_reach_at_its_level(name):
    rules = rpglab.load(name)
    assert not compiled_of(rules).fights.postponed_faults
    for encounter in rules.encounters:
        level = rules.get(("encounters", encounter, "level")) or 1
        assert rpglab.encounter_table(rules, encounter, levels=level, runs=30).loc[0, "win"] > 0.3, encounter


def test_every_monster_has_a_sheet_and_its_moves(srd):
    post = srd.build(stats={"ac": 10})
    harmless = [name for name in srd.enemies if not damage_by_move(srd.enemy(name), post).any()]
    assert len(srd.enemies) == 334
    assert harmless == ["frog", "sea_horse", "shrieker", "vampire_mist"]


def test_multiattack_and_breath(srd):
    post = srd.build(stats={"ac": 20, "save_dex": 0})
    # At +10 it hits on 10 to 19, and is critical on 20. The bite is 2d10 + 6 + 1d6, and each claw 2d6 + 6.
    dragon = damage_by_move(srd.enemy("young_red_dragon"), post)
    assert dragon["attack"] == pytest.approx(0.55 * (20.5 + 2 * 13) + 0.05 * (14.5 + 2 * 7))
    # 16d6 against DC 17, of which half is rounded down.
    assert dragon["monster_breath"] == pytest.approx(0.8 * 56 + 0.2 * 27.75)


def test_resistance_immunity_and_weakness(srd):
    wizard = srd.build("wizard 5", sample=True)
    assert damage_by_move(wizard, "young_red_dragon")[["fire_bolt", "fireball"]].tolist() == [0, 0]
    # A mace deals 1d6 + 2 at +4, and a skeleton has AC 13 and takes double.
    cleric = srd.build("cleric 1", sample=True)
    assert damage_by_move(cleric, "skeleton")["attack"] == pytest.approx(2 * (0.6 * 5.5 + 0.05 * 3.5))
    assert damage_by_move(cleric, "werewolf_hybrid")["attack"] == 0
    armed = srd.edit({"knobs.magic_weapons_level": 1}).build("cleric 1", sample=True)
    assert damage_by_move(armed, "werewolf_hybrid")["attack"] > 0


def test_rage_halves_blows_and_reckless_attack_gives_them_advantage(srd):
    barbarian = srd.build("barbarian 2", sample=True)
    # It has AC 14 and goes first, and the foe's one attack is +0 for 10, which hits on 14 or more.
    stats = {
        "hp": 999,
        "initiative": -99,
        "turn": "turn_damage(target_ac, attack(0, 10), advantage = attack_advantage)",
    }
    foe = srd.build(stats=stats)

    def taken(*moves):
        members = rpglab.encounter(
            barbarian, foe, runs=20_000, max_rounds=1, tactics=[*moves, "attack"]
        ).members
        return members.loc[0, "health"] - members.loc[0, "health_left"]

    assert taken() == pytest.approx(0.35 * 10, abs=0.12)
    assert taken("rage") == pytest.approx(0.35 * 5, abs=0.06)
    assert taken("rage", "reckless_attack") == pytest.approx((1 - 0.65**2) * 5, abs=0.06)


def test_srd51_has_the_books_experience(srd):
    assert srd.build("fighter 5").progression(["experience"])["experience"].tolist() == [
        0,
        300,
        900,
        2700,
        6500,
    ]
    table = rpglab.encounter_table(srd, "ogre_brothers", levels=3, runs=1)
    assert table.loc[0, ["experience", "fights_to_level"]].tolist() == [2 * 450 / 4, 8]


def test_a_character_saved_with_experience_keeps_its_level(srd, tmp_path):
    file = tmp_path / "hero.yaml"
    file.write_text("format: 1\npath: fighter 3\nlevel: 3\nexperience: 75\n", encoding="utf-8")
    hero = srd.load_build(file)
    assert (hero.level, hero.experience, hero.problems) == (3, 75, [])


def test_guard_break_stuns_35_times_in_a_hundred():
    rules = rpglab.load("classic-rpg")
    post = rules.build(stats={"hp": 9999, "atk": 1})
    fight = rpglab.encounter(
        rules.build("warrior 3"), post, runs=4000, max_rounds=20, tactics=["guard_break"]
    )
    # The post has its first turn safely in half of the fights.
    turns = fight.moves.query("side == 'enemies'")["uses"].sum()
    assert turns == pytest.approx(20 * 0.65 + 0.35 / 2, abs=0.12)


def test_the_deck_fights_groups_by_its_wound_rule():
    deck = rpglab.load("trait-deck")
    one, two = (rpglab.encounter([deck.build()] * size, {"ruffian": 1}, runs=4000) for size in (1, 2))
    assert one.win == pytest.approx(0.5, abs=4 * one.error)
    assert two.win > 0.85
    assert 3 * two.win <= two.members["damage"].sum() <= 3 * two.win + 2 * two.lose
