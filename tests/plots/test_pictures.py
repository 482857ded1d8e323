"""What a picture tells of its curves, cells and bars."""

import json
import pickle
from io import BytesIO

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

from rpglab import plots
from rpglab.plots.pictures import picture_of


def told(plot, table):
    """For each row from the top, its name and what each of its spots says."""
    figure = Figure(figsize=(4, 2))
    plot(pd.DataFrame(table), ax=figure.add_subplot())
    (panel,) = json.loads(picture_of(figure, png=b"").readout.panels)
    return [(row["name"], [(spot["place"], spot["text"]) for spot in row["spots"]]) for row in panel["rows"]]


def test_a_point_is_said_to_be_where_it_is_drawn():
    figure = Figure(figsize=(3, 2), layout="constrained")
    ax = figure.add_subplot(yscale="log")
    ax.plot([1, 2, 3], [5, 700, 20], "o", color="#ff0000", label="_odd $name")
    ax.plot([1, 3], [9, 9], "s", color="#0000ff", label="Flat")
    ax.axvline(1.5)
    with mpl.rc_context({"savefig.bbox": "tight"}):
        picture = pickle.loads(pickle.dumps(picture_of(figure)))
    (panel,) = json.loads(picture.readout.panels)
    assert [(curve["name"], curve["count"]) for curve in panel["curves"]] == [("_odd $name", 3), ("Flat", 2)]
    points = np.frombuffer(picture.readout.points, "<f8").reshape(-1, 4)
    assert points[:, :2].tolist() == [[1, 5], [2, 700], [3, 20], [1, 9], [3, 9]]
    image = Image.open(BytesIO(picture.png)).convert("RGB")
    colours = [image.getpixel(tuple(place * image.size)) for place in points[:, 2:]]
    assert colours == [(255, 0, 0)] * 3 + [(0, 0, 255)] * 2
    assert (picture.width, image.width) == (3 * 96, 3 * 144)


def test_a_cell_is_said_to_be_where_it_is_drawn():
    figure = Figure(figsize=(3, 2))
    table = pd.DataFrame({"encounter": ["Rats", "Ogre"], "level": [1, 2], "win": [0.0, 0.85]})
    plots.encounters(table, ax=figure.add_subplot())
    picture = picture_of(figure)
    rats, ogre = (row["spots"][0] for row in json.loads(picture.readout.panels)[0]["rows"])
    assert (rats["text"], ogre["text"]) == ("0%", "85%")
    image = Image.open(BytesIO(picture.png)).convert("L")
    light, dark = (
        image.getpixel((spot["box"]["left"] * image.width + 5, spot["box"]["top"] * image.height + 5))
        for spot in (rats, ogre)
    )
    assert 255 > light > 200 > 100 > dark


def test_standings_tell_each_value_and_share():
    table = {"build": ["Scout", "Guard"], "levels": "1-5", "stat": "hp", "value": [8, 12]}
    assert told(plots.standings, table | {"share": [0.8, 1.2], "rank": [2, 1]}) == [
        ("Guard", [("hp, levels 1-5", "12\n1.20× as strong as the median")]),
        ("Scout", [("hp, levels 1-5", "8\n0.80× as strong as the median")]),
    ]


def test_cases_tell_their_verdicts():
    table = {"goal": "tough", "build": ["Guard", "Scout"], "level": 1, "against": "Rat", "value": [12, 8]}
    verdicts = {"passed": [True, False], "margin": [0.2, -0.2], "blamed": [False, True]}
    assert told(plots.cases, table | verdicts) == [
        ("Guard", [("Rat", "12\nMet")]),
        ("Scout", [("Rat", "8\nMissed by up to 25%")]),
    ]


def test_a_day_tells_each_move():
    moves = {"move": ["jab", "kick"], "name": ["Jab", "Kick"], "damage": [3, 4.5]}
    assert told(plots.day, {"build": "Monk", "level": 1} | moves) == [
        ("Monk", [("Jab", "3 of the day's 7.5"), ("Kick", "4.5 of the day's 7.5")])
    ]
    assert dict(told(plots.day, {"build": "Monk", "level": [1, 2]} | moves)) == {
        "Jab": [("Level 1", "3 of the day's 3")],
        "Kick": [("Level 2", "4.5 of the day's 4.5")],
    }


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        (2, 9, "The goals hold from 2 up to 9"),
        (-np.inf, 9, "The goals hold up to 9"),
        (np.nan, np.nan, "No value meets the goals"),
    ],
)
def test_a_safe_range_tells_its_ends(low, high, text):
    table = {"path": ["knobs.grit"], "value": 5, "low": low, "high": high}
    assert told(plots.safe_ranges, table) == [("knobs.grit", [("now 5", text)])]
