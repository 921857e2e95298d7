"""Bring the measures of a calculation or an equation to one unit."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from solver.errors import RefusedProblem
from solver.exact import refusals
from solver.exact.equations import isolate
from solver.exact.phrases import fold
from solver.exact.terms import Exact, ExactPart, Measure, Task, constant, measures, rewrite, unknowns
from solver.expression import Number, Operation, Tree, evaluate
from solver.text.units import Unit, convertible_pair, units_named

# Months have no fixed length, but schools count a year as 365 days or 52 weeks.
_IN_A_YEAR = {"day": 365, "week": 52}


def conversion(left: Tree, right: Tree) -> Task | None:
    """None unless both sides are the same kind of thing: 5 m × 3 m is no length."""
    blanks = unknowns(left, right)
    asked = [measure for measure in measures(left, right) if unknowns(measure)]
    if len(blanks) > 1 and len({blank.name for blank in blanks}) > 1:
        known, wanted = (right, left) if unknowns(left) else (left, right)
        in_a_row = len({measure.units for measure in asked}) == len(blanks) and wanted == fold("+", asked)
        if in_a_row and _degree(known, 0) == 1:
            return lambda language: _shared_out(known, asked, language)
        return None
    if not asked and isinstance(left, Number) and isinstance(right, Number):  # r = 5 cm asks nothing
        return None
    degree = next((n for n in (0, 1) if _degree(Operation("-", left, right), n) is not None), None)
    if degree is None:
        return None

    def work(language: str) -> Exact:
        units = _settle(measures(left, right))
        target = units[asked[0]] if asked else min(units.values(), key=lambda unit: unit.size)
        tree = isolate(_in_unit(left, units, target), _in_unit(right, units, target))
        unit = target.display(language, evaluate(tree)) if asked or degree else None
        return Exact("conversion", (ExactPart(tree, unit, blanks[0].form),))

    return work


def _shared_out(known: Tree, asked: Sequence[Measure], language: str) -> Exact:
    """3050 g = ( ) kg ( ) g: each unit takes its whole number, and the smallest takes the rest."""
    units = _settle([*measures(known), *asked])
    targets = sorted((units[measure] for measure in asked), key=lambda unit: -unit.size)
    if len(set(targets)) < len(targets):
        raise RefusedProblem(refusals.SEVERAL_UNKNOWNS)
    rest = _in_unit(known, units, targets[-1])
    trees: dict[Unit, Tree] = {}
    for target in targets[:-1]:
        rate = constant(target.size / targets[-1].size)
        trees[target], rest = Operation("floor", rest, rate), Operation("mod", rest, rate)
    trees[targets[-1]] = rest
    ordered = [(trees[units[measure]], units[measure]) for measure in asked]
    return Exact(
        "conversion", tuple(ExactPart(t, unit.display(language, evaluate(t))) for t, unit in ordered)
    )


def _degree(tree: Tree, of_unknown: int) -> int | None:
    """1 for a measure and 0 for a plain number; None for anything else, such as their sum."""
    if isinstance(tree, Number):
        return 1 if isinstance(tree, Measure) else of_unknown if unknowns(tree) else 0
    left, right = _degree(tree.left, of_unknown), _degree(tree.right, of_unknown)
    if left is None or right is None:
        return None
    if tree.operator in ("+", "-"):
        return left if left == right else None
    degree = {"*": left + right, "/": left - right}.get(tree.operator, 2 * (left + right))
    return degree if degree in (0, 1) else None


def _settle(found: Sequence[Measure]) -> dict[Measure, Unit]:
    """The unit that each spelling names here: 分 beside 元 is money, and beside 秒 it is time."""
    anchors = found[0].units
    for measure in found[1:]:
        if measure.units != found[0].units and (pair := convertible_pair(anchors, measure.units)):
            anchors = pair[:1]
    pairs = {measure: convertible_pair(anchors[:1], measure.units) for measure in found}
    units = {measure: pair[1] if pair else measure.units[0] for measure, pair in pairs.items()}
    strangers = [units[measure] for measure in found if not pairs[measure]]
    if not strangers:
        return units
    year = units_named("year")[0]
    others = set(units.values()) - {year}
    if year in units.values() and len(others) == 1 and (other := others.pop()).en in _IN_A_YEAR:
        counted = replace(year, base=other.base, size=other.size * _IN_A_YEAR[other.en])
        return {measure: counted if unit == year else unit for measure, unit in units.items()}
    raise RefusedProblem(refusals.not_convertible(anchors[0], strangers[0]))


def _in_unit(tree: Tree, units: dict[Measure, Unit], target: Unit) -> Tree:
    def convert(leaf: Number) -> Tree:
        if not isinstance(leaf, Measure):
            return leaf
        rate: Fraction = units[leaf].size / target.size
        if rate == 1:
            return leaf.amount
        if (1 / rate).denominator < rate.denominator:
            return Operation("/", leaf.amount, constant(1 / rate))
        return Operation("*", leaf.amount, constant(rate))

    return rewrite(tree, convert)
