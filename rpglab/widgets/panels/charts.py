"""The pictures in the panels. Each reuses one figure and sends it to one Chart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

import ipywidgets as ui
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from rpglab.analysis.key_stats import studio_stats
from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import Error
from rpglab.plots.drawing import style
from rpglab.plots.live import WIDTH, LiveCurves
from rpglab.plots.pictures import picture_of
from rpglab.widgets.controls.basics import box, html, make, offer, reveal
from rpglab.widgets.controls.chart import Chart
from rpglab.widgets.controls.notices import Notice
from rpglab.widgets.work.renames import RenameFollower

MOST_STATS = 3
_LONGEST_LABEL = 200  # points
_NO_STATS = (
    "There is nothing to plot until the game has a stat, such as Health.\n"
    "Choose Stats in the first list of the Classes panel, and press Add."
)
_CurveWork: TypeAlias = Callable[[], tuple[pd.DataFrame, pd.DataFrame | None, str | None]]


def mark_threshold(ax: Axes, x: float | None, label: str) -> None:
    """Draw a dashed line up a plot at `x`, with a label over it.

    The axis is not stretched to reach it. Beyond either end, or with no `x`, there is only the label.
    """
    low, high = ax.get_xlim()
    share = 1.0 if x is None else (x - low) / (high - low)
    if share < 0:
        label = f"← {label}"
    elif share > 1:
        label = f"{label} →"
    elif x is not None:
        ax.axvline(x, color=style.ink(0.6), linewidth=1, linestyle=(0, (4, 3)), zorder=1.8)
    share = min(max(share, 0), 1)
    side = "left" if share < 0.15 else "right" if share > 0.85 else "center"
    text = style.shortened(label, _LONGEST_LABEL)
    ax.annotate(text, (share, 1), (0, 3), "axes fraction", "offset points", ha=side, **style.literal())
    if ax.get_title("left"):
        ax.set_title(
            ax.get_title("left"), loc="left", pad=17, **style.literal(style.TEXT_SIZE + 1.5, bold=True)
        )


class Sketch:
    """A plot that is drawn afresh each time, on the same figure."""

    def __init__(self, notice: Notice, height: float, rows: int = 1) -> None:
        self._chart = Chart(notice)
        self.widget = self._chart.widget
        self.image = self._chart.image
        self._figure = Figure(figsize=(WIDTH / 96, height / 96), dpi=144, layout="constrained")
        FigureCanvasAgg(self._figure)
        self._rows = rows

    def draw(self, plot: Callable[[Sequence[Axes]], object], table: pd.DataFrame) -> None:
        """Show what `plot` draws on the Axes, and offer `table` for download."""
        self._figure.clear()
        try:
            plot(list(self._figure.subplots(self._rows, squeeze=False).ravel()))
            self._chart.show(picture_of(self._figure, table))
        except Exception:
            self._chart.outdate()
            raise

    def hide(self) -> None:
        self._chart.show(None)


class Curves:
    """Up to three stats against level, with a list to choose each."""

    def __init__(
        self,
        notice: Notice,
        redraw: Callable[[], object],
        columns: Sequence[str] | None = None,
        choose: Callable[[str], object] | None = None,
    ) -> None:
        """`columns` has the first stats to plot. A click on a curve calls `choose` with its build's name."""
        self._chart = Chart(notice, choose)
        self.image = self._chart.image
        self._live = LiveCurves()
        # What each list says, where None is "Nothing". It is None itself until the first guess.
        self._wanted: list[str | None] | None = None if columns is None else list(columns)
        self._renames = RenameFollower()
        self._redraw = redraw
        # The stats that there were when the plotted ones were guessed. None once the user has chosen.
        self._guessed_from: set[str] | None = None
        self._lists = [notice.on(make(ui.Dropdown), self._on_choice) for _ in range(MOST_STATS)]
        # A failure to draw is not the fault of whatever button was pressed, so it has a place of its own.
        self._trouble = Notice()
        self._choosers = box("choosers", html("label", "Plot"), *self._lists)
        self.widget = box("stack", self._choosers, self._trouble.widget, self._chart.widget)

    def forget(self) -> None:
        """Guess the stats afresh at the next drawing."""
        self._wanted = None

    def stats(self, rules: Ruleset) -> list[str]:
        """The chosen stats that these rules have."""
        known = set(compiled_of(rules).stats)
        self._follow_renames(rules)
        if self._wanted is None or known.isdisjoint(self._wanted):
            self._wanted = list(studio_stats(rules, MOST_STATS))
            self._guessed_from = known
        elif self._guessed_from not in (None, known):  # a new stat takes a free place
            kept: list[str | None] = [stat for stat in self._wanted if stat in known]
            self._wanted = [*dict.fromkeys([*kept, *studio_stats(rules, MOST_STATS)])][:MOST_STATS]
            self._guessed_from = known
        return [stat for stat in dict.fromkeys(self._wanted) if stat and stat in known]

    def _follow_renames(self, rules: Ruleset) -> None:
        follow = self._renames.catch_up(rules)
        known = compiled_of(rules).stats
        wanted = self._wanted or []
        for place, stat in enumerate(wanted):
            if stat and stat not in known:
                # An action is plotted as a stat.
                wanted[place] = follow("actions", follow("stats", stat))

    def _on_choice(self, _: object) -> None:
        self._wanted = [chooser.value for chooser in self._lists]
        self._guessed_from = None
        self._redraw()

    def show(self, rules: Ruleset, work: _CurveWork) -> None:
        """Draw what `work` gives: the curves, those to put behind them, and the name of the one to stress."""
        stats = self.stats(rules)
        with self._trouble.guard():
            if stats:
                self._draw(stats, work)
            else:
                self._chart.show(None)
                self._trouble.say(_NO_STATS, "remark")
        reveal(self._choosers, stats)
        self._fill_lists(rules, stats)

    def _draw(self, stats: list[str], work: _CurveWork) -> None:
        try:
            frame, baseline, highlight = work()
            png = self._live.draw(frame, stats, baseline=baseline, highlight=highlight)
        except Exception:
            self._chart.outdate()
            raise
        self._chart.show(picture_of(self._live.figure, frame, png=png), highlight)

    def _fill_lists(self, rules: Ruleset, stats: list[str]) -> None:
        names = compiled_of(rules).names
        options = [(names.of("stats", stat), stat) for stat in dict.fromkeys([*rules.stats, *stats])]
        chosen = [stat if stat in stats else None for stat in self._wanted or ()]
        # The first list cannot say "Nothing", so the others' stats move up if its own is gone.
        if not (chosen and chosen[0]):
            chosen = list(stats)
        for place, chooser in enumerate(self._lists):
            offered = [("Nothing", None), *options] if place > 0 else options
            offer(chooser, offered, chosen[place] if place < len(chosen) else None)


def stats_named(rules: Ruleset, columns: str | Sequence[str] | None) -> list[str] | None:
    """The ids of the stats that an editor's `columns` argument names."""
    if columns is None:
        return None
    typed = [columns] if isinstance(columns, str) else list(columns)
    if not 1 <= len(typed) <= MOST_STATS:
        raise Error(f"`columns` takes 1 to {MOST_STATS} stats, and has {len(typed)}.")
    return [compiled_of(rules).names.index["stats"].find(name) for name in typed]
