"""The comments in the exported scripts."""

from ..text import Text

REMARKS = {
    "data": Text(
        "The first column says what a row is used for, and the second names it. Rows that you left out are not in the "
        "file."
    ),
    "matrix": Text("The file is a correlation or covariance matrix, so there are no scores."),
    "complete": Text("Only complete rows are analysed."),
    "blank": Text("Rows with no values at all are not analysed."),
    "no_savgol": Text("Base R has no counterpart of this filter, so it is written out."),
    "constant": Text("Constant variables are set aside."),
    "mean": Text("Gaps are filled with their variable's mean."),
    "impute": Text("Gaps are filled by regularised iterative PCA, run until it settles."),
    "no_impute": Text("scikit-learn has no counterpart of this, so it is written out."),
    "ranks": Text("Spearman's correlation is Pearson's, of ranks."),
    "pairwise": Text("Each pair of variables uses the rows that have both. Only complete rows have scores."),
    "polychoric": Text("psych finds each correlation to about four decimals, so later digits may differ."),
    "no_polychoric": Text(
        "SciPy and scikit-learn have no polychoric correlation. This reads the matrix that Eigenscope estimated."
    ),
    "smoothed": Text("The matrix has negative eigenvalues, and is smoothed to have none."),
    "signs": Text("A component's sign is arbitrary. This is Eigenscope's rule for it."),
    "rotation": Text("The rotation, run to convergence. The components are then sorted by their variance."),
    "no_rotation": Text("scikit-learn does not rotate principal components, so this does it by gradient projection."),
    "nudge": Text(
        "Two variables can balance so that no turn is tried, so this starts a little way round. Components of equal "
        "variance may come in either order."
    ),
    "flips": Text("The components whose sign you reversed."),
    "others": Text("Supplementary and new rows are projected, and do not shape the components."),
    "fill_others": Text("Filling their gaps from the fitted components has no counterpart, so it is written out."),
    "no_others": Text(
        "Supplementary and new rows are not projected here: placing them among the ranks has no counterpart."
    ),
    "adequacy": Text("Bartlett's test of sphericity, and the Kaiser–Meyer–Olkin measure."),
    "regression": Text("Regression on the unrotated components, in the units of the prepared variables."),
}
