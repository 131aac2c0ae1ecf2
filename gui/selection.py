"""What can be done with the selected rows and variables."""

from functools import partial

from PySide6.QtWidgets import QMenu

from engine.editing import columns, rows
from engine.editing.columns import Role
from engine.editing.rows import Fate
from engine.text import Joined, Plural, Text

from .dialogs.prompts import ask_text
from .language import tr
from .session import Session
from .widgets import add_entry

FATES: dict[Fate, Text] = {
    "leave-out": Text("Leave out"),
    "keep-only": Text("Keep only these"),
    "supplementary": Text("Make supplementary"),
    "active": Text("Bring back"),
}


def summary(session: Session) -> Text:
    count, variables = len(session.selection.rows), len(session.selection.variables)
    return Joined(
        Plural("1 row selected", "{n} rows selected", n=count) if count else None,
        Plural("1 variable selected", "{n} variables selected", n=variables) if variables else None,
        separator=", ",
    )


def decide(session: Session, fate: Fate) -> None:
    """For the selected rows or, if there are none, the selected variables."""
    selection, analysis = session.selection, session.analysis
    if len(selection.rows):
        session.edit_rows(lambda project: rows.given_fate(project, selection.rows, fate))
    elif analysis and len(selection.variables):
        names = [session.project.dataset.columns[column] for column in selection.variables.tolist()]
        if fate == "keep-only":
            names = sorted(set(analysis.roles.variables) - set(names))
        roles: dict[Fate, Role] = {"supplementary": "supplementary", "active": "variable"}
        session.edit(lambda project: columns.given_role(project, analysis.roles, names, roles.get(fate, "ignored")))


def make_group(session: Session) -> None:
    chosen, column, others = session.selection.rows, tr("My groups"), tr("The rest")
    ask_text(
        Text("Make a group"),
        Text("A name for the selected rows:"),
        "",
        lambda name: session.edit(lambda project: columns.grouped(project, chosen, name, column, others)),
    )


def fill_selection_menu(menu: QMenu, session: Session) -> None:
    has_rows = bool(len(session.selection.rows))
    anything = has_rows or bool(len(session.selection.variables))
    for fate, text in FATES.items():
        add_entry(menu, text, partial(decide, session, fate), enabled=anything)
    add_entry(menu, Text("Make a group…"), lambda: make_group(session), enabled=has_rows)
    add_entry(
        menu, Text("What sets them apart"), lambda: session.output_wanted.emit("selected-contrast"), enabled=has_rows
    )
    add_entry(menu, Text("Copy their data"), lambda: session.action_wanted.emit("copy-selection"), enabled=anything)
