"""Which function explains the cells of which table."""

import math
from collections.abc import Callable
from functools import partial

from ..analysis import Analysis
from ..outputs import CATALOGUE
from ..problems import UserError
from ..tables import Table
from ..text import Text
from ..view import View
from . import components, geometry, individuals, matrices
from .cell import Cell, Explanation

_EXPLAINERS: dict[str, Callable[[Cell], Explanation]] = {
    "centred": matrices.centred,
    "standardised": matrices.standardised,
    "cross-products": matrices.cross_product,
    "covariance": matrices.covariance,
    "correlation": matrices.correlation,
    "bartlett": matrices.bartlett,
    "kmo": matrices.kmo,
    "projection": geometry.projection,
    "projection-steps": geometry.projection,
    "turned-covariance": geometry.turned_covariance,
    "angle-sweep": geometry.angle_sweep,
    "eigenvalues": components.eigenvalue,
    "rotated-variances": components.rotated_variance,
    "eigenvectors": components.eigenvector,
    "coordinates": components.coordinate,
    "loadings": components.loading,
    "rotated-loadings": components.shown_loading,
    "plane-loadings": components.shown_loading,
    "variable-cos2": components.cos2,
    "variable-contributions": components.contribution,
    "communalities": components.communality,
    "scores": individuals.score,
    "plane-scores": individuals.score,
    "raw-scores": partial(individuals.score, standardised=False),
    "standardised-scores": partial(individuals.score, standardised=True),
    "distances": individuals.distance,
    "row-cos2": individuals.cos2,
    "row-contributions": individuals.contribution,
    "outliers": individuals.outlier,
}
EXPLAINED = frozenset(_EXPLAINERS)


def explain(key: str, analysis: Analysis, view: View, row: int, column: int) -> Explanation | None:
    """For a position in the catalogue's table, before any sorting. None if there is no such cell to explain."""
    if key not in EXPLAINED:
        return None
    try:
        table = analysis.remember("explained table", (key, view), lambda: CATALOGUE[key].build(analysis, view))
    except UserError:
        return None
    assert isinstance(table, Table)
    if not (0 <= row < len(table.rows) and 0 <= column < len(table.columns)):
        return None
    cell = Cell(analysis, view, table, row, column)
    if math.isnan(cell.value):
        return Explanation(
            Text("Not defined"), (), Text("There is no variance here to measure, so this number does not exist.")
        )
    return _EXPLAINERS[key](cell)
