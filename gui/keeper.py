"""Keeping the user's work: saving it, asking before it is dropped, and offering it back after a crash."""

import contextlib
import time
import uuid
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from engine import storage
from engine.problems import Note, Remedy
from engine.project import Project
from engine.text import Joined, Text

from . import preferences
from .dialogs.prompts import Dialog, ask_file
from .session import Session, described
from .widgets import button, column, label
from .worker import Job

# Unsaved work is set aside this long after a change, and less often where writing it takes seconds.
AUTOSAVE_MILLISECONDS, CELLS_PER_MILLISECOND = 3000, 1000


class _Spare:
    """A recovery file, and the lock that says that a running window owns it."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._lock = QLockFile(str(file.with_suffix(".lock")))
        # The lock lasts for as long as its process lives, however long that is.
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def delete(self) -> None:
        with contextlib.suppress(OSError):
            for leftover in self.file.parent.glob(f"*{self.file.stem}*{storage.SUFFIX}"):
                leftover.unlink()


class Keeper(QObject):
    # The project's file, or whether it has unsaved changes, may be other than it was.
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.path: Path | None = None
        # Other files that data came from, which no export may replace.
        self.protected: set[Path] = set()
        self._kept: Project | None = None
        self._set_aside: Project | None = None
        self._openings = 0
        self._folder = preferences.data_folder() / "recovery"
        self._own = _Spare(self._folder / f"{uuid.uuid4().hex}{storage.SUFFIX}")
        self._found: _Spare | None = None
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self._autosave)
        session.changed.connect(self._follow)

    @property
    def is_unsaved(self) -> bool:
        project = self._session.own_project
        return project is not None and project != self._kept

    @property
    def name(self) -> str:
        project = self._session.own_project
        return self.path.name if self.path else project.dataset.name if project else ""

    def begin(
        self,
        project: Project | None,
        page: str = "data",
        *,
        kept: bool,
        path: Path | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Open other work, once the user agrees to leave this. It is `kept` if it can be opened again as it is."""

        def go() -> None:
            self.path, self._kept, self.protected = path, project if kept else None, set()
            self._openings += 1
            self._session.open(project, page)
            then()

        self.before_leaving(go)

    def before_leaving(self, leave: Callable[[], object]) -> None:
        if not self.is_unsaved:
            leave()
            return
        dialog = Dialog(Text("Unsaved work"))
        dialog.accepted.connect(lambda: self.save(leave))
        discard = button(Text("Don't save"), dialog.reject)
        discard.clicked.connect(lambda: leave())
        dialog.setMinimumWidth(420)
        dialog.finish(
            column(label(Text("Save your work on {name} as a project?", name=self.name), wrap=True)),
            Text("Save"),
            discard,
        )

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.path:
            self._save_to(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        kinds = {Text("Eigenscope project"): f"*{storage.SUFFIX}"}
        ask_file(Text("Save the project"), kinds, lambda path: self._save_to(path, then), save_as=Path(self.name).stem)

    def offer_recovery(self) -> None:
        """The newest work that a window left behind without closing."""
        self._session.notify("recovery", None)
        with contextlib.suppress(OSError):
            for file in sorted(self._folder.glob(f"[!.]*{storage.SUFFIX}"), key=lambda file: -file.stat().st_mtime):
                if file != self._own.file and (spare := _Spare(file)).claim():
                    self._found = spare
                    remedies = (
                        Remedy(Text("Recover"), {"action": "recover"}),
                        Remedy(Text("Discard"), {"action": "discard-recovered"}),
                    )
                    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(file.stat().st_mtime))
                    text = Text("Eigenscope did not close properly. Your unsaved work from {when} was kept.", when=when)
                    self._session.notify("recovery", Note(text, remedies))
                    return

    def recover(self) -> None:
        if not (found := self._found):
            return

        def adopt() -> None:
            self._delete_own()
            self._own, self._found, self._set_aside = found, None, self._session.project
            self.offer_recovery()

        job = Job(
            Text("Recovering…"), lambda project: self.begin(project, kept=False, then=adopt), self._session.report
        )
        self._session.worker.run("open", lambda: storage.load(found.file), job)

    def discard_recovered(self) -> None:
        if found := self._found:
            self._found = None
            found.delete()
            found.release()
            self.offer_recovery()

    def close(self) -> None:
        """The window closes in good order, so there is nothing of its own to recover."""
        self.timer.stop()
        self._session.worker.close()
        self._own.delete()
        for spare in filter(None, (self._own, self._found)):
            spare.release()

    def _save_to(self, path: Path, then: Callable[[], object]) -> None:
        project, protected, opening = self._session.own_project, tuple(self.protected), self._openings
        if project is None:
            return

        def done(_: None) -> None:
            preferences.remember(path)
            self._session.announced.emit(Text("Saved {name}", name=path.name))
            if opening == self._openings:
                self.path, self._kept = path, project
                self._follow()
                # What changed while it was being written is not saved yet.
                if not self.is_unsaved:
                    then()

        self._session.worker.write(
            lambda: storage.save(project, path, protected),
            Job(Text("Saving {name}…", name=path.name), done, self._session.report),
        )

    def _follow(self) -> None:
        project = self._session.own_project
        if project and self.is_unsaved:
            if not self.timer.isActive() and project is not self._set_aside:
                self.timer.start(AUTOSAVE_MILLISECONDS + project.dataset.numbers.size // CELLS_PER_MILLISECOND)
        elif self._set_aside:
            self._delete_own()
        self.changed.emit()

    def _delete_own(self) -> None:
        self._set_aside = None
        self._session.worker.write(self._own.delete, Job(None, lambda _: None, self._session.report))

    def _autosave(self) -> None:
        project, own = self._session.own_project, self._own
        if project is None or not self.is_unsaved:
            return

        def failed(error: Exception) -> None:
            cause = str(error.strerror) if isinstance(error, OSError) else described(error).text
            self._session.announced.emit(Joined(Text("No recovery copy could be kept."), cause))

        try:
            (preferences.private_folder() / self._folder.name).mkdir(exist_ok=True)
        except OSError as error:
            failed(error)
            return
        own.claim()
        self._set_aside = project
        self._session.worker.write(lambda: storage.save(project, own.file), Job(None, lambda _: None, failed))
