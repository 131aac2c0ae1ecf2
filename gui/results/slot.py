"""A place on a page for one output. It shows the output, or why there is none."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from engine.outputs import CATALOGUE, Content
from engine.problems import Note
from engine.text import Text

from ..language import as_tooltip, shown
from ..session import Session
from ..widgets import button, clear, column, framed, label, row, scrolling


class Message(QWidget):
    """Words in the middle of an empty space, with a button for each remedy."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.words = label(muted=True, wrap=True)
        self.words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = row()
        self.setLayout(
            column(None, self.words, row(None, self._buttons, None), None, spacing=12, margins=(18, 6, 18, 6))
        )

    def show_note(self, note: Note | None) -> None:
        self.words.setText(shown(note.text) if note else "")
        clear(self._buttons)
        for remedy in note.remedies[:2] if note else ():
            self._buttons.addWidget(button(remedy.label, partial(self._session.apply, remedy), "accent"))


class Slot(QWidget):
    def __init__(self, session: Session, key: str) -> None:
        super().__init__()
        self.session, self.key, self.output = session, key, CATALOGUE[key]
        self.content: Content | None = None
        # What the content was built from. The loader rebuilds it when that is no longer current.
        self.stamp: tuple[object, ...] = ()
        self.message = Message(session)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.message)
        self.setAccessibleName(shown(self.output.title))

    def set_body(self, layout: QLayout) -> None:
        self._stack.addWidget(framed(layout))

    def show_result(self, result: Content | Note | None) -> None:
        """None empties the slot, and lets go of what it held."""
        if result is None or isinstance(result, Note):
            if self.content is not None:
                self.release()
            self.content = None
            self.message.show_note(result)
        else:
            self.present(result)
            self.content = result
        self._stack.setCurrentIndex(self.content is not None)

    def present(self, content: Content) -> None:
        raise NotImplementedError

    def release(self) -> None:
        """Drop any large arrays."""


class LiveWords(Slot):
    """Words that change during a drag. They only ever grow, so the page neither jumps nor is laid out anew."""

    def __init__(self, session: Session, key: str, *, lines: int, muted: bool = False) -> None:
        super().__init__(session, key)
        self._lines, self.words = lines, label(muted=muted, wrap=True)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        # In no layout, since a label in one asks for a new layout of the whole window whenever its text changes.
        self._stack.addWidget(body := QWidget())
        self.words.setParent(body)
        self.setFixedHeight(self.words.fontMetrics().lineSpacing())

    def show_result(self, result: Content | Note | None) -> None:
        super().show_result(None if isinstance(result, Note) else result)

    def present(self, content: Content) -> None:
        assert isinstance(content, Text)
        self.words.setText(shown(content))
        self._make_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.words.resize(self.size())
        self._make_room()

    def _make_room(self) -> None:
        needed = self.words.heightForWidth(self.width())
        most = self._lines * (self.words.fontMetrics().lineSpacing() + 1)
        self.setToolTip(as_tooltip(self.words.text()) if needed > most else "")
        if self.isVisible() and self.width() > 200 and min(needed, most) > self.height():
            self.setFixedHeight(min(needed, most))


class WordsSlot(Slot):
    def __init__(self, session: Session, key: str, *, scrolls: bool = True) -> None:
        super().__init__(session, key)
        self.words = label(wrap=True)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.set_body(column(scrolling(column(self.words, None, margins=(0, 4, 6, 0))) if scrolls else self.words))
        if not scrolls:
            self.message.setMaximumHeight(40)

    def present(self, content: Content) -> None:
        assert isinstance(content, Text)
        self.words.setText(shown(content))
