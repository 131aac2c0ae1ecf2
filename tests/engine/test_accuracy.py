"""Eigenvalues against 60-digit arithmetic on the very same doubles."""

import tracemalloc

import mpmath
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from engine import analyze
from tests.engine.awkward import measurements, with_gaps


def exact_eigenvalues(values, standardised=False):
    with mpmath.workdps(60):
        columns = []
        for column in np.transpose(values).tolist():
            centred = mpmath.matrix(column) - mpmath.fsum(column) / len(column)
            columns.append(list(centred / (mpmath.norm(centred) if standardised else mpmath.sqrt(len(column) - 1))))
        z = mpmath.matrix(columns)
        found = mpmath.eigsy(z * z.T if z.rows < z.cols else z.T * z, eigvals_only=True)
        return np.sort([float(value) for value in found])[::-1]


def graded(rows, columns, count=9):
    """Eigenvalues from 1 down to 1e-16, along directions that mix every variable."""
    rng = np.random.default_rng(0)
    left = np.linalg.qr(np.column_stack([np.ones(rows), rng.normal(size=(rows, count))]))[0][:, 1:]
    return left * np.logspace(0, -8, count) @ np.linalg.qr(rng.normal(size=(columns, count)))[0].T


@pytest.mark.parametrize("matrix", ["covariance", "correlation"])
@pytest.mark.parametrize("shape", [(50, 4), (6, 30)])
def test_an_offset_of_1e8_costs_no_digits(shape, matrix):
    values = measurements(*shape).to_numpy() + 1e8
    exact = exact_eigenvalues(values, matrix == "correlation")[: min(shape[0] - 1, shape[1])]
    assert_allclose(analyze(values, matrix=matrix).table("eigenvalues").eigenvalue, exact, rtol=1e-11)


@pytest.mark.parametrize("matrix", ["covariance", "correlation"])
@pytest.mark.parametrize("shape", [(60, 9), (60, 14), (10, 60), (14, 60)])
def test_eigenvalues_are_right_down_to_1e16_of_the_first(shape, matrix):
    values = graded(*shape)
    result = analyze(values, matrix=matrix, components=9)
    exact = exact_eigenvalues(values, matrix == "correlation")[:9]
    assert_allclose(result.table("eigenvalues").eigenvalue, exact, rtol=1e-6)
    vectors = result.table("eigenvectors").to_numpy()
    assert_allclose(vectors.T @ vectors, np.eye(9), atol=1e-9)
    assert_allclose(result.table("scores").var(), exact, rtol=1e-6)


@pytest.mark.parametrize("offset", [0, 1e8])
def test_null_components_are_dropped_and_the_dependence_is_named(offset):
    frame = measurements(40, 3) + offset
    result = analyze(frame.assign(total=frame.v1 + frame.v2))
    table = result.table("eigenvalues")
    assert len(table) == 3 and table.cumulative.iloc[-1] == pytest.approx(100)
    for key in ("bartlett", "kmo"):
        with pytest.raises(ValueError, match="v1, v2 and total depend exactly"):
            result.table(key)


def test_constants_are_judged_by_their_size_after_incomplete_rows_go():
    frame, wobble = measurements(20, 3), np.arange(20) % 3
    frame = frame.assign(rounding=1e6 + 0.5 + wobble * 2.4e-10, small=frame.v1**2 * 1e-30, once=[9.5] + [0.1] * 19)
    frame.loc[0, "v1"] = np.nan
    result = analyze(frame)
    assert result.variables == ["v1", "v2", "v3", "small"]
    assert any("constant" in note and "rounding and once" in note for note in result.notes)


def test_wide_data_forms_no_square_matrix():
    values = measurements(12, 4000)
    analyze(measurements()).table("outliers")
    tracemalloc.start()
    try:
        result = analyze(values, rotation="varimax", components=3, response="v1")
        for key in ("eigenvalues", "rotated-loadings", "scores", "row-cos2", "outliers", "regression-coefficients"):
            assert len(result.table(key))
        assert result.figure("biplot").marks and "3999 variables" in result.words("adequacy-reading")
        assert result.plain_table("correlation").block(np.arange(30), np.arange(10)).shape == (30, 10)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * 4000**2 / 10


def test_percentages_are_of_the_whole_variance():
    frame = measurements(30, 12)
    table = analyze(frame, matrix="covariance", components=1).table("eigenvalues")
    assert_allclose(table.percent, 100 * table.eigenvalue / frame.var().sum())


def test_the_same_input_gives_the_same_output():
    options = {"missing": "impute", "components": "parallel", "rotation": "oblimin", "response": "v6"}
    first, second = (analyze(with_gaps(measurements(60)), **options) for _ in range(2))
    for key in first.tables:
        if not key.startswith("selected-"):
            pd.testing.assert_frame_equal(first.table(key), second.table(key), check_exact=True)
