"""The result in words, from fixed rules. Nothing here claims more than the numbers show."""

import contextlib

import numpy as np

from ..analysis import Analysis, adequacy
from ..analysis.components import Components
from ..arrays import Ints
from ..problems import NotApplicable
from ..settings import RULES
from ..stats import noise, retention
from ..text import Joined, Label, Names, Plural, Text
from .plane import Plane, category_means, groups_of
from .shapes import strongest, wavelengths
from .wording import LONG, SHORT, component_name, listed, named, variable_name, variable_names

LEVEL = 0.05
# A variable is named for a component if its loading reaches this, and this share of the component's largest.
SALIENT, SHARE_OF_LARGEST = 0.3, 0.55
# Below this cos², less than a third of an item lies in the plane.
POOR = 0.3
# A leading sentence has room for two readings of about this many characters.
BRIEF = 72
# These steps tie the values of a row together, which makes even noise singular.
CLOSING_STEPS = {"clr", "row-sum", "snv"}
KMO_OF_TWO = Text("With two variables KMO is always {half}, so it says nothing.", half=0.5)


def p_value(p: float) -> Text:
    return Text("p < {limit:.3f}", limit=0.001) if p < 0.001 else Text("p = {p:.3f}", p=p)


def has_structure(analysis: Analysis) -> bool:
    """Whether the variables are more correlated than independent ones would be by chance."""
    return analysis.remember("structure", None, lambda: _beyond_chance(analysis))


def _beyond_chance(analysis: Analysis) -> bool:
    # Imputation strengthens the components that it uses, so the mean-filled data is judged, as the rules do.
    sample = analysis.rules.fit.sample
    moments = adequacy.tested(sample)
    n, p, eigenvalues = moments.count, len(sample.variables), moments.spectrum(standardised=True).eigenvalues
    # Correlations from different rows can shrink the determinant by themselves, unless the rows are many.
    if moments.pair_counts is None or n >= 5 * p:
        with contextlib.suppress(NotApplicable):
            test = adequacy.bartlett(sample)
            # Far beyond noise, the second test has nothing to add but the time to import scipy.
            obvious = eigenvalues[0] > 2 * noise.largest_eigenvalue(n, p)
            return test.p < LEVEL and bool(obvious or noise.determinant_p_value(test.log_determinant, n, p) < LEVEL)

    if CLOSING_STEPS & set(analysis.settings.prepare):
        return bool(eigenvalues[0] * (p - 1) / p > noise.largest_eigenvalue(n, p - 1))
    exactly_dependent = len(eigenvalues) < p < n and not moments.smoothed
    return exactly_dependent or bool(eigenvalues[0] > noise.largest_eigenvalue(n, p))


def no_structure() -> Text:
    return Text("The correlations could be mere chance, so there is no structure to interpret.")


def meaning(analysis: Analysis, components: Components, place: int, most: int = 3) -> Text:
    """What one component sets against what, naming up to `most` variables a side. Under three, it is kept brief."""
    name, loadings = component_name(components, place), components.loadings[:, place]
    variables, sizes, brief = analysis.sample.variables, np.abs(loadings), most < 3
    if sizes.max() < SALIENT:
        return Text("{name} is not closely tied to any variable.", name=name)
    if wavelengths(analysis) is not None:
        peak = int(sizes.argmax())
        return Text(
            "{name} follows the spectrum most closely at {variable} (loading {loading:.2f}).",
            name=name,
            variable=variables[peak],
            loading=loadings[peak],
        )

    def side(sign: int) -> Names | None:
        count = int((sign * loadings >= max(SALIENT, SHARE_OF_LARGEST * sizes.max())).sum())
        shown = count if count == most + 1 and not brief else min(count, most)
        return (
            variable_names(analysis, strongest(sign * loadings, shown), count, SHORT if brief else LONG)
            if count
            else None
        )

    high, low = side(1), side(-1)
    if high and low:
        text = Text("{name} sets {high} against {low}.", name=name, high=high, low=low)
    elif high:
        text = Text("{name} rises with {high}.", name=name, high=high)
    else:
        text = Text("{name} is high for low values of {low}.", name=name, low=low)
    return meaning(analysis, components, place, 1) if most == 2 and len(str(text)) > BRIEF else text


def first_meaning(plane: Plane, most: int = 2) -> Text:
    analysis = plane.analysis
    return meaning(analysis, plane.components, plane.places[0], most) if has_structure(analysis) else no_structure()


def percent(share: float) -> float:
    """For one decimal: what falls short of the whole is never rounded up to it."""
    return 100.0 if share > 100 - 1e-9 else min(share, 99.9)


def plane_share(plane: Plane) -> Text:
    first, second = (component_name(plane.components, place) for place in plane.places)
    if plane.rotated and plane.analysis.rotation and plane.analysis.rotation.overlapping:
        return Text("{first} and {second} overlap, so their shares cannot be added.", first=first, second=second)
    return Text(
        "{first} and {second} show {percent:.1f}% of the variance.",
        first=first,
        second=second,
        percent=percent(plane.percents.sum()),
    )


def rule_name(choice: str) -> Label:
    return RULES.get(choice) or Text("{percent}% of the variance", percent=float(choice.rstrip("%")))


def how_many(analysis: Analysis) -> Text:
    choice, kept = analysis.settings.components, analysis.kept
    share = Plural(
        "One component is kept, with {percent:.1f}% of the variance",
        "{n} components are kept, with {percent:.1f}% of the variance",
        n=kept,
        percent=percent(analysis.fit.percents[:kept].sum()),
    )
    average = analysis.rules.rule("kaiser").curve[0]
    if choice == "kaiser" and analysis.rules.fit.eigenvalues[0] <= average * (1 + 1e-9):
        reason = Text("no eigenvalue is above the mean, and at least one is always kept")
    elif analysis.wanted == 0:
        reason = Text("the chosen rule keeps none, and at least one is always shown")
    elif analysis.wanted > kept:
        reason = Text("there are no more")
    elif choice.endswith("%"):
        reason = Text("it takes that many to reach {percent}%", percent=float(choice[:-1]))
    else:
        reason = {
            "kaiser": Text("Kaiser's rule keeps eigenvalues above their mean, {mean}", mean=average),
            "parallel": Text("parallel analysis keeps eigenvalues above those of random data"),
            "broken-stick": Text("the broken stick keeps eigenvalues above a random split of the variance"),
            "map": Text("Velicer's MAP stops where the remaining correlations are smallest"),
        }.get(choice, Text("that number was chosen by hand"))
    return Joined(share, ": ", reason, ".", separator="")


def close_eigenvalues(analysis: Analysis) -> Text | None:
    fit, kept = analysis.fit, analysis.kept
    # A rotation replaces the kept axes, so only the edge of the kept space matters then.
    pairs = [
        at
        for at in retention.close_pairs(fit.eigenvalues[: kept + 1], fit.count).tolist()
        if not analysis.rotation or at == kept - 1
    ]
    if not pairs:
        return None
    principal = analysis.reaching(pairs[0] + 2)[0]
    first, second = (component_name(principal, pairs[0] + step) for step in range(2))
    if analysis.rotation:
        return Text(
            "{first} and {second} are nearly tied, so the cut between them is uncertain.", first=first, second=second
        )
    return Joined(
        Text("{first} and {second} are too nearly tied to be read apart.", first=first, second=second),
        Plural("So is one more pair.", "So are {n} more pairs.", n=len(pairs) - 1) if len(pairs) > 1 else None,
    )


def standing_out(analysis: Analysis, components: Components, place: int) -> Text:
    """The groups that a component separates or, failing that, the rows at its ends."""
    name, scores, group = component_name(components, place), components.raw_scores[:, place], analysis.roles.group
    if group and groups_of(analysis, group):
        groups, found = category_means(analysis, group, scores[:, None])
        if found.eta_p_values[0] < LEVEL and found.eta_squared[0] >= 0.1:
            high, low = (str(groups.names[int(end(found.means[:, 0]))]) for end in (np.nanargmax, np.nanargmin))
            return Text(
                "On {name}, {high} averages highest and {low} lowest; {group} accounts for {percent:.0f}% of "
                "its variance.",
                name=name,
                high=_group_name(high),
                low=_group_name(low),
                group=named(group),
                percent=100 * found.eta_squared[0],
            )
    ends = max(min(3, len(scores) // 3), 1)
    while True:
        highest, lowest = (rows_named(analysis, strongest(sign * scores, ends)) for sign in (1, -1))
        text = Plural(
            "The highest row on {name} is {high}; the lowest, {low}.",
            "The highest rows on {name} are {high}; the lowest, {low}.",
            n=ends,
            name=name,
            high=highest,
            low=lowest,
        )
        if ends == 1 or len(str(text)) <= BRIEF + 25:
            return text
        ends -= 1


def _group_name(level: str) -> Label:
    return Text("group {number}", number=level) if level.isdecimal() else named(level)


def rows_named(analysis: Analysis, places: Ints) -> Names:
    """The first few of these places among the rows that have scores."""
    labels = analysis.labels_of(analysis.sample.rows[places[:3]]).tolist()
    return listed(labels, total=len(places), most=SHORT, numbered=True)


def poorly_shown(plane: Plane) -> Text | None:
    poor = np.flatnonzero(plane.variable_cos2 < POOR)
    if not len(poor):
        return None
    worst = poor[strongest(-plane.variable_cos2[poor], 4 if len(poor) == 4 else 3)]
    return Plural(
        "Less than {limit:.0f}% of the variance of {names} lies in {where}, so its arrow should not be interpreted.",
        "Less than {limit:.0f}% of the variance of {names} lies in {where}, so their arrows should not be interpreted.",
        n=len(poor),
        limit=100 * POOR,
        names=variable_names(plane.analysis, worst, len(poor), LONG),
        where=judged_in(plane),
    )


def judged_in(plane: Plane) -> Text:
    """The space in which a plane's cos² is measured."""
    if plane.rotated:
        return Text("the rotated components")
    first, second = (component_name(plane.components, place) for place in plane.places)
    return Text("the plane of {first} and {second}", first=first, second=second)


def sphericity(analysis: Analysis) -> Text:
    test = adequacy.bartlett(analysis.sample)
    pearson = analysis.settings.correlation == "polychoric"
    return Joined(
        Text("χ² = {chi2:.2f}, df = {df}, {p}.", chi2=test.chi2, df=test.df, p=p_value(test.p)),
        sphericity_verdict(analysis),
        Text("Bartlett's test is made on Pearson's correlations; KMO and the determinant, on the polychoric ones.")
        if pearson
        else None,
    )


def sphericity_verdict(analysis: Analysis) -> Text:
    if not has_structure(analysis):
        if adequacy.bartlett(analysis.sample).p >= LEVEL:
            return Text("Correlations this weak could be chance, so PCA has little to summarise.")
        return Text(
            "The test is too easily passed when rows are few or gaps many: a stricter check finds that these "
            "correlations could be chance."
        )
    # No correlation can exceed the first eigenvalue less one.
    if analysis.sample.analysed.spectrum(standardised=True).eigenvalues[0] < 1 + SALIENT:
        return Text("The correlations are more than chance, but all are weak, so PCA has little to summarise.")
    return Text("The variables are correlated beyond chance, so PCA has something to summarise.")


def kmo_grade(kmo: float) -> Text:
    grades = {0.9: Text("excellent"), 0.8: Text("good"), 0.7: Text("fair"), 0.6: Text("modest"), 0.5: Text("poor")}
    return next((word for least, word in grades.items() if round(kmo, 2) >= least), Text("too low"))


def sampling_adequacy(analysis: Analysis) -> Text:
    found, variables = adequacy.kmo(analysis.sample), analysis.sample.variables
    if np.isnan(found.overall):
        return Text("KMO is not defined, because no variable is correlated with another.")
    if len(variables) == 2:
        return KMO_OF_TWO
    weak = np.flatnonzero(found.by_variable < 0.495)
    return Joined(
        Text("KMO is {kmo:.2f}, which is {grade}.", kmo=found.overall, grade=kmo_grade(found.overall)),
        Text("It is below {half} for {names}.", half=0.5, names=variable_names(analysis, weak[:3], len(weak)))
        if len(weak)
        else None,
    )


def dominant_variable(analysis: Analysis) -> Text | None:
    """Advice, where one variable has most of the variance and far more than the next."""
    variances = analysis.sample.plain.variances
    first, second = strongest(variances, 2)
    share = variances[first] / variances.sum()
    if share < 0.6 or variances[first] < 4 * variances[second]:
        return None
    opening = Text(
        "One variable, {name}, holds {percent:.1f}% of the total variance.",
        name=variable_name(analysis, first),
        percent=min(100 * share, 99.9),
    )
    if analysis.fit.standardised:
        advice = Text(
            "It would dominate a covariance analysis; the correlation matrix gives each variable equal weight."
        )
    else:
        advice = Text("It dominates the first component. Unless the units are alike, use the correlation matrix.")
    return Joined(opening, advice)
