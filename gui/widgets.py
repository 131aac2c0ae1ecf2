"""Small widgets and layouts that the pages, panels and dialogs are made of."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QPoint, QSize, QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QListView,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from engine.text import Label

from .appearance import font, icon, px
from .language import as_tooltip, on_button, shown
from .theme import TEXT_SIZE

W = TypeVar("W", bound=QWidget)
# A widget, a layout, either with a stretch factor, a gap in pixels, or None for a gap that stretches.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None
Margins = tuple[int, int, int, int]


def styled(widget: W, look: str) -> W:
    """Give a widget one of the looks of resources/style.qss."""
    widget.setProperty("look", look)
    return widget


def row(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margins)


def _box(direction: QBoxLayout.Direction, parts: Sequence[Part], spacing: int, margins: Margins) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch)
        else:
            layout.addLayout(item, stretch)
    return layout


def framed(layout: QLayout, look: str = "plain") -> QFrame:
    frame = styled(QFrame(), look)
    frame.setLayout(layout)
    return frame


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def split(left: QLayout, right: QLayout, left_width: int, right_width: int) -> QSplitter:
    """Two columns with a divider that the user can drag. The widths are those at 1366 pixels."""
    splitter = QSplitter(childrenCollapsible=False, handleWidth=20)
    for place, (layout, width) in enumerate(((left, left_width), (right, right_width))):
        splitter.addWidget(framed(layout))
        splitter.setStretchFactor(place, width // 50)
    splitter.setSizes([left_width, right_width])
    return splitter


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(framed(layout))
    return area


def label(
    text: Label = "", *, size: int = TEXT_SIZE, bold: bool = False, muted: bool = False, wrap: bool = False
) -> QLabel:
    """Always plain text, so that a user's name is shown as typed."""
    widget = styled(QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), "muted" if muted else "")
    widget.setText(shown(text))
    widget.setFont(font(size, bold=bold))
    if wrap:
        # Without a minimum, one very long word would widen the window.
        widget.setMinimumWidth(40)
    return widget


def logo(pixels: int) -> QLabel:
    widget = QLabel()
    widget.setPixmap(icon("eigenscope").pixmap(pixels))
    return widget


def button(text: Label, clicked: Callable[[], object] | None = None, look: str = "", tip: Label = "") -> QPushButton:
    widget = styled(QPushButton(on_button(text), autoDefault=False), look)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if clicked:
        widget.clicked.connect(lambda: clicked())
    if tip:
        widget.setToolTip(as_tooltip(tip))
        widget.setAccessibleName(shown(tip))
    return widget


def checkbox(text: Label, clicked: Callable[[bool], object]) -> QCheckBox:
    widget = QCheckBox(on_button(text))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: clicked(widget.isChecked()))
    return widget


def menu_button(text: Label, fill: Callable[[QMenu], object], look: str = "menu", tip: Label = "") -> QPushButton:
    """A button whose menu is filled each time that it opens, and so is never out of date."""
    widget = button(text, look=look, tip=tip)
    widget.setMenu(live_menu(QMenu(widget), fill))
    return widget


def live_menu(menu: QMenu, fill: Callable[[QMenu], object]) -> QMenu:
    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def add_entry(
    menu: QMenu, text: Label, run: Callable[[], object], *, checked: bool | None = None, enabled: bool = True
) -> None:
    action = menu.addAction(on_button(text))
    action.triggered.connect(lambda: run())
    action.setEnabled(enabled)
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))


def pop_up(parent: QWidget, position: QPoint, fill: Callable[[QMenu], object]) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill(menu)
    menu.popup(position)


def popover(anchor: QPushButton, layout: QLayout, width: int) -> QFrame:
    """A panel that opens under a button, and closes on a click elsewhere."""
    panel = styled(QFrame(anchor, Qt.WindowType.Popup), "popover")
    panel.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
    panel.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
    panel.setLayout(layout)
    panel.setFixedWidth(width)

    def show() -> None:
        panel.adjustSize()
        corner, screen = anchor.mapToGlobal(QPoint(0, anchor.height() + 4)), anchor.screen().availableGeometry()
        panel.move(min(corner.x(), screen.right() - width), min(corner.y(), screen.bottom() - panel.height()))
        panel.show()

    anchor.clicked.connect(show)
    return panel


class Picker(QComboBox):
    """A drop-down that can name itself ("x: PC1"), shortens long entries and copes with 50,000 of them."""

    def __init__(self, name: Label, picked: Callable[..., object], *, named: bool = False, widest: int = 190) -> None:
        super().__init__(maxVisibleItems=18)
        self._prefix, self._widest = f"{shown(name)}: " if named else "", widest
        self._values: Sequence[object] = ()
        self._words: list[str] = []
        self._model = QStringListModel(self)
        self.setView(QListView(uniformItemSizes=True))
        self.setModel(self._model)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(shown(name))
        self.currentIndexChanged.connect(self.updateGeometry)
        self.activated.connect(lambda place: picked(self._values[place]))

    def offer(self, choices: Mapping[Any, Label] | Sequence[str], current: object) -> None:
        values: Sequence[object] = list(choices) if isinstance(choices, Mapping) else choices
        words = [shown(word) for word in choices.values()] if isinstance(choices, Mapping) else list(choices)
        if words != self._words:
            self._model.setStringList(words)
            self.updateGeometry()
        self._values, self._words = values, words
        self.setCurrentIndex(values.index(current) if current in values else -1)

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self._prefix + self.currentText()) + 42
        return QSize(min(width, px(self._widest)), 29)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self.sizeHint().width(), 72), 29)

    def showPopup(self) -> None:
        longest = max(self._words, key=len, default="")
        self.view().setMinimumWidth(min(self.fontMetrics().horizontalAdvance(longest) + 50, 460))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a panel must not change the settings that pass under the pointer.
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        text = self._prefix + self.currentText()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width() - 36)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


class Segments(QFrame):
    """A few buttons side by side, one of which is down."""

    def __init__(self, name: Label, choices: Mapping[str, Label], picked: Callable[[str], object]) -> None:
        super().__init__()
        self.setAccessibleName(shown(name))
        looks = ["first", *["middle"] * (len(choices) - 2), "last"]
        self.buttons: dict[str, QPushButton] = {}
        group = QButtonGroup(self)
        for (key, text), look in zip(choices.items(), looks, strict=True):
            self.buttons[key] = segment = button(text, partial(picked, key), look)
            segment.setCheckable(True)
            group.addButton(segment)
        self.setLayout(row(*self.buttons.values(), spacing=0))
        self.show_choice(next(iter(choices)))

    def show_choice(self, key: str) -> None:
        self.buttons[key].setChecked(True)


class Fold(QFrame):
    """A heading that opens to show rarely used settings. It is bold while any of them is in force."""

    opened = Signal(QWidget)

    def __init__(self, title: Label, content: QLayout) -> None:
        super().__init__()
        self.heading = _FoldHeading(on_button(title))
        self.heading.setCheckable(True)
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        content.setContentsMargins(0, 0, 0, 12)
        self._body = framed(content)
        self._body.hide()
        self.heading.toggled.connect(self._toggle)
        self.setLayout(column(styled(self.heading, "fold"), self._body, spacing=0))

    def _toggle(self, is_open: bool) -> None:
        self._body.setVisible(is_open)
        if is_open:
            # Once the panel has grown to hold it.
            QTimer.singleShot(20, self, lambda: self.opened.emit(self._body))

    def mark(self, in_force: bool) -> None:
        self.heading.setFont(font(bold=in_force))


class _FoldHeading(QPushButton):
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        arrow = icon("down" if self.isChecked() else "right")
        with QPainter(self) as painter:
            arrow.paint(painter, self.width() - 12, self.height() // 2 - 4, 10, 10)
