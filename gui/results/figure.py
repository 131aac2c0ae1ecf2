"""A figure on a page, tied to the session's selection."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from engine import glances
from engine.figures import Axis, Figure, Panels
from engine.outputs import Content
from engine.text import Text

from ..appearance import scale, theme
from ..language import locale, shown
from ..plots import PlotView
from ..selection import fill_selection_menu
from ..session import Session
from ..widgets import add_entry, button, column, pop_up
from .slot import Slot

_BLANK = Figure(Axis(), Axis(), ())


class FigureSlot(Slot):
    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, key)
        self.plot = plot = PlotView(theme(), locale())
        self._scene: object = None
        # A page's last touch to the figure, on screen only.
        self.adapt: Callable[[Figure | Panels], Figure | Panels] = lambda figure: figure
        plot.setAccessibleName(shown(self.output.title))
        plot.setAccessibleDescription(shown(self.output.help or ""))
        plot.set_magnification(1.2 * scale() if scale() > 1 else 1)
        plot.set_describer(self._describe)
        plot.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        plot.customContextMenuRequested.connect(self._open_menu)
        plot.selected.connect(session.select)
        plot.hovered.connect(self._shade)
        plot.label_moved.connect(self._move_label)
        plot.handle_moved.connect(self._move_cut)
        plot.handle_released.connect(session.end_gesture)
        self.set_body(column(plot))
        self.reset_button = button(Text("Reset zoom"), plot.reset_view, "accent")
        self.reset_button.setParent(self)
        self.reset_button.hide()
        plot.zoomed.connect(self._offer_reset)
        session.selected.connect(self._follow_selection)
        session.tool_changed.connect(self._follow_tool)
        self._follow_selection()
        self._follow_tool()

    def present(self, content: Content) -> None:
        assert isinstance(content, Figure | Panels)
        # The user's zoom holds while the picture is restyled, but not when it is of something else.
        project = self.session.project
        scene = project.settings, project.view.axes, project.view.pair, project.view.pair_scale, project.view.scaling
        self.plot.show_figure(self.adapt(content), keep_view=scene == self._scene and not self.output.follows_selection)
        self._scene = scene

    def release(self) -> None:
        self.plot.show_figure(_BLANK)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._offer_reset(self.reset_button.isVisible())

    def _offer_reset(self, zoomed: bool) -> None:
        self.reset_button.adjustSize()
        corner = self.plot.frame_box().topRight().toPoint() if zoomed else QPoint()
        self.reset_button.move(corner + QPoint(-self.reset_button.width() - 6, 6))
        self.reset_button.setVisible(zoomed)
        self.reset_button.raise_()

    def _follow_selection(self) -> None:
        self.plot.set_selection(self.session.selection.rows, self.session.selection.variables)

    def _follow_tool(self) -> None:
        self.plot.set_tool(self.session.tool)

    def _describe(self, kind: str, item: int) -> list[str]:
        analysis = self.session.fitted
        return (
            [shown(line) for line in glances.card(analysis, self.session.project.view, kind, item)] if analysis else []
        )

    def _shade(self, kind: str, item: int) -> None:
        analysis = self.session.fitted
        self.plot.shade_rows(glances.shading(analysis, item) if analysis and kind == "variable" and item >= 0 else None)

    def _move_label(self, kind: str, item: int, right: float, down: float) -> None:
        moved = self.session.project.view.moved_labels
        self.session.set_view(
            moved_labels={**moved, self.key: {**moved.get(self.key, {}), (kind, item): (right, down)}}
        )

    def _move_cut(self, handle: str, item: int, x: float, y: float) -> None:
        """On a scree plot the cut lies after the last kept component; on an error curve, at it."""
        if handle in ("cut", "count") and (analysis := self.session.fitted):
            count = min(max(int(x if handle == "cut" else x + 0.5), 1), analysis.fit.rank)
            if count != analysis.kept:
                self.session.set("cut", components=count)

    def _open_menu(self, position: QPoint) -> None:
        pop_up(self, self.plot.mapToGlobal(position), self._fill_menu)

    def _fill_menu(self, menu: QMenu) -> None:
        session, moved = self.session, self.session.project.view.moved_labels
        session.result_in_hand = self.key
        add_entry(menu, Text("Copy the figure"), lambda: session.action_wanted.emit("copy-figure"))
        add_entry(menu, Text("Export the figure…"), lambda: session.action_wanted.emit("export-figure"))
        add_entry(menu, Text("Reset zoom"), self.plot.reset_view, enabled=self.reset_button.isVisible())
        others = {key: places for key, places in moved.items() if key != self.key}
        add_entry(
            menu, Text("Put the labels back"), lambda: session.set_view(moved_labels=others), enabled=self.key in moved
        )
        menu.addSeparator()
        fill_selection_menu(menu, session)
