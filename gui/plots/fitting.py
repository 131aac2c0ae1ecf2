"""The limits that show a whole figure, with room for its markers and labels."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from engine.arrays import Floats
from engine.figures import Arrows, Axis, Bars, Caption, Cells, Figure, Items, Line, Points, Rule

from .frame import Frame
from .labels import label_room
from .look import LINE, Look
from .marks import bar_thickness
from .memo import Memo

_PAD = 16.0
_MOST_MEASURED = 80


@dataclass(frozen=True)
class _Reach:
    """Values along one axis, each with the page units that it needs below and above it."""

    values: Floats
    below: Floats
    above: Floats

    def range(self, unit: float) -> tuple[float, float]:
        return float((self.values - self.below * unit).min()), float((self.values + self.above * unit).max())

    def unit(self, length: float) -> float:
        """The value of one page unit when everything just fits in `length`. Padding never takes most of it."""
        bare = unit = float(np.ptp(self.values)) / length
        for _ in range(6):
            low, high = self.range(unit)
            unit = min((high - low) / length, 2.5 * bare)
        return unit


def _is_flat(needs: Floats) -> bool:
    return bool(np.ptp(needs[:, 0]) <= max(1e-13 * abs(needs[0, 0]), 1e-290))


def _widened(needs: Floats) -> Floats:
    middle = needs[0, 0]
    half = abs(middle) / 2 if abs(middle) > 1e-280 else 1.0
    return np.vstack([needs, [middle - half, 0, 0], [middle + half, 0, 0]])


class Extent:
    def __init__(self, figure: Figure, look: Look, memo: Memo, area: QRectF, *, fills: bool) -> None:
        """A plane that `fills` takes all its room, as a panel must to line up with the others."""
        self._figure, self._fills = figure, fills
        # On screen, a plane also takes room that it nearly fills. On paper that room is cut off.
        self._slack = 1.2 if look.live else 1.0
        x, y = (self._needs(way, axis, look, memo, area) for way, axis in (("x", figure.x), ("y", figure.y)))
        # A flat axis of a plane takes its scale from the other one.
        widen = not figure.plane or (_is_flat(x) and _is_flat(y))
        self._x, self._y = (_Reach(*(_widened(table) if widen and _is_flat(table) else table).T) for table in (x, y))

    def _needs(self, way: str, axis: Axis, look: Look, memo: Memo, area: QRectF) -> Floats:
        plane = self._figure.plane
        margin = min(_PAD, 0.05 * min(area.width(), area.height()))
        needs = [(end, margin * plane, margin * plane) for end in axis.span or ()]

        def add(values: tuple[float, ...], pad: float) -> None:
            for value in values:
                # An open axis ends where its span says, even if a mark touches that end.
                room = 0.0 if not plane and axis.span and min(axis.span) <= value <= max(axis.span) else pad
                needs.append((value, room, room))

        for mark in self._figure.marks:
            if isinstance(mark, Items | Line):
                low, high = memo.extent(getattr(mark, way))
            match mark:
                case Bars() if mark.horizontal == (way == "x"):
                    room = 8.0
                    if mark.labelled and mark.labels is not None:
                        widths = (look.width(look.words(label)) for label in mark.labels[:_MOST_MEASURED])
                        room += max(widths, default=0) if mark.horizontal else LINE
                    needs += [(0.0, 0.0, 0.0), (low, room * (low < 0), 0.0), (high, 0.0, room * (high > 0))]
                case Bars():
                    half = bar_thickness(mark, memo) / 2
                    add((low - half, high + half), 6)
                case Points() | Arrows():
                    add((low, high, 0.0) if isinstance(mark, Arrows) else (low, high), margin)
                    if mark.labelled and mark.labels is not None and not mark.handle:
                        needs += self._for_labels(mark, way, look, area, high)
                case Line():
                    add((low, high), margin if plane else 8.0 * (way == "y"))
                case Rule() if mark.axis == way:
                    add((mark.at,), margin)
                case Caption():
                    add((getattr(mark, way),), margin)
                    if not plane and way == "y" and mark.towards[1] > 0:
                        needs.append((mark.y, 0.0, LINE + 10.0))
                case Cells():
                    add(mark.box[way == "y" :: 2], 0)
        return np.array([need for need in needs if math.isfinite(need[0])] or [(0.0, 0.0, 0.0)], float)

    def _for_labels(
        self, mark: Items, way: str, look: Look, area: QRectF, high: float
    ) -> list[tuple[float, float, float]]:
        if isinstance(mark, Points):
            return [(high, 0.0, LINE + 10.0)] if way == "y" else []
        if mark.labels is None or len(mark.x) > _MOST_MEASURED:
            return []
        needs = []
        for x, y, label in zip(mark.x.tolist(), mark.y.tolist(), mark.labels, strict=True):
            if way == "y":
                needs.append((y, LINE + 8.0, LINE + 8.0))
            else:
                # A long label can go above or below its arrow's tip, so it is not given its whole width.
                width = min(look.width(look.words(label, label_room(area.width()))), 0.13 * area.width()) + 10
                needs.append((x, width * (x < 0), width * (x > 0)))
        return needs

    def frame(self, room: QRectF) -> Frame:
        """The frame inside `room`. That of a plane shrinks to what its equal scales need."""
        width, height = max(room.width(), 20.0), max(room.height(), 20.0)
        x_unit, y_unit = self._x.unit(width), self._y.unit(height)
        if self._figure.plane:
            x_unit = y_unit = max(x_unit, y_unit)
        (x0, x1), (y0, y1) = self._x.range(x_unit), self._y.range(y_unit)
        if self._figure.plane:
            if not self._fills:
                wide, tall = (x1 - x0) / x_unit, (y1 - y0) / y_unit
                width = width if width < 1.2 * wide else round(min(width, max(wide, 0.8 * tall)))
                height = height if height < self._slack * tall else round(min(height, max(tall, 0.62 * wide)))
            x0, x1 = ((x0 + x1 + side * width * x_unit) / 2 for side in (-1, 1))
            y0, y1 = ((y0 + y1 + side * height * y_unit) / 2 for side in (-1, 1))
        xs = (x1, x0) if self._figure.x.reversed else (x0, x1)
        ys = (y1, y0) if self._figure.y.reversed else (y0, y1)
        return Frame(room.left() + max(room.width() - width, 0) // 2, room.top(), width, height, (*xs, *ys))
