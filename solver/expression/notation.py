"""Numbers and trees in school notation."""

from fractions import Fraction

from solver.expression.tree import Number, Operation, Tree

SYMBOLS = {"+": "+", "-": "−", "*": "×", "/": "÷", "^": "^"}
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}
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
    left, right = _operand(tree, tree.left, on_right=False), _operand(tree, tree.right, on_right=True)
    return f"{left}^{right}" if tree.operator == "^" else f"{left} {SYMBOLS[tree.operator]} {right}"


def _operand(parent: Operation, child: Tree, on_right: bool) -> str:
    text = to_infix(child)
    return f"({text})" if _needs_brackets(parent.operator, child, text, on_right) else text


def _needs_brackets(operator: str, child: Tree, text: str, on_right: bool) -> bool:
    if isinstance(child, Number):
        is_fraction = "/" in text
        if child.value < 0 and (on_right or operator == "^"):
            return True
        return is_fraction and (operator == "^" or (operator == "/" and on_right))
    if operator == "^" or _PRECEDENCE[child.operator] < _PRECEDENCE[operator]:
        return True
    if on_right and text.startswith("-"):
        return True
    return on_right and operator in "-/" and _PRECEDENCE[child.operator] == _PRECEDENCE[operator]
