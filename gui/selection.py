"""What can be done with the selected rows and variables."""

from functools import partial

from PySide6.QtWidgets import QMenu

from engine.analysis.roles import assign, require_columns
from engine.arrays import Floats
from engine.editing import columns, rows
from engine.editing.columns import Role
from engine.editing.rows import Fate
from engine.problems import UserError
from engine.project import Project
from engine.text import Joined, Plural, Text

from .dialogs.prompts import ask_text
from .language import tr
from .session import Change, Session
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
    selection, numbers = session.selection, session.project.dataset.numbers
    names = [session.project.dataset.columns[column] for column in selection.variables.tolist()]
    given: dict[Fate, Role] = {"supplementary": "supplementary", "active": "variable"}

    def with_roles(project: Project) -> Project:
        require_columns(project.dataset, names)
        roles = assign(project.dataset, project.settings)
        changing = sorted(set(roles.variables) - set(names)) if fate == "keep-only" else names
        return columns.given_role(project, roles, changing, given.get(fate, "ignored"))

    if len(selection.rows):
        session.edit_rows(on_rows_of(numbers, lambda project: rows.given_fate(project, selection.rows, fate)))
    elif names:
        session.edit_slowly(Text("Analysing…"), with_roles)


def make_group(session: Session) -> None:
    chosen, column, others = session.selection.rows, tr("My groups"), tr("The rest")
    numbers = session.project.dataset.numbers

    def make(name: str) -> None:
        session.edit(on_rows_of(numbers, lambda project: columns.grouped(project, chosen, name, column, others)))

    ask_text(Text("Make a group"), Text("A name for the selected rows:"), "", make)


def on_rows_of(numbers: Floats, change: Change) -> Change:
    """For a change that holds ids of this table's rows and is made later, when they may stand for other rows."""

    def checked(project: Project) -> Project:
        if project.dataset.numbers is not numbers:
            raise UserError(Text("The table changed meanwhile, so nothing was done. Select the rows again."))
        return change(project)

    return checked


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
