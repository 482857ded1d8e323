"""Work that is handed to an executor, such as a pool of processes or a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor
from typing import TypeVar

from rpglab.arguments import glimpse
from rpglab.errors import Error

T = TypeVar("T")
# How long a progress bar stays hidden.
QUIET_SECONDS = 2


def require_executor(executor: object) -> None:
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise Error(
            f"`executor` takes an executor, such as `ProcessPoolExecutor()`, not {glimpse(executor)}."
        )


def results_of(jobs: Iterable[Callable[[], Iterable[T]]], executor: Executor | None) -> Generator[T]:
    """All that the jobs give, in their order. Close it, so that an interrupt does not leave the executor busy.

    A job's arguments travel inside it, where Dask does not search them for its own keys.
    """
    if executor is None:
        for job in jobs:
            yield from job()
        return
    futures = []
    try:
        for job in jobs:
            futures.append(executor.submit(job))
        for future in futures:
            yield from future.result()
    finally:
        for future in futures:
            future.cancel()
