"""The data sets and values that thesis.R wrote, and simulated surveys."""

import json
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent
CASES = json.loads((FOLDER / "thesis-cases.json").read_text())
VALUES = {key: np.array(value, float) for key, value in json.loads((FOLDER / "thesis.json").read_text()).items()}


def active(name):
    """The columns x1, x2… of a data set, with NaN for gaps."""
    table = np.genfromtxt(FOLDER / "data" / name, delimiter=",", names=True)
    return np.column_stack([table[column] for column in table.dtype.names if column.startswith("x")])


def cases_with(table):
    return [case for case in CASES if table in case["tables"]]


def case_name(case):
    return " ".join([case["data"], *(value for value in case["options"].values() if isinstance(value, str))])


def assert_table(actual, case, key):
    """A case holds the first rows and columns of a table, to its tolerance relative to the largest entry above 1."""
    expected = np.array(case["tables"][key], float)
    corner = np.asarray(actual, float)[: len(expected), : expected.shape[1]]
    allowed = case["tolerance"] * max(1, np.nanmax(np.abs(expected)))
    np.testing.assert_allclose(corner, expected, rtol=0, atol=allowed, err_msg=key)


def factor_data(rng, n, p, strengths):
    """Unit noise plus one factor of each strength on its own block of columns, and the true covariance."""
    weights = np.zeros((len(strengths), p))
    for row, block, strength in zip(weights, np.array_split(np.arange(p), len(strengths)), strengths, strict=True):
        row[block] = strength
    return rng.normal(size=(n, len(strengths))) @ weights + rng.normal(size=(n, p)), weights.T @ weights + np.eye(p)


def skewed_answers(normal):
    """Five-point items on which half of the answers are the lowest and 3% the highest."""
    return 1.0 + np.digitize(normal, [0, 0.7, 1.3, 1.9])
