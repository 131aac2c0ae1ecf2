"""Changes to the whole table: transposing it, joining another to it, and reading it again."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from .. import readers
from ..analysis import rows
from ..analysis.roles import assign
from ..arrays import Floats, Ints
from ..dataset import Categories, Dataset, Guess
from ..problems import Note, UserError
from ..project import Origin, Project
from ..readers import ReadOptions
from ..settings import Row
from ..text import Names, Plural, Text, folded
from ..view import View
from .columns import following, free_name, with_columns


def transposed(project: Project) -> Project:
    """Settings that name rows or columns are dropped; the methods stay."""
    origin = project.origin
    origin = origin and Origin(origin.source, replace(origin.options, transpose=not origin.options.transpose))
    settings = following(project, lambda name: None).settings
    settings = replace(
        settings, label=None, group=None, leave_out=(), supplementary_rows=(), bring_back=(), flip=(), names=()
    )
    return Project(readers.transposed(project.dataset), settings, View(), origin)


def joined(project: Project, other: Dataset) -> Project:
    """Add the columns of a table of sample information, matching its rows to ours by their labels."""
    dataset, roles = project.dataset, assign(project.dataset, project.settings)
    identifiers = [name for name in (roles.label, *dataset.guesses) if name and name != roles.group]
    if not identifiers:
        raise UserError(Text("Rows are matched by their labels. Choose a label column first."))
    ours = _labels(dataset, identifiers[0])
    wanted = set(ours) - {""}
    candidates = sorted(other.columns[:50], key=lambda name: name != identifiers[0])
    key = max(candidates, key=lambda name: len(wanted.intersection(_labels(other, name))))
    theirs = _labels(other, key)
    if repeated := [label for label, times in Counter(theirs).items() if times > 1 and label in wanted]:
        raise UserError(
            Text("In {file}, these labels stand on more than one row: {names}.", file=other.name, names=Names(repeated))
        )
    places = _places(ours, theirs)
    if (places < 0).all():
        raise UserError(Text("No column of {file} holds the labels in {name}.", file=other.name, name=identifiers[0]))
    names = {name: free_name(dataset, name) for name in other.columns if name != key}
    other = other.renamed(names)
    project = _with_matched(project, other, list(names.values()), places)
    guesses = dict(project.dataset.guesses)
    for name in names.values():
        guesses[name] = Guess("ignored", Text("it comes from the joined table"))
    groups = [name for name, guess in other.guesses.items() if guess.role == "group" and name in names.values()]
    notes = [Note(Text("Joined from {file}: {names}.", file=other.name, names=Names(list(names.values()))))]
    if len(absent := np.flatnonzero(places < 0)):
        text = Plural(
            "{file} has no row for {names}.",
            "{file} has no row for these {n}: {names}.",
            n=len(absent),
            file=other.name,
            names=rows.named(dataset, identifiers[0], absent),
        )
        notes.append(Note(text, warning=True))
    project = replace(project, dataset=replace(project.dataset, guesses=guesses, notes=(*dataset.notes, *notes)))
    return project.with_options({"group": groups[0]}) if groups and not roles.group else project


def reread(project: Project, options: ReadOptions | None = None) -> Project:
    """From the source as it is now, keeping the settings that still apply. Rows are recognised, not counted."""
    origin, old = project.origin, project.dataset
    if origin is None:
        raise UserError(Text("This data did not come from a file, so it cannot be read again."))
    options = options or origin.options
    new = readers.read(origin.source, options)
    if options.transpose != origin.options.transpose:
        return replace(transposed(project), dataset=new, origin=Origin(origin.source, options))
    names = {first: now for now, first in origin.renamed.items() if first in new.positions and now not in new.positions}
    new = new.renamed(names)
    label = assign(old, project.settings).label
    settings, added = project.settings, [name for name in origin.added if name not in new.positions]
    fresh = Project(new, origin=Origin(origin.source, options, {now: first for first, now in names.items()}))
    notes = [
        Note(Text("Your edits to cells were replaced by what the file holds. Undo brings them back."), warning=True)
    ] * bool(old.edits)
    if added or settings.leave_out or settings.supplementary_rows or settings.bring_back:
        places = _recognised(old, new, label)

        def carried(chosen: Sequence[Row]) -> tuple[Row, ...]:
            return tuple((np.flatnonzero(np.append(rows.find(old, label, chosen), False)[places]) + 1).tolist())

        before = len(settings.leave_out) + len(settings.supplementary_rows)
        settings = replace(
            settings,
            leave_out=carried(settings.leave_out),
            supplementary_rows=carried(settings.supplementary_rows),
            bring_back=carried(settings.bring_back),
        )
        if len(settings.leave_out) + len(settings.supplementary_rows) < before:
            notes.append(
                Note(Text("Some rows that you had set aside are no longer in the file as they were."), warning=True)
            )
        fresh = _with_matched(fresh, old, added, places) if added else fresh
    dataset, gone = fresh.dataset, set[str]()

    def still_there(name: str) -> str | None:
        if name in dataset.positions and (name in dataset.texts) == (name in old.texts):
            return name
        gone.add(name)
        return None

    kept = following(replace(project, settings=settings, view=replace(project.view, moved_labels={})), still_there)
    if gone:
        notes.append(
            Note(Text("Settings for these columns no longer apply: {names}.", names=Names(sorted(gone))), warning=True)
        )
    guesses = {**{name: old.guesses[name] for name in added if name in old.guesses}, **dataset.guesses}
    return replace(kept, dataset=replace(dataset, guesses=guesses, notes=(*dataset.notes, *notes)), origin=fresh.origin)


def _labels(dataset: Dataset, name: str) -> list[str]:
    """Letter case, accents and stray spaces do not keep two labels apart."""
    return [" ".join(folded(text).split()) for text in dataset.categories(name).texts(np.arange(dataset.row_count))]


def _places(wanted: Iterable[Hashable], among: Iterable[Hashable]) -> Ints:
    """Where each is, or −1."""
    found = {key: place for place, key in enumerate(among) if key != ""}
    return np.array([found.get(key, -1) for key in wanted], dtype=np.intp)


def _recognised(old: Dataset, new: Dataset, label: str | None) -> Ints:
    """For each new row, its old id or −1: by label, or else by its numbers. Repeats are told apart by their order."""
    shared = [name for name in old.numeric if name in new.numeric]

    def keys(dataset: Dataset) -> Iterable[Hashable]:
        by_label = label and label in new.positions
        seen: Counter[Hashable] = Counter()
        for key in (
            _labels(dataset, label or "")
            if by_label
            else map(np.ndarray.tobytes, dataset.numbers[:, dataset.slots(shared)])
        ):
            seen[key] += 1
            yield key, seen[key]

    places = _places(keys(new), keys(old))
    # With no labels, a row that was corrected where it stood is still that row.
    here = np.arange(len(places))
    in_place = not label and len(places) == old.row_count and ((places < 0) | (places == here)).all()
    return here if in_place else places


def _with_matched(project: Project, other: Dataset, names: Sequence[str], places: Ints) -> Project:
    def column(name: str) -> Categories | Floats:
        if name in other.texts:
            return Categories(np.append(other.texts[name].codes, -1)[places], other.texts[name].levels)
        return np.append(other.values([name]), np.nan)[places]

    project = with_columns(project, {name: column(name) for name in names})
    dataset = project.dataset
    odd = {
        name: {
            int(row): cell for theirs, cell in other.odd_cells[name].items() for row in np.flatnonzero(places == theirs)
        }
        for name in names
        if name in other.odd_cells
    }
    dataset = replace(
        dataset,
        odd_cells={**dataset.odd_cells, **odd},
        value_labels={
            **dataset.value_labels,
            **{name: other.value_labels[name] for name in names if name in other.value_labels},
        },
        descriptions={
            **dataset.descriptions,
            **{name: other.descriptions[name] for name in names if name in other.descriptions},
        },
    )
    return replace(project, dataset=dataset)
