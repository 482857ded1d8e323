"""The look that all plots share. It follows matplotlib's settings and never changes them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb, to_rgba
from matplotlib.figure import Figure, SubFigure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.typing import ColorType

TEXT_SIZE = 9.0
TITLE_SIZE = 10.5
MARKER_SIZE = 5.2
LINE_WIDTH = 1.4
NEUTRAL = "#9ba2ad"
# For words on a pale fill, which stays pale on dark paper too.
DARK_INK = "#1a1a1a"
_DARK = 0.18  # the luminance below which white stands out more than black
_LEAST_CONTRAST = 4.5  # what the Web Content Accessibility Guidelines ask of small text

# Hues from Okabe and Ito's and Paul Tol's palettes for colour-blind readers. Neighbours differ in lightness.
_COLOURS = (
    "#0072b2", "#e69f00", "#882255", "#009e73", "#d55e00", "#332288",
    "#56b4e9", "#cc6677", "#117733", "#aa4499", "#8c6d1f", "#222222",
)  # fmt: skip
# Each shape with the scale that makes it look as large as the circle.
_PLAIN = (("o", 1), ("s", 0.9), ("^", 1.1), ("D", 0.85), ("v", 1.1), ("P", 1.15), ("*", 1.5), ("X", 1.15))
_SPARE = (("<", 1.1), (">", 1.1), ("d", 1.0), ("p", 1.15))
# Shape and fill alone tell 24 curves apart, so that colour is never the only clue.
_MARKERS = [(shape, hollow) for shapes in (_PLAIN, _SPARE) for hollow in (False, True) for shape in shapes]
# Scripts that matplotlib's own font lacks, as Linux, Windows and macOS name their fonts.
_WIDER_FONTS = (
    "Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "Yu Gothic", "Microsoft YaHei",
    "Malgun Gothic", "Hiragino Sans", "PingFang SC", "Apple SD Gothic Neo", "Arial Unicode MS",
)  # fmt: skip


@dataclass(frozen=True)
class Look:
    """What tells one curve from the others."""

    colour: str
    marker: str
    size: float
    hollow: bool

    @property
    def fill(self) -> str:
        return "white" if self.hollow else self.colour

    @property
    def marks(self) -> dict[str, Any]:
        """The keywords that give a line this look."""
        return {
            "color": self.colour,
            "marker": self.marker,
            "markersize": self.size,
            "markerfacecolor": self.fill,
        }

    def sample(self) -> Line2D:
        """The curve as a legend shows it."""
        return Line2D([], [], linewidth=LINE_WIDTH, **self.marks)


def looks(names: Sequence[str], *, ordered: bool = False) -> dict[str, Look]:
    """A look for each name. Ordered colours run from light to dark."""
    if ordered:
        colours = [
            to_hex(mpl.colormaps["viridis"](shade)) for shade in np.linspace(0, 0.78, len(names))[::-1]
        ]
    else:
        # Shifting the colours on each round of the markers keeps every pairing new.
        colours = [_COLOURS[(place + place // len(_MARKERS)) % len(_COLOURS)] for place in range(len(names))]
    if _luminance(to_rgb(paper())) <= _DARK:
        colours = [readable(colour) for colour in colours]
    found = {}
    for place, name in enumerate(names):
        (marker, scale), hollow = _MARKERS[place % len(_MARKERS)]
        found[name] = Look(colours[place], marker, MARKER_SIZE * scale, hollow)
    return found


@cache
def outline(marker: str) -> Path:
    """A marker's shape, about one unit wide."""
    style = MarkerStyle(marker)
    return style.get_path().transformed(style.get_transform())


def ink(strength: float = 0.85) -> tuple[float, float, float, float]:
    """The text colour, softened."""
    return to_rgba(mpl.rcParams["text.color"], strength)


def readable(colour: ColorType) -> str:
    """A line's colour, made darker, or on dark paper lighter, until words in it are easy to read."""
    return _readable_on(colour, paper())


def paper() -> str:
    """The colour behind a plot. Where that is transparent, it is taken to be white."""
    colour = to_rgba(mpl.rcParams["axes.facecolor"])
    return to_hex(colour) if colour[3] else "#ffffff"


@cache
def _readable_on(colour: ColorType, paper: str) -> str:
    behind = to_rgb(paper)
    extreme = 0.0 if _luminance(behind) > _DARK else 1.0
    for share in np.linspace(0, 1, 21):
        red, green, blue = ((1 - share) * part + share * extreme for part in to_rgb(colour))
        darker, lighter = sorted([_luminance((red, green, blue)), _luminance(behind)])
        if (lighter + 0.05) / (darker + 0.05) >= _LEAST_CONTRAST:
            break
    return to_hex((red, green, blue))


def _luminance(colour: tuple[float, ...]) -> float:
    """Relative luminance, as the Web Content Accessibility Guidelines define it."""
    linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour]
    return float(np.dot(linear, (0.2126, 0.7152, 0.0722)))


@cache
def _wider_fonts() -> list[str]:
    # matplotlib logs a complaint for every named font that is not installed.
    installed = set(fontManager.get_font_names())
    return [name for name in _WIDER_FONTS if name in installed]


def font(size: float = TEXT_SIZE, *, bold: bool = False) -> FontProperties:
    families = [*mpl.rcParams["font.family"], *_wider_fonts()]
    return FontProperties(family=families, size=size, weight="bold" if bold else "normal")


def literal(
    size: float = TEXT_SIZE, *, bold: bool = False, colour: ColorType | None = None
) -> dict[str, Any]:
    """Text properties under which users' words show as typed."""
    return {
        "fontproperties": font(size, bold=bold),
        "color": colour or ink(),
        "parse_math": False,
        "usetex": False,
    }


def text_width(text: str, *, size: float = TEXT_SIZE, bold: bool = False) -> float:
    """The width of a label, in points."""
    return _measured(text, bold, tuple(mpl.rcParams["font.family"])) * (size / TEXT_SIZE)


@lru_cache(maxsize=4096)
def _measured(text: str, bold: bool, _families: tuple[str, ...]) -> float:
    measure = text_to_path.get_text_width_height_descent
    return max(measure(line, font(bold=bold), ismath=False)[0] for line in text.split("\n"))


def shortened(text: str, width: float, *, size: float = TEXT_SIZE, bold: bool = False) -> str:
    """A label that fits a width in points, with an ellipsis if it had to be cut."""
    full = text_width(text, size=size, bold=bold)
    if full <= width:
        return text
    return text[: max(1, int(len(text) * width / full) - 1)].rstrip() + "…"


def dress(ax: Axes, *, x: str, y: str = "", title: str = "") -> None:
    """Give the axes the shared quiet look: a floor, level grid lines and labels."""
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.spines["bottom"].set_color(ink(0.35))
    ax.set_axisbelow(True)
    ax.grid(axis="y", color=ink(), alpha=0.1, linewidth=0.7)
    ax.tick_params(labelsize=TEXT_SIZE - 0.5, labelcolor=ink(0.7), color=ink(0.35))
    ax.tick_params(axis="y", length=0)
    ax.set_xlabel(x, **literal())
    ax.set_ylabel(y, **literal())
    ax.set_title(title, loc="left", **literal(TITLE_SIZE, bold=True))


def bare(ax: Axes) -> None:
    """Take away the floor, the grid lines and the ticks, which a grid of cells does not need."""
    ax.grid(visible=False)
    ax.spines["bottom"].set_visible(False)
    ax.tick_params(length=0)


def legend(owner: Axes | Figure | SubFigure, named: Mapping[str, Look], **place: Any) -> Legend:
    """A key to the looks."""
    entries = [(look.sample(), name) for name, look in named.items()]
    return literal_legend(owner, entries, columnspacing=1.5, **place)


def literal_legend(
    owner: Axes | Figure | SubFigure,
    entries: Sequence[tuple[Artist, str]],
    **place: Any,
) -> Legend:
    """A key in which users' words show as typed."""
    handles = [handle for handle, _ in entries]
    # The names go in afterwards: matplotlib reads `$` as maths, and a leading `_` as "leave this out".
    key = owner.legend(handles, [" "] * len(handles), frameon=False, fontsize=TEXT_SIZE, **place)
    for text, (_, name) in zip(key.get_texts(), entries, strict=True):
        text.set(text=name, **literal())
    return key
