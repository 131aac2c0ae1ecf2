"""What the window shows with nothing open."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from engine.examples import EXAMPLES, Example
from engine.text import Text

from .. import preferences
from ..files import Files
from ..language import as_tooltip, shown
from ..widgets import Part, button, column, framed, label, logo, row

WIDTH = 900


class Welcome(QWidget):
    def __init__(self, files: Files, trigger: Callable[[str], object]) -> None:
        super().__init__()
        title = column(
            label("Eigenscope", size=26, bold=True),
            label(Text("Principal component analysis that you can see."), muted=True),
            spacing=0,
        )
        self.buttons = {
            key: button(text, partial(trigger, key), look)
            for key, text, look in (
                ("open", Text("Open a file…"), "primary"),
                ("paste", Text("Paste a table"), ""),
                ("type", Text("Type a table…"), ""),
            )
        }
        drop = column(
            row(None, label(Text("Drop a data file here"), size=17, bold=True), None),
            row(
                None,
                label(
                    Text("CSV and text, Excel, OpenDocument, SPSS, Stata, SAS, or an Eigenscope project"), muted=True
                ),
                None,
            ),
            8,
            row(None, *self.buttons.values(), None),
            margins=(24, 34, 24, 34),
        )
        self.examples = {key: _tile(example, files) for key, example in EXAMPLES.items()}
        self.recent = [
            button(path.name[:60], partial(files.open_path, path), "link") for path in preferences.recent_files()[:6]
        ]
        for link, path in zip(self.recent, preferences.recent_files(), strict=False):
            link.setToolTip(as_tooltip(str(path)))
        lists = (column(*(row(link, None) for link in self.recent[start::2]), None, spacing=3) for start in range(2))
        recent: list[Part] = (
            [6, label(Text("Recent files"), bold=True), row(*((each, 1) for each in lists))] if self.recent else []
        )
        tiles = row(*((tile, 1) for tile in self.examples.values()), spacing=10)
        body = framed(
            column(
                row(logo(56), title, None, spacing=14),
                8,
                framed(drop, "drop"),
                8,
                label(Text("Or start with an example"), bold=True),
                tiles,
                *recent,
                spacing=10,
            )
        )
        body.setMaximumWidth(WIDTH)
        self.setLayout(column(None, row(None, (body, 30), None), None, 30, margins=(20, 10, 20, 0)))


def _tile(example: Example, files: Files) -> QPushButton:
    tile = button("", lambda: files.open_example(example.key), "tile")
    tile.setAccessibleName(shown(example.title))
    tile.setCursor(Qt.CursorShape.PointingHandCursor)
    tile.setLayout(
        column(
            label(example.title, bold=True),
            label(example.description, size=12, muted=True, wrap=True),
            None,
            spacing=4,
            margins=(13, 12, 10, 6),
        )
    )
    return tile
