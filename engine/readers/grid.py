"""Cells before they have a meaning: a grid of text, taken in rows or in blocks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

import numpy as np

from ..arrays import Ints
from .numerals import MARGIN, Bytes

Row = list[str]
PADDING = bytes(MARGIN)
_BLOCK_CELLS = 60_000


class Stored(str):
    """The spelling of a cell that a workbook holds as a number. No decimal mark is in question there."""

    __slots__ = ()

    def unmarked(self) -> str:
        """The same value for either mark: 1.25 is 125e-2."""
        digits, _, power = self.partition("e")
        whole, _, fraction = digits.partition(".")
        return f"{whole}{fraction}e{int(power or 0) - len(fraction)}" if fraction else self


@dataclass(frozen=True)
class Block:
    """Rows × columns of cells, each being `data[start:end]` in UTF-8."""

    data: Bytes
    starts: Ints
    ends: Ints
    # How many cells each row had. Empty ones beyond the last column do not count.
    lengths: Ints
    # The rows as they were given, where that spells them better than `data` does.
    source: Sequence[Row] | None = None

    @classmethod
    def of(cls, rows: Sequence[Row], width: int) -> "Block":
        lengths = [len(row) if any(map(str.strip, row[width:])) else min(len(row), width) for row in rows]
        cells = chain.from_iterable(row if len(row) == width else (row + [""] * width)[:width] for row in rows)
        text = "\0".join([x.unmarked() if isinstance(x, Stored) else x.strip().replace("\0", "") for x in cells])
        data = np.frombuffer(PADDING + text.encode(errors="replace") + b"\0", np.uint8)
        edges = np.flatnonzero(data == 0)[MARGIN - 1 : MARGIN + len(rows) * width]
        shape = len(rows), width
        return cls(data, (edges[:-1] + 1).reshape(shape), edges[1:].reshape(shape), np.array(lengths, np.intp), rows)

    def column(self, column: int) -> Row:
        if self.source is None:
            return self.texts(np.s_[:, column])
        return [row[column].strip() if column < len(row) else "" for row in self.source]

    def texts(self, where: object) -> Row:
        """The cells at a numpy index, decoded together."""
        starts, ends = self.starts[where], self.ends[where]  # type: ignore[call-overload]
        sizes = ends - starts + 1
        stops = sizes.cumsum()
        joined = self.data[np.repeat(ends + 1 - stops, sizes) + np.arange(sizes.sum())]
        joined[stops - 1] = 0
        texts: Row = joined.tobytes().decode().split("\0")
        return texts[:-1]


# A block that is still to be cut, so that a worker can do it, and the share of the grid that ends with it.
Piece = tuple[Callable[[], Block], float]


class Grid:
    """A sheet. Its rows are numbered as the user sees them, empty ones included."""

    separator: str | None = None
    # The last line has no line end, as when a download stops halfway.
    ends_abruptly = False

    def __init__(self, rows: Callable[[], Iterator[Row]], height: int) -> None:
        self.rows = rows
        self.height = height

    def pieces(self, rows: slice, columns: slice, width: int) -> Iterator[Piece]:
        remaining = (row[columns] for row in islice(self.rows(), rows.start, rows.stop))
        done, total = 0, min(rows.stop or self.height, self.height) - rows.start
        while batch := list(islice(remaining, _BLOCK_CELLS // width + 1)):
            done += len(batch)
            yield partial(Block.of, batch, width), done / max(total, done)


def first_rows(rows: Iterable[Row], most: int, cells: int = 200_000) -> list[Row]:
    """Up to `most` rows; fewer of a wide table, once they hold this many cells."""
    taken, held = [], 0.0
    for row in islice(rows, most):
        taken.append(row)
        # A row counts for a sixth at most, so that even the widest table shows some rows under its header.
        held += min(len(row), cells / 6)
        if held >= cells:
            break
    return taken
