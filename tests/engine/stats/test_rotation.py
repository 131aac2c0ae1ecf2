import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from engine.stats.rotation import rotate
from tests.reference.thesis import CASES, active, assert_table, case_name, cases_with

METHODS = ["varimax", "quartimax", "promax", "oblimin"]


def unrotated_coordinates(case):
    options = {key: value for key, value in case["options"].items() if key != "rotation"}
    tables = next(other for other in CASES if (other["data"], other["options"]) == (case["data"], options))["tables"]
    if "coordinates" in tables:
        return np.array(tables["coordinates"])
    return np.array(tables["eigenvectors"]) * np.sqrt(np.array(tables["eigenvalues"])[:3, 0])


@pytest.mark.parametrize("case", cases_with("rotated-loadings"), ids=case_name)
def test_matches_r_and_pspp(case):
    result = rotate(unrotated_coordinates(case), case["options"]["rotation"], case["options"]["convention"])
    assert result.converged
    assert_table(result.pattern, case, "rotated-loadings")
    if "rotated-structure" in case["tables"]:
        assert_table(result.structure, case, "rotated-structure")
        assert_table(result.correlations, case, "component-correlations")


@pytest.mark.parametrize("method", METHODS)
def test_rotated_scores_correlate_as_the_tables_say(method):
    values = active("plain.csv")
    left, sizes, right = np.linalg.svd((values - values.mean(axis=0)) / values.std(axis=0), full_matrices=False)
    result = rotate(right[:3].T * sizes[:3] / np.sqrt(60), method)
    observed = np.corrcoef(values.T, (left[:, :3] @ result.score_matrix).T)
    assert_allclose(observed[:9, 9:], result.structure, atol=1e-12)
    assert_allclose(observed[9:, 9:], result.correlations, atol=1e-12)


@given(st.integers(0, 999), st.integers(1, 5), st.sampled_from(METHODS), st.sampled_from(["default", "spss", "psych"]))
def test_a_rotation_keeps_what_the_components_explain(seed, k, method, convention):
    coordinates = np.random.default_rng(seed).normal(size=(12, k)) * 10.0 ** (seed % 13 - 6)
    result = rotate(coordinates, method, convention)
    explained = coordinates @ coordinates.T
    assert result.converged
    assert_allclose(result.pattern @ result.structure.T, explained, atol=1e-9 * explained.max())
    assert_allclose(result.variances.sum(), np.trace(explained))
    assert (np.diff(result.variances) <= 0).all() and (result.pattern.sum(axis=0) > 0).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_symmetric_pattern_leaves_its_saddle(method):
    pattern = rotate(np.repeat([[0.6, 0.6], [0.6, -0.6]], 3, axis=0), method).pattern
    assert_allclose(np.sort(pattern, axis=1), np.tile([0, 0.6 * np.sqrt(2)], (6, 1)), atol=1e-8)


@pytest.mark.parametrize("method", METHODS)
def test_a_variable_outside_the_components_stays_outside(method):
    coordinates = np.random.default_rng(0).normal(size=(8, 3))
    zero, rounding = (rotate(np.vstack([coordinates, np.full(3, size)]), method).pattern for size in (0, 1e-17))
    assert not zero[-1].any()
    assert_allclose(zero, rounding, atol=1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_many_copies_of_each_variable_rotate_as_one(method):
    coordinates = unrotated_coordinates(cases_with("rotated-loadings")[0])
    many = rotate(np.tile(coordinates, (5000, 1)), method)
    assert many.converged
    assert_allclose(many.pattern[:9], rotate(coordinates, method).pattern, atol=1e-8)
