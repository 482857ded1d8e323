"""The program of a worker: it answers questions from its standard input until that closes."""

from __future__ import annotations

import io
import os
import pickle
import re
import signal
import sys
from collections.abc import Callable
from functools import lru_cache
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any

from rpglab.widgets.background.messages import Question, Reply, replies_to

# The studio's own process comes first, since someone is waiting for it to draw.
_POLITENESS = 10
_CURSOR_UP = "\x1b[A"


class _ProgressReader(io.TextIOBase):
    """Stands in for the error stream, to which long calls draw their progress bars."""

    def __init__(self, send: Callable[[Reply], None]) -> None:
        self._send = send
        self._is_on_inner_bar = False

    def write(self, text: str) -> int:
        # A bar within another goes down a line to draw itself, and then back up.
        only_moves_cursor = text and not text.replace("\n", "").replace(_CURSOR_UP, "")
        if only_moves_cursor:
            self._is_on_inner_bar = _CURSOR_UP not in text
        found = re.search(r"(\d+)%\|", text)
        if found and not self._is_on_inner_bar:
            self._send(Reply("progress", int(found[1])))
        return len(text)


def _listen(questions: SimpleQueue[Any]) -> None:
    """Runs beside the work, so that the worker ends with its studio even in the middle of an answer."""
    while True:
        try:
            questions.put(pickle.load(sys.stdin.buffer))
        except (EOFError, pickle.UnpicklingError):
            os._exit(0)


def main() -> None:
    # Interrupting a notebook's cell signals all its processes, and is not meant for this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_POLITENESS)
    replies = sys.stdout.buffer
    sending = Lock()

    def send(reply: Reply) -> None:
        with sending:
            replies.write(pickle.dumps(reply))
            replies.flush()

    sys.stdout = io.StringIO()
    questions: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=[questions], daemon=True).start()
    # One ruleset is mostly asked several things in a row, and is then compiled once.
    rules_from = lru_cache(maxsize=1)(pickle.loads)
    while True:
        rules, call = questions.get()
        sys.stderr = _ProgressReader(send)
        function, arguments = pickle.loads(call)
        for reply in replies_to(Question(function, rules_from(rules), arguments)):
            send(reply)


if __name__ == "__main__":
    main()
