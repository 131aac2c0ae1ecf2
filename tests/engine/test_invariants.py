"""What must hold for any table."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from engine import analyze
from engine.analysis import Analysis
from engine.conventions import CONVENTIONS
from engine.outputs import CATALOGUE
from engine.problems import UserError
from engine.settings import MATRICES, MISSING, ROTATIONS
from engine.stats import folds
from tests.engine.awkward import measurements, study, survey, with_gaps

SEEDS = st.integers(0, 10_000)
FRAMES = st.builds(measurements, st.integers(8, 30), st.integers(3, 12), SEEDS)
OPTIONS = st.fixed_dictionaries(
    {"matrix": st.sampled_from(list(MATRICES)), "convention": st.sampled_from(list(CONVENTIONS))}
)
quick = settings(max_examples=15)


def assert_same(first, second, *keys):
    for key in keys:
        assert_allclose(first.table(key), second.table(key), rtol=1e-7, atol=1e-8, err_msg=key)


@quick
@given(FRAMES, OPTIONS)
def test_the_parts_add_up_to_the_whole(frame, options):
    result = analyze(frame, components="100%", **options)
    table = result.table("eigenvalues")
    if options["matrix"] == "covariance":
        assert table.eigenvalue.sum() == pytest.approx(np.trace(result.table("covariance")))
    assert table.cumulative.iloc[-1] == pytest.approx(100)
    for key, axis, total in (("cos2", 1, 1), ("contributions", 0, 100)):
        for side in ("row", "variable"):
            assert_allclose(result.table(f"{side}-{key}").sum(axis=axis), total)
    assert_allclose(result.table("reconstructed-data"), frame)
    width = frame.shape[1]
    correlations = np.corrcoef(frame.T, result.table("scores").T)[:width, width:]
    assert_allclose(result.table("loadings"), correlations, atol=1e-9)


@quick
@given(FRAMES, OPTIONS, st.sampled_from(list(ROTATIONS)))
def test_rotated_scores_agree_with_the_rotated_tables(frame, options, rotation):
    result = analyze(frame, components=2, rotation=rotation, **options)
    shown, width = result.analysis.components, frame.shape[1]
    correlations = np.corrcoef(frame.T, result.table("scores").T)
    assert_allclose(shown.structure / np.sqrt(shown.fit.variances)[:, None], correlations[:width, width:], atol=1e-8)
    assert_allclose(np.square(result.table("standardised-scores")).sum(), shown.fit.divisor)


@quick
@given(FRAMES, OPTIONS, SEEDS)
def test_the_order_of_rows_does_not_matter(frame, options, seed):
    plain, shuffled = analyze(frame, **options), analyze(frame.sample(frac=1, random_state=seed), **options)
    assert_same(plain, shuffled, "eigenvalues", "loadings")
    assert_allclose(shuffled.table("scores").sort_index(), plain.table("scores"), atol=1e-8)


@quick
@given(FRAMES, SEEDS, st.sampled_from(list(MISSING)))
def test_units_do_not_matter_under_the_correlation_matrix(frame, seed, missing):
    frame.iloc[0, 0] = np.nan
    units = 10.0 ** np.random.default_rng(seed).integers(-9, 9, frame.shape[1])
    results = (analyze(each, missing=missing, components=2) for each in (frame, (frame + 5) * units))
    assert_same(*results, "loadings", "communalities")


@quick
@given(FRAMES, st.sampled_from(list(ROTATIONS)), st.integers(1, 2))
def test_a_flip_changes_only_signs(frame, rotation, flipped):
    frame = frame.assign(y=frame.v1**2, extra=frame.v2**2, kind=np.resize(["a", "b"], len(frame)))
    options = {"components": 2, "rotation": rotation, "response": "y", "supplementary": "extra", "group": "kind"}
    plain, other = (analyze(frame, flip=flip, predict=frame[:2], **options) for flip in ((), flipped))
    signed = {"scores", "predicted-scores", "supplementary-loadings", "category-scores"}
    for key in signed | {"loadings" if rotation == "none" else "rotated-loadings"}:
        expected = plain.table(key)
        expected[f"PC{flipped}"] *= -1
        assert_allclose(other.table(key), expected, atol=1e-12, err_msg=key)
    assert_same(plain, other, "eigenvalues", "row-cos2", "outliers", "regression-coefficients", "reconstructed-data")


CHANGES = [
    *({"matrix": key} for key in MATRICES),
    *({"missing": key} for key in MISSING),
    *({"components": count} for count in (2, 3, "kaiser")),
    *({"rotation": key} for key in ("none", "promax", "quartimax")),
    *({"convention": key} for key in ("factominer", "psych", "sklearn")),
    *({"correlation": key} for key in ("pearson", "spearman")),
    *({"prepare": steps} for steps in ((), ("pareto",))),
    *({"group": name} for name in ("", "v1")),
    *({"label": name} for name in ("", "name")),
    {"flip": [1]},
    {"leave_out": [2]},
    {"supplementary_rows": [4]},
    {"reverse": ["v2"]},
]


def outcome(analysis, view):
    found = [[str(note.text) for note in analysis.notes]]
    for key in ("eigenvalues", "rotated-loadings", "scores", "correlation", "kmo", "outliers"):
        try:
            table = CATALOGUE[key].build(analysis, view)
            found.append((list(map(str, table.rows)), table.whole().tobytes()))
        except UserError as error:
            found.append(str(error))
    return found


@settings(max_examples=25)
@given(st.lists(st.sampled_from(CHANGES), min_size=5, max_size=8))
def test_reusing_an_earlier_analysis_changes_nothing(changes):
    result = analyze(study().drop(columns="site"), missing="pairwise")
    project, analysis = result.project, result.analysis
    for change in changes:
        project = project.with_options(change)
        analysis = Analysis(project, analysis).settle()
        assert outcome(analysis, project.view) == outcome(Analysis(project).settle(), project.view)


def test_a_change_of_components_reuses_the_fit_and_new_data_does_not():
    result = analyze(measurements())
    project = result.project.with_options({"components": 3, "flip": 1})
    assert Analysis(project, result.analysis).fit is result.analysis.fit
    edited = replace(project, dataset=replace(project.dataset, edits={"v1": {0: 99.0}}))
    assert Analysis(edited, result.analysis).sample.values[0, 0] == 99


STEPS = ["log", "log1p", "sqrt", "clr", "row-sum", "snv", "savgol:5:2:1", "pareto", "top:4"]


@pytest.mark.parametrize(
    "options",
    [
        *({"prepare": step} for step in STEPS),
        {"prepare": ["log", "top:5", "snv", "pareto"], "reverse": "v2", "convention": "factominer"},
        *({"correlation": kind, "reverse": "v1", "rotation": "promax"} for kind in ("spearman", "polychoric")),
    ],
    ids=str,
)
@pytest.mark.parametrize("missing", MISSING)
def test_fitted_rows_projected_as_new_ones_get_their_scores(options, missing):
    if options.get("correlation") == "polychoric" and missing in ("mean", "impute"):
        missing, options = "pairwise", options | {"convention": "spss"}
    frame = with_gaps(survey(50, 6) if "correlation" in options else measurements(50), 0.02).assign(flat=2.5)
    result = analyze(frame, predict=frame.iloc[:, ::-1], missing=missing, components=2, **options)
    scores, projected = result.table("scores"), result.table("predicted-scores").set_axis(frame.index)
    assert list(projected.dropna().index) == list(scores.index)
    if missing == "impute" and "correlation" in options:
        # A filled value's rank among ties turns on its last digit.
        scores = scores.loc[frame.dropna().index]
    assert_allclose(projected.loc[scores.index], scores, atol=1e-5 if missing == "impute" else 1e-10)


@pytest.mark.parametrize(
    "options",
    [{}, {"prepare": ["snv", "pareto"]}, {"prepare": "top:3"}, {"missing": "mean"}, {"missing": "impute"}],
    ids=str,
)
def test_cross_validation_equals_a_whole_analysis_without_the_fold(options):
    frame = measurements(60, 7)
    if "missing" in options:
        frame = with_gaps(frame).assign(v7=frame.v7)
    options = options | {"response": "v7", "components": 2}
    validated = analyze(frame, **options).analysis.response.validated.predictions[:, 2]
    for fold in folds.split(60)[:3]:
        without = analyze(frame.drop(index=fold), predict=frame.loc[fold], **options)
        assert_allclose(validated[fold], without.table("predictions").predicted, rtol=1e-9)


@pytest.mark.parametrize("options", [{}, {"missing": "impute", "prepare": "log", "reverse": "v1"}], ids=str)
@pytest.mark.parametrize("frame", [measurements(), with_gaps(measurements())], ids=["whole", "gaps"])
def test_neither_the_input_nor_a_later_table_is_changed(frame, options):
    original = frame.copy(deep=True)
    result = analyze(frame, predict=frame, supplementary_rows=[1], **options)
    for key in result.tables:
        if not (CATALOGUE[key].slow or CATALOGUE[key].follows_selection):
            table = result.table(key)
            before = table.copy(deep=True)
            table.iloc[:, :] = 0
            pd.testing.assert_frame_equal(result.table(key), before)
    pd.testing.assert_frame_equal(frame, original)


def test_changing_the_frame_or_a_table_afterwards_changes_no_result():
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((20, 3)), columns=list("abc"))
    expected, result = analyze(frame.copy()).table("scores"), analyze(frame)
    frame.iloc[0, 0] = 99
    first = result.table("scores")
    first.iloc[:, 0] = 0
    assert result.table("scores").equals(expected)
