"""Warnings about a ruleset, each given once."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rpglab.errors import RulesetWarning

_IS_ON_TRIAL = ContextVar("is on trial", default=False)


@contextmanager
def on_trial() -> Iterator[None]:
    """Gives no warnings, while numbers are tried that the designer never wrote."""
    token = _IS_ON_TRIAL.set(True)
    try:
        yield
    finally:
        _IS_ON_TRIAL.reset(token)


class WarningLog:
    """What a ruleset has warned of. An edit inherits the log, so that moving a slider repeats nothing."""

    def __init__(self, given: Iterable[object] = ()) -> None:
        self.given = set(given)
        self.is_silent = False

    def warn_once(self, about: object, message: str) -> None:
        """`about` says which fault it is, since the message changes when the fault moves to another line."""
        if about not in self.given and not (self.is_silent or _IS_ON_TRIAL.get()):
            self.given.add(about)
            warnings.warn(message, RulesetWarning, stacklevel=4)
