"""Which columns are not variables, and why."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np

from ..arrays import Floats
from ..dataset import Dataset, Guess
from ..text import Text
from .cells import is_date, plain_words
from .names import names_date, names_identifier, names_rank, names_row_number, names_year

_MOST_GROUPS = 30
_SCALE_WORDS = re.compile(
    r"\b(?:(?:dis)?agree|(?:des)?acuerdo|never|nunca|always|siempre|often|rarely|sometimes|veces|very|muy|mucho|poco"
    r"|nada|bastante|somewhat|strongly|slightly|extremely|not at all|(?:dis|in)?satisf\w+|poor|good|buen[oa]|mal[oa]"
    r"|low|high|baj[oa]|alt[oa]|mild|severe|leve|grave)\b|^\d+$"
)


def guess_roles(table: Dataset, row_names: bool = False, ordinal: Collection[str] = ()) -> dict[str, Guess]:
    """`row_names`: the file itself says that the first column names the rows. `ordinal`: columns declared so."""
    guesses = {name: Guess("ignored", reason) for name, reason in _bookkeeping(table, row_names)}
    first, label = table.columns[0], None
    # Row names that merely count are of less use than a column of real names.
    if row_names and first not in guesses and (first in table.texts or _whole(table.numbers[:, 0])):
        label = first
    level_counts = {}
    for name, words in table.texts.items():
        if len(words.levels) and sum(map(is_date, words.levels[:20])) > 0.8 * len(words.levels[:20]):
            guesses[name] = Guess("ignored", Text("It holds dates or times."))
        else:
            guesses[name] = Guess("ignored", Text("It holds text."))
            level_counts[name] = len(words.levels)
    for name, count in _nominal(table, ordinal):
        guesses.setdefault(name, Guess("ignored", Text("Its numbers are codes for categories.")))
        level_counts[name] = count
    rows = table.row_count - len(table.total_rows)
    few = [name for name, count in level_counts.items() if 2 <= count <= min(_MOST_GROUPS, rows * 2 / 3)]
    if label in few and level_counts[label] <= rows / 4:
        label = None
    if label:
        guesses[label] = Guess("label", Text("It holds the row names."))
    elif many := [name for name in table.texts if level_counts.get(name, 0) > 1 and name not in few]:
        # Names say more than codes.
        label = max(many, key=lambda name: (level_counts[name] > 0.9 * rows, not names_identifier(name)))
        if level_counts[label] > rows / 4:
            guesses[label] = Guess("label", Text("Its texts tell the rows apart."))
    if group := next((name for name in few if name != label), None):
        guesses[group] = Guess("group", Text("It has {n} distinct values.", n=level_counts[group]))
    return guesses


def _whole(values: Floats) -> bool:
    return not (values != values.round())[~np.isnan(values)].any()


def _bookkeeping(table: Dataset, row_names: bool) -> Iterator[tuple[str, Text]]:
    """Numeric columns that identify, count or date the rows."""
    # Two rows rule out nearly every column of measurements, however many there are.
    top = table.numbers[:2]
    slots = np.flatnonzero(~(abs(top.round() - np.where(np.isinf(top), 0, top)) > 0).any(axis=0))
    if not len(slots):
        return
    names = list(table.numeric)
    head = table.numbers[[row for row in range(min(table.row_count, 4)) if row not in table.total_rows]][:, slots]
    rising = np.ravel(~(abs(np.diff(np.where(np.isinf(head), 0, head), axis=0) - 1) > 0).any(axis=0))
    # Among thousands of counts, bookkeeping stands at either end.
    near_an_end = (slots < 100) | (slots >= len(names) - 100)
    for slot, counts in zip(slots[near_an_end].tolist(), rising[near_an_end].tolist(), strict=True):
        name, values = names[slot], table.numbers[:, slot]
        first = name == table.columns[0]
        if counts and not names_rank(name):
            declared = names_row_number(name) or (first and row_names)
            if _is_running(np.delete(values, table.total_rows), declared, first, spare=len(names) > 2):
                yield name, Text("It numbers the rows.")
                continue
        # A column of 0 and 1 called "case" is an outcome.
        if names_identifier(name) and _whole(values) and (values > 1).any():
            yield name, Text("Its name and whole numbers suggest an identifier.")
        elif (names_date(name) or (names_year(name) and 1000 < np.fmin.reduce(values) < 2200)) and _whole(values):
            yield name, Text("It holds dates or times.")


def _is_running(values: Floats, declared: bool, first: bool, spare: bool) -> bool:
    """A short run may be a measurement, as in an exercise whose x is 1, 2, 3, 4."""
    offsets = (values - np.arange(len(values)))[~np.isnan(values)]
    if len(offsets) < max(2, 0.8 * len(values)) or (offsets != offsets[0]).any():
        return False
    return declared or (spare and len(values) >= (5 if first and offsets[0] in (0, 1) else 10))


def _nominal(table: Dataset, ordinal: Collection[str]) -> Iterator[tuple[str, int]]:
    """Labelled codes that are no rating scale, with their number of categories.

    SPSS calls a variable nominal unless told otherwise, so the labels themselves are the better evidence.
    """
    scales = {
        name: tuple(label for _, label in sorted(labels.items())[:2]) for name, labels in table.value_labels.items()
    }
    sharing = Counter(scales.values())
    for name, labels in table.value_labels.items():
        values = table.values([name])[:, 0]
        used = np.unique(values[~np.isnan(values)]).tolist()
        labelled = [labels[value] for value in used if value in labels]
        if len(labelled) <= 0.75 * len(used) or sharing[scales[name]] >= 3:
            continue
        graded = name in ordinal or sum(bool(_SCALE_WORDS.search(plain_words(x))) for x in labels.values()) >= 2
        if not graded or len(labels) < 3:
            yield name, len(used)
