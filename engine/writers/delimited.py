"""A table as lines of cells, with every digit, for spreadsheets and programs."""

import csv
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from .. import progress
from ..arrays import Ints
from ..tables import Table
from ..text import Label, Locale, Text

CELLS_AT_A_TIME = 20_000
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?%?", re.IGNORECASE)


def batches(height: int, width: int) -> Iterator[slice]:
    """Few enough rows at a time that a large table never exists whole as Python objects."""
    step = CELLS_AT_A_TIME // max(width, 1) + 1
    return (slice(start, min(start + step, height)) for start in range(0, height, step))


def inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    formula = text.lstrip().startswith(("=", "+", "-", "@")) and len(text) > 1 and not _NUMBER.fullmatch(text)
    return "'" + text if formula else text


def cell_text(cell: object, locale: Locale) -> str:
    if isinstance(cell, Text | str):
        return inert(locale.text(cell))
    return "" if cell != cell else repr(cell).removesuffix(".0").replace(".", locale.decimal)


def lines(
    table: Table, rows: Ints, columns: Ints, locale: Locale, heading: Callable[[Label], object] | None = None
) -> Iterator[list[str]]:
    """The column headings, then each row under its own. `heading` spells them, where the locale is not to."""
    spell = heading or locale.text
    yield [inert(str(spell(label))) for label in (table.corner, *(table.columns[column] for column in columns))]
    for batch in batches(len(rows), len(columns)):
        progress.report(batch.start / len(rows))
        part = rows[batch]
        for row, cells in zip(part.tolist(), table.block(part, columns).tolist(), strict=True):
            yield [inert(str(spell(table.rows[row]))), *(cell_text(cell, locale) for cell in cells)]


def write_csv(table: Table, path: Path, locale: Locale, *, row_names: bool) -> None:
    """As the user's Excel expects it: marked as UTF-8, and with semicolons where numbers have commas."""
    table.require_whole()
    every = lines(table, np.arange(len(table.rows)), np.arange(len(table.columns)), locale)
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, delimiter=";" if locale.decimal == "," else ",")
        writer.writerows(every if row_names else (line[1:] for line in every))
