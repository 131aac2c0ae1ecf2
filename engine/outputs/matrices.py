"""The Matrices page: how the variables vary together, and whether that is worth a PCA."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..analysis import Analysis, adequacy
from ..arrays import Floats, Ints
from ..figures import Figure, Ids
from ..settings import CORRELATIONS
from ..stats import adequacy as statistics
from ..stats.correlation import strongest_pair
from ..tables import COUNT, Table, even_format
from ..text import Joined, Label, Term, Text
from ..view import View
from . import needs, reading
from .catalogue import Section
from .shapes import VARIABLE, by_component_and_size, ranked_bars, square, terms

page = Section("matrices")
# Clustering the variables, or searching all their pairs, needs the whole matrix.
MOST_TO_ORDER = 2000


@page.lead(Text("How the variables vary together"))
def lead(analysis: Analysis, view: View) -> Text:
    names = analysis.sample.variables
    if len(names) > MOST_TO_ORDER:
        return Text("With {count} variables, the matrices are computed for the part in view.", count=len(names))
    whole = _correlations(analysis)
    first, second = strongest_pair(whole)
    return Text(
        "The strongest correlation is {r:.3f}, between {first} and {second}.",
        r=whole[first, second],
        first=names[first],
        second=names[second],
    )


def _shown_correlation(analysis: Analysis) -> Callable[[Ints, Ints], Floats]:
    """Smoothed only where it is the matrix that is analysed."""
    moments = analysis.sample.analysed
    return moments.correlation if analysis.fit.standardised else moments.observed_correlation


def _correlations(analysis: Analysis) -> Floats:
    every = np.arange(len(analysis.sample.variables))
    return _shown_correlation(analysis)(every, every)


def _order(analysis: Analysis, view: View) -> Ints | None:
    if not view.blocks:
        return None
    if len(analysis.sample.variables) <= MOST_TO_ORDER:
        return analysis.remember("blocks", None, lambda: statistics.block_order(_correlations(analysis)))
    # Too many to cluster: variables that share their strongest component lie together.
    return by_component_and_size(analysis.components.loadings)


def correlation_format(analysis: Analysis) -> str:
    return ".3f" if len(analysis.sample.variables) <= 8 else ".2f"


@page.table(
    "correlation",
    Text("Correlation"),
    Text("From −1 to 1. Blue pairs rise together, orange pairs move against each other, and pale ones are unrelated."),
)
def correlation(analysis: Analysis, view: View) -> Table:
    kind = analysis.settings.correlation
    table = square(analysis, _shown_correlation(analysis), correlation_format(analysis), 1.0, _order(analysis, view))
    return replace(
        table, note=None if kind == "pearson" else Text("Kind of correlation: {kind}.", kind=CORRELATIONS[kind])
    )


def _products(analysis: Analysis, view: View, factor: float) -> Table:
    fit = analysis.fit
    variances = analysis.sample.plain.variances * (fit.count - 1) / fit.divisor * factor
    spec, order = even_format(variances, 5 if fit.width <= 8 else 3), _order(analysis, view)
    return square(analysis, lambda rows, columns: fit.covariance(rows, columns) * factor, spec, variances.max(), order)


@page.table(
    "covariance",
    Text("Covariance"),
    Text("Variances lie on the diagonal, and add up to the total variance. The sizes depend on the units."),
)
def covariance(analysis: Analysis, view: View) -> Table:
    return _products(analysis, view, 1)


def _one_count(analysis: Analysis) -> Text | None:
    differ = analysis.sample.plain.pair_counts is not None
    return needs.rows(analysis) or (Text("Under pairwise deletion each pair has rows of its own.") if differ else None)


@page.table(
    "cross-products",
    Text("Cross-products"),
    Text(
        "The centred values, multiplied pair by pair and added up over the rows. The diagonal holds the sums of "
        "squares."
    ),
    _one_count,
)
def cross_products(analysis: Analysis, view: View) -> Table:
    note = Text("Divided by {divisor}, these are the covariances.", divisor=analysis.fit.divisor)
    return replace(_products(analysis, view, analysis.fit.divisor), note=note)


def _testable(analysis: Analysis) -> Text | None:
    polychoric = analysis.settings.correlation == "polychoric"
    return Text("The t test does not hold for polychoric correlations.") if polychoric else None


@page.table(
    "correlation-p",
    Text("p-values"),
    Text(
        "The chance of so strong a correlation if the two variables were unrelated; two-sided, and not corrected for "
        "many tests."
    ),
    _testable,
)
def correlation_p(analysis: Analysis, view: View) -> Table:
    moments = analysis.sample.analysed

    def cells(rows: Ints, columns: Ints) -> Floats:
        counts = moments.count if moments.pair_counts is None else moments.pair_counts[np.ix_(rows, columns)]
        values = statistics.correlation_p_values(moments.observed_correlation(rows, columns), counts)
        return np.where(rows[:, None] == columns, np.nan, values)

    # The first call imports scipy, which must not wait for the window to ask for a cell.
    cells(np.arange(1), np.arange(1))
    return square(analysis, cells, "p", None, _order(analysis, view))


@page.table(
    "anti-image",
    Text("Anti-image"),
    Text(
        "Partial correlations with their signs reversed; small ones are good. The diagonal holds each variable's KMO."
    ),
)
def anti_image(analysis: Analysis, view: View) -> Table:
    whole = adequacy.kmo(analysis.sample).anti_image
    return square(
        analysis,
        lambda rows, columns: whole[np.ix_(rows, columns)],
        correlation_format(analysis),
        1.0,
        _order(analysis, view),
    )


@page.table(
    "kmo",
    Text("KMO"),
    Text(
        "How much of a variable's correlation is shared with several others rather than one. Under 0.5 is too little."
    ),
)
def kmo(analysis: Analysis, view: View) -> Table:
    found = adequacy.kmo(analysis.sample)
    rows: list[Label] = [*analysis.sample.variables, Term("overall", Text("Overall"))]
    cells = np.append(found.by_variable, found.overall)[:, None]
    return Table(
        rows,
        terms(msa="KMO"),
        cells,
        corner=VARIABLE,
        row_ids=Ids("variable", np.append(analysis.variable_ids.values, -1)),
    )


@page.table(
    "bartlett",
    Text("Bartlett's test"),
    Text("Tests whether all the correlations could be zero. A small p says that they are not, so PCA is worthwhile."),
)
def bartlett(analysis: Analysis, view: View) -> Table:
    test = adequacy.bartlett(analysis.sample)
    note = Text("The test uses Pearson's correlations.") if analysis.settings.correlation == "polychoric" else None
    columns, cells = terms(chi2="χ²", df=Text("df"), p="p"), np.array([[test.chi2, test.df, test.p]])
    return Table(terms(bartlett="Bartlett"), columns, cells, [".3f", COUNT, "p"], note=note)


@page.table(
    "determinant",
    Text("Determinant"),
    Text("Of the correlation matrix: 1 for unrelated variables, and 0 when some depend exactly on others."),
)
def determinant(analysis: Analysis, view: View) -> Table:
    logarithm = _log_determinant(analysis)
    cells = np.array([[math.exp(logarithm), logarithm if math.isfinite(logarithm) else np.nan]])
    return Table(
        terms(correlation=Text("Correlation")),
        terms(determinant=Text("Determinant"), log=Text("Logarithm")),
        cells,
        ".4g",
    )


def _log_determinant(analysis: Analysis) -> float:
    sample = analysis.sample
    if adequacy.singularity(sample.variables, sample.analysed):
        return -math.inf
    return float(np.log(sample.analysed.spectrum(standardised=True).eigenvalues).sum())


@page.figure(
    "variance-shares",
    Text("Shares of the variance"),
    Text("Each variable's share of the total variance. In a covariance analysis, this is its weight."),
)
def variance_shares(analysis: Analysis, view: View) -> Figure:
    variances, names = analysis.sample.plain.variances, analysis.sample.variables
    shares = 100 * variances / variances.sum()
    title = Text("%, if not standardised") if analysis.fit.standardised else Text("% of the total variance")
    return ranked_bars(
        names, analysis.variable_ids, shares, title, even_format([shares.max()], 3 - (shares.max() < 10)), most=6
    )


@page.words("total-variance", Text("Total variance"))
def total_variance(analysis: Analysis, view: View) -> Text:
    fit = analysis.fit
    total = float(analysis.sample.plain.variances.sum() * (fit.count - 1) / fit.divisor)
    opening = Text("The variances add up to {total:.7g}.", total=total)
    scaled = Text("Standardised, they add up to {total:.7g}.", total=fit.total) if fit.standardised else None
    return Joined(opening, scaled, reading.dominant_variable(analysis))


@page.words("adequacy-reading", Text("Is PCA worthwhile?"))
def adequacy_reading(analysis: Analysis, view: View) -> Text:
    sample = analysis.sample
    singular = adequacy.singularity(sample.variables, sample.analysed)
    untestable = adequacy.singularity(sample.variables, adequacy.tested(sample))
    if not untestable:
        if singular:
            undefined = Text("{method} is not defined: {cause}.", method="KMO", cause=singular[0])
            return Joined(reading.sphericity(analysis), undefined)
        size = Text("The determinant is {value:.3g}.", value=math.exp(_log_determinant(analysis)))
        return Joined(Text("Bartlett's test:"), reading.sphericity(analysis), reading.sampling_adequacy(analysis), size)
    if not singular:
        undefined = Text("{method} is not defined: {cause}.", method=Text("Bartlett's test"), cause=untestable[0])
        return Joined(undefined, reading.sampling_adequacy(analysis))
    verdict = None if reading.has_structure(analysis) else reading.no_structure()
    undefined = Text(
        "Bartlett's test and KMO are not defined: {cause}. The PCA itself is not harmed.", cause=singular[0]
    )
    return Joined(undefined, verdict)
