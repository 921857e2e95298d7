"""Calculations, equations and conversions, which need no model: words → tokens → tasks → trees."""

from solver.exact.solving import solve_exactly
from solver.exact.terms import Exact, ExactPart

__all__ = ["Exact", "ExactPart", "solve_exactly"]
