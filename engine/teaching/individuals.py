"""Each row's scores, how well they show it, and how unusual it is."""

import math

from ..arrays import Floats
from ..text import Joined, Label, Text
from .cell import HUNDRED, Cell, Explanation, products, sigma, squares
from .components import LAMBDA, U, shown_place
from .expression import Equation, Root, Symbol, Value

T, DISTANCE = Symbol("t", "ik"), Symbol("d", "i")


def _row(cell: Cell) -> tuple[Symbol, Floats]:
    """The row as it is analysed, and its letter: z when standardised, c when only centred."""
    fit = cell.analysis.fit
    return Symbol("z" if fit.standardised else "c", "ij"), fit.data.part(slice(cell.row, cell.row + 1))[0]


def _names(cell: Cell) -> dict[str, Label]:
    return {"row": cell.individual, "name": cell.column_name}


def score(cell: Cell, *, standardised: bool | None = None) -> Explanation:
    """By default, it is standardised if the convention says so."""
    fit, (shown, k), (letter, values) = cell.analysis.fit, shown_place(cell), _row(cell)
    rotated, spread = k < shown.rotated, math.sqrt(shown.variances[k])
    symbols = sigma("j", letter * (Symbol("w", "jk") if rotated else U))
    raw = Equation(T, symbols, cell.over_variables(*products(values, shown.weights[:, k])), small=spread / 100)
    meaning = Joined(
        Text(
            "Along this component the row lies {size:.2f} standard deviations {side}.",
            size=abs(raw.result) / spread,
            side=Text("above the mean") if raw.result >= 0 else Text("below the mean"),
        ),
        Text("The weights w are those of the rotated component.") if rotated else None,
        Text("Here z is the standardised rank.") if fit.sample.ranked else None,
    )
    if not (fit.convention.standardised_scores if standardised is None else standardised):
        return Explanation(Text("Score of row {row} on {name}", **_names(cell)), (raw,), meaning)
    variance = Symbol("v", "k") if rotated else LAMBDA
    scaled = Equation(Symbol("f", "ik"), T / Root(variance), Value(raw.result) / Root(Value(shown.variances[k])))
    return Explanation(Text("Standardised score of row {row} on {name}", **_names(cell)), (scaled, raw), meaning)


def _squared_distance(cell: Cell) -> Equation:
    letter, values = _row(cell)
    return Equation(DISTANCE.squared, sigma("j", letter.squared), cell.over_variables(*squares(values)))


def distance(cell: Cell) -> Explanation:
    squared = _squared_distance(cell)
    meaning = Text(
        "Pythagoras' theorem over all the variables; a typical row lies about {typical:.3g} from the centre.",
        typical=math.sqrt(cell.analysis.fit.total),
    )
    equation = Equation(DISTANCE, Root(squared.name), Root(Value(squared.result)))
    return Explanation(Text("Distance of row {row} from the centre", row=cell.individual), (equation, squared), meaning)


def cos2(cell: Cell) -> Explanation:
    squared, raw = _squared_distance(cell), cell.analysis.principal.raw_scores[cell.row, cell.column]
    equation = Equation(Symbol("cos").squared, T.squared / squared.name, Value(raw).squared / squared.result)
    meaning = Text(
        "This component shows {percent:.1f}% of what sets the row apart from the average row.", percent=100 * cell.value
    )
    return Explanation(Text("cos² of row {row} on {name}", **_names(cell)), (equation, squared), meaning)


def contribution(cell: Cell) -> Explanation:
    scores = cell.analysis.principal.raw_scores[:, cell.column]
    terms = cell.over_rows(*squares(scores), cell.analysis.sample.rows)
    total = Equation(Symbol("SS", "k"), sigma("i", T.squared), terms)
    values = HUNDRED * (Value(scores[cell.row]).squared / total.result)
    equation = Equation(Symbol("ctr", "ik"), HUNDRED * (T.squared / total.name), values, "%")
    meaning = Text(
        "This row supplies {percent:.3g}% of the component's variance; an even share would be {even:.3g}%.",
        percent=cell.value,
        even=100 / len(scores),
    )
    return Explanation(Text("Contribution of row {row} to {name}", **_names(cell)), (equation, total), meaning)


def outlier(cell: Cell) -> Explanation:
    analysis, key = cell.analysis, cell.column_key
    shown, found, (letter, values) = analysis.principal, analysis.outliers.fitted, _row(cell)
    vectors, variances = shown.weights[:, : analysis.kept], shown.variances[: analysis.kept]
    scores = values @ vectors
    meaning: Text
    if key == "t2":
        terms = cell.over_components(scores**2 / variances, lambda at: Value(scores[at]).squared / variances[at])
        equation = Equation(Symbol("T").squared, sigma("k", T.squared / LAMBDA), terms)
        what = Text("How far the row lies from the centre within the kept components, each on its own scale.")
        meaning = Joined(what, _against(cell.value, found.t2_limit))
        return Explanation(Text("T² of row {row}", row=cell.individual), (equation,), meaning)
    if key == "q":
        rebuilt, hat = vectors @ scores, Symbol("ẑ" if letter.letter == "z" else "ĉ", "ij")
        terms = cell.over_variables((values - rebuilt) ** 2, lambda at: (Value(values[at]) - rebuilt[at]).squared)
        equation = Equation(Symbol("Q"), sigma("j", (letter - hat).squared), terms, small=found.q.mean() / 100)
        what = Text("How far the row is from its copy rebuilt from the kept components, squared.")
        meaning = Joined(what, _against(cell.value, found.q_limit))
        return Explanation(Text("Q of row {row}", row=cell.individual), (equation,), meaning)
    if key == "flagged":
        meaning = Text("This is 1 when T² or Q is beyond its 95% limit, which also happens to some ordinary rows.")
        return Explanation(Text("Is row {row} beyond a limit?", row=cell.individual), (), meaning)
    if key == "t2-limit":
        meaning = Text(
            "With normal data, 95% of the rows have a smaller T². The limit is a quantile of a beta distribution."
        )
        return Explanation(Text("The limit of T²"), (), meaning)
    meaning = Text(
        "About 95% of ordinary rows have a smaller Q. The limit is a quantile of a χ² distribution, scaled to the mean "
        "and variance of these rows' Q."
    )
    return Explanation(Text("The limit of Q"), (), meaning)


def _against(value: float, limit: float) -> Text | None:
    if value > limit:
        return Text("It is beyond the 95% limit, {limit}.", limit=limit)
    return None if math.isnan(limit) else Text("It is within the 95% limit, {limit}.", limit=limit)
