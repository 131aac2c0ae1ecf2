"""The widget that shows a figure, and turns the pointer's and the keyboard's gestures into signals."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPolygonF, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.arrays import Ints
from engine.figures import Bars, Figure, Items, Panels, Scale, kind_in_panel, with_moved_labels
from engine.text import Locale
from gui.theme import Theme

from .canvas import Canvas
from .frame import Frame
from .labels import Tag
from .look import EM, Look
from .picking import Hit, enclosed, handle_at, item_at, main_kind, members, tag_at

Tool = Literal["pan", "box", "lasso"]
_ZOOM_STEP = 1.25
_ZOOM_RANGE = (0.1, 1e5)
_LEAST_DRAG = 4


@dataclass
class _Press:
    """A gesture in progress. It holds nothing that a new figure would make wrong."""

    panel: int
    start: QPointF
    frame: Frame
    tool: Tool
    handle: Hit | None
    tag: Tag | None
    dragged: bool = False
    trail: list[QPointF] = field(default_factory=list)


class PlotView(QWidget):
    zoomed = Signal(bool)
    handle_moved = Signal(str, int, float, float)
    handle_released = Signal(str)
    clicked = Signal(int, float, float)
    selected = Signal(str, object, bool)
    hovered = Signal(str, int)
    label_moved = Signal(str, int, float, float)

    def __init__(self, theme: Theme, locale: Locale) -> None:
        super().__init__()
        self._canvas = Canvas(Look(theme, locale, live=True))
        self._surface = pg.GraphicsView(self, background=theme.page)
        self._surface.addItem(self._canvas)
        self._surface.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._surface.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._surface.setAcceptDrops(False)
        self._tool: Tool = "pan"
        self._press: _Press | None = None
        self._hovered: tuple[str, int] | None = None
        self._describe: Callable[[str, int], list[str]] = lambda kind, number: []
        self._was_zoomed = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._fill()

    def show_figure(self, figure: Figure | Panels, *, keep_view: bool = False) -> None:
        if not keep_view and self._press is None:
            self._canvas.limits.clear()
        self._canvas.show_figure(figure, steady=keep_view or self._press is not None)
        self._report_zoom()

    def reset_view(self) -> None:
        for panel in self._canvas.plots:
            self._canvas.set_limits(panel, None)
        self._report_zoom()

    def zoom(self, factor: float) -> None:
        """Zoom every panel about its middle. A factor above one zooms in."""
        for panel, plot in self._canvas.plots.items():
            self._zoom(panel, factor, plot.frame.rect.center())

    def set_magnification(self, factor: float) -> None:
        self._canvas.magnification = factor
        self._canvas.lay_out_again()

    def set_tool(self, tool: Tool) -> None:
        self._tool = tool

    def set_selection(self, rows: Ints, variables: Ints) -> None:
        self._canvas.emphasise(replace(self._canvas.emphasis, selected={"row": rows, "variable": variables}))

    def set_describer(self, describe: Callable[[str, int], list[str]]) -> None:
        """Say where the hover card gets its lines for a kind and an id."""
        self._describe = describe

    def shade_rows(self, scale: Scale | None) -> None:
        """Colour the rows for the moment by values that are indexed by row id."""
        if scale is not self._canvas.emphasis.shade:
            self._canvas.emphasise(replace(self._canvas.emphasis, shade=scale))

    @property
    def busy(self) -> bool:
        """Whether a large mark's exact image is still being made."""
        self._canvas.drawn()
        return self._canvas.busy

    def to_widget(self, x: float, y: float, panel: int = 0) -> QPoint:
        return (self._canvas.plots[panel].frame.point(x, y) * self._canvas.unit).toPoint()

    def frame_box(self, panel: int = 0) -> QRectF:
        return self._in_widget(self._canvas.plots[panel].frame.rect)

    def label_boxes(self) -> list[tuple[str, QRectF]]:
        """Every label and caption that is drawn, with its box in the widget."""
        tags = [tag for plot in self._canvas.drawn().values() if plot.placement for tag in plot.placement.tags]
        return [(tag.text, self._in_widget(tag.box)) for tag in tags if tag.box is not None]

    def legend_boxes(self) -> list[tuple[str, QRectF]]:
        legends = [plot.legend for plot in self._canvas.plots.values() if plot.legend is not None]
        return [(text, self._in_widget(box.translated(one.origin))) for one in legends for _, text, box in one.cells]

    def sizeHint(self) -> QSize:
        return QSize(560, 440)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 120)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fill()

    def wheelEvent(self, event: QWheelEvent) -> None:
        panel, at = self._locate(event.position())
        if panel is not None and self._press is None and event.angleDelta().y():
            self._zoom(panel, _ZOOM_STEP ** (event.angleDelta().y() / 120), at)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in ("+", "=", "-"):
            self.zoom(1 / _ZOOM_STEP if event.text() == "-" else _ZOOM_STEP)
        elif event.text() == "0":
            self.reset_view()
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        panel, at = self._locate(event.position())
        if event.button() != Qt.MouseButton.LeftButton or panel is None:
            event.ignore()
            return
        plot = self._canvas.drawn()[panel]
        boxing = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        tool = "box" if boxing else self._tool
        handle, tag = (None, None) if boxing else (handle_at(plot, at), tag_at(plot, at))
        movable = tag is not None and tag.key is not None and tag.item is not None and not isinstance(tag.item[0], Bars)
        self._press = _Press(panel, at, plot.frame, tool, handle, tag if movable else None, trail=[at])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        panel, at = self._locate(event.position())
        if panel is not None and handle_at(self._canvas.plots[panel], at):
            self.mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.reset_view()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        press, (panel, at) = self._press, self._locate(event.position())
        if press is None:
            self._hover(panel, at)
            return
        if not press.dragged:
            if (at - press.start).manhattanLength() < (1 if press.handle else _LEAST_DRAG):
                return
            self._hover(None, at)
            press.dragged = self._canvas.holding = True
            self.setCursor(
                Qt.CursorShape.ClosedHandCursor if press.handle or press.tool == "pan" else Qt.CursorShape.CrossCursor
            )
        if press.handle is not None:
            self.handle_moved.emit(press.handle.mark.handle, press.handle.item, *press.frame.value(at))
        elif press.panel not in self._canvas.plots:
            return
        elif press.tag is not None and press.tag.key is not None:
            moved = {self._filed(press.tag.key, press.panel): _label_offset(press.tag, at - press.start)}
            self._canvas.show_figure(with_moved_labels(self._canvas.figure, moved), steady=True)
        elif press.tool == "pan":
            self._canvas.set_limits(press.panel, press.frame.limits_of(press.frame.rect.translated(press.start - at)))
            self._report_zoom()
        else:
            press.trail.append(at)
            self._canvas.outline = (
                QPolygonF(press.trail) if press.tool == "lasso" else QPolygonF(QRectF(press.start, at))
            )
            self._canvas.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, canvas = self._press, self._canvas
        if press is None or event.button() != Qt.MouseButton.LeftButton:
            return
        outline, self._press, canvas.outline, canvas.holding = canvas.outline, None, None, False
        add = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        self.unsetCursor()
        canvas.update()
        if not press.dragged:
            self._click(press, add)
        elif press.handle is not None:
            canvas.lay_out_again()
            self.handle_released.emit(press.handle.mark.handle)
        elif press.tag is not None and press.tag.key is not None:
            self.label_moved.emit(
                *self._filed(press.tag.key, press.panel),
                *_label_offset(press.tag, event.position() / canvas.unit - press.start),
            )
        elif outline is not None and press.panel in canvas.plots:
            self.selected.emit(*enclosed(canvas.plots[press.panel], outline), add)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None, QPointF())

    def _filed(self, key: tuple[str, int], panel: int) -> tuple[str, int]:
        return key if isinstance(self._canvas.figure, Figure) else (kind_in_panel(key[0], panel), key[1])

    def _click(self, press: _Press, add: bool) -> None:
        if (plot := self._canvas.drawn().get(press.panel)) is None:
            return
        if plot.legend is not None and (entry := plot.legend.entry_at(press.start)) is not None:
            if (found := members(plot, entry)) is not None:
                self.selected.emit(*found, add)
            return
        hit = item_at(plot, press.start)
        if hit is not None and hit.key is not None:
            self.selected.emit(hit.key[0], np.array([hit.key[1]], np.intp), add)
        elif press.handle is None:
            self.selected.emit(main_kind(plot), np.empty(0, np.intp), add)
        self.clicked.emit(press.panel, *press.frame.value(press.start))

    def _hover(self, panel: int | None, at: QPointF) -> None:
        canvas, hit, shown = self._canvas, None, self._canvas.hover
        cursor = Qt.CursorShape.ArrowCursor if self._tool == "pan" else Qt.CursorShape.CrossCursor
        canvas.hover = None
        if panel is not None:
            plot = canvas.drawn()[panel]
            hit = item_at(plot, at)
            entry = plot.legend.entry_at(at) if plot.legend is not None else None
            if handle_at(plot, at) is not None:
                cursor = Qt.CursorShape.OpenHandCursor
            elif entry is not None and isinstance(entry.mark, Items) and entry.mark.ids is not None:
                cursor = Qt.CursorShape.PointingHandCursor
            if hit is not None:
                canvas.hover = plot, hit, at, shown[3] if shown is not None and shown[1] == hit else self._card(hit)
        self.setCursor(cursor)
        if shown is not None or hit is not None:
            canvas.update()
        left, self._hovered = self._hovered, None if hit is None else hit.key
        if left is not None and (self._hovered is None or self._hovered[0] != left[0]):
            self.hovered.emit(left[0], -1)
        if self._hovered is not None and self._hovered != left:
            self.hovered.emit(*self._hovered)

    def _card(self, hit: Hit) -> list[str]:
        labels = hit.mark.labels if isinstance(hit.mark, Items) else None
        heading = "" if labels is None else self._canvas.look.words(labels[hit.item])
        return [heading, *(self._describe(*hit.key) if hit.key is not None else ())]

    def _zoom(self, panel: int, factor: float, about: QPointF) -> None:
        plot = self._canvas.plots[panel]
        reached = plot.frame.box(plot.home.limits).width() / plot.home.width
        frame = plot.frame.zoomed(min(max(factor * reached, _ZOOM_RANGE[0]), _ZOOM_RANGE[1]) / reached, about)
        x0, x1, y0, y1 = frame.limits
        # Closer in than this, neighbouring pixels would have the same value.
        if abs(x1 - x0) > 1e-12 * abs(x0) and abs(y1 - y0) > 1e-12 * abs(y0):
            self._canvas.set_limits(panel, frame.limits)
            self._report_zoom()

    def _report_zoom(self) -> None:
        if self._was_zoomed != bool(self._canvas.limits):
            self._was_zoomed = not self._was_zoomed
            self.zoomed.emit(self._was_zoomed)

    def _locate(self, position: QPointF) -> tuple[int | None, QPointF]:
        at = position / self._canvas.unit
        return next((panel for panel, plot in self._canvas.plots.items() if plot.holds(at)), None), at

    def _in_widget(self, box: QRectF) -> QRectF:
        return QRectF(box.topLeft() * self._canvas.unit, box.size() * self._canvas.unit)

    def _fill(self) -> None:
        self._surface.setGeometry(self.rect())
        self._canvas.resize(QSizeF(self.size()))


def _label_offset(tag: Tag, shift: QPointF) -> tuple[float, float]:
    assert tag.box is not None
    offset = (tag.box.center() + shift - tag.anchor) / EM
    return offset.x(), offset.y()
