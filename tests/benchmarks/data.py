"""The benchmarks' data: eight latent factors, unit noise and an offset for each column."""

import numpy as np

SHAPES = {
    "small": (150, 4),
    "mid": (100_000, 50),
    "tall": (1_000_000, 50),
    "wide": (500, 50_000),
    "square": (20_000, 2_000),
}


def values(rows, columns):
    random = np.random.default_rng(0)
    loadings, offsets = random.normal(size=(8, columns)), random.normal(0, 10, columns)
    table = random.standard_normal((rows, columns))
    for part in np.array_split(table, 50):
        part += random.standard_normal((len(part), 8)) @ loadings + offsets
    return table


def csv_file(folder, name):
    """With four decimals. It is written once, and kept in the folder."""
    path = folder / f"{name}.csv"
    if not path.exists():
        header = ",".join(f"x{column}" for column in range(SHAPES[name][1]))
        np.savetxt(path.with_suffix(".part"), values(*SHAPES[name]), "%.4f", ",", header=header, comments="")
        path.with_suffix(".part").rename(path)
    return path
