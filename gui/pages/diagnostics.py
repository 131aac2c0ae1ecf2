"""The Diagnostics page."""

from functools import partial

from engine.analysis import Analysis
from engine.editing.rows import Fate
from engine.text import Text

from ..results.slot import Slot
from ..results.table import TableSlot
from ..selection import FATES, decide
from ..session import Selection, Session
from ..widgets import button, column, row, split
from .controls import NewSamples, Tools
from .page import Page


class DiagnosticsPage(Page):
    key = "diagnostics"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.fates = {fate: button(FATES[fate], partial(self._decide, fate)) for fate in ("leave-out", "supplementary")}
        self.bring_back = button(Text("Bring all back"), self._bring_all_back)
        self.new_samples = NewSamples(session)
        self.figures = self.tabs("outlier-map", "shift", "reconstruction-curve")
        self.examined = self.tabs("selected-causes", "selected-spectrum", "selected-reconstruction")
        self.tables = self.tabs(
            "new-outliers", "outliers", "influence", "predicted-scores", "reconstruction-error", "reconstructed-data"
        )
        self.figures.switched.connect(self._match_table)
        right = column((self.examined, 11), (self.tables, 9), self.explanation, spacing=6)
        controls = [Tools(session), *self.fates.values(), self.bring_back, None, self.new_samples]
        self.compose(controls, row(split(column(self.figures), right, 454, 450)))
        session.selected.connect(self._examine_selection)

    def wire(self, slot: Slot) -> None:
        if isinstance(slot, TableSlot) and slot.key in ("new-outliers", "predicted-scores"):
            slot.table.cell_clicked.connect(lambda row, column: self.session.set("examine", new_sample=row + 1))

    def sync(self, analysis: Analysis) -> None:
        for each in self.fates.values():
            each.setEnabled(bool(len(self.session.selection.rows)))
        self.bring_back.setVisible(bool(analysis.settings.leave_out or analysis.settings.supplementary_rows))
        self.new_samples.sync(analysis)

    def _decide(self, fate: Fate) -> None:
        decide(self.session, fate)
        # So that the row that now lies farthest out is examined next.
        self.session.set_selection(Selection())

    def _match_table(self, figure: str) -> None:
        self.tables.choose({"shift": "influence", "reconstruction-curve": "reconstruction-error"}.get(figure, ""))

    def _examine_selection(self) -> None:
        if self.session.is_open and len(self.session.selection.rows):
            self.session.set("examine", new_sample=0)

    def _bring_all_back(self) -> None:
        self.session.edit_rows(lambda project: project.with_options({"leave_out": (), "supplementary_rows": ()}))
