"""A table as it was read. It is never changed in place, and a row's id is its position in it."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal, TypeVar

import numpy as np

from .arrays import Floats, Ints, Objects
from .once import once
from .problems import Note
from .text import Text

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Categories:
    """A column of text: row i holds `levels[codes[i]]`, or a gap where its code is -1."""

    codes: Ints
    levels: Objects

    def texts(self, rows: Ints) -> Objects:
        codes = self.codes[rows]
        texts = np.full(len(codes), "", dtype=object)
        texts[codes >= 0] = self.levels[codes[codes >= 0]]
        return texts

    def pruned(self) -> "Categories":
        """Without the levels that no row has, which would linger in a legend."""
        used = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:] > 0
        return self if used.all() else Categories(np.append(used.cumsum() - 1, -1)[self.codes], self.levels[used])


def free_name(wanted: str, *taken: Container[str]) -> str:
    names = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    return next(name for name in names if not any(name in each for each in taken))


@dataclass(frozen=True)
class Guess:
    """The role that a column starts with, where it is not that of a variable."""

    role: Literal["label", "group", "ignored"]
    reason: Text


@dataclass(frozen=True)
class OddCell:
    """Text in a column of numbers, such as "12,5 cm", with the number that can be read in it, or NaN."""

    text: str
    number: float


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    # Every column, in the file's order. Names are distinct and not empty.
    columns: tuple[str, ...]
    # Rows × the columns that are not in `texts`, in the same order. A gap is NaN, and nothing is infinite.
    numbers: Floats
    texts: Mapping[str, Categories] = field(default_factory=dict)
    guesses: Mapping[str, Guess] = field(default_factory=dict)
    # Variable labels and units, by column.
    descriptions: Mapping[str, str] = field(default_factory=dict)
    value_labels: Mapping[str, Mapping[float, str]] = field(default_factory=dict)
    # By column and row id. These cells are NaN in `numbers`; the user decides what they mean.
    odd_cells: Mapping[str, Mapping[int, OddCell]] = field(default_factory=dict)
    # Ids of rows that sum up the others, and so start as left out.
    total_rows: tuple[int, ...] = ()
    # The numbers are a full covariance or correlation matrix of `sample_size` individuals, not individuals.
    is_matrix: bool = False
    sample_size: int | None = None
    notes: tuple[Note, ...] = ()
    # Edited numbers, by column and row id. They lie over `numbers`, so an edit copies nothing.
    edits: Mapping[str, Mapping[int, float]] = field(default_factory=dict)

    @property
    def row_count(self) -> int:
        return len(self.numbers)

    @once
    def positions(self) -> Mapping[str, int]:
        """Each column's place in `columns`, which is its id."""
        return dict(zip(self.columns, range(len(self.columns)), strict=True))

    @once
    def numeric(self) -> Mapping[str, int]:
        """Each numeric column's place in `numbers`."""
        if not self.texts:
            return self.positions
        return {name: slot for slot, name in enumerate(name for name in self.columns if name not in self.texts)}

    @once
    def sums(self) -> Floats:
        """Of each column of `numbers`. One quick pass gives the means, and shows by a NaN which columns have gaps."""
        with np.errstate(all="ignore"):
            return np.ones(self.row_count) @ self.numbers

    def slots(self, names: Sequence[str]) -> Ints:
        return np.fromiter(map(self.numeric.__getitem__, names), np.intp, len(names))

    def values(self, names: Sequence[str], rows: Ints | None = None) -> Floats:
        """Rows × named numeric columns, with edits. It may be a view of `numbers`: do not write to it."""
        slots = self.slots(names)
        edited = (
            [(place, self.edits[name]) for place, name in enumerate(names) if name in self.edits] if self.edits else []
        )
        if len(slots) and (np.diff(slots) == 1).all():
            block = self.numbers[slice(None) if rows is None else rows, slots[0] : slots[-1] + 1]
        else:
            block = self.numbers[:, slots] if rows is None else self.numbers[np.ix_(rows, slots)]
        if edited:
            block = block.copy()
        for place, cells in edited:
            for row, value in cells.items():
                block[row if rows is None else rows == row, place] = value
        return block

    def categories(self, name: str) -> Categories:
        """Any column as text. Numbers appear in rising order, under their value labels where they have any."""
        if name not in self._categories:
            self._categories[name] = self._numbers_as_text(name)
        return self._categories[name]

    def is_laid_out_like(self, other: "Dataset") -> bool:
        """Whether an id is sure to stand for the same row or column in both."""
        return self.numbers is other.numbers and len(self.columns) == len(other.columns)

    def making_room(self, names: Mapping[str, str], reserved: Sequence[str] = ()) -> dict[str, str]:
        """Those of the new `names` that apply, and free ones for the columns in their way or in that of `reserved`."""
        names = {old: new for old, new in names.items() if old in self.positions}
        taken = {*names.values(), *reserved}
        for name in sorted(taken & self.positions.keys() - names.keys()):
            names[name] = free_name(name, self.positions, taken)
            taken.add(names[name])
        return names

    def renamed(self, names: Mapping[str, str]) -> "Dataset":
        def moved(by_column: Mapping[str, T]) -> dict[str, T]:
            return {names.get(name, name): value for name, value in by_column.items()}

        return replace(
            self,
            columns=tuple(names.get(name, name) for name in self.columns),
            texts=moved(self.texts),
            guesses=moved(self.guesses),
            descriptions=moved(self.descriptions),
            value_labels=moved(self.value_labels),
            odd_cells=moved(self.odd_cells),
            edits=moved(self.edits),
        )

    @once
    def _categories(self) -> dict[str, Categories]:
        return dict(self.texts)

    def _numbers_as_text(self, name: str) -> Categories:
        values = self.values([name])[:, 0]
        distinct, codes = np.unique(values, return_inverse=True)
        labels = self.value_labels.get(name, {})
        levels = [labels.get(value) or f"{value:.15g}" for value in distinct[~np.isnan(distinct)].tolist()]
        return Categories(np.where(np.isnan(values), -1, codes), np.array(levels, dtype=object))
