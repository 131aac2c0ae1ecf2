"""Cuts a table to what a page can hold. Widths are estimated generously, since each format has its own font."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..outputs.shapes import strongest
from ..picture import CM_PER_INCH
from ..tables import Table
from ..text import Joined, Label, Locale, Text
from .document import PADDING, TEXT_WIDTH, printable

MOST_LINES = 40
# A square table with no more than these keeps the names above its columns.
FEW_COLUMNS = 6
_MOST_COLUMNS, _LONGEST_NAME = 16, 80
_SIZES = (9.0, 8.0)
# In ems: where a column of words wraps, and where a long word in a heading breaks.
_WIDEST_WORDS, _WIDEST_HEADING = 17.0, 9.0
_EMS = dict.fromkeys(" .,:;'|!ijlI", 0.3) | dict.fromkeys("()[]/ftr", 0.4) | dict.fromkeys("mwMW%@…", 1.0)


class Cut(NamedTuple):
    lines: list[list[str]]
    widths: list[float]
    numeric: list[bool]
    points: float
    # What is not shown, if anything.
    note: Text


def cut(table: Table, locale: Locale, most_rows: int = MOST_LINES, weights: Floats | None = None) -> Cut:
    """Where rows must go, those with the greatest `weights` stay, or else the first."""
    height, width = table.shape
    square = table.rows is table.columns and (
        width > FEW_COLUMNS or sum(len(locale.text(name)) for name in table.rows) > 70
    )
    ranked = np.arange(height) if table.order is None else table.order
    if weights is not None and height > most_rows:
        ranked = ranked[np.isin(ranked, strongest(weights, most_rows))]
    rows, columns = ranked[: _MOST_COLUMNS if square else most_rows], np.arange(min(width, _MOST_COLUMNS))
    specs = [table.format(column) for column in columns.tolist()]

    def name(label: Label) -> str:
        text = printable(locale.text(label))
        return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"

    lines = [[name(table.corner), *(name(table.columns[column]) for column in columns.tolist())]]
    for row, cells in zip(rows.tolist(), table.block(rows, columns).tolist(), strict=True):
        shown = (table.shown(cell, spec, locale) for cell, spec in zip(cells, specs, strict=True))
        lines.append([name(table.rows[row]), *map(name, shown)])
    if square:
        # As journals print a correlation matrix: numbers stand for the names above the columns.
        for number, line in enumerate(lines[1:], 1):
            line[0], lines[0][number] = f"{number}. {line[0]}", str(number)

    numeric = [False, *map(bool, specs)]
    least, ample = np.array([_room(*pair) for pair in zip(zip(*lines, strict=True), numeric, strict=True)]).T
    for points in _SIZES:
        em = points / 72 * CM_PER_INCH
        count = max(int((np.cumsum(least * em + 2 * PADDING) <= TEXT_WIDTH).sum()), 2)
        if count == len(numeric):
            break
    widths = _spread(least[:count] * em + 2 * PADDING, ample[:count] * em + 2 * PADDING)
    lines = [line[:count] for line in lines[: count if square else None]]
    depths = [
        max(math.ceil(_ems(cell) * em / (room - 2 * PADDING) - 1e-6) for cell, room in zip(line, widths, strict=True))
        for line in lines
    ]
    # A second line of text in a row takes less room than a new row.
    lines = lines[: int((np.cumsum(0.25 + 0.75 * np.maximum(depths, 1)) <= MOST_LINES + 2).sum())]
    if weights is not None and 1 < len(lines) <= len(rows):
        return cut(table, locale, len(lines) - 1, weights)
    note = _omitted(len(lines) - 1, count - 1, table, by_weight=weights is not None and height > most_rows)
    return Cut(lines, widths, numeric[:count], points, note)


def _ems(text: str) -> float:
    return sum(_EMS.get(char) or _em(char) for char in text)


def _em(char: str) -> float:
    ideograph = char >= "\u2e80"
    return 1.05 if ideograph else 0.59 if char.islower() else 0.74 if char.isupper() else 0.66


def _room(column: tuple[str, ...], numeric: bool) -> tuple[float, float]:
    """The least width of a column, and that in which its heading needs no second line."""
    heading, body = column[0], max(map(_ems, column[1:]), default=1)
    word = min(max(map(_ems, heading.split()), default=0), _WIDEST_HEADING)
    least = max(body if numeric else min(body, _WIDEST_WORDS), word, _ems(heading) / 4) + 0.1
    return least, max(least, body + 0.1, _ems(heading) + 0.1)


def _spread(least: Floats, ample: Floats) -> list[float]:
    """Spare room parts the columns, then undoes wrapping. A table spans the page, unless they would drift apart."""
    air = min((TEXT_WIDTH - least.sum()) / len(least), 0.25)
    least, ample = least + air, ample + air
    spare, wanted = TEXT_WIDTH - least.sum(), (ample - least).sum()
    widths = least + (ample - least) * (min(spare / wanted, 1) if wanted else 0)
    widths += min((TEXT_WIDTH - widths.sum()) / len(widths), 2.0)
    return [float(width) for width in widths]


def _omitted(rows: int, columns: int, table: Table, by_weight: bool) -> Text:
    height, width = table.shape
    if table.rows is table.columns and rows == columns < width:
        return Text("Only the first {shown} of {count} variables are shown.", shown=rows, count=height)
    of_rows = (
        Text("Only the {shown} rows with the largest values are shown, of {count}.", shown=rows, count=height)
        if by_weight
        else Text("Only the first {shown} of {count} rows are shown.", shown=rows, count=height)
    )
    of_columns = Text("Only the first {shown} of {count} columns are shown.", shown=columns, count=width)
    return Joined(of_rows if rows < height else None, of_columns if columns < width else None)
