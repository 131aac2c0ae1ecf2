"""Naming the components."""

from PySide6.QtWidgets import QLineEdit

from engine.analysis import Analysis
from engine.analysis.components import term
from engine.outputs import reading
from engine.outputs.shapes import strongest
from engine.text import Joined, Text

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
                label(self._clue(analysis, place), size=12, muted=True, wrap=True),
                6,
            ]
        self.accepted.connect(lambda: session.set(names=[field.text().strip() for field in self.fields]))
        self.resize(500, min(110 + 110 * len(self.fields), 600))
        self.finish(column(scrolling(column(*lines, None, spacing=4))), Text("OK"))
        self.fields[0].setFocus()

    @staticmethod
    def _clue(analysis: Analysis, place: int) -> Text:
        """What the component means, and the wording of its strongest items where the file has it."""
        names, descriptions = analysis.sample.variables, analysis.dataset.descriptions
        leaders = [names[at] for at in strongest(abs(analysis.components.loadings[:, place]), 3)]
        wordings = [
            Joined(name, words, separator=": ") for name in leaders if (words := descriptions.get(name, name)) != name
        ]
        return Joined(reading.meaning(analysis, analysis.components, place), *wordings, separator="\n")
