"""The files of SPSS, Stata and SAS, with their labels and declared missing values."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..dataset import Dataset
from ..problems import UserError
from ..progress import Cancelled, report
from ..text import Text
from .body import categories_of
from .cells import Gaps
from .columns import typed_table
from .limits import require_cells
from .matrix import as_matrix
from .request import ReadOptions, encoding_problem, no_data
from .shape import finished

# Each value passes through a Python object.
_BYTES_PER_CELL = 56
_SAS_MAGIC = bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011")


def package_format(start: bytes) -> str | None:
    """Which of pyreadstat's formats a file is, by its first bytes."""
    if start.startswith((b"$FL2", b"$FL3")):
        return "sav"
    if start.startswith(b"<stata_dta>") or (start[:1] in b"hilnopqrs" and start[1:4] in (b"\1\1\0", b"\2\1\0")):
        return "dta"
    if start[12:32] == _SAS_MAGIC:
        return "sas7bdat"
    if start.startswith(b"HEADER RECORD*******LIB"):
        return "xport"
    return "por" if b"SPSS PORT FILE" in start[:200] else None


class _WatchedFile(io.BufferedReader):
    """pyreadstat has no progress callback and keeps the GIL, but every read that it makes passes through here."""

    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(path))
        self._size, self._reads = path.stat().st_size, 0
        self.cancelled: Cancelled | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        self._reads += 1
        if self._reads % 16 == 0 and not self.cancelled:
            try:
                report(self.tell() / self._size)
            except Cancelled as cancelled:
                # It cannot pass through the C library, which is stopped by an early end of the file instead.
                self.cancelled = cancelled
        return b"" if self.cancelled else super().read(size)


def _load(path: Path, kind: str, **keywords: object) -> tuple[dict[str, list[Any]], Any]:
    import pyreadstat

    with _WatchedFile(path) as file:
        try:
            return getattr(pyreadstat, f"read_{kind}")(file, output_format="dict", **keywords)  # type: ignore[no-any-return]
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError, LookupError) as error:
            if isinstance(error, UnicodeError) or "encoding" in str(error) or "character set" in str(error):
                raise encoding_problem(Text("The text in the file is not in the encoding that it declares.")) from None
            raise UserError(Text("The file is truncated or damaged ({detail}).", detail=str(error))) from None
        finally:
            if file.cancelled:
                raise file.cancelled


def read_package(path: Path, kind: str, options: ReadOptions, most_rows: int = 0) -> Dataset:
    """`most_rows`: stop after so many, unless it is 0."""
    keywords = {"encoding": options.encoding} if options.encoding and kind != "por" else {}
    _, about = _load(path, kind, metadataonly=True, **keywords)
    height = about.number_rows or path.stat().st_size // (8 * max(about.number_columns, 1))
    require_cells(min(height, most_rows or height) * about.number_columns, _BYTES_PER_CELL)
    cells, about = _load(path, kind, row_limit=most_rows, **keywords)
    given = list(cells)
    if not given or not (height := len(cells[given[0]])):
        raise no_data()
    gaps, words, numeric = Gaps.declared(options.missing_codes), {}, []
    labels = about.variable_value_labels
    for place, name in enumerate(given):
        report(place / len(given))
        column = cells.pop(name)
        if isinstance(next((cell for cell in column if cell is not None), 0.0), int | float):
            numeric.append(np.array(column, np.float64))
        else:
            shown = labels.get(name, {})
            words[place] = categories_of([shown.get(cell, cell) for cell in column], gaps)
    numbers = np.array(numeric).reshape(len(numeric), height).T
    numbers[np.isinf(numbers)] = np.nan
    # A string variable is one by its author's choice, even if it holds digits.
    table = typed_table(path.name, given, numbers, words, options, coded=words)
    table = replace(
        table,
        descriptions={name: text for name, text in about.column_names_to_labels.items() if text},
        value_labels={
            name: {float(code): str(text) for code, text in shown.items() if not isinstance(code, str)}
            for name, shown in labels.items()
            if name in table.numeric
        },
    )
    ordinal = {name for name, measure in about.variable_measure.items() if measure == "ordinal"}
    matrix = None if most_rows == height else as_matrix(table, options.sample_size)
    return matrix or finished(table, options, ordinal=ordinal)
