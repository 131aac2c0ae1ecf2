"""Every output, on every awkward table, gives well-formed content or its reason for giving none."""

import pytest

from engine import analyze
from engine.analysis import Analysis
from engine.outputs import CATALOGUE
from engine.outputs.account import account
from engine.problems import UserError
from tests.engine.awkward import TABLES
from tests.engine.contract import check_output, check_words

# Each table is tried as it is, and under one of these in turn.
VARIATIONS = [
    {"matrix": "covariance", "rotation": "promax", "components": 3, "convention": "spss", "scaling": "distance"}
    | {"hulls": True, "centres": True, "ellipse": "prediction", "bars": "plane", "blocks": True, "select": [1]},
    {"missing": "impute", "components": "100%", "convention": "factominer", "flip": [1], "angle": 90}
    | {"colour_by": "cos2", "size_by": "contribution", "least_cos2": 1, "top_variables": 1, "new_sample": 1},
    {"missing": "pairwise", "correlation": "spearman", "matrix": "correlation", "rotation": "oblimin", "components": 2}
    | {"axes": [2, 1], "top_rows": 2, "labels": "all", "sort_loadings": True, "hide_below": 0.3, "decimals": 0},
    {"missing": "mean", "prepare": ["pareto", "top:3"], "components": 1, "convention": "sklearn", "select": [1, 2]}
    | {"pair_scale": "standardised", "layers": [], "scaling": "correlation", "colour_variables_by": "cos2"},
]
CASES = [
    *((name, {}) for name in TABLES),
    *((name, VARIATIONS[place % len(VARIATIONS)]) for place, name in enumerate(TABLES)),
    *(("study", options) for options in VARIATIONS[1:]),
    ("survey", {"correlation": "polychoric", "missing": "pairwise", "rotation": "varimax", "components": 2}),
    ("gaps", {"matrix": "covariance", "missing": "pairwise"}),
    ("no complete row", {"components": "100%"}),
]


def analysis_of(name, options):
    frame, usual = TABLES[name]
    project = analyze(frame, **usual).project.with_options(options)
    return Analysis(project).settle(), project.view


@pytest.mark.parametrize(("name", "options"), CASES, ids=[name + " varied" * bool(each) for name, each in CASES])
def test_every_output_keeps_the_contract(name, options):
    analysis, view = analysis_of(name, options)
    check_words([*analysis.notes, analysis.problem])
    for output in CATALOGUE.values():
        # Most of the time goes on resampling, so it is tried once for each table.
        if not (output.slow and len(options) > 2):
            content = check_output(output, analysis, view)
            assert content is None or not output.withheld(analysis), output.key
    if not analysis.problem:
        check_words(list(account(analysis, view).values()))


def test_every_output_has_content_for_some_table():
    built = set()
    for name, options in [("study", VARIATIONS[0]), ("gaps", {}), ("spectra", {})]:
        analysis, view = analysis_of(name, options)
        built |= {key for key, output in CATALOGUE.items() if key not in built and check_output(output, analysis, view)}
    assert built == set(CATALOGUE)


def test_with_no_result_the_table_still_shows_and_the_rest_give_the_cause():
    analysis, view = analysis_of("constants", {"columns": ["v1", "zero"]})
    assert "zero is constant" in str(analysis.problem.text)
    assert {key for key, output in CATALOGUE.items() if check_output(output, analysis, view)} == {"data", "data-lead"}
    with pytest.raises(UserError, match="zero is constant"):
        CATALOGUE["scores"].build(analysis, view)
