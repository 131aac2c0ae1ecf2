"""The ordered list of preparation steps."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from engine.settings import STEPS, step_name, step_numbers
from engine.text import Text

from ..dialogs.prompts import Dialog, form, whole_box
from ..session import Session
from ..widgets import add_entry, button, clear, column, framed, label, menu_button, row

# The least and the most that each of a step's numbers can be.
NUMBERS = {
    "savgol": ((Text("Window (odd)"), 3, 999), (Text("Degree"), 0, 10), (Text("Derivative"), 0, 4)),
    "top": ((Text("Columns to keep"), 2, 10**6),),
}


class StepList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._steps = session, tuple[str, ...]()
        self._lines = column(spacing=4)
        self.add = menu_button(Text("Add a step"), self._fill_menu)
        self.picture = button(Text("See before and after"), lambda: session.output_wanted.emit("preparation"), "link")
        self.setLayout(column(self._lines, self.add, self.picture, spacing=6))

    def sync(self) -> None:
        steps = self._session.project.settings.prepare
        self.picture.setVisible(bool(steps))
        if steps == self._steps:
            return
        self._steps = steps
        clear(self._lines)
        for place, step in enumerate(steps):
            more = menu_button("⋯", partial(self._fill_step_menu, place), "flat", Text("Change this step"))
            self._lines.addWidget(
                framed(row(label(f"{place + 1}.", muted=True), (label(step_name(step), wrap=True), 1), more, spacing=4))
            )

    def _fill_menu(self, menu: QMenu) -> None:
        for key, name in STEPS.items():
            add_entry(menu, name, partial(self._put, len(self._steps), key))

    def _fill_step_menu(self, place: int, menu: QMenu) -> None:
        steps = self._steps

        def move(to: int) -> None:
            others = [*steps[:place], *steps[place + 1 :]]
            self._session.set(prepare=[*others[:to], steps[place], *others[to:]])

        add_entry(menu, Text("Edit…"), lambda: self._put(place, steps[place]), enabled=":" in steps[place])
        add_entry(menu, Text("Move up"), lambda: move(place - 1), enabled=place > 0)
        add_entry(menu, Text("Move down"), lambda: move(place + 1), enabled=place < len(steps) - 1)
        add_entry(menu, Text("Remove the step"), lambda: self._session.set(prepare=steps[:place] + steps[place + 1 :]))

    def _put(self, place: int, step: str) -> None:
        """In place of the step that is there, after asking for its numbers if it has any."""
        steps, name = self._steps, step.split(":")[0]

        def use(spelling: str) -> None:
            self._session.set(prepare=[*steps[:place], spelling, *steps[place + 1 :]])

        if name not in NUMBERS:
            use(step)
            return
        boxes = {
            text: whole_box(value, least, most)
            for (text, least, most), value in zip(NUMBERS[name], step_numbers(step), strict=True)
        }
        dialog = Dialog(STEPS[name])
        problem = label(
            Text("The window must be odd and larger than the degree, and the derivative no larger than the degree."),
            muted=True,
            wrap=True,
        )

        def spelled() -> str:
            return ":".join([name, *(str(box.value()) for box in boxes.values())])

        def check() -> None:
            dialog.go.setEnabled(bool(step_numbers(spelled())))

        for box in boxes.values():
            box.setKeyboardTracking(True)
            box.valueChanged.connect(check)
        dialog.accepted.connect(lambda: use(spelled()))
        dialog.setMinimumWidth(340)
        dialog.finish(column(form(boxes), *[problem] * (name == "savgol")), Text("OK"))
