"""How long work says how far it is, and how it is stopped.

The listener lives in a context variable, so a result that is computed on first use reports to whoever asked for it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[float], None]] = ContextVar("listener", default=lambda fraction: None)


class Cancelled(BaseException):
    """Raised by a listener to stop the work. Not an Exception, so that no error handler swallows it."""


def report(fraction: float) -> None:
    """Say which fraction of the current step is done. Long loops call this at least every 100 ms."""
    _listener.get()(fraction)


@contextmanager
def listening(listener: Callable[[float], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
