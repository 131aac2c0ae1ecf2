"""The leading components as the user sees them: signed, named and perhaps rotated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..once import once
from ..stats.rotation import Rotation
from ..text import Term, Text
from .fit import Fit


def term(number: int, *, rotated: bool = False, name: str = "") -> Term:
    """Programs find a component as PC1, PC2 and so on, whatever people see."""
    short = Text("RC{number}", number=str(number)) if rotated else Text("PC{number}", number=str(number))
    return Term(f"PC{number}", name or short)


@dataclass(frozen=True, eq=False)
class Components:
    """Arrays are p × count. Under a rotation the kept components are rotated, and any after them are not."""

    fit: Fit
    names: Sequence[Term]
    variances: Floats
    # Z @ weights are the raw scores. Without rotation, these are the eigenvectors.
    weights: Floats
    # Under an oblique rotation the coordinates are the pattern, and differ from the structure.
    coordinates: Floats
    structure: Floats
    rotated: int = 0
    correlations: Floats | None = None

    @property
    def count(self) -> int:
        return len(self.variances)

    @property
    def percents(self) -> Floats:
        return 100 * self.variances / self.fit.total

    @once
    def loadings(self) -> Floats:
        return self.coordinates / np.sqrt(self.fit.variances)[:, None]

    @once
    def raw_scores(self) -> Floats:
        return self.fit.data.times(self.weights)

    @property
    def score_scale(self) -> Floats:
        """What turns raw scores into the scores of the convention in force."""
        return self.variances**-0.5 if self.fit.convention.standardised_scores else np.ones(self.count)

    @once
    def scores(self) -> Floats:
        return self.raw_scores * self.score_scale if self.fit.convention.standardised_scores else self.raw_scores

    def as_chosen(self, flips: Sequence[int], names: Sequence[str]) -> "Components":
        signs = np.where(np.isin(np.arange(1, self.count + 1), flips), -1.0, 1.0)
        given = dict(enumerate(names))
        kept = signs[: self.rotated]
        return replace(
            self,
            names=[term(at + 1, rotated=at < self.rotated, name=given.get(at, "")) for at in range(self.count)],
            weights=self.weights * signs,
            coordinates=self.coordinates * signs,
            structure=self.structure * signs,
            correlations=None if self.correlations is None else self.correlations * np.outer(kept, kept),
        )

    def turned(self, rotation: Rotation) -> "Components":
        k = len(rotation.variances)
        # Where the variance cannot be shared out, each component gets all that it would explain alone, as in SPSS.
        variances = np.square(rotation.structure).sum(axis=0) if rotation.overlapping else rotation.variances
        weights = self.weights[:, :k] / np.sqrt(self.variances[:k]) @ rotation.score_matrix * np.sqrt(variances)
        return replace(
            self,
            variances=np.append(variances, self.variances[k:]),
            weights=np.hstack([weights, self.weights[:, k:]]),
            coordinates=np.hstack([rotation.pattern, self.coordinates[:, k:]]),
            structure=np.hstack([rotation.structure, self.structure[:, k:]]),
            rotated=k,
            correlations=rotation.correlations,
        )


def principal(fit: Fit, count: int) -> Components:
    vectors = fit.vectors(count)
    coordinates = vectors * np.sqrt(fit.eigenvalues[:count])
    return Components(
        fit, [term(at + 1) for at in range(count)], fit.eigenvalues[:count], vectors, coordinates, coordinates
    )
