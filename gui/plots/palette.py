"""Each item's colour, shape and size."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from engine.arrays import Floats, Ints
from engine.figures import Groups, Ink, Items, Points, Scale

from .look import SHAPES, Look
from .memo import Memo, extent

LEVELS = 48
SIZES = (2.5, 11.0)
# Both ramps change steadily in lightness, and neither has an end that vanishes into the page.
_ON_LIGHT = ("#f2b83a", "#69b75c", "#1f958b", "#32609b", "#44196b")
_ON_DARK = ("#6a55c2", "#3b86c4", "#27b0a0", "#86d160", "#fbe54a")
_GREY = ("#c4c4c4", "#000000")


def shares(values: Floats, low: float, high: float) -> Floats:
    return np.clip((values - low) / (high - low), 0, 1) if high > low else np.where(np.isnan(values), np.nan, 0.5)


def diameters(share: Floats) -> Floats:
    """Area grows with the value. Half-unit steps keep the number of different markers small."""
    exact: Floats = np.sqrt(SIZES[0] ** 2 + np.nan_to_num(share) * (SIZES[1] ** 2 - SIZES[0] ** 2))
    return np.round(2 * exact) / 2


def ramp(look: Look) -> list[QColor]:
    names = _GREY if look.grey else _ON_LIGHT if QColor(look.theme.page).lightness() > 127 else _ON_DARK
    stops = np.array([[colour.red(), colour.green(), colour.blue()] for colour in map(QColor, names)])
    at = np.linspace(0, len(stops) - 1, LEVELS)
    channels = [np.interp(at, np.arange(len(stops)), channel).round().astype(int).tolist() for channel in stops.T]
    return [QColor(*rgb) for rgb in zip(*channels, strict=True)]


@dataclass(frozen=True, eq=False)
class Colouring:
    """Items have the `colours` at their `codes`, which are worked out only for the items that are asked about."""

    colours: list[QColor]
    codes: Callable[[Ints], Ints] = np.zeros_like

    def of(self, items: Ints) -> list[QColor]:
        return [self.colours[code] for code in self.codes(items)]


def colouring(mark: Items, look: Look, memo: Memo, shade: Scale | None) -> Colouring:
    # It comes last among the colours, where the code -1 finds it.
    faint, by = look.colour(Ink.FAINT), mark.colour

    def graded(scale: Scale, rows: Ints | None) -> Colouring:
        values, (low, high) = scale.values, scale.span or extent(scale.values)

        def levels(items: Ints) -> Ints:
            share = shares(values[items if rows is None else rows[items]], low, high)
            return np.where(np.isnan(share), -1, share * (LEVELS - 1) + 0.5).astype(np.intp)

        return Colouring([*ramp(look), faint], levels)

    def grouped(groups: Groups) -> Colouring:
        codes, count = groups.codes, len(look.theme.groups)
        cycle = np.append(np.arange(len(groups.names)) % count, -1)
        return Colouring([*map(look.colour, range(count)), faint], lambda items: cycle[codes[items]])

    if shade is not None and (ids := mark.ids) is not None:
        return memo.get("shade", (ids.values,), lambda: graded(shade, ids.values), variant=shade.values)
    if isinstance(by, Scale):
        return memo.get(("scale", by.span), (by.values,), lambda: graded(by, None))
    if isinstance(by, Groups):
        return memo.get(("groups", len(by.names)), (by.codes,), lambda: grouped(by))
    return memo.get(("ink", mark.ink), (), lambda: Colouring([look.colour(mark.ink)]))


def marker_groups(mark: Points) -> Groups | None:
    return mark.marker or (mark.colour if isinstance(mark.colour, Groups) else None)


def shapes(mark: Points, items: Ints) -> Ints:
    groups = marker_groups(mark)
    return np.zeros(len(items), np.intp) if groups is None else np.maximum(groups.codes[items], 0) % SHAPES


def sizes(mark: Points, items: Ints, memo: Memo, crowd: float) -> Floats:
    """Diameters. Unless the mark sets them, they shrink as the view gets more crowded."""
    size = mark.size
    if isinstance(size, Scale):
        return diameters(shares(size.values[items], *(size.span or memo.extent(size.values))))
    if size is None:
        size = round(2 * float(np.interp(np.log10(crowd + 1), [1.2, 2.2, 3.0, 3.7, 4.5], [9, 6, 4.2, 3, 2.5]))) / 2
    return np.full(len(items), float(size))
