"""A Markdown page as its tables and its plain text, whether it is plain or made for Homebrewery or GM Binder."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.token import Token

from rpglab.schema.readers.cells import cleaned
from rpglab.schema.readers.files import read_text
from rpglab.schema.readers.grids import RawRow, RawTable, padded, too_many_cells
from rpglab.schema.readers.html_tables import html_rows
from rpglab.schema.readers.nodes import MAX_VALUES
from rpglab.text import loose

# The most rows that a table may have above its rule.
_HEADER_ROWS = 3
_RULE_CELL = re.compile(r"[\s:]*[-–—]+[\s:]*(?:\d+%[-:\s]*)?|\s*:+\s*")
_CONTINUED = re.compile(r"(?i)[\s,(\[-]*\bcont(?:inued|'d|d)?\b[.)\]]*$")
# Two more ways to write a heading: in HTML, and with no space after the signs, as the older tools allow.
_HTML_HEADING = re.compile(r"(?im)^[ \t]*<h([1-6])\b[^<>\n]*>(.*)</h\1>")
_TIGHT_HEADING = re.compile(r"(?m)^#{1,6}(?=[^\W\d])")
_DASHES = " -–—―"

# What is not part of the running text. Each is taken out before the page is parsed.
_LAYOUT = [
    re.compile(pattern)
    for pattern in (
        r"\A---\n(?:\w[\w -]*:.*\n(?:[ \t-].*\n)*)+---(?=\n)",
        r"(?s)<!--(?:(?!<!--).)*?-->",
        r"(?is)<(style|script)\b(?:(?!<\1\b).)*?</\1>",
        # A caption that floats over a table is written inside one of its cells.
        r"(?i)<(div|span)\b[^<>]*position: *absolute[^<>]*>[^<|\n]*</\1>",
        r"(?i)<div\b[^<>]*\b(?:footnote|pageNumber)\b[^<>]*>[^<]*</div>",
        r"\{\{(?:footnote|pageNumber|artist|watermark)\b[^{}]*\}\}",
        r"(?i)</?(?:div|p|center|section|img)\b[^<>]*>",
        r"(?m)^[ \t>]*\\(?:page|column)\w*(?: *\{[^{}\n]*\})?",
        # Homebrewery's blocks and spans, `{{note,wide ... }}`, and the styles that it puts after an element.
        r"""\{\{(?:[^\s{}"|]|"[^"\n]*")*|\}\}""",
        r"""\{[\w-]+[:=][^{}\n|]*\}""",
        r"(?m)^[ \t]*:+[ \t]*$",
    )
]


class Passage(NamedTuple):
    """A heading, a paragraph or an item of a list, with no markup."""

    # The line on which it starts, counted from 1.
    number: int
    # That of a heading, from 1 for `#` to 6. Any other text has 0.
    depth: int
    # With the line breaks that the file has.
    text: str
    # Whether it stands in a quotation, as sidebars and stat blocks do.
    is_aside: bool = False


@dataclass(frozen=True)
class MarkdownPage:
    """What a page holds, in its order. The first row of each table is its header."""

    file_name: str
    tables: tuple[RawTable, ...]
    passages: tuple[Passage, ...]


def _without_layout(text: str) -> str:
    """Every line keeps its number."""
    for pattern in _LAYOUT:
        text = pattern.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = _HTML_HEADING.sub(lambda found: f"{'#' * int(found[1])} {found[2]}", text)
    return _TIGHT_HEADING.sub(r"\g<0> ", text)


def _split_row(line: str) -> list[str]:
    cells = escapedSplit(line.strip())
    # The bars at the ends of a row leave an empty text outside each.
    start = 1 if cells[0] == "" else 0
    return cells[start:-1] if cells[-1] == "" else cells[start:]


def _is_rule(line: str) -> bool:
    cells = [cell for cell in _split_row(line) if cell.strip()] if "|" in line else []
    # A row of long dashes is a row of empty values.
    return all(map(_RULE_CELL.fullmatch, cells)) and any("-" in cell for cell in cells)


def _table_rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Finds a table for markdown-it, whose own rule is too strict in one way and too lax in another.

    That rule refuses a header of several rows, and a rule row of another width than the header. It also drops
    the cells of a row that is too long, without a word.
    """

    def is_row(line: int) -> bool:
        return line < end and "|" in getLine(state, line) and not getLine(state, line).startswith("# ")

    if not is_row(start):
        return False
    has_edge = getLine(state, start).startswith("|")
    rule = None
    for line in range(start + 1, start + 1 + (_HEADER_ROWS if has_edge else 1)):
        if not is_row(line):
            break
        if _is_rule(getLine(state, line)):
            rule = line
            break
    # Rows with no rule are a table only as the rest of one that a page break has cut.
    if rule is None and not has_edge:
        return False
    if not silent:
        last = start if rule is None else rule
        while is_row(last + 1):
            last += 1
        rows = [
            (line + 1, _split_row(getLine(state, line))) for line in range(start, last + 1) if line != rule
        ]
        state.push("table", "table", 0).meta = {"rows": rows, "header": 0 if rule is None else rule - start}
        state.line = last + 1
    return True


def _html_table_rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Finds a `<table>` for markdown-it. One that is never closed ends at the next heading or table."""
    if not getLine(state, start).lower().startswith("<table"):
        return False
    lines = [getLine(state, start)]
    while start + len(lines) < end and "</table" not in lines[-1].lower():
        line = getLine(state, start + len(lines))
        if line.lower().startswith(("<table", "#")):
            break
        lines.append(line)
    if not silent:
        rows = html_rows("\n".join(lines))
        above = len(list(takewhile(lambda row: row.is_header, rows[:-1])))
        if rows:
            numbered = [(start + row.number, row.cells) for row in rows]
            state.push("table", "table", 0).meta = {"rows": numbered, "header": max(above, 1)}
        state.line = start + len(lines)
    return True


@cache
def _parser() -> MarkdownIt:
    # These tools read Markdown inside HTML, and their users indent lines freely.
    parser = MarkdownIt("commonmark").enable("strikethrough").disable(["html_block", "code"])
    for name, rule in {"html_table": _html_table_rule, "lenient_table": _table_rule}.items():
        parser.block.ruler.before("fence", name, rule, {"alt": ["paragraph", "reference"]})
    return parser


def _plain(inline: Token) -> str:
    """The words of a stretch of text. What is struck out is gone."""
    parts = []
    is_struck_out = False
    for token in inline.children or ():
        tag = token.content.lower().replace(" ", "") if token.type == "html_inline" else ""
        if token.type in ("s_open", "s_close"):
            is_struck_out = token.type == "s_open"
        elif token.type in ("softbreak", "hardbreak") or tag.startswith(("<br", "</br")):
            parts.append("\n")
        elif token.type in ("text", "code_inline") and not is_struck_out:
            parts.append(token.content)
    return "".join(parts)


def _cell(source: str) -> str | None:
    # Most cells have no markup, and parsing one is slow.
    if re.search(r"[*_`<\[\\&~]", source):
        source = _plain(_parser().parseInline(source.strip())[0])
    return cleaned(source.replace("\n", " "))


def _merged_header(rows: Sequence[Sequence[str]]) -> tuple[str | None, ...]:
    """One heading for each column, from the top down. `||` widens the cell before it, and `^` joins the one above."""
    columns: list[list[str]] = [[] for _ in range(max(map(len, rows)))]
    for row in rows:
        is_last = row is rows[-1]
        words = ""
        for column, source in zip(columns, row, strict=False):
            if source or is_last:
                words = _cell(source.strip().removesuffix("^")) or ""
            column.append(words if is_last else words.strip(_DASHES))
    return tuple(" ".join(filter(None, column)) or None for column in columns)


def _fitted(cells: tuple[str | None, ...], width: int) -> tuple[str | None, ...]:
    """Markdown fills a short row with empty cells. A row with too many stays too long, and is refused later."""
    return padded(cells if any(cells[width:]) else cells[:width], width)


def _rows(token: Token, file_name: str) -> list[RawRow]:
    """The rows of a table, with any header as one."""
    numbers = [number for number, _ in token.meta["rows"]]
    sources = [cells for _, cells in token.meta["rows"]]
    above = token.meta["header"]
    cells = [tuple(map(_cell, row)) for row in sources[above:]]
    if above:
        cells.insert(0, _merged_header(sources[:above]))
        del numbers[1:above]
    return [
        RawRow(number, f"{file_name}, line {number}", row) for number, row in zip(numbers, cells, strict=True)
    ]


def _goes_on(table: RawTable, title: str, rows: Sequence[RawRow]) -> bool:
    """Whether these rows, under a repeated header, are the rest of the table."""
    if rows[0].cells != table.rows[0].cells or len(rows) < 2:
        return False
    same_title = loose(_CONTINUED.sub("", title)) in (loose(table.title), "")
    return same_title and all(row.cells[:1] != rows[1].cells[:1] for row in table.rows)


def _tidied(table: RawTable) -> RawTable:
    """With even rows, and without the empty columns that only make room between the others."""
    width = len(table.rows[0].cells)
    rows = [row._replace(cells=_fitted(row.cells, width)) for row in table.rows]
    empty = {index for index in range(width) if not any(row.cells[index] for row in rows)}
    kept = (
        row._replace(cells=tuple(cell for index, cell in enumerate(row.cells) if index not in empty))
        for row in rows
    )
    return replace(table, rows=tuple(kept))


def _add_table(tables: list[RawTable], title: str, rows: list[RawRow], *, has_header: bool) -> None:
    """Adds a table, or adds its rows to the earlier one of which it is the rest."""
    if has_header:
        # One other table may stand between its two parts.
        for index in reversed(range(len(tables))[-2:]):
            if _goes_on(tables[index], title, rows):
                tables[index] = replace(tables[index], rows=(*tables[index].rows, *rows[1:]))
                return
        tables.append(RawTable(title, tuple(rows)))
    elif tables and tables[-1].title == title and len(rows[0].cells) == len(tables[-1].rows[0].cells):
        tables[-1] = replace(tables[-1], rows=(*tables[-1].rows, *rows))
    elif len(rows) > 1:
        tables.append(RawTable(title, tuple(rows)))


def read_markdown(path: Path, *, encoding: str | None = None) -> MarkdownPage:
    """The tables and the text of a Markdown file. `encoding` is that of `read_text`."""
    text = read_text(path, encoding=encoding)
    if text.count("|") + text.count("<") // 2 > MAX_VALUES:
        raise too_many_cells(path.name)
    tables: list[RawTable] = []
    passages = []
    title = ""
    depth = quotations = 0
    for token in _parser().parse(_without_layout(text)):
        if token.type in ("blockquote_open", "blockquote_close"):
            quotations += token.nesting
        elif token.type in ("heading_open", "heading_close"):
            depth = int(token.tag[1]) if token.nesting > 0 else 0
        elif token.type == "table":
            _add_table(tables, title, _rows(token, path.name), has_header=bool(token.meta["header"]))
        elif token.type == "inline" and token.map:
            # Homebrewery sets `::` between a term and its definition.
            lines = (cleaned(line.replace("::", " ")) for line in _plain(token).split("\n"))
            words = (" " if depth else "\n").join(filter(None, lines))
            if words:
                passages.append(Passage(token.map[0] + 1, depth, words, quotations > 0))
                title = words if depth else title
    return MarkdownPage(path.name, tuple(map(_tidied, tables)), tuple(passages))
