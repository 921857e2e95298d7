from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from solver.errors import ExpressionError
from solver.expression import (
    OPERATORS,
    Number,
    Operation,
    evaluate,
    evaluate_flagged,
    format_number,
    from_prefix,
    is_right,
    parse,
    to_infix,
    walk,
)

trees = st.recursive(
    st.fractions(-20, 20, max_denominator=8).map(Number),
    lambda inner: st.builds(Operation, st.sampled_from(list(OPERATORS)), inner, inner),
    max_leaves=6,
)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1+0.2", "3/10"),
        ("10-4-3", "3"),
        ("8/4/2", "1"),
        ("2^3^2", "512"),
        ("-2^2", "-4"),
        ("2**-1", "1/2"),
        ("[1+2]*(3-1)", "6"),
        ("200*(1-15%)", "170"),
        ("1(5/6)*6", "11"),
        ("1 1/2 + 2½", "4"),
        ("1,200 ÷ 3 × 2 − 1", "799"),
        ("（３＋４）×２", "14"),
        ("3²+1", "10"),
        ("(27/8)^(2/3)", "9/4"),
        ("(-8)^(1/3)", "-2"),
        ("⌈30 ÷ 4⌉ + floor(30/4) + 30//4", "22"),
        ("⌊2 × 5 ÷ 0.3⌋", "33"),
        ("30 mod 4 + 30 % 4 + 7.5 mod 2", "11/2"),
        ("gcd(12,180)", "12"),
        ("lcm(4, 6, 1,000)", "3000"),
    ],
)
def test_values_are_exact(text, value):
    assert evaluate_flagged(parse(text)) == (Fraction(value), False)


def test_an_irrational_root_is_close_and_flagged():
    value, approximate = evaluate_flagged(parse("1+2^0.5"))
    assert approximate
    assert abs((value - 1) ** 2 - 2) < Fraction(1, 10**15)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1/(2-2)", "Division by zero"),
        ("0^-1", "Division by zero"),
        ("9^9^9", "too large"),
        ("(-4)^0.5", "even root"),
        ("9" * 400, "too many digits"),
        ("7 mod 0", "Division by zero"),
        ("gcd(1.5, 3)", "Only whole numbers"),
        ("lcm(4)", "two or more"),
        ("ceil(30, 4)", "one division"),
        ("", "ends where"),
        ("(1+2", "not closed"),
        ("1 2", "missing"),
        ("1+*2", "where a number"),
        ("__import__('os')", "Unknown name"),
        ("(" * 100 + "1" + ")" * 100, "nested"),
        ("1+" * 300 + "1", "more than 400"),
    ],
    ids=lambda value: value[:20],
)
def test_an_expression_without_a_value_names_the_cause(text, cause):
    with pytest.raises(ExpressionError, match=cause):
        evaluate(parse(text))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("((9-7))*3", "(9 − 7) × 3"),
        ("(1+2)+(3*4)", "1 + 2 + 3 × 4"),
        ("1+(2-3)", "1 + 2 − 3"),
        ("1-(2-3)", "1 − (2 − 3)"),
        ("8/(2*2)", "8 ÷ (2 × 2)"),
        ("5-(-3)", "5 − (-3)"),
        ("3*ceil((28+2)/4)", "3 × ⌈(28 + 2) ÷ 4⌉"),
        ("2*(7%4)", "2 × (7 mod 4)"),
        ("gcd((2+4),9)", "gcd(2 + 4, 9)"),
        ("(1+20%)^2", "(1 + 20%)^2"),
    ],
)
def test_school_notation_has_only_the_brackets_needed(text, shown):
    assert to_infix(parse(text)) == shown


@given(trees)
def test_printed_trees_read_back_to_the_same_value(tree):
    try:
        value = evaluate(tree)
    except ExpressionError:
        assume(False)
    assert evaluate(parse(to_infix(tree))) == value


@given(trees)
def test_prefix_order_rebuilds_the_tree(tree):
    assert from_prefix(node if isinstance(node, Number) else node.operator for node in walk(tree)) == tree


@given(st.fractions())
def test_formatted_numbers_are_exact(value):
    assert Fraction(format_number(value)) == value


@pytest.mark.parametrize(
    ("predicted", "gold", "right"),
    [
        ("1.0001", "1", True),
        ("1.00011", "1", False),
        ("0.0001", "0", True),
        ("70001", "70000", False),
        ("-10001", "-10000", False),
        ("70000.0001", "70000", True),
        ("1000/3", "333.33", True),
        ("333.4", "333.33", False),
    ],
)
def test_the_rule_for_a_right_answer(predicted, gold, right):
    assert is_right(Fraction(predicted), Fraction(gold), rounded=False) == right


def test_a_rounded_whole_answer_is_met_within_a_share_of_its_size():
    assert is_right(Fraction(555_707), Fraction(555_681), rounded=True)


def test_a_long_chain_to_the_right_is_written_out():
    """Writing each right operand twice would take 2^60 steps."""
    one = tree = Number(Fraction(1))
    for _ in range(60):
        tree = Operation("+", one, tree)
    assert to_infix(tree) == " + ".join("1" * 61)
