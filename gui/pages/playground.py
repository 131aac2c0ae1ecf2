"""Playing on the geometry plot: moving points, adding them, and watching the steps of PCA."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEasingCurve, QObject, QTimer, QVariantAnimation
from PySide6.QtWidgets import QMenu

from engine.editing import points
from engine.editing.points import Grip
from engine.figures import Figure, Panels, Points
from engine.outputs import geometry, play
from engine.outputs.play import Motion
from engine.project import Project
from engine.text import Text

from ..results.figure import FigureSlot
from ..session import Session
from ..widgets import add_entry

MOTION_MILLISECONDS, REST_MILLISECONDS = 2200, 1800
MOTIONS: dict[Motion, Text] = {
    "centre": Text("Watch the centring"),
    "standardise": Text("Watch the standardising"),
    "turn": Text("Watch the turn into scores"),
}


class Playground(QObject):
    def __init__(self, session: Session, slot: FigureSlot) -> None:
        super().__init__(slot)
        self._session, self._slot = session, slot
        self.editing = False
        self._grip: Grip | None = None
        self._motion: Motion = "centre"
        self.animation = QVariantAnimation(self, duration=MOTION_MILLISECONDS, startValue=0.0, endValue=1.0)
        self.animation.setEasingCurve(QEasingCurve.Type.InOutSine)
        self._rest = QTimer(self, singleShot=True, interval=REST_MILLISECONDS)
        self.animation.valueChanged.connect(self._show_frame)
        self.animation.finished.connect(self._rest.start)
        self._rest.timeout.connect(self._restore)
        session.changed.connect(self._interrupt)
        slot.adapt = self._with_handles
        slot.plot.handle_moved.connect(self._move)
        slot.plot.handle_released.connect(self._let_go)
        slot.plot.clicked.connect(self._add)

    def fill_menu(self, menu: QMenu) -> None:
        has_rows = not self._session.project.dataset.is_matrix
        add_entry(menu, Text("Drag points, or click to add one"), self._toggle, checked=self.editing, enabled=has_rows)
        menu.addSeparator()
        for motion, text in MOTIONS.items():
            add_entry(menu, text, partial(self._watch, motion), enabled=has_rows)
        menu.addSeparator()
        add_entry(menu, Text("Generate a cloud…"), lambda: self._session.action_wanted.emit("cloud"))

    def _toggle(self) -> None:
        self.editing = not self.editing
        self._restore()

    def _with_handles(self, figure: Figure | Panels) -> Figure | Panels:
        if not self.editing or not isinstance(figure, Figure):
            return figure
        marks = [
            replace(mark, handle="point") if isinstance(mark, Points) and mark.ids else mark for mark in figure.marks
        ]
        return replace(
            figure,
            marks=marks,
            note=Text("Dragging a point or clicking an empty place changes the data. Undo takes it back."),
        )

    def _move(self, handle: str, place: int, x: float, y: float) -> None:
        session = self._session

        def moved(project: Project) -> Project:
            if self._grip is None and (analysis := session.fitted):
                self._grip = points.grip(project, analysis, geometry.pair_of(analysis, project.view), place)
            return self._grip.moved_to(x, y) if self._grip else project

        if handle == "point":
            session.edit(moved, "point")

    def _let_go(self) -> None:
        self._grip = None

    def _add(self, panel: int, x: float, y: float) -> None:
        session = self._session
        if self.editing and (analysis := session.fitted) and not len(session.selection.rows):
            session.edit_slowly(
                Text("Working…"),
                lambda project: points.with_point(project, analysis, geometry.pair_of(analysis, project.view), x, y),
            )

    def _watch(self, motion: Motion) -> None:
        self._motion = motion
        self._rest.stop()
        self.animation.stop()
        self.animation.start()

    def _show_frame(self, done: float) -> None:
        if (analysis := self._session.fitted) and self._slot.content is not None:
            self._slot.plot.show_figure(play.frame(analysis, self._session.project.view, self._motion, done))

    def _interrupt(self) -> None:
        self.animation.stop()
        self._rest.stop()

    def _restore(self) -> None:
        if self._slot.content is not None:
            self._slot.present(self._slot.content)
