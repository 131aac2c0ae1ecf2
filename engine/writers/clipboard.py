"""A table for pasting: tab-separated cells for a spreadsheet, and HTML for a word processor."""

import csv
import html
import io

from ..arrays import Ints
from ..problems import UserError
from ..tables import Table
from ..text import Locale, Text
from .delimited import cell_text, inert, lines

MOST_CELLS = 5_000_000
# A word processor has no use for more.
MOST_IN_HTML = 20_000


def as_cells(table: Table, rows: Ints, columns: Ints, locale: Locale) -> tuple[str, str | None]:
    """With their headings, unless it is one cell. The text has every digit; the HTML shows what the screen does."""
    count = len(rows) * len(columns)
    if count > MOST_CELLS:
        raise UserError(
            Text("{count} cells are too many to copy; the limit is {most}. Select fewer.", count=count, most=MOST_CELLS)
        )
    if count == 1:
        return cell_text(table.block(rows, columns).tolist()[0][0], locale), None
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(lines(table, rows, columns, locale))
    return text.getvalue(), _html(table, rows, columns, locale) if count <= MOST_IN_HTML else None


def _html(table: Table, rows: Ints, columns: Ints, locale: Locale) -> str:
    def words(label: Text | str | int, tag: str = "td") -> str:
        # Excel prefers the HTML, and takes a cell in this format for text whatever it starts with.
        return f"<{tag} style='mso-number-format:\"\\@\"'>{html.escape(inert(locale.text(label)))}</{tag}>"

    def cell(value: object, spec: str) -> str:
        if isinstance(value, Text | str):
            return words(value)
        if value != value:
            return "<td></td>"
        shown = html.escape(table.shown(value, spec, locale).replace("−", "-"))
        return f'<td align="right" x:num="{value!r}">{shown}</td>'

    specs = [table.format(column) for column in columns.tolist()]
    head = words(table.corner, "th") + "".join(words(table.columns[column], "th") for column in columns)
    body = (
        words(table.rows[row]) + "".join(map(cell, values, specs))
        for row, values in zip(rows.tolist(), table.block(rows, columns).tolist(), strict=True)
    )
    opening = '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><meta charset="utf-8"><table border="1">'
    return opening + "".join(f"<tr>{line}</tr>" for line in (head, *body)) + "</table></html>"
