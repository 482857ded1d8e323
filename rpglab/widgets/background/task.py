"""A place in a panel for the answer to a slow question, which never passes an old answer off as fresh."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any

from rpglab.markup import escaped
from rpglab.widgets.background.jobs import Job
from rpglab.widgets.background.messages import Question, Reply
from rpglab.widgets.controls.basics import Widget, box, flag, html, is_open, reveal
from rpglab.widgets.controls.notices import Dialogue, Notice, one_at_a_time

REST = 0.4
"""A question that follows the edits waits until they have rested for so many seconds."""


class _State(Enum):
    IDLE = "idle"
    WORKING = "working"
    STOPPED = "stopped"


class Task:
    """Shows progress with a Stop button above some widgets, and dims those while they answer another question.

    A task either follows the edits by itself, or is started by a button.
    """

    def __init__(self, dialogue: Dialogue, doing: str, show: Callable[[Any], None], *widgets: Widget) -> None:
        """`doing` is as in "Searching". `show` puts an answer into the widgets."""
        self._doing = doing
        self._show_answer = show
        # What the panel asks now, what was last put to a worker, and what the widgets show the answer to.
        self._wanted: Question | None = None
        self._asked: Question | None = None
        self._answered: Question | None = None
        self._job: Job | None = None
        self._state = _State.IDLE
        self._status = html("grow status")
        self._stop = dialogue.button("Stop", self.stop, "link")
        self._again = dialogue.button("Work it out", self._ask_again, "link")
        self._line = box("line progress hidden", self._status, self._stop, self._again)
        self._trouble = Notice()
        self._answer = box("stack answer-box hidden", *widgets)
        self.widget = box("stack task", self._line, self._trouble.widget, self._answer)

    @property
    def is_fresh(self) -> bool:
        """Whether the widgets answer what the panel asks now."""
        return self._answered is not None and self._answered == self._wanted

    def follow(self, question: Question) -> None:
        """Has the question answered once the edits rest, unless it has been asked already."""
        self._wanted = question
        if question != self._asked:
            self._start(question, REST)

    def start(self, question: Question) -> None:
        self._wanted = question
        self._start(question, 0)

    def keep_up(self, question: Question) -> None:
        """Tells a task that a button starts what it would be asked now. Work on anything else is dropped."""
        self._wanted = question
        if question != self._asked:
            self._end_job(_State.IDLE if self._state is _State.IDLE else _State.STOPPED)
            self._trouble.say()
        self._show_state()

    def pause(self) -> None:
        """The task is out of view. If it is unfinished, `follow` will begin it again."""
        if self._state is _State.WORKING:
            self._asked = None
            self._end_job(_State.IDLE)

    def stop(self) -> None:
        self._end_job(_State.STOPPED)
        self._show_state()

    def forget(self) -> None:
        """Takes the answer away, as when other rules are opened."""
        self._asked = self._answered = None
        self._end_job(_State.IDLE)
        self._trouble.say()
        self._show_state()

    def _ask_again(self) -> None:
        if self._wanted:
            self._start(self._wanted, 0)

    def _end_job(self, state: _State) -> None:
        if self._job:
            self._job.stop()
        self._job = None
        self._state = state

    def _start(self, question: Question, delay: float) -> None:
        self._end_job(_State.WORKING)
        self._asked = question
        self._trouble.say()
        self._job = Job(question, partial(self._hear, question), delay)
        self._show_state()

    def _hear(self, question: Question, reply: Reply) -> None:
        with one_at_a_time:
            # The user may have edited, stopped it or closed the panel meanwhile.
            if question is not self._asked or self._state is not _State.WORKING or not is_open(self.widget):
                return
            with self._trouble.guard(clears=False):
                if reply.is_last:
                    self._end_job(_State.IDLE)
                    self._trouble.add(reply.content, "warning" if reply.kind == "done" else reply.kind)
                if reply.kind in ("error", "fault") and self._answered is not question:
                    self._answered = None
                if reply.kind == "answer":
                    self._answered = None
                    self._show_answer(reply.content)
                    self._answered = question
            self._show_state(reply.content if reply.kind == "progress" else None)

    def _show_state(self, percent: int | None = None) -> None:
        is_working = self._state is _State.WORKING
        is_stale = self._answered is not None and not self.is_fresh
        if is_working:
            filled = "" if percent is None else f' max="100" value="{percent}"'
            doing = f'<span role="status">{escaped(self._doing)}…</span>'
            self._status.value = f"{doing} <progress{filled}></progress>"
        else:
            stopped = f"{self._doing} was stopped. " if self._state is _State.STOPPED else ""
            stale = "What is shown is for earlier rules or choices." if is_stale else ""
            self._status.value = stopped + stale
        reveal(self._line, is_working or is_stale or self._state is _State.STOPPED)
        flag(self._line, "working", is_working)
        reveal(self._stop, is_working)
        reveal(self._again, not is_working)
        reveal(self._answer, self._answered is not None)
        flag(self._answer, "stale", is_stale)
