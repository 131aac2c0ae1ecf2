"""The numbers that are analysed: the chosen rows and variables, prepared, with their gaps dealt with."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..once import once
from ..problems import Note
from ..stats import correlation
from ..stats.moments import column_moments
from .moments import Moments, RowMoments
from .treatment import Treatment


@dataclass(frozen=True, eq=False)
class Sample:
    variables: tuple[str, ...]
    # Pearson's moments, and those that are decomposed: the same object, unless the correlation is another.
    plain: Moments
    analysed: Moments
    treatment: Treatment | None
    # Ids of the rows that take part, and their prepared values, gaps and all.
    used_rows: Ints
    measured: Floats
    # Ids of the rows that have scores, and their values, which have no gaps. Under pairwise deletion they are fewer.
    rows: Ints
    values: Floats
    notes: tuple[Note, ...] = ()
    ranked: bool = False
    # Gaps were filled, and those of other rows are too.
    fills: bool = False
    imputed_with: int | None = None

    @property
    def count(self) -> int:
        return len(self.used_rows) or self.plain.count

    @property
    def is_plain(self) -> bool:
        """Whether the analysed matrix is that of `values` themselves."""
        return self.analysed is self.plain and isinstance(self.plain, RowMoments)

    @once
    def means(self) -> Floats:
        return self.plain.centred.mean if isinstance(self.plain, RowMoments) else column_moments(self.measured)[0]

    @once
    def coded(self) -> tuple[Floats, Floats, Floats]:
        """What scores are computed from, values or ranks, with the means and deviations that standardise it."""
        if isinstance(self.analysed, RowMoments):
            return self.analysed.centred.values, self.analysed.centred.mean, self.analysed.deviations
        if not self.ranked:
            return self.values, self.means, self.plain.deviations
        ranks = correlation.ranks(self.measured)
        return ranks[np.isin(self.used_rows, self.rows)], *column_moments(ranks)

    def admit(self, values: Floats) -> Floats:
        """Other rows' prepared values, filled and ranked as the active rows would have them."""
        if self.fills:
            values = np.where(np.isnan(values), self.means, values)
        if not self.ranked:
            return values
        known = np.sort(self.values if self.fills else self.measured, axis=0).T
        ranks = [
            (column.searchsorted(new, "left") + column.searchsorted(new, "right") + 1) / 2
            for column, new in zip(known, values.T, strict=True)
        ]
        return np.where(np.isnan(values), np.nan, np.array(ranks).T)
