"""What each section of a report holds, when it applies, and whether it starts ticked."""

from ..analysis import Analysis
from ..outputs import CATALOGUE
from ..text import Text
from ..view import SECTIONS, View

# The paragraph of the account that a section opens with, by its heading. "reading" has those that are left.
OPENINGS = {
    "data": "The data",
    "adequacy": "Is PCA worthwhile?",
    "components": "How many components",
    "methods": "Methods",
}
# Keys of the catalogue. A section with no opening applies where any of these is on offer.
CONTENTS: dict[str, tuple[str, ...]] = {
    "data": ("summary", "spectra"),
    "adequacy": ("correlation",),
    "components": ("eigenvalues", "scree"),
    "retention": ("retention", "retention-scree"),
    "stability": ("eigenvalue-intervals", "loading-intervals"),
    "variables": ("variables-lead", "loadings", "circle", "loading-spectra", "communalities"),
    "rotation": ("rotated-variances", "rotated-loadings", "rotated-structure", "component-correlations"),
    "reliability": ("reliability", "item-reliability"),
    "individuals": ("individuals-lead", "individuals", "category-scores"),
    "supplementary": ("supplementary-loadings", "supplementary-scores"),
    "biplot": ("biplot",),
    "diagnostics": ("diagnostics-lead", "outlier-map", "outliers"),
    "regression": ("regression-lead", "regression-coefficients", "regression-fit", "predicted-observed"),
    "new-samples": ("predicted-scores", "new-outliers", "predictions"),
    "reading": (),
    "methods": (),
    "geometry": ("geometry-lead", "geometry", "axis-equations", "variance-by-angle", "projection", "turned-covariance"),
    "details": ("covariance", "kmo", "eigenvectors", "variable-cos2", "variable-contributions", "scores"),
}
# A tab's title leans on its page. Away from the page, these say it all.
_TITLES = {
    "data": Text("The data"),
    "centred": Text("Centred data"),
    "standardised": Text("Standardised data"),
    "completed-data": Text("The data as analysed"),
    "summary": Text("Descriptive statistics"),
    "correlation": Text("Correlation matrix"),
    "covariance": Text("Covariance matrix"),
    "kmo": Text("Sampling adequacy (KMO)"),
    "eigenvalues": Text("Eigenvalues and variance"),
    "eigenvalue-intervals": Text("Intervals of eigenvalues"),
    "retention": Text("Components kept by each rule"),
    "rotated-variances": Text("Variance after rotation"),
    "rotated-structure": Text("Structure matrix"),
    "variable-cos2": Text("cos² of the variables"),
    "variable-contributions": Text("Contributions of variables"),
    "row-cos2": Text("cos² of the rows"),
    "row-contributions": Text("Contributions of rows"),
    "plane-loadings": Text("Loadings in the plane"),
    "plane-scores": Text("Scores in the plane"),
    "reconstruction-error": Text("Reconstruction error"),
    "predicted-scores": Text("Scores of the new samples"),
    "new-outliers": Text("T² and Q of the new samples"),
    "projection-steps": Text("Projections, step by step"),
    "regression-coefficients": Text("Regression coefficients"),
    "regression-fit": Text("Fit of the regression"),
    "component-coefficients": Text("Coefficients by component"),
    "vif": Text("Variance inflation"),
    "cross-validation": Text("Prediction error"),
    "predictions": Text("Predictions"),
}


def full_title(key: str) -> Text:
    return _TITLES.get(key, CATALOGUE[key].title)


def applicable(analysis: Analysis) -> list[str]:
    """The sections that this analysis has, in order. It computes nothing."""
    return [
        section
        for section, keys in CONTENTS.items()
        if section in (*OPENINGS, "reading") or not all(CATALOGUE[key].withheld(analysis) for key in keys)
    ]


def ticked(analysis: Analysis, view: View) -> tuple[str, ...]:
    """The user's choice, or else the default. It may name sections that wait for a setting, such as a rotation."""
    if view.sections is not None:
        return view.sections
    settings = analysis.settings
    questionnaire = settings.rotation != "none" or settings.reverse or settings.correlation == "polychoric"
    laboratory = settings.prepare or settings.response or analysis.new_dataset
    wanted = {"reliability": questionnaire, "diagnostics": laboratory}
    unasked = ("retention", "stability", "geometry", "details")
    return tuple(section for section in SECTIONS if wanted.get(section, section not in unasked))
