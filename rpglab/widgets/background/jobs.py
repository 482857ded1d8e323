"""Hands questions to a few worker processes, which all editors share."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import BoundedSemaphore, Event, Lock, Thread, Timer

import rpglab
from rpglab.widgets.background.messages import Question, Reply
from rpglab.widgets.controls.notices import fault_text, one_at_a_time

# Two long searches still leave one for the quick questions.
_MOST_WORKERS = 3
# A new worker takes seconds to start, so one whose answer is no longer wanted gets this long to finish.
_GRACE = 2.0
_LOST = "The work ended before it had an answer, perhaps for want of memory."

_places = BoundedSemaphore(_MOST_WORKERS)
_idle: list[_Worker] = []


class _Worker:
    def __init__(self) -> None:
        home = Path(rpglab.__file__).parent.parent
        search_path = os.pathsep.join(filter(None, [str(home), os.environ.get("PYTHONPATH")]))
        environment = os.environ | {"PYTHONPATH": search_path, "MPLBACKEND": "agg"}
        environment.pop("TQDM_DISABLE", None)
        # With -P, a file such as `random.py` in the user's folder is not taken for a library.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "rpglab.widgets.background.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
        )

    def ask(self, message: tuple[bytes, bytes]) -> Iterator[Reply]:
        """The replies up to the last. Raises EOFError or OSError if the process has gone."""
        assert self.process.stdin and self.process.stdout  # noqa: PT018
        self.process.stdin.write(pickle.dumps(message))
        self.process.stdin.flush()
        while True:
            reply: Reply = pickle.load(self.process.stdout)
            yield reply
            if reply.is_last:
                return

    def end(self) -> None:
        # Leaving it closes the pipes, and waits for the process.
        with suppress(OSError), self.process:
            self.process.kill()


def _free_worker() -> _Worker:
    """An idle worker that is still alive, or else a new one."""
    while True:
        try:
            # Another thread could take the last one between a look at the list and this.
            worker = _idle.pop()
        except IndexError:
            return _Worker()
        if worker.process.poll() is None:
            return worker
        worker.end()


class Job:
    """One question on its way to an answer. `hear` gets each reply, on another thread, until the job is stopped."""

    def __init__(self, question: Question, hear: Callable[[Reply], None], delay: float = 0) -> None:
        self._question = question
        self._hear = hear
        self._stopped = Event()
        self._worker: _Worker | None = None
        self._holding_worker = Lock()
        Thread(target=self._run, args=[delay], daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        if self._worker:
            timer = Timer(_GRACE, self._end_worker)
            timer.daemon = True
            timer.start()

    def _end_worker(self) -> None:
        with self._holding_worker:
            if self._worker:
                self._worker.process.kill()

    def _run(self, delay: float) -> None:
        if self._stopped.wait(delay):
            return
        with _places:
            try:
                last = self._ask()
            except Exception as fault:  # An exception on this thread would show nowhere.
                last = Reply("fault", fault_text(fault))
        if not self._stopped.is_set():
            self._hear(last)

    def _ask(self) -> Reply:
        """Passes on all replies but the last, which is told once the worker is free for the next question."""
        if self._stopped.is_set():
            return Reply("done")
        function, rules, arguments = self._question
        with one_at_a_time:
            message = pickle.dumps(rules), pickle.dumps((function, arguments))
        worker = self._worker = _free_worker()
        if self._stopped.is_set():
            self.stop()
        is_sound = False
        try:
            for reply in worker.ask(message):
                if not (reply.is_last or self._stopped.is_set()):
                    self._hear(reply)
            is_sound = True
        except (EOFError, OSError, pickle.UnpicklingError):
            reply = Reply("error", _LOST)
        finally:
            with self._holding_worker:
                self._worker = None
            if is_sound:
                _idle.append(worker)
            else:
                worker.end()
        return reply
