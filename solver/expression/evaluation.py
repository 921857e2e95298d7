"""Exact values of trees, and the rule for a right answer."""

from fractions import Fraction

from solver.expression.arithmetic import Value, within_limit
from solver.expression.operators import OPERATORS
from solver.expression.tree import Number, Tree

TOLERANCE = Fraction(1, 10_000)


def is_right(predicted: Fraction, gold: Fraction, *, rounded: bool = True) -> bool:
    """The tolerance grows with a gold answer that may be `rounded`, as one that is not whole always may."""
    scale = max(Fraction(1), abs(gold)) if rounded or gold.denominator != 1 else 1
    return abs(predicted - gold) <= TOLERANCE * scale


def evaluate(tree: Tree) -> Fraction:
    """Raises ExpressionError on division by zero, a huge result or an even root of a negative number."""
    return evaluate_flagged(tree).value


def evaluate_flagged(tree: Tree) -> Value:
    if isinstance(tree, Number):
        return Value(within_limit(tree.value), False)
    left, right = evaluate_flagged(tree.left), evaluate_flagged(tree.right)
    value, approximate = OPERATORS[tree.operator].apply(left.value, right.value)
    return Value(within_limit(value), approximate or left.approximate or right.approximate)
