"""The covariances and correlations of some variables, from their rows or from a matrix. The divisor is n − 1."""

from abc import ABC, abstractmethod
from functools import cache

import numpy as np

from ..arrays import Floats, Ints
from ..once import once
from ..stats import spectrum
from ..stats.spectrum import Centred, Spectrum


class Moments(ABC):
    # The number of rows; under pairwise deletion, that of the pair with the fewest.
    count: int
    # Under pairwise deletion, the rows of each pair.
    pair_counts: Ints | None = None
    # The correlations as they were estimated or given, which may differ from those of the analysed matrix.
    observed: Floats | None = None
    # The matrix had negative eigenvalues, and was changed to have none.
    smoothed = False

    @property
    @abstractmethod
    def variances(self) -> Floats: ...

    @abstractmethod
    def covariance(self, rows: Ints, columns: Ints) -> Floats: ...

    @abstractmethod
    def _decompose(self, standardised: bool) -> Spectrum: ...

    def correlation(self, rows: Ints, columns: Ints) -> Floats:
        block = self.covariance(rows, columns) / np.outer(self.deviations[rows], self.deviations[columns])
        return np.where(rows[:, None] == columns, 1.0, np.clip(block, -1, 1))

    def observed_correlation(self, rows: Ints, columns: Ints) -> Floats:
        """Before any smoothing."""
        return self.correlation(rows, columns) if self.observed is None else self.observed[np.ix_(rows, columns)]

    @once
    def deviations(self) -> Floats:
        return np.sqrt(self.variances)

    def spectrum(self, standardised: bool) -> Spectrum:
        if standardised not in self._spectra:
            found = self._decompose(standardised)
            self._spectra[standardised] = Spectrum(found.eigenvalues, cache(found.vectors))
        return self._spectra[standardised]

    @once
    def _spectra(self) -> dict[bool, Spectrum]:
        return {}


class RowMoments(Moments):
    """Of complete rows. With more variables than rows, no p × p matrix is ever formed."""

    def __init__(self, values: Floats, sums: Floats | None = None) -> None:
        self.count = len(values)
        self.centred = Centred(values, spectrum.column_means(values, sums), np.ones(values.shape[1]))
        self._products = None if self.centred.wide else self.centred.cross_product()

    @once
    def _squares(self) -> Floats:
        return self.centred.column_squares() if self._products is None else self._products.diagonal()

    @property
    def variances(self) -> Floats:
        return self._squares / (self.count - 1)

    def covariance(self, rows: Ints, columns: Ints) -> Floats:
        if self._products is None:
            return self.centred.part(columns=rows).T @ self.centred.part(columns=columns) / (self.count - 1)
        return self._products[np.ix_(rows, columns)] / (self.count - 1)

    def _decompose(self, standardised: bool) -> Spectrum:
        scale = self.deviations if standardised else self.centred.scale
        products = None if self._products is None else self._products / np.outer(scale, scale)
        return spectrum.of_data(Centred(self.centred.values, self.centred.mean, scale), self.count - 1, products)


class MatrixMoments(Moments):
    """Pairwise correlations are not pairwise covariances rescaled, so both matrices are kept."""

    def __init__(self, covariances: Floats, correlations: Floats, count: int) -> None:
        self._covariances, self._correlations, self.count = covariances, correlations, count

    @property
    def variances(self) -> Floats:
        return self._covariances.diagonal()

    def covariance(self, rows: Ints, columns: Ints) -> Floats:
        return self._covariances[np.ix_(rows, columns)]

    def correlation(self, rows: Ints, columns: Ints) -> Floats:
        return self._correlations[np.ix_(rows, columns)]

    def _decompose(self, standardised: bool) -> Spectrum:
        return spectrum.of_matrix(self._correlations if standardised else self._covariances)
