"""Numbers and trees in school notation."""

from fractions import Fraction

from solver.expression.operators import OPERATORS, POWER, PRODUCT, Operator
from solver.expression.tree import Number, Tree

MAX_PLACES = 12


def decimal_places(value: Fraction) -> int | None:
    """How many places write the value exactly; None if it takes more than MAX_PLACES or never ends."""
    return next((n for n in range(MAX_PLACES + 1) if 10**n % value.denominator == 0), None)


def format_number(value: Fraction) -> str:
    """Exact: a decimal where one ends, otherwise a fraction."""
    places = decimal_places(value)
    if not places:
        return str(value)
    whole, part = divmod(int(abs(value) * 10**places), 10**places)
    return f"{'-' if value < 0 else ''}{whole}.{part:0{places}d}"


def label(number: Number) -> str:
    return number.label or format_number(number.value)


def to_infix(tree: Tree) -> str:
    """With × and ÷ and only the brackets needed. `parse` reads it back to the same value."""
    if isinstance(tree, Number):
        return label(tree)
    operator = OPERATORS[tree.operator]
    left, right = _operand(operator, tree.left, on_right=False), _operand(operator, tree.right, on_right=True)
    return operator.notation.format(left, right)


def _operand(parent: Operator, child: Tree, on_right: bool) -> str:
    text = to_infix(child)
    return f"({text})" if parent.precedence and _needs_brackets(parent, child, text, on_right) else text


def _needs_brackets(parent: Operator, child: Tree, text: str, on_right: bool) -> bool:
    raises = parent.precedence == POWER
    if isinstance(child, Number):
        if child.value < 0 and (on_right or raises):
            return True
        divides = parent.precedence == PRODUCT and not parent.commutes
        return "/" in text and (raises or (divides and on_right))
    inner = OPERATORS[child.operator]
    if inner.encloses:
        return False
    if raises or inner.precedence < parent.precedence or (on_right and text.startswith("-")):
        return True
    if inner.precedence > parent.precedence:
        return False
    return inner.name == "mod" or (on_right and not parent.commutes)  # 2 × (7 mod 4) is not 2 × 7 mod 4
