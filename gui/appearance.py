"""The theme in force, and how the standard widgets wear it."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from engine.about import RESOURCES

from .theme import DARK, LIGHT, TEXT_SIZE, Theme
from .theme import font as bundled_font

PROJECTOR_SCALE = 1.25
_ICONS = RESOURCES / "icons"
_theme: Theme | None = None
_scale = 1.0


def theme() -> Theme:
    return _theme or LIGHT


def scale() -> float:
    return _scale


def px(pixels: int) -> int:
    """A length that grows with the type."""
    return round(pixels * _scale)


def font(pixels: int = TEXT_SIZE, *, bold: bool = False, tabular: bool = False) -> QFont:
    return bundled_font(px(pixels), bold=bold, tabular=tabular)


def icon(name: str) -> QIcon:
    return QIcon(str(_ICONS / f"{name}.svg"))


def tone() -> str:
    """It ends the name of an icon that has a version for each theme."""
    return "dark" if _theme is DARK else "light"


def use(choice: str, *, presenting: bool = False) -> None:
    """Wear "light" or "dark", or else follow the system."""
    global _theme, _scale
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = {"light": LIGHT, "dark": DARK}.get(choice, DARK if system_is_dark else LIGHT)
    application = QApplication.instance()
    wanted = chosen, PROJECTOR_SCALE if presenting else 1.0
    if wanted == (_theme, _scale) or not isinstance(application, QApplication):
        return
    _theme, _scale = wanted
    application.setFont(font())
    application.setPalette(_palette(chosen))
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(chosen), icons=_ICONS.as_posix(), tone=tone()))


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.panel), QColor(theme.page))
    role = QPalette.ColorRole
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (theme.page, (role.Base, role.ToolTipBase)),
        (theme.panel, (role.AlternateBase,)),
        (theme.accent_tint, (role.Highlight,)),
        (theme.accent, (role.Link, role.Accent)),
        (theme.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    return palette
