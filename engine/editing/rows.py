"""Setting rows aside and bringing them back."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ..analysis import Analysis, rows
from ..analysis.roles import assign
from ..arrays import Bools, Ints
from ..project import Project
from ..settings import Row

Fate = Literal["leave-out", "keep-only", "supplementary", "active"]


def named_rows(project: Project) -> dict[str, tuple[Row, ...]]:
    """Every option that names rows, with its value."""
    keys = "leave_out", "supplementary_rows", "bring_back"
    return {key: getattr(project.settings, key) for key in keys} | {"select": project.view.select}


def numbers_of(mask: Bools) -> tuple[int, ...]:
    return tuple((np.flatnonzero(mask) + 1).tolist())


def by_number(project: Project) -> Project:
    """With the rows that were chosen by label chosen by number, so that they stay the same when labels change."""
    chosen = named_rows(project)
    if not (labelled := [key for key in chosen if str in map(type, chosen[key])]):
        return project
    label = assign(project.dataset, project.settings).label
    return project.with_options({key: numbers_of(rows.find(project.dataset, label, chosen[key])) for key in labelled})


def given_fate(project: Project, ids: Ints, fate: Fate) -> Project:
    dataset, settings = project.dataset, project.settings
    label = assign(dataset, settings).label
    out, extra = (rows.find(dataset, label, each) for each in (settings.leave_out, settings.supplementary_rows))
    back = rows.find(dataset, label, settings.bring_back)
    if fate == "keep-only":
        out[:] = True
    out[ids], extra[ids] = fate == "leave-out", fate == "supplementary"
    back[np.intersect1d(ids, dataset.total_rows).astype(np.intp)] = fate != "leave-out"
    return replace(
        project,
        settings=replace(
            settings,
            leave_out=numbers_of(out),
            supplementary_rows=numbers_of(extra & ~out),
            bring_back=numbers_of(back),
        ),
    )


def signed_like(project: Project, analysis: Analysis, earlier: Analysis) -> Project:
    """Flipped where the sign rule has turned a component round, so that the picture holds still as rows come and go."""
    turned = set((np.flatnonzero(analysis.likeness(earlier) < 0) + 1).tolist())
    return project.with_options({"flip": sorted(turned.symmetric_difference(project.settings.flip))})
