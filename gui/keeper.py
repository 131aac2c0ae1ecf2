"""Keeping the user's work: saving it, asking before it is dropped, and offering it back after a crash."""

import contextlib
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QDialog

from engine import storage
from engine.problems import Note, Remedy, UserError
from engine.project import Project
from engine.text import Joined, Text

from . import preferences
from .dialogs.prompts import Dialog, ask_file
from .session import Session, described
from .widgets import button, column, label
from .worker import Job

# Unsaved work is set aside this long after a change, and less often where writing it takes seconds.
AUTOSAVE_MILLISECONDS, CELLS_PER_MILLISECOND = 3000, 1000
PATIENCE_MILLISECONDS = 100


def _stamp(path: Path | None) -> tuple[int, ...] | None:
    """It changes whenever the file is written."""
    with contextlib.suppress(OSError):
        if path:
            status = path.stat()
            return status.st_ino, status.st_mtime_ns, status.st_size
    return None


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
        self._kept: Project | None = None
        self._set_aside: Project | None = None
        self._openings = 0
        # The opening that was asked for last, which may be waiting for a dialog to close.
        self._newest: Callable[[], None] | None = None
        # Of the project files, as this window last read or wrote them.
        self._stamps: dict[Path | None, tuple[int, ...] | None] = {}
        self._folder = preferences.data_folder() / "recovery"
        self._own = _Spare(self._folder / f"{uuid.uuid4().hex}{storage.SUFFIX}")
        self._found: _Spare | None = None
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self._autosave)
        session.changed.connect(self._follow)
        self._window = session.parent() or session
        self._window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Before the window closes, typing and writing are finished. It stays open to tell of a write that failed."""
        if event.type() != QEvent.Type.Close:
            return False
        session = self._session
        session.finish_typing()
        earlier = session.notices.get("error")
        session.worker.finish_writing()
        failed = "error" in session.notices and session.notices["error"] is not earlier
        event.setAccepted(not failed)
        return failed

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
        agreed: bool = False,
    ) -> None:
        """Open other work, once the user agrees to leave this. It is `kept` if it can be opened again as it is."""
        self._session.worker.drop("open")
        stamp = _stamp(path)

        def go() -> None:
            if path == self.path and stamp != _stamp(path) and not self.is_unsaved:
                # The work was saved over this very file after it had been read, so what is open is the newer.
                return
            self.path, self._kept = path, project if kept else None
            self._stamps[path] = stamp
            self._openings += 1
            self._session.open(project, page)
            then()

        def when_free() -> None:
            if self._newest is not when_free:
                return
            # The answer to an open dialog is meant for the work that it was opened on.
            if any(dialog.isVisible() and dialog.isModal() for dialog in self._window.findChildren(QDialog)):
                QTimer.singleShot(PATIENCE_MILLISECONDS, self, when_free)
            else:
                self._newest = None
                self.before_leaving(go)

        self._newest = None if agreed else when_free
        (go if agreed else when_free)()

    def before_leaving(self, leave: Callable[[], object]) -> None:
        self._session.finish_typing()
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
            self._save_to(self.path, then, unasked=True)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        kinds = {Text("Eigenscope project"): f"*{storage.SUFFIX}"}
        ask_file(Text("Save the project"), kinds, lambda path: self._save_to(path, then), save_as=Path(self.name).stem)

    def write(self, path: Path, work: Callable[[], object], done: Callable[[Any], object]) -> None:
        """Queue a save or an export, and say how it ended."""
        session = self._session

        def written(result: object) -> None:
            session.announced.emit(Text("Saved {name}", name=path.name))
            done(result)

        stopped = Note(Text("You cancelled, so {name} was not saved.", name=path.name))
        title = Text("Saving {name}…", name=path.name)
        session.worker.write(work, Job(title, written, session.report, lambda: session.notify("error", stopped)))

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
            self._session.worker.drop("open")
            found.delete()
            found.release()
            self.offer_recovery()

    def close(self) -> None:
        """The window closes in good order, so there is nothing of its own to recover."""
        self._session.worker.close()
        self.timer.stop()
        self._newest = None
        self._own.delete()
        for spare in filter(None, (self._own, self._found)):
            spare.release()

    def _save_to(self, path: Path, then: Callable[[], object], unasked: bool = False) -> None:
        """`unasked`: the user has not just agreed to replace what is there."""
        self._session.finish_typing()
        project, opening = self._session.own_project, self._openings
        if project is None:
            return

        def work() -> None:
            if unasked and _stamp(path) not in (None, self._stamps.get(path)):
                text = Text("{name} was changed outside this window, so it was not replaced.", name=path.name)
                raise UserError(text, Remedy(Text("Save as…"), {"action": "save-as"}))
            storage.save(project, path)
            self._stamps[path] = _stamp(path)

        def done(_: None) -> None:
            preferences.remember(path)
            if opening == self._openings:
                self.path, self._kept = path, project
                self._follow()
                # What changed while it was being written is not saved yet.
                if not self.is_unsaved:
                    then()

        self.write(path, work, done)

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
