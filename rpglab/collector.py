"""Keeps Python's cycle collector out of work that makes many objects and frees none."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Compiling a large ruleset would set off dozens of collections, which find nothing.

    What survives them counts as old, and so brings on a collection of everything, which takes longer than an edit.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
