"""Each option changes what it should, and leaves alone what it should."""

from dataclasses import fields, is_dataclass, replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from engine import Result, UserError, analyze
from engine.options import declared
from engine.outputs import CATALOGUE
from engine.outputs.methods import methods_paragraph
from engine.settings import Settings
from engine.tables import Table
from engine.text import ENGLISH, Text
from engine.view import View
from tests.engine.awkward import measurements, study, survey, with_gaps

FRAME = study().drop(columns=["age", "y"])
FRAME.loc[7, "v1"] = np.nan
USUAL = {"label": "name", "group": "kind", "components": 2, "predict": FRAME[:3]}

# The option's new value, an output that it changes, and one that it does not.
EFFECTS = {
    "matrix": ("covariance", "eigenvalues", "correlation"),
    "components": (3, "communalities", "eigenvalues"),
    "convention": ("spss", "scores", "loadings"),
    "flip": ([2], "biplot", "variable-cos2"),
    "rotation": ("varimax", "scores", "communalities"),
    "names": (["size"], "circle", "correlation"),
    "correlation": ("spearman", "loadings", "covariance"),
    "missing": ("mean", "scores", "gap-costs"),
    "reverse": (["v2"], "correlation", "variance-shares"),
    "prepare": (["log"], "completed-data", "data"),
    "columns": (["v1", "v2", "v3"], "loadings", "projection"),
    "exclude": (["v6"], "loadings", "projection"),
    "supplementary": (["site"], "individuals", "scores"),
    "label": ("", "scores", "loadings"),
    "group": ("site", "individuals", "scores"),
    "response": ("v6", "loadings", "projection"),
    "leave_out": (["r1"], "eigenvalues", None),
    "supplementary_rows": (["r1"], "eigenvalues", None),
    "only": (["kind", "g0", "g1"], "eigenvalues", None),
    "pair": (["v3", "v1"], "angle-sweep", "scores"),
    "angle": (80, "projection", "angle-sweep"),
    "pair_scale": ("centred", "angle-sweep", "scores"),
    "layers": (["ellipse"], "geometry", "projection"),
    "axes": ([1, 6], "biplot", "scores"),
    "labels": ("none", "biplot", "scree"),
    "colour_by": ("v1", "individuals", "circle"),
    "marker_by": ("site", "individuals", "circle"),
    "size_by": ("cos2", "individuals", "circle"),
    "colour_variables_by": ("contribution", "circle", "individuals"),
    "least_cos2": (0.8, "individuals", "row-cos2"),
    "top_rows": (5, "individuals", "circle"),
    "top_variables": (2, "circle", "individuals"),
    "ellipse": ("mean", "individuals", "circle"),
    "hulls": (True, "individuals", "circle"),
    "centres": (True, "individuals", "circle"),
    "scaling": ("correlation", "biplot", "individuals"),
    "bars": ("y", "contribution-bars", "variable-contributions"),
    "sort_loadings": (True, "loadings", "coordinates"),
    "hide_below": (0.3, "loadings", "coordinates"),
    "blocks": (True, "correlation", "loadings"),
    "decimals": (7, "scores", "biplot"),
    "select": (["r2"], "selected-causes", "outliers"),
    "new_sample": (2, "selected-causes", "outliers"),
}
# These need a file with a quirk, and have tests of their own below; or they belong to reports.
ELSEWHERE = {"include", "bring_back", "odd_cells", "sections", "report_title"}


def plain(item):
    """Any content as nested lists that can be compared."""
    if isinstance(item, Table):
        formats = [item.format(column) for column in range(item.shape[1])]
        return plain([item.rows, item.columns, item.whole(), formats, item.order, item.hide_below])
    if is_dataclass(item):
        return [plain(getattr(item, field.name)) for field in fields(item)]
    if isinstance(item, np.ndarray | list | tuple):
        return [plain(part) for part in item]
    return f"{item:z.9f}" if isinstance(item, float) else str(item) if isinstance(item, Text) else item


def shown(key, **options):
    result = analyze(FRAME, **USUAL | options)
    return plain(CATALOGUE[key].build(result.analysis, result.project.view))


def test_every_option_is_tried():
    assert {item.name for group in (Settings, View) for item, _ in declared(group)} - ELSEWHERE == set(EFFECTS)


@pytest.mark.parametrize("name", EFFECTS)
def test_an_option_changes_one_output_and_not_another(name):
    value, changed, steady = EFFECTS[name]
    assert shown(changed, **{name: value}) != shown(changed)
    assert not steady or shown(steady, **{name: value}) == shown(steady)


@pytest.mark.parametrize(
    ("options", "same_table"),
    [
        ({"leave_out": ["r1", 4]}, FRAME.drop(index=[1, 3])),
        ({"supplementary_rows": ["r1", "4"]}, FRAME.drop(index=[1, 3])),
        ({"only": ["kind", "g0", "g1"]}, FRAME[FRAME.kind != "g2"]),
        ({"supplementary": "v6"}, FRAME.drop(columns="v6")),
        ({"reverse": "v2"}, FRAME.assign(v2=-FRAME.v2)),
        ({"missing": "mean"}, FRAME.fillna(FRAME.v1.mean())),
    ],
)
def test_an_option_equals_editing_the_table(options, same_table):
    assert_allclose(analyze(FRAME, **USUAL | options).table("scores"), analyze(same_table, **USUAL).table("scores"))


def test_a_mostly_empty_column_is_set_aside_until_it_is_included():
    frame = measurements()
    frame.loc[10:, "v6"] = np.nan
    result = analyze(frame)
    assert (result.rows, len(result.variables)) == (30, 5) and result.notes == [
        "v6 is not analysed. More than half of it is empty."
    ]
    assert analyze(frame, include="v6").rows == 10


def test_a_row_of_totals_is_left_out_until_it_is_brought_back(tmp_path):
    frame = measurements(12, 4).round(2).set_axis(list("abcdefghijkl"))
    frame.loc["Total"] = frame.sum().round(2)
    frame.to_csv(path := tmp_path / "totals.csv", index_label="name")
    assert (analyze(path).rows, analyze(path, bring_back="Total").rows) == (12, 13)


def test_odd_cells_are_asked_about_and_then_read_as_chosen(tmp_path):
    frame = measurements(30, 3).round(2).astype(object)
    frame.loc[4, "v2"] = "<0.01"
    frame.to_csv(path := tmp_path / "odd.csv", index=False)
    with pytest.raises(UserError, match=r"“<0\.01” in v2, row 5"):
        analyze(path)
    assert analyze(path, odd_cells="gaps").rows == 29
    assert analyze(path, odd_cells="numbers").table("completed-data").v2[5] == 0.01


def test_polychoric_warns_only_where_a_small_sample_has_corrected_cells():
    def warns(frame):
        return any("half a row" in note for note in analyze(frame, correlation="polychoric").notes)

    uneven = survey().assign(v1=survey().v1.clip(upper=4))
    assert warns(uneven) and not warns(survey()) and not warns(pd.concat([uneven] * 10, ignore_index=True))


def test_every_component_leaves_no_residual_under_pairwise_covariance():
    result = analyze(with_gaps(measurements(80), 0.1), matrix="covariance", missing="pairwise", components=6)
    assert_allclose(result.table("residual-correlations"), 0, atol=1e-12)


def test_new_samples_that_do_not_fit_leave_the_diagnostics_standing():
    narrow = analyze(measurements(5, 3)).project.dataset
    result = Result(replace(analyze(FRAME).project, new_rows=narrow), ENGLISH)
    assert "v4, v5 and v6" in str(result.figure("outlier-map").note) and result.figure("selected-causes").figures
    with pytest.raises(UserError, match="v4, v5 and v6"):
        result.table("predicted-scores")


@pytest.mark.parametrize("role", [{}, {"response": "v6"}, {"prepare": "snv"}], ids=str)
def test_values_too_large_to_square_are_named(role):
    frame = measurements()
    frame.loc[3, "v6"] = 1e200
    with pytest.raises(UserError, match="too large to square: v6"):
        analyze(frame, **role).table("regression-coefficients")


def test_a_step_that_fails_only_within_a_fold_is_named():
    frame = measurements(12, 4).assign(v1=[90.5] + [1.5] * 11)
    result = analyze(frame.assign(v2=frame.v2 * 9, v3=-frame.v3), prepare=["top:2", "log"], response="v4")
    with pytest.raises(UserError, match="“Logarithm” fails once some rows are held out"):
        result.table("cross-validation")


def test_imputing_places_a_new_row_with_a_gap_better_than_the_mean_does():
    frame, errors = measurements(80, 12), {}
    for missing in ("mean", "impute"):
        result = analyze(frame, missing=missing, components=2, predict=frame.assign(v1=np.nan, v2=np.nan))
        errors[missing] = np.abs(result.table("predicted-scores").to_numpy() - result.table("scores"))[["PC1", "PC2"]]
    assert errors["impute"].mean().sum() < 0.7 * errors["mean"].mean().sum()


def test_a_negligible_eigenvalue_leaves_the_others_in_plain_decimals():
    frame = measurements()
    assert analyze(frame.assign(near=frame.v1 + 1e-4 * frame.v2**2)).plain_table("eigenvalues").format(0) == ".6f"


def test_the_methods_give_the_components_that_really_filled_the_gaps():
    result = analyze(FRAME, columns=["v1", "v2", "v3"], components=3, missing="impute")
    assert "The gaps were filled from 2 components." in result.notes
    assert "iterative PCA with 2 components" in str(methods_paragraph(result.analysis))


@pytest.mark.parametrize("role", ["exclude", "supplementary"])
def test_the_methods_call_only_analysed_items_reversed(role):
    result = analyze(FRAME, reverse=["v2", "v6"], **{role: "v6"})
    assert "The scale of v2 was reversed." in str(methods_paragraph(result.analysis))
