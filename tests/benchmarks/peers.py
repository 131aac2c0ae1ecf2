"""Eigenscope against Orange and scikit-learn, each in an environment of its own that is made on the first run."""

import os
import subprocess
import sys
import time
import venv
from pathlib import Path

from tests.benchmarks.data import csv_file

RUNS = Path(__file__).parent / "runs"
ROOT = RUNS.parents[2]
PACKAGES = {"orange": ["orange3", "PyQt6", "PyQt6-WebEngine"], "sklearn": ["pandas", "scikit-learn"]}


def python_of(peer, folder):
    python = folder / peer / "bin" / "python"
    if not python.exists():
        venv.create(folder / peer, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES[peer]], check=True)
    return python


def once(folder, command):
    """The process's seconds, peak megabytes and output."""
    homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"), str(folder / "home"))
    environment, start = {**os.environ, **homes, "QT_QPA_PLATFORM": "offscreen"}, time.perf_counter()
    process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    printed, (_, status, usage) = process.stdout.read(), os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024, printed


def best(folder, *command):
    """Of three runs, or of one that takes more than ten seconds."""
    first = once(folder, command)
    return first if first[0] > 10 else min(first, once(folder, command), once(folder, command))


def show(work, ours, theirs, unit="s", memory=""):
    print(f"| {work} | {ours:.2f} {unit} | {theirs:.2f} {unit} | {theirs / ours:.1f}× | {memory} |", flush=True)


def against_sklearn(folder):
    peer = python_of("sklearn", folder)
    for shape in ("tall", "wide", "square"):
        sides = ((sys.executable, "ours"), (peer, "sklearn"))
        show(
            f"Python call, {shape}",
            *(float(once(folder, [python, RUNS / "fit.py", side, shape])[2]) for python, side in sides),
        )
    for shape in ("tall", "wide"):
        file = csv_file(folder, shape)
        theirs = best(folder, peer, RUNS / "script.py", file)
        for printed, flags in (("eigenvalues", ["--table", "eigenvalues"]), ("whole summary", [])):
            ours = best(folder, sys.executable, ROOT / "main.py", "analyze", file, *flags)
            show(
                f"Command line, {printed}, {shape}",
                ours[0],
                theirs[0],
                memory=f"{ours[1]:.0f} MB against {theirs[1]:.0f}",
            )


def against_orange(folder):
    sides = ((sys.executable, RUNS / "ours.py"), (python_of("orange", folder), RUNS / "orange.py"))
    for shape in ("small", "mid", "tall", "wide"):
        ours, theirs = (best(folder, *side, csv_file(folder, shape)) for side in sides)
        show(f"Launch to biplot, {shape}", ours[0], theirs[0], memory=f"{ours[1]:.0f} MB against {theirs[1]:.0f}")
    show(
        "A frame while panning, tall",
        *(float(once(folder, [*side, csv_file(folder, "tall"), "pan"])[2]) for side in sides),
        "ms",
    )
