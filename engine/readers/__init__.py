"""From a file, a pasted block or a DataFrame to a Dataset."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..dataset import Categories, Dataset, Guess
from ..problems import UserError
from ..text import Text
from .request import Ambiguous, Pasted, ReadOptions, Source

__all__ = [
    "SUFFIXES",
    "Ambiguous",
    "Pasted",
    "Preview",
    "ReadOptions",
    "Source",
    "from_cells",
    "parse_cell",
    "preview",
    "read",
    "read_frame",
    "transposed",
]

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".sav", ".dta", ".sas7bdat")


@dataclass(frozen=True)
class Preview:
    dataset: Dataset | None
    problem: UserError | None
    options: ReadOptions
    sheets: tuple[str, ...] = ()
    raw: Sequence[Sequence[str]] = ()
    # Which of the ReadOptions fields mean something for this source.
    applicable: frozenset[str] = frozenset()


def read(source: Source, options: ReadOptions = ReadOptions()) -> Dataset:
    import pandas as pd

    if isinstance(source, Pasted):
        return read_frame(pd.read_csv(io.StringIO(source.text), sep="\t"), options)
    return read_frame(pd.read_csv(source), options, source.name)


def read_frame(frame: Any, options: ReadOptions = ReadOptions(), name: str = "") -> Dataset:
    frame = frame.rename(columns=str)
    numeric = frame.select_dtypes("number")
    texts, guesses = {}, {}
    for column in frame.columns.difference(numeric.columns):
        codes, levels = frame[column].factorize()
        texts[column] = Categories(codes, np.array(levels, dtype=object))
        guesses[column] = Guess("label" if len(levels) == len(codes) else "group", Text("Text"))
    return Dataset(name, tuple(frame.columns), numeric.to_numpy(float), texts, guesses)


def preview(source: Source, options: ReadOptions = ReadOptions()) -> Preview:
    return Preview(read(source, options), None, options)


def transposed(dataset: Dataset) -> Dataset:
    return Dataset(dataset.name, tuple(f"V{i + 1}" for i in range(dataset.row_count)), dataset.numbers.T)


def from_cells(name: str, header: Sequence[str], rows: Sequence[Sequence[str]], decimal: str = ".") -> Dataset:
    return Dataset(name, tuple(header), np.array([[parse_cell(cell, decimal) for cell in row] for row in rows], float))


def parse_cell(text: str, decimal: str = ".") -> float | None:
    try:
        return float(text.replace(decimal, ".") or "nan")
    except ValueError:
        return None
