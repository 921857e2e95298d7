"""Checks that an expression has the unit that a Chinese question asks for."""

import re
from collections import Counter
from fractions import Fraction

from solver.corpora.records import read_value
from solver.expression import Number, Tree

CLAUSE = re.compile(r"[^，,。．？?；;！!]+")

_UNIT = "(?:平方|立方)?(?:千米|厘米|分米|毫米|千克|毫升|小时|分钟|公顷|万元|[a-z]+|[一-鿿])"
_QUANTITY = re.compile(rf"(\(\d+/\d+\)|\d+(?:\.\d+)?%?)({_UNIT})?")
_PER = re.compile("每个?(小时|分钟|平方米|千克|千米|[一-鿿])")
_ASKED = re.compile(f"(?:多少|几)({_UNIT})")
_RATIO = re.compile("(?:几|多少)倍|分之几")
_SAME_UNIT = {"名": "人", "位": "人", "分": "分钟", "时": "小时", "钱": "元"}

Dimension = frozenset[tuple[str, int]]
PLAIN: Dimension = frozenset()


def numbers_of(clause: str) -> set[Fraction | None]:
    return {read_value(match[1]) for match in _QUANTITY.finditer(clause)}


def has_asked_unit(tree: Tree, text: str) -> bool:
    """False also where the unit of a number or of the question cannot be told."""
    clauses = CLAUSE.findall(text)
    units: dict[Fraction | None, Dimension | None] = {}
    for clause in clauses:
        for number in _QUANTITY.finditer(clause):
            is_plain = number[2] == "倍" or number[1][-1] in "%)"
            unit = PLAIN if is_plain else _unit(number[2], clause[: number.start()])
            value = read_value(number[1])
            units[value] = unit if units.get(value, unit) == unit else None
    question = clauses[-1] if clauses else ""
    named = _ASKED.search(question)
    asked = PLAIN if _RATIO.search(question) else _unit(named and named[1], question)
    return asked is not None and _dimension(tree, units) == asked


def _unit(name: str | None, before: str) -> Dimension | None:
    if not name:
        return None
    powers = Counter({_SAME_UNIT.get(name, name): 1})
    powers.subtract(_SAME_UNIT.get(per, per) for per in _PER.findall(before))
    return frozenset(powers.items())


def _dimension(tree: Tree, units: dict[Fraction | None, Dimension | None]) -> Dimension | None:
    if isinstance(tree, Number):
        return units.get(tree.value, PLAIN if tree.value == 1 else None)
    left, right = _dimension(tree.left, units), _dimension(tree.right, units)
    if left is None or right is None:
        return None
    if tree.operator not in ("*", "/"):
        return left if left == right else None
    powers = Counter(dict(left))
    (powers.update if tree.operator == "*" else powers.subtract)(dict(right))
    return frozenset((unit, power) for unit, power in powers.items() if power)
