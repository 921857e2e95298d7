"""Turns an equation such as 70 - x = 27 into an expression for its unknown."""

import re
from fractions import Fraction

from solver.corpora.records import read_tree
from solver.expression import Number, Operation, Tree, leaves

NEEDS_ALGEBRA = "needs algebra"

_UNKNOWN = Number(Fraction(0), label="x")  # told from other zeros by identity
_INVERSE = {"+": "-", "-": "+", "*": "/", "/": "*"}


def isolate_unknown(equation: str) -> Tree | None:
    """None unless there is one unknown, which occurs once and outside any power."""
    names = re.findall(r"[A-Za-z_]\w*", equation)
    sides = [read_tree(side, dict.fromkeys(names, _UNKNOWN)) for side in equation.split("=")]
    if len(names) != 1 or len(sides) != 2 or sides[0] is None or sides[1] is None:
        return None
    side, known = (sides[0], sides[1]) if _has_unknown(sides[0]) else (sides[1], sides[0])
    while isinstance(side, Operation):
        operator, left, right = side.operator, side.left, side.right
        if operator not in _INVERSE:
            return None
        if _has_unknown(left):
            side, known = left, Operation(_INVERSE[operator], known, right)
        elif operator in "+*":
            side, known = right, Operation(_INVERSE[operator], known, left)
        else:
            side, known = right, Operation(operator, left, known)
    return known if side is _UNKNOWN else None


def _has_unknown(tree: Tree) -> bool:
    return any(leaf is _UNKNOWN for leaf in leaves(tree))
