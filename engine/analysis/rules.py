"""How many components each rule keeps, for one fit."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..once import once
from ..problems import NotApplicable, Remedy
from ..settings import RULES
from ..stats import retention
from ..stats.correlation import UndefinedPair
from ..stats.retention import Rule
from ..text import Text
from . import association
from .budget import afford
from .fit import Fit

_KAISER = Remedy(Text("Use Kaiser's rule"), {"components": "kaiser"})


class Rules:
    def __init__(self, fit: Fit, correlation: str) -> None:
        self.fit, self._correlation = fit, correlation

    def kept(self, choice: str) -> int:
        """For a value of the `components` setting. A rule may keep none."""
        if choice.endswith("%"):
            return retention.cumulative_percent(self.fit.eigenvalues, float(choice[:-1])).kept
        return self.rule(choice).kept if choice in RULES else int(choice)

    def rule(self, key: str) -> Rule:
        if key in ("parallel", "map"):
            return self._parallel if key == "parallel" else self._map
        rule = retention.kaiser if key == "kaiser" else retention.broken_stick
        return rule(self.fit.eigenvalues, self.fit.count, self.fit.width)

    def resampled_matrix(self) -> tuple[Callable[[Floats], Floats], float]:
        """How to get the analysed matrix from shuffled or resampled values, and its cost in seconds."""
        estimate = association.estimator(self._correlation, self.fit.standardised)
        seconds = association.seconds(self._correlation, self.fit.count, self.fit.width)
        return (lambda values: estimate(values).matrix), seconds

    @once
    def _parallel(self) -> Rule:
        fit, sample = self.fit, self.fit.sample
        # The draws divide by n − 1, so they are compared on that scale, and the curve is carried back.
        eigenvalues = sample.analysed.spectrum(fit.standardised).eigenvalues
        if sample.is_plain or sample.treatment is None:
            afford(
                retention.parallel_seconds(fit.count, fit.width, covariance=not fit.standardised),
                RULES["parallel"],
                _KAISER,
            )
            rule = retention.parallel(
                eigenvalues, fit.count, fit.width, None if fit.standardised else sample.plain.variances
            )
        else:
            ranked = sample.analysed.pair_counts is None
            matrix_of, seconds = (None, None) if ranked else self.resampled_matrix()
            afford(retention.permuted_parallel_seconds(fit.count, fit.width, seconds), RULES["parallel"], _KAISER)
            try:
                rule = retention.permuted_parallel(
                    eigenvalues, fit.data.values if ranked else sample.measured, matrix_of
                )
            except UndefinedPair:
                raise NotApplicable(
                    Text("Some pairs of variables share too few rows to be resampled."), _KAISER
                ) from None
        return Rule(rule.kept, rule.curve * (fit.eigenvalues[0] / eigenvalues[0]))

    @once
    def _map(self) -> Rule:
        afford(retention.map_seconds(self.fit.count, self.fit.width), RULES["map"], _KAISER)
        return retention.velicer_map(self.fit.vectors(self.fit.rank) * np.sqrt(self.fit.eigenvalues))
