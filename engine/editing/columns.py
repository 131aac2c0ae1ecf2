"""Renaming and adding columns, and giving them roles."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from ..analysis.roles import Roles, require_columns
from ..arrays import Floats, Ints
from ..dataset import Categories, Dataset, free_name
from ..problems import UserError
from ..project import Project
from ..text import Text
from .cells import marked_as_edited, require_rows
from .rows import by_number

Role = Literal["variable", "ignored", "supplementary", "label", "group", "response"]


def following(project: Project, name_now: Callable[[str], str | None]) -> Project:
    """With every setting that names a column changed to its new name, or dropped where that is None."""
    settings, view = project.settings, project.view

    def several(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(filter(None, map(name_now, names)))

    def one(name: str | None) -> str | None:
        return name_now(name) if name in project.dataset.positions else name  # type: ignore[arg-type]

    lists: dict[str, Any] = {
        key: several(getattr(settings, key)) for key in ("columns", "include", "exclude", "supplementary", "reverse")
    }
    only = (*column, *settings.only[1:]) if (column := several(settings.only[:1])) else ()
    settings = replace(
        settings,
        label=one(settings.label),
        group=one(settings.group),
        response=one(settings.response) or "",
        only=only,
        **lists,
    )
    view = replace(
        view,
        pair=several(view.pair),
        colour_by=one(view.colour_by),
        marker_by=one(view.marker_by),
        size_by=one(view.size_by) or "none",
    )
    return replace(project, settings=settings, view=view)


def renamed(project: Project, old: str, new: str) -> Project:
    new = new.strip()
    if new == old:
        return project
    require_columns(project.dataset, [old])
    _require_free(project.dataset, new)
    return _renamed(project, {old: new})


def _renamed(project: Project, names: Mapping[str, str]) -> Project:
    def now(name: str) -> str:
        return names.get(name, name)

    origin, new_rows = project.origin, project.new_rows
    if origin:
        first = {name: name for name in names if name not in origin.added} | dict(origin.renamed)
        origin = replace(
            origin, renamed={now(name): first[name] for name in first}, added=tuple(map(now, origin.added))
        )
    if new_rows:
        new_rows = new_rows.renamed(new_rows.making_room(names))
    return replace(following(project, now), dataset=project.dataset.renamed(names), origin=origin, new_rows=new_rows)


def named_by_labels(project: Project) -> Project:
    """Each column under its variable label, such as a survey's question. Labels that several share are no names."""
    dataset = project.dataset
    uses = Counter(dataset.descriptions.values())
    labels = {
        name: label
        for name, label in dataset.descriptions.items()
        if uses[label] == 1 and label not in dataset.positions
    }
    return _renamed(project, {name: label for name, label in labels.items() if label})


def with_columns(project: Project, columns: Mapping[str, Categories | Floats]) -> Project:
    dataset = project.dataset
    require_rows(dataset)
    for name in columns:
        _require_free(dataset, name)
    texts = {name: column for name, column in columns.items() if isinstance(column, Categories)}
    numbers = [column for column in columns.values() if not isinstance(column, Categories)]
    dataset = replace(
        dataset,
        columns=(*dataset.columns, *columns),
        numbers=np.column_stack([dataset.numbers, *numbers]) if numbers else dataset.numbers,
        texts={**dataset.texts, **texts},
    )
    origin = project.origin and replace(project.origin, added=(*project.origin.added, *columns))
    return replace(project, dataset=dataset, origin=origin)


def with_empty_column(project: Project, name: str) -> Project:
    return with_columns(project, {name.strip(): np.full(project.dataset.row_count, np.nan)})


def grouped(project: Project, rows: Ints, name: str, column: str, others: str) -> Project:
    """Put rows in a group of the user's own. All such groups share one column, which becomes the group column."""
    dataset, name = project.dataset, name.strip()
    if not name:
        raise UserError(Text("The name cannot be empty."))
    if column in dataset.numeric:
        column = free_name(column, dataset.numeric)
    if column not in dataset.texts:
        everyone = Categories(np.zeros(dataset.row_count, np.intp), np.array([others], dtype=object))
        project = with_columns(project, {column: everyone})
    project = marked_as_edited(by_number(project), [column])
    before = project.dataset.texts[column]
    levels = list(dict.fromkeys([*before.levels, name]))
    codes = before.codes.copy()
    codes[rows] = levels.index(name)
    texts = {**project.dataset.texts, column: Categories(codes, np.array(levels, dtype=object)).pruned()}
    # A numeric column that was the group must not turn into a variable.
    earlier = project.settings.group
    exclude = project.settings.exclude + ((earlier,) if earlier and earlier in dataset.numeric else ())
    settings = replace(project.settings, group=column, exclude=exclude)
    return replace(
        project,
        dataset=replace(project.dataset, texts=texts),
        settings=settings,
        view=replace(project.view, colour_by=None),
    )


def given_role(project: Project, roles: Roles, names: Sequence[str], role: Role) -> Project:
    """Each column has one role, so it loses the one it had. A column that is displaced as label or group is ignored."""
    dataset, settings = project.dataset, project.settings
    if role in ("variable", "response"):
        names = [name for name in names if name in dataset.numeric]
    if not names:
        return project
    single: dict[str, str | None] = {"label": roles.label, "group": roles.group, "response": roles.response}
    chosen = set(names := names[:1] if role in single else names)
    lists = {
        key: [name for name in getattr(settings, key) if name not in chosen]
        for key in ("include", "exclude", "supplementary")
    }
    changes: dict[str, object] = {key: "" for key, name in single.items() if name in chosen}
    if role in single:
        changes[role] = names[0]
        displaced = single[role]
        if role != "response" and displaced in dataset.numeric and displaced not in chosen:
            lists["exclude"].append(displaced)
    else:
        lists[{"variable": "include", "ignored": "exclude", "supplementary": "supplementary"}[role]] += names
    changed = by_number(project).with_options(changes | lists)
    return replace(changed, view=replace(changed.view, colour_by=None)) if role == "group" else changed


def _require_free(dataset: Dataset, name: str) -> None:
    if not name:
        raise UserError(Text("The name cannot be empty."))
    if name in dataset.positions:
        raise UserError(Text("There is already a column named “{name}”.", name=name))
