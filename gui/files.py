"""Bringing data in. A file that fails to open leaves the open work untouched."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QFileSystemWatcher, QObject
from PySide6.QtWidgets import QApplication

from engine import readers, storage
from engine.analysis import Analysis
from engine.editing import tables
from engine.examples import EXAMPLES
from engine.options import declared, updated
from engine.problems import Note, Remedy, UserError
from engine.project import Project, open_source, with_new_rows
from engine.readers import Ambiguous, Pasted, ReadOptions, Source
from engine.text import Joined, Label, Text

from . import preferences
from .dialogs.prompts import ask_count, ask_file
from .keeper import Keeper
from .language import locale, tr
from .session import Session, described
from .worker import Job

READ_OPTIONS = {item.name for item, _ in declared(ReadOptions)}
# A remedy with one of these adds to what is there, unless it is empty.
GROWING = ("include", "exclude", "leave_out", "bring_back")


class Files(QObject):
    def __init__(self, session: Session, keeper: Keeper) -> None:
        super().__init__(session)
        self._session, self._keeper = session, keeper
        # The source that last failed to open, which the preview can settle.
        self._refused: tuple[Source, ReadOptions] | None = None
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._offer_reload)
        session.opened.connect(self._watch)
        session.remedy_wanted.connect(self._apply)

    def choose(self) -> None:
        ask_file(Text("Open"), _kinds(storage.SUFFIX), self.open_path)

    def open_path(self, path: Path) -> None:
        self._open(path.absolute(), ReadOptions())

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        files = [url.toLocalFile() for url in content.urls() if url.isLocalFile()] if content else []
        self._open(Path(files[0]) if files else Pasted(QApplication.clipboard().text()), ReadOptions())

    def open_example(self, key: str) -> None:
        example = EXAMPLES[key]
        self._keeper.begin(example.open(locale()), example.page, kept=True)

    def type_table(self) -> None:
        from .dialogs.sheet import SheetDialog

        SheetDialog(self._keeper)

    def generate_cloud(self) -> None:
        from .dialogs.cloud import CloudDialog

        # A lesson has a copy to play with, and goes on.
        lent = self._session.is_lent
        CloudDialog(self._session.change if lent else lambda cloud: self._keeper.begin(cloud, "geometry", kept=True))

    def preview(self) -> None:
        if origin := self._session.project.origin:
            self._ask_how(origin.source, origin.options, self.reload)

    def reload(self, options: ReadOptions | None = None) -> None:
        self._session.notify("disk", None)
        self._watch()
        self._session.edit_slowly(Text("Reading the file…"), lambda project: _named(tables.reread(project, options)))

    def join(self) -> None:
        self._second_file(
            Text("Join a table of sample information"),
            lambda project, path, options: tables.joined(project, readers.read(path, options or ReadOptions())),
        )

    def add_new_samples(self) -> None:
        self._second_file(Text("Project new samples"), with_new_rows)

    def _second_file(self, title: Text, use: Callable[[Project, Path, ReadOptions | None], Project]) -> None:
        session = self._session

        def attempt(path: Path, options: ReadOptions | None = None) -> None:
            def change(project: Project) -> Project:
                after = use(project, path, options).having_read(path)
                if after.new_rows is not project.new_rows:
                    # Raises, naming them, if columns are missing.
                    Analysis(after, session.fitted).new_rows  # noqa: B018
                return after

            def failed(error: Exception) -> None:
                if isinstance(error, Ambiguous):
                    self._ask_how(path, options or ReadOptions(), lambda settled: attempt(path, settled), error)
                else:
                    session.notify("error", Note(described(error).text))

            session.edit_slowly(Text("Reading {name}…", name=path.name), change, failed)

        ask_file(title, _kinds(), attempt)

    def _open(self, source: Source, options: ReadOptions) -> None:
        session, path = self._session, source if isinstance(source, Path) else None
        name: Label = path.name if path else Text("Pasted table")

        def work() -> tuple[Project, bool]:
            if path and (storage.is_project(path) or path.suffix == storage.SUFFIX):
                return storage.load(path), True
            return _named(open_source(source, options)), False

        def done(result: tuple[Project, bool]) -> None:
            project, is_project_file = result
            if path:
                preferences.remember(path)
            self._keeper.begin(project, kept=path is not None, path=path if is_project_file else None)

        def failed(error: Exception) -> None:
            if isinstance(error, Ambiguous):
                self._ask_how(source, options, lambda settled: self._open(source, settled), error)
                return
            self._refused, note = (source, options), described(error)
            remedies = (Remedy(Text("Choose how it is read…"), {"action": "settle"}),) if note.remedies else ()
            session.notify("error", Note(Joined(Text("{name} was not opened.", name=name), note.text), remedies))

        session.worker.run("open", work, Job(Text("Reading {name}…", name=name), done, failed))

    def settle(self) -> None:
        if self._refused:
            source, options = self._refused
            self._ask_how(source, options, lambda settled: self._open(source, settled))

    def _ask_how(
        self,
        source: Source,
        options: ReadOptions,
        read: Callable[[ReadOptions], object],
        question: UserError | None = None,
    ) -> None:
        from .dialogs.preview import PreviewDialog

        PreviewDialog(self._session, source, options, read, question)

    def _apply(self, remedy: Remedy) -> None:
        session = self._session
        options: dict[str, Any] = dict(remedy.options)
        if "action" in options:
            session.action_wanted.emit(options["action"])
        elif options.keys() == {"sample_size"} and session.project.dataset.is_matrix:
            ask_count(
                Text("Sample size"),
                Text("How many individuals was the matrix computed from?"),
                100,
                2,
                10**9,
                self._set_sample_size,
            )
        elif options.keys() & READ_OPTIONS:
            if (origin := session.project.origin) and None not in options.values():
                self.reload(updated(origin.options, options))
            else:
                self.preview()
        else:
            for key in options.keys() & GROWING:
                options[key] = options[key] and (*getattr(session.project.settings, key), *options[key])
            session.set(**options)

    def _set_sample_size(self, count: int) -> None:
        project = self._session.project
        origin = project.origin and replace(project.origin, options=replace(project.origin.options, sample_size=count))
        self._session.change(replace(project, dataset=replace(project.dataset, sample_size=count), origin=origin))

    def _watch(self) -> None:
        if self._watcher.files():
            self._watcher.removePaths(self._watcher.files())
        if self._session.is_open and (path := self._session.project.path) and not self._keeper.path:
            self._watcher.addPath(str(path))

    def _offer_reload(self, name: str) -> None:
        remedies = (Remedy(Text("Reload the file"), {"action": "reload"}),)
        self._session.notify("disk", Note(Text("{name} has changed on disk.", name=Path(name).name), remedies))


def _named(project: Project) -> Project:
    if project.dataset.name:
        return project
    return replace(project, dataset=replace(project.dataset, name=tr("Pasted table")))


def _kinds(*more: str) -> dict[Text, str]:
    return {Text("Data files"): " ".join(f"*{suffix}" for suffix in (*readers.SUFFIXES, *more)), Text("All files"): "*"}
