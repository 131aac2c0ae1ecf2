"""Builds a report's Document from the catalogue."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .. import progress
from ..about import VERSION
from ..analysis import Analysis
from ..arrays import Floats, Ints, Objects
from ..outputs import CATALOGUE, Content
from ..outputs.account import account
from ..problems import UserError
from ..tables import Table
from ..text import Joined, Label, Locale, Plural, Text
from ..view import SECTIONS, View
from .cutting import FEW_COLUMNS, MOST_LINES, cut
from .document import Block, Caption, Document, Grid, Heading, Paragraph, Picture, printable
from .sections import CONTENTS, OPENINGS, applicable, full_title, ticked

_WIDTHS = {"circle": 11.0, "scree": 12.0, "individuals": 12.5, "biplot": 14.5, "geometry": 12.0}
_USUAL_WIDTH = 14.0
# In place of help that speaks of the colours on screen, or gives advice that has no place in a finished report.
_NOTES = {"correlation": None, "loadings": Text("The correlation of each variable with each component.")}
_BY_COMPONENT = ("loadings", "rotated-loadings", "rotated-structure", "eigenvectors", "variable-cos2")
_FEW_ROWS, _COLUMNS_IN_PART = 15, 12


def compose(analysis: Analysis, view: View, locale: Locale) -> Document:
    """The ticked sections that apply. Tables and figures are remembered, so another tick costs only its own section."""
    analysis.require_result()
    composer = _Composer(analysis, view, locale)
    chosen = [section for section in applicable(analysis) if section in ticked(analysis, view)]
    blocks: list[Block] = []
    for place, section in enumerate(chosen):
        progress.report(place / len(chosen))
        if held := list(composer.section(section)):
            blocks += [Heading(composer.say(SECTIONS[section])), *held]
    subtitle = Joined(analysis.dataset.name, f"Eigenscope {VERSION}", separator=" · ")
    title = view.report_title.strip()[:300] or Text("Principal component analysis")
    return Document(composer.say(title), composer.say(subtitle), blocks, locale)


def _lower_triangle(table: Table, locale: Locale) -> Table:
    """Correlations as APA prints them, with no zero before the mark. More of them fit on a page that way."""

    def cells(rows: Ints, columns: Ints) -> Objects:
        shown = [
            [table.shown(cell, table.format(0), locale).replace("0" + locale.decimal, locale.decimal) for cell in line]
            for line in table.block(rows, columns).tolist()
        ]
        return np.where(rows[:, None] > columns, np.array(shown, object), np.where(rows[:, None] == columns, "—", ""))

    return replace(table, cells=cells)


def _part(table: Table, rows: Ints, columns: Ints) -> Table:
    names = ([labels[place] for place in places] for labels, places in ((table.rows, rows), (table.columns, columns)))
    return replace(table, rows=next(names), columns=next(names), cells=table.block(rows, columns))


class _Composer:
    def __init__(self, analysis: Analysis, view: View, locale: Locale) -> None:
        self._analysis, self._locale = analysis, locale
        # What is merely selected on screen has no place on paper.
        self._view = replace(view, sections=None, report_title="", select=())
        self._numbers: Counter[str] = Counter()
        self._said: set[str] = set()

    def say(self, label: Label) -> str:
        return printable(self._locale.text(label))

    def section(self, section: str) -> Iterator[Block]:
        if section in OPENINGS or section == "reading":
            yield from self._account(section)
        if section == "data":
            yield from self._paragraphs(Joined(*self._what_was_left_out()))
        for key in CONTENTS[section]:
            # Under a rotation that sentence is about other components than the loadings that follow it.
            if not (CATALOGUE[key].withheld(self._analysis) or (key == "variables-lead" and self._analysis.rotation)):
                yield from self._output(key)

    def _what_was_left_out(self) -> Iterator[Text]:
        yield from (note.text for note in self._analysis.notes)
        if count := sum(map(len, self._analysis.dataset.edits.values())):
            yield Plural(
                "One cell was edited after the data was read.",
                "{n} cells were edited after the data was read.",
                n=count,
            )

    def _account(self, section: str) -> Iterator[Block]:
        analysis, view = self._analysis, self._view
        for heading, words in analysis.remember("report account", view, lambda: account(analysis, view)).items():
            if heading.template == OPENINGS.get(section):
                yield from self._paragraphs(words)
            elif section == "reading" and heading.template != OPENINGS["methods"]:
                paragraphs = list(self._paragraphs(words))
                yield from [Heading(self.say(heading), 2)] if paragraphs else []
                yield from paragraphs

    def _paragraphs(self, words: Text) -> Iterator[Paragraph]:
        """Those that no earlier section has said."""
        for line in map(printable, self._locale.text(words).split("\n")):
            if line.strip() and line not in self._said:
                self._said.add(line)
                yield Paragraph(line)

    def _output(self, key: str) -> Iterator[Block]:
        output, analysis = CATALOGUE[key], self._analysis
        try:
            content: Content = analysis.remember(
                f"report {key}", self._view, lambda: output.build(analysis, self._view)
            )
            if isinstance(content, Text):
                yield from self._paragraphs(content)
            elif isinstance(content, Table):
                yield from (self._grid(key, part) for part in self._parts(key, content))
            else:
                yield Picture(self._caption(Text("Figure"), key), content, _WIDTHS.get(key, _USUAL_WIDTH))
        except UserError as error:
            yield from self._paragraphs(Joined(full_title(key), error.text, separator=": "))

    def _parts(self, key: str, table: Table) -> Iterator[Table]:
        """The table as a report prints it, in several parts if it is a questionnaire's correlations."""
        height, width = table.shape
        if key == "loadings":
            yield _part(table, np.arange(height), np.arange(min(max(self._analysis.kept, 2), width)))
        elif key != "correlation" or width <= FEW_COLUMNS:
            yield table
        else:
            table = _lower_triangle(table.with_decimals(self._view.decimals or 2), self._locale)
            if not _COLUMNS_IN_PART + 2 < width < MOST_LINES:
                yield table
                return
            names = [Joined(f"{place + 1}.", name) for place, name in enumerate(table.rows)]
            numbered = replace(table, rows=names, columns=np.arange(1, width + 1))
            for first in range(0, width - 1, _COLUMNS_IN_PART):
                yield _part(numbered, np.arange(first, height), np.arange(first, min(first + _COLUMNS_IN_PART, width)))

    def _grid(self, key: str, table: Table) -> Grid:
        # Far down a long table of rows or of components, there is nothing more to learn.
        long = len(table.rows) > (25 if key in ("scores", "outliers", "eigenvalues", "projection") else 200)
        most = MOST_LINES if not long else max(_FEW_ROWS, min(self._analysis.kept + 1, MOST_LINES))
        lines, widths, numeric, points, omitted = cut(table, self._locale, most, self._weights(key, table))
        return Grid(self._caption(Text("Table"), key, table.note, omitted), lines, widths, numeric, points)

    def _weights(self, key: str, table: Table) -> Floats | None:
        """How much each row deserves a place, in a table whose first rows are no better than the others."""
        if key not in (*_BY_COMPONENT, "variable-contributions", "outliers"):
            return None
        count = 2 if key == "outliers" else min(self._analysis.kept, table.shape[1])
        sizes = np.abs(table.block(np.arange(len(table.rows)), np.arange(count)).astype(float))
        # By rank within each column, so that the first component does not take every place.
        weights: Floats = sizes.argsort(axis=0).argsort(axis=0).max(axis=1).astype(float)
        return weights

    def _caption(self, kind: Text, key: str, *notes: Text | None) -> Caption:
        self._numbers[kind.template] += 1
        explanation = _NOTES.get(key, CATALOGUE[key].help)
        note = " ".join(filter(None, (self.say(each) for each in (explanation, *notes) if each)))
        number = self._numbers[kind.template]
        return Caption(self.say(kind), number, self.say(full_title(key)), self.say(Text("Note.")), note)
