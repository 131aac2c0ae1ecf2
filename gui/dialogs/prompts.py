"""The frame that every dialog shares, and the small questions. None of them blocks the event loop."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDoubleSpinBox,
    QFileDialog,
    QGridLayout,
    QLayout,
    QLineEdit,
    QMainWindow,
    QSpinBox,
    QWidget,
)

from engine.text import Label, Text

from .. import preferences
from ..language import shown
from ..widgets import button, column, label, row


def main_window() -> QWidget | None:
    windows = [each for each in QApplication.topLevelWidgets() if isinstance(each, QMainWindow) and each.isVisible()]
    active = QApplication.activeWindow()
    return active if active in windows else next(iter(windows), None)


class Dialog(QDialog):
    def __init__(self, title: Label) -> None:
        super().__init__(main_window())
        self.setWindowTitle(shown(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.go = button("", self.accept, "primary")
        self.go.setDefault(True)

    def finish(self, body: QLayout, verb: Label, *others: QWidget, cancel: bool = True) -> None:
        """Lay the dialog out with its buttons, and show it."""
        self.go.setText(shown(verb))
        closing = [button(Text("Cancel"), self.reject)] if cancel else []
        self.setLayout(column((body, 1), row(*others, None, *closing, self.go), spacing=16, margins=(20, 18, 20, 16)))
        self.open()


def form(fields: Mapping[Text, QWidget]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(12)
    grid.setVerticalSpacing(7)
    grid.setColumnStretch(1, 1)
    for line, (name, field) in enumerate(fields.items()):
        field.setAccessibleName(shown(name))
        grid.addWidget(label(name), line, 0)
        grid.addWidget(field, line, 1)
    return grid


def whole_box(value: int, least: int, most: int, special: Label = "") -> QSpinBox:
    """`special` is shown in place of the least value."""
    box = QSpinBox(minimum=least, maximum=most, value=value)
    box.setKeyboardTracking(False)
    box.setSpecialValueText(shown(special))
    return box


def real_box(value: float, most: float, step: float, *, least: float = 0, decimals: int = 2) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=decimals, minimum=least, maximum=most, singleStep=step, value=value)
    box.setKeyboardTracking(False)
    return box


def show_value(box: QSpinBox | QDoubleSpinBox, value: Any) -> None:
    """Without telling those who listen for the user's changes."""
    with QSignalBlocker(box):
        box.setValue(value)


def _ask(title: Text, question: Text, field: QWidget, answered: Callable[[], object]) -> None:
    dialog = Dialog(title)
    dialog.setMinimumWidth(380)
    dialog.accepted.connect(answered)
    field.setAccessibleName(shown(question))
    dialog.finish(column(label(question, wrap=True), field), Text("OK"))
    field.setFocus()


def ask_text(title: Text, question: Text, first: str, answered: Callable[[str], object]) -> None:
    field = QLineEdit(first)
    field.selectAll()
    _ask(title, question, field, lambda: answered(field.text()))


def ask_count(
    title: Text, question: Text, first: int, least: int, most: int, answered: Callable[[int], object]
) -> None:
    field = whole_box(first, least, most)
    field.setKeyboardTracking(True)
    field.selectAll()
    _ask(title, question, field, lambda: answered(field.value()))


def ask_file(
    title: Text,
    kinds: Mapping[Text, str] | Mapping[str, str],
    chosen: Callable[[Path], object],
    *,
    save_as: str | None = None,
) -> None:
    """`kinds` gives each kind's patterns, such as "*.csv *.txt". `save_as` suggests a name for a file to write."""
    dialog = QFileDialog(main_window(), shown(title), preferences.get("folder"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    suffixes = {f"{shown(name)} ({patterns})": patterns.split()[0][2:] for name, patterns in kinds.items()}
    dialog.setNameFilters(list(suffixes))
    if save_as is None:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    else:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(suffixes.values())))
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(suffixes[kind]))
        dialog.selectFile(f"{save_as}.{dialog.defaultSuffix()}")

    def accept(name: str) -> None:
        preferences.put("folder", str(Path(name).parent))
        chosen(Path(name))

    dialog.fileSelected.connect(accept)
    dialog.open()
