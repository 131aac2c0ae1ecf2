"""The regression of a response on the kept components, and on all the variables for comparison."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints
from ..once import once
from ..problems import NotApplicable
from ..stats import folds, regression
from ..stats.folds import CrossValidation, Decomposition
from ..stats.moments import column_moments, varies
from ..stats.regression import Collinearity, Regression, Validated
from ..stats.spectrum import Spectrum
from ..text import Text
from .fit import Fit

# Cross-validation tries at least this many components, where there are so many.
TRIED = 20


class Response:
    """Rows with no response still shape the PCA, but the regression refits its components without them."""

    def __init__(
        self, fit: Fit, kept: int, name: str, values: Floats, validation: Callable[[Ints | None], CrossValidation]
    ) -> None:
        self._fit, self._validation, self.name = fit, validation, name
        # Among the fit's rows, those that have a response.
        self.places = np.flatnonzero(np.isfinite(values))
        self.observed = values[self.places]
        self.whole = len(self.places) == len(values)
        if len(self.places) < 4 or not varies(*column_moments(self.observed[:, None]))[0]:
            raise NotApplicable(
                Text("The response {name} must vary, over at least four of the analysed rows.", name=name)
            )
        self.components = fit.decomposition if self.whole else self._refit(fit.standardised)
        self.kept = min(kept, self.components.rank)

    @once
    def on_components(self) -> Regression:
        return regression.on_components(self.components, self.observed, self.kept)

    @once
    def least_squares(self) -> Regression | None:
        """None where the predictors depend on each other exactly."""
        regular = self._fit.width < len(self.observed) and self._standardised.rank == self._fit.width
        return regression.least_squares(self._standardised, self.observed) if regular else None

    @once
    def collinearity(self) -> Collinearity:
        return regression.collinearity(self._standardised)

    @once
    def validated(self) -> Validated:
        validation = self._validation(None if self.whole else self.places)
        trained = len(self.observed) - max(map(len, validation.folds))
        most = max(min(self.components.rank, trained - 1, TRIED), self.kept)
        return regression.cross_validate(validation, self.observed, most)

    @once
    def _standardised(self) -> Decomposition:
        return self.components if self._fit.standardised else self._refit(standardised=True)

    def _refit(self, standardised: bool) -> Decomposition:
        values, convention = self._fit.sample.values, self._fit.convention
        found = folds.decompose(
            values if self.whole else values[self.places], standardise=standardised, ddof=convention.scaling_offset
        )

        signed = Spectrum(found.spectrum.eigenvalues, lambda count: self._fit.signed(found.spectrum.vectors(count)))
        return Decomposition(found.data, signed, found.divisor)
