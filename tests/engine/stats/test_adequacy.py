import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import chdtrc

from engine.stats import adequacy
from engine.stats.spectrum import of_matrix
from tests.reference.thesis import VALUES, active, factor_data, skewed_answers


def decomposed(values):
    spectrum = of_matrix(np.corrcoef(values.T))
    return spectrum.eigenvalues, spectrum.vectors(len(spectrum.eigenvalues))


def test_bartlett_matches_psych():
    test = adequacy.bartlett(decomposed(active("plain.csv"))[0], 60, 9)
    assert_allclose(test[:3], VALUES["bartlett"], rtol=1e-8)
    assert_allclose(np.exp(test.log_determinant), VALUES["determinant"], rtol=1e-8)


def test_bartlett_survives_a_determinant_that_underflows():
    test = adequacy.bartlett(np.r_[399.601, np.full(399, 0.001)], 1000, 400)
    assert np.isfinite(test.chi2) and test.p == 0


@pytest.mark.parametrize("answers", [np.asarray, skewed_answers])
def test_bartlett_rejects_noise_one_time_in_twenty(answers):
    noise = answers(np.random.default_rng(0).normal(size=(1000, 150, 8)))
    assert 0.03 < np.mean([adequacy.bartlett(decomposed(table)[0], 150, 8).p < 0.05 for table in noise]) < 0.075


def test_kmo_and_anti_image_match_psych():
    result = adequacy.kmo(*decomposed(active("plain.csv")))
    assert_allclose([*result.by_variable, result.overall], VALUES["kmo"], rtol=1e-8)
    assert_allclose(result.anti_image, VALUES["anti_image"] + np.diag(VALUES["kmo"][:-1] - 1), atol=1e-8)


def test_kmo_of_uncorrelated_variables_is_undefined():
    assert np.isnan(adequacy.kmo(np.ones(3), np.eye(3)).overall)


def test_a_singular_matrix_is_refused():
    eigenvalues, vectors = decomposed(active("wide.csv"))
    with pytest.raises(adequacy.SingularMatrix):
        adequacy.bartlett(eigenvalues, 12, 18)
    with pytest.raises(adequacy.SingularMatrix):
        adequacy.kmo(eigenvalues, vectors)


def test_p_values_use_each_pairs_count():
    apart = ~np.eye(9, dtype=bool)
    found = adequacy.correlation_p_values(VALUES["pearson"], VALUES["counts"])
    assert_allclose(found[apart], VALUES["p_values"][apart], rtol=1e-8)
    assert np.isnan(adequacy.correlation_p_values(np.ones((2, 2)), 2)).all()


def test_dependent_sets_are_the_smallest_ones():
    a, b, c, d, e, free = np.random.default_rng(0).normal(size=(6, 50))
    table = np.column_stack([a, b, a + b, free, c, d, 100 - c - d, e, 3 * e, a + 1e-3 * e])
    sets = adequacy.dependent_sets(decomposed(table)[1])
    assert [group.tolist() for group in sets] == [[0, 1, 2], [4, 5, 6], [7, 8], [0, 7, 9]]
    assert adequacy.dependent_sets(decomposed(table[:, :2])[1]) == []


def test_block_order_gathers_shuffled_and_reversed_items():
    rng = np.random.default_rng(0)
    shuffle = rng.permutation(12)
    table = factor_data(rng, 300, 12, [1, 1, 1])[0][:, shuffle] * rng.choice([-1, 1], 12)
    order = adequacy.block_order(np.corrcoef(table.T))
    assert sorted(order) == list(range(12))
    assert np.count_nonzero(np.diff(shuffle[order] // 4)) == 2


@pytest.mark.parametrize("df", [1, 2, 3, 6, 15, 78, 253, 4950, 1_999_000])
def test_the_chi_squared_tail_matches_scipy(df):
    for chi2 in [0, 1e-9, *np.maximum(df + np.sqrt(2 * df) * np.array([-6, -1, 0, 2, 9, 30]), 0.01), 1e9]:
        assert adequacy.chi_squared_tail(chi2, df) == pytest.approx(chdtrc(df, chi2), rel=2e-8, abs=1e-300)
