"""The course's example, to the digits that it prints."""

import numpy as np
import pandas as pd
import pytest

from engine import analyze

DATA = pd.DataFrame(
    {"x1": [3, 6, 15, 4, 2, 18, 1, 16, 14, 7], "x2": [2, 1, 0, -10, -8, 8, -1, 6, 9, 4]}, index=range(1, 11)
)


def table(key, **options):
    return analyze(DATA, **{"matrix": "covariance"} | options).table(key)


def assert_prints_as(actual, printed):
    figures = printed.split()
    for value, figure in zip(np.ravel(actual), figures, strict=True):
        assert f"{value:z.{len(figure.partition('.')[2])}f}" == figure


def test_centring_and_matrices():
    assert_prints_as(table("summary")["mean"], "8.6 1.1")
    assert_prints_as(table("centred").loc[1], "-5.6 0.9")
    assert_prints_as(table("cross-products"), "376.4 254.4 254.4 354.9")
    assert_prints_as(table("covariance"), "41.82222 28.26667 28.26667 39.43333")
    assert_prints_as(table("correlation"), "1 0.6960482 0.6960482 1")
    assert "81.25556" in analyze(DATA).words("total-variance")


def test_bartlett():
    assert_prints_as(table("bartlett")[["chi2", "df", "p"]], "4.969388 1 0.025800")


def test_an_axis_at_15_degrees():
    assert_prints_as(table("projection", angle=15)["first"][:3], "-5.176247 -2.537289 5.897224")
    assert_prints_as(table("turned-covariance", angle=15).loc["first", ["first", "percent"]], "55.79553 68.66673")


def test_the_sweep():
    sweep = table("angle-sweep")
    assert list(sweep.index) == list(range(180)) and sweep.variance.idxmax() == 44
    assert_prints_as(sweep.variance[[0, 10, 19, 44]], "41.82222 51.41796 58.97171 68.91891")
    assert_prints_as(sweep.percent[[0, 44]], "51.46998 84.81748")


def test_both_axes_at_44_degrees():
    assert_prints_as(table("projection", angle=44).loc[1], "-3.403110 4.537493")
    turned = table("turned-covariance", angle=44)
    assert_prints_as(turned[["first", "second"]], "68.91891 -0.207224 -0.207224 12.33664")
    assert_prints_as(turned.correlation, "-0.007107 -0.007107")


def test_the_best_angle_gives_the_components():
    marks = analyze(DATA, matrix="covariance").figure("variance-by-angle").marks
    best = float(marks[1].x[0])
    assert_prints_as(best, "43.79017")
    turned = table("turned-covariance", angle=best)
    assert turned.loc["first", "second"] == turned.loc["first", "correlation"] == 0
    assert table("projection", angle=best).to_numpy() == pytest.approx(table("scores").to_numpy())


def test_eigenvalues_eigenvectors_and_loadings():
    assert_prints_as(table("eigenvalues").eigenvalue, "68.91967 12.33589")
    assert_prints_as(table("eigenvectors").T, "0.7218790 0.6920193 -0.6920193 0.7218790")
    assert_prints_as(table("loadings").T, "0.9266857 0.9148672 -0.3758372 0.4037549")


def test_scores_and_a_flip():
    scores = table("scores")
    first = "-3.4197051 -1.9460874 3.8588045 -11.0020575 -11.0617770 11.5605958 -6.9395210 8.7327992 9.3650990"
    second = "4.524999 1.727062 -5.222990 -4.829568 -2.001772 -1.524016 3.743401 -1.583736 1.965940 3.200680"
    assert_prints_as(scores.T, f"{first} 0.8518495 {second}")
    assert table("scores", flip=2).equals(scores * [1, -1])
    assert table("standardised-scores").to_numpy() == pytest.approx((scores / scores.std()).to_numpy())


def test_standardised_as_factominer_does():
    result = analyze(DATA, convention="factominer")
    assert_prints_as(result.table("eigenvalues").iloc[:, :2], "1.6960482 84.802 0.3039518 15.198")
    assert_prints_as(result.table("loadings"), "0.9208822 0.3898409 0.9208822 -0.3898409")
    assert_prints_as(result.table("variable-cos2"), "0.8480241 0.1519759 " * 2)
    assert_prints_as(result.table("variable-contributions"), "50.000000 " * 4)
    rows = {
        1: "0.925 -0.539 -0.752 1.710 18.618 0.339 0.661",
        4: "2.008 -1.848 0.787 20.129 20.395 0.846 0.154",
        6: "1.921 1.902 0.264 21.338 2.300 0.981 0.019",
        10: "0.552 0.160 -0.529 0.151 9.194 0.084 0.916",
    }
    found = pd.concat(map(result.table, ("distances", "scores", "row-contributions", "row-cos2")), axis=1)
    for row, printed in rows.items():
        assert_prints_as(found.loc[row], printed)


def test_kaiser_and_the_four_plots():
    result = analyze(DATA, convention="factominer")
    assert result.table("retention").components["kaiser"] == 1
    scree, _, circle, _ = result.figure("four-plots").figures
    assert scree.marks[0].at == pytest.approx(1)
    assert_prints_as(circle.marks[-1].x, "0.9208822 0.9208822")
    order = list(result.table("scores").PC1.sort_values().index)
    assert order[:2] == [4, 5]
    assert order[-3:] == [8, 9, 6]
