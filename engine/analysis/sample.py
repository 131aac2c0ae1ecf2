"""The numbers that are analysed: the chosen rows and variables, prepared, with their gaps dealt with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..dataset import Dataset
from ..once import once
from ..problems import Note, Remedy, UserError
from ..settings import MISSING, Settings
from ..stats import correlation, imputation
from ..stats.moments import column_moments, varies
from ..text import Joined, Names, Plural, Text
from . import association, rows, treatment
from .budget import afford
from .moments import Moments, RowMoments
from .roles import Roles
from .treatment import Treatment

# Squares of larger values, summed over many rows, would overflow.
LARGEST = 1e145


@dataclass(frozen=True, eq=False)
class Sample:
    variables: tuple[str, ...]
    # Pearson's moments, and those that are decomposed: the same object, unless the correlation is another.
    plain: Moments
    analysed: Moments
    treatment: Treatment | None
    # Ids of the rows that take part, and their prepared values, gaps and all.
    used_rows: Ints
    measured: Floats
    # Ids of the rows that have scores, and their values, which have no gaps. Under pairwise deletion they are fewer.
    rows: Ints
    values: Floats
    notes: tuple[Note, ...] = ()
    ranked: bool = False
    # Gaps were filled, and those of other rows are too.
    fills: bool = False
    imputed_with: int | None = None

    @property
    def count(self) -> int:
        return len(self.used_rows) or self.plain.count

    @property
    def is_plain(self) -> bool:
        """Whether the analysed matrix is that of `values` themselves."""
        return self.analysed is self.plain and isinstance(self.plain, RowMoments)

    @once
    def means(self) -> Floats:
        return self.plain.centred.mean if isinstance(self.plain, RowMoments) else column_moments(self.measured)[0]

    @once
    def coded(self) -> tuple[Floats, Floats, Floats]:
        """What scores are computed from, values or ranks, with the means and deviations that standardise it."""
        if isinstance(self.analysed, RowMoments):
            return self.analysed.centred.values, self.analysed.centred.mean, self.analysed.deviations
        if not self.ranked:
            return self.values, self.means, self.plain.deviations
        ranks = correlation.ranks(self.measured)
        return ranks[np.isin(self.used_rows, self.rows)], *column_moments(ranks)

    def admit(self, values: Floats) -> Floats:
        """Other rows' prepared values, filled and ranked as the active rows would have them."""
        if self.fills:
            values = np.where(np.isnan(values), self.means, values)
        if not self.ranked:
            return values
        known = np.sort(self.values if self.fills else self.measured, axis=0).T
        ranks = [
            (column.searchsorted(new, "left") + column.searchsorted(new, "right") + 1) / 2
            for column, new in zip(known, values.T, strict=True)
        ]
        return np.where(np.isnan(values), np.nan, np.array(ranks).T)


def draw(dataset: Dataset, settings: Settings, roles: Roles, chosen: Ints) -> Sample:
    _require_variables(dataset, roles.variables, roles.notes)
    if dataset.is_matrix:
        return _of_matrix(dataset, settings, roles.variables)
    raw, notes = rows.numbers(dataset, roles.variables, chosen, settings.odd_cells)
    untouched = len(chosen) == dataset.row_count and not (dataset.edits or dataset.odd_cells)
    with np.errstate(all="ignore"):
        sums = dataset.sums[dataset.slots(roles.variables)] if untouched else np.ones(len(raw)) @ raw
    used, complete = chosen, bool(np.isfinite(sums).all())
    if not complete:
        _require_finite(raw, roles.variables)
        used, raw = _without_gaps(dataset, settings, roles, chosen, raw, notes)
    if len(used) < 2:
        raise _too_few_rows(len(used), notes)

    def row_names(places: Ints) -> list[str]:
        return list(map(str, rows.labels(dataset, roles.label, used[places])))

    learned, measured = treatment.learn(raw, roles.variables, settings, row_names, used)
    gaps = not complete and bool(np.isnan(measured).any())
    with np.errstate(all="ignore"):
        plain = None if gaps else RowMoments(measured, sums if complete and measured is raw else None)
        means, deviations = (plain.centred.mean, plain.deviations) if plain else column_moments(measured)
    if len(huge := np.flatnonzero(~(np.maximum(np.abs(means), deviations) < LARGEST))):
        raise _too_large([learned.variables[place] for place in huge[:7]])
    if not (varying := varies(means, deviations)).all():
        constant = [name for name, keep in zip(learned.variables, varying.tolist(), strict=True) if not keep]
        text = Plural(
            "{names} is constant, so it is set aside.",
            "{n} variables are constant, so they are set aside: {names}.",
            n=len(constant),
            names=Names(constant),
        )
        notes.append(Note(text))
        learned, measured, means = (
            replace(learned, varying=np.flatnonzero(varying)),
            measured[:, varying],
            means[varying],
        )
        plain = None
    _require_variables(dataset, variables := learned.variables, [*roles.notes, *notes])

    scored, values, fills = used, measured, settings.missing in ("mean", "impute")
    gaps = gaps and bool(np.isnan(measured).any())
    if gaps and fills:
        values = np.where(np.isnan(measured), means, measured)
    elif gaps:
        whole = ~np.isnan(measured).any(axis=1)
        scored, values = used[whole], measured[whole]
    basis = values if fills else measured
    pearson = (
        association.moments(basis, variables, "pearson", settings.standardised)
        if gaps and not fills
        else plain or RowMoments(values)
    )
    analysed = (
        pearson if settings.correlation == "pearson" else association.moments(basis, variables, settings.correlation)
    )
    if gaps:
        notes.append(_gap_note(settings.missing, int(np.isnan(measured).sum()), len(scored)))
    ranked = settings.correlation == "spearman"
    return Sample(
        variables,
        pearson,
        analysed,
        learned,
        used,
        measured,
        scored,
        values,
        (*notes, *_smoothing(analysed)),
        ranked,
        fills,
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
    return replace(sample, plain=plain, analysed=analysed, values=result.values, notes=notes, imputed_with=components)


def _of_matrix(dataset: Dataset, settings: Settings, variables: tuple[str, ...]) -> Sample:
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
    return Sample(variables, moments, moments, None, none, empty, none, empty, _smoothing(moments))


def _without_gaps(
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


def _gap_note(missing: str, gaps: int, complete: int) -> Note:
    if missing == "pairwise":
        text = Text(
            "Each pair of variables uses the rows that have both. Only the {n} complete rows have scores.", n=complete
        )
        return Note(text)
    return Note(
        Plural("One gap was filled ({method}).", "{n} gaps were filled ({method}).", n=gaps, method=MISSING[missing])
    )


def _smoothing(moments: Moments) -> tuple[Note, ...]:
    text = Text("The matrix had negative eigenvalues, which no real data can give, so it was smoothed to have none.")
    return (Note(text, warning=True),) if moments.smoothed else ()


def require_coherence(settings: Settings) -> None:
    if settings.correlation != "pearson" and not settings.standardised:
        pareto = "pareto" in settings.prepare
        raise UserError(
            Text(
                "Spearman and polychoric correlations have no covariance matrix, so they cannot keep the variables' "
                "scales."
            ),
            Remedy(Text("Use Pearson's correlation"), {"correlation": "pearson"}),
            *([] if pareto else [Remedy(Text("Use the correlation matrix"), {"matrix": "correlation"})]),
        )
    if settings.correlation == "polychoric" and settings.missing in ("mean", "impute"):
        raise UserError(
            Text("Polychoric correlations need real answers, and a filled gap lies between two of them."),
            Remedy(Text("Use each pair's complete rows"), {"missing": "pairwise"}),
        )


def _require_variables(dataset: Dataset, variables: Sequence[str], notes: Sequence[Note]) -> None:
    if len(variables) >= 2:
        return
    found = Text("Only {name} can be used.", name=variables[0]) if variables else Text("None can be used here.")
    texts = list(dataset.texts) if len(dataset.numeric) < 2 else []
    words = Plural("{names} holds text.", "{names} hold text.", n=len(texts), names=Names(texts)) if texts else None
    needed = Text("The analysis needs at least two numeric variables that vary.")
    raise UserError(Joined(needed, found, words, *(note.text for note in notes)), *_all_remedies(notes))


def _too_few_rows(count: int, notes: Sequence[Note]) -> UserError:
    needed = Plural(
        "The analysis needs at least two rows, and has one.",
        "The analysis needs at least two rows, and has {n}.",
        n=count,
    )
    return UserError(Joined(needed, *(note.text for note in notes)), *_all_remedies(notes))


def _all_remedies(notes: Sequence[Note]) -> list[Remedy]:
    return [remedy for note in notes for remedy in note.remedies]


def _require_finite(raw: Floats, names: Sequence[str]) -> None:
    if len(infinite := np.flatnonzero(np.isinf(raw).any(axis=0))):
        raise _too_large([names[place] for place in infinite[:7]])


def _too_large(names: Sequence[str]) -> UserError:
    text = Text("These columns hold infinite values, or values too large to square: {names}.", names=Names(names))
    return UserError(text, Remedy(Text("Leave those columns out"), {"exclude": names}))
