"""What the step decoder is shown of each step that it could take: the class of the value that it would give.

Checkpoints depend on the numbering of the classes.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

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


@np.errstate(invalid="ignore")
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


def apply(operator: str, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """In floats; NaN or infinite where there is no value."""
    with np.errstate(all="ignore"):
        return (_ON_ARRAYS.get(operator) or np.vectorize(partial(_exactly, operator), [float]))(left, right)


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


def _classes(
    left: np.ndarray, right: np.ndarray, in_order: np.ndarray, largest: np.ndarray, operators: Sequence[str]
) -> np.ndarray:
    judges = list(dict.fromkeys(_JUDGED_BY.get(name, name) for name in operators))
    with np.errstate(all="ignore"):
        results = np.stack([apply(name, left, right) for name in judges], 1)
        kinds = _kinds(results)
        for place, name in enumerate(judges):
            whole = kinds[:, place] == WHOLE
            if name == "/":
                kinds[:, place][whole & (right >= LEAST_LUCKY_DIVISOR)] = LUCKY
            elif name == "gcd":
                kinds[:, place][whole & (results[:, place] < np.minimum(left, right))] = LUCKY
        far = FAR * np.maximum(largest, 1)[:, None, None, None]
        sizes = (results > -_SLACK).view(np.int8) + (results > 1 - _SLACK) + (results > far)
        from_whole = (_is_whole(left) & _is_whole(right))[:, None]
        possible = (np.abs(results) < LARGEST) & np.isfinite(left + right)[:, None]
    classes = (1 + (kinds * SIZES + sizes) * 2 + from_whole) * possible
    by_operator = classes[:, [judges.index(_JUDGED_BY.get(name, name)) for name in operators]]
    for place, name in enumerate(operators):
        if OPERATORS[name].commutes:  # one order stands for both
            by_operator[:, place] *= in_order
        if name in ("floor", "ceil"):  # where nothing is left over, plain division serves
            by_operator[:, place] *= ~_is_whole(results[:, judges.index("/")])
    return by_operator


def _kinds(results: np.ndarray) -> np.ndarray:
    kinds = np.full(results.shape, ENDLESS, np.int8)
    for scale in (100_000, 100, 1):  # each that passes moves the kind one nearer to WHOLE
        kinds -= _is_whole(results * scale)
    kinds[np.abs(results) < _SLACK] = ZERO
    kinds[np.abs(results - 1) < _SLACK] = ONE
    return kinds
