from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.corpora import fit_expression
from solver.expression import Number, Operation, evaluate, leaves, parse
from solver.text import find_quantities

CONSTANTS = {Fraction(n) for n in [*range(1, 11), 12, 100, 1000, 10_000, "0.5", "0.25"]}


def target(text):
    """Here [3/5] is one leaf."""
    pieces = text.replace("]", "[").split("[")
    names = {f"q{k}": Number(evaluate(parse(piece))) for k, piece in enumerate(pieces) if k % 2}
    return parse("".join(f"q{k}" if k % 2 else piece for k, piece in enumerate(pieces)), names)


@pytest.mark.parametrize(
    ("text", "written", "fitted"),
    [
        ("40 and 15", "40 * 2 - 15", "40 * 2 - 15"),
        ("3/5 of 40", "40 * (3 / 5)", "40 * [3/5]"),
        ("3/4 of 40", "40 / 4 * 3", "40 * [3/4]"),
        ("3/4 of it is 30", "30 * 4 / 3", "30 / [3/4]"),
        ("1 5/6 cups, 40 times", "(1 + 5 / 6) * 40", "[11/6] * 40"),
        ("half of 40", "40 / 2", "40 * 0.5"),
        ("half of it is 40", "40 * 2", "40 * 2"),
        ("a third of 45", "45 / 3", "45 * [1/3]"),
        ("a third of 45, in 3 bags", "45 / 3", "45 / 3"),
        ("one third or two thirds of 45", "45 * 2 / 3", "45 * [2/3]"),
        ("20% of 45", "45 * 20 / 100", "45 * 20%"),
        ("20% of 45", "20 * 0.01 * 45", "20% * 45"),
        ("25% of 44", "44 / 4", "44 * 25%"),
        ("10% on 45", "45 * (100 + 10) / 100", "45 * (1 + 10%)"),
        ("10% and 30%", "10 + 30", "(10% + 30%) * 100"),
        ("96%", "(100 - 96) / 96 * 100", "(1 - 96%) / 96% * 100"),
        ("20% on 45", "45 * 1.2", "45 * (1 + 20%)"),
        ("25% off 44", "44 * 0.75", "44 * (1 - 25%)"),
        ("75% off 44", "44 * 0.25", "44 * (1 - 75%)"),
        ("2% of 45", "45 * 2% * 2", "45 * 2% * 2"),
        ("45元打8折", "45 * 8 / 10", "45 * 0.8"),
        ("15万元和3万元", "15 + 3", "(150000 + 30000) / 10000"),
        ("15万元和3万元", "15 / 3", "150000 / 30000"),
        ("15万元的20%", "15 * 10000 * 20%", "150000 * 20%"),
        ("1.5亿人", "1.5 * 2", "150000000 * 2 / 10000 / 10000"),
        ("45 million", "45 * 2", "45000000 * 2 / 1000 / 1000"),
        ("3 dozen less 5", "3 * 12 - 5", "36 - 5"),
        ("14 at 35 cents", "14 * 0.35", "14 * 35 / 100"),
        ("40 and 15", "0 - (15 - 40)", "40 - 15"),
    ],
)
def test_a_tree_is_rewritten_over_the_quantities(text, written, fitted):
    assert fit_expression(parse(written), find_quantities(text), CONSTANTS) == target(fitted)


@pytest.mark.parametrize(
    ("text", "written", "fitted"),
    [
        ("3 rows of 4, and 12 more", "3 * 4 + 12", "3 * 4 + 12"),
        ("20% of 5 bags", "1 / 5", "1 / 5"),
        ("7/8 and 1/8", "1 - 1 / 8", "1 - [1/8]"),
    ],
)
def test_a_coincidence_is_not_taken_for_a_quantity(text, written, fitted):
    assert fit_expression(parse(written), find_quantities(text), CONSTANTS) == target(fitted)


@pytest.mark.parametrize("written", ["55 * 2", "40 * 365", "40 / (15 - 15)"])
def test_what_the_decoder_cannot_write_gives_none(written):
    assert fit_expression(parse(written), find_quantities("40 and 15"), CONSTANTS) is None


def test_no_constant_outside_the_given_ones_is_used():
    assert fit_expression(parse("20 + 30"), find_quantities("20% and 30%"), {Fraction(1)}) is None


PHRASES = ["20%", "3/4", "half", "15万", "八折", "3 dozen", "35", "seven", "1.5"]
VALUES = [
    "1",
    "2",
    "3",
    "4",
    "8",
    "12",
    "15",
    "20",
    "35",
    "100",
    "10000",
    "0.2",
    "0.8",
    "1.2",
    "0.35",
    "0.01",
]
TREES = st.recursive(
    st.sampled_from(VALUES).map(parse),
    lambda trees: st.builds(Operation, st.sampled_from("+-*/"), trees, trees),
    max_leaves=6,
)


@given(TREES, st.sets(st.sampled_from(PHRASES), min_size=3))
def test_a_fitted_tree_keeps_its_value_and_uses_only_what_is_allowed(tree, phrases):
    quantities = find_quantities("; ".join(sorted(phrases)))
    fitted = fit_expression(tree, quantities, CONSTANTS)
    if fitted is not None:
        assert evaluate(fitted) == evaluate(tree)
        assert {leaf.value for leaf in leaves(fitted)} <= CONSTANTS | {q.value for q in quantities}
