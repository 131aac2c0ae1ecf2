"""Excel and OpenDocument workbooks, as grids."""

import datetime
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from ..problems import Remedy, UserError
from ..progress import report
from ..text import Names, Text
from .grid import Grid, Row, Stored
from .limits import require_cells, require_unpacked
from .request import column_number

# calamine keeps the whole rectangle around a sheet's values, at 32 bytes a cell.
_BYTES_PER_CELL = 48
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def password_protected() -> UserError:
    return UserError(Text("The file is protected by a password. Save a copy without one, and open that."))


@contextmanager
def _explained() -> Iterator[None]:
    import zipfile
    import zlib

    from python_calamine import CalamineError, PasswordError

    try:
        yield
    except PasswordError:
        raise password_protected() from None
    except BaseException as error:
        # A panic in Rust arrives as a BaseException that cannot be imported.
        damage = isinstance(error, CalamineError | zipfile.BadZipFile | zlib.error | EOFError | NotImplementedError)
        if not damage and type(error).__name__ != "PanicException":
            raise
        raise UserError(Text("The file is truncated or damaged, or is not a workbook.")) from None


class Workbook:
    def __init__(self, path: Path) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _explained(), path.open("rb") as file:
            if file.read(2) == b"PK":
                _inspect_archive(path)
            elif _ENCRYPTED in file.read(1 << 26):
                raise password_protected()
            file.seek(0)
            # Given a path, calamine would go by the suffix.
            self._book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self._loaded: dict[str, Grid] = {}
        self._lock = threading.Lock()
        self.names = tuple(sheet.name for sheet in sheets)
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or list(self.names)

    def named(self, sheet: str | int) -> str:
        """A sheet by its name, or else by its number."""
        if isinstance(sheet, str) and sheet in self.names:
            return sheet
        for number, name in enumerate(self.names, 1):
            if str(sheet).strip().casefold() in (name.strip().casefold(), str(number)):
                return name
        raise UserError(
            Text("There is no sheet “{sheet}”. The sheets are {names}.", sheet=str(sheet), names=Names(self.names, 20)),
            *map(sheet_remedy, self.visible[:4]),
        )

    def grid(self, name: str) -> Grid:
        with self._lock, _explained():
            if name not in self._loaded:
                sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
                self._loaded = {name: Grid(partial(_rows, sheet), sheet.end[0] + 1 if sheet.end else 0)}
            return self._loaded[name]


def sheet_remedy(name: str) -> Remedy:
    return Remedy(Text("Read the sheet “{name}”", name=name), {"sheet": name})


def _rows(sheet: Any) -> Iterator[Row]:
    if sheet.end:
        # calamine leaves out the empty columns on the left.
        for row in sheet.iter_rows():
            yield [""] * (sheet.end[1] + 1 - len(row)) + [_spelled(cell) for cell in row]


def _spelled(cell: object) -> str:
    if isinstance(cell, float):
        return Stored(repr(cell).removesuffix(".0"))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _inspect_archive(path: Path) -> None:
    import zipfile

    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        if not any(member.filename.startswith(("xl/", "content.xml")) for member in members):
            raise packed_or_foreign()
        if any(member.flag_bits & 1 for member in members):
            raise password_protected()
        require_unpacked(sum(member.file_size for member in members))
        for member in members:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
                with archive.open(member) as file:
                    _require_rectangle(file, member.file_size)


def packed_or_foreign() -> UserError:
    return UserError(Text("This is a compressed archive or a document, not a table. Unpack it, or save it as CSV."))


def _require_rectangle(file: IO[bytes], size: int) -> None:
    """One value in a far corner would make calamine allocate the whole sheet, and end the process if it cannot."""
    part = file.read(1 << 20)
    stated = _DIMENSION.search(part)
    # The stated size counts cells that are only formatted, so a large one has to be checked.
    if stated and column_number(stated[1].decode()) * int(stated[2]) < max(10**6, size // 8):
        return
    height = width = 0
    while part:
        if cells := _FILLED_CELL.findall(part):
            height = max(height, int(cells[-1][1]))
            width = max(width, *(column_number(letters.decode()) for letters in {cell[0] for cell in cells}))
            require_cells(height * width, _BYTES_PER_CELL)
        report(file.tell() / size)
        part = (more := file.read(1 << 20)) and part[-200:] + more
