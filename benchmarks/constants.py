"""Accuracy on ape-zh, by the constants that a problem needs: python -m benchmarks.constants [MODEL]

`none` needs at most 1 and 3.14, `prompted` a constant that a prompt supplies, and `other` one that none does.
"""

import contextlib
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import click

from benchmarks.accuracy import interval, percent, print_table, verdicts_on
from solver import Solver, SolverError
from solver.corpora import Problem, fit_expression, load_test_set
from solver.text import PromptTable, default_prompt_table, read_problem

TEST_SET = "ape-zh"
PAPER_CONSTANTS = {Fraction(1), Fraction("3.14")}


def need_of_a_constant(problem: Problem, prompts: PromptTable) -> str:
    with contextlib.suppress(SolverError):
        reading = read_problem(problem.text, prompts)
        prompted = {quantity.value for prompt in reading.prompts for quantity in prompt.quantities}
        for need, constants in ("none", PAPER_CONSTANTS), ("prompted", PAPER_CONSTANTS | prompted):
            if problem.expression and fit_expression(problem.expression, reading.quantities, constants):
                return need
    return "other"


def marks_by_need(model: str | Path | None) -> dict[str, list[bool]]:
    prompts = PromptTable(default_prompt_table())
    verdicts = verdicts_on(Solver.from_pretrained(model), TEST_SET)
    marks = defaultdict(list)
    for problem, verdict in zip(load_test_set(TEST_SET).problems, verdicts, strict=True):
        marks[need_of_a_constant(problem, prompts)].append(verdict.right)
    return marks


@click.command(help=__doc__)
@click.argument("model", required=False)
def main(model: str | None) -> None:
    marks = marks_by_need(model)
    marks["all"] = [right for group in marks.values() for right in group]
    rows = [[need, f"{len(group):,}", percent(group), interval(group)] for need, group in marks.items()]
    print_table(["Needs", "Problems", "Right", "95% interval"], rows)


if __name__ == "__main__":
    main()
