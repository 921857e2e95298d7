"""The model answers each question alone. Where questions belong together, their answers must fit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, groupby, product

from solver.expression import Number, Operation, evaluate
from solver.solution import Candidate
from solver.text import Reading
from solver.text.questions import Question, asked_unit
from solver.text.questions.unit_kinds import counts_things

MAX_THINGS = 4  # more would make too many combinations
MAX_CHOICES = 6
BORROWED = 0.05  # the share of its confidence that an answer keeps when it is offered for another thing
# How much likelier a combination of answers is when it…
ADDS_UP = 20  # adds up to a number of the story
IN_RATIO = 100  # stands in the story's ratio, in order
COMPARES = 5  # differs by a number of the story, or by such a factor
ALIKE = 1e-6  # gives two things the same amount, which the story does not say


@dataclass(frozen=True)
class Ranked:
    """The model's answers to one question, best first."""

    question: Question
    reading: Reading  # of the question's own problem
    whole: Reading  # of the text as given
    candidates: tuple[Candidate, ...]


def fitted_together(parts: Sequence[Ranked]) -> list[Ranked]:
    fitted: list[Ranked] = []
    for _, group in groupby(parts, key=lambda part: part.question.group):
        things = list(group)
        if fitted and things[0].question.takes_remainder and len(things) == 1:
            fitted[-1], things[0] = _one_division(fitted[-1], things[0])
        fitted += (
            _best_combination(things) if 1 < len(things) <= MAX_THINGS and _are_alike(things) else things
        )
    return fitted


def _are_alike(things: list[Ranked]) -> bool:
    """Boys and girls can be added up and compared, but an area and a perimeter cannot."""
    units = {asked_unit(thing.question, thing.reading) for thing in things}
    return len(units) == 1 or all(map(counts_things, units))


def _one_division(first: Ranked, second: Ranked) -> tuple[Ranked, Ranked]:
    """How many boxes, and how many are left over, is one division, however the model rounded it."""
    tree = first.candidates[0].tree
    if not isinstance(tree, Operation) or tree.operator not in ("/", "floor", "ceil"):
        return first, second
    quotient = evaluate(replace(tree, operator="/"))
    if (
        quotient.denominator == 1
        or quotient < 1
        or not first.question.counts
        or not _same_numbers(first, second)
    ):
        return first, second
    roundings = (quotient, math.floor(quotient), math.ceil(quotient))
    others = [candidate for candidate in first.candidates if candidate.answer not in roundings]
    confidence = min(round(sum(c.confidence for c in first.candidates if c not in others), 4), 1.0)
    floor, mod = (replace(tree, operator=operator) for operator in ("floor", "mod"))
    return (
        replace(first, candidates=(Candidate(floor, evaluate(floor), confidence, False), *others)),
        replace(second, candidates=(Candidate(mod, evaluate(mod), confidence, False),)),
    )


def _same_numbers(one: Ranked, other: Ranked) -> bool:
    """Whether the leaves of one's trees mean the same in the other's problem."""
    pairs = zip(one.reading.quantities, other.reading.quantities, strict=False)
    return (
        len(one.reading.quantities) <= len(other.reading.quantities)
        and all(mine.value == theirs.value for mine, theirs in pairs)
        and one.reading.prompts == other.reading.prompts[: len(one.reading.prompts)]
    )


def _best_combination(things: list[Ranked]) -> list[Ranked]:
    """The parts of one "each" question. No confidence rises, so a fit alone never makes an answer sure."""
    stated = {
        q.value
        for q in things[0].reading.quantities
        if not (q.spelled and q.form == "integer" and q.value == len(things))
    }
    best = max(
        product(*(_choices(thing, things, stated) for thing in things)),
        key=lambda chosen: _weight(chosen, stated, things[0].question),
    )
    return [
        replace(thing, candidates=(chosen, *(c for c in thing.candidates if c.answer != chosen.answer)))
        for thing, chosen in zip(things, best, strict=True)
    ]


def _choices(thing: Ranked, things: list[Ranked], stated: set[Fraction]) -> list[Candidate]:
    """The model often finds a right amount and mixes up whose it is, or finds only one of two."""
    others = [
        c for other in things if other is not thing and _same_numbers(other, thing) for c in other.candidates
    ]
    if len(things) == 2:
        others += [rest for other in others for rest in _rests(other, thing.reading, stated)]
    borrowed = [replace(other, confidence=round(other.confidence * BORROWED, 4)) for other in others]
    likeliest_last = sorted([*thing.candidates, *borrowed], key=lambda candidate: candidate.confidence)
    distinct = {candidate.answer: candidate for candidate in likeliest_last}
    return sorted(distinct.values(), key=lambda candidate: -candidate.confidence)[:MAX_CHOICES]


def _rests(other: Candidate, reading: Reading, stated: set[Fraction]) -> Iterator[Candidate]:
    """What `other` leaves of a total, if the two then compare as another number of the story says."""
    for index, total in enumerate(reading.quantities):
        rest = total.value - other.answer
        if min(rest, other.answer) > 0 and _compare([rest, other.answer], stated - {total.value}):
            tree = Operation("-", Number(total.value, "", "text", index), other.tree)
            yield replace(other, tree=tree, answer=rest)


def _weight(chosen: Sequence[Candidate], stated: set[Fraction], question: Question) -> float:
    weight = math.prod(max(candidate.confidence, 1e-4) for candidate in chosen)
    values, ratio = [candidate.answer for candidate in chosen], question.ratio
    if min(values) <= 0:
        return weight
    if (
        len(ratio) == len(values)
        and len({term / value for term, value in zip(ratio, values, strict=True)}) == 1
    ):
        weight *= IN_RATIO
    elif len(set(values)) < len(values) and not question.says_equal:
        return weight * ALIKE
    if stated.isdisjoint(values):  # 45 − 5 and 5 add up to 45 whatever the story says
        weight *= (ADDS_UP if sum(values) in stated else 1) * (COMPARES if _compare(values, stated) else 1)
    return weight


def _compare(values: Sequence[Fraction], stated: set[Fraction]) -> bool:
    return any(not stated.isdisjoint((b - a, b / a)) for a, b in combinations(sorted(values), 2))
