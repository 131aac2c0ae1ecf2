"""The original data with the kept components' scores added. Every row keeps its place."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from .. import outputs, progress
from ..analysis import Analysis, rows
from ..arrays import Floats, Ints
from ..outputs import needs
from ..problems import NotApplicable, UserError
from ..project import Project
from ..tables import Block, Table
from ..text import Locale, Names, Text
from ..view import View

_SPSS_WORDS = ("all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with")
# In bytes. A name may have 64, of which some are kept for a number that tells it from another.
_SPSS_NAME, _SPSS_LABEL, _SPSS_VALUE_LABEL = 56, 255, 120


def with_scores(analysis: Analysis, locale: Locale) -> Table:
    names, scores = _scores(analysis, locale)
    # Codes, not their labels: the numbers are what was read.
    plain = Analysis(Project(replace(analysis.dataset, value_labels={})))
    data, width = _table("data", plain), len(analysis.dataset.columns)

    def cells(chosen: Ints, columns: Ints) -> Block:
        return np.hstack(
            [data.block(chosen, columns[columns < width]), scores[chosen][:, columns[columns >= width] - width]]
        )

    return Table(
        data.rows, (*data.columns, *names), cells, lambda column: data.format(column) if column < width else ".4f"
    )


def write_spss(analysis: Analysis, path: Path, locale: Locale) -> list[Text]:
    import pandas as pd
    import pyreadstat

    dataset, (added, scores) = analysis.dataset, _scores(analysis, locale)
    columns, numeric = [*dataset.columns, *added], list(dataset.numeric)
    values, _ = rows.numbers(dataset, numeric, everyone := np.arange(dataset.row_count), odd_reading(analysis))
    texts = {name: column.texts(everyone) for name, column in dataset.texts.items()}
    parts = [
        pd.DataFrame(values, columns=numeric),
        pd.DataFrame(texts, dtype=object),
        pd.DataFrame(scores, columns=added),
    ]
    names = dict(zip(columns, distinct(map(_spss_name, columns), _SPSS_WORDS), strict=True))
    progress.report(0)
    try:
        pyreadstat.write_sav(
            pd.concat(parts, axis=1)[columns].rename(columns=names),
            path,
            column_labels=[_clipped(dataset.descriptions.get(name, name), _SPSS_LABEL) for name in columns],
            variable_value_labels={
                names[name]: {value: _clipped(label, _SPSS_VALUE_LABEL) for value, label in labels.items()}
                for name, labels in dataset.value_labels.items()
                if name in dataset.numeric
            },
            variable_format={names[name]: "F10.5" for name in added},
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise UserError(Text("The SPSS file could not be written: {cause}.", cause=str(error))) from None
    changed = Names([name for name, spelled in names.items() if name != spelled])
    note = Text("SPSS does not allow these names, so they were respelled and kept as labels: {names}.", names=changed)
    return [note] if changed.shown else []


def distinct(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Each name, numbered where it is one of `taken` or an earlier one, in any case."""
    used, result = {name.casefold() for name in taken}, []
    copies: dict[str, int] = {}
    for stem in names:
        name = stem
        while name.casefold() in used:
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem}_{copies[stem]}"
        used.add(name.casefold())
        result.append(name)
    return result


def odd_reading(analysis: Analysis) -> str:
    return "numbers" if analysis.settings.odd_cells == "numbers" else "gaps"


def _scores(analysis: Analysis, locale: Locale) -> tuple[list[str], Floats]:
    """Supplementary rows have theirs too. Rows that were left out have none."""
    if reason := needs.scores(analysis):
        raise NotApplicable(reason)
    shown, kept = analysis.components, analysis.kept
    scores = np.full((analysis.dataset.row_count, kept), np.nan)
    scores[analysis.sample.rows] = shown.scores[:, :kept]
    if extra := analysis.supplementary_rows:
        scores[extra.ids] = (extra.data.times(shown.weights) * shown.score_scale)[:, :kept]
    return distinct(map(locale.text, shown.names[:kept]), analysis.dataset.columns), scores


def _table(key: str, analysis: Analysis) -> Table:
    table = outputs.CATALOGUE[key].build(analysis, View())
    assert isinstance(table, Table)
    return table


def _spss_name(name: str) -> str:
    spelled = "".join(char if char.isalpha() or char in "0123456789." else " " for char in name)
    spelled = re.sub(r" +", "_", spelled.strip())
    return _clipped(spelled if spelled[:1].isalpha() else f"v{spelled}", _SPSS_NAME).rstrip("._")


def _clipped(text: str, size: int) -> str:
    return text.encode(errors="replace")[:size].decode(errors="ignore")
