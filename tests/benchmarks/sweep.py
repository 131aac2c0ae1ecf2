"""Every page, tab, reader and export on unlike shapes: how long each takes, and how long the window stalls."""

import resource
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pyreadstat
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from engine import analyze, storage
from engine.outputs import CATALOGUE
from engine.writers.export import export
from gui import app, launch, pages
from gui.window import Window
from tests.benchmarks import data
from tests.gui.window.driver import Driver

WORST = 4


def table(rows, columns):
    return pd.DataFrame(data.values(rows, columns).round(4)).add_prefix("v")


def survey():
    frame, random = table(200_000, 12), np.random.default_rng(1)
    frame = frame.mask(random.random(frame.shape) < 0.005)
    return frame.assign(name=[f"person {row}" for row in frame.index], site=[f"site {row % 40}" for row in frame.index])


def singular():
    frame = table(3_000, 40)
    return frame.assign(**{f"sum{at}": frame.iloc[:, at : at + 3].sum(axis=1) for at in range(5)})


TABLES = {
    "30 × 8": lambda: table(30, 8),
    "5,000 × 300": lambda: table(5_000, 300),
    "200,000 × 12, gaps, text, 40 groups": survey,
    "60 × 20,000": lambda: table(60, 20_000),
    "3,000 × 45, singular": singular,
    "1,000,000 × 50": lambda: table(1_000_000, 50),
    "500 × 50,000": lambda: table(500, 50_000),
}


def worst(title, found):
    ranked = sorted(found.items(), key=lambda item: -item[1])[:WORST]
    print(
        f"  {title}: median {1000 * np.median(list(found.values())):.0f} ms; worst",
        ", ".join(f"{key} {1000 * value:.0f}" for key, value in ranked),
        flush=True,
    )


class Stopwatch:
    """A timer in the running window, whose longest wait is the longest stall of the event loop."""

    def __init__(self, user):
        self.user, self.times, self.stalls, self.cancels = user, {}, {}, {}
        self.last = self.longest = 0
        self.timer = QTimer(interval=1)
        self.timer.timeout.connect(self.tick)
        self.timer.start()

    def tick(self):
        now = time.perf_counter()
        self.longest, self.last = max(self.longest, now - self.last), now

    def time(self, name, action):
        worker = self.user.session.worker
        start = self.last = time.perf_counter()
        self.longest = 0
        action()
        self.user.wait(lambda: not worker.jobs or time.perf_counter() - start > 3)
        if worker.jobs and name != "open":
            cancelled = time.perf_counter()
            worker.cancel()
            self.user.breathe()
            self.cancels[name] = time.perf_counter() - cancelled
        self.user.wait(lambda: not worker.jobs)
        QApplication.processEvents()
        self.tick()
        self.times[name], self.stalls[name] = time.perf_counter() - start, self.longest
        self.user.wait(lambda: not worker.threads)


def through_the_window(user, path):
    watch, session = Stopwatch(user), user.session
    watch.time("open", lambda: user.window.files.open_path(path))
    opening = watch.times.pop("open")
    watch.time("response", lambda: session.set(response="v0"))
    for page in pages.TITLES:
        watch.time(f"page {page}", lambda page=page: session.page_wanted.emit(page))
        for tabs in user.page.all_tabs:
            first = tabs.current
            for key in [key for key in tabs.offered if key != first and tabs.isVisible()]:
                watch.time(key, lambda tabs=tabs, key=key: tabs.choose(key))
            tabs.choose(first)
            user.settle()
    session.page_wanted.emit("biplot")
    user.settle()
    for name, value in (
        ("matrix", "covariance"),
        ("flip", 1),
        ("components", 3),
        ("rotation", "varimax"),
        ("exclude", "v1"),
        ("prepare", "snv"),
    ):
        watch.time(f"set {name}", lambda name=name, value=value: session.set(**{name: value}))
    watch.time("undo", session.undo)
    watch.time("select", lambda: session.select("row", np.arange(0, session.project.dataset.row_count, 3)))
    print(f"  Opening: {opening:.2f} s")
    worst("On screen", {name: taken for name, taken in watch.times.items() if name not in watch.cancels})
    worst("Stalls", watch.stalls)
    if watch.cancels:
        worst("Cancelled after 3 s, freed in", watch.cancels)
    watch.timer.stop()
    session.open(None)
    user.settle()


def timed(work, *arguments, **keywords):
    start = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - start


def without_the_window(frame, path, folder):
    result = analyze(frame, response="v0")
    small = [key for key in result.tables if not (CATALOGUE[key].slow or CATALOGUE[key].follows_selection)]
    times = {}
    for key in small:
        try:
            times[key] = timed(result.table, key)
        except ValueError:
            continue
    worst("Python call, whole tables", times)
    command = [sys.executable, "main.py", "analyze", path]
    worst(
        "Command line",
        {
            form: timed(subprocess.run, [*command, "--format", form], capture_output=True, check=True)
            for form in ("text", "json")
        },
    )
    kinds = [("analysis", suffix) for suffix in (".docx", ".pdf", ".html", ".R", storage.SUFFIX)] + [("data", ".csv")]
    # Spreadsheets of many millions of cells take minutes, whoever writes them.
    modest = frame.size < 2_000_000 and frame.shape[1] < 16_000
    kinds += [("analysis", ".xlsx"), ("data", ".xlsx"), ("data", ".sav")] * modest
    written = {
        f"{what}{suffix}": timed(
            export, what, result.project, result.analysis, folder / f"{what}{suffix}", result.locale, launch.draw
        )
        for what, suffix in kinds
    }
    worst("Exports", written)
    if modest:
        pyreadstat.write_dta(frame, folder / "data.dta")
        worst(
            "Readers",
            {suffix: timed(analyze, folder / f"data{suffix}") for suffix in (".csv", ".xlsx", ".sav", ".dta")},
        )


def main(folder, only=""):
    application = QApplication.instance() or QApplication(["sweep", "-platform", "offscreen"])
    app.configure(application)
    user = Driver(Window("en"))
    user.window.resize(1366, 768)
    user.window.show()
    app.prepare_plots()
    for number, (name, make) in enumerate(TABLES.items()):
        if only in name:
            print(name, flush=True)
            frame, path = make(), folder / f"sweep-{number}.csv"
            if not path.exists():
                frame.to_csv(path, index=False)
            through_the_window(user, path)
            without_the_window(frame, path, folder)
    user.window.close_now()


def growth():
    """Run it in a process of its own: the peak memory is the process's."""
    for rows in (1_000_000, 10_000_000):
        frame = pd.DataFrame(data.values(rows, 50), copy=False)
        taken = min(timed(lambda frame=frame: analyze(frame, components=10).table("scores")) for _ in range(2))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        print(
            f"{rows:,} × 50: {taken:.2f} s, peak {peak / 2**20:.0f} MB, {peak / (8 * frame.size):.1f} times its numbers"
        )
        del frame
