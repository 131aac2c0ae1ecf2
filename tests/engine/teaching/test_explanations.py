import math
import re

import numpy as np
import pytest

from engine.conventions import CONVENTIONS
from engine.outputs import CATALOGUE
from engine.problems import UserError
from engine.teaching import EXPLAINED, explain
from engine.teaching.expression import Value
from engine.text import ENGLISH
from tests.engine.teaching.teaching_data import LOCALES, example, factors, holed, matrix, of, singular, solved

PLAIN, GAPS = of(factors(12, 6)), of(holed(factors(25, 5)))
CASES = {
    "worked example": (example("worked-example"), {}),
    "best angle": (example("worked-example"), {"matrix": "correlation", "angle": 45}),
    "correlation": (PLAIN, {"flip": [2], "blocks": True, "axes": [6, 2], "angle": 120, "pair": ["v3", "v1"]}),
    "covariance": (PLAIN, {"matrix": "covariance", "components": 2, "leave_out": [2]}),
    "varimax": (PLAIN, {"rotation": "varimax", "components": 2, "flip": [1, 3], "axes": [1, 3]}),
    "promax": (PLAIN, {"rotation": "promax", "components": 3, "flip": [2], "matrix": "covariance"}),
    "spearman": (PLAIN, {"correlation": "spearman"}),
    "polychoric": (of(factors(60, 4).round().clip(8, 12)), {"correlation": "polychoric"}),
    "pairwise": (GAPS, {"missing": "pairwise", "matrix": "covariance"}),
    "pairwise ranks": (GAPS, {"missing": "pairwise", "correlation": "spearman"}),
    "smoothed": (of(holed(factors(14, 7), 0.25)), {"missing": "pairwise"}),
    "smoothed covariance": (of(holed(factors(14, 7), 0.25)), {"missing": "pairwise", "matrix": "covariance"}),
    "mean": (GAPS, {"missing": "mean"}),
    "impute": (GAPS, {"missing": "impute", "prepare": ["log"]}),
    "wide": (of(factors(8, 20)), {}),
    "singular": (singular(), {}),
    "matrix": (matrix(), {}),
    "offset": (of(factors(9, 3) + 1e6), {"matrix": "covariance"}),
    "tiny": (of(factors(9, 3) * 1e-9), {"matrix": "covariance"}),
}


def keyed_in(text):
    """Work out a formula from its plain text alone, as a reader with a calculator would."""
    text = re.sub(r" \[[^]]*\]", "", text).replace("×10^", "e").replace("−", "-").replace("°", "")
    tokens = re.findall(r"[\d.]+(?:e-?\d+)?|[a-z]+|\S", text)[::-1]
    functions = {"-": lambda x: -x, "√": math.sqrt, "ln": math.log}
    functions |= {"sin": lambda x: math.sin(math.radians(x)), "cos": lambda x: math.cos(math.radians(x))}

    def factor():
        token = tokens.pop()
        if token in functions:
            return functions[token](factor())
        value = total() if token == "(" else float(token)
        if token == "(":
            assert tokens.pop() == ")"
        return value**2 if tokens[-1:] == ["²"] and tokens.pop() else value

    def product():
        value = factor()
        while tokens[-1:] in (["·"], ["/"]):
            value = value * factor() if tokens.pop() == "·" else value / factor()
        return value

    def total():
        value = product()
        while tokens[-1:] in (["+"], ["-"]):
            value = value + product() if tokens.pop() == "+" else value - product()
        return value

    value = total()
    assert not tokens
    return value


def in_words_only(key, case, row, column):
    diagonal_or_searched = key == "correlation" and (row == column or case == "polychoric")
    return diagonal_or_searched or (key == "outliers" and column > 1) or (key, case) == ("covariance", "matrix")


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize("case", CASES)
def test_each_formula_gives_its_cell(case, convention):
    project, options = CASES[case]
    analysis, view = solved(project, convention=convention, **options)
    for key in sorted(EXPLAINED):
        try:
            cells = CATALOGUE[key].build(analysis, view).whole()
        except UserError:
            assert explain(key, analysis, view, 0, 0) is None
            continue
        # Every cell of the worked example; elsewhere the first and last rows.
        rows = range(len(cells)) if case == "worked example" else (0, len(cells) - 1)
        for row, column in ((row, column) for row in rows for column in range(min(cells.shape[1], 6))):
            found, where = explain(key, analysis, view, row, column), (key, row, column)
            if np.isnan(cells[row, column]) or in_words_only(key, case, row, column):
                assert not found.equations, where
                continue
            size = np.nanmax(np.abs(cells[:, column]))
            assert found.equations[0].values.evaluate() == pytest.approx(
                cells[row, column], rel=1e-7, abs=1e-9 * size + 1e-12 * found.equations[0].small
            ), where
            for equation in found.equations:
                shown = equation.values.plain(ENGLISH, equation.digits)
                rounded = equation.values.evaluate(equation.digits) if shown.startswith("P(") else keyed_in(shown)
                assert rounded == pytest.approx(equation.result, rel=6e-4, abs=6e-4 * equation.small), (where, shown)


def test_the_cases_reach_smoothing():
    assert all(
        solved(CASES[case][0], **CASES[case][1])[0].sample.analysed.smoothed for case in CASES if "smooth" in case
    )


def test_an_eigenvector_has_unit_length_and_is_orthogonal():
    found = explain("eigenvectors", *solved(example("worked-example")), 0, 0)
    assert [each.result for each in found.equations] == pytest.approx([0.7218790, 68.91967 * 0.7218790, 1, 0])


def test_a_long_sum_ends_in_its_true_remainder():
    (equation,) = explain("covariance", *solved(example("worked-example")), 0, 1).equations
    assert equation.plain(ENGLISH).endswith(
        "1/(10 − 1) · ((3 − 8.6) · (2 − 1.1) [row 1] + (6 − 8.6) · (1 − 1.1) [row 2] + (15 − 8.6) · (0 − 1.1) [row 3] "
        "+ 266.2 [7 more terms]) = 28.27"
    )


def test_titles_name_the_cell_in_both_languages():
    analysis, view = solved(example("wine"))
    found = explain("loadings", analysis, view, analysis.sample.variables.index("flavanoids"), 0)
    assert str(found.title) == "Loading of flavanoids on PC1"
    assert found.title.render(LOCALES[1]).startswith("Carga de flavanoids en ")
    assert found.equations[0].plain(LOCALES[1]).endswith("= (0,4229 · √4,706)/1 = 0,9175")


@pytest.mark.parametrize("cell", [("summary", 0, 0), ("scores", 10, 0), ("scores", 0, 2), ("scores", -1, 0)])
def test_other_cells_have_no_explanation(cell):
    assert explain(cell[0], *solved(example("worked-example")), *cell[1:]) is None


@pytest.mark.parametrize(
    ("number", "shown"), [(98609.6, "98610"), (-1.5e-7, "−1.5×10^−7"), (0.0, "0"), (2e15, "2×10^15")]
)
def test_numbers_are_written_for_people(number, shown):
    assert Value(number).plain(ENGLISH, 4) == shown
