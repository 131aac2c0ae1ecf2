"""Keeps the slots in view up to date, by building their outputs in the background."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from engine.analysis import Analysis
from engine.outputs import Content, Output
from engine.problems import Note, Remedy
from engine.text import Text
from engine.view import View

from ..session import Selection, Session, described
from ..worker import Job
from .slot import Slot

# An old result stays this long while the new one is made, so that quick changes do not flicker.
PATIENCE = 150
WORKING = Note(Text("Working…"))


class Loader(QObject):
    """Quick outputs are built in one job, so that they change in the same frame. Slow ones share another."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._wanted: Sequence[Slot] = ()
        # For the job under way in each lane: its analysis and its slots.
        self._running: dict[bool, tuple[Analysis, list[Slot]]] = {}
        self._timer = QTimer(self, singleShot=True, interval=PATIENCE)
        self._timer.timeout.connect(self._withdraw_old_results)

    def keep_current(self, slots: Sequence[Slot]) -> None:
        self._wanted = slots
        analysis = self._session.analysis
        for slow in (False, True):
            stale = [slot for slot in slots if slot.output.slow == slow and not self._is_current(slot)]
            running = self._running.get(slow)
            # During a drag the view changes faster than any job ends, so a job for this analysis may finish first.
            if running and running[0] is analysis and set(running[1]) & set(slots):
                continue
            if running:
                self._session.worker.drop((id(self), slow))
                del self._running[slow]
            if analysis and stale:
                self._start(slow, analysis, stale)
        if all(map(self._is_current, slots)):
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def _stamp(self, slot: Slot) -> tuple[object, ...]:
        session = self._session
        return session.analysis, session.project.view, session.selection if slot.output.follows_selection else None

    def _is_current(self, slot: Slot) -> bool:
        return self._session.is_open and slot.stamp == self._stamp(slot)

    def _start(self, slow: bool, analysis: Analysis, slots: list[Slot]) -> None:
        view, selection = self._session.project.view, self._session.selection
        outputs, stamps = [slot.output for slot in slots], [self._stamp(slot) for slot in slots]

        def done(results: Sequence[Content | Note]) -> None:
            del self._running[slow]
            self._timer.stop()
            for slot, stamp, result in zip(slots, stamps, results, strict=True):
                slot.stamp = stamp
                slot.show_result(result)
            self.keep_current(self._wanted)
            self._session.shown.emit()

        def work() -> list[Content | Note]:
            return [_built(output, analysis, view, selection) for output in outputs]

        stopped = Note(Text("Cancelled."), (Remedy(Text("Try again"), {"action": "retry"}),))
        title = Text("Computing: {what}…", what=outputs[-1].title)
        job = Job(title, done, self._session.report, lambda: done([stopped] * len(slots)), owner=self)
        self._running[slow] = analysis, slots
        self._session.worker.run((id(self), slow), work, job)

    def _withdraw_old_results(self) -> None:
        for slot in self._wanted:
            if not self._is_current(slot):
                slot.stamp = ()
                slot.show_result(WORKING)


def _built(output: Output, analysis: Analysis, view: View, selection: Selection) -> Content | Note:
    """One output failing leaves the rest standing."""
    try:
        if output.follows_selection:
            view = replace(view, select=tuple((selection.rows + 1).tolist()))
        return output.build(analysis, view)
    except Exception as error:
        return described(error)
