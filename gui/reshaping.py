"""The menus that change the table and its columns."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from engine.analysis.roles import Roles
from engine.editing import cells, columns, tables
from engine.editing.columns import Role
from engine.outputs.plane import MOST_GROUPS
from engine.text import Text

from .dialogs.prompts import ask_text
from .language import on_button
from .session import Session
from .widgets import add_entry

ROLES: dict[Role, Text] = {
    "variable": Text("Variable"),
    "supplementary": Text("Supplementary"),
    "label": Text("Row labels"),
    "group": Text("Group"),
    "response": Text("Response"),
    "ignored": Text("Ignored"),
}


def role_of(name: str, roles: Roles, variables: set[str]) -> Role:
    if name in variables:
        return "variable"
    single: dict[str | None, Role] = {roles.label: "label", roles.group: "group", roles.response: "response"}
    return single.get(name, "supplementary" if name in roles.quantities or name in roles.categories else "ignored")


def fill_column_menu(menu: QMenu, session: Session, roles: Roles, names: Sequence[str]) -> None:
    project, first = session.project, names[0]
    numeric = any(name in project.dataset.numeric for name in names)
    current = role_of(first, roles, set(roles.variables))

    def give(role: Role) -> None:
        session.edit(lambda project: columns.given_role(project, roles, names, role))

    for role, text in ROLES.items():
        fits = (numeric or role not in ("variable", "response")) and (
            len(names) == 1 or role in ("variable", "supplementary", "ignored")
        )
        add_entry(menu, text, partial(give, role), checked=role == current, enabled=fits)
    menu.addSeparator()
    reversed_now = first in project.settings.reverse
    chosen = set(names)
    others = [name for name in project.settings.reverse if name not in chosen]
    toggled = others if reversed_now else [*others, *(name for name in names if name in project.dataset.numeric)]
    add_entry(menu, Text("Reverse-keyed"), lambda: session.set(reverse=toggled), checked=reversed_now, enabled=numeric)
    add_entry(menu, Text("Rename…"), lambda: _rename(session, first), enabled=len(names) == 1)


def fill_table_menu(menu: QMenu, session: Session) -> None:
    project = session.project
    has_rows = not project.dataset.is_matrix
    add_entry(
        menu,
        Text("Add a row"),
        lambda: session.edit_slowly(Text("Working…"), lambda project: cells.with_row(project, {})),
        enabled=has_rows,
    )
    add_entry(menu, Text("Add a column…"), lambda: _add_column(session), enabled=has_rows)
    chosen = [project.dataset.columns[place] for place in session.selection.variables[:2]]
    cell = session.chosen_cell
    if not chosen and cell and cell[0] == "data":
        chosen = list(project.dataset.columns[cell[2] : cell[2] + 1])
    add_entry(menu, Text("Rename the column…"), lambda: _rename(session, chosen[0]), enabled=len(chosen) == 1)
    if project.dataset.descriptions:
        add_entry(
            menu, Text("Name the columns by their variable labels"), lambda: session.edit(columns.named_by_labels)
        )
    _fill_filter(menu.addMenu(on_button(Text("Filter by a group"))), session)
    menu.addSeparator()
    add_entry(
        menu,
        Text("Transpose: the variables are in rows"),
        lambda: session.edit_slowly(Text("Working…"), tables.transposed),
        enabled=has_rows,
    )
    add_entry(
        menu, Text("Join a table of sample information…"), lambda: session.action_wanted.emit("join"), enabled=has_rows
    )
    add_entry(
        menu, Text("Reload the file"), lambda: session.action_wanted.emit("reload"), enabled=project.path is not None
    )


def _fill_filter(menu: QMenu, session: Session) -> None:
    dataset, only, analysis = session.project.dataset, session.project.settings.only, session.analysis
    group = analysis.roles.group if analysis else None
    names = [
        name
        for name in dict.fromkeys([*filter(None, [group]), *dataset.texts])
        if len(dataset.categories(name).levels) <= MOST_GROUPS
    ]
    menu.setEnabled(bool(names))

    def keep(words: Sequence[str]) -> None:
        session.edit_rows(lambda project: project.with_options({"only": words}))

    add_entry(menu, Text("Use every group"), lambda: keep(()), checked=not only)
    for name in names[:20]:
        values, kept = menu.addMenu(on_button(name)), only[1:] if only[:1] == (name,) else ()
        for level in dataset.categories(name).levels:
            toggled = [each for each in kept if each != level] if level in kept else [*kept, level]
            words = (name, *toggled) if toggled else ()
            add_entry(values, level, partial(keep, words), checked=level in kept)


def _rename(session: Session, old: str) -> None:
    ask_text(
        Text("Rename the column"),
        Text("The column's name:"),
        old,
        lambda new: session.edit(lambda project: columns.renamed(project, old, new)),
    )


def _add_column(session: Session) -> None:
    def add(name: str) -> None:
        session.edit_slowly(Text("Working…"), lambda project: columns.with_empty_column(project, name))

    ask_text(Text("Add a column"), Text("The column's name:"), "", add)
