"""Ranks, and correlations and covariances of a table with gaps (NaN), each pair over the rows that have both."""

from typing import NamedTuple

import numpy as np

from .. import progress
from ..arrays import Bools, Floats, Ints

# psych::cor.smooth raises eigenvalues under the first figure to the second.
SMALLEST_EIGENVALUE = 1e-12
RAISED_EIGENVALUE = 1e-10
CELLS_AT_A_TIME = 2**18


class UndefinedPair(ValueError):
    """Two columns share too few rows, or one of them is constant over the rows that they share."""

    def __init__(self, first: int, second: int, shared: int) -> None:
        super().__init__(first, second, shared)
        self.columns, self.shared = (first, second), shared


class Pairwise(NamedTuple):
    matrix: Floats
    counts: Ints  # rows behind each entry


def ranks(values: Floats) -> Floats:
    """Ranks from 1 within each column. Ties share their mean rank, and gaps stay gaps."""
    n, p = values.shape
    result = np.empty((p, n))
    step = max(CELLS_AT_A_TIME // n, 1)
    for start in range(0, p, step):
        progress.report(start / p)
        order, below, through = _ties(np.ascontiguousarray(values[:, start : start + step].T))
        np.put_along_axis(result[start : start + step], order, (below + through + 1) / 2, axis=1)
    result[np.isnan(values.T)] = np.nan
    return result.T


def pearson(values: Floats, *, covariance: bool = False) -> Pairwise:
    """As R's `cor` and `cov` with use = "pairwise": means and deviations are those of each pair's own rows."""
    n, p = values.shape
    # Any value of a column serves to take out a large offset; the median also keeps whole numbers exact.
    centre = np.nanmedian(values, axis=0)
    counts, sums, squares, products = np.zeros((4, p, p))
    step = max(CELLS_AT_A_TIME // p, 256)
    for start in range(0, n, step):
        progress.report(start / n)
        block = values[start : start + step] - centre
        gaps = np.isnan(block)
        block[gaps] = 0
        present = 1.0 - gaps
        counts += present.T @ present
        sums += block.T @ present
        squares += np.square(block).T @ present
        products += block.T @ block
    require_pairs(counts < 2, counts)
    products -= sums * sums.T / counts
    if covariance:
        return Pairwise(products / (counts - 1), counts.astype(np.intp))
    spread = squares - sums**2 / counts
    require_pairs(spread <= 1e-13 * squares, counts)
    return _correlations(products, spread, counts)


def spearman(values: Floats) -> Pairwise:
    """As R's `cor(method = "spearman", use = "pairwise")`: each pair is ranked afresh over its own rows."""
    present = np.ascontiguousarray(~np.isnan(values.T))
    if present.all():
        return pearson(ranks(values))
    p, n = present.shape
    order, *sorted_bounds = _ties(np.ascontiguousarray(values.T))
    below, through = np.empty((2, p, n), np.intp)
    for bounds, in_order in zip((below, through), sorted_bounds, strict=True):
        np.put_along_axis(bounds, order, in_order, axis=1)

    counts, spread, products = np.zeros((3, p, p))
    step = max(CELLS_AT_A_TIME // n, 1)
    for i in range(p):
        for start in range(i, p, step):
            progress.report(1 - (1 - i / p) ** 2)
            others = slice(start, start + step)
            shared = present[others] & present[i]
            first = _centred_ranks(shared, order[i : i + 1], below[i : i + 1], through[i : i + 1])
            second = _centred_ranks(shared, order[others], below[others], through[others])
            counts[i, others] = counts[others, i] = shared.sum(axis=1)
            products[i, others] = products[others, i] = np.vecdot(first, second)
            spread[i, others], spread[others, i] = np.vecdot(first, first), np.vecdot(second, second)
    require_pairs(spread == 0, counts)
    return _correlations(products, spread, counts)


def pairwise_seconds(n: int, p: int, *, ranked: bool = False) -> float:
    """A rough cost of `pearson`, or of `spearman` on a table with gaps."""
    return 2e-4 + n * p * (3e-8 + p * (1.2e-8 if ranked else 1.5e-10)) + 5e-5 * p + 3e-8 * p**2


def smoothed(matrix: Floats) -> tuple[Floats, bool]:
    """A correlation or covariance matrix without negative eigenvalues, as psych::cor.smooth, and whether it had any.

    The diagonal is kept. A matrix that is merely singular is left as it is.
    """
    deviations = np.sqrt(np.diag(matrix))
    eigenvalues, vectors = np.linalg.eigh(matrix / np.outer(deviations, deviations))
    if eigenvalues[0] > -SMALLEST_EIGENVALUE * eigenvalues[-1]:
        return matrix, False
    root = vectors * np.sqrt(np.where(eigenvalues < SMALLEST_EIGENVALUE, RAISED_EIGENVALUE, eigenvalues))
    root *= (deviations / np.linalg.norm(root, axis=1))[:, None]
    mended = root @ root.T
    np.fill_diagonal(mended, np.diag(matrix))
    return mended, True


def strongest_pair(matrix: Floats) -> tuple[int, int]:
    """The row and column of the largest correlation above the diagonal, of either sign; (0, 1) if all are zero."""
    return divmod(max(int(np.abs(np.triu(matrix, 1)).argmax()), 1), len(matrix))


def require_pairs(undefined: Bools, counts: Floats) -> None:
    """Raise for the first pair that the p × p mask marks; a column that fails alone is paired with itself."""
    if undefined.any():
        alone = np.diag(np.diag(undefined))
        first, second = sorted(np.argwhere(alone if alone.any() else undefined)[0].tolist())
        raise UndefinedPair(first, second, int(counts[first, second]))


def _correlations(products: Floats, spread: Floats, counts: Floats) -> Pairwise:
    root = np.sqrt(spread)
    matrix = np.clip(products / (root * root.T), -1, 1)
    np.fill_diagonal(matrix, 1)
    return Pairwise(matrix, counts.astype(np.intp))


def _ties(columns: Floats) -> tuple[Ints, Ints, Ints]:
    """For p × n columns: the sorting order and, in that order, how many values are below each, and not above it."""
    order = np.argsort(columns, axis=1)
    ordered = np.take_along_axis(columns, order, axis=1)
    n = columns.shape[1]
    edges = np.ones((len(columns), n + 1), bool)
    edges[:, 1:-1] = ordered[:, 1:] != ordered[:, :-1]
    below = np.maximum.accumulate(np.where(edges[:, :-1], np.arange(n), 0), axis=1)
    through = np.minimum.accumulate(np.where(edges[:, :0:-1], np.arange(n, 0, -1), n), axis=1)[:, ::-1]
    return order, below, through


def _centred_ranks(shared: Bools, order: Ints, below: Ints, through: Ints) -> Floats:
    """Twice the deviation from the mean rank among the shared rows, and 0 elsewhere. Counting spares a new sort."""
    pairs, n = shared.shape
    passed = np.zeros((pairs, n + 1), np.int32)
    lines = np.arange(pairs)[:, None]
    np.cumsum(shared.take(order + lines * n), axis=1, out=passed[:, 1:])
    doubled = passed.take(below + lines * (n + 1)) + passed.take(through + lines * (n + 1)) - passed[:, -1:]
    centred: Floats = (doubled * shared).astype(np.float64)
    return centred
