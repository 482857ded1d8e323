"""New values as YAML or JSON text, which rpglab's own reader gives back unchanged."""

from __future__ import annotations

import json
import re
import textwrap
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from rpglab.errors import Error
from rpglab.schema.readers.nodes import YamlNode
from rpglab.schema.readers.parsing import CURLY_QUOTES, parse_text, scalar_value

# The longest mapping that is written on one line, and the longest text in a list that is.
_SHORT_LINE = 60
_SHORT_TEXT = 40
# What YAML refuses, or the reader takes for a plain space, unless it is written as an escape.
_UNSEEN = "\0-\x1f\x7f-\xa0\u2028\u2029\u3000\ud800-\udfff\ufeff\ufffe\uffff"
_NEEDS_QUOTES = re.compile(
    rf"""^[\s?:,\[\]{{}}#&*!|>'"%@`{CURLY_QUOTES}]|^-(\s|$|--)|^\.\.\.|^<<$|^$|:\s|\s#|[\s:?]$|[{_UNSEEN}]"""
)


def _in_double_quotes(text: str) -> str:
    return re.sub(
        f"[{_UNSEEN}]", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False)
    )


def _can_be_bare(text: str, *, in_brackets: bool) -> bool:
    # Between brackets, the reader takes an unclosed parenthesis for a formula that a comma has cut short.
    if in_brackets and (re.search(r"[,:?\[\]{}]", text) or text.count("(") > text.count(")")):
        return False
    return not _NEEDS_QUOTES.search(text)


def takes_one_line(value: Any) -> bool:
    """Whether a value is short and simple enough to stand beside its key."""
    if not isinstance(value, dict | list) or not value:
        return True
    inner = list(value.values() if isinstance(value, dict) else value)
    if any(isinstance(entry, dict | list) for entry in inner):
        return False
    if isinstance(value, list):
        return not any(isinstance(entry, str) and len(entry) > _SHORT_TEXT for entry in inner)
    return len(inner) > 1 and len(str(value)) <= _SHORT_LINE


@dataclass(frozen=True)
class Writer:
    """Writes in the manner of one file. A text of whole lines has a line break before each, and none after the last."""

    as_json: bool = False
    # What a mapping's keys, and a list's dashes, are indented by.
    step: str = "  "
    dash_step: str = "  "

    @classmethod
    def like(cls, text: str, *, as_json: bool) -> Writer:
        """A writer that indents as the text does."""
        if as_json:
            indented = re.search(r'(?m)^([ \t]+)"', text)
            return cls(as_json, indented[1] if indented else "  ")
        # The first key inside a mapping, and the first dash of a list, past any comments and empty lines.
        past_comments = r":[ \t]*+(?:#.*)?\n(?: *+(?:#.*)?\n)*+"
        nested = re.search(rf"(?m)^[^\s#].*{past_comments}( +)[^\s#-]", text)
        dashed = re.search(rf"(?m)^( *+)[^\s#-].*{past_comments}\1( *)- ", text)
        return cls(as_json, nested[1] if nested else "  ", dashed[2] if dashed else "  ")

    def key(self, key: object, *, in_brackets: bool = False, quote: str = "") -> str:
        """A key, or any text that need not be told from a number. `quote` is the mark to use if it can be."""
        text = str(key)
        if not (quote or self.as_json) and text.startswith(('{"', '["', '"')):
            quote = "'"  # JSON would be hard to read with a backslash before each of its quotes.
        if quote == "'" and not re.search(f"[{_UNSEEN}]", text):
            return "'" + text.replace("'", "''") + "'"
        is_bare = not self.as_json and not quote and _can_be_bare(text, in_brackets=in_brackets)
        return text if is_bare else _in_double_quotes(text)

    def inline(self, value: Any, *, in_brackets: bool = False, quote: str = "") -> str:
        """Any value on one line."""
        if isinstance(value, dict):
            pairs = (
                f"{self.key(key, in_brackets=True)}: {self.inline(inner, in_brackets=True)}"
                for key, inner in value.items()
            )
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(self.inline(inner, in_brackets=True) for inner in value) + "]"
        if not isinstance(value, str):
            # None is written out, since an empty value that deletes looks like a slip.
            return json.dumps(value, default=str)
        is_read_as_text = isinstance(scalar_value(YamlNode("scalar", 0, text=value, bare=True)), str)
        return self.key(value, in_brackets=in_brackets, quote=quote or ("" if is_read_as_text else '"'))

    def bracketed(self, value: Any, indent: str) -> str:
        """A value between brackets, on a line that has this indent. JSON takes more lines, where it needs them."""
        if not self.as_json or takes_one_line(value):
            return self.inline(value, in_brackets=True)
        inner = indent + self.step
        if isinstance(value, dict):
            entries = [f"{self.key(key)}: {self.bracketed(entry, inner)}" for key, entry in value.items()]
        else:
            entries = [self.bracketed(entry, inner) for entry in value]
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        return opening + ",".join(f"\n{inner}{entry}" for entry in entries) + f"\n{indent}{closing}"

    def entry(self, key: str | None, value: Any, indent: str) -> str:
        """One entry of a YAML block with this indent, from its key on; or, with no key, from its dash on."""
        marker = "-" if key is None else f"{self.key(key)}:"
        if takes_one_line(value):
            return f"{marker} {self.inline(value)}"
        if key is None:
            return "- " + self.lines(value, indent + "  ").lstrip()
        return marker + self.lines_under_key(value, indent)

    def lines(self, value: dict[str, Any] | list[Any], indent: str) -> str:
        """A YAML block."""
        entries = value.items() if isinstance(value, dict) else ((None, entry) for entry in value)
        return "".join(f"\n{indent}{self.entry(key, entry, indent)}" for key, entry in entries)

    def lines_under_key(self, value: dict[str, Any] | list[Any], indent: str) -> str:
        """A YAML block, as the value of a key with this indent."""
        return self.lines(value, indent + (self.step if isinstance(value, dict) else self.dash_step))


def _folded(paragraphs: list[str], old_lines: list[str], indent: int) -> list[str]:
    """The lines of a `>` block. If words have only been replaced, as by a renaming, they break where they did."""
    words = paragraphs[0].split(" ")
    bounds = [0, *accumulate(len(line.split()) for line in old_lines)]
    if len(paragraphs) == 1 and len(words) == bounds[-1]:
        return [" ".join(words[start:end]) for start, end in pairwise(bounds)]
    width = max(max(map(len, old_lines)) - indent, _SHORT_LINE)
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return "\n\n".join(map(wrapper.fill, paragraphs)).split("\n")


def block_scalar(value: Any, sign: str, old_lines: list[str]) -> tuple[str, str] | None:
    """A text as the header and the lines of a `|` or `>` block like the old one; or None, if it cannot be one."""
    filled = [line for line in old_lines if line.strip()]
    if not isinstance(value, str) or not value.strip() or not filled:
        return None
    indent = " " * (len(filled[0]) - len(filled[0].lstrip()))
    lines = value.removesuffix("\n").split("\n")
    if sign == ">":
        lines = _folded(lines, filled, len(indent))
    header = sign if value.endswith("\n") else f"{sign}-"
    body = "".join(f"\n{indent}{line}" if line else "\n" for line in lines)
    try:
        is_faithful = parse_text(f"text: {header}{body}\n", "text.yaml").data == {"text": value}
    except Error:
        is_faithful = False
    return (header, body) if is_faithful else None


def dumped(data: dict[str, Any], *, as_json: bool) -> str:
    """Data as the whole of a new file."""
    if as_json:
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    return Writer().lines(data, "").removeprefix("\n") + "\n"
