"""The pictures in the panels. Each reuses one figure and sends a PNG to one Image widget."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BytesIO

import ipywidgets as ui
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from rpglab.analysis.compare import compare
from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import Error
from rpglab.plots.live import WIDTH, LiveCurves
from rpglab.widgets.controls import Notice, Widget, box, html, offer, reveal, styled

MOST_STATS = 3
_MOST_TRIED = 10
_NO_STATS = (
    "There is nothing to plot until the game has a stat, such as Health.\n"
    "Choose Stats in the first list of the Classes panel, and press Add."
)


def image() -> Widget:
    return styled(ui.Image(format="png"), "picture hidden")


class Sketch:
    """A plot that is drawn afresh each time, on the same figure."""

    def __init__(self, height: float, rows: int = 1) -> None:
        self.image = image()
        self._figure = Figure(figsize=(WIDTH / 96, height / 96), dpi=144, layout="constrained")
        FigureCanvasAgg(self._figure)
        self._rows = rows

    def draw(self, plot: Callable[[Sequence[Axes]], object]) -> None:
        self._figure.clear()
        plot(list(self._figure.subplots(self._rows, squeeze=False).ravel()))
        png = BytesIO()
        self._figure.savefig(png, format="png", pil_kwargs={"compress_level": 1})
        self.image.value = png.getvalue()
        reveal(self.image, True)


def telling_stats(rules: Ruleset) -> list[str]:
    """The stats to plot at first: health and what classes feed, as long as builds differ in them."""
    compiled = compiled_of(rules)

    readers = Counter(
        word for each in compiled.stats.values() for word in re.findall(r"\w+", each.entry.formula or "")
    )

    def dullness(stat: str) -> tuple[int, ...]:
        entry = compiled.stats[stat].entry
        reads_class = re.search(r"(?i)\bclass\.", entry.formula or "")
        return entry.binds != "health", not reads_class, not entry.binds, not entry.formula, -readers[stat]

    varied: list[str] = []
    alike: list[str] = []
    ranked = sorted(rules.stats, key=dullness)
    for stat in ranked[:_MOST_TRIED]:
        with suppress(Error):
            if pd.api.types.is_numeric_dtype((frame := compare(rules, [stat]))[stat]):
                (varied if frame.groupby("level")[stat].nunique().max() > 1 else alike).append(stat)
        if len(varied) == MOST_STATS:
            break
    return (varied + alike or ranked)[:MOST_STATS]


class Curves:
    """Up to three stats against level, with a list to choose each."""

    def __init__(
        self, notice: Notice, redraw: Callable[[], object], columns: Sequence[str] | None = None
    ) -> None:
        self.image = image()
        self._live = LiveCurves()
        self._wanted: list[str | None] | None = None if columns is None else list(columns)
        self._redraw = redraw
        # The stats that there were when the plotted ones were guessed. None once the user has chosen.
        self._guessed_from: set[str] | None = None
        self._lists = [notice.on(ui.Dropdown(), self._chosen) for _ in range(MOST_STATS)]
        # A failure to draw is not the fault of whatever button was pressed, so it has a place of its own.
        self._trouble = Notice()
        self._choosers = box("choosers", html("label", "Plot"), *self._lists)
        self.widget = box("stack", self._choosers, self._trouble.widget, self.image)

    def forget(self) -> None:
        self._wanted = None

    def stats(self, rules: Ruleset) -> list[str]:
        """The chosen stats that these rules have."""
        known = set(compiled_of(rules).stats)
        if self._wanted is None or known.isdisjoint(self._wanted):
            self._wanted = list(telling_stats(rules))
            self._guessed_from = known
        elif self._guessed_from not in (None, known):  # a new stat takes a free place
            kept: list[str | None] = [stat for stat in self._wanted if stat in known]
            self._wanted = [*dict.fromkeys([*kept, *telling_stats(rules)])][:MOST_STATS]
            self._guessed_from = known
        return [stat for stat in dict.fromkeys(self._wanted) if stat and stat in compiled_of(rules).stats]

    def _chosen(self, _: object) -> None:
        self._wanted, self._guessed_from = [each.value for each in self._lists], None
        self._redraw()

    def show(
        self,
        rules: Ruleset,
        work: Callable[[], tuple[pd.DataFrame, pd.DataFrame | None, str | None]],
    ) -> None:
        """Draw what `work` gives: the curves, those to put behind them, and the name of the one to stress."""
        compiled, stats = compiled_of(rules), self.stats(rules)
        with self._trouble.guard():
            if stats:
                frame, baseline, highlight = work()
                self.image.value = self._live.draw(frame, stats, baseline=baseline, highlight=highlight)
            else:
                self._trouble.say(_NO_STATS, "remark")
        reveal(self.image, stats and self.image.value)
        reveal(self._choosers, stats)
        options = [(compiled.names.of("stats", stat), stat) for stat in dict.fromkeys([*rules.stats, *stats])]
        chosen = [stat if stat in stats else None for stat in self._wanted or ()] + [None] * MOST_STATS
        chosen = chosen if chosen[0] else [*stats, *[None] * MOST_STATS]
        for place, chooser in enumerate(self._lists):
            offer(chooser, [("Nothing", None)] * (place > 0) + options, chosen[place])


def stats_named(rules: Ruleset, columns: str | Sequence[str] | None) -> list[str] | None:
    if columns is None:
        return None
    typed = [columns] if isinstance(columns, str) else list(columns)
    if not 1 <= len(typed) <= MOST_STATS:
        raise Error(f"`columns` takes 1 to {MOST_STATS} stats, and has {len(typed)}.")
    return [compiled_of(rules).names.index["stats"].find(name) for name in typed]
