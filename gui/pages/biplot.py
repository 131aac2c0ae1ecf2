"""The Biplot page."""

from engine.analysis import Analysis
from engine.outputs.biplot import grid_axes

from ..results.figure import FigureSlot
from ..results.slot import Slot
from ..session import Session
from ..widgets import column, row, split
from .controls import AxisPickers, ColourPicker, StyleButton, Tools
from .page import Page


class BiplotPage(Page):
    key = "biplot"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.axes, self.colour = AxisPickers(session), ColourPicker(session)
        self.styles, self.tools = StyleButton(session, rows=True, variables=True), Tools(session)
        self.figures = self.tabs("biplot", "four-plots", "planes")
        self.tables = self.tabs("plane-loadings", "plane-scores", "selected-contrast")
        self.columns = split(column(self.figures), column((self.tables, 1), self.explanation), 620, 284)
        self.compose([self.axes, self.colour, self.styles, self.tools, None], row(self.columns))

    def wire(self, slot: Slot) -> None:
        if isinstance(slot, FigureSlot) and slot.key == "planes":
            slot.plot.clicked.connect(self._open_plane)

    def sync(self, analysis: Analysis) -> None:
        for control in (self.axes, self.colour, self.styles):
            control.sync(analysis)
        self.figures.offer(analysis)
        # Several plots need the whole width.
        if tables := self.columns.widget(1):
            tables.setVisible(self.figures.current == "biplot")

    def _open_plane(self, panel: int, x: float, y: float) -> None:
        if (analysis := self.session.fitted) and (axes := grid_axes(analysis)[panel]):
            self.session.set(axes=axes)
            self.figures.choose("biplot")
