"""The program as a process: it starts, or says why it cannot."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
# Runs main.py, and reports on the window once its file is analysed.
WATCH = """
import runpy
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

def look():
    window = next(each for each in QApplication.topLevelWidgets() if hasattr(each, "session"))
    if window.session.is_open and window.session.fitted:
        print(ascii(window.windowTitle()), window.workspace.navigation.item(0).text(), window.session.fitted.kept)
        window.close()
    else:
        QTimer.singleShot(20, look)

QApplication.exec = staticmethod(lambda run=QApplication.exec: QTimer.singleShot(0, look) or run())
runpy.run_path("main.py", run_name="__main__")
"""
NO_EGL = """
import runpy, sys

class Broken:
    def find_spec(self, name, *_):
        if name == "PySide6.QtWidgets":
            raise ImportError("libEGL.so.1: cannot open shared object file")

sys.meta_path.insert(0, Broken())
runpy.run_path("main.py", run_name="__main__")
"""


def launch(home, *arguments, **changes):
    folders = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"), str(home))
    environment = {name: value for name, value in (os.environ | folders | changes).items() if value}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8", timeout=120, check=False
    )


@linux_only
def test_a_file_given_as_an_argument_is_opened(tmp_path):
    done = launch(tmp_path, "-c", WATCH, "resources/examples/wine.csv", "--lang", "es")
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("'wine.csv")
    assert done.stdout.endswith("Datos 3\n")


@linux_only
def test_with_no_display_it_says_what_to_do(tmp_path):
    done = launch(tmp_path, "main.py", "--lang", "en", DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM="")
    assert done.returncode == 2
    assert "no display" in done.stderr
    assert "eigenscope analyze" in done.stderr


def test_a_missing_system_library_is_named(tmp_path):
    done = launch(tmp_path, "-c", NO_EGL, "--lang", "en")
    assert done.returncode == 2
    assert "libEGL.so.1" in done.stderr
    assert "apt install" in done.stderr
    assert "Traceback" not in done.stderr
