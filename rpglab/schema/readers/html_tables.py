"""A table that a Markdown page writes in HTML, as the rows that it would have in Markdown."""

from __future__ import annotations

from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser

# A cell that claims to be wider or taller than this is taken to be just so.
_LONGEST_SPAN = 100


@dataclass
class HtmlRow:
    """As in Homebrewery's tables, an empty text continues the cell on its left, and a space is an empty cell."""

    # Counted from the table's first line, which is 1.
    number: int
    cells: list[str] = field(default_factory=list)
    is_header: bool = True


def _span(attributes: dict[str, str | None], name: str) -> int:
    typed = (attributes.get(name) or "").strip()
    return min(max(int(typed[:9]), 1), _LONGEST_SPAN) if typed.isdecimal() else 1


class _RowCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[HtmlRow] = []
        # By column, the number of rows that there are once the tall cell in it has ended.
        self._taken_until: dict[int, int] = {}
        self._open_cell: int | None = None
        self._is_in_head = False

    def _start_cell(self, tag: str, attributes: dict[str, str | None]) -> None:
        row = self.rows[-1]
        while self._taken_until.get(len(row.cells), 0) >= len(self.rows):
            row.cells.append(" ")
        row.is_header &= tag == "th" or self._is_in_head
        self._open_cell = len(row.cells)
        row.cells.append(" ")
        for _ in range(1, _span(attributes, "colspan")):
            row.cells.append("")
        for column in range(self._open_cell, len(row.cells)):
            self._taken_until[column] = len(self.rows) + _span(attributes, "rowspan") - 1

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("thead", "tbody"):
            self._is_in_head = tag == "thead"
        elif tag == "tr":
            self.rows.append(HtmlRow(self.getpos()[0]))
            self._open_cell = None
        elif tag in ("td", "th") and self.rows:
            self._start_cell(tag, dict(attrs))
        elif tag == "br":
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._open_cell = None
        elif tag == "thead":
            self._is_in_head = False

    def handle_data(self, data: str) -> None:
        if self._open_cell is not None:
            # The cell is read as Markdown next, which undoes this again.
            self.rows[-1].cells[self._open_cell] += escape(data, quote=False)


def html_rows(text: str) -> list[HtmlRow]:
    """The rows of one `<table>` that have any cells."""
    collector = _RowCollector()
    collector.feed(text)
    return [row for row in collector.rows if row.cells]
