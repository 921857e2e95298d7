from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.errors import ExpressionError
from solver.expression import OPERATORS
from solver.inputs import values
from solver.inputs.values import IMPOSSIBLE, SIZES, apply, step_classes


def class_of(operator, left, right):
    pair = np.array([[left, right]], dtype=float)
    return step_classes(pair, pair.max(1), list(OPERATORS))[0, list(OPERATORS).index(operator), 0, 1]


@pytest.mark.parametrize(
    ("step", "kind", "size"),
    [
        (("+", 0.1, 2.9), values.WHOLE, 2),
        (("-", 3, 5), values.WHOLE, 0),
        (("-", 5, 5), values.ZERO, 1),
        (("*", 90, 80), values.WHOLE, 3),
        (("/", 30, 4), values.SHORT_DECIMAL, 2),
        (("/", 1, 8), values.LONG_DECIMAL, 1),
        (("/", 10, 3), values.ENDLESS, 2),
        (("/", 91, 7), values.LUCKY, 2),
        (("mod", 10, 3), values.ENDLESS, 2),
        (("lcm", 4, 9), values.ONE, 2),
        (("gcd", 12, 18), values.LUCKY, 2),
    ],
)
def test_a_step_is_classed_by_its_value(step, kind, size):
    assert divmod((class_of(*step) - 1) // 2, SIZES) == (kind, size)


@pytest.mark.parametrize(
    "step",
    [("/", 3, 0), ("mod", 3, 0), ("ceil", 12, 4), ("gcd", 1.5, 3), ("^", 900, 800), ("^", 1, np.nan)],
)
def test_a_step_without_a_value_or_a_use_is_impossible(step):
    assert class_of(*step) == IMPOSSIBLE


@given(st.sampled_from(list(OPERATORS)), *[st.fractions(Fraction(1, 4), 9, max_denominator=4)] * 2)
def test_floats_agree_with_the_operator_table(name, left, right):
    try:
        exact = float(OPERATORS[name].apply(left, right).value)
    except ExpressionError:
        exact = np.nan
    np.testing.assert_allclose(apply(name, np.array([float(left)]), np.array([float(right)])), exact)


def test_the_classes_that_a_result_adds_are_those_of_the_whole_table():
    slots = np.array([[2, 12, 18, 0.5, 36], [1, 7, 7, -3, np.nan]])
    newest, largest, operators = np.array([4, 3]), np.array([18, 7]), list(OPERATORS)
    whole = step_classes(slots, largest, operators)
    added = values.classes_with(newest, slots, largest, operators)
    for row, slot in enumerate(newest):
        assert (added[row, :, 0] == whole[row, :, :, slot]).all()
        assert (added[row, :, 1] == whole[row, :, slot]).all()
