"""Sets the application up, and runs its window."""

import gc
import logging
import os
import sys
import threading
from importlib import import_module
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from engine.about import VERSION

from . import preferences
from .appearance import icon
from .window import Window


class _FinderFiles(QObject):
    """macOS hands over a double-clicked or dropped file as an event, not as an argument."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.files.open_path(Path(event.file()))
        return False


def configure(application: QApplication) -> None:
    application.setOrganizationName("Eigenscope")
    application.setApplicationName("Eigenscope")
    application.setApplicationVersion(VERSION)
    application.setDesktopFileName("eigenscope")
    application.setStyle("Fusion")
    application.setWindowIcon(icon("eigenscope"))
    # The window takes the interpreter back from a busy worker after each call into Qt, so the wait must be short.
    sys.setswitchinterval(0.0005)
    # The collector runs in whichever thread trips it, and Qt objects may only die in the main one.
    gc.freeze()
    gc.disable()
    collector = QTimer(application, interval=1000)
    collector.timeout.connect(_collect)
    collector.start()


def run(application: QApplication, file: Path | None, language: str | None) -> int:
    configure(application)
    _start_log()
    window = Window(language)
    sys.excepthook = lambda kind, error, trace: window.session.report(error)
    if sys.platform == "darwin":
        application.installEventFilter(_FinderFiles(window))
    if file:
        window.files.open_path(file)
    # On a small screen the frame would push the window's foot out of sight.
    roomy = window.screen().availableSize().height() > window.height() + 60
    window.setWindowState(Qt.WindowState.WindowNoState if roomy else Qt.WindowState.WindowMaximized)
    window.show()
    QTimer.singleShot(30, window, prepare_plots)
    status = application.exec()
    if window.session.worker.threads:
        # A cancelled job may be deep in a library call, where it can be neither stopped nor safely torn down.
        logging.shutdown()
        os._exit(status)
    return status


def prepare_plots() -> None:
    """Import the slow libraries while the file is read or the user looks around, rather than at their first click."""
    import_module("gui.results.figure")
    QTimer.singleShot(1500, threading.Thread(target=import_module, args=["scipy.special"], daemon=True).start)


def _collect() -> None:
    young, middle, old = gc.get_count()
    if young > 700:
        gc.collect(2 if old > 5 else 1 if middle > 5 else 0)


def _start_log() -> None:
    try:
        log = preferences.private_folder() / preferences.LOG
        handler: logging.Handler = RotatingFileHandler(log, maxBytes=2**20, backupCount=1, encoding="utf-8")
    except OSError:
        handler = logging.StreamHandler()
    logging.basicConfig(handlers=[handler], format=f"%(asctime)s Eigenscope {VERSION} %(levelname)s %(message)s")
