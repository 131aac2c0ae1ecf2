"""The one drawing of a Figure: on screen, where it answers the pointer, and in exported files."""

from .export import render
from .view import PlotView

__all__ = ["PlotView", "render"]
