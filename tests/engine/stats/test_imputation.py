import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.stats.imputation import impute
from tests.reference.thesis import active, case_name, cases_with


@pytest.mark.parametrize("case", cases_with("completed-data"), ids=case_name)
@pytest.mark.parametrize("offset", [0, 1e8])
def test_matches_missmda(case, offset):
    values = active(case["data"]) + offset
    result = impute(values, 3, scale=case["options"]["matrix"] == "correlation")
    assert result.converged
    assert_allclose(result.values - offset, case["tables"]["completed-data"], rtol=0, atol=1e-3)
    assert_array_equal(result.values[~np.isnan(values)], values[~np.isnan(values)])


def test_too_many_components_are_cut_down():
    assert impute(active("gaps.csv"), 50).components == 8
    assert impute(active("wide-gaps.csv"), 50).components == 10
    assert_array_equal(impute(np.array([[1.0], [np.nan], [3]]), 2).values, [[1], [2], [3]])


def test_an_exact_relation_is_recovered():
    whole = np.outer(np.arange(20.0), [1, -2, 5]) + 7
    values = whole.copy()
    values[[3, 8], [0, 2]] = np.nan
    assert_allclose(impute(values, 1).values, whole, atol=1e-4)
