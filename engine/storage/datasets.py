"""A Dataset as two arrays and a JSON description. Reading checks all that the rest of the program relies on."""

import math
import zipfile
from collections.abc import Callable, Container
from typing import Any, TypeVar

import numpy as np

from ..dataset import Categories, Dataset, Guess, OddCell
from .members import checked, finite, read_array, write_array
from .words import read_note, read_text, stored_note, stored_text

T = TypeVar("T")


def write(dataset: Dataset, archive: zipfile.ZipFile, folder: str) -> dict[str, object]:
    codes = np.array([column.codes for column in dataset.texts.values()], "<i4")
    write_array(archive, f"{folder}/numbers.npy", dataset.numbers.astype("<f8", copy=False))
    write_array(archive, f"{folder}/codes.npy", codes.reshape(len(dataset.texts), dataset.row_count))
    return {
        "name": dataset.name,
        "rows": dataset.row_count,
        "columns": dataset.columns,
        "levels": {name: column.levels.tolist() for name, column in dataset.texts.items()},
        "guesses": {name: [guess.role, stored_text(guess.reason)] for name, guess in dataset.guesses.items()},
        "descriptions": dict(dataset.descriptions),
        "value_labels": {name: list(labels.items()) for name, labels in dataset.value_labels.items()},
        "odd_cells": {
            name: [[row, cell.text, _stored_number(cell.number)] for row, cell in cells.items()]
            for name, cells in dataset.odd_cells.items()
        },
        "edits": {
            name: [[row, _stored_number(value)] for row, value in cells.items()]
            for name, cells in dataset.edits.items()
        },
        "total_rows": dataset.total_rows,
        "is_matrix": dataset.is_matrix,
        "sample_size": dataset.sample_size,
        "notes": [stored_note(note) for note in dataset.notes],
    }


def read(stored: Any, archive: zipfile.ZipFile, folder: str) -> Dataset:
    count, columns, levels = checked(stored["rows"], int), _strings(stored["columns"]), stored["levels"]
    known, size = set(columns), stored["sample_size"]
    numeric = known - levels.keys()
    _require(columns and all(columns) and len(numeric) + len(levels) == len(columns) and levels.keys() <= known)
    _require(not checked(stored["is_matrix"], bool) or count == len(numeric))
    _require(size is None or 2 <= checked(size, int) <= 2**62)
    codes = read_array(archive, f"{folder}/codes.npy", "<i4", (len(levels), count))

    def row(given: object) -> int:
        _require(0 <= (number := checked(given, int)) < count)
        return number

    def by_column(key: str, among: Container[str], parse: Callable[[Any], T]) -> dict[str, T]:
        _require(all(name in among for name in stored[key]))
        return {name: parse(value) for name, value in stored[key].items()}

    return Dataset(
        name=checked(stored["name"], str),
        columns=tuple(columns),
        numbers=read_array(archive, f"{folder}/numbers.npy", "<f8", (count, len(numeric))),
        texts={name: _categories(line, levels[name]) for name, line in zip(levels, codes, strict=True)},
        guesses=by_column("guesses", known, _guess),
        descriptions={name: checked(text, str) for name, text in stored["descriptions"].items()},
        value_labels={
            name: {finite(value): checked(label, str) for value, label in pairs}
            for name, pairs in stored["value_labels"].items()
        },
        odd_cells=by_column(
            "odd_cells",
            numeric,
            lambda cells: {row(at): OddCell(checked(text, str), _number(value)) for at, text, value in cells},
        ),
        edits=by_column("edits", numeric, lambda cells: {row(at): _number(value) for at, value in cells}),
        total_rows=tuple(map(row, stored["total_rows"])),
        is_matrix=stored["is_matrix"],
        sample_size=size,
        notes=tuple(map(read_note, stored["notes"])),
    )


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _strings(stored: object) -> list[str]:
    _require(set(map(type, strings := checked(stored, list))) <= {str})
    return strings


def _categories(codes: Any, stored: object) -> Categories:
    levels = _strings(stored)
    _require(codes.min(initial=-1) >= -1 and codes.max(initial=-1) < len(levels))
    return Categories(codes.astype(np.intp), np.array(levels, dtype=object))


def _guess(stored: Any) -> Guess:
    role, reason = stored
    _require(role in ("label", "group", "ignored"))
    return Guess(role, read_text(reason))


def _stored_number(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _number(stored: float | None) -> float:
    return math.nan if stored is None else finite(stored)
