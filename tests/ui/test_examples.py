from fractions import Fraction

from solver import Solver
from solver.ui.solve.examples import EXAMPLES

ANSWERS = [26, 5, 102, Fraction(7, 12), 2160, 7]


def test_the_bundled_model_gets_the_examples_right_in_both_languages():
    solver = Solver.from_pretrained()
    found = [[solver.solve(text).answer for text in example.problem] for example in EXAMPLES]
    assert found == [[answer, answer] for answer in ANSWERS]
