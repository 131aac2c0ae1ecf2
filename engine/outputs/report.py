"""The Report page's own words. The reports themselves are in engine/writers."""

from ..analysis import Analysis
from ..text import Plural, Text
from ..view import View
from .catalogue import Section

page = Section("report")


@page.lead(Text("The report"))
def lead(analysis: Analysis, view: View) -> Text:
    return Plural(
        "Tick what the report on one component should hold. Its figures are as you left them on their pages.",
        "Tick what the report on {n} components should hold. Its figures are as you left them on their pages.",
        n=analysis.kept,
    )
