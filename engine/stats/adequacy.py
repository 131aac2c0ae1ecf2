"""Whether a correlation matrix is worth analysing, and what is wrong with it if it is singular."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints

# A variable that enters a dependence with less than this weight, on the scale of its deviation, is rounding error.
NEGLIGIBLE = 1e-7
# The best order of a dendrogram's leaves takes cubic time, which shows above this many variables.
MOST_LEAVES_TO_ARRANGE = 400


class SingularMatrix(ValueError):
    """The correlation matrix has no inverse and no logarithm of its determinant."""


class TooSmall(ValueError):
    """There are too few rows or variables for the statistic."""


class Bartlett(NamedTuple):
    chi2: float
    df: int
    p: float
    log_determinant: float


class Kmo(NamedTuple):
    """NaN for a variable that has no correlation with any other. The anti-image's diagonal holds `by_variable`."""

    overall: float
    by_variable: Floats
    anti_image: Floats


def bartlett(eigenvalues: Floats, n: int, p: int) -> Bartlett:
    """The test of sphericity, from the non-null eigenvalues of a p × p correlation matrix."""
    if len(eigenvalues) < p or n <= p:
        raise SingularMatrix
    if p < 2:
        raise TooSmall
    log_determinant = min(float(np.log(eigenvalues).sum()), 0.0)
    chi2 = (n - 1 - (2 * p + 5) / 6) * abs(log_determinant)
    df = p * (p - 1) // 2
    return Bartlett(chi2, df, chi_squared_tail(chi2, df), log_determinant)


def chi_squared_tail(chi2: float, df: int) -> float:
    """A finite sum for whole degrees of freedom (Abramowitz and Stegun 26.4.4–5).

    Every first screen needs this one p-value, and importing scipy for it would be a quarter of the start-up time.
    """
    half, powers = chi2 / 2, np.arange(df / 2 - 1, -0.25, -1)
    if half <= 0:
        return 1.0
    first = (df / 2 - 1) * math.log(half) - half - math.lgamma(df / 2)
    logs = first + np.append(0, np.log(powers[:-1] / half).cumsum())[: len(powers)]
    return min(float(np.exp(logs).sum()) + df % 2 * math.erfc(math.sqrt(half)), 1.0)


def kmo(eigenvalues: Floats, vectors: Floats) -> Kmo:
    """Kaiser's measure of sampling adequacy, from the non-null eigenvalues and p × rank eigenvectors of R."""
    if len(eigenvalues) < len(vectors):
        raise SingularMatrix
    if len(vectors) < 2:
        raise TooSmall
    correlation = (vectors * eigenvalues) @ vectors.T
    inverse = (vectors / eigenvalues) @ vectors.T
    root = np.sqrt(np.diag(inverse))
    anti_image = inverse / np.outer(root, root)
    np.fill_diagonal(correlation, 0)
    np.fill_diagonal(anti_image, 0)
    plain = np.square(correlation).sum(axis=0)
    both = plain + np.square(anti_image).sum(axis=0)
    plain, both = np.append(plain, plain.sum()), np.append(both, both.sum())
    measures = plain / np.where(both > 1e-24, both, np.nan)
    np.fill_diagonal(anti_image, measures[:-1])
    return Kmo(float(measures[-1]), measures[:-1], anti_image)


def correlation_p_values(correlation: Floats, n: int | Ints) -> Floats:
    """Two-sided, by the t test. `n` may hold each pair's count. NaN under three rows."""
    from scipy.special import betainc

    df = np.where(np.asarray(n) > 2, np.asarray(n) - 2, np.nan)
    return np.asarray(betainc(df / 2, 0.5, np.clip((1 - correlation) * (1 + correlation), 0, 1)), np.float64)


def dependent_sets(vectors: Floats) -> list[Ints]:
    """One set of variables for each exact dependence, from the p × rank eigenvectors of R. For n > p.

    The last variable of a set is a combination of the others, none of which can be spared.
    Leaving out the last variable of every set makes the matrix regular.
    """
    p, rank = vectors.shape
    null = np.linalg.qr(vectors, mode="complete")[0][:, rank:].T.copy()
    # Gauss–Jordan elimination from the right, since a total usually comes after its parts.
    done = 0
    for variable in reversed(range(p)):
        if done == len(null):
            break
        pivot = done + int(np.abs(null[done:, variable]).argmax())
        if abs(null[pivot, variable]) > NEGLIGIBLE:
            row = null[pivot] / null[pivot, variable]
            null[pivot] = null[done]
            null -= np.outer(null[:, variable], row)
            null[done] = row
            done += 1
    return [np.flatnonzero(np.abs(row) > NEGLIGIBLE) for row in null[::-1]]


def block_order(correlation: Floats) -> Ints:
    """An order that puts strongly correlated variables, of either sign, side by side (average linkage on 1 − |r|)."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    p = len(correlation)
    if p < 3:
        return np.arange(p)
    distances = np.clip(1 - np.abs(correlation[np.triu_indices(p, 1)]), 0, 1)
    return leaves_list(linkage(distances, "average", optimal_ordering=p <= MOST_LEAVES_TO_ARRANGE)).astype(np.intp)
