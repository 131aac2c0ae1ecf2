"""The eigenvalues and eigenvectors of a data matrix's covariance, exactly and in few passes over the data.

The cross-product is fast, but its small eigenvalues drown in the rounding of its large ones. So only the large ones
are taken from it; the data is then projected on the remaining directions, and their cross-product gives the next
ones. The result has the accuracy of an SVD, and well-conditioned data needs a single pass.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import reduce

import numpy as np

from .. import progress
from ..arrays import Floats, Ints
from .cores import single_threaded_blas, spread

EPSILON = float(np.finfo(np.float64).eps)
# Eigenvalues of a cross-product above this fraction of its largest are right to about 1e-9.
TRUSTED = 1e-6
# Below this fraction of the first eigenvalue, a component is rounding error.
NULL = 1e-20
# Cells centred at a time, so that a block stays in the processor's cache.
BLOCK_CELLS = 2**18
# Cells that a thread takes at a time.
STRETCH_CELLS = 2**21
# Sizes of a matrix to decompose: between these, BLAS would start threads that gain less than they risk.
ALONE_ANYWAY, SHARED_BY_BLAS = 25, 1200


@dataclass(frozen=True, eq=False)
class Centred:
    """The n × p matrix Z = (values − mean) / scale, which is never formed whole."""

    values: Floats
    mean: Floats
    scale: Floats

    @property
    def wide(self) -> bool:
        return len(self.mean) > len(self.values)

    def part(self, rows: Ints | slice = slice(None), columns: Ints | slice = slice(None)) -> Floats:
        block = self.values[rows, columns] if isinstance(rows, slice) else self.values[rows][:, columns]
        return (block - self.mean[columns]) / self.scale[columns]

    def _through(self, work: Callable[[slice, Floats], Floats | None]) -> Floats:
        """Call `work` on centred but unscaled blocks of rows, or of columns when wide, and add up what it returns."""
        short, long = sorted(self.values.shape)
        step = max(BLOCK_CELLS // max(short, 1), min(4 * short, 2048), 1)
        stretch = step * max(STRETCH_CELLS // (step * max(short, 1)), 1)

        def add_up(first: int) -> Floats | None:
            buffer, total = np.empty_like(self.values[:, :step] if self.wide else self.values[:step]), None
            for start in range(first, min(first + stretch, long), step):
                span = slice(start, start + step)
                piece, mean = (self.values[:, span], self.mean[span]) if self.wide else (self.values[span], self.mean)
                total = _added(total, work(span, np.subtract(piece, mean, out=buffer[: len(piece), : piece.shape[1]])))
            return total

        progress.report(0)
        total = reduce(_added, spread(add_up, range(0, long, stretch)), None)
        return np.zeros(1) if total is None else total

    def _product(self, weights: Floats, *, summed: bool) -> Floats:
        """With the long side first in each block: the sum of blockᵀ @ weights, or the stack of block @ weights."""
        if summed:
            whole = self._through(lambda span, block: (block if self.wide else block.T) @ weights[span])
            return whole + np.zeros((min(self.values.shape), weights.shape[1]))
        stacked = np.empty((max(self.values.shape), weights.shape[1]))

        def put(span: slice, block: Floats) -> None:
            np.matmul(block.T if self.wide else block, weights, out=stacked[span])

        self._through(put)
        return stacked

    def times(self, weights: Floats) -> Floats:
        """Z @ weights, for p × k weights."""
        return self._product(weights / self.scale[:, None], summed=self.wide)

    def transposed_times(self, weights: Floats) -> Floats:
        """Zᵀ @ weights, for n × k weights."""
        return self._product(weights, summed=not self.wide) / self.scale[:, None]

    def row_squares(self) -> Floats:
        """‖z‖² of each row."""
        squares, weights = np.zeros(len(self.values)), self.scale**-2.0

        def put(span: slice, block: Floats) -> Floats | None:
            if self.wide:
                return np.square(block, out=block) @ weights[span]
            squares[span] = np.square(block, out=block) @ weights
            return None

        summed = self._through(put)
        return squares + summed

    def column_squares(self) -> Floats:
        squares = np.zeros(len(self.mean))

        def put(span: slice, block: Floats) -> Floats | None:
            found: Floats = np.einsum("ij,ij->j", block, block)
            if not self.wide:
                return found
            squares[span] = found
            return None

        summed = self._through(put)
        return (squares + summed) / self.scale**2

    def cross_product(self, basis: Floats | None = None) -> Floats:
        """ZᵀZ, or ZZᵀ when wide; within the columns of `basis`, if there is one."""
        weights = basis if self.wide or basis is None else basis / self.scale[:, None]

        def product(span: slice, block: Floats) -> Floats:
            side = np.divide(block, self.scale[span], out=block).T if self.wide else block
            side = side if weights is None else side @ weights
            return side.T @ side

        total = self._through(product)
        return total / np.outer(self.scale, self.scale) if basis is None and not self.wide else total


def _added(total: Floats | None, part: Floats | None) -> Floats | None:
    return part if total is None or part is None else np.add(total, part, out=total)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The non-null eigenvalues, largest first, and a function that gives the first k eigenvectors as p × k."""

    eigenvalues: Floats
    vectors: Callable[[int], Floats]


def column_means(values: Floats, sums: Floats | None = None) -> Floats:
    """NaN for a column with a gap. A second pass over the deviations removes the rounding of a large offset."""
    count = len(values)
    mean: Floats = (np.ones(count) @ values if sums is None else sums) / count
    reach = np.abs(values[:: max(count // 8, 1)] - mean).max(axis=0)
    if (np.abs(mean) > 1e4 * reach).any():
        mean = mean + Centred(values, mean, np.ones_like(mean)).transposed_times(np.ones((count, 1)))[:, 0] / count
    return mean


def of_data(
    data: Centred, divisor: float, cross_product: Floats | None = None, *, first: int | None = None
) -> Spectrum:
    """The spectrum of ZᵀZ / divisor, or its `first` so many. Pass `data.cross_product()` if it is already known."""
    count = len(data.values)
    squares, basis = _descending(data.cross_product() if cross_product is None else cross_product)
    most = min(count - 1, len(data.mean), first or count)
    settled = 0
    while True:
        settled += int((squares[settled:] >= TRUSTED * squares[settled]).sum())
        if settled >= most:
            break
        squares[settled:], turn = _descending(data.cross_product(basis[:, settled:]))
        basis[:, settled:] = basis[:, settled:] @ turn
        if squares[settled] <= NULL * squares[0]:
            break
    # A stored value is itself rounded, by up to ε times its size, so an exact dependence leaves that much variance.
    rounding = count * (2 * EPSILON * data.mean / data.scale) ** 2
    floor = rounding.max() if data.wide else rounding @ basis[:, :most] ** 2
    real = squares[:most] > np.maximum(NULL * squares[0], floor)
    real[0] = True
    order = np.flatnonzero(real)[np.argsort(-squares[:most][real], kind="stable")]
    squares, basis = squares[order], basis[:, order]

    def from_rows(k: int) -> Floats:
        vectors = data.transposed_times(basis[:, :k]) / np.sqrt(squares[:k])
        # Weak components pick up rounding from strong ones, which orthogonalising in order takes out.
        return np.linalg.qr(vectors)[0] if squares[:k][-1] < TRUSTED * squares[0] else vectors

    return Spectrum(squares / divisor, from_rows if data.wide else lambda k: basis[:, :k])


def of_matrix(matrix: Floats) -> Spectrum:
    """The spectrum of a p × p covariance or correlation matrix that has no data behind it."""
    eigenvalues, basis = _descending(matrix)
    rank = int((eigenvalues > 8 * len(matrix) * EPSILON * eigenvalues[0]).sum())
    return Spectrum(eigenvalues[:rank], lambda k: basis[:, : min(k, rank)])


def signs(vectors: Floats, *, largest_entry: bool = False) -> Floats:
    """+1 or −1 for each column, to make its sum positive, or else its first non-zero entry; or its largest entry."""
    size = np.abs(vectors)
    # Entries that tie within rounding go to the first of them, so that every computer agrees.
    leading = (size > (1 - 1e-9 if largest_entry else 1e-9) * size.max(axis=0)).argmax(axis=0)
    by_entry = np.sign(vectors[leading, np.arange(vectors.shape[1])])
    sums = vectors.sum(axis=0)
    chosen: Floats = np.where(largest_entry | (np.abs(sums) <= 1e-9 * size.sum(axis=0)), by_entry, np.sign(sums))
    return chosen


def _descending(matrix: Floats) -> tuple[Floats, Floats]:
    with single_threaded_blas() if SHARED_BY_BLAS > len(matrix) > ALONE_ANYWAY else nullcontext():
        eigenvalues, vectors = np.linalg.eigh(matrix)
    return eigenvalues[::-1].copy(), vectors[:, ::-1].copy()
