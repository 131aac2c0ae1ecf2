import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.stats import correlation
from tests.reference.thesis import VALUES, active


@pytest.fixture(autouse=True, params=[2**18, 500])
def in_one_piece_or_several(request, monkeypatch):
    monkeypatch.setattr(correlation, "CELLS_AT_A_TIME", request.param)


def test_ranks_match_r():
    assert_array_equal(correlation.ranks(active("uneven.csv"))[:20], VALUES["ranks"])


@pytest.mark.parametrize(("offset", "tolerance"), [(0, 1e-12), (1e8, 1e-7)])
def test_pairwise_matrices_match_r(offset, tolerance):
    values = active("gaps.csv") + offset
    assert_allclose(correlation.pearson(values).matrix, VALUES["pearson"], atol=tolerance)
    assert_allclose(correlation.pearson(values, covariance=True).matrix, VALUES["covariance"], atol=tolerance)
    assert_array_equal(correlation.pearson(values).counts, VALUES["counts"])


def test_spearman_ranks_each_pair_afresh():
    assert_allclose(correlation.spearman(active("uneven.csv")).matrix, VALUES["spearman"], atol=1e-12)
    assert_array_equal(correlation.spearman(active("gaps.csv")).counts, VALUES["counts"])


@pytest.mark.parametrize("method", [correlation.pearson, correlation.spearman])
@pytest.mark.parametrize(("last", "shared"), [([np.nan, np.nan, np.nan, 1, 2], 0), ([0.1, 0.1, 0.1, 1, 2], 3)])
def test_a_pair_without_a_correlation_is_named(method, last, shared):
    with pytest.raises(correlation.UndefinedPair) as raised:
        method(np.array([[1, 2, 3, 4, 5], [3, 1, 2, np.nan, np.nan], last]).T)
    assert (raised.value.columns, raised.value.shared) == ((1, 2), shared)


def test_smoothing_matches_psych_and_keeps_the_variances():
    units = np.outer(np.arange(1, 10), np.arange(1, 10))
    matrix, needed = correlation.smoothed(VALUES["indefinite"] * units)
    assert needed
    assert_allclose(matrix / units, VALUES["smoothed"], atol=1e-10)


def test_a_singular_matrix_is_not_smoothed():
    singular = np.corrcoef(active("wide.csv").T)
    matrix, needed = correlation.smoothed(singular)
    assert not needed and np.array_equal(matrix, singular)
