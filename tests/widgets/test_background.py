"""Real worker processes."""

import os
import queue
import time

from slow_questions import counting, crashing, process_id, waiting

import rpglab
from rpglab.widgets.background import jobs
from rpglab.widgets.background.messages import Question

PATIENCE = 90


def test_a_worker_answers_reports_progress_is_stopped_and_is_replaced(monkeypatch):
    """This is one test of several things, since each worker takes seconds to start."""
    monkeypatch.setenv("PYTHONPATH", os.path.dirname(counting.__code__.co_filename))  # noqa: PTH120
    monkeypatch.setattr(jobs, "_GRACE", 0)
    monkeypatch.setattr(jobs, "_idle", [])
    rules = rpglab.load({"stats": {"hp": 7}})
    replies = queue.Queue()

    def ask(function):
        jobs.Job(Question(function, rules), replies.put)
        heard = [replies.get(timeout=PATIENCE)]
        while not heard[-1].is_last:
            heard.append(replies.get(timeout=PATIENCE))
        return heard

    assert ask(counting) == [("progress", 0), ("progress", 50), ("answer", 7), ("done", "")]
    first = ask(process_id)[0].content
    assert first != os.getpid()

    job = jobs.Job(Question(waiting, rules), replies.put)
    assert replies.get(timeout=PATIENCE) == ("answer", first)
    job.stop()
    deadline = time.monotonic() + PATIENCE
    while job._worker:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert (replies.empty(), jobs._idle) == (True, [])
    assert "ended before it had an answer" in ask(crashing)[-1].content
