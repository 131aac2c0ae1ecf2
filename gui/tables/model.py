"""The one table model. It asks a Table for the tiles in view only, so its size does not matter."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from engine.arrays import Ints
from engine.tables import Table
from engine.text import Joined, Text

from ..language import as_tooltip, locale, shown

Index = QModelIndex | QPersistentModelIndex
TILE_ROWS, TILE_COLUMNS, MOST_TILES = 32, 16, 64
EMPTY = Table((), (), np.empty((0, 0)))


class Cell(NamedTuple):
    value: Any
    text: str
    # From −1 to 1.
    tint: float
    in_numbers: bool


class TableModel(QAbstractTableModel):
    """Its rows are places on screen; `order` gives the Table's row at each place."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table = EMPTY
        self.order: Ints | None = None
        # Takes what was typed or pasted, by the Table's row and column. With None, nothing can be edited.
        self.on_edit: Callable[[dict[tuple[int, int], str]], object] | None = None
        # From a column's name to its variable label or unit.
        self.describe: Callable[[str], str | None] = lambda name: None
        self._tiles: dict[tuple[int, int], list[list[Any]]] = {}
        self._formats: dict[int, str] = {}

    def show(self, table: Table, order: Ints | None) -> None:
        """A table of the same shape takes the old one's place, and leaves scrolling and selection alone."""
        reshaped = table.shape != self.table.shape
        if reshaped:
            self.beginResetModel()
        if table is not self.table:
            self._formats = {}
        self.table, self.order, self._tiles = table, order, {}
        if reshaped:
            self.endResetModel()

    def row_at(self, place: int) -> int:
        return place if self.order is None else int(self.order[place])

    def rows_at(self, places: Ints) -> Ints:
        return places if self.order is None else self.order[places]

    def format(self, column: int) -> str:
        if column not in self._formats:
            self._formats[column] = self.table.format(column)
        return self._formats[column]

    def cell(self, place: int, column: int) -> Cell:
        corner = place - place % TILE_ROWS, column - column % TILE_COLUMNS
        if corner not in self._tiles:
            if len(self._tiles) >= MOST_TILES:
                self._tiles.clear()
            height, width = self.table.shape
            places = np.arange(corner[0], min(corner[0] + TILE_ROWS, height))
            columns = np.arange(corner[1], min(corner[1] + TILE_COLUMNS, width))
            self._tiles[corner] = self.table.block(self.rows_at(places), columns).tolist()
        value, spec = self._tiles[corner][place % TILE_ROWS][column % TILE_COLUMNS], self.format(column)
        text = self.table.shown(value, spec, locale())
        tinted = self.table.shade and text and isinstance(value, float) and math.isfinite(value)
        return Cell(value, text, min(max(value / self.table.shade, -1), 1) if tinted else 0.0, bool(spec))

    def heading(self, place: int, orientation: Qt.Orientation) -> str:
        across = orientation == Qt.Orientation.Horizontal
        return shown(self.table.columns[place] if across else self.table.rows[self.row_at(place)])

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.on_edit else flags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self.cell(index.row(), index.column()).text
        if role not in (Qt.ItemDataRole.EditRole, Qt.ItemDataRole.ToolTipRole):
            return None
        value = self.cell(index.row(), index.column()).value
        if isinstance(value, Text | str):
            full = shown(value)
        else:
            full = "" if math.isnan(value) else locale().number(value, ".15g")
        if role == Qt.ItemDataRole.EditRole:
            return full if isinstance(value, str) else full.replace("−", "-")
        return as_tooltip(full) if full else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if self.on_edit and value != self.data(index, Qt.ItemDataRole.EditRole):
            self.on_edit({(self.row_at(index.row()), index.column()): value})
        return True

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        count = self.columnCount() if orientation == Qt.Orientation.Horizontal else self.rowCount()
        if 0 <= section < count and role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            heading = self.heading(section, orientation)
            return (
                heading
                if role == Qt.ItemDataRole.DisplayRole
                else as_tooltip(Joined(heading, self.describe(heading), separator="\n"))
            )
        return None
