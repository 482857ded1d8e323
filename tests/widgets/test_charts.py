"""The kernel's end of the charts, the target in Dice, and the difficulty in Traits."""

import ipywidgets as ui
import numpy as np
import pytest
from user import User

from rpglab import widgets
from rpglab.errors import Error
from rpglab.plots.live import LiveCurves

GAME = {
    "settings": {"max_level": 2},
    "stats": {"hp": "class.hp"},
    "classes": {
        "guard": {"values": {"hp": "7 * classlevel"}},
        "scout": {"name": "=Scout", "values": {"hp": "5 * classlevel"}},
    },
}
DECK = {
    "knobs": {"usual": 4},
    "stats": {"agility": 2},
    "checks": {
        "test": {
            "inputs": {"difficulty": "usual + 1"},
            "roll": "1d6 + rating",
            "outcomes": {"hit": "roll >= difficulty"},
        }
    },
    "actions": {"dodge": "agility"},
    "traits": {"agile": {"cost": 3, "modifiers": {"stat": "agility", "add": 1}}},
}


def overlay(user):
    (found,) = user.all(style="chart-overlay")
    return found


def send(user, event, **more):
    """Sends what chart.js would, and gives the bytes of the answers."""
    answers = []
    overlay(user).send = lambda _, buffers: answers.extend(buffers)
    overlay(user)._handle_custom_msg({"event": event, **more}, [])
    user.check()
    return answers


def marks(user):
    """For each plot, the places of its upright lines, and its labels."""
    return [
        (
            [line.get_xdata()[0] for line in ax.lines if line.get_linestyle() == "--"],
            [text.get_text() for text in ax.texts],
        )
        for ax in user.editor._open_panel()._sketch._figure.axes
    ]


def test_a_click_chooses_the_class_and_the_numbers_follow_an_edit():
    user = User(widgets.class_editor(GAME))
    send(user, "choose", name="=Scout")
    assert user.part("title").text.startswith("=Scout")
    assert overlay(user).content["chosen"] == "=Scout"
    user.field("Hp").type("6 * classlevel")
    assert np.frombuffer(overlay(user).content["points"])[1::4].tolist() == [7, 14, 6, 12]
    (csv,) = send(user, "download")
    assert csv.decode() == "\ufeffbuild,level,hp\nGuard,1,7\nGuard,2,14\n'=Scout,1,6\n'=Scout,2,12\n"
    send(user, "choose", name="A class that has since gone")
    assert user.part("title").text.startswith("=Scout")


def test_a_click_chooses_a_named_build_where_there_are_no_classes(undrawn):
    user = User(widgets.class_editor(DECK | {"builds": {"ann": {}, "bob": {"traits": ["agile"]}}}))
    send(user, "choose", name="Bob")
    assert user.part("title").text == "Bob bob"
    assert overlay(user).content["chosen"] == "Bob"


def test_a_chart_that_cannot_be_drawn_anew_withdraws_its_numbers(undrawn, monkeypatch):
    def refuse(*_, **__):
        raise Error("No.")

    user = User(widgets.class_editor(GAME))
    monkeypatch.setattr(LiveCurves, "draw", refuse)
    user.field("Hp").type("9")
    assert user.all(ui.Image, "outdated")
    assert (overlay(user).content, send(user, "download")) == ({}, [])


def test_a_target_is_marked_and_the_read_out_has_whole_names():
    name = "1d2 + 0 + 0 + 0 + 0 + 0 + 0 + 0 + 0 + 0"
    user = User(widgets.dice_editor(rolls=name))
    user.field("Target").type("2")
    assert marks(user) == [([2], ["Target 2"])] * 2
    assert overlay(user).content["panels"].count(name) == 2
    assert f"{name},2,0.5,0.5,1.0" in send(user, "download")[0].decode()


@pytest.mark.parametrize(
    ("roll", "target", "chance"),
    [
        ("2d6", "usual + 4", "5/12 41.67%"),
        ("2d6", "2", "7 12 100.00%"),
        ("2d6", "13", "7 12 0.00%"),
        ("1d6 / 3", "5 / 3", "1/3 33.33%"),
        ("30d6", "31", ">99.99%"),
        ("1d6!", "1000", "<0.01%"),
    ],
)
def test_each_roll_has_its_chance_to_reach_the_target(undrawn, roll, target, chance):
    user = User(widgets.dice_editor(DECK, rolls=roll))
    user.field("Target").type(target)
    assert user.part("figures").text.endswith(chance)


@pytest.mark.parametrize(("target", "message"), [("1d6", "A target is one number"), ("usul", "usual?")])
def test_a_faulty_target_is_explained_and_gives_no_chance(undrawn, target, message):
    user = User(widgets.dice_editor(DECK, rolls="2d6"))
    user.field("Target").type("7").type(target)
    assert message in user.errors[0]
    assert "%" not in user.text


def test_the_difficulty_is_in_the_box_the_heading_and_the_plot():
    user = User(widgets.trait_editor(DECK))
    box = user.part("choosers")
    assert box.box.placeholder == "5, by default"
    assert "Success at difficulty 5" in user.text
    assert "66.7%" in user.text  # 3 or more on the die
    assert marks(user) == [([5], ["Difficulty 5"])]
    box.type("40")
    assert "Success at difficulty 40" in user.text
    assert marks(user) == [([], ["Difficulty 40 →"])]


def test_a_rolled_or_faulty_difficulty_leaves_a_true_table(undrawn):
    user = User(widgets.trait_editor(DECK))
    user.part("choosers").type("1d2 + 6")
    assert "Success at difficulty 1d2 + 6" in user.text
    assert "25.0%" in user.text  # the mean of 2/6 and 1/6
    user.part("choosers").type("1d2 +")
    user.click(next(label for label in user.buttons if label.startswith("Agile")))
    assert user.errors
    assert "Success at difficulty 5" in user.text
    assert "83.3%" in user.text


def test_actions_with_difficulties_of_their_own_each_show_theirs(undrawn):
    actions = {"dodge": "agility", "leap": {"base": "agility", "inputs": {"difficulty": 8}}}
    user = User(widgets.trait_editor(DECK | {"actions": actions}))
    assert "66.7% at 5" in user.text
    assert "16.7% at 8" in user.text
