"""What the program has to tell the user: notes beside a result, and errors in place of one."""

from collections.abc import Mapping
from dataclasses import dataclass

from .text import Label, Text


@dataclass(frozen=True)
class Remedy:
    """Option values that settle a problem: a button in the window, a hint on the command line.

    A value of None stands for one that only the user knows.
    """

    label: Label
    options: Mapping[str, object]


@dataclass(frozen=True)
class Note:
    text: Text
    remedies: tuple[Remedy, ...] = ()
    # A warning stands in the bar above every page; other notes are listed on the Data page.
    warning: bool = False


class UserError(ValueError):
    """A problem with the input, in words that name its cause."""

    def __init__(self, text: Text, *remedies: Remedy) -> None:
        super().__init__(text)
        self.text = text
        self.remedies = remedies

    @property
    def note(self) -> Note:
        return Note(self.text, self.remedies, warning=True)


class NotApplicable(UserError):
    """One result is not defined for this data. The others still stand."""
