import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import savgol_filter

from engine.stats.preparation import NAMES, Step, StepUndefined, fit


def positive(rows=9, columns=30, seed=0):
    values = np.random.default_rng(seed).lognormal(size=(rows, columns))
    values.flags.writeable = False
    return values


def fitted(spellings, values):
    return fit([Step.parse(spelling) for spelling in spellings.split()], values)


@pytest.mark.parametrize("spelling", ["log", "row-sum", "savgol:15:2:1", "top:500"])
def test_a_step_gives_its_spelling_back(spelling):
    assert str(Step.parse(spelling)) == spelling
    assert Step.parse(Step.parse(spelling)) == Step.parse(spelling)


def test_numbers_left_off_take_their_defaults():
    assert Step.parse("SavGol") == Step("savgol", 11, 2, 0)
    assert Step.parse("savgol:7") == Step("savgol", 7, 2, 0)


@pytest.mark.parametrize(
    "spelling",
    ["", "ln", "log:2", "top:0", "top:x", "top:", "savgol:10", "savgol:5:5", "savgol:5:2:3", "savgol:5:2:1:1"],
)
def test_bad_spellings_are_refused(spelling):
    with pytest.raises(ValueError):
        Step.parse(spelling)


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize(
    ("name", "definition"),
    [
        ("log", np.log),
        ("log1p", lambda x: np.log(1 + x)),
        ("sqrt", lambda x: x**0.5),
        ("clr", lambda x: np.log(x) - np.nanmean(np.log(x), 1)[:, None]),
        ("row-sum", lambda x: x / np.nansum(x, 1)[:, None]),
        ("snv", lambda x: (x - np.nanmean(x, 1)[:, None]) / np.nanstd(x, 1, ddof=1)[:, None]),
        ("pareto", lambda x: (x - np.nanmean(x, 0)) / np.nanstd(x, 0, ddof=1) ** 0.5),
        ("top:4", lambda x: x[:, np.sort(np.argsort(np.nanvar(x, 0, ddof=1))[-4:])]),
    ],
)
def test_steps_follow_their_definitions(name, definition, gaps):
    values = positive(2500)
    if gaps:
        values = np.where(positive(2500, seed=1) > 4, np.nan, values)
    assert_allclose(fitted(name, values)[1], definition(values), atol=1e-12)


@pytest.mark.parametrize("numbers", [(11, 2, 0), (15, 2, 1), (3, 0, 0), (7, 2, 2), (21, 4, 3), (31, 3, 1)])
def test_savitzky_golay_equals_scipy(numbers):
    values = positive(columns=31)
    assert_allclose(fit([Step("savgol", *numbers)], values)[1], savgol_filter(values, *numbers), atol=1e-10)


@pytest.mark.parametrize("spelling", ["savgol:11:2:1", "savgol:15:3:2", "savgol:5:4:1", "savgol:29:6:3"])
def test_a_flat_stretch_has_no_slope_at_all(spelling):
    assert not fitted(spelling, positive(columns=1) * np.ones(30))[1].any()


def test_a_gap_spreads_only_to_the_windows_that_hold_it():
    values = positive().copy()
    values[2, 15] = np.nan
    assert np.argwhere(np.isnan(fitted("savgol:5", values)[1])).tolist() == [[2, column] for column in range(13, 18)]


@pytest.mark.parametrize("name", NAMES)
def test_empty_rows_and_columns_stay_empty(name):
    values = positive().copy()
    values[3] = values[:, 0] = np.nan
    prepared, result = fitted(name, values)
    assert np.isnan(result[3]).all() and np.isnan(result[:, 0]).all() and np.isfinite(result[4, 10:]).all()
    assert prepared.apply(values[:0]).shape == (0, 30)


def test_constant_columns_survive_pareto():
    values = positive().copy()
    values[:, 0], values[:, 1], values[:, 2] = 0, 0.1, 0.3
    values[0, 2] = 0.1 + 0.2
    assert_array_equal(fitted("pareto", values)[1][:, :3], values[:, :3])


def test_new_rows_teach_nothing():
    values = positive()
    prepared, result = fitted("sqrt snv savgol:5:2:1 top:20 pareto top:6", values)
    assert_allclose(prepared.apply(np.vstack([values[:2], positive(seed=1) ** 3]))[:2], result[:2], atol=1e-13)


def test_kept_columns_are_counted_in_the_original():
    values = positive()
    prepared, result = fitted("top:20 top:6", values)
    assert_array_equal(result, values[:, prepared.columns])


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("log", 0, "not-positive"),
        ("clr", 0, "not-positive"),
        ("log1p", -1, "not-above-minus-one"),
        ("sqrt", -0.1, "negative"),
    ],
)
def test_offending_cells_are_named_in_the_original(name, value, reason):
    values = positive().copy()
    values[:, [7, 20]] *= 1000
    values[5, 7] = values[1, 20] = value
    with pytest.raises(StepUndefined) as caught:
        fitted(f"top:2 {name}", values)
    error = caught.value
    assert (error.position, error.reason, list(error.rows), list(error.columns)) == (1, reason, [1, 5], [20, 7])


@pytest.mark.parametrize(
    ("name", "row", "reason"), [("snv", [0.1, np.nan, 0.1], "constant-row"), ("row-sum", [0.1, 0.2, -0.3], "zero-sum")]
)
def test_offending_rows_are_named_among_new_rows(name, row, reason):
    with pytest.raises(StepUndefined) as caught:
        fitted(name, positive(columns=3))[0].apply(np.array([[1, 2, 3], row, [0, 0, 0]]))
    assert (caught.value.reason, list(caught.value.rows), len(caught.value.columns)) == (reason, [1, 2], 0)


def test_a_window_wider_than_the_table_is_refused():
    with pytest.raises(StepUndefined, match="too-few-columns"):
        fitted("savgol", positive(columns=10))
