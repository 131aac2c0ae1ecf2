"""The Regression page: a response regressed on the components, beside least squares on the variables."""

from dataclasses import replace

import numpy as np

from ..analysis import Analysis
from ..arrays import Floats
from ..figures import Axis, Figure, Ids, Ink, Line, Mark, Points, Rule
from ..stats import regression as statistics
from ..tables import COUNT, Table, even_format
from ..text import Joined, Label, Plural, Term, Text
from ..view import View
from . import needs
from .catalogue import Section
from .plane import groups_of
from .reconstruction import error_curves
from .shapes import COMPONENT, ROW, VARIABLE, by_variable, noted, strongest, terms
from .wording import named, variable_name

page = Section("regression", needs.plain_data, needs.response)
INTERCEPT = Term("intercept", Text("Intercept"))
ESTIMATE, ERROR = Text("Estimate"), Text("Std. error")
# The usual threshold for a variance inflation factor that does harm.
HIGH_VIF = 10
# As many names as fit beside the plot on a laptop.
MOST_INFLATED = 10
NO_LEAST_SQUARES = Text("Least squares has no single answer here, because the predictors depend exactly on each other.")


@page.lead(Text("Regression on the components"))
def lead(analysis: Analysis, view: View) -> Text:
    response = analysis.response
    ours, plain = response.on_components, response.least_squares
    fit = Plural(
        "One component explains {percent:.1f}% of {name}.",
        "{n} components explain {percent:.1f}% of {name}.",
        n=response.kept,
        percent=100 * ours.r2,
        name=named(response.name),
    )
    if plain is None:
        return Joined(fit, NO_LEAST_SQUARES)
    worst = int(plain.inflation.argmax())
    comparison = Text(
        "All the variables explain {percent:.1f}%, but their correlations multiply the variance of a coefficient by "
        "up to {before:.2f} ({name}). With the components, the largest such factor is {after:.2f}.",
        percent=100 * plain.r2,
        before=plain.inflation[worst],
        name=variable_name(analysis, worst),
        after=ours.inflation.max(),
    )
    return Joined(fit, comparison)


def _rows_note(analysis: Analysis) -> Text | None:
    response = analysis.response
    return (
        None
        if response.whole
        else Text("The regression uses the {count} rows that have a response.", count=len(response.places))
    )


@page.table(
    "regression-coefficients",
    Text("Coefficients"),
    Text(
        "The change in the response for one unit of each variable: through the kept components, and by ordinary least "
        "squares (OLS). Smaller errors mean steadier coefficients, at the price of some bias."
    ),
)
def coefficients(analysis: Analysis, view: View) -> Table:
    ours, plain = analysis.response.on_components.variables, analysis.response.least_squares
    others = [plain.variables.estimates, plain.variables.errors, plain.variables.p] if plain else []
    columns = terms(estimate=ESTIMATE, error=ERROR, ols_estimate=Text("OLS"), ols_error=Text("OLS error"), ols_p="p")
    spec = even_format([np.median(np.abs(ours.estimates[1:])), np.abs(ours.estimates[1:]).max()])
    return Table(
        [INTERCEPT, *analysis.sample.variables],
        columns[: 2 + len(others)],
        np.column_stack([ours.estimates, ours.errors, *others]),
        [*[spec] * 4, "p"],
        VARIABLE,
        row_ids=Ids("variable", np.append(-1, analysis.variable_ids.values)),
        note=noted(None if plain else NO_LEAST_SQUARES, _rows_note(analysis)),
    )


@page.table(
    "vif",
    Text("Inflation"),
    Text(
        "How many times larger each coefficient's variance is than with uncorrelated predictors. Over 10 is serious "
        "multicollinearity."
    ),
)
def vif(analysis: Analysis, view: View) -> Table:
    found = analysis.response.collinearity
    cells = np.column_stack(
        [np.where(np.isinf(found.vif), np.nan, found.vif), analysis.response.on_components.inflation]
    )
    if np.isfinite(found.condition):
        note = Text("The condition number is {number:.1f}; over 30 is serious.", number=found.condition)
    else:
        note = Text(
            "The condition number is infinite, and so is the VIF of each variable that depends exactly on others."
        )
    return replace(
        by_variable(analysis, terms(vif=Text("VIF"), components=Text("With components")), cells, ".2f"), note=note
    )


@page.figure(
    "inflation",
    Text("Multicollinearity"),
    Text(
        "Each line shows how far the components bring down the variance of a variable's coefficient. The scale is "
        "logarithmic."
    ),
)
def inflation(analysis: Analysis, view: View) -> Figure:
    before, after = analysis.response.collinearity.vif, analysis.response.on_components.inflation
    shown = strongest(before, MOST_INFLATED)
    lines, ids = np.arange(len(shown), dtype=float), Ids("variable", analysis.variable_ids.values[shown])
    names = [analysis.sample.variables[place] for place in shown]
    low = np.log10(np.maximum(after[shown], 1e-9))
    top = np.ceil(np.log10(before[np.isfinite(before)].max(initial=HIGH_VIF)))
    high = np.minimum(np.log10(before[shown]), top + 1)
    powers = range(int(np.floor(low.min())), int(top) + 1)
    ticks: list[tuple[float, Label]] = [(float(power), Text("{value}", value=10.0**power)) for power in powers]
    if np.isinf(before).any():
        ticks.append((top + 1, "∞"))
    marks: list[Mark] = [
        Rule(axis="x", at=np.log10(HIGH_VIF), ink=Ink.FAINT),
        Line(x=np.column_stack([low, high, low * np.nan]).ravel(), y=np.repeat(lines, 3), ink=Ink.FAINT, width=2.0),
        Points(
            x=high, y=lines, ids=ids, labels=names, ink=Ink.SIGNAL, size=9.0, hollow=True, name=Text("Least squares")
        ),
        Points(x=low, y=lines, ids=ids, labels=names, size=9.0, name=Text("With components")),
    ]
    note = (
        Text("The {shown} largest of {count} are shown.", shown=len(shown), count=len(before))
        if len(shown) < len(before)
        else None
    )
    horizontal = Axis(Text("Variance inflation"), (ticks[0][0], ticks[-1][0]), ticks)
    return Figure(
        horizontal,
        Axis(span=(-0.6, len(shown) - 0.4), ticks=list(zip(lines.tolist(), names, strict=True)), reversed=True),
        marks,
        note=note,
    )


@page.table(
    "regression-fit",
    Text("Fit"),
    Text(
        "R² is the share of the response's variance that is explained. The residual error is in the response's units."
    ),
)
def regression_fit(analysis: Analysis, view: View) -> Table:
    response = analysis.response
    models = {
        Term("components", Text("Components")): response.on_components,
        Term("ols", Text("Least squares")): response.least_squares,
    }
    found = {name: model for name, model in models.items() if model}
    columns = terms(r2="R²", adjusted_r2=Text("Adjusted"), error=Text("Residual error"), df=Text("df"))
    cells = np.array([[model.r2, model.adjusted_r2, model.sigma, model.variables.df] for model in found.values()])
    return Table(
        list(found), columns, cells, [".4f", ".4f", even_format(cells[:, 2]), COUNT], note=_rows_note(analysis)
    )


@page.table(
    "component-coefficients",
    Text("By component"),
    Text(
        "The regression on the raw scores of the unrotated components. They are uncorrelated, so each explains its "
        "own share of the response."
    ),
)
def component_coefficients(analysis: Analysis, view: View) -> Table:
    response = analysis.response
    model, kept = response.on_components, response.kept
    agreement = (response.components.leading(kept)[0] * analysis.principal.weights[:, :kept]).sum(axis=0)
    signs, found = np.append(1, np.where(agreement < 0, -1, 1)), model.components
    cells = np.column_stack([found.estimates * signs, found.errors, found.p, np.append(np.nan, 100 * model.explained)])
    columns = terms(estimate=ESTIMATE, error=ERROR, p="p", explained=Text("% explained"))
    spec = even_format(found.errors, 3)
    return Table(
        [INTERCEPT, *analysis.principal.names[:kept]],
        columns,
        cells,
        [spec, spec, "p", ".2f"],
        COMPONENT,
        note=_rows_note(analysis),
    )


@page.table(
    "cross-validation",
    Text("Error by components"),
    Text(
        "The root mean square error of the response with so many components: on the rows that were fitted, and on "
        "rows held out of the whole analysis."
    ),
    slow=True,
)
def cross_validation(analysis: Analysis, view: View) -> Table:
    response = analysis.response
    validated = response.validated.rmse
    explained = statistics.on_components(response.components, response.observed, len(validated) - 1).explained
    fitted = response.observed.std() * np.sqrt(np.maximum(1 - np.append(0, explained.cumsum()), 0))
    note = Text("The cross-validated error is lowest with {count}.", count=int(np.nanargmin(validated)))
    columns = terms(fitted=Text("Fitted"), cross_validated=Text("Cross-validated"))
    return Table(
        np.arange(len(validated)),
        columns,
        np.column_stack([fitted, validated]),
        even_format(fitted[:1]),
        Text("Components"),
        note=note,
    )


@page.figure(
    "cross-validation-curve",
    Text("Prediction error"),
    Text("Choose the fewest components whose cross-validated error is close to the lowest."),
    slow=True,
)
def cross_validation_curve(analysis: Analysis, view: View) -> Figure:
    table = cross_validation(analysis, view)
    fitted, validated = table.whole().T
    curves = {Text("Fitted"): fitted, Text("Cross-validated"): validated}
    figure = error_curves(
        np.arange(len(fitted), dtype=float),
        curves,
        analysis.response.kept,
        Text("Error of {name}", name=analysis.response.name),
    )
    return replace(figure, note=table.note)


@page.figure(
    "predicted-observed",
    Text("Predicted against observed"),
    Text("The closer the rows lie to the diagonal, the better the components predict the response."),
)
def predicted_observed(analysis: Analysis, view: View) -> Figure:
    response = analysis.response
    places, observed, predicted = response.places, response.observed, response.on_components.fitted
    ends = np.array([min(observed.min(), predicted.min()), max(observed.max(), predicted.max())])
    groups = groups_of(analysis, analysis.roles.group)
    points = Points(
        x=observed,
        y=predicted,
        ids=Ids("row", analysis.sample.rows[places]),
        labels=analysis.row_labels[places],
        colour=groups and replace(groups, codes=groups.codes[places]),
    )
    titles = Text("{name}, observed", name=response.name), Text("{name}, predicted", name=response.name)
    diagonal = Line(x=ends, y=ends, ink=Ink.MUTED, dashed=True, width=1.0)
    return Figure(Axis(titles[0]), Axis(titles[1]), [diagonal, points], plane=True)


def _response_format(analysis: Analysis) -> str:
    return even_format([analysis.response.observed.std()])


@page.table(
    "fitted-values",
    Text("Fitted values"),
    Text("Each row's response, what the components predict for it, and the difference."),
)
def fitted_values(analysis: Analysis, view: View) -> Table:
    response = analysis.response
    observed, predicted, places = response.observed, response.on_components.fitted, response.places
    columns = terms(observed=Text("Observed"), predicted=Text("Predicted"), residual=Text("Residual"))
    cells: Floats = np.column_stack([observed, predicted, observed - predicted])
    return Table(
        analysis.row_labels[places],
        columns,
        cells,
        _response_format(analysis),
        ROW,
        row_ids=Ids("row", analysis.sample.rows[places]),
    )


@page.table(
    "predictions",
    Text("New samples"),
    Text(
        "The response that the regression on components predicts for each new sample. Do not trust it for a sample "
        "beyond the limits of T² or Q."
    ),
    needs.new_rows,
)
def predictions(analysis: Analysis, view: View) -> Table:
    new = analysis.new_rows
    assert new, "the output's needs see to it"
    cells = analysis.response.on_components.predict(new.data.values)[:, None]
    note = noted(*(note.text for note in new.notes))
    return Table(new.labels, terms(predicted=Text("Predicted")), cells, _response_format(analysis), ROW, note=note)
