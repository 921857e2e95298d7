"""Where one entry goes wrong: the problems, and its accuracy by language, number of steps and kind."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from sqlite_utils import Database

from leaderboard.entry import Entry, Prediction, Score
from leaderboard.errors import LeaderboardError
from leaderboard.scoring.marking import score_of
from leaderboard.storage import own_sets, store
from solver.corpora import Problem
from solver.errors import ExpressionError
from solver.expression import Operation, canonical, parse, to_infix, walk

MANY_STEPS = 5
UNKNOWN = "not stated"
COLUMNS = (
    "id",
    "set",
    "language",
    "steps",
    "kind",
    "text",
    "gold",
    "prediction",
    "gold_expression",
    "expression",
    "tree",
)


@dataclass(frozen=True)
class Mistake:
    test_set: str
    problem: Problem
    prediction: Prediction

    def row(self) -> list[Any]:
        """In the order of COLUMNS."""
        problem, given, tree = self.problem, self.prediction, ""
        with suppress(ExpressionError):
            tree = canonical(parse(given.expression))
        return [
            *(problem.id, self.test_set, problem.language, steps(problem), problem.kind, problem.text),
            *(problem.answer, Fraction(given.answer) if given.answer else None),
            *(to_infix(problem.expression) if problem.expression else "", given.expression, tree),
        ]


@dataclass(frozen=True)
class Analysis:
    accuracy: dict[str, dict[str, Score]]  # by "language", "steps" or "kind", then by group
    mistakes: list[Mistake]
    missing: dict[str, str]  # sets that were left out, and why


def steps(problem: Problem) -> int | None:
    """The operations in the set's own equation, if it has one."""
    tree = problem.expression
    return sum(isinstance(node, Operation) for node in walk(tree)) if tree else None


def analyse(db: Database, entry: Entry, names: Sequence[str] = ()) -> Analysis:
    """On the named sets or suites; by default, on all that the entry was scored on."""
    catalogue = own_sets.catalogue(db)
    current = catalogue.current_results(entry)
    chosen = [name for name in catalogue.expand(names) or catalogue.names if name in current]
    test_sets, missing = catalogue.load_available(chosen)
    if not test_sets:
        raise LeaderboardError(
            next(iter(missing.values()), f"{entry.name!r} has no result on these test sets.")
        )
    stored = store.predictions(db, entry.id)
    marks: dict[str, dict[str, list[bool]]] = {by: defaultdict(list) for by in ("language", "steps", "kind")}
    mistakes = []
    for name, test_set in test_sets.items():
        for problem in test_set.problems:
            if given := stored[name].get(problem.id):  # a trial has only some
                count = steps(problem)
                length = UNKNOWN if count is None else f"{MANY_STEPS}+" if count >= MANY_STEPS else str(count)
                for groups, group in zip(
                    marks.values(), (problem.language, length, problem.kind or UNKNOWN), strict=True
                ):
                    groups[group].append(given.right)
                mistakes += [Mistake(name, problem, given)] * (not given.right)
    accuracy = {
        by: {
            group: score_of(groups[group])
            for group in sorted(groups, key=lambda each: (each == UNKNOWN, each))
        }
        for by, groups in marks.items()
    }
    return Analysis(accuracy, mistakes, missing)
