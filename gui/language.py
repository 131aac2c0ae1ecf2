"""The language of the window. Widgets read it as they are made, and the window is rebuilt when it changes."""

import html

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from engine.text import LANGUAGES, Label, Locale, Text

_locale = Locale()
_qt_words = QTranslator()


def locale() -> Locale:
    return _locale


def use(language: str) -> None:
    """Speak this language, or else the system's. The decimal mark follows the system's region either way."""
    global _locale
    system = QLocale()
    candidates = [language, *(name[:2] for name in system.uiLanguages()), "en"]
    _locale = Locale(
        next(code for code in candidates if code in LANGUAGES), "," if system.decimalPoint() == "," else "."
    )
    QCoreApplication.removeTranslator(_qt_words)
    if _qt_words.load(f"qtbase_{_locale.language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        QCoreApplication.installTranslator(_qt_words)


def tr(template: str, /, **arguments: object) -> str:
    return Text(template, **arguments).render(_locale)


def shown(label: Label) -> str:
    return _locale.text(label)


def on_button(label: Label) -> str:
    """For buttons and menus, where a lone & would mark a shortcut."""
    return shown(label).replace("&", "&&")


def as_tooltip(label: Label) -> str:
    """Tooltips are HTML, in which a name such as pH<7 would be lost."""
    return f"<p>{html.escape(shown(label))}</p>".replace("\n", "<br>")
