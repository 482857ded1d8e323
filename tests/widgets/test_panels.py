import base64

import ipywidgets as ui
import pytest
from user import User

import rpglab
from rpglab import widgets
from rpglab.schema.readers.layers import bundled

DECK = {
    "settings": {"max_level": 1},
    "budgets": {"standard": 4, "epic": 9},
    "stats": {"agility": {"default": 2, "group": "attributes"}},
    "checks": {
        "test": {"inputs": {"difficulty": 7}, "roll": "(rating)d6", "outcomes": {"hit": "roll >= difficulty"}}
    },
    "actions": {"dodge": "agility"},
    "traits": {
        "agile": {"cost": 3, "modifiers": {"stat": "agility", "add": 1}},
        "expert": {"cost": 2, "modifiers": {"stat": "chosen", "add": 1}},
    },
    "conditions": {"wound": {"modifiers": {"stat": "all_actions", "add": -1}}},
}


@pytest.mark.parametrize("source", [{}, *bundled()], ids=str)
def test_every_panel_works_with_every_ruleset(source, undrawn):
    user = User(widgets.studio(source))
    for tab, pages in {
        "Classes": ["Knobs", "Goals"],
        "Builds": [],
        "Traits": ["Edit cards"],
        "Dice": [],
    }.items():
        assert not user.part("tabs").choose(tab).errors + user.errors
        for page in pages:
            assert not user.choose(page).errors
    assert user.editor.rules is user.editor._session.opened  # Looking is not editing.


@pytest.mark.parametrize("name", widgets.__all__)
def test_a_panel_has_a_still(name):
    data, _ = getattr(widgets, name)(DECK)._repr_mimebundle_()
    assert base64.b64decode(data["image/png"]).startswith(b"\x89PNG")
    assert "application/vnd.jupyter.widget-view+json" in data


def test_only_legal_classes_are_offered(undrawn):
    user = User(widgets.build_editor("classic-d20")).click("Fighter 1")
    assert "Wizard 1" not in user.buttons
    assert user.text.count("Leaving Fighter for another class needs Strength or Dexterity 13") == 1
    for score in ("Strength", "Constitution", "Intelligence"):
        user.field(score).type("14")
    user.click("Wizard 1").click("Fighter 2").click("Take back a level")
    assert user.editor.build.classes == {"fighter": 1, "wizard": 1}
    assert user.editor.build.value("hp") == 18
    user.field("Explain").choose("Hit points")
    assert "hp = 18" in user.part("explanation").text


def test_a_click_places_one_level_in_a_game_that_starts_higher(undrawn):
    user = User(widgets.build_editor("step-dice"))
    assert "Take a first discipline" in user.part("sheet").text
    user.click("Sentinel 1").click("Sentinel 2").click("Tinker 1").click("Take back a level")
    assert (user.editor.build.classes, user.editor.build.level) == ({"sentinel": 2}, 5)


def test_people_gear_and_picks(undrawn):
    user = User(widgets.build_editor("classic-d20"))
    user.field("Path").type("fighter 1")
    assert user.editor.build.value("ac") == 16 + 2 + 1
    user.field("Equipped").click("Shield ×")
    assert user.editor.build.value("ac") == 16 + 1
    user.field("Carried").click("Shield ×")
    user.field("Skills").choose("Athletics")
    assert user.editor.build.value("athletics") == 2
    user.field("People").choose("Hill Dwarf")
    assert user.editor.build.value("con") == 12
    user.choose("Nothing").click("Wizard 1").field("Picks").choose("Magic Missile")
    assert "magic_missile" in set(user.editor.build.picks()["ability"])
    assert user.field("Picks").click("Magic Missile ×").editor.build.picks()["ability"].isna().all()


def test_a_bad_path_or_score_keeps_the_build(skirmish, undrawn):
    user = User(widgets.build_editor(skirmish.build("scout 2")))
    user.field("Path").type("gaurd 3")
    assert "Did you mean guard?" in user.errors[0]
    user.field("Vit").type("many")
    assert "many" in user.errors[1]
    assert user.editor.build.value("hp") == 19


def test_pinned_builds_follow_the_shared_rules(skirmish):
    user = User(widgets.studio(skirmish)).choose("Builds")
    user.click("Scout 1").click("Scout 2").click("Pin to compare").click("Guard 1")
    user.part("tabs").choose("Classes")
    user.choose("Scout").field("Toughness").type("10 * classlevel")
    assert user.editor.build.value("hp") == pytest.approx((20 + 4 + 9 * 3) * 1.1)
    user.choose("Builds")
    pinned, current = user.editor._open_panel()._curves._live.figure.axes[0].lines
    assert (pinned.get_ydata().tolist(), len(current.get_ydata())) == ([25, 35], 3)
    user.part("tabs").choose("Classes")
    user.click("Delete").choose("Builds")
    assert (user.errors, user.editor.build.classes) == ([], {"guard": 1})
    assert user.click("Undo").editor.build.classes == {"scout": 2, "guard": 1}


def test_cards_count_against_the_budget(undrawn):
    user = User(widgets.trait_editor(DECK))
    assert "Dodge 2 2d6 58.3%" in user.text
    user.click("Agile · 3")
    assert "3 of 4 points, 1 left" in user.text
    assert "Dodge 3 3d6 90.7%" in user.text  # 196 of 216
    user.click("Expert · 2").click("Dodge")
    assert "5 of 4 points, 1 over" in user.text
    assert user.errors
    assert not user.choose("Epic, 9").errors
    user.field("Conditions").choose("Wound").choose("Wound")
    assert user.editor.build.rating("dodge") == 2
    user.click("2 Wound ×").click("Expert (Dodge) ×")
    user.part("choosers").type("12")
    assert "Dodge 2 2d6 2.8%" in user.text


def test_a_rank_is_raised_and_lowered_and_its_costs_are_edited(undrawn):
    user = User(widgets.trait_editor(DECK))
    user.choose("Edit cards").field("Cost").keys("1, 2, max(4, agility)")
    assert user.editor.rules.get("traits.agile.cost") == [1, 2, "max(4, agility)"]
    user.choose("Take cards").click("Agile · 1/2/4").click("+")
    assert "Agile 2 of 3 3 points, next 4" in user.text
    assert "3 of 4 points, 1 left" in user.text
    late = user.button("+")
    user.click("+")
    late.click()
    assert (user.editor.build.value("has.agile"), "+" in user.buttons) == (3, False)
    assert user.click("−").editor.build.points == 3
    assert user.click("Agile · 1/2/4").editor.build.points == 0
    user.choose("Edit cards").field("Cost").keys("2")
    assert user.editor.rules.get("traits.agile.cost") == 2


def test_the_plot_turns_to_what_a_card_moves(undrawn):
    user = User(widgets.trait_editor(DECK | {"actions": {"lift": "2", "dodge": "agility"}}))
    assert user.click("Agile · 3").part("choosers").all(ui.Dropdown)[0].value == "dodge"


def test_a_card_is_edited_while_it_is_held():
    user = User(widgets.trait_editor(rpglab.load(DECK).build(traits=["agile"])))
    before = user.picture
    user.choose("Edit cards").field("Cost").slide(4)
    user.part("card").field("Add").type("2")
    assert (user.editor.build.points, user.editor.build.rating("dodge")) == (4, 4)
    assert user.editor.rules.get("traits.agile.cost") == 4
    assert user.picture != before


@pytest.mark.parametrize(
    ("text", "figures"), [("/r 1d8[fire] + 3", "7.5 2.29 4 7 11"), ("[[1d20+5]]", "15.5")]
)
def test_a_pasted_roll_is_read(undrawn, text, figures):
    assert f"{text} {figures}" in User(widgets.dice_editor(DECK, rolls=text)).text


def test_a_roll_that_tools_read_differently_asks_for_the_tool(undrawn):
    user = User(widgets.dice_editor(rolls="/r 3d6>3"))
    assert "Read as" in user.errors[0]
    assert (
        "/r 3d6>3 2 " in user.choose("Roll20").text
    )  # each of three dice shows 3 or more, four times in six


def test_a_roll_that_another_tool_would_read_otherwise_says_so(undrawn):
    user = User(widgets.dice_editor(rolls="5d10>=8"))
    assert "for a mean of 1.5. To read it that way, choose Roll20 under Read as." in user.text
    assert "To read it that way" not in user.choose("Roll20").text


def test_each_output_of_a_program_has_its_row(undrawn):
    user = User(widgets.dice_editor(rolls='output 2d6 named "sword" output d12 named "axe"'))
    assert "sword 7 2.42 2 7 12" in user.text
    assert "axe 6.5 3.45 1 6 12" in user.text


def test_rolls_are_compared_and_a_bad_one_is_explained():
    user = User(widgets.dice_editor(DECK, rolls="2d6"))
    before = user.picture
    user.set(user.all(ui.Text)[1], "1d4 + agility")
    assert "2d6 7 2.42 2 7 12" in user.text
    assert "1d4 + agility 4.5 1.12 3 4 6" in user.text
    picture = user.picture
    assert before != picture
    user.set(user.all(ui.Text)[1], "1d4 + agilty")
    assert "Did you mean agility?" in user.errors[0]
    assert (user.picture, len(user.all(ui.Text))) == (picture, 4)  # three rolls and the target
