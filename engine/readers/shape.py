"""The last steps for a table from any source: which way it lies, its totals and its roles."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..dataset import Dataset, OddCell
from ..problems import Note, UserError
from ..text import Names, Text
from .body import categories_of
from .cells import is_inexact
from .names import distinct_names
from .request import DEFAULTS, ReadOptions
from .roles import guess_roles
from .totals import total_rows


def finished(table: Dataset, options: ReadOptions, row_names: bool = False, ordinal: Collection[str] = ()) -> Dataset:
    if options.transpose:
        return transposed(replace(table, guesses=guess_roles(table, row_names, ordinal)))
    if totals := total_rows(table):
        # The word "Total" and the dashes beside it are nothing to ask about.
        odd = {name: {row: cells[row] for row in cells if row not in totals} for name, cells in table.odd_cells.items()}
        table = replace(table, total_rows=totals, odd_cells={name: cells for name, cells in odd.items() if cells})
    return replace(table, guesses=guess_roles(table, row_names, ordinal))


def transposed(dataset: Dataset) -> Dataset:
    """The variables become rows, and the row labels their names. A second header row becomes a column of text."""
    if dataset.is_matrix:
        return dataset
    label = _naming_column(dataset) if dataset.numeric else None
    old = [
        name for name in dataset.numeric if name != label and (name not in dataset.guesses or _inside(dataset, name))
    ]
    if not old:
        raise UserError(Text("The table has no numeric columns to turn into rows."))
    headings = dataset.categories(label).texts(np.arange(dataset.row_count)).tolist() if label else []
    described = [dataset.descriptions.get(name, "") for name in old]
    leading = {label or "ID": old}
    if any(described):
        leading[dataset.descriptions.get(label or "", "") or f"{label or 'ID'} (2)"] = described
    headings = headings or [f"V{row + 1}" for row in range(dataset.row_count)]
    names, notes = distinct_names([*headings, *leading])
    new, front = names[: len(headings)], names[len(headings) :]
    texts = {name: categories_of(cells) for name, cells in zip(front, leading.values(), strict=True)}
    numbers = dataset.values(old).T
    odd_cells: dict[str, dict[int, OddCell]] = {}
    for place, name in enumerate(old):
        for row, cell in dataset.odd_cells.get(name, {}).items():
            if row not in dataset.edits.get(name, {}):
                odd_cells.setdefault(new[row], {})[place] = cell
    # A row of words, such as each sample's group, was so far a row of odd cells.
    wordy = [
        name for name, odd in odd_cells.items() if sum(not is_inexact(c.text) for c in odd.values()) > len(old) / 2
    ]
    for name in wordy:
        odd, values = odd_cells.pop(name), numbers[:, new.index(name)].tolist()
        texts[name] = categories_of([odd[row].text if row in odd else f"{x:.15g}" for row, x in enumerate(values)])
    if wordy:
        numbers = numbers[:, [name not in texts for name in new]]
    kept = {label, *old}
    if lost := [name for name in dataset.columns if name not in kept]:
        notes += (Note(Text("These columns have no place in the transposed table: {names}.", names=Names(lost))),)
    table = Dataset(dataset.name, (*front, *new), numbers, texts, odd_cells=odd_cells, notes=dataset.notes + notes)
    return finished(table, DEFAULTS, row_names=True)


def _inside(dataset: Dataset, name: str) -> bool:
    """Whether a column stands among the individuals, so that a name like "Sample" is no reason to set it aside."""
    return dataset.positions[name] > 0 and name not in dataset.value_labels and dataset.guesses[name].role == "ignored"


def _naming_column(dataset: Dataset) -> str | None:
    first = dataset.columns[0]
    label = next((name for name, guess in dataset.guesses.items() if guess.role == "label"), None)
    if label or first in dataset.guesses or first in dataset.texts:
        return label or first
    # Wavelengths, masses or times; unless the other columns run one way too.
    steps = np.diff(dataset.numbers[:, :3], axis=0)
    ordered = np.ravel((steps > 0).all(axis=0) | (steps < 0).all(axis=0))
    return first if dataset.row_count >= 8 and ordered[0] and not ordered[1:].any() else None
