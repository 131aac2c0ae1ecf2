"""The list of columns: a tick for each variable, and each other column's role."""

import contextlib

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QListView,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from engine import glances
from engine.analysis import Analysis
from engine.analysis.roles import Roles
from engine.editing.columns import given_role
from engine.problems import UserError
from engine.text import Joined, Label, Text, folded

from ..appearance import font, icon, px, theme, tone
from ..language import as_tooltip, shown, tr
from ..reshaping import fill_column_menu, role_of
from ..session import Session
from ..tables.model import Index
from ..tables.painting import write
from ..widgets import button, column, label, pop_up, row, styled

LINE, TICK_WIDTH, TAG_WIDTH = 24, 24, 64
FEWEST_LINES, MOST_WITHOUT_SEARCH = 5, 15
TAGS = {"label": Text("label"), "group": Text("group"), "response": Text("response"), "supplementary": Text("suppl.")}


class _Columns(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.names: list[str] = []
        self.ticked: set[str] = set()
        self.analysis: Analysis | None = None
        self._analysed: set[str] = set()

    def follow(self, analysis: Analysis) -> None:
        self.ticked = set(analysis.roles.variables)
        self._analysed = self.ticked if analysis.problem else set(analysis.sample.variables)
        self.analysis = analysis

    def tag(self, name: str) -> Label:
        if not (analysis := self.analysis):
            return ""
        role = role_of(name, analysis.roles, self.ticked)
        if role == "variable":
            if name not in self._analysed and name in analysis.roles.variables:
                return Text("unused")
            return Text("reversed") if name in analysis.settings.reverse else ""
        if role == "ignored":
            if name in analysis.dataset.texts:
                return Text("text")
            return Text("set aside") if name in analysis.roles.set_aside else ""
        return TAGS[role]

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        name = self.names[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return name
        if role == Qt.ItemDataRole.CheckStateRole:
            return Qt.CheckState.Checked if name in self.ticked else Qt.CheckState.Unchecked
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return shown(self.tag(name))
        if role == Qt.ItemDataRole.ToolTipRole and self.analysis:
            dataset, reason = self.analysis.dataset, self.analysis.roles.set_aside.get(name)
            why = Text("Not analysed. {reason}", reason=reason) if reason else None
            return as_tooltip(Joined(name, dataset.descriptions.get(name), why, separator="\n"))
        return None


class _Painter(QStyledItemDelegate):
    def __init__(self, columns: _Columns, parent: QWidget) -> None:
        super().__init__(parent)
        self._columns = columns
        self._check = icon(f"check-{tone()}")
        self._arrow = icon("down")

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(80, px(LINE))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, box, name = theme(), option.rect, self._columns.names[index.row()]
        ticked, tag = name in self._columns.ticked, shown(self._columns.tag(name))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus):
            painter.setBrush(QColor(colours.accent_tint))
            painter.drawRoundedRect(box, 4, 4)
        tick = QRect(box.x() + 2, box.center().y() - 6, 14, 14)
        is_text = bool(self._columns.analysis and name in self._columns.analysis.dataset.texts)
        painter.setPen(QPen(QColor(colours.accent if ticked else colours.border if is_text else colours.muted), 1.2))
        painter.setBrush(QColor(colours.accent if ticked else colours.page))
        painter.drawRoundedRect(tick, 3, 3)
        if ticked:
            self._check.paint(painter, tick)
        painter.setFont(font(12))
        room = painter.fontMetrics().horizontalAdvance(tag) + 22
        write(painter, box, tag, colours.muted, right=True, padding=15)
        if tag or option.state & QStyle.StateFlag.State_MouseOver:
            self._arrow.paint(painter, box.right() - 10, box.center().y() - 3, 8, 8)
        painter.setFont(font())
        write(painter, box.adjusted(TICK_WIDTH, 0, -room, 0), name, colours.text, right=False, padding=2)


class VariableList(QListView):
    """A click on the box ticks, one on the role changes it, and one on the name selects."""

    def __init__(self, session: Session) -> None:
        super().__init__(uniformItemSizes=True)
        self.setMouseTracking(True)
        self._session = session
        self.columns = _Columns(self)
        self.setModel(self.columns)
        self.setItemDelegate(_Painter(self.columns, self))
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(2000)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setAccessibleName(tr("Variables"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._open_menu)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        styled(self, "plain")

    def tick(self, names: list[str], on: bool) -> None:
        if not (roles := self._roles()):
            return
        if len(names) > 1:
            # Ticking many at once is not meant to take the label, the group or the response from their roles.
            spoken_for = {
                roles.label,
                roles.group,
                roles.response,
                *roles.quantities,
                *roles.categories,
                *roles.set_aside,
            }
            names = [name for name in names if name not in spoken_for]
        numeric = self._session.project.dataset.numeric
        self.columns.ticked = (
            self.columns.ticked | (set(names) & numeric.keys()) if on else self.columns.ticked - set(names)
        )
        self._session.edit(lambda project: given_role(project, roles, names, "variable" if on else "ignored"))
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        index = self.indexAt(position)
        if event.button() != Qt.MouseButton.LeftButton or not index.isValid():
            super().mousePressEvent(event)
            return
        name = self.columns.names[index.row()]
        on_tag = position.x() > self.viewport().width() - (TAG_WIDTH if self.columns.tag(name) else 20)
        if on_tag or (position.x() < TICK_WIDTH and name in self._session.project.dataset.texts):
            self._open_menu(position)
        elif position.x() < TICK_WIDTH:
            self.tick(self._meant(index), name not in self.columns.ticked)
        else:
            super().mousePressEvent(event)
            self._share_selection()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.key() == Qt.Key.Key_Space and index.isValid():
            self.tick(self._meant(index), self.columns.names[index.row()] not in self.columns.ticked)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open_menu(self.visualRect(index).center())
        else:
            super().keyPressEvent(event)

    def _roles(self) -> Roles | None:
        return self.columns.analysis.roles if self.columns.analysis else None

    def _selected(self) -> list[str]:
        spans = self.selectionModel().selection().toList()
        return [name for span in spans for name in self.columns.names[span.top() : span.bottom() + 1]]

    def _meant(self, index: QModelIndex) -> list[str]:
        """All the selected names, if this is one of them."""
        return self._selected() if self.selectionModel().isSelected(index) else [self.columns.names[index.row()]]

    def _share_selection(self) -> None:
        positions = self._session.project.dataset.positions
        self._session.select("variable", np.array([positions[name] for name in self._selected()], dtype=np.intp))

    def _open_menu(self, position: QPoint) -> None:
        index, roles = self.indexAt(position), self._roles()
        if index.isValid() and roles:
            pop_up(
                self,
                self.viewport().mapToGlobal(position),
                lambda menu: fill_column_menu(menu, self._session, roles, self._meant(index)),
            )


class VariablesPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._source: tuple[str, ...] = ()
        self.list = VariableList(session)
        self.search = QLineEdit(placeholderText=tr("Name, or range: 900-1200"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search the variables"))
        self.search.textChanged.connect(self._filter)
        self.all = button(Text("All"), lambda: self.list.tick(self.list.columns.names, True), "link")
        self.none = button(Text("None"), lambda: self.list.tick(self.list.columns.names, False), "link")
        self.setLayout(
            column(
                row(label(Text("Variables"), bold=True), None, self.all, self.none), self.search, self.list, spacing=5
            )
        )

    def sync(self) -> None:
        if (analysis := self._session.analysis) and analysis is not self.list.columns.analysis:
            with contextlib.suppress(UserError):
                self.list.columns.follow(analysis)
        columns = self._session.project.dataset.columns
        if columns != self._source:
            self._source = columns
            self.search.setVisible(len(columns) > MOST_WITHOUT_SEARCH)
            # The list takes what room the other settings leave, up to its own length.
            self.list.setMinimumHeight(px(LINE) * min(len(columns), FEWEST_LINES) + 2)
            self.list.setMaximumHeight(px(LINE) * min(len(columns), 100) + 2)
            self.setMaximumHeight(self.list.maximumHeight() + px(28) + px(34) * self.search.isVisibleTo(self))
            self._filter()
        self.list.viewport().update()

    def _filter(self) -> None:
        names, typed, model = list(self._source), self.search.text(), self.list.columns
        model.beginResetModel()
        model.names = [names[place] for place in glances.matching(list(map(folded, names)), typed)] if typed else names
        model.endResetModel()
