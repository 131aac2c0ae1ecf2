"""The whole result read out, paragraph by paragraph."""

from ..analysis import Analysis
from ..text import Joined, Text
from ..view import View
from . import data, matrices, needs, reading
from .plane import Plane

MOST_DESCRIBED = 8


def account(analysis: Analysis, view: View) -> dict[Text, Text]:
    """By heading."""
    paragraphs = {
        Text("The data"): data.lead(analysis, view),
        Text("Is PCA worthwhile?"): matrices.adequacy_reading(analysis, view),
        Text("How many components"): Joined(
            reading.how_many(analysis), None if analysis.fit.standardised else reading.dominant_variable(analysis)
        ),
    }
    if not reading.has_structure(analysis):
        return paragraphs | {Text("What the components mean"): reading.no_structure()}
    shown, places = analysis.components, range(min(analysis.kept, MOST_DESCRIBED))
    paragraphs[Text("What the components mean")] = Joined(
        *(reading.meaning(analysis, shown, place) for place in places)
    )
    if not needs.scores(analysis):
        paragraphs[Text("What stands out")] = Joined(
            *(reading.standing_out(analysis, shown, place) for place in places[:3])
        )
    cautions = [
        reading.close_eigenvalues(analysis),
        reading.poorly_shown(Plane(analysis, view)) if analysis.fit.rank > 1 else None,
    ]
    return paragraphs | ({Text("What not to interpret"): Joined(*cautions)} if any(cautions) else {})
