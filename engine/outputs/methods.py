"""The methods paragraph of a thesis: every setting that changes a number."""

import numpy as np

from ..about import VERSION
from ..analysis import Analysis, rows
from ..analysis.components import term
from ..arrays import Ints
from ..settings import ROTATIONS, step_name
from ..stats import retention, simulation
from ..stats.rotation import PROMAX_POWER
from ..text import Joined, Names, Plural, Text
from .reading import percent
from .wording import listed, named

MOST_LISTED = 25
Sentences = list[Text | None]


def methods_paragraph(analysis: Analysis) -> Text:
    parts = _scope, _rows, _cells, _gaps, _matrix, _retention, _rotation, _signs, _extras
    return Joined(*(sentence for part in parts for sentence in part(analysis)))


def _scope(analysis: Analysis) -> Sentences:
    variables, dataset = analysis.sample.variables, analysis.dataset
    opening = Text(
        "A principal component analysis of {p} variables and {n} observations was carried out in Eigenscope {version}.",
        p=len(variables),
        n=analysis.sample.count,
        version=VERSION,
    )
    if len(variables) <= MOST_LISTED:
        which = Text("The variables were {names}.", names=listed(variables, MOST_LISTED))
    elif unused := list(dataset.numeric.keys() - set(variables)):
        unused.sort(key=dataset.positions.__getitem__)
        which = Text("All numeric columns were analysed except {names}.", names=listed(unused, 10))
    else:
        which = Text("All numeric columns were analysed.")
    return [opening, which, Text("The input was a matrix, not the observations.") if dataset.is_matrix else None]


def _rows(analysis: Analysis) -> Sentences:
    dataset, settings, label = analysis.dataset, analysis.settings, analysis.roles.label

    def names(ids: Ints) -> Names:
        return listed(analysis.labels_of(ids[:10]).tolist(), 10, len(ids), numbered=True)

    sentences: Sentences = []
    if settings.only:
        column, *values = settings.only
        kept = listed(values, 10, numbered=True)
        sentences.append(Text("Only these groups of {name} were used: {values}.", name=named(column), values=kept))
    left_out, totals = rows.find(dataset, label, settings.leave_out), np.array(dataset.total_rows, dtype=np.intp)
    left_out[totals] |= ~rows.find(dataset, label, settings.bring_back)[totals]
    if len(ids := np.flatnonzero(left_out)):
        sentences.append(
            Plural("Row {names} was excluded.", "Rows {names} were excluded.", n=len(ids), names=names(ids))
        )
    if len(ids := analysis.chosen.supplementary):
        sentences.append(
            Plural(
                "Row {names} was supplementary: it was projected on the components without shaping them.",
                "Rows {names} were supplementary: they were projected on the components without shaping them.",
                n=len(ids),
                names=names(ids),
            )
        )
    return sentences


def _cells(analysis: Analysis) -> Sentences:
    dataset, settings = analysis.dataset, analysis.settings
    sentences: Sentences = []
    if edits := sum(map(len, dataset.edits.values())):
        sentences.append(Plural("One value was edited by hand.", "{n} values were edited by hand.", n=edits))
    if dataset.odd_cells.keys() & set(analysis.roles.variables) and settings.odd_cells != "ask":
        sentences.append(
            Text("Text in numeric columns was treated as missing.")
            if settings.odd_cells == "gaps"
            else Text("Text in numeric columns was replaced by the number in it, or else treated as missing.")
        )
    if reverse := [name for name in settings.reverse if name in analysis.roles.variables]:
        sentences.append(Text("The scale of {names} was reversed.", names=listed(reverse, MOST_LISTED)))
    if steps := [step_name(step) for step in settings.prepare]:
        sentences.append(
            Plural(
                "The values were prepared with one step: {steps}.",
                "The values were prepared with these steps, in order: {steps}.",
                n=len(steps),
                steps=Joined(*steps, separator="; "),
            )
        )
    return sentences


def _gaps(analysis: Analysis) -> Sentences:
    sample = analysis.sample
    if analysis.dataset.is_matrix:
        return []
    lost = len(analysis.chosen.active) - sample.count
    dropped = Plural(
        "Missing values led to the removal of one observation.",
        "Missing values led to the removal of {n} observations.",
        n=lost,
    )
    if sample.values is sample.measured or not (count := int(np.isnan(sample.measured).sum())):
        return [dropped if lost else Text("No analysed value was missing.")]
    if not sample.fills:
        how = Text(
            "were handled by pairwise deletion (at least {least} observations a pair), and only complete observations "
            "were scored",
            least=sample.plain.count,
        )
    elif sample.imputed_with is None:
        how = Text("were replaced by the variable's mean")
    else:
        how = Plural(
            "were imputed by regularised iterative PCA with one component",
            "were imputed by regularised iterative PCA with {n} components",
            n=sample.imputed_with,
        )
    share = 100 * count / sample.measured.size
    filled = Text(
        "Missing values ({count}, or {percent:.2g}% of the cells) {how}.", count=count, percent=share, how=how
    )
    return [dropped if lost else None, filled]


def _matrix(analysis: Analysis) -> Sentences:
    fit, given = analysis.fit, analysis.dataset.is_matrix
    matrix = {
        "pearson": Text("the Pearson correlation matrix, which amounts to standardising the variables"),
        "spearman": Text("the matrix of Spearman rank correlations"),
        "polychoric": Text("the matrix of polychoric correlations (two-step estimates)"),
    }[analysis.settings.correlation]
    if not fit.standardised:
        matrix = Text("the covariance matrix, without standardising the variables")
    elif given:
        matrix = Text("the correlation matrix")
    scaling, divisor = ("n" if each == fit.count else "n − 1" for each in (fit.scaling_divisor, fit.divisor))
    if fit.standardised and scaling != divisor:
        divisors = Text(
            "the divisor was {scaling} for standardising and {divisor} for the matrix", scaling=scaling, divisor=divisor
        )
    else:
        divisors = Text("variances had the divisor {divisor}", divisor=divisor)
    scores = (
        Text("scores were scaled to unit variance")
        if fit.convention.standardised_scores
        else Text("scores were not rescaled")
    )
    convention = Text(
        "Following the convention of {software}, {divisors} and {scores}.",
        software=fit.convention.name,
        divisors=divisors,
        scores=scores,
    )
    smoothed = Text("The matrix had negative eigenvalues and was smoothed to remove them.")
    return [
        Text("Components were extracted from {matrix}.", matrix=matrix),
        smoothed if analysis.sample.analysed.smoothed else None,
        None if given else convention,
    ]


def _retention(analysis: Analysis) -> Sentences:
    choice, kept = analysis.settings.components, analysis.kept
    rule = {
        "kaiser": Text("by Kaiser's criterion (eigenvalues above their mean, and at least one)"),
        "parallel": Text(
            "by parallel analysis (percentile {percentile} of {draws} random data sets, seed {seed})",
            percentile=retention.PERCENTILE,
            draws=simulation.DRAWS,
            seed=simulation.SEED,
        ),
        "broken-stick": Text("by the broken-stick model"),
        "map": Text("by Velicer's minimum average partial (MAP) test"),
    }.get(choice, Text("by the analyst"))
    if choice.endswith("%"):
        rule = Text("as the fewest that reach {percent}% of the variance", percent=float(choice[:-1]))
    by_rule = not choice.isdecimal()
    return [
        Text("The number of components was chosen {rule}.", rule=rule),
        Text("The rule was applied to the mean-filled data.")
        if by_rule and analysis.rules.fit is not analysis.fit
        else None,
        Text("It kept none, so the first is reported only as a description.") if analysis.wanted == 0 else None,
        Plural(
            "One component was retained, accounting for {percent:.1f}% of the total variance.",
            "The first {n} components were retained, accounting for {percent:.1f}% of the total variance.",
            n=kept,
            percent=percent(analysis.fit.percents[:kept].sum()),
        ),
    ]


def _rotation(analysis: Analysis) -> Sentences:
    method, convention = analysis.settings.rotation, analysis.settings.convention
    if not analysis.rotation:
        return [Text("No rotation was applied.")]
    kind = {
        "promax": Text("oblique, power {power}", power=PROMAX_POWER),
        "oblimin": Text("oblique, δ = 0"),
    }.get(method, Text("orthogonal"))
    if convention == "psych" and method in ("quartimax", "oblimin"):
        normalisation = Text("without Kaiser normalisation")
    elif method == "promax" and convention != "spss":
        normalisation = Text("with Kaiser normalisation in its varimax step")
    else:
        normalisation = Text("with Kaiser normalisation")
    text = Text(
        "They were rotated by {method} ({kind}), {normalisation}.",
        method=str(ROTATIONS[method]).lower(),
        kind=kind,
        normalisation=normalisation,
    )
    return [text, None if analysis.rotation.converged else Text("The rotation did not converge.")]


def _signs(analysis: Analysis) -> Sentences:
    shown = analysis.components
    if analysis.fit.convention.sign_by_largest_entry:
        rule = Text("The sign of each component, which is arbitrary, was set to make its largest coefficient positive.")
    else:
        rule = Text("The sign of each component, which is arbitrary, was set to give its coefficients a positive sum.")
    numbers = sorted({number for number in analysis.settings.flip if number <= analysis.fit.rank})
    flipped = Names([term(number, rotated=number <= shown.rotated) for number in numbers], MOST_LISTED)
    return [rule, Text("It was then reversed for {names}.", names=flipped) if numbers else None]


def _extras(analysis: Analysis) -> Sentences:
    roles = analysis.roles
    extras = list(dict.fromkeys(filter(None, [*roles.quantities, *roles.categories, roles.group])))
    described = Text(
        "The components were compared with {names}, which took no part in their extraction.",
        names=listed(extras, 10),
    )
    regressed = Text(
        "A linear regression of {name} on the retained components was fitted.", name=named(roles.response or "")
    )
    return [described if extras else None, regressed if roles.response else None]
