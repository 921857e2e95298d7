"""The one table of operators. The parser, the printer, the decoders and the tree picture all read it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from solver.expression.arithmetic import Value, divide, power, whole

SUM, PRODUCT, POWER = 1, 2, 3


@dataclass(frozen=True)
class Operator:
    """`notation`, `en` and `zh` are format strings over the left and the right operand."""

    name: str  # as trees and checkpoints store it
    sign: str  # in the tree picture
    notation: str
    precedence: int  # how tightly it binds its operands; 0 where a comma sets them apart
    apply: Callable[[Fraction, Fraction], Value]
    en: str
    zh: str
    commutes: bool = False  # and associates
    signs: tuple[str, ...] = ()  # what the parser takes between its operands
    call: str = ""  # what the parser takes before brackets, as in gcd(12, 18) or floor(30 / 4)

    @property
    def encloses(self) -> bool:
        """Whether its notation has brackets of its own, and so never needs more."""
        return not self.notation.endswith("}")


def _exact(function: Callable[[Fraction, Fraction], Fraction | int]) -> Callable[[Fraction, Fraction], Value]:
    return lambda left, right: Value(Fraction(function(left, right)), False)


# fmt: off
_TABLE = (
    Operator(
        "+", "+", "{0} + {1}", SUM, _exact(lambda a, b: a + b),
        "Add {0} and {1}", "把 {0} 和 {1} 相加", commutes=True, signs=("+",),
    ),
    Operator(
        "-", "−", "{0} − {1}", SUM, _exact(lambda a, b: a - b),
        "Subtract {1} from {0}", "用 {0} 减去 {1}", signs=("-",),
    ),
    Operator(
        "*", "×", "{0} × {1}", PRODUCT, _exact(lambda a, b: a * b),
        "Multiply {0} by {1}", "用 {0} 乘 {1}", commutes=True, signs=("*",),
    ),
    Operator(
        "/", "÷", "{0} ÷ {1}", PRODUCT, _exact(divide),
        "Divide {0} by {1}", "用 {0} 除以 {1}", signs=("/",),
    ),
    Operator(
        "^", "^", "{0}^{1}", POWER, power,
        "Raise {0} to the power {1}", "求 {0} 的 {1} 次方", signs=("^",),
    ),
    Operator(
        "floor", "⌊÷⌋", "⌊{0} ÷ {1}⌋", PRODUCT, _exact(lambda a, b: math.floor(divide(a, b))),
        "Divide {0} by {1} and round down", "用 {0} 除以 {1}，去掉余下的部分（去尾法）",
        signs=("//",), call="floor",
    ),
    Operator(
        "ceil", "⌈÷⌉", "⌈{0} ÷ {1}⌉", PRODUCT, _exact(lambda a, b: math.ceil(divide(a, b))),
        "Divide {0} by {1} and round up", "用 {0} 除以 {1}，有剩余就进一（进一法）", call="ceil",
    ),
    Operator(
        "mod", "mod", "{0} mod {1}", PRODUCT, _exact(lambda a, b: a - b * math.floor(divide(a, b))),
        "Find the remainder when {0} is divided by {1}", "求 {0} 除以 {1} 的余数", signs=("mod", "%"),
    ),
    Operator(
        "gcd", "gcd", "gcd({0}, {1})", 0, _exact(lambda a, b: math.gcd(whole(a), whole(b))),
        "Find the greatest common factor of {0} and {1}", "求 {0} 和 {1} 的最大公因数",
        commutes=True, call="gcd",
    ),
    Operator(
        "lcm", "lcm", "lcm({0}, {1})", 0, _exact(lambda a, b: math.lcm(whole(a), whole(b))),
        "Find the least common multiple of {0} and {1}", "求 {0} 和 {1} 的最小公倍数",
        commutes=True, call="lcm",
    ),
)
# fmt: on
OPERATORS = {operator.name: operator for operator in _TABLE}
