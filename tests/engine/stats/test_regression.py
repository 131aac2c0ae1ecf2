from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.stats import preparation
from engine.stats.diagnostics import Model
from engine.stats.folds import CrossValidation, decompose, split
from engine.stats.regression import Singular, collinearity, cross_validate, least_squares, on_components
from engine.stats.spectrum import Centred, signs
from tests.reference.lab_values import CASES, VALUES, columns, predictors_and_response, table

assert_agrees = partial(assert_allclose, rtol=1e-8)


def summary(coefficients):
    return np.column_stack([coefficients.estimates, coefficients.errors, coefficients.t, coefficients.p])


def sample(count, width):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(count, width)) + rng.normal(size=(count, 1))
    return values, values[:, 1] + rng.normal(size=count)


@pytest.mark.parametrize("expected", VALUES["ordinary"], ids=lambda case: case["data"])
def test_least_squares_agrees_with_lm(expected):
    values, response = predictors_and_response(expected["data"])
    fit = decompose(values)
    result, inflation = least_squares(fit, response), collinearity(fit)
    assert_agrees(summary(result.variables), expected["table"])
    assert_agrees([result.r2, result.adjusted_r2, result.sigma], [expected[key] for key in ("r2", "adjusted", "sigma")])
    assert_agrees(result.fitted, expected["fitted"])
    assert_agrees(inflation.vif, expected["vif"])
    assert_agrees(inflation.condition, expected["condition"])


@pytest.mark.parametrize("expected", VALUES["validated"], ids=lambda case: case["data"])
def test_cross_validation_agrees_with_pls(expected):
    values, response = predictors_and_response(expected["data"])
    folds, most = [np.array(rows) for rows in expected["folds"]], len(expected["rmse"])
    validated = cross_validate(CrossValidation(values, folds, expected["standardise"]), response, most)
    assert_agrees(validated.predictions[:, 1:], expected["predictions"])
    assert_agrees(validated.rmse[1:], expected["rmse"])
    assert_agrees(validated.predictions[folds[0], 0], np.delete(response, folds[0]).mean())
    result = on_components(decompose(values, standardise=expected["standardise"]), response, most)
    assert_agrees(result.explained.cumsum(), expected["r2"])
    assert_agrees(np.abs(summary(result.components)), np.abs(expected["components"]))


@pytest.mark.parametrize("case", CASES, ids=lambda case: "-".join([case["data"], *case["options"].get("prepare", [])]))
def test_prepared_models_agree_with_prcomp_and_pls(case):
    options, (values, response) = case["options"], predictors_and_response(case["data"])
    steps, k = options.get("prepare", []), options["components"]
    prepared, values = preparation.fit(map(preparation.Step.parse, steps), values)
    new = prepared.apply(columns(options["predict"], table(case["data"]).dtype.names[:-1]))
    fit = decompose(values, standardise=options["matrix"] == "correlation" and "pareto" not in steps)
    result, distances = on_components(fit, response, k), Model.of(fit, k).distances(values)
    vectors = fit.leading(max(k, 5))[0]
    found = {
        "eigenvalues": fit.spectrum.eigenvalues[:, None],
        "predicted-scores": Centred(new, fit.data.mean, fit.data.scale).times(vectors * signs(vectors)),
        "outliers": np.column_stack([distances.t2, distances.q]),
        "regression-coefficients": result.variables.estimates[:, None],
        "predictions": result.predict(new)[:, None],
    }
    for key, expected in case["tables"].items():
        assert_agrees(found[key], expected, err_msg=key)


@pytest.mark.parametrize("standardise", [True, False])
def test_errors_and_inflation_follow_from_the_estimator_being_linear(standardise):
    values, response = predictors_and_response("lab-assays.csv")
    fit = decompose(values, standardise=standardise)
    result = on_components(fit, response, 2)
    variances = sum(on_components(fit, unit, 2).variables.estimates ** 2 for unit in np.eye(len(values)))
    assert_agrees(result.variables.errors, result.sigma * np.sqrt(variances))
    assert_agrees(result.inflation, variances[1:] * values.var(axis=0) * len(values))
    assert_agrees(on_components(fit, response, 6).inflation, VALUES["ordinary"][0]["vif"])


def test_nearly_dependent_predictors_keep_their_digits():
    values = np.vander(np.arange(21.0), 8)[:, :-1]
    assert_allclose(least_squares(decompose(values), 1 + values.sum(axis=1)).variables.estimates, 1, rtol=1e-5)


def test_an_exact_dependence_is_named_and_spares_the_other_variables():
    values, response = sample(30, 4)
    fit = decompose(np.column_stack([values, values[:, 0] + values[:, 2]]))
    with pytest.raises(Singular) as caught:
        least_squares(fit, response)
    assert (list(caught.value.columns), caught.value.wide) == ([0, 2, 4], False)
    assert collinearity(fit).condition == np.inf
    assert_agrees(collinearity(fit).vif[[1, 3]], np.linalg.inv(np.corrcoef(values.T)).diagonal()[[1, 3]])


def test_too_few_rows():
    values, response = sample(6, 6)
    with pytest.raises(Singular) as caught:
        least_squares(decompose(values), response)
    assert caught.value.wide
    exact = least_squares(decompose(values[:, :5]), response)
    assert_agrees(exact.fitted, response)
    assert np.isnan(summary(exact.variables)[:, 1:]).all() and np.isnan(exact.adjusted_r2)


def test_a_constant_response_has_no_r2():
    result = on_components(decompose(sample(9, 3)[0]), np.full(9, 0.1), 2)
    assert np.isnan(result.r2) and not result.variables.estimates[1:].any() and np.isnan(result.variables.p).all()


def test_a_fold_with_too_few_components_uses_all_it_has():
    values, response = sample(5, 9)
    predictions = cross_validate(CrossValidation(values, split(5)), response, 4).predictions
    assert_agrees(predictions[:, 4], predictions[:, 3])
    values[1:] = 1
    assert_agrees(cross_validate(CrossValidation(values, split(5)), response, 1).predictions[0], response[1:].mean())


@pytest.mark.parametrize("steps", [[], ["top:4", "pareto"]])
@pytest.mark.parametrize("count", [60, 600])
def test_nothing_leaks_from_the_held_out_fold(count, steps):
    values, response = sample(count, 8)
    folds = split(count)

    def prepare(training, held_out):
        prepared, result = preparation.fit(map(preparation.Step.parse, steps), values[training])
        return result, prepared.apply(values[held_out])

    validation = CrossValidation(values, folds, not steps, prepare if steps else None)
    before = cross_validate(validation, response, 3).predictions
    witness, *neighbours = folds[0]
    values[neighbours] *= np.geomspace(1, 1000, 8)
    response[folds[0]] += 1000
    after = cross_validate(validation, response, 3).predictions
    assert_array_equal(after[witness], before[witness])
    assert (after[folds[1]] != before[folds[1]]).all()
