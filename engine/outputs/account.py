"""The whole result read out, paragraph by paragraph."""

import numpy as np

from ..analysis import Analysis, adequacy
from ..stats import retention
from ..stats.correlation import strongest_pair
from ..stats.rotation import OBLIQUE
from ..text import Joined, Names, Plural, Text
from ..view import View
from . import data, diagnostics, matrices, needs, reading
from .methods import methods_paragraph
from .plane import Plane
from .wording import component_name

MOST_DESCRIBED = 8
# A second opinion on the number of components is given only where it is this quick.
SECOND_OPINION_SECONDS = 0.5
# Likewise the search for unusual rows, which the Diagnostics page makes at any size.
MOST_CELLS_SEARCHED = 10_000_000
# A row pulls a component if it supplies this share of its variance, and lies this many deviations out.
PULLING_SHARE, PULLING_DEVIATIONS = 0.25, 3


def account(analysis: Analysis, view: View) -> dict[Text, Text]:
    """By heading. A paragraph with nothing to say is left out."""
    structure = reading.has_structure(analysis)
    dominant = None if analysis.fit.standardised else reading.dominant_variable(analysis)
    paragraphs = {
        Text("The data"): [data.lead(analysis, view), *_rows_included(analysis)],
        Text("Is PCA worthwhile?"): [matrices.adequacy_reading(analysis, view), _without_bartlett(analysis)],
        Text("How many components"): [reading.how_many(analysis), _second_opinion(analysis), dominant],
        Text("What the components mean"): _meanings(analysis) if structure else [reading.no_structure()],
        Text("What stands out"): _standing_out(analysis, view) if structure and not needs.scores(analysis) else [],
        Text("What not to interpret"): _cautions(analysis, view) if structure else [],
        Text("Methods"): [methods_paragraph(analysis)],
    }
    return {heading: Joined(*sentences) for heading, sentences in paragraphs.items() if any(sentences)}


def _rows_included(analysis: Analysis) -> list[Text | None]:
    sample, active = analysis.sample, len(analysis.chosen.active)
    if analysis.dataset.is_matrix:
        return [Text("It was computed from {count} individuals.", count=sample.count)]
    aside, lost = analysis.dataset.row_count - active, active - sample.count
    partial = len(sample.rows) < sample.count
    return [
        Plural("One row is set aside.", "{n} rows are set aside.", n=aside) if aside else None,
        Plural("One row is lost to gaps.", "{n} rows are lost to gaps.", n=lost) if lost else None,
        Text("Only complete rows have scores: {count} of them.", count=len(sample.rows)) if partial else None,
    ]


def _without_bartlett(analysis: Analysis) -> Text | None:
    sample = analysis.sample
    if not (adequacy.singularity(sample.variables, adequacy.tested(sample)) and reading.has_structure(analysis)):
        return None
    return Text(
        "The eigenvalues are more unequal than independent variables would give, so PCA has something to summarise."
    )


def _second_opinion(analysis: Analysis) -> Text | None:
    fit = analysis.fit
    if not reading.has_structure(analysis):
        return Text("Random data would give much the same, so this count means little.") if analysis.wanted else None
    quick = analysis.sample.is_plain or analysis.dataset.is_matrix
    quick = quick and retention.parallel_seconds(fit.count, fit.width) < SECOND_OPINION_SECONDS
    if not (quick and fit.standardised) or analysis.settings.components == "parallel":
        return None
    count = analysis.rules.kept("parallel")
    if count == analysis.kept:
        return Text("Parallel analysis, which compares the eigenvalues with those of random data, agrees.")
    if count > analysis.kept:
        return Text("Parallel analysis would keep {count}, so some structure may be left out.", count=count)
    if count == 0:
        return Text("Parallel analysis would keep none, so read the components with caution.")
    return Text("Parallel analysis would keep only {count}, so the later components may reflect chance.", count=count)


def _meanings(analysis: Analysis) -> list[Text | None]:
    shown, kept = analysis.components, analysis.kept
    sentences: list[Text | None] = [reading.meaning(analysis, shown, at) for at in range(min(kept, MOST_DESCRIBED))]
    if kept > MOST_DESCRIBED:
        sentences.append(Text("The table of loadings describes the others."))
    if shown.correlations is not None and analysis.settings.rotation in OBLIQUE:
        first, second = strongest_pair(shown.correlations)
        sentences.append(
            Text(
                "The rotation lets the components correlate; the strongest correlation is {r:.2f}, between {names}.",
                r=shown.correlations[first, second],
                names=Names([component_name(shown, first), component_name(shown, second)]),
            )
        )
    return sentences


def _standing_out(analysis: Analysis, view: View) -> list[Text | None]:
    places = range(min(analysis.kept, 3))
    sentences: list[Text | None] = [reading.standing_out(analysis, analysis.components, place) for place in places]
    sentences += [_pulling_row(analysis, place) for place in places]
    if not needs.plain_data(analysis) and analysis.sample.values.size <= MOST_CELLS_SEARCHED:
        sentences += [Text("Unusual rows were sought with T² and Q."), diagnostics.fitted_verdict(analysis)]
    return sentences


def _pulling_row(analysis: Analysis, place: int) -> Text | None:
    squares = np.square(analysis.components.raw_scores[:, place])
    row = int(squares.argmax())
    if squares[row] <= squares.sum() * max(PULLING_SHARE, PULLING_DEVIATIONS**2 / len(squares)):
        return None
    return Text(
        "Row {row} alone supplies {percent:.0f}% of the variance of {name}: see whether that component survives "
        "without it.",
        row=reading.rows_named(analysis, np.array([row])),
        percent=100 * squares[row] / squares.sum(),
        name=component_name(analysis.components, place),
    )


def _cautions(analysis: Analysis, view: View) -> list[Text | None]:
    if analysis.fit.rank < 2:
        return []
    plane = Plane(analysis, view)
    cautions = [reading.close_eigenvalues(analysis), reading.poorly_shown(plane)]
    if not needs.scores(analysis) and (count := int((plane.row_cos2 < reading.POOR).sum())):
        cautions.append(
            Plural(
                "One row of {total} has a cos² under {limit} in {where}, so it may be unlike its neighbours in the "
                "plot.",
                "{n} rows of {total} have a cos² under {limit} in {where}, so they may be unlike their neighbours in "
                "the plot.",
                n=count,
                total=len(plane.row_cos2),
                limit=reading.POOR,
                where=reading.judged_in(plane),
            )
        )
    return cautions
