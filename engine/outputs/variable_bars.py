"""On the Variables page: the tables as bars, and loadings as spectra."""

import numpy as np

from ..analysis import Analysis
from ..arrays import Floats
from ..figures import Axis, Figure, Ink, Line, Panels, Rule
from ..tables import even_format
from ..text import Joined, Label, Text
from ..view import View
from . import needs
from .plane import Plane
from .shapes import MOST_BARS, along_variables, ranked_bars, strongest, wavelengths
from .variables import page

LOADING, CONTRIBUTION = Text("Loading"), Text("Contribution (%)")
EVEN_SHARE = Text("If all contributed equally")


def bar_title(plane: Plane, measure: Label) -> Text:
    names = {"x": plane.names[:1], "y": plane.names[1:]}.get(plane.view.bars, plane.names)
    return Joined(measure, Joined(*names, separator=" + "), separator=", ")


def _signed_bars(plane: Plane, values: Floats, measure: Label, spec: str) -> Figure | Panels:
    analysis, sides = plane.analysis, {"x": [0], "y": [1]}.get(plane.view.bars, [0, 1])
    order = strongest(np.abs(values[:, [plane.places[side] for side in sides]]).max(axis=1), MOST_BARS)
    order = order[np.argsort(-values[order, plane.places[sides[0]]], kind="stable")]
    figures = [
        ranked_bars(
            analysis.sample.variables,
            analysis.variable_ids,
            values[:, plane.places[side]],
            Joined(measure, plane.names[side], separator=", "),
            spec,
            order=order,
        )
        for side in sides
    ]
    return Panels(figures) if len(figures) > 1 else figures[0]


@page.figure(
    "loading-bars",
    Text("Loadings as bars"),
    Text("Long bars on opposite sides are what the component sets against each other."),
)
def loading_bars(analysis: Analysis, view: View) -> Figure | Panels:
    plane = Plane(analysis, view)
    return _signed_bars(plane, plane.components.loadings, LOADING, ".2f")


@page.figure(
    "coordinate-bars",
    Text("Coordinates as bars"),
    Text("Like the loadings, but in the units of the analysed variables."),
)
def coordinate_bars(analysis: Analysis, view: View) -> Figure | Panels:
    plane = Plane(analysis, view)
    values = plane.components.coordinates
    return _signed_bars(plane, values, Text("Coordinate"), even_format([np.abs(values).max()], 3))


@page.figure("cos2-bars", Text("cos² as bars"), Text("How well each variable is represented: 1 is perfectly."))
def cos2_bars(analysis: Analysis, view: View) -> Figure:
    plane = Plane(analysis, view)
    structure = plane.components.structure[:, plane.places[view.bars == "y"]]
    values = plane.variable_cos2 if view.bars == "plane" else structure**2 / analysis.fit.variances
    return ranked_bars(analysis.sample.variables, analysis.variable_ids, values, bar_title(plane, "cos²"), ".2f")


@page.figure(
    "contribution-bars",
    Text("Contributions as bars"),
    Text("Variables beyond the dashed line contribute more than an even share."),
)
def contribution_bars(analysis: Analysis, view: View) -> Figure:
    plane = Plane(analysis, view)
    values = plane.contributions(plane.components.coordinates, view.bars)
    spec, even = even_format([values.max()], 3), (100 / len(values), EVEN_SHARE)
    return ranked_bars(
        analysis.sample.variables, analysis.variable_ids, values, bar_title(plane, CONTRIBUTION), spec, reference=even
    )


@page.figure(
    "loading-spectra",
    Text("Loadings as spectra"),
    Text("Peaks show the bands that a component follows: upwards where it rises with them, downwards where it falls."),
    needs.spectra,
)
def loading_spectra(analysis: Analysis, view: View) -> Panels:
    plane = Plane(analysis, view)
    x, axis = along_variables(analysis.sample.variables, wavelengths(analysis))
    zero = Rule(axis="y", at=0, ink=Ink.FAINT, dashed=False)

    def panel(values: Floats, title: Text) -> Figure:
        lines = [
            Line(x=x, y=values[:, place].copy(), ink=side, name=plane.axis(side).title, dashed=bool(side))
            for side, place in enumerate(plane.places)
        ]
        return Figure(axis, Axis(title), [zero, *lines], note=plane.note)

    return Panels(
        [panel(plane.components.loadings, LOADING), panel(plane.components.weights, Text("Weight"))], columns=1
    )
