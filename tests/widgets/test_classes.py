import gc

import ipywidgets as ui
import pytest
from matplotlib import pyplot
from matplotlib.axis import Tick
from matplotlib.figure import Figure
from user import User

import rpglab
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.plots.live import LiveCurves
from rpglab.widgets import class_editor
from rpglab.widgets.work import session

ODD_NAME = "<b>$5 & $10</b>"


@pytest.fixture
def user(skirmish, undrawn):
    return User(class_editor(skirmish))


def hp(user, path):
    return user.editor.rules.build(path).value("hp")


def test_a_slider_redraws_the_curve_over_the_saved_one(skirmish):
    user = User(class_editor(skirmish))
    before = user.picture
    user.choose("Knobs").field("Hp per vit").slide(4)
    assert user.picture != before
    (ax,) = user.editor._open_panel()._curves._live.figure.axes[:1]
    faint = next(each for each in ax.collections if each.get_gid() == "baseline")
    levels = range(1, 11)
    assert ax.lines[1].get_ydata().tolist() == [2 * level + 5 * 4 for level in levels]
    assert faint.get_segments()[1][:, 1].tolist() == [2 * level + 5 * 3 for level in levels]
    assert user.click("Undo").choose("Classes").picture == before
    assert pyplot.get_fignums() == []


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("4 * clas_level", "Did you mean classlevel?"),
        ("4 *", "^"),
        ("hp", "circle"),
        ("10 / (classlevel - 3)", "zero"),  # It loads, and fails at level 3.
    ],
)
def test_a_bad_formula_shows_by_its_field_and_loses_nothing(user, formula, message):
    good = user.field("Toughness").type("5 * classlevel").leave()
    picture = user.picture
    good.type(formula)
    assert message in good.errors[0]
    assert user.errors == good.errors
    assert user.picture == picture
    assert hp(user, "guard 1") == pytest.approx((5 + 7 * 3) * 1.1)
    assert not user.choose("Scout").errors
    assert user.choose("Guard").field("Toughness").box.value == formula
    assert not user.field("Toughness").type("6").errors


def test_a_formula_typed_too_early_is_taken_once_it_fits(user):
    assert user.choose("Stats").choose("Hp").field("Formula").type("class.hit_die").errors
    user.choose("Classes").field("Values").click("+ Add").part("adder").type("Hit die").click("Add")
    user.field("Hit die").type("1").type("10")
    assert hp(user, "guard 1") == pytest.approx(10 * 1.1)
    assert not user.choose("Stats").choose("Hp").errors
    assert user.click("Undo").click("Undo").errors


def test_a_class_that_no_default_build_has_gets_a_curve(undrawn):
    user = User(class_editor("step-dice")).answer("Add", "Monk")
    assert b"Monk,10" in user.picture
    assert b"Monk" not in user.choose("Tinker").picture


def test_a_lenient_ruleset_still_refuses_a_slip(undrawn):
    user = User(class_editor("classic-rpg"))
    assert "Did you mean level?" in user.field("Str").type("7 + 2 * levl").errors[0]
    assert user.editor.rules.build("warrior 1").value("str") == 9


def test_undo_takes_back_a_refused_edit_first(user):
    user.field("Vit").type("10")
    user.field("Toughness").type("4 *")
    user.click("Undo")
    assert (user.errors, user.field("Toughness").box.value) == ([], "4 * classlevel")
    assert hp(user, "guard 1") == pytest.approx((4 + 30) * 1.1)
    user.click("Undo")
    assert hp(user, "guard 1") == pytest.approx((4 + 21) * 1.1)
    assert "Undo" not in user.buttons
    assert user.click("Redo").field("Vit").box.value == "10"


@pytest.mark.parametrize(("pause", "left"), [(60, "5"), (0, "7")])
def test_moves_of_a_slider_undo_as_one_unless_there_is_a_pause(user, monkeypatch, pause, left):
    monkeypatch.setattr(session, "PAUSE", pause)
    user.choose("Stats").field("Default").slide(6).slide(7).slide(8)
    assert user.click("Undo").field("Default").box.value == left


def test_an_empty_value_falls_back_on_the_default(user):
    field = user.field("Toughness").type("")
    assert field.box.placeholder == "2 * classlevel"
    assert hp(user, "guard 1") == pytest.approx((2 + 21) * 1.1)
    assert user.field("Vit").type("").errors  # It has no default, and the field must stay.


def test_a_slider_holds_any_number(user):
    field = user.field("Toughness").type("500")
    (slider,) = field.all(ui.IntSlider)
    assert slider.value == 500
    field.type("-2.5").set(slider, slider.value + 2)
    assert user.editor.rules.get("classes.guard.values.toughness") == -1.5


def test_a_knob_gets_the_control_that_suits_it(undrawn):
    knobs = {
        "rate": {"value": 0.35, "min": 0.15, "max": 0.55, "step": 0.1},
        "mood": {"value": "calm", "choices": ["calm", "wild"]},
        "hard": False,
    }
    user = User(class_editor({"knobs": knobs})).choose("Knobs")
    (slider,) = user.all(ui.IntSlider)
    stops = []
    for notch in range(slider.min, slider.max + 1):
        stops.append(user.set(slider, notch).editor.rules.get("knobs.rate.value"))
    assert stops == [0.15, 0.25, 0.35, 0.45, 0.55]
    user.choose("Wild").field("Hard").tick()
    assert [user.editor.rules.get(f"knobs.{name}.value") for name in ("mood", "hard")] == ["wild", True]


def test_a_modifier_is_added_in_steps_and_removed(user):
    user.choose("Scout").field("Modifiers").click("+ Add")
    card = user.part("card")
    assert "needed" in card.errors[0]
    card.field("Stat").type("hp")
    card.field("Add").type("7")
    card.choose("When").field("When").type("level > 1")
    assert (user.errors, hp(user, "scout 1"), hp(user, "scout 2")) == ([], 17, 26)
    user.part("card").click("×")
    assert hp(user, "scout 2") == 19


def test_a_value_that_nothing_reads_draws_a_warning_by_it(user):
    values = user.field("Values").click("+ Add")
    values.part("adder").type("toughnes").click("Add")
    assert "Did you mean toughness?" in user.field("Toughnes").text


def test_class_settings(user):
    user.choose("Class settings").field("Required").tick()
    user.field("Multiclassing").tick(False)
    user.field("Word for a class").type("calling")
    assert "Callings" in user.options()
    for path, message in [("", "requires a calling"), ("guard 1 / scout 1", "allows one calling")]:
        with pytest.raises(rpglab.Error, match=message):
            user.editor.rules.build(path)


def test_add_copy_rename_and_delete(user):
    user.choose("Stats").choose("Vit").field("Max").type("7 + classlevel.guard")
    user.choose("Classes").answer("Copy", "Knight 2")
    assert hp(user, "knight_2 1") == hp(user, "guard 1")
    user.answer("Add", "Ship's cook").choose("Limits").field("Parent").type("scout")
    assert "↳ Ship's cook\nfrom level 1" in user.options()
    user.choose("Guard").answer("Rename", "Warden")
    assert user.editor.rules.get("stats.vit.max") == "7 + classlevel.warden"
    assert "Warden is used by the stat Vit" in user.click("Delete").errors[0]
    assert "Deleted Scout and Ship's cook" in user.choose("Scout").click("Delete").text
    assert user.editor.rules.classes == ["warden", "knight_2"]
    assert "already" in user.answer("Add", "warden").errors[0]


def test_a_new_id_keeps_vowels_that_are_written_as_marks(user):
    assert user.answer("Add", "योद्धा").editor.rules.classes[-1] == "योद्धा"


def test_a_name_stays_text(skirmish):
    user = User(class_editor(skirmish)).answer("Add", ODD_NAME).click("1 unsaved change")
    assert ODD_NAME in user.part("title").text
    assert ODD_NAME in user.part("changes").text
    assert any(label.startswith(ODD_NAME) for label in user.options())
    ax = user.editor._open_panel()._curves._live.figure.axes[0]
    assert ODD_NAME in [line.get_label() for line in ax.lines]


def test_goals_follow_the_edits(user, work_done):
    work_done()
    assert "✗ Nobody is paper at levels 3–10" in user.text
    user.choose("Scout").field("Toughness").type("5 * classlevel")
    assert user.all(style="stale")
    work_done()
    assert "all met" in user.text
    assert not user.all(style="stale")


def test_a_draft_is_shown_before_it_is_made(undrawn):
    user = User(class_editor("classic-d20"))
    drafts = user.part("drafts").type("Hexblade: d12 hit die, smells of eels")
    assert "eels" in drafts.text
    assert "hexblade" not in user.editor.rules.classes
    drafts.click("Apply the rest")
    assert "Hexblade" in user.part("title").text
    assert hp(user, "hexblade 1") == 12


def test_the_plotted_stats_can_be_chosen(skirmish):
    user = User(class_editor(skirmish, columns="vit"))
    figure = user.editor._open_panel()._curves._live.figure
    user.set(user.part("choosers").all(ui.Dropdown)[2], "hp")
    assert [ax.get_title("left") for ax in figure.axes] == ["Vit", "Hp"]
    user.choose("Stats").choose("Hp").answer("Rename", "Health")
    assert [ax.get_title("left") for ax in figure.axes] == ["Vit", "Health"]
    user.click("Undo")
    assert [ax.get_title("left") for ax in figure.axes] == ["Vit", "Hp"]
    with pytest.raises(rpglab.Error, match="no stat `hq`"):
        class_editor(skirmish, columns=["hq"])


def test_a_ruleset_that_fails_from_the_start_can_be_mended(undrawn):
    user = User(
        class_editor({"stats": {"hp": "class.a"}, "classes": {"odd": {"values": {"a": "1 / (level - 2)"}}}})
    )
    assert "zero" in user.errors[0]
    assert not user.field("A").type("3").errors
    assert not user.errors


def test_a_fault_in_a_callback_is_shown(user, monkeypatch):
    monkeypatch.setattr(LiveCurves, "draw", lambda *_, **__: 1 // 0)
    user.field("Toughness").box.value = "3"
    assert "fault in rpglab" in user.text


def test_hundreds_of_edits_leak_nothing(monkeypatch):
    def census():
        gc.collect()
        found = [type(each) for each in gc.get_objects()]
        return (
            len(ui.widgets.widget._instances),
            found.count(Figure),
            found.count(CompiledRules),
            # A figure keeps as many ticks as it has ever needed, which is no leak.
            len(figure.findobj()) - sum(len(tick.findobj()) for tick in figure.findobj(Tick)),
        )

    def edit(count):
        for number in range(count):
            drawing[0] = number % (count // 5) == 0  # Drawing them all would take half a minute.
            user.field("Toughness").type("4 *" if number % 7 == 3 else str(number % 9)).leave()
            if number % 30 == 0:
                user.choose("Scout").choose("Guard").click("Undo")

    drawing, draw = [True], LiveCurves.draw
    monkeypatch.setattr(LiveCurves, "draw", lambda *a, **k: draw(*a, **k) if drawing[0] else b"")
    classes = {"guard": {"values": {"toughness": 1}}, "scout": {}}
    user = User(class_editor({"stats": {"hp": "class.toughness"}, "classes": classes}))
    figure = user.editor._open_panel()._curves._live.figure
    edit(9)
    before = census()
    edit(300)
    widgets, figures, books, artists = (now - then for now, then in zip(census(), before, strict=True))
    assert max(widgets, figures, artists) <= 0
    assert books <= 3
    assert user.editor.rules.get("classes.guard.values.toughness") == 299 % 9
