"""What the methods that repeat a decomposition many times have in common."""

from collections.abc import Callable, Iterator
from contextvars import copy_context
from typing import TypeVar

from .. import progress
from .cores import single_threaded_blas

T = TypeVar("T")

DRAWS = 500
SEED = 1


def repeated(step: Callable[[], T], times: int) -> Iterator[T]:
    """The results of `step`. What it reports of its own progress is passed on as a part of the whole."""
    outer = copy_context()
    done = 0

    def pass_on(_: float) -> None:
        outer.run(progress.report, done / times)

    with single_threaded_blas():
        while done < times:
            with progress.listening(pass_on):
                progress.report(0)
                result = step()
            done += 1
            yield result


def decomposition_seconds(n: int, p: int, matrix_seconds: float | None = None) -> float:
    """The cost of the eigenvalues of an n × p table: by its cross-product, or by a p × p matrix of the given cost."""
    size = min(n, p) if matrix_seconds is None else p
    forming = 2.5e-11 * n * p * size if matrix_seconds is None else matrix_seconds
    return forming + 3e-5 + 3e-8 * size**2 + 6e-11 * size**3
