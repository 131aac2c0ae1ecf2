import numpy as np
from numpy.testing import assert_allclose

from engine.stats.description import categories, contrast
from engine.stats.spectrum import Centred
from tests.reference.thesis import FOLDER, VALUES, active

SITES = np.unique(np.loadtxt(FOLDER / "data/plain.csv", str, delimiter=",")[1:, -1], return_inverse=True)[1]


def test_categories_match_factominer():
    result = categories(VALUES["scores"], SITES, 3)
    keys = ["category_means", "v_tests", "category_p_values", "eta_squared", "eta_p_values"]
    for actual, key in zip(result[1:], keys, strict=True):
        assert_allclose(actual, VALUES[key], rtol=1e-8, err_msg=key)


def test_rows_without_a_category_and_empty_categories_change_nothing():
    result = categories(np.vstack([VALUES["scores"], [9, 9, 9]]), np.append(SITES, -1), 4)
    assert_allclose(result.v_tests, np.vstack([VALUES["v_tests"], np.full(3, np.nan)]), rtol=1e-8)
    assert_allclose(result.eta_p_values, VALUES["eta_p_values"], rtol=1e-8)


def test_a_single_category_has_no_test():
    result = categories(VALUES["scores"], np.zeros(60, int), 1)
    assert np.isnan(result.v_tests).all() and np.isnan(result.eta_p_values).all()


def test_contrast_matches_catdes():
    values = active("plain.csv")
    result = contrast(Centred(values, values.mean(axis=0), values.std(axis=0)), SITES == 0)
    assert_allclose(result.v_tests, VALUES["east_v_tests"], rtol=1e-8)
    assert_allclose(result.means, VALUES["east_means"], rtol=1e-8)
