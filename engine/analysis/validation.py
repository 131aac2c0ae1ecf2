"""Cross-validation of the whole pipeline: whatever is learned from rows is learned again without each fold."""

import numpy as np

from ..arrays import Floats, Ints
from ..dataset import Dataset
from ..problems import NotApplicable
from ..settings import Settings, step_name
from ..stats import folds, imputation, preparation
from ..stats.folds import CrossValidation
from ..stats.moments import column_moments, varies
from ..text import Text
from . import rows, treatment
from .budget import afford
from .fit import Fit


def cross_validation(fit: Fit, dataset: Dataset, settings: Settings, places: Ints | None = None) -> CrossValidation:
    """Over the fit's rows, or those at `places` among them."""
    sample, steps = fit.sample, treatment.steps(settings)
    values, ids = (sample.values, sample.rows) if places is None else (sample.values[places], sample.rows[places])
    filled = sample.values is not sample.measured
    learns = filled or any(step.name in ("pareto", "top") for step in steps)
    count, split = len(values), folds.split(len(values))
    refills = len(split) * imputation.imputation_seconds(*values.shape) if sample.imputed_with else 0
    afford(folds.cross_validation_seconds(count, fit.width, prepared=learns) + refills, Text("Cross-validation"))
    offset = fit.convention.scaling_offset
    if not learns or sample.treatment is None:
        return CrossValidation(values, split, fit.standardised, ddof=offset)
    raw = rows.numbers(dataset, sample.treatment.inputs, ids, settings.odd_cells)[0]
    raw = treatment.mirrored(raw, sample.treatment.mirrors)

    def prepare(training: Ints, held_out: Ints) -> tuple[Floats, Floats]:
        try:
            prepared, known = preparation.fit(steps, raw[training])
            new = prepared.apply(raw[held_out])
        except preparation.StepUndefined as error:
            text = Text(
                "The step “{step}” fails once some rows are held out, so there is no cross-validation.",
                step=step_name(str(error.step)),
            )
            raise NotApplicable(text) from None
        if not filled:
            return known, new
        means, deviations = column_moments(known)
        complete = np.where(np.isnan(known), means, known)
        if sample.imputed_with and (varying := varies(means, deviations)).sum() > 1:
            complete[:, varying] = imputation.impute(
                known[:, varying], sample.imputed_with, scale=fit.standardised
            ).values
            return complete, imputation.fill_others(complete, sample.imputed_with, new, scale=fit.standardised)
        return complete, np.where(np.isnan(new), means, new)

    return CrossValidation(values, split, fit.standardised, prepare, offset)
