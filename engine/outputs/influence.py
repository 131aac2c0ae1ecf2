"""On the Diagnostics page: what moved when rows were set aside."""

from dataclasses import replace

import numpy as np

from ..analysis import Analysis
from ..figures import Figure, Ids, Ink, Points
from ..problems import NotApplicable
from ..project import Project
from ..tables import Table
from ..text import Text
from ..view import View
from . import needs
from .diagnostics import page
from .plane import Plane
from .shapes import COMPONENT, noted, segments, strongest, terms

MOST_TRAILS = 500


def _with_every_row(analysis: Analysis) -> Analysis:
    settings = replace(analysis.settings, leave_out=(), supplementary_rows=(), components=str(analysis.kept), flip=())
    return analysis.remember("every row", None, lambda: Analysis(Project(analysis.dataset, settings)))


@page.table(
    "influence",
    Text("What moved"),
    Text(
        "Each component with and without the rows that are left out or supplementary, and the angle by which its axis "
        "turned."
    ),
    needs.rows_set_aside,
    slow=True,
)
def influence(analysis: Analysis, view: View) -> Table:
    before, after = _with_every_row(analysis).components, analysis.components
    cosines = analysis.likeness(_with_every_row(analysis))
    count = len(cosines)
    cells = np.column_stack(
        [before.percents[:count], after.percents[:count], np.degrees(np.arccos(np.minimum(np.abs(cosines), 1)))]
    )
    columns = terms(before=Text("% with them"), after=Text("% without"), angle=Text("Turned by (°)"))
    return Table(after.names[:count], columns, cells, ".2f", COMPONENT)


@page.figure(
    "shift",
    Text("Rows that moved"),
    Text("Each line runs from where a row lay with every row in the analysis to where it lies now."),
    needs.rows_set_aside,
    slow=True,
)
def shift(analysis: Analysis, view: View) -> Figure:
    plane, whole = Plane(analysis, view), _with_every_row(analysis)
    if max(plane.places) >= len(cosines := analysis.likeness(whole)):
        raise NotApplicable(Text("Choose axes among the first {count} components to compare them.", count=len(cosines)))
    scale = plane.components.score_scale[plane.places]
    now = np.column_stack(plane.positions(scale))
    before = whole.components.scores[:, plane.places] * np.where(cosines[plane.places] < 0, -1, 1)
    stayed = np.isin(whole.sample.rows, analysis.sample.rows)
    moved = strongest(np.square(now - before[stayed]).sum(axis=1), MOST_TRAILS)
    gone = Ids("row", whole.sample.rows[~stayed])
    marks = [
        replace(segments(before[stayed][moved], now[moved]), ink=Ink.MUTED),
        Points(
            x=now[:, 0].copy(),
            y=now[:, 1].copy(),
            ids=Ids("row", analysis.sample.rows),
            labels=analysis.row_labels,
            size=5.0,
            name=Text("Now"),
        ),
        Points(
            x=before[~stayed, 0],
            y=before[~stayed, 1],
            ids=gone,
            labels=whole.row_labels[~stayed],
            labelled=len(gone.values) <= 20,
            ink=Ink.SIGNAL,
            hollow=True,
            name=Text("Set aside"),
        ),
    ]
    note = (
        Text("Lines are drawn for the {count} rows that moved most.", count=len(moved))
        if len(moved) < len(now)
        else None
    )
    return Figure(plane.axis(0), plane.axis(1), marks, plane=True, note=noted(plane.note, note))
