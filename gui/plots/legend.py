"""The key to a figure's colours, markers, sizes and named marks."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from engine.figures import Arrows, Bars, Cells, Figure, Groups, Ink, Items, Line, Mark, Points, Rule, Scale
from engine.text import Label, Text

from .axes import round_ticks
from .look import EM, SHAPES, SMALL, Look, faded, pen
from .marks import draw_arrow
from .memo import Memo
from .palette import diameters, marker_groups, ramp, shares

_ROW = 16.0
_SYMBOL = 22.0
_PAD = 6.0
_BAR = 104.0
_LONGEST = 17 * EM
_MOST_GROUPS = 60


@dataclass(frozen=True, eq=False)
class Entry:
    label: Label = ""
    # Draws the symbol in a box.
    symbol: Callable[[QPainter, QRectF], None] | None = None
    # What a click selects: a mark, and one of its groups or all of it.
    mark: Mark | None = None
    group: tuple[Groups, int] | None = None
    # A colour bar fills two rows and has no label.
    is_bar: bool = False
    is_heading: bool = False
    # The first of the entries that belong together, such as one column's groups.
    leads: bool = False
    # How many groups it stands for that have no entry of their own.
    unlisted: int = 0


def entries(figure: Figure, look: Look, memo: Memo) -> list[Entry]:
    found: list[Entry] = []
    named: dict[str, Entry] = {}
    seen: set[tuple[str, str]] = set()
    for mark in figure.marks:
        if isinstance(mark, Items):
            keys = [("colour", mark.colour)]
            if isinstance(mark, Points):
                keys += [("size", mark.size)] if isinstance(mark.size, Scale) else []
                keys += [("marker", mark.marker)] if not _same_groups(mark.marker, mark.colour) else []
            for role, key in keys:
                if key is not None and (identity := (role, look.words(key.title))) not in seen:
                    seen.add(identity)
                    heading = [Entry(key.title, is_heading=True)] if identity[1] else []
                    found += _section(
                        heading
                        + (_groups(mark, key, role, look) if isinstance(key, Groups) else _scale(key, role, look, memo))
                    )
        if mark.name is not None:
            symbol = partial(_draw_symbol, look, mark, look.colour(mark.ink), 0)
            named.setdefault(look.words(mark.name), Entry(mark.name, symbol, mark))
    return found + _section(list(named.values()))


def _section(found: list[Entry]) -> list[Entry]:
    return [replace(entry, leads=not index) for index, entry in enumerate(found)]


def colour_key(scale: Scale, look: Look, memo: Memo) -> list[Entry]:
    return [Entry(scale.title, is_heading=True), *_scale(scale, "colour", look, memo)]


def _same_groups(marker: Groups | None, colour: Groups | Scale | None) -> bool:
    return marker is not None and isinstance(colour, Groups) and marker.codes is colour.codes


def _groups(mark: Items, groups: Groups, role: str, look: Look) -> list[Entry]:
    shaped = role == "marker" or (isinstance(mark, Points) and _same_groups(marker_groups(mark), groups))
    found = []
    for code in groups.present[:_MOST_GROUPS]:
        name = groups.names[code]
        colour = look.colour(code if role == "colour" else Ink.MUTED)
        found.append(
            Entry(name, partial(_draw_symbol, look, mark, colour, code % SHAPES * shaped), mark, (groups, code))
        )
    if (rest := len(groups.present) - _MOST_GROUPS) > 0:
        found.append(Entry(Text("{n} more", n=rest), unlisted=rest))
    return found


def _scale(scale: Scale, role: str, look: Look, memo: Memo) -> list[Entry]:
    low, high = scale.span or memo.extent(scale.values)
    if math.isnan(low):
        return []
    ticks = round_ticks(low, high, 5, look.locale) if high > low else []
    if len(ticks) < 2:
        ticks = [
            (value, look.locale.number(value, ".2g" if high - low > 0.2 * abs(high) else ""))
            for value in sorted({low, high})
        ]
    places = shares(np.array([value for value, _ in ticks]), low, high)
    if role == "colour":
        return [
            Entry(
                symbol=partial(_draw_bar, look, [(at, name) for at, (_, name) in zip(places, ticks, strict=True)]),
                is_bar=True,
            )
        ]

    def draw(size: float, painter: QPainter, box: QRectF) -> None:
        look.draw_marker(painter, box.center(), look.colour(Ink.MUTED), 0, size, False)

    return [Entry(name, partial(draw, size)) for size, (_, name) in zip(diameters(places), ticks, strict=True)]


def _draw_bar(look: Look, ticks: list[tuple[float, str]], painter: QPainter, box: QRectF) -> None:
    bar = QRectF(box.left() + 2, box.top() + 4, _BAR - 4, 9)
    gradient, colours = QLinearGradient(bar.topLeft(), bar.topRight()), ramp(look)
    gradient.setStops([(index / (len(colours) - 1), colour) for index, colour in enumerate(colours)])
    painter.fillRect(bar, gradient)
    end = -math.inf
    for share, name in ticks:
        x, width = bar.left() + share * bar.width(), look.width(name, SMALL)
        if (left := max(min(x - width / 2, box.left() + _BAR - width), box.left())) > end + 4:
            painter.setPen(pen(look.theme.muted))
            painter.drawLine(QLineF(x, bar.bottom(), x, bar.bottom() + 3))
            look.write(painter, name, left, bar.bottom() + 11, look.theme.muted, size=SMALL)
            end = left + width


def _draw_symbol(look: Look, mark: Mark, colour: QColor, shape: int, painter: QPainter, box: QRectF) -> None:
    middle = box.center()
    line = QLineF(middle - QPointF(8, 0), middle + QPointF(8, 0))
    swatch = QRectF(middle.x() - 6, middle.y() - 5, 12, 10)
    match mark:
        case Points():
            look.draw_marker(painter, middle, colour, shape, 8.0, mark.hollow)
        case Arrows():
            draw_arrow(painter, line, colour, dashed=mark.dashed)
        case Bars() | Cells():
            painter.fillRect(swatch, colour)
        case Line() if mark.filled:
            painter.setPen(pen(colour))
            painter.setBrush(faded(colour, 0.12))
            painter.drawEllipse(middle, 8, 4.5)
        case Line() | Rule():
            painter.setPen(pen(colour, min(max(mark.width, 1.1), 2.5) if isinstance(mark, Line) else 1.1, mark.dashed))
            painter.drawLine(line)


class Legend:
    """Entries set out within a size: down columns, or along rows when the legend lies under the figure."""

    def __init__(self, found: list[Entry], look: Look, room: QSizeF, *, lying: bool = False) -> None:
        self._look = look
        self.origin = QPointF()
        self.inside = False
        arrange = self._in_rows if lying else self._in_columns
        for count in range(len(found), 0, -1):
            shown = (
                found if count == len(found) else [*found[:count], Entry(Text("{n} more", n=_left_out(found, count)))]
            )
            self.cells = arrange(shown, room)
            self.size = QSizeF(
                *(max(edge(box) for _, _, box in self.cells) + _PAD for edge in (QRectF.right, QRectF.bottom))
            )
            if self.size.width() <= room.width() + 1 and self.size.height() <= room.height() + 1:
                break
        self.complete = count == len(found) and all(
            text == look.words(entry.label, _LONGEST, SMALL, entry.is_heading) for entry, text, _ in self.cells
        )

    @property
    def box(self) -> QRectF:
        return QRectF(self.origin, self.size)

    def _cell(self, entry: Entry, room: float) -> tuple[Entry, str, QRectF]:
        if entry.is_bar:
            return entry, "", QRectF(0, 0, _BAR, 2 * _ROW)
        indent, bold = 2 if entry.is_heading else _SYMBOL, entry.is_heading
        text = self._look.words(entry.label, min(max(room - indent, 3 * EM), _LONGEST), SMALL, bold)
        return entry, text, QRectF(0, 0, indent + self._look.width(text, SMALL, bold), _ROW)

    def _in_columns(self, shown: list[Entry], room: QSizeF) -> list[tuple[Entry, str, QRectF]]:
        rows = len(shown) + sum(entry.is_bar for entry in shown)
        columns = math.ceil(rows / max((room.height() - 2 * _PAD) // _ROW, 2))
        cells = [self._cell(entry, (room.width() - _PAD) / columns - _PAD) for entry in shown]
        x = y = right = _PAD
        for entry, _, box in cells:
            if columns > 1 and y > _PAD + (math.ceil(rows / columns) - 0.5) * _ROW and not entry.is_bar:
                x, y = right + _PAD, _PAD
            box.moveTo(x, y + 4 * (entry.leads and y > _PAD))
            y, right = box.bottom(), max(right, box.right())
        return cells

    def _in_rows(self, shown: list[Entry], room: QSizeF) -> list[tuple[Entry, str, QRectF]]:
        cells = [self._cell(entry, room.width() - 2 * _PAD) for entry in shown]
        starts = [index for index, entry in enumerate(shown) if entry.leads or not index]
        x = y = bottom = _PAD
        for start, end in pairwise([*starts, len(cells)]):
            boxes = [box for _, _, box in cells[start:end]]
            whole = sum(box.width() + _PAD for box in boxes)
            # Entries that belong together share a row with others only if they all fit on it.
            x, y = (_PAD, bottom) if x + whole > room.width() else (x, y)
            indent = x + (boxes[0].width() + _PAD) * (shown[start].is_heading and boxes[0].width() < room.width() / 4)
            for box in boxes:
                if x > indent and x + box.width() > room.width() - _PAD:
                    x, y = indent if indent + box.width() <= room.width() - _PAD else _PAD, bottom
                box.moveTo(x, y)
                x, bottom = box.right() + _PAD, max(bottom, box.bottom())
            x += EM
        return cells

    def entry_at(self, at: QPointF) -> Entry | None:
        return next((entry for entry, _, box in self.cells if box.contains(at - self.origin)), None)

    def draw(self, painter: QPainter) -> None:
        look = self._look
        if self.inside:
            look.draw_card(painter, self.box, 0.88)
        for entry, text, cell in self.cells:
            box = cell.translated(self.origin)
            if entry.symbol is not None:
                entry.symbol(painter, QRectF(box.left(), box.top(), _SYMBOL - 4, _ROW))
            left = box.right() - look.width(text, SMALL, entry.is_heading)
            look.write(painter, text, left, box.center().y(), look.theme.text, size=SMALL, bold=entry.is_heading)


def _left_out(found: list[Entry], count: int) -> int:
    """How many entries follow the first `count`, with the groups that were never listed."""
    return sum((entry.symbol is not None) + entry.unlisted for entry in found[count:])
