"""How much ink a box would hide, so that labels and legends can go where there is least."""

import math
from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats, Ints
from engine.figures import Arrows, Bars, Cells, Line, Mark, Points, Rule

from .frame import Frame
from .marks import bar_edges, rule_line
from .memo import Memo

_CELL = 3.5
_MOST_EXACT = 5_000
_MOST_SAMPLES = 12_000


def _footprint(x: Floats, y: Floats, memo: Memo) -> tuple[Floats, Floats]:
    """The occupied cells of a coarse grid stand for very many points."""
    (x0, x1), (y0, y1) = memo.extent(x), memo.extent(y)
    if not (x1 > x0 and y1 > y0):
        return np.array([x0, x1]), np.array([y0, y1])
    grid, occupied = Frame(0, 0, 79, 79, (x0, x1, y1, y0)), np.zeros(80 * 80, bool)
    for start in range(0, len(x), 50_000):
        with np.errstate(invalid="ignore"):
            cells = np.rint(grid.down(y[start : start + 50_000])) * 80 + np.rint(grid.across(x[start : start + 50_000]))
        occupied[cells[np.isfinite(cells)].astype(np.intp)] = True
    rows, columns = np.divmod(np.flatnonzero(occupied), 80)
    return x0 + columns * ((x1 - x0) / 79), y0 + rows * ((y1 - y0) / 79)


class Crowding:
    def __init__(self, marks: Sequence[Mark], frame: Frame, memo: Memo) -> None:
        self._frame = frame
        self._ink = np.zeros((math.ceil(frame.height / _CELL) + 2, math.ceil(frame.width / _CELL) + 2), np.float32)
        for mark in marks:
            self._add(mark, memo)
        self._sums = self._ink.cumsum(0).cumsum(1)

    def under(self, boxes: Floats) -> Floats:
        """The ink in boxes (…, 4) given as left, top, right and bottom. One marker counts for about one."""
        left, top, right, bottom = np.moveaxis(self._cells(boxes), -1, 0)
        sums = self._sums
        ink: Floats = np.maximum(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left], 0)
        return ink

    def _cells(self, boxes: Floats) -> Ints:
        rows, columns = self._ink.shape
        cells = (boxes - [self._frame.left, self._frame.top] * 2) / _CELL + [0, 0, 1, 1]
        return np.asarray(np.clip(cells, 0, [columns - 1, rows - 1] * 2), np.intp)

    def _add(self, mark: Mark, memo: Memo) -> None:
        frame = self._frame
        if isinstance(mark, Points | Arrows | Line | Bars) and len(mark.x) > _MOST_EXACT:
            x, y = memo.get("footprint", (mark.x, mark.y), lambda: _footprint(mark.x, mark.y, memo))
            # Enough to keep a legend off any point, but a label hides little of a dense cloud.
            self._dots(frame.across(x), frame.down(y), 0.26 if isinstance(mark, Points) else 1.0)
            return
        match mark:
            case Points():
                reach = mark.size / 2.5 if isinstance(mark.size, float | int) else 2.5
                x = frame.across(mark.x)[:, None] + np.array([-reach, reach, -reach, reach])
                y = frame.down(mark.y)[:, None] + np.array([-reach, -reach, reach, reach])
                self._dots(x.ravel(), y.ravel(), 0.3)
            case Arrows():
                x, y = frame.across(mark.x), frame.down(mark.y)
                self._strokes(np.full(len(x), frame.across(0.0)), np.full(len(x), frame.down(0.0)), x, y, 0.25)
                self._dots(x, y, 1.5)
            case Line():
                x, y = frame.across(mark.x), frame.down(mark.y)
                self._strokes(x[:-1], y[:-1], x[1:], y[1:], 0.03 if mark.filled else 0.08 * mark.width)
            case Rule():
                line = rule_line(mark, frame)
                x, y = np.array([line.x1(), line.x2()]), np.array([line.y1(), line.y2()])
                self._strokes(x[:1], y[:1], x[1:], y[1:], 0.3)
            case Bars():
                edges = np.column_stack(bar_edges(mark, frame, memo))
                for left, top, right, bottom in self._cells(edges[np.isfinite(edges).all(1)]).tolist():
                    self._ink[top + 1 : bottom + 1, left + 1 : right + 1] = 0.3
            case Cells():
                x, y = frame.across(np.array(mark.box[::2])), frame.down(np.array(mark.box[1::2]))
                self._strokes(x, np.full(2, y[0]), x, np.full(2, y[1]), 0.1)

    def _strokes(self, x0: Floats, y0: Floats, x1: Floats, y1: Floats, weight: float) -> None:
        lengths = np.minimum(np.nan_to_num(np.hypot(x1 - x0, y1 - y0), posinf=0), 3000)
        spacing = max(_CELL, float(lengths.sum()) / _MOST_SAMPLES)
        counts = np.ceil(lengths / spacing).astype(np.intp)
        which = np.repeat(np.arange(len(counts)), counts)
        along = (np.arange(len(which)) - (np.cumsum(counts) - counts)[which]) / counts[which]
        self._dots(x0[which] + along * (x1 - x0)[which], y0[which] + along * (y1 - y0)[which], weight * spacing / _CELL)

    def _dots(self, across: Floats, down: Floats, weight: float) -> None:
        frame = self._frame
        inside = frame.holds(across, down)
        rows = ((down[inside] - frame.top) / _CELL + 1).astype(np.intp)
        columns = ((across[inside] - frame.left) / _CELL + 1).astype(np.intp)
        np.add.at(self._ink.ravel(), rows * self._ink.shape[1] + columns, np.float32(weight))
