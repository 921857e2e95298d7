import re
from fractions import Fraction
from pathlib import Path

import pytest

from solver.errors import RefusedProblem
from solver.exact import solve_exactly
from solver.expression import evaluate

PAGE = (Path(__file__).parents[2] / "docs" / "exact.md").read_text(encoding="utf-8")


def test_the_manuals_examples_give_their_answers():
    examples = re.findall(r"\| `([^`]+)` \| ([\d/., ]+) \|$", PAGE, re.MULTILINE)
    assert len(examples) > 20
    for text, answers in examples:
        values = [evaluate(part.tree) for part in solve_exactly(text).parts]
        assert values == [Fraction(answer) for answer in answers.split(", ")], text


def test_the_manuals_refusals_have_their_codes():
    examples = re.findall(r"^\| `([a-z_]+)` \| `([^`]+)` \|$", PAGE, re.MULTILINE)
    assert examples
    for code, text in examples:
        with pytest.raises(RefusedProblem) as refusal:
            solve_exactly(text)
        assert refusal.value.message.code == code
