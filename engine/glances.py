"""Quick answers for the pointer and the search box: what a row or a variable is, and which ones have a name."""

import contextlib
import re

import numpy as np

from .analysis import Analysis
from .arrays import Ints
from .figures import Scale
from .outputs.plane import axes_of
from .problems import UserError
from .text import Joined, Label, Names, Number, Text, folded
from .view import View

MOST_VALUES = 8
_RANGE = re.compile(r"\s*(\d+(?:[.,]\d+)?)\s*(?:-|–|\.\.)\s*(\d+(?:[.,]\d+)?)\s*")


def card(analysis: Analysis, view: View, kind: str, item: int) -> list[Label]:
    """The lines of a hover card, under the item's name."""
    return _row_card(analysis, item) if kind == "row" else _variable_card(analysis, view, item)


def _line(name: Label, value: Label) -> Text:
    return Joined(name, value, separator=": ")


def _row_card(analysis: Analysis, row: int) -> list[Label]:
    dataset, group, names, rows = analysis.dataset, analysis.roles.group, analysis.sample.variables, np.array([row])
    values = dataset.values(names[:MOST_VALUES], rows)[0]
    lines: list[Label] = [_line(group, dataset.categories(group).texts(rows)[0] or "–")] if group else []
    lines += [_line(name, Number(value, ".6g")) for name, value in zip(names, values, strict=False)]
    return lines + [Names([], total=len(names) - MOST_VALUES)] * (len(names) > MOST_VALUES)


def _variable_card(analysis: Analysis, view: View, column: int) -> list[Label]:
    lines: list[Label] = list(filter(None, [analysis.dataset.descriptions.get(analysis.dataset.columns[column])]))
    with contextlib.suppress(UserError):
        axes = axes_of(analysis, view)
        shown = analysis.reaching(max(axes) + 1)[1]
        for place in np.flatnonzero(analysis.variable_ids.values == column):
            lines += [
                Text("Loading on {name}: {value:.3f}", name=shown.names[at], value=shown.loadings[place, at])
                for at in axes
            ]
    return lines


def shading(analysis: Analysis, column: int) -> Scale | None:
    """A variable's values by row id, as they were analysed if it was."""
    dataset, name = analysis.dataset, analysis.dataset.columns[column]
    if name not in dataset.numeric:
        return None
    if name not in analysis.sample.variables:
        return Scale(name, dataset.values([name])[:, 0])
    values = np.full(dataset.row_count, np.nan)
    values[analysis.sample.rows] = analysis.sample.values[:, analysis.sample.variables.index(name)]
    return Scale(name, values)


def matching(names: list[str], typed: str) -> Ints:
    """Which of the folded names hold what was typed or, for "1000-1200", are numbers in that range."""
    wanted = folded(typed.strip())
    found = [place for place, name in enumerate(names) if wanted in name]
    if not found and (ends := _RANGE.fullmatch(typed)):
        low, high = sorted(float(end.replace(",", ".")) for end in ends.groups())
        numbers = (re.search(r"\d+(?:[.,]\d+)?", name) for name in names)
        found = [
            place
            for place, number in enumerate(numbers)
            if number and low <= float(number[0].replace(",", ".")) <= high
        ]
    return np.array(found, dtype=np.intp)


def search(analysis: Analysis, typed: str) -> tuple[Ints, Ints]:
    """Ids of the rows with that in their label or group, or with that number; and of the columns so named."""
    dataset, rows = analysis.dataset, np.zeros(analysis.dataset.row_count, dtype=bool)
    for name in filter(None, (analysis.roles.label, analysis.roles.group)):
        column = dataset.categories(name)
        rows |= np.isin(column.codes, matching([folded(level) for level in column.levels], typed))
    number = typed.strip()
    if not analysis.roles.label and number.isdecimal() and 0 < int(number) <= len(rows):
        return np.array([int(number) - 1]), np.empty(0, np.intp)
    return np.flatnonzero(rows), matching([folded(name) for name in dataset.columns], typed)
