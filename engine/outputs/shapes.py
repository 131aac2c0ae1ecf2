"""The shapes that many outputs share."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..analysis import Analysis
from ..arrays import Floats, Ints
from ..figures import Axis, Bars, Figure, Ids, Ink, Labels, Line, Mark, Rule
from ..tables import Block, Table
from ..text import Joined, Label, Number, Term, Text

ROW, VARIABLE, COMPONENT = Text("Row"), Text("Variable"), Text("Component")
# A p × p table beyond this can be scrolled through, but not taken whole.
MOST_IN_SQUARE = 5000
MOST_BARS = 25
_WAVELENGTH = re.compile(r"(?:x|nm|wl)?[ _]?(\d+(?:[.,]\d*)?(?:e[-+]?\d+)?) ?(?:nm|cm-1|ppm|µm)?", re.IGNORECASE)


def by_row(
    analysis: Analysis,
    columns: Labels,
    cells: Block | Callable[[Ints, Ints], Block],
    formats: str | Sequence[str] | Callable[[int], str] = ".3f",
) -> Table:
    """A table with one line for each row that has scores."""
    return Table(
        analysis.row_labels,
        columns,
        cells,
        formats,
        analysis.roles.label or ROW,
        row_ids=Ids("row", analysis.sample.rows),
    )


def by_variable(
    analysis: Analysis, columns: Labels, cells: Block, formats: str | Sequence[str] = ".3f", shade: float | None = None
) -> Table:
    return Table(analysis.sample.variables, columns, cells, formats, VARIABLE, shade, row_ids=analysis.variable_ids)


def like_data(analysis: Analysis, cells: Callable[[Ints, Ints], Block], formats: str | Callable[[int], str]) -> Table:
    return replace(by_row(analysis, analysis.sample.variables, cells, formats), column_ids=analysis.variable_ids)


def square(
    analysis: Analysis, cells: Callable[[Ints, Ints], Block], spec: str, shade: float | None, order: Ints | None = None
) -> Table:
    """Variables × variables, computed for the part in view."""
    names, ids = analysis.sample.variables, analysis.variable_ids
    too_large = Text(
        "A matrix of {count} variables is too large to take whole; the limit is {most}. Choose fewer columns.",
        count=len(names),
        most=MOST_IN_SQUARE,
    )
    table = Table(
        names,
        names,
        cells,
        spec,
        shade=shade,
        row_ids=ids,
        column_ids=ids,
        too_large=too_large if len(names) > MOST_IN_SQUARE else None,
    )
    if order is None:
        return table
    names, ids = tuple(names[place] for place in order), Ids("variable", ids.values[order])
    return replace(
        table,
        rows=names,
        columns=names,
        row_ids=ids,
        column_ids=ids,
        cells=lambda rows, columns: cells(order[rows], order[columns]),
    )


def terms(**headings: Label) -> list[Term]:
    return [Term(key.replace("_", "-"), shown) for key, shown in headings.items()]


def strongest(sizes: Floats, count: int) -> Ints:
    """The places of the `count` largest, largest first."""
    sizes = np.where(np.isnan(sizes), -np.inf, sizes)
    places = np.argpartition(-sizes, count)[:count] if count < len(sizes) else np.arange(len(sizes))
    places.sort()
    # Sizes that tie within rounding keep their order, so that every computer agrees.
    fractions, exponents = np.frexp(sizes[places])
    return places[np.argsort(-np.ldexp(fractions.round(12), exponents), kind="stable")]


def by_component_and_size(loadings: Floats) -> Ints:
    """Each variable goes under the component on which it loads most, the strongest first."""
    sizes = np.abs(loadings)
    return np.lexsort((-sizes.max(axis=1).round(12), sizes.argmax(axis=1)))


def ranked_bars(
    names: Labels,
    ids: Ids,
    values: Floats,
    title: Label,
    spec: str,
    *,
    reference: tuple[float, Label] | None = None,
    most: int = MOST_BARS,
    order: Ints | None = None,
) -> Figure:
    """Horizontal bars for the largest values, the largest at the top."""
    places = strongest(np.abs(values), most) if order is None else order
    sizes, lines = values[places], np.arange(len(places), dtype=float)
    marks: list[Mark] = [
        Bars(
            x=sizes[side],
            y=lines[side],
            horizontal=True,
            ink=ink,
            ids=Ids(ids.kind, ids.values[places[side]]),
            labels=[Number(size, spec) for size in sizes[side]],
            labelled=True,
        )
        for side, ink in ((sizes >= 0, Ink.ACCENT), (sizes < 0, Ink.SIGNAL))
        if side.any()
    ]
    if reference:
        marks.insert(0, Rule(axis="x", at=reference[0], name=reference[1], ink=Ink.MUTED))
    ticks = [(float(line), names[place]) for line, place in enumerate(places.tolist())]
    note = Text("The {shown} largest of {count} are shown.", shown=len(places), count=len(values))
    return Figure(
        Axis(title), Axis(ticks=ticks, reversed=True), marks, note=note if len(places) < len(values) else None
    )


def wavelengths(analysis: Analysis) -> Floats | None:
    """The variables' names as numbers, if there are many and they run one way, as a spectrum's do."""
    return analysis.remember("wavelengths", None, lambda: as_wavelengths(analysis.sample.variables))


def as_wavelengths(names: Sequence[str]) -> Floats | None:
    if (
        len(names) < 20
        or not _WAVELENGTH.fullmatch(names[0])
        or not all(matches := list(map(_WAVELENGTH.fullmatch, names)))
    ):
        return None
    numbers = np.array([float(match[1].replace(",", ".")) for match in matches if match])
    steps = np.diff(numbers)
    # x1, x2, x3… only count the columns.
    counting = numbers[0] <= 1 and (steps == 1).all()
    return numbers if not counting and ((steps > 0).all() or (steps < 0).all()) else None


def along_variables(names: Sequence[str], numbers: Floats | None) -> tuple[Floats, Axis]:
    """Positions and an axis for drawing a row as a line."""
    if numbers is not None:
        return numbers, Axis(Text("Wavelength or wavenumber"), reversed=bool(numbers[0] > numbers[-1]))
    positions = np.arange(1.0, len(names) + 1)
    if len(names) > 40:
        return positions, Axis(Text("Variable number"))
    return positions, Axis(ticks=list(zip(positions.tolist(), names, strict=True)))


def curves(x: Floats, rows: Floats, ink: Ink | int, name: Label | None = None, width: float = 1.0) -> Line:
    """Each row as a line of its own."""
    broken = np.column_stack([rows, np.full(len(rows), np.nan)])
    return Line(x=np.tile(np.append(x, np.nan), len(rows)), y=broken.ravel(), ink=ink, name=name, width=width)


def segments(starts: Floats, ends: Floats) -> Line:
    """A line from each of m × 2 points to its counterpart."""
    x, y = np.stack([starts, ends, np.full_like(ends, np.nan)], axis=1).reshape(-1, 2).T
    return Line(x=x, y=y, ink=Ink.FAINT, width=1.0)


def spaced(count: int, most: int) -> Ints:
    """All places, or `most` of them at even steps. Whatever is thinned so says that it is."""
    return np.unique(np.linspace(0, count - 1, min(count, most)).astype(np.intp))


def linear_sum(weights: Floats, names: Sequence[Label], spec: str = ".4f", most: int = 14) -> Text:
    """Such as 0.72·x1 − 0.69·x2. Of a long sum, the largest terms."""
    places = np.arange(len(weights)) if len(weights) <= most else strongest(np.abs(weights), most - 4)
    parts: list[Label] = []
    for place in places.tolist():
        weight = float(weights[place])
        sign = ("− " if weight < 0 else "+ ") if parts else "−" * (weight < 0)
        parts.append(
            Joined(sign.replace(" ", "\N{NO-BREAK SPACE}"), Number(abs(weight), spec), "·", names[place], separator="")
        )
    rest = len(weights) - len(places)
    return Joined(*parts, Text("+ {n} smaller terms", n=rest) if rest else None)


def noted(*notes: Text | None) -> Text | None:
    return Joined(*notes) if any(notes) else None
