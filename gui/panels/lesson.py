"""The guided lesson. It works on a copy, so the user's own work is as they left it when it ends."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from engine.examples import EXAMPLES
from engine.project import Project
from engine.teaching import lesson
from engine.teaching.lesson import LessonState, Solution
from engine.text import Text

from ..language import locale, shown, tr
from ..results.table import TableSlot
from ..session import Selection, Session
from ..widgets import Picker, button, column, framed, label, row, scrolling
from ..worker import Job
from ..workspace import Workspace


class Course:
    """Where the user is in the lesson. It outlives the panel, which is made anew when the language changes."""

    def __init__(self, session: Session) -> None:
        self.session, self.steps = session, lesson.steps(locale().language)
        self.place, self.on_own_data = 0, False
        self.done: set[int] = set()
        self._start: Project | None = None

    def start(self, *, on_own_data: bool) -> None:
        own = self.session.own_project if on_own_data else None
        self._start = replace(own, new_rows=None) if own else EXAMPLES["worked-example"].open(locale())
        self.on_own_data, self.done = own is not None, set()
        self.session.lend(self._start)
        self.enter(self.place)

    def enter(self, place: int) -> None:
        self.place, step, session = place, self.steps[place], self.session
        session.chosen_cell = None
        if self._start:
            session.change(self._start.with_options(step.options))
        session.set_selection(Selection())
        session.page_wanted.emit(step.page)
        for key in step.show:
            session.output_wanted.emit(key)

    def panel(self, workspace: Callable[[], Workspace]) -> "LessonPanel":
        steps = lesson.steps(locale().language)
        self.steps, self.place = steps, min(self.place, len(steps) - 1)
        return LessonPanel(self, workspace)


class LessonPanel(QFrame):
    def __init__(self, course: Course, workspace: Callable[[], Workspace]) -> None:
        super().__init__()
        self._course, self._session, self._workspace = course, course.session, workspace
        self._solution: Solution | None = None
        self._cell_to_choose: tuple[str, int, int] | None = None
        self.data = Picker(
            Text("Data"), lambda own: QTimer.singleShot(0, self, lambda: course.start(on_own_data=own)), named=True
        )
        choices: dict[object, Text] = {False: EXAMPLES["worked-example"].title, True: Text("My data")}
        self.data.offer(choices, course.on_own_data)
        self.count = label(size=12, muted=True)
        self.title = label(size=16, bold=True, wrap=True)
        self.words = label(wrap=True)
        self.bar = QProgressBar(textVisible=False, maximum=len(course.steps))
        self.task, self.verdict = label(wrap=True), label(bold=True)
        self.show_me = button(Text("Show me"), self._solve, "link")
        self._task_card = framed(
            column(row(self.verdict, None, self.show_me), self.task, spacing=3, margins=(11, 7, 11, 9)), "task"
        )
        self.back = button(Text("Back"), lambda: course.enter(course.place - 1))
        self.forward = button(Text("Next"), self._go_on, "primary")
        self._reading = scrolling(column(self.title, self.words, None, spacing=7, margins=(0, 0, 6, 0)))
        steps = row(self.back, None, self.count, None, self.forward)
        self.setLayout(
            column(self.data, self.bar, (self._reading, 1), self._task_card, steps, spacing=9, margins=(14, 12, 10, 10))
        )
        self.data.setVisible(course.session.own_project is not None)
        self._session.shown.connect(self._follow)

    def _go_on(self) -> None:
        if self._course.place + 1 < len(self._course.steps):
            self._course.enter(self._course.place + 1)
        else:
            self._session.action_wanted.emit("lesson")

    def _follow(self) -> None:
        course, session = self._course, self._session
        if not self.isVisible() or not (analysis := session.analysis):
            return
        place = course.place
        step = course.steps[course.place]
        language = locale()
        slots = self._workspace().page.visible_slots()
        # A click on a matrix is to explain the cell here, not to leave for the Geometry page.
        self._workspace().page.stay_for_explanations()
        cell = self._cell_to_choose
        for slot in slots:
            if cell and slot.key == cell[0] and isinstance(slot, TableSlot) and slot.content is not None:
                self._cell_to_choose = None
                slot.table.choose_cell(*cell[1:])
        keys, selection = frozenset(slot.key for slot in slots), session.selection
        rows = frozenset(selection.rows[:100].tolist())
        state = LessonState(analysis, session.project.view, keys, rows, session.chosen_cell)

        def done(result: tuple[str, str, bool, Solution | None]) -> None:
            if place == course.place:
                self._show(*result)

        def work() -> tuple[str, str, bool, Solution | None]:
            return (
                step.text(state, language),
                step.task_text(state, language),
                step.is_done(state),
                step.solution(state),
            )

        session.worker.run("lesson", work, Job(None, done, session.report, owner=self))

    def _show(self, words: str, task: str, is_done: bool, solution: Solution | None) -> None:
        course, place = self._course, self._course.place
        if self.bar.value() != place + 1:
            self._reading.verticalScrollBar().setValue(0)
            for option in solution.options if solution else ():
                self._workspace().settings.reveal(option)
        if is_done:
            course.done.add(place)
        self._solution, achieved = solution, place in course.done
        self.bar.setValue(place + 1)
        self.count.setText(tr("{step} of {count}", step=place + 1, count=len(course.steps)))
        self.title.setText(course.steps[place].title)
        self.words.setText(words)
        self.task.setText(task)
        self._task_card.setVisible(bool(task))
        self.verdict.setText(shown(Text("✓ Done") if achieved else Text("Your turn")))
        self.show_me.setVisible(not achieved)
        self.back.setEnabled(place > 0)
        self.forward.setText(tr("Next") if place + 1 < len(course.steps) else tr("Finish"))

    def _solve(self) -> None:
        if solution := self._solution:
            self._cell_to_choose = solution.cell
            self._session.set(**solution.options)
            for key in solution.show:
                self._session.output_wanted.emit(key)
            if solution.rows:
                self._session.select("row", np.array(solution.rows))
            self._follow()
