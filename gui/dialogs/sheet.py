"""An empty sheet to type an exercise into."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QApplication, QDialog, QTableWidget, QTableWidgetItem, QWidget

from engine import readers
from engine.problems import UserError
from engine.project import Project
from engine.text import Text

from ..appearance import font
from ..keeper import Keeper
from ..language import locale, shown, tr
from ..widgets import column, label
from .prompts import Dialog

ROWS, COLUMNS, MOST_PASTED = 16, 6, 20_000


class _Grid(QTableWidget):
    """Its first row holds the names. It grows as the cursor nears an edge."""

    refused = Signal(object)

    def __init__(self) -> None:
        super().__init__(ROWS, COLUMNS)
        self._tabbed_from: int | None = None
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(27)
        self.setAccessibleName(tr("Type a table"))
        self.currentCellChanged.connect(self._grow)
        self.itemChanged.connect(lambda item: item.setFont(font(bold=item.row() == 0)))
        for place, name in enumerate(("x1", "x2")):
            self.setItem(0, place, QTableWidgetItem(name))
        self.setCurrentCell(1, 0)

    def texts(self) -> list[list[str]]:
        cells = [
            [item.text() if (item := self.item(line, place)) else "" for place in range(self.columnCount())]
            for line in range(self.rowCount())
        ]
        used = [place for place in range(self.columnCount()) if any(line[place].strip() for line in cells[1:])]
        return [[line[place] for place in used] for line in cells]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        line, place = self.currentRow(), self.currentColumn()
        if event.matches(QKeySequence.StandardKey.Paste):
            block = QApplication.clipboard().text()
            if len(block) > MOST_PASTED:
                self.refused.emit(Text("That is too much for this sheet. Close it and use “Paste a table”."))
                return
            for down, cells in enumerate(block.splitlines()):
                for right, text in enumerate(cells.split("\t")):
                    self._grow(line + down, place + right)
                    self.setItem(line + down, place + right, QTableWidgetItem(text))
        elif event.matches(QKeySequence.StandardKey.Delete):
            for item in self.selectedItems():
                item.setText("")
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._go_down()
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        if hint == QAbstractItemDelegate.EndEditHint.EditNextItem and self._tabbed_from is None:
            self._tabbed_from = self.currentColumn()
        super().closeEditor(editor, hint)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._tabbed_from = None
        super().mousePressEvent(event)

    def _go_down(self) -> None:
        """After tabbing along a row, back to where that began, as in a spreadsheet."""
        place, self._tabbed_from = self.currentColumn() if self._tabbed_from is None else self._tabbed_from, None
        line = self.currentRow() + 1
        # Once the editor has handed its text over.
        QTimer.singleShot(0, self, lambda: self.setCurrentCell(line, place))

    def _grow(self, line: int, place: int) -> None:
        self.setRowCount(max(self.rowCount(), line + 3))
        self.setColumnCount(max(self.columnCount(), place + 2))
        self.setVerticalHeaderLabels([tr("Names"), *map(str, range(1, self.rowCount()))])


class SheetDialog(Dialog):
    def __init__(self, keeper: Keeper) -> None:
        super().__init__(Text("Type a table"))
        self._keeper, self.grid = keeper, _Grid()
        self.hint = label(
            Text("One row for each individual, and one column for each variable. Enter moves down, and Tab across."),
            muted=True,
            wrap=True,
        )
        self.resize(720, 560)
        self.go.setDefault(False)
        self.grid.refused.connect(lambda why: self.hint.setText(shown(why)))
        self.finish(column(self.hint, self.grid), Text("Analyse"))
        self.grid.setFocus()

    def accept(self) -> None:
        self.go.setFocus()
        header, *rows = self.grid.texts()
        typed = "".join(cell for line in rows for cell in line)
        # Nobody types thousands separators here, so whichever mark was used is the decimal one.
        decimal = locale().decimal if ("," in typed) == ("." in typed) else "," if "," in typed else "."
        try:
            if len(header) < 2:
                raise UserError(Text("Type values in at least two columns."))
            dataset = readers.from_cells(tr("Typed table"), header, rows, decimal)
        except UserError as error:
            self.hint.setText(shown(error.text))
            return

        def take() -> None:
            self.done(QDialog.DialogCode.Accepted)
            self._keeper.begin(Project(dataset), kept=False, agreed=True)

        # The sheet stays until then, since the user may yet decline to leave their other work.
        self._keeper.before_leaving(take)
