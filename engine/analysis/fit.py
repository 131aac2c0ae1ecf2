"""The eigenvalues and eigenvectors of a sample, under a choice of matrix and convention."""

import numpy as np

from ..arrays import Floats, Ints
from ..conventions import CONVENTIONS
from ..once import once
from ..stats.folds import Decomposition
from ..stats.spectrum import Centred, Spectrum, signs
from .sample import Sample


class Fit:
    def __init__(self, sample: Sample, standardised: bool, convention: str) -> None:
        self.sample, self.standardised = sample, standardised
        self.convention = CONVENTIONS[convention]
        self.count, self.width = sample.count, len(sample.variables)
        # A published matrix is taken as it is.
        given = sample.treatment is None
        self.scaling_divisor = self.count - (1 if given else self.convention.scaling_offset)
        self.divisor = self.count - (1 if given else self.convention.covariance_offset)
        # The convention only rescales the matrix that was decomposed with n − 1 throughout.
        factor = (self.scaling_divisor if standardised else self.count - 1) / self.divisor
        self._spectrum = sample.analysed.spectrum(standardised)
        self.eigenvalues: Floats = self._spectrum.eigenvalues * factor
        self.rank = len(self.eigenvalues)
        # The variance of each column of Z.
        self.variances: Floats = factor * (np.ones(self.width) if standardised else sample.analysed.variances)
        self.total = float(self.variances.sum())
        self.percents: Floats = 100 * self.eigenvalues / self.total

    def vectors(self, count: int) -> Floats:
        """p × count, under the sign rule."""
        return self.signed(self._spectrum.vectors(count))

    def signed(self, vectors: Floats) -> Floats:
        return vectors * signs(vectors, largest_entry=self.convention.sign_by_largest_entry)

    def covariance(self, rows: Ints, columns: Ints) -> Floats:
        return self.sample.plain.covariance(rows, columns) * ((self.count - 1) / self.divisor)

    def rescaled(self, deviations: Floats) -> Floats:
        """From deviations with n − 1 to those that this convention standardises by."""
        return deviations * float(np.sqrt((self.count - 1) / self.scaling_divisor))

    @once
    def data(self) -> Centred:
        """Z, for the rows that have scores."""
        values, means, deviations = self.sample.coded
        return Centred(values, means, self.rescaled(deviations) if self.standardised else np.ones(self.width))

    def beside(self, prepared: Floats) -> Centred:
        """Z for other rows."""
        return Centred(self.sample.admit(prepared), self.data.mean, self.data.scale)

    @once
    def row_squares(self) -> Floats:
        return self.data.row_squares()

    @property
    def decomposition(self) -> Decomposition:
        return Decomposition(self.data, Spectrum(self.eigenvalues, self.vectors), self.divisor)
