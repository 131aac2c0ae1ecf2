"""Rules for how many components to keep. Eigenvalues are the non-null ones, largest first.

The `_seconds` functions are rough costs on one core of a laptop, for refusing what cannot be afforded.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple

import numpy as np

from .. import progress
from ..arrays import Floats, Ints
from .simulation import DRAWS, SEED, decomposition_seconds, repeated

PERCENTILE = 95
# Eigenvalues that equal a threshold within rounding count as equal on every computer.
TIE = 1e-12


class Rule(NamedTuple):
    """How many components a rule keeps, which may be none, and the curve that it judged by."""

    kept: int
    curve: Floats


def kaiser(eigenvalues: Floats, n: int, p: int) -> Rule:
    """Eigenvalues above the mean one, and at least the first."""
    curve = np.full(len(eigenvalues), eigenvalues.sum() / min(n - 1, p))
    return Rule(max(above(eigenvalues, curve).kept, 1), curve)


def cumulative_percent(eigenvalues: Floats, percent: float) -> Rule:
    """The fewest components that reach `percent`. The curve is the cumulative percent."""
    curve = 100 * np.cumsum(eigenvalues) / eigenvalues.sum()
    return Rule(len(curve) if percent >= 100 else int((curve < percent * (1 - TIE)).sum()) + 1, curve)


def broken_stick(eigenvalues: Floats, n: int, p: int) -> Rule:
    """The curve is the expected lengths when the total variance is broken at random into min(n − 1, p) pieces."""
    pieces = max(min(n - 1, p), len(eigenvalues))
    return above(eigenvalues, np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] * eigenvalues.sum() / pieces)


def above(eigenvalues: Floats, thresholds: Floats) -> Rule:
    """Keep components until the first that does not exceed its threshold."""
    curve = np.pad(thresholds, (0, len(eigenvalues)))[: len(eigenvalues)]
    return Rule(int(np.logical_and.accumulate(eigenvalues > curve * (1 + TIE)).sum()), curve)


def close_pairs(eigenvalues: Floats, n: int) -> Ints:
    """Each i, from 0, whose gap to eigenvalue i + 1 is under its sampling error (North et al. 1982)."""
    return np.flatnonzero(-np.diff(eigenvalues) < eigenvalues[:-1] * np.sqrt(2 / n))


def velicer_map(coordinates: Floats) -> Rule:
    """Velicer's minimum average partial, from the p × rank coordinates V√λ of every component.

    curve[m] is the mean squared correlation left once m components are taken out, from m = 0.
    It ends where a variable has no variance left.
    """
    p, rank = coordinates.shape
    left = np.cumsum(np.square(coordinates[:, ::-1]), axis=1)[:, ::-1]
    residual = None if _map_by_rank(p, rank) else coordinates @ coordinates.T
    curve = []
    for taken in range(rank):
        progress.report(taken / rank)
        if (left[:, taken] <= 1e-10 * left[:, 0]).any():
            break
        weights = 1 / left[:, taken]
        if residual is None:
            rest = coordinates[:, taken:] * np.sqrt(weights)[:, None]
            squares = np.square(rest.T @ rest).sum()
        else:
            squares = weights @ np.square(residual) @ weights
            residual -= np.outer(coordinates[:, taken], coordinates[:, taken])
        curve.append(max(squares - p, 0) / max(p * (p - 1), 1))
    return Rule(int(np.argmin(np.round(curve, 12))), np.array(curve))


def map_seconds(n: int, p: int) -> float:
    rank = min(n - 1, p)
    return rank * p * (rank * (1e-11 * rank + 1e-9) if _map_by_rank(p, rank) else 3e-9 * p)


def _map_by_rank(p: int, rank: int) -> bool:
    """Whether rank × rank products are cheaper than updating the p × p residual, or it is too large to hold."""
    return rank**2 < 300 * p or p > 4 * rank


def parallel(eigenvalues: Floats, n: int, p: int, variances: Floats | None = None, draws: int = DRAWS) -> Rule:
    """Horn's parallel analysis against independent normal variables. Give `variances` for a covariance matrix."""
    rng = np.random.default_rng(SEED)
    df = n - 1

    def draw() -> Floats:
        if variances is None and _pooled(n, p):
            # The n × n side is a sum of p random unit projections. With so many, a Wishart matrix of the same
            # trace and expected sum of squares stands in for it, at a cost that is free of p.
            root = _wishart_root(rng, df, (p * (df + 2) - 2) / df)
            return _short_product(root) * (p / float(np.square(root).sum()))
        root = _wishart_root(rng, p, df) if df >= p else rng.standard_normal((p, df))
        factors = 1 / np.einsum("ij,ij->i", root, root) if variances is None else variances / df
        root *= np.sqrt(factors)[:, None]
        return _short_product(root)

    return above(eigenvalues, _thresholds(draw, draws))


def permuted_parallel(
    eigenvalues: Floats, values: Floats, matrix_of: Callable[[Floats], Floats] | None = None, draws: int = DRAWS
) -> Rule:
    """Parallel analysis against `values` with each column shuffled. Gaps stay where they are.

    `matrix_of` gives the p × p matrix of a table. Without it, Pearson's correlation of complete data is used, which
    on ranks is Spearman's, and no p × p matrix is formed for a wide table.
    """
    rng = np.random.default_rng(SEED)
    table = np.array(values.T, order="C")
    if matrix_of is None:
        table -= table.mean(axis=1, keepdims=True)
        table /= np.linalg.norm(table, axis=1, keepdims=True)
    present = ~np.isnan(table)
    complete = present.all()

    def draw() -> Floats:
        if complete:
            rng.permuted(table, axis=1, out=table)
        else:
            for column, known in zip(table, present, strict=True):
                column[known] = rng.permutation(column[known])
        return _short_product(table) if matrix_of is None else matrix_of(table.T)

    return above(eigenvalues, _thresholds(draw, draws))


def parallel_seconds(n: int, p: int, *, covariance: bool = False) -> float:
    short = min(n - 1, p)
    long = short if _pooled(n, p) and not covariance else p
    return DRAWS * (1e-8 * short * long + decomposition_seconds(long, short))


def permuted_parallel_seconds(n: int, p: int, matrix_seconds: float | None = None) -> float:
    """`matrix_seconds` is the cost of one call of `matrix_of`, if there is one."""
    return DRAWS * (1e-8 * n * p + decomposition_seconds(n, p, matrix_seconds))


def _pooled(n: int, p: int) -> bool:
    return p > 10 * n and n * p > 200_000


def _wishart_root(rng: np.random.Generator, size: int, df: float) -> Floats:
    """Bartlett's triangular L, for which LLᵀ is the cross-product of `df` rows of independent normal variables."""
    root = np.diag(np.sqrt(rng.chisquare(df - np.arange(size))))
    root[np.tri(size, k=-1, dtype=bool)] = rng.standard_normal(size * (size - 1) // 2)
    return root


def _short_product(table: Floats) -> Floats:
    return table @ table.T if len(table) <= table.shape[1] else table.T @ table


def _thresholds(draw: Callable[[], Floats], draws: int) -> Floats:
    """Draws are made in order, so that they repeat, while two threads decompose the earlier ones."""
    batches: list[Future[Any]] = []
    batch = []
    with ThreadPoolExecutor(2) as pool:
        for done, matrix in enumerate(repeated(draw, draws), 1):
            batch.append(matrix)
            # NumPy lets other threads run only during a call that returns over 500 numbers.
            if len(batch) * len(matrix) > 500 or done == draws:
                batches.append(pool.submit(np.linalg.eigvalsh, np.array(batch)))
                batch.clear()
                wait(batches[-3:] if done == draws else batches[-3:-2])
    spectra = np.vstack([finished.result() for finished in batches])[:, ::-1]
    thresholds: Floats = np.percentile(spectra, PERCENTILE, axis=0)
    return np.maximum(thresholds, 0)
