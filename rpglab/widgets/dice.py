"""The Dice panel: several rolls, compared."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

import ipywidgets as ui
from matplotlib.axes import Axes

from rpglab.dice import Distribution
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


def figures(rolls: Mapping[str, Distribution]) -> str:
    rows = []
    for name, roll in rolls.items():
        values = (roll.mean(), roll.deviation(), roll.min(), roll.median(), roll.max())
        cells = "".join(f"<td>{number_text(round(float(value), 2))}</td>" for value in values)
        rows.append(f"<tr><td><code>{escaped(name)}</code></td>{cells}</tr>")
    titles = "".join(f"<th>{title}</th>" for title in ("", "Mean", "Deviation", "Least", "Median", "Most"))
    return f"<table><tr>{titles}</tr>{''.join(rows)}</table>" * bool(rows)


class RollLine:
    """One roll. While its text is faulty, the last good roll stays in the plot."""

    def __init__(self, panel: DicePanel, _: int) -> None:
        self.said = Notice()
        self.text = panel.notice.on(
            styled(ui.Text(placeholder="Another roll"), "code"), lambda _: panel.show()
        )
        self.widget: Widget = box("stack", self.text, self.said.widget)
        self.roll: Distribution | None = None
        self.read: object = None


class DicePanel(Panel):
    def __init__(self, session: Session, rolls: Sequence[str] = EXAMPLES) -> None:
        super().__init__(session)
        self._lines = Pool(partial(RollLine, self))
        self._count, self._first = len(rolls), rolls
        self._list, self._figures = box("stack"), html("figures")
        self._sketch = Sketch(520, rows=2)
        self._drawn: object = None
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

    def _read(self, line: RollLine) -> None:
        rules, text = self.session.rules, line.text.value.strip()
        if line.read != (rules, text):
            line.read = rules, text
            with line.said.guard():
                line.roll = rules.build(check=False).roll(text).named(text) if text else None

    @staticmethod
    def _plot(rolls: Mapping[str, Distribution], axes: Sequence[Axes]) -> None:
        named = [roll.named(shortened(name, _LEGEND_WIDTH)) for name, roll in rolls.items()]
        distributions(named, ax=axes[0])
        distributions(named, ax=axes[1], at_least=True)

    def show(self) -> None:
        for line, text in zip(self._lines.take(self._count), self._first, strict=False):
            line.text.value = text
        self._first = ()
        filled = [
            place for place, line in enumerate(self._lines.take(self._count), 1) if line.text.value.strip()
        ]
        self._count = min(MOST_ROLLS, max(self._count, max(filled, default=0) + 1))
        lines = self._lines.take(self._count)
        self._list.children = [line.widget for line in lines]
        for line in lines:
            self._read(line)
        rolls = {str(line.roll.label): line.roll for line in lines if line.roll is not None}
        if list(rolls.items()) != self._drawn:
            self._figures.value = figures(rolls)
            reveal(self.image, False)
            if rolls:
                self._sketch.draw(partial(self._plot, rolls))
            self._drawn = list(rolls.items())
