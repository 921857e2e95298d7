"""Expression trees: parse, evaluate exactly, print."""

from solver.expression.arithmetic import evaluate, evaluate_flagged, is_right
from solver.expression.notation import SYMBOLS, decimal_places, format_number, label, to_infix
from solver.expression.parser import parse
from solver.expression.tree import OPERATORS, Number, Operation, Tree, from_prefix, leaves, walk

__all__ = [
    "OPERATORS",
    "SYMBOLS",
    "Number",
    "Operation",
    "Tree",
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
