"""Reading large CSV files, against pandas and numpy: `python -m tests.benchmarks.reading [FOLDER]`.

The files (1.2 GB in all) are kept in FOLDER if one is given. Each time is the best of three, without imports.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from engine.readers import read, read_frame
from tests.benchmarks.data import SHAPES, csv_file


def seconds(work, *arguments, **keywords):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work(*arguments, **keywords)
        times.append(time.perf_counter() - start)
    return min(times)


def main(folder):
    for name in ("tall", "wide"):
        shape, point, comma = SHAPES[name], csv_file(folder, name), folder / f"{name}-comma.csv"
        if not comma.exists():
            comma.write_bytes(point.read_bytes().translate(bytes.maketrans(b",.", b";,")))
        expected = np.loadtxt(point, delimiter=",", skiprows=1)
        peers = {"pandas": seconds(pd.read_csv, point), "numpy": seconds(np.loadtxt, point, delimiter=",", skiprows=1)}
        print(f"{name} {shape}: " + ", ".join(f"{peer} {taken:.2f} s" for peer, taken in peers.items()))
        for path in (point, comma):
            assert np.array_equal(read(path).numbers, expected)
            taken = seconds(read, path)
            print(f"  {path.name}: {taken:.2f} s, {taken / min(peers.values()):.2f} × the faster peer")
        frame = pd.DataFrame(expected).add_prefix("x")
        print(f"  as a DataFrame: {seconds(read_frame, frame) * 1000:.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
