"""The Components page: how much each component holds, how many to keep, and what they are made of."""

from dataclasses import replace

import numpy as np

from ..analysis import Analysis
from ..analysis.budget import afford
from ..analysis.components import term
from ..arrays import Floats
from ..figures import Axis, Bars, Figure, Ink, Line, Mark, Points, Rule
from ..problems import NotApplicable
from ..settings import RULES
from ..stats import bootstrap, simulation
from ..stats.adequacy import TooSmall
from ..stats.correlation import UndefinedPair
from ..tables import COUNT, Table, even_format
from ..text import Joined, Names, Number, Plural, Term, Text
from ..view import View
from . import needs, reading
from .catalogue import Section
from .shapes import COMPONENT, by_variable, linear_sum, noted, terms
from .variables import before_rotation

page = Section("components")
MOST_IN_SCREE, MOST_PERCENT_BARS, MOST_EQUATIONS = 30, 10, 30
MOST_PERCENTS_IN_SCREE = 5
USUAL_PERCENT = "80%"
PERCENT, CUMULATIVE = Text("% of variance"), Text("Cumulative %")


@page.lead(Text("How much each component holds"))
def lead(analysis: Analysis, view: View) -> Text:
    caution = reading.close_eigenvalues(analysis) if reading.has_structure(analysis) else reading.no_structure()
    return Joined(reading.how_many(analysis), caution)


def _variance_table(names: list[Term], first: Term, variances: Floats, percents: Floats) -> Table:
    columns = [first, *terms(percent=PERCENT, cumulative=CUMULATIVE)]
    # A negligible last component must not turn ordinary numbers into powers of ten.
    spec = even_format(np.maximum(variances[:12], 1e-5 if variances[0] >= 0.1 else 0), 5)
    return Table(
        names, columns, np.column_stack([variances, percents, percents.cumsum()]), [spec, ".2f", ".2f"], COMPONENT
    )


@page.table(
    "eigenvalues",
    Text("Eigenvalues"),
    Text("An eigenvalue is the variance along a component. Together they add up to the total variance."),
)
def eigenvalues(analysis: Analysis, view: View) -> Table:
    fit, shown = analysis.fit, analysis.principal.names
    names = [*shown, *map(term, range(len(shown) + 1, fit.rank + 1))]
    table = _variance_table(names, Term("eigenvalue", Text("Eigenvalue")), fit.eigenvalues, fit.percents)
    null = fit.width - fit.rank
    note = Plural(
        "The last component has no variance.", "The other {count} components have no variance.", n=null, count=null
    )
    return replace(table, note=note if null > 0 else None)


@page.table(
    "rotated-variances",
    Text("After rotation"),
    Text("A rotation shares the same variance out among the kept components more evenly."),
    needs.rotation,
)
def rotated_variances(analysis: Analysis, view: View) -> Table:
    shown, kept = analysis.components, analysis.kept
    table = _variance_table(
        list(shown.names[:kept]), Term("variance", Text("Variance")), shown.variances[:kept], shown.percents[:kept]
    )
    if analysis.rotation and analysis.rotation.overlapping:
        return replace(table, columns=table.columns[:2], cells=table.whole()[:, :2])
    return table


def _scree(analysis: Analysis, eigenvalues: Floats, rules: list[Mark]) -> Figure:
    shown, kept = eigenvalues[: max(MOST_IN_SCREE, analysis.kept + 5)], analysis.kept
    numbers = np.arange(1.0, len(shown) + 1)
    labels = [Joined(term(number + 1), ": ", Number(value), separator="") for number, value in enumerate(shown)]
    size = 8.0 if len(shown) <= 15 else 6.0
    marks = [
        *rules,
        Rule(
            axis="x", at=kept + 0.5, ink=Ink.SIGNAL, dashed=False, handle="cut", name=Text("Keep {count}", count=kept)
        ),
        Line(x=numbers, y=shown, width=2.0),
        Points(x=numbers[:kept], y=shown[:kept], size=size, labels=labels[:kept]),
        Points(x=numbers[kept:], y=shown[kept:], size=size, hollow=True, labels=labels[kept:]),
    ]
    ticks = [(float(number), int(number)) for number in numbers]
    note = Text("The first {shown} of {count} are shown.", shown=len(shown), count=len(eigenvalues))
    vertical = Axis(Text("Eigenvalue"), (0, 1.05 * shown[0]))
    return Figure(
        Axis(COMPONENT, (0.5, len(shown) + 0.6), ticks),
        vertical,
        marks,
        note=note if len(shown) < len(eigenvalues) else None,
    )


def _kaiser_line(average: float) -> Rule:
    return Rule(axis="y", at=average, ink=Ink.MUTED, name=Text("Kaiser: mean {mean}", mean=average))


@page.figure(
    "scree",
    Text("Scree plot"),
    Text("Look for the elbow where the line flattens. Kaiser's rule keeps the components above the dashed line."),
)
def scree(analysis: Analysis, view: View) -> Figure:
    fit = analysis.fit
    first = fit.eigenvalues[: min(analysis.kept, MOST_PERCENTS_IN_SCREE)]
    percents = [Joined(Number(percent, ".1f"), "%", separator="") for percent in fit.percents[: len(first)]]
    shares = Points(x=np.arange(1.0, len(first) + 1), y=first, size=5.0, labels=percents, labelled=True, priority=first)
    return _scree(analysis, fit.eigenvalues, [_kaiser_line(fit.total / min(fit.count - 1, fit.width)), shares])


@page.figure(
    "percentages",
    Text("Percent of variance"),
    Text("Each component's share of the total variance. The kept components are in colour."),
)
def percentages(analysis: Analysis, view: View) -> Figure:
    fit, kept = analysis.fit, analysis.kept
    shown = fit.percents[:MOST_PERCENT_BARS]
    numbers, labels = np.arange(1.0, len(shown) + 1), [Number(percent, ".1f") for percent in shown]
    marks: list[Mark] = [
        Bars(x=numbers[part], y=shown[part], labels=labels[part], labelled=True, ink=ink)
        for part, ink in ((slice(kept), Ink.ACCENT), (slice(kept, None), Ink.FAINT))
    ]
    marks.append(Rule(axis="y", at=100 / min(fit.count - 1, fit.width), ink=Ink.MUTED, name="Kaiser"))
    note = (
        Text("The first {shown} of {count} are shown.", shown=len(shown), count=fit.rank)
        if len(shown) < fit.rank
        else None
    )
    ticks = [(float(number), int(number)) for number in numbers]
    return Figure(Axis(COMPONENT, ticks=ticks), Axis(PERCENT, (0, 1.12 * shown[0])), marks[::-1], note=note)


def _verdicts(analysis: Analysis) -> tuple[dict[str, int], dict[str, Text]]:
    """How many each rule keeps, and why the others have no answer."""
    choice = analysis.settings.components
    counts, refusals = {}, {}
    for key in [*RULES, choice if choice.endswith("%") else USUAL_PERCENT]:
        try:
            counts[key] = analysis.rules.kept(key)
        except NotApplicable as error:
            refusals[key] = error.text
    return counts, refusals


@page.table(
    "retention",
    Text("Rules"),
    Text(
        "How many components each rule keeps. Parallel analysis is the most reliable; Kaiser's rule tends to keep too "
        "many."
    ),
    slow=True,
)
def retention(analysis: Analysis, view: View) -> Table:
    counts, refusals = _verdicts(analysis)
    keys = [*RULES, next(key for key in counts if key not in RULES)]
    fewest, most = min(counts.values()), max(counts.values())
    agreement = (
        Text("The rules agree.")
        if fewest == most
        else Text("The rules disagree, from {fewest} to {most}.", fewest=fewest, most=most)
    )
    filled = Text("They judge the mean-filled data.") if analysis.rules.fit is not analysis.fit else None
    cells = np.array([[counts.get(key, np.nan)] for key in keys], dtype=float)
    rows = [Term(key, reading.rule_name(key)) for key in keys]
    return Table(
        rows,
        terms(components=Text("Components")),
        cells,
        COUNT,
        Text("Rule"),
        note=noted(agreement, filled, *refusals.values()),
    )


@page.figure(
    "retention-scree",
    Text("Scree plot with the rules"),
    Text(
        "A rule with a line keeps the components that lie above it. A ring marks the last component that each other "
        "rule keeps."
    ),
    slow=True,
)
def retention_scree(analysis: Analysis, view: View) -> Figure:
    rules, counts = analysis.rules, _verdicts(analysis)[0]
    eigenvalues = rules.fit.eigenvalues[: max(MOST_IN_SCREE, analysis.kept + 5)]
    marks: list[Mark] = []
    for key, count in counts.items():
        name = Joined(reading.rule_name(key), ": ", count, separator="")
        if key == "kaiser":
            marks.append(replace(_kaiser_line(rules.rule(key).curve[0]), name=name))
        elif key in ("parallel", "broken-stick"):
            curve = rules.rule(key).curve[: len(eigenvalues)]
            ink, dashed = (2, False) if key == "parallel" else (1, True)
            marks.append(Line(x=np.arange(1.0, len(curve) + 1), y=curve, ink=ink, dashed=dashed, name=name))
        else:
            last = slice(max(count - 1, 0), count)
            x = np.arange(1.0, len(eigenvalues) + 1)[last]
            marks.append(
                Points(
                    x=x,
                    y=eigenvalues[last],
                    ink=3 if key == "map" else 6,
                    hollow=True,
                    size=15.0 if key == "map" else 20.0,
                    name=name,
                )
            )
    return _scree(analysis, rules.fit.eigenvalues, marks)


@page.table(
    "eigenvectors",
    Text("Eigenvectors"),
    Text(
        "The weights that turn the variables into each component. Each column has length 1, and is at right angles to "
        "the others."
    ),
)
def eigenvectors(analysis: Analysis, view: View) -> Table:
    principal = analysis.principal
    return by_variable(analysis, principal.names, principal.weights, ".4f", float(np.abs(principal.weights).max()))


@page.words("equations", Text("Equations"))
def equations(analysis: Analysis, view: View) -> Text:
    shown, fit = analysis.components, analysis.fit
    weights = shown.weights * shown.score_scale
    variables = [f"z({name})" if fit.standardised else f"c({name})" for name in analysis.sample.variables]
    spec = even_format([np.abs(weights).max()])
    lines = [
        Joined(name, "=", linear_sum(weights[:, at], variables, spec))
        for at, name in enumerate(shown.names[:MOST_EQUATIONS])
    ]
    if analysis.sample.ranked:
        key = Text("z(x) is the rank of x, standardised.")
    else:
        key = (
            Text("z(x) is x less its mean, divided by its deviation.")
            if fit.standardised
            else Text("c(x) is x less its mean.")
        )
    rotated = Text("These are the equations of the rotated components.") if shown.rotated else None
    return Joined(*lines, Joined(key, rotated), separator="\n\n")


def _intervals(analysis: Analysis) -> bootstrap.Intervals:
    def resample() -> bootstrap.Intervals:
        fit, sample = analysis.fit, analysis.sample
        if fit.count < bootstrap.FEWEST_ROWS:
            raise NotApplicable(
                Text("The bootstrap needs at least {count} rows to be trusted.", count=bootstrap.FEWEST_ROWS)
            )
        matrix_of, seconds = (None, None) if sample.is_plain else analysis.rules.resampled_matrix()
        afford(bootstrap.bootstrap_seconds(fit.count, fit.width, seconds), Text("The bootstrap"))
        values = sample.values if sample.fills else sample.measured
        vectors = analysis.principal.weights[:, : analysis.kept]
        try:
            return bootstrap.intervals(values, vectors, scale=fit.standardised, matrix_of=matrix_of)
        except (UndefinedPair, TooSmall):
            raise NotApplicable(Text("Some pairs of variables share too few rows to be resampled.")) from None

    return analysis.remember("bootstrap", None, resample)


def _interval_note(analysis: Analysis) -> Text:
    names = [
        name for name, clear in zip(analysis.principal.names, _intervals(analysis).separated, strict=False) if not clear
    ]
    method = Text(
        "95% bootstrap intervals, from {draws} resamples with seed {seed}.",
        draws=simulation.DRAWS,
        seed=simulation.SEED,
    )
    unclear = (
        Text("No interval is given for {names}: too close to another component.", names=Names(names)) if names else None
    )
    filled = analysis.sample.fills and analysis.sample.values is not analysis.sample.measured
    return Joined(
        method, unclear, Text("They take the filled gaps as known, so they are too narrow.") if filled else None
    )


@page.table(
    "eigenvalue-intervals",
    Text("Stability"),
    Text("Where each eigenvalue would probably lie in the whole population, judged by resampling the rows."),
    needs.rows,
    slow=True,
)
def eigenvalue_intervals(analysis: Analysis, view: View) -> Table:
    fit, kept = analysis.fit, analysis.kept
    convention = fit.eigenvalues[0] / analysis.sample.analysed.spectrum(fit.standardised).eigenvalues[0]
    cells = np.column_stack([fit.eigenvalues[:kept], *_intervals(analysis).eigenvalues * convention])
    columns = terms(eigenvalue=Text("Eigenvalue"), lower=Text("Lower"), upper=Text("Upper"))
    return Table(
        analysis.principal.names[:kept],
        columns,
        cells,
        even_format(cells[:, 0]),
        COMPONENT,
        note=_interval_note(analysis),
    )


@page.table(
    "loading-intervals",
    Text("Intervals of loadings"),
    Text("Where each unrotated loading would probably lie in the whole population. One that spans 0 has no sure sign."),
    needs.rows,
    slow=True,
)
def loading_intervals(analysis: Analysis, view: View) -> Table:
    names, (lower, upper) = analysis.principal.names[: analysis.kept], _intervals(analysis).loadings
    cells = np.stack([analysis.principal.loadings[:, : len(names)], lower, upper], axis=2).reshape(len(lower), -1)
    columns = [
        each
        for name in names
        for each in (name, Term(f"{name.key}-lower", Text("Lower")), Term(f"{name.key}-upper", Text("Upper")))
    ]
    return replace(
        by_variable(analysis, columns, cells), note=Joined(before_rotation(analysis), _interval_note(analysis))
    )
