"""The Python call. The command line goes through it too."""

import difflib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import outputs, storage
from .analysis import Analysis
from .analysis.refusals import NO_ROWS
from .analysis.roles import require_columns
from .figures import Figure, Panels
from .options import declared, option, switch, updated
from .picture import PictureStyle
from .problems import UserError
from .project import Project, open_source, with_new_rows
from .readers import ReadOptions, read_frame
from .settings import Settings
from .tables import Table, keys
from .text import LANGUAGES, Joined, Locale, Text
from .view import View
from .writers import apart
from .writers.document import Draw
from .writers.export import REPORTS, What, export, suffix_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Run:
    predict: Any = option(None, Text("A file of new samples to project."), lambda given: given, metavar="FILE")
    lang: str | None = option(
        None, Text("The language of words and messages. By default, the system's."), choices=LANGUAGES
    )
    decimal_comma: bool = option(
        False, Text("Write a decimal comma in words, reports and CSV files, which then have semicolons."), switch
    )


OPTION_GROUPS = {
    Text("Analysis"): Settings,
    Text("Reading the file"): ReadOptions,
    Text("Plots and tables"): View,
    Text("Other"): Run,
}


class Result:
    """A finished analysis. Each table is computed when it is asked for."""

    def __init__(
        self,
        project: Project,
        locale: Locale,
        frame: "pd.DataFrame | None" = None,
        inputs: Sequence[Path] = (),
        *,
        own_index: bool = True,
    ) -> None:
        """`inputs` are files that were read, besides the project's sources. None is ever overwritten."""
        self.project, self.locale, self._inputs = project, locale, inputs
        # The data is a view of the caller's frame. While this copy shares it, pandas keeps their changes from it.
        self._frame = None if frame is None else frame.copy(deep=False)
        self._index = (
            frame.index if frame is not None and own_index and len(frame) == project.dataset.row_count else None
        )
        self._shared: dict[str, pd.DataFrame] = {}
        self.analysis = Analysis(project).settle()
        self.analysis.require_result()

    @property
    def rows(self) -> int:
        return self.analysis.sample.count

    @property
    def variables(self) -> list[str]:
        return list(self.analysis.sample.variables)

    @property
    def notes(self) -> list[str]:
        return [self.locale.text(note.text) for note in self.analysis.notes]

    @property
    def tables(self) -> list[str]:
        """The keys of the tables on offer under these settings."""
        return [key for key, output in outputs.of_kind("table").items() if not output.withheld(self.analysis)]

    def table(self, key: str) -> "pd.DataFrame":
        """Raises NotApplicable, with the reason, for a table that this data does not have."""
        import pandas as pd

        table = self.plain_table(key)
        cells, index = table.whole(), pd.Index(table.rows if isinstance(table.rows, np.ndarray) else keys(table.rows))
        if self._index is not None and table.row_ids and table.row_ids.kind == "row":
            index = self._index if len(index) == len(self._index) else self._index[table.row_ids.values]
        frame = pd.DataFrame(cells, index, keys(table.columns), copy=False)
        if not callable(table.cells):
            # While a second frame shares the cells, pandas copies them before any change, so no later table changes.
            frame = self._shared.setdefault(key, frame).copy(deep=False)
        return frame.infer_objects() if cells.dtype == object else frame

    def plain_table(self, key: str) -> Table:
        table = outputs.find("table", key).build(self.analysis, self.project.view)
        assert isinstance(table, Table)
        return table

    def figure(self, key: str) -> Figure | Panels:
        """As plain data: axes, and marks with their coordinates."""
        figure = outputs.find("figure", key).build(self.analysis, self.project.view)
        assert isinstance(figure, Figure | Panels)
        return figure

    def words(self, key: str) -> str:
        words = outputs.find("words", key).build(self.analysis, self.project.view)
        assert isinstance(words, Text)
        return self.locale.text(words)

    def save(
        self,
        path: "str | os.PathLike[str]",
        *,
        table: str | None = None,
        figure: str | None = None,
        with_scores: bool = False,
        draw: Draw | None = None,
        **picture: object,
    ) -> list[str]:
        """Write a report, workbook, project or script, by the suffix; or else one table, one figure or the data.

        `picture` takes the command line's options for pictures, such as `dpi`. Without `draw`, figures are drawn in
        another process, so that Qt never enters yours. Returns notes on what was written.
        """
        path, style = Path(path), updated(PictureStyle(), picture)
        _require_known(picture, [PictureStyle])
        if sum(map(bool, (table, figure, with_scores))) > 1:
            raise UserError(Text("A file holds one table, one figure or the data with scores. Choose one of them."))
        what: What = "data" if with_scores else "analysis"
        what = self.plain_table(table) if table else self.figure(figure) if figure else what
        suffix = suffix_of(path, what)
        if draw is None and (figure or suffix in REPORTS):
            apart.write(self.project, figure, path, self.locale, style, self._inputs)
            return []
        notes = export(what, self.project, self.analysis, path, self.locale, draw, style=style, keep=self._inputs)
        return list(map(self.locale.text, notes))


def analyze(data: "pd.DataFrame | str | os.PathLike[str]", **options: object) -> Result:
    """Analyse a DataFrame, a data file or a project. The options are those of the command line, with _ for -.

    A project's stored settings apply, except where an option is given.

    A problem with the data or the options raises UserError, a ValueError, which names the cause.
    """
    _require_known(options, OPTION_GROUPS.values())
    run, reading = updated(Run(), options), updated(ReadOptions(), options)
    frame = None
    path = Path(data) if isinstance(data, str | os.PathLike) else None
    stored = path is not None and _is_project(path)
    if stored and reading != ReadOptions() and run.predict is None:
        raise UserError(Text("A project holds data that has been read already, so it takes no options for reading."))
    if path:
        project = storage.load(path) if stored else open_source(path, reading)
    else:
        frame = _as_frame(data)
        project = Project(read_frame(frame, reading))
    project = project.with_options(options)
    inputs = []
    if isinstance(run.predict, str | os.PathLike):
        file, own_way = Path(run.predict), reading if stored and reading != ReadOptions() else None
        project = with_new_rows(project, file, own_way).having_read(file)
    elif run.predict is not None:
        new = read_frame(
            _as_frame(run.predict), ReadOptions(missing_codes=reading.missing_codes, transpose=reading.transpose)
        )
        project = replace(project, new_rows=new)
    if path and stored and path.suffix.lower() != storage.SUFFIX:
        # A project may be saved over itself, but an export may not take its place.
        inputs.append(path.absolute())
    result = Result(
        project,
        Locale(run.lang or "en", "," if run.decimal_comma else "."),
        frame,
        inputs,
        own_index=not reading.transpose and not project.settings.label,
    )
    _require_shown(result.analysis, updated(View(), options))
    return result


def _is_project(path: Path) -> bool:
    """A file with our suffix is ours even if its first bytes are lost, and is then reported as damaged."""
    return storage.is_project(path) or path.suffix.lower() == storage.SUFFIX


def _as_frame(data: object) -> "pd.DataFrame":
    import pandas as pd

    if not isinstance(data, pd.DataFrame | np.ndarray):
        raise TypeError(f"expected a DataFrame, an array or a path, not {type(data).__name__}")
    return data if isinstance(data, pd.DataFrame) else pd.DataFrame(data, copy=False)


def _require_known(options: dict[str, object], groups: Iterable[type]) -> None:
    known = [item.name for group in groups for item, _ in declared(group)]
    for name in options.keys() - set(known):
        close = difflib.get_close_matches(name, known, 1)
        raise UserError(
            Joined(
                Text("There is no option named “{name}”.", name=name),
                Text("Did you mean “{name}”?", name=close[0]) if close else None,
            )
        )


def _require_shown(analysis: Analysis, asked: View) -> None:
    """The window lets a plot fall back on what exists. A script that names something else must hear of it."""
    require_columns(analysis.dataset, asked.pair)
    if asked.pair and (
        len(set(asked.pair)) != 2 or len(asked.pair) != 2 or not set(asked.pair) <= set(analysis.sample.variables)
    ):
        raise UserError(Text("The pair must be two different variables among those that are analysed."))
    rank = analysis.fit.rank
    if asked.axes != View().axes and (len(set(asked.axes)) != 2 or len(asked.axes) != 2 or max(asked.axes) > rank):
        raise UserError(Text("The axes must be two different components, from 1 to {count}.", count=rank))
    if analysis.new_dataset and analysis.new_rows is None:
        raise UserError(NO_ROWS)
