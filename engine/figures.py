"""A figure as plain data: axes and a few kinds of mark. One drawing of it serves the screen and every export."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Literal

import numpy as np

from .arrays import Floats, Ints, Objects
from .once import once
from .text import Label, Text

Labels = Sequence[Label] | Objects | Ints
# Labels that the user has placed: (kind, id) -> from the item to the label's centre, in ems, right and down.
MovedLabels = Mapping[tuple[str, int], tuple[float, float]]


class Ink(Enum):
    """A colour by its purpose. The theme says what it looks like."""

    TEXT = auto()
    MUTED = auto()
    FAINT = auto()
    ACCENT = auto()
    # What the user is turning or dragging, and limits.
    SIGNAL = auto()
    # What takes no part in the fit: supplementary and new rows and variables.
    EXTRA = auto()


@dataclass(frozen=True, eq=False)
class Ids:
    """Which rows or columns of the Dataset some items stand for. Selection and hover join on these."""

    kind: Literal["row", "variable"]
    values: Ints


@dataclass(frozen=True, eq=False)
class Groups:
    """Item i belongs to `names[codes[i]]`, or to no group where its code is -1."""

    title: Label
    codes: Ints
    names: Labels

    @once
    def present(self) -> list[int]:
        """The codes that have members. A group keeps its code, and so its colour, when others are left out."""
        codes: list[int] = np.flatnonzero(np.bincount(self.codes + 1)[1:]).tolist()
        return codes


@dataclass(frozen=True, eq=False)
class Scale:
    """A number for each item, shown as colour or size, with a key. NaN is drawn faint."""

    title: Label
    values: Floats
    # The values at the ends of the key. None takes the least and the greatest.
    span: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    # A whole number is the index of a group's colour.
    ink: Ink | int = Ink.ACCENT
    # Its entry in the legend.
    name: Label | None = None
    # Set on a mark that can be dragged. The view reports this key with the pointer's position.
    handle: str | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Items(Mark):
    """Marks that stand for rows or variables, which can be named, hovered and selected."""

    x: Floats
    y: Floats
    ids: Ids | None = None
    # Used by hover, and written beside the items where `labelled`.
    labels: Labels | None = None
    labelled: bool = False
    # Where there is no room for every label, those with the highest priority stay.
    priority: Floats | None = None
    colour: Groups | Scale | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Points(Items):
    # Groups that are told apart by marker. Without it, the marker follows the colour's groups.
    marker: Groups | None = None
    # A diameter in pixels, or a value for each point. None suits the size to the number of points.
    size: float | Scale | None = None
    hollow: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Arrows(Items):
    """From the origin to each (x, y)."""

    dashed: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Bars(Items):
    """From zero to each y at position x; or, when horizontal, from zero to each x at position y."""

    horizontal: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Line(Mark):
    """A line through the points, broken at each NaN. A filled one is a closed shape with a light tint."""

    x: Floats
    y: Floats
    width: float = 1.5
    dashed: bool = False
    filled: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Rule(Mark):
    """A line across the whole frame, where the x or the y value is `at`."""

    axis: Literal["x", "y"]
    at: float
    label: Label | None = None
    dashed: bool = True


@dataclass(frozen=True, eq=False, kw_only=True)
class Caption(Mark):
    """Words centred on a position, or set beside it in the direction of `towards`. They never give way."""

    x: float
    y: float
    text: Label
    towards: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Cells(Mark):
    """A grid of tints from 0 (none) to 1 (full ink), rows × columns, that fills the box (x0, y0, x1, y1)."""

    values: Floats
    box: tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class Axis:
    title: Label = ""
    # The least range to show. None fits the marks.
    span: tuple[float, float] | None = None
    # Positions and their names, in place of round numbers. They are thinned or shortened where they do not fit.
    ticks: Sequence[tuple[float, Label]] | None = None
    reversed: bool = False


@dataclass(frozen=True)
class SecondScale:
    """A scale along the top and right, on which a plotted distance d reads as d / factor."""

    title: Label
    factor: float


@dataclass(frozen=True, eq=False)
class Figure:
    x: Axis
    y: Axis
    # In drawing order.
    marks: Sequence[Mark]
    # A plane has equal scales, a frame and lines through the origin; any other figure has two open axes.
    plane: bool = False
    second_scale: SecondScale | None = None
    title: Label | None = None
    # Small print under the figure, such as what is not drawn.
    note: Text | None = None
    moved_labels: MovedLabels = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Panels:
    """Figures that are read together, row by row. None leaves a place empty."""

    figures: Sequence[Figure | None] = field(default_factory=tuple)
    columns: int = 2


def kind_in_panel(kind: str, place: int) -> str:
    """Two panels may name the same variable, so a label moved in one is filed under that panel's place."""
    return f"{kind} {place}"


def with_moved_labels(content: Figure | Panels, moved: MovedLabels) -> Figure | Panels:
    if isinstance(content, Figure):
        return replace(content, moved_labels={**content.moved_labels, **moved})

    def panel(figure: Figure, place: int) -> Figure:
        kinds = {kind_in_panel(kind, place): kind for kind in ("row", "variable")}
        own = {(kinds[kind], number): offset for (kind, number), offset in moved.items() if kind in kinds}
        return replace(figure, moved_labels={**figure.moved_labels, **own})

    return replace(content, figures=[figure and panel(figure, place) for place, figure in enumerate(content.figures)])
