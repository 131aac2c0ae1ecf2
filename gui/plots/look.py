"""Pens, type and marker shapes. Lengths are in units of which twelve make an em; the painter's scale does the rest."""

import math
import re
from collections.abc import Callable, Hashable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from engine.figures import Ink
from engine.text import Label, Locale
from gui.theme import Theme, font

EM = 12
SMALL = 11
LINE = 15
# Control characters would also make an SVG file unreadable.
_BLANKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029\ufffe\uffff]+")


def one_line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity * result.alphaF())
    return result


def pen(colour: QColor | str, width: float = 1.0, dashed: bool = False) -> QPen:
    result = QPen(QColor(colour))
    result.setWidthF(width)
    result.setCapStyle(Qt.PenCapStyle.FlatCap)
    result.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashed:
        result.setDashPattern([5 / width, 4 / width])
    return result


def blank_image(width: float, height: float, ratio: float) -> QImage:
    image = QImage(math.ceil(width * ratio), math.ceil(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    return image


def smooth(painter: QPainter) -> QPainter:
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    return painter


def _polygon(radii: list[float], turn: float) -> QPolygonF:
    angles = np.radians(turn) + np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return QPolygonF([QPointF(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)])


# After the circle, with about its area. Seven shapes and ten colours tell seventy groups apart.
_POLYGONS = (
    ([0.68] * 3, 0.0),
    ([0.62] * 4, 45.0),
    ([0.64] * 4, 0.0),
    ([0.68] * 3, 180.0),
    ([0.62, 0.62, 0.25] * 4, -16.0),
    ([0.72, 0.33] * 5, 0.0),
)
SHAPES = len(_POLYGONS) + 1


def _marker(shape: int, size: float) -> QPainterPath:
    path = QPainterPath()
    if shape == 0:
        path.addEllipse(QPointF(), size / 2, size / 2)
    else:
        radii, turn = _POLYGONS[shape - 1]
        path.addPolygon(_polygon([radius * size for radius in radii], turn))
        path.closeSubpath()
    return path


class Look:
    """What one view or one export draws with. It is never shared between threads."""

    def __init__(self, theme: Theme, locale: Locale, *, live: bool, ratio: float = 1.0, grey: bool = False) -> None:
        self.theme, self.locale, self.grey = theme, locale, grey
        # On screen, heavy marks may be finished after the frame, and small shapes are stamped from images.
        self.live = live
        # The time after which heavy marks leave the rest of their work for later.
        self.deadline = 0.0
        # Device pixels in a unit.
        self.ratio = ratio
        self.font = lru_cache(None)(self._font)
        self.width = lru_cache(4096)(self._width)
        self.marker = lru_cache(1024)(_marker)
        self._halo = lru_cache(1024)(self._halo_image)
        self._sheets: dict[Hashable, QPixmap] = {}

    def sheet(self, key: Hashable, build: Callable[[], QPixmap]) -> QPixmap:
        """A sheet of markers to stamp from, kept for the next frames."""
        if key not in self._sheets:
            if len(self._sheets) > 64:
                self._sheets.clear()
            self._sheets[key] = build()
        return self._sheets[key]

    def colour(self, ink: Ink | int) -> QColor:
        return self.theme.colour(ink)

    def words(self, label: Label, room: float = math.inf, size: int = EM, bold: bool = False) -> str:
        """One line of plain text, shortened in the middle to fit: names often differ only at their ends."""
        text = one_line(self.locale.text(label))
        if self.width(text, size, bold) <= room:
            return text
        return QFontMetricsF(self.font(size, bold)).elidedText(text, Qt.TextElideMode.ElideMiddle, room)

    def wrapped(self, label: Label, room: float, size: int, bold: bool = False) -> list[str]:
        lines: list[str] = []
        for word in filter(None, one_line(self.locale.text(label)).split(" ")):
            if lines and self.width(f"{lines[-1]} {word}", size, bold) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(self.words(word, room, size, bold))
        return lines

    def write(
        self,
        painter: QPainter,
        text: str,
        x: float,
        y: float,
        colour: QColor | str,
        *,
        align: float = 0.0,
        size: int = EM,
        bold: bool = False,
        turn: float = 0.0,
        halo: bool = False,
    ) -> None:
        """Write with the line's middle at y. `align` is the share of the text that lies before x."""
        start = QPointF(-align * self.width(text, size, bold), 0.36 * size)
        if turn:
            painter.save()
            painter.translate(x, y)
            painter.rotate(turn)
        else:
            start += QPointF(x, y)
        if self.live and not turn:
            start.setY(round(start.y() * self.ratio) / self.ratio)
        if halo and self.live:
            painter.drawImage(start - QPointF(3, LINE), self._halo(text, size, bold, self.ratio))
        elif halo:
            self._stroke_halo(painter, start, text, size, bold)
        painter.setFont(self.font(size, bold))
        painter.setPen(QColor(colour))
        painter.drawText(start, text)
        if turn:
            painter.restore()

    def draw_marker(
        self, painter: QPainter, at: QPointF, colour: QColor, shape: int, size: float, hollow: bool
    ) -> None:
        if hollow:
            painter.setPen(pen(colour, max(1.1, size / 8)))
            painter.setBrush(faded(self.theme.page, 1.0 if size >= 7 else 0.0))
        else:
            painter.setPen(pen(self.theme.page, 0.7) if size >= 7 else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(colour)
        painter.drawPath(self.marker(shape, size).translated(at))

    def draw_card(self, painter: QPainter, box: QRectF, opacity: float) -> None:
        painter.setPen(pen(self.theme.border))
        painter.setBrush(faded(self.theme.page, opacity))
        painter.drawRoundedRect(box, 4, 4)

    def crisp(self, position: float) -> float:
        """Move a hairline onto whole device pixels."""
        half = round(self.ratio) % 2 / 2
        return (round(position * self.ratio - half) + half) / self.ratio if self.live else position

    def _font(self, size: int, bold: bool) -> QFont:
        chosen = font(size, bold=bold)
        if not self.live:
            chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return chosen

    def _width(self, text: str, size: int = EM, bold: bool = False) -> float:
        return QFontMetricsF(self.font(size, bold)).horizontalAdvance(text)

    def _stroke_halo(self, painter: QPainter, start: QPointF, text: str, size: int, bold: bool) -> None:
        outline = QPainterPath()
        outline.addText(start, self.font(size, bold), text)
        painter.strokePath(outline, pen(faded(self.theme.page, 0.9), 2.8))

    def _halo_image(self, text: str, size: int, bold: bool, ratio: float) -> QImage:
        # Stamping the text in a ring is many times quicker than stroking its outline.
        image = blank_image(self.width(text, size, bold) + 6, LINE + 7, ratio)
        with QPainter(image) as painter:
            painter.setFont(self.font(size, bold))
            painter.setPen(faded(self.theme.page, 0.6))
            for dx, dy in ((-1, -1), (0, -1), (1, -1), (-1.4, 0), (1.4, 0), (-1, 1), (0, 1), (1, 1)):
                painter.drawText(QPointF(3 + dx, LINE + dy), text)
        return image
