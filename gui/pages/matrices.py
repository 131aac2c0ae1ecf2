"""The Matrices page."""

from PySide6.QtWidgets import QWidget

from engine.analysis import Analysis
from engine.outputs import reading
from engine.text import Text

from ..appearance import px
from ..results.slot import Slot, WordsSlot
from ..results.table import TableSlot
from ..session import Session
from ..widgets import button, checkbox, column, framed, label, row, scrolling, split
from .page import Page

MOST_FOR_BOTH = 5


class MatricesPage(Page):
    key = "matrices"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.matrices = self.tabs(
            "correlation",
            "covariance",
            "cross-products",
            "correlation-p",
            "kmo",
            "anti-image",
            "bartlett",
            "determinant",
        )
        # Small matrices leave room to see the other one too.
        self.other = self.tabs("covariance", "correlation", heading=True, twins=True)
        self._standardised: bool | None = None
        session.changed.connect(self._follow_matrix)
        self.blocks = checkbox(Text("Put related variables together"), lambda on: session.set(blocks=on))
        self.opens_pair = checkbox(Text("A click opens the pair on Geometry"), lambda on: None)
        self.opens_pair.setChecked(True)
        self.use_correlation = button(
            Text("Use the correlation matrix"), lambda: session.set(matrix="correlation"), "link"
        )
        self.shares = self.tabs("variance-shares", heading=True)
        cards = [self._card("adequacy-reading"), self._card("total-variance", self.use_correlation)]
        right = column(*cards, self.shares, None, spacing=10, margins=(0, 0, 4, 0))
        self.compose(
            [self.blocks, 12, self.opens_pair, None],
            row(
                split(column((self.matrices, 1), (self.other, 1), self.explanation), column(scrolling(right)), 664, 240)
            ),
        )
        self._follow_matrix()

    def _card(self, key: str, *others: QWidget) -> QWidget:
        slot = self.place(WordsSlot(self.session, key, scrolls=False))
        return framed(
            column(label(slot.output.title, bold=True), slot, *others, spacing=5, margins=(13, 10, 12, 10)), "card"
        )

    def wire(self, slot: Slot) -> None:
        if isinstance(slot, TableSlot):
            slot.table.cell_clicked.connect(lambda row, column: self._open_pair(slot, row, column))

    def sync(self, analysis: Analysis) -> None:
        self.matrices.offer(analysis)
        self.other.hidden = {self.matrices.current}
        self.other.setVisible(analysis.fit.width <= MOST_FOR_BOTH)
        self.blocks.setChecked(self.session.project.view.blocks)
        self.use_correlation.setVisible(
            analysis.settings.matrix == "covariance" and bool(reading.dominant_variable(analysis))
        )
        self.shares.setFixedHeight(px(110 + 22 * min(analysis.fit.width, 6)))

    def _follow_matrix(self) -> None:
        if self.session.is_open and (standardised := self.session.project.settings.standardised) != self._standardised:
            self._standardised = standardised
            self.matrices.choose("correlation" if standardised else "covariance")

    def stay_for_explanations(self) -> None:
        self.opens_pair.setChecked(False)

    def _open_pair(self, slot: TableSlot, row: int, column: int) -> None:
        table = slot.table.table
        if self.opens_pair.isChecked() and table.column_ids and column not in (row, -1):
            self.session.set(pair=(table.columns[min(row, column)], table.rows[max(row, column)]))
            self.session.page_wanted.emit("geometry")
