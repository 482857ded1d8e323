"""The Import screen."""

import re
from datetime import datetime
from pathlib import Path

import ipywidgets as ui
import pytest
from user import User

import rpglab
from rpglab.widgets import studio

CLASSES = "Class\tLevel\tHP\tOld\nKnight\t1\t30\t1\nKnight\t2\t39\toops\n"


@pytest.fixture
def user(undrawn):
    return User(studio()).click("Import tables…")


def column(user, heading):
    lines = (User(line, user.editor) for line in user.all(style="column-line"))
    return next(line for line in lines if line.text.startswith(heading))


def upload(user, name, text):
    file = {
        "name": name,
        "type": "",
        "size": 1,
        "content": memoryview(text.encode()),
        "last_modified": datetime.now(),
    }
    return user.set(user.all(ui.FileUpload)[0], [file])


def test_a_pasted_table_is_corrected_applied_and_saved(user, work_done):
    user.field("Or paste").type(CLASSES)
    work_done()
    assert "is read as a class table" in user.text
    assert ("oops" in user.errors[0], "Apply" in user.buttons) == (True, False)
    column(user, "Old").choose("Skip")
    column(user, "HP").type("Health")
    assert "Apply" not in user.buttons
    work_done()
    assert "a new stat health" in column(user, "HP").text
    user.click("Apply")
    assert (user.editor.rules.stats, "Knight" in user.part("title").text) == (["health"], True)
    assert "No unsaved changes" not in user.buttons
    user.click("Save")
    assert rpglab.load("my-pasted.yaml").build("knight 2").value("health") == 39


def test_an_upload_goes_into_the_open_game_as_one_edit_and_syncs(undrawn, work_done):
    user = User(studio({"stats": {"hp": 5}, "classes": {"knight": {}}}))
    for rows in ("Rat,3\nBat,4", "Rat,9"):
        upload(user.click("Open…").click("Import tables…"), "../foes.csv", f"Monster,HP\n{rows}")
        work_done()
        text = user.text
        user.click("Apply")
    assert "Rat.hp: 3 → 9" in text
    assert user.editor.rules.enemies == ["Rat"]
    assert user.click("Undo").editor.rules.enemies == ["Rat", "Bat"]


def test_the_kind_and_the_layout_can_be_chosen_for_a_file_in_the_folder(undrawn, work_done):
    Path("stats.csv").write_text("Stat,Rat,Ogre\nHP,5,59\n")
    user = User(studio()).click("Import tables…").choose("stats.csv")
    work_done()
    assert "do not show what this table is" in user.errors[0]
    user.choose("Enemies").choose("Wide: a column for each class")
    work_done()
    assert user.click("Apply").editor.rules.enemy("ogre").value("hp") == 59


def test_a_new_game_does_not_drop_unsaved_work_unasked(undrawn, work_done):
    user = User(studio({"stats": {"hp": 5}})).answer("Add", "Mine").click("Open…").click("Import tables…")
    user.choose("A new game").field("Or paste").type("Class,HP\nLord,18")
    work_done()
    assert user.click("Apply").editor.rules.classes == ["mine"]
    assert user.click("Drop and open").editor.rules.classes == ["lord"]


def test_an_unsaved_import_is_offered_back_with_its_record(user, work_done):
    user.field("Or paste").type("Class,HP\nLord,18")
    work_done()
    user.click("Apply")
    restored = User(studio()).click("Restore").editor.rules
    assert (restored.classes, restored.get("imports.0.file")) == (["lord"], "Pasted.csv")


def test_the_tutorials_path_through_the_studio(user, work_done):
    tutorial = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")
    tables = dict(re.findall(r"(?s)```csv file=(\S+)\n(.*?)```", tutorial))
    for name, text in tables.items():
        upload(user, name, text)
    work_done()
    user.click("Apply").choose("Goals").answer("Add", "Three to five hits")
    user.field("Table").type("enemies")
    user.field("Where").type("row.level == level")
    user.field("Require").type("between(ceil(row.hp / (attack - row.defence)), 3, 5)")
    user.choose("Balance").choose("Goals")
    work_done()
    assert "✗ Three to five hits\nbroken at levels 3–4" in user.options()
    user.click("Find a fix")
    work_done()
    user.click("Apply the fix").click("Open…").click("Import tables…")
    headings, *rows = tables["enemies.csv"].splitlines()
    upload(user, "enemies.csv", "\n".join([f"{headings},Attack", *(f"{row},5" for row in rows)]))
    work_done()
    user.click("Apply").choose("Fights")
    work_done()
    assert "Against Slime" in user.text
    assert user.editor.rules.get("classes.priest.modifiers") == [{"stat": "attack", "percent": 32}]


def test_a_correction_is_of_one_table_and_goes_with_its_file(user, work_done):
    upload(upload(user, "foes.csv", "Foe,Level,HP\nRat,x,5\nBat,2,6"), "lord.csv", "Level,HP\n1,9")
    work_done()
    column(user, "Level").choose("Skip")
    work_done()
    assert ("Apply" in user.buttons, "→ the level" in user.text) == (True, True)
    user.click("foes.csv ×")
    work_done()
    assert user.click("Apply").editor.rules.classes == ["lord"]


def test_what_is_applied_is_what_was_previewed(undrawn, work_done):
    Path("k.csv").write_text("Class,HP\nBard,5")
    user = User(studio()).click("Import tables…").choose("k.csv")
    Path("k.csv").write_text("Class,HP\nLord,1")
    work_done()
    user.choose("k.csv")
    work_done()
    Path("k.csv").write_text("Class,HP\nThief,1")
    assert "Lord" in user.text
    assert user.click("Apply").editor.rules.classes == ["lord"]
