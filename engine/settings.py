"""Every setting that changes a number, declared once."""

from dataclasses import dataclass
from numbers import Integral

from .conventions import CONVENTIONS
from .options import option, real_number, whole_number
from .stats.preparation import Step
from .text import Joined, Label, Text

MATRICES = {"correlation": Text("Correlation"), "covariance": Text("Covariance")}
RULES: dict[str, Label] = {
    "kaiser": "Kaiser",
    "parallel": Text("Parallel analysis"),
    "broken-stick": Text("Broken stick"),
    "map": Text("Velicer's MAP"),
}
MISSING = {
    "complete": Text("Complete rows only"),
    "pairwise": Text("Pairwise"),
    "mean": Text("Fill with the mean"),
    "impute": Text("Impute by iterative PCA"),
}
CORRELATIONS: dict[str, Label] = {"pearson": "Pearson", "spearman": "Spearman", "polychoric": Text("Polychoric")}
ROTATIONS: dict[str, Label] = {
    "none": Text("No rotation"),
    "varimax": "Varimax",
    "quartimax": "Quartimax",
    "promax": "Promax",
    "oblimin": "Oblimin",
}
STEPS: dict[str, Label] = {
    "log": Text("Logarithm"),
    "log1p": "log(1 + x)",
    "sqrt": Text("Square root"),
    "clr": Text("Centred log-ratio"),
    "row-sum": Text("Rows sum to 1"),
    "snv": "SNV",
    "savgol": "Savitzky–Golay",
    "pareto": Text("Pareto scaling"),
    "top": Text("Most variable columns"),
}
ODD_CELLS = {"ask": Text("Ask"), "gaps": Text("Treat them as gaps"), "numbers": Text("Use the numbers in them")}

# A whole number is a row's number, counted from 1. Text is its label or, failing that, its number.
Row = int | str


def row_name(given: object) -> Row:
    return int(given) if isinstance(given, Integral) else str(given)


def _components(given: object) -> str:
    word = str(given).strip().lower()
    if word.endswith("%"):
        return f"{real_number(1e-4, 100)(word[:-1]):.10g}%"
    return word if word in RULES else str(whole_number(1)(word))


def step_name(spelling: str) -> Label:
    step = Step.parse(spelling)
    if step.name == "top":
        return Text("The {count} most variable columns", count=step.count)
    if step.name == "savgol":
        sizes = Text("window {window}, degree {degree}", window=step.window, degree=step.degree)
        derivative = Text("derivative {order}", order=step.derivative) if step.derivative else None
        return Text("Savitzky–Golay ({details})", details=Joined(sizes, derivative, separator=", "))
    return STEPS[step.name]


def step_numbers(spelling: str) -> list[int]:
    """Those of a step, with its defaults filled in; none if they are not valid."""
    try:
        return [int(number) for number in str(Step.parse(spelling)).split(":")[1:]]
    except ValueError:
        return []


def _names(help: Text) -> tuple[str, ...]:
    return option((), help, many=True, metavar="NAME")


def _rows(help: Text) -> tuple[Row, ...]:
    return option((), help, row_name, many=True, metavar="ROW")


@dataclass(frozen=True)
class Settings:
    matrix: str = option("correlation", Text("The matrix to analyse."), choices=MATRICES)
    components: str = option(
        "kaiser",
        Text("How many components to keep: a number, a percentage of the variance such as 80%, or a rule."),
        _components,
        metavar="N|P%|" + "|".join(RULES),
    )
    convention: str = option(
        "default",
        Text("Match the numbers of other software."),
        choices={key: convention.name for key, convention in CONVENTIONS.items()},
    )
    flip: tuple[int, ...] = option(
        (), Text("Components whose sign is reversed."), whole_number(1), many=True, metavar="N"
    )

    rotation: str = option("none", Text("The rotation of the kept components."), choices=ROTATIONS)
    names: tuple[str, ...] = _names(Text("Your names for the components, in order."))
    correlation: str = option("pearson", Text("The kind of correlation."), choices=CORRELATIONS)
    missing: str = option("complete", Text("What to do about gaps."), choices=MISSING)
    reverse: tuple[str, ...] = _names(Text("Reverse-keyed items, whose scale is turned round."))
    prepare: tuple[str, ...] = option(
        (),
        Text(
            "Steps before the analysis, in order: log, log1p, sqrt, clr, row-sum, snv, "
            "savgol:WINDOW:DEGREE:DERIVATIVE, pareto, top:COUNT. The numbers are optional."
        ),
        lambda given: str(Step.parse(given)),
        many=True,
        metavar="STEP",
    )

    columns: tuple[str, ...] = _names(Text("Analyse only these columns."))
    include: tuple[str, ...] = _names(Text("Also analyse these columns, which were set aside by a guess."))
    exclude: tuple[str, ...] = _names(Text("Do not analyse these columns."))
    supplementary: tuple[str, ...] = _names(Text("Columns that are shown with the components but do not shape them."))
    # None follows the reader's guess, and "" is no column.
    label: str | None = option(None, Text("The column that names the rows."), metavar="NAME")
    group: str | None = option(None, Text("The column that puts the rows in groups."), metavar="NAME")
    response: str = option("", Text("The column to regress on the components."), metavar="NAME")

    leave_out: tuple[Row, ...] = _rows(Text("Rows to leave out, by label or number."))
    supplementary_rows: tuple[Row, ...] = _rows(Text("Rows that are projected but do not shape the components."))
    bring_back: tuple[Row, ...] = _rows(Text("Rows to analyse although they look like totals."))
    only: tuple[str, ...] = option(
        (), Text("Analyse only some groups: a column's name, then the values to keep."), many=True, metavar="WORD"
    )
    odd_cells: str = option("ask", Text("What to do with text among numbers, such as “<0.01”."), choices=ODD_CELLS)

    @property
    def standardised(self) -> bool:
        """Standardising would undo Pareto scaling, so that step implies the covariance matrix."""
        return self.matrix == "correlation" and "pareto" not in self.prepare
