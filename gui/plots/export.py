"""Figures as PNG, SVG and PDF. No widget is involved, so any thread may export once a QGuiApplication exists."""

import re
from dataclasses import replace

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from engine.figures import Figure, Ink, Mark, Panels, Points, Rule
from engine.picture import CM_PER_INCH, PictureStyle
from engine.problems import UserError
from engine.text import Locale, Text
from gui.theme import LIGHT

from .grid import grid_of, lay_out, rows_of
from .labels import Habit
from .legend import entries
from .look import EM, LINE, Look, one_line, smooth
from .marks import Emphasis
from .memo import Memo

_MOST_PIXELS = 150_000_000
_HEADING_SIZE = 14
_NARROWEST_PANEL = 20 * EM
# Ink on paper needs more contrast than light on a screen.
_PAPER = replace(LIGHT, muted="#4d5563", faint="#9aa1ad")
_GREY = replace(
    LIGHT,
    border="#dddddd",
    text="#000000",
    muted="#505050",
    faint="#a0a0a0",
    accent="#5a5a5a",
    signal="#000000",
    extra="#808080",
    groups=("#383838", "#a0a0a0", "#6c6c6c"),
)


def render(figure: Figure | Panels, locale: Locale, suffix: str, style: PictureStyle) -> bytes:
    """The file of a figure, for the suffix "png", "svg" or "pdf"."""
    size = picture_size(figure, locale, style)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    {"png": _png, "svg": _svg, "pdf": _pdf}[suffix](figure, locale, style, size, buffer)
    data = bytes(buffer.data().data())
    return _finish_svg(data, size) if suffix == "svg" else data


def picture_size(figure: Figure | Panels, locale: Locale, style: PictureStyle) -> QSizeF:
    """The width and height in centimetres."""
    per_cm = _units_per_cm(figure, style)
    width = style.width * per_cm
    height = _suitable_height(figure, locale, style, width) if style.height is None else style.height * per_cm
    _, rows, columns = grid_of(figure)
    if width / columns < 6 * EM or height / rows < 5 * EM:
        raise UserError(
            Text(
                "The picture is too small for text of {points:g} points. Make it larger or the text smaller.",
                points=style.font_size,
            )
        )
    return QSizeF(style.width, height / per_cm)


def paint(figure: Figure | Panels, locale: Locale, painter: QPainter, rect: QRectF, style: PictureStyle) -> None:
    """Draw into `rect`, which is taken to be `style.width` wide: that sets the size of the text within it."""
    per_cm = _units_per_cm(figure, style)
    scale = rect.width() / (style.width * per_cm)
    page = QRectF(0, 0, rect.width() / scale, rect.height() / scale)
    look = _look(figure, locale, style)
    painter.save()
    smooth(painter).translate(rect.topLeft())
    painter.scale(scale, scale)
    painter.fillRect(page, Qt.GlobalColor.white)
    heading = _heading(look, style, page.width())
    for index, line in enumerate(heading):
        look.write(
            painter,
            line,
            page.center().x(),
            12 + index * (LINE + 5),
            look.theme.text,
            align=0.5,
            size=_HEADING_SIZE,
            bold=True,
        )
    for plot in lay_out(_at_rest(figure), look, Memo(), page.adjusted(0, len(heading) * (LINE + 5), 0, 0), {}).values():
        plot.draw(painter, Emphasis(), Habit({}, False))
    painter.restore()


def _at_rest(figure: Figure | Panels) -> Figure | Panels:
    """Nothing can be dragged on paper, so a line that invites it turns quiet and a grip is left out."""

    def quiet(one: Figure) -> Figure:
        marks: list[Mark] = [
            replace(mark, ink=Ink.FAINT, handle=None) if isinstance(mark, Rule) and mark.handle else mark
            for mark in one.marks
            if not (isinstance(mark, Points) and mark.handle and mark.hollow)
        ]
        return replace(one, marks=marks)

    if isinstance(figure, Figure):
        return quiet(figure)
    return replace(figure, figures=[one and quiet(one) for one in figure.figures])


def _units_per_cm(figure: Figure | Panels, style: PictureStyle) -> float:
    """Text of the usual size shrinks by up to a third in narrow panels. Any other size is kept as it was asked for."""
    per_cm, columns = 72 / CM_PER_INCH * EM / style.font_size, grid_of(figure)[2]
    if columns == 1 or style.font_size != PictureStyle().font_size:
        return per_cm
    return min(max(per_cm, _NARROWEST_PANEL * columns / style.width), 1.5 * per_cm)


def _look(figure: Figure | Panels, locale: Locale, style: PictureStyle) -> Look:
    ratio = style.dpi / CM_PER_INCH / _units_per_cm(figure, style)
    return Look(_GREY if style.greyscale else _PAPER, locale, live=False, ratio=ratio, grey=style.greyscale)


def _heading(look: Look, style: PictureStyle, width: float) -> list[str]:
    return look.wrapped(style.title or "", width - 8, _HEADING_SIZE, True)[:3]


def _suitable_height(figure: Figure | Panels, locale: Locale, style: PictureStyle, width: float) -> float:
    look = _look(figure, locale, style)
    heading = len(_heading(look, style, width)) * (LINE + 5)
    if isinstance(figure, Panels):
        rows, cell = rows_of(figure), width / grid_of(figure)[2]
        heights = (max((_usual_height(one, cell) for one in row), default=0.0) for row in rows)
        return heading + sum(heights) * (0.8 if cell == width and len(rows) > 1 else 1.0) + 2 * LINE
    if figure.plane:
        # Offer more than enough, and take back what the plane leaves empty.
        offered = width + 6 * EM + LINE * len(entries(figure, look, Memo()))
        plot = lay_out(figure, look, Memo(), QRectF(0, 0, width, offered), {})[0]
        return heading + offered - plot.spare_height
    return heading + _usual_height(figure, width)


def _usual_height(figure: Figure, width: float) -> float:
    if figure.plane:
        return width
    if figure.y.ticks:
        return min(len(figure.y.ticks) * 1.4 * EM + 7 * EM, max(1.4 * width, 50 * EM))
    return max(0.6 * width, min(0.75 * width, 20 * EM))


def _png(figure: Figure | Panels, locale: Locale, style: PictureStyle, size: QSizeF, buffer: QBuffer) -> None:
    pixels = (size * (style.dpi / CM_PER_INCH)).toSize()
    if pixels.width() * pixels.height() > _MOST_PIXELS or max(pixels.width(), pixels.height()) > 32_000:
        raise UserError(
            Text(
                "The picture would be {width} × {height} pixels, which is too large. Lower its size or its resolution.",
                width=pixels.width(),
                height=pixels.height(),
            )
        )
    # With an alpha channel, Qt smooths text in grey and not with a screen's coloured fringes.
    image = QImage(pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        paint(figure, locale, painter, QRectF(image.rect()), style)
    image.convertTo(QImage.Format.Format_Grayscale8 if style.greyscale else QImage.Format.Format_RGB32)
    image.setDotsPerMeterX(round(style.dpi / CM_PER_INCH * 100))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    image.save(buffer, "PNG")  # type: ignore[call-overload]


def _svg(figure: Figure | Panels, locale: Locale, style: PictureStyle, size: QSizeF, buffer: QBuffer) -> None:
    page = QRectF(QPointF(), size * _units_per_cm(figure, style))
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(page.size().toSize())
    generator.setViewBox(page)
    generator.setTitle(one_line(style.title or ""))
    generator.setDescription("")
    with QPainter(generator) as painter:
        paint(figure, locale, painter, page, style)


def _finish_svg(data: bytes, size: QSizeF) -> bytes:
    """State the exact size, which Qt rounds to pixels, and name fonts for readers who lack ours."""
    data = re.sub(
        rb'<svg width="[^"]*" height="[^"]*"',
        b'<svg width="%.6gcm" height="%.6gcm"' % (size.width(), size.height()),
        data,
        count=1,
    )
    # Qt starts a new element wherever the script changes, as in "pH λ". In another font the pieces would collide.
    data = re.sub(rb"</text>\s*<text [^>]*>", b"", data)
    return re.sub(rb'font-family="([^"]*)"', rb'font-family="\1, Helvetica, Arial, sans-serif"', data)


def _pdf(figure: Figure | Panels, locale: Locale, style: PictureStyle, size: QSizeF, buffer: QBuffer) -> None:
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(size * 10, QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(one_line(style.title or ""))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        paint(figure, locale, painter, QRectF(0, 0, writer.width(), writer.height()), style)
