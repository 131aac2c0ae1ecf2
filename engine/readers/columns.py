"""Tables whose columns come with names and types: DataFrames, and the files of statistical packages."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats
from ..dataset import Categories, Dataset, OddCell
from ..progress import report
from .body import Plan, categories_of, parse_block
from .cells import Gaps, is_inexact, odd_cell, parse_either
from .grid import Block
from .marks import decide_marks
from .matrix import as_matrix
from .names import distinct_names, names_identifier
from .request import DEFAULTS, ReadOptions, no_data
from .shape import finished

if TYPE_CHECKING:
    import pandas as pd


def read_frame(frame: "pd.DataFrame", options: ReadOptions = DEFAULTS, name: str = "") -> Dataset:
    """A frame of floats is not copied, and so is not checked for infinities."""
    import pandas as pd

    if frame.empty:
        raise no_data()
    index = frame.index
    labelled = any(level is not None for level in index.names) or not pd.api.types.is_integer_dtype(index.dtype)
    given = frame.columns.tolist()
    if frame.columns.inferred_type != "string" or frame.columns.hasnans:
        given = list(map(str if frame.columns.inferred_type == "integer" else _heading, given))
    kinds = frame.dtypes.tolist()
    # Comparing 50,000 dtypes by identity first is many times faster than asking each for its kind.
    alike = kinds.count(kinds[0]) == len(kinds) and kinds[0].kind in "fiu"
    others = [] if alike else [place for place, kind in enumerate(kinds) if kind.kind not in "fiu"]
    numeric = frame.iloc[:, np.delete(np.arange(len(kinds)), others)] if others else frame
    plain = alike and isinstance(kinds[0], np.dtype)
    numbers = numeric.to_numpy(np.float64) if plain else numeric.to_numpy(np.float64, na_value=np.nan)
    words = {place + labelled: _factorized(frame.iloc[:, place]) for place in others}
    coded = [place + labelled for place in others if isinstance(kinds[place], pd.CategoricalDtype)]
    if labelled:
        given.insert(0, _heading(tuple(index.names)))
        words[0] = _factorized(index.to_flat_index())
        coded.append(0)
    table = typed_table(name, given, numbers, words, options, coded)
    return as_matrix(table, options.sample_size) or finished(table, options, row_names=labelled)


def _heading(label: object) -> str:
    if isinstance(label, tuple):
        return " ".join(filter(None, map(_heading, label)))
    return "" if label is None else str(label)


def _factorized(column: Any) -> Categories:
    import pandas as pd

    try:
        codes, distinct = column.factorize()
    except TypeError:  # Lists and other cells that cannot be hashed.
        codes, distinct = column.map(str).factorize()
    if isinstance(distinct, pd.DatetimeIndex):
        distinct = distinct.astype(str)
    levels = distinct.to_numpy(object)
    return Categories(codes, levels if distinct.inferred_type == "string" else np.frompyfunc(_heading, 1, 1)(levels))


def typed_table(
    name: str,
    given: Sequence[str],
    numbers: Floats,
    words: Mapping[int, Categories],
    options: ReadOptions,
    coded: Collection[int] = (),
) -> Dataset:
    """`numbers` holds the columns whose places are not in `words`. Numerals become numbers, except in `coded`."""
    names, notes = distinct_names(given)
    gaps = Gaps.declared(options.missing_codes)
    texts, odd_cells, slots, converted = {}, {}, [], []
    for done, (place, column) in enumerate(sorted(words.items())):
        report(done / len(words))
        keep = place in coded or names_identifier(names[place])
        if parsed := None if keep else _numerals(column, names[place], options.decimal, gaps):
            slots.append(place - done)
            converted.append(parsed[0])
            if parsed[1]:
                odd_cells[names[place]] = parsed[1]
        else:
            texts[names[place]] = _without(column, gaps) if options.missing_codes else column
    if converted:
        numbers = np.insert(numbers, slots, np.column_stack(converted), axis=1)
    table = Dataset(name, names, numbers, texts, odd_cells=odd_cells, notes=notes)
    return replace(table, numbers=np.where(np.isin(numbers, gaps.numbers), np.nan, numbers)) if gaps.numbers else table


def _without(column: Categories, gaps: Gaps) -> Categories:
    return categories_of(column.texts(np.arange(len(column.codes))).tolist(), gaps)


def _numerals(
    column: Categories, name: str, decimal: str | None, gaps: Gaps
) -> tuple[Floats, dict[int, OddCell]] | None:
    """The numbers and odd cells of a column of text, if it is mostly numerals."""
    rows = np.arange(0, len(column.codes), len(column.codes) // 200 + 1)
    sample = [text for text in column.texts(rows).tolist() if text not in gaps.words]
    values = [0 if is_inexact(text) else parse_either(text) for text in sample]
    if values.count(None) > sum(value is not None and not math.isnan(value) for value in values):
        return None
    # One level more, an empty one, is where the code -1 of a gap points.
    block = Block.of([[level] for level in [*column.levels.tolist(), ""]], 1)
    marks = decide_marks(block, (), [name], decimal, ",")
    parsed = parse_block(block, Plan(marks, gaps, np.zeros(1, bool)))
    odd = {level: odd_cell(text, marks.decimal) for level, _, text in parsed.strays}
    odd_rows = np.flatnonzero(np.isin(column.codes, list(odd))).tolist()
    return parsed.numbers[column.codes, 0], {row: odd[column.codes[row]] for row in odd_rows}
