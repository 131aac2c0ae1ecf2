"""Every command as a record. The menu bar, the toolbar and the remedies' buttons are all made from these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from engine.text import Text

if TYPE_CHECKING:
    from .window import Window

Keys = QKeySequence.StandardKey
OTHER_EXPORTS = {
    "export-workbook": Text("Every table as Excel…"),
    "export-scores": Text("The data with scores…"),
    "export-r": Text("R script…"),
    "export-python": Text("Python script…"),
}


@dataclass(frozen=True)
class Action:
    text: Text
    run: Callable[[], object]
    enabled: Callable[[], object] = lambda: True
    shortcut: QKeySequence.StandardKey | str = ""


def actions(window: "Window") -> dict[str, Action]:
    session, files, keeper, exports = window.session, window.files, window.keeper, window.exports

    def is_open() -> bool:
        return session.is_open

    def own() -> bool:
        return session.is_open and not session.is_lent

    def fitted() -> bool:
        return session.fitted is not None

    def has_rows() -> bool:
        return fitted() and not session.project.dataset.is_matrix

    def showing(kind: str) -> Callable[[], object]:
        return lambda: window.result(kind)

    return {
        "open": Action(Text("Open…"), files.choose, shortcut=Keys.Open),
        "paste": Action(Text("Paste a table"), files.paste, shortcut=Keys.Paste),
        "type": Action(Text("Type a table…"), files.type_table, shortcut=Keys.New),
        "cloud": Action(Text("Generate a cloud…"), files.generate_cloud),
        "preview": Action(Text("How the file is read…"), files.preview, lambda: is_open() and session.project.origin),
        "reload": Action(
            Text("Reload the file"), files.reload, lambda: is_open() and session.project.path, Keys.Refresh
        ),
        "join": Action(Text("Join a table of sample information…"), files.join, is_open),
        "new-samples": Action(Text("Project new samples…"), files.add_new_samples, has_rows),
        "settle": Action(Text("Choose how it is read…"), files.settle),
        "retry": Action(Text("Try again"), session.retry, is_open),
        "save": Action(Text("Save"), keeper.save, own, Keys.Save),
        "save-as": Action(Text("Save as…"), keeper.save_as, own, "Ctrl+Shift+S"),
        "recover": Action(Text("Recover"), keeper.recover),
        "discard-recovered": Action(Text("Discard"), keeper.discard_recovered),
        "close": Action(Text("Close"), lambda: keeper.begin(None, kept=True), is_open, Keys.Close),
        "quit": Action(Text("Quit"), window.close, shortcut="Ctrl+Q"),
        "export-word": Action(Text("Report as Word…"), lambda: exports.analysis("docx"), fitted),
        "export-pdf": Action(Text("Report as PDF…"), lambda: exports.analysis("pdf"), fitted),
        "export-html": Action(Text("Report as HTML…"), lambda: exports.analysis("html"), fitted),
        "export-workbook": Action(OTHER_EXPORTS["export-workbook"], lambda: exports.analysis("xlsx"), fitted),
        "export-scores": Action(OTHER_EXPORTS["export-scores"], exports.data_with_scores, has_rows),
        "export-r": Action(OTHER_EXPORTS["export-r"], lambda: exports.analysis("R"), fitted),
        "export-python": Action(OTHER_EXPORTS["export-python"], lambda: exports.analysis("py"), fitted),
        "export-figure": Action(
            Text("Export the figure…"), lambda: exports.figure(*window.result("figure")), showing("figure"), "Ctrl+E"
        ),
        "export-four": Action(Text("Export the four plots…"), exports.four_plots, fitted),
        "export-table": Action(
            Text("Save the table as CSV…"), lambda: exports.table(*window.result("table")), showing("table")
        ),
        "undo": Action(Text("Undo"), session.undo, lambda: session.can_undo, Keys.Undo),
        "redo": Action(Text("Redo"), session.redo, lambda: session.can_redo, Keys.Redo),
        "copy-table": Action(
            Text("Copy the whole table"), lambda: exports.copy_table(window.result("table")[1]), showing("table")
        ),
        "copy-figure": Action(
            Text("Copy the figure"),
            lambda: exports.copy_figure(window.result("figure")[1]),
            showing("figure"),
            "Ctrl+Shift+C",
        ),
        "copy-selection": Action(Text("Copy their data"), exports.copy_selection, lambda: session.analysis),
        "find": Action(Text("Find a row or variable"), window.focus_search, is_open, Keys.Find),
        "stop": Action(Text("Cancel, or clear the selection"), session.stop_or_deselect, shortcut="Esc"),
        "presentation": Action(Text("Presentation mode"), window.toggle_presentation, shortcut="F11"),
        "lesson": Action(Text("Lesson"), window.toggle_lesson, shortcut="Ctrl+L"),
        "manual": Action(Text("Manual"), window.show_manual, shortcut="F1"),
        "glossary": Action(Text("Glossary"), lambda: window.show_manual(Text("Glossary"))),
        "about": Action(Text("About Eigenscope"), window.show_about),
    }
