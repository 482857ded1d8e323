import pickle

import ipywidgets as ui
import pytest

from rpglab.plots.live import LiveCurves
from rpglab.widgets.background import task
from rpglab.widgets.background.messages import Question, replies_to
from rpglab.widgets.panels import charts
from rpglab.widgets.work import journal


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(journal, "journal_folder", lambda: tmp_path / ".journals")


@pytest.fixture(autouse=True)
def closed_afterwards():
    """An open widget lives for ever, and slows every later collection of garbage."""
    yield
    ui.Widget.close_all()


@pytest.fixture(autouse=True)
def work_done(monkeypatch):
    """Work in the background is done when a test calls what this gives, and in this process."""
    waiting = []

    class Job:
        def __init__(self, question, hear, delay):
            self.question, self.hear = question, hear
            waiting.append(self)

        def stop(self):
            if self in waiting:
                waiting.remove(self)

    def finish():
        while waiting:
            job = waiting.pop(0)
            function, rules, arguments = job.question
            function, arguments = pickle.loads(pickle.dumps((function, arguments)))
            for reply in list(replies_to(Question(function, rules, arguments))):
                job.hear(pickle.loads(pickle.dumps(reply)))

    monkeypatch.setattr(task, "Job", Job)
    return finish


@pytest.fixture
def undrawn(monkeypatch):
    """Drawing is most of a panel's time. Here the numbers to be drawn stand in for the curves."""
    monkeypatch.setattr(LiveCurves, "draw", lambda _, frame, *__, **___: frame.to_csv().encode())
    monkeypatch.setattr(charts.Sketch, "draw", lambda *_: None)
