"""The cell that is asked about, the answer to it, and the pieces that many answers share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..analysis import Analysis
from ..arrays import Floats, Ints
from ..outputs.wording import distinctive, named, variable_name
from ..tables import Table
from ..text import Label, Text, key_of
from ..view import View
from .expression import Equation, Node, Summation, Symbol, Value, long_sum

ONE, HUNDRED, N = Value(1), Value(100), Symbol("n")


@dataclass(frozen=True)
class Explanation:
    title: Text
    # The first gives the cell's value, and the others its ingredients. There is none where no formula gives it.
    equations: tuple[Equation, ...]
    meaning: Text


@dataclass(frozen=True)
class Cell:
    analysis: Analysis
    view: View
    table: Table
    row: int
    column: int

    @property
    def value(self) -> float:
        return float(self.table.block(np.array([self.row]), np.array([self.column]))[0, 0])

    @property
    def column_key(self) -> str | int:
        return key_of(self.table.columns[self.column])

    @property
    def row_name(self) -> Label:
        return self.table.rows[self.row]

    @property
    def column_name(self) -> Label:
        return self.table.columns[self.column]

    @property
    def individual(self) -> Label:
        """The row, as it follows the word "row" in a sentence."""
        return named(self.row_name, numbered=True)

    def variable(self, place: int) -> Label:
        return variable_name(self.analysis, place)

    def over_variables(self, terms: Floats, written: Callable[[int], Node]) -> Node:
        return long_sum(terms, written, lambda at: distinctive(self.analysis.sample.variables, at))

    def over_components(self, terms: Floats, written: Callable[[int], Node]) -> Node:
        return long_sum(terms, written, self.analysis.principal.names.__getitem__)

    def over_rows(self, terms: Floats, written: Callable[[int], Node], ids: Ints) -> Node:
        def caption(at: int) -> Label:
            (label,) = self.analysis.labels_of(ids[at : at + 1]).tolist()
            return label if isinstance(label, str) else Text("row {row}", row=str(label))

        return long_sum(terms, written, caption)

    def divisor(self, count: int) -> tuple[Node, Node]:
        """What a sum of squares over so many rows is divided by: in symbols, and in numbers."""
        fit = self.analysis.fit
        return (N, Value(count)) if fit.divisor == fit.count else (N - 1, Value(count) - 1)


def sigma(index: str, body: Node) -> Node:
    return Summation(body, index)


def products(first: Floats, second: Floats) -> tuple[Floats, Callable[[int], Node]]:
    """The terms of a dot product, and how each is written."""
    return first * second, lambda at: Value(first[at]) * second[at]


def squares(values: Floats) -> tuple[Floats, Callable[[int], Node]]:
    return values * values, lambda at: Value(values[at]).squared
