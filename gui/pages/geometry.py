"""The Geometry page, where the user turns an axis by hand."""

import math
from functools import partial

from PySide6.QtCore import QEasingCurve, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QMenu, QWidget

from engine.analysis import Analysis
from engine.outputs import Content, geometry
from engine.problems import UserError
from engine.tables import Table, even_format
from engine.text import Number, Text
from engine.view import LAYERS, SCALES

from ..appearance import font, px, theme
from ..dialogs.prompts import real_box, show_value
from ..language import tr
from ..results.figure import FigureSlot
from ..results.slot import LiveWords, Slot
from ..results.table import TableSlot
from ..session import Session
from ..theme import TEXT_SIZE
from ..widgets import Picker, Segments, add_entry, button, column, menu_button, row, split
from .controls import with_side
from .page import Page
from .playground import Playground

TURN_MILLISECONDS = 900
KEY_STEPS = {
    Qt.Key.Key_Left: 1,
    Qt.Key.Key_Up: 1,
    Qt.Key.Key_Right: -1,
    Qt.Key.Key_Down: -1,
    Qt.Key.Key_PageUp: 15,
    Qt.Key.Key_PageDown: -15,
}


class _Share(QWidget):
    """The total variance as a bar, split into what the axis keeps and what it loses."""

    def __init__(self) -> None:
        super().__init__()
        self.fraction, self.words = 0.0, ("", "")

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, box = theme(), QRectF(self.rect())
        kept = QRectF(0, 0, box.width() * self.fraction, box.height())
        outline = QPainterPath()
        outline.addRoundedRect(box, 5, 5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, QColor(colours.border))
            painter.setClipRect(kept)
            painter.fillPath(outline, QColor(colours.signal))
            painter.setClipping(False)
            # Words that do not fit in their own part stand just beside it.
            for size in range(TEXT_SIZE, 7, -1):
                painter.setFont(font(size, bold=True, tabular=True))
                first, second = (painter.fontMetrics().horizontalAdvance(words) + 18 for words in self.words)
                kept_fits, lost_fits = first <= kept.width(), second <= box.width() - kept.width()
                if (kept_fits and lost_fits) or first + second <= max(kept.width(), box.width() - kept.width()):
                    break
            starts = 0 if kept_fits else kept.width(), (box.width() if lost_fits else kept.width()) - second
            for words, start, on_kept in zip(self.words, starts, (kept_fits, not lost_fits), strict=True):
                painter.setPen(QColor(colours.on_accent if on_kept else colours.text))
                painter.drawText(box.translated(start + 9, 0), Qt.AlignmentFlag.AlignVCenter, words)


class KeptAndLost(Slot):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "turned-covariance")
        self.key, self.bar = "kept-and-lost", _Share()
        self.setFixedHeight(26)
        self.set_body(column(self.bar))

    def present(self, content: Content) -> None:
        assert isinstance(content, Table)
        cells = content.whole()
        kept, lost = (Number(cells[side, side], even_format([cells[0, 0] + cells[1, 1]])) for side in range(2))
        self.bar.fraction = cells[0, 2] / 100
        self.bar.words = (tr("kept {value}", value=kept), tr("lost {value}", value=lost))
        self.setAccessibleName(", ".join(self.bar.words))
        self.bar.update()


class GeometryPage(Page):
    key = "geometry"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._pair = ("", "")
        self.x_variable = Picker("x", lambda name: self._pick(0, name), named=True, widest=150)
        self.y_variable = Picker("y", lambda name: self._pick(1, name), named=True, widest=150)
        self.scale = Segments(Text("Scale"), SCALES, lambda scale: session.set(pair_scale=scale))
        self.angle = real_box(0, 360, 1, least=-360)
        self.angle.setPrefix("θ  ")
        self.angle.setSuffix("°")
        self.angle.setAccessibleName(tr("Angle"))
        self.angle.setFixedWidth(px(104))
        self.angle.valueChanged.connect(lambda angle: self._turn(angle, "typed"))
        self.angle.editingFinished.connect(session.end_gesture)
        self.best = button(Text("Turn to the best"), self._turn_to_best, "accent")
        self.layers = menu_button(Text("Show"), self._fill_layers)
        self.turning = QVariantAnimation(self, duration=TURN_MILLISECONDS)
        self.turning.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.turning.valueChanged.connect(self._follow_animation)
        self.turning.finished.connect(session.end_gesture)
        self._animated = (0.0, 0.0)
        self._last_set = session.project

        self.share = self.place(KeptAndLost(session))
        equations = LiveWords(session, "axis-equations", lines=6)
        equations.words.setFont(font(tabular=True))
        figure = self.slot("geometry")
        assert isinstance(figure, FigureSlot)
        self.playground = Playground(session, figure)
        self.play = menu_button(Text("Explore"), self.playground.fill_menu)
        self.curve = self.tabs("variance-by-angle", heading=True)
        self.tables = self.tabs("projection-steps", "turned-covariance", "angle-sweep", "pair-matrices")
        right = column(
            (self.curve, 4), self.share, self.place(equations), (self.tables, 5), self.explanation, spacing=9
        )
        controls = [self.x_variable, self.y_variable, self.scale, self.angle, self.best, self.layers, self.play, None]
        self.compose(controls, row(split(column(figure), right, 520, 384)))

    def wire(self, slot: Slot) -> None:
        if isinstance(slot, FigureSlot):
            slot.plot.handle_moved.connect(self._drag)
        if isinstance(slot, FigureSlot) and slot.key == "variance-by-angle":
            slot.plot.clicked.connect(lambda panel, x, y: self._turn(min(max(x, 0), 179.99)))
        if isinstance(slot, TableSlot) and slot.key == "angle-sweep":
            slot.table.cell_clicked.connect(lambda row, column: self._turn(row))

    def sync(self, analysis: Analysis) -> None:
        view = self.session.project.view
        self._pair = geometry.names_of(analysis, view)
        self.x_variable.offer(analysis.sample.variables, self._pair[0])
        self.y_variable.offer(analysis.sample.variables, self._pair[1])
        self.scale.show_choice("standardised" if geometry.is_standardised(analysis, view) else "centred")
        show_value(self.angle, view.angle)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := KEY_STEPS.get(Qt.Key(event.key()))) is None:
            super().keyPressEvent(event)
            return
        fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        angle = self.session.project.view.angle
        self._turn(round(angle + step / 10, 1) if fine else round(angle) + step, "keys")

    def _pick(self, side: int, name: str) -> None:
        self.session.set(pair=with_side(self._pair, side, name))

    def _turn(self, angle: float, gesture: str | None = None) -> None:
        self.turning.stop()
        self.session.set(gesture, angle=angle)

    def _drag(self, handle: str, item: int, x: float, y: float) -> None:
        if handle == "axis" and (x or y):
            self._turn(round(math.degrees(math.atan2(y, x)) % 180, 1), "drag")
        elif handle == "angle":
            self._turn(round(min(max(x, 0), 179.9), 1), "drag")

    def _turn_to_best(self) -> None:
        if not (analysis := self.session.fitted):
            return
        view = self.session.project.view
        try:
            best = geometry.pair_of(analysis, view).best_angle
        except UserError as error:
            self.session.report(error)
            return
        self.turning.stop()
        self.session.end_gesture()
        self._animated = (best - view.angle + 90) % 180 - 90, best
        self._last_set = self.session.project
        self.turning.setStartValue(1.0)
        self.turning.setEndValue(0.0)
        self.turning.start()

    def _follow_animation(self, remaining: float) -> None:
        if self.turning.state() != QVariantAnimation.State.Running:
            return
        # Any other change, such as an undo, ends the turn.
        if not self.session.is_open or self.session.project is not self._last_set:
            self.turning.stop()
            return
        sweep, best = self._animated
        self.session.set("turn", angle=best - sweep * remaining)
        self._last_set = self.session.project

    def _fill_layers(self, menu: QMenu) -> None:
        shown = self.session.project.view.layers
        for key, name in LAYERS.items():
            toggled = [each for each in LAYERS if (each in shown) != (each == key)]
            add_entry(menu, name, partial(self.session.set, layers=toggled), checked=key in shown)
