"""Several outputs in one place. Only those on offer have a tab, and those that do not fit go in a menu."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedLayout, QWidget

from engine.analysis import Analysis
from engine.outputs import CATALOGUE
from engine.text import Text

from ..appearance import font
from ..language import shown
from ..widgets import add_entry, button, column, framed, label, menu_button, popover, row
from .slot import Slot

GAP = 16


class Tabs(QWidget):
    switched = Signal(str)

    def __init__(self, keys: Sequence[str], slot_for: Callable[[str], Slot], *, heading: bool = False) -> None:
        """The first key on offer is in front until the user chooses. A `heading` has no tabs: the page chooses."""
        super().__init__()
        self.keys, self._slot_for = list(keys), slot_for
        self.offered: list[str] = []
        self.current = ""
        # Keys that the page keeps from being offered.
        self.hidden: set[str] = set()
        self.chosen = ""
        self.buttons = {key: button(CATALOGUE[key].title, partial(self.choose, key), "tab") for key in keys}
        for each in self.buttons.values():
            each.setCheckable(True)
            each.hide()
        self._title = label(bold=True)
        self._heading = heading
        self.more = menu_button(Text("More"), self._fill_menu, "tab")
        self.more.setStyleSheet("padding-right: 14px")
        self.more.hide()
        self.help = button("?", look="help", tip=Text("How to read this"))
        self._help_text = label(wrap=True)
        popover(
            self.help,
            column(label(Text("How to read this"), bold=True), self._help_text, margins=(14, 12, 14, 12)),
            320,
        )
        bar = framed(row(self._title, *self.buttons.values(), self.more, None, self.help, spacing=GAP))
        self._title.setVisible(heading)
        bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        bar.setFixedHeight(24 if heading else 29)
        self._stack = QStackedLayout()
        self.setLayout(column(bar, (self._stack, 1), spacing=4))

    def offer(self, analysis: Analysis) -> None:
        offered = [key for key in self.keys if key not in self.hidden and not CATALOGUE[key].withheld(analysis)]
        offered = offered or self.keys[:1]
        if offered != self.offered:
            # A result that a setting has just brought about, such as the rotated loadings, is the one to see.
            if self.offered and offered[0] not in self.offered:
                self.chosen = ""
            self.offered = offered
            self._show()

    def choose(self, key: str) -> None:
        self.chosen = key
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _show(self) -> None:
        if not self.offered:
            return
        before, self.current = self.current, self.chosen if self.chosen in self.offered else self.offered[0]
        slot = self._slot_for(self.current)
        if self._stack.indexOf(slot) < 0:
            self._stack.addWidget(slot)
        self._stack.setCurrentWidget(slot)
        self._title.setText(shown(slot.output.title))
        self._help_text.setText(shown(slot.output.help or ""))
        self.help.setVisible(slot.output.help is not None)
        self._arrange()
        if self.current != before:
            self.switched.emit(self.current)

    def _arrange(self) -> None:
        if self._heading or not self.offered:
            return
        for key, each in self.buttons.items():
            each.setChecked(key == self.current)
            each.setFont(font(bold=key == self.current))
        widths = {key: self.buttons[key].sizeHint().width() + GAP for key in self.offered}
        fitting, room = list(self.offered), self.width() - 20
        if sum(widths.values()) > room:
            room -= self.more.sizeHint().width() + GAP
            for key in reversed(self.offered):
                if key != self.current and sum(widths[each] for each in fitting) > room:
                    fitting.remove(key)
        for key, each in self.buttons.items():
            each.setVisible(key in fitting)
        self.more.setVisible(len(fitting) < len(self.offered))

    def _fill_menu(self, menu: QMenu) -> None:
        for key in self.offered:
            if self.buttons[key].isHidden():
                add_entry(menu, CATALOGUE[key].title, partial(self.choose, key))
