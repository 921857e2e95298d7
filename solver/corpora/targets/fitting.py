"""Rewrites a data set's tree over the numbers that a decoder can pick.

Data sets write 20 where the text has 20%, and 15 where it has 15万. So each node gets a table of ways to
write it, by scale: node = way × scale. Products multiply scales, sums need a common one, and the root needs
scale 1. The cheapest way wins, so scales cancel where they can and are converted once where they cannot.
"""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from solver.corpora.records import value_of
from solver.corpora.targets.spelling import PART_FORMS, collapse_spellings, measure_scales, written_scale
from solver.expression import Number, Operation, Tree, leaves
from solver.text import Quantity

ONE = Fraction(1)
CENTS = Fraction(100)
MAX_SCALES = 6  # kept for each node

_UNSCALED = ("^", "gcd", "lcm")  # their operands must be as the data set has them
_QUOTIENTS = ("floor", "ceil")  # a scale cannot pass through rounding, so it must cancel

# A way costs one for each node, and:
RESCALED = 0.01  # so that a tie leaves the tree as it was
ROOT_CONVERSION = 2.01  # for × 100 or ÷ 10000
INNER_CONVERSION = 3.0  # dearer, so that conversions move to the root
DOUBTFUL_CONSTANT = 4.5  # a constant that an unused quantity explains: more than (1 - p) × 100 adds


class Way(NamedTuple):
    cost: float
    tree: Tree
    is_scale: bool = False  # a 1 that stands for the scale itself, as for the 100 in x * 20 / 100


Ways = dict[Fraction, Way]


def fit_expression(
    tree: Tree, quantities: Sequence[Quantity], constants: Collection[Fraction]
) -> Tree | None:
    """A tree of the same value whose every leaf equals a quantity or a constant; None if there is none."""
    if value_of(tree) is None:
        return None
    tree = collapse_spellings(tree, quantities)
    fitter = _Fitter(tree, quantities, constants)
    way = fitter.at_scale(fitter.ways(tree), ONE, ROOT_CONVERSION)
    return way.tree if way else None


class _Fitter:
    def __init__(self, tree: Tree, quantities: Sequence[Quantity], constants: Collection[Fraction]) -> None:
        self.values = {quantity.value for quantity in quantities}
        self.allowed = self.values.union(constants)
        used = {leaf.value for leaf in leaves(tree)}
        self.unused = [quantity for quantity in quantities if quantity.value not in used]
        self.quantities = quantities
        rewritten = [quantity for quantity in quantities if quantity.value * written_scale(quantity) in used]
        self.scales = set(map(written_scale, self.unused + rewritten)).union(
            *map(measure_scales, quantities)
        ) - {ONE}

    def ways(self, tree: Tree) -> Ways:
        options = self._leaf(tree.value) if isinstance(tree, Number) else self._operation(tree)
        best: Ways = {}
        for scale, way in sorted(options, key=lambda option: option[1].cost):
            if len(best) < MAX_SCALES or scale == 1:
                best.setdefault(scale, way)
        return best

    def at_scale(self, ways: Ways, target: Fraction, price: float = INNER_CONVERSION) -> Way | None:
        converted = (self._times(way, scale / target, price) for scale, way in ways.items())
        return min(filter(None, converted), key=lambda way: way.cost, default=None)

    def _times(self, way: Way, factor: Fraction, price: float) -> Way | None:
        if factor == 1:
            return way
        operator, size = ("*", factor) if factor > 1 else ("/", 1 / factor)
        for step in (1, 10_000, 1000):  # a million is 1000 × 1000, and 亿 is 10000 × 10000
            steps = [size] if step == 1 else [Fraction(step), size / step]
            if self.allowed.issuperset(steps) and (step != 10_000 or size > 10**6):
                tree = way.tree
                for number in steps:
                    tree = Operation(operator, tree, Number(number))
                return Way(way.cost + len(steps) * price, tree)
        return None

    def _leaf(self, value: Fraction) -> Iterator[tuple[Fraction, Way]]:
        # A constant is only doubted for a quantity that the tree does not use otherwise.
        candidates = self.unused if value in self.allowed else self.quantities
        derived = [option for quantity in candidates for option in self._derived(value, quantity)]
        if value in self.allowed:
            doubtful = derived and value not in self.values and value not in (1, 100)
            yield ONE, Way(1 + (DOUBTFUL_CONSTANT if doubtful else 0), Number(value))
        yield from derived
        is_scale = value and not self.scales.isdisjoint((value, 1 / value))
        if ONE in self.allowed and (is_scale or value == 1 / CENTS):
            yield value, Way(1 + RESCALED, Number(ONE), is_scale=True)

    def _derived(self, value: Fraction, quantity: Quantity) -> Iterator[tuple[Fraction, Way]]:
        """The ways in which a data set's number may be a rewriting of the quantity."""
        number, scale = Number(quantity.value), written_scale(quantity)
        if scale != 1 and value == quantity.value * scale:
            yield scale, Way(1 + RESCALED, number)
        for unit in measure_scales(quantity):
            if unit != 1 and value == quantity.value * unit:
                yield unit, Way(1 + RESCALED, number)
        if value in self.values or ONE not in self.allowed:
            return
        is_whole_constant = value in self.allowed and value.denominator == 1
        if quantity.form in PART_FORMS and quantity.value > 0 and not is_whole_constant:
            for operator, result in (("+", 1 + quantity.value), ("-", 1 - quantity.value)):
                for unit in (ONE, CENTS) if quantity.form == "percent" else (ONE,):
                    if value == result * unit:
                        yield unit, Way(3, Operation(operator, Number(ONE), number))
            if quantity.form == "fraction" and value * quantity.value == 1:
                yield ONE, Way(3, Operation("/", Number(ONE), number))
        elif quantity in self.unused and quantity.value != 1 and not is_whole_constant:
            if quantity.form == "integer" and value.denominator > 1 and value * CENTS == quantity.value:
                yield 1 / CENTS, Way(1, number)
            if quantity.form == "decimal" and value == quantity.value * CENTS:
                yield CENTS, Way(1, number)

    def _operation(self, tree: Operation) -> Iterator[tuple[Fraction, Way]]:
        lefts, rights = self.ways(tree.left), self.ways(tree.right)
        if tree.operator in ("*", "/"):
            for (left_scale, left), (right_scale, right) in product(lefts.items(), rights.items()):
                scale = left_scale * right_scale if tree.operator == "*" else left_scale / right_scale
                if right.is_scale:
                    yield scale, left
                elif left.is_scale and tree.operator == "*":
                    yield scale, right
                else:
                    yield scale, _joined(tree.operator, left, right)
            return
        for scale in {ONE} if tree.operator in _UNSCALED else {ONE, *lefts, *rights}:
            first, second = self.at_scale(lefts, scale), self.at_scale(rights, scale)
            if first and second:
                yield ONE if tree.operator in _QUOTIENTS else scale, _joined(tree.operator, first, second)


def _joined(operator: str, left: Way, right: Way) -> Way:
    return Way(left.cost + right.cost + 1, Operation(operator, left.tree, right.tree))
