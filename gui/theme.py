"""The colours and the font, in light and dark."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QColor, QFont, QFontDatabase

from engine.about import RESOURCES
from engine.figures import Ink

TEXT_SIZE = 13


@dataclass(frozen=True)
class Theme:
    page: str
    panel: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_tint: str
    on_accent: str
    signal: str
    extra: str
    warning_tint: str
    error_tint: str
    # After Okabe and Ito's colour-blind-safe set. Groups differ by marker too.
    groups: tuple[str, ...]

    def colour(self, ink: Ink | int) -> QColor:
        return QColor(getattr(self, ink.name.lower()) if isinstance(ink, Ink) else self.groups[ink % len(self.groups)])


LIGHT = Theme(
    page="#ffffff",
    panel="#f5f6f8",
    border="#dcdfe4",
    text="#1c2430",
    muted="#646d7c",
    faint="#b4bac4",
    accent="#0b6bcb",
    accent_tint="#e1edfb",
    on_accent="#ffffff",
    signal="#d55e00",
    extra="#8e44ad",
    warning_tint="#fff5e0",
    error_tint="#fdecea",
    groups=(
        "#0072b2",
        "#e69f00",
        "#009e73",
        "#cc79a7",
        "#d55e00",
        "#56b4e9",
        "#6b4c9a",
        "#8c6d31",
        "#444b57",
        "#a6a200",
    ),
)
DARK = Theme(
    page="#171b21",
    panel="#1f242c",
    border="#363d48",
    text="#e6e9ee",
    muted="#9ba4b2",
    faint="#5b6472",
    accent="#5aa9f7",
    accent_tint="#1e3650",
    on_accent="#0c1622",
    signal="#ff8b3d",
    extra="#c792ea",
    warning_tint="#3a3018",
    error_tint="#44221f",
    groups=(
        "#4fa8e0",
        "#f0b429",
        "#2fc79b",
        "#e39bc4",
        "#ff8b3d",
        "#a5dcfa",
        "#a98be0",
        "#c9a66b",
        "#c5cbd5",
        "#e4dd4b",
    ),
)


@cache
def _family() -> str:
    handles = [QFontDatabase.addApplicationFont(str(file)) for file in sorted((RESOURCES / "fonts").glob("*.otf"))]
    return QFontDatabase.applicationFontFamilies(handles[0])[0]


def font(pixels: int = TEXT_SIZE, *, bold: bool = False, tabular: bool = False) -> QFont:
    """The bundled font. Tabular digits are equally wide, so numbers line up and hold still as they change."""
    chosen = QFont(_family())
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    chosen.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    # Inter's contextual forms would turn a typed "2x3" into "2×3" and "->" into an arrow.
    chosen.setFeature(QFont.Tag("calt"), 0)
    if tabular:
        chosen.setFeature(QFont.Tag("tnum"), 1)
    return chosen
