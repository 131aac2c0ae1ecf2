"""The window's middle while something is open: the list of pages, the page, and the settings."""

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QListWidget, QStackedLayout, QWidget

from engine.outputs import CATALOGUE

from . import pages
from .appearance import font, px
from .exports import Exports
from .language import shown, tr
from .pages.page import Page
from .panels.problems import ProblemBar
from .panels.settings import SettingsPanel
from .session import Session
from .widgets import column, framed, row, styled

PAGES_WIDTH, SETTINGS_WIDTH = 164, 242
# The lesson takes its room from the list of pages, so that the page itself is as wide as ever.
LESSON_WIDTH = 44
IDLE_MILLISECONDS = 200


class Workspace(QWidget):
    def __init__(self, session: Session, exports: Exports, lesson: QWidget | None, *, presenting: bool) -> None:
        super().__init__()
        self._session, self._exports = session, exports
        self.pages: dict[str, Page] = {}
        self.navigation = styled(QListWidget(), "pages")
        self.navigation.setAccessibleName(tr("Pages"))
        self.navigation.addItems([shown(title) for title in pages.TITLES.values()])
        for place in range(len(pages.TITLES)):
            self.navigation.item(place).setSizeHint(QSize(60, px(36)))
        self.navigation.currentRowChanged.connect(lambda place: self.show_page(list(pages.TITLES)[place]))
        self.problems, self.settings = ProblemBar(session), SettingsPanel(session)
        self._stack = QStackedLayout()
        left = framed(column(self.navigation, margins=(7, 12, 7, 0)), "left")
        left.setFixedWidth(px(PAGES_WIDTH - LESSON_WIDTH + 8) if lesson or presenting else PAGES_WIDTH)
        right = framed(
            column(*[(lesson, 4)] if lesson else [], (self.settings, 1), spacing=0, margins=(1, 0, 0, 0)), "right"
        )
        right.setFixedWidth(px(SETTINGS_WIDTH + LESSON_WIDTH * bool(lesson)))
        self.setLayout(row(left, (column(self.problems, (self._stack, 1), spacing=0), 1), right, spacing=0))
        self.settings.setMinimumHeight(px(110))
        right.setVisible(bool(lesson) or not presenting)
        session.page_wanted.connect(self.show_page)
        session.output_wanted.connect(self.show_output)
        self.show_page(session.page)
        self._pointer = QCursor.pos()
        self._idle = QTimer(self, interval=IDLE_MILLISECONDS)
        self._idle.timeout.connect(self._make_next)
        self._idle.start()

    @property
    def page(self) -> Page:
        return self.pages[self._session.page]

    def show_output(self, key: str) -> None:
        """On this page if it has it, or else on its own."""
        self.show_page(self._session.page if self.page.has(key) else CATALOGUE[key].page)
        self.page.bring_forward(key)

    def show_page(self, key: str) -> None:
        self._make(key)
        self._session.page = key
        self._stack.setCurrentWidget(self.pages[key])
        for place, each in enumerate(pages.TITLES):
            self.navigation.item(place).setFont(font(bold=each == key))
        self.navigation.blockSignals(True)
        self.navigation.setCurrentRow(list(pages.TITLES).index(key))
        self.navigation.blockSignals(False)
        self.navigation.viewport().update()

    def _make(self, key: str) -> None:
        if key not in self.pages:
            self.pages[key] = pages.make(key, self._session, self._exports)
            self._stack.addWidget(self.pages[key])

    def _make_next(self) -> None:
        """Making a page takes longer than filling it, so the others are made while the user is doing nothing."""
        waiting = [key for key in pages.TITLES if key not in self.pages]
        moving, self._pointer = QCursor.pos() != self._pointer, QCursor.pos()
        if not waiting or self.isHidden():
            self._idle.stop()
        elif not (self._session.worker.jobs or self._session.in_gesture or QApplication.mouseButtons() or moving):
            self._make(waiting[0])
            self.pages[waiting[0]].prepare()
