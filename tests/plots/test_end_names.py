"""The names at the ends of curves."""

from itertools import combinations

import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from rpglab.plots import curves
from rpglab.plots.drawing import style
from rpglab.plots.drawing.end_names import EndNames
from rpglab.plots.drawing.labels import Ending, Margin
from rpglab.plots.drawing.lettering import DrawnPhrase


def frame_of(values):
    rows = [(name, level, hp) for name, hps in values.items() for level, hp in enumerate(hps, start=1)]
    return pd.DataFrame(rows, columns=["build", "level", "hp"])


def words(labels):
    return [" ".join(phrase.text for row in label.rows for phrase in row) for label in labels]


def from_the_top(ax):
    (names,) = ax.findobj(EndNames)
    return words(names.labels[::-1])


def test_builds_on_one_line_share_a_label_and_its_colour(classes, ax):
    curves(classes, "hp", ax=ax)
    assert from_the_top(ax) == ["A", "E, G, H", "B, C, D, F, I, K", "J, L"]
    colours = {line.get_label(): line.get_color() for line in ax.lines}
    assert colours["E"] == colours["H"] != colours["A"]
    assert {line.get_marker() for line in ax.lines} == {"None"}
    assert ax.get_legend() is None


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ({"long": [1, 2, 3], "short": [4, 5]}, ["short (to 2)", "long"]),
        ({"some": [1, 2], "none": [None, None]}, ["some", "none (no values)"]),
        ({"early": [3, 3], "late": [1, 3]}, ["early, late"]),
        ({"Ann, the Bold": [1, 2], "Bob": [1, 2]}, ["Ann, the Bold; Bob"]),
    ],
)
def test_what_the_labels_say(values, labels, ax):
    assert from_the_top(curves(frame_of(values), "hp", ax=ax)) == labels


def test_curves_added_to_an_axes_are_named_with_those_already_there(ax):
    curves(frame_of({"old": [1, 2]}), "hp", ax=ax)
    assert from_the_top(curves(frame_of({"new": [1, 3]}), "hp", ax=ax)) == ["new", "old"]


@pytest.mark.parametrize("layout", ["constrained", None])
@pytest.mark.parametrize(
    "values",
    [
        {f"Class {n}": [0, 100 + n] for n in range(14)},
        {f"Class {n}": [0, n % 3] for n in range(40)},
        {"fighter 5 / wizard 3 / " * 9 + str(n): [0, n] for n in range(3)} | {"W" * 90: [0, 2]},
    ],
    ids=["close", "coinciding", "long"],
)
def test_names_do_not_overlap_or_leave_the_figure(values, layout):
    figure = Figure(figsize=(4, 3), layout=layout)
    FigureCanvasAgg(figure)
    ax = curves(frame_of(values), "hp", ax=figure.add_subplot())
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.findobj(EndNames)[0].get_children()]
    assert len(boxes) >= 4
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.max) and box.x0 > ax.bbox.x1 and box.y0 > 0 for box in boxes)


def test_of_a_crowd_the_highest_and_lowest_are_named_and_the_rest_counted(ax):
    labels = from_the_top(curves(frame_of({f"c{n}": [0, n] for n in range(100)}), "hp", ax=ax))
    assert (labels[0], labels[-2], labels[-1]) == ("c99", "c0", f"({101 - len(labels)} not named)")


def test_the_stressed_name_is_kept_however_little_room_there_is():
    one_row = Margin(width=100, height=11, size=9)
    group = (DrawnPhrase("Wizard", "k", bold=True), *(DrawnPhrase("Barbarian", "k"),) * 4)
    endings = [
        Ending(1, 9, (DrawnPhrase("Top", "k"),)),
        Ending(1, 5, group),
        Ending(1, 0, (DrawnPhrase("Low", "k"),)),
    ]
    assert words(one_row.labels(one_row.choose(endings))) == ["Wizard and 4 more"]


def test_a_pale_colour_is_darkened_for_words():
    # #767676 is the lightest grey with a contrast of 4.5 on white.
    assert "#6a6a6a" <= style.readable("#eeeeee") <= "#767676"
    assert style.readable("#332288") == "#332288"
