"""Answer accuracy on the dev sets."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from solver.checkpoint.schema import SolverConfig
from solver.corpora import Problem
from solver.errors import RefusedProblem
from solver.expression import is_right
from solver.inputs.encoding import InputEncoder
from solver.search.answers import Answer
from solver.search.predict import Collate, Runner, predict
from solver.search.ranking import rank
from solver.text import Reading


class Attempt(NamedTuple):
    reading: Reading
    answers: list[Answer]
    gold: Fraction


class DevSet:
    def __init__(self, problems: Sequence[Problem], encoder: InputEncoder) -> None:
        self.total = len(problems)  # a refused problem stays in it
        self.golds, self.inputs = [], []
        for problem in problems:
            with contextlib.suppress(RefusedProblem):
                reading = encoder.read(problem.text)
                self.inputs.append((reading, encoder.encode(reading)))
                self.golds.append(problem.answer)

    def attempt(self, runner: Runner, collate: Collate) -> list[Attempt]:
        results = zip(self.inputs, predict(runner, self.inputs, collate), self.golds, strict=True)
        return [Attempt(reading, answers, gold) for (reading, _), answers, gold in results if answers]

    def counts(self, attempts: Sequence[Attempt], config: SolverConfig) -> dict[str, int]:
        chosen = verdicts(attempts, config.choose_by, config.answer_weights)
        return {
            "total": self.total,
            "correct": sum(right for _, right in chosen),
            "correct_by_best_tree": sum(right for _, right in verdicts(attempts, "tree", {})),
        }


def verdicts(
    attempts: Sequence[Attempt], choose_by: str, weights: Mapping[str, float]
) -> Iterator[tuple[float, bool]]:
    """Each chosen answer's confidence, and whether it is right."""
    for reading, answers, gold in attempts:
        best = rank(answers, reading, choose_by, weights)[0]
        yield best.confidence, is_right(best.answer, gold)
