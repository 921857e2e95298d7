"""What phrases mean as trees. These are the grammar's actions: None rejects a reading."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import TypeGuard

from solver.errors import ExpressionError
from solver.exact.terms import ONE, ZERO, Measure, Unknown, constant, measures, unknowns
from solver.expression import Number, Operation, Tree, evaluate, label, leaves, walk
from solver.text.units import Unit, convertible_pair

TWO, HALF = constant(2), Number(Fraction(1, 2), "1/2", "text")
_HUNDRED = constant(100)
_MOST_PLACES = 12


def is_plain(tree: Tree) -> TypeGuard[Number]:
    return type(tree) is Number


def binary(operator: str) -> Callable[[Tree, Tree], Tree]:
    return lambda left, right: Operation(operator, left, right)


def backwards(operator: str) -> Callable[[Tree, Tree], Tree]:
    return lambda left, right: Operation(operator, right, left)


def fold(operator: str, trees: Sequence[Tree]) -> Tree:
    return reduce(binary(operator), trees)


def as_division(tree: Tree) -> Operation | None:
    if isinstance(tree, Operation):
        return tree if tree.operator == "/" else None
    top, _, bottom = tree.label.partition("/")
    if not (top.isdecimal() and bottom.isdecimal()):
        return None
    return Operation("/", *(Number(Fraction(side), side, "text") for side in (top, bottom)))


def named(tree: Tree, operator: str) -> Tree | None:
    """…，积是多少: a text that names its last operation rules out each reading that ends in another."""
    if operator == "/":
        return as_division(tree)
    return tree if isinstance(tree, Operation) and tree.operator == operator else None


def closed(operator: str) -> Callable[[Tree, Tree, str], Tree | None]:
    """12加8的和: the name of the result closes a bracket."""
    return lambda left, right, result: named(Operation(operator, left, right), result)


def mixed(whole: Tree, part: Tree) -> Tree | None:
    """1(5/6), as some books print a mixed number."""
    if (
        is_plain(whole)
        and is_plain(part)
        and whole.label.isdecimal()
        and as_division(part)
        and part.value < 1
    ):
        return Number(whole.value + part.value, f"{whole.label} {part.label}", "text")
    return None


def negative(tree: Tree) -> Tree:
    if is_plain(tree) and tree.value > 0:
        return Number(-tree.value, f"-{label(tree)}", "text")
    return Operation("-", ZERO, tree)


def percent(tree: Tree) -> Tree:
    """( )% asks for a percentage, while x% is a hundredth of x."""
    if isinstance(tree, Unknown) and not tree.is_letter:
        return replace(tree, form="percent")
    if is_plain(tree):
        return Number(tree.value / 100, f"{label(tree)}%", "text")
    return Operation("/", tree, _HUNDRED)


def power(base: Tree, exponent: Fraction) -> Tree:
    if exponent == -1:
        return Operation("/", ONE, base)
    return Operation("^", base, Number(exponent, str(exponent)))


def changed(base: Tree, operator: str, change: Tree) -> Tree:
    """20% more than 50 is 60. In Chinese a fraction is a share too, unless it meets another fraction."""
    if is_plain(change):
        whole = bool(measures(base)) or all(leaf.value.denominator == 1 for leaf in leaves(base))
        share = change.label.endswith("%") or ("/" in change.label and change.value < 1 and whole)
    else:
        share = isinstance(change, Unknown) and change.form is not None
    return by_share(base, operator, change) if share else Operation(operator, base, change)


def by_share(base: Tree, operator: str, share: Tree) -> Tree:
    return Operation("*", base, Operation(operator, ONE, share))


def compared(base: Tree, operator: str, change: Tree) -> Tree:
    """In English only a percentage is a share: 1/2 more than 3 is 3 1/2."""
    is_fraction = is_plain(change) and "/" in change.label
    return Operation(operator, base, change) if is_fraction else changed(base, operator, change)


def of_itself(base: Tree, operator: str, share: Tree) -> Tree | None:
    """40减去它的25%. Beside an unknown number, 它 is that number."""
    return None if unknowns(base) else Operation(operator, base, Operation("*", base, share))


def combined(operator: str, items: Sequence[Tree]) -> Tree | None:
    if len(items) > 2 and operator in "-/":
        return None
    if operator == "-" and not unknowns(*items) and not measures(*items):
        with suppress(ExpressionError):  # the difference between 3 and 8 is 5
            items = sorted(items, key=evaluate, reverse=True)
    return fold(operator, items)


def repeated(count: Tree, item: Tree, operator: str) -> Tree | None:
    """3个5的和 is 3 × 5, and 3个5的积 is 5³."""
    return {"+": Operation("*", count, item), "*": Operation("^", item, count)}.get(operator)


def with_their(operator: str, reverse: bool = False) -> Callable[[Tree, str], Tree | None]:
    """12与8的和除以它们的差."""

    def action(first: Tree, result: str) -> Tree | None:
        second = combined(result, [first.left, first.right]) if isinstance(first, Operation) else None
        return second and (backwards if reverse else binary)(operator)(first, second)

    return action


def average(items: Sequence[Tree]) -> Tree:
    return Operation("/", fold("+", items), constant(len(items)))


def extreme(sign: str, digits: Tree) -> Tree | None:
    """The largest (+) or smallest (-) number of so many digits. Schools disagree on the smallest of one."""
    if not is_plain(digits) or digits.value not in range(1 + (sign == "-"), _MOST_PLACES + 1):
        return None
    count = int(digits.value)
    return Operation("-", constant(10**count), ONE) if sign == "+" else power(constant(10), digits.value - 1)


def series(head: Tree, tail: Tree) -> Tree | None:
    """1 + 2 + 3 + … + 100, if its terms go in even steps."""
    nodes = [*walk(head), *walk(tail)]
    if not all(node.operator == "+" if isinstance(node, Operation) else is_plain(node) for node in nodes):
        return None
    front, back = leaves(head), leaves(tail)
    steps = {b.value - a.value for terms in (front, back) for a, b in pairwise(terms)}
    if len(steps) != 1 or len(front) + len(back) < 4 or not (step := steps.pop()):
        return None
    skipped = (back[0].value - front[-1].value) / step
    if skipped < 1 or skipped.denominator != 1:
        return None
    low, high = sorted((front[0], back[-1]), key=lambda term: term.value)
    span = Operation("-", high, low)
    count = Operation("+", span if abs(step) == 1 else Operation("/", span, constant(abs(step))), ONE)
    return Operation("/", Operation("*", Operation("+", low, high), count), TWO)


def measure(amount: Tree, units: tuple[Unit, ...]) -> Tree | None:
    return None if measures(amount) else Measure(Fraction(0), amount=amount, units=units)


def compound(large: Tree, amount: Tree, units: tuple[Unit, ...]) -> Tree | None:
    """2时15分. Its units are of one kind and fall in size, and its amounts are all known or all asked."""
    pair = convertible_pair(measures(large)[-1].units, units)
    if not pair or pair[0].size <= pair[1].size or bool(unknowns(large)) != bool(unknowns(amount)):
        return None
    small = measure(amount, units)
    return small and Operation("+", large, small)


def spoken(whole: Tree, units: tuple[Unit, ...], rest: Tree) -> Tree | None:
    """1米35 and 3元5: the digits after the unit are its decimal places."""
    if not (is_plain(whole) and is_plain(rest) and whole.label.isdecimal() and rest.label.isdecimal()):
        return None
    if len(rest.label) > 2 or not (units[0].zh == "米" or units[0].dimension == "money"):
        return None
    written = f"{whole.label}.{rest.label}"
    return measure(Number(Fraction(written), written, "text"), units)


def composed(counted: Sequence[tuple[Tree, Tree]], operator: str = "+") -> Tree | None:
    """3 tens and 4 ones."""
    return fold("+", [Operation("*", *pair) for pair in counted]) if operator == "+" else None


def places(count: Tree) -> Fraction | None:
    """The step that so many decimal places round to."""
    if is_plain(count) and count.value in range(_MOST_PLACES + 1):
        return Fraction(1, 10**count.value.numerator)
    return None
