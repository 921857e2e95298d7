"""From the outcomes of a problem's questions to one Solution with its parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from solver.answer_form import Request, form_request
from solver.errors import Message, RefusedProblem
from solver.exact import Exact
from solver.exact.terms import rewrite
from solver.expression import Number, Operation, Tree, evaluate, evaluate_flagged, leaves, walk
from solver.joint_answers import Ranked, fitted_together
from solver.solution import Solution
from solver.text import Quantity, Reading, detect_language, find_quantities
from solver.text.questions import Question, asked_unit
from solver.text.questions.unit_kinds import CURRENCIES, counts_things, is_money

NOT_WHOLE = Message(
    "not_whole",
    "The question counts whole things, and this answer is not a whole number. "
    "It may need rounding up or down.",
    "题目问的是个数，而这个答案不是整数，可能需要进一或去尾。",
)
SEVERAL_QUESTIONS = Message(
    "several_questions",
    "This seems to ask about each of several things, and only one answer is given. Ask about each by name.",
    "这道题似乎要分别求几个数，这里只给出一个答案。请写明每一问求的是什么。",
)
_HALVES_OF_A_DIVISION = {
    "floor": {"zh": "（商）", "en": " (quotient)"},
    "mod": {"zh": "（余数）", "en": " (remainder)"},
}


@dataclass(frozen=True)
class Declined:
    question: str
    reason: Message


Part = Solution | Ranked | Declined


def with_own_warning(reading: Reading, question: Question) -> Reading:
    """Several answers are asked for, but their things could not be told apart."""
    return replace(reading, warnings=(*reading.warnings, *[SEVERAL_QUESTIONS] * question.stands_for_several))


def exact_parts(exact: Exact, text: str) -> list[Solution]:
    quantities, language = find_quantities(text), detect_language(text)
    solutions = []
    for part in exact.parts:
        tree, used = _with_sources(part.tree, quantities)
        answer, approximate = evaluate_flagged(tree)
        question = part.question
        operators = [
            other.tree.operator
            for other in exact.parts
            if other.question == question and isinstance(other.tree, Operation)
        ]
        if isinstance(tree, Operation) and operators == ["floor", "mod"] and not part.unit:
            question += _HALVES_OF_A_DIVISION[tree.operator][language]
        unit = CURRENCIES.get(part.unit or "", part.unit)
        form = part.form or ("decimal" if is_money(unit, text) else None)
        solutions.append(
            Solution(
                tree, answer, 1.0, approximate, sure=True, reading=Reading(text, language, used, (), ()),
                alternatives=(), question=question, unit=unit, method=exact.method,
                request=Request(form, part.places, exact=True),
            )
        )  # fmt: skip
    return solutions


def assemble(parts: Sequence[Part], sure_threshold: float) -> Solution | RefusedProblem:
    """A declined question becomes a warning, unless no question was answered."""
    declined = [part for part in parts if isinstance(part, Declined)]
    fitted = iter(fitted_together([part for part in parts if isinstance(part, Ranked)]))
    solutions = [
        _solution(next(fitted), sure_threshold) if isinstance(part, Ranked) else part
        for part in parts
        if not isinstance(part, Declined)
    ]
    if not solutions:
        return RefusedProblem(declined[0].reason)
    first = solutions[0]
    if len(parts) == 1:
        return first
    warnings = (*(warning for part in solutions for warning in part.warnings), *map(_not_answered, declined))
    reading = replace(first.reading, warnings=tuple(dict.fromkeys(warnings)))
    sure = all(part.sure for part in solutions) and not declined
    return replace(first, reading=reading, sure=sure, several=tuple(solutions))


def _solution(part: Ranked, sure_threshold: float) -> Solution:
    best, *others = part.candidates
    unit = asked_unit(part.question, part.reading, _rates(best.tree))
    request = form_request(part.question, part.reading, unit)
    if request.units and isinstance(best.tree, Operation) and best.tree.operator in ("floor", "ceil"):
        whole = replace(best.tree, operator="/")  # what is left over goes to the smaller unit
        best = replace(best, tree=whole, answer=evaluate(whole))
    reading = _in_whole_text(part)
    if counts_things(unit) and best.answer.denominator != 1:
        reading = replace(reading, warnings=(*reading.warnings, NOT_WHOLE))
    order = sorted(range(len(reading.quantities)), key=lambda n: reading.quantities[n].start)
    in_order = tuple(dict.fromkeys(reading.quantities[n] for n in order))

    def reindexed(leaf: Number) -> Tree:
        if leaf.origin != "text" or leaf.index is None:
            return leaf
        return replace(leaf, index=in_order.index(reading.quantities[leaf.index]))

    return Solution(
        tree=rewrite(best.tree, reindexed),
        answer=best.answer,
        confidence=best.confidence,
        approximate=best.approximate,
        sure=best.confidence >= sure_threshold and not reading.warnings,
        reading=replace(reading, quantities=in_order),
        alternatives=tuple(replace(other, tree=rewrite(other.tree, reindexed)) for other in others),
        question=part.question.words,
        unit=unit,
        request=request,
    )


def _rates(tree: Tree) -> set[Fraction]:
    """What the working converts by: 100 where it multiplies by a 100 of its own, 1/100 where it divides."""
    return {
        1 / side.value if node.operator == "/" and side is node.right else side.value
        for node in walk(tree)
        if isinstance(node, Operation) and node.operator in ("*", "/")
        for side in (node.left, node.right)
        if isinstance(side, Number) and side.origin != "text" and side.value
    }


def _in_whole_text(part: Ranked) -> Reading:
    """The question's reading, with each quantity at its place in the text as given."""
    if part.reading.text == part.whole.text:
        return part.reading
    places = part.question.problem.places

    def moved(quantity: Quantity) -> Quantity:
        written = [place for place in places[quantity.start : quantity.end] if place >= 0] or [0]
        start, end = min(written), max(written) + 1
        same = next((other for other in part.whole.quantities if other.start <= start < other.end), None)
        start, end = (same.start, same.end) if same else (start, end)
        return replace(quantity, start=start, end=end, text=part.whole.text[start:end])

    return replace(part.reading, text=part.whole.text, quantities=tuple(map(moved, part.reading.quantities)))


def _with_sources(tree: Tree, quantities: Sequence[Quantity]) -> tuple[Tree, tuple[Quantity, ...]]:
    """An exact tree with its leaves tied to the text's quantities of the same value, and those quantities."""
    first_of = {quantity.value: quantity for quantity in reversed(quantities)}
    given = {
        first_of[leaf.value] for leaf in leaves(tree) if leaf.origin == "text" and leaf.value in first_of
    }
    used = tuple(sorted(given, key=lambda quantity: quantity.start))

    def tied(leaf: Number) -> Tree:
        found = leaf.origin == "text" and leaf.value in first_of
        return replace(leaf, index=used.index(first_of[leaf.value])) if found else leaf

    return rewrite(tree, tied), used


def _not_answered(declined: Declined) -> Message:
    return Message(
        declined.reason.code,
        f"Not answered: “{declined.question}” {declined.reason.en}",
        f"没有回答“{declined.question}”。{declined.reason.zh}",
    )
