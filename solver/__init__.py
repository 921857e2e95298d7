"""Solve a school math word problem written in Chinese or English."""

from solver.errors import SolverError
from solver.solution import Solution
from solver.solver import Solver
from solver.text import Quantity, find_quantities

__version__ = "0.2.0"
__all__ = ["Quantity", "Solution", "Solver", "SolverError", "find_quantities"]
