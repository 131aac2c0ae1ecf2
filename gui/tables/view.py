"""The one table view: it sorts, copies, and shares its selection with the plots."""

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QTableView

from engine.arrays import Ints
from engine.figures import Ids
from engine.problems import UserError
from engine.tables import Table, sorted_rows
from engine.text import Text
from engine.writers.clipboard import as_cells

from ..appearance import font, px, theme
from ..language import locale, shown
from ..session import Session
from ..widgets import button
from ..worker import Job
from .model import TableModel
from .painting import PADDING, ROW_HEIGHT, CellPainter, Headings
from .sizing import measure

MOST_EDITED = 2000


def copy_cells(session: Session, table: Table, rows: Ints, columns: Ints) -> None:
    """As cells for a spreadsheet, and as a table for a word processor."""
    language = locale()

    def done(cells: tuple[str, str | None]) -> None:
        content = QMimeData()
        content.setText(cells[0])
        if cells[1]:
            content.setHtml(cells[1])
        QApplication.clipboard().setMimeData(content)

    session.worker.run(
        "copy", lambda: as_cells(table, rows, columns, language), Job(Text("Copying…"), done, session.report)
    )


class TableView(QTableView):
    # The Table's row and column; column −1 is the row's name.
    cell_clicked = Signal(int, int)
    cell_chosen = Signal(int, int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.cells = TableModel(self)
        self._painter = CellPainter(self, self.cells, self._row_is_marked)
        self._top = Headings(Qt.Orientation.Horizontal, self.cells, self._column_is_marked)
        self._side = Headings(Qt.Orientation.Vertical, self.cells, self._row_is_marked)
        self._sharing = False
        # Nobody reads numbers sixty times a second, so during a drag the plots get the time.
        self._catching_up = QTimer(self, singleShot=True, interval=60)
        self._catching_up.timeout.connect(self._fit)
        self._catching_up.timeout.connect(self._repaint)
        self._widths: list[int] = []
        self._fitted_to = self.size()
        self.setItemDelegate(self._painter)
        self.setHorizontalHeader(self._top)
        self.setVerticalHeader(self._side)
        self.setModel(self.cells)
        self._side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._corner = button("", lambda: self._sort(-1), "link", Text("Sort by name"))
        self._corner.setParent(self)
        self._corner.setFont(font(12))
        self._corner.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._corner.setStyleSheet(
            f"color: {theme().muted}; border: none; border-bottom: 1px solid {theme().border};"
            f"border-radius: 0; padding-left: {PADDING}px"
        )
        self._top.sectionPressed.disconnect()
        self._top.sectionEntered.disconnect()
        self._top.sectionClicked.connect(self._sort)
        self._side.sectionClicked.connect(lambda place: self.cell_clicked.emit(self.cells.row_at(place), -1))
        self.clicked.connect(lambda index: self.cell_clicked.emit(self.cells.row_at(index.row()), index.column()))
        session.selected.connect(self._follow_selection)

    @property
    def table(self) -> Table:
        return self.cells.table

    def show_table(self, table: Table) -> None:
        reshaped = table.shape != self.table.shape
        if reshaped:
            self._top.sorted_by = None
            self._widths = []
        self.cells.show(table, table.order if self._top.sorted_by is None else self.cells.order)
        self._corner.setText(shown(table.corner))
        if reshaped or not self._session.in_gesture:
            self._fit()
            self._repaint()
        elif not self._catching_up.isActive():
            self._catching_up.start()
        if self._top.sorted_by:
            self._request_order()
        self._announce_cell()

    def chosen(self) -> tuple[Ints, Ints]:
        """The Table's rows and columns that the selected cells lie in."""
        rows, columns = (np.zeros(count, dtype=bool) for count in self.table.shape)
        for span in self.selectionModel().selection().toList():
            rows[span.top() : span.bottom() + 1] = columns[span.left() : span.right() + 1] = True
        return self.cells.rows_at(np.flatnonzero(rows)), np.flatnonzero(columns)

    def copy(self, whole: bool = False) -> None:
        """The selected cells or, with none selected, all."""
        table = self.table
        rows, columns = self.chosen()
        if whole or not len(rows):
            rows, columns = self.cells.rows_at(np.arange(len(table.rows))), np.arange(len(table.columns))

        copy_cells(self._session, table, rows, columns)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif self.cells.on_edit and (typed := self._typed_by(event)):
            self.cells.on_edit(typed)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        # In the data table, Paste goes into the cells; anywhere else it opens the clipboard as a new table.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self.cells.on_edit:
            event.setAccepted(event.matches(QKeySequence.StandardKey.Paste) and bool(self._typed_by(event)))
            return event.isAccepted()
        return super().event(event)

    def _typed_by(self, event: QKeyEvent) -> dict[tuple[int, int], str]:
        """The cells that Delete would empty, or that Paste would fill if the block fits where the cursor is."""
        if not self.selectionModel().hasSelection():
            return {}
        if event.matches(QKeySequence.StandardKey.Delete):
            spans = self.selectionModel().selection().toList()
            if sum(span.width() * span.height() for span in spans) > MOST_EDITED:
                self._session.report(UserError(Text("At most {most} cells can be emptied at once.", most=MOST_EDITED)))
                return {}
            return {(self.cells.row_at(cell.row()), cell.column()): "" for span in spans for cell in span.indexes()}
        if not event.matches(QKeySequence.StandardKey.Paste):
            return {}
        block, corner = [line.split("\t") for line in QApplication.clipboard().text().splitlines()], self.currentIndex()
        far = corner.row() + len(block), corner.column() + max(map(len, block), default=0)
        if far[0] > len(self.table.rows) or far[1] > len(self.table.columns) or sum(map(len, block)) > MOST_EDITED:
            return {}
        lines = enumerate(block, corner.row())
        return {
            (self.cells.row_at(place), column): text
            for place, line in lines
            for column, text in enumerate(line, corner.column())
        }

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        self._repaint()
        if self._sharing or not self.selectionModel().hasSelection():
            return
        if ids := self.table.row_ids:
            self._sharing = True
            self._session.select(ids.kind, ids.values[self.chosen()[0]])
            self._sharing = False
        self._announce_cell()

    def choose_cell(self, row: int, column: int) -> None:
        place = row if self.cells.order is None else int(np.flatnonzero(self.cells.order == row)[0])
        self.setCurrentIndex(self.cells.index(place, column))

    def sort_by_current_column(self) -> None:
        self._sort(max(self.currentIndex().column(), 0))

    def _announce_cell(self) -> None:
        if self.selectionModel().hasSelection() and (index := self.currentIndex()).isValid():
            self.cell_chosen.emit(self.cells.row_at(index.row()), index.column())

    def _sort(self, column: int) -> None:
        """Each click goes on: rising, falling, as it was. Column −1 is the row names."""
        turns = {(column, False): (column, True), (column, True): None}
        self._top.sorted_by = turns.get(self._top.sorted_by or (-2, False), (column, False))
        self.clearSelection()
        self._request_order()

    def _request_order(self) -> None:
        table, by, language = self.table, self._top.sorted_by, locale()

        def done(order: Ints | None) -> None:
            if table is self.table:
                self.cells.show(table, order)
                self._repaint()

        job = Job(Text("Sorting…"), done, self._session.report, owner=self)
        self._session.worker.run(id(self), lambda: sorted_rows(table, *by, language) if by else table.order, job)

    def _is_marked(self, ids: Ids | None, at: int) -> bool:
        if ids is None or not len(chosen := self._session.selection.of(ids.kind)):
            return False
        return bool(chosen[min(int(chosen.searchsorted(ids.values[at])), len(chosen) - 1)] == ids.values[at])

    def _row_is_marked(self, place: int) -> bool:
        return self._is_marked(self.table.row_ids, self.cells.row_at(place))

    def _column_is_marked(self, place: int) -> bool:
        return self._is_marked(self.table.column_ids, place)

    def _follow_selection(self) -> None:
        self._repaint()
        if self._sharing or not (ids := self.table.row_ids):
            return
        self.clearSelection()
        chosen = self._session.selection.of(ids.kind)
        if self.isVisible() and len(chosen):
            in_order = ids.values if self.cells.order is None else ids.values[self.cells.order]
            for place in np.flatnonzero(in_order == chosen[0]).tolist():
                self.scrollTo(self.cells.index(place, max(self.columnAt(0), 0)))

    def _repaint(self) -> None:
        for part in (self, self._top, self._side):
            part.viewport().update()

    def _fit(self) -> None:
        if not all(self.table.shape):
            return
        sizes = measure(self.cells, self.size())
        self._painter.use(sizes.type_size, sizes.padding)
        self._top.slanted, self._top.thickness, self._side.thickness = sizes.slanted, sizes.top, sizes.side
        self._top.padding = sizes.padding
        if sizes.row_height != self._side.defaultSectionSize():
            self._side.setDefaultSectionSize(sizes.row_height)
        # While numbers change under a drag, columns must not jitter.
        changes = [abs(old - new) for old, new in zip(self._widths, sizes.columns, strict=False)]
        if self._fitted_to != self.size() or len(changes) != len(sizes.columns) or max(changes) > 9:
            self._widths, self._fitted_to = sizes.columns, self.size()
            self._top.setDefaultSectionSize(max(sizes.columns[-8:]))
            for column, width in enumerate(sizes.columns):
                self._top.resizeSection(column, width)
        self._corner.setGeometry(0, sizes.top - px(ROW_HEIGHT), sizes.side, px(ROW_HEIGHT))
        self.updateGeometries()
