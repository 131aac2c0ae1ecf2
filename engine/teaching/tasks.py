"""What a lesson can ask the user to do. One that cannot be done with this data raises a UserError."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ..outputs import needs
from ..stats import turning
from .facts import Scene, require

# In degrees: the best angle typed with two decimals is near enough.
NEAR = 0.011


@dataclass(frozen=True)
class Solution:
    """How to do a task: set the options, bring the keys to the front, then select the rows (by id) or the cell."""

    options: Mapping[str, object] = field(default_factory=dict)
    show: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()
    cell: tuple[str, int, int] | None = None


# Whether the task is done, and how to do it.
Progress = tuple[bool, Solution]


def _click(scene: Scene, key: str, row: int, column: int, also: Callable[[int, int], bool]) -> Progress:
    """`also` says which other cells are as good."""
    scene.cell(key, row, column)
    chosen = scene.state.chosen_cell
    done = chosen is not None and chosen[0] == key and (chosen[1:] == (row, column) or also(*chosen[1:]))
    return done, Solution(show=(key,), cell=(key, row, column))


def _click_pair(scene: Scene, key: str, places: tuple[int, int]) -> Progress:
    done, solution = _click(scene, key, *places, lambda row, column: (column, row) == places)
    # Ordering the matrix in blocks moves the cell.
    blocks = scene.state.view.blocks
    return done and not blocks, Solution({"blocks": False} if blocks else {}, solution.show, cell=solution.cell)


def _click_leader(scene: Scene) -> Progress:
    sizes = np.abs(scene.analysis.principal.loadings[:, 0])
    leaders = np.flatnonzero(sizes >= sizes.max() - 5e-4)
    return _click(scene, "loadings", scene.leader, 0, lambda row, column: column == 0 and row in leaders)


def _select_farthest(scene: Scene) -> Progress:
    require(not needs.scores(scene.analysis))
    cosine, sine = turning.axes(scene.state.view.angle)[:, 0]
    sizes, ids = np.abs(cosine * scene.pair.x + sine * scene.pair.y), scene.analysis.sample.rows
    # The eye cannot tell near ties apart.
    good, selected = ids[sizes >= 0.98 * sizes.max()], list(scene.state.selected_rows)
    return bool(selected and np.isin(selected, good).all()), Solution(rows=(int(ids[sizes.argmax()]),))


def _reach_goal(scene: Scene) -> Progress:
    sign, percent = scene.goal
    done = sign * (scene.kept_at(scene.state.view.angle) - percent) > 0
    return done, Solution({"angle": round(scene.pair.best_angle + (0 if sign > 0 else 90)) % 180})


def _turn_to_best(scene: Scene) -> Progress:
    best = scene.pair.best_angle

    def near(angle: float) -> bool:
        return abs((angle - best + 90) % 180 - 90) < NEAR

    require(scene.kept_at(best) > 50 + 1e-9 and not near(scene.first_angle))
    return near(scene.state.view.angle), Solution({"angle": best})


def _set(scene: Scene, option: str, value: str) -> Progress:
    return getattr(scene.analysis.settings, option) == value, Solution({option: value})


TASKS: dict[str, Callable[[Scene], Progress]] = {
    "click-correlation": lambda s: _click_pair(s, "correlation", s.linked),
    "click-centred": lambda s: _click(s, "centred", 0, s.places[0], lambda row, column: True),
    "click-covariance": lambda s: _click_pair(s, "covariance", s.places),
    "click-bartlett": lambda s: _click(s, "bartlett", 0, 0, lambda row, column: False),
    "click-eigenvector": lambda s: _click(s, "eigenvectors", 0, 0, lambda row, column: column == 0),
    "click-largest-loading": _click_leader,
    "select-farthest": _select_farthest,
    "reach-goal": _reach_goal,
    "turn-to-best": _turn_to_best,
    "use-covariance": lambda s: _set(s, "matrix", "covariance"),
    "use-factominer": lambda s: _set(s, "convention", "factominer"),
    "flip-sign": lambda s: (bool(s.analysis.settings.flip), Solution({"flip": (1,)})),
    "keep-other-count": lambda s: (s.analysis.kept == s.other_count, Solution({"components": s.other_count})),
    "show-four-plots": lambda s: ("four-plots" in s.state.shown, Solution(show=("four-plots",))),
}
