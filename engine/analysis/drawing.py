"""From a Dataset to the Sample that the settings describe."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..dataset import Dataset
from ..problems import Note
from ..settings import Settings
from ..stats.moments import column_moments, varies
from ..text import Names, Plural
from . import association, gaps, published, refusals, rows, treatment
from .moments import Moments, RowMoments
from .roles import Roles
from .sample import Sample
from .treatment import Treatment


def draw(dataset: Dataset, settings: Settings, roles: Roles, chosen: Ints) -> Sample:
    refusals.require_variables(dataset, roles.variables, roles.notes)
    if dataset.is_matrix:
        return published.sample_of(dataset, settings, roles.variables)
    raw, notes = rows.numbers(dataset, roles.variables, chosen, settings.odd_cells)
    untouched = len(chosen) == dataset.row_count and not (dataset.edits or dataset.odd_cells)
    with np.errstate(all="ignore"):
        sums = dataset.sums[dataset.slots(roles.variables)] if untouched else np.ones(len(raw)) @ raw
    used, complete = chosen, bool(np.isfinite(sums).all())
    if not complete or settings.prepare:
        refusals.require_moderate(raw, roles.variables)
    if not complete:
        used, raw = gaps.usable_rows(dataset, settings, roles, chosen, raw, notes)
    if len(used) < 2:
        raise refusals.too_few_rows(len(used), notes)

    def row_names(places: Ints) -> list[str]:
        return list(map(str, rows.labels(dataset, roles.label, used[places])))

    learned, measured = treatment.learn(raw, roles.variables, settings, row_names, used)
    has_gaps = not complete and bool(np.isnan(measured).any())
    with np.errstate(all="ignore"):
        plain = None if has_gaps else RowMoments(measured, sums if complete and measured is raw else None)
        means, deviations = (plain.centred.mean, plain.deviations) if plain else column_moments(measured)
    refusals.require_moderate(np.nan_to_num([means, deviations], nan=np.inf), learned.variables)
    if not (varying := varies(means, deviations)).all():
        notes.append(_constants_note([learned.variables[place] for place in np.flatnonzero(~varying).tolist()]))
        learned, plain = replace(learned, varying=np.flatnonzero(varying)), None
        measured, means = measured[:, varying], means[varying]
    refusals.require_variables(dataset, learned.variables, [*roles.notes, *notes])
    return _with_moments(settings, learned, used, measured, means if has_gaps else None, plain, notes)


def _constants_note(names: list[str]) -> Note:
    return Note(
        Plural(
            "{names} is constant, so it is set aside.",
            "{n} variables are constant, so they are set aside: {names}.",
            n=len(names),
            names=Names(names),
        )
    )


def _with_moments(
    settings: Settings,
    learned: Treatment,
    used: Ints,
    measured: Floats,
    means: Floats | None,
    plain: Moments | None,
    notes: list[Note],
) -> Sample:
    """`means` are given if there may be gaps, and `plain` if it is known already."""
    names, kind, fills = learned.variables, settings.correlation, settings.missing in ("mean", "impute")
    scored, values = used, measured
    if means is not None and (absent := np.isnan(measured)).any():
        if fills:
            values = np.where(absent, means, measured)
        else:
            whole = ~absent.any(axis=1)
            scored, values = used[whole], measured[whole]
            plain = association.moments(measured, names, "pearson", settings.standardised)
        notes.append(gaps.note(settings.missing, int(absent.sum()), len(scored)))
    plain = plain or RowMoments(values)
    analysed = plain if kind == "pearson" else association.moments(values if fills else measured, names, kind)
    cautions = (*association.smoothing_notes(analysed), *association.sparseness_notes(measured, kind))
    return Sample(
        names, plain, analysed, learned, used, measured, scored, values, (*notes, *cautions), kind == "spearman", fills
    )
