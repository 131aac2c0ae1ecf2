import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from engine.stats.adequacy import TooSmall
from engine.stats.regions import convex_hull, ellipse


def encloses(outline, point):
    edges, to_point = np.diff(outline, axis=0), point - outline[:-1]
    sides = edges[:, 0] * to_point[:, 1] - edges[:, 1] * to_point[:, 0]
    return (sides >= 0).all() or (sides <= 0).all()


@pytest.mark.parametrize(
    ("kind", "m", "level"),
    [("mean", 4, 0.95), ("mean", 30, 0.8), ("prediction", 4, 0.95), ("prediction", 30, 0.8), ("normal", 300, 0.95)],
)
def test_ellipses_cover_what_they_claim(kind, m, level):
    groups = np.random.default_rng(0).multivariate_normal([5, -2], [[4, 1.5], [1.5, 1]], (2000, m + 1))
    hits = [encloses(ellipse(group[1:], kind, level), [5, -2] if kind == "mean" else group[0]) for group in groups]
    assert abs(np.mean(hits) - level) < 3 * np.sqrt(level * (1 - level) / 2000)


def test_an_ellipse_needs_three_points_and_may_be_flat():
    with pytest.raises(TooSmall):
        ellipse(np.eye(2), "normal")
    outline = ellipse(np.array([[0.0, 0], [1, 2], [3, 6]]), "normal")
    np.testing.assert_allclose(outline[:, 1], 2 * outline[:, 0], atol=1e-6)


@given(st.integers(0, 999), st.integers(3, 300))
def test_the_hull_is_that_of_all_the_points(seed, m):
    points = np.random.default_rng(seed).normal(size=(m, 2)) @ [[100, 1], [0, 0.5]]
    outline = convex_hull(points)
    assert np.array_equal(outline[0], outline[-1])
    assert sorted(outline[1:].tolist()) == sorted(points[ConvexHull(points).vertices].tolist())


@pytest.mark.parametrize("points", [[[1, 1]], [[1, 1]] * 4, [[0, 0], [0, 1], [0, 3]], [[0, 0], [1, 1], [2, 2]]])
def test_the_hull_of_points_on_a_line_is_its_ends(points):
    assert convex_hull(np.array(points, float)).tolist() == [points[0], points[-1], points[0]]
