"""A report as finished words, grids and figures. Word, PDF and HTML only set it in type. Lengths are in centimetres."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..figures import Figure, Panels
from ..picture import PictureStyle
from ..text import Locale

PAPER_WIDTH, PAPER_HEIGHT, MARGIN = 21.0, 29.7, 2.5
TEXT_WIDTH = PAPER_WIDTH - 2 * MARGIN
# On either side of a cell's text.
PADDING = 0.1
INK, MUTED, ACCENT = "#1c2430", "#4d5563", "#14508f"
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Caption:
    """As in "Table 1", the title under it, and "Note." with the note at the foot."""

    kind: str
    number: int
    title: str
    note_word: str
    note: str


@dataclass(frozen=True)
class Grid:
    """A table that fits on one page. Its first line holds the headings."""

    caption: Caption
    lines: list[list[str]]
    widths: list[float]
    # Which columns hold numbers, and so are aligned on the right.
    numeric: list[bool]
    points: float


@dataclass(frozen=True)
class Picture:
    caption: Caption
    figure: Figure | Panels
    width: float

    def styled(self, style: PictureStyle) -> PictureStyle:
        # Panels one above another would otherwise be taller than the page.
        height = self.width if isinstance(self.figure, Panels) else None
        return replace(style, width=self.width, height=height, title=None)


Block = Heading | Paragraph | Grid | Picture


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    blocks: list[Block]
    locale: Locale


# Gives the file of a figure for the suffix "png", "svg" or "pdf", or that of a document for "pdf". It needs Qt.
Draw = Callable[[Figure | Panels | Document, Locale, str, PictureStyle], bytes]


def printable(text: str) -> str:
    """On one line, and without what XML forbids or what would reverse the text that follows."""
    return _UNPRINTABLE.sub(" ", text)
