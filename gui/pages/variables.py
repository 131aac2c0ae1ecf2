"""The Variables page."""

from engine.analysis import Analysis
from engine.text import Text

from ..dialogs.prompts import real_box, show_value
from ..language import tr
from ..session import Session
from ..widgets import checkbox, column, row, split
from .controls import AxisPickers, BarsPicker, StyleButton
from .page import Page

# The bars that go with each table.
BARS = {"coordinates": "coordinate-bars", "variable-cos2": "cos2-bars", "variable-contributions": "contribution-bars"}
ALL_BARS = ("loading-bars", *BARS.values())


class VariablesPage(Page):
    key = "variables"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.axes, self.bars = AxisPickers(session), BarsPicker(session)
        self.styles = StyleButton(session, rows=False, variables=True)
        self.sorting = checkbox(Text("Sort the loadings"), lambda on: session.set(sort_loadings=on))
        self.threshold = real_box(0, 1, 0.1)
        self.threshold.setPrefix(tr("Hide under") + " ")
        self.threshold.setAccessibleName(tr("Hide under"))
        self.threshold.valueChanged.connect(lambda size: session.set("threshold", hide_below=size))
        self.figures = self.tabs("loading-spectra", "circle", *ALL_BARS)
        self.tables = self.tabs(
            *("rotated-loadings", "loadings", "variable-cos2", "variable-contributions", "coordinates"),
            *("communalities", "supplementary-loadings", "rotated-structure", "component-correlations"),
            *("residual-correlations", "reliability", "item-reliability", "loading-intervals"),
        )
        controls = [self.axes, self.styles, self.bars, None, self.sorting, 4, self.threshold]
        self.compose(controls, row(split(column(self.figures), column((self.tables, 1), self.explanation), 474, 430)))

    def sync(self, analysis: Analysis) -> None:
        view, wanted = self.session.project.view, BARS.get(self.tables.current, "loading-bars")
        showing_bars = self.figures.current in ALL_BARS
        self.figures.hidden = set(ALL_BARS) - {wanted}
        self.figures.offer(analysis)
        if showing_bars:
            self.figures.choose(wanted)
        self.axes.sync(analysis)
        self.styles.sync(analysis)
        self.styles.setVisible(self.figures.current == "circle")
        self.bars.sync(showing_bars)
        self.sorting.setChecked(view.sort_loadings)
        show_value(self.threshold, view.hide_below)
