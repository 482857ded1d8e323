"""Plots as pictures inside a page, with a second drawing for a phone where the first would be too small to read."""

from __future__ import annotations

import base64
import io
from collections.abc import Callable
from typing import NamedTuple

from matplotlib.figure import Figure
from PIL import Image

# Inches, of 96 CSS pixels. The page's column takes one wide picture, two halves or three of a phone's width. A
# screen of 390 pixels shows the last unshrunk, and the plots' smallest text is then over 11 pixels high.
WIDE, HALF, PHONE = 11.0, 5.5, 3.65
_PIXELS_PER_INCH = 96
_DPI = 170


class Drawing(NamedTuple):
    """`draw` is a plot that lacks only its `ax=`. The size is in inches."""

    draw: Callable[..., object]
    width: float
    height: float


class Painted(NamedTuple):
    """`source` is a data URL, so that the page needs no other file. The size is in CSS pixels."""

    source: str
    width: int
    height: int


class PagePicture(NamedTuple):
    """A plot. A wide one that has no `narrow` drawing is left out on a small screen."""

    full: Painted
    narrow: Painted | None
    alt: str
    caption: str

    @property
    def size(self) -> str:
        """The class of the style sheet, which knows on what screens each size fits."""
        widths = {"phone": PHONE, "half": HALF}
        fitting = (
            name for name, width in widths.items() if self.full.width <= round(width * _PIXELS_PER_INCH)
        )
        return next(fitting, "wide")


def _painted(drawing: Drawing) -> Painted:
    figure = Figure(figsize=(drawing.width, drawing.height), dpi=_DPI, layout="constrained")
    drawing.draw(ax=figure.add_subplot())
    full, small = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="png", dpi=_DPI, facecolor="white", pil_kwargs={"compress_level": 1})
    # With a palette it takes a third of the room. This method keeps the background pure white.
    Image.open(full).convert("RGB").quantize(256, Image.Quantize.MEDIANCUT).save(small, "png")
    source = f"data:image/png;base64,{base64.b64encode(small.getvalue()).decode()}"
    return Painted(source, round(drawing.width * _PIXELS_PER_INCH), round(drawing.height * _PIXELS_PER_INCH))


def picture(full: Drawing, alt: str, caption: str = "", *, narrow: Drawing | None = None) -> PagePicture:
    return PagePicture(_painted(full), _painted(narrow) if narrow else None, alt, caption)
