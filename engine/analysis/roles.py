"""What each column is for, from the reader's guesses and the user's settings."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..dataset import Dataset
from ..problems import Note, Remedy, UserError
from ..settings import Settings
from ..text import Joined, Names, Plural, Text


@dataclass(frozen=True)
class Roles:
    variables: tuple[str, ...]
    label: str | None
    group: str | None
    response: str | None
    # Supplementary columns, by how they are treated.
    quantities: tuple[str, ...]
    categories: tuple[str, ...]
    # Numeric columns that a guess keeps out of the analysis, and why.
    set_aside: Mapping[str, Text]
    notes: tuple[Note, ...]


def require_columns(dataset: Dataset, names: Iterable[str], *, numeric: bool = False) -> None:
    for name in names:
        if name not in dataset.positions:
            close = difflib.get_close_matches(name, dataset.columns[:5000], 1)
            hint = Text("Did you mean “{name}”?", name=close[0]) if close else None
            known = Text("The columns are {names}.", names=Names(dataset.columns, most=10))
            raise UserError(Joined(Text("There is no column named “{name}”.", name=name), hint or known))
        if numeric and name in dataset.texts:
            raise UserError(Text("“{name}” holds text, so it cannot be a variable.", name=name))


def assign(dataset: Dataset, settings: Settings) -> Roles:
    require_columns(dataset, filter(None, [*settings.exclude, settings.label, settings.group, *settings.only[:1]]))
    require_columns(dataset, settings.supplementary)
    require_columns(dataset, filter(None, [*settings.include, *settings.reverse, settings.response]), numeric=True)
    named = {*settings.exclude, *settings.supplementary, settings.label, settings.group}
    require_columns(dataset, (name for name in settings.columns if name not in named), numeric=True)
    insisted = {*settings.columns, *settings.include}
    guessed = {guess.role: name for name, guess in dataset.guesses.items() if name not in insisted}
    guessed = {
        role: name for role, name in guessed.items() if name not in (settings.label, settings.group, settings.response)
    }
    label = guessed.get("label") if settings.label is None else settings.label or None
    group = guessed.get("group") if settings.group is None else settings.group or None

    taken = {*named, label, group, settings.response}
    reasons = {name: guess.reason for name, guess in dataset.guesses.items() if name in dataset.numeric}
    empty = dict.fromkeys(_mostly_empty(dataset), Text("More than half of it is empty."))
    set_aside = {
        name: reason
        for name, reason in (empty | reasons).items()
        if name not in insisted and name not in taken and not settings.columns
    }
    candidates = dict.fromkeys([*settings.columns, *settings.include]) if settings.columns else dataset.numeric
    variables = tuple(name for name in candidates if name not in taken and name not in set_aside)
    extras = [name for name in dict.fromkeys(settings.supplementary) if name not in settings.exclude]
    coded = {group, *(name for name in dataset.value_labels if name in dataset.guesses)}
    quantities = tuple(name for name in extras if name in dataset.numeric and name not in coded)
    categories = tuple(name for name in extras if name in dataset.texts or name in coded)
    return Roles(
        variables, label, group, settings.response or None, quantities, categories, set_aside, _notes(set_aside)
    )


def _mostly_empty(dataset: Dataset) -> list[str]:
    names = list(dataset.numeric)
    suspects = list({*(names[slot] for slot in np.flatnonzero(np.isnan(dataset.sums))), *dataset.edits})
    suspects.sort(key=dataset.numeric.__getitem__)
    gaps = np.isnan(dataset.values(suspects))
    # A sheet that is still being typed has blank rows, which say nothing about any one column.
    blank = int(gaps.all(axis=1).sum()) if len(suspects) == len(names) else 0
    counts = gaps.sum(axis=0) - blank
    return [
        name
        for name, count in zip(suspects, counts.tolist(), strict=True)
        if count - len(dataset.odd_cells.get(name, ())) > (dataset.row_count - blank) / 2
    ]


def _notes(set_aside: Mapping[str, Text]) -> tuple[Note, ...]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in set_aside.items():
        by_reason.setdefault(str(reason), []).append(name)
    return tuple(
        Note(
            Plural(
                "{names} is not analysed. {reason}",
                "{names} are not analysed, each for the same reason. {reason}",
                n=len(names),
                names=Names(names),
                reason=set_aside[names[0]],
            ),
            (Remedy(Text("Analyse anyway"), {"include": names}),),
        )
        for names in by_reason.values()
    )
