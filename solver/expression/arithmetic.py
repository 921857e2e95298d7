"""Exact values of trees, and the rule for a right answer."""

from decimal import Decimal, localcontext
from fractions import Fraction
from typing import NamedTuple

from solver.errors import ExpressionError
from solver.expression.tree import Number, Tree

TOLERANCE = Fraction(1, 10_000)
MAX_BITS = 1000  # of any numerator or denominator: about 300 digits, which a float can still hold
ROOT_DIGITS = 20


class Value(NamedTuple):
    value: Fraction
    approximate: bool  # an irrational root was replaced by a close fraction


def is_right(predicted: Fraction, gold: Fraction) -> bool:
    return abs(predicted - gold) <= TOLERANCE * max(Fraction(1), abs(gold))


def evaluate(tree: Tree) -> Fraction:
    """Raises ExpressionError on division by zero, a huge result or an even root of a negative number."""
    return evaluate_flagged(tree).value


def evaluate_flagged(tree: Tree) -> Value:
    if isinstance(tree, Number):
        return _within_limit(Value(tree.value, False))
    left, right = evaluate_flagged(tree.left), evaluate_flagged(tree.right)
    value, approximate = _apply(tree.operator, left.value, right.value)
    return _within_limit(Value(value, approximate or left.approximate or right.approximate))


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _within_limit(result: Value) -> Value:
    if _bits(result.value) > MAX_BITS:
        raise ExpressionError("A value has too many digits.")
    return result


def _apply(operator: str, left: Fraction, right: Fraction) -> Value:
    match operator:
        case "+":
            return Value(left + right, False)
        case "-":
            return Value(left - right, False)
        case "*":
            return Value(left * right, False)
        case "/":
            if right == 0:
                raise ExpressionError("Division by zero.")
            return Value(left / right, False)
        case "^":
            return _power(left, right)
    raise ExpressionError(f"Unknown operator {operator!r}.")


def _power(base: Fraction, exponent: Fraction) -> Value:
    if base == 0 and exponent < 0:
        raise ExpressionError("Division by zero.")
    if (_bits(base) - 1) * abs(exponent) > MAX_BITS:
        raise ExpressionError("The power is too large.")
    if exponent.denominator == 1:
        return Value(base**exponent.numerator, False)
    if base < 0 and exponent.denominator % 2 == 0:
        raise ExpressionError("An even root of a negative number has no value.")
    sign = -1 if base < 0 and exponent.numerator % 2 else 1
    top, bottom = (_whole_root(abs(part), exponent.denominator) for part in base.as_integer_ratio())
    if top is not None and bottom is not None:
        return Value(sign * Fraction(top, bottom) ** exponent.numerator, False)
    with localcontext(prec=ROOT_DIGITS):
        close = (Decimal(abs(base.numerator)) / base.denominator) ** (
            Decimal(exponent.numerator) / exponent.denominator
        )
    return Value(sign * Fraction(close), True)


def _whole_root(number: int, degree: int) -> int | None:
    if number < 2:
        return number
    if degree > number.bit_length():
        return None
    with localcontext(prec=number.bit_length() // 3 + 10):
        root = round(Decimal(number) ** (Decimal(1) / degree))
    return root if root**degree == number else None
