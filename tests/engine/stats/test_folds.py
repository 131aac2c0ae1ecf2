import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.stats.folds import CrossValidation, cross_validation_seconds, decompose, split


@pytest.mark.parametrize(("count", "folds"), [(3, 3), (50, 50), (51, 10), (1003, 10)])
def test_folds_hold_every_row_once_and_are_repeatable(count, folds):
    rows = split(count)
    assert len(rows) == folds and np.ptp([len(fold) for fold in rows]) <= 1
    assert_array_equal(np.sort(np.concatenate(rows)), np.arange(count))
    assert_array_equal(np.concatenate(rows), np.concatenate(split(count)))


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("weakest", [1, 1e-7])
@pytest.mark.parametrize("shape", [(400, 5), (30, 5), (12, 40)])
def test_each_fold_is_the_svd_of_the_other_rows_without_their_constant_columns(shape, weakest, standardise):
    values = np.random.default_rng(0).normal(size=shape) + 100
    values[:, 3] = values[:, 2] + weakest * values[:, 3]
    values[1:, 0] = 0.1
    for fold in CrossValidation(values, split(len(values)), standardise).refits(4):
        training = np.delete(values, fold.rows, axis=0)
        varying = np.ptp(training, axis=0) > 0
        z = (training - training.mean(axis=0))[:, varying]
        _, singular, vectors = np.linalg.svd(z / z.std(axis=0, ddof=1) if standardise else z, full_matrices=False)
        assert_allclose(fold.squares, singular[:4] ** 2, rtol=1e-6)
        assert_allclose(np.abs(vectors[:4] @ fold.vectors[varying]), np.eye(4), atol=1e-6)
        assert not fold.held_out.part()[:, ~varying].any()


def test_constant_data_has_no_components():
    fit = decompose(np.full((4, 3), 0.1))
    assert fit.rank == 0 and fit.leading(2)[0].shape == (3, 0)


def test_the_estimate_tells_the_affordable_from_the_rest():
    assert cross_validation_seconds(165, 450) < 1 < 60 < cross_validation_seconds(20_000, 20_000)
    assert cross_validation_seconds(10**6, 50) < cross_validation_seconds(10**6, 50, prepared=True)
