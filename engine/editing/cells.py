"""Editing cells, and adding rows."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from ..analysis.refusals import NO_ROWS
from ..dataset import Categories, Dataset, Guess
from ..problems import Note, UserError
from ..project import Project
from ..readers.cells import parse_either
from ..text import Text
from .rows import by_number

# Among a dataset's notes, it tells the reader of a report, and reloading, that the file does not hold these values.
EDITED = Text("The data has been edited, so it differs from its file.")


def typed(project: Project, row: int, name: str, text: str, decimal: str) -> Project:
    return typed_block(project, {(row, project.dataset.positions[name]): text}, decimal)


def typed_block(project: Project, block: Mapping[tuple[int, int], str], decimal: str) -> Project:
    """Texts by the ids of their row and column. Words make a column of text out of one that is still empty."""
    dataset, by_column = project.dataset, dict[str, dict[int, str]]()
    for (row, place), text in block.items():
        by_column.setdefault(dataset.columns[place], {})[row] = text.strip()
    project, numbers = by_number(project), list[tuple[str, int, float]]()
    for name, cells in by_column.items():
        if name in dataset.numeric:
            read = {row: _number(dataset, name, text, decimal) for row, text in cells.items()}
            if not (words := [cells[row] for row, number in read.items() if number is None]):
                numbers += [(name, row, number) for row, number in read.items() if number is not None]
                continue
            project = _emptied_for_text(project, name, words[0])
        texts = {**project.dataset.texts, name: _with_texts(project.dataset.texts[name], cells)}
        project = replace(project, dataset=replace(project.dataset, texts=texts))
    return marked_as_edited(_overlaid(project, numbers), by_column)


def with_numbers(project: Project, row: int, numbers: Mapping[str, float]) -> Project:
    return marked_as_edited(_overlaid(project, [(name, row, number) for name, number in numbers.items()]), numbers)


def is_edited(dataset: Dataset) -> bool:
    return any(note.text.template == EDITED.template for note in dataset.notes)


def marked_as_edited(project: Project, names: Iterable[str]) -> Project:
    """After a change to these columns. Those that the user added are not the file's."""
    dataset = project.dataset
    if not project.origin or is_edited(dataset) or set(names) <= set(project.origin.added):
        return project
    return replace(project, dataset=replace(dataset, notes=(*dataset.notes, Note(EDITED))))


def with_row(project: Project, numbers: Mapping[str, float]) -> Project:
    """One more row at the end, which is empty but for these numbers."""
    dataset = project.dataset
    require_rows(dataset)
    line = [numbers.get(name, math.nan) for name in dataset.numeric]
    texts = {name: Categories(np.append(column.codes, -1), column.levels) for name, column in dataset.texts.items()}
    longer = replace(dataset, numbers=np.vstack([dataset.numbers, line]), texts=texts)
    return marked_as_edited(replace(project, dataset=longer), dataset.columns)


def require_rows(dataset: Dataset) -> None:
    if dataset.is_matrix:
        raise UserError(NO_ROWS)


def _number(dataset: Dataset, name: str, text: str, decimal: str) -> float | None:
    codes = {word.casefold(): code for code, word in dataset.value_labels.get(name, {}).items()}
    return codes.get(text.casefold(), parse_either(text.split(" · ")[0], decimal))


def _overlaid(project: Project, cells: list[tuple[str, int, float]]) -> Project:
    dataset = project.dataset
    if dataset.is_matrix:
        cells = cells + [(dataset.columns[row], dataset.positions[name], number) for name, row, number in cells]
    touched = dict.fromkeys(name for name, _, _ in cells)
    edits = {name: dict(dataset.edits.get(name, {})) for name in touched}
    odd = {name: dict(dataset.odd_cells.get(name, {})) for name in touched}
    for name, row, number in cells:
        edits[name][row] = number
        odd[name].pop(row, None)
    odd_cells = {name: left for name, left in {**dataset.odd_cells, **odd}.items() if left}
    return replace(project, dataset=replace(dataset, edits={**dataset.edits, **edits}, odd_cells=odd_cells))


def _emptied_for_text(project: Project, name: str, word: str) -> Project:
    dataset, settings = project.dataset, project.settings
    if dataset.is_matrix or name in dataset.odd_cells or not np.isnan(dataset.values([name])).all():
        raise UserError(
            Text(
                "“{text}” is not a number, so {name} was not changed. Leave a cell empty for a gap.",
                text=word,
                name=name,
            )
        )
    slot, numbers = dataset.numeric[name], dataset.numbers
    dataset = replace(
        dataset,
        # A new column is the last, and then nothing need be copied.
        numbers=numbers[:, :slot] if slot == numbers.shape[1] - 1 else np.delete(numbers, slot, axis=1),
        texts={**dataset.texts, name: Categories(np.full(dataset.row_count, -1, np.intp), np.empty(0, object))},
        guesses={name: Guess("ignored", Text("It holds text.")), **dataset.guesses},
        edits={other: cells for other, cells in dataset.edits.items() if other != name},
        value_labels={other: labels for other, labels in dataset.value_labels.items() if other != name},
    )
    lists = {
        key: [each for each in getattr(settings, key) if each != name] for key in ("columns", "include", "reverse")
    }
    return replace(project, dataset=dataset).with_options(
        {**lists, "response": "" if settings.response == name else None}
    )


def _with_texts(column: Categories, cells: Mapping[int, str]) -> Categories:
    levels, codes, places = column.levels, column.codes.copy(), {"": -1}
    # There may be a million labels, and what is typed among those is seldom one of them.
    if known := set(cells.values()).intersection(levels):
        places |= {level: place for place, level in enumerate(levels.tolist()) if level in known}
    new = [text for text in dict.fromkeys(cells.values()) if text not in places]
    places |= {text: place for place, text in enumerate(new, len(levels))}
    codes[list(cells)] = [places[text] for text in cells.values()]
    return Categories(codes, np.append(levels, np.array(new, dtype=object))).pruned()
