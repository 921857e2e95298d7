"""What the solver returns."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

from solver.answer_form import show_answer
from solver.errors import Message
from solver.expression import Number, Tree, evaluate, label, leaves, to_infix
from solver.expression.steps import Step, steps_of
from solver.expression.tree import Origin
from solver.text import Prompt, Quantity, Reading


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
class Source:
    """Where a number of the expression came from."""

    label: str
    value: Fraction
    origin: Origin
    quantity: Quantity | None  # its place in the problem, when the origin is "text"
    prompt: Prompt | None  # the fact that holds it, when the origin is "prompt"


@dataclass(frozen=True)
class Solution(Candidate):
    """The best candidate, with the problem as it was read and the next best answers."""

    sure: bool
    reading: Reading
    alternatives: tuple[Candidate, ...]

    @property
    def text(self) -> str:
        return self.reading.text

    @property
    def display(self) -> str:
        """The answer in the form that the problem asks for: "85%", "7/12", "2.5" or "≈ 3.33"."""
        return show_answer(self.tree, self.reading).text

    @property
    def steps(self) -> tuple[Step, ...]:
        return steps_of(self.tree)

    @property
    def sources(self) -> tuple[Source, ...]:
        """The expression's numbers from left to right, each once."""
        return tuple(dict.fromkeys(map(self._source, leaves(self.tree))))

    @property
    def unused(self) -> tuple[Quantity, ...]:
        """The problem's numbers that the expression leaves out."""
        used = [source.quantity for source in self.sources]
        return tuple(quantity for quantity in self.reading.quantities if quantity not in used)

    @property
    def warnings(self) -> tuple[Message, ...]:
        return self.reading.warnings

    def _source(self, leaf: Number) -> Source:
        quantity = prompt = None
        if leaf.origin == "prompt" and leaf.index is not None:
            prompt = self.reading.prompts[leaf.index]
        elif leaf.origin == "text" and leaf.index is not None:
            quantity = self.reading.quantities[leaf.index]
        return Source(label(leaf), leaf.value, leaf.origin, quantity, prompt)

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON. Exact values are strings such as "7/2"."""
        return {
            "text": self.text,
            "answer": str(self.answer),
            "value": float(self.answer),
            "display": self.display,
            "expression": self.expression,
            "confidence": self.confidence,
            "sure": self.sure,
            "approximate": self.approximate,
            "language": self.reading.language,
            "warnings": [asdict(warning) for warning in self.warnings],
            "steps": [asdict(step) | {"value": str(step.value)} for step in self.steps],
            "sources": [_source_dict(source) for source in self.sources],
            "unused": [{"value": str(quantity.value), **_place(quantity)} for quantity in self.unused],
            "alternatives": [self._alternative_dict(candidate) for candidate in self.alternatives],
            "tree": _tree_dict(self.tree),
        }

    def _alternative_dict(self, candidate: Candidate) -> dict[str, Any]:
        return {
            "answer": str(candidate.answer),
            "value": float(candidate.answer),
            "display": show_answer(candidate.tree, self.reading).text,
            "expression": candidate.expression,
            "confidence": candidate.confidence,
            "approximate": candidate.approximate,
        }


def _place(quantity: Quantity) -> dict[str, Any]:
    return {"text": quantity.text, "start": quantity.start, "end": quantity.end}


def _source_dict(source: Source) -> dict[str, Any]:
    entry = {"label": source.label, "value": str(source.value), "origin": source.origin}
    if source.quantity:
        return entry | _place(source.quantity)
    if source.prompt:
        return entry | {"en": source.prompt.en, "zh": source.prompt.zh}
    return entry


def _tree_dict(tree: Tree) -> dict[str, Any]:
    if isinstance(tree, Number):
        return {"label": label(tree), "value": str(tree.value), "origin": tree.origin}
    return {
        "operator": tree.operator,
        "value": str(evaluate(tree)),
        "left": _tree_dict(tree.left),
        "right": _tree_dict(tree.right),
    }
