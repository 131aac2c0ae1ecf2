"""Every choice that changes what is shown, but not the analysis, declared once."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from .options import option, real_number, switch, whole_number
from .settings import Row, row_name
from .text import Label, Text

SCALES = {"centred": Text("Centred"), "standardised": Text("Standardised")}
LAYERS = {
    "projections": Text("Projected points"),
    "drop-lines": Text("Drop lines: perpendicular residuals"),
    "second-axis": Text("Second axis"),
    "ellipse": Text("Ellipse of the data"),
    "eigenvectors": Text("Eigenvectors"),
    "labels": Text("Row labels"),
    "y-on-x": Text("Regression of y on x: vertical residuals"),
    "x-on-y": Text("Regression of x on y: horizontal residuals"),
}
LABELS = {
    "auto": Text("Automatic labels"),
    "all": Text("Label rows and variables"),
    "variables": Text("Label variables only"),
    "none": Text("No labels"),
}
ELLIPSES = {
    "none": Text("No ellipses"),
    "normal": Text("95% of the rows"),
    "prediction": Text("95% for a new row"),
    "mean": Text("95% for the mean"),
}
SCALINGS = {
    "scores": Text("Scores and loadings"),
    "distance": Text("Distances between rows"),
    "correlation": Text("Correlations of variables"),
}
BARS = {"x": Text("Horizontal axis"), "y": Text("Vertical axis"), "plane": Text("Both axes")}
# What colour, marker and size can follow besides a column. A column of the same name comes first.
MEASURES: dict[str, Label] = {"none": Text("(none)"), "cos2": "cos²", "contribution": Text("Contribution")}
SECTIONS = {
    "data": Text("The data"),
    "adequacy": Text("Correlations and adequacy"),
    "components": Text("Components"),
    "retention": Text("Rules for keeping components"),
    "stability": Text("Stability"),
    "variables": Text("Variables"),
    "rotation": Text("Rotated components"),
    "reliability": Text("Reliability"),
    "individuals": Text("Individuals"),
    "supplementary": Text("Supplementary rows and variables"),
    "biplot": Text("Biplot"),
    "diagnostics": Text("Unusual rows"),
    "regression": Text("Regression on the components"),
    "new-samples": Text("New samples"),
    "reading": Text("Interpretation"),
    "methods": Text("Methods"),
    "geometry": Text("Appendix: the geometry of two variables"),
    "details": Text("Appendix: further tables"),
}


def half_turn(given: object) -> float:
    """An angle as 0° ≤ θ < 180°: an axis turned by 180° is the same line."""
    return math.fmod(real_number(-1e9, 1e9)(str(given).rstrip("°")) % 180, 180)


@dataclass(frozen=True)
class View:
    pair: tuple[str, ...] = option((), Text("The two variables of the geometry plot."), many=True, metavar="NAME")
    angle: float = option(15.0, Text("The angle of the turned axis, in degrees."), half_turn, metavar="DEGREES")
    pair_scale: str | None = option(
        None, Text("The scale of the geometry plot. By default it follows the matrix."), choices=SCALES
    )
    layers: tuple[str, ...] = option(
        ("projections", "drop-lines", "second-axis", "ellipse", "eigenvectors", "labels"),
        Text("What the geometry plot shows."),
        choices=LAYERS,
        many=True,
    )
    axes: tuple[int, ...] = option(
        (1, 2), Text("The two components that the plots show."), whole_number(1), many=True, metavar="N"
    )
    labels: str = option("auto", Text("Which points and arrows are named."), choices=LABELS)
    colour_by: str | None = option(
        None, Text("Colour the rows by a column, cos2, contribution or none. By default, by the group."), metavar="NAME"
    )
    marker_by: str | None = option(
        None, Text("Vary the rows' markers by a column, or none. By default they follow the colour."), metavar="NAME"
    )
    size_by: str = option("none", Text("Size the rows by a column, cos2, contribution or none."), metavar="NAME")
    colour_variables_by: str = option("none", Text("What the colour of the arrows shows."), choices=MEASURES)
    least_cos2: float = option(
        0.0, Text("Draw only what has at least this cos² in the plane, from 0 to 1."), real_number(0, 1), metavar="COS2"
    )
    top_rows: int = option(
        0, Text("Draw only the N rows that contribute most; 0 for all."), whole_number(0), metavar="N"
    )
    top_variables: int = option(
        0, Text("Draw only the N variables that contribute most; 0 for as many as fit."), whole_number(0), metavar="N"
    )
    ellipse: str = option("normal", Text("The ellipse around each group."), choices=ELLIPSES)
    hulls: bool = option(False, Text("Draw each group's convex hull."), switch)
    centres: bool = option(False, Text("Mark each group's centre."), switch)
    scaling: str = option("scores", Text("What the biplot keeps true."), choices=SCALINGS)
    bars: str = option("x", Text("Which of the two plotted components the bars are for."), choices=BARS)
    sort_loadings: bool = option(False, Text("Sort the loadings by component and size."), switch)
    hide_below: float = option(
        0.0, Text("Hide loadings smaller than this, from 0 to 1."), real_number(0, 1), metavar="SIZE"
    )
    blocks: bool = option(False, Text("Order the matrices so that related variables lie together."), switch)
    decimals: int | None = option(
        None, Text("How many decimals the tables show, up to 12."), whole_number(0, 12), metavar="N"
    )
    select: tuple[Row, ...] = option(
        (), Text("Rows to examine, by label or number."), row_name, many=True, metavar="ROW"
    )
    new_sample: int = option(0, Text("The new sample to examine, by its number."), whole_number(0), metavar="N")
    sections: tuple[str, ...] | None = option(
        None, Text("The sections of a report. By default, those that suit the analysis."), choices=SECTIONS, many=True
    )
    report_title: str = option("", Text("The title of a report."), metavar="TEXT")
    # By figure, then by the item's kind and id: where the user dragged its label, in em from the item.
    moved_labels: Mapping[str, Mapping[tuple[str, int], tuple[float, float]]] = field(default_factory=dict)
