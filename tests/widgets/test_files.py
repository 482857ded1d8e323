from pathlib import Path

import ipywidgets as ui
import pytest
from user import User

import rpglab
from rpglab.schema.readers.layers import bundled
from rpglab.widgets import class_editor, studio

pytestmark = pytest.mark.usefixtures("undrawn")
TOUGHNESS = "classes.guard.values.toughness"


@pytest.fixture
def user(skirmish):
    user = User(studio(skirmish))
    user.field("Toughness").type("9")
    return user


def test_the_changes_are_listed_and_reverted(user):
    assert (
        "Classes › Guard › Values › Toughness 4 * classlevel 9"
        in user.click("1 unsaved change").part("changes").text
    )
    assert user.click("Revert").editor.rules.get(TOUGHNESS) == "4 * classlevel"
    assert user.part("changes").text == "All is saved."
    assert user.click("Undo").editor.rules.get(TOUGHNESS) == 9


def test_saving_changes_one_line_and_can_be_repeated(user, skirmish_file):
    before = skirmish_file.read_text()
    assert "Saved skirmish.yaml" in user.click("Save").text
    assert skirmish_file.read_text() == before.replace("4 * classlevel", "9")
    assert "1 unsaved change" not in user.buttons
    user.click("Undo").click("Save")
    assert skirmish_file.read_text() == before


def test_it_asks_if_the_file_changed_on_disk(user, skirmish_file):
    theirs = skirmish_file.read_text() + "# a note\n"
    skirmish_file.write_text(theirs)
    assert "changed on disk" in user.click("Save").text
    user.click("Cancel")
    assert skirmish_file.read_text() == theirs
    user.click("Save").click("Write over it")
    assert rpglab.load(skirmish_file).get(TOUGHNESS) == 9


@pytest.mark.parametrize("is_changed", [False, True])
def test_a_file_is_read_again_in_the_encoding_it_was_opened_with(skirmish_file, is_changed):
    # No guess gives KOI8-R, so a guess would read other letters.
    text = skirmish_file.read_text().replace("Skirmish", "Стычка")
    skirmish_file.write_text(text, encoding="koi8-r")
    user = User(studio(rpglab.load(skirmish_file, encoding="koi8-r")))
    user.field("Toughness").type("9")
    if is_changed:
        skirmish_file.write_text(text + "# a note\n", encoding="koi8-r")
        assert "changed on disk" in user.click("Save").text
        user.click("Write over it")
    else:
        assert "Saved skirmish.yaml" in user.click("Save").text
    saved = rpglab.load(skirmish_file)
    assert (saved.name, saved.get(TOUGHNESS)) == ("Стычка", 9)


def test_it_asks_before_writing_over_another_file(user):
    Path("other.yaml").write_text("name: Other\n")
    user.part("file").type("other.yaml")
    assert "already" in user.click("Save").text
    assert Path("other.yaml").read_text() == "name: Other\n"


def test_a_question_is_about_one_name_only(user):
    Path("other.yaml").write_text("name: Other\n")
    user.part("file").type("other.yaml")
    confirm = user.click("Save").button("Write over it")
    user.part("file").type("third.yaml")
    assert not user.all(style="question")
    confirm.click()
    assert Path("other.yaml").read_text() == "name: Other\n"
    assert not Path("third.yaml").exists()


def test_a_copy_can_be_saved_in_place_of_writing_over(user, skirmish_file):
    theirs = skirmish_file.read_text() + "# a note\n"
    skirmish_file.write_text(theirs)
    Path("skirmish-copy.yaml").write_text("name: An earlier copy\n")
    assert "Saved skirmish-copy-2.yaml" in user.click("Save").click("Save a copy").text
    assert skirmish_file.read_text() == theirs
    assert rpglab.load("skirmish-copy-2.yaml").get(TOUGHNESS) == 9
    assert user.part("file").box.value == "skirmish-copy-2.yaml"


def test_a_change_made_between_loading_and_opening_the_studio_is_noticed(skirmish, skirmish_file):
    skirmish_file.write_text(skirmish_file.read_text() + "# a note\n")
    user = User(studio(skirmish)).click("Save")
    assert "Write over it" in user.buttons
    assert "overwrite" not in user.text


def test_two_studios_in_one_kernel_do_not_save_over_each_other(user, skirmish):
    other = User(studio(skirmish))
    other.field("Vit").type("1")
    other.click("Save")
    assert "changed on disk" in user.click("Save").text


def test_it_says_when_a_file_is_a_character(user, skirmish):
    skirmish.build("guard 2").save("hero.yaml")
    user.part("file").type("hero.yaml")
    assert "character" in user.click("Save").part("question").text


@pytest.mark.parametrize(
    ("typed", "saved"), [("mine", "mine.yaml"), ("mine v1.2", "mine v1.2.yaml"), (" mine.json ", "mine.json")]
)
def test_enter_saves_and_completes_the_name(user, typed, saved):
    assert user.part("file").type(typed).enter().box.value == saved
    assert rpglab.load(saved).get(TOUGHNESS) == 9


def test_undo_and_redo_say_what_they_did(user):
    assert "Undid the change to Classes › Guard › Values › Toughness." in user.click("Undo").text
    user.choose("Scout").click("Delete").click("Undo")
    assert "Undid deleting Scout." in user.text
    assert "Redid deleting Scout." in user.click("Redo").text


@pytest.mark.parametrize(("name", "message"), [("", "Type the name"), ("notes.txt", ".yaml or .json")])
def test_a_bad_file_name_is_explained(user, name, message):
    user.part("file").type(name)
    assert message in user.click("Save").errors[0]
    assert "1 unsaved change" in user.buttons


def test_a_save_says_what_it_lacks(user):
    user.field("Vit").type("6 +")
    assert "lacks what is still unfinished in Classes › Guard › Stats › Vit" in user.click("Save").text


def test_a_bundled_ruleset_is_saved_as_an_extension():
    user = User(class_editor("classic-rpg"))
    user.field("Str").type("20")
    user.click("Save")
    assert "extends: classic-rpg" in Path("my-classic-rpg.yaml").read_text()
    assert rpglab.load("my-classic-rpg.yaml").build("warrior 1").value("str") == 20


def test_the_studio_asks_what_to_open(skirmish_file):
    user = User(studio())
    assert {*bundled(), "skirmish.yaml"} <= set(user.buttons)
    user.field("Elsewhere").type("nowhere").click("Open")
    assert "no ruleset" in user.errors[0]
    user.click("skirmish.yaml").field("Toughness").type("9")
    assert "drops what is not saved: 1 change" in user.click("Open…").click("trait-deck").text
    assert user.editor.rules.name == "Skirmish"
    user.click("Drop and open")
    assert user.editor.rules.name == "Trait deck"
    assert "Take cards" in user.options()
    assert "Undo" not in user.buttons


def test_a_game_can_be_made_from_nothing(work_done):
    user = User(studio()).click("Start an empty one")
    user.answer("Add", "Knight").field("Values").click("+ Add").part("adder").type("grit").click("Add")
    user.field("Grit").type("3 * classlevel")
    user.choose("Stats").answer("Add", "Health").field("Formula").type("10 + class.grit")
    user.answer("Add", "Luck")
    assert [each.value for each in user.part("choosers").all(ui.Dropdown)] == ["health", "luck", None]
    user.part("part").choose("Classes")
    user.answer("Add", "Mage").field("Grit").type("1")
    for part in ("Abilities", "Items", "Peoples", "Checks", "Actions", "Conditions", "Estates", "Goals"):
        assert not user.choose(part).answer("Add", f"First of {part}").errors
    assert "lowest(health)" in user.field("Require").text
    user.field("Require").type("health > 11")
    work_done()
    assert "1 broken" in user.text
    user.click("Save")
    saved = rpglab.load("my-ruleset.yaml")
    assert [saved.build(path).value("health") for path in ("knight 4", "mage 4")] == [22, 11]
    assert "55.0%" in user.choose("Traits").text  # 10 or more on a d20
