"""What int8 arithmetic costs in dev accuracy: python -m benchmarks.runners [MODEL]

Solves the same dev problems with torch in float32 and with ONNX Runtime, the latter also with the unsigned
weights that it takes on an x86 processor without VNNI. Exits with 1 past the allowed loss.
"""

import statistics
from unittest import mock

import click

from solver import Solution, Solver
from solver.checkpoint.hub import resolve_checkpoint
from solver.corpora import Problem, load_split
from solver.expression import is_right
from solver.network.storage import load_checkpoint
from solver.search.graph_files import find_graphs
from train.data.made import SCHOOL_DEV, school_dev

DEV_SETS = (*SCHOOL_DEV, "asdiv", "edumath", "gsm8k-en", "math23k", "unbiased-mwp", "mathqa")
ALLOWED_LOSS = 0.5  # points of mean accuracy


def dev_problems(name: str, most: int) -> list[Problem]:
    problems = school_dev(name) if name in SCHOOL_DEV else load_split(name, "dev").problems
    return problems[:: max(len(problems) // most, 1)][:most]


@click.command(help=__doc__)
@click.argument("model", required=False)
@click.option("--rows", type=click.IntRange(1), default=1100, show_default=True, help="Of each set, at most.")
def main(model: str | None, rows: int) -> None:
    folder = resolve_checkpoint(model)
    solvers = {"torch": Solver(*load_checkpoint(folder)), "ONNX Runtime": Solver.from_pretrained(folder)}
    if not find_graphs(solvers["torch"].config):
        raise click.ClickException(f"It has no graphs yet. Run: python -m solver.network.export {folder}")
    with mock.patch("solver.search.sessions.saturates", return_value=True):
        solvers["Without VNNI"] = Solver.from_pretrained(folder)

    click.echo(f"| Dev set | Problems | {' | '.join(solvers)} | Answers that differ |")
    click.echo("|---" * (len(solvers) + 3) + "|")
    table = []
    for name in DEV_SETS:
        problems = dev_problems(name, rows)
        results = (s.solve_batch([p.text for p in problems], model_only=True) for s in solvers.values())
        answers = [[r.answer if isinstance(r, Solution) else None for r in found] for found in results]
        marks = [
            [
                answer is not None and is_right(answer, p.answer)
                for answer, p in zip(given, problems, strict=True)
            ]
            for given in answers
        ]
        table.append([100 * statistics.mean(rights) for rights in marks])
        differing = sum(len(set(given)) > 1 for given in zip(*answers, strict=True))
        click.echo(
            f"| {name} | {len(problems)} | {' | '.join(f'{x:.1f}' for x in table[-1])} | {differing} |"
        )
    means = [statistics.mean(column) for column in zip(*table, strict=True)]
    click.echo(f"| Mean | | {' | '.join(f'{mean:.2f}' for mean in means)} | |")
    if means[0] - min(means) > ALLOWED_LOSS:
        raise click.ClickException(f"The loss is more than {ALLOWED_LOSS} points.")


if __name__ == "__main__":
    main()
