"""More to see on the Geometry page: the pair's matrices, its regression lines, and the steps of PCA in motion."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ..analysis import Analysis
from ..analysis.pair import Pair
from ..arrays import Floats
from ..figures import Axis, Figure, Ink, Line, Mark, Points
from ..stats import turning
from ..tables import Table, even_format
from ..text import Label, Term, Text
from ..view import View
from . import geometry
from .plane import groups_of
from .shapes import spaced, terms

Motion = Literal["centre", "standardise", "turn"]
MOTIONS: dict[Motion, Text] = {
    "centre": Text("Centring: the cloud slides until its mean is at the origin"),
    "standardise": Text("Standardising: each variable is stretched to a deviation of 1"),
    "turn": Text("Turning: the cloud turns until its coordinates are the scores"),
}
MOST_MOVING = 2000


@geometry.page.table(
    "pair-matrices",
    Text("Matrices"),
    Text("The covariance matrix of the two variables as they are plotted, and their correlation."),
)
def pair_matrices(analysis: Analysis, view: View) -> Table:
    two = geometry.pair_of(analysis, view)
    correlation = two.covariance[0, 1] / np.sqrt(two.covariance.diagonal()).prod()
    columns: list[Term | str] = [*two.names, *terms(correlation=Text("Correlation"))]
    spec = even_format(two.covariance.diagonal(), 6)
    return Table(two.names, columns, np.column_stack([two.covariance, [correlation] * 2]), [spec, spec, ".4f"])


def frame(analysis: Analysis, view: View, motion: Motion, done: float) -> Figure:
    """The cloud when a motion is `done` of the way, from 0 to 1."""
    two = geometry.pair_of(analysis, view if motion == "turn" else replace(view, pair_scale="centred"))
    rows = spaced(len(two.x), MOST_MOVING)
    matrix, shift = _pose(two, motion, done)
    x, y = matrix @ np.array([two.x[rows], two.y[rows]]) + shift[:, None]
    outline = matrix @ turning.ellipse(two.covariance, geometry.RADIUS) + shift[:, None]
    groups = groups_of(analysis, analysis.roles.group)
    marks: list[Mark] = [
        Line(x=outline[0], y=outline[1], filled=True, width=1.0),
        Points(x=x, y=y, labels=analysis.row_labels[rows], colour=groups and replace(groups, codes=groups.codes[rows])),
        Points(x=shift[:1], y=shift[1:], ink=Ink.SIGNAL, size=11.0, hollow=True),
    ]
    if motion == "turn":
        tip = matrix @ turning.axes(two.best_angle)[:, 0] * two.reach
        marks.insert(1, Line(x=tip[0] * np.array([-1, 1]), y=tip[1] * np.array([-1, 1]), ink=Ink.SIGNAL, width=2.2))
    reach = 1.2 * max(
        float(np.hypot(x - shift[0], y - shift[1]).max(initial=0)), float(np.hypot(*(outline - shift[:, None])).max())
    )
    start = _pose(two, motion, 0)[1]
    titles: tuple[Label, Label] = (
        (Text("First component"), Text("Second component")) if motion == "turn" and done == 1 else two.names
    )
    axes = (
        Axis(title, (min(at, 0) - reach, max(at, 0) + reach)) for title, at in zip(titles, start.tolist(), strict=True)
    )
    note = Text("{shown} evenly spaced rows of {count} are drawn.", shown=len(rows), count=len(two.x))
    return Figure(
        next(axes), next(axes), marks, plane=True, title=MOTIONS[motion], note=note if len(rows) < len(two.x) else None
    )


def _pose(two: Pair, motion: Motion, done: float) -> tuple[Floats, Floats]:
    """The matrix and the shift that take the centred points there."""
    if motion == "centre":
        return np.eye(2), two.means * (1 - done)
    if motion == "standardise":
        return np.diag(two.covariance.diagonal() ** (-done / 2)), np.zeros(2)
    # The best axis points as the first component does, so that its coordinates end as the scores.
    angle = two.best_angle - 180 * (two.best_angle > 135 + 1e-9)
    cosine, sine = np.cos(np.radians(angle * done)), np.sin(np.radians(angle * done))
    return np.array([[cosine, sine], [-sine, cosine]]), np.zeros(2)
