"""Where words go inside the frame. No two ever overlap: they move aside, and then the least important give way."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Ints
from engine.figures import Arrows, Bars, Caption, Figure, Ink, Items, Points, Rule

from .crowding import Crowding
from .look import EM, SMALL, Look, faded, pen
from .marks import BAR_SHARE, FEW, Marks, bar_edges, positions, rule_line
from .spreading import Wishes, overlaps, spread

_HEIGHT = 14.0
_MOST_TRIED = 120
_MOST_IN_A_CROWD = 40
_SHORTEST_LEADER = 7.0


def label_room(frame_width: float) -> float:
    return min(max(0.36 * frame_width, 9 * EM), 19 * EM, frame_width - 6)


@dataclass(eq=False)
class Tag:
    """Words that belong to a place."""

    text: str
    anchor: QPointF
    colour: QColor
    size: int = EM
    # The mark and the position in it of the item that is named, if any.
    item: tuple[Items, int] | None = None
    # How far to stand off the anchor, and the angle to prefer, clockwise from the right.
    clearance: float = 0.0
    turn: float = -math.pi / 4
    box: QRectF | None = None

    @property
    def key(self) -> tuple[str, int] | None:
        if self.item is None or (ids := self.item[0].ids) is None:
            return None
        return ids.kind, int(ids.values[self.item[1]])

    def draw(self, painter: QPainter, look: Look) -> None:
        assert self.box is not None
        middle = self.box.center()
        if self.item is not None and isinstance(self.item[0], Bars):
            # A line that would run through a bar's number is broken around it.
            painter.fillRect(
                self.box.adjusted(-2.5, -1, 2.5, 1) if self.item[0].horizontal else self.box, QColor(look.theme.page)
            )
        look.write(painter, self.text, middle.x(), middle.y(), self.colour, align=0.5, size=self.size, halo=True)

    def draw_leader(self, painter: QPainter) -> None:
        assert self.box is not None
        box, at = self.box, self.anchor
        line = QLineF(
            QPointF(min(max(at.x(), box.left()), box.right()), min(max(at.y(), box.top() + 2), box.bottom() - 2)), at
        )
        if self.item is not None and line.length() - self.clearance > _SHORTEST_LEADER:
            line.setLength(line.length() - self.clearance + 1)
            painter.setPen(pen(faded(self.colour, 0.65), 0.7))
            painter.drawLine(line)


def _edges(box: QRectF) -> list[float]:
    return [box.left(), box.top(), box.right(), box.bottom()]


class Habit(NamedTuple):
    """The places that labels chose in the last drawing. They lean to them, or keep to them if `firm`."""

    choices: dict[Hashable, int]
    firm: bool


class Placement:
    """The tags of one drawing."""

    def __init__(self, figure: Figure, marks: Marks, legend: QRectF | None, habit: Habit) -> None:
        self._figure, self._marks, self._look, self._frame = figure, marks, marks.look, marks.frame
        self._taken = [] if legend is None else [_edges(legend)]
        self._habit = habit
        self.choices: dict[Hashable, int] = {}
        self.tags: list[Tag] = []
        self._crowding: Crowding | None = None
        for mark in figure.marks:
            if isinstance(mark, Caption):
                self._caption(mark)
        for mark in figure.marks:
            if isinstance(mark, Bars) and mark.labelled:
                self._bar_labels(mark)
        for mark in figure.marks:
            if isinstance(mark, Rule) and mark.label is not None:
                self._rule_label(mark)
        # Variables are fewer than rows and say more, so they choose first.
        named = sorted((m for m in figure.marks if isinstance(m, Points | Arrows)), key=lambda m: isinstance(m, Points))
        tags = [tag for mark in named for tag in self._item_tags(mark)]
        self._spread([tag for tag in tags if not self._pin(tag)])

    def draw(self, painter: QPainter) -> None:
        for tag in self.tags:
            tag.draw_leader(painter)
        for tag in self.tags:
            tag.draw(painter, self._look)

    def crowding(self) -> Crowding:
        self._crowding = self._crowding or Crowding(self._figure.marks, self._frame, self._marks.memo)
        return self._crowding

    def _box(self, tag: Tag, middle: QPointF) -> QRectF:
        """The tag's box about a middle, moved inside the frame."""
        frame, width = self._frame, self._look.width(tag.text, tag.size) + 4
        left = max(min(middle.x() - width / 2, frame.right - width - 1), frame.left + 1)
        return QRectF(
            left, max(min(middle.y() - _HEIGHT / 2, frame.bottom - _HEIGHT - 1), frame.top + 1), width, _HEIGHT
        )

    def _free(self, box: QRectF) -> bool:
        return not (self._taken and overlaps(np.array([_edges(box)]), np.array(self._taken))[0])

    def _keep(self, tag: Tag, box: QRectF) -> None:
        tag.box = box
        self.tags.append(tag)
        self._taken.append(_edges(box))

    def _in_frame(self, at: QPointF) -> bool:
        return math.isfinite(at.x() + at.y()) and self._frame.rect.adjusted(-1, -1, 1, 1).contains(at)

    def _caption(self, mark: Caption) -> None:
        frame = self._frame
        tag = Tag(
            self._look.words(mark.text, frame.width - 6), frame.point(mark.x, mark.y), self._look.colour(mark.ink)
        )
        if not self._in_frame(tag.anchor):
            return
        middle = QPointF(tag.anchor)
        way = (
            frame.point(*mark.towards) - frame.point(0, 0)
            if self._figure.plane
            else QPointF(mark.towards[0], -mark.towards[1])
        )
        if length := math.hypot(way.x(), way.y()):
            # Stand clear of a marker at the same place, such as a handle's ring.
            gap = 4 + max(self._marker_sizes_at(mark.x, mark.y), default=0.0) / 2
            x, y = way.x() / length, way.y() / length
            half = self._look.width(tag.text) / 2 + 2
            middle += QPointF(
                x * gap + half * max(-1, min(1, 1.5 * x)), y * gap + _HEIGHT / 2 * max(-1, min(1, 1.5 * y))
            )
        boxes = [
            self._box(tag, middle + QPointF(0, shift * (_HEIGHT + 0.5)))
            for shift in (0, -0.5, 0.5, -1, 1, -2, 2, -3, 3)
        ]
        self._keep(tag, next(filter(self._free, boxes), boxes[0]))

    def _marker_sizes_at(self, x: float, y: float) -> list[float]:
        return [
            size
            for mark, (items, sizes) in self._marks.markers.items()
            if isinstance(mark, Points)
            for size in sizes[(mark.x[items] == x) & (mark.y[items] == y)]
        ]

    def _rule_label(self, mark: Rule) -> None:
        line = rule_line(mark, self._frame)
        if mark.label is None or not self._in_frame(line.center()):
            return
        tag = Tag(
            self._look.words(mark.label, self._frame.width - 6, SMALL), line.p2(), self._look.colour(mark.ink), SMALL
        )
        if mark.axis == "y":
            aside, shares = QPointF(0, -_HEIGHT / 2 - 2), (1.0, 0.75, 0.5, 0.25, 0.0)
        else:
            aside, shares = QPointF(self._look.width(tag.text, SMALL) / 2 + 5, 0), (0.0, 0.1, 0.3, 0.6, 1.0)
        boxes = [self._box(tag, line.pointAt(share) + aside * side) for share in shares for side in (1, -1)]
        if boxes := list(filter(self._free, boxes)):
            ink = self.crowding().under(np.array([_edges(box.adjusted(0, 2, 0, -2)) for box in boxes]))
            self._keep(tag, boxes[int(np.argmin(ink + 0.05 * np.arange(len(boxes))))])

    def _bar_labels(self, mark: Bars) -> None:
        frame = self._frame
        left, top, right, bottom = bar_edges(mark, frame, self._marks.memo)
        across, down = frame.across(mark.x), frame.down(mark.y)
        items = np.flatnonzero(frame.holds(across, down))
        if mark.labels is None or not 0 < len(items) <= _MOST_TRIED:
            return
        look = self._look
        texts = [self._look.words(mark.labels[item], label_room(frame.width), SMALL) for item in items.tolist()]
        pitch = float((bottom - top if mark.horizontal else right - left)[items[0]]) / BAR_SHARE

        def needed(size: int) -> float:
            return size + 1 if mark.horizontal else max(look.width(text, size) for text in texts) + 1

        size = next((size for size in (SMALL, SMALL - 1) if needed(size) <= pitch), SMALL - 2)
        bars = np.column_stack([left, top, right, bottom])[items]
        for item, text in zip(items.tolist(), texts, strict=True):
            tag = Tag(text, QPointF(across[item], down[item]), look.colour(Ink.TEXT), size, (mark, item), math.inf)
            box = QRectF(0, 0, look.width(text, size) + 1, size + 1)
            if mark.horizontal:
                asides = [QPointF(math.copysign(box.width() / 2 + 4, across[item] - frame.across(0.0)), 0)]
            else:
                # A label wider than its bar may lean over a shorter neighbour.
                lean = max(box.width() - pitch, 0) / 2
                rise = math.copysign(box.height() / 2 + 2, frame.down(0.0) - down[item])
                asides = [QPointF(way * lean, -rise) for way in (0, 1, -1) if lean < pitch / 2]
            for aside in asides:
                box.moveCenter(tag.anchor + aside)
                if not mark.horizontal:
                    self._lift_over_rules(box)
                if frame.rect.contains(box) and self._free(box) and not overlaps(np.array([_edges(box)]), bars)[0]:
                    self._keep(tag, box)
                    break

    def _lift_over_rules(self, box: QRectF) -> None:
        for mark in self._figure.marks:
            if isinstance(mark, Rule) and mark.axis == "y" and box.top() < self._frame.down(mark.at) < box.bottom() + 1:
                box.moveBottom(self._frame.down(mark.at) - 1.5)

    def _item_tags(self, mark: Points | Arrows) -> list[Tag]:
        selected = self._marks.selected(mark)
        if mark.labels is None or not (mark.labelled or 0 < len(selected) <= FEW):
            return []
        frame, colours, look = self._frame, self._marks.colouring(mark), self._look
        first = np.r_[selected[:_MOST_TRIED], self._moved(mark)]
        items = np.r_[first, self._ranked(mark)] if mark.labelled else selected
        items = items[frame.holds(frame.across(mark.x[items]), frame.down(mark.y[items]))]
        # Among very many items, a wall of names would hide the pattern.
        items = items[: _MOST_TRIED if len(items) <= _MOST_TRIED else _MOST_IN_A_CROWD]
        _, sizes = self._marks.markers.get(mark, (None, np.zeros(1)))
        radius, ringed = float(sizes.max(initial=3)) / 2, set(selected.tolist() if len(selected) <= FEW else ())
        # Rows, active or not, share one size, and so do variables.
        alike = sum(len(other.x) for other in self._figure.marks if isinstance(other, type(mark)) and other.labelled)
        size = SMALL - 1 if frame.cramped else EM if alike <= 20 else SMALL
        tags, origin = [], frame.point(0, 0)
        for item, colour in dict(zip(items.tolist(), colours.of(items), strict=True)).items():
            at = frame.point(mark.x[item], mark.y[item])
            tag = Tag(
                look.words(mark.labels[item], label_room(frame.width), size),
                at,
                self._ink(mark, colour),
                size,
                (mark, item),
            )
            if isinstance(mark, Arrows):
                tag.clearance, tag.turn = 3.0, math.atan2(at.y() - origin.y(), at.x() - origin.x())
            else:
                tag.clearance = radius + (5.5 if item in ringed else 1.0)
            if tag.text:
                tags.append(tag)
        return tags

    def _ink(self, mark: Points | Arrows, colour: QColor) -> QColor:
        """A label takes its item's colour where that tells it apart, mixed with the text's to be legible."""
        text = self._look.colour(Ink.TEXT)
        if isinstance(mark.ink, int):
            return text
        if mark.colour is None and (isinstance(mark, Arrows) or mark.ink != Ink.ACCENT):
            return self._look.colour(Ink.MUTED if mark.ink == Ink.FAINT else mark.ink)
        if isinstance(mark, Points) and not any(isinstance(other, Arrows) for other in self._figure.marks):
            return text
        return QColor(
            *(round(0.68 * part(colour) + 0.32 * part(text)) for part in (QColor.red, QColor.green, QColor.blue))
        )

    def _moved(self, mark: Items) -> Ints:
        ids = mark.ids
        wanted = tuple(number for kind, number in self._figure.moved_labels if ids is not None and kind == ids.kind)
        if ids is None or not wanted:
            return np.empty(0, np.intp)
        return self._marks.memo.get(("moved", wanted), (ids.values,), lambda: positions(ids.values, np.array(wanted)))

    def _ranked(self, mark: Points | Arrows) -> Ints:
        """The items that may be labelled, most important first. Without a priority, the far ones are."""

        def best(items: Ints | slice, count: int) -> Ints:
            worth = mark.x[items] ** 2 + mark.y[items] ** 2 if mark.priority is None else mark.priority[items]
            top = np.argpartition(-worth, count)[:count] if len(worth) > count else np.arange(len(worth))
            return top[np.argsort(-worth[top], kind="stable")]

        if mark not in self._marks.clouds:
            return self._marks.memo.get(
                "ranks", (mark.x, mark.y, mark.priority), lambda: best(slice(None), len(mark.x))
            )
        items = self._marks.markers[mark][0]
        if self._marks.dense:
            overall = self._marks.memo.get(
                "best", (mark.x, mark.y, mark.priority), lambda: best(slice(None), _MOST_TRIED)
            )
            items = np.union1d(items, overall)
        return items[best(items, len(items))]

    def _pin(self, tag: Tag) -> bool:
        if tag.key is None or (offset := self._figure.moved_labels.get(tag.key)) is None:
            return False
        box = self._box(tag, tag.anchor + QPointF(*offset) * EM)
        if free := self._free(box):
            self._keep(tag, box)
        return free

    def _spread(self, tags: list[Tag]) -> None:
        if not tags:
            return
        x, y, width, height, clearance, turn = np.array(
            [
                (t.anchor.x(), t.anchor.y(), self._look.width(t.text, t.size) + 4, t.size + 2, t.clearance, t.turn)
                for t in tags
            ]
        ).T[..., None]
        is_arrow = np.array([[tag.item is not None and isinstance(tag.item[0], Arrows)] for tag in tags])
        wishes = Wishes(x, y, width, height, clearance, turn, is_arrow)
        names = [tag.key or tag.text for tag in tags]
        earlier = [self._habit.choices.get(name) for name in names]
        taken = np.array(self._taken).reshape(-1, 4)
        for index, choice, box in spread(wishes, self._frame, self.crowding, taken, earlier, firm=self._habit.firm):
            self.choices[names[index]] = choice
            self._keep(tags[index], box)
