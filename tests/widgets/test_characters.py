"""Characters, hands and pins: naming them, keeping them, undoing them, and how they follow the rules."""

import ipywidgets as ui
import pytest
from user import User

import rpglab
from rpglab import widgets

pytestmark = pytest.mark.usefixtures("undrawn")
GAME = {
    "settings": {"max_level": 5},
    "budgets": {"standard": 4},
    "stats": {"agility": 2},
    "checks": {
        "test": {"inputs": {"difficulty": 7}, "roll": "(rating)d6", "outcomes": {"hit": "roll >= difficulty"}}
    },
    "actions": {"dodge": "agility"},
    "classes": {"dancer": {"stats": {"agility": "classlevel"}}},
    "traits": {"agile": {"cost": 3, "modifiers": {"stat": "agility", "add": 1}}, "bold": {"cost": 1}},
}


def in_tab(user, tab):
    user.part("tabs").choose(tab)
    return user


def name_it(user, name):
    (box,) = [each for each in user.all(ui.Text) if each.placeholder == "Its name"]
    return user.set(box, name)


@pytest.fixture
def user(skirmish):
    return in_tab(User(widgets.studio(skirmish)), "Builds")


def test_a_character_and_a_pin_are_named_saved_and_opened_again(user, skirmish_file):
    user.click("Scout 1").click("Scout 2").click("Pin to compare").part("pins").type("Fleet")
    name_it(user.click("Guard 1"), "Old Tam").field("Vit").type("9")
    assert "2 unsaved changes" in user.buttons
    assert "does not have Old Tam and Fleet yet" in user.click("Save").part("question").text
    user.click("Keep and save")
    assert user.editor._session.unsaved.total == 0
    assert rpglab.load(skirmish_file).get("builds") == {
        "old_tam": {"name": "Old Tam", "path": "scout 2 / guard 1", "stats": {"vit": 9}},
        "fleet": {"path": "scout 2"},
    }
    again = in_tab(User(widgets.studio(skirmish_file)), "Builds").choose("Old Tam")
    assert (again.editor.build.name, again.editor.build.value("vit")) == ("Old Tam", 9)
    assert again.editor._session.unsaved.total == 0


def test_a_hand_is_kept_and_opened_again():
    user = User(widgets.trait_editor(GAME)).click("Agile · 3")
    name_it(user, "Acrobat").click("Keep").click("Save")
    assert User(widgets.trait_editor("my-ruleset.yaml")).choose("Acrobat").editor.build.points == 3


def test_a_kept_character_never_stands_in_for_a_path(user):
    user.click("Scout 1").field("Vit").type("9")
    assert user.click("Keep").editor.rules.build("scout 1").value("vit") == 5
    assert user.editor.rules.build("My Scout 1").value("vit") == 9
    assert "path" in name_it(user, "Scout 3").click("Keep").errors[0]


@pytest.mark.parametrize(
    ("answer", "paths"),
    [("Replace it", {"tam": "scout 2"}), ("Keep both", {"tam": "scout 1", "tam_2": "scout 2"})],
)
def test_keeping_asks_before_it_replaces(user, answer, paths):
    name_it(user.click("Scout 1"), "Tam").click("Keep").click("Scout 2").click("Keep").click(answer)
    assert {name: build["path"] for name, build in user.editor.rules.get("builds").items()} == paths


def test_undo_covers_the_character_and_the_pins(user):
    user.click("Scout 1").click("Pin to compare").click("Guard 1").part("pins").click("×")
    assert "Undid unpinning Scout 1." in user.click("Undo").text
    user.part("pins").click("Open")
    assert user.editor.build.classes == {"scout": 1}
    assert user.click("Undo").editor.build.classes == {"scout": 1, "guard": 1}
    user.click("Undo").click("Undo").click("Undo")
    assert (user.editor.build.classes, user.part("pins").buttons) == ({}, [])


def test_a_pin_follows_a_renamed_class(user):
    user.click("Scout 1").click("Pin to compare").choose("Nothing").click("Guard 1")
    in_tab(user, "Classes").choose("Scout").answer("Rename", "Ranger").field("Toughness").type("20")
    assert b"Ranger 1,1,35" in in_tab(user, "Builds").picture  # 20 + 5 * 3
    assert not user.errors


def test_a_plotted_build_shows_its_problems():
    rules = rpglab.load("classic-d20")
    user = User(widgets.build_editor(rules.build("fighter 1 / wizard 1", check=False))).choose("Curves")
    assert "is plotted, but breaks a rule" in user.part("illegal").text
    assert "Intelligence 13" in user.part("illegal").text


def test_the_classes_panel_says_when_a_curve_is_of_an_illegal_build(skirmish, work_done):
    user = User(widgets.studio(skirmish.edit({"classes.scout.requires": "vit >= 9"})))
    work_done()
    assert "Scout is plotted, but breaks a rule" in user.text


def test_a_deleted_card_drops_from_the_hand():
    user = User(widgets.trait_editor(GAME)).click("Agile · 3").click("Bold · 1")
    user.choose("Edit cards").click("Delete")
    assert "had the trait card Agile, and now goes without" in user.text
    assert (user.editor.build.points, user.errors) == (1, [])
    assert user.click("Undo").editor.build.points == 4


def test_traits_shows_the_character_of_builds():
    user = in_tab(User(widgets.studio(GAME)), "Builds").click("Dancer 1")
    assert "Dodge 1 1d6 0.0%" in in_tab(user, "Traits").text
    user.click("Agile · 3")
    assert in_tab(user, "Builds").click("Dancer 2").editor.build.rating("dodge") == 3


def test_a_level_that_is_taken_back_takes_its_picks():
    user = User(widgets.build_editor("classic-d20")).click("Wizard 1")
    user.field("Picks").choose("Magic Missile")
    assert "Magic Missile ×" not in user.click("Take back a level").buttons
    assert not [problem for problem in user.editor.build.problems if "Missile" in problem]


def test_gear_and_a_first_class_come_in_any_order():
    early, late = (User(widgets.build_editor("classic-d20")) for _ in range(2))
    early.field("Equipped").choose("Rapier")
    early.click("Paladin 1")
    late.click("Paladin 1").field("Equipped").choose("Rapier")
    assert early.editor.build.value("ac") == 16 + 2
    assert dict(early.editor.build.sheet()) == dict(late.editor.build.sheet())


def test_a_score_shows_its_base_apart_from_what_the_people_adds():
    user = User(widgets.build_editor("classic-d20"))
    user.field("People").choose("Hill Dwarf")
    score = user.field("Constitution")
    assert (score.box.placeholder, score.text) == ("10", "Constitution +2 Hill Dwarf = 12")
    assert score.type(score.box.placeholder).editor.build.value("con") == 12


def test_a_second_weapon_a_split_improvement_and_a_half_elfs_scores_are_offered():
    user = User(widgets.build_editor("srd51"))
    for level in range(1, 5):
        user.click(f"Monk {level}")
    user.field("People").choose("Half-Elf")
    user.field("Picks").choose("Dexterity +1")
    user.field("Equipped").choose("Dagger, as the second of a pair")
    for choice in ("Strength", "Wisdom +1"):
        user.field("Improve").choose(choice)
    sheet = user.editor.build.sheet()
    assert [sheet[name] for name in ("str", "dex", "wis", "second_weapon_damage")] == [11, 11, 11, 2.5]
    assert (user.click("Wisdom +1 ×").editor.build.value("str"), user.errors) == (12, [])
