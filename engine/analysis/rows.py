"""Which rows the user has chosen, what they are called, and the numbers in them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, Objects
from ..dataset import Dataset
from ..problems import Note, Remedy, UserError
from ..settings import ODD_CELLS, Row, Settings
from ..text import Names, Plural, Text

_EVERY_GROUP = Remedy(Text("Use every group"), {"only": ()})


@dataclass(frozen=True, eq=False)
class Chosen:
    """Row ids, before any are lost to gaps."""

    active: Ints
    supplementary: Ints
    notes: tuple[Note, ...]


def labels(dataset: Dataset, label: str | None, rows: Ints) -> Objects | Ints:
    """Each row's label, or its number where it has none."""
    if label is None:
        return rows + 1
    column = dataset.categories(label)
    texts, unnamed = column.texts(rows), column.codes[rows] < 0
    texts[unnamed] = [str(row + 1) for row in rows[unnamed]]
    return texts


def named(dataset: Dataset, label: str | None, rows: Ints) -> Names:
    return Names(labels(dataset, label, rows[:6]).tolist(), total=len(rows))


def find(dataset: Dataset, label: str | None, wanted: Sequence[Row]) -> Bools:
    """A mask of the rows with these numbers or labels."""
    found = np.zeros(dataset.row_count, dtype=bool)
    numbers = [row for row in wanted if isinstance(row, int)]
    words = {row for row in wanted if isinstance(row, str)}
    if words and label:
        found = _holding(dataset, label, words)
        words -= set(dataset.categories(label).levels)
    for word in words:
        if not word.isdecimal():
            raise UserError(Text("There is no row labelled “{name}”.", name=word))
        numbers.append(int(word))
    if numbers and not 1 <= min(numbers) <= max(numbers) <= dataset.row_count:
        wrong = min(numbers) if min(numbers) < 1 else max(numbers)
        raise UserError(Text("There is no row {row}: the table has {count} rows.", row=wrong, count=dataset.row_count))
    found[np.array(numbers, dtype=np.intp) - 1] = True
    return found


def choose(dataset: Dataset, settings: Settings, label: str | None) -> Chosen:
    notes = []
    text: Text
    left_out = find(dataset, label, settings.leave_out)
    if count := int(left_out.sum()):
        names = named(dataset, label, np.flatnonzero(left_out))
        text = Plural("Row {names} is left out.", "{n} rows are left out: {names}.", n=count, names=names)
        notes.append(Note(text, (Remedy(Text("Bring back"), {"leave_out": ()}),)))
    totals = np.array(dataset.total_rows, dtype=np.intp)
    totals = totals[~(find(dataset, label, settings.bring_back) | left_out)[totals]]
    if len(totals):
        text = Plural(
            "Row {names} sums up the others, so it is left out.",
            "Rows {names} sum up the others, so they are left out.",
            n=len(totals),
            names=named(dataset, label, totals),
        )
        notes.append(Note(text, (Remedy(Text("Bring back"), {"bring_back": (totals + 1).tolist()}),)))
        left_out[totals] = True
    if settings.only:
        column, *kept = settings.only
        levels = dataset.categories(column).levels.tolist()
        if not kept:
            text = Text("Say which values of “{name}” to keep, out of {values}.", name=column, values=Names(levels))
            raise UserError(text, _EVERY_GROUP)
        if unknown := sorted(set(kept) - set(levels)):
            text = Text("“{name}” has no value {value}.", name=column, value=Names(unknown))
            raise UserError(text, _EVERY_GROUP)
        left_out |= ~_holding(dataset, column, set(kept))
        text = Text("Only rows whose {name} is one of these are analysed: {values}.", name=column, values=Names(kept))
        notes.append(Note(text, (_EVERY_GROUP,)))
    extra = find(dataset, label, settings.supplementary_rows) & ~left_out
    if count := int(extra.sum()):
        names = named(dataset, label, np.flatnonzero(extra))
        text = Plural("Row {names} is supplementary.", "{n} rows are supplementary: {names}.", n=count, names=names)
        notes.append(Note(text, (Remedy(Text("Make active again"), {"supplementary_rows": ()}),)))
    return Chosen(np.flatnonzero(~(left_out | extra)), np.flatnonzero(extra), tuple(notes))


def numbers(dataset: Dataset, names: Sequence[str], rows: Ints, odd_cells: str) -> tuple[Floats, list[Note]]:
    """The values of these rows, whose ids rise, with odd cells read as the user chose."""
    values = dataset.values(names, None if len(rows) == dataset.row_count else rows)
    odd = [
        (name, row, cell, (at, place))
        for place, name in enumerate(names if dataset.odd_cells else ())
        for row, cell in dataset.odd_cells.get(name, {}).items()
        if (at := int(np.searchsorted(rows, row))) < len(rows) and rows[at] == row
    ]
    if not odd:
        return values, []
    quoted = [
        Text("“{text}” in {name}, row {row}", text=cell.text, name=name, row=row + 1) for name, row, cell, _ in odd[:6]
    ]
    cells = Names(quoted, total=len(odd))
    readable = any(not np.isnan(cell.number) for _, _, cell, _ in odd)
    choices = [key for key in ("gaps", "numbers") if key != odd_cells and (readable or key == "gaps")]
    remedies = tuple(Remedy(ODD_CELLS[key], {"odd_cells": key}) for key in choices)
    if odd_cells == "ask":
        raise UserError(
            Plural("A cell is not a number: {cells}.", "{n} cells are not numbers: {cells}.", n=len(odd), cells=cells),
            *remedies,
            Remedy(Text("Leave the column out"), {"exclude": list(dict.fromkeys(name for name, *_ in odd))}),
        )
    if odd_cells == "gaps":
        return values, [Note(Text("Read as gaps: {cells}.", cells=cells), remedies)]
    values = values.copy()
    for _, _, cell, position in odd:
        values[position] = cell.number
    return values, [Note(Text("Read as the number in them, or else as gaps: {cells}.", cells=cells), remedies)]


def _holding(dataset: Dataset, name: str, values: set[str]) -> Bools:
    column = dataset.categories(name)
    return np.isin(column.codes, [code for code, level in enumerate(column.levels) if level in values])
