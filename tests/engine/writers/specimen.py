"""A small table with awkward names, for every kind of export."""

import numpy as np
import pandas as pd

NAMES = ["=1+1", "<b>x</b>", 'a"); quit("', "bell\x07\nline", "<r><t>y</t></r>", "{0.__class__} λ\\"]


def frame(rows=12):
    random = np.random.default_rng(3)
    values = random.normal(size=(rows, 2)) @ random.normal(size=(2, 6)) + random.normal(size=(rows, 6)) / 2
    names = [f"{NAMES[row % 6]}{row}" for row in range(rows)]
    return pd.DataFrame(values, columns=NAMES).assign(name=names)
