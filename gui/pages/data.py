"""The Data page."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QWidget

from engine.analysis import Analysis
from engine.editing import cells
from engine.problems import Note
from engine.text import Text

from ..language import locale
from ..reshaping import fill_table_menu
from ..results.slot import Slot
from ..results.table import TableSlot
from ..session import Session
from ..widgets import button, clear, column, framed, label, menu_button, row, scrolling, split
from .page import Page

TALLEST_NOTES = 250


class Notes(QWidget):
    """What was guessed, skipped or set aside, each with a link that changes it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notes = session, tuple[Note, ...]()
        self._list = column(spacing=9, margins=(0, 0, 8, 0))
        card = column(label(Text("Notes"), bold=True), scrolling(column(self._list, None)), margins=(14, 11, 6, 10))
        self.setLayout(column(framed(card, "card")))
        self.hide()

    def show_notes(self, notes: tuple[Note, ...]) -> None:
        self.setVisible(bool(notes))
        if notes == self._notes:
            return
        self._notes = notes
        clear(self._list)
        for note in notes:
            links = [button(remedy.label, partial(self._session.apply, remedy), "link") for remedy in note.remedies[:2]]
            self._list.addWidget(
                entry := framed(column(label(note.text, wrap=True), *(row(link, None) for link in links), spacing=1))
            )
            entry.show()
        self._make_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        self.setFixedHeight(min(58 + self._list.totalHeightForWidth(max(self.width(), 300) - 32), TALLEST_NOTES))


class DataPage(Page):
    key = "data"
    needs_fit = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.views = self.tabs("data", "centred", "standardised", "spectra", "preparation", "gaps", "completed-data")
        self.beside = self.tabs("summary", "gap-costs")
        self.views.switched.connect(lambda key: self.beside.choose("gap-costs" if key == "gaps" else "summary"))
        self.notes = Notes(session)
        self.reading = button(Text("How the file is read…"), lambda: session.action_wanted.emit("preview"))
        self.changes = menu_button(Text("Change the table"), lambda menu: fill_table_menu(menu, session))
        self.hint = label(Text("Double-click a cell to edit it."), muted=True)
        right = column((self.beside, 1), self.explanation, self.notes, spacing=10)
        self.columns = split(column(self.views), right, 500, 400)
        self.compose([self.reading, self.changes, 6, self.hint, None], row(self.columns))

    def wire(self, slot: Slot) -> None:
        if isinstance(slot, TableSlot) and slot.key == "data":
            slot.table.cells.on_edit = self._edit
            triggers = QAbstractItemView.EditTrigger
            slot.table.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)

    def sync(self, analysis: Analysis) -> None:
        self.reading.setEnabled(self.session.project.origin is not None)
        self.hint.setVisible(self.views.current in ("", "data"))
        self.beside.setVisible(not analysis.problem and not analysis.dataset.is_matrix)
        self.views.hidden = set(self.views.keys[1:]) if analysis.problem else set()
        self.notes.show_notes(analysis.notes)
        if right := self.columns.widget(1):
            right.setVisible(not (self.beside.isHidden() and self.notes.isHidden()))

    def _edit(self, typed: dict[tuple[int, int], str]) -> None:
        self.session.edit(lambda project: cells.typed_block(project, typed, locale().decimal))
