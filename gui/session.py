"""The state of the open work: the history of Projects, the current Analysis and the selection."""

import logging
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit

from engine.analysis import Analysis
from engine.arrays import Ints
from engine.dataset import Dataset
from engine.editing.names import following_components
from engine.editing.rows import signed_like
from engine.problems import Note, Remedy, UserError
from engine.project import Project
from engine.text import Names, Text

from . import preferences
from .worker import Job, Worker

MOST_STEPS = 500
Change = Callable[[Project], Project]
# Its title, the change, and who hears if it fails.
SlowEdit = tuple[Text, Change, Callable[[Exception], object]]


def _nothing() -> Ints:
    return np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Selection:
    """Ids, in rising order."""

    rows: Ints = field(default_factory=_nothing)
    variables: Ints = field(default_factory=_nothing)

    def of(self, kind: str) -> Ints:
        return self.rows if kind == "row" else self.variables


class Session(QObject):
    # Other work took the place of what was open.
    opened = Signal()
    # The project is another one, or its analysis has arrived.
    changed = Signal()
    selected = Signal()
    noticed = Signal()
    # A Text that says that something has been done.
    announced = Signal(object)
    tool_changed = Signal()
    page_wanted = Signal(str)
    output_wanted = Signal(str)
    remedy_wanted = Signal(object)
    # By its key in gui/actions.py.
    action_wanted = Signal(str)
    # What is on screen is other than it was: another page or tab, or a result that has arrived.
    shown = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.selection = Selection()
        # By topic: what the user should know besides the analysis's own notes, such as a file that did not open.
        self.notices: dict[str, Note] = {}
        self.page = "data"
        self.tool: Literal["pan", "box", "lasso"] = "pan"
        # The output whose menu was opened last, which is the one to export.
        self.result_in_hand = ""
        # The user's history, their step in it, their page and their slow edits, while a lesson has the window.
        self._lent: tuple[list[Project], int, str, list[SlowEdit]] | None = None
        # The table cell that was clicked last: the output's key, and the row and column in it.
        self.chosen_cell: tuple[str, int, int] | None = None
        self._history: list[Project] = []
        self._step = -1
        self._gesture: Hashable = None
        self._latest: Analysis | None = None
        # Fitted while its project was being prepared, so the next analysis can reuse it.
        self._spare: Analysis | None = None
        # The last result whose components the user had named.
        self._named: Analysis | None = None
        # Slow edits in the order they were asked for. The first is under way.
        self._waiting: list[SlowEdit] = []
        # The table that the selection's ids belong to.
        self._selected_in: Dataset | None = None

    @property
    def is_open(self) -> bool:
        return bool(self._history)

    @property
    def project(self) -> Project:
        return self._history[self._step]

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    @property
    def is_lent(self) -> bool:
        return self._lent is not None

    @property
    def own_project(self) -> Project | None:
        """The user's work, even during a lesson."""
        history, step = self._lent[:2] if self._lent else (self._history, self._step)
        return history[step] if history else None

    @property
    def analysis(self) -> Analysis | None:
        """That of the current project, or None while it is being computed. It is never a stale one."""
        return self._latest if self._latest and self._latest.is_of(self.project) else None

    @property
    def fitted(self) -> Analysis | None:
        """The analysis, if it has arrived and has a result."""
        return analysis if (analysis := self.analysis) and not analysis.problem else None

    @property
    def can_undo(self) -> bool:
        return self._step > 0 or bool(self._waiting)

    @property
    def can_redo(self) -> bool:
        return self._step < len(self._history) - 1

    def open(self, project: Project | None, page: str = "data") -> None:
        """Start afresh on this project, or on none."""
        self._lent, self.page = None, page
        self._begin([project] if project else [], 0 if project else -1)

    def lend(self, project: Project) -> None:
        """Show another project for a while. The user's work waits as it is, undo history and all."""
        self.finish_typing()
        self.worker.drop("open")
        self._lent = self._lent or (self._history, self._step, self.page, self._waiting)
        self._begin([project], 0)

    def take_back(self) -> None:
        if lent := self._lent:
            self.finish_typing()
            self._lent, self.page = None, lent[2]
            self._begin(*lent[:2])
            self._waiting = lent[3]
            self._edit_next()

    def finish_typing(self) -> None:
        """A cell or a field hands over what was typed when it loses the focus, which a shortcut does not take."""
        if isinstance(field := QApplication.focusWidget(), QLineEdit | QAbstractSpinBox):
            holder = field.parentWidget()
            field.clearFocus()
            (field if field.isVisible() or not holder else holder).setFocus()

    def _begin(self, history: list[Project], step: int) -> None:
        self._history, self._step, self._waiting = history, step, []
        self._latest = self._spare = self._named = self._gesture = self._selected_in = None
        self.selection, self.chosen_cell = Selection(), None
        for channel in ("analysis", "edit", "search"):
            self.worker.drop(channel)
        self.notices = {topic: note for topic, note in self.notices.items() if topic == "recovery"}
        self.opened.emit()
        self._follow()

    def change(self, project: Project, gesture: Hashable = None) -> None:
        """The one door for every change. Changes in a row with the same gesture, such as a drag, undo as one."""
        if project == self.project:
            return
        if gesture is None or gesture != self._gesture:
            self._step += 1
        self._gesture = gesture
        self.notices.pop("error", None)
        self._history[self._step :] = [project]
        if self._step > MOST_STEPS:
            del self._history[0]
            self._step -= 1
        self._follow()

    def set(self, gesture: Hashable = None, /, **options: object) -> None:
        """Change settings or the view, by the names of their options."""
        self.edit(lambda project: project.with_options(options), gesture)

    def set_view(self, gesture: Hashable = None, /, **fields: object) -> None:
        """Change the view's fields as they are, which unlike `set` can clear one to None."""
        self.change(replace(self.project, view=replace(self.project.view, **fields)), gesture)  # type: ignore[arg-type]

    def edit(self, change: Change, gesture: Hashable = None) -> None:
        try:
            self.change(change(self.project), gesture)
        except UserError as error:
            self.report(error)

    def edit_slowly(self, title: Text, change: Change, failed: Callable[[Exception], object] | None = None) -> None:
        """Like `edit`, in the background and in turn. If the project changes meanwhile, it is made on the newer one."""
        self.finish_typing()
        self._waiting.append((title, change, failed or self.report))
        if len(self._waiting) == 1:
            self._edit_next()

    def edit_rows(self, change: Change) -> None:
        """Like `edit_slowly`, for a change in which rows are analysed. The components keep their signs."""

        def steadily(project: Project) -> Project:
            known = self._latest
            earlier = known if known and known.is_of(project) else Analysis(project, known).settle()
            project = change(project)
            analysis = self._spare = Analysis(project, earlier).settle()
            return project if earlier.problem or analysis.problem else signed_like(project, analysis, earlier)

        self.edit_slowly(Text("Analysing…"), steadily)

    def _edit_next(self) -> None:
        if not self._waiting:
            self.worker.drop("edit")
            return
        before, (title, change, failed) = self.project, self._waiting[0]

        def finish(answer: Callable[[], object]) -> None:
            try:
                if self.project is before:
                    del self._waiting[0]
                    answer()
            finally:
                self._edit_next()

        job = Job(
            title,
            lambda after: finish(lambda: self.change(after)),
            lambda error: finish(lambda: failed(error)),
            self._waiting.clear,
        )
        self.worker.run("edit", lambda: change(before), job)

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> None:
        """The last thing that the user did, which may not have been carried out yet."""
        if not self._waiting:
            self._go(self._step - 1)
            return
        self._waiting.pop()
        if not self._waiting:
            self.worker.drop("edit")

    def redo(self) -> None:
        self._go(self._step + 1)

    def select(self, kind: str, ids: Ints, add: bool = False) -> None:
        """With `add`, the ids join the selection, or leave it if they are all in it."""
        chosen = np.zeros(self._count(kind), dtype=bool)
        if add:
            chosen[self.selection.of(kind)] = True
        ids = ids[(ids >= 0) & (ids < len(chosen))]
        chosen[ids] = not (add and chosen[ids].all())
        kept = self.selection if add else Selection()
        self.set_selection(replace(kept, **{"rows" if kind == "row" else "variables": np.flatnonzero(chosen)}))

    def set_selection(self, selection: Selection) -> None:
        self.selection = selection
        self.selected.emit()

    def stop_or_deselect(self) -> None:
        if not self.worker.stop_computing():
            self.chosen_cell = None
            self.set_selection(Selection())

    def apply(self, remedy: Remedy) -> None:
        self.remedy_wanted.emit(remedy)

    def use_tool(self, tool: str) -> None:
        self.tool = tool  # type: ignore[assignment]
        self.tool_changed.emit()

    def notify(self, topic: str, note: Note | None) -> None:
        self.notices.pop(topic, None)
        if note:
            self.notices[topic] = note
        self.noticed.emit()

    def report(self, error: BaseException) -> None:
        self.notify("error", described(error))

    def _count(self, kind: str) -> int:
        return self.project.dataset.row_count if kind == "row" else len(self.project.dataset.columns)

    def _go(self, step: int) -> None:
        if 0 <= step < len(self._history):
            self._step, self._gesture, self._named = step, None, None
            self.notices.pop("names", None)
            self._follow()

    def _follow(self) -> None:
        earlier, self._selected_in = self._selected_in, self.project.dataset if self.is_open else None
        if earlier and self._selected_in and not earlier.is_laid_out_like(self._selected_in):
            self.chosen_cell = None
            self.set_selection(Selection())
        if self.analysis or not self.is_open:
            self.worker.drop("analysis")
            self._named = self._named or (self.fitted if self.is_open and any(self.project.settings.names) else None)
        else:
            analysis, self._spare = Analysis(self.project, self._spare or self._latest), None
            job = Job(Text("Analysing…"), self._arrived, lambda error: self._failed(analysis, error), self._abandon)
            self.worker.run("analysis", analysis.settle, job)
        self.changed.emit()

    def _arrived(self, analysis: Analysis) -> None:
        self._latest = analysis
        if not analysis.problem:
            earlier, self._named = self._named, analysis if any(analysis.settings.names) else None
            if earlier and earlier.settings.names == analysis.settings.names:
                self._carry_names(analysis, earlier)
        self._follow()

    def _carry_names(self, analysis: Analysis, earlier: Analysis) -> None:
        """As a part of the step that changed the components, so that one Undo takes back both."""
        self._history[self._step], lost = following_components(self.project, analysis, earlier)
        text = Text(
            "The components are no longer those that you named, so these names were removed: {names}.",
            names=Names(lost),
        )
        self.notify("names", Note(text, (Remedy(Text("Undo"), {"action": "undo"}),)) if lost else None)

    def _failed(self, analysis: Analysis, error: Exception) -> None:
        analysis.problem = described(error)
        self._arrived(analysis)

    def _abandon(self) -> None:
        """After Cancel, go back to the settings whose result is known. An edit to the data is never taken back so."""
        latest = self._latest if self._latest and self._latest.dataset is self.project.dataset else None
        known = [step for step, project in enumerate(self._history) if latest and latest.is_of(project)]
        if known:
            self._go(min(known, key=lambda step: abs(step - self._step)))
        else:
            retry = Remedy(Text("Try again"), {"action": "retry"})
            stopped = UserError(Text("The analysis was cancelled."), retry)
            self._failed(Analysis(self.project), stopped)

    def retry(self) -> None:
        self._latest = None
        self._follow()


def described(error: BaseException) -> Note:
    """Any error in words. One that nobody expected is logged too."""
    if isinstance(error, UserError):
        return error.note
    if isinstance(error, MemoryError):
        return Note(Text("There is not enough free memory for this. Close other programs, or use fewer columns."))
    logging.error("Unexpected error", exc_info=error)
    return Note(
        Text(
            "Something unexpected went wrong ({cause}). Your work is still open. The details are in {log}.",
            cause=f"{type(error).__name__}: {error}"[:200],
            log=str(preferences.data_folder() / preferences.LOG),
        )
    )
