"""A correlation or covariance matrix given in place of the data."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..dataset import Dataset
from ..problems import UserError
from ..text import Text
from .cells import plain_words


def as_matrix(table: Dataset, sample_size: int | None) -> Dataset | None:
    """The table as a full matrix, if it is one. With a sample size it must be."""
    try:
        names, numbers = _matrix(table, insisted=sample_size is not None)
    except UserError:
        if sample_size is None:
            return None
        raise
    descriptions = {name: text for name, text in table.descriptions.items() if name in names}
    plain = Dataset(table.name, names, numbers, descriptions=descriptions, notes=table.notes)
    return replace(plain, is_matrix=True, sample_size=sample_size)


def _refusal(reason: Text) -> UserError:
    return UserError(
        Text("A sample size was given, but the table is no correlation or covariance matrix. {reason}", reason=reason)
    )


def _matrix(table: Dataset, insisted: bool) -> tuple[tuple[str, ...], Floats]:
    size, width = table.numbers.shape
    # Row names that are numbers take up one more numeric column.
    numbered = width == size + 1 and not table.texts
    if size < 2 or width != size + numbered:
        raise _refusal(Text("It has {rows} rows and {columns} numeric columns.", rows=size, columns=width))
    names, numbers = tuple(table.numeric)[numbered:], table.numbers[:, int(numbered) :]
    labels = [table.categories(name).texts(np.arange(size)) for name in table.texts or table.columns[:numbered]]
    named = any(all(_same_name(a, b) for a, b in zip(names, rows, strict=True)) for rows in labels)
    if labels and names[-1] == f"V{len(table.columns)}" and table.texts and len(set(labels[0]) - {""}) == size:
        names, labels = tuple(labels[0]), []
    if labels and not named and (numbered or not insisted or set(labels[0]) == set(names)):
        raise _refusal(Text("Its rows are not named as its columns are, in the same order."))
    numbers = numbers.copy()
    for column, name in enumerate(list(table.numeric)[numbered:]):
        for row, cell in table.odd_cells.get(name, {}).items():
            # Stars mark significance.
            numbers[row, column] = cell.number if cell.text.endswith("*") else np.nan
    numbers = _mirrored(numbers)
    if len(gaps := np.argwhere(~np.isfinite(numbers))):
        raise _refusal(Text("It has no value for {a} and {b}.", a=names[gaps[0, 0]], b=names[gaps[0, 1]]))
    scale = np.sqrt(abs(numbers.diagonal()))
    if len(pairs := np.argwhere(abs(numbers - numbers.T) > 1e-6 * np.outer(scale, scale))):
        raise _refusal(Text("It has two different values for {a} and {b}.", a=names[pairs[0, 0]], b=names[pairs[0, 1]]))
    if not (named or insisted or (size > 2 and (scale == 1).all() and abs(numbers).max() <= 1 and (numbers % 1).any())):
        raise _refusal(Text("Its rows are not named as its columns are, in the same order."))
    return names, numbers / 2 + numbers.T / 2


def _same_name(column: str, row: str) -> bool:
    """R writes "body mass" as body.mass in a header, and 1990 as X1990. Papers head "2. Age" with a bare 2."""
    column, row = plain_words(column), plain_words(row)
    return column in (row, "x" + row) or (column.isdigit() and row.startswith(column + " "))


def _mirrored(numbers: Floats) -> Floats:
    """A triangle, completed. Anything else is returned as it is."""
    size = len(numbers)
    rows, columns = np.arange(size)[:, None], np.arange(size)
    if np.array_equal(np.isnan(numbers), rows + columns >= size):
        # An upper triangle whose lines start at the diagonal.
        numbers = numbers[rows, (columns - rows) % size]
    for empty in (columns > rows, columns < rows):
        # Some programs fill the unused triangle with zeros.
        if not np.nan_to_num(numbers[empty]).any() and not np.isnan(numbers[empty.T]).all():
            numbers = np.where(empty, numbers.T, numbers)
            break
    if np.isnan(numbers.diagonal()).all() and not (abs(numbers) > 1).any():
        np.fill_diagonal(numbers, 1)
    return numbers
