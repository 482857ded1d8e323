"""The Dice panel: several rolls, compared."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial

import ipywidgets as ui
import pandas as pd
from matplotlib.axes import Axes

from rpglab.dice import Distribution, Outcome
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
from rpglab.text import number_text, percent_text
from rpglab.widgets.controls.basics import Parts, Widget, box, heading, html, make, prose, reveal, table_html
from rpglab.widgets.controls.notices import Dialogue, Notice
from rpglab.widgets.controls.text_boxes import LineBox, text_box
from rpglab.widgets.panels.charts import Sketch, mark_threshold
from rpglab.widgets.panels.panel import Panel
from rpglab.widgets.work.session import Session

MOST_ROLLS = 12
_LEGEND_WIDTH = 100  # points
_LARGEST_DENOMINATOR = 10_000  # of a chance that is also shown as a fraction
EXAMPLES = ("3d6", "4d6kh3", "1d20")


def _chance_html(odds: Distribution, target: Outcome) -> str:
    """The chance to reach the target, with its fraction if that is short enough to read."""
    chance = odds.at_least(target)
    # A float would round a chance that is all but certain to 1. Past a cut-off explosion, 0 is not quite 0 either.
    hair = Fraction(1, 10**9)
    is_settled = chance == 1 or (chance == 0 and not 0 < odds.cut_off < Fraction(1, 10_000))
    text = escaped(percent_text(float(chance if is_settled else min(max(chance, hair), 1 - hair)), 2))
    has_fraction = 1 < chance.denominator <= _LARGEST_DENOMINATOR and not odds.cut_off
    return f"<small>{chance}</small> <b>{text}</b>" if has_fraction else f"<b>{text}</b>"


def _figures_html(rolls: Mapping[str, Distribution], target: Outcome | None) -> str:
    if not rolls:
        return ""
    titles = ["", "Mean", "Deviation", "Least", "Median", "Most"]
    if target is not None:
        titles.append(f"{number_text(target)} or more")
    rows = []
    for name, odds in rolls.items():
        values = (odds.mean(), odds.deviation(), odds.min(), odds.median(), odds.max())
        cells = [f"<code>{escaped(name)}</code>", *(number_text(round(float(value), 2)) for value in values)]
        if target is not None:
            cells.append(_chance_html(odds, target))
        rows.append(cells)
    return table_html(titles, rows)


def _table_of(rolls: Mapping[str, Distribution]) -> pd.DataFrame:
    """A row for each roll and outcome."""
    frames = {name: odds.to_frame() for name, odds in rolls.items()}
    table = pd.concat(frames, names=["roll"]).reset_index("roll").reset_index(drop=True)
    table.attrs["labels"] = {"outcome": "Result"}
    return table


def _plot(
    rolls: Mapping[str, Distribution], table: pd.DataFrame, target: Outcome | None, axes: Sequence[Axes]
) -> None:
    # The key has room only for short names. The read-out takes the whole ones from the lines.
    short = named_rolls([odds.named(shortened(name, _LEGEND_WIDTH)) for name, odds in rolls.items()])
    whole = dict(zip(short, rolls, strict=True))
    keyed = table.assign(roll=table["roll"].map(dict(zip(rolls, short, strict=True))))
    for ax, at_least in zip(axes, (False, True), strict=True):
        distributions(keyed, ax=ax, at_least=at_least)
        for line in ax.lines:
            line.set_label(whole.get(str(line.get_label()), line.get_label()))
        if target is not None:
            mark_threshold(ax, float(target), f"Target {number_text(target)}")


def _read_target(rules: Ruleset, text: str) -> Outcome:
    """A number, or a formula of the rules that has no dice."""
    target = rules.build(check=False).roll(text)
    if target.min() != target.max():
        raise Error(
            f"A target is one number, such as 15. To beat a roll, subtract it, as in `1d20 - ({text})`."
        )
    return target.min()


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
        self._target = dialogue.on(
            text_box(LineBox, "code grow", placeholder="A number to reach"), lambda _: self.show()
        )
        self._target_fault = Notice()
        self._sketch = Sketch(dialogue, 520, rows=2)
        # The rolls and the target that are on show.
        self._drawn: object = None
        self.image = self._sketch.image
        remark = "A roll may read the ruleset's knobs and stats, as a character with no choices has them."
        self.widget = box(
            "columns",
            box(
                "stack middle",
                box("line", heading("Rolls"), html("label", "Read as"), self._dialect),
                self._lines.widget,
                html("remarks", remark),
                box("line target", html("label", "Target"), self._target),
                self._target_fault.widget,
                self._figures,
            ),
            box("stack result", self._sketch.widget),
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
        target = None
        with self._target_fault.guard():
            if self._target.value.strip():
                target = _read_target(self.session.rules, self._target.value.strip())
        content = list(rolls.items()), target
        if content != self._drawn:
            self._drawn = None
            self._figures.value = _figures_html(rolls, target)
            if rolls:
                table = _table_of(rolls)
                self._sketch.draw(partial(_plot, rolls, table, target), table)
            else:
                self._sketch.hide()
            self._drawn = content
