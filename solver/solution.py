"""What the solver returns."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from solver.expression import Tree, to_infix
from solver.text import Reading


@dataclass(frozen=True)
class Candidate:
    """One distinct answer, with the likeliest tree that gives it."""

    tree: Tree
    answer: Fraction
    confidence: float
    approximate: bool  # the answer is a fraction close to an irrational root

    @property
    def expression(self) -> str:
        return to_infix(self.tree)


@dataclass(frozen=True)
class Solution(Candidate):
    """The best candidate, with the problem as it was read and the next best answers."""

    sure: bool
    reading: Reading
    alternatives: tuple[Candidate, ...]

    @property
    def text(self) -> str:
        return self.reading.text

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "answer": str(self.answer),
            "value": float(self.answer),
            "expression": self.expression,
            "confidence": self.confidence,
            "sure": self.sure,
        }
