"""Excel workbooks: tables in full, as numbers with formats, under frozen headings."""

import math
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from .. import outputs, progress
from ..analysis import Analysis
from ..arrays import Ints
from ..problems import UserError
from ..tables import Table
from ..text import Joined, Label, Locale, Text
from ..view import View
from .delimited import batches
from .document import ACCENT, printable
from .sections import full_title

# Excel's limits, less the headings.
MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT, _LONGEST_NAME = 1_048_575, 16_383, 32_767, 31
_ABOUT_WIDTH, _PRINTED_COLUMNS = 100, 16
# More would take minutes to write and to open.
MOST_CELLS = 10_000_000
_PAGES = (
    "components",
    "variables",
    "individuals",
    "biplot",
    "matrices",
    "diagnostics",
    "regression",
    "geometry",
    "data",
)


def write_analysis(analysis: Analysis, view: View, path: Path, locale: Locale) -> list[Text]:
    """Every table on offer, after a sheet of contents. Returns what was split, or left out for its size."""
    tables, reasons = _tables(analysis, view)
    notes: list[Text] = [Joined(full_title(key), reason, separator=": ") for key, reason in _leave_out(tables, reasons)]
    with _workbook(path, locale, sum(math.prod(table.shape) for table in tables.values())) as book:
        contents = book.contents()
        entries: list[tuple[str | None, Text, Text]] = []
        for key, table in tables.items():
            names = book.add(table, full_title(key))
            split = _split(full_title(key), names)
            notes += split
            entries += [
                (name, full_title(key), Joined(outputs.CATALOGUE[key].help, table.note, *split)) for name in names
            ]
        entries += [(None, full_title(key), reason) for key, reason in reasons.items()]
        book.fill_contents(contents, entries, [analysis.dataset.name, *(note.text for note in analysis.notes)])
    return notes


def write_table(table: Table, title: Label, path: Path, locale: Locale, *, row_names: bool) -> list[Text]:
    table.require_whole()
    with _workbook(path, locale, math.prod(table.shape)) as book:
        return _split(title, book.add(table, title, row_names))


def _tables(analysis: Analysis, view: View) -> tuple[dict[str, Table], dict[str, Text]]:
    """The tables, and the reason for each one that these settings offer but this data does not have."""
    tables, reasons = {}, {}
    for output in sorted(outputs.of_kind("table").values(), key=lambda output: _PAGES.index(output.page)):
        progress.report(0)
        if not (output.follows_selection or output.withheld(analysis)):
            try:
                table = output.build(analysis, view)
                assert isinstance(table, Table)
                tables[output.key] = table
            except UserError as error:
                reasons[output.key] = error.text
    return tables, reasons


def _leave_out(tables: dict[str, Table], reasons: dict[str, Text]) -> Iterator[tuple[str, Text]]:
    """Move the largest from `tables` to `reasons` until the rest fit, and give each of them."""
    total = 0
    for key in sorted(tables, key=lambda key: math.prod(tables[key].shape)):
        total += (cells := math.prod(tables[key].shape))
        too_large = tables[key].too_large
        if too_large or total > MOST_CELLS:
            del tables[key]
            reasons[key] = too_large or Text(
                "It is left out, because its {cells} cells would make the workbook too large. Export it alone, as CSV.",
                cells=cells,
            )
            yield key, reasons[key]


def _split(title: Label, sheets: list[str]) -> list[Text]:
    text = Text("“{title}” passes Excel's limits, so it is split over {count} sheets.", title=title, count=len(sheets))
    return [text] if len(sheets) > 1 else []


@contextmanager
def _workbook(path: Path, locale: Locale, cells: int) -> Iterator["_Book"]:
    import xlsxwriter  # type: ignore[import-untyped]

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        try:
            yield _Book(book, locale, cells)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()


class _Book:
    def __init__(self, book: Any, locale: Locale, cells: int) -> None:
        self._book, self._locale, self._cells, self._done = book, locale, max(cells, 1), 0
        # Excel keeps this name for itself.
        self._names = {"history"}
        self._formats: dict[str, Any] = {}
        heading = {"bold": True, "bottom": 1, "bg_color": "#e1edfb", "text_wrap": True, "valign": "bottom"}
        self._heading, self._over_numbers = book.add_format(heading), book.add_format(heading | {"align": "right"})
        self._row_name = book.add_format({"align": "left"})

    def contents(self) -> Any:
        return self._sheet(Text("Contents"))

    def fill_contents(self, sheet: Any, entries: list[tuple[str | None, Text, Text]], notes: list[Label]) -> None:
        wrapped = self._book.add_format({"text_wrap": True, "valign": "top"})
        link = self._book.add_format({"font_color": ACCENT, "underline": 1, "valign": "top"})
        sheet.set_column(0, 0, 38)
        sheet.set_column(1, 1, _ABOUT_WIDTH * 1.1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.freeze_panes(1, 0)
        for column, heading in enumerate((Text("Table"), Text("What it holds"))):
            self._text(sheet, 0, column, heading, self._heading)
        for row, (name, title, about) in enumerate(entries, 1):
            _make_room(sheet, row, len(self._locale.text(about)) / _ABOUT_WIDTH)
            if name:
                sheet.write_url(row, 0, f"internal:'{name}'!A1", link, name)
            else:
                self._text(sheet, row, 0, title, wrapped)
            self._text(sheet, row, 1, about, wrapped)
        self._text(sheet, len(entries) + 2, 0, Text("The data"), wrapped)
        for row, note in enumerate(notes, len(entries) + 2):
            _make_room(sheet, row, len(self._locale.text(note)) / _ABOUT_WIDTH)
            self._text(sheet, row, 1, note, wrapped)

    def add(self, table: Table, title: Label, row_names: bool = True) -> list[str]:
        """Returns the names of the sheets that the table takes."""
        height, width = table.shape
        names = []
        for top, left in product(range(0, height or 1, MOST_ROWS), range(0, width or 1, MOST_COLUMNS)):
            sheet = self._sheet(title)
            rows = np.arange(top, min(top + MOST_ROWS, height))
            columns = np.arange(left, min(left + MOST_COLUMNS, width))
            self._fill(sheet, table, rows, columns, int(row_names))
            names.append(sheet.name)
        return names

    def _sheet(self, title: Label) -> Any:
        stem = (
            re.sub(r"[][:*?/\\]|[^\0-\uffff]", " ", printable(self._locale.text(title)).replace("'", "’")).strip()
            or "1"
        )
        name, copy = stem[:_LONGEST_NAME], 1
        while name.lower() in self._names:
            copy += 1
            name = stem[: _LONGEST_NAME - len(f" ({copy})")] + f" ({copy})"
        self._names.add(name.lower())
        return self._book.add_worksheet(name)

    def _fill(self, sheet: Any, table: Table, rows: Ints, columns: Ints, first: int) -> None:
        say, specs = self._locale.text, [table.format(column) for column in columns.tolist()]
        formats = [self._format(spec) for spec in specs]
        sheet.freeze_panes(1, first)
        sheet.repeat_rows(0)
        sheet.set_header("&A")
        if len(columns) <= _PRINTED_COLUMNS:
            sheet.fit_to_pages(1, 0)
        _make_room(sheet, 0, max((len(say(table.columns[column])) for column in columns), default=0) / 22)
        if first:
            sheet.set_column(0, 0, _width([say(table.corner), *(say(table.rows[row]) for row in rows[:200])], 50))
            self._text(sheet, 0, 0, table.corner, self._heading)
        for place, (column, spec) in enumerate(zip(columns.tolist(), specs, strict=True), first):
            sheet.set_column(place, place, _width([say(table.columns[column]), " " * (10 if spec else 16)], 26))
            self._text(sheet, 0, place, table.columns[column], self._over_numbers if spec else self._heading)
        for batch in batches(len(rows), len(columns)):
            progress.report(self._done / self._cells)
            part = rows[batch]
            for line, (row, cells) in enumerate(
                zip(part.tolist(), table.block(part, columns).tolist(), strict=True), batch.start + 1
            ):
                if first:
                    self._cell(sheet, line, 0, table.rows[row], self._row_name)
                for place, (cell, shape) in enumerate(zip(cells, formats, strict=True), first):
                    self._cell(sheet, line, place, cell, shape)
            self._done += len(part) * len(columns)

    def _cell(self, sheet: Any, row: int, column: int, cell: Any, shape: Any) -> None:
        if isinstance(cell, (Text, str)):
            self._text(sheet, row, column, cell, shape)
        elif math.isfinite(cell):
            sheet.write_number(row, column, cell, shape)
        elif cell == cell:
            self._text(sheet, row, column, "∞" if cell > 0 else "−∞", shape)

    def _text(self, sheet: Any, row: int, column: int, label: Label, shape: Any) -> None:
        text = self._locale.text(label).encode(errors="replace").decode()
        if len(text) > LONGEST_TEXT:
            raise UserError(
                Text(
                    "The text that starts “{start}” is longer than the {most} characters of an Excel cell. Export as "
                    "CSV.",
                    start=text[:30],
                    most=LONGEST_TEXT,
                )
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy this into the sheet as XML. In pieces, it is escaped.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], *filter(None, [shape]))
        elif text:
            sheet.write_string(row, column, text, shape)
        else:
            sheet.write_blank(row, column, None, shape)

    def _format(self, spec: str) -> Any:
        if spec not in self._formats:
            code = "General"
            if match := re.search(r"\.(\d+)([ef%])", spec):
                code = ("0." + "0" * int(match[1])).rstrip(".") + {"e": "E+00", "f": "", "%": "%"}[match[2]]
            self._formats[spec] = self._book.add_format(
                {"num_format": "[<0.001]0.0E+00;0.000" if spec == "p" else code}
            )
        return self._formats[spec]


def _make_room(sheet: Any, row: int, lines: float) -> None:
    """Not every spreadsheet makes a row taller for its wrapped text."""
    sheet.set_row(row, 15 * min(max(math.ceil(lines), 1), 8) + 1)


def _width(texts: list[str], most: int) -> float:
    return min(max(map(len, texts)) * 1.1 + 2, most)
