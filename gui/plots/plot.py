"""One Figure, laid out in a rectangle and drawn with a QPainter. It needs no widget, so any thread can use it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from engine.figures import Arrows, Figure, Points, Scale
from engine.text import Text

from .axes import Axes
from .crowding import Crowding
from .fitting import Extent
from .frame import Frame, Limits
from .labels import Habit, Placement
from .legend import Entry, Legend, colour_key
from .look import EM, LINE, Look
from .marks import MOST_MARKERS, Emphasis, Marks, is_of_rows
from .memo import Memo

TITLE_SIZE = 13
_CROWD = 1_000
_NOTE_SIZE = 10
_NOTE_LINE = 13


class Plot:
    def __init__(
        self,
        figure: Figure,
        look: Look,
        memo: Memo,
        rect: QRectF,
        key: list[Entry],
        held: "Plot | None",
        *,
        is_panel: bool,
    ) -> None:
        """A plot that is `held` lends its frame and its legend's place, so that nothing shifts under a drag."""
        self.figure, self.look, self.memo, self.rect = figure, look, memo, rect
        self._is_panel = is_panel
        # What the user has zoomed or panned to.
        self.limits: Limits | None = None
        self.marks: Marks | None = None
        self.placement: Placement | None = None
        area = rect.adjusted(3, 2, -3, -2)
        self._title = [] if figure.title is None else look.wrapped(figure.title, area.width(), TITLE_SIZE, True)[:3]
        self._note = [] if figure.note is None else look.wrapped(figure.note, area.width(), _NOTE_SIZE)
        self._density_note = self._describe_density(area.width())
        self._extent: Extent = Extent(figure, look, memo, area, fills=self._is_panel) if held is None else held._extent
        notes = len(self._note) + len(self._density_note)
        area.adjust(0, len(self._title) * (LINE + 3), 0, -notes * _NOTE_LINE - 3 * bool(notes))
        self._area = area
        self.axes = Axes(figure, look, area)
        self.home: Frame
        self.legend: Legend | None
        if held is not None:
            self.home, self.legend = held.home, held.legend
            self._margins = self.axes.margins(self.home, at_home=True)
        else:
            self.home = self._fit(area)
            self.legend = self._place_legend(key) if key else None

    @property
    def frame(self) -> Frame:
        if self.limits is None:
            return self.home
        frame = replace(self.home, limits=self.limits)
        if self.figure.plane:
            x0, x1, y0, y1 = self.limits
            half = math.copysign((x1 - x0) * frame.height / frame.width / 2, y1 - y0)
            frame = replace(frame, limits=(x0, x1, (y0 + y1) / 2 - half, (y0 + y1) / 2 + half))
        return frame

    @property
    def bounds(self) -> QRectF:
        """All that it draws on. A legend that panels share lies outside the rectangle."""
        return self.rect if self.legend is None else self.rect | self.legend.box

    def holds(self, at: QPointF) -> bool:
        return self.rect.contains(at) or (self.legend is not None and self.legend.box.contains(at))

    def move_frame(self, box: QRectF) -> None:
        self.home = self._extent.frame(box)
        self._margins = self.axes.margins(self.home, at_home=True)
        if self.legend is not None and self.legend.inside:
            self.legend.origin = self._emptiest_corner(self.legend.size)[0]

    @property
    def used(self) -> QRectF:
        """The part of the rectangle that the axes and the legend take."""
        box = self.home.rect + self._margins
        return box if self.legend is None else box | (self.legend.box & self.rect)

    @property
    def spare_height(self) -> float:
        return max(self._area.height() - self.used.height(), 0.0)

    def draw(self, painter: QPainter, emphasis: Emphasis, habit: Habit) -> None:
        look, frame = self.look, self.frame
        if self.limits is not None:
            # Longer tick names take their room from the frame, and leave the marks where they are.
            extra = self.axes.margins(frame, at_home=False) - self._margins
            frame = frame.cropped(
                frame.rect
                - QMarginsF(*(min(max(side, 0), frame.width / 3) for side in (extra.left(), 0, extra.right(), 0)))
            )
        self.axes.draw(painter, frame)
        under_arrows = any(isinstance(mark, Arrows) and mark.ids is not None for mark in self.figure.marks)
        self.marks = Marks(look, self.memo, frame, emphasis, under_arrows=under_arrows)
        # A crowd goes to the back, or it would bury the lines that are drawn through it.
        for mark in sorted(self.figure.marks, key=lambda mark: not (isinstance(mark, Points) and len(mark.x) > _CROWD)):
            self.marks.draw(painter, mark)
        covered = self.legend.box if self.legend is not None and self.legend.inside else None
        self.placement = Placement(self.figure, self.marks, covered, habit)
        self.placement.draw(painter)
        if self.legend is not None:
            self.legend.draw(painter)
        if emphasis.shade is not None and any(map(is_of_rows, self.figure.marks)):
            self._draw_shade_key(painter, emphasis.shade, self.placement)
        self._write_lines(painter, self._title, self.rect.top() + 9, LINE + 3, look.theme.text, TITLE_SIZE, bold=True)
        notes = self._note + (self._density_note if self.marks.dense else [])
        self._write_lines(painter, notes, self.used.bottom() + 10, _NOTE_LINE, look.theme.muted, _NOTE_SIZE, bold=False)

    def _draw_shade_key(self, painter: QPainter, shade: Scale, placement: Placement) -> None:
        key = Legend(colour_key(shade, self.look, Memo()), self.look, QSizeF(14 * EM, 6 * EM))
        taken = [tag.box for tag in placement.tags if tag.box] + ([self.legend.box] if self.legend else [])
        key.origin, key.inside = self._emptiest_corner(key.size, taken)[0], True
        key.draw(painter)

    def _write_lines(
        self, painter: QPainter, lines: list[str], top: float, pitch: float, colour: str, size: int, *, bold: bool
    ) -> None:
        widest = max((self.look.width(line, size, bold) for line in lines), default=0)
        left = self._area.left() if self._is_panel else min(self.used.left(), self._area.right() - widest)
        for index, line in enumerate(lines):
            self.look.write(painter, line, left, top + index * pitch, colour, size=size, bold=bold)

    def _describe_density(self, room: float) -> list[str]:
        count = max((len(mark.x) for mark in self.figure.marks if isinstance(mark, Points)), default=0)
        if count <= MOST_MARKERS:
            return []
        return self.look.wrapped(Text("Shading shows the density of all {n} points.", n=count), room, _NOTE_SIZE)

    def _fit(self, area: QRectF) -> Frame:
        frame = self._extent.frame(area - QMarginsF(40, 7, 8, 36))
        margins = QMarginsF()
        # Ticks depend on the frame, and the frame on the ticks' widths. Margins only grow, so this ends.
        while (needed := self.axes.margins(frame, at_home=True) | margins) != margins:
            margins = needed
            frame = self._extent.frame(area - margins)
        self._margins = margins
        return frame

    def _place_legend(self, found: list[Entry]) -> Legend:
        area, home = self._area, self.home
        legend = Legend(found, self.look, QSizeF(0.8 * home.width, 0.75 * home.height))
        corner, hidden = self._emptiest_corner(legend.size)
        if legend.complete and len(found) <= 12 and hidden < 0.25:
            legend.origin, legend.inside = corner, True
            return legend
        beside = Legend(found, self.look, QSizeF(max(0.36 * area.width(), 10 * EM), area.height()))
        under = Legend(
            found,
            self.look,
            QSizeF(area.width(), max(0.3 * area.height(), area.height() - 0.7 * area.width(), 4 * EM)),
            lying=True,
        )
        rooms = {
            beside: area.adjusted(0, 0, -beside.size.width(), 0),
            under: area.adjusted(0, 0, 0, -under.size.height()),
        }

        def merit(option: Legend) -> tuple[bool, int, float]:
            frame = self._fit(rooms[option])
            x0, x1, y0, y1 = frame.limits
            return option.complete, len(option.cells), frame.width / abs(x1 - x0) * frame.height / abs(y1 - y0)

        legend = max(rooms, key=merit)
        self.home = home = self._fit(rooms[legend])
        if legend is beside:
            top = max(min(home.top - 6, area.bottom() - legend.size.height()), area.top())
            legend.origin = QPointF(home.right + self._margins.right(), top)
        else:
            left = min(home.rect.center().x() - legend.size.width() / 2, area.right() - legend.size.width())
            legend.origin = QPointF(max(left, area.left()), home.bottom + self._margins.bottom())
        return legend

    def _emptiest_corner(self, size: QSizeF, taken: Sequence[QRectF] = ()) -> tuple[QPointF, float]:
        """Where a box hides least, and how much."""
        inner = self.home.rect.adjusted(6, 6, -6 - size.width(), -6 - size.height())
        corners = [inner.topRight(), inner.bottomRight(), inner.topLeft(), inner.bottomLeft()]
        boxes = np.array(
            [[at.x() - 5, at.y() - 5, at.x() + size.width() + 5, at.y() + size.height() + 5] for at in corners]
        )
        marks, home = self.figure.marks, self.home
        crowding = self.memo.get("crowding", (marks,), lambda: Crowding(marks, home, self.memo), variant=home)
        ink = crowding.under(boxes).round(2)
        ink += [1000 * sum(map(QRectF(corner, size).intersects, taken)) for corner in corners]
        return corners[int(ink.argmin())], float(ink.min())
