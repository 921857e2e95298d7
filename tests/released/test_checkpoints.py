"""Checkpoints of format 1 (tree, copy) and 2 (step), with the answers that their release got from them."""

import json
from pathlib import Path

import pytest

from solver import Solver

FOLDER = Path(__file__).parent / "checkpoints"
ANSWERS = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("decoder", ["tree", "copy", "step"])
def test_a_released_checkpoint_gives_the_answers_that_it_gave(decoder):
    solver = Solver.from_pretrained(FOLDER / decoder)
    for then in ANSWERS[decoder]:
        now = solver.solve(then["text"], model_only=True)
        assert (now.expression, str(now.answer)) == (then["expression"], then["answer"])
        assert now.confidence == pytest.approx(then["confidence"], abs=0.02)
