"""Parallel analysis and the polychoric matrix against psych, as ratios taken in one run. Needs R with psych.

python -m tests.benchmarks.survey [FILE]

FILE is an SPSS or CSV file of ordinal items; without it, 2,571 answers to 23 items are simulated.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from engine.stats.polychoric import MOST_CATEGORIES, polychoric
from engine.stats.retention import parallel
from engine.stats.spectrum import of_matrix
from tests.reference.thesis import factor_data

DRAWS = 100
# Forked workers count towards R's processor time.
R_SCRIPT = """
suppressMessages(library(psych))
x <- as.matrix(read.csv(commandArgs(TRUE)[1], header = FALSE))
invisible(capture.output(taken <- system.time(result <- suppressWarnings({call}))))
cat(taken[3], sum(taken[-3], na.rm = TRUE), format(result, digits = 15))
"""


def in_r(call, values):
    """Wall and processor seconds, and the result."""
    with tempfile.TemporaryDirectory() as folder:
        table, script = Path(folder, "table.csv"), Path(folder, "script.R")
        np.savetxt(table, values, delimiter=",")
        script.write_text(R_SCRIPT.format(call=call))
        numbers = np.array(subprocess.check_output(["Rscript", script, table], text=True).split(), float)
    return numbers[:2], numbers[2:]


def here(work):
    """The median wall and processor seconds of five runs, and the result."""
    seconds = []
    for _ in range(5):
        start = np.array([time.perf_counter(), time.process_time()])
        result = work()
        seconds.append([time.perf_counter(), time.process_time()] - start)
    return np.median(seconds, axis=0), np.ravel(result)


def compare(name, target, values, work, call):
    (ours, result), (theirs, expected) = here(work), in_r(call, values)
    print(f"{name}, {len(values):,} × {values.shape[1]}: results differ by {np.abs(result - expected).max():.1e}")
    for clock, mine, peer in zip(("wall", "processor"), ours, theirs, strict=True):
        print(f"  {clock:9} {mine:7.4f} s, psych {peer:6.2f} s: {peer / mine:4.0f}× (target {target}×)")


def read_items(path):
    frame = pyreadstat.read_sav(path)[0] if path.lower().endswith(".sav") else pd.read_csv(path).select_dtypes("number")
    return frame.loc[:, frame.nunique().between(2, MOST_CATEGORIES)].to_numpy(float)


def main():
    rng = np.random.default_rng(0)
    table = factor_data(rng, 2000, 100, [0.6] * 8)[0]
    compare(
        f"Parallel analysis, {DRAWS} draws",
        100,
        table,
        lambda: parallel(of_matrix(np.corrcoef(table.T)).eigenvalues, *table.shape, draws=DRAWS).kept,
        f'fa.parallel(x, fa = "pc", n.iter = {DRAWS}, plot = FALSE)$ncomp',
    )
    simulated = 1.0 + np.digitize(factor_data(rng, 2571, 23, [0.9] * 4)[0], [-1.6, -0.4, 0.7, 1.9])
    items = read_items(sys.argv[1]) if len(sys.argv) > 1 else simulated
    compare("Polychoric matrix", 10, items, lambda: polychoric(items).matrix, "polychoric(x, progress = FALSE)$rho")


if __name__ == "__main__":
    main()
