"""The classes on a Markdown page: each one's name, and its stretch of the text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from rpglab.schema.readers.grids import RawTable
from rpglab.schema.readers.markdown import MarkdownPage, Passage
from rpglab.text import fold, loose, one_line

# A longer description is left on the page.
_LONGEST_DESCRIPTION = 400
# A label is a few words before a colon, a full stop or a dash. So is the start of many a sentence.
_LABELLED = re.compile(r"([^\W\d][^:.\n]{0,39}?) ?(?:[:.]| [-–—]) *(.*)", re.DOTALL)
_MOST_LABEL_WORDS = 3
_IN_BRACKETS = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
# What stands round a class's name in a heading, as in "Table: The Witch Class Features".
_ROUND_A_NAME = re.compile(
    r"(?i)^(?:(?:the|class|table)\b[\s:–—-]*)+|(?:[\s:–—-]*\b(?:class|table|features|levels|progression|advancement))+$"
)
_BEFORE_A_SUBJECT = re.compile(r"^(?:[^:]*: *|\D*\d.*? [-–—] )")
_LEVEL_HEADING = re.compile(r"(?i)(?!class |character )(.+) level")


class PageText(NamedTuple):
    """Some words of a page, with the line on which they start."""

    number: int
    text: str


def bare_name(name: str) -> str:
    """A feature's name without what a table adds at some levels, as in `Second Sight (2 uses)*`."""
    return _IN_BRACKETS.sub("", name).strip(" *†‡") or name


def _subject(heading: Passage) -> str:
    """A heading may start with the level, as in "Level 2: Second Sight" or "2nd Level - Second Sight"."""
    return _BEFORE_A_SUBJECT.sub("", bare_name(heading.text))


def _lines(passage: Passage) -> list[PageText]:
    """A paragraph's lines. One that has no label of its own belongs to a line before it that ends in mid-list."""
    lines: list[PageText] = []
    for offset, line in enumerate(passage.text.split("\n")):
        goes_on = lines and (line[0].islower() or lines[-1].text.endswith((",", ":", " and", " or", " from")))
        if goes_on and ":" not in line:
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {line}")
        else:
            lines.append(PageText(passage.number + offset, line))
    return lines


@dataclass(frozen=True)
class ClassPage:
    """What a page says of one class. `is_label` tests whether some words are the label that is wanted."""

    file_name: str
    name: str
    passages: tuple[Passage, ...]
    # The rows of its tables of two columns, each as a line with a label.
    rows: tuple[PageText, ...]

    @property
    def has_text(self) -> bool:
        """Whether there is more to it than a table under headings."""
        return bool(self.rows) or any(not passage.depth for passage in self.passages)

    def place(self, text: PageText) -> str:
        return f"{self.file_name}, line {text.number}"

    def _own_lines(self) -> list[PageText]:
        # A creature's stat block, which stands in a quotation, has lines with the same labels.
        running = (passage for passage in self.passages if not (passage.depth or passage.is_aside))
        return [*self.rows, *(line for passage in running for line in _lines(passage))]

    def labelled_lines(self, is_label: Callable[[str], bool]) -> Iterator[tuple[PageText, bool]]:
        """What follows the label in each line that starts with it, and whether a sign sets the two apart."""
        lines = self._own_lines()
        for line in lines:
            found = _LABELLED.fullmatch(line.text)
            if found and found[2] and is_label(found[1]):
                yield line._replace(text=found[2]), True
        for line in lines:
            words = line.text.split(maxsplit=_MOST_LABEL_WORDS)
            for count in range(len(words) - 1, 0, -1):
                if is_label(" ".join(words[:count])):
                    yield line._replace(text=" ".join(words[count:])), False

    def _section(self, start: int) -> list[Passage]:
        """The paragraphs under a heading, with those of its lower headings."""
        depth = self.passages[start].depth
        paragraphs = []
        for passage in self.passages[start + 1 :]:
            if 0 < passage.depth <= depth and not passage.is_aside:
                break
            if not passage.depth:
                paragraphs.append(passage)
        return paragraphs

    def texts_after(self, is_label: Callable[[str], bool]) -> Iterator[list[PageText]]:
        """The paragraphs of each section with such a heading, and each paragraph or row that starts with the label."""
        for row in self.rows:
            found = _LABELLED.fullmatch(row.text)
            if found and is_label(found[1]):
                yield [row._replace(text=found[2])]
        for index, passage in enumerate(self.passages):
            if passage.depth:
                if is_label(bare_name(passage.text)) or is_label(_subject(passage)):
                    yield [PageText(each.number, one_line(each.text)) for each in self._section(index)]
                continue
            lines = passage.text.split("\n")
            for offset, line in enumerate(lines):
                found = _LABELLED.fullmatch(line)
                if found and is_label(found[1]):
                    yield [PageText(passage.number + offset, " ".join([found[2], *lines[offset + 1 :]]))]

    def has_heading(self, name: str) -> bool:
        return any(loose(_subject(passage)) == loose(name) for passage in self.passages if passage.depth)

    def paragraphs_on(self, feature: str) -> list[PageText]:
        """Those under the first heading or label that is a feature's name."""
        return next(self.texts_after(lambda label: loose(label) == loose(feature)), [])

    def description(self, feature: str) -> str:
        """What the page says of a feature, if that is short. A part of it could mislead."""
        paragraphs = self.paragraphs_on(feature)
        # A first line that is no sentence only repeats the level.
        if paragraphs and not paragraphs[0].text.endswith((".", ":", "!", ")")):
            paragraphs = paragraphs[1:] or paragraphs
        text = " ".join(paragraph.text for paragraph in paragraphs)
        return text if len(text) <= _LONGEST_DESCRIPTION else ""


def _name_in(heading: str) -> str:
    return _ROUND_A_NAME.sub("", bare_name(heading)).strip()


def _class_name(page: MarkdownPage, table: RawTable, *, is_alone: bool) -> str:
    """By the table's title if that is plainly about it, or else by its first heading, or by the page's title."""
    in_title = _name_in(table.title)
    if in_title and in_title != bare_name(table.title):
        return in_title
    for heading in table.rows[0].cells[:1]:
        if found := _LEVEL_HEADING.fullmatch(heading or ""):
            return found[1]
    above = [each for each in page.passages if each.depth and each.number < table.rows[0].number]
    titles = [_name_in(each.text) for each in above if each.depth == 1]
    if not (titles and titles[-1] and (is_alone or not in_title)):
        return in_title
    # Of the two, the class's name is the one that the text keeps using.
    text = fold(" ".join(each.text for each in page.passages if not each.depth))
    return (
        titles[-1] if not in_title or text.count(fold(titles[-1])) > text.count(fold(in_title)) else in_title
    )


def _start(page: MarkdownPage, name: str, after: int, table: RawTable) -> Passage:
    """The highest heading that names the class, between the table before its own and its own."""
    top = table.rows[0].number
    headings = [each for each in page.passages if each.depth and after < each.number < top]
    naming = [each for each in headings if name and loose(name) in loose(each.text)] or headings[-1:]
    return min(reversed(naming), key=lambda heading: heading.depth, default=Passage(top, 0, ""))


def _end(page: MarkdownPage, start: Passage, table: RawTable, next_start: float) -> float:
    """Where one class among several ends: at the next, or at the end of the chapter that it stands in."""
    chapters = (each for each in page.passages if each.depth == 1 and start.depth > 1)
    return min([next_start, *(each.number for each in chapters if each.number > table.rows[-1].number)])


def _labelled_rows(page: MarkdownPage, class_tables: Sequence[RawTable]) -> Iterator[PageText]:
    for table in (table for table in page.tables if table not in class_tables):
        for row in table.rows:
            if len(row.cells) == 2 and all(row.cells):
                yield PageText(row.number, f"{str(row.cells[0]).rstrip(':')}: {row.cells[1]}")


def classes_on(page: MarkdownPage, tables: Sequence[RawTable]) -> list[ClassPage]:
    """The part of a page that belongs to each of its class tables. A name is empty if the page gives none."""
    names = [_class_name(page, table, is_alone=len(tables) == 1) for table in tables]
    ends = [0, *(table.rows[-1].number for table in tables)]
    starts = [_start(page, *each) for each in zip(names, ends, tables, strict=False)]
    next_starts = [*(start.number for start in starts[1:]), inf]
    rows = list(_labelled_rows(page, tables))
    found = []
    for name, table, start, next_start in zip(names, tables, starts, next_starts, strict=False):
        # What comes before a lone class's heading may be about it too, and is looked at last.
        stretches = [(start.number, inf), (0, start.number)]
        if len(tables) > 1:
            stretches = [(start.number, _end(page, start, table, next_start))]
        passages = [each for first, end in stretches for each in page.passages if first <= each.number < end]
        own_rows = [row for first, end in stretches for row in rows if first <= row.number < end]
        found.append(ClassPage(page.file_name, name, tuple(passages), tuple(own_rows)))
    return found
