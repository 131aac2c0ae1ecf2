"""Words and numbers for people: English templates that are translated and formatted when shown.

A plain `str` is always the user's own text, and is never translated or interpreted.
"""

import math
import re
import string
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real

from .about import RESOURCES

# In a threshold that a template spells out, such as 0.5.
_FRACTION_POINT = re.compile(r"(?<=\b0)\.(?=\d)")
LANGUAGES = {"en": "English", "es": "Español"}


class Text:
    """An English template in `str.format` syntax, and its arguments. Write the template as a literal."""

    __slots__ = ("arguments", "template")

    def __init__(self, template: str, /, **arguments: object) -> None:
        self.template = template
        self.arguments = arguments

    def render(self, locale: "Locale") -> str:
        template = _catalogue(locale.language).get(self.template, self.template)
        if locale.decimal != ".":
            template = _FRACTION_POINT.sub(locale.decimal, template)
        return _Formatter(locale).vformat(template, (), self.arguments)

    def __str__(self) -> str:
        return self.render(ENGLISH)

    def __repr__(self) -> str:
        return f"Text({str(self)!r})"


Label = Text | str | int


class Plural(Text):
    """One of two templates, chosen by the argument `n`. English and Spanish share the rule."""

    def __init__(self, one: str, many: str, /, *, n: int, **arguments: object) -> None:
        super().__init__(one if n == 1 else many, n=n, **arguments)


class Term(Text):
    """A row or column heading, with the untranslated key under which programs find it."""

    __slots__ = ("key",)

    def __init__(self, key: str, shown: Label) -> None:
        Text.__init__(self, "{shown}", shown=shown)
        self.key = key


class Joined(Text):
    """Several texts in a row, such as the sentences of a paragraph. Empty ones are skipped."""

    __slots__ = ("parts", "separator")

    def __init__(self, *parts: Label | None, separator: str = " ") -> None:
        self.parts, self.separator = [part for part in parts if part is not None and part != ""], separator

    def render(self, locale: "Locale") -> str:
        return self.separator.join(map(locale.text, self.parts))


class Names(Text):
    """A list in running text: "a, b and c", or "a, b and 7 more"."""

    __slots__ = ("rest", "shown")

    def __init__(self, names: Sequence[Label], most: int = 6, total: int | None = None) -> None:
        self.shown = list(names[:most])
        self.rest = (len(names) if total is None else total) - len(self.shown)

    def render(self, locale: "Locale") -> str:
        words = [locale.text(name) for name in self.shown]
        if self.rest:
            words.append(Text("{n} more", n=self.rest).render(locale))
        if len(words) < 2:
            return "".join(words)
        first, last = ", ".join(words[:-1]), words[-1]
        if locale.language == "es" and last.lower().startswith(("i", "í", "hi")) and not last.lower().startswith("hie"):
            return f"{first} e {last}"
        return Text("{first} and {last}", first=first, last=last).render(locale)


class Number(Text):
    """A number standing alone, in a `format` specification such as ".2f"."""

    __slots__ = ("spec", "value")

    def __init__(self, value: float, spec: str = "") -> None:
        self.value, self.spec = value, spec

    def render(self, locale: "Locale") -> str:
        return locale.number(self.value, self.spec)


@dataclass(frozen=True)
class Locale:
    """A language and a decimal mark. They are separate because Mexico and Spain share one and not the other."""

    language: str = "en"
    decimal: str = "."

    def text(self, label: Label) -> str:
        return label.render(self) if isinstance(label, Text) else str(label)

    def number(self, value: float, spec: str = "") -> str:
        """Format for reading. With no `spec`: whole numbers in full, others to four or more significant digits."""
        if math.isnan(value):
            return "–"
        if isinstance(value, Integral) and not spec:
            shown = f"{value:,}".replace(",", "\N{NARROW NO-BREAK SPACE}") if abs(value) >= 10_000 else str(value)
        else:
            shown = format(float(value), "z" + (spec or (".0f" if 1e4 <= abs(value) < 1e12 else ".4g")))
        return shown.replace("-", "−").replace(".", self.decimal)


ENGLISH = Locale()


def key_of(label: Label) -> str | int:
    """How a heading is spelled for programs, in any language."""
    if isinstance(label, Term):
        return label.key
    return str(label) if isinstance(label, Text | str) else int(label)


def folded(text: str) -> str:
    """Without case or accents, for searching and sorting."""
    if text.isascii():
        return text.lower()
    return "".join(char for char in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(char))


class _Formatter(string.Formatter):
    def __init__(self, locale: Locale) -> None:
        self._locale = locale

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, Text):
            return value.render(self._locale)
        if isinstance(value, Real):
            return self._locale.number(value, format_spec)  # type: ignore[arg-type]
        return str(value)


@cache
def _catalogue(language: str) -> Mapping[str, str]:
    if language == "en":
        return {}
    import polib

    files = sorted((RESOURCES / "locale" / language).glob("*.po"))
    return {entry.msgid: entry.msgstr for file in files for entry in polib.pofile(str(file), encoding="utf-8")}
