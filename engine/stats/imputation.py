"""Filling gaps by regularised iterative PCA (Josse and Husson 2012), as missMDA::imputePCA run to convergence."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import progress
from ..arrays import Bools, Floats
from .folds import decompose
from .moments import column_moments, row_blocks
from .simulation import decomposition_seconds

MOST_STEPS = 1000
# The largest change of a filled value, in deviations of its column, at which the iteration stops.
TOLERANCE = 1e-7

# The reconstruction of the part of the table that has gaps, from its current values.
Fit = Callable[[Floats], Floats]


class Imputed(NamedTuple):
    values: Floats
    components: int  # as used: at most n − 2 and p − 1, so that something is left to measure the noise by
    converged: bool


def impute(values: Floats, components: int, *, scale: bool = True) -> Imputed:
    """`values` with each NaN filled. No column may be constant or empty. With no components, gaps get the mean."""
    n, p = values.shape
    k = max(min(components, n - 2, p - 1), 0)
    gaps = np.isnan(values)
    mean, deviations = column_moments(values)
    table = values - mean
    table[gaps] = 0
    converged = True
    if k and gaps.any():
        # Only the rows, or in a wide table the columns, that have gaps are gone over at each step.
        changing = gaps.any(axis=0 if p > n else 1)
        part = (slice(None), changing) if p > n else (changing, slice(None))
        fit = _wide_fit(table[:, ~changing], p, k, scale) if p > n else _tall_fit(table[~changing], n, k, scale)
        table[part], converged = _iterate(table[part], gaps[part], deviations[part[1]], fit)
    table += mean
    np.copyto(table, values, where=~gaps)
    return Imputed(table, k, converged)


def fill_others(completed: Floats, components: int, values: Floats, *, scale: bool = True) -> Floats:
    """Other rows' `values`, with each gap where the iteration would settle if it learned nothing from them."""
    if not np.isnan(values).any():
        return values
    fit = decompose(completed, standardise=scale)
    n, p = len(completed), int(np.isfinite(fit.data.scale).sum())
    vectors = fit.leading(max(min(components, n - 2, p - 1), 0))[0]
    k = vectors.shape[1]
    # Some noise is always allowed for, so that a row with fewer values than components still has one answer.
    shares = np.minimum(_shares(np.append(fit.spectrum.eigenvalues, 0), n, p, k), 1 - 1e-10) if k else np.empty(0)
    units, filled = np.nan_to_num(fit.data.scale, posinf=0), values.copy()
    for rows in row_blocks(values):
        gaps = np.isnan(values[rows])
        known = np.where(gaps, 0, (values[rows] - fit.data.mean) / fit.data.scale) @ vectors
        system = np.diag(1 / shares.clip(1e-100)) - (vectors.T * gaps[:, None]) @ vectors
        scores = np.linalg.solve(system, known[:, :, None])[:, :, 0]
        np.copyto(filled[rows], scores @ vectors.T * units + fit.data.mean, where=gaps)
    return filled


def imputation_seconds(n: int, p: int) -> float:
    """A rough cost, for 30 steps with a gap in every row."""
    return 30 * (4e-9 * n * p + 2 * decomposition_seconds(n, p))


def _iterate(part: Floats, gaps: Bools, deviations: Floats, fit: Fit) -> tuple[Floats, bool]:
    part = np.ascontiguousarray(part)
    cells = np.flatnonzero(gaps)
    units = deviations[cells % part.shape[1]]
    done = 0.0
    for _ in range(MOST_STEPS):
        progress.report(done)
        filled = fit(part).take(cells)
        change = float(np.abs((filled - part.take(cells)) / units).max())
        part.put(cells, filled)
        if change < TOLERANCE:
            return part, True
        done = max(done, np.log(change) / np.log(TOLERANCE))
    return part, False


def _tall_fit(complete: Floats, n: int, k: int, scale: bool) -> Fit:
    sums, products = complete.sum(axis=0), complete.T @ complete

    def fit(rows: Floats) -> Floats:
        mean = (sums + np.ones(len(rows)) @ rows) / n
        cross = products + rows.T @ rows - n * np.outer(mean, mean)
        spread = np.sqrt(np.diag(cross)) if scale else np.ones_like(mean)
        vectors, kept = _shrunk(cross / np.outer(spread, spread), n, len(mean), k)
        weights, back = vectors / spread[:, None], (vectors * kept).T * spread
        fitted: Floats = (rows @ weights - mean @ weights) @ back
        fitted += mean
        return fitted

    return fit


def _wide_fit(complete: Floats, p: int, k: int, scale: bool) -> Fit:
    def gram(centred: Floats) -> Floats:
        scaled = centred / np.sqrt(np.einsum("ij,ij->j", centred, centred)) if scale else centred
        return scaled @ scaled.T

    products = gram(complete)

    def fit(columns: Floats) -> Floats:
        mean = columns.mean(axis=0)
        centred = columns - mean
        vectors, kept = _shrunk(products + gram(centred), len(columns), p, k)
        fitted: Floats = np.matmul(vectors * kept, vectors.T @ centred, out=centred)
        fitted += mean
        return fitted

    return fit


def _shrunk(cross: Floats, n: int, p: int, k: int) -> tuple[Floats, Floats]:
    """The first k eigenvectors of a cross-product, and the share of each component that is not noise."""
    squares, vectors = np.linalg.eigh(cross)
    return vectors[:, -k:], _shares(squares[::-1], n, p, k)[::-1]


def _shares(squares: Floats, n: int, p: int, k: int) -> Floats:
    """From every eigenvalue, largest first."""
    squares = np.maximum(squares, 1e-16 * squares[0])
    noise = n * p / min(p, n - 1) * squares[k:].sum() / ((n - 1 - k) * (p - k))
    shares: Floats = 1 - min(noise, squares[k]) / squares[:k]
    return shares
