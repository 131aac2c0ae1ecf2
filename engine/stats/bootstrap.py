"""95% bootstrap intervals for eigenvalues and loadings.

Sample eigenvalues are biased, and resampling adds the same bias again, so percentile intervals can miss every time.
These are normal intervals around the estimate less its bootstrap bias, on scales where the spread is steady:
the logarithm of an eigenvalue and Fisher's z of a loading.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from .adequacy import TooSmall
from .correlation import UndefinedPair
from .moments import column_moments, varies
from .simulation import DRAWS, SEED, decomposition_seconds, repeated
from .spectrum import Centred, of_data, of_matrix

FEWEST_ROWS = 20
# A well-separated component's log eigenvalue is this many sampling errors √(2/n) from those of its neighbours.
# Two equal eigenvalues of normal data get so far apart 2% of the time; past North's single error, 78% of the time.
SEPARATION = 4.0
# Also, the mean squared cosine between its axis and that of a resample is at least this.
STEADINESS = 0.8


class Intervals(NamedTuple):
    """Lower and upper ends along the first axis; NaN for a component that is not well separated."""

    eigenvalues: Floats  # 2 × k
    loadings: Floats  # 2 × p × k
    separated: Bools  # k


class _Fit(NamedTuple):
    eigenvalues: Floats
    vectors: Floats
    deviations: Floats

    def steadied(self, towards: Floats) -> Floats:
        """Log eigenvalues in the first row, over Fisher's z of the loadings, with axes pointing as `towards` does."""
        k = towards.shape[1]
        sides = np.where(np.vecdot(self.vectors.T, towards.T) < 0, -1, 1)
        loadings = self.vectors * sides * np.sqrt(self.eigenvalues[:k]) / self.deviations[:, None]
        return np.vstack([np.log(self.eigenvalues[:k]), np.arctanh(np.clip(loadings, -1 + 1e-12, 1 - 1e-12))])


def intervals(
    values: Floats,
    vectors: Floats,
    *,
    scale: bool = True,
    matrix_of: Callable[[Floats], Floats] | None = None,
    draws: int = DRAWS,
) -> Intervals:
    """For the components whose p × k eigenvectors are given, and with their signs. Variances are divided by n − 1.

    The matrix is the correlation (`scale`) or covariance of complete `values`, or else whatever `matrix_of` gives.
    """
    from scipy.special import stdtrit

    n, k = len(values), vectors.shape[1]
    if n < FEWEST_ROWS:
        raise TooSmall
    rng, values = np.random.default_rng(SEED), np.ascontiguousarray(values)

    def fit(table: Floats) -> _Fit:
        if matrix_of is None:
            return _of_table(table, k, scale)
        matrix = matrix_of(table)
        spectrum = of_matrix(matrix)
        return _Fit(spectrum.eigenvalues, spectrum.vectors(k), _nonzero(np.sqrt(np.diag(matrix))))

    def resample() -> _Fit | None:
        try:
            return fit(values.repeat(np.bincount(rng.integers(n, size=n), minlength=n), axis=0))
        except UndefinedPair:
            return None

    whole = fit(values)
    # Smoothing can give the fit components that the matrix itself lacks. They get no interval.
    lacking = [(0, max(k - len(whole.eigenvalues), 0))]
    vectors = vectors[:, : (k := min(k, len(whole.eigenvalues)))]
    estimate = whole.steadied(vectors)
    sums, squares = np.zeros((2, *estimate.shape))
    agreement, counts = np.zeros((2, k))
    for drawn in repeated(resample, draws):
        if drawn is not None:
            # Repeated rows lower the rank, so a resample may lack the last components.
            found = slice(drawn.vectors.shape[1])
            error = drawn.steadied(vectors[:, found]) - estimate[:, found]
            sums[:, found] += error
            squares[:, found] += error**2
            agreement[found] += np.vecdot(drawn.vectors.T, vectors.T[found]) ** 2
            counts[found] += 1
    if counts[0] < draws / 2:
        raise TooSmall

    gaps = -np.diff(np.log(whole.eigenvalues), prepend=np.inf, append=-np.inf)
    clearance = np.minimum(gaps[:k], gaps[1 : k + 1]) / (SEPARATION * np.sqrt(2 / n))
    separated = (clearance >= 1) & (agreement >= STEADINESS * counts[0])
    counts = np.where(separated, counts, np.nan)
    bias = sums / counts
    margin = stdtrit(n - 1, 0.975) * np.sqrt(np.maximum(squares - counts * bias**2, 0) / (counts - 1))
    # A component that only just passes was often helped by chance. The allowance for that was set by simulation.
    margin *= 1 + 0.4 / np.maximum(clearance, 1) ** 4
    ends = np.stack([estimate - bias - margin, estimate - bias + margin])
    ends = np.pad(ends, [(0, 0), (0, 0), *lacking], constant_values=np.nan)
    return Intervals(np.exp(ends[:, 0]), np.tanh(ends[:, 1:]), np.pad(separated, lacking))


def bootstrap_seconds(n: int, p: int, matrix_seconds: float | None = None) -> float:
    """A rough cost. `matrix_seconds` is that of one call of `matrix_of`, if there is one."""
    return DRAWS * (2e-4 + 6e-9 * n * p + 2 * decomposition_seconds(n, p, matrix_seconds))


def _of_table(table: Floats, k: int, scale: bool) -> _Fit:
    mean, deviations = column_moments(table)
    deviations = _nonzero(deviations * varies(mean, deviations))
    ones = np.ones_like(mean)
    spectrum = of_data(Centred(table, mean, deviations if scale else ones), len(table) - 1, first=k + 1)
    found = min(k, int((spectrum.eigenvalues > 0).sum()))
    vectors = spectrum.vectors(found) if found else np.empty((len(mean), 0))
    return _Fit(spectrum.eigenvalues, vectors, ones if scale else deviations)


def _nonzero(deviations: Floats) -> Floats:
    """A column that is constant in a resample drops out of it, with loadings of zero."""
    return np.where(deviations > 0, deviations, np.inf)
