import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine.stats.adequacy import TooSmall
from engine.stats.bootstrap import intervals
from engine.stats.correlation import pearson
from engine.stats.spectrum import of_matrix
from tests.reference.thesis import factor_data


@pytest.mark.parametrize("scale", [True, False])
def test_intervals_that_are_shown_cover_the_truth(scale):
    rng = np.random.default_rng(0)
    eigenvalue_hits, loading_hits = [], []
    for _ in range(50):
        values, covariance = factor_data(rng, 100, 20, [1.5, 0.6, 0.3])
        deviations = np.sqrt(np.diag(covariance))
        truth = of_matrix(covariance / np.outer(deviations, deviations) if scale else covariance)
        vectors = of_matrix((np.corrcoef if scale else np.cov)(values.T)).vectors(5)
        loadings = truth.vectors(5) * np.sqrt(truth.eigenvalues[:5]) / (1 if scale else deviations[:, None])
        loadings *= np.sign((truth.vectors(5) * vectors).sum(axis=0))
        result = intervals(values, vectors, scale=scale, draws=60)
        for hits, (low, high), true in (
            (eigenvalue_hits, result.eigenvalues, truth.eigenvalues[:5]),
            (loading_hits, result.loadings, loadings),
        ):
            hits.extend(((low < true) & (true < high))[..., result.separated].ravel())
    assert len(eigenvalue_hits) >= 50
    assert np.mean(eigenvalue_hits) >= 0.9 and 0.9 <= np.mean(loading_hits) < 0.99


def test_noise_gets_no_intervals():
    values = np.random.default_rng(0).normal(size=(100, 20))
    result = intervals(values, of_matrix(np.corrcoef(values.T)).vectors(5), draws=100)
    assert not result.separated.any() and np.isnan(result.eigenvalues).all() and np.isnan(result.loadings).all()


def test_a_matrix_function_and_flipped_signs_give_the_same_intervals():
    values = factor_data(np.random.default_rng(0), 200, 6, [2, 0.7])[0]
    vectors = of_matrix(np.corrcoef(values.T)).vectors(2)
    plain = intervals(values, vectors, draws=50)
    flipped = intervals(values, -vectors, matrix_of=lambda table: pearson(table).matrix, draws=50)
    assert plain.separated.all()
    assert_allclose(flipped.eigenvalues, plain.eigenvalues)
    assert_allclose(flipped.loadings, -plain.loadings[::-1])


@pytest.mark.parametrize("p", [5, 40])
def test_resamples_may_lose_a_rare_answer_and_the_last_components(p):
    values = factor_data(np.random.default_rng(0), 25, p, [3])[0]
    values[:, 0] = np.arange(25) == 3
    result = intervals(values, of_matrix(np.corrcoef(values.T)).vectors(p), draws=50)
    assert np.isfinite(result.loadings[:, :, 0]).all() and not result.separated[-1]


def test_a_handful_of_rows_is_refused():
    with pytest.raises(TooSmall):
        intervals(np.eye(5), np.eye(5, 2))
