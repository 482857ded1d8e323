"""Moves, enemies and encounters as data: their faults, their tables, and what they must not break in older files."""

import pytest
from den import den

import rpglab
from rpglab.engine import compiled_of

HEAD = "stats:\n  hp: {default: 9, binds: health}\n  mp: {pool: true}\n  atk: {binds: attack}\n"
BESTIARY = {
    "tables.beasts": {
        "columns": ["name", "level", "Max HP", "bite", "notes"],
        "rows": [["Giant rat", 1, 7, "1d4+1", None], ["Hag", 3, 40, 5, "Curses; Flight"]],
    },
    "enemies.beasts": {
        "table": "beasts",
        "level": "row.level",
        "stats": {"hp": "row.max_hp", "atk": "2 * row.bite"},
        "experience": "10 * row.level",
        "unmodelled": "row.notes",
    },
}


@pytest.mark.parametrize("lenient", ["false", "true"])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("abilities:\n  zap:\n    move: {damage: atck}", "line 7.*`atck`.*Did you mean `atk`"),
        ("abilities:\n  zap:\n    move: {damage: foe.atck}", "line 7.*`atck`"),
        ("abilities:\n  zap:\n    move: {damage: 1 +}", "line 7"),
        ("abilities:\n  zap:\n    cost: {mana: 1}\n    move: 3", "line 7.*no stat `mana`"),
        ("abilities:\n  zap:\n    cost: {atk: 1}\n    move: 3", "line 7.*`atk` is not a pool"),
        ("abilities:\n  zap:\n    move: {damage: tier}", "line 7.*`tier`"),
        ("abilities:\n  zap:\n    move: {damage: 1, tier: 1}", "line 7.*No pool has a tier"),
        ("abilities:\n  zap:\n    move: {damage: 1, type: fire}", "line 7.*no type of damage `fire`"),
        ("abilities:\n  zap:\n    move: {condition: hexed}", "line 7.*no condition `hexed`"),
        ("abilities:\n  zap:\n    move: {target: foes}", "line 7.*does nothing"),
        (
            "abilities:\n  zap:\n    move: {damage: 1, chance: 50}",
            "line 7.*`chance` does nothing without `condition`",
        ),
        ("abilities:\n  zap:\n    move: {damage: 1, reach: 2}", "line 7.*`target: foes`"),
        ("abilities:\n  zap:\n    move: {damage: 1, target: all}", "line 7.*must be 'foe'"),
        ("combat:\n  initiative: foe.atk", "line 6.*no foe at hand"),
        ("combat:\n  damage: foe.health_left", "line 6.*only in a move or in tactics"),
        ("classes:\n  mage:\n    tactics: [zap]", "line 7.*no move `zap`"),
        ("enemies:\n  rat: {gear: [club]}", "line 6.*no item `club`"),
        ("enemies:\n  rat: {table: rats}", "line 6.*no table `rats`"),
        ("enemies:\n  rat: {}\nencounters:\n  den: {enemies: {rats: 2}}", "line 8.*Did you mean `rat`"),
        ("encounters:\n  trip: {series: [trip]}", "line 6.*in a circle"),
    ],
)
def test_a_fault_is_refused_at_load_with_its_line(tmp_path, text, message, lenient):
    file = tmp_path / "game.yaml"
    file.write_text(f"{HEAD}{text}\nsettings: {{lenient: {lenient}}}\n", encoding="utf-8")
    with pytest.raises(rpglab.Error, match=f"(?s){message}"):
        rpglab.load(file)


def test_an_enemy_has_a_sheet_and_fights_duels():
    rules = den()
    assert rules.enemies == ["wolf"]
    assert rules.build("wolf").sheet()["hp"] == 12
    assert rules.build("Wolf", stats={"hp": 20}).value("atk") == 4
    assert rpglab.duel("wolf", rules.build()).lose == rpglab.duel(rules.build(), rules.enemy("wolf")).win == 1


def test_a_table_serves_as_enemies_and_an_edit_of_it_reaches_them():
    rules = den(BESTIARY)
    assert rules.enemies == ["Giant rat", "Hag", "wolf"]
    rat = rules.enemy("giant_rat")
    assert (rat.name, rat.level, rat.value("hp"), rat.value("atk")) == ("Giant rat", 1, 7, 7)
    fight = rpglab.encounter(rules.build(), {"Hag": 2}, runs=1)
    assert (fight.experience, fight.unmodelled) == (60, {"Hag": ["Curses", "Flight"]})
    assert rules.edit({"tables.beasts.Hag.Max HP": 50}).enemy("hag").value("hp") == 50
    changed = rules.edit({"enemies.hag": {"stats": {"hp": 1}, "abilities": "fire"}}).enemy("hag")
    assert (changed.value("hp"), changed.value("atk"), changed.value("has.fire")) == (1, 10, 1)


def test_faults_of_a_table_of_enemies_name_their_cause():
    with pytest.raises(rpglab.Error, match="no column `helth`"):
        den(BESTIARY | {"enemies.beasts.stats.hp": "row.helth"})
    with pytest.raises(rpglab.Error, match="The row `Giant rat` has nothing under `notes`"):
        den(BESTIARY | {"enemies.beasts.stats.hp": "row.notes"}).enemy("Giant rat")
    unused = den({"tables.beasts": {"columns": ["name", "hp"], "rows": [["Hag", 40]]}})
    with pytest.raises(rpglab.Error, match=r"`beasts: \{table: beasts, stats: \{hp: row.hp\}\}`"):
        rpglab.encounter(unused.build(), {"Hag": 1})


def test_renaming_and_saving_keep_a_fight_as_it_is(tmp_path):
    rules = den(
        BESTIARY | {"builds.ann": {"abilities": "fire", "tactics": [{"move": "fire", "when": "foe.atk > 1"}]}}
    )
    for section, old in [
        ("stat", "atk"),
        ("stat", "hp"),
        ("ability", "fire"),
        ("enemy", "wolf"),
        ("table", "beasts"),
    ]:
        rules = rules.rename(section, old, f"new_{old}")
    rules = rpglab.load(rules.save(tmp_path / "game.yaml"))
    assert rpglab.encounter(rules.build("ann"), "den", runs=1).members.loc[0, "health_left"] == 18
    assert rules.enemy("hag").value("new_atk") == 10
    saved = rules.load_build(rules.build("ann").save(tmp_path / "ann.yaml"))
    assert rpglab.encounter(saved, "den", runs=1).mean_rounds == 3
    with pytest.raises(rpglab.Error, match="is used by the encounter Den"):
        rules.edit({"enemies.new_wolf": None})


def test_experience_can_be_read():
    rules = den({"classes": {"fast": {"exp_curve": "5 * classlevel"}, "slow": {}}, "class_rules.multi": {}})
    assert rules.build("slow 4").progression(["experience"])["experience"].tolist() == [0, 20, 60, 120]
    mixed = rules.build("fast 1 / slow 2", experience=17)
    assert mixed.progression(["experience"])["experience"].tolist() == [0, 10, 17]
    assert den({"stats.experience": 3}).build().value("experience") == 3


def test_a_rulesets_own_names_come_first():
    rules = rpglab.load(
        {
            "extends": "srd51",
            "stats": {"tier": 9, "health_left": 2},
            "tables": {"day": {"rows": [{"n": 1, "light": 12}]}},
        }
    )
    wizard = rules.build("wizard 5", sample=True)
    assert wizard.value("day(1)") == 12
    assert wizard.value("day_dpr") == rpglab.load("srd51").build("wizard 5", sample=True).value("day_dpr")


@pytest.mark.parametrize(
    "patch",
    [
        {"abilities": {"fireball": None, "hunters_mark": None, "rage": {"move": False}}},
        {"stats": {"slots_9": None}},
        {"abilities": {"fireball": {"cost": {"int": 1}}}},
    ],
)
def test_a_file_that_deletes_from_srd51_still_loads_and_fights(patch):
    rules = rpglab.load({"extends": "srd51"} | patch)
    assert rpglab.encounter(rules.build("wizard 5", sample=True), {"rat": 1}, runs=5).win == 1


def test_a_fault_that_a_deletion_leaves_in_bundled_moves_waits_for_a_fight():
    for rules in (
        rpglab.load({"extends": "srd51", "stats": {"spell_dc": None}}),
        rpglab.load("srd51").edit({"stats.spell_dc": None}),
    ):
        fighter = rules.build("fighter 1", sample=True)
        assert rpglab.duel(fighter, fighter).win == pytest.approx(0.5)
        with pytest.raises(rpglab.Error, match="`spell_dc` is not"):
            rpglab.encounter(fighter, fighter)


def test_a_file_that_replaces_the_bundled_table_of_enemies_still_loads():
    table = {"columns": ["name", "level", "hp", "atk", "def"], "rows": [["Slime", 1, 9, 3, 0]]}
    rules = rpglab.load({"extends": "classic-rpg", "tables": {"enemies": table}})
    assert rules.enemies == ["Slime"]


def test_bundled_enemies_are_read_on_first_use_from_any_copy(tmp_path):
    rules = rpglab.load("srd51")
    rules.build("fighter 3 / rogue 1", check=False).sheet()
    assert not compiled_of(rules).document.grids
    copy = rpglab.load(rules.edit({"enemies.ogre.stats.hp": 80}).save(tmp_path / "mine.yaml"))
    assert (copy.enemy("ogre").value("hp"), copy.enemy("ogre").value("ac")) == (80, 11)
