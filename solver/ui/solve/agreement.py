"""Whether two solutions say the same."""

from solver.expression import Tree, canonical
from solver.solution import Solution


def answers_agree(first: Solution, second: Solution) -> bool:
    """Part by part exactly equal, or the same percentage: one tree may give 0.85 and the other 85."""
    return len(first.parts) == len(second.parts) and all(
        one.answer == other.answer or one.show(one).meaning == other.show(other).meaning
        for one, other in zip(first.parts, second.parts, strict=True)
    )


def trees_agree(first: Tree, second: Tree) -> bool:
    """Equal up to the order of the terms in a sum and of the factors in a product."""
    return canonical(first) == canonical(second)
