"""A report laid out on pages, for the PDF and for its preview. No widget is involved, so any thread may do it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from engine import progress
from engine.about import VERSION
from engine.picture import CM_PER_INCH, PictureStyle
from engine.text import Locale
from engine.writers import document as model
from engine.writers.document import ACCENT, INK, MUTED, Block, Caption, Document, Grid, Heading, Paragraph, Picture

from .plots.export import paint, picture_size
from .theme import font

# Everything is measured in tenths of a point, because a font's size in pixels is a whole number.
_POINT = 10
_CM = 72 * _POINT / CM_PER_INCH
_PAPER = QRectF(0, 0, model.PAPER_WIDTH * _CM, model.PAPER_HEIGHT * _CM)
_BODY = _PAPER.marginsRemoved(QMarginsF(*[model.MARGIN * _CM] * 4))
_WIDTH = _BODY.width()
# A figure gives up this share of its height, at most, rather than leave a hole at the foot of a page.
_GIVE = 0.3
_PICTURES = PictureStyle()


@dataclass(frozen=True)
class _Strip:
    """A slice across the page that is never split. It is drawn from its own top left corner."""

    height: float
    draw: Callable[[QPainter], object] | None = None
    # It stays on the same page as the next strip.
    clings: bool = True
    # Gives the strip in a lesser height.
    squeezed: Callable[[float], "_Strip"] | None = None


@dataclass(frozen=True)
class Page:
    number: int
    strips: list[_Strip] = field(default_factory=list)

    def draw(self, painter: QPainter, width: float) -> None:
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering)
        painter.scale(width / _PAPER.width(), width / _PAPER.width())
        painter.translate(_BODY.topLeft())
        number = _Words(str(self.number), 8.5, MUTED, align=Qt.AlignmentFlag.AlignHCenter)
        number.draw(painter, 0, _BODY.height() + 0.9 * _CM)
        for strip in self.strips:
            if strip.draw:
                strip.draw(painter)
            painter.translate(0, strip.height)
        painter.restore()

    def image(self, width: int) -> QImage:
        """The page as the PDF has it, so many pixels wide."""
        image = QImage(
            width, round(width * _PAPER.height() / _PAPER.width()), QImage.Format.Format_ARGB32_Premultiplied
        )
        image.fill(QColor("white"))
        with QPainter(image) as painter:
            self.draw(painter, width)
        return image


def pages(document: Document, style: PictureStyle = _PICTURES) -> list[Page]:
    """Lays out only. Nothing is drawn until a page is asked for its image."""
    laid, room = [Page(1)], _BODY.height()
    for run in _runs(document, style):
        if _height(run) > room:
            fitted = _fitted(run, room, _GIVE)
            if _height(fitted) > room + 1 and laid[-1].strips:
                laid.append(Page(len(laid) + 1))
                room, fitted = _BODY.height(), _fitted(run, _BODY.height(), 0.8)
            run = fitted
        for strip in run:
            # Only a run that is taller than a whole page is broken here.
            if strip.draw and strip.height > room + 1:
                laid.append(Page(len(laid) + 1))
                room = _BODY.height()
            if strip.draw or laid[-1].strips:
                laid[-1].strips.append(strip)
                room -= strip.height
    return laid


def pdf(document: Document, style: PictureStyle = _PICTURES) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(document.title)
    writer.setCreator(f"Eigenscope {VERSION}")
    laid = pages(document, style)
    with QPainter(writer) as painter:
        for page in laid:
            progress.report((page.number - 1) / len(laid))
            if page.number > 1:
                writer.newPage()
            page.draw(painter, writer.width())
    return bytes(buffer.data().data())


def _height(run: list[_Strip]) -> float:
    return sum(strip.height for strip in run)


def _fitted(run: list[_Strip], room: float, give: float) -> list[_Strip]:
    excess = _height(run) - room
    return [
        strip.squeezed(strip.height - excess) if strip.squeezed and 0 < excess <= give * strip.height else strip
        for strip in run
    ]


def _runs(document: Document, style: PictureStyle) -> Iterator[list[_Strip]]:
    """Strips that share a page."""
    run = [
        *_Words(document.title, 21, bold=True).strips(),
        _Strip(2 * _POINT),
        *_Words(document.subtitle, 10, MUTED).strips(),
        _Strip(6 * _POINT),
        _rule(_WIDTH, 1.2, ACCENT),
    ]
    for place, block in enumerate(document.blocks):
        progress.report(place / len(document.blocks))
        for strip in _strips(block, document.locale, style):
            run.append(strip)
            if not strip.clings:
                yield run
                run = []
    yield run


def _strips(block: Block, locale: Locale, style: PictureStyle) -> list[_Strip]:
    match block:
        case Heading(text, 1):
            return [_Strip(20 * _POINT), *_Words(text, 13.5, ACCENT, bold=True).strips()]
        case Heading(text):
            return [_Strip(9 * _POINT), *_Words(text, 10, bold=True).strips(), _Strip(-4 * _POINT)]
        case Paragraph(text):
            lines = _Words(text, 10, leading=1.45).strips()
            # Neither the first line nor the last is left alone on a page.
            loose = [replace(line, clings=at in (0, len(lines) - 2)) for at, line in enumerate(lines[:-1])]
            return [_Strip(5 * _POINT), *loose, replace(lines[-1], clings=False)]
        case Grid():
            return _captioned(block.caption, _table(block))
        case Picture():
            style = block.styled(style)
            height = picture_size(block.figure, locale, style).height() * _CM
            return _captioned(block.caption, [_figure(block, locale, style, height)])


def _captioned(caption: Caption, content: list[_Strip]) -> list[_Strip]:
    note = _Words(f"{caption.note_word} {caption.note}", 8.5, MUTED, slanted=len(caption.note_word))
    return [
        _Strip(12 * _POINT),
        *_Words(f"{caption.kind} {caption.number}", 9.5, bold=True).strips(),
        *_Words(caption.title, 9.5, slanted=len(caption.title)).strips(),
        _Strip(5 * _POINT),
        *content,
        _Strip(4 * _POINT),
        *(note.strips() if caption.note else []),
        _Strip(2 * _POINT, clings=False),
    ]


def _figure(picture: Picture, locale: Locale, style: PictureStyle, height: float) -> _Strip:
    place = QRectF((_WIDTH - picture.width * _CM) / 2, 0, picture.width * _CM, height)
    return _Strip(
        height,
        lambda painter: paint(picture.figure, locale, painter, place, style),
        squeezed=partial(_figure, picture, locale, style),
    )


def _table(grid: Grid) -> list[_Strip]:
    padding, width = model.PADDING * _CM, sum(grid.widths) * _CM

    def row(line: list[str], margin: float, low: bool = False) -> _Strip:
        cells = [
            _Words(text, grid.points, width=room * _CM - 2 * padding, align=_RIGHT if numeric else _LEFT, leading=1.2)
            for text, room, numeric in zip(line, grid.widths, grid.numeric, strict=True)
        ]
        height = max(cell.height for cell in cells)

        def draw(painter: QPainter) -> None:
            for place, cell in enumerate(cells):
                cell.draw(painter, sum(grid.widths[:place]) * _CM + padding, margin + low * (height - cell.height))

        return _Strip(height + 2 * margin, draw)

    head, *body = grid.lines
    rows = [row(line, 1.4 * _POINT) for line in body]
    top = [_rule(width, 0.9), row(head, 3 * _POINT, low=True), _rule(width, 0.5)]
    return [*top, _Strip(1.5 * _POINT), *rows, _Strip(1.5 * _POINT), _rule(width, 0.9)]


def _rule(width: float, points: float, colour: str = INK) -> _Strip:
    return _Strip(
        points * _POINT, lambda painter: painter.fillRect(QRectF(0, 0, width, points * _POINT), QColor(colour))
    )


_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


class _Words:
    """Plain text, broken into lines. Its first `slanted` characters are in italics."""

    def __init__(
        self,
        text: str,
        points: float,
        colour: str = INK,
        *,
        bold: bool = False,
        slanted: int = 0,
        width: float = _WIDTH,
        align: Qt.AlignmentFlag = _LEFT,
        leading: float = 1.35,
    ) -> None:
        face = font(round(points * _POINT), bold=bold, tabular=align == _RIGHT)
        face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        self._layout, self._colour, self._step = QTextLayout(text, face), QColor(colour), points * _POINT * leading
        option = QTextOption(align)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)
        if slanted:
            italics, style = QTextLayout.FormatRange(), QTextCharFormat()
            style.setFontItalic(True)
            italics.start, italics.length, italics.format = 0, slanted, style
            self._layout.setFormats([italics])
        self._layout.beginLayout()
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, (self._step - line.height()) / 2))
        self._layout.endLayout()
        self.height = self._layout.lineCount() * self._step

    def strips(self) -> list[_Strip]:
        return [_Strip(self._step, partial(self._draw_line, line, 0, 0)) for line in range(self._layout.lineCount())]

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        for line in range(self._layout.lineCount()):
            self._draw_line(line, x, y + line * self._step, painter)

    def _draw_line(self, line: int, x: float, y: float, painter: QPainter) -> None:
        painter.setPen(self._colour)
        self._layout.lineAt(line).draw(painter, QPointF(x, y))
