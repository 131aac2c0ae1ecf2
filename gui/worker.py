"""Runs slow work off the main thread, and hands its result back on it."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal
from shiboken6 import isValid

from engine import progress
from engine.text import Text


@dataclass(eq=False)
class Job:
    # Shown beside the progress bar. A job with no title is not shown, and the user cannot cancel it.
    title: Text | None
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    cancelled: Callable[[], object] = lambda: None
    # The widget that takes the answer. If it is gone by then, the answer is dropped.
    owner: QObject | None = None
    fraction: float = 0.0
    # Its answer is no longer wanted.
    stopped: bool = False
    # A save or an export that the user cancelled. It may be too late, so its outcome is still told.
    interrupted: bool = False
    started: float = field(default_factory=time.monotonic)

    def hear(self, fraction: float) -> None:
        if self.stopped or self.interrupted:
            raise progress.Cancelled
        self.fraction = fraction


class Worker(QObject):
    changed = Signal()
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs: dict[Hashable, Job] = {}
        self._threads: list[threading.Thread] = []
        self._writer = ThreadPoolExecutor(1)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def threads(self) -> list[threading.Thread]:
        """Those still running, which may include some whose answer nobody waits for."""
        return [thread for thread in self._threads if thread.is_alive()]

    def run(self, channel: Hashable, work: Callable[[], object], job: Job) -> None:
        """Start now. The channel's earlier job is stopped, and its answer dropped."""
        self.drop(channel)
        self.jobs[channel] = job
        thread = threading.Thread(target=self._perform, args=(work, job), daemon=True)
        self._threads = [*self.threads, thread]
        thread.start()
        self.changed.emit()

    def write(self, work: Callable[[], object], job: Job) -> None:
        """Queue a save or an export. These run in order, nothing supersedes them, and closing waits for them."""
        self.jobs[job] = job
        self._writer.submit(self._perform, work, job)
        self.changed.emit()

    def drop(self, channel: Hashable) -> None:
        if job := self.jobs.pop(channel, None):
            job.stopped = True
            self.changed.emit()

    def cancel(self) -> None:
        """Stop what the progress bar shows, as the user asked. That is the oldest job."""
        channel, job = next(((channel, job) for channel, job in self.jobs.items() if job.title), (None, None))
        if job and channel is job:
            job.interrupted = True
        else:
            self.stop_computing()

    def stop_computing(self) -> bool:
        """Stop the jobs with a title, but no save or export. Whether there were any."""
        stopped = {channel: job for channel, job in self.jobs.items() if job.title and channel is not job}
        for channel in stopped:
            self.drop(channel)
        for job in stopped.values():
            job.cancelled()
        return bool(stopped)

    def finish_writing(self) -> None:
        self._writer.submit(lambda: None).result()
        QCoreApplication.sendPostedEvents(self)

    def close(self) -> None:
        self.finish_writing()
        for channel in list(self.jobs):
            self.drop(channel)

    def _perform(self, work: Callable[[], object], job: Job) -> None:
        try:
            with progress.listening(job.hear):
                job.hear(0.0)
                answer = partial(job.done, work())
        except progress.Cancelled:
            answer = partial(job.cancelled)
        except Exception as error:
            answer = partial(job.failed, error)
        if not job.stopped:
            self._finished.emit(job, answer)

    def _deliver(self, job: Job, answer: Callable[[], object]) -> None:
        if job.stopped:
            return
        self.jobs = {channel: other for channel, other in self.jobs.items() if other is not job}
        try:
            if job.owner is None or isValid(job.owner):
                answer()
        finally:
            self.changed.emit()
