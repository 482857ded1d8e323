"""A plot that sizes its own figure, as a picture."""

from __future__ import annotations

import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes

from rpglab.plots.pictures import Picture, picture_of


def picture_then_close(ax: Axes, table: pd.DataFrame) -> Picture:
    """The picture of a plot, whose figure is then closed. Only a worker draws these, so pyplot is safe here."""
    figure = ax.get_figure(root=True)
    assert figure
    try:
        return picture_of(figure, pd.DataFrame(table))
    finally:
        pyplot.close(figure)
