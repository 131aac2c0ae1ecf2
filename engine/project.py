"""Everything that the user has opened and chosen, as one frozen value. Undo is a list of these."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from .dataset import Dataset
from .options import updated
from .readers import Ambiguous, ReadOptions, Source, read
from .settings import Settings
from .view import View


@dataclass(frozen=True)
class Origin:
    """Where the data came from and how it was read, so that it can be read again."""

    source: Source
    options: ReadOptions
    # What reloading must do again: the file's name of each renamed column, by its new name; and the added columns.
    renamed: Mapping[str, str] = field(default_factory=dict)
    added: tuple[str, ...] = ()


@dataclass(frozen=True)
class Project:
    dataset: Dataset
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    origin: Origin | None = None
    # Samples that are judged by the fitted model, and teach it nothing.
    new_rows: Dataset | None = None
    # The files of new samples and of joined tables.
    other_files: tuple[Path, ...] = ()

    @property
    def sources(self) -> tuple[Path, ...]:
        """Every file that data came from. Nothing that is saved or exported may replace one."""
        return tuple(filter(None, [self.path, *self.other_files]))

    def having_read(self, path: Path) -> "Project":
        return replace(self, other_files=tuple(dict.fromkeys([*self.other_files, path.absolute()])))

    @property
    def path(self) -> Path | None:
        return self.origin.source if self.origin and isinstance(self.origin.source, Path) else None

    def with_options(self, options: Mapping[str, object]) -> "Project":
        return replace(self, settings=updated(self.settings, options), view=updated(self.view, options))


def with_new_rows(project: Project, source: Source, options: ReadOptions | None = None) -> Project:
    """New samples are read on their own terms, except for what only the user could say about the first file."""
    first, renamed = (project.origin.options, project.origin.renamed) if project.origin else (ReadOptions(), {})
    try:
        new = read(source, options or ReadOptions(missing_codes=first.missing_codes, transpose=first.transpose))
    except Ambiguous:
        new = read(source, options or replace(first, sheet=None, cell_range=None))
    # They come with the names that the first file had, unless they have the user's already.
    names = {old: now for now, old in renamed.items()}
    if len({names.get(name, name) for name in new.columns}) < len(new.columns):
        names = {old: now for old, now in names.items() if now not in new.positions}
    return replace(project, new_rows=new.renamed(names))


def open_source(source: Source, options: ReadOptions) -> Project:
    if isinstance(source, Path):
        source = source.absolute()
    return Project(read(source, options), origin=Origin(source, options))
