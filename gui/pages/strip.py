"""A page's row of controls."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ..widgets import Part, Picker, column, row


class Strip(QWidget):
    """Controls that do not fit, in a small window or on a projector, go on to a second row."""

    def __init__(self, parts: Sequence[Part]) -> None:
        super().__init__()
        self._first, self._second = row(*parts), row(None)
        self._widgets = [part for part in parts if isinstance(part, QWidget)]
        self._places = {widget: self._first.indexOf(widget) for widget in self._widgets}
        self._moved: list[QWidget] = []
        self.setLayout(column(self._first, self._second, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.wrap()

    def wrap(self) -> None:
        used, overflow = 0, []
        for widget in self._widgets:
            # A picker can shorten its words a little.
            width = widget.sizeHint().width()
            used += 0 if widget.isHidden() else (min(width, 120) if isinstance(widget, Picker) else width) + 8
            if used > self.width() + 8:
                overflow.append(widget)
        if overflow == self._moved or not self.isVisible():
            return
        for widget in self._moved:
            self._first.insertWidget(self._places[widget], widget)
        for place, widget in enumerate(overflow):
            self._second.insertWidget(place, widget)
        self._second.setContentsMargins(0, 6 * bool(overflow), 0, 0)
        self._moved = overflow
