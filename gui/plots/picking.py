"""What lies under the pointer, and what lies inside a box or a lasso."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF

from engine.arrays import Ints
from engine.figures import Arrows, Bars, Groups, Items, Line, Mark, Points, Rule

from .frame import Frame, to_segments
from .labels import Tag
from .legend import Entry
from .marks import bar_edges, rule_line
from .plot import Plot

_REACH = 6.0
_NOTHING = np.empty(0, np.intp)


@dataclass(frozen=True)
class Hit:
    mark: Mark
    # The position in the mark, or -1 for a line.
    item: int = -1

    @property
    def key(self) -> tuple[str, int] | None:
        ids = self.mark.ids if isinstance(self.mark, Items) else None
        return None if ids is None else (ids.kind, int(ids.values[self.item]))


def handle_at(plot: Plot, at: QPointF) -> Hit | None:
    if plot.frame.rect.adjusted(-_REACH, -_REACH, _REACH, _REACH).contains(at):
        for mark in reversed(plot.figure.marks):
            if mark.handle is not None and (found := _nearest(plot, mark, at))[0] <= _REACH:
                return Hit(mark, found[1])
    return None


def tag_at(plot: Plot, at: QPointF) -> Tag | None:
    tags = [] if plot.placement is None else plot.placement.tags
    return next((tag for tag in tags if tag.item and tag.box is not None and tag.box.contains(at)), None)


def item_at(plot: Plot, at: QPointF) -> Hit | None:
    """The item that the pointer means: a marker right under it, else a label, else whatever is nearest."""
    if not plot.frame.rect.contains(at) or (plot.legend is not None and plot.legend.box.contains(at)):
        return None
    marks = [
        m for m in reversed(plot.figure.marks) if isinstance(m, Items) and (m.ids is not None or m.labels is not None)
    ]
    found = [(*_nearest(plot, mark, at), mark) for mark in marks]
    distance, item, mark = min(found, key=lambda one: one[0], default=(np.inf, -1, None))
    if distance > 0 and (tag := tag_at(plot, at)) is not None and tag.item is not None:
        return Hit(*tag.item)
    return Hit(mark, item) if mark is not None and distance <= _REACH else None


def _nearest(plot: Plot, mark: Mark, at: QPointF) -> tuple[float, int]:
    """The distance from the pointer to the mark's edge, and the item that is nearest."""
    frame = plot.frame
    if isinstance(mark, Rule):
        line = rule_line(mark, frame)
        return abs(at.x() - line.x1() if mark.axis == "x" else at.y() - line.y1()), -1
    if isinstance(mark, Line):
        x, y = frame.across(mark.x), frame.down(mark.y)
        return float(to_segments(at.x(), at.y(), x[:-1], y[:-1], x[1:], y[1:]).min(initial=np.inf)), -1
    if isinstance(mark, Points):
        cloud = None if plot.marks is None else plot.marks.clouds.get(mark)
        items = np.arange(len(mark.x)) if cloud is None else cloud.near(*frame.value(at))
        radius = mark.size / 2 if isinstance(mark.size, float | int) else 3.0
        distances = np.hypot(frame.across(mark.x[items]) - at.x(), frame.down(mark.y[items]) - at.y()) - radius
    elif isinstance(mark, Arrows):
        items, x, y = np.arange(len(mark.x)), frame.across(mark.x), frame.down(mark.y)
        # Among arrows that lie along each other, the one whose tip is nearest is meant.
        tips = np.hypot(x - at.x(), y - at.y())
        distances = np.minimum(
            to_segments(at.x(), at.y(), np.array(frame.across(0.0)), np.array(frame.down(0.0)), x, y) + 1, tips - 4
        )
    elif isinstance(mark, Bars):
        items, (left, top, right, bottom) = np.arange(len(mark.x)), bar_edges(mark, frame, plot.memo)
        distances = np.maximum.reduce(
            [left - at.x(), at.x() - right, top - at.y(), at.y() - bottom, np.zeros(len(items))]
        )
    else:
        return np.inf, -1
    if np.isnan(distances).all():
        return np.inf, -1
    best = int(np.nanargmin(distances))
    return float(distances[best]), int(items[best])


def main_kind(plot: Plot) -> str:
    """What a click on nothing clears."""
    kinds = {mark.ids.kind for mark in plot.figure.marks if isinstance(mark, Items) and mark.ids is not None}
    return "variable" if kinds == {"variable"} else "row"


def enclosed(plot: Plot, outline: QPolygonF) -> tuple[str, Ints]:
    """The rows inside an outline or, if it holds none, the variables. Filling it into a mask makes its length free."""
    frame = plot.frame
    box = outline.boundingRect() & frame.rect
    if box.isEmpty():
        return main_kind(plot), _NOTHING
    fine = 2
    mask = QImage(int(box.width() * fine) + 1, int(box.height() * fine) + 1, QImage.Format.Format_Grayscale8)
    mask.fill(0)
    with QPainter(mask) as painter:
        painter.scale(fine, fine)
        painter.translate(-box.topLeft())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        painter.drawPolygon(outline, Qt.FillRule.WindingFill)
    filled = np.frombuffer(mask.constBits(), np.uint8).reshape(mask.height(), mask.bytesPerLine())
    pixels = Frame(0, 0, box.width() * fine, box.height() * fine, frame.limits_of(box))
    found: dict[str, list[Ints]] = {"row": [], "variable": []}
    for mark in plot.figure.marks:
        if isinstance(mark, Items) and mark.ids is not None:
            for start in range(0, len(mark.x), 100_000):
                x, y = pixels.across(mark.x[start : start + 100_000]), pixels.down(mark.y[start : start + 100_000])
                near = np.flatnonzero(pixels.holds(x, y, 0))
                found[mark.ids.kind].append(
                    mark.ids.values[start + near[filled[y[near].astype(np.intp), x[near].astype(np.intp)] > 0]]
                )
    return next(
        ((kind, ids) for kind, parts in found.items() if len(ids := _distinct(parts))), (main_kind(plot), _NOTHING)
    )


def _distinct(parts: list[Ints]) -> Ints:
    # Ids are small whole numbers, so counting them is many times quicker than sorting.
    return np.flatnonzero(np.bincount(np.concatenate([_NOTHING, *parts])))


def members(plot: Plot, entry: Entry) -> tuple[str, Ints] | None:
    """What a legend entry stands for, in every mark that shares it."""
    if not isinstance(entry.mark, Items) or (ids := entry.mark.ids) is None:
        return None
    if entry.group is None:
        return ids.kind, ids.values
    (groups, code), words = entry.group, plot.look.words
    parts = [
        mark.ids.values[key.codes == code]
        for mark in plot.figure.marks
        if isinstance(mark, Items) and mark.ids is not None and mark.ids.kind == ids.kind
        for key in (mark.colour, mark.marker if isinstance(mark, Points) else None)
        if isinstance(key, Groups) and words(key.title) == words(groups.title)
    ]
    return ids.kind, _distinct(parts)
