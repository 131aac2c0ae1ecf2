"""Using every core.

BLAS's own threads wait for each other at every call, so a loop of small products can be fifty times slower on a busy
computer than on an idle one. Instead each of our threads takes whole pieces of the work, with BLAS held to one.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

from .. import progress

Piece = TypeVar("Piece")
Answer = TypeVar("Answer")
# Memory, not arithmetic, limits these passes beyond a few threads.
MOST_THREADS = 8
_lock = threading.Lock()
_holders: list[Any] = []


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    return ThreadpoolController()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """The limit is the whole process's, so it is lifted only when the last thread that asked for it is done."""
    with _lock:
        _holders.append(_holders[0] if _holders else _libraries().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            limit = _holders.pop()
            if not _holders:
                limit.restore_original_limits()


def spread(work: Callable[[Piece], Answer], pieces: Sequence[Piece]) -> Iterator[Answer]:
    """The answers in order, so that their sum is the same on any number of cores."""
    if len(pieces) < 2:
        yield from map(work, pieces)
        return
    pool, context = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)), copy_context()
    with single_threaded_blas():
        try:
            for done, answer in enumerate(pool.map(lambda piece: context.copy().run(work, piece), pieces)):
                progress.report(done / len(pieces))
                yield answer
        finally:
            pool.shutdown(cancel_futures=True)
