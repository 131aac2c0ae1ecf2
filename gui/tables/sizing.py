"""How large a table's columns, rows and type are. One that nearly fits is set tighter, to need no scrolling."""

from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics

from ..appearance import font, px
from ..language import shown
from .model import TableModel
from .painting import PADDING, ROW_HEIGHT

SCROLL_BAR, SECOND_LINE = 11, 14
# Beyond this many columns, the rest take the width of the last ones instead of each being measured.
MEASURED_COLUMNS, MEASURED_ROWS = 60, 32
# From roomy to tight: the type's size, the padding, and the least width that long row names are cut to.
SETTINGS = ((13, PADDING, 260), (13, 5, 170), (12, 4, 120), (12, 3, 100), (11, 2, 100))
# What the slanted name of the last column needs to its right.
OVERHANG = 22


class Sizes(NamedTuple):
    type_size: int
    padding: int
    side: int
    top: int
    slanted: bool
    columns: list[int]
    row_height: int


def measure(cells: TableModel, room: QSize) -> Sizes:
    table, (height, width) = cells.table, cells.table.shape
    matrix = all(ids is not None and ids.kind == "variable" for ids in (table.row_ids, table.column_ids))
    places, columns = range(min(height, MEASURED_ROWS)), range(min(width, MEASURED_COLUMNS))
    names = [
        shown(table.corner),
        *(cells.heading(place, Qt.Orientation.Vertical) for place in (*range(min(height, 60)), height - 1)),
    ]
    side = max(map(QFontMetrics(font()).horizontalAdvance, sorted(names, key=len)[-4:])) + PADDING + 8
    # Rows that were not measured may have one more digit.
    spare = "0" * (height > MEASURED_ROWS and not matrix)
    longest = [max((cells.cell(place, column).text for place in places), key=len) + spare for column in columns]
    titles = [
        QFontMetrics(font(12)).horizontalAdvance(cells.heading(column, Qt.Orientation.Horizontal)) for column in columns
    ]

    def sized(type_size: int, padding: int, widest_side: int) -> tuple[Sizes, int]:
        """And the width that is left over."""
        numbers = QFontMetrics(font(type_size, tabular=True))
        names_width = min(side, px(widest_side), room.width() // 2)
        needed = [min(numbers.horizontalAdvance(text), 220) + 2 * padding for text in longest]
        widths = [
            max(need, min(title, px(widest_side * 2 // 3)) + 2 * padding)
            for need, title in zip(needed, titles, strict=True)
        ]
        free = room.width() - names_width - SCROLL_BAR
        slanted = matrix and max(widths) * width > free and max(widths) > max(needed)
        if matrix:
            widths = [max(needed if slanted else widths)] * len(widths)
        free -= OVERHANG * slanted + sum(widths) * width // len(widths)
        # Spare room goes first to names that were cut.
        restored = min(max(free, 0), side - names_width)
        names_width, free = names_width + restored, free - restored
        extra = min(max(free, 0) // width, 70 if matrix else 46)
        widths = [each + extra for each in widths]
        cut = any(title + padding > each for title, each in zip(titles, widths, strict=True))
        top = min(int(max(titles) * 0.77) + 18, px(112)) if slanted else px(ROW_HEIGHT + SECOND_LINE * cut)
        tall = min((room.height() - top - SCROLL_BAR) // height, widths[0] * 3 // 4, 72) if matrix else 0
        return Sizes(type_size, padding, names_width, top, slanted, widths, max(tall, px(ROW_HEIGHT))), free

    tried = [sized(*setting) for setting in SETTINGS]
    return next((sizes for sizes, free in tried if free >= 0), tried[2 if matrix else 0][0])
