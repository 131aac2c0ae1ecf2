"""Eigenscope's mathematics, reading and writing. `analyze` is the way in for programs."""

from .api import Result, analyze
from .problems import NotApplicable, UserError

__all__ = ["NotApplicable", "Result", "UserError", "analyze"]
