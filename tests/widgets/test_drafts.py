"""A field's draft and its committed value."""

import pytest
from user import User

import rpglab
from rpglab.widgets import studio
from rpglab.widgets.work import session

pytestmark = pytest.mark.usefixtures("undrawn")
TOUGHNESS = "classes.guard.values.toughness"


@pytest.fixture
def user(skirmish):
    return User(studio(skirmish))


@pytest.mark.parametrize("slip", ["12 + levl * 2", "1O"])
def test_a_slip_leaves_the_rule_from_before_the_typing(user, skirmish_file, monkeypatch, slip):
    monkeypatch.setattr(session, "PAUSE", 0)  # however slowly it is typed
    before = skirmish_file.read_text()
    assert user.field("Toughness").keys(slip).errors
    assert user.editor.rules.get(TOUGHNESS) == "4 * classlevel"
    user.click("Save")
    assert skirmish_file.read_text() == before
    assert user.field("Toughness").box.value == slip


def test_the_curves_preview_what_is_typed(user):
    before = user.picture
    field = user.field("Toughness").keys("12")
    assert user.picture != before
    field.type("12 +")
    assert user.picture == before


def test_leaving_a_field_commits_it(user):
    user.field("Toughness").keys("12").leave().type("12 ").type("12 +")
    assert user.editor.rules.get(TOUGHNESS) == 12


def test_typing_undoes_as_one_and_typing_it_back_is_no_edit(user):
    field = user.field("Toughness").keys("12 + level")
    assert "Undo" not in user.click("Undo").buttons
    field.keys("4 * classlevel")
    assert "Undo" not in user.buttons


def test_a_draft_counts_is_marked_and_follows_a_rename(user):
    user.field("Toughness").keys("4 * levl")
    assert "4 * levl" in user.click("1 unsaved change").part("changes").text
    assert {"Guard ⚠\nhas a draft to mend", "Classes ⚠", "Numbers ⚠"} <= set(user.options())
    assert "1 draft" in user.click("Open…").click("classic-rpg").part("question").text
    user.click("Cancel").answer("Rename", "Warden")
    assert "Classes › Warden › Id guard warden" in user.part("changes").text
    assert "2 unsaved changes" in user.buttons
    field = user.field("Toughness")
    assert (field.box.value, len(field.errors)) == ("4 * levl", 1)
    field.type("4 * level")
    assert user.editor.rules.get("classes.warden.values.toughness") == "4 * level"


def test_a_draft_follows_the_key_that_it_stands_under(user):
    user.field("Vit").keys("7 +")
    user.choose("Stats").choose("Vit").answer("Rename", "Vigour")
    user.part("part").choose("Classes")
    assert user.field("Vigour").box.value == "7 +"


def test_a_fault_in_a_list_stays_by_its_own_field(user):
    card = user.part("card")
    card.field("Percent").keys("10 *").leave()
    card.field("Stat").type("vit")
    assert (len(card.field("Percent").errors), card.field("Stat").errors) == (1, [])
    card.field("Percent").type("20")
    assert user.editor.rules.get("classes.guard.modifiers") == [{"stat": "vit", "percent": 20}]


def test_what_is_switched_off_comes_back_as_it_was():
    multi = {"first_only": ["trained"], "combine": {"grit": "max"}}
    game = {"stats": {"hp": "class.grit"}, "class_rules": {"multi": multi, "values": {"grit": 1}}}
    user = User(studio(game)).choose("Class settings")
    user.field("Multiclassing").field("Max classes").type("2")
    assert user.field("Multiclassing").tick(False).editor.rules.get("class_rules.multi") is None
    user.click("Save").field("Multiclassing").tick()
    assert user.editor.rules.get("class_rules.multi") == multi | {"max_classes": 2}


def test_a_refused_removal_takes_nothing_from_a_knob():
    rate = {"name": "Growth", "value": 3, "min": 1, "max": 9, "step": 2}
    user = User(studio({"knobs": {"rate": rate}, "stats": {"hp": "rate * level"}})).choose("Knobs")
    user.part("knob").click("×")
    assert "used by the stat Hp" in user.errors[0]
    user.field("Growth").type("5")
    assert user.editor.rules.get("knobs.rate") == rate | {"value": 5}


def test_a_class_that_a_goal_reads_is_not_deleted(skirmish):
    rules = skirmish.edit({"goals.close": "hp >= of('scout', hp)"})
    user = User(studio(rules)).choose("Scout").click("Delete")
    assert "used by the goal Close" in user.errors[0]
    assert user.editor.rules is rules


def test_a_faulty_goal_hides_no_other(skirmish, work_done):
    user = User(studio(skirmish.edit({"goals.odd": "hp / (level - 2) > 0"})))
    work_done()
    assert "1 broken, 1 not checked, 0 met" in user.text
    assert "✗ Nobody is paper" in user.text


def test_a_message_speaks_of_the_screen():
    user = User(studio("classic-d20"))
    user.choose("Stats").choose("Constitution").field("Formula").keys("hp")
    (message,) = user.errors
    assert "circle" in message
    assert ".yaml" not in message


def test_a_late_keystroke_neither_misses_a_save_nor_outlives_an_undo(user, skirmish_file):
    """The browser holds keystrokes back while the kernel is busy, so the page sends the whole text on leaving."""
    box = user.field("Toughness").box
    key = next(name for name in box._dom_classes if name.startswith("rl-box-")).removeprefix("rl-box-")
    box.set_state({"value": "1"})
    user.page_reports("left", box=key, text="12 + level").click("Save").click("Undo")
    box.set_state({"value": "12 + level"})
    assert rpglab.load(skirmish_file).get(TOUGHNESS) == "12 + level"
    assert (box.value, user.editor.rules.get(TOUGHNESS)) == ("4 * classlevel", "4 * classlevel")
