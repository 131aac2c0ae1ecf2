"""Centred and standardised values, covariances and correlations, and the tests of whether a PCA is worthwhile."""

import math
from dataclasses import replace

import numpy as np

from ..analysis import adequacy
from ..analysis.moments import Moments, RowMoments
from ..arrays import Floats, Ints
from ..outputs import reading
from ..stats.correlation import ranks
from ..text import Joined, Label, Text
from .cell import ONE, Cell, Explanation, N, sigma, squares
from .expression import Applied, Captioned, Equation, Node, Root, Symbol, Tail, Value, long_sum

X, Y, X_MEAN, Y_MEAN = Symbol("x", "i"), Symbol("y", "i"), Symbol("x", barred=True), Symbol("y", barred=True)
P, S_X, S_Y, S_XY = Symbol("p"), Symbol("s", "x"), Symbol("s", "y"), Symbol("s", "xy")


def centred(cell: Cell) -> Explanation:
    sample = cell.analysis.sample
    found = deviation(cell, cell.column, sample.means[cell.column])
    (values, _), ids = _columns(cell, cell.column, cell.column)
    total = cell.over_rows(values, lambda at: Value(values[at]), ids)
    small = sample.plain.deviations[cell.column] / 10
    mean = Equation(X_MEAN, ONE / N * sigma("i", X), ONE / len(values) * total, small=small)
    return replace(found, equations=(*found.equations, mean))


def standardised(cell: Cell) -> Explanation:
    sample = cell.analysis.sample
    scale = cell.analysis.fit.rescaled(sample.plain.deviations)[cell.column]
    return deviation(cell, cell.column, sample.means[cell.column], scale)


def deviation(cell: Cell, place: int, mean: float, scale: float | None = None) -> Explanation:
    """The cell's row less the mean of a variable, and perhaps divided by its standard deviation."""
    sample, size = cell.analysis.sample, abs(cell.value)
    difference = Value(sample.values[cell.row, place]) - mean
    names = {"x": cell.variable(place), "row": cell.individual}
    side = Text("above the mean") if cell.value > 0 else Text("below the mean")
    if scale is None:
        title = Text("Centred value of {x} in row {row}", **names)
        equation = Equation(Symbol("c", "i"), X - X_MEAN, difference, small=sample.plain.deviations[place] / 100)
        meaning = Text("This row lies {size} {side}, in the variable's own units.", size=size, side=side)
    else:
        title = Text("Standardised value of {x} in row {row}", **names)
        equation = Equation(Symbol("z", "i"), (X - X_MEAN) / Symbol("s"), difference / scale, small=0.01)
        meaning = Text("This row lies {size:.3g} standard deviations {side}.", size=size, side=side)
    return Explanation(title, (equation,), meaning if equation.result else Text("This row lies exactly at the mean."))


def _places(cell: Cell) -> tuple[int, int]:
    """Of the cell's two variables in the sample; the table may have put them in another order."""
    variables = cell.analysis.sample.variables
    return variables.index(str(cell.row_name)), variables.index(str(cell.column_name))


def _columns(cell: Cell, first: int, second: int, *, ranked: bool = False) -> tuple[Floats, Ints]:
    """Two variables over the rows that have both, 2 × m, and the ids of those rows."""
    sample = cell.analysis.sample
    if ranked and isinstance(sample.analysed, RowMoments):
        return sample.analysed.centred.values.T[[first, second]], sample.used_rows
    both, ids = (sample.values if sample.fills else sample.measured).T[[first, second]], sample.used_rows
    if (gaps := np.isnan(both).any(axis=0)).any():
        both, ids = both[:, ~gaps], ids[~gaps]
    return ranks(both.T).T if ranked else both, ids


def _sum_of_products(cell: Cell, both: Floats, ids: Ints) -> Equation:
    (x, y), (x_mean, y_mean), same = both, both.mean(axis=1), cell.row == cell.column

    def written(at: int) -> Node:
        first = Value(x[at]) - float(x_mean)
        return first.squared if same else first * (Value(y[at]) - float(y_mean))

    total = cell.over_rows((x - x_mean) * (y - y_mean), written, ids)
    symbols = sigma("i", (X - X_MEAN).squared if same else (X - X_MEAN) * (Y - Y_MEAN))
    small = len(ids) * both.std(axis=1).prod() / 100
    return Equation(Symbol("c", "xx" if same else "xy"), symbols, total, small=small)


def _averaged(products: Equation, count: int, divisor: tuple[Node, Node], name: Node) -> Equation:
    symbols, values = ONE / divisor[0] * products.symbols, ONE / divisor[1] * products.values
    return Equation(name, symbols, values, small=products.small / count)


def cross_product(cell: Cell) -> Explanation:
    first, second = _places(cell)
    equation = _sum_of_products(cell, *_columns(cell, first, second))
    x, y, divisor = cell.variable(first), cell.variable(second), cell.analysis.fit.divisor
    if first == second:
        meaning = Text("Divided by {divisor}, this gives the variance.", divisor=divisor)
        return Explanation(Text("Sum of squares of {x}", x=x), (equation,), meaning)
    meaning = Text(
        "A row adds to this sum when it lies on the same side of both means, and takes from it otherwise; divided by "
        "{divisor}, it gives the covariance.",
        divisor=divisor,
    )
    return Explanation(Text("Cross-product of {x} and {y}", x=x, y=y), (equation,), meaning)


def covariance(cell: Cell) -> Explanation:
    fit, (first, second) = cell.analysis.fit, _places(cell)
    x, y, plain = cell.variable(first), cell.variable(second), fit.sample.plain
    if first == second:
        title = Text("Variance of {x}", x=x)
        meaning = Text("Its square root, {s}, is a typical distance from the mean.", s=math.sqrt(cell.value))
    else:
        title = Text("Covariance of {x} and {y}", x=x, y=y)
        meaning = Text(
            "Its sign says whether the two rise together (+) or move apart (−); its size depends on the units."
        )
    if cell.analysis.dataset.is_matrix:
        return Explanation(title, (), Joined(_from_the_file(plain), meaning))
    both, ids = _columns(cell, first, second)
    products, count = _sum_of_products(cell, both, ids), len(ids)
    name = S_X.squared if first == second else S_XY
    if plain.pair_counts is None:
        return Explanation(title, (_averaged(products, count, cell.divisor(count), name),), meaning)
    equation = _averaged(products, count, (Symbol("m") - 1, Value(count) - 1), name)
    if fit.divisor == fit.count:
        symbols, values = (N - 1) / N * equation.symbols, (Value(fit.count) - 1) / fit.count * equation.values
        equation = replace(equation, symbols=symbols, values=values)
    return _smoothed(cell, plain, Explanation(title, (equation,), Joined(meaning, _shared_rows(count))))


def correlation(cell: Cell) -> Explanation:
    analysis, (first, second) = cell.analysis, _places(cell)
    sample, meaning = analysis.sample, _strength(cell.value)
    title = Text("Correlation of {x} and {y}", x=cell.variable(first), y=cell.variable(second))
    if first == second:
        title = Text("Correlation of {x} with itself", x=cell.variable(first))
        return Explanation(title, (), Text("Every variable follows itself perfectly, so the diagonal holds ones."))
    if analysis.settings.correlation == "polychoric":
        how = Text(
            "No closed formula gives a polychoric correlation: it is found by search, as the correlation of two hidden "
            "normal variables that makes the observed answers most likely."
        )
        return Explanation(title, (), Joined(how, _was_smoothed(sample.analysed)))
    steps: tuple[Equation, ...] = ()
    if analysis.dataset.is_matrix:
        places = np.array([first, second])
        block = sample.plain.covariance(places, places)
        if sample.plain.smoothed or (block.diagonal() == 1).all():
            return Explanation(title, (), Joined(_from_the_file(sample.plain), meaning))
    else:
        both, ids = _columns(cell, first, second, ranked=sample.ranked)
        count, pairwise = len(ids), sample.plain.pair_counts is not None
        divisor = (Symbol("m") - 1, Value(count) - 1) if pairwise else cell.divisor(count)
        block = np.cov(both, ddof=0) * count / divisor[1].evaluate()
        if pairwise or sample.ranked:
            steps = (_averaged(_sum_of_products(cell, both, ids), count, divisor, S_XY),)
        ranked = Text("Here x and y are the ranks of the values.") if sample.ranked else None
        meaning = Joined(meaning, ranked, _shared_rows(count) if pairwise else None)
    values = Value(block[0, 1]) / (Root(Value(block[0, 0])) * Root(Value(block[1, 1])))
    equation = Equation(Symbol("r", "xy"), S_XY / (Root(S_X.squared) * Root(S_Y.squared)), values, small=0.01)
    return _smoothed(cell, sample.analysed, Explanation(title, (equation, *steps), meaning))


def _strength(r: float) -> Text:
    if abs(r) < 0.1:
        return Text("There is almost no straight-line relation between the two.")
    how = Text("weakly") if abs(r) < 0.4 else Text("moderately") if abs(r) < 0.7 else Text("strongly")
    if r > 0:
        return Text("The two are {how} related: when one is high, the other tends to be high.", how=how)
    return Text("The two are {how} related: when one is high, the other tends to be low.", how=how)


def _shared_rows(count: int) -> Text:
    return Text("Only the m = {count} rows without a gap here are used.", count=count)


def _was_smoothed(moments: Moments) -> Text | None:
    return Text("The matrix was then smoothed, to remove its negative eigenvalues.") if moments.smoothed else None


def _from_the_file(moments: Moments) -> Text:
    return Joined(Text("This number comes from the file, which is a matrix."), _was_smoothed(moments))


def _smoothed(cell: Cell, moments: Moments, found: Explanation) -> Explanation:
    """Smoothing moves every entry of a matrix at once, so its effect on one can only be stated."""
    observed = found.equations[0]
    if not moments.smoothed or math.isclose(observed.result, cell.value, abs_tol=1e-9 * observed.small):
        return found
    shift = Captioned(Value(abs(cell.value - observed.result)), Text("smoothing"))
    values = Value(observed.result) + (shift if cell.value > observed.result else -shift)
    moved = Equation(Symbol("a"), observed.name + Symbol("δ"), values, small=observed.small)
    return Explanation(found.title, (moved, *found.equations), Joined(found.meaning, _was_smoothed(moments)))


def bartlett(cell: Cell) -> Explanation:
    sample = cell.analysis.sample
    test, p, chi2 = adequacy.bartlett(sample), Value(len(sample.variables)), Symbol("χ").squared
    if cell.column_key == "df":
        equation = Equation(Symbol("ν"), P * (P - 1) / 2, p * (p - 1) / 2)
        meaning = Text("The number of different correlations among p variables: the test asks whether all are zero.")
        return Explanation(Text("Degrees of freedom of Bartlett's test"), (equation,), meaning)
    if cell.column_key == "p":
        observed = Symbol("χ", "obs").squared
        equation = Equation(P, Tail(observed, Symbol("ν")), Tail(Value(test.chi2), Value(test.df)))
        chance = Text("How often unrelated variables would give so large a χ².")
        meaning = Joined(chance, reading.sphericity_verdict(cell.analysis))
        return Explanation(Text("p-value of Bartlett's test"), (equation,), meaning)
    moments = adequacy.tested(sample)
    eigenvalues, logarithm = moments.spectrum(standardised=True).eigenvalues, Applied(Symbol("|R|"), "ln")
    symbols, values = (
        -((n - 1 - (Value(2) * width + 5) / 6) * log)
        for n, width, log in ((N, P, logarithm), (Value(moments.count), p, Value(test.log_determinant)))
    )
    terms = long_sum(np.log(eigenvalues), lambda at: Applied(Value(eigenvalues[at]), "ln"))
    determinant = Equation(logarithm, sigma("k", Applied(Symbol("λ", "k"), "ln")), terms, small=1e-3)
    meaning = Text(
        "The determinant |R| of the correlation matrix is 1 for uncorrelated variables; the more they are correlated, "
        "the smaller it gets and the larger χ² grows."
    )
    return Explanation(Text("χ² of Bartlett's test"), (Equation(chi2, symbols, values), determinant), meaning)


def kmo(cell: Cell) -> Explanation:
    sample = cell.analysis.sample
    names, every = sample.variables, np.arange(len(sample.variables))
    partial = -cell.analysis.remember("explained anti-image", None, lambda: adequacy.kmo(sample).anti_image)
    overall = cell.row == len(names)
    first, second = (
        np.triu_indices(len(names), 1) if overall else (np.full(len(names) - 1, cell.row), every[every != cell.row])
    )

    def caption(at: int) -> Label:
        return f"{names[first[at]]}, {names[second[at]]}" if overall else names[second[at]]

    plain, rest = (
        Equation(
            Symbol(total),
            sigma("j<m" if overall else "m≠j", Symbol(letter, "jm").squared),
            long_sum(*squares(matrix[first, second]), caption),
        )
        for total, letter, matrix in (("A", "r", sample.analysed.correlation(every, every)), ("B", "a", partial))
    )
    values = Value(plain.result) / (Value(plain.result) + rest.result)
    equation = Equation(Symbol("KMO"), plain.name / (plain.name + rest.name), values)
    title = Text("Overall KMO") if overall else Text("KMO of {x}", x=cell.variable(cell.row))
    meaning = Text(
        "It sets the correlations r against the partial correlations a, which remain once the other variables are "
        "allowed for; this value is {grade}.",
        grade=reading.kmo_grade(cell.value),
    )
    return Explanation(title, (equation, plain, rest), reading.KMO_OF_TWO if len(names) == 2 else meaning)
