"""The Dice panel: several rolls, compared."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import ipywidgets as ui
from matplotlib.axes import Axes

from rpglab.dice import Distribution
from rpglab.dice.distribution import notes_on, with_notes
from rpglab.engine import Ruleset
from rpglab.errors import Error, LimitError
from rpglab.formula.dialects import DIALECTS, without_decoration
from rpglab.formula.dialects.anydice import is_anydice
from rpglab.formula.dialects.other_readings import other_readings
from rpglab.formula.roll import named_rolls, rolls_in
from rpglab.markup import escaped
from rpglab.plots import distributions
from rpglab.plots.drawing.style import shortened
from rpglab.text import number_text
from rpglab.widgets.controls.basics import Parts, Widget, box, heading, html, make, prose, reveal
from rpglab.widgets.controls.notices import Dialogue, Notice
from rpglab.widgets.controls.text_boxes import LineBox, text_box
from rpglab.widgets.panels.charts import Sketch
from rpglab.widgets.panels.panel import Panel
from rpglab.widgets.work.session import Session

MOST_ROLLS = 12
_LEGEND_WIDTH = 100  # points
EXAMPLES = ("3d6", "4d6kh3", "1d20")


def _figures_html(rolls: Mapping[str, Distribution]) -> str:
    if not rolls:
        return ""
    rows = []
    for name, odds in rolls.items():
        values = (odds.mean(), odds.deviation(), odds.min(), odds.median(), odds.max())
        cells = "".join(f"<td>{number_text(round(float(value), 2))}</td>" for value in values)
        rows.append(f"<tr><td><code>{escaped(name)}</code></td>{cells}</tr>")
    titles = "".join(f"<th>{title}</th>" for title in ("", "Mean", "Deviation", "Least", "Median", "Most"))
    return f"<table><tr>{titles}</tr>{''.join(rows)}</table>"


def _plot(rolls: Mapping[str, Distribution], axes: Sequence[Axes]) -> None:
    named = [odds.named(shortened(name, _LEGEND_WIDTH)) for name, odds in rolls.items()]
    distributions(named, ax=axes[0])
    distributions(named, ax=axes[1], at_least=True)


def _read_rolls(rules: Ruleset, text: str, dialect: str | None) -> list[Distribution]:
    """A formula of the rules; or the rolls from another tool, as `rpglab.roll` reads them."""
    if dialect is None:
        try:
            return [with_notes(rules.build(check=False).roll(text), text, partial(other_readings, text))]
        except Error:
            looks_pasted = is_anydice(text) or without_decoration(text) != text
            if not looks_pasted:
                raise
    rolls = rolls_in(text, dialect)
    if len(rolls) > MOST_ROLLS:
        raise LimitError(
            f"This program has {len(rolls)} outputs, and the limit here is {MOST_ROLLS}. Delete some."
        )
    return rolls


class RollLine:
    """One roll, or the outputs of one program. While its text is faulty, the last good ones stay in the plot."""

    def __init__(self, notice: Notice, redraw: Callable[[], object]) -> None:
        self._fault = Notice()
        self.text = notice.on(text_box(LineBox, "code", placeholder="Another roll"), lambda _: redraw())
        self._notes = html("remarks")
        self.widget: Widget = box("stack", self.text, self._fault.widget, self._notes)
        self.rolls: list[Distribution] = []
        self._last_read: tuple[Ruleset, str, str | None] | None = None

    def read(self, rules: Ruleset, dialect: str | None) -> None:
        """Work out the roll, unless nothing that it depends on has changed."""
        text = self.text.value.strip()
        if self._last_read != (rules, text, dialect):
            self._last_read = rules, text, dialect
            notes: list[str] = []
            with self._fault.guard():
                self.rolls = _read_rolls(rules, text, dialect) if text else []
                notes = [note for odds in self.rolls for note in notes_on(odds)]
            self._notes.value = prose("\n".join(notes))
            reveal(self._notes, bool(notes))


class DicePanel(Panel):
    """A line for each roll and an empty one for the next, beside the rolls' distributions."""

    def __init__(self, session: Session, dialogue: Dialogue, rolls: Sequence[str] = EXAMPLES) -> None:
        super().__init__(session, dialogue)
        self._lines: Parts[int, RollLine] = Parts(box("stack"), lambda _: RollLine(dialogue, self.show))
        dialects = [("rpglab", None), *((tool, name) for name, tool in DIALECTS.items())]
        self._dialect = dialogue.on(make(ui.Dropdown, options=dialects), lambda _: self.show())
        self._line_count = len(rolls)
        # `show` types these in, since it runs under a guard and so sets off no callback.
        self._first_rolls = rolls
        self._figures = html("figures")
        self._sketch = Sketch(520, rows=2)
        self._drawn: list[tuple[str, Distribution]] | None = None
        self.image = self._sketch.image
        remark = "A roll may read the ruleset's knobs and stats, as a character with no choices has them."
        self.widget = box(
            "columns",
            box(
                "stack middle",
                box("line", heading("Rolls"), html("label", "Read as"), self._dialect),
                self._lines.widget,
                html("remarks", remark),
                self._figures,
            ),
            box("stack result", self.image),
        )

    def _show_lines(self) -> list[RollLine]:
        """Lay out the lines, with one more if the last is in use, and return them."""
        lines = self._lines.take(range(self._line_count))
        for line, text in zip(lines, self._first_rolls, strict=False):
            line.text.value = text
        self._first_rolls = ()
        is_full = not lines or lines[-1].text.value.strip()
        if is_full and len(lines) < MOST_ROLLS:
            self._line_count += 1
            lines = self._lines.take(range(self._line_count))
        return lines

    def show(self) -> None:
        lines = self._show_lines()
        for line in lines:
            line.read(self.session.rules, self._dialect.value)
        # A roll that is typed twice is drawn once, but two outputs may share a name and differ.
        distinct = {(odds.label, odds): odds for line in lines for odds in line.rolls}
        rolls = named_rolls(distinct.values()) if distinct else {}
        if list(rolls.items()) != self._drawn:
            self._figures.value = _figures_html(rolls)
            reveal(self.image, False)
            if rolls:
                self._sketch.draw(partial(_plot, rolls))
            self._drawn = list(rolls.items())
