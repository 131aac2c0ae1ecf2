"""What is done to a row's values before the analysis. It is learned from the active rows, and repeated on others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..problems import Remedy, UserError
from ..settings import Settings, step_name
from ..stats import preparation
from ..stats.preparation import Prepared, Step, StepUndefined
from ..text import Joined, Label, Names, Plural, Text

# From positions among the rows being treated to what users call those rows.
RowNames = Callable[[Ints], Sequence[Label]]


@dataclass(frozen=True, eq=False)
class Treatment:
    inputs: tuple[str, ...]
    # For a reverse-keyed item, its lowest plus its highest answer; NaN for the others.
    mirrors: Floats | None
    prepared: Prepared
    # Among the prepared columns, those that vary.
    varying: Ints

    @property
    def variables(self) -> tuple[str, ...]:
        places = self.prepared.columns[self.varying]
        return (
            self.inputs if len(places) == len(self.inputs) else tuple(self.inputs[place] for place in places.tolist())
        )

    def apply(self, raw: Floats, row_names: RowNames) -> Floats:
        try:
            return self.prepared.apply(mirrored(raw, self.mirrors))[:, self.varying]
        except StepUndefined as error:
            raise UserError(_cause(error, self.inputs, row_names)) from None


def mirrored(raw: Floats, mirrors: Floats | None) -> Floats:
    return raw if mirrors is None else np.where(np.isnan(mirrors), raw, mirrors - raw)


def steps(settings: Settings) -> list[Step]:
    return [Step.parse(spelling) for spelling in settings.prepare]


def learn(
    raw: Floats, inputs: tuple[str, ...], settings: Settings, row_names: RowNames, row_ids: Ints
) -> tuple[Treatment, Floats]:
    """The treatment, which so far keeps every prepared column, and the rows after it."""
    mirrors = None
    if settings.reverse:
        mirrors = np.where(np.isin(inputs, settings.reverse), np.fmin.reduce(raw) + np.fmax.reduce(raw), np.nan)
    try:
        prepared, values = preparation.fit(steps(settings), mirrored(raw, mirrors))
    except StepUndefined as error:
        raise UserError(_cause(error, inputs, row_names), *_remedies(error, inputs, settings, raw, row_ids)) from None
    return Treatment(inputs, mirrors, prepared, np.arange(values.shape[1])), values


def _cause(error: StepUndefined, inputs: Sequence[str], row_names: RowNames) -> Text:
    opening = Text("The step “{step}” cannot be applied.", step=step_name(str(error.step)))
    rows = row_names(error.rows[:4])
    if error.reason == "too-few-columns":
        return Joined(opening, Text("Its window is wider than the {count} variables.", count=len(error.columns)))
    if error.reason in ("zero-sum", "constant-row"):
        names = Names(rows, total=len(error.rows))
        zero = error.reason == "zero-sum"
        fault = Text("These rows sum to zero: {names}.", names=names)
        return Joined(opening, fault if zero else Text("These rows hold one value only: {names}.", names=names))
    places = [
        Text("{name} in row {row}", name=inputs[at], row=row) for at, row in zip(error.columns, rows, strict=False)
    ]
    limits = {
        "not-positive": Text("zero or negative"),
        "not-above-minus-one": Text("−1 or less"),
        "negative": Text("below zero"),
    }
    fault = Plural(
        "One value is {fault}: {cells}.",
        "{n} values are {fault}: {cells}.",
        n=len(error.rows),
        fault=limits[error.reason],
        cells=Names(places, total=len(error.rows)),
    )
    return Joined(opening, fault)


def _remedies(
    error: StepUndefined, inputs: Sequence[str], settings: Settings, raw: Floats, row_ids: Ints
) -> list[Remedy]:
    before, after = settings.prepare[: error.position], settings.prepare[error.position + 1 :]
    remedies = []
    if error.step.name == "log" and not before and (raw[error.rows, error.columns] == 0).all():
        remedies.append(Remedy(Text("Use log(1 + x)"), {"prepare": ("log1p", *after)}))
    columns = np.unique(error.columns)
    if len(error.rows) and 0 < len(columns) <= len(inputs) - 2:
        remedies.append(Remedy(Text("Leave those columns out"), {"exclude": [inputs[at] for at in columns.tolist()]}))
    elif len(error.rows) and not len(columns):
        remedies.append(Remedy(Text("Leave those rows out"), {"leave_out": (row_ids[error.rows] + 1).tolist()}))
    return [*remedies, Remedy(Text("Remove the step"), {"prepare": before + after})]
