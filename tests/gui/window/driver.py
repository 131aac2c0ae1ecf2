"""Works the window as a user does: through mouse and key events on what is visible."""

import time

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLineEdit, QMenu

from gui import pages
from tests.gui.plots import pointer

LEFT, NONE = pointer.LEFT, pointer.NONE


class Driver:
    def __init__(self, window):
        self.window, self.session = window, window.session

    @property
    def page(self):
        return self.window.workspace.page

    @property
    def settings(self):
        return self.window.workspace.settings

    @property
    def project(self):
        return self.session.project

    @property
    def messages(self):
        return (self.window.workspace or self.window).problems.messages

    def wait(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            self.breathe()

    def breathe(self):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.001)

    def settle(self):
        for _ in range(3):
            self.breathe()
            self.wait(lambda: not self.session.worker.jobs)

    def example(self, key):
        self.window.files.open_example(key)
        self.settle()

    def open(self, path):
        self.window.files.open_path(path)
        self.settle()

    def go(self, page):
        navigation = self.window.workspace.navigation
        item = navigation.item(list(pages.TITLES).index(page))
        self.click(navigation.viewport(), navigation.visualItemRect(item).center())

    def click(self, widget, at=None, keys=NONE):
        assert widget.isVisible()
        assert widget.isEnabled()
        box = isinstance(widget, QAbstractButton) and QPoint(8, widget.height() // 2)
        QTest.mouseClick(widget, LEFT, keys, at or box or widget.rect().center())
        self.settle()

    def press(self, text, within=None):
        """The button that says so."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        self.click(next(each for each in buttons if each.isVisible() and each.text().strip() == text))

    def key(self, key, widget=None, keys=NONE):
        QTest.keyClick(widget or QApplication.focusWidget(), key, keys)
        self.settle()

    def shortcut(self, keys):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        self.settle()

    def type(self, widget, text, enter=True):
        widget.setFocus()
        widget.selectAll()
        QTest.keyClicks(widget, text)
        if enter:
            self.key(Qt.Key.Key_Return, widget)
        self.settle()

    def pick(self, picker, text):
        self.click(picker)
        view = picker.view()
        index = picker.model().index(next(at for at in range(picker.count()) if text in picker.itemText(at)), 0)
        view.setCurrentIndex(index)
        self.key(Qt.Key.Key_Return, view)

    def menu(self, opener, *texts):
        """Go through the entries that say so, from a button's menu or, with no button, the one that is open."""
        if opener:
            opener.menu().popup(opener.mapToGlobal(QPoint()))
        for text in texts:
            self.wait(lambda: isinstance(QApplication.activePopupWidget(), QMenu))
            menu = QApplication.activePopupWidget()
            action = next(each for each in menu.actions() if each.text() == text)
            assert action.isEnabled()
            submenu = next((each for each in menu.findChildren(QMenu) if each.title() == text), None)
            menu.setActiveAction(action)
            if submenu:
                self.wait(submenu.isVisible)
            else:
                self.key(Qt.Key.Key_Return, menu)

    def tab(self, key):
        tabs = next(each for each in self.page.all_tabs if key in each.offered)
        if tabs.buttons[key].isVisible():
            self.click(tabs.buttons[key])
        else:
            self.menu(tabs.more, tabs.buttons[key].text())
        return self.page.slots[key]

    def setting(self, field, text):
        fold = self.settings.folds[field]
        if not fold.heading.isChecked():
            self.click(fold.heading)
        self.pick(self.settings.pickers[field], text)

    def column(self, name, part="tick", keys=NONE):
        """Click a line of the list of variables: its "tick", its "name" or its "role"."""
        lines = self.settings.variables.list
        index = lines.columns.index(lines.columns.names.index(name))
        lines.scrollTo(index)
        box = lines.visualRect(index)
        self.click(
            lines.viewport(), QPoint({"tick": 8, "name": 50, "role": box.right() - 6}[part], box.center().y()), keys
        )

    def cell(self, key, row, column, keys=NONE):
        table = self.page.slots[key].table
        index = table.cells.index(row, column)
        table.scrollTo(index)
        self.click(table.viewport(), table.visualRect(index).center(), keys)

    def text(self, key, row, column):
        return self.page.slots[key].table.cells.cell(row, column).text

    def plot(self, key):
        return self.page.slots[key].plot

    def drag(self, key, *points, keys=NONE):
        """Through points in the figure's own coordinates."""
        plot = self.plot(key)
        path = [plot.to_widget(x, y) for x, y in points]
        pointer.press(plot, path[0], keys)
        for at in path[1:]:
            pointer.move(plot, at)
            self.settle()
        pointer.release(plot, path[-1], keys)
        self.settle()

    @property
    def dialog(self):
        return next((each for each in self.window.findChildren(QDialog) if each.isVisible()), None)

    def answer(self, text):
        dialog = self.dialog
        self.type(dialog.findChild(QLineEdit), text, enter=False)
        self.click(dialog.go)

    def choose_file(self, path):
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()
