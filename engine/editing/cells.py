"""Editing cells, and adding rows."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..dataset import Categories, Dataset
from ..problems import UserError
from ..project import Project
from ..readers.cells import parse_either
from ..text import Text


def typed(project: Project, row: int, name: str, text: str, decimal: str) -> Project:
    dataset = project.dataset
    if name in dataset.texts:
        return replace(
            project,
            dataset=replace(dataset, texts={**dataset.texts, name: _with_text(dataset.texts[name], row, text.strip())}),
        )
    codes = {word.casefold(): code for code, word in dataset.value_labels.get(name, {}).items()}
    number = codes.get(text.strip().casefold(), parse_either(text.split(" · ")[0], decimal))
    if number is None:
        raise UserError(
            Text(
                "“{text}” is not a number, so {name} was not changed. Leave a cell empty for a gap.",
                text=text,
                name=name,
            )
        )
    return with_numbers(project, row, {name: number})


def with_numbers(project: Project, row: int, numbers: Mapping[str, float]) -> Project:
    dataset = project.dataset
    cells = [(name, row, number) for name, number in numbers.items()]
    if dataset.is_matrix:
        cells += [(dataset.columns[row], dataset.positions[name], number) for name, _, number in cells]
    edits, odd = dict(dataset.edits), dict(dataset.odd_cells)
    for name, at, number in cells:
        edits[name] = {**edits.get(name, {}), at: number}
        if remaining := {other: cell for other, cell in odd.pop(name, {}).items() if other != at}:
            odd[name] = remaining
    return replace(project, dataset=replace(dataset, edits=edits, odd_cells=odd))


def with_row(project: Project, numbers: Mapping[str, float]) -> Project:
    """One more row at the end, which is empty but for these numbers."""
    dataset = project.dataset
    require_rows(dataset)
    line = [numbers.get(name, math.nan) for name in dataset.numeric]
    texts = {name: Categories(np.append(column.codes, -1), column.levels) for name, column in dataset.texts.items()}
    return replace(project, dataset=replace(dataset, numbers=np.vstack([dataset.numbers, line]), texts=texts))


def require_rows(dataset: Dataset) -> None:
    if dataset.is_matrix:
        raise UserError(Text("This needs the individual rows, and the file is a matrix."))


def _with_text(column: Categories, row: int, text: str) -> Categories:
    levels, codes = column.levels, column.codes.copy()
    if text and text not in levels:
        levels = np.append(levels, np.array([text], dtype=object))
    codes[row] = np.flatnonzero(levels == text)[0] if text else -1
    # A misspelt group that has been corrected must not linger in the legend.
    used = np.bincount(codes + 1, minlength=len(levels) + 1)[1:] > 0
    return Categories(np.append(used.cumsum() - 1, -1)[codes], levels[used])
