"""What cannot be analysed at all, in words that name the cause."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..dataset import Dataset
from ..problems import Note, Remedy, UserError
from ..settings import Settings
from ..text import Joined, Names, Plural, Text

# Squares of larger values, summed over many rows, would overflow.
LARGEST = 1e145
NO_ROWS = Text("This needs the individual rows, and the file is a matrix.")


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


def require_variables(dataset: Dataset, variables: Sequence[str], notes: Sequence[Note]) -> None:
    if len(variables) >= 2:
        return
    found = Text("Only {name} can be used.", name=variables[0]) if variables else Text("None can be used here.")
    texts = list(dataset.texts) if len(dataset.numeric) < 2 else []
    words = Plural("{names} holds text.", "{names} hold text.", n=len(texts), names=Names(texts)) if texts else None
    needed = Text("The analysis needs at least two numeric variables that vary.")
    raise UserError(Joined(needed, found, words, *(note.text for note in notes)), *_all_remedies(notes))


def too_few_rows(count: int, notes: Sequence[Note]) -> UserError:
    needed = Plural(
        "The analysis needs at least two rows, and has one.",
        "The analysis needs at least two rows, and has {n}.",
        n=count,
    )
    return UserError(Joined(needed, *(note.text for note in notes)), *_all_remedies(notes))


def _all_remedies(notes: Sequence[Note]) -> list[Remedy]:
    return [remedy for note in notes for remedy in note.remedies]


def require_moderate(values: Floats, names: Sequence[str]) -> None:
    huge = (np.fmax.reduce(values, initial=0) >= LARGEST) | (np.fmin.reduce(values, initial=0) <= -LARGEST)
    if found := [names[place] for place in np.flatnonzero(huge).tolist()]:
        text = Text("These columns hold infinite values, or values too large to square: {names}.", names=Names(found))
        raise UserError(text, Remedy(Text("Leave those columns out"), {"exclude": found}))
