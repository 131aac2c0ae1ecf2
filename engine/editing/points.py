"""Moving and adding points on the geometry plot."""

from dataclasses import dataclass

import numpy as np

from ..analysis import Analysis
from ..analysis.pair import Pair
from ..arrays import Floats
from ..problems import UserError
from ..project import Project
from ..text import Text
from .cells import require_rows, with_numbers, with_row


@dataclass(frozen=True, eq=False)
class Grip:
    """A point as it was when it was picked up. The plot's origin is the mean, which moves with the point."""

    project: Project
    two: Pair
    row: int
    start: Floats

    def moved_to(self, x: float, y: float) -> Project:
        count = len(self.two.x)
        position = self.start + (np.array([x, y]) - self.start) * count / (count - 1)
        return with_numbers(self.project, self.row, _as_measured(self.two, position))


def grip(project: Project, analysis: Analysis, two: Pair, place: int) -> Grip:
    _require_plain(project)
    return Grip(project, two, int(analysis.sample.rows[place]), np.array([two.x[place], two.y[place]]))


def with_point(project: Project, analysis: Analysis, two: Pair, x: float, y: float) -> Project:
    """On every other variable the new row has the mean, so that it is complete."""
    _require_plain(project)
    means = dict(zip(analysis.sample.variables, analysis.sample.means.tolist(), strict=True))
    return with_row(project, means | _as_measured(two, np.array([x, y])))


def _as_measured(two: Pair, position: Floats) -> dict[str, float]:
    """Rounded to about a hundredth of the variable's deviation, which is all that a pointer can mean."""
    values, deviations = two.means + position * two.scales, np.sqrt(two.covariance.diagonal()) * two.scales
    decimals = 2 - np.floor(np.log10(deviations)).astype(int)
    return {
        name: round(value, places)
        for name, value, places in zip(two.names, values.tolist(), decimals.tolist(), strict=True)
    }


def _require_plain(project: Project) -> None:
    require_rows(project.dataset)
    if project.settings.prepare or project.settings.reverse:
        raise UserError(
            Text("Points can be moved or added only while no preparation step or reversed item is in force.")
        )
