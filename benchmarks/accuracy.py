"""A solver's accuracy and doubt on every test set: python -m benchmarks.accuracy [MODEL]"""

from collections import defaultdict
from typing import NamedTuple

import click
from tabulate import tabulate

from leaderboard.scoring.metric import score_of
from solver import Solver, SolverError
from solver.corpora import EVERYDAY_SUITE, TEST_SETS, load_test_set
from solver.expression import is_right


class Verdict(NamedTuple):
    kind: str
    right: bool
    sure: bool


def verdicts_on(solver: Solver, name: str) -> list[Verdict]:
    problems = load_test_set(name).problems
    return [
        Verdict(problem.kind, False, False)
        if isinstance(solution, SolverError)
        else Verdict(problem.kind, is_right(solution.answer, problem.answer, rounded=False), solution.sure)
        for problem, solution in zip(problems, solver.solve_batch(p.text for p in problems), strict=True)
    ]


def percent(flags: list[bool]) -> str:
    return f"{100 * sum(flags) / len(flags):.1f}" if flags else ""


def interval(flags: list[bool]) -> str:
    score = score_of(flags)
    return f"{score.low:.0f}–{score.high:.0f}"


def print_table(header: list[str], rows: list[list[str]]) -> None:
    click.echo(tabulate(rows, header, "github", disable_numparse=True) + "\n")


@click.command(help=__doc__)
@click.argument("model", required=False)
def main(model: str | None) -> None:
    solver = Solver.from_pretrained(model)
    verdicts = {name: verdicts_on(solver, name) for name in TEST_SETS}
    rows = []
    for name, found in verdicts.items():
        right, sure = [v.right for v in found], [v.sure for v in found]
        rows.append(
            [
                name,
                percent(right),
                interval(right),
                percent(sure),
                percent([v.right for v in found if v.sure]),
            ]
        )
    print_table(["Set", "Right", "95% interval", "Marked sure", "Right when sure"], rows)

    by_kind: defaultdict[str, list[str]] = defaultdict(list)
    for name in EVERYDAY_SUITE:
        for kind in dict.fromkeys(verdict.kind for verdict in verdicts[name]):
            right = [verdict.right for verdict in verdicts[name] if verdict.kind == kind]
            by_kind[kind].append(f"{sum(right)} of {len(right)} ({interval(right)})")
    print_table(["Kind", *EVERYDAY_SUITE], [[kind, *cells] for kind, cells in by_kind.items()])


if __name__ == "__main__":
    main()
