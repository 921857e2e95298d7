"""A tree worked out one operation at a time, with each value written as a teacher would write it."""

from dataclasses import dataclass
from fractions import Fraction

from solver.expression.evaluation import evaluate_flagged
from solver.expression.notation import decimal_places, format_number, label, to_infix
from solver.expression.operators import OPERATORS
from solver.expression.tree import Number, Operation, Tree, leaves

MAX_DENOMINATOR = 1000  # beyond it a fraction tells a reader less than a rounded decimal
ROUNDED_PLACES = 4

_NAMED_POWERS = {
    Fraction(2): ("Square {0}", "求 {0} 的平方"),
    Fraction(3): ("Cube {0}", "求 {0} 的立方"),
    Fraction(1, 2): ("Take the square root of {0}", "求 {0} 的平方根"),
    Fraction(1, 3): ("Take the cube root of {0}", "求 {0} 的立方根"),
}


@dataclass(frozen=True)
class Step:
    equation: str  # "24 − 7 = 17"
    value: Fraction
    en: str  # "Subtract 7 from 24"
    zh: str


def steps_of(tree: Tree) -> tuple[Step, ...]:
    """In working order. A part that occurs twice is worked out once."""
    fractions = works_in_fractions(tree)
    steps: dict[Operation, Step] = {}

    def work_out(node: Tree) -> Number:
        if isinstance(node, Number):
            return node
        left, right = work_out(node.left), work_out(node.right)
        value, approximate = evaluate_flagged(node)
        result = value_text(node, fractions)
        wording = _NAMED_POWERS.get(right.value) if node.operator == "^" else None
        operator = OPERATORS[node.operator]
        en, zh = (line.format(label(left), label(right)) for line in wording or (operator.en, operator.zh))
        equation = f"{to_infix(Operation(node.operator, left, right))} {'≈' if approximate else '='} {result}"
        steps.setdefault(node, Step(equation, value, en, zh))
        return Number(value, result)

    work_out(tree)
    return tuple(steps.values())


def works_in_fractions(tree: Tree) -> bool:
    """Whether the tree has fractions and no decimals. A half does not count: half of 5 is 2.5."""
    parts = [leaf for leaf in leaves(tree) if leaf.value.denominator != 1]
    return all("/" in label(leaf) for leaf in parts) and any(leaf.value != Fraction(1, 2) for leaf in parts)


def value_text(node: Tree, fractions: bool) -> str:
    """A node's value. It is exact, unless an irrational root lies below the node."""
    if isinstance(node, Number):
        return label(node)
    value, approximate = evaluate_flagged(node)
    if approximate:
        return round_half_up(value, ROUNDED_PLACES)
    if _is_percentage(node) and decimal_places(value * 100) is not None:
        return f"{format_number(value * 100)}%"
    return str(value) if fractions else format_number(value)


def round_half_up(value: Fraction, places: int) -> str:
    """As schools round. Python's own `round` takes 2.5 to 2."""
    units = int(abs(value) * 10**places + Fraction(1, 2))
    whole, part = divmod(units, 10**places)
    sign = "-" if value < 0 and units else ""
    return f"{sign}{whole}.{part:0{places}d}" if places else f"{sign}{whole}"


def _is_percentage(node: Tree) -> bool:
    """1 − 20% is 80%, but 50 × 20% is 10."""
    if isinstance(node, Number):
        return node.label.endswith("%")
    sides = [side for side in (node.left, node.right) if side != Number(Fraction(1))]
    return node.operator in "+-" and bool(sides) and all(map(_is_percentage, sides))
