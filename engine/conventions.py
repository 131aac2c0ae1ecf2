"""The small choices in which PCA programs differ."""

from dataclasses import dataclass

from .text import Label, Text


@dataclass(frozen=True)
class Convention:
    name: Label
    description: Text
    # What that software calls our tables.
    vocabulary: Text
    # Subtracted from n in the divisor of the deviations that standardise, and of the covariance matrix.
    scaling_offset: int = 1
    covariance_offset: int = 1
    standardised_scores: bool = False
    sign_by_largest_entry: bool = False


CONVENTIONS = {
    "default": Convention(
        "R (prcomp)",
        Text(
            "Divides by n − 1. A score's variance is its eigenvalue. prcomp may print a component with the other sign."
        ),
        Text("Eigenvectors are “rotation”, scores are “x”, and eigenvalues are the squares of “sdev”."),
    ),
    "factominer": Convention(
        "FactoMineR",
        Text("Divides by n rather than n − 1, which changes covariances, scores and distances a little."),
        Text("Coordinates are “var$coord”, loadings are “var$cor”, and scores are “ind$coord”."),
        scaling_offset=0,
        covariance_offset=0,
    ),
    "spss": Convention(
        "SPSS",
        Text("Divides by n − 1 and gives scores a variance of 1. Promax aims at a row-normalised target."),
        Text("Loadings are the “Component Matrix”, eigenvalues “Total Variance Explained”, and scores “FAC1_1”."),
        standardised_scores=True,
    ),
    "psych": Convention(
        "psych, jamovi, JASP",
        Text("Divides by n − 1 and gives scores a variance of 1. Quartimax and oblimin skip Kaiser's normalisation."),
        Text("Loadings are “Component Loadings”, a component's variance is “SS loadings”, and communality is “h2”."),
        standardised_scores=True,
    ),
    "sklearn": Convention(
        "scikit-learn",
        Text(
            "Standardises with n but divides the matrix by n − 1, and makes each eigenvector's largest entry positive."
        ),
        Text("Eigenvectors are “components_”, eigenvalues “explained_variance_”, and scores come from “transform”."),
        scaling_offset=0,
        sign_by_largest_entry=True,
    ),
}
