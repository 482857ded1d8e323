"""The Balance tab, and the bands along the sliders."""

from pathlib import Path

import ipywidgets as ui
import pytest
from user import User

import rpglab
from rpglab.widgets import studio

GAME = {
    "name": "Trio",
    "settings": {"max_level": 4},
    "knobs": {"base": {"value": 4, "min": 0, "max": 20}},
    "stats": {"hp": {"formula": "base + class.hp", "binds": "health"}},
    "class_rules": {"multi": {}},
    "classes": {
        "knight": {"values": {"grit": 10, "hp": "own.grit * classlevel"}},
        "mage": {"values": {"grit": 2, "hp": "own.grit * classlevel"}},
        "monk": {"values": {"grit": 4, "hp": "own.grit * classlevel + 9"}},
    },
    "goals": {"close": {"require": "lowest(hp) >= 0.4 * highest(hp)", "levels": [4]}},
}


@pytest.fixture
def user(undrawn):
    return User(studio(GAME)).choose("Balance")


def line_with(user, words):
    return next(User(line, user.editor) for line in user.all(style="finding") if words in User(line).text)


def test_a_finding_leads_to_its_class(user, work_done):
    assert "Comparing the classes" in user.text
    work_done()
    assert user.picture.startswith(b"\x89PNG")
    line_with(user, "Too weak. Mage").click("Open")
    assert "Mage" in user.part("title").text


def test_the_verdict_on_a_deck_says_where_its_cards_are_judged(undrawn, work_done):
    user = User(studio("trait-deck")).choose("Balance")
    work_done()
    assert "Single cards are not judged here. The report" in user.text


def test_a_dip_opens_as_the_build_that_was_measured(undrawn, work_done):
    game = rpglab.load(GAME).edit({"stats.wit": 8, "classes.monk.multiclass": "wit >= 13"})
    user = User(studio(game)).choose("Balance")
    work_done()
    line_with(user, "beats every pure class").click("Open")
    build = user.editor.build
    # 4 + 3 * 10 + (4 + 9), with the wit that a monk needs.
    assert (build.value("hp"), build.value("wit"), list(build.problems)) == (47, 13, [])


def test_the_strongest_build_opens_and_the_last_character_is_pinned(user, work_done):
    user.choose("Builds").click("Mage 1").choose("Balance").choose("Strongest builds").choose("4").click(
        "Search"
    )
    work_done()
    assert "Hp at level 4" in user.text
    line_with(user, "47").click("Open")
    assert user.editor.build.classes == {"knight": 3, "monk": 1}
    assert "Mage 1 is pinned" in user.text


def test_an_answer_for_earlier_rules_says_so_and_can_be_renewed(user, work_done):
    user.choose("Strongest builds").choose("4").click("Search")
    work_done()
    user.choose("Classes").field("Grit").type("20")
    user.choose("Balance")
    assert "for earlier rules" in user.text
    assert user.all(style="stale")
    user.click("Work it out")
    work_done()
    assert ("84" in user.text, "earlier" in user.text, user.all(style="stale")) == (True, False, [])


def test_work_can_be_stopped_and_is_dropped_when_the_rules_change(user, work_done):
    user.click("Stop")
    work_done()
    assert ("was stopped" in user.text, user.all(style="finding")) == (True, [])
    user.choose("Strongest builds").click("Search").choose("Classes").field("Grit").type("20")
    user.choose("Balance")
    work_done()
    assert (user.all(style="finding"), "Searching was stopped" in user.text) == ([], True)


def test_a_faulty_condition_is_told_in_place(user, work_done):
    user.choose("Strongest builds").field("Only if").type("hq > 1").enter()
    work_done()
    assert "hq is not a stat" in user.errors[0]


def test_a_fix_is_shown_and_applied_as_one_edit(user, work_done):
    user.choose("Goals")
    work_done()
    assert "1 broken" in user.text
    assert user.picture.startswith(b"\x89PNG")
    user.click("Find a fix")
    work_done()
    # (base + 8) / (base + 40) reaches 0.4 at 13 1/3.
    assert "4 → 14" in user.part("patch-notes").text
    user.click("Apply the fix")
    work_done()
    assert (user.editor.rules.get("knobs.base.value"), "all met" in user.text) == (14, True)
    assert user.click("Undo").editor.rules.get("knobs.base.value") == 4


def test_a_fix_changes_only_what_it_may_and_cannot_be_applied_to_other_rules(user, work_done):
    user.choose("Goals")
    work_done()
    user.click("Base ×").choose("Each class's grit").click("Find a fix")
    work_done()
    assert ("Base" in user.part("patch-notes").text, "Apply the fix" in user.buttons) == (False, True)
    user.choose("Classes").field("Grit").type("11")
    assert "Apply the fix" not in user.choose("Balance").buttons


def test_a_game_with_no_goals_is_led_to_them(undrawn):
    user = User(studio(GAME | {"goals": {}})).choose("Balance").choose("Goals").click("Add a goal")
    assert "There is no goal yet" in user.text


def test_the_report_is_written_and_replaces_nothing_unasked(user, work_done, monkeypatch):
    monkeypatch.setattr("rpglab.report.page.report_html", lambda rules, *_, **__: f"<p>{rules.name}</p>")
    Path("report.html").write_text("mine")
    user.click("Report…").click("Write")
    work_done()
    assert Path("report.html").read_text() == "mine"
    user.click("Write over it")
    work_done()
    assert Path("report.html").read_text() == "<p>Trio</p>"
    assert "Download it" in user.text
    user.click("Open…").click("trait-deck").choose("Balance").click("Report…").click("Write")
    assert "Write over it" in user.buttons


def test_the_report_is_downloaded_under_its_own_name(undrawn, work_done, monkeypatch):
    monkeypatch.setattr("rpglab.report.page.report_html", lambda *_: "")
    user = User(studio(GAME)).choose("Balance").click("Report…")
    user.part("question").type("$5 & up").click("Write")
    work_done()
    assert 'download="$5 &amp; up.html"' in user.part("written").widget.value


def test_a_slider_shows_where_the_goals_hold(undrawn, work_done):
    user = User(studio(GAME)).choose("Mage")
    work_done()
    # The mage needs 4 + 4 * grit >= 0.4 * 44, and the monk's 29 allows anyone 72.
    assert "Goals hold from 4" in user.field("Grit").text
    user.choose("Knight")
    work_done()
    # At most 30 beside the mage's 12, and itself at least 0.4 * 29.
    assert "Goals hold from 2 to 6" in user.field("Grit").text
    user.field("Grit").slide(9)
    assert user.field("Grit").all(style="stale")


def test_a_slider_that_cannot_mend_the_goals_shows_what_breaks_no_more(undrawn, work_done):
    goals = {"tough": "hp >= 14 * level", "mortal": {"require": "hp <= 60", "levels": [4]}}
    user = User(studio(GAME | {"goals": goals}))
    work_done()
    assert "Nothing else breaks up to 14" in user.field("Grit").text


def test_no_level_is_asked_for_in_a_game_of_one_level(undrawn, work_done):
    user = User(studio("trait-deck")).choose("Balance").choose("Strongest builds")
    assert [chooser.label for chooser in user.all(ui.Dropdown)] == ["Mean chance of success"]
