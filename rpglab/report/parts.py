"""What a report is made of."""

from __future__ import annotations

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from PIL import Image

# Inches. The page's column shows one wide picture, or two narrow ones.
WIDE, NARROW = 9.4, 5.3
_DPI = 170


class Tile(NamedTuple):
    """A headline figure, at the top of the page."""

    figure: str
    words: str
    tone: str = ""


@dataclass(frozen=True)
class Section:
    """One headed part of the page, as data for the template."""

    title: str
    # How to read it.
    guide: str
    # Each names a macro of the template, and gives it its data.
    blocks: list[tuple[str, Any]] = field(default_factory=list)
    tile: Tile | None = None


class Picture(NamedTuple):
    """A drawn plot. Its `source` is a data URL, so that the page needs no other file. `width` is in CSS pixels."""

    source: str
    alt: str
    caption: str
    width: int


def picture(draw: Callable[..., object], size: tuple[float, float], alt: str, caption: str = "") -> Picture:
    """`draw` is a plot that lacks only its `ax=`."""
    figure = Figure(figsize=size, dpi=_DPI, layout="constrained")
    draw(ax=figure.add_subplot())
    full, small = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="png", dpi=_DPI, facecolor="white", pil_kwargs={"compress_level": 1})
    # With a palette it takes a third of the room. This method keeps the background pure white.
    Image.open(full).convert("RGB").quantize(256, Image.Quantize.MEDIANCUT).save(small, "png")
    source = f"data:image/png;base64,{base64.b64encode(small.getvalue()).decode()}"
    return Picture(source, alt, caption, round(size[0] * 96))
