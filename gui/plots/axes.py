"""Ticks, axis titles and the margins that they need."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Ints
from engine.figures import Axis, Figure
from engine.text import Locale

from .frame import Frame
from .look import EM, LINE, SMALL, Look, faded, pen

# Each tick's value and name.
Ticks = list[tuple[float, str]]
_GAP = 6
_TITLE = LINE + 4
_SLANT = math.sqrt(0.5)


def round_ticks(first: float, last: float, count: float, locale: Locale) -> Ticks:
    """At most about `count` round numbers, all written with the same decimals."""
    low, high = sorted((first, last))
    rough = (high - low) / max(count, 2.0)
    power = math.floor(math.log10(rough))
    multiple = next(multiple for multiple in (1, 2, 5, 10) if multiple * 10.0**power >= rough * 0.999)
    step, power = multiple * 10.0**power, power + (multiple == 10)
    magnitude = math.floor(math.log10(max(abs(low), abs(high))))
    return _multiples(step, power, math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9), magnitude, locale)


@lru_cache(64)
def _multiples(step: float, power: int, first: int, last: int, magnitude: int, locale: Locale) -> Ticks:
    """These stay the same through most frames of a pan, so their names are written once."""
    values = [index * step for index in range(first, last + 1)]
    if power < 5 and magnitude > -5:
        return [(value, locale.number(value, f".{max(-power, 0)}f")) for value in values]
    spec = f".{max(magnitude - power, 0)}e"
    names = [locale.number(value, spec).replace("e+0", "e").replace("e+", "e").replace("e−0", "e−") for value in values]
    return [(value, name if value else "0") for value, name in zip(values, names, strict=True)]


class Ruler:
    """The ticks of one axis, for whichever range is in view."""

    def __init__(self, axis: Axis, look: Look, room: float, *, upright: bool, factor: float = 1.0) -> None:
        self._look, self._named, self._room, self._upright, self._factor = look, axis.ticks, room, upright, factor
        self._places = np.array([place for place, _ in axis.ticks or ()], float)
        self.slanted = False
        # The least distance between round numbers. Both axes of a plane share it, and so share their step.
        self._pitch = 48.0

    def choose_pitch(self, length: float) -> None:
        self._pitch = min(48.0, max(length / 6, 22.0))

    def choose_slant(self, first: float, last: float, length: float) -> None:
        """Names that do not fit side by side are slanted, unless they are a short series that can be thinned."""
        if self._named:
            widest = self.widest(self._names(self._spaced(first, last, length, LINE), self._room))
            fitting = self._spaced(first, last, length, widest + _GAP)
            self.slanted = widest > 3.2 * EM and len(fitting) < len(self._named)

    def ticks(self, first: float, last: float, length: float) -> Ticks:
        if self._named is not None:
            ticks = self._names(self._spaced(first, last, length, LINE + 2 if self.slanted else SMALL + 1), self._room)
            if self._upright or self.slanted:
                return ticks
            return self._names(self._spaced(first, last, length, self.widest(ticks) + _GAP), self._room)
        first, last = first / self._factor, last / self._factor
        count = length / self._pitch
        ticks = round_ticks(first, last, count, self._look.locale)
        if not self._upright and (fitting := length / (self.widest(ticks) + EM)) < count:
            ticks = round_ticks(first, last, fitting, self._look.locale)
        return [(value * self._factor, name) for value, name in ticks]

    def widest(self, ticks: Ticks) -> float:
        return max((self._look.width(name, SMALL) for _, name in ticks), default=0.0)

    def _spaced(self, first: float, last: float, length: float, gap: float) -> Ints:
        places = (self._places - first) / (last - first) * length
        seen = np.flatnonzero((places > -0.5) & (places < length + 0.5))
        if len(seen) < 2:
            return seen
        stride = math.ceil(gap / max(float(np.abs(np.diff(places[seen])).min()), 1e-6))
        return seen[::stride]

    def _names(self, indices: Ints, room: float) -> Ticks:
        named = self._named or ()
        return [(named[index][0], self._look.words(named[index][1], room, SMALL)) for index in indices]


class Axes:
    def __init__(self, figure: Figure, look: Look, area: QRectF) -> None:
        self._figure, self._look, self._area = figure, look, area
        self._x = Ruler(figure.x, look, min(0.36 * area.height(), 12 * EM), upright=False)
        self._y = Ruler(figure.y, look, min(0.42 * area.width(), 18 * EM), upright=True)
        self._x_title, self._y_title = look.words(figure.x.title), look.words(figure.y.title)
        second = figure.second_scale
        self._second = second if second is not None and 0 < second.factor < math.inf else None
        factor = self._second.factor if self._second else 1.0
        self._top, self._right = (Ruler(Axis(), look, 0, upright=way, factor=factor) for way in (False, True))

    def margins(self, frame: Frame, *, at_home: bool) -> QMarginsF:
        x0, x1, y0, y1 = frame.limits
        if at_home:
            self._x.choose_slant(x0, x1, frame.width)
            for ruler, length in (
                (self._x, frame.width),
                (self._y, frame.height),
                (self._top, frame.width),
                (self._right, frame.height),
            ):
                ruler.choose_pitch(min(frame.width, frame.height) if self._figure.plane else length)
        below = self._x.widest(self._x.ticks(x0, x1, frame.width))
        left = self._y.widest(self._y.ticks(y0, y1, frame.height)) + _GAP + (_TITLE + 2 if self._y_title else 0)
        bottom = (below * _SLANT + EM + 4 if self._x.slanted else LINE + 3) + (_TITLE if self._x_title else 0)
        if self._second:
            right = self._right.widest(self._right.ticks(y0, y1, frame.height)) + _GAP
            return QMarginsF(math.ceil(left), 2 * LINE + 4, math.ceil(right), math.ceil(bottom))
        return QMarginsF(math.ceil(left), 7, 6 if self._figure.plane else 14, math.ceil(bottom))

    def draw(self, painter: QPainter, frame: Frame) -> None:
        look, theme = self._look, self._look.theme
        x0, x1, y0, y1 = frame.limits
        across = [(frame.across(value), name) for value, name in self._x.ticks(x0, x1, frame.width)]
        down = [(frame.down(value), name) for value, name in self._y.ticks(y0, y1, frame.height)]
        self._draw_lines(painter, frame, [x for x, _ in across], [y for y, _ in down])
        if self._x.slanted:
            for x, name in across:
                shown = look.words(name, (x - self._area.left()) / _SLANT, SMALL)
                look.write(painter, shown, x + 2, frame.bottom + 9, theme.text, align=1, size=SMALL, turn=-45)
        else:
            self._write_row(painter, across, frame.bottom + 12)
        for y, name in down:
            ink = theme.muted if self._figure.y.ticks is None else theme.text
            look.write(painter, name, frame.left - _GAP, y, ink, align=1, size=SMALL)
        margins, middle = self.margins(frame, at_home=False), frame.rect.center()
        self._write_title(painter, self._x_title, middle.x(), frame.bottom + margins.bottom() - 8, theme.text, EM)
        title = look.words(self._y_title, self._area.height())
        half = look.width(title) / 2
        y = min(max(middle.y(), self._area.top() + half), self._area.bottom() - half)
        look.write(painter, title, frame.left - margins.left() + 7, y, theme.text, align=0.5, turn=-90)
        if self._second:
            top = [(frame.across(value), name) for value, name in self._top.ticks(x0, x1, frame.width)]
            right = [(frame.down(value), name) for value, name in self._right.ticks(y0, y1, frame.height)]
            self._write_row(painter, top, frame.top - 11)
            for y, name in right:
                look.write(painter, name, frame.right + _GAP, y, theme.muted, size=SMALL)
            self._write_title(
                painter, look.words(self._second.title), middle.x(), frame.top - 12 - LINE, theme.muted, SMALL
            )
            painter.setPen(pen(theme.faint))
            painter.drawLines([QLineF(look.crisp(x), frame.top, look.crisp(x), frame.top - 3) for x, _ in top])
            painter.drawLines([QLineF(frame.right, look.crisp(y), frame.right + 3, look.crisp(y)) for y, _ in right])

    def _draw_lines(self, painter: QPainter, frame: Frame, across: list[float], down: list[float]) -> None:
        look, figure = self._look, self._figure
        left, top, right, bottom = map(look.crisp, (frame.left, frame.top, frame.right, frame.bottom))
        across, down = list(map(look.crisp, across)), list(map(look.crisp, down))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if not figure.plane:
            painter.setPen(pen(faded(look.theme.border, 0.5)))
            if figure.y.ticks is None:
                painter.drawLines([QLineF(left, y, right, y) for y in down])
            elif figure.x.ticks is None:
                painter.drawLines([QLineF(x, top, x, bottom) for x in across])
        painter.setPen(pen(faded(look.theme.faint, 0.6)))
        origin = frame.point(0, 0)
        if frame.left + 1 < origin.x() < frame.right and (figure.plane or figure.y.ticks is not None):
            painter.drawLine(QLineF(look.crisp(origin.x()), top, look.crisp(origin.x()), bottom))
        if frame.top < origin.y() < frame.bottom - 1 and (figure.plane or figure.y.ticks is None):
            painter.drawLine(QLineF(left, look.crisp(origin.y()), right, look.crisp(origin.y())))
        painter.setPen(pen(look.theme.faint))
        if figure.plane:
            painter.drawRect(QRectF(QPointF(left, top), QPointF(right, bottom)))
        else:
            painter.drawLines([QLineF(left, top, left, bottom), QLineF(left, bottom, right, bottom)])
        painter.drawLines(
            [QLineF(x, bottom, x, bottom + 3) for x in across] + [QLineF(left - 3, y, left, y) for y in down]
        )

    def _write_row(self, painter: QPainter, ticks: list[tuple[float, str]], y: float) -> None:
        for x, name in ticks:
            self._write_title(painter, name, x, y, self._look.theme.muted, SMALL)

    def _write_title(self, painter: QPainter, text: str, x: float, y: float, colour: str, size: int) -> None:
        """Centre on x, as nearly as the edges of the figure allow."""
        text = self._look.words(text, self._area.width(), size)
        half = self._look.width(text, size) / 2
        x = min(max(x, self._area.left() + half), self._area.right() - half)
        self._look.write(painter, text, x, y, colour, align=0.5, size=size)
