"""The live numbers and names that a lesson can quote. One that this data does not have raises a UserError."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..analysis import Analysis, adequacy
from ..analysis.pair import Pair
from ..arrays import Floats
from ..outputs import CATALOGUE, geometry, needs, reading
from ..outputs.plane import Plane
from ..outputs.wording import variable_name
from ..problems import NotApplicable
from ..stats.correlation import strongest_pair
from ..tables import Table
from ..text import Label, Number, Text
from ..view import View

# The search for a well correlated pair goes no further than this many variables.
MOST_SEARCHED = 200
ABSENT = Text("This part of the lesson does not apply to these data.")
Fact = Label | float


@dataclass(frozen=True)
class LessonState:
    analysis: Analysis
    view: View
    # The catalogue keys that are visible now.
    shown: frozenset[str] = frozenset()
    # Ids: positions in the Dataset, from 0.
    selected_rows: frozenset[int] = frozenset()
    # A table's key, and a position in it before any sorting.
    chosen_cell: tuple[str, int, int] | None = None


def require(condition: object) -> None:
    if not condition:
        raise NotApplicable(ABSENT)


@dataclass(frozen=True)
class Scene:
    """What is on screen during a step."""

    state: LessonState
    # The angle at which the step began.
    first_angle: float

    @property
    def analysis(self) -> Analysis:
        return self.state.analysis

    @property
    def pair(self) -> Pair:
        return geometry.pair_of(self.analysis, self.state.view)

    @property
    def turned(self) -> Floats:
        return self.pair.turned(self.state.view.angle)

    @property
    def places(self) -> tuple[int, int]:
        """Of the geometry page's two variables, x and y."""
        x, y = map(self.analysis.sample.variables.index, geometry.names_of(self.analysis, self.state.view))
        return x, y

    @property
    def linked(self) -> tuple[int, int]:
        """The places of two variables that are strongly correlated, as far as any are."""

        def search() -> tuple[int, int]:
            some = np.arange(min(self.analysis.fit.width, MOST_SEARCHED))
            return strongest_pair(self.analysis.sample.analysed.correlation(some, some))

        return self.analysis.remember("linked pair", None, search)

    @property
    def leader(self) -> int:
        """The place of the variable that loads most on the first component."""
        return int(np.abs(self.analysis.principal.loadings[:, 0]).round(12).argmax())

    def variable(self, place: int) -> Label:
        return variable_name(self.analysis, place)

    def row(self, place: int) -> Label:
        require(not needs.scores(self.analysis))
        return reading.rows_named(self.analysis, np.array([place]))

    def cell(self, key: str, row: int, column: int) -> float:
        """From the table itself, so that the lesson and the page cannot disagree."""
        table = CATALOGUE[key].build(self.analysis, self.state.view)
        assert isinstance(table, Table)
        require(row < len(table.rows) and column < len(table.columns))
        value = float(table.block(np.array([row]), np.array([column]))[0, 0])
        require(not np.isnan(value))
        return value

    def moment(self, first: int, second: int) -> float:
        return float(self.analysis.fit.covariance(np.array([first]), np.array([second]))[0, 0])

    def correlation(self, first: int, second: int) -> Text:
        return Number(self.analysis.sample.analysed.correlation(np.array([first]), np.array([second]))[0, 0], ".3f")

    def kept_at(self, angle: float) -> float:
        """The percentage of the pair's variance along an axis."""
        return float(100 * self.pair.turned(angle)[0, 0] / self.pair.total)

    @property
    def goal(self) -> tuple[int, float]:
        """A round percentage to pass, upwards (1) or, if the axis starts at its best already, downwards (−1)."""
        start, best = self.kept_at(self.first_angle), self.kept_at(self.pair.best_angle)
        sign, end = (1, best) if best - start > (best - 50) / 10 else (-1, 100 - best)
        require(abs(end - start) > 0.05)
        # Well on the way to the end, but short enough of it to be reached by hand.
        low, high = sorted(start + share * (end - start) for share in (0.5, 0.92))
        step = next(step for step in (10, 5, 1, 0.1, 0.01) if high // step * step >= low)
        return sign, round(high // step * step, 2)

    @property
    def other_count(self) -> int:
        """A number of components next to Kaiser's."""
        kaiser, rank = self.analysis.rules.kept("kaiser"), self.analysis.fit.rank
        require(rank > 1)
        return kaiser + 1 if kaiser < rank else rank - 1


def _goal(scene: Scene) -> Text:
    sign, percent = scene.goal
    return Text("more than {percent}%", percent=percent) if sign > 0 else Text("less than {percent}%", percent=percent)


def _percent(share: float) -> Text:
    return Number(reading.percent(share), ".1f")


def _with_rows(fact: Callable[[Scene], Fact]) -> Callable[[Scene], Fact]:
    def checked(scene: Scene) -> Fact:
        require(not needs.scores(scene.analysis))
        return fact(scene)

    return checked


def _cross_product(scene: Scene) -> float:
    require(not CATALOGUE["cross-products"].withheld(scene.analysis))
    return scene.moment(*scene.places) * scene.analysis.fit.divisor


def _no_bartlett(scene: Scene) -> Text:
    sample = scene.analysis.sample
    found = adequacy.singularity(sample.variables, adequacy.tested(sample))
    if found is None:
        raise NotApplicable(ABSENT)
    return found[0]


def _widest_percent(scene: Scene) -> Text:
    variances = scene.analysis.sample.plain.variances
    return _percent(100 * variances.max() / variances.sum())


def _meaning(scene: Scene) -> Text:
    analysis = scene.analysis
    return (
        reading.meaning(analysis, analysis.components, 0) if reading.has_structure(analysis) else reading.no_structure()
    )


FACTS: dict[str, Callable[[Scene], Fact]] = {
    "rows": lambda s: s.analysis.sample.count,
    "variables": lambda s: s.analysis.fit.width,
    "divisor": lambda s: s.analysis.fit.divisor,
    "matrix": lambda s: Text("correlation matrix") if s.analysis.fit.standardised else Text("covariance matrix"),
    "linked_a": lambda s: s.variable(s.linked[0]),
    "linked_b": lambda s: s.variable(s.linked[1]),
    "linked_correlation": lambda s: s.correlation(*s.linked),
    "x": lambda s: s.variable(s.places[0]),
    "y": lambda s: s.variable(s.places[1]),
    "mean_x": _with_rows(lambda s: s.analysis.sample.means[s.places[0]]),
    "mean_y": _with_rows(lambda s: s.analysis.sample.means[s.places[1]]),
    "variance_x": lambda s: s.moment(s.places[0], s.places[0]),
    "variance_y": lambda s: s.moment(s.places[1], s.places[1]),
    "cross_product": _cross_product,
    "covariance": lambda s: s.moment(*s.places),
    "correlation": lambda s: s.correlation(*s.places),
    "widest": lambda s: s.variable(int(s.analysis.sample.plain.variances.argmax())),
    "widest_percent": _widest_percent,
    "even_percent": lambda s: Number(100 / s.analysis.fit.width, ".3g"),
    "bartlett": lambda s: reading.sphericity(s.analysis),
    "why_no_bartlett": _no_bartlett,
    "row": lambda s: s.row(0),
    "row_x": lambda s: s.cell("completed-data", 0, s.places[0]),
    "row_y": lambda s: s.cell("completed-data", 0, s.places[1]),
    "row_centred_x": lambda s: s.cell("centred", 0, s.places[0]),
    "row_centred_y": lambda s: s.cell("centred", 0, s.places[1]),
    "row_first": lambda s: s.cell("projection", 0, 0),
    "row_second": lambda s: s.cell("projection", 0, 1),
    "row_score": lambda s: s.cell("scores", 0, 0),
    "row_standardised_score": lambda s: s.cell("standardised-scores", 0, 0),
    "row_distance": lambda s: s.cell("distances", 0, 0),
    "row_cos2": lambda s: Number(s.cell("row-cos2", 0, 0), ".3f"),
    "row_contribution": lambda s: Number(s.cell("row-contributions", 0, 0), ".3g"),
    "angle": lambda s: geometry.degrees(s.state.view.angle),
    "axis_variance": lambda s: s.turned[0, 0],
    "axis_percent": lambda s: _percent(s.kept_at(s.state.view.angle)),
    "second_variance": lambda s: s.turned[1, 1],
    "axes_covariance": lambda s: s.turned[0, 1],
    "pair_total": lambda s: s.pair.total,
    "percent_at_0": lambda s: _percent(s.kept_at(0)),
    "percent_at_90": lambda s: _percent(s.kept_at(90)),
    "best_angle": lambda s: geometry.degrees(s.pair.best_angle),
    "best_percent": lambda s: _percent(s.kept_at(s.pair.best_angle)),
    "goal": _goal,
    "total": lambda s: s.analysis.fit.total,
    "eigenvalue_1": lambda s: s.analysis.fit.eigenvalues[0],
    "eigenvalue_2": lambda s: s.cell("eigenvalues", 1, 0),
    "percent_1": lambda s: _percent(s.analysis.fit.percents[0]),
    "mean_eigenvalue": lambda s: s.analysis.rules.rule("kaiser").curve[0],
    "weight_x": lambda s: s.analysis.principal.weights[s.places[0], 0],
    "weight_y": lambda s: s.analysis.principal.weights[s.places[1], 0],
    "leader": lambda s: s.variable(s.leader),
    "leader_loading": lambda s: Number(s.analysis.principal.loadings[s.leader, 0], ".3f"),
    "leader_percent": lambda s: _percent(100 * s.analysis.principal.loadings[s.leader, 0] ** 2),
    "other_count": lambda s: s.other_count,
    "how_many": lambda s: reading.how_many(s.analysis),
    "meaning": _meaning,
    "plane_share": lambda s: reading.plane_share(Plane(s.analysis, s.state.view)),
    "standing_out": _with_rows(lambda s: reading.standing_out(s.analysis, s.analysis.components, 0)),
}
