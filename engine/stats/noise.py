"""What the correlation matrix of p independent normal variables over n rows looks like."""

import numpy as np

# The 95th percentile of the Tracy–Widom law for real matrices.
TRACY_WIDOM_95 = 0.9793


def largest_eigenvalue(n: int, p: int) -> float:
    """A bound that the first eigenvalue passes at most about 5% of the time (Johnstone 2001).

    It is derived for unit variances that are known. Standardising only narrows the spread, so it errs on the safe side.
    """
    rows, columns = np.sqrt(max(n - 2, 1)), np.sqrt(p)
    centre, scale = (rows + columns) ** 2, (rows + columns) * (1 / rows + 1 / columns) ** (1 / 3)
    return float(centre + TRACY_WIDOM_95 * scale) / max(n - 1, 1)


def determinant_p_value(log_determinant: float, n: int, p: int) -> float:
    """The chance of so small a determinant, for n > p. Unlike Bartlett's χ², it holds when p is close to n.

    The determinant is a product of independent beta variables, so its logarithm has a known mean and variance.
    A gamma distribution is matched to them.
    """
    from scipy.special import digamma, gammaincc, polygamma

    halves, whole = (n - np.arange(2, p + 1)) / 2, (n - 1) / 2
    mean = (digamma(whole) - digamma(halves)).sum()
    variance = (polygamma(1, halves) - polygamma(1, whole)).sum()
    return float(gammaincc(mean**2 / variance, -log_determinant * mean / variance))
