import pytest

from solver.expression import parse
from solver.search.answers import distinct_answers
from solver.search.ranking import rank
from solver.text import read_problem

READING = read_problem("Ann has 3 pens and Tom has 8 pens. How many pens?")
BEAM = [("3/(8-8)", 0.35), ("3-8", 0.25), ("3+8", 0.2), ("8+3", 0.15), ("3/8", 0.05)]


def ranked(choose_by, weights):
    answers = distinct_answers((parse(expression), probability) for expression, probability in BEAM)
    return [(c.expression, c.confidence) for c in rank(answers, READING, choose_by, weights)]


def test_by_tree_the_best_tree_with_a_value_wins():
    assert ranked("tree", {}) == [("3 − 8", 0.25), ("3 + 8", 0.2), ("3 ÷ 8", 0.05)]


def test_by_answer_trees_of_one_value_add_up():
    assert ranked("answer", {})[0] == ("3 + 8", 0.35)


@pytest.mark.parametrize(("cue", "last"), [("negative", "3 − 8"), ("broken_count", "3 ÷ 8")])
def test_an_implausible_answer_is_weighed_down(cue, last):
    candidates = ranked("answer", {cue: -5.0})
    assert candidates[-1][0] == last
    assert candidates[0][1] == pytest.approx(1 / 3, abs=0.01)  # shared with one rival and "none of them"
