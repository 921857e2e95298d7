"""What the solver returns."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any, Literal

from solver.answer_form import Request, ShownAnswer, in_two_units, show_answer, with_unit
from solver.errors import Message
from solver.expression import Number, Tree, evaluate, label, leaves, to_infix
from solver.expression.steps import Step, steps_of
from solver.expression.tree import Origin
from solver.text import Prompt, Quantity, Reading

Method = Literal["model", "calculation", "equation", "conversion"]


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

    @property
    def value(self) -> float:
        return float(self.answer)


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
    """The best candidate, with the problem as it was read and the next best answers.

    Where several answers are asked for, it is the first part's, but sure only if every part is, and with
    every part's warnings.
    """

    sure: bool
    reading: Reading
    alternatives: tuple[Candidate, ...]
    question: str = ""  # the words that ask for this answer
    unit: str | None = None
    method: Method = "model"
    request: Request | None = None  # what the question says of the answer's form
    several: tuple["Solution", ...] = ()  # the parts, where the solution is not its own only part

    @property
    def parts(self) -> tuple["Solution", ...]:
        """A solution for each asked answer, in the order asked."""
        return self.several or (self,)

    @property
    def language(self) -> str:
        return self.reading.language

    @property
    def text(self) -> str:
        return self.reading.text

    @property
    def display(self) -> str:
        """The answer in the form that the problem asks for: "85%", "7/12", "2.5" or "≈ 3.33"."""
        return self.show(self).text

    @property
    def display_with_unit(self) -> str:
        """As a teacher writes it: "26 个", "$4.50", "12 cm²" or, if both units are asked for, "4元2角"."""
        compound = self.request and in_two_units(self.answer, self.unit, self.request.units)
        return compound or with_unit(self.display, self.unit, self.text)

    def show(self, candidate: Candidate) -> ShownAnswer:
        """This solution, or one of its alternatives, in the form that the question asks for."""
        return show_answer(candidate.tree, self.reading, self.request)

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
        return self._part_dict() | {"parts": [part._part_dict() for part in self.parts]}

    def _part_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "answer": str(self.answer),
            "value": self.value,
            "display": self.display,
            "unit": self.unit,
            "question": self.question,
            "method": self.method,
            "expression": self.expression,
            "confidence": self.confidence,
            "sure": self.sure,
            "approximate": self.approximate,
            "language": self.language,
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
            "value": candidate.value,
            "display": self.show(candidate).text,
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
