"""Two variables on their own, for turning an axis by hand."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..once import once
from ..problems import NotApplicable
from ..stats import turning
from ..stats.moments import varies
from ..text import Text
from .fit import Fit
from .moments import Moments, RowMoments


@dataclass(frozen=True, eq=False)
class Pair:
    names: tuple[str, str]
    standardised: bool
    means: Floats
    scales: Floats
    # Each row's centred or standardised values. A published matrix has none.
    x: Floats
    y: Floats
    covariance: Floats

    @property
    def total(self) -> float:
        return float(self.covariance.trace())

    @property
    def best_angle(self) -> float:
        return turning.best_angle(self.covariance)

    def turned(self, angle: float) -> Floats:
        return turning.turned(self.covariance, angle)

    @once
    def reach(self) -> float:
        """The distance of the farthest row from the centre."""
        return float(np.sqrt((self.x**2 + self.y**2).max(initial=0)))


def of(fit: Fit, names: tuple[str, str], standardised: bool) -> Pair:
    sample = fit.sample
    places = np.array([sample.variables.index(name) for name in names])
    values, means = sample.values[:, places], np.zeros(2)
    moments: Moments = sample.plain
    count = fit.count
    if sample.treatment is not None:
        if len(values) < 2:
            raise NotApplicable(Text("Fewer than two rows are complete, so there are no points to show."))
        moments, places, count = (own := RowMoments(values)), np.arange(2), len(values)
        means = own.centred.mean
        if not varies(means, own.deviations).all():
            raise NotApplicable(Text("One of these two variables is constant over the complete rows."))
    scaling, divisor = (count - (fit.count - each) for each in (fit.scaling_divisor, fit.divisor))
    scales = moments.deviations[places] * np.sqrt((count - 1) / scaling) if standardised else np.ones(2)
    if standardised:
        covariance = moments.correlation(places, places) * (scaling / divisor)
    else:
        covariance = moments.covariance(places, places) * ((count - 1) / divisor)
    x, y = ((values[:, at] - means[at]) / scales[at] for at in range(2))
    return Pair(names, standardised, means, scales, x, y, covariance)
