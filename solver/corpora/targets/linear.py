"""Solves an equation such as 5x + 3 = 7x − 5 into an expression over its numbers: (3 + 5) ÷ (7 − 5)."""

from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

from solver.corpora.records import value_of
from solver.corpora.targets.equations import has_unknown, isolate_unknown, sides_of
from solver.expression import Number, Operation, Tree, walk

_ONE = Number(Fraction(1))


class _Term(NamedTuple):
    power: int  # of the unknown
    sign: int
    size: Tree  # its value is positive


class _NotLinear(Exception):
    pass


def solve_linear(equation: str) -> Tree | None:
    """None unless there is one unknown, with one positive solution. No step of the result is negative."""
    isolated = isolate_unknown(equation)
    if isolated and _stays_positive(isolated):
        return isolated
    if (sides := sides_of(equation)) is None:
        return None
    for left, right in (sides, _cross_multiplied(*sides)):
        try:
            terms = sorted(_collected(_terms(Operation("-", left, right))), key=lambda term: term.power)
        except _NotLinear:
            continue
        match terms:
            case [low, high] if high.power == low.power + 1 and high.sign != low.sign:
                return _scaled("/", low.size, high.size)
    return None


def _stays_positive(tree: Tree) -> bool:
    return all((value_of(node) or 0) > 0 for node in walk(tree))


def _cross_multiplied(left: Tree, right: Tree) -> tuple[Tree, Tree]:
    (a, b), (c, d) = (
        (side.left, side.right) if isinstance(side, Operation) and side.operator == "/" else (side, _ONE)
        for side in (left, right)
    )
    return Operation("*", a, d), Operation("*", c, b)


def _terms(tree: Tree) -> list[_Term]:
    if not has_unknown(tree):
        value = value_of(tree)
        if value is None:
            raise _NotLinear
        if not value or _stays_positive(tree):
            return [_Term(0, 1, tree)] if value else []
    if isinstance(tree, Number):
        return [_Term(0, -1, Number(-tree.value)) if tree.value else _Term(1, 1, _ONE)]
    left, right = _terms(tree.left), _terms(tree.right)
    if tree.operator == "+":
        return left + right
    if tree.operator == "-":
        return left + [term._replace(sign=-term.sign) for term in right]
    left, right = _collected(left), _collected(right)
    if tree.operator != "*" and (tree.operator != "/" or len(right) != 1):
        raise _NotLinear
    direction = 1 if tree.operator == "*" else -1
    return [
        _Term(a.power + direction * b.power, a.sign * b.sign, _scaled(tree.operator, a.size, b.size))
        for a in left
        for b in right
    ]


def _scaled(operator: str, left: Tree, right: Tree) -> Tree:
    if right == _ONE:
        return left
    if operator == "*" and left == _ONE:
        return right
    return Operation(operator, left, right)


def _collected(terms: list[_Term]) -> list[_Term]:
    """One term for each power that does not cancel: the larger side's sum, less the other side's terms."""
    collected = []
    for power in dict.fromkeys(term.power for term in terms):
        plus, minus = ([t.size for t in terms if (t.power, t.sign) == (power, sign)] for sign in (1, -1))
        for size in list(plus):
            if size in minus:
                plus.remove(size)
                minus.remove(size)
        if total := _total(plus) - _total(minus):
            larger, smaller = (plus, minus) if total > 0 else (minus, plus)
            size = reduce(partial(Operation, "-"), smaller, reduce(partial(Operation, "+"), larger))
            collected.append(_Term(power, 1 if total > 0 else -1, size))
    return collected


def _total(sizes: list[Tree]) -> Fraction:
    return sum(filter(None, map(value_of, sizes)), Fraction(0))
