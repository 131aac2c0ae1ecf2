"""Opening a source: telling its format from its content, reading all of it, or previewing its head."""

import errno
import io
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

import numpy as np

from ..dataset import Dataset
from ..problems import Note, UserError
from ..text import Names, Text
from .cells import parse_either
from .delimited import TextGrid
from .grid import Grid, Row, first_rows
from .layout import Layout, find_layout
from .limits import require_cells
from .names import distinct_names
from .packages import package_format, read_package
from .request import DEFAULTS, Pasted, ReadOptions, Source, no_data
from .sheet import Sheet
from .workbook import Workbook, packed_or_foreign, password_protected, sheet_remedy

SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".prn"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"),
)
PREVIEW_ROWS = 200
_ALWAYS = frozenset(["missing_codes", "transpose", "sample_size"])
_FOR_GRIDS = _ALWAYS | {"header_row", "cell_range", "decimal"}
_ARCHIVES = (b"\x1f\x8b", b"BZh91", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd", b"%PDF-", b"{\\rtf")
_MARKUP = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:<(?:\?xml|!doctype|html|table)|\[\s*[\[{]|\{\s*")', re.IGNORECASE)


@dataclass(frozen=True)
class Preview:
    # The first rows as they will be read; None if there is a problem.
    dataset: Dataset | None
    problem: UserError | None
    # With the guesses filled in. Those that the head of the file cannot settle stay None.
    options: ReadOptions
    sheets: tuple[str, ...] = ()
    # The first rows of the grid, from row 1 and column A, all of one length.
    raw: Sequence[Sequence[str]] = ()
    # The fields of ReadOptions that mean something for this source.
    applicable: frozenset[str] = _ALWAYS


def read(source: Source, options: ReadOptions = DEFAULTS) -> Dataset:
    return _Reading(source, options, head_only=False).dataset()


def preview(source: Source, options: ReadOptions = DEFAULTS) -> Preview:
    """How the head of the source reads. A problem is returned, not raised, along with all that was learnt before it."""
    reading = _Reading(source, options, head_only=True)
    dataset, problem, raw = None, None, []
    try:
        dataset = reading.dataset()
    except UserError as error:
        problem = error
    if reading.grid:
        with suppress(UserError, OSError):
            raw = first_rows(reading.grid.rows(), PREVIEW_ROWS)
    width = max(map(len, raw), default=0)
    raw = [[*map(str, row), *[""] * (width - len(row))] for row in raw]
    return Preview(dataset, problem, reading.options, reading.sheets, raw, reading.applicable)


def from_cells(name: str, header: Sequence[str], rows: Sequence[Sequence[str]], decimal: str = ".") -> Dataset:
    """A typed sheet. Its header is known, and its blank rows are dropped."""
    cells = [[*row, *[""] * len(header)][: len(header)] for row in rows]
    grid = Grid(partial(iter, cells), len(cells))
    names = [heading.strip() for heading in header]
    if not any(cell.strip() for row in cells for cell in row):
        return Dataset(name, distinct_names(names)[0], np.empty((0, len(names))))
    layout = Layout(0, slice(0, None), slice(0, None), names, [], cells, (), row_names=False)
    return Sheet.surveyed(grid, layout, decimal).dataset(name, DEFAULTS)


class _Reading:
    """One attempt at a source. What it finds out stays in its attributes, even if a later step fails."""

    def __init__(self, source: Source, options: ReadOptions, head_only: bool) -> None:
        self.source, self.options, self.head_only = source, options, head_only
        self.sheets: tuple[str, ...] = ()
        self.grid: Grid | None = None
        self.applicable = _ALWAYS

    def dataset(self) -> Dataset:
        if isinstance(self.source, Pasted):
            self.applicable = _FOR_GRIDS | {"separator"}
            if not self.source.text.strip():
                raise UserError(Text("There is no table on the clipboard."))
            data = self.source.text.encode(errors="replace")
            grid = TextGrid(partial(io.BytesIO, data), len(data), replace(self.options, encoding="utf-8"))
            return self._text("", grid)
        with _explained(path := Path(self.source)):
            return self._file(path)

    def _file(self, path: Path) -> Dataset:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UserError(Text("“{name}” is a folder or a device, not a file.", name=path.name or str(path)))
        with path.open("rb") as file:
            start = file.read(512)
        if not start:
            raise UserError(Text("The file is empty."))
        if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            self.applicable = _FOR_GRIDS | {"sheet"}
            try:
                return self._workbook(path.name, _workbook(path, status.st_mtime_ns, status.st_size))
            finally:
                if not self.head_only:
                    _workbook.cache_clear()
        if kind := package_format(start):
            self.applicable = _ALWAYS | {"encoding"}
            return read_package(path, kind, self.options, PREVIEW_ROWS if self.head_only else 0)
        if start[8:17] == b"ENCRYPTED":
            raise password_protected()
        if start.startswith(_ARCHIVES):
            raise packed_or_foreign()
        if _MARKUP.match(start):
            raise UserError(Text("The file holds a web page, XML or JSON, not a table. Save the data as CSV or Excel."))
        self.applicable = _FOR_GRIDS | {"separator", "encoding"}
        return self._text(path.name, TextGrid(lambda: path.open("rb"), status.st_size, self.options))

    def _text(self, name: str, grid: TextGrid) -> Dataset:
        self.grid, self.options = grid, replace(self.options, separator=grid.separator)
        if "encoding" in self.applicable:
            self.options = replace(self.options, encoding=grid.encoding or ("utf-8" if grid.small else None))
        note = Note(Text("Every line was wrapped in quotation marks, which were removed."))
        return self._table(name, grid, (note,) if grid.wrapped else ())

    def _workbook(self, name: str, book: Workbook) -> Dataset:
        self.sheets = book.names
        if not book.names:
            raise no_data()
        chosen = self.options.sheet
        if chosen is None:
            sheet = next((sheet for sheet in book.visible if _holds_numbers(book.grid(sheet))), book.visible[0])
        else:
            sheet = book.named(chosen)
        self.grid, self.options = book.grid(sheet), replace(self.options, sheet=sheet)
        notes: tuple[Note, ...] = ()
        if chosen is None and (others := [other for other in book.visible if other != sheet]):
            text = Text(
                "The sheet “{sheet}” was read. The workbook also has {names}.", sheet=sheet, names=Names(others)
            )
            notes = (Note(text, tuple(map(sheet_remedy, others[:3]))),)
        return self._table(name, self.grid, notes)

    def _table(self, name: str, grid: Grid, notes: tuple[Note, ...]) -> Dataset:
        layout = find_layout(grid, self.options)
        self.options = replace(self.options, header_row=layout.header_row)
        require_cells(min(grid.height, layout.rows.stop or grid.height) * len(layout.names))
        cut_off = False
        if self.head_only:
            # Fewer rows of a very wide table; more of a narrow one that may be a matrix.
            most = max(5, min(max(PREVIEW_ROWS, len(layout.names) + 10), 400_000 // len(layout.names)))
            stop = layout.rows.start + most
            if cut_off := stop < (layout.rows.stop or stop + 1) and any(True for _ in islice(grid.rows(), stop, None)):
                layout = replace(layout, rows=slice(layout.rows.start, stop))
        sheet = Sheet.surveyed(grid, layout, self.options.decimal)
        if sheet.marks.seen or not cut_off:
            self.options = replace(self.options, decimal=sheet.marks.decimal)
        return sheet.dataset(name, self.options, notes, cut_off)


@lru_cache(maxsize=1)
def _workbook(path: Path, *version: int) -> Workbook:
    """A sheet can only be loaded whole, so it is kept from one preview to the next, until it is read."""
    return Workbook(path)


def _holds_numbers(grid: Grid) -> bool:
    """Whether a sheet has some rows with two numbers or more, unlike a cover or a list of definitions."""

    def numeric(row: Row) -> bool:
        return sum(abs(parse_either(cell) or 0) > 0 for cell in row[:100] if cell) >= 2

    return len(list(islice(filter(numeric, islice(grid.rows(), 300)), 2))) == 2


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise UserError(Text("The file “{path}” was not found. It may have been moved.", path=str(path))) from None
    except MemoryError:
        raise UserError(Text("There is not enough free memory to read “{name}”.", name=path.name)) from None
    except OSError as error:
        if isinstance(error, PermissionError) or error.errno in (errno.EBUSY, errno.EAGAIN):
            text = Text("“{name}” is locked by another program, or you lack permission to read it.", name=path.name)
        else:
            text = Text("“{name}” could not be read ({detail}).", name=path.name, detail=error.strerror or str(error))
        raise UserError(text) from None
