"""The Components page."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from engine.analysis import Analysis
from engine.analysis.components import term
from engine.tables import keys
from engine.text import Text

from ..dialogs.names import NamesDialog
from ..language import on_button, tr
from ..results.slot import Slot
from ..results.table import TableSlot
from ..session import Session
from ..widgets import add_entry, button, column, label, menu_button, row, split
from .controls import MOST_LISTED
from .page import Page

MOST_FLIP_BUTTONS = 6


class ComponentsPage(Page):
    key = "components"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.scree = self.tabs("scree", "retention-scree", heading=True)
        self.percentages = self.tabs("percentages", heading=True)
        self.amounts = self.tabs("eigenvalues", "retention", "rotated-variances", "eigenvalue-intervals")
        self.amounts.switched.connect(
            lambda key: self.scree.choose("retention-scree" if key == "retention" else "scree")
        )
        self.weights = self.tabs("eigenvectors", "equations")
        self.flips = [button("", partial(self._flip, number)) for number in range(1, MOST_FLIP_BUTTONS + 1)]
        for each in self.flips:
            each.setCheckable(True)
        self.more_flips = menu_button(Text("More"), self._fill_flips)
        self.naming = button(Text("Name the components…"), lambda: NamesDialog(session))
        left = column((self.scree, 10), (self.amounts, 10), spacing=6)
        right = column((self.percentages, 10), (self.weights, 10), self.explanation, spacing=6)
        controls = [label(Text("Flip the sign of")), *self.flips, self.more_flips, None, self.naming]
        self.compose(controls, row(split(left, right, 452, 452)))

    def wire(self, slot: Slot) -> None:
        if isinstance(slot, TableSlot) and slot.key == "retention":
            slot.hint = Text("Click a rule to adopt it.")
            slot.table.setCursor(Qt.CursorShape.PointingHandCursor)
            slot.table.cell_clicked.connect(
                lambda row, column: self.session.set(components=keys(slot.table.table.rows)[row])
            )

    def sync(self, analysis: Analysis) -> None:
        names = analysis.components.names
        for place, each in enumerate(self.flips):
            each.setVisible(place < len(names))
            if place < len(names):
                each.setText(each.fontMetrics().elidedText(on_button(names[place]), Qt.TextElideMode.ElideRight, 70))
                each.setAccessibleName(tr("Flip the sign of {name}", name=names[place]))
                each.setChecked(place + 1 in analysis.settings.flip)
        self.more_flips.setVisible(analysis.fit.rank > min(len(names), MOST_FLIP_BUTTONS))

    def _flip(self, number: int) -> None:
        self.session.set(flip=sorted(set(self.session.project.settings.flip) ^ {number}))

    def _fill_flips(self, menu: QMenu) -> None:
        if analysis := self.session.fitted:
            names = analysis.components.names
            for number in range(min(len(names), MOST_FLIP_BUTTONS) + 1, min(analysis.fit.rank, MOST_LISTED) + 1):
                name = names[number - 1] if number <= len(names) else term(number)
                add_entry(menu, name, partial(self._flip, number), checked=number in analysis.settings.flip)
