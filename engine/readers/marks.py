"""Which decimal mark each column uses. It is decided from many cells, because "1.234" alone has two values."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools
from ..problems import Note, Remedy
from ..text import Names, Text
from .cells import other_mark, parse_cell
from .grid import Block
from .numerals import parse_numerals
from .request import Ambiguous


@dataclass(frozen=True)
class Marks:
    decimal: str
    # The columns that use the other mark.
    contrary: Bools
    notes: tuple[Note, ...] = ()
    # False if no cell showed the mark, which is then only a default.
    seen: bool = True


class _Tally:
    """Per column: cells that only one mark can read, cells that the two read differently, and whole numbers."""

    def __init__(self, width: int) -> None:
        self.sure = {mark: np.zeros(width, np.intp) for mark in ".,"}
        self.doubtful, self.whole, self.words = (np.zeros(width, np.intp) for _ in range(3))
        # A doubtful cell of each of the first columns that have one.
        self.examples: dict[int, str] = {}

    @property
    def example(self) -> str:
        return next(iter(self.examples.values()), "")

    def add(self, block: Block) -> None:
        shape, starts, ends = block.starts.shape, block.starts.ravel(), block.ends.ravel()
        parsed = {mark: parse_numerals(block.data, starts, ends, mark) for mark in ".,"}
        whole = parsed["."][1] & parsed[","][1]
        sure, doubtful = {}, np.zeros_like(whole)
        for mark, (values, valid) in parsed.items():
            grouped = (block.data[ends - 4] == ord(mark)) & (ends - starts > 4) & (abs(values) >= 1)
            grouped &= valid & (abs(values) < 1000) & (block.data[ends - 2] <= ord("9"))
            sure[mark] = valid & ~whole & ~grouped
            doubtful |= grouped
        words = np.zeros_like(whole)
        others = np.flatnonzero(~parsed["."][1] & ~parsed[","][1] & (ends > starts))
        for cell, text in zip(others.tolist(), block.texts(np.unravel_index(others, shape)), strict=True):
            point, comma = parse_cell(text, "."), parse_cell(text, ",")
            if point is None or comma is None:
                (words if point is comma else sure["," if point is None else "."])[cell] = True
            elif abs(point - comma) > 0:
                doubtful[cell] = True
        self.words += words.reshape(shape).sum(axis=0)
        self.whole += whole.reshape(shape).sum(axis=0)
        for mark, cells in sure.items():
            self.sure[mark] += cells.reshape(shape).sum(axis=0)
        self.doubtful += doubtful.reshape(shape).sum(axis=0)
        # Columns of text have no say.
        wordy = self.words > self.whole + self.doubtful + sum(self.sure.values())
        for counts in (self.doubtful, *self.sure.values()):
            counts[wordy] = 0
        doubtful = doubtful.reshape(shape)
        columns = np.flatnonzero(doubtful.any(axis=0) & ~wordy)[:100]
        cells = block.texts((doubtful[:, columns].argmax(axis=0), columns))
        self.examples |= zip(columns.tolist(), cells, strict=True)

    def columns(self, mark: str) -> Bools:
        return self.sure[mark] > self.sure[other_mark(mark)]


def decide_marks(
    sample: Block, everything: Iterable[Block], names: list[str], given: str | None, separator: str | None
) -> Marks:
    """From the sample; where that says nothing, from as much of `everything` as it takes."""
    tally = _Tally(len(names))
    tally.add(sample)
    # Where commas or spaces separate the cells, a point is a decimal point until shown otherwise.
    presumed = separator in (",", " ")
    if given is None and not (presumed and "," not in tally.example):
        blocks = iter(everything)
        while not any(counts.any() for counts in tally.sure.values()) and (block := next(blocks, None)):
            if ((block.data == ord(".")) | ((block.data == ord(",")) & (separator != ","))).any() or presumed:
                tally.add(block)
    points, commas = tally.columns("."), tally.columns(",")
    nowhere = np.zeros(len(names), bool)
    undecided = (tally.doubtful > 0) & ~points & ~commas
    if points.any() and commas.any():
        if given is None and undecided.any():
            raise _ambiguous(tally.example)
        decimal = given or ("," if commas.sum() > points.sum() else ".")
        contrary = points if decimal == "," else commas
        text = Text(
            "The decimal mark is “{mark}” in {names}, unlike in the other columns.",
            mark=other_mark(decimal),
            names=Names([names[column] for column in np.flatnonzero(contrary)]),
        )
        return Marks(decimal, contrary, (Note(text, warning=True),))
    if given or points.any() or commas.any() or not undecided.any():
        decimal = given or ("," if commas.any() else ".")
        # One stray "1,5" must not turn a table of "1.234" into thousands.
        if not given and tally.sure[decimal].sum() < 3 <= tally.doubtful.sum() and decimal not in tally.example:
            raise _ambiguous(tally.example)
        notes: tuple[Note, ...] = ()
        if not given and (
            grouped := [names[c] for c, cell in tally.examples.items() if undecided[c] and decimal not in cell]
        ):
            text = Text(
                "“{mark}” was read as setting off thousands in {names}.", mark=other_mark(decimal), names=Names(grouped)
            )
            notes = (Note(text),)
        return Marks(decimal, nowhere, notes, seen=bool(given or points.any() or commas.any()))
    mark = "," if "," in tally.example else "."
    if presumed and mark == ".":
        return Marks(".", nowhere)
    # Thousands would leave some numbers below 1000 unmarked; three fixed decimals never do.
    usual = mark == ("," if separator == ";" else ".")
    if not usual or tally.whole[undecided].any() or tally.doubtful.sum() < 20:
        raise _ambiguous(tally.example)
    text = Text("Values such as “{example}” were read as having three decimals.", example=tally.example)
    return Marks(mark, nowhere, (Note(text, (_remedy(tally.example, other_mark(mark)),), warning=True),))


def _ambiguous(example: str) -> Ambiguous:
    return Ambiguous(
        Text("The mark in “{example}” may set off decimals or thousands.", example=example),
        *(_remedy(example, decimal) for decimal in ".,"),
    )


def _remedy(example: str, decimal: str) -> Remedy:
    label = Text("It sets off decimals") if decimal in example else Text("It sets off thousands")
    return Remedy(label, {"decimal": decimal})
