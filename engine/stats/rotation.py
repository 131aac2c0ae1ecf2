"""Varimax, quartimax, promax and oblimin rotation of the kept components."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .. import progress
from ..arrays import Floats
from .spectrum import signs

OBLIQUE = ("promax", "oblimin")
PROMAX_POWER = 4
MOST_STEPS = 10_000
TOLERANCE = 1e-10


@dataclass(frozen=True, eq=False)
class Rotation:
    pattern: Floats  # p × k, equal to coordinates @ matrix
    structure: Floats  # p × k, equal to the pattern unless the rotation is oblique
    correlations: Floats  # k × k
    matrix: Floats  # k × k
    variances: Floats  # diag(Φ PᵀP), which add up to the variance of the kept components
    converged: bool

    @property
    def overlapping(self) -> bool:
        """Whether the components are so correlated that one's share of the variance comes out negative."""
        return bool((self.variances <= 0).any())

    @property
    def score_matrix(self) -> Floats:
        """Standardised scores @ this k × k matrix are the standardised rotated scores."""
        return self.matrix @ self.correlations


def rotate(coordinates: Floats, method: str, normalisation: str = "default") -> Rotation:
    """Rotate the p × k coordinates V√λ. `normalisation` is the name of a convention.

    Rows get Kaiser's normalisation, except that "psych" leaves it out of quartimax and oblimin, and "spss" also
    applies it to promax's target. "sklearn" signs each component by its largest entry instead of its sum.
    """
    lengths = np.linalg.norm(coordinates, axis=1, keepdims=True)
    typical = np.sqrt(np.square(lengths).mean())
    # A variable outside the kept components has only rounding error for a direction, and must have no say.
    lengths[lengths <= 1e-12 * typical] = np.inf
    normalised = normalisation != "psych" or method in ("varimax", "promax")
    rows = coordinates / (lengths if normalised else typical)
    if coordinates.shape[1] == 1:
        matrix, converged = np.eye(1), True
    elif method == "oblimin":
        matrix, converged = _oblimin(rows)
    else:
        matrix, converged = _orthomax(rows, {"varimax": 1, "promax": 1, "quartimax": 0}[method])
    if method == "promax":
        varimax = coordinates @ matrix / typical
        matrix = matrix @ _promax(varimax, rows @ matrix if normalisation == "spss" else varimax)

    pattern = coordinates @ matrix
    variances = (pattern * (pattern @ _correlations(matrix, method))).sum(axis=0)
    # Variances that tie within rounding keep their order, so that every computer agrees.
    order = np.argsort(-np.round(variances / variances.sum(), 9), kind="stable")
    matrix = (matrix * signs(pattern, largest_entry=normalisation == "sklearn"))[:, order]
    pattern, correlations = coordinates @ matrix, _correlations(matrix, method)
    return Rotation(pattern, pattern @ correlations, correlations, matrix, variances[order], converged)


def rotation_seconds(p: int, k: int) -> float:
    """A rough cost. Components without a simple structure need about 100 k steps; clear ones need far fewer."""
    once, step = (3e-11 * p * k**4, 2e-10 * k**5) if _summed_once(p, k) else (0, p * k * (6e-9 + 2e-10 * k))
    return once + min(100 * k, MOST_STEPS) * (1e-4 + step + 1e-9 * k**3)


def _correlations(matrix: Floats, method: str) -> Floats:
    if method not in OBLIQUE:
        return np.eye(len(matrix))
    inverse = np.linalg.inv(matrix)
    correlations: Floats = inverse @ inverse.T
    np.fill_diagonal(correlations, 1)
    return correlations


def _fourth_moments(rows: Floats, mixing: Floats) -> Callable[[Floats], tuple[Floats, Floats]]:
    """A function from a k × k turn to the k × k means Lᵀ(L ∘ L² @ mixing) and (L²)ᵀL², where L = rows @ turn.

    That is all that the criteria need. For many rows they are summed once, and a step then costs nothing in p.
    """
    p, k = rows.shape

    def from_rows(turn: Floats) -> tuple[Floats, Floats]:
        loadings = rows @ turn
        squares = np.square(loadings)
        return loadings.T @ (loadings * (squares @ mixing)) / p, squares.T @ squares / p

    def from_sums(turn: Floats) -> tuple[Floats, Floats]:
        pairs = (turn[:, None] * turn).reshape(k * k, k)
        weighted = sums @ pairs
        return turn.T @ np.einsum("abj,bj->aj", (weighted @ mixing).reshape(k, k, k), turn), pairs.T @ weighted

    if not _summed_once(p, k):
        return from_rows
    sums = np.zeros((k * k, k * k))
    for start in range(0, p, 1024):
        progress.report(0)
        block = rows[start : start + 1024]
        products = (block[:, :, None] * block[:, None]).reshape(-1, k * k)
        sums += products.T @ products / p
    return from_sums


def _summed_once(p: int, k: int) -> bool:
    return k**3 < 2 * p and k <= 50


def _orthomax(rows: Floats, gamma: float) -> tuple[Floats, bool]:
    """Maximise Σl⁴ − γ/p·Σ(Σl²)² by the iteration of R's `varimax`, so as to reach the same local maximum.

    That iteration can rest on a saddle or swing from side to side, as it does on the symmetric matrices of
    textbooks. Kaiser's turn of one pair of axes takes over whenever it gains far more, and now and then
    in any case, since the last swings are too small to show in the criterion.
    """
    p, k = rows.shape
    gram, moments = rows.T @ rows / p, _fourth_moments(rows, np.eye(k))

    def measure(turn: Floats) -> tuple[float, Floats, Floats]:
        """The criterion, the k × k products Lᵀ·gradient, and the like products of squares."""
        cubes, squares = moments(turn)
        second = turn.T @ gram @ turn
        spread = np.diag(second)
        slopes = cubes - gamma * second * spread
        mixed = 3 * squares - gamma * (np.outer(spread, spread) + 2 * second**2)
        return float(np.trace(slopes)), slopes, mixed

    turn = np.eye(k)
    value, slopes, mixed = measure(turn)
    for step in range(MOST_STEPS):
        progress.report(step / MOST_STEPS)
        # Turning axes i and j by θ changes the criterion by (sine·sin 4θ + cosine·(cos 4θ − 1)) / 4.
        sine = 4 * (slopes.T - slopes)
        cosine = np.add.outer(np.diag(slopes), np.diag(slopes)) - 2 * mixed
        angles = np.triu(np.arctan2(sine, cosine), 1) / 4
        gains = np.hypot(sine, cosine) * np.sin(2 * angles) ** 2 / 2
        if np.abs(sine).max() < TOLERANCE and gains.max() < TOLERANCE:
            return turn, True
        left, _, right = np.linalg.svd(slopes)
        tried = turn @ left @ right
        measured = measure(tried)
        if gains.max() > max(10 * (measured[0] - value), 1e-14) or step % 20 == 19:
            i, j = np.unravel_index(gains.argmax(), gains.shape)
            cos, sin = np.cos(angles[i, j]), np.sin(angles[i, j])
            tried = turn.copy()
            tried[:, [i, j]] = turn[:, [i, j]] @ [[cos, -sin], [sin, cos]]
            measured = measure(tried)
        turn, (value, slopes, mixed) = tried, measured
    return turn, False


def _promax(varimax: Floats, base: Floats) -> Floats:
    """The oblique turn that brings `varimax` closest to a power of `base` (Hendrickson and White 1964)."""
    target = np.sign(base) * np.abs(base / np.abs(base).max(axis=0)) ** PROMAX_POWER
    fit = np.linalg.lstsq(varimax, target)[0]
    scaled: Floats = fit * np.linalg.norm(np.linalg.inv(fit), axis=1)
    return scaled


def _oblimin(rows: Floats) -> tuple[Floats, bool]:
    """Direct oblimin with δ = 0, by gradient projection (Jennrich 2002) with Barzilai–Borwein step lengths."""
    k = rows.shape[1]
    moments = _fourth_moments(rows, 1 - np.eye(k))

    def measure(axes: Floats) -> tuple[Floats, float, Floats]:
        axes = axes / np.linalg.norm(axes, axis=0)
        inverse = np.linalg.inv(axes)
        slopes = moments(inverse.T)[0]
        gradient = -(slopes @ inverse).T
        return axes, abs(float(np.trace(slopes))) / 4, gradient - axes * (axes * gradient).sum(axis=0)

    # The unrotated axes of a symmetric pattern are a saddle, so the start is just beside them.
    axes, value, gradient = measure(np.eye(k) + 1e-4 * np.tri(k, k=-1))
    recent = deque([value], maxlen=10)
    short: deque[float] = deque(maxlen=5)
    length = 1.0
    for step in range(MOST_STEPS):
        progress.report(step / MOST_STEPS)
        slope = float(np.linalg.norm(gradient))
        if slope < TOLERANCE * np.sqrt(value) + 1e-15:
            break
        # Short steps follow the slope into the nearest minimum, which is the one that other programs find.
        length = min(length, 0.1 / slope)
        while (tried := measure(axes - length * gradient))[1] > max(recent) * (1 + 1e-13) and length * slope > 1e-16:
            length /= 2
        moved, change = tried[0] - axes, tried[2] - gradient
        curvature = float(np.vdot(moved, change))
        if curvature > 0:
            # Choosing between the two lengths (Frassoldati et al. 2008) crosses the flat valleys of weak components.
            long = float(np.vdot(moved, moved)) / curvature
            short.append(curvature / float(np.vdot(change, change)))
            length = min(short) if short[-1] < 0.5 * long else long
        else:
            length *= 4
        axes, value, gradient = tried
        recent.append(value)
    return np.linalg.inv(axes).T.astype(np.float64), step < MOST_STEPS - 1
