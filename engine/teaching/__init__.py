"""What teaches: any number explained, and the guided lesson."""

from .cell import Explanation
from .explanations import EXPLAINED, explain
from .expression import Equation

__all__ = ["EXPLAINED", "Equation", "Explanation", "explain"]
