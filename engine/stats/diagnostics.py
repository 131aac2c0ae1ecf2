"""How far a row lies within the kept components (Hotelling's T²) and away from them (Q), and why.

Limits: Tracy, Young and Mason (1992) for T²; Box's g·χ²ₕ matched to the moments of Q (Nomikos and MacGregor, 1995).
"""

from dataclasses import dataclass

import numpy as np

from .. import progress
from ..arrays import Floats, Ints
from .cores import spread
from .folds import CrossValidation, Decomposition
from .moments import row_blocks, varies
from .spectrum import Centred

LEVEL = 0.95
# A variable that has less than this share outside the kept components cannot be predicted from the others.
LEAST_FREEDOM = 1e-10


@dataclass(frozen=True, eq=False)
class Distances:
    """One value a row. `q` is None when every component is kept."""

    t2: Floats
    q: Floats | None


@dataclass(frozen=True, eq=False)
class Contributions:
    """One value a variable. `t2` sums to the row's T² and can be negative; the squares of `residuals` sum to its Q."""

    t2: Floats
    residuals: Floats | None


@dataclass(frozen=True, eq=False)
class Model:
    """The first k components of a fit. Methods take prepared rows, fitted or new, and learn nothing from them."""

    fit: Decomposition
    vectors: Floats

    @classmethod
    def of(cls, fit: Decomposition, k: int) -> "Model":
        return cls(fit, fit.leading(k)[0])

    @property
    def k(self) -> int:
        return int(self.vectors.shape[1])

    @property
    def has_q(self) -> bool:
        return self.k < self.fit.rank

    def distances(self, values: Floats) -> Distances:
        t2, q = _distances(self._centred(values), self.vectors, self.fit.spectrum.eigenvalues[: self.k])
        return Distances(t2, q if self.has_q else None)

    def contributions(self, row: Floats) -> Contributions:
        z = self._centred(row[None]).part()[0]
        scores = z @ self.vectors
        t2 = z * (self.vectors @ (scores / self.fit.spectrum.eigenvalues[: self.k]))
        return Contributions(t2, z - self.vectors @ scores if self.has_q else None)

    def reconstruct(self, values: Floats, columns: Ints | slice = slice(None)) -> Floats:
        """The given columns of whole rows, rebuilt from the kept components, in the prepared variables' units."""
        scale = np.nan_to_num(self.fit.data.scale[columns], posinf=0)
        rebuilt = self._centred(values).times(self.vectors) @ (self.vectors[columns].T * scale)
        rebuilt += self.fit.data.mean[columns]
        return rebuilt

    def t2_limit(self, *, new: bool = False, level: float = LEVEL) -> float:
        """NaN for the fitted rows when k = n − 1, since they then all have the same T²."""
        from scipy import special

        n, k = len(self.fit.data.values), self.k
        if new:
            limit = k * (n - 1) * (n + 1) / (n * (n - k)) * float(special.fdtri(k, n - k, level))
        else:
            limit = (n - 1) ** 2 / n * float(special.betaincinv(k / 2, (n - k - 1) / 2, level)) if k < n - 1 else np.nan
        # The distributions are those of a T² whose eigenvalues were divided by n − 1.
        return limit * self.fit.divisor / (n - 1)

    def _centred(self, values: Floats) -> Centred:
        return Centred(values, self.fit.data.mean, self.fit.data.scale)


def q_limit(q: Floats, *, new: bool = False, level: float = LEVEL) -> float:
    """From the fitted rows' Q for those rows, and from `cross_validated_q` for new ones. NaN if Q does not vary."""
    from scipy import special

    mean = q.mean()
    # Q is a square already, and squaring it again could overflow.
    deviation = mean * (q / (mean or 1)).std(ddof=1)
    if not varies(mean, deviation):
        return np.nan
    if new:
        # A new row had no part in the mean and the deviation, so their own error counts, as in a prediction interval.
        level = float(special.ndtr(special.stdtrit(len(q) - 1, level) * np.sqrt(1 + 1 / len(q))))
    freedom = 2 * (mean / deviation) ** 2
    return float(mean / freedom * special.chdtri(freedom, 1 - level))


def cross_validated_q(validation: CrossValidation, k: int) -> Floats:
    """Each row's Q under the k components of the other folds."""
    q = np.empty(len(validation.values))
    for fold in validation.refits(k):
        q[fold.rows] = _distances(fold.held_out, fold.vectors, fold.squares)[1]
    return q


def fitted_errors(fit: Decomposition) -> Floats:
    """The root mean square of Z − Ẑ over all cells, for k = 0 … rank."""
    left_out = np.append(np.cumsum(fit.spectrum.eigenvalues[::-1])[::-1], 0.0)
    errors: Floats = np.sqrt(left_out * fit.divisor / fit.data.values.size)
    return errors


def cross_validated_errors(validation: CrossValidation, most: int) -> Floats:
    """The same for k = 0 … most, with each held-out cell predicted from the other cells of its row.

    A row's own projection always improves with k, because each cell helps to predict itself. Leaving the cell out of
    the least-squares scores divides its residual by 1 − its variable's leverage. NaN where a fold cannot predict.
    """
    squares, cells = np.zeros(most + 1), 0
    for fold in validation.refits(most):
        residuals, k = _condensed(fold.held_out), fold.vectors.shape[1]
        scores, freedom = residuals @ fold.vectors, np.ones(len(fold.vectors))
        squares[0] += np.vdot(residuals, residuals)
        for component, vector in enumerate(fold.vectors.T):
            progress.report(component / k)
            residuals -= np.outer(scores[:, component], vector)
            freedom -= vector**2
            weights = np.where(freedom > LEAST_FREEDOM, freedom, np.nan) ** -2
            squares[component + 1] += np.einsum("ij,ij->j", residuals, residuals) @ weights
        squares[k + 1 :] = np.nan
        cells += fold.held_out.values.size
    return np.sqrt(squares / cells)


def _distances(data: Centred, vectors: Floats, variances: Floats) -> tuple[Floats, Floats]:
    t2, q = np.empty((2, len(data.values)))

    def measure(rows: slice) -> None:
        z = data.part(rows)
        scores = z @ vectors
        t2[rows] = scores**2 @ (1 / variances)
        # From the residual itself: ‖z‖² − ‖t‖² would lose a tiny Q to cancellation.
        z -= scores @ vectors.T
        q[rows] = np.einsum("ij,ij->i", z, z)

    list(spread(measure, list(row_blocks(data.values))))
    return t2, q


def _condensed(data: Centred) -> Floats:
    """Z, or fewer rows with the same cross-product, which is all that a sum of squared residuals depends on."""
    if data.wide:
        return data.part()
    triangle: Floats = np.empty((0, len(data.mean)))
    for rows in row_blocks(data.values, least=2 * len(data.mean)):
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, data.part(rows)]), mode="r"))
    return triangle
