"""Panels in rows and columns, with their frames in line and one legend for those that would repeat it."""

import math

from PySide6.QtCore import QPointF, QRectF, QSizeF

from engine.figures import Figure, Panels

from .legend import Entry, Legend, entries
from .look import EM, LINE, Look
from .memo import Memo
from .plot import Plot

_GAP = 8
# A plane needs height to grow at all, so its row gets this many times that of another.
_PLANE_ROW = 1.7
_WIDEST_PLANE = 1.4


def grid_of(figure: Figure | Panels) -> tuple[list[Figure | None], int, int]:
    """The figures, and the number of rows and columns that they stand in."""
    if isinstance(figure, Figure):
        return [figure], 1, 1
    columns = max(min(figure.columns, len(figure.figures)), 1)
    return list(figure.figures), max(math.ceil(len(figure.figures) / columns), 1), columns


def rows_of(figure: Figure | Panels) -> list[list[Figure]]:
    figures, rows, columns = grid_of(figure)
    return [list(filter(None, figures[row * columns : (row + 1) * columns])) for row in range(rows)]


def lay_out(figure: Figure | Panels, look: Look, memo: Memo, rect: QRectF, held: dict[int, Plot]) -> dict[int, Plot]:
    """A plot for each figure, by its place among the panels."""
    figures, _, columns = grid_of(figure)
    present = {index: one for index, one in enumerate(figures) if one is not None}
    keys = {index: entries(one, look, memo) for index, one in present.items()}
    shared = _take_shared(present, keys, look)
    cells, legend = _cells(figure, rect), None
    if shared:
        vacant = next((cell for cell, one in zip(cells, figures, strict=True) if one is None), None)
        if vacant is not None and (legend := Legend(shared, look, vacant.size())).complete:
            legend.origin = vacant.topLeft() + QPointF(3 * EM, 4)
        else:
            legend = Legend(shared, look, QSizeF(rect.width(), 0.25 * rect.height()), lying=True)
            cells = _cells(figure, rect.adjusted(0, 0, 0, -legend.size.height()))
            legend.origin = QPointF(max(cells[-1].right() - legend.size.width(), rect.left()), cells[-1].bottom())
    plots = {
        index: Plot(one, look, memo, cells[index], keys[index], held.get(index), is_panel=len(figures) > 1)
        for index, one in present.items()
    }
    if legend is not None:
        plots[max(plots)].legend = legend
    if len(plots) > 1 and not held:
        _align(plots, columns)
    return plots


def _take_shared(figures: dict[int, Figure], keys: dict[int, list[Entry]], look: Look) -> list[Entry]:
    """The last panel's legend, if it serves others too or would crowd a plane. It is taken from all that it serves."""
    if len(figures) < 2:
        return []
    last = max(figures)
    shared, words = keys[last], {index: {look.words(entry.label) for entry in found} for index, found in keys.items()}
    served = [index for index in keys if words[index] and words[index] <= words[last]]
    if len(served) < 2 and not figures[last].plane:
        return []
    keys.update({index: [] for index in served})
    return shared


def _cells(figure: Figure | Panels, rect: QRectF) -> list[QRectF]:
    figures, _, columns = grid_of(figure)
    weights = [_PLANE_ROW if any(one.plane for one in row) else 1.0 for row in rows_of(figure)]
    heights = [(rect.height() + _GAP) * weight // sum(weights) for weight in weights]
    width = (rect.width() + _GAP) // columns
    if len(figures) > 1 and _PLANE_ROW in weights:
        # Planes take no more height than their width can use, and the other rows have the rest.
        tall, others = min(max(heights), width + LINE), weights.count(1.0)
        rest = (rect.height() + _GAP - tall * weights.count(_PLANE_ROW)) // max(others, 1)
        heights = [tall if weight == _PLANE_ROW else rest for weight in weights]
        width = width if others else min(width, round(_WIDEST_PLANE * tall))
    return [
        QRectF(rect.left() + column * width, rect.top() + sum(heights[:row]), width - _GAP, heights[row] - _GAP)
        for row, column in (divmod(index, columns) for index in range(len(figures)))
    ]


def _align(plots: dict[int, Plot], columns: int) -> None:
    frames = {index: plot.home for index, plot in plots.items()}
    for index, plot in plots.items():
        column = [frame for other, frame in frames.items() if other % columns == index % columns]
        row = [frame for other, frame in frames.items() if other // columns == index // columns]
        corner = QPointF(max(frame.left for frame in column), max(frame.top for frame in row))
        plot.move_frame(
            QRectF(corner, QPointF(min(frame.right for frame in column), min(frame.bottom for frame in row)))
        )
