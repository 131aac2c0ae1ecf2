"""Naming the components."""

from PySide6.QtWidgets import QLineEdit

from engine.analysis.components import term
from engine.outputs import reading
from engine.text import Text

from ..session import Session
from ..widgets import Part, column, label, row, scrolling
from .prompts import Dialog

MOST_NAMED = 30


class NamesDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(Text("Name the components"))
        if not (analysis := session.fitted):
            return
        shown, given = analysis.components, dict(enumerate(analysis.settings.names))
        self.fields = [
            QLineEdit(given.get(place, ""), maxLength=60)
            for place in range(min(max(analysis.kept, len(given), 2), shown.count, MOST_NAMED))
        ]
        lines: list[Part] = []
        for place, field in enumerate(self.fields):
            short = label(term(place + 1, rotated=place < shown.rotated), bold=True)
            field.setAccessibleName(short.text())
            lines += [
                row(short, field),
                label(reading.meaning(analysis, shown, place), size=12, muted=True, wrap=True),
                6,
            ]
        self.accepted.connect(lambda: session.set(names=[field.text().strip() for field in self.fields]))
        self.resize(500, min(110 + 84 * len(self.fields), 600))
        self.finish(column(scrolling(column(*lines, None, spacing=4))), Text("OK"))
        self.fields[0].setFocus()
