import numpy as np
from numpy.testing import assert_allclose

from engine.stats.reliability import cronbach
from tests.reference.thesis import VALUES, active


def test_matches_psych_with_reversed_items():
    result = cronbach(np.cov(active("ordinal.csv").T), VALUES["alpha_loadings"])
    assert result.reverse.any()
    assert_allclose(result.alpha, VALUES["alpha"], rtol=1e-8)
    assert_allclose(result.standardised, VALUES["standardised_alpha"], rtol=1e-8)
    by_component = np.argsort(result.component, kind="stable")
    assert_allclose(result.alpha_without[by_component], VALUES["alpha_without"], rtol=1e-8)


def test_alpha_needs_two_items():
    result = cronbach(0.5 + 0.5 * np.eye(3), np.array([[0.9, 0, 0.1], [0.8, 0.1, 0], [0.2, 0.7, 0]]))
    assert result.items.tolist() == [2, 1, 0]
    assert_allclose(result.alpha, [2 / 3, np.nan, np.nan])
    assert np.isnan(result.alpha_without).all()
