"""Whether a sample's correlations are worth analysing; and, where that cannot be told, why not."""

from collections.abc import Sequence

from ..problems import NotApplicable, Remedy
from ..stats import adequacy
from ..stats.adequacy import Bartlett, Kmo
from ..stats.spectrum import Spectrum
from ..text import Joined, Label, Names, Plural, Text
from .moments import Moments
from .sample import Sample

# Finding which variables depend on each other takes cubic time.
MOST_TO_TRACE = 1500


def tested(sample: Sample) -> Moments:
    """On polychoric correlations, which vary more than Pearson's, Bartlett's test finds structure in pure noise."""
    return sample.analysed if sample.ranked else sample.plain


def bartlett(sample: Sample) -> Bartlett:
    moments = tested(sample)
    spectrum = _regular(sample, moments, Text("Bartlett's test"))
    return adequacy.bartlett(spectrum.eigenvalues, moments.count, len(sample.variables))


def kmo(sample: Sample) -> Kmo:
    spectrum = _regular(sample, sample.analysed, "KMO")
    return adequacy.kmo(spectrum.eigenvalues, spectrum.vectors(len(sample.variables)))


def singularity(names: Sequence[str], moments: Moments) -> tuple[Text, tuple[Remedy, ...]] | None:
    """Why the correlation matrix has no inverse, or None if it has one."""
    if len(names) >= moments.count:
        text = Text(
            "there are {p} variables and only {n} rows, and it needs more rows than variables",
            p=len(names),
            n=moments.count,
        )
        return text, ()
    if moments.smoothed:
        return Text("the matrix had to be smoothed, which leaves it singular"), ()
    spectrum = moments.spectrum(standardised=True)
    if (rank := len(spectrum.eigenvalues)) == len(names):
        return None
    if len(names) > MOST_TO_TRACE:
        return Text("{count} variables are exact combinations of the others", count=len(names) - rank), ()
    sets = [[names[place] for place in places] for places in adequacy.dependent_sets(spectrum.vectors(rank))]
    shown = [Text("{names} depend exactly on each other", names=Names(each, most=8)) for each in sets[:3]]
    more = Plural("so does one more set", "so do {n} more sets", n=len(sets) - 3) if len(sets) > 3 else None
    spare = [each[-1] for each in sets]
    remedy = Remedy(Text("Leave {name} out", name=Names(spare, most=2)), {"exclude": spare})
    return Joined(*shown, more, separator="; "), (remedy,) if len(names) - len(spare) >= 2 else ()


def _regular(sample: Sample, moments: Moments, method: Label) -> Spectrum:
    if found := singularity(sample.variables, moments):
        raise NotApplicable(Text("{method} is not defined: {cause}.", method=method, cause=found[0]), *found[1])
    return moments.spectrum(standardised=True)
