"""The user's names, set into sentences."""

import re
from collections.abc import Sequence

from ..analysis import Analysis
from ..analysis.components import Components, term
from ..arrays import Ints
from ..settings import ROTATIONS
from ..text import Joined, Label, Names, Text

# How many characters of a name fit in a leading sentence or a title, and in a paragraph.
SHORT, LONG = 52, 120
NEIGHBOURS = 100
# Up to three words, the first starting with a letter, with none of the marks that shape a sentence.
_BARE = re.compile(r"[^\W\d][^\s,;:?!]*( (?!(and|y|e) )[^\s,;:?!]+){0,2}")


def named(name: Label, most: int = SHORT, *, numbered: bool = False) -> Label:
    """In quotation marks if it could be taken for part of the sentence. With `numbered`, a number needs none."""
    if isinstance(name, Text):
        return name
    words = " ".join(str(name).split())
    if (numbered and words.isdecimal()) or (len(words) <= most and _BARE.fullmatch(words)):
        return words
    if len(words) > most:
        words = f"{words[:most].rpartition(' ')[0] or words[:most]}…"
    return Text("“{name}”", name=words)


def distinctive(names: Sequence[str], place: int, most: int = SHORT) -> str:
    """The questions of a survey often begin alike. One that is too long loses the words that a neighbour shares."""
    name = names[place]
    if len(name) <= most:
        return name
    nearby = names[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS]
    starts = [space.end() for space in re.finditer(" ", name)]
    cut = max(
        (at for at in starts if any(other != name and other.startswith(name[:at]) for other in nearby)), default=0
    )
    return f"…{name[cut:]}" if cut > most // 3 else name


def variable_name(analysis: Analysis, place: int, most: int = SHORT) -> Label:
    return named(distinctive(analysis.sample.variables, place, most), most)


def variable_names(analysis: Analysis, places: Ints, total: int, most: int = SHORT) -> Names:
    return Names([variable_name(analysis, place, most) for place in places.tolist()], total=total)


def listed(
    names: Sequence[Label], count: int = 6, total: int | None = None, most: int = LONG, *, numbered: bool = False
) -> Names:
    shown = [named(name, most, numbered=numbered) for name in names[:count]]
    return Names(shown, count, len(names) if total is None else total)


def component_name(components: Components, place: int) -> Text:
    """Such as "PC1 (size)": the user's name for a component follows its number, so it never starts a sentence."""
    short, given = term(place + 1, rotated=place < components.rotated), components.names[place].arguments["shown"]
    return Joined(short, f"({given})") if isinstance(given, str) else short


def rotation_note(analysis: Analysis) -> Text | None:
    return Text("{rotation} rotation.", rotation=ROTATIONS[analysis.settings.rotation]) if analysis.rotation else None
