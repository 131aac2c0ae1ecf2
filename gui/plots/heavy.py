"""Marks too large to draw in one frame. Each is turned into an image in short steps, between frames.

Until the image for the present view is ready, the latest one is stretched to stand in for it.
"""

import math
import time
from collections.abc import Generator
from dataclasses import dataclass, field

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QRegion

from engine.arrays import Floats, Ints

from .frame import Frame
from .look import Look, blank_image, faded, pen, smooth
from .palette import Colouring

_ROWS_PER_STEP = 25_000
_VERTICES_PER_STEP = 4_000
_MOST_ISOLATED = 1_200
_CELL = 2.0


@dataclass(frozen=True, eq=False)
class Snapshot:
    frame: Frame
    image: QImage | None
    # The points to draw as markers: all those in view, or those that stand alone beside the density image.
    markers: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    # One point from each cell of the image, or -1.
    owners: NDArray[np.int32] | None = None


Steps = Generator[None, None, Snapshot]


class Heavy:
    def __init__(self, look: Look) -> None:
        self.look = look
        self.latest: Snapshot | None = None
        self._widest: Snapshot | None = None
        self._wanted: Frame | None = None
        self._steps: Steps | None = None
        self._outdated = False

    def _build(self, frame: Frame) -> Steps:
        raise NotImplementedError

    @property
    def pending(self) -> bool:
        return self._wanted is not None and (self._outdated or self.latest is None or self.latest.frame != self._wanted)

    def step(self) -> bool:
        """Do a few milliseconds' work, and say whether it finished an image."""
        assert self._wanted is not None
        self._steps = self._steps or self._build(self._wanted)
        try:
            next(self._steps)
        except StopIteration as finished:
            self.latest, self._steps, self._outdated = finished.value, None, False
            widest = self._widest
            if widest is None or abs(finished.value.frame.box(widest.frame.limits).width()) <= widest.frame.width + 1:
                self._widest = self.latest
            return True
        return False

    def request(self, frame: Frame) -> None:
        """Ask for the image of a view. Only a mark with nothing to show yet works on it now, until the deadline."""
        self._wanted = frame
        while self.pending and (
            not self.look.live or (self.latest is None and time.perf_counter() < self.look.deadline)
        ):
            self.step()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.latest is None:
            return
        box = frame.box(self.latest.frame.limits)
        if self.pending and self._widest is not None and not box.contains(frame.rect):
            painter.save()
            painter.setClipRegion(QRegion(frame.rect.toRect()) - QRegion(box.toRect()), Qt.ClipOperation.IntersectClip)
            _stretch(painter, self._widest, frame)
            painter.restore()
        _stretch(painter, self.latest, frame)


def _stretch(painter: QPainter, snapshot: Snapshot, frame: Frame) -> None:
    box, image = frame.box(snapshot.frame.limits), snapshot.image
    seen = box & frame.rect
    if image is not None and not seen.isEmpty():
        x, y = image.width() / box.width(), image.height() / box.height()
        corner = seen.topLeft() - box.topLeft()
        painter.drawImage(seen, image, QRectF(corner.x() * x, corner.y() * y, seen.width() * x, seen.height() * y))


class Cloud(Heavy):
    """Many points: markers where few are in view, and otherwise their density, in the mean colour of each cell."""

    def __init__(self, look: Look, x: Floats, y: Floats, most: int, only: Ints | None) -> None:
        super().__init__(look)
        self._x, self._y, self._most, self._only = x, y, most, only
        self._colouring = Colouring([])

    def colour(self, colouring: Colouring) -> None:
        """The image in the old colours stays until the new one is ready, so the cloud never blinks."""
        if colouring is not self._colouring:
            self._colouring, self._outdated, self._steps, self._widest = colouring, True, None, None

    def _build(self, frame: Frame) -> Steps:
        cell = _CELL if self.look.live else _CELL * 0.75
        columns, rows = math.ceil(frame.width / cell), math.ceil(frame.height / cell)
        grid = Frame(0, 0, columns, rows, frame.limits)
        colours, codes = self._colouring.colours, self._colouring.codes
        rgb = np.array([[c.blue(), c.green(), c.red()] for c in colours], float).T.copy()
        counts, owners = np.zeros(rows * columns, np.intp), np.full(rows * columns, -1, np.int32)
        sums = np.zeros((3, rows * columns))
        seen: list[Ints] = []
        total = 0
        for start in range(0, len(self._x if self._only is None else self._only), _ROWS_PER_STEP):
            part = slice(start, start + _ROWS_PER_STEP)
            chosen = part if self._only is None else self._only[part]
            across, down = grid.across(self._x[chosen]), grid.down(self._y[chosen])
            inside = np.flatnonzero(grid.holds(across, down))
            cells = np.minimum(down[inside].astype(np.intp), rows - 1) * columns
            cells += np.minimum(across[inside].astype(np.intp), columns - 1)
            items = inside + start if self._only is None else self._only[part][inside]
            np.add.at(counts, cells, 1)
            owners[cells] = items
            if len(colours) > 1:
                chosen_codes = codes(items)
                for channel, values in zip(sums, rgb, strict=True):
                    np.add.at(channel, cells, values[chosen_codes])
            if (total := total + len(items)) <= self._most:
                seen.append(items)
            yield
        if total <= self._most:
            return Snapshot(frame, None, np.concatenate([np.empty(0, np.intp), *seen]))
        filled = np.flatnonzero(counts)
        crowd = counts[filled]
        # The floor keeps a cell with a single point in plain sight.
        opacity = 0.4 + 0.6 * np.log(crowd) / math.log(max(crowd.max(), 4))
        pixels = np.zeros((rows * columns, 4), np.uint8)
        for index in range(3):
            yield
            pixels[filled, index] = (rgb[index, -1] if len(colours) == 1 else sums[index, filled] / crowd) * opacity
        pixels[filled, 3] = 255 * opacity
        yield
        image = QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32_Premultiplied).copy()
        around = _neighbours(counts.reshape(rows, columns)).ravel()[filled]
        alone = np.flatnonzero(around <= 2)
        alone = alone[np.argsort(around[alone], kind="stable")[:_MOST_ISOLATED]]
        return Snapshot(frame, image, owners[filled[alone]].astype(np.intp), owners.reshape(rows, columns))

    def near(self, x: float, y: float) -> Ints:
        """The points worth trying for a pointer at these values."""
        if self.latest is None or (owners := self.latest.owners) is None:
            return np.empty(0, np.intp) if self.latest is None else self.latest.markers
        at = Frame(0, 0, owners.shape[1], owners.shape[0], self.latest.frame.limits).point(x, y)
        row, column = int(at.y()), int(at.x())
        block = owners[max(row - 4, 0) : max(row + 5, 0), max(column - 4, 0) : max(column + 5, 0)]
        return block[block >= 0].astype(np.intp)


def _neighbours(counts: Ints) -> Ints:
    """The number of points in the 5 × 5 cells around each cell."""
    padded = np.pad(np.minimum(counts, 9).astype(np.uint8), 2)
    rows, columns = counts.shape
    strips = np.add.reduce([padded[shift : shift + rows] for shift in range(5)], dtype=np.uint8)
    result: Ints = np.add.reduce([strips[:, shift : shift + columns] for shift in range(5)], dtype=np.uint8)
    return result


def path_through(across: Floats, down: Floats) -> QPainterPath:
    """A line through places on the page, broken at each NaN."""
    path: QPainterPath = pg.arrayToQPath(across, down, connect="finite")
    return path


class Strands(Heavy):
    """Long or many lines, in parts (colour, x, y). They are hairlines, which Qt draws many times faster."""

    def __init__(self, look: Look, parts: list[tuple[QColor, Floats, Floats]]) -> None:
        super().__init__(look)
        self._parts = parts

    def _build(self, frame: Frame) -> Steps:
        ratio = min(self.look.ratio, 2.0)
        image = blank_image(frame.width, frame.height, ratio)
        image.setDevicePixelRatio(1)
        pixels = Frame(0, 0, image.width(), image.height(), frame.limits)
        for colour, x, y in self._parts:
            start = 0
            while start < len(x) - 1:
                part = slice(start, start + _VERTICES_PER_STEP + 1)
                across, down = pixels.across(x[part]), pixels.down(y[part])
                # A step's time goes by the length drawn, so a jagged line takes fewer vertices at once.
                lengths = np.minimum(np.abs(np.diff(across)) + np.abs(np.diff(down)), pixels.width + pixels.height)
                count = int(np.searchsorted(np.nancumsum(lengths), 100_000)) + 1
                with QPainter(image) as painter:
                    smooth(painter).strokePath(
                        path_through(across[: count + 1], down[: count + 1]), pen(faded(colour, 0.8), 0)
                    )
                start += min(count, _VERTICES_PER_STEP)
                yield
        return Snapshot(frame, image)
