"""The pyqtgraph item that shows plots. Each is kept as an image, so that hovering redraws only what floats above."""

import time
from collections.abc import Hashable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPolygonF

from engine.figures import Arrows, Bars, Figure, Items, Panels

from .frame import Limits
from .grid import grid_of, lay_out
from .heavy import Heavy
from .labels import Habit
from .look import EM, LINE, SMALL, Look, blank_image, faded, pen, smooth
from .marks import Emphasis, bar_edges, draw_arrow
from .memo import Memo
from .picking import Hit
from .plot import Plot

_FIRST_SHOW_SECONDS = 0.02
_STEP_SECONDS = 0.001


class Canvas(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look = look
        self.figure: Figure | Panels = Panels()
        self.emphasis = Emphasis()
        self.limits: dict[int, Limits] = {}
        self.magnification = 1.0
        # During a drag, frames and labels keep their places.
        self.holding = False
        self.hover: tuple[Plot, Hit, QPointF, list[str]] | None = None
        self.outline: QPolygonF | None = None
        self._size = QSizeF(1, 1)
        self._memo = Memo()
        self._plots: dict[int, Plot] = {}
        self._stale = self._drawn = False
        self._images: dict[int, QImage] = {}
        self._choices: dict[int, dict[Hashable, int]] = {}
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._work)

    @property
    def unit(self) -> float:
        """Widget pixels in one unit of the drawing. Small panels get smaller type."""
        _, rows, columns = grid_of(self.figure)
        cell = min(self._size.width() / columns, self._size.height() / rows)
        small = rows * columns > 1 and cell < (300 if rows * columns > 2 else 260) * self.magnification
        return self.magnification * (0.85 if small else 1.0)

    @property
    def plots(self) -> dict[int, Plot]:
        if self._stale:
            self._stale = False
            held = self._plots if self.holding else {}
            self._plots = lay_out(self.figure, self.look, self._memo, QRectF(QPointF(), self._size / self.unit), held)
            for index, plot in self._plots.items():
                plot.limits = self.limits.get(index)
        return self._plots

    @property
    def busy(self) -> bool:
        return bool(self._pending())

    def show_figure(self, figure: Figure | Panels, *, steady: bool) -> None:
        """The labels of a `steady` figure lean to where they were."""
        self.figure = figure
        if not steady:
            self._choices = {}
        # A figure that was never drawn has not yet claimed the work that it shares with the last one.
        if self._drawn:
            self._memo.next_figure()
        self._drawn = False
        self.lay_out_again()

    def resize(self, size: QSizeF) -> None:
        self.prepareGeometryChange()
        self._size = size
        self.lay_out_again()

    def lay_out_again(self) -> None:
        self._stale, self.hover = True, None
        self.redraw()

    def emphasise(self, emphasis: Emphasis) -> None:
        self.emphasis = emphasis
        self.redraw()

    def set_limits(self, index: int, limits: Limits | None) -> None:
        self.plots[index].limits = limits
        if limits is None:
            self.limits.pop(index, None)
        else:
            self.limits[index] = limits
        self.hover = None
        self.redraw(index)

    def redraw(self, index: int | None = None) -> None:
        self._images = {other: image for other, image in self._images.items() if index not in (None, other)}
        self.update()

    def drawn(self) -> dict[int, Plot]:
        """The plots, each with its image, labels and markers up to date."""
        view, self.look.deadline = self.getViewWidget(), time.perf_counter() + _FIRST_SHOW_SECONDS
        if (ratio := self.unit * view.devicePixelRatioF()) != self.look.ratio:
            self.look.ratio, self._images = ratio, {}
        for index, plot in self.plots.items():
            if index not in self._images:
                image = blank_image(max(plot.bounds.width(), 1), max(plot.bounds.height(), 1), ratio)
                image.fill(QColor(self.look.theme.page))
                with QPainter(image) as painter:
                    smooth(painter).translate(-self._corner(plot))
                    # A label that shades the rows must stay under the pointer.
                    firm = self.holding or self.emphasis.shade is not None
                    plot.draw(painter, self.emphasis, Habit(self._choices.get(index, {}), firm))
                self._images[index], self._drawn = image, True
                self._choices[index] = {} if plot.placement is None else plot.placement.choices
        if self.busy:
            self._timer.start()
        return self.plots

    def boundingRect(self) -> QRectF:
        return QRectF(QPointF(), self._size)

    def paint(self, painter: QPainter, *_: object) -> None:
        plots = self.drawn()
        painter.scale(self.unit, self.unit)
        # The last plot's image may reach under the others, to hold the legend that they share.
        for index, plot in reversed(plots.items()):
            painter.drawImage(self._corner(plot), self._images[index])
        smooth(painter)
        if self.outline is not None:
            painter.setPen(pen(self.look.theme.accent, 1.2))
            painter.setBrush(faded(self.look.theme.accent, 0.1))
            painter.drawPolygon(self.outline)
        if self.hover is not None:
            plot, hit, at, lines = self.hover
            self._draw_hovered(painter, plot, hit)
            self._draw_card(painter, at, lines)

    def _corner(self, plot: Plot) -> QPointF:
        return QPointF((plot.bounds.topLeft() * self.look.ratio).toPoint()) / self.look.ratio

    def _pending(self) -> list[tuple[int, Heavy]]:
        drawn = [(index, plot.marks) for index, plot in self._plots.items() if plot.marks is not None]
        return [(index, heavy) for index, marks in drawn for heavy in marks.heavy if heavy.pending]

    def _work(self) -> None:
        deadline = time.perf_counter() + _STEP_SECONDS
        while (pending := self._pending()) and time.perf_counter() < deadline:
            index, heavy = pending[0]
            if heavy.step() and not any(
                other == index and one.pending and one.latest is None for other, one in pending
            ):
                self.redraw(index)
                return
        if not pending:
            self._timer.stop()

    def _draw_hovered(self, painter: QPainter, plot: Plot, hit: Hit) -> None:
        mark, frame = hit.mark, plot.frame
        if not isinstance(mark, Items) or plot.marks is None:
            return
        at = frame.point(mark.x[hit.item], mark.y[hit.item])
        painter.save()
        painter.setClipRect(frame.rect)
        if isinstance(mark, Arrows):
            draw_arrow(
                painter, QLineF(frame.point(0, 0), at), plot.marks.colouring(mark).of(np.array([hit.item]))[0], 2.4
            )
        elif isinstance(mark, Bars):
            left, top, right, bottom = (edge[hit.item] for edge in bar_edges(mark, frame, self._memo))
            painter.fillRect(QRectF(left, top, right - left, bottom - top), faded(self.look.theme.text, 0.25))
        else:
            plot.marks.ring(painter, at, 6)
        painter.restore()

    def _draw_card(self, painter: QPainter, at: QPointF, lines: list[str]) -> None:
        look, room = self.look, self._size / self.unit
        lines = lines[: max(int((room.height() - 16) // (LINE + 1)), 1)]
        rows = [(line, SMALL if index else EM, not index) for index, line in enumerate(lines) if line]
        rows = [
            (look.words(line, min(room.width() - 22, 28 * EM), size, bold), size, bold) for line, size, bold in rows
        ]
        if not rows:
            return
        width, height = max(look.width(*row) for row in rows) + 18, len(rows) * (LINE + 1) + 12
        left = at.x() + 16 if at.x() + 16 + width < room.width() else max(at.x() - 16 - width, 1)
        top = max(min(at.y() + 12, room.height() - height - 2), 1)
        box = QRectF(look.crisp(left), look.crisp(top), round(width), height)
        look.draw_card(painter, box, 0.97)
        for index, (line, size, bold) in enumerate(rows):
            look.write(painter, line, left + 9, top + 14 + index * (LINE + 1), look.theme.text, size=size, bold=bold)
