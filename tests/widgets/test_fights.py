"""The Fights tab."""

import pytest
from user import User

from rpglab.widgets import studio

GAME = {
    "settings": {"max_level": 3},
    "stats": {
        "hp": {"formula": "10 * level", "binds": "health"},
        "atk": {"formula": "class.atk", "binds": "attack"},
        "pace": 9,
    },
    "classes": {"knight": {"values": {"atk": 4}}},
    "combat": {"initiative": "pace"},
    "enemies": {"wolf": {"name": "<b>$Wolf$</b>", "stats": {"hp": 12, "atk": 6, "pace": 1}}},
    "encounters": {"den": {"enemies": {"wolf": 1}, "level": 2}, "pack": {"enemies": {"wolf": 3}}},
}


@pytest.fixture
def user(undrawn, work_done):
    user = User(studio(GAME)).choose("Fights")
    work_done()
    return user


def test_the_chances_follow_the_choices_and_the_rules(user, work_done):
    # Three blows fell the wolf, which has bitten twice by then.
    assert "8 of 20" in user.text
    user.field("At level").choose("1")
    assert user.all(style="stale")
    work_done()
    assert "0 of 10" in user.text
    user.choose("Classes").field("Atk").type("6")
    user.choose("Fights")
    work_done()
    assert "4 of 10" in user.text


def test_the_party_and_its_foes_are_chosen(user, work_done):
    user.field("Party").choose("Knight")
    user.choose("Foes of my choice").field("Foes").choose("<b>$Wolf$</b>")
    work_done()
    assert "Against 2 × <b>$Wolf$</b>" in user.text
    assert "2 Knight ×" in user.buttons
    user.click("2 Knight ×").click("Knight ×")
    assert "Add someone to the party." in user.text


def test_the_log_tells_one_fight(user, work_done):
    user.choose("Log")
    work_done()
    assert "The party wins after 3 rounds." in user.text
    assert "Knight Attack <b>$Wolf$</b> 4 damage 8" in user.text


def test_the_heat_map_and_the_day_are_drawn_and_a_row_chooses_its_encounter(user, work_done):
    user.choose("By level")
    work_done()
    assert "Den at level 2" in user.text
    (overlay,) = user.all(style="chart-overlay")
    overlay._handle_custom_msg({"event": "choose", "name": "Pack"}, [])
    work_done()
    assert "Against Pack" in user.text
    user.choose("A day's damage")
    work_done()
    assert user.picture.startswith(b"\x89PNG")


def test_the_party_follows_a_renaming_and_takes_the_character(user):
    user.choose("Classes").answer("Rename", "Guard").choose("Builds").click("Guard 1").choose("Fights")
    user.field("Party").choose("Guard 1, from Builds")
    assert {"Guard ×", "Guard 1, from Builds ×"} <= set(user.buttons)


def test_a_game_that_cannot_fight_says_what_it_lacks(undrawn, work_done):
    user = User(studio({"stats": {"wit": 1}, "classes": {"a": {}, "b": {}}})).choose("Fights")
    work_done()
    assert "set Binds to Health" in user.errors[0]


def test_the_choices_outlast_renaming_deleting_and_undoing(user, work_done):
    user.choose("Pack").choose("Classes").answer("Rename", "Guard").choose("Encounters").choose("Pack")
    user.answer("Rename", "Horde").choose("Fights")
    work_done()
    assert "Against Horde" in user.text
    assert "Knight ×" in user.click("Undo").click("Undo").buttons
    user.choose("Classes").part("part").choose("Classes")
    user.answer("Copy", "Page").choose("Fights").field("Party").choose("Page")
    assert "Page ×" not in user.choose("Classes").click("Delete").choose("Fights").buttons
    assert "Page ×" in user.click("Undo").buttons


def test_a_character_is_named_by_the_level_at_which_it_fights(user, work_done):
    user.choose("Builds").click("Knight 1").choose("Fights").field("Party").choose("Knight 1, from Builds")
    user.field("At level").choose("3")
    work_done()
    assert ("Knight 3" in user.text, "Knight 1" in user.text) == (True, False)
