"""The panels in real JupyterLab, where a failing callback would show nowhere."""

import os
import re
import signal

import pytest
from lab import CHROMIUM, button, field, jupyterlab, type_over
from playwright.sync_api import expect
from skirmish import SKIRMISH

import rpglab

pytestmark = [pytest.mark.browser, pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")]

HEXBLADE = (
    "Hexblade: d8 hit die, half caster with Charisma, "
    "trained in Wisdom and Charisma saves, starts with a longsword"
)
ODD_NAME = "<b>$5 & $10</b>"
STUDIO = 'from rpglab import widgets\nstudio = widgets.studio("{}")\nstudio'


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab")) as running:
        yield running


def test_a_class_is_drafted_tuned_broken_mended_and_saved(lab):
    panel = lab.run(STUDIO.format("classic-d20"))
    picture, hit_die, caster = (
        panel.locator("img.rl-picture"),
        field(panel, "Hit die"),
        field(panel, "Caster"),
    )

    # The browser sends sliders' values back by itself, and that must not count as an edit.
    panel.locator(".rl-listing label", has_text="Wizard").click()
    expect(hit_die.locator("textarea")).to_have_value("6")
    panel.locator(".rl-draft input").fill(HEXBLADE)
    expect(panel.locator(".rl-drafts")).to_contain_text("New class: Hexblade")
    expect(button(panel, "Undo")).to_be_disabled()
    button(panel, "Apply").click()
    expect(panel.locator(".rl-title")).to_contain_text("Hexblade")
    expect(hit_die.locator("textarea")).to_have_value("8")

    pixels = "async (image) => (await image.decode(), [...await (await fetch(image.src)).bytes()].join())"
    drafted = picture.evaluate(pixels)
    hit_die.locator("textarea").fill("40")  # beyond the slider's end, which must not pull it back
    expect(hit_die.locator(".noUi-handle")).to_have_attribute("aria-valuenow", "40.0")
    hit_die.locator("textarea").fill("8")
    expect(hit_die.locator(".noUi-handle")).to_have_attribute("aria-valuenow", "8.0")
    for die in ("9", "10"):
        hit_die.locator(".noUi-handle").press("ArrowRight")
        expect(hit_die.locator("textarea")).to_have_value(die)
    assert (tuned := picture.evaluate(pixels)) != drafted

    caster.locator("textarea").fill("floor(clas_level / 2)")
    expect(caster.locator(".rl-error")).to_contain_text("Did you mean classlevel?")
    assert picture.evaluate(pixels) == tuned
    button(panel, "Undo").click()
    expect(caster.locator("textarea")).to_have_value("floor(classlevel / 2)")
    expect(caster.locator(".rl-error")).to_have_count(0)

    button(panel, "Save").click()
    expect(panel).to_contain_text("Saved my-classic-d20.yaml")
    sheet = rpglab.load(lab.folder / "my-classic-d20.yaml").build("hexblade 4").sheet()
    assert (sheet["hp"], sheet["caster"]) == (10 + 3 * 6, 2)
    expect(lab.run('studio.rules.build("hexblade 4").value("hp") * 1000', cell=1)).to_contain_text("28000")


def test_a_name_with_markup_and_dollars_shows_as_typed(lab):
    panel = lab.run('from rpglab import widgets\nwidgets.studio({"stats": {"hp": "level"}})')
    expect(panel).to_contain_text("There is no class yet")
    button(panel, "Add").click()
    answer = panel.locator(".rl-answer input").filter(visible=True)
    expect(answer).to_be_focused()
    lab.page.keyboard.type(ODD_NAME + "\n")  # so fast that Enter reaches the kernel before the last letters
    button(panel, "1 unsaved change").click()
    for place in (".rl-listing", ".rl-title", ".rl-changes"):
        expect(panel.locator(place)).to_contain_text(ODD_NAME)

    button(panel, "Builds").click()
    button(panel, f"{ODD_NAME} 1").click()
    expect(panel.locator(".rl-sheet")).to_contain_text(ODD_NAME)
    field(panel, "Explain").locator("select").select_option(label="Hp")
    expect(panel.locator(".rl-explanation")).to_contain_text(ODD_NAME)
    button(panel, "Pin to compare").click()
    expect(panel.locator(".rl-pins input")).to_have_attribute("placeholder", f"{ODD_NAME} 1")
    expect(panel.locator("mjx-container, .rl-fault")).to_have_count(0)


def test_a_chart_is_read_by_pointer_and_keyboard_and_downloaded(lab):
    dice = {"Giant": 20, "Twin": 8, ODD_NAME: 8}
    classes = {
        f"c{place}": {"name": name, "values": {"hp": f"{die} * classlevel"}}
        for place, (name, die) in enumerate(dice.items())
    }
    game = {"settings": {"max_level": 3}, "stats": {"hp": "class.hp"}, "classes": classes}
    panel = lab.run(f"from rpglab import widgets\nwidgets.class_editor({game})")
    chart, title = panel.locator(".rl-chart-surface"), panel.locator(".rl-title")
    values, speaker = panel.locator(".rl-chart-value"), panel.locator(".rl-chart-speaker")
    expect(title).to_contain_text("Giant")
    lab.page.wait_for_function("document.querySelector('.rl-chart > img')?.naturalWidth")

    on_the_twins = {"x": 165, "y": 250}
    chart.hover(position=on_the_twins)
    expect(panel.locator(".rl-chart-place")).to_have_text("Level 2")
    expect(panel.locator(".rl-chart-line")).to_have_text(["40Giant", f"16Twin{ODD_NAME}"])
    for name in ("Twin", ODD_NAME):
        chart.click(position=on_the_twins)
        expect(title).to_contain_text(name)
    field(panel, "Hp").locator("textarea").fill("9 * classlevel")  # the pointer stays where it is
    expect(values).to_have_text(["40", "18", "16"])

    for key in ("ArrowRight", "ArrowDown"):
        chart.press(key)
    expect(speaker).to_have_text("Twin 24. Level 3. Hp")
    chart.press("Enter")
    expect(title).to_contain_text("Twin")
    chart.press("Escape")
    expect(values).to_have_count(0)

    with lab.page.expect_download() as download:
        button(panel, "Download").click()
    assert download.value.path().read_text(encoding="utf-8-sig").endswith(f"{ODD_NAME},3,27\n")


def test_typing_key_by_key_saves_no_fragment(lab):
    file = lab.folder / "typed.yaml"
    file.write_text(SKIRMISH)
    panel = lab.run(STUDIO.format(file.name))
    toughness = field(panel, "Toughness")

    type_over(toughness.locator("textarea"), "12 + levl * 2", delay=60)
    button(panel, "Save").click()
    expect(panel).to_contain_text("It lacks what is still unfinished")
    assert file.read_text() == SKIRMISH

    # With no delay, most keys are still in the browser when Save is clicked.
    type_over(toughness.locator("textarea"), "12 + 3 * level + 456")
    button(panel, "Save").click()
    expect(button(panel, "No unsaved changes")).to_be_visible()
    assert file.read_text() == SKIRMISH.replace("4 * classlevel", "12 + 3 * level + 456")

    # Leaving the field commits it, so a later slip falls back on that.
    type_over(toughness.locator("textarea"), "7")
    panel.locator(".rl-title").click()
    type_over(toughness.locator("textarea"), "1O")
    panel.locator(".rl-file input").press("Enter")
    expect(panel).to_contain_text("It lacks what is still unfinished")
    assert file.read_text() == SKIRMISH.replace("4 * classlevel", "7")


def slow_double_click(control):
    """The kernel answers the first click before the second comes, so that one hits whatever is there by then."""
    page, area = control.page, control.bounding_box()
    page.mouse.move(area["x"] + area["width"] / 2, area["y"] + area["height"] / 2)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(1000)


@pytest.mark.parametrize(
    "double_click", [lambda control: control.dblclick(), slow_double_click], ids=["fast", "slow"]
)
def test_a_double_click_acts_only_on_what_it_was_aimed_at(lab, double_click):
    classes = {"knight": {}, "mage": {"max_level": 1, "gear": ["rope", "lamp"]}, "thief": {}}
    game = {
        "stats": {"hp": "level"},
        "class_rules": {"multi": {}},
        "classes": classes,
        "items": {"rope": {}, "lamp": {}},
    }
    panel = lab.run(f"from rpglab import widgets\nstudio = widgets.studio({game})\nstudio")
    expect(panel.locator(".rl-title")).to_contain_text("Knight")
    double_click(button(panel, "Delete"))
    button(panel, "Builds").click()
    expect(button(panel, "Thief 1")).to_be_visible()
    double_click(button(panel, "Mage 1"))
    expect(button(panel, "Rope ×")).to_be_visible()
    double_click(button(panel, "Rope ×"))
    expect(field(panel, "Carried").locator("button")).to_have_text(["Rope ×"])
    expect(field(panel, "Equipped").locator("button")).to_have_text(["Lamp ×"])
    state = lab.run("studio.rules.classes, studio.build.classes", cell=1)
    expect(state).to_contain_text("(['mage', 'thief'], {'mage': 1})")


def test_the_count_of_changes_takes_the_same_room_whatever_it_says(lab):
    count = lab.run(STUDIO.format("classic-d20")).locator("button.rl-count")
    expect(count).to_have_text("No unsaved changes")
    before = count.bounding_box()["width"]
    type_over(field(lab.page, "Hit die").locator("textarea"), "9")
    expect(count).to_have_text("1 unsaved change")
    assert count.bounding_box()["width"] == before
    button(lab.page, "Revert").click()
    expect(count).to_have_text("No unsaved changes")


def test_a_killed_kernel_is_announced_and_the_work_comes_back_after_a_reload(lab):
    file = lab.folder / "killed.yaml"
    file.write_text(SKIRMISH)
    panel = lab.run(STUDIO.format(file.name))
    type_over(field(panel, "Toughness").locator("textarea"), "9")
    type_over(field(panel, "Vit").locator("textarea"), "7 +")
    expect(field(panel, "Vit").locator(".rl-error")).to_be_visible()

    kernel = lab.run("import os; print(os.getpid(), 'is the kernel')", cell=1)
    expect(kernel).to_contain_text("is the kernel")
    os.kill(int(re.search(r"(\d+) is the kernel", kernel.inner_text())[1]), signal.SIGKILL)
    expect(panel.locator(".rl-lost")).to_contain_text("lost its connection")

    lab.reload()
    panel = lab.run(STUDIO.format(file.name))
    button(panel, "Restore").click()
    expect(field(panel, "Toughness").locator("textarea")).to_have_value("9")
    expect(field(panel, "Vit").locator("textarea")).to_have_value("7 +")
    assert file.read_text() == SKIRMISH


def test_a_game_is_imported_judged_mended_and_fought(lab):
    """This is one test of the three screens, since their workers take seconds to start."""
    panel = lab.run("from rpglab import widgets\nwidgets.studio()")
    button(panel, "Import tables…").click()
    tables = {
        "classes.csv": b"Class,HP,Attack\nKnight,30,4\nMage,6,4\n",
        "foes.csv": b"Foe,HP,Attack,Old\nRat,8,1,2\n",
    }
    with lab.page.expect_file_chooser() as chooser:
        panel.locator(".rl-upload").click()
    chooser.value.set_files(
        [{"name": name, "mimeType": "text/csv", "buffer": text} for name, text in tables.items()]
    )
    old = panel.locator(".rl-column-line", has_text="Old")
    old.locator("select").select_option(label="Skip")
    expect(old).to_contain_text("Left out")
    button(panel, "Apply").click()

    button(panel, "Balance").click()
    panel.locator(".rl-finding", has_text="Too weak").get_by_role("button").click()
    expect(panel.locator(".rl-title")).to_contain_text("Mage")

    panel.locator(".rl-part select").select_option(label="Goals")
    button(panel, "Add").click()
    expect(panel.locator(".rl-answer input").filter(visible=True)).to_be_focused()
    lab.page.keyboard.type("Tough\n")
    type_over(field(panel, "Require").locator("textarea"), "hp >= 9")
    button(panel, "Balance").click()
    button(panel, "Goals").click()
    button(panel, "Find a fix").click()
    expect(panel.locator(".rl-patch-notes")).to_contain_text("6 → 9")
    button(panel, "Apply the fix").click()
    expect(panel.locator(".rl-goals", has_text="all met")).to_be_visible()

    button(panel, "Fights").click()
    expect(panel.locator(".rl-card-text")).to_contain_text("Against Rat")
    expect(panel.locator(".rl-card-text")).to_contain_text("of 9")
    expect(panel.locator(".rl-fault")).to_have_count(0)
