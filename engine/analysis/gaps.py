"""Dropping the rows that have gaps, or filling them."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..dataset import Dataset
from ..problems import Note, Remedy
from ..settings import MISSING, Settings
from ..stats import imputation
from ..text import Names, Plural, Text
from . import association, rows
from .budget import afford
from .moments import RowMoments
from .roles import Roles
from .sample import Sample


def usable_rows(
    dataset: Dataset, settings: Settings, roles: Roles, chosen: Ints, raw: Floats, notes: list[Note]
) -> tuple[Ints, Floats]:
    """Drop the rows that the settings cannot use, and add a note on them."""
    gaps = np.isnan(raw)
    blank = gaps.all(axis=1)
    lost = gaps.any(axis=1) if settings.missing == "complete" else blank
    if count := int(lost.sum()):
        by_column = gaps[lost].sum(axis=0)
        worst = np.argsort(-by_column, kind="stable")[: np.count_nonzero(by_column)]
        columns = [f"{roles.variables[place]} ({by_column[place]})" for place in worst[:6].tolist()]
        text = Plural(
            "One row of {total} is left out for its gaps, in {columns}: row {rows}.",
            "{n} rows of {total} are left out for their gaps, in {columns}: rows {rows}.",
            n=count,
            total=len(raw),
            columns=Names(columns, total=len(worst)),
            rows=rows.named(dataset, roles.label, chosen[lost]),
        )
        saved = count - int(blank.sum())
        remedies = (Remedy(MISSING["impute"], {"missing": "impute"}),) if saved else ()
        notes.append(Note(text, remedies, warning=saved > len(raw) / 10))
    return (chosen[~lost], raw[~lost]) if count else (chosen, raw)


def note(missing: str, gaps: int, complete: int) -> Note:
    if missing == "pairwise":
        text = Text(
            "Each pair of variables uses the rows that have both. Only the {n} complete rows have scores.", n=complete
        )
        return Note(text)
    return Note(
        Plural("One gap was filled ({method}).", "{n} gaps were filled ({method}).", n=gaps, method=MISSING[missing])
    )


def imputed(sample: Sample, settings: Settings, components: int) -> Sample:
    """A mean-filled sample, with its gaps filled by iterative PCA instead."""
    afford(
        imputation.imputation_seconds(*sample.values.shape),
        MISSING["impute"],
        Remedy(MISSING["mean"], {"missing": "mean"}),
    )
    result = imputation.impute(sample.measured, components, scale=settings.standardised)
    plain = RowMoments(result.values)
    analysed = association.moments(result.values, sample.variables, "spearman") if sample.ranked else plain
    text = Plural(
        "The gaps were filled from one component.", "The gaps were filled from {n} components.", n=result.components
    )
    unsettled = Text("The filling of the gaps did not settle, so the result is approximate. Try fewer components.")
    notes = (*sample.notes, Note(text) if result.converged else Note(unsettled, warning=True))
    return replace(
        sample, plain=plain, analysed=analysed, values=result.values, notes=notes, imputed_with=result.components
    )
