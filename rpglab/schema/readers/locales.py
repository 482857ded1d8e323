"""Translations in `.properties` files: a `key = text` on each line."""

from __future__ import annotations

import re
from pathlib import Path

from rpglab.schema.readers.files import read_source_text

_COMMENT = re.compile(r"(?m)^[^\S\n]*[#!].*")
# A backslash at the end of a line, unless it is itself escaped, joins the next line to it.
_CONTINUATION = re.compile(r"(?<!\\)((?:\\\\)*)\\\n[ \t]*")
_ENTRY = re.compile(r"\s*((?:\\.|[^\s=:\\])+)\s*[=:]?\s*(.*)")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")


def locale_of(path: Path) -> str | None:
    """`ru` for ru.properties and for items_ru.properties; `pt_BR` for pt-BR.properties."""
    found = re.search(r"(?:^|_)([a-z]{2})(?:[-_]([A-Z]{2}))?$", path.stem) or re.fullmatch(
        r"(?i)([a-z]{2,3})(?:[-_]([a-z]{2}))?", path.stem
    )
    if not found:
        return None
    language = found[1].lower()
    return f"{language}_{found[2].upper()}" if found[2] else language


def _escaped_character(escape: re.Match[str]) -> str:
    code, letter = escape.groups()
    return chr(int(code, 16)) if code else {"n": "\n", "t": "\t"}.get(letter, letter)


def _unescaped(text: str) -> str:
    plain = _ESCAPE.sub(_escaped_character, text)
    # Some characters are written as two halves.
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_locale(path: Path, assumed_encoding: str | None) -> dict[str, str]:
    """The texts of a `.properties` file, by key."""
    text = _COMMENT.sub("", read_source_text(path, assumed_encoding))
    lines = _CONTINUATION.sub(r"\1", text).split("\n")
    entries = filter(None, map(_ENTRY.match, lines))
    return {_unescaped(entry[1]): _unescaped(entry[2].strip()) for entry in entries}
