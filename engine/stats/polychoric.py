"""Two-step polychoric correlations (Olsson 1979), for all pairs at once, with the defaults of psych::polychoric.

If every item has the same highest answer, an item's thresholds come from all of its answers and empty cells stay
empty. Otherwise the thresholds come from each pair's own table, where an empty cell counts as half a row.
"""

from functools import cache

import numpy as np

from .. import progress
from ..arrays import Bools, Floats, Ints
from .correlation import CELLS_AT_A_TIME, Pairwise, require_pairs

MOST_CATEGORIES = 12
EMPTY_CELL = 0.5
LARGEST = 0.99999
# A threshold that stands for infinity.
FAR = 10.0
# Cell probabilities are differences of numbers near 1, and mean nothing below this.
IMPOSSIBLE = 1e-14
PAIRS_AT_A_TIME = 512
# Quadrature nodes that keep the bivariate normal integral exact to rounding up to each correlation (Genz 2004).
NODES = ((0.3, 6), (0.75, 12), (0.925, 20), (0.995, 48), (1.0, 128))


class TooManyCategories(ValueError):
    def __init__(self, column: int, categories: int) -> None:
        super().__init__(column, categories)
        self.column, self.categories = column, categories


def polychoric(values: Floats) -> Pairwise:
    """Each distinct value of a column is a category, and NaN is a gap. The matrix is not smoothed."""
    codes = _codes(values)
    tables = _tables(codes)
    p = len(tables)
    counts = tables.sum(axis=(2, 3))
    require_pairs((tables.sum(axis=3) > 0).sum(axis=2) < 2, counts)
    own_margins = np.einsum("iiaa->ia", tables) / np.diag(counts)[:, None]
    same_scale = _same_scale(values)
    matrix = np.eye(p)
    pairs = np.array(np.triu_indices(p, 1))
    for start in range(0, pairs.shape[1], PAIRS_AT_A_TIME):
        progress.report(start / pairs.shape[1])
        i, j = pairs[:, start : start + PAIRS_AT_A_TIME]
        cells = tables[i, j]
        if same_scale:
            margins = own_margins[i], own_margins[j]
        else:
            cells[_empty(cells)] = EMPTY_CELL
            margins = cells.sum(axis=2) / counts[i, j, None], cells.sum(axis=1) / counts[i, j, None]
        matrix[i, j] = matrix[j, i] = _most_likely(cells, _thresholds(margins[0]), _thresholds(margins[1]))
    return Pairwise(matrix, counts.astype(np.intp))


def polychoric_seconds(n: int, p: int) -> float:
    """A rough cost, for five-point items."""
    return 1e-3 + 2e-8 * n * p + (5 * p) ** 2 * (1.5e-11 * n + 2e-7)


def corrects_empty_cells(values: Floats) -> bool:
    """Whether any pair's table gets half rows, which bias the correlations of skewed items."""
    return not _same_scale(values) and bool(_empty(_tables(_codes(values))[np.triu_indices(values.shape[1], 1)]).any())


def _same_scale(values: Floats) -> bool:
    return bool(np.ptp(np.nanmax(values, axis=0)) == 0)


def _empty(tables: Floats) -> Bools:
    """The cells with no rows, among the answers that each pair's table has."""
    empty: Bools = tables.any(axis=2, keepdims=True) & tables.any(axis=1, keepdims=True) & (tables == 0)
    return empty


def _codes(values: Floats) -> Ints:
    """p × n category numbers from 0, and −1 for a gap."""
    codes = np.empty(values.shape[::-1], np.intp)
    for index, column in enumerate(values.T):
        progress.report(0)
        gaps = np.isnan(column)
        levels = np.unique(column[~gaps])
        if len(levels) > MOST_CATEGORIES:
            raise TooManyCategories(index, len(levels))
        codes[index] = (column > levels[:-1, None]).sum(axis=0, dtype=np.int8) - gaps
    return codes


def _tables(codes: Ints) -> Floats:
    """The p × p × c × c contingency tables, as one product of indicators."""
    p, n = codes.shape
    categories = max(int(codes.max()) + 1, 1)
    total = np.zeros((p * categories, p * categories))
    step = max(CELLS_AT_A_TIME // p, 256)
    for start in range(0, n, step):
        progress.report(0)
        chosen = codes[:, None, start : start + step] == np.arange(categories)[:, None]
        indicators = chosen.reshape(len(total), -1).astype(np.float32)
        total += indicators @ indicators.T
    return total.reshape(p, categories, p, categories).transpose(0, 2, 1, 3)


def _thresholds(shares: Floats) -> Floats:
    from scipy.special import ndtri

    running = np.cumsum(shares, axis=1)
    last = running >= running[:, -1:]
    # psych leaves the half rows out of the total, and fails where they take a threshold past 1. There they count.
    overflowing = (~last & (running > 1 - 1e-12)).any(axis=1, keepdims=True)
    running = np.where(last, 1, running / np.where(overflowing, running[:, -1:], 1))
    thresholds: Floats = np.clip(ndtri(running[:, :-1]), -FAR, FAR)
    return thresholds


def _most_likely(cells: Floats, rows: Floats, columns: Floats) -> Floats:
    """Newton's method on each table's log likelihood, kept inside a bracket of its maximum."""
    rho = np.zeros(len(cells))
    low, high = rho - LARGEST, rho + LARGEST
    active = np.arange(len(cells))
    for _ in range(60):
        now = rho[active]
        slope, curvature = _derivatives(cells[active], rows[active], columns[active], now)
        low[active] = np.where(slope > 0, now, low[active])
        high[active] = np.where(slope < 0, now, high[active])
        newton = now - slope / np.where(curvature < -1e-100, curvature, np.nan)
        inside = (newton >= low[active]) & (newton <= high[active])
        rho[active] = np.where(inside, newton, (low[active] + high[active]) / 2)
        # Newton's error is about the square of its last step.
        active = active[np.abs(rho[active] - now) > np.where(inside, 1e-5 * (1 - np.abs(now)), 1e-9)]
        if not len(active):
            break
    return rho


def _derivatives(cells: Floats, rows: Floats, columns: Floats, rho: Floats) -> tuple[Floats, Floats]:
    """The first two derivatives of the log likelihood in ρ."""
    from scipy.special import ndtr

    h, k, r = rows[:, :, None], columns[:, None, :], rho[:, None, None]
    product, half_squares = h * k, (h**2 + k**2) / 2
    # Φ₂(h, k; ρ) − Φ(h)Φ(k) is the integral of the density over the correlation, here over its arcsine.
    nodes, weights = _quadrature(next(count for limit, count in NODES if np.abs(rho).max() <= limit))
    sines = np.sin(np.arcsin(r) * nodes[:, None, None, None])
    heights = np.exp(np.maximum((product * sines - half_squares) / (1 - sines**2), -200))
    excess = np.einsum("n,npij->pij", weights, heights) * np.arcsin(r) / (2 * np.pi)
    row_shares, column_shares = (np.diff(ndtr(cuts), prepend=0, append=1) for cuts in (rows, columns))
    chances = row_shares[:, :, None] * column_shares[:, None, :] + _by_cell(excess)

    rest = 1 - r**2
    exponent = (product * r - half_squares) / rest
    density = np.exp(np.maximum(exponent, -200)) / (2 * np.pi * np.sqrt(rest))
    possible = np.where(chances > IMPOSSIBLE, chances, np.inf)
    first = _by_cell(density) / possible
    second = _by_cell(density * (r + product + 2 * r * exponent) / rest) / possible
    slope, curvature = (cells * first).sum(axis=(1, 2)), (cells * (second - first**2)).sum(axis=(1, 2))
    # A correlation under which an observed answer cannot happen is too strong.
    too_strong = ((cells > 0) & (chances <= IMPOSSIBLE)).any(axis=(1, 2))
    return np.where(too_strong, -rho, slope), np.where(too_strong, 0, curvature)


def _by_cell(corners: Floats) -> Floats:
    """Differences over each cell of a function given at the inner corners, and zero on the outer ones."""
    padded = np.zeros((len(corners), corners.shape[1] + 2, corners.shape[2] + 2))
    padded[:, 1:-1, 1:-1] = corners
    return np.diff(np.diff(padded, axis=1), axis=2)


@cache
def _quadrature(count: int) -> tuple[Floats, Floats]:
    """Gauss–Legendre nodes and weights on 0…1."""
    nodes, weights = np.polynomial.legendre.leggauss(count)
    return (nodes + 1) / 2, weights / 2
