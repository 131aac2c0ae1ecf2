"""The Data page: the table, and what is done to it before the analysis."""

import contextlib
from dataclasses import replace

import numpy as np

from ..analysis import Analysis, rows
from ..arrays import Bools, Floats, Ints
from ..figures import Axis, Cells, Figure, Ids, Ink, Mark, Panels, Rule
from ..problems import UserError
from ..settings import MISSING, step_name
from ..stats.moments import row_blocks
from ..tables import COUNT, Block, Table, even_format, typed_format
from ..text import Joined, Label, Names, Plural, Term, Text
from ..view import View
from . import needs
from .catalogue import Section
from .plane import MOST_OUTLINED, groups_of
from .shapes import (
    ROW,
    along_variables,
    as_wavelengths,
    by_variable,
    curves,
    like_data,
    noted,
    spaced,
    strongest,
    terms,
)
from .wording import listed, named

page = Section("data")
MOST_CURVES, MOST_VERTICES = 400, 400_000
GAP_BANDS, GAP_COLUMNS = 300, 30


@page.lead(Text("The data"))
def lead(analysis: Analysis, view: View) -> Text:
    dataset = analysis.dataset
    if dataset.is_matrix:
        return Text("The file is a matrix of {count} variables, with no individual rows.", count=len(dataset.columns))
    size = Text(
        "The table has {rows} rows and {columns} columns.", rows=dataset.row_count, columns=len(dataset.columns)
    )
    if analysis.problem:
        return size
    sample, roles = analysis.sample, analysis.roles
    return Joined(
        size,
        Text(
            "The analysis uses {rows} rows and {variables} variables.",
            rows=sample.count,
            variables=len(sample.variables),
        ),
        Text("Rows are named by {name}.", name=named(roles.label)) if roles.label else None,
        Text("Rows are grouped by {name}.", name=named(roles.group)) if roles.group else None,
    )


@page.table("data", Text("Table"), Text("The table as it was read. Rows and columns that are not analysed are grey."))
def data(analysis: Analysis, view: View) -> Table:
    dataset = analysis.dataset
    everyone = np.arange(dataset.row_count)

    def cells(chosen: Ints, columns: Ints) -> Block:
        names = [dataset.columns[column] for column in columns.tolist()]
        numeric = [place for place, name in enumerate(names) if name not in dataset.texts]
        numbers = dataset.values([names[place] for place in numeric], chosen)
        if len(numeric) == len(names) and not dataset.odd_cells and not dataset.value_labels:
            return numbers
        block = np.empty((len(chosen), len(names)), dtype=object)
        block[:, numeric] = numbers
        for place, name in enumerate(names):
            if name in dataset.texts:
                block[:, place] = dataset.texts[name].texts(chosen)
            for code, word in dataset.value_labels.get(name, {}).items():
                block[block[:, place] == code, place] = f"{code:.15g} · {word}"
            if odd := dataset.odd_cells.get(name):
                for at in np.flatnonzero(np.isin(chosen, list(odd))):
                    block[at, place] = odd[int(chosen[at])].text
        return block

    def formats(column: int) -> str:
        name = dataset.columns[column]
        words = name in dataset.texts or name in dataset.value_labels
        return "" if words else typed_format(dataset.values([name], everyone[:: len(everyone) // 500 + 1]))

    faint_rows, faint_columns = _unused(analysis)
    return Table(
        dataset.columns if dataset.is_matrix else everyone + 1,
        dataset.columns,
        cells,
        formats,
        "" if dataset.is_matrix else ROW,
        row_ids=Ids("variable" if dataset.is_matrix else "row", everyone),
        column_ids=Ids("variable", np.arange(len(dataset.columns))),
        faint_rows=faint_rows,
        faint_columns=faint_columns,
    )


def _unused(analysis: Analysis) -> tuple[Bools | None, Bools | None]:
    """Which rows and columns take no part, where that is known."""
    dataset = analysis.dataset
    with contextlib.suppress(UserError):
        sample, roles = analysis.sample, analysis.roles
        unused_rows, unused_columns = np.ones(dataset.row_count, bool), np.ones(len(dataset.columns), bool)
        others = tuple(filter(None, (roles.label, roles.group, roles.response, *roles.quantities, *roles.categories)))
        unused_rows[sample.used_rows] = False
        unused_columns[analysis.variable_ids.values] = unused_columns[analysis.ids_of(others).values] = False
        return unused_columns if dataset.is_matrix else unused_rows, unused_columns
    return None, None


@page.table(
    "centred", Text("Centred"), Text("Each value less its variable's mean, so that every mean is 0."), needs.rows
)
def centred(analysis: Analysis, view: View) -> Table:
    sample = analysis.sample
    return like_data(
        analysis,
        lambda chosen, columns: sample.values[np.ix_(chosen, columns)] - sample.means[columns],
        lambda column: even_format([sample.plain.deviations[column]], 3),
    )


@page.table(
    "standardised",
    Text("Standardised"),
    Text("Centred values divided by their variable's deviation. A 2 is two deviations above the mean."),
    needs.rows,
)
def standardised(analysis: Analysis, view: View) -> Table:
    differences, deviations = centred(analysis, view), analysis.fit.rescaled(analysis.sample.plain.deviations)
    table = like_data(analysis, lambda chosen, columns: differences.block(chosen, columns) / deviations[columns], ".3f")
    return replace(table, shade=3.0)


@page.table(
    "completed-data",
    Text("As analysed"),
    Text("The rows and variables that enter the analysis, after reversing, preparation and the filling of gaps."),
    needs.rows,
)
def completed(analysis: Analysis, view: View) -> Table:
    values = analysis.sample.values
    return like_data(
        analysis,
        lambda chosen, columns: values[np.ix_(chosen, columns)],
        lambda column: typed_format(values[:500, column]),
    )


@page.table(
    "summary",
    Text("Summary"),
    Text("Each variable's mean, standard deviation and range over the analysed rows, and its gaps in the table."),
    needs.rows,
)
def summary(analysis: Analysis, view: View) -> Table:
    sample = analysis.sample
    deviations = analysis.fit.rescaled(sample.plain.deviations)
    low, high = np.full((2, len(deviations)), np.nan)
    for block in row_blocks(sample.measured):
        low = np.fmin(low, np.fmin.reduce(sample.measured[block]))
        high = np.fmax(high, np.fmax.reduce(sample.measured[block]))
    gaps = np.zeros(len(low)) if needs.gaps(analysis) else _gaps(analysis).sum(axis=0)
    columns = terms(
        mean=Text("Mean"), deviation=Text("Deviation"), minimum=Text("Min."), maximum=Text("Max."), gaps=Text("Gaps")
    )
    cells = np.column_stack([sample.means, deviations, low, high, gaps])
    ends = typed_format(np.append(low[:200], high[:200]))
    reverse = [name for name in analysis.settings.reverse if name in sample.variables]
    note = noted(
        Text("These are the values after preparation.") if analysis.settings.prepare else None,
        Text("Reversed: {names}.", names=listed(reverse)) if reverse else None,
    )
    table = by_variable(analysis, columns, cells, [*[even_format(deviations, 3)] * 2, ends, ends, COUNT])
    return replace(table, note=note)


def _gaps(analysis: Analysis) -> Bools:
    """Over the chosen rows, before any is dropped."""
    names, chosen = analysis.sample.variables, analysis.chosen.active
    return analysis.remember(
        "gaps", None, lambda: np.isnan(rows.numbers(analysis.dataset, names, chosen, analysis.settings.odd_cells)[0])
    )


@page.figure(
    "gaps",
    Text("Gaps"),
    Text(
        "Each mark is a gap. Bands across many variables are rows that are mostly empty; scattered marks cost the "
        "most rows."
    ),
    needs.gaps,
)
def gap_map(analysis: Analysis, view: View) -> Figure:
    gaps = _gaps(analysis)
    counts = gaps.sum(axis=0)
    shown = np.sort(strongest(counts.astype(float), GAP_COLUMNS))
    if len(counts) > GAP_COLUMNS and counts.any():
        shown = shown[counts[shown] > 0]
    starts = np.unique(np.linspace(0, len(gaps), GAP_BANDS, endpoint=False).astype(np.intp))
    shares = np.add.reduceat(gaps[:, shown], starts, dtype=float) / np.diff(starts, append=len(gaps))[:, None]
    names = [(float(line), f"{analysis.sample.variables[place]} ({counts[place]})") for line, place in enumerate(shown)]
    # A single gap among thousands of rows must still show.
    tints = np.where(shares > 0, 0.35 + 0.65 * shares, 0).T
    dividers = [Rule(axis="y", at=line - 0.5, ink=Ink.FAINT, dashed=False) for line in range(1, len(shown))]
    return Figure(
        Axis(Text("Rows, in the table's order")),
        Axis(ticks=names, reversed=True),
        [Cells(values=tints, box=(0.5, -0.5, len(gaps) + 0.5, len(shown) - 0.5), ink=Ink.SIGNAL), *dividers],
        note=Text("The {count} variables with most gaps are shown.", count=len(shown))
        if len(shown) < len(counts)
        else None,
    )


@page.table(
    "gap-costs",
    Text("Cost of gaps"),
    Text(
        "For each way of dealing with gaps: how many rows shape the components, get scores, and how many cells are "
        "made up."
    ),
    needs.gaps,
)
def gap_costs(analysis: Analysis, view: View) -> Table:
    by_row = _gaps(analysis).sum(axis=1)
    usable = by_row < len(analysis.sample.variables)
    complete, partial, filled = (by_row == 0).sum(), usable.sum(), by_row[usable].sum()
    cells = np.array([[complete, complete, 0], [partial, complete, 0], *[[partial, partial, filled]] * 2], dtype=float)
    columns = terms(rows=Text("Rows used"), scores=Text("With scores"), filled=Text("Filled"))
    return Table([Term(key, name) for key, name in MISSING.items()], columns, cells, COUNT)


def _profiles(analysis: Analysis, names: tuple[str, ...], values: Floats, places: Ints, title: Label | None) -> Figure:
    x, axis = along_variables(names, as_wavelengths(names))
    groups = groups_of(analysis, analysis.roles.group)
    width = 1.0 if len(values) <= 30 else 0.4
    marks: list[Mark] = [curves(x, values, Ink.ACCENT, width=width)]
    if groups and len(groups.names) <= MOST_OUTLINED:
        codes = groups.codes[places]
        legend = {code: groups.names[code] if code >= 0 else None for code in np.unique(codes).tolist()}
        marks = [
            curves(x, values[codes == code], Ink.FAINT if code < 0 else code, name, width)
            for code, name in legend.items()
        ]
    count = len(analysis.sample.rows)
    note = (
        Text("{shown} evenly spaced rows of {count} are drawn.", shown=len(places), count=count)
        if len(places) < count
        else None
    )
    return Figure(axis, Axis(Text("Value")), marks, title=title, note=note)


def _spaced_rows(analysis: Analysis) -> Ints:
    count, most = len(analysis.sample.rows), min(MOST_CURVES, MOST_VERTICES // len(analysis.roles.variables) + 5)
    return spaced(count, most)


@page.figure(
    "spectra", Text("Spectra"), Text("Each line is one row, as it enters the analysis."), needs.scores, needs.spectra
)
def spectra(analysis: Analysis, view: View) -> Figure:
    places = _spaced_rows(analysis)
    return _profiles(analysis, analysis.sample.variables, analysis.sample.values[places], places, None)


@page.figure(
    "preparation",
    Text("Before and after"),
    Text("Each line is one row. Good preparation removes differences of no interest, such as offset or dilution."),
    needs.scores,
    needs.preparation,
)
def preparation(analysis: Analysis, view: View) -> Panels:
    sample, places, inputs = analysis.sample, _spaced_rows(analysis), analysis.roles.variables
    before = _profiles(analysis, inputs, analysis.dataset.values(inputs, sample.rows[places]), places, Text("Before"))
    steps = analysis.settings.prepare
    title = Plural("After: {steps}", "After, in order: {steps}", n=len(steps), steps=Names(list(map(step_name, steps))))
    after = _profiles(analysis, sample.variables, sample.values[places], places, title)
    return Panels([replace(before, note=None), after], columns=1)
