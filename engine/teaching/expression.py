"""Formulas as small trees, which can be worked out, typeset or read aloud."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from ..arrays import Floats
from ..once import once
from ..text import ENGLISH, Label, Locale, Text

FEWEST_DIGITS, ALL_DIGITS = 4, 17
# A reader who keys in the numbers as they are shown comes this close to the result.
CLOSE = 5e-4
FIRST_TERMS = 3


class Node(ABC):
    """The operators build a tree, with the brackets that it needs."""

    @abstractmethod
    def evaluate(self, digits: int = ALL_DIGITS) -> float:
        """With every number rounded as it is shown at `digits` significant digits. Symbols give NaN."""

    @abstractmethod
    def plain(self, locale: Locale, digits: int) -> str: ...

    def __add__(self, other: "Node | float") -> "Sum":
        return Sum((*(self.terms if isinstance(self, Sum) else (self,)), _addend(other)))

    def __sub__(self, other: "Node | float") -> "Sum":
        return self + -_node(other)

    def __neg__(self) -> "Minus":
        return Minus(_factor(self))

    def __mul__(self, other: "Node | float") -> "Product":
        return Product((*(self.factors if isinstance(self, Product) else (_factor(self),)), _factor(other)))

    def __truediv__(self, other: "Node | float") -> "Fraction":
        return Fraction(self, _node(other))

    @property
    def squared(self) -> "Square":
        return Square(_factor(self))


@dataclass(frozen=True)
class Value(Node):
    number: float
    unit: str = ""

    def evaluate(self, digits: int = ALL_DIGITS) -> float:
        mantissa, exponent = self.written(ENGLISH, digits)
        return float(f"{mantissa}e{exponent or 0}".replace("−", "-"))

    def written(self, locale: Locale, digits: int) -> tuple[str, str]:
        """The digits, and the power of ten if one is needed. The whole part is never rounded."""
        size = abs(self.number)
        whole_digits = len(f"{size:.0f}") if size < 1e12 else 0
        mantissa, _, exponent = locale.number(float(self.number), f".{max(digits, whole_digits)}g").partition("e")
        return mantissa, exponent and locale.number(int(exponent.replace("−", "-")))

    def plain(self, locale: Locale, digits: int) -> str:
        mantissa, exponent = self.written(locale, digits)
        return mantissa + (exponent and f"×10^{exponent}") + self.unit


@dataclass(frozen=True)
class Symbol(Node):
    letter: str
    below: str = ""
    # An overbar, which marks a mean.
    barred: bool = False

    def evaluate(self, digits: int = ALL_DIGITS) -> float:
        return math.nan

    def plain(self, locale: Locale, digits: int) -> str:
        return self.letter + "\N{COMBINING MACRON}" * self.barred + (self.below and f"_{self.below}")


@dataclass(frozen=True)
class Sum(Node):
    terms: tuple[Node, ...]

    def evaluate(self, digits: int = ALL_DIGITS) -> float:
        return math.fsum(term.evaluate(digits) for term in self.terms)

    def plain(self, locale: Locale, digits: int) -> str:
        first, *others = self.terms
        signed = [("−", term.body) if isinstance(term, Minus) else ("+", term) for term in others]
        return first.plain(locale, digits) + "".join(f" {sign} {term.plain(locale, digits)}" for sign, term in signed)


@dataclass(frozen=True)
class Product(Node):
    factors: tuple[Node, ...]

    def evaluate(self, digits: int = ALL_DIGITS) -> float:
        return math.prod(factor.evaluate(digits) for factor in self.factors)

    def plain(self, locale: Locale, digits: int) -> str:
        return " · ".join(factor.plain(locale, digits) for factor in self.factors)


@dataclass(frozen=True)
class Fraction(Node):
    above: Node
    below: Node

    def evaluate(self, digits: int = ALL_DIGITS) -> float:
        return self.above.evaluate(digits) / (self.below.evaluate(digits) or math.nan)

    def plain(self, locale: Locale, digits: int) -> str:
        return "/".join(_one_piece(part).plain(locale, digits) for part in (self.above, self.below))


@dataclass(frozen=True)
class Wrapper(Node):
    body: Node

    def evaluate(self, digits: int = ALL_DIGITS) -> float:
        return self.body.evaluate(digits)


class Bracket(Wrapper):
    def plain(self, locale: Locale, digits: int) -> str:
        return f"({self.body.plain(locale, digits)})"


class Minus(Wrapper):
    def evaluate(self, digits: int = ALL_DIGITS) -> float:
        return -self.body.evaluate(digits)

    def plain(self, locale: Locale, digits: int) -> str:
        return f"−{self.body.plain(locale, digits)}"


class Square(Wrapper):
    def evaluate(self, digits: int = ALL_DIGITS) -> float:
        return self.body.evaluate(digits) ** 2

    def plain(self, locale: Locale, digits: int) -> str:
        return f"{_one_piece(self.body).plain(locale, digits)}²"


class Root(Wrapper):
    def evaluate(self, digits: int = ALL_DIGITS) -> float:
        return math.sqrt(self.body.evaluate(digits))

    def plain(self, locale: Locale, digits: int) -> str:
        body = Bracket(self.body) if isinstance(self.body, Square) else _one_piece(self.body)
        return f"√{body.plain(locale, digits)}"


@dataclass(frozen=True)
class Captioned(Wrapper):
    """A term with a word on where it comes from, such as its row or variable."""

    caption: Label

    def plain(self, locale: Locale, digits: int) -> str:
        return f"{self.body.plain(locale, digits)} [{locale.text(self.caption)}]"


@dataclass(frozen=True)
class Summation(Wrapper):
    """Σ, in symbols."""

    index: str

    def plain(self, locale: Locale, digits: int) -> str:
        return f"Σ_{self.index} {self.body.plain(locale, digits)}"


@dataclass(frozen=True)
class Applied(Wrapper):
    """ln, cos or sin. Angles are in degrees."""

    function: str

    @property
    def name(self) -> Label:
        return Text("sin") if self.function == "sin" else self.function

    def evaluate(self, digits: int = ALL_DIGITS) -> float:
        argument = self.body.evaluate(digits)
        if self.function == "ln":
            return math.log(argument)
        return (math.sin if self.function == "sin" else math.cos)(math.radians(argument))

    def plain(self, locale: Locale, digits: int) -> str:
        return f"{locale.text(self.name)} {self.body.plain(locale, digits)}"


@dataclass(frozen=True)
class Tail(Wrapper):
    """The chance that a χ² variable exceeds the body."""

    freedom: Node

    def evaluate(self, digits: int = ALL_DIGITS) -> float:
        from scipy.special import chdtrc

        return float(chdtrc(self.freedom.evaluate(digits), self.body.evaluate(digits)))

    def plain(self, locale: Locale, digits: int) -> str:
        return f"P(χ²_{self.freedom.plain(locale, digits)} > {self.body.plain(locale, digits)})"


@dataclass(frozen=True)
class Equation:
    """name = symbols = values = result."""

    name: Node
    symbols: Node
    values: Node
    unit: str = ""
    # A size that counts as small here. Where terms cancel, it tells a true zero from a tiny result.
    small: float = 0.0

    @once
    def result(self) -> float:
        exact = self.values.evaluate()
        return 0.0 if abs(exact) < 1e-9 * self.small else exact

    @property
    def answer(self) -> Value:
        """The result, which is shown to FEWEST_DIGITS."""
        return Value(self.result, self.unit)

    @once
    def digits(self) -> int:
        """The fewest with which the numbers as shown still give the result."""
        allowed = CLOSE * max(abs(self.result), self.small)
        tried = range(FEWEST_DIGITS, ALL_DIGITS - 2)
        return next((each for each in tried if abs(self.values.evaluate(each) - self.result) <= allowed), tried.stop)

    def plain(self, locale: Locale) -> str:
        sides = [side.plain(locale, self.digits) for side in (self.name, self.symbols, self.values)]
        return " = ".join([*sides, self.answer.plain(locale, FEWEST_DIGITS)])


def long_sum(terms: Floats, written: Callable[[int], Node], caption: Callable[[int], Label] | None = None) -> Node:
    """The first of `terms` written out, then one number for all the others."""
    count = len(terms) if len(terms) <= FIRST_TERMS + 1 else FIRST_TERMS
    shown = [_addend(written(at)) for at in range(count)]
    if caption:
        shown = [Captioned(term, caption(at)) for at, term in enumerate(shown)]
    if count < len(terms):
        rest = float(terms[count:].sum())
        others = Captioned(Value(abs(rest)), Text("{n} more terms", n=len(terms) - count))
        shown.append(Minus(others) if rest < 0 else others)
    return Sum(tuple(shown)) if len(shown) > 1 else shown[0]


def _node(given: Node | float) -> Node:
    return given if isinstance(given, Node) else Value(given)


def _addend(given: Node | float) -> Node:
    node = _node(given)
    return Bracket(node) if isinstance(node, Value) and node.number < 0 else node


def _factor(given: Node | float) -> Node:
    node = _addend(given)
    return Bracket(node) if isinstance(node, Sum) else node


def _one_piece(node: Node) -> Node:
    return Bracket(node) if isinstance(node, Sum | Product | Summation | Applied | Fraction) else node
