"""The search for free places: each label in turn takes the cheapest of those on rings around its item."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from engine.arrays import Bools, Floats

from .crowding import Crowding
from .frame import Frame, to_segments

_DIRECTIONS = 16
_RINGS = np.repeat([0.0, 9.0, 20.0, 34.0, 52.0, 74.0], _DIRECTIONS)
_TURNS = np.arange(len(_RINGS)) * 2 * math.pi / _DIRECTIONS
# So many of the first labels are worth any free place.
_FAVOURED = 12
# Labels that covered more of the frame than this would bury the marks.
_MOST_COVER = 0.24


class Wishes(NamedTuple):
    """Columns (labels × 1), the most important label first."""

    x: Floats
    y: Floats
    width: Floats
    height: Floats
    clearance: Floats
    turn: Floats
    is_arrow: Bools


def overlaps(boxes: NDArray[np.floating], others: NDArray[np.floating]) -> Bools:
    """Whether each box meets any of the others. Boxes are rows of left, top, right and bottom."""
    left, top, right, bottom = boxes.T[..., None]
    met = (left < others[:, 2]) & (right > others[:, 0]) & (top < others[:, 3]) & (bottom > others[:, 1])
    return np.asarray(met.any(1))


def spread(
    wishes: Wishes,
    frame: Frame,
    crowding: Callable[[], Crowding],
    taken: Floats,
    earlier: list[int | None],
    *,
    firm: bool,
) -> Iterator[tuple[int, int, QRectF]]:
    """Each label that finds room, with the number of its place and its box. `earlier` places are preferred."""
    boxes, leaders, barred = _places(wishes, frame)
    # Weighing the places is most of the work, and labels that keep theirs have no need of it.
    cost = cache(lambda: np.where(barred, np.inf, _costs(boxes, wishes, frame, crowding())))
    drawn_leaders, room = np.empty((0, 4)), _MOST_COVER * frame.width * frame.height
    # During a drag, the labels that are already there go first, so that a newcomer cannot push one away.
    for index in sorted(range(len(earlier)), key=lambda index: firm and earlier[index] is None):
        choice = earlier[index]
        if not firm or choice is None or barred[index, choice] or overlaps(boxes[index, choice][None], taken)[0]:
            costs = cost()[index]
            if choice is not None:
                costs[choice] -= 0.4
            costs[overlaps(boxes[index], taken)] = np.inf
            choice = int(costs.argmin())
            if costs[choice] == np.inf:
                continue
            if _RINGS[choice] > 0 or len(drawn_leaders):
                free = np.flatnonzero(costs < costs[choice] + 5)
                crossing = overlaps(leaders[index, free].reshape(-1, 4), taken).reshape(len(free), -1).any(1)
                covering = overlaps(boxes[index, free], drawn_leaders)
                choice = int(free[(costs[free] + 3 * crossing * (_RINGS[free] > 0) + 2 * covering).argmin()])
        if _RINGS[choice] > 0:
            drawn_leaders = np.concatenate([drawn_leaders, leaders[index, choice]])
        taken = np.concatenate([taken, boxes[index, choice][None]])
        left, top, right, bottom = taken[-1].tolist()
        yield index, choice, QRectF(left, top, right - left, bottom - top)
        if (room := room - (right - left) * (bottom - top)) < 0:
            return


def _places(wishes: Wishes, frame: Frame) -> tuple[Floats, Floats, Bools]:
    """For labels × places: the box, a few points along its leader line (as empty boxes), and whether it is barred."""
    x, y, width, height, clearance, _, _ = wishes
    cos, sin = np.cos(_TURNS), np.sin(_TURNS)
    near_x, near_y = x + cos * (clearance + _RINGS), y + sin * (clearance + _RINGS)
    wanted = near_x + width / 2 * (np.clip(1.5 * cos, -1, 1) - 1)
    # A label above or below its item may slide sideways to stay inside the frame.
    left = np.clip(wanted, frame.left + 1, frame.right - width - 1)
    top = near_y + height / 2 * (np.clip(2.7 * sin, -1, 1) - 1)
    boxes = np.stack([left, top, left + width, top + height], -1)
    outside = (top < frame.top + 1) | (top + height > frame.bottom - 1) | (width > frame.width - 2)
    barred = outside | (frame.width / 5 < _RINGS) | ((left != wanted) & (np.abs(sin) < 0.5))
    shares = np.array([0.3, 0.55, 0.8])
    along = [start[..., None] + shares * (end - start)[..., None] for start, end in ((x, near_x), (y, near_y))]
    return boxes, np.stack(along * 2, -1), barred


def _costs(boxes: Floats, wishes: Wishes, frame: Frame, crowding: Crowding) -> Floats:
    x, y, _, _, _, turn, is_arrow = wishes
    ink = crowding.under(boxes + np.array([2, 3, -2, -3]))
    cost: Floats = np.minimum(2.0 * np.sqrt(ink), 2.6 + 0.1 * ink) + _RINGS / 13 + 0.5 * (_RINGS > 0)
    cost += (1 - np.cos(_TURNS - turn)) * (0.25 + 0.75 * is_arrow)
    cost[:, :_DIRECTIONS] += 3 * _misleading(boxes[:, :_DIRECTIONS], wishes)
    cost[is_arrow[:, 0], :_DIRECTIONS] += 2.5 * _beside_another_arrow(boxes[:, :_DIRECTIONS], wishes, frame)
    heads = np.column_stack([x - 2, y - 2, x + 2, y + 2])[is_arrow[:, 0]]
    cost += 3 * overlaps(boxes.reshape(-1, 4).astype(np.float32), heads.astype(np.float32)).reshape(cost.shape)
    # A row's name is not worth a long leader, nor hiding many of its neighbours.
    cost[~is_arrow & ((_RINGS > 40) | (ink > 3)) & (np.arange(len(x))[:, None] >= _FAVOURED)] = np.inf
    return cost


def _beside_another_arrow(boxes: Floats, wishes: Wishes, frame: Frame) -> Bools:
    """For the arrows' labels: whether a box with no leader lies nearer to another arrow's shaft than to its own."""
    arrows = np.flatnonzero(wishes.is_arrow)
    left, top, right, bottom = np.moveaxis(boxes[arrows], -1, 0)[..., None]
    x, y = wishes.x[arrows, 0], wishes.y[arrows, 0]
    # From the place on the box's middle line that is nearest to its own arrow's tip.
    near = np.clip(x[:, None, None], left, right), (top + bottom) / 2
    distances = to_segments(*near, np.array(frame.across(0.0)), np.array(frame.down(0.0)), x, y)
    return np.asarray(distances.min(-1, initial=np.inf) < distances.diagonal(axis1=0, axis2=2).T - 1)


def _misleading(boxes: Floats, wishes: Wishes) -> Bools:
    """Whether a box with no leader is as near to another item of its kind as to its own."""
    left, top, right, bottom = np.moveaxis(boxes.astype(np.float32), -1, 0)[..., None]
    x, y = wishes.x[:, 0].astype(np.float32), wishes.y[:, 0].astype(np.float32)
    squares = (np.clip(x, left, right) - x) ** 2 + (np.clip(y, top, bottom) - y) ** 2
    rivals = (wishes.is_arrow == wishes.is_arrow.T) & ~np.eye(len(x), dtype=bool)
    return np.asarray(((squares < (wishes.clearance[..., None] + 1.5) ** 2) & rivals[:, None]).any(-1))
