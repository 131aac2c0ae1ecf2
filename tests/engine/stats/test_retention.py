import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine import progress
from engine.stats import correlation, retention
from engine.stats.polychoric import polychoric
from engine.stats.spectrum import of_matrix
from tests.reference.thesis import VALUES, active, skewed_answers


def eigenvalues_of(matrix):
    return of_matrix(matrix).eigenvalues


def coordinates_of(values):
    spectrum = of_matrix(np.corrcoef(values.T))
    return spectrum.vectors(len(spectrum.eigenvalues)) * np.sqrt(spectrum.eigenvalues)


def test_kaiser_compares_with_the_mean_eigenvalue():
    assert retention.kaiser(np.array([2, 1.1, 0.9]), 100, 4).kept == 2
    assert retention.kaiser(np.array([60.0, 30, 10]), 4, 100).kept == 1
    assert retention.kaiser(np.array([1 + 2e-16, 1 + 2e-16, 1 - 4e-16]), 100, 3).kept == 1


@pytest.mark.parametrize(("percent", "kept"), [(10, 1), (70, 1), (80, 2), (80.1, 3), (100, 4)])
def test_cumulative_percent(percent, kept):
    assert retention.cumulative_percent(np.array([0.7, 0.1, 0.1, 0.1]), percent).kept == kept


def test_broken_stick_stops_at_the_first_failure():
    rule = retention.broken_stick(np.array([2, 0.6, 0.4]), 100, 3)
    assert_allclose(rule.curve, [11 / 6, 5 / 6, 2 / 6])
    assert rule.kept == 1


def test_close_pairs():
    assert retention.close_pairs(np.array([4, 2, 1.85, 1]), 200).tolist() == [1]


@pytest.mark.parametrize("by_rank", [True, False])
def test_map_matches_psych(monkeypatch, by_rank):
    monkeypatch.setattr(retention, "_map_by_rank", lambda p, rank: by_rank)
    rule = retention.velicer_map(coordinates_of(active("plain.csv")))
    assert_allclose(rule.curve[1:8], VALUES["map"], rtol=1e-8)
    assert rule.kept == VALUES["map"].argmin() + 1


def test_map_keeps_nothing_of_noise():
    assert retention.velicer_map(coordinates_of(np.random.default_rng(0).normal(size=(300, 8)))).kept == 0


def test_parallel_analysis_matches_psych_and_repeats():
    eigenvalues = eigenvalues_of(np.corrcoef(active("plain.csv").T))
    rule = retention.parallel(eigenvalues, 60, 9)
    assert_allclose(rule.curve, VALUES["parallel"], rtol=0.025)
    assert rule.kept == VALUES["parallel_kept"]
    assert np.array_equal(rule.curve, retention.parallel(eigenvalues, 60, 9).curve)


@pytest.mark.parametrize(("n", "p"), [(30, 5), (6, 20)])
@pytest.mark.parametrize("covariance", [False, True])
def test_thresholds_are_those_of_simulated_tables(n, p, covariance):
    variances = np.linspace(1, 9, p)
    tables = np.random.default_rng(0).normal(size=(1500, n, p)) * np.sqrt(variances)
    spectra = [eigenvalues_of((np.cov if covariance else np.corrcoef)(table.T)) for table in tables]
    rule = retention.parallel(spectra[0], n, p, variances if covariance else None, draws=1500)
    assert_allclose(rule.curve, np.percentile(spectra, 95, axis=0), rtol=0.04)


def test_the_shortcut_for_very_wide_tables_gives_the_same_thresholds(monkeypatch):
    exact = retention.parallel(np.ones(11), 12, 600).curve
    monkeypatch.setattr(retention, "_pooled", lambda n, p: True)
    assert_allclose(retention.parallel(np.ones(11), 12, 600).curve, exact, rtol=0.01)


@pytest.mark.parametrize("kind", ["pearson", "spearman", "polychoric", "pairwise"])
def test_skewed_noise_passes_one_time_in_twenty(kind):
    matrix_of = {"spearman": correlation.spearman, "polychoric": polychoric}.get(kind, correlation.pearson)
    rng = np.random.default_rng(0)
    tables = skewed_answers(rng.normal(size=(500, 200, 6)))
    if kind == "pairwise":
        tables[:, :100][:, rng.random((100, 6)) < 0.5] = np.nan
    first = np.array([eigenvalues_of(matrix_of(table).matrix)[0] for table in tables])
    if kind == "pearson":
        rule = retention.parallel(first[:1], 200, 6)
    elif kind == "spearman":
        rule = retention.permuted_parallel(first[:1], correlation.ranks(tables[0]))
    else:
        rule = retention.permuted_parallel(first[:1], tables[0], lambda table: matrix_of(table).matrix)
    assert 0.02 < np.mean(first > rule.curve[0]) < 0.09


def test_progress_only_rises_though_each_draw_reports_its_own():
    heard = []
    with progress.listening(heard.append):
        retention.permuted_parallel(np.ones(9), active("gaps.csv"), lambda t: correlation.spearman(t).matrix, draws=4)
    assert heard == sorted(heard) and heard[-1] == 0.75
