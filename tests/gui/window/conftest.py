import gc
import logging

import pytest
from PySide6.QtCore import QLocale, QSettings, Qt
from PySide6.QtWidgets import QApplication, QDialog

from gui import app, preferences
from gui.window import Window
from tests.gui.window.driver import Driver


@pytest.fixture(scope="session")
def configured(qapp):
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QLocale.setDefault(QLocale("en_GB"))
    app.configure(qapp)


@pytest.fixture
def start(configured, qtbot, tmp_path, monkeypatch, caplog):
    """Opens windows for a user with a home of their own, and fails the test if one logs an error or leaks a thread."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(preferences, "data_folder", lambda: tmp_path / "data")
    drivers = []

    def open_window(language="en"):
        window = Window(language)
        window.resize(1366, 768)
        window.show()
        drivers.append(Driver(window))
        drivers[-1].settle()
        return drivers[-1]

    yield open_window
    for driver in drivers:
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in driver.window.findChildren(QDialog):
            dialog.reject()
        driver.window.close_now()
        driver.wait(lambda driver=driver: not driver.session.worker.threads)
        driver.window.deleteLater()
        driver.breathe()
    gc.collect()
    assert not [record.exc_text for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


@pytest.fixture
def user(start):
    return start()


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write_file
