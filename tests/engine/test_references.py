"""The whole pipeline against R, PSPP and scikit-learn."""

import numpy as np
import pytest

from engine import analyze
from tests.reference import lab_values, thesis

DATA = thesis.FOLDER / "data"


@pytest.mark.parametrize("case", thesis.CASES + lab_values.CASES, ids=thesis.case_name)
def test_tables_match_the_reference(case):
    options = {name: DATA / value if name == "predict" else value for name, value in case["options"].items()}
    result = analyze(DATA / case["data"], **options)
    for key in case["tables"]:
        frame = result.table(key)
        # R sorts categories, where a file's own order is kept here.
        table = (frame.sort_index() if key == "category-scores" else frame).to_numpy()
        if key in ("rotated-loadings", "rotated-structure"):
            # The references leave these in the variables' units, where loadings are correlations.
            table = table * np.sqrt(result.analysis.fit.variances)[:, None]
        thesis.assert_table(table, case, key)
