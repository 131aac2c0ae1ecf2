"""Each item's colour, shape and size."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from engine.arrays import Floats, Ints
from engine.figures import Groups, Ink, Items, Points, Scale

from .look import SHAPES, Look, Memo

LEVELS = 48
SIZES = (3.0, 15.0)
# Both ramps change steadily in lightness, and neither has an end that vanishes into the page.
_ON_LIGHT = ("#f2b83a", "#69b75c", "#1f958b", "#32609b", "#44196b")
_ON_DARK = ("#6a55c2", "#3b86c4", "#27b0a0", "#86d160", "#fbe54a")
_GREY = ("#c4c4c4", "#000000")


def extent(values: Floats) -> tuple[float, float]:
    """The least and greatest finite value; NaN where there is none."""
    if not len(values):
        return np.nan, np.nan
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    return extent(values[np.isfinite(values)]) if np.isinf([low, high]).any() else (low, high)


def shares(values: Floats, low: float, high: float) -> Floats:
    return np.clip((values - low) / (high - low), 0, 1) if high > low else np.where(np.isnan(values), np.nan, 0.5)


def diameters(share: Floats) -> Floats:
    """Area grows with the value. Half-unit steps keep the number of different markers small."""
    return np.round(2 * np.sqrt(SIZES[0] ** 2 + np.nan_to_num(share) * (SIZES[1] ** 2 - SIZES[0] ** 2))) / 2


def ramp(look: Look) -> list[QColor]:
    names = _GREY if look.grey else _ON_LIGHT if QColor(look.theme.page).lightness() > 127 else _ON_DARK
    stops = np.array([[colour.red(), colour.green(), colour.blue()] for colour in map(QColor, names)])
    at = np.linspace(0, len(stops) - 1, LEVELS)
    channels = [np.interp(at, np.arange(len(stops)), channel).round().astype(int).tolist() for channel in stops.T]
    return [QColor(*rgb) for rgb in zip(*channels, strict=True)]


@dataclass(frozen=True, eq=False)
class Colouring:
    """Item i has `colours[codes[i]]`. The last colour is for the code -1, and for all items if there are no codes."""

    colours: list[QColor]
    codes: Ints | None = None

    def at(self, items: Ints | slice, count: int) -> Ints:
        return np.zeros(count, np.intp) if self.codes is None else self.codes[items]

    def of(self, item: int) -> QColor:
        return self.colours[-1 if self.codes is None else self.codes[item]]


def colouring(mark: Items, look: Look, memo: Memo, shade: Scale | None = None) -> Colouring:
    faint, by = look.colour(Ink.FAINT), mark.colour

    def graded(scale: Scale, rows: Ints | slice) -> Colouring:
        levels = shares(scale.values, *extent(scale.values))[rows] * (LEVELS - 1) + 0.5
        levels[np.isnan(levels)] = -1
        return Colouring([*ramp(look), faint], levels.astype(np.intp))

    if shade is not None and (ids := mark.ids) is not None:
        return memo.get("shade", (shade.values, ids.values), lambda: graded(shade, ids.values))
    if isinstance(by, Scale):
        return memo.get("scale", (by.values,), lambda: graded(by, slice(None)))
    if isinstance(by, Groups):
        cycle = [look.colour(code) for code in range(len(look.theme.groups))]
        count = len(by.names)
        return memo.get(
            ("groups", count),
            (by.codes,),
            lambda: Colouring([*(cycle * (count // len(cycle) + 1))[:count], faint], by.codes),
        )
    return memo.get(("ink", mark.ink), (), lambda: Colouring([look.colour(mark.ink)]))


def marker_groups(mark: Points) -> Groups | None:
    return mark.marker or (mark.colour if isinstance(mark.colour, Groups) else None)


def shapes(mark: Points, items: Ints) -> Ints:
    groups = marker_groups(mark)
    return np.zeros(len(items), np.intp) if groups is None else np.maximum(groups.codes[items], 0) % SHAPES


def sizes(mark: Points, items: Ints, memo: Memo, crowd: int) -> Floats:
    """Diameters. Unless the mark sets them, they shrink as the `crowd` of points in view grows."""
    size = mark.size
    if isinstance(size, Scale):
        values = size.values
        return diameters(shares(values[items], *memo.get("extent", (values,), lambda: extent(values))))
    if size is None:
        size = round(2 * float(np.interp(np.log10(crowd + 1), [1.2, 2.2, 3.0, 3.7], [9, 6, 4.5, 3]))) / 2
    return np.full(len(items), float(size))
