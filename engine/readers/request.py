"""What is to be read, and how."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path

from ..options import option, switch, whole_number
from ..problems import Remedy, UserError
from ..text import Text

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "spaces": " ", "pipe": "|"}
_DECIMALS = {".": ".", ",": ",", "point": ".", "dot": ".", "comma": ","}


@dataclass(frozen=True)
class Pasted:
    """A block from the clipboard."""

    text: str


Source = Path | Pasted


class Ambiguous(UserError):
    """The file has two plausible readings. Each remedy holds the options for one of them."""


def range_slices(cell_range: str | None) -> tuple[slice, slice]:
    """The rows and columns of a range such as "A5:N37". "A5:N" and "A5" run to the end."""
    match = re.fullmatch(r"([A-Z]{0,4})([1-9]\d*)?(?::([A-Z]{0,4})([1-9]\d*)?)?", cell_range or "")
    if not match:
        raise ValueError(cell_range)
    left, top, right, bottom = match.groups("")
    rows = slice(int(top or 1) - 1, int(bottom) if bottom else None)
    columns = slice(column_number(left or "A") - 1, column_number(right) or None)
    if any(part.stop is not None and part.stop <= part.start for part in (rows, columns)):
        raise ValueError(cell_range)
    return rows, columns


def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def column_letters(number: int) -> str:
    """1 is A and 27 is AA, as in a spreadsheet."""
    return column_letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


def _cell_range(given: object) -> str:
    range_slices(cell_range := re.sub(r"[\s$]", "", str(given)).upper())
    return cell_range


def _separator(given: object) -> str:
    separator = _SEPARATORS.get(str(given).lower(), str(given))
    if len(separator) != 1 or separator in '"\r\n':
        raise ValueError(given)
    return separator


def _decimal(given: object) -> str:
    if str(given).lower() not in _DECIMALS:
        raise ValueError(given)
    return _DECIMALS[str(given).lower()]


def _encoding(given: object) -> str:
    try:
        "a".encode(str(given))
    except LookupError:
        raise ValueError(given) from None
    return codecs.lookup(str(given)).name


@dataclass(frozen=True)
class ReadOptions:
    """None means that the reader works it out."""

    sheet: str | int | None = option(None, Text("The sheet of a workbook, by name or by number."), metavar="SHEET")
    header_row: int | None = option(
        None, Text("The row that holds the column names, counted from 1; 0 for none."), whole_number(0), metavar="N"
    )
    cell_range: str | None = option(
        None, Text("The cells that hold the table, such as A5:N37."), _cell_range, metavar="RANGE"
    )
    separator: str | None = option(
        None, Text("What separates the columns: one character, “tab” or “space”."), _separator, metavar="CHARACTER"
    )
    decimal: str | None = option(None, Text("The decimal mark: a point or a comma."), _decimal, metavar="MARK")
    encoding: str | None = option(
        None, Text("The encoding of a text file, such as utf-8 or cp1252."), _encoding, metavar="NAME"
    )
    missing_codes: tuple[str, ...] = option(
        (), Text("Values that stand for a missing one, such as 99 or -999."), many=True, metavar="CODE"
    )
    transpose: bool = option(False, Text("The variables are in rows and the individuals in columns."), switch)
    sample_size: int | None = option(
        None,
        Text("The file is a correlation or covariance matrix of this many individuals, at least 2."),
        whole_number(2),
        metavar="N",
    )


DEFAULTS = ReadOptions()


def encoding_problem(text: Text) -> UserError:
    return UserError(text, Remedy(Text("Choose the encoding"), {"encoding": None}))


def no_data(options: ReadOptions = DEFAULTS) -> UserError:
    if options.cell_range or options.header_row:
        return UserError(Text("There is no data in the chosen range or under the chosen header row."))
    return UserError(Text("The table is empty: it has no rows of data."))
