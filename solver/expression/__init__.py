"""Expression trees: parse, evaluate exactly, print."""

from solver.expression.canonical import canonical
from solver.expression.evaluation import evaluate, evaluate_flagged, is_right
from solver.expression.notation import decimal_places, format_number, label, to_infix
from solver.expression.operators import OPERATORS
from solver.expression.parser import parse
from solver.expression.tree import Number, Operation, Tree, from_prefix, leaves, walk

__all__ = [
    "OPERATORS",
    "Number",
    "Operation",
    "Tree",
    "canonical",
    "decimal_places",
    "evaluate",
    "evaluate_flagged",
    "format_number",
    "from_prefix",
    "is_right",
    "label",
    "leaves",
    "parse",
    "to_infix",
    "walk",
]
