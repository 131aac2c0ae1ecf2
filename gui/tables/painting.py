"""How cells and headings look. Qt's own painting asks about every cell of a selected column, however long."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from ..appearance import font, px, theme
from .model import Index, TableModel

PADDING = 7
ROW_HEIGHT = 26
SLANT = 50
ALIKE = 12
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def write(painter: QPainter, box: QRect, text: str, colour: str, *, right: bool, padding: int = PADDING) -> None:
    box = box.adjusted(0 if right else padding, 0, -padding if right else 0, 0)
    painter.setPen(QColor(colour))
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width() + 1)
    painter.drawText(box, _RIGHT if right else _LEFT, fitted)


class CellPainter(QStyledItemDelegate):
    def __init__(self, parent: QWidget, model: TableModel, is_marked: Callable[[int], bool]) -> None:
        super().__init__(parent)
        self._model, self._is_marked = model, is_marked
        self.use(13, PADDING)

    def use(self, type_size: int, padding: int) -> None:
        self.numbers, self.words, self.padding = font(type_size, tabular=True), font(type_size), padding

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, table, box = theme(), self._model.table, option.rect
        place, column = index.row(), index.column()
        cell, row = self._model.cell(place, column), self._model.row_at(place)
        selected = option.state & QStyle.StateFlag.State_Selected
        if not table.shade and (selected or self._is_marked(place)):
            painter.fillRect(box, QColor(colours.accent_tint))
        if cell.tint:
            tint = QColor(colours.accent if cell.tint > 0 else colours.signal)
            tint.setAlphaF(0.42 * abs(cell.tint) ** 1.6)
            painter.fillRect(box.adjusted(1, 1, -1, -1), tint)
        is_word = isinstance(cell.value, str)
        faint = any(
            mask is not None and mask[at] for mask, at in ((table.faint_rows, row), (table.faint_columns, column))
        )
        odd = is_word and cell.in_numbers
        painter.setFont(self.words if is_word else self.numbers)
        ink = colours.signal if odd else colours.faint if faint else colours.text
        write(painter, box, cell.text, ink, right=cell.in_numbers, padding=self.padding)
        if selected and (table.shade or option.state & QStyle.StateFlag.State_HasFocus):
            painter.setPen(QPen(QColor(colours.accent), 1))
            painter.drawRect(box.adjusted(0, 0, -1, -1))


class Headings(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, model: TableModel, is_marked: Callable[[int], bool]) -> None:
        super().__init__(orientation)
        self._model, self._is_marked = model, is_marked
        self._across = orientation == Qt.Orientation.Horizontal
        self.words = font(12) if self._across else font()
        # The height of column headings, or the width of row headings.
        self.thickness, self.padding = 26, PADDING
        # A matrix's column names are longer than its numbers, so they are written on a slant.
        self.slanted = False
        self.sorted_by: tuple[int, bool] | None = None
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(18)

    def sizeHint(self) -> QSize:
        return QSize(self.thickness, self.thickness)

    def sectionSizeFromContents(self, logicalIndex: int) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.count():
            return
        with QPainter(self.viewport()) as painter:
            painter.setFont(self.words)
            extent = self.viewport().width() if self._across else self.viewport().height()
            last = self.logicalIndexAt(extent - 1)
            for place in range(max(self.logicalIndexAt(0), 0), (last if last >= 0 else self.count() - 1) + 1):
                start, size = self.sectionViewportPosition(place), self.sectionSize(place)
                if self._across:
                    self._paint_column(painter, QRect(start, 0, size, self.thickness), place)
                else:
                    self._paint_row(painter, QRect(0, start, self.thickness, size), place)

    def _paint_row(self, painter: QPainter, box: QRect, place: int) -> None:
        colours, faint = theme(), self._model.table.faint_rows
        if self._is_marked(place):
            painter.fillRect(box, QColor(colours.accent_tint))
        ink = colours.faint if faint is not None and faint[self._model.row_at(place)] else colours.text
        places = (place, max(place - 1, 0), min(place + 1, self.count() - 1))
        name, *neighbours = (self._model.heading(each, self.orientation()) for each in places)
        # Names that begin alike are told apart by their ends.
        if any(other != name and other[:ALIKE] == name[:ALIKE] for other in neighbours):
            name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, box.width() - PADDING)
        write(painter, box, name, ink, right=False)

    def _wraps(self, painter: QPainter, box: QRect, text: str) -> bool:
        """Whether a heading that is too long for one line fits whole on several."""
        room, metrics = box.adjusted(0, 0, -self.padding, -5), painter.fontMetrics()
        needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text)
        return metrics.height() < needed.height() <= room.height() and needed.width() <= room.width()

    def _paint_column(self, painter: QPainter, box: QRect, place: int) -> None:
        colours, text = theme(), self._model.heading(place, self.orientation())
        sorting = self.sorted_by is not None and self.sorted_by[0] == place
        if self.sorted_by and sorting:
            text = ("↓" if self.sorted_by[1] else "↑") + text
        ink = colours.accent if sorting or self._is_marked(place) else colours.muted
        painter.fillRect(box.x(), box.bottom(), box.width(), 1, QColor(colours.border))
        if not self.slanted and self._wraps(painter, box, text):
            side = Qt.AlignmentFlag.AlignRight if self._model.format(place) else Qt.AlignmentFlag.AlignLeft
            painter.setPen(QColor(ink))
            flags = side | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
            painter.drawText(box.adjusted(0, 0, -self.padding, -5), flags, text)
            return
        if not self.slanted:
            box.setTop(box.bottom() - px(ROW_HEIGHT) + 1)
            write(painter, box, text, ink, right=bool(self._model.format(place)), padding=self.padding)
            return
        painter.save()
        painter.translate(box.center().x() - 2, box.bottom() - 7)
        painter.rotate(-SLANT)
        room = min((self.thickness - 12) / 0.77, (self.viewport().width() - box.center().x()) / 0.64)
        write(painter, QRect(0, -9, int(room), 18), text, ink, right=False, padding=0)
        painter.restore()
