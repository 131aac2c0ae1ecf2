"""The mapping between a figure's values and places on the page."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Bools, Floats

Values = TypeVar("Values", float, Floats)
# The values at the left, right, bottom and top edges. A reversed axis has its larger value first.
Limits = tuple[float, float, float, float]


@dataclass(frozen=True)
class Frame:
    left: float
    top: float
    width: float
    height: float
    limits: Limits

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def rect(self) -> QRectF:
        return QRectF(self.left, self.top, self.width, self.height)

    @property
    def cramped(self) -> bool:
        """Whether it is as small as a journal's column or one of several panels, where finer marks read better."""
        return self.width < 320

    def across(self, x: Values) -> Values:
        return (x - self.limits[0]) * (self.width / (self.limits[1] - self.limits[0])) + self.left

    def down(self, y: Values) -> Values:
        return (y - self.limits[3]) * (self.height / (self.limits[2] - self.limits[3])) + self.top

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(self.across(float(x)), self.down(float(y)))

    def value(self, point: QPointF) -> tuple[float, float]:
        x0, x1, y0, y1 = self.limits
        across, down = (point.x() - self.left) / self.width, (point.y() - self.top) / self.height
        return x0 + across * (x1 - x0), y1 + down * (y0 - y1)

    def box(self, limits: Limits) -> QRectF:
        return QRectF(self.point(limits[0], limits[3]), self.point(limits[1], limits[2]))

    def limits_of(self, box: QRectF) -> Limits:
        (x0, y1), (x1, y0) = self.value(box.topLeft()), self.value(box.bottomRight())
        return x0, x1, y0, y1

    def holds(self, across: Floats, down: Floats, margin: float = 0.01) -> Bools:
        sideways = (across >= self.left - margin) & (across <= self.right + margin)
        return sideways & (down >= self.top - margin) & (down <= self.bottom + margin)

    def cropped(self, box: QRectF) -> "Frame":
        """The same mapping, seen through another window."""
        return Frame(box.left(), box.top(), box.width(), box.height(), self.limits_of(box))

    def zoomed(self, factor: float, about: QPointF) -> "Frame":
        box = self.rect
        return self.showing(QRectF(about + (box.topLeft() - about) / factor, box.size() / factor))

    def showing(self, box: QRectF) -> "Frame":
        """The same window, filled by what now lies in `box`."""
        return replace(self, limits=self.limits_of(box))


def to_segments(x: Values, y: Values, x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Floats:
    """The distances from places to the segments that run from each (x0, y0) to its (x1, y1)."""
    dx, dy = x1 - x0, y1 - y0
    along = np.clip(((x - x0) * dx + (y - y0) * dy) / np.maximum(dx * dx + dy * dy, 1e-12), 0, 1)
    distances: Floats = np.hypot(x0 + along * dx - x, y0 + along * dy - y)
    return np.nan_to_num(distances, nan=np.inf)
