"""Translations in `.properties` files: a `key = text` on each line."""

from __future__ import annotations

import re
from pathlib import Path

from rpglab.schema.readers.files import read_source_text

_ENTRY = re.compile(r"\s*((?:\\.|[^\s=:\\])+)\s*[=:]?\s*(.*)")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")


def locale_of(path: Path) -> str | None:
    """`ru` for ru.properties and for items_ru.properties; `pt_BR` for pt-BR.properties."""
    found = re.search(r"(?:^|_)([a-z]{2})(?:[-_]([A-Z]{2}))?$", path.stem) or re.fullmatch(
        r"(?i)([a-z]{2,3})(?:[-_]([a-z]{2}))?", path.stem
    )
    return found and found[1].lower() + (f"_{found[2].upper()}" if found[2] else "")


def _unescaped(text: str) -> str:
    plain = _ESCAPE.sub(
        lambda m: chr(int(m[1], 16)) if m[1] else {"n": "\n", "t": "\t"}.get(m[2], m[2]), text
    )
    # Some characters are written as two halves.
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_locale(path: Path, assumed_encoding: str | None) -> dict[str, str]:
    text = re.sub(r"(?m)^[^\S\n]*[#!].*", "", read_source_text(path, assumed_encoding))
    lines = re.sub(r"(?<!\\)((?:\\\\)*)\\\n[ \t]*", r"\1", text).split("\n")
    return {
        _unescaped(found[1]): _unescaped(found[2].strip()) for line in lines if (found := _ENTRY.match(line))
    }
