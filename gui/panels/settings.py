"""The settings, on the right of every page. There is no Run button: results follow them."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from engine.conventions import CONVENTIONS
from engine.options import declared
from engine.outputs import CATALOGUE, reading
from engine.settings import CORRELATIONS, MATRICES, MISSING, ROTATIONS, RULES, Settings
from engine.text import Joined, Label, Text

from ..dialogs.prompts import ask_count
from ..language import shown
from ..session import Session
from ..widgets import Fold, Picker, Segments, button, column, label, scrolling
from .preparation import StepList
from .variables import VariablesPanel

MOST_LISTED = 12
PERCENTS = ("70%", "80%", "90%", "95%")
ADVICE = {
    "complete": Text("A row with any gap is left out."),
    "pairwise": Text("Each correlation uses the rows that have both variables. Only complete rows get scores."),
    "mean": Text("Keeps every row, but weakens the correlations."),
    "impute": Text("Keeps every row, and fills each gap from the row's other values."),
    "none": Text("A rotation makes the kept components easier to name."),
    "varimax": Text("Uncorrelated components, each with a few strong variables."),
    "quartimax": Text("Uncorrelated components, with each variable strong on few of them."),
    "promax": Text("The components may correlate. It starts from varimax."),
    "oblimin": Text("The components may correlate, as traits in a survey often do."),
    "pearson": Text("For measurements."),
    "spearman": Text("By ranks: for skewed data and outliers."),
    "polychoric": Text("For items with a few ordered answers, such as Likert scales."),
}


class SettingsPanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._state: object = None
        self.variables, self.steps = VariablesPanel(session), StepList(session)
        self.matrix = Segments(Text("Matrix"), MATRICES, lambda matrix: session.set(matrix=matrix))
        self.components = Picker(Text("Components kept"), self._keep)
        titles = {
            "missing": Text("Missing values"),
            "correlation": Text("Kind of correlation"),
            "rotation": Text("Rotation"),
            "convention": Text("Match other software"),
        }
        self.pickers = {
            field: Picker(title, lambda value, field=field: session.set(**{field: value}))
            for field, title in titles.items()
        }
        self._advice = {field: label(size=12, muted=True, wrap=True) for field in titles}
        self.gaps = button(Text("See where the gaps are"), lambda: session.output_wanted.emit("gaps"), "link")
        bodies = {field: column(self.pickers[field], self._advice[field], spacing=6) for field in titles}
        bodies["missing"].addWidget(self.gaps)
        self.folds = {
            "missing": Fold(titles["missing"], bodies["missing"]),
            "prepare": Fold(Text("Preparation"), column(self.steps)),
            **{field: Fold(titles[field], bodies[field]) for field in ("correlation", "rotation", "convention")},
        }
        self.area = scrolling(
            column(
                (self.variables, 100),
                column(label(Text("Matrix"), bold=True), self.matrix, spacing=6),
                column(label(Text("Components kept"), bold=True), self.components, spacing=6),
                column(*self.folds.values(), spacing=0),
                None,
                spacing=14,
                margins=(14, 14, 12, 6),
            )
        )
        self.setLayout(column(self.area))
        for fold in self.folds.values():
            fold.opened.connect(self.area.ensureWidgetVisible)
        session.changed.connect(self.sync)
        self.sync()

    def sync(self) -> None:
        if not self._session.is_open:
            return
        project, analysis = self._session.project, self._session.fitted
        settings, state = project.settings, (project.settings, project.dataset, self._session.analysis)
        if state == self._state:
            return
        self._state = state
        self.variables.sync()
        self.steps.sync()
        self.matrix.show_choice("correlation" if settings.standardised else "covariance")
        self.matrix.setEnabled("pareto" not in settings.prepare)
        convention = CONVENTIONS[settings.convention]
        conventions = {key: each.name for key, each in CONVENTIONS.items()}
        for field, choices in (
            ("missing", MISSING),
            ("correlation", CORRELATIONS),
            ("rotation", ROTATIONS),
            ("convention", conventions),
        ):
            self.pickers[field].offer(choices, chosen := getattr(settings, field))
            words = (
                Joined(convention.description, convention.vocabulary, separator="\n\n")
                if field == "convention"
                else ADVICE[chosen]
            )
            self._advice[field].setText(shown(words))
        for item, _ in declared(Settings):
            if item.name in self.folds:
                self.folds[item.name].mark(getattr(settings, item.name) != item.default)
        if self._session.analysis:
            self.gaps.setVisible(bool(analysis) and not CATALOGUE["gaps"].withheld(self._session.analysis))
            self._offer_counts(
                settings.components, analysis.kept if analysis else None, analysis.fit.rank if analysis else MOST_LISTED
            )

    def reveal(self, option: str) -> None:
        """Bring an option's control into view, if it has one here."""
        if option in self.folds:
            self.folds[option].heading.setChecked(True)
        if control := {"matrix": self.matrix, "components": self.components, **self.pickers}.get(option):
            # Once the panel has grown to hold it.
            QTimer.singleShot(40, self, lambda: self.area.ensureWidgetVisible(control, 0, 36))

    def _offer_counts(self, choice: str, kept: int | None, rank: int) -> None:
        keys = [*RULES, *PERCENTS, *map(str, range(1, min(rank, MOST_LISTED) + 1)), choice]
        choices: dict[str, Label] = {key: key if key.isdecimal() else reading.rule_name(key) for key in keys}
        if kept and not choice.isdecimal():
            choices[choice] = Joined(kept, choices[choice], separator=" · ")
        self.components.offer(
            choices | {"number": Text("Another number…"), "percent": Text("Another percentage…")}, choice
        )

    def _keep(self, choice: str) -> None:
        session, title = self._session, Text("Components kept")
        if choice == "number":
            ask_count(title, Text("How many components?"), 2, 1, 10**5, lambda count: session.set(components=count))
        elif choice == "percent":
            ask_count(
                title,
                Text("What percentage of the variance?"),
                80,
                1,
                100,
                lambda share: session.set(components=f"{share}%"),
            )
        else:
            session.set(components=choice)
        # The picker must not rest on an entry that only asks a question.
        self._state = None
        self.sync()
