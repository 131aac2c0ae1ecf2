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

SHAPES = {"tall": (1_000_000, 50), "wide": (500, 50_000)}


def write_files(point, comma, rows, columns):
    """Eight latent factors, unit noise and an offset for each column, with four decimals."""
    random = np.random.default_rng(0)
    loadings, offsets = random.normal(size=(8, columns)), random.normal(0, 10, columns)
    step = rows // 50
    with point.open("w") as file:
        file.write(",".join(f"x{column}" for column in range(columns)) + "\n")
        for _ in range(0, rows, step):
            block = random.normal(size=(step, 8)) @ loadings + random.normal(size=(step, columns)) + offsets
            np.savetxt(file, block, "%.4f", ",")
    comma.write_bytes(point.read_bytes().translate(bytes.maketrans(b",.", b";,")))


def seconds(work, *arguments, **keywords):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work(*arguments, **keywords)
        times.append(time.perf_counter() - start)
    return min(times)


def main(folder):
    for name, shape in SHAPES.items():
        point, comma = folder / f"{name}.csv", folder / f"{name}-comma.csv"
        if not comma.exists():
            write_files(point, comma, *shape)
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
