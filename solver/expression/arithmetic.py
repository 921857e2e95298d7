"""The operations on fractions that can fail or grow without bound."""

from decimal import Decimal, localcontext
from fractions import Fraction
from typing import NamedTuple

from solver.errors import ExpressionError

MAX_BITS = 1000  # of any numerator or denominator: about 300 digits, which a float can still hold
ROOT_DIGITS = 20


class Value(NamedTuple):
    value: Fraction
    approximate: bool  # an irrational root was replaced by a close fraction


def within_limit(value: Fraction) -> Fraction:
    if _bits(value) > MAX_BITS:
        raise ExpressionError("A value has too many digits.")
    return value


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def divide(dividend: Fraction, divisor: Fraction) -> Fraction:
    if divisor == 0:
        raise ExpressionError("Division by zero.")
    return dividend / divisor


def whole(value: Fraction) -> int:
    if value.denominator != 1:
        raise ExpressionError("Only whole numbers have common factors and multiples.")
    return value.numerator


def power(base: Fraction, exponent: Fraction) -> Value:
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
