"""The Biplot page: rows and variables in one picture."""

from dataclasses import replace

import numpy as np

from ..analysis import Analysis
from ..figures import Figure, Panels, Scale, SecondScale
from ..problems import UserError
from ..tables import Table
from ..text import Joined, Text
from ..view import View
from . import components, needs, reading, variables
from .catalogue import Section
from .individuals import score_format
from .plane import Plane, axes_of
from .shapes import by_component_and_size, by_row, by_variable

page = Section("biplot")
MOST_IN_GRID = 4


@page.lead(Text("Individuals and variables together"))
def lead(analysis: Analysis, view: View) -> Text:
    plane = Plane(analysis, view)
    return Joined(reading.plane_share(plane), reading.first_meaning(plane))


@page.figure(
    "biplot",
    Text("Biplot"),
    Text(
        "Points are rows and arrows are variables. A row that lies in the direction of an arrow has a high value of "
        "that variable."
    ),
    needs.scores,
)
def biplot(analysis: Analysis, view: View) -> Figure:
    plane, fit = Plane(analysis, view), analysis.fit
    deviations, tips = np.sqrt(plane.variances), plane.components.coordinates[:, plane.places]
    title = Text("Loadings (arrows)") if fit.standardised else Text("Coordinates (arrows)")
    scale, shrink = plane.components.score_scale[plane.places], np.ones(2)
    if view.scaling == "distance":
        scale, shrink, title = np.ones(2), 1 / deviations, Text("Eigenvectors (arrows)")
    elif view.scaling == "correlation":
        scale = 1 / deviations
    marks = plane.row_marks(scale, most_labelled=40)
    # One factor for both axes, so that angles stay true. The longest arrow reaches about as far as the cloud does.
    cloud = max(float(np.abs(each).max()) for each in plane.positions(scale))
    reach = min(0.92 * cloud, 2.6 * float((deviations * scale).max())) or 1.0
    factor = reach / float(np.abs(tips * shrink).max())
    extra = plane.quantity_tips
    if extra is not None:
        # A supplementary variable has no place in Z, so it is drawn as if it had the active variables' mean spread.
        extra = extra * np.sqrt(fit.variances.mean()) * shrink * factor
    marks += plane.arrow_marks(tips * shrink * factor, quantities=extra)
    return Figure(
        plane.axis(0), plane.axis(1), marks, plane=True, second_scale=SecondScale(title, factor), note=plane.note
    )


@page.figure(
    "four-plots",
    Text("Four plots"),
    Text("Read together: how many components matter, how much they hold, what they mean, and where the rows lie."),
)
def four_plots(analysis: Analysis, view: View) -> Panels:
    figures: list[Figure | None] = []
    for build, title in (
        (components.scree, Text("Eigenvalues")),
        (components.percentages, Text("Percent of variance")),
        (variables.circle, Text("Correlation circle")),
        (biplot, Text("Biplot")),
    ):
        try:
            absent = build is biplot and needs.scores(analysis)
            # The circle beside the biplot gives the arrows' sizes, so their second scale gives its room to the plane.
            figures.append(None if absent else replace(build(analysis, view), title=title, second_scale=None))
        except UserError:
            # A plane may be missing, but without eigenvalues there is no result at all.
            if not figures:
                raise
            figures.append(None)
    return Panels(figures)


def grid_axes(analysis: Analysis) -> list[tuple[int, int] | None]:
    """For each place in the grid of planes, row by row: its two components' numbers."""
    count = min(max(analysis.kept, 3), MOST_IN_GRID, analysis.fit.rank)
    return [(x, y) if x < y else None for y in range(2, count + 1) for x in range(1, count)]


@page.figure(
    "planes",
    Text("All planes"),
    Text("The rows in every plane of the first components. Groups that overlap in one plane may part in another."),
    needs.scores,
)
def planes(analysis: Analysis, view: View) -> Panels:
    axes_of(analysis, view)

    def small(axes: tuple[int, int]) -> Figure:
        plane = Plane(analysis, replace(view, axes=axes, labels="none"))
        marks = plane.row_marks(plane.components.score_scale[plane.places])
        # The axes' names already tell of a rotation, but nothing else tells of a filter.
        note = plane.note if view.least_cos2 or view.top_rows else None
        return Figure(plane.axis(0), plane.axis(1), marks, plane=True, note=note)

    grid = grid_axes(analysis)
    figures = [axes and small(axes) for axes in grid]
    return Panels(_on_one_scale(_on_one_scale(figures, "colour"), "size"), round(len(grid) ** 0.5))


def _on_one_scale(figures: list[Figure | None], role: str) -> list[Figure | None]:
    """One key serves all the planes, so a "colour" or a "size" must stand for the same value in each."""
    scales = {
        mark: scale
        for figure in filter(None, figures)
        for mark in figure.marks
        if isinstance(scale := getattr(mark, role, None), Scale)
    }
    values = np.concatenate([np.empty(0), *(scale.values for scale in scales.values())])
    if np.isnan(values).all():
        return figures
    span = float(np.nanmin(values)), float(np.nanmax(values))
    changed = {mark: replace(mark, **{role: replace(scale, span=span)}) for mark, scale in scales.items()}  # type: ignore[arg-type]
    return [figure and replace(figure, marks=[changed.get(mark, mark) for mark in figure.marks]) for figure in figures]


@page.table(
    "plane-loadings", Text("Loadings"), Text("The loadings on the two plotted components, the strongest first.")
)
def plane_loadings(analysis: Analysis, view: View) -> Table:
    plane = Plane(analysis, view)
    loadings = plane.components.loadings[:, plane.places]
    return replace(by_variable(analysis, plane.names, loadings, shade=1.0), order=by_component_and_size(loadings))


@page.table("plane-scores", Text("Scores"), Text("The scores on the two plotted components."), needs.scores)
def plane_scores(analysis: Analysis, view: View) -> Table:
    plane = Plane(analysis, view)
    scores, places = plane.components.scores, np.array(plane.places)
    spec = score_format(analysis, analysis.components.score_scale)
    return by_row(analysis, plane.names, lambda rows, columns: scores[np.ix_(rows, places[columns])], spec)
