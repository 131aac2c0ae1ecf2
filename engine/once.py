"""A property that is computed on first use."""

from collections.abc import Callable
from typing import Generic, TypeVar

Owner = TypeVar("Owner")
Value = TypeVar("Value")


class once(Generic[Owner, Value]):
    """Like functools.cached_property, whose single lock on Python 3.11 lets a busy worker freeze the window."""

    def __init__(self, compute: Callable[[Owner], Value]) -> None:
        self._compute = compute

    def __get__(self, instance: Owner, owner: type | None = None) -> Value:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
