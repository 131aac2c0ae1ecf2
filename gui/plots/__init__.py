"""The one drawing of a Figure: on screen, where it answers the pointer, and in exported files."""

from .export import paint, render
from .view import PlotView

__all__ = ["PlotView", "paint", "render"]
