"""Rows that sum up the others."""

import re

import numpy as np

from ..arrays import Floats
from ..dataset import Dataset
from .cells import plain_words

_TOTAL = re.compile(
    r"(?:(?:grand|gran|sub|suma) ?)?(?:total|totals|totales|sum|suma|sumas)(?: (?:general|nacional|global))?"
)
_SUMMARY = re.compile(
    r"(?:total|totales|subtotal)\b.*|all|todos|overall|mean|means|media|medias|average|avg|promedio|promedios|median"
    r"|mediana|sd|std|st ?dev|std dev|standard deviation|de|desv\w*(?: \w+)?|var|variance|varianza|cv|n|count"
    r"|min|max|minimum|maximum|minimo|maximo"
)
_EDGE = 8


@np.errstate(all="ignore")
def total_rows(table: Dataset) -> tuple[int, ...]:
    height, width = table.numbers.shape
    if height < 3 or not width:
        return ()
    numbers = table.numbers[:, :: width // 64 + 1]
    edges = sorted({0, *range(max(height - _EDGE, 0), height)})
    labels = {row: _labels(table, row) for row in edges}
    # The closing run of rows named like statistics. "Media" and "Max" are names too, so the numbers must agree.
    start = height
    while (
        start - 1 in labels
        and start > 2
        and any(_TOTAL.fullmatch(x) or _SUMMARY.fullmatch(x) for x in labels[start - 1])
    ):
        start -= 1
    found = {row for row in (0, *range(start, height)) if any(map(_TOTAL.fullmatch, labels[row]))}
    found |= _named_throughout(table)
    for row in range(start, height):
        if row in found or _is_sum(numbers[row], numbers[:row]) or _is_mean(numbers[row], numbers[:row]):
            found.update(range(row, height))
            break
    if not found:
        found |= {0} if _is_sum(numbers[0], numbers[1:]) else set()
        found |= {height - 1} if _is_sum(numbers[-1], numbers[:-1]) else set()
    return tuple(sorted(found)) if len(found) <= height - 2 else ()


def _labels(table: Dataset, row: int) -> list[str]:
    texts = [words.levels[words.codes[row]] for words in table.texts.values() if words.codes[row] >= 0]
    texts += [cells[row].text for cells in table.odd_cells.values() if row in cells]
    return [plain_words(text) for text in texts[:10]]


def _named_throughout(table: Dataset) -> set[int]:
    """Rows called "Total" or "Subtotal" anywhere. One alone in mid-table needs more proof: it may be a firm."""
    found: set[int] = set()
    for words in list(table.texts.values())[:3]:
        levels = enumerate(words.levels[:5000].tolist())
        codes = [code for code, text in levels if "otal" in text.lower() and _TOTAL.fullmatch(plain_words(text))]
        rows = np.flatnonzero(np.isin(words.codes, codes)).tolist() if codes else []
        if len(rows) == 1 and not _is_sum(table.numbers[rows[0]], table.numbers[: rows[0]]):
            continue
        # As one answer among others ("Partial", "Total") it is no larger than they are.
        if rows and np.median(np.nansum(table.numbers[rows], axis=1)) > 1.5 * np.median(
            np.nansum(table.numbers, axis=1)
        ):
            found.update(rows)
    return found


def _is_sum(row: Floats, others: Floats) -> bool:
    if len(others) < 3 or (len(others) > 2000 and not (abs(row) > 5 * np.fmax.reduce(abs(others[:200]))).any()):
        return False
    sums = np.nansum(others, axis=0)
    telling = (np.count_nonzero(np.nan_to_num(others[:2000]), axis=0) >= 3) & (abs(row) > 0)
    close = telling & (abs(row - sums) <= 1e-3 * abs(row))
    # Rates are not summed, so one large exact total among them is enough.
    exact = close & (abs(row - sums) < 0.5) & (row > 10_000) & (len(others) >= 8)
    return bool(exact.any() or close.sum() >= max(2 if len(others) > 4 else 3, telling.sum() / 2))


def _is_mean(row: Floats, others: Floats) -> bool:
    known = ~np.isnan(others)
    means = np.nansum(others, axis=0) / known.sum(axis=0)
    spreads = np.sqrt(np.nansum((others - means) ** 2, axis=0) / known.sum(axis=0))
    return bool((abs(row - means) <= 0.05 * spreads).sum() > np.isfinite(row).sum() / 2)
