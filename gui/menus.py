"""The menu bar and the toolbar."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu, QMenuBar, QSizePolicy

from engine import glances
from engine.examples import EXAMPLES
from engine.text import LANGUAGES, Label, Text

from . import pages, preferences
from .language import on_button, tr
from .reshaping import fill_table_menu
from .selection import fill_selection_menu
from .session import Selection
from .widgets import add_entry, button, label, live_menu, menu_button, row, styled
from .worker import Job

if TYPE_CHECKING:
    from .window import Window

THEMES = {"": Text("As the system"), "light": Text("Light"), "dark": Text("Dark")}
EXPORTS = (
    *("export-word", "export-pdf", "export-html", "", "export-figure", "export-four", ""),
    *("export-workbook", "export-table", "export-scores", "", "export-r", "export-python"),
)
ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


class MenuBar(QMenuBar):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, session = window, window.session
        self.entries: dict[str, QAction] = {}
        file = self.addMenu(tr("&File"))
        self.add(file, ("open", "paste", "type"))
        self._submenu(file, Text("Recent files"), self._fill_recent)
        self._submenu(file, Text("Examples"), self.fill_examples)
        self.add(file, ("", "save", "save-as"))
        self.add(file.addMenu(on_button(Text("Export"))), EXPORTS)
        self.add(file, ("", "close", "quit"))
        self.add(self.addMenu(tr("&Edit")), ("undo", "redo", "", "copy-table", "copy-figure", "", "find", "stop"))
        self._data = self.addMenu(tr("&Data"))
        self.add(self._data, ("preview", "reload", "new-samples", ""))
        self._submenu(self._data, Text("Change the table"), lambda menu: fill_table_menu(menu, session))
        self._submenu(self._data, Text("Selection"), lambda menu: fill_selection_menu(menu, session))
        view = self.addMenu(tr("&View"))
        self._pages = []
        for number, (key, title) in enumerate(pages.TITLES.items(), start=1):
            self._pages.append(entry := view.addAction(on_button(title), QKeySequence(f"Ctrl+{number % 10}")))
            entry.triggered.connect(lambda checked=False, key=key: session.page_wanted.emit(key))
        view.addSeparator()
        self._decimals = self._submenu(view, Text("Decimals"), self._fill_decimals)
        self._submenu(view, Text("Theme"), lambda menu: self._fill_preference(menu, "theme", THEMES))
        self._submenu(
            view,
            "Language · Idioma",
            lambda menu: self._fill_preference(menu, "language", {"": THEMES[""], **LANGUAGES}),
        )
        self.add(view, ("presentation",))
        self.add(self.addMenu(tr("&Help")), ("lesson", "manual", "glossary", "", "about"))
        for menu in self.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            self.grey_out_in(menu)
        session.opened.connect(self._follow_opening)
        self._follow_opening()

    def add(self, menu: QMenu, keys: Sequence[str]) -> None:
        """An empty key is a separator."""
        for key in keys:
            if not key:
                menu.addSeparator()
                continue
            if key not in self.entries:
                action = self._window.commands[key]
                entry = self.entries[key] = QAction(on_button(action.text), self)
                entry.setMenuRole(ROLES.get(key, QAction.MenuRole.NoRole))
                entry.setShortcuts(
                    [QKeySequence(action.shortcut)]
                    if isinstance(action.shortcut, str)
                    else QKeySequence.keyBindings(action.shortcut)
                )
                entry.triggered.connect(lambda checked=False, key=key: self._window.trigger(key))
            menu.addAction(self.entries[key])

    def grey_out_in(self, menu: QMenu) -> None:
        """Only while it is open: a shortcut's command checks for itself, so nothing has to follow every change."""
        menu.aboutToShow.connect(lambda: self._enable(lambda key: self._window.commands[key].enabled()))
        menu.aboutToHide.connect(lambda: self._enable(lambda key: True))

    def _enable(self, applies: Callable[[str], object]) -> None:
        for key, entry in self.entries.items():
            entry.setEnabled(bool(applies(key)))

    def _follow_opening(self) -> None:
        for each in (self._data.menuAction(), self._decimals.menuAction(), *self._pages):
            each.setEnabled(self._window.session.is_open)

    def fill_examples(self, menu: QMenu) -> None:
        for key, example in EXAMPLES.items():
            add_entry(menu, example.title, partial(self._window.files.open_example, key))
        self.add(menu, ("", "cloud"))

    def _submenu(self, menu: QMenu, title: Label, fill: Callable[[QMenu], object]) -> QMenu:
        submenu = live_menu(QMenu(on_button(title), menu), fill)
        menu.addMenu(submenu)
        return submenu

    def _fill_recent(self, menu: QMenu) -> None:
        for path in preferences.recent_files():
            add_entry(menu, f"{path.name}  ({path.parent.name})", partial(self._window.files.open_path, path))
        if menu.isEmpty():
            add_entry(menu, Text("No recent files"), lambda: None, enabled=False)

    def _fill_decimals(self, menu: QMenu) -> None:
        session = self._window.session
        for count in (None, 2, 3, 4, 5, 6, 7, 10):
            chosen = session.project.view.decimals == count
            add_entry(menu, count or Text("Automatic"), partial(session.set_view, decimals=count), checked=chosen)

    def _fill_preference(self, menu: QMenu, name: str, choices: Mapping[str, Label]) -> None:
        for key, text in choices.items():
            add_entry(menu, text, partial(self._window.prefer, name, key), checked=self._window.preferred[name] == key)


class ToolBar(QFrame):
    def __init__(self, window: "Window", menus: MenuBar) -> None:
        super().__init__()
        self._window = window
        texts = {
            "open": Text("Open"),
            "save": Text("Save"),
            "undo": Text("Undo"),
            "redo": Text("Redo"),
            "lesson": Text("Lesson"),
        }
        self.buttons = {
            key: button(text, partial(window.trigger, key), "primary" if key == "lesson" else "flat")
            for key, text in texts.items()
        }
        self.examples = menu_button(Text("Examples"), menus.fill_examples, "flat")
        self.export = menu_button(Text("Export"), lambda menu: menus.add(menu, EXPORTS), "flat")
        menus.grey_out_in(self.export.menu())
        self.title = label(muted=True)
        self.title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.search = QLineEdit(placeholderText=tr("Find a row or variable"), clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.setFixedWidth(210)
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.search.textChanged.connect(self._find)
        opening, save, undo, redo, lesson = self.buttons.values()
        parts = (opening, self.examples, save, 14, undo, redo, 14, self.export, (self.title, 1), self.search, 8, lesson)
        styled(self, "toolbar").setLayout(row(*parts, spacing=2, margins=(8, 3, 12, 7)))

    def sync(self) -> None:
        window = self._window
        for key, each in self.buttons.items():
            each.setEnabled(bool(window.commands[key].enabled()))
        self.export.setEnabled(window.session.is_open)
        self.search.setVisible(window.session.is_open)
        self.buttons["lesson"].setText(tr("End the lesson") if window.session.is_lent else tr("Lesson"))
        self.title.setText(window.work_name + (f"  ·  {tr('not saved')}" if window.isWindowModified() else ""))

    def _find(self, typed: str) -> None:
        session = self._window.session
        if not typed.strip():
            session.worker.drop("search")
            session.set_selection(Selection())
        elif analysis := session.fitted:
            job = Job(None, lambda found: session.set_selection(Selection(*found)), session.report)
            session.worker.run("search", lambda: glances.search(analysis, typed), job)
