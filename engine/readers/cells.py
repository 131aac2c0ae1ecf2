"""How people spell one number, or its absence."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from ..dataset import OddCell

# Among words only these are gaps: "Na" is sodium, "ND" a state and "None" an answer.
_GAPS_AMONG_WORDS = frozenset(["", "NA", "N/A", "n/a", "#N/A", "#N/D", "NaN", "nan", "<NA>", "NULL", "s/d", ".", "-"])
_GAP = re.compile(
    r"[-‐–—−.…?*_ ]*|<na>|[-+]?nan|null|none|nil|nulo|missing|perdido|faltante|vac[ií]o|\(blank\)|\(en blanco\)|\\n"
    r"|n[./]? ?[ad]\.?|s[./]? ?d\.?|ns ?/ ?nc|sin datos?|no data|no disponible|not available|no aplica"
    r"|#[¡¿]?(?:n/[ad]|div/0|value|valor|ref|num|name|nombre|null|nulo)[!?]?|err:5\d\d",
    re.IGNORECASE,
)
_CURRENCY = r"(?:[A-Z]{0,3}\$|[€£¥₹₩₡₲₱¢]|S/\.?|Bs\.?|USD|EUR|MXN|GBP)"
_SIGNS = str.maketrans("−–‐‑‒－．，％’\xa0\u202f\u2009\u2007", "------.,%'    ", "\u200b\u200e\u200f")
_NOT_DIGITS = re.compile(r"\D")
_NUMERAL_INSIDE = re.compile(r"[-+]?[.,]?\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?")
_DATE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}|\d{4}-(?:[01]\d|[QT][1-4])|\d\d?:\d\d"
    r"|(?:\d\d?(?: de |[-/ ]))?(?:jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic)[a-z]{0,7}\.?"
    r"(?: de |[-/ ])(?:\d\d?, )?(?:\d\d){1,2})(?:[ T:][-+\d:.Z apm]*)?",
    re.IGNORECASE,
)


def other_mark(decimal: str) -> str:
    return "," if decimal == "." else "."


@cache
def _number_pattern(decimal: str) -> re.Pattern[str]:
    # Groups of three behind a first group that is not 0, so that "0,435" is never 435. India groups by two.
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{other_mark(decimal)} '])(?:\d{{3}}(?P=gap)|\d\d(?=,\d)(?P=gap))*\d{{3}}"
    return re.compile(
        rf"'?(?P<open>\()?(?P<sign>[-+]?) ?(?:{_CURRENCY} ?(?P<late_sign>-?))?(?=[{decimal}]?\d)"
        rf"(?P<whole>{grouped}|\d*)(?:[{decimal}](?P<fraction>\d+)|\.(?!\d))?(?:[eED](?P<power>[-+]\d+|(?<!D)\d+))?"
        rf" ?(?:%|{_CURRENCY}|(?P<end_sign>-))?(?(open)\))"
    )


def parse_cell(text: str, decimal: str = ".") -> float | None:
    """The number in a cell: NaN for a spelling of "missing", None for any other text. "12%" is 12."""
    text = (text if text.isascii() else text.translate(_SIGNS)).strip()
    match = _number_pattern(decimal).fullmatch(text)
    if not match:
        return math.nan if _GAP.fullmatch(text) else None
    whole = _NOT_DIGITS.sub("", match["whole"]) if match["gap"] else match["whole"]
    number = float(f"{whole}.{match['fraction'] or 0}e{match['power'] or 0}")
    if math.isinf(number):
        return None
    return -number if match["open"] or "-" in match.group("sign", "late_sign", "end_sign") else number


def parse_either(text: str, decimal: str = ".") -> float | None:
    """As `parse_cell`, with the other decimal mark as second choice."""
    number = parse_cell(text, decimal)
    return parse_cell(text, other_mark(decimal)) if number is None else number


def odd_cell(text: str, decimal: str) -> OddCell:
    numerals = _NUMERAL_INSIDE.findall(text.translate(_SIGNS))
    number = parse_either(numerals[0], decimal) if len(numerals) == 1 else None
    return OddCell(text, math.nan if number is None else number)


def is_inexact(text: str) -> bool:
    """Whether this is a measurement with a qualifier, such as "<0.01", "<LOD" or "0.45**"."""
    if text.endswith("*"):
        return text.rstrip("*")[-1:].isdigit()
    return text.startswith(("<", ">", "≤", "≥")) and not _GAP.fullmatch(text)


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def plain_words(name: str) -> str:
    """For comparing names: "CódigoPostal" and "codigo_postal" both give "codigo postal"."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unaccented))).lower()


@dataclass(frozen=True)
class Gaps:
    """What stands for a missing value, beyond the spellings that `parse_cell` knows."""

    words: frozenset[str]
    numbers: tuple[float, ...]

    @classmethod
    def declared(cls, codes: Iterable[object]) -> "Gaps":
        words = [str(code).strip() for code in codes]
        numbers = tuple(number for number in map(parse_either, words) if number is not None)
        return cls(_GAPS_AMONG_WORDS.union(words), numbers)
