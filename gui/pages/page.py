"""What every page has: a headline, a sentence that reads the result, a row of controls, and slots for outputs."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from engine.analysis import Analysis
from engine.outputs import CATALOGUE
from engine.problems import Note
from engine.text import Text

from ..results.explanation import ExplanationCard
from ..results.loader import Loader
from ..results.slot import LiveWords, Message, Slot, WordsSlot
from ..results.table import TableSlot
from ..results.tabs import Tabs
from ..session import Session
from ..widgets import Part, column, framed, label
from .strip import Strip

UNSETTLED = Note(Text("There is nothing to show until the problem above is settled."))


class Page(QWidget):
    key: ClassVar[str]
    # Without a fitted analysis most pages have nothing to show.
    needs_fit: ClassVar[bool] = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.slots: dict[str, Slot] = {}
        self.all_tabs: list[Tabs] = []
        self.lead = self.place(LiveWords(session, f"{self.key}-lead", lines=3, muted=True))
        self.explanation = ExplanationCard(session, self.slots, self)
        self.message = Message(session)
        self._loader = Loader(session, self)
        self._stack = QStackedLayout()
        self._refreshing = False
        session.changed.connect(self.refresh)
        session.selected.connect(self.refresh)

    def compose(self, controls: Sequence[Part], body: QLayout) -> None:
        self._controls = Strip(controls)
        self.headline = label(self.lead.output.title, size=20, bold=True)
        self.setLayout(
            column(
                column(self.headline, self.lead, spacing=5),
                self._controls,
                (self._stack, 1),
                spacing=10,
                margins=(22, 14, 18, 10),
            )
        )
        self._stack.addWidget(framed(body))
        self._stack.addWidget(self.message)

    def place(self, slot: Slot) -> Slot:
        self.slots[slot.key] = slot
        return slot

    def slot(self, key: str, *, twin: bool = False) -> Slot:
        """Made when first asked for. A twin is a second slot for an output that may be in view twice."""
        name, kind = f"{key} twin" if twin else key, CATALOGUE[key].kind
        if name not in self.slots:
            if kind == "figure":
                # pyqtgraph is slow to import, and the first screen has no plot.
                from ..results.figure import FigureSlot

                self.slots[name] = FigureSlot(self.session, key)
            else:
                self.slots[name] = (TableSlot if kind == "table" else WordsSlot)(self.session, key)
            self.wire(self.slots[name])
        return self.slots[name]

    def tabs(self, *keys: str, heading: bool = False, twins: bool = False) -> Tabs:
        tabs = Tabs(keys, partial(self.slot, twin=twins), heading=heading)
        tabs.switched.connect(self.refresh)
        self.all_tabs.append(tabs)
        return tabs

    def wire(self, slot: Slot) -> None:
        """Connect what is particular to this page, on a slot that has just been made."""

    def sync(self, analysis: Analysis) -> None:
        """Make the controls show the project."""

    def stay_for_explanations(self) -> None:
        """Make a click on a cell explain it, where it would lead to another page."""

    def has(self, key: str) -> bool:
        return key in self.slots or any(key in tabs.keys for tabs in self.all_tabs)

    def bring_forward(self, key: str) -> None:
        for tabs in self.all_tabs:
            if key in tabs.keys:
                tabs.choose(key)
                return

    def visible_slots(self) -> list[Slot]:
        return [slot for slot in self.slots.values() if slot.isVisibleTo(self)] if self.isVisible() else []

    def obstacle(self, analysis: Analysis) -> Note | None:
        """Why the whole page has nothing to show."""
        if analysis.problem and self.needs_fit:
            return UNSETTLED
        reason = self.lead.output.withheld(analysis)
        return Note(reason) if reason else None

    def refresh(self) -> None:
        if self._refreshing or not self.session.is_open:
            return
        self._refreshing = True
        try:
            analysis = self.session.analysis
            if analysis and self.isVisible():
                self._arrange(analysis)
        finally:
            self._refreshing = False
        visible = self.visible_slots()
        for slot in self.slots.values():
            # Out of sight, an old result would hold its data in memory, and flash by when shown again.
            if slot not in visible and slot.stamp and slot.stamp[:2] != (analysis, self.session.project.view):
                slot.stamp = ()
                slot.show_result(None)
        self._loader.keep_current(visible)
        if self.isVisible():
            self.session.shown.emit()

    def prepare(self) -> None:
        """Make the slots that a first visit will show."""
        if (analysis := self.session.fitted) and not self.obstacle(analysis):
            for tabs in self.all_tabs:
                tabs.offer(analysis)
        self.ensurePolished()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        QTimer.singleShot(0, self, self.refresh)

    def _arrange(self, analysis: Analysis) -> None:
        obstacle = self.obstacle(analysis)
        self.message.show_note(obstacle)
        self._stack.setCurrentIndex(obstacle is not None)
        self._controls.setEnabled(obstacle is not UNSETTLED)
        if obstacle is not UNSETTLED:
            self.sync(analysis)
            self._controls.wrap()
        if obstacle is None:
            for tabs in self.all_tabs:
                tabs.offer(analysis)
