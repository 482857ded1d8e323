"""A seeded random walk over whatever controls the studio has in view. For more of them: `WALKS=200 pytest ...`."""

import os
import random
from pathlib import Path

import ipywidgets as ui
import pytest
from user import User
from varied_games import varied_game

import rpglab
from rpglab import widgets
from rpglab.engine import compiled_of
from rpglab.schema.readers.layers import RULES
from rpglab.schema.saving.characters import character_data
from rpglab.widgets.work import steps

pytestmark = pytest.mark.usefixtures("undrawn")
TEXTS = [
    "",
    "0",
    "3",
    "-1",
    "2.5",
    "1d6",
    "level",
    "2 * levl",
    "4 +",
    "1O",
    "Old Tam",
    "<b>$5",
    "é, ü",
    "true",
]
# These start another history or write elsewhere. The walk does its own saving.
LEFT_ALONE = {"Open…", "Report…", "Discard…", "Restore"}


def without_empty_sections(data, shape):
    """`values: {}` says nothing, whereas `multi: {}` switches something on."""
    if shape.kind not in ("model", "section"):
        return data
    inner = {key: without_empty_sections(value, shape.child(key)) for key, value in data.items()}
    return {key: value for key, value in inner.items() if value or shape.child(key).kind != "section"}


def data_of(rules):
    data = without_empty_sections(compiled_of(rules).document.data, RULES)
    return {key: value for key, value in data.items() if value and key != "format"}


def work_in(user):
    step = user.editor._session.step
    characters = [character_data(each) for each in (step.character, *(pin.character for pin in step.pins))]
    return data_of(step.rules), {unit: step.typed(unit) for unit in step.drafts}, characters


def type_into(user, box, dice):
    spec = compiled_of(user.editor.rules).spec
    text = dice.choice([*TEXTS, *list(spec.stats)[:3], *(f"{name} 2" for name in list(spec.classes)[:2])])
    field = User(box, user.editor)
    if text and box.continuous_update and dice.random() < 0.3:
        field.keys(text)
    else:
        field.type(text)
    if isinstance(box, ui.Text) and dice.random() < 0.3:
        field.enter()
    if dice.random() < 0.7:
        field.leave()


def use(user, control, dice):
    if isinstance(control, ui.Button):
        for _ in range(dice.choice([1, 1, 2])):
            control.click()
    elif isinstance(control, ui.Text | ui.Textarea):
        type_into(user, control, dice)
    elif isinstance(control, ui.IntSlider):
        control.value = dice.randint(control.min, control.max)
    elif isinstance(control, ui.Checkbox):
        control.value = not control.value
    elif control.options:
        control.index = dice.randrange(len(control.options))
    user.check()


def some_control(user, dice):
    """A kind of control first, so that the few lists are not lost among the many boxes."""
    questions = user.all(style="question") + user.all(style="adder")
    within = User(questions[0], user.editor) if questions and dice.random() < 0.8 else user
    kinds = [ui.Button, ui.Button, (ui.Text, ui.Textarea), (ui.Text, ui.Textarea), ui.IntSlider, ui.Checkbox]
    kinds += [ui.Dropdown, ui.RadioButtons, ui.ToggleButtons]
    groups = [
        [
            control
            for control in within.all(kind)
            if not control.disabled
            and control.description not in LEFT_ALONE
            and "rl-file" not in control._dom_classes
        ]
        for kind in kinds
    ]
    return dice.choice(dice.choice([group for group in groups if group]))


def walk(source, seed, length, work_done):
    dice = random.Random(seed)
    opened = rpglab.load(source)
    user = User(widgets.studio(opened))
    used = []
    for _ in range(length):
        # Now and then it is a control that has since left the screen.
        control = dice.choice(used) if used and dice.random() < 0.05 else some_control(user, dice)
        use(user, control, dice)
        used.append(control)
    work_done()
    user.check()

    if user.editor._session.unsaved.total:
        recovered = User(widgets.studio()).click("Restore")
        assert work_in(recovered) == work_in(user)

    user.part("file").type("walked").enter()
    assert data_of(rpglab.load("walked.yaml")) == data_of(user.editor.rules)

    undone = 0
    while "Undo" in user.buttons:
        user.click("Undo")
        undone += 1
    assert work_in(user) == (data_of(opened), {}, [{}])
    return undone


@pytest.mark.filterwarnings("ignore::rpglab.errors.RulesetWarning")
@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 6))))
def test_nothing_raises_all_undoes_and_what_is_saved_or_recovered_is_equal(
    seed, skirmish_file, work_done, monkeypatch
):
    monkeypatch.setattr(steps, "MAX_UNDO", 10_000)
    source = [skirmish_file, "classic-rpg", "forged"][seed % 6] if seed % 6 < 3 else varied_game(seed)
    assert walk(source, seed, 120, work_done) >= 5
    assert Path("walked.yaml").exists()
