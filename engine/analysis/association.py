"""Which matrix the settings ask for: Pearson, Spearman or polychoric, of complete rows or pair by pair."""

from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Floats
from ..problems import Note, Remedy, UserError
from ..settings import CORRELATIONS, MISSING
from ..stats import correlation, polychoric
from ..stats.correlation import Pairwise, UndefinedPair
from ..text import Text
from .budget import afford
from .moments import MatrixMoments, Moments, RowMoments

# A p × p matrix is held, smoothed and decomposed whole.
MOST_VARIABLES = 3000
# With more rows than this, the half rows in empty polychoric cells hardly move a correlation.
FEW_ROWS = 500
_PEARSON = Remedy(Text("Use Pearson's correlation"), {"correlation": "pearson"})
_SPEARMAN = Remedy(Text("Use Spearman's correlation"), {"correlation": "spearman"})
_FILL = Remedy(MISSING["impute"], {"missing": "impute"})


def estimator(kind: str, standardised: bool = True) -> Callable[[Floats], Pairwise]:
    if kind == "pearson":
        return lambda values: correlation.pearson(values, covariance=not standardised)
    return correlation.spearman if kind == "spearman" else polychoric.polychoric


def seconds(kind: str, rows: int, variables: int) -> float:
    if kind == "polychoric":
        return polychoric.polychoric_seconds(rows, variables)
    return correlation.pairwise_seconds(rows, variables, ranked=kind == "spearman")


def moments(values: Floats, names: Sequence[str], kind: str, standardised: bool = True) -> Moments:
    """For values with gaps, or a correlation other than Pearson's."""
    gaps = bool(np.isnan(values).any())
    if kind == "spearman" and not gaps:
        return RowMoments(correlation.ranks(values))
    method, remedy = (MISSING["pairwise"], _FILL) if kind == "pearson" else (CORRELATIONS[kind], _PEARSON)
    if len(names) > MOST_VARIABLES:
        text = Text("“{method}” is limited to {most} variables.", method=method, most=MOST_VARIABLES)
        raise UserError(text, remedy)
    afford(seconds(kind, *values.shape), method, remedy)
    try:
        estimate = estimator(kind)(values)
        covariances = correlation.pearson(values, covariance=True).matrix if kind == "pearson" else estimate.matrix
    except UndefinedPair as error:
        first, second = (names[place] for place in error.columns)
        text = Text(
            "{first} and {second} have no correlation: they share {count} rows, over which both must vary.",
            first=first,
            second=second,
            count=error.shared,
        )
        raise UserError(text, _FILL, Remedy(Text("Leave {name} out", name=second), {"exclude": [second]})) from None
    except polychoric.TooManyCategories as error:
        text = Text(
            "Polychoric correlations are for items with up to {most} ordered answers, but {name} has {count} values.",
            most=polychoric.MOST_CATEGORIES,
            name=names[error.column],
            count=error.categories,
        )
        raise UserError(text, _SPEARMAN) from None
    found = from_matrices(covariances, estimate.matrix, int(estimate.counts.min()), standardised)
    found.pair_counts = estimate.counts
    return found


def from_matrices(covariances: Floats, correlations: Floats, count: int, standardised: bool) -> MatrixMoments:
    """The matrix that is analysed is smoothed. If it is the covariance, the correlations are those that it implies."""
    smooth, changed = correlation.smoothed(correlations if standardised else covariances)
    if standardised:
        found = MatrixMoments(covariances, smooth, count)
    else:
        deviations = np.sqrt(smooth.diagonal())
        found = MatrixMoments(smooth, smooth / np.outer(deviations, deviations), count)
    found.observed, found.smoothed = correlations, changed
    return found


def smoothing_notes(moments: Moments) -> tuple[Note, ...]:
    text = Text("The matrix had negative eigenvalues, which no real data can give, so it was smoothed to have none.")
    return (Note(text, warning=True),) if moments.smoothed else ()


def sparseness_notes(values: Floats, kind: str) -> tuple[Note, ...]:
    if kind != "polychoric" or len(values) >= FEW_ROWS or not polychoric.corrects_empty_cells(values):
        return ()
    text = Text(
        "Some combinations of answers never occur, and each counts as half a row, as in psych. With only {count} rows "
        "this can inflate the polychoric correlations of skewed items: by about 0.09 with 100 rows, and 0.03 with "
        "300.",
        count=len(values),
    )
    return (Note(text, (_SPEARMAN,), warning=True),)
