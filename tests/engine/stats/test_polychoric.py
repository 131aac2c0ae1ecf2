import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine.stats.correlation import UndefinedPair
from engine.stats.polychoric import TooManyCategories, polychoric
from tests.reference.thesis import VALUES, active, case_name, cases_with, skewed_answers

CASES = [case for case in cases_with("correlation") if case["options"].get("correlation") == "polychoric"]


@pytest.mark.parametrize("case", CASES, ids=case_name)
def test_matches_psych(case):
    values = active(case["data"])
    if "missing" not in case["options"]:
        values = values[~np.isnan(values).any(axis=1)]
    assert_allclose(polychoric(values).matrix, case["tables"]["correlation"], atol=1e-4)


def test_items_on_one_scale_with_gaps_match_psych():
    values = active("ordinal.csv")
    values.T.flat[::7] = np.nan
    assert_allclose(polychoric(values).matrix, VALUES["polychoric_with_gaps"], atol=1e-4)


@pytest.mark.parametrize("agreeing", [1, 30, 50, 75, 95, 99])
def test_median_splits_have_a_closed_form(agreeing):
    values = np.repeat([[0.0, 0], [1, 1], [0, 1], [1, 0]], [agreeing, agreeing, 100 - agreeing, 100 - agreeing], axis=0)
    assert_allclose(polychoric(values).matrix[0, 1], -np.cos(np.pi * agreeing / 100), atol=1e-8)


@pytest.mark.parametrize("rho", [-0.9, 0.4, 0.98])
def test_recovers_the_correlation_behind_skewed_answers(rho):
    normal = np.random.default_rng(0).multivariate_normal([0, 0], [[1, rho], [rho, 1]], 200_000)
    assert_allclose(polychoric(skewed_answers(normal)).matrix[0, 1], rho, atol=0.006)


def test_a_copy_and_a_mirror_image_correlate_perfectly():
    item = active("ordinal.csv")[:, 0]
    assert_allclose(polychoric(np.column_stack([item, item, 6 - item])).matrix[0], [1, 1, -1], atol=1e-3)


def test_what_is_not_an_item_is_named():
    with pytest.raises(TooManyCategories) as many:
        polychoric(np.column_stack([np.arange(13.0) % 2, np.arange(13)]))
    assert (many.value.column, many.value.categories) == (1, 13)
    with pytest.raises(UndefinedPair) as constant:
        polychoric(np.array([[1.0, 2], [2, 2], [1, 2]]))
    assert constant.value.columns == (1, 1)
