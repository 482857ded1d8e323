"""The Axes that a plot draws on."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rpglab.errors import Error

CSS_PIXELS_PER_INCH = 96
# A picture for the studio has more pixels than it takes up, to stay sharp.
PICTURE_DPI = 1.5 * CSS_PIXELS_PER_INCH


def new_figure(width: float, height: float) -> Figure:
    """A figure that lays itself out. The size is in inches."""
    from matplotlib import pyplot  # only a figure that pyplot knows shows by itself in a notebook

    return pyplot.figure(figsize=(width, height), layout="constrained")


def new_axes(width: float, height: float) -> Axes:
    """The one Axes of a new figure. The size is in inches."""
    return new_figure(width, height).add_subplot()


def given_axes(ax: object) -> Axes:
    """What the user gave as `ax=`, once it is known to be an Axes."""
    if not isinstance(ax, Axes):
        raise Error("`ax=` must be one matplotlib Axes. Leave it out, or use `figure, ax = plt.subplots()`.")
    return ax


def inner_size(ax: Axes) -> tuple[float, float]:
    """The width and height of the Axes in points, once the figure is laid out."""
    figure = ax.get_figure(root=True)
    engine = figure.get_layout_engine() if figure else None
    if figure and engine:
        engine.execute(figure)
    return present_size(ax)


def present_size(ax: Axes) -> tuple[float, float]:
    """The width and height of the Axes in points, as it now stands."""
    scale = 72 / ax.figure.dpi
    return ax.bbox.width * scale, ax.bbox.height * scale
