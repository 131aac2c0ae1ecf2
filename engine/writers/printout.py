"""Tables for the command line: aligned text, CSV and JSON."""

import csv
import json
from collections.abc import Mapping, Sequence
from typing import TextIO

import numpy as np

from ..tables import Table, keys
from ..text import Label, Locale, Text, key_of
from .delimited import batches, lines


def as_text(title: Label, table: Table, locale: Locale, most_rows: int | None = None) -> str:
    height, width = table.shape
    rows = (np.arange(height) if table.order is None else table.order)[:most_rows]
    cells = table.whole()[rows] if most_rows is None else table.block(rows, np.arange(width))
    specs = [table.format(column) for column in range(width)]
    grid = [[locale.text(label) for label in (table.corner, *table.columns)]]
    for row, values in zip(rows.tolist(), cells.tolist(), strict=True):
        grid.append(
            [
                locale.text(table.rows[row]),
                *(table.shown(value, spec, locale) for value, spec in zip(values, specs, strict=True)),
            ]
        )
    # A control character in a user's name must not reach the terminal.
    grid = [[cell if cell.isprintable() else repr(cell)[1:-1] for cell in line] for line in grid]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    aligned = (
        "  ".join(
            cell.rjust(size) if spec else cell.ljust(size)
            for cell, size, spec in zip(line, widths, ["", *specs], strict=True)
        ).rstrip()
        for line in grid
    )
    cut = Text("The first {shown} of {count} are shown.", shown=len(rows), count=height) if len(rows) < height else None
    return "\n".join([locale.text(title), *aligned, *(locale.text(note) for note in (cut, table.note) if note)])


def write_csv(table: Table, stream: TextIO) -> None:
    table.require_whole()
    height, width = table.shape
    rows = lines(table, np.arange(height), np.arange(width), Locale(), key_of)
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["", *next(rows)[1:]])
    writer.writerows(rows)


def write_json(
    count: int, variables: Sequence[str], notes: Sequence[str], tables: Mapping[str, Table], stream: TextIO
) -> None:
    """Piece by piece, so that a million rows never exist as Python objects all at once."""
    stream.write(json.dumps({"rows": count, "variables": variables, "notes": notes})[:-1] + ', "tables": {')
    for place, (key, table) in enumerate(tables.items()):
        head = json.dumps({"index": keys(table.rows), "columns": keys(table.columns)})[:-1]
        stream.write(f'{", " * bool(place)}"{key}": {head}, "data": [')
        height, width = table.shape
        for batch in batches(height, width):
            block = table.block(np.arange(batch.start, batch.stop), np.arange(width))
            absent = block != block if block.dtype == object else ~np.isfinite(block)
            cells = np.where(absent, np.array(None), block) if absent.any() else block
            stream.write(", " * bool(batch.start) + json.dumps(cells.tolist())[1:-1])
        stream.write("]}")
    stream.write("}}\n")
