"""Checks an installation, with no display, on files that it writes to a temporary folder."""

import pkgutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engine import NotApplicable, Result, analyze, outputs
from engine.about import RESOURCES, VERSION
from engine.text import LANGUAGES, Locale, Text
from engine.writers import export
from engine.writers.document import Draw

if TYPE_CHECKING:
    import pandas as pd

_WORKED, _IRIS = (RESOURCES / "examples" / name for name in ("worked-example.csv", "iris.csv"))
# Of the worked example's covariance matrix, from the roots of its characteristic polynomial.
_EIGENVALUES = (68.91967, 12.33589)
# What a file of each kind is sure to hold near its start.
_MARKS = {
    **dict.fromkeys((".docx", ".xlsx", ".eigenscope"), b"PK\3\4"),
    ".pdf": b"%PDF",
    ".png": b"\x89PNG",
    ".svg": b"<svg",
    ".html": b"<html",
    ".sav": b"$FL",
    ".csv": b",",
    ".R": b"<-",
    ".py": b"import",
}


def run(locale: Locale, draw: Draw) -> int:
    """Prints a line for each check, and returns the exit status."""
    print(f"Eigenscope {VERSION}")
    failures = 0
    with tempfile.TemporaryDirectory(prefix="eigenscope año ", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        checks: dict[Text, Callable[[], None]] = {
            Text("Worked example"): partial(_check_eigenvalues, _WORKED),
            Text("Reading files"): partial(_check_readers, folder),
            Text("Writing files"): partial(_check_writers, folder, draw),
            Text("Tables and figures"): partial(_check_results, folder, draw),
            Text("English and Spanish"): _check_languages,
            Text("Parts of the window"): _check_window,
        }
        for title, check in checks.items():
            try:
                check()
                verdict = Text("{check}: passed", check=title)
            except Exception as error:
                failures += 1
                verdict = Text("{check}: FAILED ({cause})", check=title, cause=f"{type(error).__name__}: {error}")
            print(locale.text(verdict), flush=True)
    print(locale.text(Text("This installation is faulty.") if failures else Text("This installation works.")))
    return int(failures > 0)


def _require(holds: object, what: object) -> None:
    if not holds:
        raise AssertionError(what)


def _check_eigenvalues(file: Path) -> None:
    found = analyze(file, matrix="covariance").table("eigenvalues")["eigenvalue"]
    _require(np.allclose(found, _EIGENVALUES, rtol=0, atol=1e-5), f"{file.name}: {list(found)}")


def _check_readers(folder: Path) -> None:
    import pandas as pd

    for file in _copies(pd.read_csv(_WORKED, dtype=float), folder / "read"):
        _check_eigenvalues(file)


def _copies(frame: "pd.DataFrame", stem: Path) -> Iterator[Path]:
    """The frame in each format that a library at hand can write. Those libraries also read xls, xlsb and sas7bdat."""
    import pyreadstat

    for encoding in ("utf-8", "utf-16", "cp1252"):
        file = stem.with_suffix(f".{encoding}.csv")
        frame.add_prefix("año ").to_csv(file, sep=";", decimal=",", encoding=encoding, index=False)
        yield file
    frame.to_excel(file := stem.with_suffix(".xlsx"), index=False)
    yield file
    _write_open_document(frame, file := stem.with_suffix(".ods"))
    yield file
    for kind in ("sav", "por", "dta", "xport"):
        getattr(pyreadstat, f"write_{kind}")(frame, file := stem.with_suffix(f".{kind}"))
        yield file
    analyze(frame).save(file := stem.with_suffix(".eigenscope"))
    yield file


def _write_open_document(frame: "pd.DataFrame", file: Path) -> None:
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in frame.to_numpy())
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="A">{rows}</table:table></office:body>')


def _check_writers(folder: Path, draw: Draw) -> None:
    result = analyze(_WORKED)
    for suffix in export.ANALYSIS_SUFFIXES:
        result.save(folder / f"analysis{suffix}", draw=draw)
    for suffix in export.DATA_SUFFIXES:
        result.save(folder / f"scores{suffix}", with_scores=True)
    for suffix in export.TABLE_SUFFIXES:
        result.save(folder / f"table{suffix}", table="eigenvalues")
    for suffix in export.PICTURE_SUFFIXES:
        result.save(folder / f"figure{suffix}", figure="biplot", draw=draw)
    for stem in ("analysis", "scores", "table", "figure"):
        for file in folder.glob(f"{stem}.*"):
            _require(_MARKS[file.suffix] in file.read_bytes(), file.name)


def _check_results(folder: Path, draw: Draw) -> None:
    """Many import a library only when they are first asked for."""
    for result in (analyze(_IRIS, components=2), analyze(_IRIS, components=2, rotation="oblimin", lang="es")):
        for key, output in outputs.CATALOGUE.items():
            with suppress(NotApplicable):
                _build(result, key, output.kind, folder, draw)


def _build(result: Result, key: str, kind: str, folder: Path, draw: Draw) -> None:
    if kind == "figure":
        result.save(folder / "result.png", figure=key, draw=draw, dpi=30)
    else:
        _require(len(result.table(key).columns if kind == "table" else result.words(key)), key)


def _check_languages() -> None:
    from engine.teaching.lesson import steps

    titles = {analyze(_WORKED, lang=language).words("components-lead") for language in LANGUAGES}
    _require(len(titles) == len(LANGUAGES), titles)
    for language in LANGUAGES:
        _require(steps(language), language)
    _require(len(list((RESOURCES.parent / "docs").glob("manual*.md"))) == len(LANGUAGES), "docs/manual.md")


def _check_window() -> None:
    """No window is made, since one would read the user's settings and offer their recovery files."""
    from PySide6.QtCore import QLibraryInfo, QTranslator
    from PySide6.QtGui import QFontDatabase, QImage

    for module in pkgutil.walk_packages(import_module("gui").__path__, "gui."):
        import_module(module.name)
    _require(not QImage(RESOURCES / "icons" / "eigenscope.svg").isNull(), "eigenscope.svg")
    _require("Inter" in QFontDatabase.families(), "Inter")
    translations = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    _require(QTranslator().load("qtbase_es", translations), "qtbase_es.qm")
