"""What the studio and a worker say to each other. Each message is one pickle."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from rpglab.audience import on_screen
from rpglab.engine import Ruleset
from rpglab.errors import Error
from rpglab.widgets.controls.notices import fault_text
from rpglab.widgets.work.editing import collect_warnings


class Question(NamedTuple):
    """A call to make: a function of some module, which takes the rules and then the arguments."""

    function: Callable[..., Any]
    rules: Ruleset
    arguments: tuple[Any, ...] = ()


class Reply(NamedTuple):
    """One piece of news about a question. The last is `done`, or else says what went wrong.

    `progress` has a percentage, and `answer` a result. `error`, `fault` and `done` have a text, which for `done` is any
    warnings.
    """

    kind: Literal["progress", "answer", "done", "error", "fault"]
    content: Any = ""

    @property
    def is_last(self) -> bool:
        return self.kind not in ("progress", "answer")


def replies_to(question: Question) -> Iterator[Reply]:
    """Makes the call. Each thing that a generator yields is an answer, so that the first can show early."""
    try:
        with on_screen(), collect_warnings() as remarks:
            result = question.function(question.rules, *question.arguments)
            for answer in result if inspect.isgenerator(result) else [result]:
                yield Reply("answer", answer)
        yield Reply("done", "\n".join(dict.fromkeys(remarks)))
    except Error as problem:
        yield Reply("error", str(problem))
    except Exception as fault:  # Nobody watches a worker's terminal.
        yield Reply("fault", fault_text(fault))
