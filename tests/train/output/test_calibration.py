import random

import pytest

from solver.expression import parse
from solver.search.answers import distinct_answers
from solver.text import read_problem
from train.output.calibrate import NEVER_SURE, fit_threshold, fit_weights
from train.output.dev import Attempt, verdicts

READING = read_problem("Ann has 9 pens and gives 4 away. How many are left?")


def attempt(*beam):
    return Attempt(READING, distinct_answers((parse(text), probability) for text, probability in beam), 5)


def at(confidence, right, wrong):
    return [attempt(("9-4", confidence))] * right + [attempt(("9+4", confidence))] * wrong


def test_the_weights_learn_that_a_negative_count_is_wrong():
    attempts = [attempt(("4-9", 0.6), ("9-4", 0.4))] * 100 + [attempt(("9-4", 0.6), ("4-9", 0.4))] * 100
    assert sum(right for _, right in verdicts(attempts, "tree", {})) == 100
    assert all(right for _, right in verdicts(attempts, "answer", fit_weights([attempts])))


def test_an_overconfident_model_is_brought_down_to_its_accuracy():
    attempts = at(0.99, right=120, wrong=80)
    [(confidence, _)] = verdicts(attempts[:1], "answer", fit_weights([attempts]))
    assert confidence == pytest.approx(0.6, abs=0.02)


def test_a_small_set_counts_as_much_as_a_large_one():
    sets = [at(0.99, right=300, wrong=0), at(0.99, right=0, wrong=20)]
    [(confidence, _)] = verdicts(sets[0][:1], "answer", fit_weights(sets))
    assert confidence == pytest.approx(0.5, abs=0.02)


def test_too_few_problems_fit_nothing():
    assert fit_weights([at(0.9, 10, 5)]) == {}
    assert fit_threshold([at(0.99, 10, 0)], "tree", {}) == fit_threshold([], "tree", {}) == NEVER_SURE


def test_nine_in_ten_answers_over_the_threshold_are_right():
    draw = random.Random(0)
    confidences = [draw.uniform(0.3, 1) for _ in range(1000)]
    attempts = [attempt(("9-4" if draw.random() < p else "9+4", p)) for p in confidences]
    threshold = fit_threshold([attempts], "tree", {})
    marked = [right for confidence, right in verdicts(attempts, "tree", {}) if confidence >= threshold]
    assert 0.7 < threshold < 0.9 and sum(marked) / len(marked) == pytest.approx(0.9, abs=0.01)
