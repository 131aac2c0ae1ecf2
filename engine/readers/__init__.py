"""From a file, a pasted block or a DataFrame to a Dataset.

`sources` tells the format. Text (`delimited`) and workbooks (`workbook`) become a `grid`, in which `layout` finds
the table, `marks` the decimal mark and `body` the values; `sheet` puts them together. DataFrames (`columns`) and
statistical files (`packages`) arrive typed. All end in `matrix`, or in `shape` with its `totals` and `roles`.
"""

from .cells import parse_cell
from .columns import read_frame
from .request import Ambiguous, Pasted, ReadOptions, Source
from .shape import transposed
from .sources import SUFFIXES, Preview, from_cells, preview, read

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
