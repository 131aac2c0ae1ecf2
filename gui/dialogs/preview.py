"""The table as it will be read, beside every choice that decides it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from engine import readers
from engine.analysis import Analysis
from engine.options import updated
from engine.outputs import CATALOGUE
from engine.problems import Remedy, UserError
from engine.project import Project
from engine.readers import Preview, ReadOptions, Source
from engine.readers.request import column_letters
from engine.tables import Table
from engine.text import Joined, Label, Text
from engine.view import View

from ..language import shown, tr
from ..session import Session, described
from ..tables.model import EMPTY
from ..tables.view import TableView
from ..widgets import Picker, Segments, button, checkbox, clear, column, framed, label, row
from ..worker import Job
from .prompts import Dialog, form, whole_box

SEPARATORS: dict[str, Label] = {
    ",": Text("Comma"),
    ";": Text("Semicolon"),
    "\t": Text("Tab"),
    " ": Text("Spaces"),
    "|": "|",
}
DECIMALS: dict[str, Label] = {".": Text("Point: 1.5"), ",": Text("Comma: 1,5")}
ENCODINGS: dict[str, Label] = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": Text("Western (cp1252)"),
    "mac-roman": Text("Western (Mac)"),
    "cp850": Text("Western (DOS)"),
    "cp1250": Text("Central European (cp1250)"),
    "cp1251": Text("Cyrillic (cp1251)"),
    "cp1253": Text("Greek (cp1253)"),
    "cp1254": Text("Turkish (cp1254)"),
    "cp932": Text("Japanese (cp932)"),
    "gb18030": Text("Chinese (GB 18030)"),
}
VIEWS = {"read": Text("As it will be read"), "raw": Text("As it is in the file")}


class PreviewDialog(Dialog):
    def __init__(
        self,
        session: Session,
        source: Source,
        options: ReadOptions,
        read: Callable[[ReadOptions], object],
        question: UserError | None,
    ) -> None:
        """A `question` that the whole file raised is shown even if its first rows do not raise it."""
        super().__init__(Text("How the file is read"))
        self._session, self._source, self.options, self._question = session, source, options, question
        self._problem: UserError | None = None
        self._tables, self._side = {"read": EMPTY, "raw": EMPTY}, "read"
        names = {
            "sheet": Text("Sheet"),
            "separator": Text("Separator"),
            "decimal": Text("Decimal mark"),
            "encoding": Text("Encoding"),
        }
        self.pickers = {
            key: Picker(name, lambda value, key=key: self._change(**{key: value})) for key, name in names.items()
        }
        self.header_row = whole_box(
            -1 if options.header_row is None else options.header_row, -1, 10**6, Text("Automatic")
        )
        self.header_row.valueChanged.connect(lambda line: self._change(header_row=None if line < 0 else line))
        self.cell_range = QLineEdit(options.cell_range or "", placeholderText="A5:N37")
        self.cell_range.editingFinished.connect(lambda: self._change(cell_range=self.cell_range.text().strip() or None))
        self.missing_codes = QLineEdit(" ".join(options.missing_codes), placeholderText="99 -999")
        self.missing_codes.editingFinished.connect(
            lambda: self._change(missing_codes=self.missing_codes.text().replace(";", " ").replace(", ", " ").split())
        )
        self.sample_size = whole_box(options.sample_size or 1, 1, 10**9, Text("It is not a matrix"))
        self.sample_size.valueChanged.connect(lambda count: self._change(sample_size=count if count > 1 else None))
        self.transpose = checkbox(Text("The variables are in rows"), lambda on: self._change(transpose=on))
        self._fields: dict[str, tuple[Text, QWidget]] = {
            "sheet": (names["sheet"], self.pickers["sheet"]),
            "header_row": (Text("Header row (0: none)"), self.header_row),
            "cell_range": (Text("Range"), self.cell_range),
            **{key: (names[key], self.pickers[key]) for key in ("separator", "decimal", "encoding")},
            "missing_codes": (Text("Codes for gaps"), self.missing_codes),
            "sample_size": (Text("Matrix's sample size"), self.sample_size),
        }
        self.table = TableView(session)
        self.table.setAccessibleName(tr("How the file is read"))
        self.sides = Segments(Text("Table"), VIEWS, self._show_side)
        self.verdict, self._remedies = label(wrap=True), row()
        self._bar = framed(column(self.verdict, row(self._remedies, None), margins=(14, 9, 14, 9)), "warning")
        self._bar.hide()
        self.summary = label(size=12, muted=True, wrap=True)
        choices = framed(column(form(dict(self._fields.values())), self.transpose, 4, self.summary, None))
        choices.setFixedWidth(350)
        self.accepted.connect(lambda: read(self.options))
        self.resize(1080, 600)
        self.finish(
            column(
                self._bar, (row(choices, (column(row(self.sides, None), self.table), 1), spacing=22), 1), spacing=12
            ),
            Text("Read it this way"),
        )
        self._change()

    def _change(self, **changes: object) -> None:
        try:
            options = updated(replace(self.options, **{key: None for key in changes if changes[key] is None}), changes)  # type: ignore[arg-type]
        except UserError as error:
            self._show_problem(error)
            return
        if changes and options == self.options:
            self._show_problem(self._problem)
            return
        self.options, self._question = options, None if changes else self._question
        self.transpose.setChecked(options.transpose)
        self.go.setEnabled(False)
        job = Job(
            Text("Reading the file…"),
            self._show,
            lambda error: self._show_problem(UserError(described(error).text)),
            owner=self,
        )
        self._session.worker.run("preview", lambda: _previewed(self._source, options), job)

    def _show(self, result: tuple[Preview, dict[str, Table], Text]) -> None:
        found, self._tables, summary = result
        sheets: dict[str, Label] = {sheet: sheet for sheet in found.sheets}
        for key, choices in (
            ("sheet", sheets),
            ("separator", SEPARATORS),
            ("decimal", DECIMALS),
            ("encoding", ENCODINGS),
        ):
            guess = getattr(found.options, key)
            automatic = (
                Text("Automatic: {guess}", guess=choices.get(guess, guess))
                if guess and getattr(self.options, key) is None
                else Text("Automatic")
            )
            offered: dict[object, Label] = {None: automatic}
            self.pickers[key].offer(offered | choices, getattr(self.options, key))
        if self.options.header_row is None and found.options.header_row is not None:
            self.header_row.setSpecialValueText(tr("Automatic: {guess}", guess=found.options.header_row))
        for key, (_, field) in self._fields.items():
            field.setEnabled(key in found.applicable)
        self.summary.setText(shown(summary))
        self._problem = found.problem or self._question
        self._show_problem(self._problem)
        self._show_side("raw" if found.problem else self._side)

    def _show_side(self, side: str) -> None:
        self._side = side if self._tables["read"] is not EMPTY else self._side
        self.sides.show_choice(side)
        self.table.show_table(self._tables[side])

    def _show_problem(self, problem: UserError | None) -> None:
        self.go.setEnabled(problem is None and "preview" not in self._session.worker.jobs)
        self._bar.setVisible(problem is not None)
        self.verdict.setText(shown(problem.text) if problem else "")
        clear(self._remedies)
        for remedy in problem.remedies[:4] if problem else ():
            if None not in remedy.options.values():
                self._remedies.addWidget(button(remedy.label, partial(self._adopt, remedy)))

    def _adopt(self, remedy: Remedy) -> None:
        self._change(**remedy.options)
        self.cell_range.setText(self.options.cell_range or "")
        self.missing_codes.setText(" ".join(self.options.missing_codes))
        if self.options.header_row is not None:
            self.header_row.setValue(self.options.header_row)


def _previewed(source: Source, options: ReadOptions) -> tuple[Preview, dict[str, Table], Text]:
    found, tables, summary = readers.preview(source, options), {"read": EMPTY, "raw": EMPTY}, Joined()
    if found.raw and found.raw[0]:
        letters = [column_letters(place + 1) for place in range(len(found.raw[0]))]
        tables["raw"] = Table(np.arange(1, len(found.raw) + 1), letters, np.array(found.raw, dtype=object), "")
    if found.dataset:
        analysis = Analysis(Project(found.dataset))
        table = CATALOGUE["data"].build(analysis, View())
        assert isinstance(table, Table)
        tables["read"] = replace(table, row_ids=None, column_ids=None, faint_rows=None)
        counts = Text(
            "Columns of numbers: {numbers}. Columns of text: {texts}.",
            numbers=len(found.dataset.numeric),
            texts=len(found.dataset.texts),
        )
        summary = Joined(
            counts, *(note.text for note in (*found.dataset.notes, *analysis.roles.notes)[:4]), separator="\n"
        )
    return found, tables, summary
