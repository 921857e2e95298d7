"""Replaces the parts of a tree that only spell out a quantity, such as 3 / 5 or x / 4 * 3."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, product

from solver.corpora.records import value_of
from solver.corpora.twins.numerals import digit_numbers
from solver.expression import Number, Operation, Tree, leaves
from solver.text import Quantity

PART_FORMS = ("fraction", "percent", "discount")
MAX_SPELLING_LEAVES = 4  # as in (1 * 6 + 5) / 6
ZERO = Number(Fraction(0))

_UNITS = {
    "亿": 10**8,
    "万": 10**4,
    "千": 10**3,
    "billion": 10**9,
    "crore": 10**7,
    "million": 10**6,
    "lakh": 10**5,
    "thousand": 10**3,
    "dozen": 12,
    "打": 12,
}
_UNIT = re.compile(f"({'|'.join(_UNITS)})s?$")

Factor = tuple[str, Tree]  # "*" or "/", and the operand


def written_scale(quantity: Quantity) -> Fraction:
    """The number as written over its value: 100 for 20%, 1/10000 for 15万, otherwise 1."""
    if quantity.form == "percent":
        return Fraction(100)
    if quantity.form == "discount":
        return Fraction(10)
    unit = None if quantity.unit else _UNIT.search(quantity.text.lower())
    return Fraction(1, _UNITS[unit[1]] if unit else 1)


def measure_scales(quantity: Quantity) -> list[Fraction]:
    """A compound measure in each of its units, over its value: 1 and 100 for 1米35厘米 read as 1.35."""
    total = sum(number * unit.size for number, unit in quantity.parts)
    return [total / unit.size / quantity.value for _, unit in quantity.parts]


def collapse_spellings(tree: Tree, quantities: Sequence[Quantity]) -> Tree:
    values = {quantity.value for quantity in quantities}
    tree = _collapse_subtrees(_without_negation(tree), quantities, values)
    used = {leaf.value for leaf in leaves(tree)}
    parts = [
        quantity for quantity in quantities if quantity.form in PART_FORMS and quantity.value not in used
    ]
    parts.sort(key=lambda part: part.value.numerator == 1)  # x * 2 / 3 is two thirds before it is a third
    return _collapse_factors(tree, parts, values) if parts else tree


def _without_negation(tree: Tree) -> Tree:
    """The decoder has no zero to subtract from."""
    if isinstance(tree, Number):
        return tree
    left, right = _without_negation(tree.left), _without_negation(tree.right)
    match tree.operator, left, right:
        case ("+", other, Operation("-", zero, negated)) | ("+", Operation("-", zero, negated), other) if (
            zero == ZERO
        ):
            return Operation("-", other, negated)
        case "-", zero, Operation("-", first, second) if zero == ZERO:
            return Operation("-", second, first)
    return Operation(tree.operator, left, right)


def _collapse_subtrees(tree: Tree, quantities: Sequence[Quantity], values: set[Fraction]) -> Tree:
    if isinstance(tree, Number):
        return tree
    left, right = (_collapse_subtrees(side, quantities, values) for side in (tree.left, tree.right))
    tree = Operation(tree.operator, left, right)
    numbers = {leaf.value for leaf in leaves(tree)}
    if len(leaves(tree)) <= MAX_SPELLING_LEAVES and (value := value_of(tree)) in values:
        for quantity in quantities:
            if quantity.value == value and value not in numbers and _spells(numbers, quantity, values):
                return Number(quantity.value)
    for quantity in quantities:
        if quantity.parts and (measure := _measure_spelled(tree, numbers, quantity)):
            return measure
    return tree


def _measure_spelled(tree: Tree, numbers: set[Fraction], quantity: Quantity) -> Number | None:
    """2 + 30 / 60 and 2 * 60 + 30 are 2小时30分, in hours and in minutes."""
    ratios = {large.size / small.size for (_, large), (_, small) in combinations(quantity.parts, 2)}
    written = {number for number, _ in quantity.parts}
    shares = {number / ratio for number in written for ratio in ratios}
    if not numbers <= written | ratios | shares:
        return None
    value = value_of(tree)
    return Number(value) if value and value / quantity.value in measure_scales(quantity) else None


def _spells(numbers: set[Fraction], quantity: Quantity, values: set[Fraction]) -> bool:
    """Whether a subtree of these numbers, equal to the quantity, is that quantity and no coincidence."""
    value, scale = quantity.value, written_scale(quantity)
    if scale != 1 and value * scale in numbers:
        return False  # 20 / 100 for 20% is left to the search over scales, which sees the whole tree
    if quantity.form == "fraction" and numbers == digit_numbers(quantity.text):
        return True
    # Otherwise it must owe nothing to the other quantities: 1 / 5 for 20%, 3 + 4 for "seven".
    return (quantity.form in PART_FORMS or quantity.spelled) and not (numbers - {1}) & values


def _collapse_factors(tree: Tree, parts: list[Quantity], values: set[Fraction]) -> Tree:
    if isinstance(tree, Number):
        return tree
    if tree.operator not in "*/":
        left, right = (_collapse_factors(side, parts, values) for side in (tree.left, tree.right))
        return Operation(tree.operator, left, right)
    factors = _factors(tree)
    for quantity in parts:
        if (merged := _merged(factors, quantity, values)) is not None:
            others = [part for part in parts if part is not quantity]
            return _collapse_factors(_product(merged), others, values)
    return _product([(operator, _collapse_factors(factor, parts, values)) for operator, factor in factors])


def _factors(tree: Tree) -> list[Factor]:
    if isinstance(tree, Operation) and tree.operator in "*/":
        return [*_factors(tree.left), (tree.operator, tree.right)]
    return [("*", tree)]


def _product(factors: list[Factor]) -> Tree:
    first = next((k for k, (operator, _) in enumerate(factors) if operator == "*"), None)
    start = Number(Fraction(1)) if first is None else factors[first][1]
    rest = [factor for k, factor in enumerate(factors) if k != first]
    return reduce(lambda tree, factor: Operation(factor[0], tree, factor[1]), rest, start)


def _merged(factors: list[Factor], quantity: Quantity, values: set[Fraction]) -> list[Factor] | None:
    """x * 3 / 4 and x / 4 * 3 become x * (3/4); x * 4 / 3 becomes x / (3/4); x / 3 becomes x * (1/3)."""
    numbers = [(k, sign, leaf.value) for k, (sign, leaf) in enumerate(factors) if isinstance(leaf, Number)]
    part = Number(quantity.value)
    for (k, sign, top), (other, other_sign, bottom) in product(numbers, numbers):
        is_ratio = sign != other_sign and bottom != 0 and top == bottom * quantity.value
        if is_ratio and _spells({top, bottom}, quantity, values):
            return [(sign, part) if n == k else factor for n, factor in enumerate(factors) if n != other]
    for k, sign, bottom in numbers:
        if sign == "/" and bottom * quantity.value == 1 and bottom not in values:
            return [("*", part) if n == k else factor for n, factor in enumerate(factors)]
    return None
