"""The mapping of an import as a grid, with the controls that correct it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import ipywidgets as ui

from rpglab.exchange.spreadsheets.headings import split_list
from rpglab.exchange.spreadsheets.importing import ImportKeywords
from rpglab.exchange.spreadsheets.kinds import KINDS
from rpglab.markup import escaped
from rpglab.text import titled
from rpglab.widgets.answers.imports import ColumnPreview, TablePreview
from rpglab.widgets.controls.basics import Parts, Widget, box, html, labelled, make, offer, prose, reveal
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.controls.text_boxes import LineBox, NameBox, text_box

_LAYOUTS = {
    "A row for each entry": None,
    "Wide: a column for each class": "wide",
    "Long: id, stat, value": "long",
}
_USES = {"Use": "use", "Skip": "skip", "Key": "key"}
# More columns than this would make the page slow. They are still imported.
_MOST_COLUMNS = 150


class Corrections:
    """`options` has the controls for whole tables, and `grid` a line for each column."""

    def __init__(self, dialogue: Dialogue, on_change: Callable[[], None]) -> None:
        self._dialogue = dialogue
        self._on_change = on_change
        # By a column's name: "skip" or "key", and its new heading.
        self._uses: dict[str, str] = {}
        self._headings: dict[str, str] = {}
        self._sheets: list[str] = []

        def control(widget: Widget) -> Widget:
            return dialogue.on(widget, lambda _: on_change())

        kinds = {"As its headings say": None} | {titled(kind.noun): name for name, kind in KINDS.items()}
        self._sheet = dialogue.on(make(ui.Dropdown), self._start_columns_afresh)
        self._kind = control(make(ui.Dropdown, options=kinds))
        self._layout = control(make(ui.Dropdown, options=_LAYOUTS))
        self._growth = control(make(ui.Checkbox, description="Percentages are growth rates", indent=False))
        self._name = control(text_box(LineBox, placeholder="Of a lone class or stat"))
        self._skip_rows = control(text_box(LineBox, placeholder="Such as 2, 40-45, Total"))
        self._reset = dialogue.button("Reset the columns", self._start_columns_afresh, "link")
        self._sheet_row = labelled("Sheet", self._sheet)
        rows = {
            "Kind": self._kind,
            "Layout": self._layout,
            "Name": self._name,
            "Skip rows": self._skip_rows,
            "Growth": self._growth,
            "": self._reset,
        }
        self.options = box("stack", self._sheet_row, *(labelled(label, each) for label, each in rows.items()))
        self._lines: Parts[tuple[int, str | None], Widget] = Parts(box("stack mapping"), self._make_line)
        self.grid = self._lines.widget
        self.clear()

    @property
    def keywords(self) -> ImportKeywords:
        return ImportKeywords(
            sheet=self._sheet.value,
            kind=self._kind.value,
            layout=self._layout.value,
            growth=self._growth.value,
            name=self._name.value.strip() or None,
            skip_rows=split_list(self._skip_rows.value),
            key=[name for name, use in self._uses.items() if use == "key"],
            skip=[name for name, use in self._uses.items() if use == "skip"],
            rename={name: heading for name, heading in self._headings.items() if heading},
        )

    def _clear_columns(self) -> None:
        self._uses = {}
        self._headings = {}
        self._lines.take([])
        reveal(self._reset, False)

    def clear(self) -> None:
        self._clear_columns()
        self._sheets = []
        self._offer_sheets()
        self._kind.index = self._layout.index = 0
        self._growth.value = False
        self._name.value = self._skip_rows.value = ""

    def keep_to(self, files: Sequence[Path]) -> None:
        """Forgets what was said of the columns of any other file."""
        labels = tuple(f"{path.name}{sign}" for path in files for sign in ":,")
        for choices in (self._uses, self._headings):
            for name in [name for name in choices if not name.startswith(labels)]:
                del choices[name]

    def _start_columns_afresh(self, _: object = None) -> None:
        """What was said of the columns may name nothing in another sheet or file."""
        self._clear_columns()
        self._on_change()

    def _set(self, choices: dict[str, str], name: str, value: str) -> None:
        choices[name] = value.strip()
        reveal(self._reset, True)
        self._on_change()

    def _make_line(self, key: tuple[int, str | None]) -> Widget:
        _, name = key
        if name is None:
            return html("table-line")
        use = self._dialogue.on(make(ui.Dropdown, options=_USES), partial(self._set, self._uses, name))
        heading = text_box(NameBox, placeholder="Rename…", continuous_update=False)
        self._dialogue.on(heading, partial(self._set, self._headings, name))
        return box("column-line", html(""), html(""), use, heading)

    def _fill_line(self, line: Widget, column: ColumnPreview, names: Sequence[str]) -> None:
        title, becomes, use, heading = line.children
        example = escaped(column.first_cell[:30])
        title.value = f"<b>{escaped(column.heading)}</b> <small>{example}</small>"
        if column.is_used:
            becomes.value = prose(f"→ {column.becomes}")
        else:
            reason = column.becomes[:1].upper() + column.becomes[1:]
            becomes.value = f"<small>{prose(reason)}</small>"
        use.value = self._uses.get(column.name, "use")
        heading.options = tuple(names)
        heading.value = self._headings.get(column.name, "")

    def _offer_sheets(self) -> None:
        offer(self._sheet, [("All", None), *((title, title) for title in self._sheets)], self._sheet.value)
        reveal(self._sheet_row, len(self._sheets) > 1)

    def show(self, tables: Sequence[TablePreview], stats: Sequence[str]) -> None:
        """`stats` are the names of the ruleset's stats, to which a column may be renamed."""
        if self._sheet.value is None:
            self._sheets = list(dict.fromkeys(table.title for table in tables if table.title))
            self._offer_sheets()
        entries: dict[tuple[int, str | None], tuple[TablePreview, ColumnPreview | None]] = {}
        for place, table in enumerate(tables):
            entries[place, None] = table, None
            room = max(0, _MOST_COLUMNS - len(entries))
            entries |= {(place, column.name): (table, column) for column in table.columns[:room]}
        for line, (table, column) in zip(self._lines.take(entries), entries.values(), strict=True):
            if column:
                self._fill_line(line, column, list(dict.fromkeys([*map(titled, table.roles), *stats])))
            else:
                line.value = prose(table.sentence)
        if sum(len(table.columns) + 1 for table in tables) > len(entries):
            self._dialogue.add("Not every column is listed. Choose one sheet to see more of its own.")
