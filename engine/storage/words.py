"""Texts and notes as JSON, so that they are still translated after they have been saved."""

import re
import string
from collections import Counter
from numbers import Integral, Real
from typing import Any

from ..problems import Note, Remedy
from ..text import LANGUAGES, Joined, Label, Locale, Names, Number, Term, Text
from .members import checked

# No width, which could ask for a gigabyte of spaces, and no nested field.
_SPEC = re.compile(r"\+?(\.\d\d?)?[efg%]?")
# A template may repeat an argument, which may repeat its own: these bound what a few bytes can grow into.
_MOST_COPIES, _DEEPEST, _LONGEST_SEPARATOR = 8, 10, 8


def stored_text(text: object) -> object:
    match text:
        case Joined():
            return {"joined": [stored_text(part) for part in text.parts], "separator": text.separator}
        case Names():
            return {"names": [stored_text(name) for name in text.shown], "more": text.rest}
        case Number():
            return {"number": stored_text(text.value), "spec": text.spec}
        case Term():
            return stored_text(text.arguments["shown"])
        case Text():
            arguments = {name: stored_text(value) for name, value in text.arguments.items()}
            return {"template": text.template, "arguments": arguments}
        case Integral():
            return int(text)
        case Real():
            return {"real": repr(float(text))}
    return str(text)


def read_text(stored: object) -> Text:
    text = _part(stored, 1, 0)
    if not isinstance(text, Text):
        raise TypeError(stored)
    # What cannot be shown fails now, and not later in the window.
    for language in LANGUAGES:
        Locale(language).text(text)
    return text


def stored_note(note: Note) -> object:
    remedies = [{"label": stored_text(remedy.label), "options": dict(remedy.options)} for remedy in note.remedies]
    return {"text": stored_text(note.text), "remedies": remedies, "warning": note.warning}


def read_note(stored: Any) -> Note:
    remedies = (Remedy(_label(each["label"]), checked(each["options"], dict)) for each in stored["remedies"])
    return Note(read_text(stored["text"]), tuple(remedies), checked(stored["warning"], bool))


def _label(stored: object) -> Label:
    return stored if isinstance(stored, str | int) else read_text(stored)


def _part(stored: object, copies: int, depth: int) -> Any:
    if copies > _MOST_COPIES or depth > _DEEPEST:
        raise ValueError(stored)
    match stored:
        case str() | int():
            return stored
        case {"real": str(digits)}:
            return float(digits)
        case {"number": value, "spec": str(spec)} if _SPEC.fullmatch(spec):
            return Number(_part(value, copies, depth + 1), spec)
        case {"joined": list(parts), "separator": str(separator)} if len(separator) <= _LONGEST_SEPARATOR:
            return Joined(*(_part(part, copies, depth + 1) for part in parts), separator=separator)
        case {"names": list(names), "more": int(more)}:
            return Names([_part(name, copies, depth + 1) for name in names], len(names), len(names) + more)
        case {"template": str(template), "arguments": dict(arguments)}:
            uses = _fields(template)
            values = {name: _part(value, copies * max(uses[name], 1), depth + 1) for name, value in arguments.items()}
            return Text(template, **values)
    raise ValueError(stored)


def _fields(template: str) -> Counter[str]:
    """Only bare names pass: "{a.b}" and "{a[0]}" would reach into the program's objects."""
    fields = [field[1:] for field in string.Formatter().parse(template) if field[1] is not None]
    if not all(str(name).isidentifier() and _SPEC.fullmatch(spec or "") and not cast for name, spec, cast in fields):
        raise ValueError(template)
    return Counter(str(name) for name, _, _ in fields)
