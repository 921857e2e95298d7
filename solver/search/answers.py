"""The beam's trees, grouped by their value."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from solver.errors import ExpressionError
from solver.expression import Tree, evaluate_flagged


class Answer(NamedTuple):
    """A distinct value, with its likeliest tree."""

    tree: Tree
    value: Fraction
    approximate: bool
    tree_probability: float
    probability: float  # of all its trees


def distinct_answers(trees: Iterable[tuple[Tree, float]]) -> list[Answer]:
    """`trees` come best first, with their probabilities. A tree without a value is ruled out."""
    answers: dict[Fraction, Answer] = {}
    for tree, probability in trees:
        try:
            value, approximate = evaluate_flagged(tree)
        except ExpressionError:
            continue
        answer = answers.get(value, Answer(tree, value, approximate, probability, 0.0))
        answers[value] = answer._replace(probability=answer.probability + probability)
    return list(answers.values())
