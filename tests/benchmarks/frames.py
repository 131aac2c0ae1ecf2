"""Frame times of the plots, in milliseconds: python -m tests.benchmarks.frames

A frame is one pointer event and all that the event loop then does, painting included. Each cell gives the median
and the worst. "First show" is the longest turn of the event loop until the picture is exact.
"""

import os
import time

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from engine.text import ENGLISH
from gui.plots import PlotView
from gui.theme import LIGHT
from tests.gui.plots import pointer, specimens

FRAMES = 60
MIDDLE = QPoint(400, 320)


def timed(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - start)


def settle(view):
    turns = [timed(int)]
    while view.busy:
        turns.append(timed(int))
    return turns


def around(radius, centre=MIDDLE):
    return [
        centre + QPoint(int(radius * np.cos(turn)), int(radius * np.sin(turn))) for turn in np.linspace(0, 6, FRAMES)
    ]


def dragged(view, path):
    pointer.press(view, path[0])
    frames = [timed(pointer.move, view, at) for at in path[1:]]
    return frames, timed(pointer.release, view, path[-1])


def measure(figure, points=None):
    view = PlotView(LIGHT, ENGLISH)
    view.resize(800, 640)
    view.show()
    QApplication.processEvents()
    first = [timed(view.show_figure, figure), *settle(view)]
    results = {"first show": [max(first)], "exact after": [sum(first)]}
    results["hover"] = [timed(pointer.move, view, at) for at in around(120)]
    results["pan"], _ = dragged(view, around(60, QPoint(200, 520)))
    view.reset_view()
    settle(view)
    results["zoom"] = [timed(pointer.wheel, view, MIDDLE, 30 if step < FRAMES / 2 else -30) for step in range(FRAMES)]
    if points is not None:
        view.reset_view()
        view.set_tool("lasso")
        view.selected.connect(lambda _, rows, __: view.set_selection(rows, rows[:0]))
        settle(view)
        results["lasso"] = [dragged(view, around(150))[1]]
        view.set_selection(np.arange(0), np.arange(0))
        view.show_figure(specimens.geometry(15, points))
        view.handle_moved.connect(
            lambda _, __, x, y: view.show_figure(specimens.geometry(np.degrees(np.arctan2(y, x)), points))
        )
        settle(view)
        results["axis drag"], _ = dragged(view, [view.to_widget(9.66, 2.59), *around(200)])
    view.close()
    return results


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    measure(specimens.biplot())
    cases = {f"{n:,} rows": (specimens.biplot(n), specimens.cloud(n)) for n in (1_000, 100_000, 1_000_000)}
    cases["500 spectra × 2,000"] = (specimens.spectra(),)
    for index, (name, case) in enumerate(cases.items()):
        results = measure(*case)
        if not index:
            print(" " * 20 + "".join(f"{heading:>14}" for heading in results))
        cells = [f"{np.median(ms):.1f} / {max(ms):.1f}" if len(ms) > 1 else f"{ms[0]:.0f}" for ms in results.values()]
        print(f"{name:<20}" + "".join(f"{cell:>14}" for cell in cells))
    application.quit()


if __name__ == "__main__":
    main()
