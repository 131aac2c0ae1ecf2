"""The Individuals page."""

from engine.analysis import Analysis

from ..session import Session
from ..widgets import column, row, split
from .controls import AxisPickers, BarsPicker, ColourPicker, StyleButton, Tools
from .page import Page


class IndividualsPage(Page):
    key = "individuals"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.axes, self.colour, self.bars = AxisPickers(session), ColourPicker(session), BarsPicker(session)
        self.styles, self.tools = StyleButton(session, rows=True, variables=False), Tools(session)
        self.figures = self.tabs("individuals", "row-contribution-bars")
        self.tables = self.tabs(
            *("scores", "standardised-scores", "raw-scores", "row-cos2", "row-contributions", "distances"),
            *("selected-contrast", "category-scores", "category-tests", "description"),
            *("supplementary-scores", "predicted-scores"),
        )
        controls = [self.axes, self.colour, self.styles, self.bars, self.tools, None]
        self.compose(controls, row(split(column(self.figures), column((self.tables, 1), self.explanation), 514, 390)))

    def sync(self, analysis: Analysis) -> None:
        for control in (self.axes, self.colour, self.styles):
            control.sync(analysis)
        self.bars.sync(self.figures.current == "row-contribution-bars")
