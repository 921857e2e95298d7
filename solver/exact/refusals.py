"""Why a calculation, an equation or a conversion has no answer."""

from solver.errors import ExpressionError, Message
from solver.text.units import Unit

DIVISION_BY_ZERO = Message(
    "division_by_zero",
    "This divides by zero, which has no answer: no number times 0 gives anything but 0.",
    "算式里的除数是 0。0 不能作除数，所以没有答案。",
)
NO_SOLUTION = Message(
    "no_solution",
    "This equation has no solution: no number makes its two sides equal.",
    "这个方程无解：没有哪个数能使两边相等。",
)
EVERY_SOLUTION = Message(
    "every_solution",
    "This equation has no single answer: every number makes its two sides equal.",
    "这个方程没有唯一的解：任何数都能使两边相等。",
)
NOT_LINEAR = Message(
    "not_linear",
    "This equation is not linear. Only equations such as 3x + 6 = 24 or x : 4 = 9 : 6 can be solved.",
    "这不是一次方程。目前只能解 3x + 6 = 24、x : 4 = 9 : 6 这样的方程。",
)
SEVERAL_UNKNOWNS = Message(
    "several_unknowns",
    "This has several unknowns. Only an equation with one unknown can be solved.",
    "这里有不止一个未知数。目前只能解含一个未知数的方程。",
)
TOO_LARGE = Message(
    "too_large",
    "This is too large to work out: a value would have more than 300 digits.",
    "这个算式太大了：计算中会出现超过 300 位的数。",
)
TOO_DEEP = Message(
    "too_large",
    "This calculation is too long, or has too many brackets inside each other. Split it up.",
    "这个算式太长，或者括号层数太多。请分成几步来算。",
)
BAD_REMAINDER = Message(
    "no_solution",
    "No whole number fits: a division must come out whole, with a remainder smaller than its divisor.",
    "没有合适的整数：各部分都应是整数，而且余数必须比除数小。",
)
_NO_ROOT = Message("no_value", "A negative number has no square root.", "负数没有平方根。")
_NOT_WHOLE = Message(
    "no_value", "Only whole numbers have common factors and multiples.", "只有整数才有公因数和公倍数。"
)
_BY_WORD = {"zero": DIVISION_BY_ZERO, "root": _NO_ROOT, "whole": _NOT_WHOLE}
_DIMENSIONS = {
    "length": "长度",
    "mass": "质量",
    "volume": "体积",
    "area": "面积",
    "time": "时间",
    "money": "货币",
}


def without_value(error: ExpressionError) -> Message:
    return next((message for word, message in _BY_WORD.items() if word in str(error)), TOO_LARGE)


def not_convertible(first: Unit, second: Unit) -> Message:
    if first.dimension == second.dimension:
        en, zh = "there is no fixed rate between them", "它们之间没有固定的进率"
    else:
        en = f"one measures {first.dimension} and the other {second.dimension}"
        zh = f"一个是{_DIMENSIONS[first.dimension]}单位，一个是{_DIMENSIONS[second.dimension]}单位"
    return Message(
        "not_convertible",
        f"There is no converting between {first.en_plural} and {second.en_plural}: {en}.",
        f"{first.zh}和{second.zh}不能换算：{zh}。",
    )
