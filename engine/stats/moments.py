"""Means and deviations of columns, and a way through the rows that keeps temporaries small."""

from collections.abc import Iterator
from contextlib import nullcontext

import numpy as np

from .. import progress
from ..arrays import Bools, Floats
from .cores import single_threaded_blas
from .spectrum import BLOCK_CELLS, Centred, column_means

# A spread or a sum below this fraction of the values' size is rounding error.
ROUNDING = 1e-14


def row_blocks(values: Floats, least: int = 16) -> Iterator[slice]:
    count, width = values.shape
    step = max(BLOCK_CELLS // max(width, 1), least)
    with single_threaded_blas() if count > step else nullcontext():
        for start in range(0, count, step):
            progress.report(start / count)
            yield slice(start, start + step)


def varies(mean: Floats, deviation: Floats) -> Bools:
    return deviation > ROUNDING * np.abs(mean)


def column_moments(values: Floats) -> tuple[Floats, Floats]:
    """The mean and standard deviation of each column's present values. Both are 0 where there are too few."""
    mean = column_means(values)
    present = np.full(len(mean), len(values))
    if np.isnan(mean).any():
        gaps = np.isnan(values)
        present -= gaps.sum(axis=0)
        # Measuring from one of the column's own values keeps a constant column exactly constant.
        origin = np.nan_to_num(np.fmax.reduce(values))
        mean = origin + np.sum(values - origin, axis=0, where=~gaps) / np.maximum(present, 1)
        values = np.where(gaps, mean, values)
    squares = Centred(values, mean, np.ones_like(mean)).column_squares()
    return mean, np.sqrt(squares / np.maximum(present - 1, 1))
