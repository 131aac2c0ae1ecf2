"""Steps that prepare spectra and omics data, in order, before the analysis.

A gap (NaN) stays a gap. Statistics of a row or a column come from the values that are present, so that one gap does
not cost a whole sample. Savitzky–Golay needs every neighbour, so there a gap spreads to the windows that hold it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from ..arrays import Bools, Floats, Ints
from .moments import ROUNDING, column_moments, row_blocks, varies

NAMES = ("log", "log1p", "sqrt", "clr", "row-sum", "snv", "savgol", "pareto", "top")
_NUMBERS = {"savgol": ("window", "degree", "derivative"), "top": ("count",)}

Reason = Literal["not-positive", "not-above-minus-one", "negative", "zero-sum", "constant-row", "too-few-columns"]
Transform = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Step:
    """`window`, `degree` and `derivative` belong to savgol, and `count` to top."""

    name: str
    window: int = 11
    degree: int = 2
    derivative: int = 0
    count: int = 500

    def __post_init__(self) -> None:
        filters = self.window >= 3 and self.window % 2 and 0 <= self.derivative <= self.degree < self.window
        if self.name not in NAMES or not filters or self.count < 1:
            raise ValueError(str(self))

    @classmethod
    def parse(cls, spelling: object) -> "Step":
        """From "snv", "savgol:15:2:1" or "top:500". Numbers left off the end take their defaults."""
        name, *numbers = str(spelling).strip().lower().split(":")
        keys = _NUMBERS.get(name, ())[: len(numbers)]
        return cls(name, **dict(zip(keys, map(int, numbers), strict=True)))

    def __str__(self) -> str:
        return ":".join([self.name, *(str(getattr(self, key)) for key in _NUMBERS.get(self.name, ()))])


class StepUndefined(ValueError):
    """The step at `position` in the list cannot apply. Indices are those of the array that was passed in.

    For cells, `rows` and `columns` pair up, in reading order. For "zero-sum" and "constant-row" there are only `rows`.
    For "too-few-columns" there are only `columns`: all those that reach the step.
    """

    def __init__(self, step: Step, position: int, reason: Reason, rows: Ints, columns: Ints) -> None:
        super().__init__(f"{step}: {reason}")
        self.step, self.position, self.reason, self.rows, self.columns = step, position, reason, rows, columns


@dataclass(frozen=True, eq=False)
class Stage:
    """A step and what it learned: Pareto's `mean` and `deviation`, or the positions that top `kept`."""

    step: Step
    position: int
    columns: Ints  # Of the original array, those that reach this step.
    mean: Floats | None = None
    deviation: Floats | None = None
    kept: Ints | None = None

    def apply(self, values: Floats) -> Floats:
        if self.kept is not None:
            return values.take(self.kept, axis=1)
        self._check(values)
        transform = self._transform()
        result = np.empty(values.shape)
        for rows in row_blocks(values):
            result[rows] = transform(values[rows])
        return result

    def _transform(self) -> Transform:
        if self.mean is not None and self.deviation is not None:
            # A constant column is left as it is: centred and scaled, its rounding error would pass for variation.
            varying = varies(self.mean, self.deviation)
            shift, scale = np.where(varying, self.mean, 0), np.sqrt(np.where(varying, self.deviation, 1))
            return lambda block: (block - shift) / scale
        return _savitzky_golay(self.step) if self.step.name == "savgol" else _FIXED[self.step.name]

    def _check(self, values: Floats) -> None:
        undefined, none = partial(StepUndefined, self.step, self.position), np.empty(0, np.intp)
        if self.step.name == "savgol" and self.step.window > values.shape[1]:
            raise undefined("too-few-columns", none, self.columns)
        if self.step.name in _LIMITS and len(values):
            reason, offends = _LIMITS[self.step.name]
            offending = np.concatenate([offends(values[rows]) for rows in row_blocks(values)])
            if offending.any():
                rows, *columns = offending.nonzero()
                raise undefined(reason, rows, self.columns[columns[0]] if columns else none)


@dataclass(frozen=True, eq=False)
class Prepared:
    """Fitted steps. `columns` are those of the original array that come out, in their original order."""

    stages: tuple[Stage, ...]
    columns: Ints

    def apply(self, values: Floats) -> Floats:
        """Prepare new rows, which have all the original columns. Nothing is learned from them."""
        for stage in self.stages:
            values = stage.apply(values)
        return values


def fit(steps: Iterable[Step], values: Floats) -> tuple[Prepared, Floats]:
    """Learn the steps from n × p values and apply them. With no steps, the result is `values` itself."""
    stages, columns = [], np.arange(values.shape[1])
    for position, step in enumerate(steps):
        if step.name == "top":
            kept = np.sort(np.argsort(-column_moments(values)[1], kind="stable")[: step.count])
            stage, columns = Stage(step, position, columns, kept=kept), columns[kept]
        elif step.name == "pareto":
            stage = Stage(step, position, columns, *column_moments(values))
        else:
            stage = Stage(step, position, columns)
        stages.append(stage)
        values = stage.apply(values)
    return Prepared(tuple(stages), columns), values


def _savitzky_golay(step: Step) -> Transform:
    """A polynomial fitted to each window along the row; the first and last windows also give the row's ends.

    Savitzky and Golay (1964). Derivatives are per column. Legendre polynomials keep high degrees accurate.
    """
    legendre, window, half = np.polynomial.legendre, step.window, step.window // 2
    grid = np.linspace(-1, 1, window)
    fitting = np.linalg.pinv(legendre.legvander(grid, step.degree))
    to_polynomial = legendre.legder(fitting, step.derivative, scl=1 / half).T
    to_values = legendre.legvander(grid, step.degree - step.derivative).T

    def smooth(block: Floats) -> Floats:
        middle = np.lib.stride_tricks.sliding_window_view(block, window, axis=1) @ (to_polynomial @ to_values[:, half])
        first = block[:, :window] @ to_polynomial @ to_values[:, :half]
        last = block[:, -window:] @ to_polynomial @ to_values[:, -half:]
        result = np.hstack([first, middle, last])
        # The slope of a flat stretch must be 0: standardising would blow its rounding error up into a variable.
        return np.where(np.abs(result) <= ROUNDING * np.abs(to_polynomial).sum() * np.abs(block), 0, result)

    return smooth


def _row_sum(block: Floats) -> Floats:
    """A column of sums, which are NaN for a row with no values."""
    present = ~np.isnan(block)
    return np.where(present.any(axis=1), block.sum(axis=1, where=present), np.nan)[:, None]


def _row_mean(block: Floats, ddof: int = 0) -> Floats:
    mean: Floats = _row_sum(block) / np.maximum((~np.isnan(block)).sum(axis=1, keepdims=True) - ddof, 1)
    return mean


def _centre_rows(block: Floats) -> Floats:
    return block - _row_mean(block)


def _standard_normal_variate(block: Floats) -> Floats:
    centred = _centre_rows(block)
    return centred / np.sqrt(_row_mean(centred**2, ddof=1))


def _sums_to_zero(block: Floats) -> Bools:
    return (np.abs(_row_sum(block)) <= ROUNDING * _row_sum(np.abs(block)))[:, 0]


def _is_flat(block: Floats) -> Bools:
    highest = np.fmax.reduce(block, axis=1)
    flat: Bools = highest - np.fmin.reduce(block, axis=1) <= ROUNDING * np.abs(highest)
    return flat


_FIXED: dict[str, Transform] = {
    "log": np.log,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "clr": lambda block: _centre_rows(np.log(block)),
    "row-sum": lambda block: block / _row_sum(block),
    "snv": _standard_normal_variate,
}
# What marks the cells, or the rows, that a step cannot take.
_LIMITS: dict[str, tuple[Reason, Callable[[Floats], Bools]]] = {
    "log": ("not-positive", lambda block: block <= 0),
    "log1p": ("not-above-minus-one", lambda block: block <= -1),
    "sqrt": ("negative", lambda block: block < 0),
    "clr": ("not-positive", lambda block: block <= 0),
    "row-sum": ("zero-sum", _sums_to_zero),
    "snv": ("constant-row", _is_flat),
}
