"""How much of a pupil's homework a solver answers: python -m benchmarks.homework [--model MODEL]

A problem is right only if all its answers are, in order. One that has no answer is right if it is declined.
"""

from typing import NamedTuple

import click

from benchmarks.accuracy import percent, print_table
from solver import Solution, Solver, SolverError
from solver.corpora import load_homework
from solver.corpora.homework import Homework
from solver.expression import is_right
from solver.text.units import units_named

LANGUAGES = ("zh", "en")


class Verdict(NamedTuple):
    problem: Homework
    parts: int  # none if it was declined
    right: bool
    sure: bool
    unit_right: bool


def judge(problem: Homework, outcome: Solution | SolverError) -> Verdict:
    if isinstance(outcome, SolverError):
        return Verdict(problem, 0, not problem.answers, False, False)
    answers = [part.show(part).meaning for part in outcome.parts]  # 85% is 17/20, even if the tree gave 85
    right = len(answers) == len(problem.answers) and all(map(is_right, answers, problem.answers))
    return Verdict(problem, len(answers), right, outcome.sure, same_unit(outcome.unit, problem.unit))


def same_unit(found: str | None, expected: str | None) -> bool:
    """The same words, or two spellings of one unit, such as cm and centimetres."""
    return found == expected or bool(set(units_named(found or "")) & set(units_named(expected or "")))


def row(title: str, flags: list[tuple[Verdict, bool]]) -> list[str]:
    by_language = ([flag for verdict, flag in flags if verdict.problem.language == one] for one in LANGUAGES)
    return [title, str(len(flags)), *map(percent, by_language), percent([flag for _, flag in flags])]


@click.command(help=__doc__)
@click.option("--model", metavar="MODEL", help="A folder or user/name[@revision].  [default: bundled]")
def main(model: str | None) -> None:
    problems = load_homework()
    outcomes = Solver.from_pretrained(model).solve_batch(problem.text for problem in problems)
    verdicts = list(map(judge, problems, outcomes))
    columns = ["Problems", "Chinese %", "English %", "Both %"]

    kinds = dict.fromkeys(problem.kind for problem in problems)
    rows = [row(kind, [(v, v.right) for v in verdicts if v.problem.kind == kind]) for kind in kinds]
    print_table(["Right", *columns], [*rows, row("total", [(v, v.right) for v in verdicts])])

    solvable = [verdict for verdict in verdicts if verdict.problem.answers]
    measures = {
        "declined, of the unsupported": [(v, not v.parts) for v in verdicts if not v.problem.answers],
        "declined, of the solvable": [(v, not v.parts) for v in solvable],
        "as many answers as asked, of several": [
            (v, v.parts == len(v.problem.answers)) for v in verdicts if len(v.problem.answers) > 1
        ],
        "unit right, where the answer is": [(v, v.unit_right) for v in solvable if v.right],
        "marked sure, of the solvable": [(v, v.sure) for v in solvable],
        "right when sure": [(v, v.right) for v in verdicts if v.sure],
    }
    print_table(["Measure", *columns], [row(*measure) for measure in measures.items()])


if __name__ == "__main__":
    main()
