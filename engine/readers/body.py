"""The rows under the header, turned into numbers and words a block at a time, on several cores."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from ..arrays import Bools, Floats, Ints, Objects
from ..dataset import Categories
from ..progress import report
from .cells import Gaps, is_inexact, other_mark, parse_cell, parse_either
from .grid import Block, Piece, Row
from .limits import BYTES_PER_CELL, BYTES_PER_TEXT, require_cells
from .marks import Marks
from .numerals import parse_numerals


@dataclass(frozen=True)
class Plan:
    marks: Marks
    gaps: Gaps
    # The columns to keep as text.
    textual: Bools


@dataclass(frozen=True)
class Parsed:
    block: Block
    # Rows × the columns that are not textual.
    numbers: Floats
    texts: dict[int, Row]
    # Row, column and text of each word in a column of numbers.
    strays: list[tuple[int, int, str]]
    blank: Bools
    # For each column, how many cells speak for its being numbers, and how many for text. "<5" may be either.
    number_counts: Ints
    word_counts: Ints


def parse_block(block: Block, plan: Plan) -> Parsed:
    height, width = block.starts.shape
    number_counts, word_counts = np.zeros(width, np.intp), np.zeros(width, np.intp)
    numeric = np.flatnonzero(~plan.textual)
    numbers, strays = _numbers(block, numeric, plan.marks.decimal, plan.gaps, plan.marks.contrary)
    missing = np.isnan(numbers)
    gappy = missing.any()
    number_counts[numeric] = height - missing.sum(axis=0) if gappy else height
    if plan.gaps.numbers:
        numbers[np.isin(numbers, plan.gaps.numbers)] = math.nan
    for _, column, text in strays:
        word_counts[column] += not is_inexact(text)
    texts = {}
    for column in np.flatnonzero(plan.textual).tolist():
        texts[column] = block.column(column)
        # A part of the cells is enough to notice that a column turns into numbers further down.
        step = height // 64 + 1
        for text in texts[column][::step]:
            number = parse_either(text) if text not in plan.gaps.words else math.nan
            if number is None:
                word_counts[column] += 0 if is_inexact(text) else step
            elif not math.isnan(number):
                number_counts[column] += step
    blank = (block.starts >= block.ends).all(axis=1) if gappy or not len(numeric) else np.zeros(height, bool)
    return Parsed(block, numbers, texts, strays, blank & (block.lengths <= width), number_counts, word_counts)


def _numbers(
    block: Block, columns: Ints, decimal: str, gaps: Gaps, contrary: Bools | None = None
) -> tuple[Floats, list[tuple[int, int, str]]]:
    if contrary is not None and (flipped := contrary[columns]).any():
        numbers = np.empty((len(block.starts), len(columns)))
        numbers[:, ~flipped], usual_strays = _numbers(block, columns[~flipped], decimal, gaps)
        numbers[:, flipped], other_strays = _numbers(block, columns[flipped], other_mark(decimal), gaps)
        return numbers, usual_strays + other_strays
    whole = len(columns) == block.starts.shape[1]
    starts, ends = ((edges if whole else edges.take(columns, axis=1)).ravel() for edges in (block.starts, block.ends))
    values, valid = parse_numerals(block.data, starts, ends, decimal)
    strays = []
    if not valid.all():
        others = np.flatnonzero(~valid)
        values[others] = math.nan
        others = others[ends[others] > starts[others]]
        rows, places = np.divmod(others, len(columns))
        texts = block.texts((rows, columns[places]))
        meanings = {text: math.nan if text in gaps.words else parse_cell(text, decimal) for text in set(texts)}
        values[others] = np.array(list(map(meanings.__getitem__, texts)), np.float64)
        if None in meanings.values():
            cells = zip(rows.tolist(), columns[places].tolist(), texts, strict=True)
            strays = [cell for cell in cells if meanings[cell[2]] is None]
    return values.reshape(len(block.starts), len(columns)), strays


class Words:
    """A column of text that grows, with each distinct text stored once."""

    def __init__(self, gaps: Gaps) -> None:
        self._gaps = len(gaps.words)
        self._codes = dict(zip(gaps.words, range(-self._gaps, 0), strict=True))
        self._parts = [np.empty(0, np.intp)]

    def add(self, texts: Row) -> None:
        codes, gaps = self._codes, self._gaps
        self._parts.append(np.array([codes.setdefault(text, len(codes) - gaps) for text in texts], np.intp))

    def categories(self) -> Categories:
        levels: Objects = np.fromiter(islice(self._codes, self._gaps, None), object, len(self._codes) - self._gaps)
        return Categories(np.maximum(np.concatenate(self._parts), -1), levels)


def categories_of(cells: Iterable[object], gaps: Gaps | None = None) -> Categories:
    words = Words(gaps or Gaps.declared(()))
    words.add(["" if cell is None else str(cell).strip() for cell in cells])
    return words.categories()


class Body:
    """Everything under the header. Rows are counted from the first of them, blank ones included."""

    def __init__(self, pieces: Iterable[Piece], plan: Plan) -> None:
        width, height = len(plan.textual), 0
        numbers = np.empty((0, int((~plan.textual).sum())))
        words = {column: Words(plan.gaps) for column in np.flatnonzero(plan.textual).tolist()}
        blanks, lengths = [np.empty(0, bool)], [np.empty(0, np.int32)]
        self.strays: list[tuple[int, int, str]] = []
        self.number_counts, self.word_counts = np.zeros(width, np.intp), np.zeros(width, np.intp)
        # The last blocks with their first rows, since what lies under a table is judged by its text.
        self._last: deque[tuple[int, Block]] = deque(maxlen=2)
        for parsed, share in _in_parallel(pieces, lambda block: parse_block(block, plan)):
            report(share)
            stop = height + len(parsed.numbers)
            if stop > len(numbers):
                distinct = sum(len(set(texts)) for texts in parsed.texts.values()) / parsed.block.starts.size
                require_cells(round(stop / share) * width, BYTES_PER_CELL + round(distinct * BYTES_PER_TEXT))
                # Memory that is never written to costs nothing, so the estimate can be generous.
                numbers, earlier = np.empty((math.ceil(stop / share * 1.2), numbers.shape[1])), numbers
                numbers[:height] = earlier[:height]
                del earlier
            numbers[height:stop] = parsed.numbers
            for column, texts in parsed.texts.items():
                words[column].add(texts)
            self.strays += [(height + row, column, text) for row, column, text in parsed.strays]
            self.number_counts += parsed.number_counts
            self.word_counts += parsed.word_counts
            blanks.append(parsed.blank)
            lengths.append(parsed.block.lengths.astype(np.int32))
            if not parsed.blank.all():
                self._last.append((height, parsed.block))
            height = stop
        self.numbers = numbers[:height]
        self.texts = {column: texts.categories() for column, texts in words.items()}
        self.blank, self.lengths = np.concatenate(blanks), np.concatenate(lengths)

    def from_the_end(self) -> Iterator[tuple[int, Row]]:
        """The last rows that are not blank, as text, going up."""
        for first, block in reversed(self._last):
            for row in np.flatnonzero(~self.blank[first : first + len(block.starts)])[::-1].tolist():
                yield first + row, block.texts(row)


def _in_parallel(pieces: Iterable[Piece], parse: Callable[[Block], Parsed]) -> Iterator[tuple[Parsed, float]]:
    """Each piece cut and parsed, in order, with only a few in memory at once."""
    pieces = iter(pieces)
    first = list(islice(pieces, 3))
    if len(first) < 3:
        yield from ((parse(cut()), share) for cut, share in first)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    # Once it has freed one large array, glibc keeps the blocks' smaller ones for reuse: a fifth of the page faults.
    np.empty(30 << 20, np.uint8)
    # More threads than this only queue for the GIL between numpy's steps.
    workers = min(4, os.cpu_count() or 1)
    waiting: deque[tuple[Future[Parsed], float]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for cut, share in chain(first, pieces):
            waiting.append((pool.submit(lambda cut: parse(cut()), cut), share))
            if len(waiting) > 2 * workers:
                future, done = waiting.popleft()
                yield future.result(), done
        yield from ((future.result(), done) for future, done in waiting)
