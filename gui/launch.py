"""Starts Qt, or says in plain words why it cannot start. Importing this module does not load Qt."""

import ctypes
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.cli import Chore
from engine.problems import UserError
from engine.text import Joined, Locale, Text
from engine.writers.document import Document

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from engine.figures import Figure, Panels
    from engine.picture import PictureStyle

_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0"
)


def open_window(file: Path | None, locale: Locale, language: str | None) -> int:
    application = _application(locale, [])
    from . import app

    return app.run(application, file, language)


def draw(content: "Figure | Panels | Document", locale: Locale, suffix: str, style: "PictureStyle") -> bytes:
    """The file of a figure, or the PDF of a report. It needs no display, and in the window any thread may call it."""
    _application(locale, ["-platform", "offscreen"])
    from .paged import pdf
    from .plots import render

    return pdf(content, style) if isinstance(content, Document) else render(content, locale, suffix, style)


def _self_test(locale: Locale) -> int:
    from . import selftest

    return selftest.run(locale, draw)


def _change_shortcut(locale: Locale, *, wanted: bool) -> int:
    from . import shortcut

    print(locale.text(shortcut.add() if wanted else shortcut.remove()))
    return 0


CHORES = (
    Chore("--self-test", Text("Check that this installation works."), _self_test),
    Chore("--add-shortcut", Text("Put Eigenscope among your applications."), partial(_change_shortcut, wanted=True)),
    Chore("--remove-shortcut", Text("Remove the shortcut to Eigenscope."), partial(_change_shortcut, wanted=False)),
)


def _application(locale: Locale, arguments: list[str]) -> "QApplication":
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise UserError(_missing_library(error)) from None
    if isinstance(running := QApplication.instance(), QApplication):
        return running

    def on_message(kind: QtMsgType, context: object, message: str) -> None:
        # Qt aborts as soon as this returns from a fatal message, so there is no raising an error from here.
        if kind == QtMsgType.QtFatalMsg:
            print(locale.text(_why_no_window()), file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(on_message)
    application = QApplication(["eigenscope", *arguments])
    qInstallMessageHandler(None)
    return application


def _why_no_window() -> Text:
    from PySide6.QtCore import QLibraryInfo

    plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)) / "platforms" / "libqxcb.so"
    if os.environ.get("DISPLAY") and plugin.exists():
        try:
            ctypes.CDLL(str(plugin))
        except OSError as error:
            return _missing_library(error)
    return Joined(
        Text("Eigenscope found no display to open its window on. Start it from a desktop, or connect with “ssh -X”."),
        _without_window(),
    )


def _missing_library(error: Exception) -> Text:
    return Joined(
        Text("Eigenscope cannot draw, because a system library that Qt needs is missing: {cause}", cause=str(error)),
        Text("On Debian or Ubuntu, install it with: {command}", command=f"sudo apt install {_PACKAGES}"),
        _without_window(),
        separator="\n",
    )


def _without_window() -> Text:
    return Text("Tables need no window: run “eigenscope analyze FILE”.")
