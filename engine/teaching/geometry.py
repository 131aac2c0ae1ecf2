"""Projections on a turned axis, and the variance along it."""

from ..analysis.pair import Pair
from ..outputs.geometry import degrees, pair_of
from ..text import Text
from . import matrices
from .cell import HUNDRED, Cell, Explanation
from .expression import Applied, Equation, Node, Root, Symbol, Value

THETA = Symbol("θ")
BEFORE = Symbol("s", "1").squared, Symbol("s", "12"), Symbol("s", "2").squared
# The entries of the turned covariance matrix, by the sum of their row and column.
AFTER = Symbol("s*", "1").squared, Symbol("s*", "12"), Symbol("s*", "2").squared


def projection(cell: Cell) -> Explanation:
    two, angle = pair_of(cell.analysis, cell.view), cell.view.angle
    if cell.column_key in ("x", "y"):
        side = int(cell.column_key == "y")
        place = cell.analysis.sample.variables.index(two.names[side])
        return matrices.deviation(cell, place, two.means[side], two.scales[side] if two.standardised else None)
    second, letter = cell.column_key == "second", "z" if two.standardised else "c"

    def formula(theta: Node, x: Node, y: Node) -> Node:
        cos, sin = Applied(theta, "cos"), Applied(theta, "sin")
        return y * cos - x * sin if second else x * cos + y * sin

    equation = Equation(
        Symbol("x*", "2" if second else "1"),
        formula(THETA, Symbol(letter, "1"), Symbol(letter, "2")),
        formula(Value(angle, "°"), Value(two.x[cell.row]), Value(two.y[cell.row])),
        small=two.total**0.5 / 100,
    )
    meaning = Text(
        "Dropped straight onto the axis at {angle}, this row lands {size} from the centre, on the {side} side.",
        angle=degrees(angle + 90 * second),
        size=abs(equation.result),
        side=Text("negative") if equation.result < 0 else Text("positive"),
    )
    title = Text("Projection of row {row} on {axis}", row=cell.individual, axis=cell.column_name)
    return Explanation(title, (equation,), meaning)


def _turned(two: Pair, angle: float, entry: int) -> Equation:
    def formula(theta: Node, first: Node, mixed: Node, second: Node) -> Node:
        cos, sin = Applied(theta, "cos"), Applied(theta, "sin")
        if entry == 1:
            return (second - first) * sin * cos + mixed * (cos.squared - sin.squared)
        twice = Value(2) * mixed * sin * cos
        if entry == 0:
            return first * cos.squared + twice + second * sin.squared
        return first * sin.squared - twice + second * cos.squared

    (first, mixed), (_, second) = two.covariance.tolist()
    values = formula(Value(angle, "°"), Value(first), Value(mixed), Value(second))
    return Equation(AFTER[entry], formula(THETA, *BEFORE), values, small=min(first, second) / 100)


def _variance(two: Pair, angle: float, entry: int, *, as_percent: bool) -> Explanation:
    variance, direction = _turned(two, angle, entry), degrees(angle + 45 * entry)
    meaning = Text(
        "The axis keeps {percent:.2f}% of the two variables' total variance; the best one keeps {best:.2f}%.",
        percent=100 * variance.result / two.total,
        best=100 * two.turned(two.best_angle)[0, 0] / two.total,
    )
    if not as_percent:
        return Explanation(Text("Variance along the axis at {angle}", angle=direction), (variance,), meaning)
    values = HUNDRED * (Value(variance.result) / (Value(two.covariance[0, 0]) + two.covariance[1, 1]))
    share = Equation(Symbol("%"), HUNDRED * (variance.name / (BEFORE[0] + BEFORE[2])), values, "%")
    return Explanation(Text("Share of the axis at {angle}", angle=direction), (share, variance), meaning)


def angle_sweep(cell: Cell) -> Explanation:
    return _variance(pair_of(cell.analysis, cell.view), cell.row, 0, as_percent=cell.column_key == "percent")


def turned_covariance(cell: Cell) -> Explanation:
    two, angle, key = pair_of(cell.analysis, cell.view), cell.view.angle, cell.column_key
    if key == "percent" or cell.row == cell.column:
        return _variance(two, angle, 2 * cell.row, as_percent=key == "percent")
    mixed = _turned(two, angle, 1)
    if mixed.result:
        meaning = Text(
            "The two axes still share information; at {best} this falls to zero.", best=degrees(two.best_angle)
        )
    else:
        meaning = Text("At this angle the two axes are uncorrelated: they lie along the pair's principal components.")
    if key != "correlation":
        return Explanation(Text("Covariance of the turned axes"), (mixed,), meaning)
    first, second = two.turned(angle).diagonal().tolist()
    values = Value(mixed.result) / (Root(Value(first)) * Root(Value(second)))
    equation = Equation(Symbol("r*"), AFTER[1] / (Root(AFTER[0]) * Root(AFTER[2])), values)
    return Explanation(Text("Correlation of the turned axes"), (equation,), meaning)
