"""A Project's analysis. Each stage is computed when first asked for, and raises a UserError where it has no answer."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import TypeVar, cast

import numpy as np

from ..arrays import Floats, Ints, Objects
from ..figures import Ids
from ..once import once
from ..problems import NotApplicable, Note, Remedy, UserError
from ..project import Project
from ..settings import ROTATIONS, RULES
from ..stats import rotation
from ..stats.rotation import Rotation
from ..text import Plural, Text
from . import components, drawing, extras, gaps, refusals, roles, rows
from .budget import afford
from .components import Components
from .extras import OtherRows
from .fit import Fit
from .outliers import Outliers
from .response import Response
from .roles import Roles
from .rows import Chosen
from .rules import Rules
from .sample import Sample
from .validation import cross_validation

T = TypeVar("T")
# Tables show at least this many components, where there are so many.
FEWEST_SHOWN = 5


class Analysis:
    def __init__(self, project: Project, earlier: "Analysis | None" = None) -> None:
        """The costly stages of an `earlier` analysis are reused, where what changed does not touch them."""
        self.dataset, self.settings, self.new_dataset = project.dataset, project.settings, project.new_rows
        # Why there is no result, once `settle` has run.
        self.problem: Note | None = None
        self.notes: tuple[Note, ...] = ()
        self._inherited = earlier._stages if earlier and earlier.dataset is self.dataset else {}
        self._stages: dict[Hashable, object] = {}
        self._remembered: dict[Hashable, tuple[Hashable, object]] = {}

    def is_of(self, project: Project) -> bool:
        same_data = project.dataset is self.dataset and project.new_rows is self.new_dataset
        return same_data and project.settings == self.settings

    def settle(self) -> "Analysis":
        """Compute what every page needs, and keep the problem if there is one."""
        self.notes = self.dataset.notes
        try:
            self.notes += self.roles.notes + self.chosen.notes
            self.notes += self.sample.notes + self._component_notes()
            self.components  # noqa: B018
            self.variable_ids  # noqa: B018
        except UserError as error:
            self.problem = error.note
        self._inherited = {}
        return self

    def require_result(self) -> None:
        """Raise the problem that `settle` kept, if there is one."""
        if self.problem:
            raise UserError(self.problem.text, *self.problem.remedies)

    def remember(self, topic: str, key: Hashable, compute: Callable[[], T]) -> T:
        """For outputs: the last answer on each topic is kept, so that dragging or restyling does not recompute it."""
        known = self._remembered.get(topic)
        if known is None or known[0] != key:
            known = self._remembered[topic] = key, compute()
        return cast(T, known[1])

    @once
    def roles(self) -> Roles:
        return roles.assign(self.dataset, self.settings)

    @once
    def chosen(self) -> Chosen:
        return rows.choose(self.dataset, self.settings, self.roles.label)

    @once
    def sample(self) -> Sample:
        settings, drawn = self.settings, self._drawn
        if settings.missing != "impute" or drawn.values is drawn.measured:
            return drawn
        kept = min(max(self.wanted, 1), self.rules.fit.rank)
        return self._stage((drawn, kept, settings.standardised), lambda: gaps.imputed(drawn, settings, kept))

    @once
    def fit(self) -> Fit:
        return self._fit_of(self.sample)

    @once
    def rules(self) -> Rules:
        """Imputation strengthens the components that it uses, so the rules judge the mean-filled data."""
        fit = self._fit_of(self._drawn)
        return self._stage(fit, lambda: Rules(fit, self.settings.correlation))

    @once
    def wanted(self) -> int:
        """How many components the setting asks for, which may be none, or more than there are."""
        return self.rules.kept(self.settings.components)

    @property
    def kept(self) -> int:
        return min(max(self.wanted, 1), self.fit.rank)

    @once
    def rotation(self) -> Rotation | None:
        settings, kept = self.settings, self.kept
        if settings.rotation == "none" or kept < 2:
            return None
        afford(
            rotation.rotation_seconds(self.fit.width, kept),
            ROTATIONS[settings.rotation],
            Remedy(ROTATIONS["none"], {"rotation": "none"}),
        )
        coordinates = self.fit.vectors(self._shown_count)[:, :kept] * np.sqrt(self.fit.eigenvalues[:kept])
        return self._stage(
            (self.fit, kept, settings.rotation),
            lambda: rotation.rotate(coordinates, settings.rotation, settings.convention),
        )

    @property
    def _shown_count(self) -> int:
        return min(max(self.kept, FEWEST_SHOWN), self.fit.rank)

    @once
    def _shown(self) -> tuple[Components, Components]:
        return self._first(self._shown_count)

    @property
    def principal(self) -> Components:
        """The shown components, before any rotation."""
        return self._shown[0]

    @property
    def components(self) -> Components:
        return self._shown[1]

    def reaching(self, count: int) -> tuple[Components, Components]:
        """Like `principal` and `components`, with at least `count` of them."""
        return (
            self._shown
            if count <= self.components.count
            else self.remember("reaching", count, lambda: self._first(count))
        )

    def likeness(self, other: "Analysis") -> Floats:
        """The cosine between each shown component and the other's of the same number, over the variables in both."""
        _, mine, theirs = np.intersect1d(self.variable_ids.values, other.variable_ids.values, return_indices=True)
        count = min(self.components.count, other.components.count)
        first, second = self.components.weights[mine, :count], other.components.weights[theirs, :count]
        lengths = np.linalg.norm(first, axis=0) * np.linalg.norm(second, axis=0)
        cosines: Floats = (first * second).sum(axis=0) / np.where(lengths, lengths, np.inf)
        return cosines

    @once
    def variable_ids(self) -> Ids:
        return self.ids_of(self.sample.variables)

    def ids_of(self, names: tuple[str, ...]) -> Ids:
        return Ids("variable", np.fromiter(map(self.dataset.positions.__getitem__, names), np.intp, len(names)))

    @once
    def row_labels(self) -> Objects | Ints:
        """Of the rows that have scores."""
        return self.labels_of(self.sample.rows)

    def labels_of(self, ids: Ints) -> Objects | Ints:
        return rows.labels(self.dataset, self.roles.label, ids)

    def column(self, names: tuple[str, ...]) -> Floats:
        """Numeric columns as they are in the file, over the rows that have scores."""
        values = rows.numbers(self.dataset, names, self.sample.rows, self.settings.odd_cells)[0]
        refusals.require_moderate(values, names)
        return values

    @once
    def supplementary_rows(self) -> OtherRows | None:
        ids, treatment = self.chosen.supplementary, self.sample.treatment
        if treatment is None or not len(ids):
            return None
        return extras.other_rows(self.fit, self.kept, treatment, self.dataset, ids, self.roles.label, self.settings)

    @once
    def new_rows(self) -> OtherRows | None:
        new, treatment = self.new_dataset, self.sample.treatment
        if treatment is None or new is None:
            return None
        guessed = next((name for name, guess in new.guesses.items() if guess.role == "label"), None)
        label = self.roles.label if self.roles.label in new.positions else guessed
        ids = np.setdiff1d(np.arange(new.row_count), new.total_rows).astype(np.intp)
        return extras.other_rows(self.fit, self.kept, treatment, new, ids, label, self.settings)

    @once
    def outliers(self) -> Outliers:
        return Outliers(self.fit, self.kept, partial(cross_validation, self.fit, self.dataset, self.settings))

    @once
    def response(self) -> Response:
        if not (name := self.roles.response):
            raise NotApplicable(Text("No response is chosen."))
        validation = partial(cross_validation, self.fit, self.dataset, self.settings)
        return Response(self.fit, self.kept, name, self.column((name,))[:, 0], validation)

    @once
    def _drawn(self) -> Sample:
        self.require_result()
        settings = self.settings
        refusals.require_coherence(settings)
        later = replace(settings, matrix="", convention="", components="", flip=(), names=(), rotation="", group=None)
        # A matrix with no complete rows behind it may be smoothed, which depends on whether it is standardised.
        smoothing = settings.standardised and (settings.missing == "pairwise" or self.dataset.is_matrix)
        recipe = later, self.roles.variables, self.roles.label, smoothing
        return self._stage(recipe, lambda: drawing.draw(self.dataset, settings, self.roles, self.chosen.active))

    def _stage(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._stages:
            self._stages[key] = self._inherited[key] if key in self._inherited else compute()
        return cast(T, self._stages[key])

    def _fit_of(self, drawn: Sample) -> Fit:
        choices = self.settings.standardised, self.settings.convention
        return self._stage((drawn, *choices), lambda: Fit(drawn, *choices))

    def _first(self, count: int) -> tuple[Components, Components]:
        plain = components.principal(self.fit, count)
        chosen = (plain.turned(self.rotation) if self.rotation else plain).as_chosen(
            self.settings.flip, self.settings.names
        )
        return plain if self.rotation else chosen, chosen

    def _component_notes(self) -> tuple[Note, ...]:
        settings, notes = self.settings, []
        if self.wanted == 0:
            text = Text(
                "{rule} keeps no component: none stands out from chance. The first is shown all the same.",
                rule=RULES[settings.components],
            )
            notes.append(Note(text, warning=True))
        elif self.wanted > self.kept:
            notes.append(
                Note(
                    Plural(
                        "There is only one component to keep.", "There are only {n} components to keep.", n=self.kept
                    )
                )
            )
        if settings.rotation != "none" and not self.rotation:
            remedies = (Remedy(Text("Keep two"), {"components": 2}),) if self.fit.rank > 1 else ()
            notes.append(Note(Text("One component is kept, so there is nothing to rotate."), remedies, warning=True))
        if self.rotation and not self.rotation.converged:
            notes.append(
                Note(Text("The rotation did not settle, so it is approximate. Try fewer components."), warning=True)
            )
        if self.rotation and self.rotation.overlapping:
            text = Text(
                "The rotated components are so strongly correlated that their variances overlap and do not add up."
            )
            notes.append(Note(text, (Remedy(ROTATIONS["varimax"], {"rotation": "varimax"}),), warning=True))
        if settings.matrix == "correlation" and not settings.standardised:
            notes.append(
                Note(Text("The covariance matrix is analysed, because standardising would undo the Pareto scaling."))
            )
        return tuple(notes)
