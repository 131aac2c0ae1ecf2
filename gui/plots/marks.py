"""How each kind of mark is drawn."""

import math
from dataclasses import dataclass, field

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap, QPolygonF

from engine.arrays import Bools, Floats, Ints
from engine.figures import Arrows, Bars, Cells, Items, Line, Mark, Points, Rule, Scale

from .frame import Frame
from .heavy import Cloud, Heavy, Strands, path_through
from .look import SHAPES, Look, blank_image, faded, pen, smooth
from .memo import Memo
from .palette import Colouring, colouring, shapes, sizes

# Beyond this many points in view, their density is drawn.
MOST_MARKERS = 5_000
# Up to this many selected points get rings. Beyond it, the others are dimmed instead.
FEW = 12
# How much of the distance between bars a bar fills.
BAR_SHARE = 0.72
_DIMMED = 0.22
_USUAL_AREA = 450 * 400
_MOST_EXACT_MARKERS = 60
_MOST_SHAPES = 400
_MOST_VERTICES = 5_000
_LONGEST_WIDE_LINE = 12_000
_VERTICES_PER_PATH = 250
# In a file, lines stay real shapes until they would make it many megabytes long.
_MOST_IN_A_FILE = 100_000


@dataclass(frozen=True, eq=False)
class Emphasis:
    """What the window adds to a figure for the moment."""

    selected: dict[str, Ints] = field(default_factory=dict)
    shade: Scale | None = None


def is_of_rows(mark: Mark) -> bool:
    return isinstance(mark, Points) and mark.ids is not None and mark.ids.kind == "row"


def positions(ids: Ints, wanted: Ints) -> Ints:
    """Where the `wanted` ids are among `ids`. Ids are small whole numbers, so a table of them is quickest."""
    table = np.zeros(max(ids.max(initial=0), wanted.max(initial=0)) + 2, bool)
    table[wanted] = True
    return np.flatnonzero(table[ids])


def bar_thickness(mark: Bars, memo: Memo) -> float:
    places = mark.y if mark.horizontal else mark.x

    def measure() -> float:
        gaps = np.diff(np.unique(places[np.isfinite(places)]))
        # Bars stand at whole numbers, and those of another mark may fill this one's gaps.
        return BAR_SHARE * float(gaps.min(initial=1.0))

    return memo.get("thickness", (places,), measure)


def bar_edges(mark: Bars, frame: Frame, memo: Memo) -> tuple[Floats, Floats, Floats, Floats]:
    """The left, top, right and bottom of every bar."""
    half, zero = bar_thickness(mark, memo) / 2, np.zeros(len(mark.x))
    xs, ys = (
        ((zero, mark.x), (mark.y - half, mark.y + half))
        if mark.horizontal
        else ((mark.x - half, mark.x + half), (zero, mark.y))
    )
    across, down = [frame.across(x) for x in xs], [frame.down(y) for y in ys]
    return np.minimum(*across), np.minimum(*down), np.maximum(*across), np.maximum(*down)


def rule_line(mark: Rule, frame: Frame) -> QLineF:
    at = frame.point(mark.at, mark.at)
    return (
        QLineF(at.x(), frame.top, at.x(), frame.bottom)
        if mark.axis == "x"
        else QLineF(frame.left, at.y(), frame.right, at.y())
    )


def draw_arrow(painter: QPainter, line: QLineF, colour: QColor, width: float = 1.2, dashed: bool = False) -> None:
    if not (length := line.length()) > 0:
        return
    head = min(3 + 4 * width, 0.6 * length)
    back = (line.p1() - line.p2()) * (head / length)
    side = QPointF(-back.y(), back.x()) * 0.38
    painter.setPen(pen(colour, width, dashed))
    painter.drawLine(line.p1(), line.p2() + back * 0.9)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([line.p2(), line.p2() + back + side, line.p2() + back - side]))


class Marks:
    """One drawing of a figure's marks in one frame. It remembers what it drew, for labels and for the pointer."""

    def __init__(self, look: Look, memo: Memo, frame: Frame, emphasis: Emphasis, *, under_arrows: bool) -> None:
        self._under_arrows = under_arrows
        self.look, self.memo, self.frame, self.emphasis = look, memo, frame, emphasis
        self.heavy: list[Heavy] = []
        self.clouds: dict[Mark, Cloud] = {}
        # The points that were drawn as markers, and their diameters.
        self.markers: dict[Mark, tuple[Ints, Floats]] = {}

    @property
    def dense(self) -> bool:
        return any(cloud.latest is None or cloud.latest.image is not None for cloud in self.clouds.values())

    def selected(self, mark: Items) -> Ints:
        """The positions in the mark of its selected items."""
        ids = mark.ids
        if ids is None or not len(wanted := self.emphasis.selected.get(ids.kind, np.empty(0, np.intp))):
            return np.empty(0, np.intp)
        return self.memo.get("selected", (ids.values,), lambda: positions(ids.values, wanted), variant=wanted)

    def colouring(self, mark: Items) -> Colouring:
        return colouring(mark, self.look, self.memo, self.emphasis.shade if is_of_rows(mark) else None)

    def draw(self, painter: QPainter, mark: Mark) -> None:
        painter.save()
        # A marker on the very edge, such as one at an angle of zero, is drawn whole.
        spill = 10 if isinstance(mark, Points) and len(mark.x) <= _MOST_EXACT_MARKERS else 0
        painter.setClipRect(self.frame.rect.adjusted(-spill, -spill, spill, spill), Qt.ClipOperation.IntersectClip)
        match mark:
            case Points():
                self._points(painter, mark)
            case Arrows() | Bars():
                self._stems(painter, mark)
            case Line():
                self._line(painter, mark)
            case Rule():
                painter.setPen(pen(self.look.colour(mark.ink), 2.0 if mark.handle else 1.1, mark.dashed))
                painter.drawLine(rule_line(mark, self.frame))
            case Cells():
                self._cells(painter, mark)
        painter.restore()

    def _draw_heavy(self, painter: QPainter, heavy: Heavy) -> None:
        heavy.request(self.frame)
        heavy.draw(painter, self.frame)
        self.heavy.append(heavy)

    def _points(self, painter: QPainter, mark: Points) -> None:
        selected = self.selected(mark)
        many = mark.ids is not None and len(self.emphasis.selected.get(mark.ids.kind, ())) > FEW
        painter.setOpacity(_DIMMED if many else 1.0)
        items = self._in_view(painter, mark, None)
        # The number of points that would be as close together in a frame of the usual size.
        crowd = len(items) * max(_USUAL_AREA / (self.frame.width * self.frame.height), 1.0)
        if mark in self.clouds and self.dense:
            crowd = math.inf
        self.markers[mark] = items, sizes(mark, items, self.memo, crowd)
        self._markers(painter, mark, items, crowd)
        painter.setOpacity(1.0)
        if len(selected):
            items = self._in_view(painter, mark, selected)
            self._markers(painter, mark, items, crowd)
            if not many:
                for item, size in zip(items, sizes(mark, items, self.memo, crowd), strict=True):
                    self.ring(painter, self.frame.point(mark.x[item], mark.y[item]), size)

    def ring(self, painter: QPainter, at: QPointF, size: float) -> None:
        painter.setPen(pen(self.look.theme.text, 1.8))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(at, size / 2 + 4, size / 2 + 4)

    def _in_view(self, painter: QPainter, mark: Points, only: Ints | None) -> Ints:
        """The points that need markers, after drawing the density of the rest."""
        if len(mark.x if only is None else only) <= MOST_MARKERS:
            items = np.arange(len(mark.x)) if only is None else only
            return items[self.frame.holds(self.frame.across(mark.x[items]), self.frame.down(mark.y[items]))]
        cloud = self.memo.get(
            ("cloud", only is None),
            (mark.x, mark.y),
            lambda: Cloud(self.look, mark.x, mark.y, MOST_MARKERS, only),
            variant=only,
        )
        cloud.colour(self.colouring(mark))
        self._draw_heavy(painter, cloud)
        if only is None:
            self.clouds[mark] = cloud
        return np.empty(0, np.intp) if cloud.latest is None else cloud.latest.markers

    def _markers(self, painter: QPainter, mark: Points, items: Ints, crowd: float) -> None:
        colours = self.colouring(mark)
        across, down = self.frame.across(mark.x[items]), self.frame.down(mark.y[items])
        codes, forms = colours.codes(items), shapes(mark, items)
        diameters = sizes(mark, items, self.memo, crowd)
        # A crowd recedes under a biplot's arrows and their names.
        some, many = (0.7, 0.4) if self._under_arrows and crowd < math.inf else (0.8, 0.65)
        opacity = 1.0 if crowd <= _MOST_EXACT_MARKERS else some if crowd <= 1500 else many

        def draw(target: QPainter, index: int, at: QPointF) -> None:
            colour = faded(colours.colours[codes[index]], opacity)
            self.look.draw_marker(target, at, colour, int(forms[index]), float(diameters[index]), mark.hollow)

        if not self.look.live or len(items) <= _MOST_EXACT_MARKERS:
            for index in range(len(items)):
                draw(painter, index, QPointF(across[index], down[index]))
            return
        # One sheet holds each different marker once, and a single call stamps them all.
        rgba = np.array([colour.rgb() for colour in colours.colours], np.int64)[codes]
        kinds, firsts, which = np.unique((rgba * SHAPES + forms) * 256 + (2 * diameters).astype(int), True, True)
        ratio = self.look.ratio
        side = int(diameters.max() * 1.5 * ratio) + 3

        def stamps() -> QPixmap:
            image = blank_image(side * min(len(kinds), 64), side * (len(kinds) // 64 + 1), 1)
            with QPainter(image) as target:
                smooth(target).scale(ratio, ratio)
                for place, index in enumerate(firsts):
                    draw(target, index, QPointF(place % 64 + 0.5, place // 64 + 0.5) * (side / ratio))
            return QPixmap.fromImage(image)

        sheet = self.look.sheet((kinds.tobytes(), ratio, opacity, mark.hollow), stamps)
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(items))
        table = fragments.ndarray()
        table[:, :4] = np.column_stack([across, down, which % 64 * side, which // 64 * side])
        table[:, 4:] = side, side, 1 / ratio, 1 / ratio, 0, 1
        painter.drawPixmapFragments(*fragments.drawargs(), sheet)  # type: ignore[call-arg]

    def _stems(self, painter: QPainter, mark: Arrows | Bars) -> None:
        """Arrows and bars both run from zero to their values, and both become hairlines in their thousands."""
        selected, colours = self.selected(mark), self.colouring(mark)
        painter.setOpacity(0.35 if len(selected) else 1.0)
        self._some_stems(painter, mark, colours, None)
        painter.setOpacity(1.0)
        if len(selected):
            self._some_stems(painter, mark, colours, selected)

    def _some_stems(self, painter: QPainter, mark: Arrows | Bars, colours: Colouring, only: Ints | None) -> None:
        items = np.arange(len(mark.x)) if only is None else only
        items = items[np.isfinite(mark.x[items] + mark.y[items])]
        if isinstance(mark, Bars):
            left, top, right, bottom = (edge[items] for edge in bar_edges(mark, self.frame, self.memo))
            frame = self.frame
            seen: Bools = (right > frame.left) & (left < frame.right) & (bottom > frame.top) & (top < frame.bottom)
            if seen.sum() <= (_MOST_SHAPES if self.look.live else 10 * _MOST_SHAPES):
                for index, colour in zip(np.flatnonzero(seen), colours.of(items[seen]), strict=True):
                    box = QRectF(QPointF(left[index], top[index]), QPointF(right[index], bottom[index]))
                    painter.fillRect(box & frame.rect, colour)
                return
        elif len(items) <= (_MOST_SHAPES if self.look.live else 10 * _MOST_SHAPES):
            width = 1.8 if only is not None else 0.7 if len(items) > 60 else 0.9 if self.frame.cramped else 1.2
            for item, colour in zip(items, colours.of(items), strict=True):
                line = QLineF(self.frame.point(0, 0), self.frame.point(mark.x[item], mark.y[item]))
                draw_arrow(painter, line, colour, width, mark.dashed)
            return
        strands = self.memo.get(
            ("stems", only is None),
            (mark.x, mark.y, colours),
            lambda: Strands(self.look, _hairs(mark, colours, items)),
            variant=only,
        )
        self._draw_heavy(painter, strands)

    def _line(self, painter: QPainter, mark: Line) -> None:
        colour = self.look.colour(mark.ink)
        if not mark.filled and self._is_heavy(mark):
            parts = [(colour, mark.x, mark.y)]
            self._draw_heavy(
                painter, self.memo.get(("line", mark.ink), (mark.x, mark.y), lambda: Strands(self.look, parts))
            )
            return
        across, down = self.frame.across(mark.x), self.frame.down(mark.y)
        if mark.filled:
            outline = path_through(across, down)
            outline.closeSubpath()
            painter.fillPath(outline, faded(colour, 0.08))
            painter.strokePath(outline, pen(faded(colour, 0.65), mark.width, mark.dashed))
            return
        # The time to stroke a path grows with the square of its crossings.
        for start in range(0, len(across) - 1, _VERTICES_PER_PATH):
            part = slice(start, start + _VERTICES_PER_PATH + 1)
            painter.strokePath(path_through(across[part], down[part]), pen(colour, mark.width, mark.dashed))

    def _is_heavy(self, mark: Line) -> bool:
        if not self.look.live:
            return len(mark.x) > _MOST_IN_A_FILE
        if len(mark.x) > _MOST_VERTICES:
            return True
        frame = self.frame
        across = frame.across(mark.x).clip(frame.left, frame.right)
        down = frame.down(mark.y).clip(frame.top, frame.bottom)
        return bool(np.nansum(np.hypot(np.diff(across), np.diff(down))) > _LONGEST_WIDE_LINE)

    def _cells(self, painter: QPainter, mark: Cells) -> None:
        if not mark.values.size:
            return
        colour = self.look.colour(mark.ink)
        tints = np.clip(np.nan_to_num(mark.values), 0, 1)[..., None]
        pixels = np.ascontiguousarray(tints * [colour.blue(), colour.green(), colour.red(), 255], np.uint8)
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32_Premultiplied)
        x0, y0, x1, y1 = mark.box
        # The first row lies at y0 and the first column at x0, whichever way the axes run.
        first, last = self.frame.point(x0, y0), self.frame.point(x1, y1)
        if not self.look.live:
            # Viewers of vector files would blur a small image as they enlarge it.
            image = image.scaled(
                image.width() * max(1, 1200 // image.width()), image.height() * max(1, 1200 // image.height())
            )
        painter.translate(first)
        painter.scale((last.x() - first.x()) / image.width(), (last.y() - first.y()) / image.height())
        painter.drawImage(0, 0, image.copy())


def _hairs(mark: Arrows | Bars, colours: Colouring, items: Ints) -> list[tuple[QColor, Floats, Floats]]:
    codes = colours.codes(items)
    upright, lying = (isinstance(mark, Bars) and mark.horizontal is way for way in (False, True))
    parts = []
    for code in np.unique(codes):
        x, y = mark.x[items[codes == code]], mark.y[items[codes == code]]
        gap = np.full(len(x), np.nan)
        colour = faded(colours.colours[code], 0.4 if isinstance(mark, Arrows) else 1.0)
        parts.append(
            (colour, np.column_stack([x * upright, x, gap]).ravel(), np.column_stack([y * lying, y, gap]).ravel())
        )
    return parts
