"""Plain numerals such as -12.5 or 1.25e-3, parsed a block at a time.

Every step is one numpy operation on all the cells, so no Python object is made per cell and the GIL stays free.
Whatever is not accepted here goes to `cells.parse_cell`, which gives the same value wherever both apply.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints

Bytes = NDArray[np.uint8]

# The longest numeral read here. The data must start with this many spare bytes.
MARGIN = 28
_EXACT_POWERS = np.array([float(10**power) for power in range(23)])
_LARGEST_POWER = 250


def parse_numerals(data: Bytes, starts: Ints, ends: Ints, decimal: str) -> tuple[Floats, Bools]:
    """The nearest double to each `data[start:end]`, and whether it is a numeral. Others get an arbitrary value."""
    digits, decimals, negative, valid, power_at = _fixed_point(data, starts, ends, decimal)
    powers = None
    if power_at is not None:
        # Again, on each side of the "e".
        cells = np.flatnonzero(power_at)
        tails = ends[cells] - power_at[cells] + 1
        digits[cells], decimals[cells], _, valid[cells], _ = _fixed_point(data, starts[cells], tails - 1, decimal)
        power, _, below_one, whole, _ = _fixed_point(data, tails, ends[cells], None)
        valid[cells] &= whole & (power < _LARGEST_POWER - MARGIN)
        powers = -decimals.astype(np.intp)
        powers[cells] += np.where(below_one, -1, 1) * (power * valid[cells]).astype(np.intp)
    # Two exact doubles give a correctly rounded quotient (Clinger 1990).
    values = digits.view(np.int64).astype(np.float64)
    values /= _EXACT_POWERS.take(decimals if powers is None else -powers, mode="clip")
    hard = (digits > 2**53) | (decimals > 22 if powers is None else (powers > 0) | (powers < -22))
    if len(cells := np.flatnonzero(hard & valid)):
        values[cells] = _scaled(digits[cells], -decimals[cells].astype(np.intp) if powers is None else powers[cells])
    values *= 1 - 2 * negative.view(np.int8)
    return values, valid


def _fixed_point(
    data: Bytes, starts: Ints, ends: Ints, decimal: str | None
) -> tuple[NDArray[np.uint64], Bytes, Bools, Bools, Bytes | None]:
    """Per cell: its digits as one integer, how many follow the mark, its sign, whether that is all there is to it,
    and how far from the end its one "e" is (0 without one; None if no cell has one)."""
    first = data.take(starts, mode="clip")
    negative = first == ord("-")
    lengths = np.minimum(ends - starts, MARGIN + 2).astype(np.int8) - (negative | (first == ord("+")))
    width = min(MARGIN, max(4, -(-int(lengths.max(initial=0)) // 4) * 4))
    # One row per character position, with the cells aligned on the right and zero bytes before them.
    characters = np.empty((width, len(starts)), np.uint8)
    origins = ends - MARGIN
    for row in range(width):
        data[MARGIN - width + row :].take(origins, out=characters[row], mode="wrap")
    from_end = np.arange(width, 0, -1, dtype=np.int8)[:, None]
    characters *= (from_end <= lengths).view(np.uint8)
    is_mark = (characters == ord(decimal)).view(np.uint8) if decimal else np.zeros_like(characters)
    figures = characters - np.uint8(ord("0"))
    is_digit = (figures < 10).view(np.uint8)
    digit_count, mark_count = _sums(is_digit), _sums(is_mark)
    valid = (digit_count + mark_count == lengths.view(np.uint8)) & (digit_count > 0) & (mark_count <= 1)
    decimals = _sums(is_mark * (from_end - 1).view(np.uint8))
    if decimal == ",":
        valid &= is_mark[-1] == 0  # "1," is the start of a list.
    power_at = None
    if not valid.all() and (is_e := ((characters | 32) == ord("e")).view(np.uint8)).any():
        power_at = _sums(is_e * from_end.view(np.uint8)) * (_sums(is_e) == 1)
    digits, fits = _integers(figures * is_digit, is_digit * np.uint8(9) + np.uint8(1))
    return digits, decimals, negative, valid & fits, power_at


def _sums(rows: Bytes) -> Bytes:
    return rows.sum(axis=0, dtype=np.uint8)  # type: ignore[no-any-return]


def _integers(figures: NDArray[Any], bases: NDArray[Any]) -> tuple[NDArray[np.uint64], Bools]:
    """Horner's rule down the rows, and whether it stayed within 64 bits. A base of 1 skips a character."""
    # Neighbours are merged in pairs while they fit narrow types, which are several times faster.
    for narrow in (np.uint8, np.uint16):
        figures = np.multiply(figures[::2], bases[1::2], dtype=narrow) + figures[1::2]
        bases = np.multiply(bases[::2], bases[1::2], dtype=narrow)
    total = figures[0].astype(np.uint64)
    fits = np.ones(len(total), bool)
    for row in range(1, len(figures)):
        if row >= 4:
            fits &= total * bases[row].astype(np.float64) < 1.8e19
        total *= bases[row]
        total += figures[row]
    return total, fits


def _scaled(digits: NDArray[np.uint64], powers: Ints) -> Floats:
    """digits × 10^powers, carried in about 100 bits with Dekker's (1971) exact product and rounded once."""
    ten, ten_rest = (part.take(powers + _LARGEST_POWER) for part in _powers_of_ten())
    high = digits.astype(np.float64)
    rest = (digits - high.astype(np.uint64)).view(np.int64)
    product = high * ten
    (a, b), (c, d) = _halves(high), _halves(ten)
    error = ((a * c - product) + a * d + b * c) + b * d
    return product + (error + (high * ten_rest + rest * ten))


def _halves(values: Floats) -> tuple[Floats, Floats]:
    spread = values * (2**27 + 1)
    upper = spread - (spread - values)
    return upper, values - upper


@cache
def _powers_of_ten() -> tuple[Floats, Floats]:
    from fractions import Fraction

    exact = [Fraction(10) ** power for power in range(-_LARGEST_POWER, _LARGEST_POWER + 1)]
    return np.array(exact, np.float64), np.array([power - Fraction(float(power)) for power in exact], np.float64)
