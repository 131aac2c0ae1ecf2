"""Eigenscope, started as main.py starts it: read FILE, fit, and put the biplot on screen. "pan" as for Orange."""

import os
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3]))

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication

import main


def watch():
    window = next(each for each in QApplication.topLevelWidgets() if hasattr(each, "workspace"))
    if window.workspace and window.session.page != "biplot":
        window.session.page_wanted.emit("biplot")
    slot = window.workspace and window.workspace.page.slots.get("biplot")
    if not slot or slot.content is None or slot.plot.busy:
        QTimer.singleShot(5, watch)
        return
    window.grab()
    if panning:
        from tests.gui.plots import pointer

        frames, start_at = [], slot.plot.frame_box().topLeft().toPoint() + QPoint(12, 12)
        pointer.press(slot.plot, start_at)
        for step in range(1, 40):
            start = time.perf_counter()
            pointer.move(slot.plot, start_at + QPoint(3 * step, step))
            slot.plot.grab()
            frames.append(time.perf_counter() - start)
        print(1000 * statistics.median(frames), flush=True)
    os._exit(0)


def run_and_watch(run=QApplication.exec):
    QTimer.singleShot(0, watch)
    return run()


panning = sys.argv[2:] == ["pan"]
del sys.argv[2:]
QApplication.exec = staticmethod(run_and_watch)
main.main()
