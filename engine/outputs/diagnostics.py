"""The Diagnostics page: unusual rows, why they are unusual, and new samples."""

import contextlib
from dataclasses import replace

import numpy as np

from ..analysis import Analysis, rows
from ..analysis.extras import OtherRows
from ..analysis.outliers import Verdicts
from ..arrays import Floats
from ..figures import Axis, Figure, Ids, Ink, Labels, Line, Mark, Panels, Points, Rule
from ..problems import NotApplicable, UserError
from ..tables import FLAG, Table, even_format
from ..text import Joined, Label, Plural, Text
from ..view import View
from . import needs
from .catalogue import Section
from .individuals import projected
from .plane import groups_of
from .shapes import ROW, along_variables, by_variable, noted, ranked_bars, strongest, terms, wavelengths
from .wording import SHORT, listed

page = Section("diagnostics", needs.plain_data)
new_samples = Section("diagnostics", needs.new_rows)
MOST_NAMED = 12
NO_Q = Text("Every component is kept, so nothing is left over and Q is not defined.")


@page.lead(Text("Rows that do not fit in"))
def lead(analysis: Analysis, view: View) -> Text:
    with contextlib.suppress(UserError):
        return Joined(_new_verdict(analysis), fitted_verdict(analysis))
    return fitted_verdict(analysis)


def fitted_verdict(analysis: Analysis) -> Text:
    found = analysis.outliers.fitted
    count, total = int(found.flagged.sum()), len(found.t2)
    expected = total * (0.0975 if analysis.outliers.model.has_q else 0.05)
    if not count:
        return Text("No row lies beyond a 95% limit.")
    worst = listed(analysis.row_labels[strongest(found.excess, min(count, 3))].tolist(), most=SHORT, numbered=True)
    return Joined(
        Plural(
            "One row of {total} lies beyond a 95% limit; chance alone would give about {expected:.0f}.",
            "{n} rows of {total} lie beyond a 95% limit; chance alone would give about {expected:.0f}.",
            n=count,
            total=total,
            expected=expected,
        ),
        Text("Farthest out: {names}.", names=worst),
    )


def _verdict_table(labels: Labels, found: Verdicts, ids: Ids | None, note: Text | None = None) -> Table:
    limits = np.broadcast_to([found.t2_limit, found.q_limit], (len(labels), 2))
    flagged = np.where(np.isnan(found.t2), np.nan, found.flagged)
    cells = np.column_stack([found.t2, found.q, flagged, limits])
    columns = terms(t2="T²", q="Q", flagged=Text("Beyond"), t2_limit=Text("T² limit"), q_limit=Text("Q limit"))
    spec = even_format([found.q_limit])
    note = noted(note, NO_Q if np.isnan(found.q).all() and not np.isnan(found.t2).all() else None)
    return Table(
        labels,
        columns,
        cells,
        [".2f", spec, FLAG, ".2f", spec],
        ROW,
        row_ids=ids,
        order=np.argsort(-found.excess, kind="stable"),
        note=note,
    )


@page.table(
    "outliers",
    Text("T² and Q"),
    Text(
        "T² is a row's distance from the centre within the kept components, and Q its squared distance from them. "
        "“Beyond” marks a row past either 95% limit."
    ),
)
def outliers(analysis: Analysis, view: View) -> Table:
    return _verdict_table(analysis.row_labels, analysis.outliers.fitted, Ids("row", analysis.sample.rows))


def _judged(analysis: Analysis, others: OtherRows, topic: str) -> Verdicts:
    return analysis.remember(topic, None, lambda: analysis.outliers.judge(others.data.values))


@page.figure(
    "outlier-map",
    Text("T² against Q"),
    Text(
        "Rows to the right are extreme but follow the pattern. Rows at the top break the pattern: something else is "
        "going on in them."
    ),
)
def outlier_map(analysis: Analysis, view: View) -> Figure:
    fitted, has_q = analysis.outliers.fitted, analysis.outliers.model.has_q
    ids, labels = analysis.sample.rows, analysis.row_labels
    height = fitted.q if has_q else (ids + 1).astype(float)

    def limits(found: Verdicts, ink: Ink, name: Text) -> list[Mark]:
        rules = [Rule(axis="x", at=found.t2_limit, ink=ink), Rule(axis="y", at=found.q_limit, ink=ink)]
        return [
            replace(rule, name=None if place else name)
            for place, rule in enumerate(rule for rule in rules if np.isfinite(rule.at))
        ]

    named = strongest(fitted.excess, min(int(fitted.flagged.sum()), MOST_NAMED))
    marks = [
        *limits(fitted, Ink.SIGNAL, Text("95% limits")),
        Points(
            x=fitted.t2[named],
            y=height[named],
            ids=Ids("row", ids[named]),
            labels=labels[named],
            labelled=True,
            priority=fitted.excess[named],
            ink=Ink.SIGNAL,
            size=13.0,
            hollow=True,
        ),
        Points(
            x=fitted.t2, y=height, ids=Ids("row", ids), labels=labels, colour=groups_of(analysis, analysis.roles.group)
        ),
    ]
    note = None if has_q else NO_Q
    try:
        others, unseen = _other_points(analysis)
        marks = [*(limits(unseen, Ink.EXTRA, Text("95% limits for new rows")) if unseen else ()), *marks, *others]
    except UserError as error:
        note = Joined(note, error.text)
    vertical = Axis(Text("Q: distance from the components"), (0, float(fitted.q.mean()))) if has_q else Axis(ROW)
    return Figure(Axis(Text("T²: distance within the components"), (0, 1)), vertical, marks, note=note)


def _other_points(analysis: Analysis) -> tuple[list[Mark], Verdicts | None]:
    """Supplementary rows and new samples, and the verdicts on either, which have the same limits."""
    marks: list[Mark] = []
    unseen = None
    for others, topic, name, ink in (
        (analysis.supplementary_rows, "supplementary verdicts", Text("Supplementary rows"), Ink.EXTRA),
        (analysis.new_rows, "new verdicts", Text("New samples"), Ink.TEXT),
    ):
        if others:
            unseen = _judged(analysis, others, topic)
            points = Points(
                x=unseen.t2,
                y=unseen.q if analysis.outliers.model.has_q else np.zeros(len(others.ids)),
                ids=Ids("row", others.ids) if ink is Ink.EXTRA else None,
                labels=others.labels,
                labelled=len(others.ids) <= 20,
                priority=unseen.excess,
                ink=ink,
                hollow=True,
                name=name,
            )
            marks.append(points)
    return marks, unseen


def _examined(analysis: Analysis, view: View) -> tuple[Label, Floats]:
    """The name and values of the selected row that lies farthest out or, with none selected, of any row."""
    sample, excess = analysis.sample, analysis.outliers.fitted.excess
    if view.new_sample and (new := analysis.new_rows) and view.new_sample <= len(new.ids):
        return _whole(new, view.new_sample - 1)
    chosen = rows.find(analysis.dataset, analysis.roles.label, view.select)
    only_extra = chosen[analysis.chosen.supplementary].any() and not chosen[sample.rows].any()
    if only_extra and (extra := analysis.supplementary_rows):
        return _whole(extra, int(chosen[extra.ids].argmax()))
    place = int(np.where(chosen[sample.rows], excess, -1).argmax() if chosen[sample.rows].any() else excess.argmax())
    return str(analysis.row_labels[place]), sample.values[place]


def _whole(others: OtherRows, place: int) -> tuple[Label, Floats]:
    name, values = str(others.labels[place]), others.data.values[place]
    if np.isnan(values).any():
        raise NotApplicable(Text("Row {names} has gaps, so it is not projected.", names=name))
    return name, values


@page.figure(
    "selected-causes",
    Text("Why this row"),
    Text(
        "The variables that add most to this row's T², and those that differ most from what the components expect "
        "(their squares add up to Q)."
    ),
)
def selected_causes(analysis: Analysis, view: View) -> Panels:
    name, values = _examined(analysis, view)
    found = analysis.outliers.model.contributions(values)
    variables, numbers = analysis.sample.variables, wavelengths(analysis)

    def panel(sizes: Floats, title: Text) -> Figure:
        if numbers is None:
            spec = even_format([np.abs(sizes).max()], 3)
            return replace(ranked_bars(variables, analysis.variable_ids, sizes, title, spec, most=7), note=None)
        return Figure(along_variables(variables, numbers)[1], Axis(), [Line(x=numbers, y=sizes)], title=title)

    figures = [panel(found.t2, Text("Share of T², row {name}", name=name))]
    if found.residuals is not None:
        figures.append(panel(found.residuals, Text("Residual, row {name}", name=name)))
    if numbers is not None and len(figures) > 1:
        figures[0] = replace(figures[0], x=replace(figures[0].x, title=""))
    return Panels(figures, columns=len(figures) if numbers is None else 1)


@page.table(
    "selected-reconstruction",
    Text("Its values"),
    Text(
        "This row's values beside those that the kept components give it. The residual is in the analysis's own scale."
    ),
)
def selected_reconstruction(analysis: Analysis, view: View) -> Table:
    name, values = _examined(analysis, view)
    rebuilt = analysis.outliers.model.reconstruct(values[None])[0]
    residuals, spec = (values - rebuilt) / analysis.fit.data.scale, even_format(analysis.sample.plain.deviations, 3)
    columns = terms(value=Text("Value"), reconstructed=Text("Reconstructed"), residual=Text("Residual"))
    table = by_variable(
        analysis,
        columns,
        np.column_stack([values, rebuilt, residuals]),
        [spec, spec, ".3f" if analysis.fit.standardised else spec],
    )
    return replace(table, order=np.argsort(-np.abs(residuals), kind="stable"), note=Text("Row {name}.", name=name))


@page.figure(
    "selected-spectrum",
    Text("Its spectrum"),
    Text("This row's spectrum, and the one that the kept components give it."),
    needs.spectra,
)
def selected_spectrum(analysis: Analysis, view: View) -> Figure:
    name, values = _examined(analysis, view)
    x, axis = along_variables(analysis.sample.variables, wavelengths(analysis))
    rebuilt = Line(
        x=x,
        y=analysis.outliers.model.reconstruct(values[None])[0],
        ink=Ink.SIGNAL,
        dashed=True,
        name=Text("Reconstructed"),
    )
    return Figure(axis, Axis(Text("Value")), [Line(x=x, y=values, name=name), rebuilt])


@new_samples.table(
    "predicted-scores",
    Text("New scores"),
    Text("The new samples, prepared and projected as the analysed rows were. Nothing is learned from them."),
)
def predicted_scores(analysis: Analysis, view: View) -> Table:
    return projected(analysis, analysis.new_rows)


@new_samples.table(
    "new-outliers",
    Text("New samples"),
    Text(
        "T² and Q of the new samples, against limits that allow for rows that the model has not seen. “Beyond” marks "
        "a sample unlike the analysed rows."
    ),
    needs.plain_data,
)
def new_outliers(analysis: Analysis, view: View) -> Table:
    new = analysis.new_rows
    assert new, "the output's needs see to it"
    found = _judged(analysis, new, "new verdicts")
    return _verdict_table(new.labels, found, None, Joined(_new_verdict(analysis), *(note.text for note in new.notes)))


def _new_verdict(analysis: Analysis) -> Text | None:
    if not (new := analysis.new_rows):
        return None
    found = _judged(analysis, new, "new verdicts")
    if not (count := int(found.flagged.sum())):
        return Text("No new sample lies beyond a limit.")
    return Plural(
        "One of {total} new samples lies beyond a limit: {names}.",
        "{n} of {total} new samples lie beyond a limit: {names}.",
        n=count,
        total=len(new.ids),
        names=listed(
            new.labels[strongest(found.excess, min(count, 3))].tolist(), total=count, most=SHORT, numbered=True
        ),
    )
