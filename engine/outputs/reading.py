"""The result in words, from fixed rules. Nothing here claims more than the numbers show."""

import numpy as np

from ..analysis import Analysis, adequacy
from ..analysis.components import Components
from ..problems import NotApplicable
from ..settings import RULES
from ..stats import retention
from ..text import Joined, Label, Names, Plural, Text
from .plane import Plane, category_means, groups_of
from .shapes import strongest, wavelengths

LEVEL = 0.05
# A variable is named for a component if its loading reaches this, and this share of the component's largest.
SALIENT, SHARE_OF_LARGEST = 0.3, 0.55
# Below this cos², less than a third of an item lies in the plane.
POOR = 0.3


def p_value(p: float) -> Text:
    return Text("p < {limit:.3f}", limit=0.001) if p < 0.001 else Text("p = {p:.3f}", p=p)


def has_structure(analysis: Analysis) -> bool:
    """Whether the variables are more correlated than independent ones would be by chance."""

    def test() -> bool:
        sample = analysis.sample
        try:
            return adequacy.bartlett(sample).p < LEVEL
        except NotApplicable:
            eigenvalues, n, p = (
                sample.plain.spectrum(standardised=True).eigenvalues,
                sample.plain.count,
                len(sample.variables),
            )
            # Johnstone (2001): the 95th percentile of the largest eigenvalue of noise.
            root = np.sqrt(max(n - 2, 1)) + np.sqrt(p)
            edge = (root**2 + 0.98 * root * (max(n - 2, 1) ** -0.5 + p**-0.5) ** (1 / 3)) / max(n - 1, 1)
            return bool(eigenvalues[0] > edge or (len(eigenvalues) < min(n - 1, p) and not sample.plain.smoothed))

    return analysis.remember("structure", None, test)


def no_structure() -> Text:
    return Text(
        "The variables are no more correlated than chance would make them, so there is no structure to interpret."
    )


def meaning(analysis: Analysis, components: Components, place: int, most: int = 3) -> Text:
    """What one component sets against what."""
    name, loadings = components.names[place], components.loadings[:, place]
    least = max(SALIENT, SHARE_OF_LARGEST * np.abs(loadings).max())
    if wavelengths(analysis) is not None:
        peak = int(np.abs(loadings).argmax())
        variable = analysis.sample.variables[peak]
        return Text(
            "{name} follows the spectrum most closely at {variable} (loading {loading:.2f}).",
            name=name,
            variable=variable,
            loading=loadings[peak],
        )

    def side(sign: int) -> Names | None:
        count = int((sign * loadings >= least).sum())
        places = strongest(sign * loadings, count if count == most + 1 else min(count, most))
        return Names([analysis.sample.variables[at] for at in places], total=count) if count else None

    high, low = side(1), side(-1)
    if high and low:
        return Text("{name} sets {high} against {low}.", name=name, high=high, low=low)
    if high:
        return Text("{name} rises with {high}.", name=name, high=high)
    if low:
        return Text("{name} falls with higher {low}.", name=name, low=low)
    return Text("{name} is not closely tied to any variable.", name=name)


def first_meaning(plane: Plane, most: int = 2) -> Text:
    analysis = plane.analysis
    return meaning(analysis, plane.components, plane.places[0], most) if has_structure(analysis) else no_structure()


def plane_share(plane: Plane) -> Text:
    first, second = plane.names
    return Text(
        "{first} and {second} show {percent:.1f}% of the variance.",
        first=first,
        second=second,
        percent=plane.percents.sum(),
    )


def rule_name(choice: str) -> Label:
    return RULES.get(choice) or Text("{percent}% of the variance", percent=float(choice.rstrip("%")))


def how_many(analysis: Analysis) -> Text:
    choice, kept = analysis.settings.components, analysis.kept
    percent = analysis.fit.percents[:kept].sum()
    share = Plural(
        "One component is kept, with {percent:.1f}% of the variance",
        "{n} components are kept, with {percent:.1f}% of the variance",
        n=kept,
        percent=percent,
    )
    average = analysis.rules.rule("kaiser").curve[0]
    if choice == "kaiser" and analysis.rules.fit.eigenvalues[0] <= average * (1 + 1e-9):
        reason = Text("no eigenvalue is above the mean, and at least one is always kept")
    elif analysis.wanted == 0:
        reason = Text("the chosen rule keeps none, and at least one is always shown")
    else:
        reason = {
            "kaiser": Text("Kaiser's rule keeps eigenvalues above their mean, {mean}", mean=average),
            "parallel": Text("parallel analysis keeps eigenvalues above those of random data"),
            "broken-stick": Text("the broken stick keeps eigenvalues above a random split of the variance"),
            "map": Text("Velicer's MAP stops where the remaining correlations are smallest"),
        }.get(choice, Text("that number was chosen by hand"))
        if choice.endswith("%"):
            reason = Text("it takes that many to reach {percent}%", percent=float(choice[:-1]))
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
    first, second = (analysis.reaching(pairs[0] + 2)[0].names[pairs[0] + step] for step in range(2))
    text = Text(
        "The eigenvalues of {first} and {second} are too close for this many rows to tell their axes apart: read the "
        "two together.",
        first=first,
        second=second,
    )
    return Joined(
        text, Plural("So is one more pair.", "So are {n} more pairs.", n=len(pairs) - 1) if len(pairs) > 1 else None
    )


def standing_out(analysis: Analysis, components: Components, place: int) -> Text:
    """The groups that a component separates or, failing that, the rows at its ends."""
    name, scores, group = components.names[place], components.raw_scores[:, place], analysis.roles.group
    if group and groups_of(analysis, group):
        groups, found = category_means(analysis, group, scores[:, None])
        if found.eta_p_values[0] < LEVEL and found.eta_squared[0] >= 0.1:
            high, low = (groups.names[int(end(found.means[:, 0]))] for end in (np.nanargmax, np.nanargmin))
            return Text(
                "On {name}, {high} is highest and {low} lowest; {group} accounts for {percent:.0f}% of its variance.",
                name=name,
                high=high,
                low=low,
                group=group,
                percent=100 * found.eta_squared[0],
            )
    ends = max(min(3, len(scores) // 3), 1)
    highest, lowest = (Names(analysis.row_labels[strongest(sign * scores, ends)].tolist()) for sign in (1, -1))
    return Text("The highest rows on {name} are {high}; the lowest, {low}.", name=name, high=highest, low=lowest)


def poorly_shown(plane: Plane) -> Text | None:
    poor = np.flatnonzero(plane.variable_cos2 < POOR)
    if not len(poor):
        return None
    return Plural(
        "{names} lies mostly outside this plane, so its arrow should not be interpreted.",
        "{names} lie mostly outside this plane, so their arrows should not be interpreted.",
        n=len(poor),
        names=Names([plane.analysis.sample.variables[at] for at in poor[:3]], total=len(poor)),
    )


def sphericity(analysis: Analysis) -> Text:
    test = adequacy.bartlett(analysis.sample)
    numbers = Text("χ² = {chi2:.2f}, df = {df}, {p}", chi2=test.chi2, df=test.df, p=p_value(test.p))
    if test.p < LEVEL:
        verdict = Text(
            "The variables are correlated beyond chance, so PCA has something to summarise ({test}).", test=numbers
        )
    else:
        verdict = Text("Correlations this weak could be chance, so PCA has little to summarise ({test}).", test=numbers)
    pearson = analysis.settings.correlation == "polychoric"
    return Joined(verdict, Text("The test uses Pearson's correlations.") if pearson else None)


def sampling_adequacy(analysis: Analysis) -> Text:
    found, variables = adequacy.kmo(analysis.sample), analysis.sample.variables
    if np.isnan(found.overall):
        return Text("KMO is not defined, because no variable is correlated with another.")
    if len(variables) == 2:
        return Text("With two variables KMO is always 0.5, so it says nothing.")
    grades = (
        (0.9, Text("excellent")),
        (0.8, Text("good")),
        (0.7, Text("fair")),
        (0.6, Text("modest")),
        (0.5, Text("poor")),
    )
    grade = next((word for least, word in grades if round(found.overall, 2) >= least), Text("too low"))
    weak = [variables[at] for at in np.flatnonzero(found.by_variable < 0.5)]
    below = (
        Plural("{names} is below 0.5.", "{names} are below 0.5.", n=len(weak), names=Names(weak, 3)) if weak else None
    )
    return Joined(Text("KMO is {kmo:.2f}, which is {grade}.", kmo=found.overall, grade=grade), below)


def dominant_variable(analysis: Analysis) -> Text | None:
    """Advice, where one variable has most of the variance and far more than the next."""
    variances = analysis.sample.plain.variances
    first, second = strongest(variances, 2)
    share = variances[first] / variances.sum()
    if share < 0.6 or variances[first] < 4 * variances[second]:
        return None
    name = analysis.sample.variables[first]
    opening = Text(
        "{name} alone holds {percent:.1f}% of the total variance.", name=name, percent=min(100 * share, 99.9)
    )
    if analysis.fit.standardised:
        return Joined(
            opening,
            Text("It would dominate a covariance analysis; the correlation matrix gives each variable equal weight."),
        )
    return Joined(
        opening,
        Text(
            "The first component is little more than that variable. Unless the units are alike, use the correlation "
            "matrix."
        ),
    )
