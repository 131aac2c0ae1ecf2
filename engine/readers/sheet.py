"""From a grid of text to a Dataset. Text files, workbooks, pasted blocks and typed sheets all pass through here."""

import re
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..arrays import Bools, Ints
from ..dataset import Categories, Dataset, OddCell
from ..problems import Note, Remedy, UserError
from ..text import Names, Plural, Text
from .body import Body, Plan, parse_block
from .cells import Gaps, odd_cell, other_mark, parse_either
from .grid import Block, Grid, Row
from .layout import Layout, excerpt
from .marks import Marks, decide_marks
from .matrix import as_matrix
from .names import distinct_names, names_identifier
from .request import ReadOptions, column_letters, no_data
from .shape import finished

_FOOTNOTE = re.compile(r"(?:sources?|fuentes?|not[ea]s?|elaboraci[oó]n)\b.*[:. ]|[*#†©]+ ?\w.* |\(?\w[/)] \w", re.I)


@dataclass(frozen=True)
class Sheet:
    """A grid, with the place of its table and the spelling of its numbers worked out."""

    grid: Grid
    layout: Layout
    sample: Block
    marks: Marks

    @classmethod
    def surveyed(cls, grid: Grid, layout: Layout, decimal: str | None) -> "Sheet":
        width = len(layout.names)
        # Of a very wide table, one row shows the marks.
        sample = Block.of(layout.sample[: max(1, 50_000 // width)], width)
        everything = (cut() for cut, _ in grid.pieces(layout.rows, layout.columns, width))
        return cls(grid, layout, sample, decide_marks(sample, everything, layout.names, decimal, grid.separator))

    def dataset(self, name: str, options: ReadOptions, notes: tuple[Note, ...] = (), cut_off: bool = False) -> Dataset:
        """`cut_off` says that the layout's rows stop before the table does."""
        layout, width = self.layout, len(self.layout.names)
        plan = Plan(self.marks, Gaps.declared(options.missing_codes), np.zeros(width, bool))
        trial = parse_block(self.sample, plan)
        plan = replace(plan, textual=trial.word_counts > trial.number_counts)
        body = Body(self.grid.pieces(layout.rows, layout.columns, width), plan)
        stop, footnotes = (len(body.blank), ()) if cut_off else self._end(body, plan)
        textual = self._textual(body, stop)
        if (textual != plan.textual).any():
            # The first rows were not like the rest.
            plan = replace(plan, textual=textual)
            del body
            body = Body(self.grid.pieces(layout.rows, layout.columns, width), plan)
        rows = np.flatnonzero(~body.blank[:stop])
        if not len(rows):
            raise no_data()
        self._refuse_long_rows(body, rows)
        table, unnamed_first = self._table(name, body, plan, rows)
        table = replace(table, notes=(*notes, *layout.notes, *self.marks.notes, *footnotes, *table.notes))
        if not cut_off and (matrix := as_matrix(table, options.sample_size)):
            return matrix
        table = replace(table, notes=table.notes + self._short_rows(body, rows, cut_off))
        return finished(table, options, row_names=layout.row_names or unnamed_first)

    def _end(self, body: Body, plan: Plan) -> tuple[int, tuple[Note, ...]]:
        """The row before which the table ends, and a note on what follows it."""
        stop, first = len(body.blank), None
        width = max(int((body.number_counts + body.word_counts > 0).sum()), 1)
        for row, cells in body.from_the_end():
            filled = [column for column, cell in enumerate(cells) if cell]
            if not filled or row == np.argmin(body.blank):
                break
            values = (parse_either(cells[column]) for column in filled if not plan.textual[column])
            numberless = all(value is None for value in values) and not plan.textual.all()
            opens_with_words = parse_either(cells[filled[0]]) is None
            irregular = len(filled) <= max(width / 2, 1) or body.lengths[row] != len(cells)
            set_apart = body.blank[row - 1] and body.blank[:row].sum() < max(row / 4, 2) and " " in cells[filled[0]]
            announced = bool(_FOOTNOTE.match(" ".join(cells[column] for column in filled[:9])))
            prose = opens_with_words and np.isfinite(body.numbers[row]).sum() <= body.numbers.shape[1] / 2
            if not ((numberless and (irregular or announced)) or (prose and (announced or (set_apart and irregular)))):
                break
            stop, first = row, cells
        if first is None:
            return stop, ()
        text = Text("The rows from {row} on were skipped as notes: “{text}”.", row=self._row(stop), text=excerpt(first))
        return stop, (Note(text),)

    def _textual(self, body: Body, stop: int) -> Bools:
        words = body.word_counts.copy()
        for row, column, _ in body.strays[-10_000:]:
            words[column] -= row >= stop
        textual = words > body.number_counts
        for column in np.flatnonzero(words > 0).tolist():
            # Identifiers such as 7, 8, 8b are no numbers with a flaw.
            name = self.layout.names[column]
            textual[column] |= names_identifier(name) or (column == 0 and self.layout.row_names)
        return textual

    def _row(self, row: int) -> str:
        return str(self.layout.rows.start + row + 1)

    def _refuse_long_rows(self, body: Body, rows: Ints) -> None:
        width = len(self.layout.names)
        if len(long := rows[body.lengths[rows] > width]):
            raise self._misfit(body, long[0])

    def _misfit(self, body: Body, row: int) -> UserError:
        return UserError(
            Text(
                "Row {row} has {cells} cells where the table has {columns}, so its values cannot be placed.",
                row=self._row(row),
                cells=int(body.lengths[row]),
                columns=len(self.layout.names),
            ),
            Remedy(Text("Choose the separator"), {"separator": None}),
            Remedy(Text("Choose the range"), {"cell_range": None}),
        )

    def _short_rows(self, body: Body, rows: Ints, cut_off: bool) -> tuple[Note, ...]:
        names = self.layout.names
        width = len(names) - next((place for place, name in enumerate(reversed(names)) if name), 0)
        short = rows[body.lengths[rows] < width]
        if not len(short):
            return ()
        if short[0] == len(body.blank) - 1 and self.grid.ends_abruptly and not cut_off and not self.layout.rows.stop:
            left = self.layout.columns.start
            top = self.layout.header_row or self._row(0)
            whole = f"{column_letters(left + 1)}{top}:{column_letters(left + len(names))}{self._row(short[0] - 1)}"
            raise UserError(
                Text("The file seems truncated: it ends in the middle of row {row}.", row=self._row(short[0])),
                Remedy(Text("Read the complete rows"), {"cell_range": whole}),
            )
        # Between spaces, nothing shows which cell is the missing one.
        if self.grid.separator == " ":
            raise self._misfit(body, short[0])
        text = Plural(
            "Row {rows} has too few cells. The last columns were left empty there.",
            "Rows {rows} have too few cells. The last columns were left empty there.",
            n=len(short),
            rows=Names([self._row(row) for row in short[:6]], total=len(short)),
        )
        return (Note(text, warning=True),)

    def _table(self, name: str, body: Body, plan: Plan, rows: Ints) -> tuple[Dataset, bool]:
        """The kept rows of the columns that hold anything, and whether the first column alone has no name."""
        layout = self.layout
        numbers = body.numbers[: len(rows)] if rows[-1] == len(rows) - 1 else body.numbers[rows]
        strays = [cell for cell in body.strays if cell[0] <= rows[-1]]
        words = {column: _taken(texts, rows) for column, texts in body.texts.items()}
        kept = np.array(list(map(bool, layout.names)))
        kept[[column for column, texts in words.items() if len(texts.levels)]] = True
        kept[[column for _, column, _ in strays]] = True
        slots = np.cumsum(~plan.textual) - 1
        if len(unnamed := np.flatnonzero(~kept & ~plan.textual)):
            kept[unnamed] = ~np.isnan(np.fmax.reduce(numbers, axis=0)[slots[unnamed]])
            numbers = numbers if kept[unnamed].all() else numbers[:, kept[~plan.textual]]
        columns = np.flatnonzero(kept).tolist()
        if not columns:
            raise no_data()
        given: Row = [layout.names[column] for column in columns]
        distinct, notes = distinct_names(given)
        names = dict(zip(columns, distinct, strict=True))
        odd_cells: dict[str, dict[int, OddCell]] = {}
        marks, odd = (self.marks.decimal, other_mark(self.marks.decimal)), cache(odd_cell)
        for (_, column, text), row in zip(
            strays, rows.searchsorted([cell[0] for cell in strays]).tolist(), strict=True
        ):
            odd_cells.setdefault(names[column], {})[row] = odd(text, marks[bool(self.marks.contrary[column])])
        texts = {names[column]: texts for column, texts in words.items() if kept[column]}
        if mixed := [
            names[c] for c in words if kept[c] and body.number_counts[c] > len(rows) / 5 and not _is_id(layout, c)
        ]:
            warning = Text("Read as text, since words outnumber the numbers: {names}.", names=Names(mixed))
            notes += (Note(warning, (Remedy(Text("Declare missing codes"), {"missing_codes": None}),), warning=True),)
        descriptions = {names[c]: text for c, text in enumerate(layout.descriptions) if text and c in names}
        table = Dataset(name, distinct, numbers, texts, descriptions=descriptions, odd_cells=odd_cells, notes=notes)
        return table, not given[0] and len(given) > 1 and all(given[1:])


def _is_id(layout: Layout, column: int) -> bool:
    return column == 0 or names_identifier(layout.names[column])


def _taken(words: Categories, rows: Ints) -> Categories:
    """Levels are in order of appearance, so those of the rows cut from the end are the last ones."""
    codes = words.codes[rows]
    return Categories(codes, words.levels[: codes.max() + 1])
