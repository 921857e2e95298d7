"""Turns an equation such as 70 - x = 27 into an expression for its unknown."""

import re
from fractions import Fraction

from solver.corpora.records import read_tree
from solver.expression import Number, Operation, Tree, leaves

NEEDS_ALGEBRA = "needs algebra"

_UNKNOWN = Number(Fraction(0), label="x")  # told from other zeros by identity
_NAME = re.compile(r"[A-Za-z_]\w*")
_INVERSE = {"+": "-", "-": "+", "*": "/", "/": "*"}


def isolate_unknown(equation: str) -> Tree | None:
    """None unless there is one unknown, which occurs once and outside any power."""
    sides = sides_of(equation)
    if sides is None or len(_NAME.findall(equation)) != 1:
        return None
    side, known = (sides[0], sides[1]) if has_unknown(sides[0]) else (sides[1], sides[0])
    while isinstance(side, Operation):
        operator, left, right = side.operator, side.left, side.right
        if operator not in _INVERSE:
            return None
        if has_unknown(left):
            side, known = left, Operation(_INVERSE[operator], known, right)
        elif operator in "+*":
            side, known = right, Operation(_INVERSE[operator], known, left)
        else:
            side, known = right, Operation(operator, left, known)
    return known if side is _UNKNOWN else None


def sides_of(equation: str) -> tuple[Tree, Tree] | None:
    """None unless it is one equation in one unknown."""
    names = dict.fromkeys(_NAME.findall(equation), _UNKNOWN)
    match [read_tree(side, dict(names)) for side in equation.split("=")]:
        case [left, right] if left and right and len(names) == 1:
            return left, right
    return None


def has_unknown(tree: Tree) -> bool:
    return any(leaf is _UNKNOWN for leaf in leaves(tree))
