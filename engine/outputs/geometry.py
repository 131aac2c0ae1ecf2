"""The Geometry page: two variables, and an axis that the user turns through them."""

import math
from dataclasses import replace

import numpy as np

from ..analysis import Analysis, pair
from ..analysis.pair import Pair
from ..arrays import Floats, Ints
from ..figures import Arrows, Axis, Caption, Figure, Ids, Ink, Line, Mark, Points, Rule
from ..stats import turning
from ..tables import Table, even_format
from ..text import Joined, Label, Number, Term, Text
from ..view import View
from . import needs
from .catalogue import Section
from .plane import groups_of
from .shapes import by_row, linear_sum, segments, spaced, terms

page = Section("geometry")
# The ellipse's size in deviations; it holds about two thirds of normal data.
RADIUS = 1.5
MOST_DROP_LINES, MOST_LABELLED = 400, 30
NO_BREAK = "\N{NO-BREAK SPACE}"
FIRST, SECOND = Term("first", "x1*"), Term("second", "x2*")


def names_of(analysis: Analysis, view: View) -> tuple[str, str]:
    """The chosen variables. One that is no longer analysed gives way to the first that is."""
    variables = analysis.sample.variables
    first, second, *_ = dict.fromkeys([*(name for name in view.pair if name in variables), *variables[:2]])
    return first, second


def is_standardised(analysis: Analysis, view: View) -> bool:
    return view.pair_scale == "standardised" if view.pair_scale else analysis.settings.standardised


def pair_of(analysis: Analysis, view: View) -> Pair:
    key = names_of(analysis, view), is_standardised(analysis, view)
    return analysis.remember("pair", key, lambda: pair.of(analysis.fit, *key))


def degrees(angle: float) -> Text:
    return Joined(Number(round(angle, 2), "g"), "°", separator="")


@page.lead(Text("Turn the axis until it keeps the most variance"))
def lead(analysis: Analysis, view: View) -> Text:
    two = pair_of(analysis, view)
    now, best = (100 * two.turned(angle)[0, 0] / two.total for angle in (view.angle, two.best_angle))
    if best - 50 < 1e-9:
        return Text("These two are uncorrelated and equally spread, so every angle keeps half of the variance.")
    if abs(view.angle - two.best_angle) < 1e-9:
        state = Text(
            "At {angle} the axis keeps the most it can, {percent:.2f}%: it is the first component of this pair.",
            angle=degrees(view.angle),
            percent=now,
        )
    else:
        state = Text(
            "At {angle} the axis keeps {percent:.2f}% of the variance. The best angle, {best}, keeps {most:.2f}%.",
            angle=degrees(view.angle),
            percent=now,
            best=degrees(two.best_angle),
            most=best,
        )
    why = Text(
        "Standardised variables have equal variances, so the cloud is symmetric about a diagonal: the best is always "
        "45°, or 135° if they are negatively correlated."
    )
    return Joined(state, why if two.standardised else None, separator="\n")


def _titles(two: Pair) -> list[Text]:
    if two.standardised:
        return [Text("{name}, standardised", name=name) for name in two.names]
    return [Text("{name}, centred", name=name) for name in two.names]


@page.figure(
    "geometry",
    Text("Projection on an axis"),
    Text(
        "Each row drops straight onto the axis. The more spread out the dropped points are, the more variance the "
        "axis keeps."
    ),
)
def geometry(analysis: Analysis, view: View) -> Figure:
    two, shown = pair_of(analysis, view), view.layers
    (along, across), half_axes = turning.axes(view.angle).T, turning.half_axes(two.covariance, RADIUS)
    reach = 1.06 * max(two.reach, float(np.hypot(*half_axes[:, 0])))
    marks: list[Mark] = []
    if "ellipse" in shown:
        x, y = turning.ellipse(two.covariance, RADIUS)
        marks.append(Line(x=x, y=y, filled=True, width=1.0))
    if "second-axis" in shown:
        marks.append(replace(_through_origin(across * reach), dashed=True, width=1.1))
        marks.append(
            Caption(
                x=across[0] * reach, y=across[1] * reach, text=SECOND, towards=(across[0], across[1]), ink=Ink.SIGNAL
            )
        )
    dropped = spaced(len(two.x), MOST_DROP_LINES)
    starts = np.column_stack([two.x[dropped], two.y[dropped]])
    feet = np.outer(starts @ along, along)
    if "drop-lines" in shown:
        marks.append(replace(segments(starts, feet), width=1.1 if len(dropped) <= 60 else 0.6))
    for side, layer in enumerate(("y-on-x", "x-on-y")):
        marks += _regression_marks(two, side, starts, reach) if layer in shown else []
    if "eigenvectors" in shown:
        tips = half_axes * np.where(half_axes.sum(axis=0) < -1e-9 * reach, -1, 1)
        marks.append(Arrows(x=tips[0], y=tips[1], ink=Ink.MUTED, labels=["u₁", "u₂"], labelled=True))
    marks += [replace(_through_origin(along * reach), width=2.6, handle="axis"), *_angle_marks(view.angle, reach)]
    if "projections" in shown:
        marks.append(
            Points(x=feet[:, 0], y=feet[:, 1], ink=Ink.SIGNAL, size=7.0 if len(dropped) <= 60 else 4.5, handle="axis")
        )
    marks.append(
        Points(
            x=two.x,
            y=two.y,
            ids=Ids("row", analysis.sample.rows),
            labels=analysis.row_labels,
            labelled="labels" in shown and len(two.x) <= MOST_LABELLED,
            colour=groups_of(analysis, analysis.roles.group),
        )
    )
    tip = along * reach
    marks.append(Points(x=tip[:1], y=tip[1:], ink=Ink.SIGNAL, size=19.0, hollow=True, handle="axis"))
    marks.append(Caption(x=tip[0], y=tip[1] + 0.08 * reach, text=FIRST, towards=(0, 1), ink=Ink.SIGNAL))
    thinned = len(dropped) < len(two.x) and {"drop-lines", "projections"} & set(shown)
    note = (
        Text("Projections are drawn for {shown} of {count} rows.", shown=len(dropped), count=len(two.x))
        if thinned
        else None
    )
    horizontal, vertical = (Axis(title, (-1.14 * reach, 1.14 * reach)) for title in _titles(two))
    return Figure(horizontal, vertical, marks, plane=True, note=note)


def _through_origin(tip: Floats) -> Line:
    return Line(x=np.array([-tip[0], tip[0]]), y=np.array([-tip[1], tip[1]]), ink=Ink.SIGNAL)


def _regression_marks(two: Pair, given: int, points: Floats, reach: float) -> list[Mark]:
    """The least-squares line for the other variable from the one at `given`, and the residuals that it minimises."""
    direction, ink = two.covariance[given] / two.covariance[given, given], (Ink.EXTRA, Ink.TEXT)[given]
    name = Text("{response} on {predictor}", response=two.names[1 - given], predictor=two.names[given])
    residuals = segments(points, np.outer(points[:, given], direction))
    line = _through_origin(direction * reach / np.hypot(*direction))
    return [replace(residuals, ink=ink, width=0.6, dashed=True), replace(line, ink=ink, width=1.8, name=name)]


def _angle_marks(angle: float, reach: float) -> list[Mark]:
    arc, radius, middle = np.radians(np.linspace(0, angle, 40)), 0.3 * reach, math.radians(angle / 2)
    outwards = math.cos(middle), math.sin(middle)
    return [
        Line(x=radius * np.cos(arc), y=radius * np.sin(arc), ink=Ink.SIGNAL, width=1.2),
        Caption(
            x=radius * outwards[0],
            y=radius * outwards[1],
            text=degrees(round(angle, 1)),
            towards=outwards,
            ink=Ink.SIGNAL,
        ),
    ]


@page.figure(
    "variance-by-angle",
    Text("Variance along the axis"),
    Text(
        "The variance that the axis keeps at each angle. The peak is the first eigenvalue and the trough the second, "
        "90° apart."
    ),
)
def variance_by_angle(analysis: Analysis, view: View) -> Figure:
    two, angles = pair_of(analysis, view), np.linspace(0, 180, 181)
    now, best = (turning.variances(two.covariance, np.array([angle])) for angle in (view.angle, two.best_angle))
    peak = Joined("λ₁ =", Number(best[0], even_format([two.total])))
    return Figure(
        Axis(Text("Angle"), (0, 180), ticks=[(angle, f"{angle}°") for angle in range(0, 181, 45)]),
        Axis(Text("Variance"), (0, 1.25 * best[0])),
        [
            Line(x=angles, y=turning.variances(two.covariance, angles), width=2.2, handle="angle"),
            Points(x=np.array([two.best_angle]), y=best, hollow=True, size=9.0),
            Caption(x=two.best_angle, y=best[0], text=peak, towards=(1 if two.best_angle < 90 else -1, 1)),
            Rule(axis="x", at=view.angle, ink=Ink.SIGNAL, dashed=False, handle="angle"),
            Points(x=np.array([view.angle]), y=now, ink=Ink.SIGNAL, size=11.0, handle="angle"),
        ],
    )


@page.words("axis-equations", Text("Equations of the axes"))
def axis_equations(analysis: Analysis, view: View) -> Text:
    two = pair_of(analysis, view)

    def term(name: str, mean: float, scale: float) -> Label:
        centred = (
            Joined(
                "(",
                name,
                f"{NO_BREAK}{'+' if mean < 0 else '−'}{NO_BREAK}",
                Number(abs(mean), ".5g"),
                ")",
                separator="",
            )
            if mean
            else name
        )
        return Joined(centred, "/", Number(scale), separator="") if two.standardised else centred

    variables = [term(*each) for each in zip(two.names, two.means.tolist(), two.scales.tolist(), strict=True)]
    lines = zip((FIRST, SECOND), turning.axes(view.angle).T, strict=True)
    return Joined(*(Joined(name, "=", linear_sum(weights, variables)) for name, weights in lines), separator="\n")


@page.table(
    "projection",
    Text("Projections"),
    Text("Each row's position along the turned axis, x1*, and along the axis at right angles to it, x2*."),
    needs.rows,
)
def projection(analysis: Analysis, view: View) -> Table:
    two, axes = pair_of(analysis, view), turning.axes(view.angle)

    def cells(rows: Ints, columns: Ints) -> Floats:
        return np.column_stack([two.x[rows], two.y[rows]]) @ axes[:, columns]

    return by_row(analysis, [FIRST, SECOND], cells, even_format([math.sqrt(two.total)]))


@page.table(
    "projection-steps",
    Text("Projections"),
    Text("Each row's centred or standardised values, then its position on the two turned axes."),
    needs.rows,
)
def projection_steps(analysis: Analysis, view: View) -> Table:
    two, turned = pair_of(analysis, view), projection(analysis, view)

    def cells(rows: Ints, columns: Ints) -> Floats:
        return np.column_stack([two.x[rows], two.y[rows], turned.block(rows, np.arange(2))])[:, columns]

    before = [
        Term(key, f"z({name})" if two.standardised else Text("{name} − mean", name=name))
        for key, name in zip("xy", two.names, strict=True)
    ]
    formats = [even_format([math.sqrt(variance)], 3) for variance in two.covariance.diagonal()]
    return by_row(analysis, [*before, FIRST, SECOND], cells, [*formats, *[turned.format(0)] * 2])


@page.table(
    "turned-covariance",
    Text("Turned covariance"),
    Text(
        "The two variances always add up to the same total. At the best angle the covariance and the correlation are "
        "zero."
    ),
)
def turned_covariance(analysis: Analysis, view: View) -> Table:
    two = pair_of(analysis, view)
    matrix = two.turned(view.angle)
    variances = matrix.diagonal()
    correlation = matrix[0, 1] / (math.sqrt(variances[0]) * math.sqrt(variances[1]) or math.nan)
    columns = [FIRST, SECOND, *terms(percent=Text("% of total"), correlation=Text("Correlation"))]
    cells = np.column_stack([matrix, 100 * variances / two.total, [correlation] * 2])
    return Table([FIRST, SECOND], columns, cells, [*[even_format([two.total], 6)] * 2, ".2f", ".4f"])


@page.table("angle-sweep", Text("Angle sweep"), Text("The variance that the axis keeps at each whole degree."))
def angle_sweep(analysis: Analysis, view: View) -> Table:
    two, angles = pair_of(analysis, view), np.arange(180)
    variances = turning.variances(two.covariance, angles.astype(float))
    columns = terms(variance=Text("Variance"), percent=Text("% of total"))
    cells = np.column_stack([variances, 100 * variances / two.total])
    return Table(angles, columns, cells, [even_format([two.total], 6), ".3f"], Text("Angle"))
