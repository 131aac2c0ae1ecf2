"""Frame times of the window, in milliseconds: python -m tests.benchmarks.frames [ROWS...]

The window is 1366 × 768, on a table of ten variables and three groups. A frame is one pointer event and all that
follows until its answer is painted, background work included. Each cell gives the median and the worst. A dense
cloud is first stretched from its last image, so "sharp after" is the further wait for the exact one.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, QSettings
from PySide6.QtWidgets import QApplication

from engine import analyze
from engine.figures import Arrows, Points
from gui import app, pages, preferences
from gui.window import Window
from tests.gui.plots import pointer
from tests.gui.window.driver import Driver

FRAMES = 60


def table(rows):
    random = np.random.default_rng(0)
    groups = random.integers(3, size=rows)
    hidden = random.normal(size=(rows, 3)) + 2 * np.eye(3)[groups]
    values = hidden @ random.normal(size=(3, 10)) + random.normal(size=(rows, 10))
    return pd.DataFrame(values).add_prefix("v").assign(group=pd.Categorical.from_codes(groups, ["a", "b", "c"]))


def around(centre, radius):
    turns = np.linspace(0, 6, FRAMES)
    return [centre + QPoint(int(radius * np.cos(turn)), int(radius * np.sin(turn))) for turn in turns]


class Stopwatch(Driver):
    def frame(self, action, *arguments):
        start = time.perf_counter()
        action(*arguments)
        while self.session.worker.jobs:
            QApplication.processEvents()
            # Like an idle event loop, leave the interpreter to the worker.
            time.sleep(0.0001)
        # The first turn asks for the paint, and the second makes sure of it.
        QApplication.processEvents()
        QApplication.processEvents()
        return 1000 * (time.perf_counter() - start)

    def sharpen(self, plot):
        start = time.perf_counter()
        while plot.busy:
            QApplication.processEvents()
        return 1000 * (time.perf_counter() - start)

    def dragged(self, plot, path):
        pointer.press(plot, path[0])
        return [self.frame(pointer.move, plot, at) for at in path[1:]], self.frame(pointer.release, plot, path[-1])

    def visit(self, page):
        self.go(page)
        self.sharpen(plot := self.plot(page))
        return plot, self.page.slots[page].content.marks

    def biplot(self):
        plot, marks = self.visit("biplot")
        middle, corner = plot.to_widget(0, 0), plot.frame_box().bottomLeft().toPoint() + QPoint(15, -15)
        arrows = next(mark for mark in marks if isinstance(mark, Arrows))
        yield "hover, points", [self.frame(pointer.move, plot, at) for at in around(middle, 120)]
        hovers = [
            (self.frame(pointer.move, plot, plot.to_widget(x, y)), self.sharpen(plot))
            for x, y in zip(arrows.x, arrows.y, strict=True)
        ]
        yield from zip(("hover, arrows", "  sharp after"), zip(*hovers, strict=True), strict=True)
        yield "pan", self.dragged(plot, [corner, *around(corner + QPoint(40, -40), 40)])[0]
        yield "  sharp after", [self.sharpen(plot)]
        plot.reset_view()
        self.sharpen(plot)
        yield "zoom", [self.frame(pointer.wheel, plot, middle, turn) for turn in [30] * 40 + [-30] * 20]
        yield "  sharp after", [self.sharpen(plot)]
        plot.reset_view()
        self.session.use_tool("lasso")
        lassos = [(self.dragged(plot, around(middle, radius))[1], self.sharpen(plot)) for radius in (40, 100, 160)]
        assert len(self.session.selection.rows)
        yield from zip(("lasso", "  sharp after"), zip(*lassos, strict=True), strict=True)
        self.session.use_tool("pan")
        self.session.stop_or_deselect()

    def geometry(self):
        plot, marks = self.visit("geometry")
        grip = next(mark for mark in marks if isinstance(mark, Points) and mark.hollow)
        angle = self.project.view.angle
        path = [plot.to_widget(grip.x[0], grip.y[0]), *around(plot.to_widget(0, 0), 150)]
        yield "axis drag", self.dragged(plot, path)[0]
        assert self.project.view.angle != angle


def measure(rows):
    window = Window("en")
    window.resize(1366, 768)
    window.show()
    user = Stopwatch(window)
    user.session.open(analyze(table(rows), group="group").project)
    user.settle()
    user.wait(lambda: len(window.workspace.pages) == len(pages.TITLES))
    results = [*user.biplot(), *user.geometry()]
    window.close_now()
    return results


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    app.configure(application)
    sizes = [int(rows) for rows in sys.argv[1:]] or [1_000, 100_000, 1_000_000]
    with tempfile.TemporaryDirectory() as home:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        preferences.data_folder = lambda: Path(home)
        columns = [measure(rows) for rows in sizes]
    print(f"{'rows':<16}" + "".join(f"{rows:>16,}" for rows in sizes))
    for line in zip(*columns, strict=True):
        print(f"{line[0][0]:<16}" + "".join(f"{np.median(ms):.1f} / {max(ms):.1f}".rjust(16) for _, ms in line))


if __name__ == "__main__":
    main()
