"""Bytes to text, and text back to disk, atomically."""

from __future__ import annotations

import codecs
import locale
import os
import re
import shutil
import warnings
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from rpglab.errors import LimitError, RulesetError, RulesetWarning, suggest
from rpglab.schema.readers.parsing import Parsed, parse_text
from rpglab.text import joined

MAX_FILE_BYTES = 10_000_000
AS_UTF8 = "Save it again as UTF-8."

# What Windows writes when a program is not told to use UTF-8.
_CODE_PAGES = (*(f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949)), "gb18030", "big5")
# How many times likelier than any other a reading must be.
_CLEAR_LEAD = 1.8


def file_path(file: object, example: str) -> Path:
    """The file that a user names, as an absolute path."""
    if not isinstance(file, str | os.PathLike) or "\0" in str(file) or not str(file).strip():
        raise RulesetError(f'Name a file, as in "{example}", not {str(file)[:60]!r}.')
    return Path(os.path.realpath(os.path.expanduser(file)))  # noqa: PTH111 - these two never raise


def read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            near = suggest(path.name, (other.name for other in path.parent.glob("*") if other.is_file()))
            fix = near if "Did you" in near else " Check the name and the folder."
            raise RulesetError(f"There is no file {path}.{fix}")
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise LimitError(
                f"{path.name} has {size:,} bytes, and the limit is {MAX_FILE_BYTES:,}. Split it."
            )
        return path.read_bytes()
    except OSError as problem:
        raise RulesetError(
            f"{path} cannot be read: {problem.strerror}. If another program has it open, close that."
        ) from None


def _first_foreign_word(text: str) -> str:
    found = re.search(r"[A-Za-z]{0,20}[^\0-\x7f][A-Za-z\x80-\U0010ffff]{0,20}", text)
    return found[0] if found else ""


def _from_code_page(raw: bytes, where: str, fix: str) -> str:
    """The one reading that is clearly the likeliest. A guess is never silent."""
    import chardet

    readings: dict[str, tuple[str, float]] = {}
    # Whole UTF-8 characters beside a stray byte mean a damaged file, which any code page would garble.
    as_utf8 = raw.decode(errors="replace")
    if len(re.findall(r"[^\0-\x7f]", as_utf8)) < 2 * as_utf8.count("\ufffd"):
        for guess in chardet.detect_all(raw, ignore_threshold=True, include_encodings=_CODE_PAGES):
            if guess["encoding"] and "\ufffd" not in (text := raw.decode(guess["encoding"], "replace")):
                readings.setdefault(text, (codecs.lookup(guess["encoding"]).name, guess["confidence"]))
    best = max((confidence for _, confidence in readings.values()), default=0)
    likely = {text: page for text, (page, confidence) in readings.items() if confidence * _CLEAR_LEAD >= best}
    if (own := raw.decode(locale.getencoding(), "replace")) in likely:
        likely = {own: likely[own]}
    if len(likely) != 1:
        options = [f"`{_first_foreign_word(text)}` ({page})" for text, page in likely.items()]
        doubt = f", and could say {joined(options[:3], 'or')}" if options else ""
        raise RulesetError(f"{where}: This file is not UTF-8{doubt}. {fix}")
    [(text, page)] = likely.items()
    warnings.warn(
        f"{where}: This file is not UTF-8, and was read as {page}: `{_first_foreign_word(text)}`. {fix}",
        RulesetWarning,
        stacklevel=2,
    )
    return text


def _marked_encoding(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    return "utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"


def read_text(path: Path, *, encoding: str | None = None, fix: str = AS_UTF8) -> str:
    """A text file with plain line ends. `fix` tells the user what to do if its encoding is in doubt."""
    raw = read_bytes(path)
    marked = _marked_encoding(raw)
    try:
        text = raw.decode(encoding or marked)
    except (LookupError, TypeError):
        raise RulesetError(f'There is no encoding `{encoding}`. Name one such as "cp1252".') from None
    except UnicodeError as problem:
        line = raw.count(b"\n", 0, getattr(problem, "start", 0)) + 1
        if encoding or marked != "utf-8":
            raise RulesetError(f"{path.name}, line {line}: This is not {encoding or marked}. {fix}") from None
        text = "\0" if b"\0" in raw else _from_code_page(raw, f"{path.name}, line {line}", fix)
    if "\0" in text:
        raise RulesetError(f"{path.name} is not plain text, or is UTF-16 with no byte-order mark. {fix}")
    # Old DOS programs end a file with Ctrl-Z.
    return (
        text.lstrip("\ufeff").rstrip("\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    )


def read_file(path: Path) -> Parsed:
    return parse_text(read_text(path), path.name)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Whatever happens, the file is either the old one or the whole new one."""
    path = path.resolve()
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as problem:
        raise RulesetError(
            f"{path} cannot be written: {problem.strerror}. "
            "Close any program that has it open, or choose another place."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
