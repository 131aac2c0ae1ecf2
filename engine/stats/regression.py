"""Multicollinearity, and the regression of a response on the leading components or on every predictor.

Least squares is the regression on all p components, so one function serves both (Jolliffe, 2002, chapter 8).
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .folds import CrossValidation, Decomposition
from .moments import column_moments, varies
from .spectrum import Centred, column_means

# A variable with more than this share in the null components takes part in an exact dependence.
DEPENDENT = 1e-12


class Singular(ValueError):
    """Least squares has no single answer. `columns` depend on each other; `wide` says that p ≥ n is the cause."""

    def __init__(self, columns: Ints, wide: bool) -> None:
        super().__init__("the predictors are linearly dependent")
        self.columns, self.wide = columns, wide


@dataclass(frozen=True, eq=False)
class Collinearity:
    """Both are infinite under an exact dependence: the condition number, and the VIF of the variables in it."""

    vif: Floats
    condition: float


@dataclass(frozen=True, eq=False)
class Coefficients:
    """The intercept comes first. With no degrees of freedom left, all but the estimates are NaN."""

    estimates: Floats
    errors: Floats
    df: int

    @property
    def t(self) -> Floats:
        return self.estimates / np.where(self.errors > 0, self.errors, np.nan)

    @property
    def p(self) -> Floats:
        from scipy import special

        return 2 * special.stdtr(self.df, -np.abs(self.t))


@dataclass(frozen=True, eq=False)
class Regression:
    """Errors take the components as given, and say nothing of the bias from those that were left out."""

    variables: Coefficients  # In the units of the prepared variables.
    components: Coefficients  # On the scores T.
    inflation: Floats  # Each slope's variance over what uncorrelated predictors would give. With k = p, the VIF.
    explained: Floats  # Each component's share of R².
    fitted: Floats
    sigma: float  # The residual standard error.
    mean: Floats

    @property
    def r2(self) -> float:
        return float(self.explained.sum())

    @property
    def adjusted_r2(self) -> float:
        return 1 - (1 - self.r2) * (len(self.fitted) - 1) / (self.variables.df or np.nan)

    def predict(self, values: Floats) -> Floats:
        """The response of prepared rows. They are centred first, so that a large offset costs no digits."""
        centred = Centred(values, self.mean, np.ones_like(self.mean))
        predicted: Floats = self.components.estimates[0] + centred.times(self.variables.estimates[1:, None])[:, 0]
        return predicted


@dataclass(frozen=True, eq=False)
class Validated:
    """Column k is for k components, from 0. A fold that has fewer uses all it has."""

    predictions: Floats
    rmse: Floats


def collinearity(standardised: Decomposition) -> Collinearity:
    """The diagonal of R⁻¹ and √(λ₁/λₚ), from the components of the correlation matrix."""
    vectors, squares = standardised.leading(standardised.rank)
    vif = vectors**2 @ (standardised.divisor / squares)
    if standardised.rank == len(vif):
        return Collinearity(vif, float(np.sqrt(squares[0] / squares[-1])))
    return Collinearity(np.where(1 - np.einsum("ij,ij->i", vectors, vectors) > DEPENDENT, np.inf, vif), np.inf)


def least_squares(standardised: Decomposition, response: Floats) -> Regression:
    """Ordinary least squares. Standardising keeps the predictors' units out of the judgement of their rank."""
    count, width = standardised.data.values.shape
    if standardised.rank < width:
        raise Singular(np.flatnonzero(np.isinf(collinearity(standardised).vif)), width >= count)
    return on_components(standardised, response, width)


def on_components(fit: Decomposition, response: Floats, k: int) -> Regression:
    """The regression on the first k components. Their coefficients take the signs of `fit.spectrum.vectors`."""
    data, count = fit.data, len(response)
    vectors, squares = fit.leading(k)
    level, spread = column_moments(response[:, None])
    centred = np.where(varies(level, spread), response - level, 0)
    gamma, residuals = np.zeros(len(squares)), centred
    # The scores are orthogonal only to rounding, which weak components magnify. A second round removes that.
    for _ in range(2):
        gamma += data.transposed_times(residuals[:, None])[:, 0] @ vectors / squares
        residuals = centred - data.times(vectors @ gamma[:, None])[:, 0]
    df = count - len(squares) - 1
    sigma = float(np.sqrt(residuals @ residuals / (df or np.nan)))

    weights = vectors / data.scale[:, None]
    slopes, variances = weights @ gamma, weights**2 @ (1 / squares)
    intercept_variance = 1 / count + (data.mean @ weights) ** 2 @ (1 / squares)
    return Regression(
        variables=Coefficients(
            np.append(level - data.mean @ slopes, slopes), sigma * np.sqrt(np.append(intercept_variance, variances)), df
        ),
        components=Coefficients(np.append(level, gamma), sigma / np.sqrt(np.append(count, squares)), df),
        inflation=vectors**2 @ (1 / squares) * data.column_squares(),
        explained=gamma**2 * squares / (centred @ centred or np.nan),
        fitted=response - residuals,
        sigma=sigma,
        mean=data.mean,
    )


def cross_validate(validation: CrossValidation, response: Floats, most: int) -> Validated:
    """Each row's prediction by 0 … most components, from a model that has seen neither it nor its response."""
    predictions, errors = np.empty((len(response), most + 1)), np.zeros(most + 1)
    for fold in validation.refits(most):
        level = column_means(np.delete(response, fold.rows)[:, None])
        centred = response - level
        centred[fold.rows] = 0
        gamma = fold.training_times(centred[:, None])[:, 0] @ fold.vectors / fold.squares
        # Row a holds component a's coefficient in every model that has it.
        models = gamma[:, None] * (np.arange(len(gamma))[:, None] < np.arange(most + 1))
        predictions[fold.rows] = predicted = level + fold.held_out.times(fold.vectors @ models)
        errors += np.square(predicted - response[fold.rows, None]).sum(axis=0)
    return Validated(predictions, np.sqrt(errors / len(response)))
