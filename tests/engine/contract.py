"""What every output promises, whatever the data."""

import csv
import io
import json
from dataclasses import fields, is_dataclass

import numpy as np

from engine.figures import Caption, Figure, Groups, Items, Line, Panels, Rule, Scale
from engine.problems import UserError
from engine.tables import Table
from engine.text import Locale, Text
from engine.writers import printout

LOCALES = Locale("en"), Locale("es", ",")


def check_output(output, analysis, view):
    """Returns the content, or None where the output gives a reason for having none."""
    try:
        content = output.build(analysis, view)
    except UserError as error:
        check_words([error.text, *(remedy.label for remedy in error.remedies)])
        return None
    assert isinstance(content, {"table": Table, "figure": Figure | Panels, "words": Text}[output.kind])
    check_words(content)
    if isinstance(content, Table):
        _check_table(output, content)
    elif output.kind == "figure":
        for figure in filter(None, content.figures if isinstance(content, Panels) else [content]):
            _check_figure(figure)
    return content


def check_words(item):
    if isinstance(item, Text):
        for locale in LOCALES:
            words = locale.text(item)
            assert words and not {"nan", "inf", "−inf", "–%"} & set(words.replace(".", " ").split()), words
    elif is_dataclass(item):
        check_words([getattr(item, field.name) for field in fields(item)])
    elif isinstance(item, list | tuple):
        for part in item:
            check_words(part)


def _refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


def _check_table(output, table):
    height, width = table.shape
    cells = table.whole()
    assert cells.shape == (height, width)
    assert cells.dtype == object or not np.isinf(cells).any()
    for ids, size in ((table.row_ids, height), (table.column_ids, width)):
        assert ids is None or len(ids.values) == size
    assert table.order is None or sorted(table.order) == list(range(height))
    assert table.shade is None or 0 < table.shade < np.inf
    for locale in LOCALES:
        assert len(printout.as_text(output.title, table, locale, 4).splitlines()) >= 2 + min(height, 4)
    printout.write_csv(table, stream := io.StringIO())
    assert [len(line) for line in csv.reader(io.StringIO(stream.getvalue()))] == [width + 1] * (height + 1)
    printout.write_json(height, [], [], {output.key: table}, stream := io.StringIO())
    written = json.loads(stream.getvalue(), parse_constant=_refuse)["tables"][output.key]
    assert [len(line) for line in written["data"]] == [width] * height


def _check_figure(figure):
    for axis in (figure.x, figure.y):
        assert axis.span is None or -np.inf < axis.span[0] < axis.span[1] < np.inf
        assert np.isfinite([position for position, _ in axis.ticks or ()]).all()
    assert figure.second_scale is None or 0 < figure.second_scale.factor < np.inf
    for mark in figure.marks:
        if isinstance(mark, Rule | Caption):
            assert np.isfinite(mark.at if isinstance(mark, Rule) else [mark.x, mark.y]).all()
        elif isinstance(mark, Items | Line):
            assert mark.x.shape == mark.y.shape == (len(mark.x),)
            assert not np.isinf([mark.x, mark.y]).any()
        if isinstance(mark, Items):
            styles = [style for style in vars(mark).values() if isinstance(style, Groups | Scale)]
            by_item = [style.codes if isinstance(style, Groups) else style.values for style in styles]
            by_item += [mark.labels, mark.priority, mark.ids and mark.ids.values]
            assert all(len(each) == len(mark.x) for each in by_item if each is not None)
