"""Every part of the format can be edited, and every kind of entry renamed."""

from pathlib import Path

import ipywidgets as ui
import pytest
from user import User

import rpglab
from rpglab.audience import label_of
from rpglab.schema.readers.layers import RULES
from rpglab.widgets import class_editor

pytestmark = pytest.mark.usefixtures("undrawn")
LISTED = [
    key
    for key in RULES.keys()  # noqa: SIM118
    if RULES.child(key).kind == "section" and RULES.child(key).child("").kind == "model" and key != "knobs"
]
FOES = {"columns": ["name", "hp"], "rows": [["Rat", 5], ["Wolf", 12]]}


def at_part(game, part):
    user = User(class_editor(game))
    user.part("part").choose(part)
    return user


def cells(user):
    return [
        [box.value for box in User(line, user.editor).all(ui.Text)] for line in user.all(style="cells")[1:]
    ]


def cell(user, row, column):
    return User(user.part("cells", row + 1).all(ui.Text)[column], user.editor)


@pytest.mark.parametrize("section", LISTED)
def test_an_entry_of_each_section_is_added_with_a_field_for_each_key_and_renamed(section):
    user = at_part({"checks": {"test": {"roll": "1d6"}}}, label_of((section,))).answer("Add", "Alpha")
    seen = user.text
    for page in user.part("pages").options() if user.all(style="pages") else ():
        user.part("pages").choose(page)
        seen += " " + user.text
    keys = set(RULES.child(section).child("").keys()) - {"columns"}  # These are the grid's headings.
    assert [key for key in keys if label_of((section, "alpha", key)) not in seen] == []
    user.answer("Rename", "Beta")
    assert (user.errors, list(user.editor.rules.get(section))[-1]) == ([], "beta")


def test_each_other_key_of_a_ruleset_has_a_field():
    point_buy = {"stats": ["might"], "budget": 1, "costs": {1: 0, 2: 1}}
    user = User(class_editor({"combat": {}, "stats": {"might": 1}, "point_buy": point_buy}))
    seen = ""
    for part in user.part("part").options():
        user.part("part").choose(part)
        seen += " " + user.text
    for key in set(RULES.keys()) - {*LISTED, "format", "imports"}:
        inner = RULES.child(key).keys() if RULES.child(key).kind == "model" else ()
        assert [name for name in inner if label_of((key, name)) not in seen] == []
        assert label_of((key,)) in seen


def test_a_table_is_edited_as_a_grid():
    user = at_part({"tables": {"foes": FOES}, "stats": {"prey": "foes('Wolf')"}}, "Tables")
    assert cells(user) == [["Rat", "5"], ["Wolf", "12"]]
    cell(user, 1, 1).keys("15")
    assert user.editor.rules.build().value("prey") == 15
    user.part("cells", 1).click("+")
    assert "key must be" in user.errors[0]
    cell(user, 1, 0).keys("Bat")
    user.part("cells", 1).click("×")
    assert user.editor.rules.get("tables.foes.rows") == [["Bat", 5], ["Wolf", 15]]


@pytest.mark.parametrize("table", [FOES, {"rows": [{"name": "Rat", "hp": 5}, {"name": "Wolf", "hp": 12}]}])
def test_columns_are_added_renamed_and_removed(table):
    user = at_part({"tables": {"foes": table | {"key": "name"}}}, "Tables")
    user.click("+ Column").part("question").type("bite").click("Add")
    cell(user, 1, 2).type("1d6")
    user.click("name").part("question").type("kind").click("Rename")
    user.part("cell", 1).click("×")
    assert (cells(user), user.errors) == ([["Rat", "0"], ["Wolf", "1d6"]], [])
    assert user.editor.rules.get("tables.foes.key") == "kind"
    assert user.editor.rules.build().value("mean(foes('Wolf'))") == 3.5


def test_a_column_and_the_formula_that_reads_it_can_be_renamed_in_turn():
    table = {"columns": ["name", "hp", "bite"], "rows": [["Rat", 5, 1]]}
    user = at_part({"tables": {"foes": table}, "stats": {"prey": "foes.hp('Rat')"}}, "Tables")
    user.click("hp").part("question").type("health").click("Rename")
    assert user.errors
    user.choose("Stats").field("Formula").type("foes.health('Rat')")
    assert (user.errors, user.editor.rules.get("tables.foes.columns")) == ([], ["name", "health", "bite"])


def test_a_long_table_has_pages():
    user = at_part(
        {"tables": {"xp": {"columns": ["level", "xp"], "rows": [[n, n * 10] for n in range(1, 61)]}}},
        "Tables",
    )
    assert cells(user.click("›"))[0] == ["26", "260"]
    assert cells(user.click("+ Row"))[-1] == ["61", "600"]


def test_the_rows_of_a_csv_file_can_be_copied_in():
    Path("foes.csv").write_text("name,hp\nRat,5\n")
    user = at_part({"tables": {"foes": {"file": "foes.csv"}}}, "Tables").click("Copy its rows in")
    assert user.editor.rules.get("tables.foes") == {"columns": ["name", "hp"], "rows": [["Rat", 5]]}


def test_a_knob_gets_a_range_and_another_name(skirmish):
    user = at_part(skirmish, "Knobs").click("Range…")
    for label, text in {"Min": "1", "Max": "5", "Step": "0.5"}.items():
        user.field(label).type(text)
    (slider,) = user.all(ui.IntSlider)
    assert (slider.min, slider.max) == (2, 10)  # in half steps
    user.click("✎").part("question").type("Growth").click("Rename")
    assert user.editor.rules.get("knobs") == {"growth": {"value": 3, "min": 1, "max": 5, "step": 0.5}}
    assert "growth" in user.editor.rules.get("stats.hp.formula")


def test_combat_and_a_named_build_are_edited(skirmish):
    user = at_part(skirmish, "Combat")
    user.field("Combat").tick()
    user.field("Health").type("hp")
    user.field("Damage").type("9")
    user.choose("Named builds").answer("Add", "Tam").field("Path").keys("scout 2")
    rules = user.editor.rules
    assert (
        rpglab.duel(rules.build("tam"), rules.build("guard 10")).mean_rounds == 3
    )  # 19 health, at 9 a round


def test_what_a_ruleset_extends_is_changed_recovered_and_saved():
    Path("easy.yaml").write_text("knobs: {rate: 2}\n")
    Path("hard.yaml").write_text("knobs: {rate: 1}\n")
    Path("game.yaml").write_text(text := "format: 1\nextends: easy.yaml  # for now\nstats: {hp: 10 * rate}\n")
    user = at_part("game.yaml", "Game")
    user.field("Extends").type("")
    assert "rate" in user.errors[0]
    user.field("Extends").type("game.yaml")
    assert "itself" in user.errors[0]
    user.field("Extends").type("hard.yaml")
    assert (user.editor.rules.build().value("hp"), "1 unsaved change" in user.buttons) == (10, True)
    User(class_editor("game.yaml")).click("Restore").click("Save")
    assert Path("game.yaml").read_text() == text.replace("easy", "hard")


def test_a_phrase_and_a_translation_are_edited(skirmish):
    user = at_part(skirmish, "Phrases").answer("Add", "Tough")
    user.field("Say").type("tough {number}\nhardy {number}")
    assert user.editor.rules.get("phrases.tough.say") == ["tough {number}", "hardy {number}"]
    user.choose("Locales").click("+ Add").part("adder").type("fr").click("Add")
    user.field("Fr").click("+ Add").part("adder").type("Skirmish").click("Add")
    user.field("Skirmish").keys("Escarmouche")
    assert user.editor.rules.name == "Escarmouche"


def test_a_class_that_is_added_gets_a_sample_where_there_is_a_point_buy():
    game = {
        "stats": {"might": 1},
        "point_buy": {"stats": ["might"], "budget": 1, "costs": {1: 0, 2: 1}},
        "classes": {"guard": {"sample": {"might": 2}}},
    }
    user = at_part(game, "Classes")
    user.click("Add").part("question").type("Scout").click("Add")
    assert user.editor.rules.get("classes.scout.sample") == {"might": 2}


def test_a_point_buy_starts_from_the_games_own_scores():
    user = at_part({"stats": {"might": 8, "wit": 8, "pace": 30, "hp": "might * 2"}}, "Point buy").tick()
    costs = {"8": 0, "9": 1, "10": 2, "11": 3}
    assert user.editor.rules.get("point_buy") == {"stats": ["might", "wit"], "budget": 2, "costs": costs}
