"""The Variables page: how each variable relates to the components."""

from dataclasses import replace

import numpy as np

from ..analysis import Analysis
from ..analysis.components import Components
from ..arrays import Floats
from ..figures import Figure, Ink, Line, Mark
from ..problems import NotApplicable
from ..stats import reliability
from ..stats.rotation import OBLIQUE
from ..tables import COUNT, FLAG, Table, even_format
from ..text import Joined, Names, Text
from ..view import View
from . import needs, reading
from .catalogue import Section
from .matrices import correlation_format
from .plane import Plane, quantity_loadings
from .shapes import COMPONENT, MOST_IN_SQUARE, VARIABLE, by_component_and_size, by_variable, noted, square, terms
from .wording import rotation_note, variable_names

page = Section("variables")
LEAST_ALPHA = 0.7


@page.lead(Text("What the components mean"))
def lead(analysis: Analysis, view: View) -> Text:
    if not reading.has_structure(analysis):
        return reading.no_structure()
    if analysis.fit.rank < 2:
        return reading.meaning(analysis, analysis.components, 0)
    plane = Plane(analysis, view)
    return Joined(*(reading.meaning(analysis, plane.components, place, 2) for place in plane.places))


@page.figure(
    "circle",
    Text("Correlation circle"),
    Text(
        "Arrows that point the same way are correlated, opposite ones negatively, and those at right angles not at "
        "all. "
        "Trust only long arrows: a short one lies mostly outside this plane."
    ),
)
def circle(analysis: Analysis, view: View) -> Figure:
    plane, around = Plane(analysis, view), np.linspace(0, 2 * np.pi, 181)
    marks: list[Mark] = [Line(x=np.cos(around), y=np.sin(around), ink=Ink.FAINT, width=1.2)]
    marks += plane.arrow_marks(plane.components.loadings[:, plane.places], quantities=plane.quantity_tips, rest=True)
    return Figure(plane.axis(0, (-1, 1)), plane.axis(1, (-1, 1)), marks, plane=True, note=plane.note)


def _loading_table(
    analysis: Analysis, view: View, components: Components, loadings: Floats, note: Text | None
) -> Table:
    return replace(
        by_variable(analysis, components.names[: loadings.shape[1]], loadings, shade=1.0),
        order=by_component_and_size(components.loadings[:, : analysis.kept]) if view.sort_loadings else None,
        hide_below=view.hide_below,
        note=Joined(note, Text("Loadings under {size} are hidden.", size=view.hide_below)) if view.hide_below else note,
    )


def before_rotation(analysis: Analysis) -> Text | None:
    return Text("These are for the components before rotation.") if analysis.rotation else None


@page.table(
    "rotated-loadings",
    Text("Rotated loadings"),
    Text(
        "After rotation each variable loads mainly on one component. Under an oblique rotation this is the pattern: "
        "regression weights."
    ),
    needs.rotation,
)
def rotated_loadings(analysis: Analysis, view: View) -> Table:
    note = rotation_note(analysis)
    pattern = Text("This is the pattern matrix.") if analysis.settings.rotation in OBLIQUE else None
    return _loading_table(
        analysis, view, analysis.components, analysis.components.loadings[:, : analysis.kept], Joined(note, pattern)
    )


@page.table(
    "loadings",
    Text("Loadings"),
    Text(
        "The correlation of each variable with each component. Name a component after the variables that load most on "
        "it."
    ),
)
def loadings(analysis: Analysis, view: View) -> Table:
    return _loading_table(analysis, view, analysis.principal, analysis.principal.loadings, before_rotation(analysis))


@page.table(
    "coordinates",
    Text("Coordinates"),
    Text("Eigenvectors times the components' deviations. Under the correlation matrix they equal the loadings."),
)
def coordinates(analysis: Analysis, view: View) -> Table:
    values = analysis.principal.coordinates
    largest = float(np.abs(values).max())
    table = by_variable(
        analysis,
        analysis.principal.names,
        values,
        ".3f" if analysis.fit.standardised else even_format([largest]),
        largest,
    )
    return replace(table, note=before_rotation(analysis))


@page.table(
    "variable-cos2",
    Text("cos²"),
    Text("The share of each variable's variance that a component holds. Over all components it adds up to 1."),
)
def variable_cos2(analysis: Analysis, view: View) -> Table:
    principal = analysis.principal
    return replace(
        by_variable(analysis, principal.names, principal.loadings**2, shade=1.0), note=before_rotation(analysis)
    )


@page.table(
    "variable-contributions",
    Text("Contributions"),
    Text("Each variable's percentage of a component. A column adds up to 100."),
)
def variable_contributions(analysis: Analysis, view: View) -> Table:
    shares = 100 * analysis.principal.weights**2
    table = by_variable(
        analysis,
        analysis.principal.names,
        shares,
        even_format([min(100 / len(shares), 10)], 3 + (len(shares) <= 10)),
        float(shares.max()),
    )
    return replace(table, note=before_rotation(analysis))


@page.table(
    "rotated-structure",
    Text("Structure"),
    Text(
        "The plain correlations of the variables with the rotated components, which include what the components share."
    ),
    needs.oblique,
)
def rotated_structure(analysis: Analysis, view: View) -> Table:
    structure = analysis.components.structure[:, : analysis.kept] / np.sqrt(analysis.fit.variances)[:, None]
    return _loading_table(analysis, view, analysis.components, structure, None)


@page.table(
    "component-correlations",
    Text("Component correlations"),
    Text("An oblique rotation lets the components correlate. If all are under about 0.3, varimax would serve as well."),
    needs.oblique,
)
def component_correlations(analysis: Analysis, view: View) -> Table:
    names = analysis.components.names[: analysis.kept]
    return Table(names, names, np.asarray(analysis.components.correlations), corner=COMPONENT, shade=1.0)


@page.table(
    "communalities",
    Text("Communalities"),
    Text(
        "The share of each variable's variance that the kept components hold, and what is left. Rotation does not "
        "change it."
    ),
)
def communalities(analysis: Analysis, view: View) -> Table:
    held = np.square(analysis.principal.loadings[:, : analysis.kept]).sum(axis=1)
    columns = terms(communality=Text("Communality"), uniqueness=Text("Uniqueness"))
    return by_variable(analysis, columns, np.column_stack([held, np.maximum(1 - held, 0)]))


@page.table(
    "residual-correlations",
    Text("Residual correlations"),
    Text(
        "What the kept components leave of each correlation. Many beyond ±0.05 suggest keeping more. The diagonal "
        "holds the uniqueness."
    ),
)
def residual_correlations(analysis: Analysis, view: View) -> Table:
    kept, observed = analysis.principal.loadings[:, : analysis.kept], analysis.sample.analysed.correlation
    return square(
        analysis,
        lambda rows, columns: observed(rows, columns) - kept[rows] @ kept[columns].T,
        correlation_format(analysis),
        0.5,
    )


def _cronbach(analysis: Analysis) -> reliability.Reliability:
    if analysis.fit.width > MOST_IN_SQUARE:
        raise NotApplicable(
            Text("“{method}” is limited to {most} variables.", method=Text("Cronbach's alpha"), most=MOST_IN_SQUARE)
        )
    every = np.arange(analysis.fit.width)
    return reliability.cronbach(
        analysis.sample.plain.covariance(every, every), analysis.components.loadings[:, : analysis.kept]
    )


@page.table(
    "reliability",
    Text("Cronbach's alpha"),
    Text("How consistently a component's items measure one thing; 0.7 or more is usually wanted."),
    slow=True,
)
def alpha(analysis: Analysis, view: View) -> Table:
    found = _cronbach(analysis)
    columns = terms(alpha=Text("Alpha"), standardised=Text("Std. alpha"), items=Text("Items"))
    cells = np.column_stack([found.alpha, found.standardised, found.items])
    names, turned = analysis.components.names[: analysis.kept], np.flatnonzero(found.reverse)
    weak = [names[place] for place in np.flatnonzero(found.alpha < LEAST_ALPHA).tolist()]
    note = noted(
        Text("Each item counts towards the component on which it loads most."),
        Text("Reversed: {names}.", names=variable_names(analysis, turned[:3], len(turned))) if len(turned) else None,
        Text("Alpha is under {least} for {names}.", least=LEAST_ALPHA, names=Names(weak)) if weak else None,
    )
    return Table(names, columns, cells, [".3f", ".3f", COUNT], COMPONENT, note=note)


@page.table(
    "item-reliability",
    Text("Alpha by item"),
    Text(
        "The component that each item counts towards, and that component's alpha without it. An item whose removal "
        "raises alpha fits badly."
    ),
    slow=True,
)
def alpha_by_item(analysis: Analysis, view: View) -> Table:
    found = _cronbach(analysis)
    columns = terms(component=COMPONENT, reversed=Text("Reversed"), alpha=Text("Alpha"), without=Text("Without it"))
    cells = np.column_stack([found.component + 1, found.reverse, found.alpha[found.component], found.alpha_without])
    return replace(
        by_variable(analysis, columns, cells, [COUNT, FLAG, ".3f", ".3f"]),
        order=np.argsort(found.component, kind="stable"),
    )


@page.table(
    "supplementary-loadings",
    Text("Supplementary variables"),
    Text("The correlations with the components of variables that had no part in making them."),
    needs.quantities,
)
def supplementary_loadings(analysis: Analysis, view: View) -> Table:
    names, shown = analysis.roles.quantities, analysis.components
    return Table(
        names,
        shown.names,
        quantity_loadings(analysis, shown.raw_scores)[0],
        corner=VARIABLE,
        shade=1.0,
        row_ids=analysis.ids_of(names),
    )
