"""Equations, typeset: fractions, radicals, scripts and sums, wrapped to the width at hand."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.teaching import expression as tree
from engine.teaching.expression import Equation, Node
from engine.text import Locale

from ..theme import TEXT_SIZE, Theme, font

# Lengths are in em. The axis is the height of a minus sign and of a fraction's bar.
ASCENT, DESCENT, AXIS, SCRIPT, CAPTION = 0.8, 0.22, 0.3, 0.74, 0.76
LINE_GAP, EQUATION_GAP, RULE, SLANT = 0.45, 1.0, 0.075, 0.18


@dataclass(frozen=True)
class Box:
    """It paints itself from the origin, which is the left end of its baseline."""

    width: float
    ascent: float = 0
    descent: float = 0
    paint: Callable[[QPainter], object] = lambda painter: None
    # How bad a place it is to start a new line: 0 at an equals sign, more the deeper it lies. None forbids it.
    seam: int | None = None


def placed(*parts: tuple[Box, float, float]) -> Box:
    """Boxes at (x, y), with y downwards."""

    def paint(painter: QPainter) -> None:
        for box, x, y in parts:
            painter.save()
            painter.translate(x, y)
            box.paint(painter)
            painter.restore()

    width = max(x + box.width for box, x, _ in parts)
    return Box(width, max(box.ascent - y for box, _, y in parts), max(box.descent + y for box, _, y in parts), paint)


def row(boxes: Sequence[Box]) -> Box:
    return placed(*((box, sum(before.width for before in boxes[:at]), 0) for at, box in enumerate(boxes)))


def shrunk(box: Box, width: float) -> Box:
    factor = min(width / box.width, 1)

    def paint(painter: QPainter) -> None:
        painter.scale(factor, factor)
        box.paint(painter)

    return Box(box.width * factor, box.ascent * factor, box.descent * factor, paint)


def wrapped(boxes: list[Box], width: float, seam: int = 0) -> list[list[Box]]:
    """Lines that break at the best seams, and at worse ones only inside a piece that is too wide by itself."""
    if sum(box.width for box in boxes) <= width or all(box.seam is None or box.seam < seam for box in boxes[1:]):
        return [boxes]
    starts = [0, *(at for at, box in enumerate(boxes) if at and box.seam == seam)]
    lines: list[list[Box]] = []
    for start, end in zip(starts, [*starts[1:], len(boxes)], strict=True):
        first, *others = wrapped(boxes[start:end], width, seam + 1)
        if lines and (seam or not others) and sum(box.width for box in lines[-1] + first) <= width:
            first = lines.pop() + first
        lines += [first, *others]
    return lines


@dataclass(frozen=True)
class Typesetter:
    theme: Theme
    locale: Locale
    size: float
    digits: int
    colour: str
    bold: bool = False
    # How many brackets lie around what is being set.
    depth: int = 0

    def equation(self, equation: Equation, width: float) -> Box:
        """The formula, then its numbers below it, with the equals signs in line."""
        name, indent = row(self.boxes(equation.name)), 0.0
        numbers = replace(self, digits=equation.digits)
        answer = replace(self, colour=self.theme.accent, bold=True)
        equals = self.sign("=", 0)
        formula = [equals, *self.boxes(equation.symbols)]
        worked = [equals, *numbers.boxes(equation.values), equals, *answer.boxes(equation.answer)]
        # Where the width is short, the numbers get all of it.
        if len(wrapped(worked, width - name.width)) == len(wrapped(worked, width)):
            indent = name.width
        lines = [(line, name.width) for line in wrapped(formula, width - name.width)]
        lines += [(line, indent) for line in wrapped(worked, width - indent)]
        boxes = []
        for line, x in lines:
            # A line that carries on a sum stands in a little, where there is room.
            whole = row(line)
            inset = min(equals.width, max(width - x - whole.width, 0)) if line[0].seam else 0
            boxes.append(placed((shrunk(whole, max(width - x, 1)), x + inset, 0)))
        return self.stacked([placed((name, 0, 0), (boxes[0], 0, 0)), *boxes[1:]], LINE_GAP)

    def stacked(self, lines: Sequence[Box], gap: float) -> Box:
        """Hanging from the origin, with each baseline on a whole pixel."""
        parts, y = [], 0.0
        for line in lines:
            y = math.ceil(y + line.ascent)
            parts.append((line, 0.0, y))
            y += line.descent + gap * self.size
        return placed(*parts)

    def boxes(self, node: Node) -> list[Box]:
        match node:
            case tree.Value():
                mantissa, exponent = node.written(self.locale, self.digits)
                if not exponent:
                    return [self.text(mantissa + node.unit)]
                return [self.scripts(self.text(mantissa + "×10"), above=exponent), self.text(node.unit)]
            case tree.Symbol():
                return [self.symbol(node)]
            case tree.Sum(terms=(first, *others)):
                boxes = self.boxes(first)
                for term in others:
                    sign, body = ("−", term.body) if isinstance(term, tree.Minus) else ("+", term)
                    boxes += [self.sign(sign, 2 * self.depth + 1), *self.boxes(body)]
                return boxes
            case tree.Product(factors=(first, *others)):
                dot = self.sign("·", 2 * self.depth + 4, 0.14)
                return self.boxes(first) + [box for factor in others for box in (dot, *self.boxes(factor))]
            case tree.Fraction():
                return [self.fraction(row(self.boxes(node.above)), row(self.boxes(node.below)))]
            case tree.Bracket():
                return self.bracketed(node.body)
            case tree.Minus():
                return [self.text("−"), *self.boxes(node.body)]
            case tree.Square(body=tree.Symbol() as symbol):
                return [self.symbol(symbol, "2")]
            case tree.Square(body=tree.Applied() as applied):
                return self.applied(applied, "2")
            case tree.Square():
                *boxes, last = self.boxes(node.body)
                return [*boxes, self.scripts(last, above="2")]
            case tree.Root():
                return [self.root(row(self.boxes(node.body)))]
            case tree.Captioned():
                return [self.captioned(row(self.boxes(node.body)), self.locale.text(node.caption))]
            case tree.Summation():
                return [self.summation(node.index), *self.boxes(node.body)]
            case tree.Applied():
                return self.applied(node)
        assert isinstance(node, tree.Tail)
        variable = self.scripts(self.letter("χ"), node.freedom.plain(self.locale, self.digits), "2")
        return [self.text("P("), variable, self.sign(">", None), *self.boxes(node.body), self.text(")")]

    def text(self, words: str, slant: float = 0) -> Box:
        face = font(round(self.size), bold=self.bold)
        if slant:
            # An l with a tail, since a plain one would pass for a 1 or a slash.
            face.setFeature(QFont.Tag("cv05"), 1)

        def paint(painter: QPainter) -> None:
            painter.setFont(face)
            painter.setPen(QColor(self.colour))
            painter.shear(-slant, 0)
            painter.drawText(QPointF(), words)

        return Box(QFontMetricsF(face).horizontalAdvance(words), ASCENT * self.size, DESCENT * self.size, paint)

    def letter(self, letter: str) -> Box:
        """A quantity is slanted, and an abbreviation upright."""
        return self.text(letter, SLANT if len(letter) == 1 and letter != "%" else 0)

    def sign(self, sign: str, seam: int | None, room: float = 0.26) -> Box:
        space = Box(room * self.size)
        return replace(row([space, self.text(sign), space]), seam=seam)

    def stroke(self, path: QPainterPath, colour: str | None = None) -> Box:
        pen = QPen(QColor(colour or self.colour), max(RULE * self.size, 1))
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        bounds = path.boundingRect()
        return Box(bounds.right(), 1 - bounds.top(), bounds.bottom(), lambda painter: painter.strokePath(path, pen))

    def line(self, *points: tuple[float, float], colour: str | None = None) -> Box:
        path = QPainterPath()
        path.addPolygon([QPointF(*point) for point in points])
        return self.stroke(path, colour)

    def symbol(self, node: tree.Symbol, above: str = "") -> Box:
        plain, star, _ = node.letter.partition("*")
        letter = self.letter(plain)
        if node.barred:
            y = _crisp(-0.72 * self.size)
            letter = placed(
                (letter, 0, 0), (self.line((0.14 * self.size, y), (letter.width + 0.1 * self.size, y)), 0, 0)
            )
        return self.scripts(letter, node.below, star + above)

    def scripts(self, base: Box, below: str = "", above: str = "") -> Box:
        small = replace(self, size=SCRIPT * self.size)
        parts = [(base, 0.0, 0.0)]
        if below:
            parts.append(
                (small.text(below), base.width + 0.02 * self.size, round((0.36 if above else 0.26) * self.size))
            )
        if above:
            parts.append(
                (
                    small.text(above),
                    base.width + 0.08 * self.size,
                    round((0.32 if below else 0.38) * self.size - base.ascent),
                )
            )
        return placed(*parts)

    def applied(self, node: tree.Applied, power: str = "") -> list[Box]:
        name = self.scripts(self.text(self.locale.text(node.name)), above=power)
        return [name, Box(0.16 * self.size), *self.boxes(node.body)]

    def fraction(self, above: Box, below: Box) -> Box:
        width, bar, gap = max(above.width, below.width) + 0.4 * self.size, _crisp(-AXIS * self.size), 0.16 * self.size
        return placed(
            (above, (width - above.width) / 2, round(bar - gap - above.descent)),
            (self.line((0.06 * self.size, bar), (width, bar)), 0, 0),
            (below, (width - below.width) / 2, round(bar + 1.4 * gap + below.ascent)),
            (Box(width + 0.06 * self.size), 0, 0),
        )

    def root(self, body: Box) -> Box:
        em = self.size
        top, bottom = _crisp(-body.ascent - 0.14 * em), body.descent - 0.1 * em
        hook = (0.04 * em, bottom - 0.4 * em), (0.17 * em, bottom - 0.48 * em), (0.36 * em, bottom), (0.64 * em, top)
        return placed((self.line(*hook, (0.82 * em + body.width, top)), 0, 0), (body, 0.74 * em, 0))

    def bracketed(self, body: Node) -> list[Box]:
        inside = replace(self, depth=self.depth + 1).boxes(body)
        reach = max(box.ascent for box in inside) - AXIS * self.size
        if reach < self.size:
            long = isinstance(body, tree.Sum) and isinstance(body.terms[0], tree.Captioned)
            return [self.text("[ " if long else "("), *inside, self.text(" ]" if long else ")")]

        def curve(tips: float, belly: float) -> Box:
            path = QPainterPath(QPointF(tips * self.size, -AXIS * self.size - reach))
            path.quadTo(belly * self.size, -AXIS * self.size, tips * self.size, reach - AXIS * self.size)
            return replace(self.stroke(path), width=0.5 * self.size)

        return [curve(0.42, -0.16), *inside, curve(0.08, 0.66)]

    def summation(self, index: str) -> Box:
        em = self.size
        top, bottom, wide = _crisp(-0.95 * em), _crisp(0.3 * em), 0.9 * em
        corners = (wide, top), (0, top), (0.52 * em, (top + bottom) / 2), (0, bottom), (wide, bottom)
        sign = self.line((wide, top + 0.2 * em), *corners, (wide, bottom - 0.2 * em))
        below = replace(self, size=SCRIPT * em).text(index)
        width = max(wide, below.width) + 0.2 * em
        lowered = round(bottom + below.ascent + 0.14 * em)
        return placed(
            (sign, (width - wide) / 2, 0), (below, (width - below.width) / 2, lowered), (Box(width + 0.12 * em), 0, 0)
        )

    def captioned(self, body: Box, caption: str) -> Box:
        small = replace(self, size=CAPTION * self.size, colour=self.theme.muted)
        room = max(body.width, 7 * self.size)
        metrics = QFontMetricsF(font(round(small.size)))
        words = small.text(metrics.elidedText(" ".join(caption.split()), Qt.TextElideMode.ElideMiddle, room))
        width, y = max(body.width, words.width), _crisp(body.descent + 0.2 * self.size)
        ends = (0.5, y - 2.5), (0.5, y), (body.width - 0.5, y), (body.width - 0.5, y - 2.5)
        return placed(
            (body, (width - body.width) / 2, 0),
            (self.line(*ends, colour=self.theme.faint), (width - body.width) / 2, 0),
            (words, (width - words.width) / 2, round(y + words.ascent + 2)),
        )


def _crisp(y: float) -> float:
    """The middle of a pixel, where a thin line stays sharp."""
    return math.floor(y) + 0.5


class FormulaView(QWidget):
    def __init__(self, theme: Theme, locale: Locale, pixels: int = TEXT_SIZE) -> None:
        super().__init__()
        self._setter = Typesetter(theme, locale, pixels, tree.FEWEST_DIGITS, theme.text)
        self._equations: tuple[Equation, ...] = ()
        self._pages: dict[int, Box] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_equations(self, equations: Sequence[Equation]) -> None:
        self._equations, self._pages = tuple(equations), {}
        self.setAccessibleName(self.plain_text())
        self.updateGeometry()
        self.update()

    def plain_text(self) -> str:
        """One equation a line, for screen readers and the clipboard."""
        return "\n".join(equation.plain(self._setter.locale) for equation in self._equations)

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._page(width).descent) + 1 if self._equations else 0

    def sizeHint(self) -> QSize:
        width = round(18 * self._setter.size)
        return QSize(width, self.heightForWidth(width))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._equations:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._page(self.width()).paint(painter)

    def _page(self, width: int) -> Box:
        if width not in self._pages:
            blocks = [self._setter.equation(equation, width - 1) for equation in self._equations]
            self._pages[width] = self._setter.stacked(blocks, EQUATION_GAP)
        return self._pages[width]
