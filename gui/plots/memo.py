"""Work done on arrays, kept for as long as each new figure brings the very same arrays."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from engine.arrays import Floats

T = TypeVar("T")


class Memo:
    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[object, object, Any]] = {}
        self._earlier: dict[Hashable, tuple[object, object, Any]] = {}

    def get(self, name: Hashable, sources: tuple[object, ...], build: Callable[[], T], *, variant: object = None) -> T:
        """Only the latest `variant` is kept: it is what changes under one figure, such as the selection."""
        key = (name, *map(id, sources))
        entry = self._kept.get(key) or self._earlier.get(key)
        # Holding the sources keeps their ids from being reused.
        self._kept[key] = entry if entry and entry[1] is variant else (sources, variant, build())
        result: T = self._kept[key][2]
        return result

    def extent(self, values: Floats) -> tuple[float, float]:
        return self.get("extent", (values,), lambda: extent(values))

    def next_figure(self) -> None:
        self._earlier, self._kept = self._kept, {}


def extent(values: Floats) -> tuple[float, float]:
    """The least and greatest finite value; NaN where there is none."""
    if not len(values):
        return np.nan, np.nan
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    return extent(values[np.isfinite(values)]) if np.isinf([low, high]).any() else (low, high)
