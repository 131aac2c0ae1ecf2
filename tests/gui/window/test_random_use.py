"""Random use of the window. For a long run, set EIGENSCOPE_ACTIONS=1000, and EIGENSCOPE_SEED to vary it."""

import gc
import os
import random
from dataclasses import replace

import numpy as np
import psutil
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QFileDialog, QMenu

from engine.analysis import Analysis
from engine.examples import EXAMPLES
from engine.tables import Table
from gui import pages
from gui.plots import PlotView
from tests.gui.plots import pointer
from tests.gui.window.samples import TOWNS, factors, spectra

ACTIONS, SEED = int(os.environ.get("EIGENSCOPE_ACTIONS", 150)), int(os.environ.get("EIGENSCOPE_SEED", 1))
KEYS = [
    Qt.Key.Key_Down,
    Qt.Key.Key_Left,
    Qt.Key.Key_Space,
    Qt.Key.Key_Delete,
    Qt.Key.Key_7,
    Qt.Key.Key_Return,
    Qt.Key.Key_Escape,
]


class Monkey:
    def __init__(self, user, files):
        self.user, self.files, self.random = user, files, random.Random(SEED)

    def act(self):
        user = self.user
        if popup := QApplication.activePopupWidget():
            self.use_popup(popup)
        elif dialog := user.dialog:
            self.leave(dialog)
        elif not user.session.is_open:
            self.open()
        else:
            acts = {
                self.button: 9,
                self.pick: 7,
                self.item: 7,
                self.plot: 7,
                self.page: 5,
                self.key: 3,
                self.command: 3,
                self.open: 1,
            }
            self.random.choices(list(acts), list(acts.values()))[0]()

    def any(self, kind):
        found = [each for each in self.user.window.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self.random.choice(found) if found else None

    def within(self, widget):
        return QPoint(self.random.randrange(max(widget.width(), 1)), self.random.randrange(max(widget.height(), 1)))

    def use_popup(self, popup):
        entries = [each for each in popup.actions() if each.isEnabled() and not each.isSeparator()]
        if isinstance(popup, QMenu) and entries:
            popup.setActiveAction(self.random.choice(entries))
            QTest.keyClick(popup, Qt.Key.Key_Return)
        else:
            popup.close()

    def leave(self, dialog):
        buttons = [] if isinstance(dialog, QFileDialog) else dialog.findChildren(QAbstractButton)
        buttons = [
            each
            for each in buttons
            if each.isVisible() and each.isEnabled() and each.text() in ("OK", "Don't save", "Generate")
        ]
        QTest.mouseClick(buttons[0], pointer.LEFT) if buttons else dialog.reject()

    def open(self):
        choice, files = self.random.choice([*self.files, *EXAMPLES]), self.user.window.files
        files.open_example(choice) if choice in EXAMPLES else files.open_path(choice)

    def page(self):
        self.user.session.page_wanted.emit(self.random.choice(list(pages.TITLES)))

    def button(self):
        button = self.any(QAbstractButton)
        if menu := getattr(button, "menu", lambda: None)():
            menu.popup(button.mapToGlobal(QPoint()))
        else:
            QTest.mouseClick(button, pointer.LEFT, pointer.NONE, QPoint(8, button.height() // 2))

    def pick(self):
        # Those that are folded away too.
        picker = self.random.choice([self.any(QComboBox), *self.user.settings.pickers.values()])
        if picker:
            QTest.keyClick(picker, self.random.choice([Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Home]))

    def item(self):
        view = self.any(QAbstractItemView)
        view.setFocus()
        QTest.mouseClick(view.viewport(), pointer.LEFT, pointer.NONE, self.within(view.viewport()))

    def plot(self):
        if plot := self.any(PlotView):
            pointer.move(plot, self.within(plot))
            pointer.wheel(plot, self.within(plot), self.random.choice([0, 0, 120, -120]))
            pointer.drag(plot, *(self.within(plot) for _ in range(self.random.choice([1, 4]))))

    def key(self):
        QTest.keyClick(QApplication.focusWidget() or self.user.window, self.random.choice(KEYS))

    def command(self):
        if self.random.random() < 0.25:
            self.user.session.set(
                prepare=self.random.choice([[], [], ["snv"], ["log"], ["pareto"], ["savgol:3:1", "top:4"]])
            )
        else:
            self.user.window.trigger(
                self.random.choice([*["undo"] * 8, *["redo"] * 3, "reload", "close", "copy-table"])
            )


def assert_nothing_is_stale(user):
    session = user.session
    fresh = Analysis(session.project).settle()
    assert (fresh.problem is None) == (session.analysis.problem is None)
    for slot in user.page.visible_slots():
        if isinstance(slot.content, Table) and not slot.output.slow:
            expected = slot.output.build(
                fresh, replace(session.project.view, select=tuple((session.selection.rows + 1).tolist()))
            )
            assert list(map(str, slot.content.rows)) == list(map(str, expected.rows))
            if (cells := expected.whole()).dtype != object:
                np.testing.assert_allclose(slot.content.whole(), cells, rtol=1e-7, atol=1e-7)


def test_random_use_raises_nothing_shows_nothing_stale_and_keeps_memory_level(user, write, tmp_path):
    survey = (factors(60) + 3).round().clip(1, 5).mask(np.random.default_rng(0).random((60, 6)) < 0.05)
    files = [
        write("towns.csv", TOWNS),
        write("survey.csv", survey.to_csv()),
        write("spectra.csv", spectra(12).to_csv()),
        write("empty.csv", ""),
    ]
    monkey, sizes = Monkey(user, files), []
    for count in range(ACTIONS):
        monkey.act()
        user.breathe()
        # The other actions arrive while the window is still working.
        if count % 3 == 0:
            user.settle()
            if user.session.is_open and user.session.analysis:
                assert_nothing_is_stale(user)
        if count in (ACTIONS // 2, ACTIONS - 1):
            gc.collect()
            sizes.append(psutil.Process().memory_info().rss / 2**20)
    print(f"Memory halfway and at the end: {sizes[0]:.0f} and {sizes[1]:.0f} MB")
    assert sizes[1] < sizes[0] + 150
    assert sum(isinstance(each, Analysis) for each in gc.get_objects()) < 30
