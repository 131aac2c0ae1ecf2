import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from engine.stats.diagnostics import Model, cross_validated_errors, cross_validated_q, fitted_errors, q_limit
from engine.stats.folds import CrossValidation, decompose, split
from tests.reference.lab_alarms import FACTORS, false_alarms, flags, population

SIZES = [(1000, 10), (35, 12), (20, 2000)]


def sample(count, width):
    return population(np.random.default_rng(0), width, FACTORS)(count) + 50


def test_limits_follow_their_distributions():
    model = Model.of(decompose(sample(35, 12)), 3)
    assert model.t2_limit() == pytest.approx(34**2 / 35 * stats.beta.ppf(0.95, 1.5, 15.5))
    assert model.t2_limit(new=True, level=0.99) == pytest.approx(3 * 34 * 36 / (35 * 32) * stats.f.ppf(0.99, 3, 32))
    # These have a mean of 3 and a variance of 7.
    assert q_limit(np.array([1.0, 2, 6])) == pytest.approx(7 / 6 * stats.chi2.ppf(0.95, 18 / 7))


def test_the_q_limit_for_new_rows_is_a_prediction_limit_when_q_is_nearly_normal():
    q = np.random.default_rng(0).normal(1e4, 1, 20)
    assert q_limit(q, new=True) == pytest.approx(stats.t.ppf(0.95, 19, q.mean(), q.std(ddof=1) * 1.05**0.5), abs=1e-3)


def test_the_divisor_changes_no_verdict():
    values, ratios = sample(35, 12), []
    for ddof in (0, 1):
        model = Model.of(decompose(values, ddof=ddof), 3)
        ratios.append(model.distances(values).t2 / model.t2_limit())
    assert_allclose(*ratios)


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize(("size", "k", "tables"), list(zip(SIZES, [3, 2, 3], [20, 25, 25], strict=True)))
def test_good_rows_are_seldom_flagged(size, k, tables, standardise):
    rates = false_alarms(*size, FACTORS, k, standardise, tables)
    assert rates.max() <= 8
    if size[0] == 1000:
        assert_allclose(rates, 5, atol=1)


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize(("count", "width"), SIZES)
def test_planted_outliers_are_caught(count, width, standardise):
    rng = np.random.default_rng(1)
    for _ in range(5):
        draw = population(rng, width, FACTORS)
        values = draw(count)
        _, singular, directions = np.linalg.svd(values, full_matrices=False)
        along = 7 * singular[0] / np.sqrt(count) * directions[0]
        across = draw(1)[0] + 4 * rng.choice([-1, 1], width)
        *_, t2, q = flags(values, np.array([along, across]), FACTORS, standardise)
        assert t2[0] and q[1]
        for outlier in (along, across):
            t2, q, *_ = flags(np.vstack([outlier, values[1:]]), values, FACTORS, standardise)
            assert t2[0] or q[0]


def test_a_tiny_q_keeps_its_digits():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(12, 2)) @ rng.normal(size=(2, 4)) + 1e-8 * rng.normal(size=(12, 4))
    with mpmath.workdps(50):
        exact = (mpmath.eye(12) - mpmath.ones(12) / 12) * mpmath.matrix(values)
        scores = np.array((exact * mpmath.eigsy(exact.T * exact)[1]).tolist(), float)
    q = Model.of(decompose(values, standardise=False), 2).distances(values).q
    assert_allclose(q, (scores[:, :2] ** 2).sum(axis=1), rtol=1e-5)


@pytest.mark.parametrize(("count", "width"), [(30, 4), (6, 40)])
def test_with_every_component_there_is_no_q_and_the_data_comes_back(count, width):
    values = sample(count, width)
    model = Model.of(decompose(values), min(count - 1, width))
    assert model.distances(values).q is None and model.contributions(values[0]).residuals is None
    assert np.isnan(model.t2_limit()) == (count < width)
    assert_allclose(model.reconstruct(values[2:4], np.array([3, 0])), values[2:4, [3, 0]])


def test_a_q_that_does_not_vary_has_no_limit():
    assert np.isnan(q_limit(np.full(5, 0.1))) and np.isnan(q_limit(np.zeros(5)))


@pytest.mark.parametrize(("count", "width"), SIZES)
def test_contributions_add_up_and_point_at_the_faulty_variable(count, width):
    values = sample(count + 1, width)
    row, model = values[0], Model.of(decompose(values[1:]), 3)
    row[7] += 500
    parts, whole = model.contributions(row), model.distances(row[None])
    assert_allclose([parts.t2.sum(), parts.residuals @ parts.residuals], [whole.t2[0], whole.q[0]])
    assert_allclose(parts.residuals * values[1:].std(axis=0, ddof=1), row - model.reconstruct(row[None])[0])
    assert np.abs(parts.residuals).argmax() == 7


def test_fitted_errors_are_those_of_the_reconstruction():
    values = sample(30, 5)
    fit = decompose(values, standardise=False)
    direct = [np.sqrt(np.mean((values - Model.of(fit, k).reconstruct(values)) ** 2)) for k in range(6)]
    assert_allclose(fitted_errors(fit), direct, atol=1e-12)


@pytest.mark.parametrize(("count", "width"), [(300, 6), (9, 14)])
def test_cross_validation_equals_predicting_each_cell_the_long_way(count, width):
    values, folds = sample(count, width), split(count)
    q, squares = np.empty(count), 0
    for rows in folds:
        training = np.delete(values, rows, axis=0)
        z = (values[rows] - training.mean(axis=0)) / training.std(axis=0, ddof=1)
        vectors = np.linalg.eigh(np.corrcoef(training.T))[1][:, -2:]
        q[rows] = ((z - z @ vectors @ vectors.T) ** 2).sum(axis=1)
        for column in range(width):
            scores = np.linalg.lstsq(np.delete(vectors, column, axis=0), np.delete(z, column, axis=1).T)[0]
            squares += ((z[:, column] - vectors[column] @ scores) ** 2).sum()
    validation = CrossValidation(values, folds)
    assert_allclose(cross_validated_q(validation, 2), q)
    errors = cross_validated_errors(validation, 8)
    assert errors[2] == pytest.approx(np.sqrt(squares / values.size))
    assert_array_equal(np.isnan(errors), np.arange(9) >= min(width, count - 1))


def test_the_cross_validated_error_is_least_at_the_true_number_of_factors():
    validation = CrossValidation(sample(100, 40), split(100), standardise=False)
    assert cross_validated_errors(validation, 12).argmin() == FACTORS
