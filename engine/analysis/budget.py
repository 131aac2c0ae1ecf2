"""Refusing at once what would take too long."""

from ..problems import NotApplicable, Remedy
from ..text import Label, Text

MOST_SECONDS = 180


def afford(seconds: float, method: Label, *remedies: Remedy) -> None:
    if seconds > MOST_SECONDS:
        text = Text(
            "{method} would take about {minutes} minutes on a table of this size, so it was not started. "
            "Use fewer variables or rows.",
            method=method,
            minutes=round(seconds / 60),
        )
        raise NotApplicable(text, *remedies)
