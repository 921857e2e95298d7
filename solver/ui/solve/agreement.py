"""Whether two solutions say the same."""

from solver.answer_form import show_answer
from solver.expression import Tree, canonical
from solver.solution import Solution


def answers_agree(first: Solution, second: Solution) -> bool:
    """Exactly equal, or the same percentage: one tree may give 0.85 and the other 85."""
    meanings = {show_answer(solution.tree, solution.reading).meaning for solution in (first, second)}
    return first.answer == second.answer or len(meanings) == 1


def trees_agree(first: Tree, second: Tree) -> bool:
    """Equal up to the order of the terms in a sum and of the factors in a product."""
    return canonical(first) == canonical(second)
