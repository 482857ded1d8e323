"""Plain writing that survives a closed pipe and a console with few characters."""

from __future__ import annotations

import codecs
import errno
import io
import os
import sys
from typing import TextIO

from rpglab.text import printable

_STAND_INS = {"→": "->", "−": "-", "–": "-", "×": "x", "…": "...", "≥": ">=", "≤": "<=", "’": "'"}


def _stand_in(problem: UnicodeError) -> tuple[str, int]:
    """A codec's error handler: plain signs for those that the console lacks, and where to go on."""
    assert isinstance(problem, UnicodeEncodeError)
    signs = problem.object[problem.start : problem.end]
    return "".join(_STAND_INS.get(sign, "?") for sign in signs), problem.end


def prepare() -> None:
    """Makes both output streams write a stand-in where they would fail on a character."""
    codecs.register_error("rpglab", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="rpglab")


def _write(stream: TextIO, text: str) -> None:
    try:
        stream.write(text if text.endswith("\n") else text + "\n")
        stream.flush()
    except OSError as problem:
        if problem.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as the second
            raise
        # The reader has had enough, as `head` has. The command still ends with its own exit code.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say(text: str) -> None:
    """A result, for a person."""
    _write(sys.stdout, printable(text))


def emit(text: str) -> None:
    """A result in a file format. Into a file or a pipe it goes as UTF-8, so that no name is lost."""
    if sys.stdout.isatty():
        say(text)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="rpglab")
    _write(sys.stdout, text)


def note(text: str) -> None:
    """Anything that is not the result."""
    _write(sys.stderr, printable(text))


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """Takes the place of `warnings.showwarning`, whose file and line would mean nothing to a designer."""
    note(f"Warning: {message}")
