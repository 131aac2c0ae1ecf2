"""Two variables seen along turned axes. It all follows from their 2 × 2 covariance. Angles are degrees."""

import math

import numpy as np

from ..arrays import Floats


def axes(angle: float) -> Floats:
    """The turned axes as columns: points @ axes(θ) are their coordinates."""
    # Exact at right angles, where math.cos would leave 6e-17.
    cosine, sine = math.sin(math.radians(90 - angle)), math.sin(math.radians(min(angle, 180 - angle)))
    return np.array([[cosine, -sine], [sine, cosine]])


def turned(covariance: Floats, angle: float) -> Floats:
    matrix = axes(angle).T @ covariance @ axes(angle)
    # What is left of a zero after rounding would otherwise pass for a tiny covariance, or a negative variance.
    return np.where(
        np.abs(matrix) < 1e-14 * np.abs(axes(angle)).T @ np.abs(covariance) @ np.abs(axes(angle)), 0, matrix
    )


def variances(covariance: Floats, angles: Floats) -> Floats:
    """Along the first axis, at each angle."""
    directions = np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
    along: Floats = np.maximum((directions * (covariance @ directions)).sum(axis=0), 0)
    return along


def best_angle(covariance: Floats) -> float:
    angle = math.degrees(math.atan2(2 * covariance[0, 1], covariance[0, 0] - covariance[1, 1]) / 2)
    return math.fmod(angle % 180, 180)


def half_axes(covariance: Floats, radius: float) -> Floats:
    """As columns: the eigenvectors, each `radius` deviations long. They are the half axes of the data's ellipse."""
    best = best_angle(covariance)
    scaled: Floats = axes(best) * radius * np.sqrt(turned(covariance, best).diagonal())
    return scaled


def ellipse(covariance: Floats, radius: float) -> Floats:
    around = np.linspace(0, 2 * np.pi, 121)
    outline: Floats = half_axes(covariance, radius) @ np.array([np.cos(around), np.sin(around)])
    return outline
