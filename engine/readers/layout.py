"""Where the table is in a grid: what is title, what is header, and where the data starts."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..problems import Note, Remedy, UserError
from ..text import Names, Plural, Text
from .cells import is_inexact, parse_either
from .grid import Grid, Row, first_rows
from .names import heads_labels
from .request import Ambiguous, ReadOptions, no_data, range_slices

_HEAD_ROWS = 300
# The shape of a table shows in its first columns.
_HEAD_COLUMNS = 100
_COLUMN_NUMBER = re.compile(r"\(\d\d?\)")
_COMMENT = re.compile(r"#(?![¡¿]?[A-Z/0]+[!?]?$)|//")


@dataclass(frozen=True)
class Layout:
    # Counted from 1; 0 for none.
    header_row: int
    # The data's place in the grid.
    rows: slice
    columns: slice
    # One for each column; "" where the header has none.
    names: Row
    # What further header rows say about each column. Empty if there are none.
    descriptions: Row
    # The first rows of data.
    sample: list[Row]
    notes: tuple[Note, ...]
    # The header was one cell short, as R writes it.
    row_names: bool


class _Head:
    """The first rows, each cell seen as empty, a word, a number or a spelled-out gap."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.lengths = np.array([len(row) for row in rows])
        # Far enough to the right to get past empty columns.
        indent = min(next(i for i, cell in enumerate(row) if cell.strip()) for row in rows if any(map(str.strip, row)))
        seen = [[cell.strip() for cell in row[indent : indent + _HEAD_COLUMNS]] for row in rows]
        width = max(map(len, seen))
        seen = [row + [""] * (width - len(row)) for row in seen]
        self.filled: Bools = np.array([[cell != "" for cell in row] for row in seen])
        value = lru_cache(maxsize=None)(_value)
        self.values: Floats = np.array([[value(cell) for cell in row] for row in seen])
        self.words = self.values == math.inf
        numbers = ~np.isnan(self.values) & ~self.words
        # Beyond this, differences would overflow.
        self.values[abs(self.values) > 1e300] = math.nan
        counts = self.filled.sum(axis=1)
        self.full = counts > _usual_count(counts, numbers.any(axis=1)) / 2
        # The lower half of the rows decides which columns hold numbers, since the upper may be header.
        lower = np.flatnonzero(self.full & (numbers.any(axis=1) | ~numbers.any()))
        lower = lower[len(lower) // 2 :] if len(lower) < 12 else lower[3:]
        self.usual_length = Counter(self.lengths[lower].tolist()).most_common(1)[0][0]
        self.numeric = numbers[lower].sum(axis=0) >= np.maximum(self.words[lower].sum(axis=0), 1)
        self.number_counts = numbers[:, self.numeric].sum(axis=1)
        self.word_counts = self.words[:, self.numeric].sum(axis=1)
        self.wordy = (self.word_counts > 0) & (self.word_counts >= self.number_counts)
        self.blank = np.array([not any(map(str.strip, row)) for row in rows])
        self.comments = np.array([bool(row and _COMMENT.match(row[0])) for row in rows])
        self.triangle_top = _triangle_top(counts, self.words.sum(axis=1))

    def first_data_row(self) -> int:
        """The first row that is mostly numbers where the table has numbers, and is no "key, value" line above it."""
        if self.triangle_top is not None:
            return self.triangle_top
        headers = self.wordy & self.full & (self.lengths >= self.usual_length - 1)
        for row in np.flatnonzero(self.full & (self.number_counts > 0) & ~self.wordy).tolist():
            stray = self.lengths[row] != self.usual_length or self.comments[row] or self.blank[row + 1 :][:1].any()
            if not (stray and headers[row:][:40].any() and not headers[:row].any()):
                return int(row)
        return min(int(np.argmax(self.full)) + 1, len(self.rows))

    def rest(self, row: int) -> Floats:
        return self.values[row + 1 :].compress(self.full[row + 1 :], axis=0).compress(self.numeric, axis=1)

    def stands_out(self, row: int) -> bool:
        """Whether most of a row's numbers lie far from those below them."""
        rest, values = self.rest(row), self.values[row, self.numeric]
        if len(rest) < 3:
            return False
        ordered = np.sort(rest, axis=0)
        known = np.maximum((~np.isnan(rest)).sum(axis=0) - 1, 0)
        # The most extreme value on each side is left out: it may be a second header row.
        trim = (known > 3).astype(int)
        low, high = (ordered[place, np.arange(len(values))] for place in (trim, known - trim))
        reach = (high - low) * (2 if len(rest) > 8 else 6)
        return bool(((values < low - reach) | (values > high + reach)).mean() > 0.75)

    def is_scale(self, row: int) -> bool:
        """Whether a row rises or falls all along, as wavelengths do, while the rows below it do not."""
        rest = self.rest(row)
        return bool(_monotonic(self.values[[row]][:, self.numeric])[0] and _monotonic(rest).sum() <= len(rest) / 3)

    def numeric_header(self, row: int) -> bool | None:
        """Whether a first row of numbers names the columns. None where both readings are plausible."""
        values, rest = self.values[row, self.numeric], self.rest(row)
        values = values[~np.isnan(values)]
        if not len(rest) or not len(values):
            return False
        steps = np.diff(values)
        ordered = bool((steps > 0).all() or (steps < 0).all())
        whole = bool((values == values.round()).all())
        below = self.filled[row + 1 :, 0][self.full[row + 1 :]]
        open_corner = (not self.filled[row, 0] and below.all()) or self.lengths[row] == self.usual_length - 1
        if open_corner and (ordered or not self.numeric[0]) and len(set(values)) == len(values):
            return True
        if self.word_counts[row] > (not ordered and not (self.words[row, 0] and self.numeric[0])):
            return True
        if heads_labels(self.rows[row][0]):
            return True
        if not ordered or len(values) < 2:
            return None if len(values) > 2 and whole and (rest % 1 > 0).mean() > 0.8 and self.stands_out(row) else False
        even = len(values) > 2 and bool(np.allclose(steps, steps[0]))
        years = whole and values.min() >= 1800 and values.max() <= 2100 and abs(steps).max() <= 10
        if (len(values) >= 8 and self.is_scale(row)) or ((even or years) and self.stands_out(row)):
            return True
        counting = even and steps[0] == 1 and values[0] in (0, 1)
        if whole and (years or counting) and (rest % 1 > 0).mean() > 0.5:
            return True
        doubtful = (
            years or (even and (len(values) > 3 or (rest % 1 > 0).any()) and self.is_scale(row)) or self.stands_out(row)
        )
        return None if doubtful else False


def _usual_count(counts: Ints, has_numbers: Bools) -> int:
    """How many cells a row of the table fills."""
    among = np.sort(counts[has_numbers] if has_numbers.any() else counts[counts > 0])
    usual = int(among[len(among) * 3 // 4])
    # An instrument's "key, value" lines may outnumber the rows of the much wider table under them.
    header = int(np.argmax(counts * ~has_numbers))
    below = counts[header + 1 :][has_numbers[header + 1 :]]
    return int(counts[header]) if counts[header] >= 2 * usual and (below == counts[header]).sum() >= 2 else usual


def _triangle_top(counts: Ints, word_counts: Ints) -> int | None:
    """Where a lower triangle starts, if the rows end in one: its first rows are too short to pass for data."""
    rows = np.flatnonzero(counts > word_counts)
    steps = np.flatnonzero(np.diff(counts[rows]) != 1)
    rows = rows[steps[-1] + 1 :] if len(steps) else rows
    return int(rows[0]) if len(rows) > 2 and counts[rows[0]] <= 2 else None


def _value(cell: str) -> float:
    """A cell's number; NaN for a gap, +inf for a word and -inf for a measurement that has no exact value."""
    number = None if _COLUMN_NUMBER.fullmatch(cell) else parse_either(cell)
    if number is None:
        return -math.inf if is_inexact(cell) else math.inf
    return number


def _monotonic(rows: Floats) -> Bools:
    steps = np.diff(rows, axis=1)
    return np.asarray((steps > 0).any(axis=1) ^ (steps < 0).any(axis=1))


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    rows, columns = range_slices(options.cell_range)
    given = options.header_row
    top = max(rows.start, (given or 1) - 1)
    remaining = (row[columns] for row in islice(grid.rows(), top, rows.stop))
    taken: list[Row] = []
    for row in remaining:
        if any(map(str.strip, row)) and not re.fullmatch("sep=.?", "".join(row), re.IGNORECASE):
            taken = first_rows(chain([row], remaining), _HEAD_ROWS)
            break
        top += 1
    if not taken:
        raise no_data(options)
    head = _Head(taken)
    headers, start = _header_rows(head, given, top)
    if given:
        header_row = given
        names = taken[0] if given == top + 1 else next(islice(grid.rows(), given - 1, None), [])[columns]
    elif headers:
        # Units and spanning titles repeat themselves; names do not.
        best = max(headers, key=lambda row: _naming_score(head, row, start))
        header_row, names = top + best + 1, taken[best]
    else:
        header_row, names = 0, []
    extra = [row for row in headers if top + row + 1 != header_row]
    sample = [row for row, blank in zip(taken[start:], head.blank[start:], strict=True) if not blank]
    if not sample:
        raise no_data(options)
    names, row_names = _fitted_names(names, sample, head, header_row)
    further = [
        [""] * (len(taken[row]) == len(names) - 1 and row_names) + taken[row] + [""] * len(names) for row in extra
    ]
    descriptions = [" · ".join(filter(None, map(str.strip, cells))) for cells in zip(*further, strict=False)]
    notes = _notes(head, top, start, headers, extra, header_row)
    data = slice(top + start, rows.stop)
    return Layout(header_row, data, columns, names, descriptions[: len(names)], sample, notes, row_names)


def _worded_headers(head: _Head, first: int) -> list[int]:
    """The rows of words above the first row of data that are headers, not titles."""
    headers: list[int] = np.flatnonzero(((head.wordy | ~head.numeric.any()) & head.full)[:first]).tolist()
    # Lines of prose may happen to split into many cells.
    headers = [row for row in headers if abs(head.lengths[row] - head.usual_length) <= 1] or headers[-1:]
    headers = [row for row in headers if not head.comments[row]] or headers[-1:]
    # A header that names only a few of the columns is no title.
    if not headers and first and head.word_counts[first - 1] > 1 and not head.comments[first - 1]:
        headers = [first - 1]
    # Words among a first row's numbers do not make it a second header.
    while len(headers) > 1 and head.number_counts[headers[-1]] and head.word_counts[headers[-1]] < 3:
        headers.pop()
    return headers


def _header_rows(head: _Head, given: int | None, top: int) -> tuple[list[int], int]:
    """The rows of the head that describe the columns, and the row at which data starts."""
    first = head.first_data_row()
    if given:
        headers = [0] if given == top + 1 else []
    elif headers := _worded_headers(head, first):
        if given == 0:
            return [], headers[0]
    elif given is None and first < len(head.rows) and (verdict := head.numeric_header(first)) is not False:
        if verdict is None:
            raise Ambiguous(
                Text("Row {row} holds numbers that may be column names or data.", row=str(top + first + 1)),
                Remedy(Text("They are column names"), {"header_row": top + first + 1}),
                Remedy(Text("They are data"), {"header_row": 0}),
            )
        headers = [first]
    else:
        # Rows with many gaps are still data.
        gappy = (head.number_counts > 0) & (head.word_counts == 0) & (head.lengths == head.usual_length)
        while first and gappy[first - 1]:
            first -= 1
        return [], first
    start = headers[-1] + 1 if headers else 0
    for row in range(start, min(start + 6, len(head.rows) - 1)):
        dashes = not head.blank[row] and not "".join(head.rows[row]).strip(" -–—=:")
        units = dashes or (head.word_counts[row] and not head.number_counts[row])
        second_scale = head.number_counts[row] >= 8 and head.is_scale(row) and head.stands_out(row)
        if units or second_scale:
            headers.append(row)
            start = row + 1
        elif not head.blank[row]:
            break
    return headers, start


def _naming_score(head: _Head, row: int, start: int) -> tuple[int, bool]:
    cells = head.rows[row][:_HEAD_COLUMNS]
    return len({cell.strip() for cell in cells[1:]} - {""}), not head.blank[row:start].any()


def _fitted_names(header: Row, sample: list[Row], head: _Head, header_row: int) -> tuple[Row, bool]:
    """One name for each column of the data, and whether the first column holds row names that had none."""
    names = [" ".join(name.split()) for name in header]
    lengths = [len(row) for row in sample]
    steps = set(np.diff(lengths).tolist())
    width = max(lengths) if steps in ({1}, {-1}) and len(lengths) > 2 else head.usual_length
    while len(names) > width and not names[-1]:
        names.pop()
    if not names or width <= len(names):
        return names or [""] * width, False
    reaching = [row for row in sample if len(row) >= width]
    used = max(len(row) - next(i for i, cell in enumerate(row[::-1]) if cell.strip()) for row in reaching or sample)
    if used <= len(names):
        return names + [""] * (width - len(names)), False
    if used == len(names) + 1 and names[0] and len({row[0] for row in reaching}) > 0.9 * len(reaching):
        return ["", *names] + [""] * (width - used), True
    raise UserError(
        Text(
            "The header in row {row} has {names} cells, but the rows below have {cells}. "
            "The separator may also occur inside the values.",
            row=str(header_row),
            names=len(names),
            cells=used,
        ),
        Remedy(Text("Choose the separator"), {"separator": None}),
        Remedy(Text("Choose the header row"), {"header_row": None}),
    )


def _notes(head: _Head, top: int, start: int, headers: list[int], extra: list[int], header: int) -> tuple[Note, ...]:
    notes = []
    if titles := [row for row in range(start) if row not in headers and not head.blank[row]]:
        text = Plural(
            "Row {rows}, above the table, was skipped: “{text}”.",
            "Rows {rows}, above the table, were skipped. The first says “{text}”.",
            n=len(titles),
            rows=Names([str(top + row + 1) for row in titles]),
            text=excerpt(head.rows[titles[0]]),
        )
        notes.append(Note(text, warning=bool((head.full & ~head.wordy)[titles].any())))
    for row in extra:
        where, cells = str(top + row + 1), excerpt(head.rows[row])
        notes.append(
            Note(Text("Row {row} was taken as a second header, not as data: “{text}”.", row=where, text=cells))
        )
    if not header:
        notes.append(Note(Text("The table has no header, so its columns are named V1, V2 and so on.")))
    return tuple(notes)


def excerpt(row: Row) -> str:
    text = ", ".join(filter(None, map(str.strip, row[:20])))
    return text if len(text) <= 60 else text[:59] + "…"
