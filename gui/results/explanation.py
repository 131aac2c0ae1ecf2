"""The card that explains the chosen cell: its formula, the same with this data's values, and what it means."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from engine.text import Text

from ..appearance import px, theme
from ..language import locale, shown
from ..session import Session
from ..widgets import button, column, label, row, scrolling, styled
from ..worker import Job
from .slot import Slot

if TYPE_CHECKING:
    from engine.teaching import Explanation

    from ..panels.formula import FormulaView

TALLEST = 235


class ExplanationCard(QFrame):
    def __init__(self, session: Session, slots: Mapping[str, Slot], parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._slots = session, slots
        self._asked: object = None
        self.formula: FormulaView | None = None
        self.title, self.meaning = label(bold=True, wrap=True), label(muted=True, wrap=True)
        self.meaning.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._body = column(self.meaning, None, spacing=7, margins=(0, 0, 6, 0))
        closing = button("×", self._dismiss, "link", Text("Dismiss"))
        heading = row((self.title, 1), column(closing, None), margins=(0, 0, 6, 0))
        styled(self, "card").setLayout(column(heading, (scrolling(self._body), 1), spacing=5, margins=(13, 9, 4, 9)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()
        session.shown.connect(self._follow)

    def sizeHint(self) -> QSize:
        return QSize(200, 120)

    def _follow(self) -> None:
        session, cell = self._session, self._session.chosen_cell
        in_view = {slot.key for slot in self._slots.values() if slot.isVisible() and slot.content is not None}
        if not cell or cell[0] not in in_view:
            self._asked = None
            self.hide()
        elif (analysis := session.fitted) and self._asked != (asked := (cell, analysis, view := session.project.view)):
            self._asked = asked

            def work() -> "Explanation | None":
                from engine.teaching import explain

                return explain(cell[0], analysis, view, *cell[1:])

            session.worker.run(id(self), work, Job(None, self._show, session.report, owner=self))

    def _show(self, explanation: "Explanation | None") -> None:
        from ..panels.formula import FormulaView

        self.setVisible(explanation is not None and self._asked is not None)
        if explanation is None:
            return
        if self.formula is None:
            self.formula = FormulaView(theme(), locale(), px(13))
            self._body.insertWidget(0, self.formula)
        self.title.setText(shown(explanation.title))
        self.formula.show_equations(explanation.equations)
        self.meaning.setText(shown(explanation.meaning))
        width = (parent.width() if (parent := self.parentWidget()) else self.width()) - 36
        needed = (
            max(self.title.heightForWidth(width - 16), 22)
            + self.formula.heightForWidth(width)
            + self.meaning.heightForWidth(width)
        )
        self.setFixedHeight(min(needed + 34, px(TALLEST)))

    def _dismiss(self) -> None:
        self._session.chosen_cell = None
        self._session.shown.emit()
