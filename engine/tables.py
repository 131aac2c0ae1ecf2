"""A table as plain data. Its cells may be computed on demand, so that only the part in view costs anything."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats, Ints
from .figures import Ids, Labels
from .problems import NotApplicable
from .text import Label, Locale, Text, folded, key_of

# Floats, or objects where numbers and words are mixed. A missing number is NaN.
Block = NDArray[Any]
# The format of whole numbers, which never get decimals.
COUNT = ".00f"
# That of a 1 or a 0, which people read as yes or no.
FLAG = "flag"


@dataclass(frozen=True, eq=False)
class Table:
    rows: Labels
    columns: Labels
    cells: Block | Callable[[Ints, Ints], Block]
    # A `format` specification for all columns or for each. "" marks a column of words, and "p" one of p-values.
    formats: str | Sequence[str] | Callable[[int], str] = ".3f"
    corner: Label = ""
    # Cells are tinted by their sign and size, fully at this value.
    shade: float | None = None
    # Numbers smaller than this are not shown to people; programs get them all.
    hide_below: float = 0.0
    row_ids: Ids | None = None
    column_ids: Ids | None = None
    faint_rows: Bools | None = None
    faint_columns: Bools | None = None
    # The order in which people first see the rows, where that is not the order in which programs get them.
    order: Ints | None = None
    note: Text | None = None
    # Why the table can be scrolled through but not taken whole.
    too_large: Text | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def block(self, rows: Ints, columns: Ints) -> Block:
        return self.cells(rows, columns) if callable(self.cells) else self.cells[np.ix_(rows, columns)]

    def require_whole(self) -> None:
        if self.too_large:
            raise NotApplicable(self.too_large)

    def whole(self) -> Block:
        self.require_whole()
        return (
            self.cells(np.arange(len(self.rows)), np.arange(len(self.columns))) if callable(self.cells) else self.cells
        )

    def format(self, column: int) -> str:
        if isinstance(self.formats, str):
            return self.formats
        return self.formats(column) if callable(self.formats) else self.formats[column]

    def with_decimals(self, decimals: int) -> "Table":
        def finer(column: int) -> str:
            spec = self.format(column)
            return spec if spec in ("", COUNT, FLAG) else f".{decimals}{'e' if spec.endswith('e') else 'f'}"

        return replace(self, formats=finer)

    def shown(self, cell: object, spec: str, locale: Locale) -> str:
        """A cell as people read it."""
        if isinstance(cell, Text | str):
            return locale.text(cell)
        number = float(cell)  # type: ignore[arg-type]
        if abs(number) < self.hide_below:
            return ""
        if spec == FLAG:
            return "–" if math.isnan(number) else locale.text(Text("yes") if number else Text("no"))
        if spec == "p":
            return "< " + locale.number(0.001, ".3f") if number < 0.001 else locale.number(number, ".3f")
        return locale.number(number, spec or ".15g")


def keys(labels: Labels) -> list[str | int]:
    """Headings as programs get them."""
    return labels.tolist() if isinstance(labels, np.ndarray) else [key_of(label) for label in labels]


def sorted_rows(table: Table, column: int, falling: bool, locale: Locale) -> Ints:
    """The order of the rows by a column, or by their names for column −1. Gaps come last."""
    rows = np.arange(len(table.rows))
    cells = np.asarray(table.rows) if column < 0 else table.block(rows, np.array([column]))[:, 0]
    if cells.dtype.kind in "OU":
        items = cells.tolist()
        distinct = sorted(
            (item for item in set(items) if item == item and item != ""), key=lambda item: _rank(item, locale)
        )
        ranks = dict(zip(distinct, range(len(distinct)), strict=True))
        cells = np.fromiter((ranks.get(item, math.nan) for item in items), float, len(items))
    return np.argsort(-cells if falling else cells, kind="stable")


def _rank(item: Label | float, locale: Locale) -> tuple[float, str]:
    """Numbers, then words, in which accents and case do not count and "a2" comes before "a10"."""
    if not isinstance(item, Text | str):
        return item, ""
    return math.inf, re.sub(r"\d+", lambda digits: digits[0].zfill(20), folded(locale.text(item)))


def even_format(sizes: Floats | Sequence[float], digits: int = 4) -> str:
    """One format for numbers of these typical sizes: `digits` for the largest, and at least two for the smallest."""
    sizes = np.abs(np.asarray(sizes, dtype=float))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if not len(sizes):
        return ".3f"
    largest, smallest = math.floor(math.log10(sizes.max())), math.floor(math.log10(sizes.min()))
    decimals = max(digits - 1 - largest, 1 - smallest, 0)
    return f".{decimals}f" if decimals <= 6 and largest + decimals <= 11 else f".{digits - 1}e"


def typed_format(sample: Floats) -> str:
    """The fewest decimals that show measurements as they were typed."""
    sample = sample[np.isfinite(sample)]
    if (np.abs(sample) < 1e12).all():
        for decimals in range(7):
            if np.allclose(sample.round(decimals), sample, rtol=1e-13, atol=0):
                return f".{decimals}f"
    return even_format([np.abs(sample).max()], 5)
