"""Cross-validation: the preparation, centring, scaling and components are all refitted without each fold's rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .. import progress
from ..arrays import Floats, Ints
from .moments import column_moments, varies
from .simulation import SEED
from .spectrum import TRUSTED, Centred, Spectrum, column_means, of_data, of_matrix

FOLDS = 10
LEAVE_ONE_OUT_ROWS = 50

# From the indices of the training rows and of the held-out rows to their prepared values, which have no gaps.
Prepare = Callable[[Ints, Ints], tuple[Floats, Floats]]


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The data Z and the spectrum of ZᵀZ / divisor."""

    data: Centred
    spectrum: Spectrum
    divisor: float

    @property
    def rank(self) -> int:
        return len(self.spectrum.eigenvalues)

    def leading(self, k: int) -> tuple[Floats, Floats]:
        """The first k eigenvectors, or as many as there are, and the sum of squares of each one's scores."""
        k = min(k, self.rank)
        vectors = self.spectrum.vectors(k) if k else np.empty((len(self.data.mean), 0))
        return vectors, self.spectrum.eigenvalues[:k] * self.divisor


def decompose(values: Floats, *, standardise: bool = True, ddof: int = 1) -> Decomposition:
    """The components of values with no gaps. Constant columns are set aside; the divisor is n − ddof."""
    count = len(values)
    mean, deviation = column_moments(values)
    data = Centred(values, mean, _scale(mean, deviation, count, standardise, ddof))
    if np.isinf(data.scale).all():
        return Decomposition(data, Spectrum(np.empty(0), lambda k: np.empty((len(mean), 0))), count - ddof)
    return Decomposition(data, of_data(data, count - ddof), count - ddof)


def split(count: int) -> list[Ints]:
    """The rows that each fold holds out: one each in a small table, else a seeded tenth."""
    if count <= LEAVE_ONE_OUT_ROWS:
        return list(np.arange(count)[:, None])
    fold = np.random.default_rng(SEED).permutation(count) % FOLDS
    return [np.flatnonzero(fold == number) for number in range(FOLDS)]


@dataclass(frozen=True, eq=False)
class Fold:
    """Components that were fitted without `rows`, and those rows in the fit's centring and scaling."""

    rows: Ints
    held_out: Centred
    vectors: Floats
    squares: Floats
    # Zᵀy over the training rows, for a y that has a value for every row and 0 for the held-out ones.
    training_times: Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """How to refit. `folds` holds every row once.

    Without `prepare`, the folds are cut from `values`. That is right, and much faster, when no step learns from the
    rows. With it, `values` gives only the size of the table. `ddof` is that of the deviations that standardise.
    """

    values: Floats
    folds: Sequence[Ints]
    standardise: bool = True
    prepare: Prepare | None = None
    ddof: int = 1

    def refits(self, k: int) -> Iterator[Fold]:
        """Each fold with its first k components, or as many as its training rows have."""
        count, width = self.values.shape
        pooling = _pools(count, width, len(self.folds), self.prepare is not None)
        parts = [_Moments.of(self.values[rows]) for rows in self.folds] if pooling else []
        for number, rows in enumerate(self.folds):
            progress.report(number / len(self.folds))
            pooled = self._pooled(rows, parts[:number] + parts[number + 1 :], k) if pooling else None
            yield pooled or self._refitted(rows, k)

    def _refitted(self, rows: Ints, k: int) -> Fold:
        others = np.delete(np.arange(len(self.values)), rows)
        training, held_out = self.prepare(others, rows) if self.prepare else (self.values[others], self.values[rows])
        fit = decompose(training, standardise=self.standardise, ddof=self.ddof)
        centred = Centred(held_out, fit.data.mean, fit.data.scale)
        return Fold(rows, centred, *fit.leading(k), lambda y: fit.data.transposed_times(y[others]))

    def _pooled(self, rows: Ints, others: list["_Moments"], k: int) -> Fold | None:
        """The same fit from the other folds' cross-products, unless its components are too weak for that route."""
        counts, means = np.array([part.count for part in others]), np.array([part.mean for part in others])
        count = int(counts.sum())
        mean = means[0] + counts @ (means - means[0]) / count
        products = sum(part.products for part in others) + (means - mean).T * counts @ (means - mean)
        scale = _scale(mean, np.sqrt(products.diagonal() / (count - 1)), count, self.standardise, self.ddof)
        spectrum = of_matrix(products / np.outer(scale, scale))
        squares = spectrum.eigenvalues[:k]
        if len(squares) < k or (squares < TRUSTED * squares[:1]).any():
            return None
        held_out, whole = Centred(self.values[rows], mean, scale), Centred(self.values, mean, scale)
        return Fold(rows, held_out, spectrum.vectors(k), squares, whole.transposed_times)


def decompose_seconds(count: int, width: int) -> float:
    """Roughly how long `decompose` takes on a two-core computer."""
    short = min(count, width)
    return 3e-4 + count * width * (3e-9 + 1.5e-11 * short) + 1e-7 * short**2 + 1e-10 * short**3


def cross_validation_seconds(count: int, width: int, *, prepared: bool = False) -> float:
    """Roughly how long any one cross-validation takes, apart from the time spent in `prepare` itself."""
    folds = count if count <= LEAVE_ONE_OUT_ROWS else FOLDS
    if _pools(count, width, folds, prepared):
        return decompose_seconds(count, width) + folds * (decompose_seconds(width, width) + 2e-9 * count * width)
    return folds * (decompose_seconds(count - count // folds, width) + 4e-9 * count * width)


@dataclass(frozen=True, eq=False)
class _Moments:
    count: int
    mean: Floats
    products: Floats

    @classmethod
    def of(cls, values: Floats) -> "_Moments":
        mean = column_means(values)
        return cls(len(values), mean, Centred(values, mean, np.ones_like(mean)).cross_product())


def _pools(count: int, width: int, folds: int, prepared: bool) -> bool:
    """Whether each fold is tall enough for its cross-product to be the smaller thing to keep."""
    return not prepared and count >= 4 * folds * width


def _scale(mean: Floats, deviation: Floats, count: int, standardise: bool, ddof: int) -> Floats:
    """An infinite scale sets a constant column aside without moving the others."""
    scale = deviation * np.sqrt((count - 1) / max(count - ddof, 1)) if standardise else 1.0
    return np.where(varies(mean, deviation), scale, np.inf)
