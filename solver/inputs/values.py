"""What the step decoder is shown of each step that it could take: the class of the value that it would give.

Checkpoints depend on the numbering of the classes.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from solver.errors import ExpressionError
from solver.expression import OPERATORS

WHOLE, SHORT_DECIMAL, LONG_DECIMAL, ENDLESS, ZERO, ONE, LUCKY = range(7)
SIZES = 4  # negative, below one, above, and far above the problem's numbers
CLASSES = 1 + 7 * SIZES * 2  # each kind and size, from whole operands or not
IMPOSSIBLE = 0

FAR = 20  # times the largest quantity
LEAST_LUCKY_DIVISOR = 6  # a division by n comes out whole by chance once in n
LARGEST = 1e15
_SLACK = 1e-9

Arithmetic = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _is_whole(x: np.ndarray) -> np.ndarray:
    return np.abs(x - np.rint(x)) < _SLACK + 1e-14 * np.abs(x)


def _gcd(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    counts = [np.where(_is_whole(x) & (x > 0) & (x < LARGEST), np.rint(x), 0) for x in (left, right)]
    common = np.gcd(counts[0].astype(np.int64), counts[1].astype(np.int64))
    return np.where(counts[0] * counts[1] > 0, common, np.nan)


def _exactly(operator: str, left: float, right: float) -> float:
    try:
        operands = (Fraction(x).limit_denominator(10**9) for x in (left, right))
        return float(OPERATORS[operator].apply(*operands).value)
    except (ExpressionError, ValueError, OverflowError):
        return np.nan


# Only a short cut: an operator that is not here is worked out from the operator table, one pair at a time.
_ON_ARRAYS: dict[str, Arithmetic] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "gcd": _gcd,
}
# These are told apart by the quotient or the common factor, since their own values are always whole.
_JUDGED_BY = {"floor": "/", "ceil": "/", "mod": "/", "lcm": "gcd"}


@np.errstate(all="ignore")
def apply(operator: str, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """In floats; NaN or infinite where there is no value."""
    return _arithmetic(operator)(left, right)


def _arithmetic(operator: str) -> Arithmetic:
    return _ON_ARRAYS.get(operator) or np.vectorize(partial(_exactly, operator), [float])


def step_classes(values: np.ndarray, largest: np.ndarray, operators: Sequence[str]) -> np.ndarray:
    """[n, slots], [n] -> [n, operators, left slot, right slot]. An empty slot holds NaN."""
    in_order = np.tri(values.shape[1], dtype=bool).T
    return _classes(values[:, :, None], values[:, None, :], in_order, largest, operators)


def classes_with(
    newest: np.ndarray, values: np.ndarray, largest: np.ndarray, operators: Sequence[str]
) -> np.ndarray:
    """[n, operators, 2, slots]: the column and the row that each last filled slot adds to `step_classes`."""
    pairs = np.empty((len(values), 2, values.shape[1]))
    pairs[:, 0], pairs[:, 1] = values, values[np.arange(len(values)), newest, None]
    in_order = np.ones(pairs.shape, bool)
    in_order[:, 1] = np.arange(values.shape[1]) == newest[:, None]
    return _classes(pairs, pairs[:, ::-1], in_order, largest, operators)


@np.errstate(all="ignore")
def _classes(
    left: np.ndarray, right: np.ndarray, in_order: np.ndarray, largest: np.ndarray, operators: Sequence[str]
) -> np.ndarray:
    plan = _plan(tuple(operators))
    results = np.empty((len(left), len(plan.judges), *in_order.shape[-2:]))
    for place, name in enumerate(plan.judges):
        results[:, place] = _arithmetic(name)(left, right)
    whole = _is_whole(results)
    kinds = _kinds(results, whole)
    for place, name in enumerate(plan.judges):
        if name in ("/", "gcd"):
            rare = (
                right >= LEAST_LUCKY_DIVISOR if name == "/" else results[:, place] < np.minimum(left, right)
            )
            kinds[:, place][rare & (kinds[:, place] == WHOLE)] = LUCKY
    far = FAR * np.maximum(largest, 1)[:, None, None, None]
    sizes = (results > -_SLACK).view(np.int8) + (results > 1 - _SLACK) + (results > far)
    from_whole = (_is_whole(left) & _is_whole(right))[:, None]
    possible = (np.abs(results) < LARGEST) & np.isfinite(left + right)[:, None]
    classes = (1 + (kinds * SIZES + sizes) * 2 + from_whole) * possible
    # One order stands for both where they are equal. Where nothing is left over, plain division serves.
    needless = (plan.commutes & ~in_order[..., None, :, :]) | (plan.rounds & whole[:, plan.judge_of])
    return classes[:, plan.judge_of] * ~needless


class _Plan(NamedTuple):
    judges: list[str]  # the operators whose values are worked out
    judge_of: np.ndarray  # [operators]
    commutes: np.ndarray  # [operators, 1, 1]
    rounds: np.ndarray  # [operators, 1, 1]


@cache
def _plan(operators: tuple[str, ...]) -> _Plan:
    judged_by = [_JUDGED_BY.get(name, name) for name in operators]
    judges = list(dict.fromkeys(judged_by))
    commutes = np.array([OPERATORS[name].commutes for name in operators])[:, None, None]
    rounds = np.array([name in ("floor", "ceil") for name in operators])[:, None, None]
    return _Plan(judges, np.array([judges.index(name) for name in judged_by]), commutes, rounds)


def _kinds(results: np.ndarray, whole: np.ndarray) -> np.ndarray:
    # Each scale at which a value is whole moves its kind one nearer to WHOLE.
    kinds = np.int8(ENDLESS) - whole - _is_whole(results * 100) - _is_whole(results * 100_000)
    kinds[np.abs(results) < _SLACK] = ZERO
    kinds[np.abs(results - 1) < _SLACK] = ONE
    return kinds
