"""Rows and variables that are placed among the components without shaping them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, Objects
from ..dataset import Dataset
from ..problems import Note, UserError
from ..settings import Settings
from ..stats import correlation, imputation
from ..stats.moments import column_moments, varies
from ..stats.spectrum import Centred
from ..text import Joined, Names, Plural, Text, folded
from . import refusals, rows
from .fit import Fit
from .treatment import Treatment


@dataclass(frozen=True, eq=False)
class OtherRows:
    """Supplementary or new rows. One with a gap that is not filled has NaN scores."""

    ids: Ints
    labels: Objects | Ints
    data: Centred
    notes: tuple[Note, ...]


def other_rows(
    fit: Fit, kept: int, treatment: Treatment, dataset: Dataset, ids: Ints, label: str | None, settings: Settings
) -> OtherRows:
    # With no steps, a column that was set aside as constant has no part in any score.
    needed = treatment.inputs if settings.prepare else treatment.variables
    labels = rows.labels(dataset, label, ids)
    raw, notes = rows.numbers(dataset, matched(dataset, needed), ids, settings.odd_cells)
    refusals.require_moderate(raw, needed)
    if len(needed) < len(treatment.inputs):
        raw, given = np.zeros((len(ids), len(treatment.inputs))), raw
        raw[:, treatment.varying] = given
    gaps = np.isnan(raw)
    lost = gaps.sum(axis=1) >= (1 if settings.missing == "complete" else len(needed))
    prepared = treatment.apply(np.where(lost[:, None], np.nan, raw), lambda places: labels[places].tolist())
    if imputes := settings.missing == "impute":
        prepared = imputation.fill_others(fit.sample.values, kept, prepared, scale=fit.standardised)
    data = fit.beside(prepared)
    data.values[lost] = np.nan
    if len(unscored := np.flatnonzero(np.isnan(data.values).any(axis=1))):
        names = Names(labels[unscored[:6]].tolist(), total=len(unscored))
        text = Plural(
            "Row {names} has gaps, so it is not projected.",
            "Rows {names} have gaps, so they are not projected.",
            n=len(unscored),
            names=names,
        )
        notes.append(Note(text))
    if fit.sample.fills and gaps[~lost].any():
        by_means = Text("Gaps in the projected rows were filled with the means of the active rows.")
        by_components = Text("Gaps in the projected rows were filled from their other values and the components.")
        notes.append(Note(by_components if imputes else by_means))
    return OtherRows(ids, labels, data, tuple(notes))


def matched(dataset: Dataset, names: tuple[str, ...]) -> list[str]:
    """The dataset's own spelling of each name. Case, accents, spaces and the way a number is written may differ."""
    if all(name in dataset.numeric for name in names):
        return list(names)
    spellings: dict[object, str | None] = {}
    for name in dataset.numeric:
        key = _plain(name)
        spellings[key] = None if key in spellings else name
    found = [name if name in dataset.numeric else spellings.get(_plain(name)) for name in names]
    uses = Counter(found)
    absent = [
        name for name, match in zip(names, found, strict=True) if not match or (match != name and uses[match] > 1)
    ]
    if absent:
        words = [name for name in absent if name in dataset.texts]
        raise UserError(
            Joined(
                Plural(
                    "The new samples lack a numeric column that the model needs: {names}.",
                    "The new samples lack {n} numeric columns that the model needs: {names}.",
                    n=len(absent),
                    names=Names(absent, most=10),
                ),
                Plural("{names} holds text.", "{names} hold text.", n=len(words), names=Names(words))
                if words
                else None,
            )
        )
    return list(filter(None, found))


def _plain(name: str) -> object:
    try:
        return float(name.replace(",", "."))
    except ValueError:
        return " ".join(folded(name).split())


def correlations(values: Floats, scores: Floats, *, ranked: bool) -> tuple[Floats, Ints]:
    """Of each column of `values` with each of `scores`, over the rows where it has a value; and how many those are."""
    if ranked:
        values = correlation.ranks(values)
    means, deviations = column_moments(values)
    present = ~np.isnan(values)
    counts = present.sum(axis=0)
    centred, weights = np.where(present, values - means, 0), present.T.astype(float)
    score_squares = weights @ scores**2 - (weights @ scores) ** 2 / np.maximum(counts, 1)[:, None]
    sizes = np.sqrt(np.maximum(score_squares, 0)) * np.linalg.norm(centred, axis=0)[:, None]
    defined = varies(means, deviations)[:, None] & (sizes > 0)
    return np.clip(centred.T @ scores / np.where(defined, sizes, np.nan), -1, 1), counts
