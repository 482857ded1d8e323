"""Cuts the text of a mapping or a list into entries, each with its comments, and joins entries up again.

Every piece of whole lines has a line break before each line, and none after the last. So that this holds for the first
line too, the text is given an empty line at its top.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

from rpglab.schema.readers.nodes import YamlNode
from rpglab.schema.saving.alignment import in_order

# Between entries there are only spaces, commas and comments, so the comments of YAML and JSON cannot be confused.
_COMMENT = r"#.*|//.*|/\*(?s:.*?)\*/"
_YAML_BLANKS = re.compile(r"(?:\s+|#.*)*+")
_PROPERTY = re.compile(r"[&!][^\s,\[\]{}]*|!<[^>]*>")
# Between brackets, these stand for a comma that separates entries, and for a line break inside a comment.
_COMMA = "\0"
_INNER_BREAK = "\1"


@dataclass(frozen=True)
class EntryText:
    """One entry's text, in the order in which it stands."""

    # Empty lines and comments before it that are no part of it, and stay if it goes.
    apart: str = ""
    # The comment lines directly above it.
    above: str = ""
    # A line break and an indent, or else the space after a comma.
    space: str = ""
    # Where it starts and ends. In a block, that is with the comments at its end.
    start: int = 0
    end: int = 0
    # Between brackets, its comma and the comment at the end of its line.
    after: str = ""


def members(node: YamlNode) -> list[list[YamlNode]]:
    """The nodes of each entry: a key and a value, or a value alone."""
    size = 2 if node.kind == "mapping" else 1
    return [node.children[at : at + size] for at in range(0, len(node.children), size)]


def is_block(node: YamlNode) -> bool:
    """Whether a YAML node is a mapping or a list without brackets."""
    return node.kind != "scalar" and not node.flow and not node.is_alias


def past_blanks(text: str, position: int) -> int:
    """The next position in YAML that is neither a space nor a comment."""
    found = _YAML_BLANKS.match(text, position)
    return found.end() if found else position


def content_start(text: str, node: YamlNode) -> int:
    """Where a node starts, past its anchor and its tag."""
    position = node.start
    for _ in range(0 if node.is_alias else bool(node.anchor) + bool(node.tag)):
        found = _PROPERTY.match(text, position)
        position = min(past_blanks(text, found.end() if found else position), node.end)
    return position


def content_end(text: str, node: YamlNode) -> int:
    """Where a node's last character is, without the empty lines that YAML counts to a block."""
    if is_block(node):
        return content_end(text, node.children[-1])
    start = content_start(text, node)
    header = re.match(r"[|>]\S*", text[start : min(start + 3, node.end)])
    if not header:
        return node.end
    # After `|+`, the empty lines are a part of the text.
    typed = text[start : node.end]
    return start + len(typed.removesuffix("\n") if "+" in header[0] else typed.rstrip())


def column_of(text: str, position: int) -> int:
    return position - text.rfind("\n", 0, position) - 1


def indent_at(text: str, position: int) -> str:
    """The indent of the line that holds a position."""
    line = text[position - column_of(text, position) : position]
    return line[: len(line) - len(line.lstrip())]


def _in_turn(old: list[EntryText], sources: list[int | None]) -> tuple[list[list[EntryText]], set[int]]:
    """The old entries whose places lie before each new one, and after the last; and the new ones that keep their place.

    What is `apart` belongs to a place and not to an entry, so it stays where an entry goes or moves away.
    """
    kept = [(at, source) for at, source in enumerate(sources) if source is not None]
    steady = dict(kept[position] for position in in_order([source for _, source in kept]))
    passed: list[list[EntryText]] = []
    reached = 0
    for at in range(len(sources)):
        until = steady[at] + 1 if at in steady else reached
        passed.append(old[reached:until])
        reached = until
    return [*passed, old[reached:]], set(steady)


def _apart(places: list[EntryText], *, is_first: bool = False, is_last: bool = False) -> str:
    """What stays of some places in a row, without doubling the empty lines where entries have gone."""
    text = ""
    for index, entry in enumerate(places):
        follows_empty_line = not text.rpartition("\n")[2].strip() if text else is_first and index > 0
        text += re.sub(r"\A(?:\n[^\S\n]*(?=\n|\Z))+", "", entry.apart) if follows_empty_line else entry.apart
    return "" if is_last and not text.replace(_COMMA, "").strip() else text


class Block:
    """A YAML mapping or list with an entry on each line."""

    def __init__(self, text: str, node: YamlNode) -> None:
        first = content_start(text, node)
        self.indent = " " * column_of(text, first)
        # As in `- stat: hp`, where the first entry shares its line with a dash.
        self.is_compact = len(indent_at(text, first)) < len(self.indent)
        self.entries: list[EntryText] = []
        # Comments that are indented further than the entries belong to the one above them.
        tail = re.compile(rf".*(?:\n[^\S\n]{{{len(self.indent) + 1},}}#.*)*")
        self.start = first if self.is_compact else self._first_comment(text, first)
        self.end = self.start
        for nodes in members(node):
            start = past_blanks(text, self.end)
            before = re.fullmatch(r"((?s:.*?))((?:\n[^\S\n]*#.*)*)(\n.*)", text[self.end : start])
            apart, above, space = before.groups() if before else ("", "", f"\n{self.indent}")
            found = tail.match(text, content_end(text, nodes[-1]))
            self.end = found.end() if found else start
            self.entries.append(EntryText(apart, above, space, start, self.end))

    @staticmethod
    def _first_comment(text: str, first: int) -> int:
        """The line break before the first entry's comments. Those at the very top are the file's own."""
        own_line = position = text.rfind("\n", 0, first)
        while position > 0:
            above = text.rfind("\n", 0, position)
            if not text[above:position].lstrip().startswith("#"):
                break
            position = above
        return position if text[:position].strip() not in ("", "---") else own_line

    def joined(self, sources: list[int | None], bodies: list[str]) -> str:
        """The block with other entries. Each has the index of the old one that it was, and its text."""
        passed, steady = _in_turn(self.entries, sources)
        is_airy = len(self.entries) > 1 and all(entry.apart for entry in self.entries[1:])
        pieces = []
        for at, (source, body) in enumerate(zip(sources, bodies, strict=True)):
            entry = EntryText(space=f"\n{self.indent}") if source is None else self.entries[source]
            apart = _apart(passed[at], is_first=at == 0)
            if is_airy and at > 0 and at not in steady and "\n" in body:
                apart = "\n"
            pieces.append(apart + entry.above + entry.space + body)
        text = "".join(pieces) + _apart(passed[-1], is_last=True)
        return text.lstrip() if self.is_compact and sources else text


def _marked(between: str) -> str:
    """The text between two entries, in which commas and line breaks inside comments cannot be taken for real ones."""
    return re.sub(
        f"({_COMMENT})|,", lambda found: found[1].replace("\n", _INNER_BREAK) if found[1] else _COMMA, between
    )


def _ends_in_comment(text: str) -> bool:
    """Whether anything more on this line would become a part of a comment."""
    comments = re.findall(_COMMENT, text.rpartition("\n")[2])
    return bool(comments) and not comments[-1].startswith("/*")


def _with_comma(between: str, *, wanted: bool) -> str:
    if not wanted:
        return between.replace(_COMMA, "")
    before, comma, after = between.partition(_COMMA)
    return before + comma + after.replace(_COMMA, "") if comma else _COMMA + between


class Brackets:
    """A mapping or a list between brackets, in YAML or JSON, on any number of lines. It has an entry or more."""

    def __init__(self, text: str, node: YamlNode) -> None:
        self.start = content_start(text, node)
        self.end = node.end
        spans = [(nodes[0].start, nodes[-1].end) for nodes in members(node)]
        bounds = [(0, self.start + 1), *spans, (self.end - 1, 0)]
        gaps = [_marked(text[left[1] : right[0]]) for left, right in pairwise(bounds)]
        self._has_last_comma = _COMMA in gaps[-1]
        # Comments above or beside a line that holds several entries belong to none of them.
        breaks = [True, *("\n" in gap for gap in gaps[1:-1]), True]
        self._is_alone = [before and after for before, after in pairwise(breaks)]

        # The space or the comment after the opening bracket stays there.
        self._opening = (
            gaps[0].partition("\n")[0] if "\n" in gaps[0] else gaps[0][: -len(gaps[0].lstrip()) or None]
        )
        rest = gaps[0].removeprefix(self._opening)
        self.entries: list[EntryText] = []
        for (start, end), gap, is_alone in zip(spans, gaps[1:], self._is_alone, strict=True):
            before = re.fullmatch(r"((?s:.*?))((?:\n[^\S\n]*[#/].*)*)(\n.*)", rest)
            apart, above, space = before.groups() if before else ("", "", rest)
            if not is_alone:
                apart, above = apart + above, ""
            after = gap.partition("\n")[0]
            if "\n" not in gap or not is_alone:
                after = after[: after.find(_COMMA) + 1]
            rest = gap.removeprefix(after)
            self.entries.append(EntryText(apart, above, space, start, end, after))
        self._closing = rest
        starters = [entry.start for entry in self.entries if "\n" in entry.space]
        self.indent = indent_at(text, starters[0]) if starters else indent_at(text, self.start) + "  "
        self.has_line_each = bool(starters) and all(self._is_alone)

    def _space(self, at: int, own: str | None, passed: list[EntryText]) -> str:
        """What goes directly before an entry. `own` is what it had, if it is an old one that had something."""
        if own and "\n" in own:
            return own
        if at == 0:
            return own if own and own is self.entries[0].space else _without_comments(self.entries[0].space)
        # It takes over the start of a line from an entry that has gone.
        if self.has_line_each or any("\n" in entry.space for entry in passed):
            return f"\n{self.indent}"
        if own is not None:
            return own
        between = [entry.space for entry in self.entries[1:] if "\n" not in entry.space]
        return _without_comments(between[0]) if between else " "

    def joined(self, sources: list[int | None], bodies: list[str]) -> str:
        """What stands between the brackets with other entries, given as `Block.joined` takes them."""
        passed, steady = _in_turn(self.entries, sources)
        pieces = []
        between = self._opening
        for at, (source, body) in enumerate(zip(sources, bodies, strict=True)):
            entry = EntryText() if source is None else self.entries[source]
            own = None if source is None or (source == 0 and not entry.space) else entry.space
            has_moved = at > 0 and at not in steady
            began_a_shared_line = own and "\n" in own and not self.has_line_each
            if has_moved and began_a_shared_line and not entry.above:
                own = None
            between += _apart(passed[at], is_first=at == 0) + entry.above
            between = self._followed(between, self._space(at, own, passed[at]))
            pieces += [_unmarked(_with_comma(between, wanted=at > 0)), body]
            between = entry.after
        between = self._followed(between + _apart(passed[-1], is_last=True), self._closing)
        last = _unmarked(_with_comma(between, wanted=self._has_last_comma and bool(sources)))
        return "".join(pieces) + (last if sources or last.strip() else "")

    def _followed(self, between: str, more: str) -> str:
        if _ends_in_comment(between) and not more.startswith("\n"):
            return f"{between}\n{self.indent}{more.lstrip(' ')}"
        return between + more


def _without_comments(space: str) -> str:
    return re.sub(rf"(?:{_COMMENT}) *", "", space)


def _unmarked(between: str) -> str:
    return between.replace(_COMMA, ",").replace(_INNER_BREAK, "\n")
