"""On the Diagnostics page: the data as the kept components give it back."""

import numpy as np

from ..analysis import Analysis
from ..arrays import Floats, Ints
from ..figures import Axis, Figure, Ink, Line, Mark, Points, Rule
from ..stats import diagnostics as statistics
from ..tables import Table, even_format
from ..text import Text
from ..view import View
from .diagnostics import page
from .shapes import like_data, terms

MOST_TRIED = 20


@page.table(
    "reconstruction-error",
    Text("Error by components"),
    Text(
        "The typical error in a cell when the data is rebuilt from so many components. The cross-validated error is "
        "lowest at the number worth keeping."
    ),
    slow=True,
)
def reconstruction_error(analysis: Analysis, view: View) -> Table:
    def compute() -> Floats:
        most = min(analysis.fit.rank, max(MOST_TRIED, analysis.kept))
        fitted = statistics.fitted_errors(analysis.outliers.model.fit)[: most + 1]
        return np.column_stack([fitted, statistics.cross_validated_errors(analysis.outliers.validation(), most)])

    cells = analysis.remember("reconstruction error", None, compute)
    columns = terms(fitted=Text("Fitted"), cross_validated=Text("Cross-validated"))
    return Table(np.arange(len(cells)), columns, cells, even_format(cells[0, :1]), Text("Components"))


def error_curves(counts: Floats, curves: dict[Text, Floats], kept: int, title: Text) -> Figure:
    """Errors by the number of components, with the cut that the user can drag."""
    marks: list[Mark] = [
        Rule(axis="x", at=kept, ink=Ink.SIGNAL, dashed=False, handle="count", name=Text("Keep {count}", count=kept))
    ]
    ceiling = 1.5 * max(float(errors[0]) for errors in curves.values())
    for (name, errors), ink in zip(curves.items(), (Ink.MUTED, Ink.ACCENT), strict=True):
        # An error that has run away would flatten everything else.
        errors = np.where(errors <= ceiling, errors, np.nan)
        marks += [
            Line(x=counts, y=errors, ink=ink, name=name, dashed=ink is Ink.MUTED),
            Points(x=counts, y=errors, ink=ink, size=5.0),
        ]
    return Figure(
        Axis(Text("Components"), ticks=[(count, int(count)) for count in counts.tolist()]),
        Axis(title, (0, 0.7 * ceiling)),
        marks,
    )


@page.figure(
    "reconstruction-curve",
    Text("Reconstruction error"),
    Text(
        "More components always fit the same rows better. The cross-validated error rises again once they start to "
        "fit noise."
    ),
    slow=True,
)
def reconstruction_curve(analysis: Analysis, view: View) -> Figure:
    fitted, validated = reconstruction_error(analysis, view).whole().T
    curves = {Text("Fitted"): fitted, Text("Cross-validated"): validated}
    return error_curves(np.arange(len(fitted), dtype=float), curves, analysis.kept, Text("Root mean square error"))


@page.table(
    "reconstructed-data",
    Text("Reconstructed data"),
    Text("The prepared data as the kept components give it back: the pattern without the rest."),
)
def reconstructed_data(analysis: Analysis, view: View) -> Table:
    data, kept, deviations = analysis.fit.data, analysis.kept, analysis.sample.plain.deviations
    scores, vectors = analysis.principal.raw_scores[:, :kept], analysis.principal.weights[:, :kept]

    def cells(at: Ints, columns: Ints) -> Floats:
        return scores[at] @ vectors[columns].T * data.scale[columns] + data.mean[columns]

    return like_data(analysis, cells, lambda column: even_format([deviations[column]], 3))
