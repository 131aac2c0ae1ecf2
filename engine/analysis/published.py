"""A covariance or correlation matrix that comes with no rows."""

import numpy as np

from ..dataset import Dataset
from ..problems import Remedy, UserError
from ..settings import Settings
from ..text import Text
from . import association
from .sample import Sample


def sample_of(dataset: Dataset, settings: Settings, variables: tuple[str, ...]) -> Sample:
    if dataset.sample_size is None:
        raise UserError(
            Text("This table is a correlation or covariance matrix. How many individuals was it computed from?"),
            Remedy(Text("Give the sample size…"), {"sample_size": None}),
        )
    if settings.prepare or settings.correlation != "pearson":
        raise UserError(
            Text("Preparation steps and other kinds of correlation need the rows, and this file is a matrix."),
            Remedy(Text("Analyse the matrix as it is"), {"prepare": (), "correlation": "pearson"}),
        )
    matrix = dataset.values(variables, dataset.slots(variables))
    if not (np.isfinite(matrix).all() and (matrix.diagonal() > 0).all()):
        raise UserError(
            Text("A covariance or correlation matrix has no gaps, and only positive numbers on its diagonal.")
        )
    signs = np.where(np.isin(variables, settings.reverse), -1.0, 1.0)
    matrix, deviations = matrix * np.outer(signs, signs), np.sqrt(matrix.diagonal())
    correlations = matrix / np.outer(deviations, deviations)
    if np.abs(correlations).max() > 1.001:
        first, second = (variables[place] for place in divmod(int(np.abs(correlations).argmax()), len(variables)))
        raise UserError(
            Text("The matrix gives {first} and {second} a correlation beyond ±1.", first=first, second=second)
        )
    moments = association.from_matrices(matrix, correlations, dataset.sample_size, settings.standardised)
    none, empty = np.empty(0, dtype=np.intp), np.empty((0, len(variables)))
    return Sample(variables, moments, moments, None, none, empty, none, empty, association.smoothing_notes(moments))
