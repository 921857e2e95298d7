from fractions import Fraction

import numpy as np
import pytest
import torch

from solver import Solver
from solver.expression import OPERATORS, canonical, evaluate, parse
from solver.inputs.encoding import collate, padded
from solver.inputs.trees import to_choices, to_tree
from solver.search.predict import search
from tests.tiny import tiny_model

PROBLEMS = [
    ("Tom has 30 apples and boxes with 4 each. How many boxes in all?", "ceil(30/4)"),
    ("Tom has 30 apples and boxes with 4 each. How many are left?", "30 mod 4"),
    ("小明有12个苹果，18支笔，平均分给几人？", "gcd(12,18)"),
    ("Ann has 3 boxes, 3 pens each, and 2 more", "3*3+2"),
    ("小红有7支笔，又买了4支，一共几米？", "(7+4)*(7+4)*100"),
    ("Tom has 11 pens and 9 apples.", "11"),
]
SETTINGS = {
    "decoder_type": "step",
    "operators": list(OPERATORS),
    "constants": ["1", "2", "3.14", "7", "10", "12", "60", "100", "1000"],
    "attention_layers": 1,
    "max_nodes": 11,
}


def examples(inputs, problems):
    encoded = [inputs.encode(inputs.read(text)) for text, _ in problems]
    trees = [parse(expression) for _, expression in problems]
    targets = [to_choices(*pair, inputs.config.operators) for pair in zip(trees, encoded, strict=True)]
    return collate(encoded), padded(targets, -1)


@pytest.fixture(scope="module")
def fitted():
    model, inputs = tiny_model(**SETTINGS)
    batch = examples(inputs, PROBLEMS)
    optimizer = torch.optim.Adam(model.train().parameters(), lr=4e-3)
    for _ in range(400):
        optimizer.zero_grad()
        if (loss := model(*batch)["loss"]) < 0.1:
            break
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
    return model.eval(), inputs


def test_it_learns_rounding_factors_constants_and_repeated_steps(fitted):
    solutions = Solver(*fitted).solve_batch([text for text, _ in PROBLEMS], model_only=True)
    assert [canonical(s.tree) for s in solutions] == [canonical(parse(gold)) for _, gold in PROBLEMS]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_search_gives_the_gold_tree_the_probability_that_the_loss_does(fitted, problem, monkeypatch):
    monkeypatch.setattr("solver.network.step_loss.CONSTANTS_WEIGHT", 0)
    model, inputs = fitted
    batch, targets = examples(inputs, [problem])
    [[best, *_]] = search(model, batch)
    assert best.log_probability == pytest.approx(-model(batch, targets)["loss"].item(), abs=2e-3)


def test_a_problem_is_scored_the_same_alone_and_in_a_batch(fitted):
    model, inputs = fitted
    together = search(model, examples(inputs, PROBLEMS)[0])
    for problem, beam in zip(PROBLEMS, together, strict=True):
        [alone] = search(model, examples(inputs, [problem])[0])
        assert [h.choices for h in alone] == [h.choices for h in beam]
        np.testing.assert_allclose([h[0] for h in alone], [h[0] for h in beam], atol=1e-3)


def test_a_wide_beam_finds_each_tree_with_a_value_once():
    settings = {"operators": ["+", "/"], "constants": ["0"], "max_nodes": 3, "beam_size": 50}
    model, inputs = tiny_model(decoder_type="step", **settings)
    reading = inputs.read("Tom has 5 apples and 5 pens.")
    encoded = inputs.encode(reading)
    [beam] = search(model, collate([encoded]))
    trees = [to_tree(h.choices, encoded, reading, settings["operators"]) for h in beam]
    expected = ["0", "5", "0+0", "0+5", "5+5", "0/5", "5/5"]
    assert sorted(map(canonical, trees)) == sorted(canonical(parse(text)) for text in expected)
    assert {evaluate(tree) for tree in trees} == set(map(Fraction, (0, 1, 5, 10)))
    assert sum(np.exp(h.log_probability) for h in beam) == pytest.approx(1, abs=1e-4)
