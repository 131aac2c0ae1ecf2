"""The main window. All that it shows is rebuilt from the Session, so language and theme change without a restart."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from engine.text import Label

from . import appearance, language, pages, preferences
from .actions import actions
from .exports import Exports
from .files import Files
from .keeper import Keeper
from .menus import MenuBar, ToolBar
from .panels.problems import ProblemBar
from .panels.status import StatusBar
from .panels.welcome import Welcome
from .session import Session
from .widgets import clear, column, framed
from .workspace import Workspace

if TYPE_CHECKING:
    from .panels.lesson import Course


class Window(QMainWindow):
    def __init__(self, spoken: str | None = None) -> None:
        super().__init__()
        self.session = Session(self)
        self.keeper = Keeper(self.session)
        self.files, self.exports = Files(self.session, self.keeper), Exports(self.session, self.keeper)
        self.commands = actions(self)
        self.preferred = {"language": spoken or preferences.get("language"), "theme": preferences.get("theme")}
        self.presenting = False
        self.course: Course | None = None
        self.workspace: Workspace | None = None
        self._may_close = False
        self._middle = column(spacing=0)
        self.setAcceptDrops(True)
        self.session.opened.connect(self._fill)
        self.session.action_wanted.connect(self.trigger)
        self.keeper.changed.connect(self._name)
        QApplication.styleHints().colorSchemeChanged.connect(self._build)
        self._build()
        self.setMinimumSize(1000, 600)
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 860)))
        self.keeper.offer_recovery()

    @property
    def work_name(self) -> str:
        return self.session.project.dataset.name if self.session.is_lent else self.keeper.name

    def trigger(self, key: str) -> None:
        if self.commands[key].enabled():
            self.commands[key].run()

    def result(self, kind: str) -> Any:
        """The key and content of the table or figure in hand: the focused one, the last with a menu, or the largest."""
        page = self.workspace.page if self.workspace else None
        slots = [
            slot
            for slot in (page.visible_slots() if page else ())
            if slot.output.kind == kind and slot.content is not None
        ]
        focus, in_hand = QApplication.focusWidget(), self.session.result_in_hand
        best = max(
            slots,
            key=lambda slot: (
                bool(focus and slot.isAncestorOf(focus)),
                slot.key == in_hand,
                slot.width() * slot.height(),
            ),
            default=None,
        )
        return best and (best.output.key, best.content)

    def prefer(self, name: str, value: str) -> None:
        self.preferred[name] = value
        preferences.put(name, value)
        # Once the menu that asked for it has closed.
        QTimer.singleShot(0, self, self._build)

    def toggle_presentation(self) -> None:
        self.presenting = not self.presenting
        QTimer.singleShot(0, self, self._build)

    def toggle_lesson(self) -> None:
        from .panels.lesson import Course

        if self.session.is_lent:
            self.session.take_back()
        else:
            self.course = Course(self.session)
            self.course.start(on_own_data=False)

    def focus_search(self) -> None:
        self.toolbar.search.setFocus()
        self.toolbar.search.selectAll()

    def show_manual(self, section: Label = "") -> None:
        from .dialogs.help import Manual

        Manual(section or (pages.TITLES[self.session.page] if self.session.is_open else ""))

    def show_about(self) -> None:
        from .dialogs.help import About

        About()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open_path(next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.keeper.is_unsaved and not self._may_close:
            event.ignore()
            self.keeper.before_leaving(self.close_now)
        else:
            self.keeper.close()

    def close_now(self) -> None:
        self._may_close = True
        self.close()

    def _build(self) -> None:
        language.use(self.preferred["language"])
        appearance.use(self.preferred["theme"], presenting=self.presenting)
        self._empty()
        self.menus = MenuBar(self)
        self.setMenuBar(self.menus)
        self.toolbar, self.status, self._middle = ToolBar(self, self.menus), StatusBar(self.session), column(spacing=0)
        self.setCentralWidget(framed(column(self.toolbar, (self._middle, 1), spacing=0)))
        self.setStatusBar(self.status)
        self._fill()

    def _workspace(self) -> Workspace:
        assert self.workspace
        return self.workspace

    def _empty(self) -> None:
        if self.workspace:
            self.session.page_wanted.disconnect(self.workspace.show_page)
            self.session.output_wanted.disconnect(self.workspace.show_output)
        self.workspace = None
        clear(self._middle)

    def _fill(self) -> None:
        self._empty()
        middle = QWidget()
        if self.session.is_open:
            lesson = self.course.panel(self._workspace) if self.course and self.session.is_lent else None
            middle = self.workspace = Workspace(self.session, self.exports, lesson, presenting=self.presenting)
        else:
            self.welcome, self.problems = Welcome(self.files, self.trigger), ProblemBar(self.session)
            middle.setLayout(column(self.problems, (self.welcome, 1)))
        self._middle.addWidget(middle, 1)
        middle.show()
        (self.workspace.navigation if self.workspace else self.welcome.buttons["open"]).setFocus()
        self._name()

    def _name(self) -> None:
        # Qt takes [*] for where the mark of unsaved work goes, unless it is doubled.
        name = self.work_name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Eigenscope" if name else "Eigenscope[*]")
        self.setWindowModified(self.keeper.is_unsaved and not self.session.is_lent)
        self.toolbar.sync()
