"""A table on a page."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from engine.outputs import Content
from engine.tables import Table
from engine.text import Joined, Text

from ..language import shown
from ..selection import fill_selection_menu
from ..session import Session
from ..tables.model import EMPTY
from ..tables.view import TableView
from ..widgets import add_entry, column, label, pop_up
from .slot import Slot


class TableSlot(Slot):
    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, key)
        self.table = TableView(session)
        self.table.setAccessibleName(shown(self.output.title))
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._open_menu)
        self.table.cell_chosen.connect(self._choose_cell)
        self.table.cells.describe = lambda name: session.project.dataset.descriptions.get(name)
        # What a click does here, which is no part of the table itself.
        self.hint: Text | None = None
        self.note = label(size=12, muted=True, wrap=True)
        self.set_body(column((self.table, 1), self.note, spacing=4))

    def present(self, content: Content) -> None:
        assert isinstance(content, Table)
        self.note.setText(shown(Joined(content.note, self.hint)))
        self.note.setVisible(bool(self.note.text()))
        self.table.show_table(content)

    def release(self) -> None:
        self.table.show_table(EMPTY)

    def _choose_cell(self, row: int, column: int) -> None:
        self.session.chosen_cell = self.key, row, column
        self.session.shown.emit()

    def _open_menu(self, position: QPoint) -> None:
        pop_up(self, self.table.viewport().mapToGlobal(position), self._fill_menu)

    def _fill_menu(self, menu: QMenu) -> None:
        self.session.result_in_hand = self.key
        add_entry(menu, Text("Copy"), self.table.copy)
        add_entry(menu, Text("Copy the whole table"), lambda: self.table.copy(whole=True))
        add_entry(menu, Text("Save the table as CSV…"), lambda: self.session.action_wanted.emit("export-table"))
        add_entry(menu, Text("Sort by this column"), self.table.sort_by_current_column)
        if self.table.table.row_ids:
            menu.addSeparator()
            fill_selection_menu(menu, self.session)
