"""The one door through which everything is written, for the window, the command line and the Python call."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from .. import storage
from ..analysis import Analysis
from ..figures import Figure, Panels
from ..picture import PictureStyle
from ..problems import UserError
from ..project import Project
from ..tables import Table
from ..text import Locale, Names, Text
from . import report, scored, scripts, webpage, workbook
from .delimited import write_csv
from .document import Document, Draw
from .files import replacing

# The whole analysis, the original data with scores added, or one result.
What = Literal["analysis", "data"] | Table | Figure | Panels
REPORTS = (".docx", ".pdf", ".html")
ANALYSIS_SUFFIXES = (*REPORTS, ".xlsx", storage.SUFFIX, ".R", ".py")
DATA_SUFFIXES, TABLE_SUFFIXES, PICTURE_SUFFIXES = (".csv", ".xlsx", ".sav"), (".csv", ".xlsx"), (".png", ".svg", ".pdf")
_PICTURES = PictureStyle()


def export(
    what: What,
    project: Project,
    analysis: Analysis,
    path: Path,
    locale: Locale,
    draw: Draw | None = None,
    *,
    style: PictureStyle = _PICTURES,
    keep: Iterable[Path | None] = (),
) -> list[Text]:
    """Write `what` in the format of the path's suffix, and return what the user should be told about it.

    The file appears whole or not at all, and never replaces the data's source or a file in `keep`. `analysis` is the
    project's, settled. `draw` is needed only for reports and pictures. Any thread may call this.
    """
    kind, notes, keep = suffix_of(path, what), [], [*project.sources, *keep]
    if kind == storage.SUFFIX:
        storage.save(project, path)
        return []
    if isinstance(what, str):
        analysis.require_result()
    with replacing(path, keep) as file:
        if isinstance(what, Figure | Panels):
            assert draw
            file.write_bytes(draw(what, locale, kind[1:], style))
        elif kind == ".sav":
            notes = scored.write_spss(analysis, file, locale)
        elif what != "analysis":
            table = what if isinstance(what, Table) else scored.with_scores(analysis, locale)
            if kind == ".csv":
                write_csv(table, file, locale, row_names=what != "data")
            else:
                notes = workbook.write_table(table, path.stem, file, locale, row_names=what != "data")
        elif kind == ".xlsx":
            notes = workbook.write_analysis(analysis, project.view, file, locale)
        elif kind in REPORTS:
            assert draw
            _write_report(report.compose(analysis, project.view, locale), file, kind, draw, style)
        else:
            notes = scripts.write(analysis, path, file, locale, keep)
    return notes


def suffix_of(path: Path, what: What) -> str:
    """In lower case. Raises a UserError for one in which `what` cannot be written."""
    if isinstance(what, str):
        allowed: tuple[str, ...] = ANALYSIS_SUFFIXES if what == "analysis" else DATA_SUFFIXES
    else:
        allowed = TABLE_SUFFIXES if isinstance(what, Table) else PICTURE_SUFFIXES
    if path.suffix.lower() not in map(str.lower, allowed):
        raise UserError(
            Text(
                "{name} does not end in a suffix that this can be written as. The choices are {suffixes}.",
                name=path.name,
                suffixes=Names(allowed, most=9),
            )
        )
    return path.suffix.lower()


def _write_report(document: Document, file: Path, kind: str, draw: Draw, style: PictureStyle) -> None:
    if kind == ".docx":
        from .word import write_word

        write_word(document, file, draw, style)
    elif kind == ".html":
        file.write_text(webpage.as_html(document, draw, style), encoding="utf-8")
    else:
        file.write_bytes(draw(document, document.locale, "pdf", style))
