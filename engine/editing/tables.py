"""Changes to the whole table: transposing it, joining another to it, and reading it again."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from .. import progress, readers
from ..analysis import rows
from ..analysis.roles import assign
from ..arrays import Floats, Ints
from ..dataset import Categories, Dataset, Guess
from ..problems import Note, UserError
from ..project import Origin, Project
from ..readers import ReadOptions
from ..text import Names, Plural, Text, folded
from .cells import is_edited, marked_as_edited, require_rows
from .columns import following, with_columns
from .rows import named_rows, numbers_of


def transposed(project: Project) -> Project:
    """The methods stay, and what took no part still takes none. Other settings for rows and columns are dropped."""
    old, origin = project.dataset, project.origin
    require_rows(old)
    roles = assign(old, project.settings)
    new = readers.transposed(_labelled_by(old, roles.label))
    chosen = rows.choose(old, project.settings, roles.label)
    # The new table starts with the old columns' names, and ends with a column for each old row.
    were_rows, were_columns = np.array(new.columns[-old.row_count :], dtype=object), _texts(new, new.columns[0])
    named = {*project.settings.exclude, project.settings.label, project.settings.group, roles.response}
    turned = _starting_afresh(project, new).with_options(
        {
            "exclude": np.delete(were_rows, np.concatenate([chosen.active, chosen.supplementary])),
            "supplementary": were_rows[chosen.supplementary],
            "leave_out": [row for row, name in enumerate(were_columns, 1) if name in named],
            "supplementary_rows": numbers_of(np.isin(were_columns, roles.quantities)),
        }
    )
    if origin is None:
        return turned
    turned = replace(
        turned, origin=Origin(origin.source, replace(origin.options, transpose=not origin.options.transpose))
    )
    # Names that the user gave, and columns that they added, are now cells like any other.
    return marked_as_edited(turned, [*origin.renamed, *origin.added])


def _labelled_by(dataset: Dataset, label: str | None) -> Dataset:
    """The reader names the new columns by its own guess, which the user may have overruled."""
    if label is None:
        return dataset
    others = {name: guess for name, guess in dataset.guesses.items() if name != label and guess.role != "label"}
    return replace(dataset, guesses={label: Guess("label", Text("It holds the row names.")), **others})


def _starting_afresh(project: Project, dataset: Dataset) -> Project:
    """For a table whose rows and columns are other things than they were."""
    project = following(project, lambda name: None)
    settings = replace(
        project.settings, label=None, group=None, leave_out=(), supplementary_rows=(), bring_back=(), flip=(), names=()
    )
    view = replace(project.view, select=(), new_sample=0, moved_labels={})
    return Project(dataset, settings, view, other_files=project.other_files)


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
    clashes = other.making_room({}, dataset.columns)
    names = {name: clashes.get(name, name) for name in other.columns if name != key}
    other = other.renamed(clashes)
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
    turned = options.transpose != origin.options.transpose
    warnings: list[Text] = []
    if is_edited(old) or (turned and origin.added):
        warnings.append(Text("Your edits to cells were replaced by what the file holds. Undo brings them back."))
    if turned:
        return _warned(replace(_starting_afresh(project, new), origin=Origin(origin.source, options)), warnings)
    # The user's names come first, so that no setting passes to another column.
    names = new.making_room({first: now for now, first in origin.renamed.items()}, origin.added)
    origin_now = Origin(origin.source, options, {now: first for first, now in names.items()})
    fresh = _with_rows_carried(project, replace(project, dataset=new.renamed(names), origin=origin_now), warnings)
    dataset, unset = fresh.dataset, set[str]()

    def still_there(name: str) -> str | None:
        if name in dataset.numeric or (name in dataset.texts and name in old.texts):
            return name
        unset.add(name)
        return None

    kept = following(replace(fresh, dataset=old), still_there)
    if unset:
        warnings.append(Text("Settings for these columns no longer apply: {names}.", names=Names(sorted(unset))))
    if options == origin.options and (gone := [name for name in old.numeric if name not in dataset.numeric]):
        warnings.append(Text("These columns are gone, or no longer hold numbers: {names}.", names=Names(gone)))
    # A column that numbered the rows is no variable once some rows are deleted or sorted.
    known = {
        name: guess
        for name, guess in old.guesses.items()
        if name in origin.added or (name in old.numeric and name in dataset.numeric and name not in dataset.guesses)
    }
    return _warned(replace(kept, dataset=replace(dataset, guesses={**known, **dataset.guesses})), warnings)


def _warned(project: Project, warnings: Sequence[Text]) -> Project:
    notes = (*project.dataset.notes, *(Note(text, warning=True) for text in warnings))
    return replace(project, dataset=replace(project.dataset, notes=notes))


def _with_rows_carried(project: Project, fresh: Project, warnings: list[Text]) -> Project:
    """`fresh` with what the user attached to each row of `project`, on the row that it has become."""
    old, new, added = project.dataset, fresh.dataset, project.origin.added if project.origin else ()
    chosen = named_rows(project)
    if not (added or project.view.moved_labels or any(chosen.values())):
        return fresh
    label = assign(old, project.settings).label
    places = _recognised(old, new, label)
    masks = {key: rows.find(old, label, each) for key, each in chosen.items()}
    fresh = fresh.with_options({key: numbers_of(np.append(mask, False)[places]) for key, mask in masks.items()})
    lost = np.setdiff1d(np.arange(old.row_count), places)
    if (masks["leave_out"] | masks["supplementary_rows"])[lost].any():
        warnings.append(Text("Some rows that you had set aside are no longer in the file as they were."))
    if added:
        fresh = _with_matched(fresh, old, added, places)
        if len(unknown := np.flatnonzero(places < 0)):
            text = Text(
                "These rows are new or changed, so they are empty in {columns}: {names}.",
                columns=Names(added),
                names=rows.named(new, label if label in new.positions else None, unknown),
            )
            warnings.append(text)

    def now(kind: str, item: int) -> list[int]:
        if kind.startswith("row"):
            return np.flatnonzero(places == item).tolist()
        return [item] if fresh.dataset.columns[: item + 1] == old.columns[: item + 1] else []

    moved = {
        figure: {(kind, place): offset for (kind, item), offset in labels.items() for place in now(kind, item)}
        for figure, labels in project.view.moved_labels.items()
    }
    return replace(fresh, view=replace(fresh.view, moved_labels=moved))


def _texts(dataset: Dataset, name: str) -> list[str]:
    return list(dataset.categories(name).texts(np.arange(dataset.row_count)))


def _labels(dataset: Dataset, name: str) -> list[str]:
    """Letter case, accents and stray spaces do not keep two labels apart."""
    return [" ".join(folded(text).split()) for text in _texts(dataset, name)]


def _places(wanted: Iterable[Hashable], among: Iterable[Hashable]) -> Ints:
    """Where each is, or −1."""
    found = {key: place for place, key in enumerate(among) if key != ""}
    return np.array([found.get(key, -1) for key in wanted], dtype=np.intp)


def _recognised(old: Dataset, new: Dataset, label: str | None) -> Ints:
    """For each new row, its old id or −1: by a label that no other row has, or else by its label and its numbers."""
    shared = [name for name in old.numeric if name in new.numeric]
    before, after = (
        _labels(each, label) if label and label in new.positions else [""] * each.row_count for each in (old, new)
    )
    vague = {"", *(text for labels in (before, after) for text, times in Counter(labels).items() if times > 1)}

    def keys(dataset: Dataset, labels: list[str]) -> Iterator[Hashable]:
        seen, slots = Counter[int](), dataset.slots(shared)
        for row, text in enumerate(labels):
            if row % 10_000 == 0:
                progress.report(row / len(labels))
            if text in vague:
                # Rows that are alike in everything are told apart by their order.
                seen[key := hash((text, dataset.numbers[row, slots].tobytes()))] += 1
                yield key, seen[key]
            else:
                yield text

    places = _places(keys(new, after), keys(old, before))
    # Where no row has moved, one that was corrected where it stood is still that row.
    here = np.arange(len(places))
    return here if before == after and ((places < 0) | (places == here)).all() else places


def _with_matched(project: Project, other: Dataset, names: Sequence[str], places: Ints) -> Project:
    def column(name: str) -> Categories | Floats:
        if name in other.texts:
            return Categories(np.append(other.texts[name].codes, -1)[places], other.texts[name].levels).pruned()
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
