"""Every result, as a function from an Analysis and a View to a Table, a Figure or words. One module a page."""

from . import (
    biplot,
    components,
    data,
    diagnostics,
    geometry,
    individuals,
    influence,
    matrices,
    play,
    reconstruction,
    regression,
    report,
    variable_bars,
    variables,
)
from .catalogue import CATALOGUE, Content, Output, find, of_kind

__all__ = [
    "CATALOGUE",
    "Content",
    "Output",
    "biplot",
    "components",
    "data",
    "diagnostics",
    "find",
    "geometry",
    "individuals",
    "influence",
    "matrices",
    "of_kind",
    "play",
    "reconstruction",
    "regression",
    "report",
    "variable_bars",
    "variables",
]
