"""Outlines around a group of points in a plane."""

import numpy as np

from ..arrays import Floats
from .adequacy import TooSmall

OUTLINE_POINTS = 121


def squared_radius(m: int, kind: str, level: float = 0.95) -> float:
    """In Mahalanobis units of the covariance of m points.

    `kind` is what the ellipse is to hold: a share of a "normal" distribution, a new row ("prediction") or the "mean".
    """
    if m < 3:
        raise TooSmall
    # With two degrees of freedom the quantiles of χ² and F have closed forms.
    chi2 = -2 * np.log1p(-level)
    of_mean = (m - 1) / m * np.expm1(chi2 / (m - 2))
    return float({"normal": chi2, "prediction": (m + 1) * of_mean, "mean": of_mean}[kind])


def ellipse(points: Floats, kind: str, level: float = 0.95) -> Floats:
    """A closed outline for m × 2 points, m ≥ 3. Points on a line give a flat one."""
    radius = np.sqrt(squared_radius(len(points), kind, level))
    variances, axes = np.linalg.eigh(np.cov(points.T))
    angles = np.linspace(0, 2 * np.pi, OUTLINE_POINTS)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    circle[-1] = circle[0]
    outline: Floats = points.mean(axis=0) + (circle * radius * np.sqrt(np.maximum(variances, 0))) @ axes.T
    return outline


def convex_hull(points: Floats) -> Floats:
    """A closed anticlockwise outline through the outermost of m × 2 points. Points on a line give its two ends."""
    from scipy.spatial import ConvexHull, QhullError

    if not len(points):
        raise TooSmall
    candidates = _outer(points)
    try:
        corners = ConvexHull((candidates - candidates[0]) / _extent(candidates)).vertices
    except QhullError:
        along = candidates[:, np.ptp(candidates, axis=0).argmax()]
        corners = np.array([along.argmin(), along.argmax()], np.int32)
    return candidates[np.append(corners, corners[0])]


def _extent(points: Floats) -> Floats:
    extent = np.array([np.ptp(points[:, 0]), np.ptp(points[:, 1])])
    return np.where(extent > 0, extent, 1)


def _outer(points: Floats) -> Floats:
    """The points that make or lie outside the octagon of the extreme ones (Akl and Toussaint 1978)."""
    x, y = (np.ascontiguousarray(points.T) - points[0][:, None]) / _extent(points)[:, None]
    directions = (x, x + y, y, y - x)
    corners = [along.argmax() for along in directions] + [along.argmin() for along in directions]
    outer = np.zeros(len(x), bool)
    outer[corners] = True
    for a, b in zip(corners, np.roll(corners, -1), strict=True):
        if a != b:
            dx, dy = x[b] - x[a], y[b] - y[a]
            outer |= dx * y - dy * x < dx * y[a] - dy * x[a]
    return points[outer]
