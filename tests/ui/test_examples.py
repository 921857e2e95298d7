from fractions import Fraction

from solver import Solver, SolverError
from solver.ui.solve.examples import EXAMPLES

ANSWERS = [[26], [60, 34], [8, 2], [Fraction(7, 12)], [8], [9], [2500], "declined"]


def test_the_examples_come_out_right_in_both_languages():
    solver = Solver.from_pretrained()
    for example, answers in zip(EXAMPLES, ANSWERS, strict=True):
        found = [
            "declined" if isinstance(result, SolverError) else [part.answer for part in result.parts]
            for result in solver.solve_batch(example.problem)
        ]
        assert found == [answers, answers]
