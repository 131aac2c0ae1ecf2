"""How unusual each row is, within the kept components and away from them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..once import once
from ..stats import diagnostics
from ..stats.diagnostics import Model
from ..stats.folds import CrossValidation
from .fit import Fit


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Q and its limit are NaN when every component is kept, and everything is for a row with gaps."""

    t2: Floats
    q: Floats
    t2_limit: float
    q_limit: float

    @property
    def flagged(self) -> Bools:
        return (self.t2 > self.t2_limit) | (self.q > self.q_limit)

    @once
    def excess(self) -> Floats:
        """The larger of the two statistics, each as a multiple of its limit."""
        return np.nan_to_num(np.fmax(self.t2 / self.t2_limit, self.q / self.q_limit))


class Outliers:
    def __init__(self, fit: Fit, kept: int, validation: Callable[[], CrossValidation]) -> None:
        self.model, self._values, self.validation = Model.of(fit.decomposition, kept), fit.sample.values, validation

    @once
    def fitted(self) -> Verdicts:
        t2, q = self._distances(self._values)
        return Verdicts(t2, q, self.model.t2_limit(), diagnostics.q_limit(q) if self.model.has_q else np.nan)

    def judge(self, values: Floats) -> Verdicts:
        """Rows that the model has not seen lie farther from it, so they have limits of their own."""
        return Verdicts(*self._distances(values), self.model.t2_limit(new=True), self._new_q_limit)

    @once
    def _new_q_limit(self) -> float:
        if not self.model.has_q:
            return np.nan
        return diagnostics.q_limit(diagnostics.cross_validated_q(self.validation(), self.model.k), new=True)

    def _distances(self, values: Floats) -> tuple[Floats, Floats]:
        distances = self.model.distances(values)
        return distances.t2, np.full(len(values), np.nan) if distances.q is None else distances.q
