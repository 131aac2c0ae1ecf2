"""How groups of rows differ on components or variables, by the v-test and η² of FactoMineR."""

from typing import NamedTuple

import numpy as np

from .. import progress
from ..arrays import Bools, Floats, Ints
from .spectrum import Centred


class Categories(NamedTuple):
    """What is undefined is NaN: the mean of an empty category, or a test with nothing to compare."""

    counts: Ints  # g
    means: Floats  # g × k
    v_tests: Floats  # g × k
    p_values: Floats  # g × k, of the t test of a category against all other rows, as `dimdesc` gives
    eta_squared: Floats  # k
    eta_p_values: Floats  # k, of the one-way analysis of variance


class Contrast(NamedTuple):
    """One entry for each variable."""

    means: Floats  # of the chosen rows, in the variables' own units
    v_tests: Floats
    p_values: Floats


def categories(scores: Floats, codes: Ints, groups: int) -> Categories:
    """Describe n × k scores by a category number from 0 for each row. Rows with a negative code are left out."""
    if (codes < 0).any():
        scores, codes = scores[codes >= 0], codes[codes >= 0]
    n, k = scores.shape
    counts = np.bincount(codes, minlength=groups)
    centre = np.ones(n) @ scores / max(n, 1)
    sums, squares = np.empty((groups, k)), np.empty(k)
    for index in range(k):
        progress.report(index / k)
        column = scores[:, index] - centre[index]
        sums[:, index], squares[index] = np.bincount(codes, column, groups), column @ column
    sizes = _positive(counts)[:, None]
    eta_squared = np.minimum(np.nansum(sums**2 / sizes, axis=0) / _positive(squares), 1)
    eta_p_values = _p_values(eta_squared, n, int(np.count_nonzero(counts)))
    return Categories(counts, centre + sums / sizes, *_tests(sums, sizes, squares, n), eta_squared, eta_p_values)


def contrast(data: Centred, chosen: Bools) -> Contrast:
    """Which variables set the chosen rows apart from all rows. `data` must be centred on its own means."""
    size = _positive(np.array([np.count_nonzero(chosen)]))
    sums = data.transposed_times(chosen[:, None].astype(float))[:, 0]
    return Contrast(data.mean + data.scale * sums / size, *_tests(sums, size, data.column_squares(), len(chosen)))


def _tests(sums: Floats, sizes: Floats, squares: Floats, n: int) -> tuple[Floats, Floats]:
    """A subset's sum of deviations, in standard errors of as many rows drawn without replacement; and its p-value."""
    correlations = sums / np.sqrt(_positive(squares * sizes * (n - sizes) / max(n, 1)))
    return correlations * np.sqrt(max(n - 1, 0)), _p_values(correlations**2, n, 2)


def _p_values(explained: Floats, n: int, groups: int) -> Floats:
    """Of the F test that a share of the variance between groups is chance."""
    from scipy.special import betainc

    if not 1 < groups < n:
        return np.full_like(explained, np.nan)
    values: Floats = betainc((n - groups) / 2, (groups - 1) / 2, np.clip(1 - explained, 0, 1))
    return values


def _positive(divisors: Floats | Ints) -> Floats:
    return np.where(divisors > 0, divisors, np.nan)
