"""The Individuals page: where each row lies among the components."""

from dataclasses import replace

import numpy as np

from ..analysis import Analysis, rows
from ..analysis.extras import OtherRows
from ..arrays import Floats
from ..figures import Figure, Ids
from ..problems import NotApplicable
from ..stats import adequacy, description
from ..stats.moments import column_moments
from ..stats.spectrum import Centred
from ..tables import Table, even_format
from ..text import Joined, Plural, Term, Text
from ..view import View
from . import needs, reading
from .catalogue import Section
from .plane import Plane, category_means, category_names, quantity_loadings
from .shapes import ROW, VARIABLE, by_row, by_variable, noted, ranked_bars, terms
from .variable_bars import CONTRIBUTION, EVEN_SHARE, bar_title
from .variables import before_rotation
from .wording import rotation_note

page = Section("individuals", needs.scores)


@page.lead(Text("Where each row lies"))
def lead(analysis: Analysis, view: View) -> Text:
    if analysis.fit.rank < 2:
        return reading.standing_out(analysis, analysis.components, 0)
    plane = Plane(analysis, view)
    return Joined(reading.plane_share(plane), reading.standing_out(analysis, plane.components, plane.places[0]))


@page.figure(
    "individuals",
    Text("Plane of scores"),
    Text("Each point is a row. Rows that lie close together are alike, and those far from the centre are unusual."),
)
def individuals(analysis: Analysis, view: View) -> Figure:
    plane = Plane(analysis, view)
    marks = plane.row_marks(plane.components.score_scale[plane.places])
    return Figure(plane.axis(0), plane.axis(1), marks, plane=True, note=plane.note)


def score_format(analysis: Analysis, scale: Floats) -> str:
    deviations = np.sqrt(analysis.components.variances) * scale
    return ".3f" if analysis.fit.standardised else even_format(deviations[: analysis.kept + 1])


def _scaled_scores(analysis: Analysis, scale: Floats) -> Table:
    raw = analysis.components.raw_scores
    table = by_row(
        analysis,
        analysis.components.names,
        lambda at, columns: raw[np.ix_(at, columns)] * scale[columns],
        score_format(analysis, scale),
    )
    return replace(table, note=rotation_note(analysis))


@page.table(
    "scores",
    Text("Scores"),
    Text("Each row's position along each component. They can stand in for the variables in a further analysis."),
)
def scores(analysis: Analysis, view: View) -> Table:
    return replace(_scaled_scores(analysis, analysis.components.score_scale), cells=analysis.components.scores)


@page.table(
    "standardised-scores",
    Text("Standardised scores"),
    Text("Scores divided by their component's deviation, so that each has a variance of 1."),
)
def standardised_scores(analysis: Analysis, view: View) -> Table:
    return _scaled_scores(analysis, analysis.components.variances**-0.5)


def _standardising_convention(analysis: Analysis) -> Text | None:
    return (
        None
        if analysis.fit.convention.standardised_scores
        else Text("Under this convention the scores are raw already.")
    )


@page.table(
    "raw-scores", Text("Raw scores"), Text("Scores whose variance is their component's."), _standardising_convention
)
def raw_scores(analysis: Analysis, view: View) -> Table:
    return _scaled_scores(analysis, np.ones(analysis.components.count))


@page.table("distances", Text("Distance"), Text("How far each row lies from the centre, over all the variables."))
def distances(analysis: Analysis, view: View) -> Table:
    spec = even_format([np.sqrt(analysis.fit.total)])
    return by_row(analysis, terms(distance=Text("Distance")), np.sqrt(analysis.fit.row_squares)[:, None], spec)


@page.table(
    "row-cos2",
    Text("cos²"),
    Text(
        "The share of a row's squared distance from the centre that lies along a component. Near 0, the row is poorly "
        "shown there."
    ),
)
def row_cos2(analysis: Analysis, view: View) -> Table:
    principal, squares = analysis.principal, analysis.fit.row_squares
    raw, squares = principal.raw_scores, np.where(squares > 0, squares, np.nan)
    table = by_row(analysis, principal.names, lambda at, columns: raw[np.ix_(at, columns)] ** 2 / squares[at, None])
    return replace(table, shade=1.0, note=before_rotation(analysis))


@page.table(
    "row-contributions",
    Text("Contributions"),
    Text(
        "Each row's percentage of a component's variance. A row with a very large share is pulling the component "
        "towards itself."
    ),
)
def row_contributions(analysis: Analysis, view: View) -> Table:
    raw = analysis.principal.raw_scores
    totals = np.einsum("ij,ij->j", raw, raw)
    totals = np.where(totals > 0, totals / 100, np.nan)
    spec = ".3f" if len(raw) <= 2000 else even_format([100 / len(raw)], 2)
    table = by_row(
        analysis, analysis.principal.names, lambda at, columns: raw[np.ix_(at, columns)] ** 2 / totals[columns], spec
    )
    return replace(table, shade=min(600 / len(raw), 50), note=before_rotation(analysis))


@page.figure(
    "row-contribution-bars",
    Text("Contributions as bars"),
    Text("Rows beyond the dashed line contribute more than an even share."),
)
def row_contribution_bars(analysis: Analysis, view: View) -> Figure:
    plane = Plane(analysis, view)
    values, ids = plane.contributions(plane.components.raw_scores, view.bars), Ids("row", analysis.sample.rows)
    spec, even = even_format([values.max()], 3), (100 / len(values), EVEN_SHARE)
    return ranked_bars(analysis.row_labels, ids, values, bar_title(plane, CONTRIBUTION), spec, reference=even)


def projected(analysis: Analysis, others: OtherRows | None) -> Table:
    assert others, "the output's needs see to it"
    shown = analysis.components
    cells = others.data.times(shown.weights) * shown.score_scale
    note = noted(rotation_note(analysis), *(note.text for note in others.notes))
    return Table(others.labels, shown.names, cells, score_format(analysis, shown.score_scale), ROW, note=note)


@page.table(
    "supplementary-scores",
    Text("Supplementary rows"),
    Text("The scores of rows that had no part in making the components."),
    needs.supplementary_rows,
)
def supplementary_scores(analysis: Analysis, view: View) -> Table:
    return replace(projected(analysis, analysis.supplementary_rows), row_ids=Ids("row", analysis.chosen.supplementary))


def _categories(analysis: Analysis) -> dict[str, tuple[list[str], description.Categories]]:
    """By column: the names of its categories, and their statistics."""
    columns = dict.fromkeys(filter(None, [*analysis.roles.categories, analysis.roles.group]))
    found = {name: category_means(analysis, name, analysis.components.scores) for name in columns}
    return {name: (category_names(groups), statistics) for name, (groups, statistics) in found.items()}


def _by_category(analysis: Analysis, field: str) -> Table:
    found = _categories(analysis).values()
    present = np.concatenate([statistics.counts for _, statistics in found]) > 0
    names = np.array([name for names, _ in found for name in names], dtype=object)
    cells = np.vstack([getattr(statistics, field) for _, statistics in found])
    return Table(
        names[present], analysis.components.names, cells[present], corner=Text("Category"), note=rotation_note(analysis)
    )


@page.table(
    "category-scores",
    Text("Group means"),
    Text("The mean score of the rows in each group or supplementary category."),
    needs.categories,
)
def category_scores(analysis: Analysis, view: View) -> Table:
    return replace(_by_category(analysis, "means"), formats=score_format(analysis, analysis.components.score_scale))


@page.table(
    "category-tests",
    Text("v-tests"),
    Text("How many standard errors a group's mean lies from the centre. Beyond ±2 is more than chance."),
    needs.categories,
)
def category_tests(analysis: Analysis, view: View) -> Table:
    table = _by_category(analysis, "v_tests")
    return replace(table, formats=".2f", shade=max(float(np.nan_to_num(np.abs(table.whole())).max(initial=0)), 4.0))


@page.table(
    "description",
    Text("Description"),
    Text(
        "Each kept component described from outside: by its correlation r with a supplementary variable, or the share "
        "η² of its variance that lies between groups."
    ),
    needs.extras,
)
def described(analysis: Analysis, view: View) -> Table:
    kept, quantities = analysis.kept, analysis.roles.quantities
    lines: list[tuple[Term, Floats, Floats]] = []
    if quantities:
        sizes, counts = quantity_loadings(analysis, analysis.components.raw_scores)
        tests = adequacy.correlation_p_values(sizes, counts[:, None])
        lines += [
            (Term(name, f"{name} (r)"), size, test) for name, size, test in zip(quantities, sizes, tests, strict=True)
        ]
    lines += [
        (Term(name, f"{name} (η²)"), found.eta_squared, found.eta_p_values)
        for name, (_, found) in _categories(analysis).items()
    ]
    columns = [each for name in analysis.components.names[:kept] for each in (name, Term(f"{name.key}-p", "p"))]
    cells = np.array([np.column_stack([size[:kept], test[:kept]]).ravel() for _, size, test in lines])
    return Table(
        [name for name, _, _ in lines], columns, cells, [".3f", "p"] * kept, VARIABLE, note=rotation_note(analysis)
    )


@page.table(
    "selected-contrast",
    Text("Selection"),
    Text(
        "Which variables set the selected rows apart from the rest. The v-test counts standard errors; beyond ±2 is "
        "more than chance."
    ),
)
def selected_contrast(analysis: Analysis, view: View) -> Table:
    sample = analysis.sample
    chosen = rows.find(analysis.dataset, analysis.roles.label, view.select)[sample.rows]
    count = int(chosen.sum())
    if not 0 < count < len(chosen):
        raise NotApplicable(Text("Select some of the rows, to see which variables set them apart from the rest."))
    means = column_moments(sample.values)[0] if len(sample.rows) < sample.count else sample.means
    found = description.contrast(Centred(sample.values, means, np.ones(len(means))), chosen)
    rest = means + (means - found.means) * count / (len(chosen) - count)
    columns = terms(v_test=Text("v-test"), selected=Text("Selected"), rest=Text("Rest"))
    spec = even_format(sample.plain.deviations, 3)
    table = by_variable(analysis, columns, np.column_stack([found.v_tests, found.means, rest]), [".2f", spec, spec])
    note = Plural(
        "The values of one row, and the means of the other {rest}.",
        "The means of {n} rows, and of the other {rest}.",
        n=count,
        rest=len(chosen) - count,
    )
    return replace(table, order=np.argsort(-np.abs(found.v_tests), kind="stable"), note=note)
