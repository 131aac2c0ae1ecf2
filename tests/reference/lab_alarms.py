"""How often the 95% limits of T² and Q flag good rows. `python -m tests.reference.lab_alarms` prints the table."""

from itertools import product

import numpy as np

from engine.stats.diagnostics import Model, cross_validated_q, q_limit
from engine.stats.folds import CrossValidation, decompose, split

FACTORS = 3
NEW_ROWS = 200


def population(rng, width, factors):
    """A function that draws normal rows: unit noise plus latent factors with deviations of 3, 2 and 1."""
    loadings = rng.normal(size=(factors, width)) * np.arange(factors, 0, -1)[:, None]
    return lambda count: rng.normal(size=(count, factors)) @ loadings + rng.normal(size=(count, width))


def flags(values, new, k, standardise):
    """Which rows pass each limit: T² and Q of the fitted rows, then of the new ones."""
    model = Model.of(decompose(values, standardise=standardise), k)
    fitted, projected = model.distances(values), model.distances(new)
    held_out = cross_validated_q(CrossValidation(values, split(len(values)), standardise), k)
    return (
        fitted.t2 > model.t2_limit(),
        fitted.q > q_limit(fitted.q),
        projected.t2 > model.t2_limit(new=True),
        projected.q > q_limit(held_out, new=True),
    )


def false_alarms(count, width, factors, k, standardise, tables):
    """The four percentages, over several simulated tables."""
    rng = np.random.default_rng([count, factors, k, standardise])
    draws = (population(rng, width, factors) for _ in range(tables))
    rates = [[flag.mean() for flag in flags(draw(count), draw(NEW_ROWS), k, standardise)] for draw in draws]
    return 100 * np.mean(rates, axis=0)


if __name__ == "__main__":
    print("rows, columns, factors, k, standardised: T² fitted, Q fitted, T² new, Q new")
    for count, width, tables in [(1000, 10, 200), (35, 12, 500), (20, 2000, 500)]:
        for case in product([FACTORS, 0], [1, 2, 3, 5], [True, False]):
            print(count, width, *case, false_alarms(count, width, *case, tables).round(1), flush=True)
