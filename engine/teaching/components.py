"""Eigenvalues and eigenvectors, and how each variable relates to each component."""

import numpy as np

from ..analysis.components import Components
from ..analysis.fit import Fit
from ..analysis.moments import RowMoments
from ..arrays import Floats, Ints
from ..outputs.plane import Plane
from ..stats.rotation import OBLIQUE
from ..text import Label, Plural, Text
from .cell import HUNDRED, ONE, Cell, Explanation, products, sigma, squares
from .expression import Equation, Node, Root, Symbol, Value, long_sum

LAMBDA, U, LOADING = Symbol("λ", "k"), Symbol("u", "jk"), Symbol("l", "jk")
TOTAL = sigma("j", Symbol("s", "j").squared)


def _matrix_rows(fit: Fit, rows: Ints) -> Floats:
    """Some rows of the matrix that was decomposed."""
    moments, every = fit.sample.analysed, np.arange(fit.width)
    if isinstance(moments, RowMoments) and fit.data.wide:
        return fit.data.transposed_times(fit.data.part(columns=rows)).T / fit.divisor
    return moments.correlation(rows, every) * fit.variances if fit.standardised else fit.covariance(rows, every)


def _stretched(fit: Fit) -> Symbol:
    """An entry of the matrix times the eigenvector. It is R only where its diagonal holds ones."""
    return Symbol("(Ru)" if fit.standardised and fit.divisor == fit.scaling_divisor else "(Su)", "j")


def eigenvalue(cell: Cell) -> Explanation:
    fit, shown, k = cell.analysis.fit, cell.analysis.principal, cell.row
    if cell.column_key != "eigenvalue":
        return _share(cell, fit.eigenvalues, "λ")
    vector = shown.weights[:, k] if k < shown.count else fit.vectors(k + 1)[:, k]
    if isinstance(fit.sample.analysed, RowMoments):
        scores = shown.raw_scores[:, k] if k < shown.count else fit.data.times(vector[:, None])[:, 0]
        letters, numbers = cell.divisor(fit.count)
        total = cell.over_rows(*squares(scores), fit.sample.rows)
        equation = Equation(LAMBDA, ONE / letters * sigma("i", Symbol("t", "ik").squared), ONE / numbers * total)
    else:
        total = cell.over_variables(*products(vector, _matrix_rows(fit, np.arange(fit.width)) @ vector))
        equation = Equation(LAMBDA, sigma("j", U * _stretched(fit)), total)
    meaning = Text(
        "The variance along this component: {times:.3g} times that of an average variable.",
        times=cell.value / fit.variances.mean(),
    )
    return Explanation(Text("Eigenvalue of {name}", name=cell.row_name), (equation,), meaning)


def rotated_variance(cell: Cell) -> Explanation:
    shown, k = cell.analysis.components, cell.row
    if cell.column_key != "variance":
        return _share(cell, shown.variances, "v")
    pattern, structure, rotation = Symbol("c*", "jk"), Symbol("g", "jk"), cell.analysis.rotation
    symbols: Node
    if rotation and rotation.overlapping:
        symbols, terms = structure.squared, squares(shown.structure[:, k])
        meaning = Text("The squared structure g, added up: all that this component would explain on its own.")
    elif cell.analysis.settings.rotation in OBLIQUE:
        symbols, terms = pattern * structure, products(shown.coordinates[:, k], shown.structure[:, k])
        meaning = Text("Pattern c* times structure g, so that what correlated components share is counted only once.")
    else:
        symbols, terms = pattern.squared, squares(shown.coordinates[:, k])
        meaning = Text(
            "The squared rotated coordinates, added up: rotation moves variance but does not change its total."
        )
    equation = Equation(Symbol("v", "k"), sigma("j", symbols), cell.over_variables(*terms))
    return Explanation(Text("Variance of {x}", x=cell.row_name), (equation,), meaning)


def _share(cell: Cell, variances: Floats, letter: str) -> Explanation:
    total, k, name = cell.analysis.fit.total, cell.row, cell.row_name
    if cell.column_key == "percent" or k == 0:
        values = HUNDRED * (Value(variances[k]) / total)
        equation = Equation(Symbol("%"), HUNDRED * (Symbol(letter, "k") / TOTAL), values, "%")
        meaning = Text("This component holds {percent:.3g}% of the variance of all the variables.", percent=cell.value)
        return Explanation(Text("Share of {name}", name=name), (equation,), meaning)
    held = long_sum(variances[: k + 1], lambda at: Value(variances[at]), cell.table.rows.__getitem__)
    equation = Equation(Symbol("%"), HUNDRED / TOTAL * sigma("m≤k", Symbol(letter, "m")), HUNDRED / total * held, "%")
    meaning = Text(
        "Keeping the first {count} components keeps {percent:.1f}% of the variance and gives up {lost:.1f}%.",
        count=k + 1,
        percent=cell.value,
        lost=100 - cell.value,
    )
    return Explanation(Text("Cumulative share up to {name}", name=name), (equation,), meaning)


def _names(cell: Cell) -> dict[str, Label]:
    return {"x": cell.variable(cell.row), "name": cell.column_name}


def eigenvector(cell: Cell) -> Explanation:
    fit, shown, j, k = cell.analysis.fit, cell.analysis.principal, cell.row, cell.column
    vector, product = shown.weights[:, k], _stretched(fit)
    letter = product.letter[1]
    terms = cell.over_variables(*products(_matrix_rows(fit, np.array([j]))[0], vector))
    symbols = sigma("m", Symbol(letter.lower(), "jm") * Symbol("u", "mk"))
    stretched = Equation(product, symbols, terms, small=shown.variances[k] / 100)
    equations = [
        Equation(U, product / LAMBDA, Value(stretched.result) / shown.variances[k]),
        stretched,
        Equation(Symbol("‖u‖").squared, sigma("j", U.squared), cell.over_variables(*squares(vector))),
    ]
    if shown.count > 1:
        other = 0 if k else 1
        terms = cell.over_variables(*products(vector, shown.weights[:, other]))
        name = Symbol("u", str(k + 1)) * Symbol("u", str(other + 1))
        equations.append(
            Equation(name, sigma("j", Symbol("u", f"j{k + 1}") * Symbol("u", f"j{other + 1}")), terms, small=1)
        )
    meaning = Text(
        "The matrix only stretches an eigenvector, {matrix}u = λu; it has length 1, and lies at right angles to the "
        "others.",
        matrix=letter,
    )
    return Explanation(Text("Weight of {x} in {name}", **_names(cell)), tuple(equations), meaning)


def coordinate(cell: Cell) -> Explanation:
    shown = cell.analysis.principal
    values = Value(shown.weights[cell.row, cell.column]) * Root(Value(shown.variances[cell.column]))
    meaning = Text("The variable's weight, stretched by the component's standard deviation.")
    equation = Equation(Symbol("c", "jk"), U * Root(LAMBDA), values)
    return Explanation(Text("Coordinate of {x} on {name}", **_names(cell)), (equation,), meaning)


def loading(cell: Cell) -> Explanation:
    return _unrotated_loading(cell, cell.analysis.principal, cell.column)


def _unrotated_loading(cell: Cell, shown: Components, k: int) -> Explanation:
    deviation = np.sqrt(shown.fit.variances[cell.row])
    values = Value(shown.weights[cell.row, k]) * Root(Value(shown.variances[k])) / deviation
    equation = Equation(LOADING, U * Root(LAMBDA) / Symbol("s", "j"), values)
    return Explanation(Text("Loading of {x} on {name}", **_names(cell)), (equation,), _tie(cell.value))


def _tie(loading: float) -> Text:
    if abs(loading) < 0.3:
        return Text("The correlation of the variable with the component: too weak to help in naming it.")
    if loading > 0:
        return Text("The correlation of the variable with the component: high scores go with high values.")
    return Text("The correlation of the variable with the component: high scores go with low values.")


def shown_place(cell: Cell) -> tuple[Components, int]:
    """The components as the user sees them, and the place among them of the cell's column."""
    place = int(str(cell.column_key).removeprefix("PC")) - 1
    shown = cell.analysis.components
    return shown if place < shown.count else Plane(cell.analysis, cell.view).components, place


def shown_loading(cell: Cell) -> Explanation:
    analysis, (shown, k) = cell.analysis, shown_place(cell)
    if not analysis.rotation or k >= shown.rotated:
        return _unrotated_loading(cell, shown, k)
    flip = np.sign(shown.coordinates[:, k] @ analysis.rotation.pattern[:, k])
    terms = products(analysis.principal.loadings[cell.row, : shown.rotated], flip * analysis.rotation.matrix[:, k])
    symbols = sigma("m", Symbol("l", "jm") * Symbol("T", "mk"))
    equation = Equation(Symbol("l*", "jk"), symbols, cell.over_components(*terms), small=0.01)
    if analysis.settings.rotation in OBLIQUE:
        meaning = Text(
            "The unrotated loadings, mixed by the rotation T; as the components are correlated, this is a regression "
            "weight and not a correlation."
        )
    else:
        meaning = Text(
            "The unrotated loadings, turned by the rotation T; it is still a correlation with the component."
        )
    return Explanation(Text("Loading of {x} on {name}", **_names(cell)), (equation,), meaning)


def cos2(cell: Cell) -> Explanation:
    values = Value(cell.analysis.principal.loadings[cell.row, cell.column]).squared
    meaning = Text("The component holds {percent:.1f}% of this variable's variance.", percent=100 * cell.value)
    equation = Equation(Symbol("cos").squared, LOADING.squared, values)
    return Explanation(Text("cos² of {x} on {name}", **_names(cell)), (equation,), meaning)


def contribution(cell: Cell) -> Explanation:
    values = HUNDRED * Value(cell.analysis.principal.weights[cell.row, cell.column]).squared
    meaning = Text(
        "This variable makes up {percent:.3g}% of the component; an even share would be {even:.3g}%.",
        percent=cell.value,
        even=100 / cell.analysis.fit.width,
    )
    equation = Equation(Symbol("ctr", "jk"), HUNDRED * U.squared, values, "%")
    return Explanation(Text("Contribution of {x} to {name}", **_names(cell)), (equation,), meaning)


def communality(cell: Cell) -> Explanation:
    kept, x = cell.analysis.kept, cell.variable(cell.row)
    terms = cell.over_components(*squares(cell.analysis.principal.loadings[cell.row, :kept]))
    held = Equation(Symbol("h", "j").squared, sigma("k", LOADING.squared), terms)
    meaning = Plural(
        "The kept component holds {percent:.1f}% of this variable's variance and leaves {rest:.1f}%.",
        "The {n} kept components hold {percent:.1f}% of this variable's variance and leave {rest:.1f}%.",
        n=kept,
        percent=100 * held.result,
        rest=100 - 100 * held.result,
    )
    if cell.column_key == "communality":
        return Explanation(Text("Communality of {x}", x=x), (held,), meaning)
    left = Equation(Symbol("ψ", "j"), ONE - held.name, ONE - held.result, small=0.01)
    return Explanation(Text("Uniqueness of {x}", x=x), (left, held), meaning)
