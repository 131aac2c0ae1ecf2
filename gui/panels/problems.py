"""The bar above the page: each problem with its cause, and a button for each remedy."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.problems import Note
from engine.text import Text

from ..language import as_tooltip, shown
from ..session import Session
from ..widgets import button, clear, column, framed, label, row

MOST_SHOWN, MOST_CHARACTERS = 2, 600


class ProblemBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._dismissed: set[str] = set()
        self.messages: list[str] = []
        self._from_analysis: list[tuple[str, Note]] = []
        self._lines = column(spacing=6, margins=(22, 10, 18, 0))
        self.setLayout(self._lines)
        self.hide()
        session.changed.connect(self.sync)
        session.noticed.connect(self.sync)
        self.sync()

    def sync(self) -> None:
        session = self._session
        # The old notes stay while the analysis runs, so that the page does not jump on every change.
        if analysis := session.analysis:
            self._from_analysis = (
                [("problem", analysis.problem)]
                if analysis.problem
                else [("warning", note) for note in analysis.notes if note.warning]
            )
        notes = [
            (topic, note)
            for topic, note in (*reversed(session.notices.items()), *self._from_analysis)
            if topic != "warning" or str(note.text) not in self._dismissed
        ]
        notes = sorted(notes, key=lambda each: each[0] not in ("error", "problem"))[:MOST_SHOWN]
        messages = [shown(note.text) for _, note in notes]
        if messages != self.messages:
            self.messages = messages
            clear(self._lines)
            for topic, note in notes:
                self._lines.addWidget(self._line(topic, note))
            self.setVisible(bool(notes))

    def _line(self, topic: str, note: Note) -> QWidget:
        text = shown(note.text)
        words = label(text if len(text) < MOST_CHARACTERS else text[:MOST_CHARACTERS] + "…", wrap=True)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        remedies = [button(remedy.label, partial(self._session.apply, remedy)) for remedy in note.remedies[:3]]
        for each in remedies:
            each.setToolTip(as_tooltip(each.text().replace("&&", "&")))
            each.setText(each.fontMetrics().elidedText(each.text(), Qt.TextElideMode.ElideMiddle, 280))
        closing = (
            [] if topic == "problem" else [button("×", lambda: self._dismiss(topic, note), "flat", Text("Dismiss"))]
        )
        # Several buttons beside the words would leave them a narrow column.
        crowded = sum(each.sizeHint().width() for each in remedies) > 330
        body = column(words, row(*remedies, None), spacing=6) if crowded else row((words, 1), *remedies)
        return framed(
            row((body, 1), *closing, margins=(14, 7, 8, 7)), "error" if topic in ("error", "problem") else "warning"
        )

    def _dismiss(self, topic: str, note: Note) -> None:
        self._dismissed.add(str(note.text))
        self._session.notify(topic, None)
