"""How a setting is declared. The command line and the Python call are both derived from these declarations."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from typing import Any, TypeVar

from .problems import UserError
from .text import Label, Names, Text

T = TypeVar("T")


@dataclass(frozen=True)
class Option:
    help: Text
    # Turns a typed word or a Python value into the stored one; raises ValueError if it cannot.
    parse: Callable[[Any], object] = str
    choices: Mapping[str, Label] | None = None
    many: bool = False
    metavar: str | None = None

    def accept(self, name: str, given: object) -> object:
        if not self.many:
            return self._accept_one(name, given)
        several = isinstance(given, Iterable) and not isinstance(given, str | os.PathLike)
        return tuple(self._accept_one(name, item) for item in (given if several else [given]))  # type: ignore[attr-defined]

    def _accept_one(self, name: str, given: object) -> object:
        if self.choices is not None:
            if str(given).lower() not in self.choices:
                raise UserError(
                    Text(
                        "“{value}” is not a choice for {name}. The choices are {choices}.",
                        value=str(given),
                        name=name,
                        choices=Names(list(self.choices), most=20),
                    )
                )
            return str(given).lower()
        try:
            return self.parse(given)
        except (ValueError, TypeError, OverflowError):
            raise UserError(
                Text("“{value}” is not a valid value for {name}. {help}", value=str(given), name=name, help=self.help)
            ) from None


def option(
    default: T,
    help: Text,
    parse: Callable[[Any], object] = str,
    *,
    choices: Mapping[str, Label] | None = None,
    many: bool = False,
    metavar: str | None = None,
) -> T:
    """A dataclass field that users can set. One whose default is False is a switch."""
    return field(default=default, metadata={"option": Option(help, parse, choices, many, metavar)})


def declared(group: Any) -> Iterator[tuple[Field[Any], Option]]:
    return ((item, item.metadata["option"]) for item in fields(group) if "option" in item.metadata)


def updated(group: T, keywords: Mapping[str, object]) -> T:
    """`group` with those of `keywords` that it declares, each checked. None means "not given"."""
    changes = {
        item.name: declaration.accept(item.name.replace("_", "-"), keywords[item.name])
        for item, declaration in declared(group)
        if keywords.get(item.name) is not None
    }
    return replace(group, **changes)  # type: ignore[type-var]


def whole_number(least: int, most: int = 2**62) -> Callable[[object], int]:
    def parse(given: object) -> int:
        if not least <= (number := int(str(given))) <= most:
            raise ValueError(given)
        return number

    return parse


def real_number(least: float, most: float) -> Callable[[object], float]:
    def parse(given: object) -> float:
        if not least <= (number := float(str(given).replace(",", "."))) <= most:
            raise ValueError(given)
        return number

    return parse


def switch(given: object) -> bool:
    if given not in (True, False):
        raise ValueError(given)
    return bool(given)
