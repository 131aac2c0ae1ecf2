"""Sending results out: files are written in the background, and closing waits for them."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from engine.analysis import Analysis
from engine.figures import Figure, Panels
from engine.outputs import CATALOGUE
from engine.picture import PictureStyle
from engine.problems import Note
from engine.tables import Table
from engine.text import Joined, Locale, Text

from . import launch
from .dialogs.prompts import ask_file
from .keeper import Keeper
from .language import locale
from .session import Session
from .tables.view import copy_cells
from .worker import Job

if TYPE_CHECKING:
    from engine.writers.export import What

KINDS = {
    "docx": "Word",
    "pdf": "PDF",
    "html": "HTML",
    "xlsx": "Excel",
    "csv": "CSV",
    "sav": "SPSS",
    "R": "R",
    "py": "Python",
    "png": "PNG",
    "svg": "SVG",
}


class Exports:
    def __init__(self, session: Session, keeper: Keeper) -> None:
        self._session, self._keeper = session, keeper
        # The last ones that the user chose.
        self.style = PictureStyle()
        self.report_language = ""

    @property
    def report_locale(self) -> Locale:
        return Locale(self.report_language or locale().language, locale().decimal)

    def analysis(self, suffix: str) -> None:
        self._ask("analysis", "", (suffix,), self.report_locale)

    def data_with_scores(self) -> None:
        self._ask("data", "scores", ("csv", "xlsx", "sav"), locale())

    def table(self, key: str, table: Table) -> None:
        self._ask(table, key, ("csv", "xlsx"), locale())

    def figure(self, key: str, figure: Figure | Panels) -> None:
        from .dialogs.picture import PictureDialog

        def chosen(style: PictureStyle, suffix: str) -> None:
            # The title is this figure's alone.
            self.style = replace(style, title=None)
            self._ask(figure, key, (suffix,), locale(), style)

        PictureDialog(self._session, figure, self.style, chosen, lambda style: self.copy_figure(figure, style))

    def four_plots(self) -> None:
        session, view = self._session, self._session.project.view
        if analysis := session.fitted:
            job = Job(Text("Working…"), lambda figure: self.figure("four-plots", figure), session.report)
            session.worker.run("four plots", lambda: CATALOGUE["four-plots"].build(analysis, view), job)

    def copy_figure(self, figure: Figure | Panels, style: PictureStyle | None = None) -> None:
        language, session = locale(), self._session

        def done(picture: bytes) -> None:
            QApplication.clipboard().setImage(QImage.fromData(picture))
            session.announced.emit(Text("The figure is on the clipboard."))

        session.worker.run(
            "copy",
            lambda: launch.draw(figure, language, "png", style or self.style),
            Job(Text("Copying…"), done, session.report),
        )

    def copy_table(self, table: Table) -> None:
        rows, columns = map(np.arange, table.shape)
        copy_cells(self._session, table, rows if table.order is None else table.order, columns)

    def copy_selection(self) -> None:
        session = self._session
        if analysis := session.analysis:
            table = CATALOGUE["data"].build(analysis, session.project.view)
            assert isinstance(table, Table)
            chosen = session.selection.rows, session.selection.variables
            rows, columns = (
                ids if len(ids) else np.arange(count) for ids, count in zip(chosen, table.shape, strict=True)
            )
            copy_cells(session, table, rows, columns)

    def _ask(
        self, what: "What", detail: str, suffixes: tuple[str, ...], language: Locale, style: PictureStyle | None = None
    ) -> None:
        session, kinds = self._session, {KINDS[suffix]: f"*.{suffix}" for suffix in suffixes}
        session.finish_typing()
        project, analysis, style = session.project, session.analysis, style or self.style
        # During a lesson, the user's own source is not that of the project in view.
        keep = (self._keeper.path, *(session.own_project or project).sources)

        def write(path: Path) -> None:
            def work() -> list[Text]:
                from engine.writers.export import export

                settled = analysis or Analysis(project).settle()
                return export(what, project, settled, path, language, launch.draw, style=style, keep=keep)

            def done(notes: list[Text]) -> None:
                session.notify("export", Note(Joined(*notes)) if notes else None)

            self._keeper.write(path, work, done)

        name = "-".join([Path(project.dataset.name if session.is_lent else self._keeper.name).stem, detail or "pca"])
        ask_file(Text("Export"), kinds, write, save_as=name)
