"""What all plots do alike."""

from functools import partial

import pandas as pd
import pytest

import rpglab
from rpglab import plots

ROW = {
    "build": "A",
    "level": 1,
    "hp": 3,
    "stat": "hp",
    "before": 2,
    "after": 3,
    "difficulty": 5,
    "chance": 0.5,
}
ROW |= {"card": "big", "cost": 1, "worth": 0.1, "fair_cost": 1, "underpriced": False, "overpriced": False}
ROW |= {"gained": "Parry", "count": 1, "empty": False, "win": 0.5, "lose": 0.5, "draw": 0}
ROW |= {"encounter": "den", "move": "attack", "name": "Attack", "damage": 4}
ROW |= {"levels": "1-5", "value": 3, "share": 1, "rank": 1}
ROW |= {"goal": "fair", "against": "", "passed": True, "margin": 0, "blamed": False}
ROW |= {"path": "grit", "low": 1, "high": 4}
FRAME = pd.DataFrame([ROW], index=pd.Index([1], name="round"))
ARGUMENTS = {
    "against_others": {"stat": "hp", "build": "A"},
    "curves": {"stat": "hp"},
    "frontier": {"x": "level", "y": "hp"},
    "heat_map": {"x": "level", "y": "build", "value": "hp"},
    "small_multiples": {"stat": "hp"},
}


@pytest.mark.parametrize("name", plots.__all__)
def test_every_plot_takes_a_title_and_one_axes(name, ax):
    plot = partial(
        getattr(plots, name), ["d6"] if name == "distributions" else FRAME, **ARGUMENTS.get(name, {})
    )
    figure = ax.figure
    drawn = plot(ax=ax, title="Mine")
    if name == "small_multiples":  # its panels take the place of the Axes
        assert (list(drawn), figure.get_suptitle()) == (figure.axes, "Mine")
    else:
        assert drawn is ax
        assert ax.get_title("left") == "Mine"
    with pytest.raises(rpglab.Error, match="one matplotlib Axes"):
        plot(ax=figure)
