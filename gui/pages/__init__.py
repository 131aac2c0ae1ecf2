"""The pages, in the order in which an analysis is taught. Each is imported and built when it is first needed."""

from importlib import import_module

from engine.text import Text

from ..exports import Exports
from ..session import Session
from .page import Page

TITLES = {
    "data": Text("Data"),
    "matrices": Text("Matrices"),
    "geometry": Text("Geometry"),
    "components": Text("Components"),
    "variables": Text("Variables"),
    "individuals": Text("Individuals"),
    "biplot": Text("Biplot"),
    "diagnostics": Text("Diagnostics"),
    "regression": Text("Regression"),
    "report": Text("Report"),
}


def make(key: str, session: Session, exports: Exports) -> Page:
    kind = getattr(import_module(f"{__name__}.{key}"), f"{key.title()}Page")
    page: Page = kind(session, exports) if key == "report" else kind(session)
    return page
