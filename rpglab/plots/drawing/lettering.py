"""Words that are placed only when the figure is drawn, so that they suit whatever size and limits it then has."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray

from rpglab.plots.drawing import style

# How far the baseline lies below the middle of a line of text, as a share of the font's size.
_DROP = 0.35


class DrawnPhrase(NamedTuple):
    """A run of text with one look."""

    text: str
    colour: str
    bold: bool = False

    def width(self, size: float) -> float:
        """In points."""
        return style.text_width(self.text, size=size, bold=self.bold)


class Lettering(Artist, ABC):
    """Some phrases on an Axes. A subclass says where they go.

    Setting text is the slowest part of a picture. So with `stamped`, each phrase is set once and its pixels are
    used again, which suits only a figure that is drawn as pixels.
    """

    zorder = 3

    def __init__(self, ax: Axes, *, size: float, stamped: bool) -> None:
        super().__init__()
        self.ax = ax
        self.size = size
        self.phrases: list[DrawnPhrase] = []
        self._is_stamped = stamped
        self._texts: list[Text] = []
        self.set_clip_on(False)
        ax.add_artist(self)

    @abstractmethod
    def places(self, widths: Sequence[float]) -> list[tuple[float, float]]:
        """The left end of each phrase, halfway up its letters. Like the phrases' widths, it is in pixels."""

    @property
    def pixels_per_point(self) -> float:
        return self.ax.figure.dpi / 72

    def write(self, phrases: Iterable[DrawnPhrase]) -> None:
        self.phrases = list(phrases)
        self.stale = True
        if self._is_stamped:
            return
        self._texts = []
        for phrase in self.phrases:
            look = style.literal(self.size, bold=phrase.bold, colour=phrase.colour)
            self._texts.append(Text(text=phrase.text, transform=IdentityTransform(), **look))
            self._texts[-1].set_figure(self.ax.figure)

    def get_children(self) -> list[Artist]:
        return list(self._texts)

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        if self._is_stamped:
            self._stamp(renderer)
        else:
            widths = [text.get_window_extent(renderer).width for text in self._texts]
            for text, start in zip(self._texts, self._starts(widths), strict=True):
                text.set_position(start)
                text.draw(renderer)
        self.stale = False

    def _starts(self, widths: Sequence[float]) -> list[tuple[float, float]]:
        """Where each phrase's baseline begins."""
        drop = _DROP * self.size * self.pixels_per_point
        return [(x, y - drop) for x, y in self.places(widths)] if widths else []

    def _stamp(self, renderer: Any) -> None:
        fonts = {bold: style.font(self.size, bold=bold) for bold in (False, True)}
        stamps = [_stamp_of(phrase, fonts[phrase.bold], self.ax.figure.dpi) for phrase in self.phrases]
        context = renderer.new_gc()
        for stamp, (x, y) in zip(stamps, self._starts([stamp.width for stamp in stamps]), strict=True):
            renderer.draw_image(context, round(x) - stamp.border, round(y) - stamp.border, stamp.pixels)
        context.restore()


class _Stamp(NamedTuple):
    """A phrase as pixels, from the bottom row up."""

    pixels: NDArray[np.uint8]
    # Of the letters alone.
    width: float
    # How many pixels lie to the left of the phrase, and below its baseline.
    border: int


@lru_cache(maxsize=512)
def _stamp_of(phrase: DrawnPhrase, font: FontProperties, dpi: float) -> _Stamp:
    border = ceil(0.6 * font.get_size_in_points() * dpi / 72)
    new_renderer: Any = RendererAgg  # its methods have no annotations
    width = new_renderer(1, 1, dpi).get_text_width_height_descent(phrase.text, font, ismath=False)[0]
    renderer = new_renderer(ceil(width) + 2 * border, 3 * border, dpi)
    renderer.draw_text(renderer.new_gc(), border, 2 * border, phrase.text, font, 0)
    pixels = np.array(renderer.buffer_rgba())[::-1].copy()
    pixels[..., :3] = np.round(255 * np.array(to_rgb(phrase.colour)))
    return _Stamp(pixels, width, border)
