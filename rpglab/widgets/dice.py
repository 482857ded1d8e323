"""The Dice panel: several rolls, compared."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import ipywidgets as ui
from matplotlib.axes import Axes

from rpglab.dice import Distribution
from rpglab.engine import Ruleset
from rpglab.markup import escaped
from rpglab.plots import distributions
from rpglab.plots.style import shortened
from rpglab.text import number_text
from rpglab.widgets.charts import Sketch
from rpglab.widgets.controls import Notice, Pool, Widget, box, heading, html, reveal, styled
from rpglab.widgets.panel import Panel
from rpglab.widgets.session import Session

MOST_ROLLS = 12
_LEGEND_WIDTH = 100  # points
EXAMPLES = ("3d6", "4d6kh3", "1d20")


def _figures_html(rolls: Mapping[str, Distribution]) -> str:
    if not rolls:
        return ""
    rows = []
    for name, roll in rolls.items():
        values = (roll.mean(), roll.deviation(), roll.min(), roll.median(), roll.max())
        cells = "".join(f"<td>{number_text(round(float(value), 2))}</td>" for value in values)
        rows.append(f"<tr><td><code>{escaped(name)}</code></td>{cells}</tr>")
    titles = "".join(f"<th>{title}</th>" for title in ("", "Mean", "Deviation", "Least", "Median", "Most"))
    return f"<table><tr>{titles}</tr>{''.join(rows)}</table>"


def _plot(rolls: Mapping[str, Distribution], axes: Sequence[Axes]) -> None:
    named = [roll.named(shortened(name, _LEGEND_WIDTH)) for name, roll in rolls.items()]
    distributions(named, ax=axes[0])
    distributions(named, ax=axes[1], at_least=True)


class RollLine:
    """One roll. While its text is faulty, the last good roll stays in the plot."""

    def __init__(self, notice: Notice, redraw: Callable[[], object]) -> None:
        self._fault = Notice()
        self.text = notice.on(styled(ui.Text(placeholder="Another roll"), "code"), lambda _: redraw())
        self.widget: Widget = box("stack", self.text, self._fault.widget)
        self.roll: Distribution | None = None
        self._last_read: tuple[Ruleset, str] | None = None

    def read(self, rules: Ruleset) -> None:
        """Work out the roll, unless neither the text nor the rules have changed."""
        text = self.text.value.strip()
        if self._last_read != (rules, text):
            self._last_read = rules, text
            with self._fault.guard():
                self.roll = rules.build(check=False).roll(text).named(text) if text else None


class DicePanel(Panel):
    """A line for each roll and an empty one for the next, beside the rolls' distributions."""

    def __init__(self, session: Session, rolls: Sequence[str] = EXAMPLES) -> None:
        super().__init__(session)
        self._lines = Pool(lambda _: RollLine(self.notice, self.show))
        self._line_count = len(rolls)
        # `show` types these in, since it runs under a guard and so sets off no callback.
        self._first_rolls = rolls
        self._list = box("stack")
        self._figures = html("figures")
        self._sketch = Sketch(520, rows=2)
        self._drawn: list[tuple[str, Distribution]] | None = None
        self.image = self._sketch.image
        remark = "A roll may read the ruleset's knobs and stats, as a character with no choices has them."
        self.widget = box(
            "columns",
            box(
                "stack middle",
                heading("Rolls"),
                self._list,
                self.notice.widget,
                html("remarks", remark),
                self._figures,
            ),
            box("stack result", self.image),
        )

    def _show_lines(self) -> list[RollLine]:
        """Lay out the lines, with one more if the last is in use, and return them."""
        lines = self._lines.take(self._line_count)
        for line, text in zip(lines, self._first_rolls, strict=False):
            line.text.value = text
        self._first_rolls = ()
        is_full = not lines or lines[-1].text.value.strip()
        if is_full and len(lines) < MOST_ROLLS:
            self._line_count += 1
            lines = self._lines.take(self._line_count)
        self._list.children = [line.widget for line in lines]
        return lines

    def show(self) -> None:
        lines = self._show_lines()
        for line in lines:
            line.read(self.session.rules)
        rolls = {str(line.roll.label): line.roll for line in lines if line.roll is not None}
        if list(rolls.items()) != self._drawn:
            self._figures.value = _figures_html(rolls)
            reveal(self.image, False)
            if rolls:
                self._sketch.draw(partial(_plot, rolls))
            self._drawn = list(rolls.items())
